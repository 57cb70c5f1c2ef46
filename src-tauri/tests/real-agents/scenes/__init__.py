"""The scenes. Each does what a user would, and demands what the agent's screen makes true."""

from . import (
    editors,
    failures,
    limits,
    no_setup,
    others,
    requests,
    sessions,
    stops,
    subagents,
    turns,
    variants,
)
from .registry import CASES

__all__ = [
    "CASES",
    "editors",
    "failures",
    "limits",
    "no_setup",
    "others",
    "requests",
    "sessions",
    "stops",
    "subagents",
    "turns",
    "variants",
]
