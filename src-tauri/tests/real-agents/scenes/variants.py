"""Other scenes again, where Deskpoke has less or other to read."""

from collections.abc import Callable
from typing import Any

from agents.base import FullAgent
from agents.claude_code import ClaudeCode
from agents.codex import Codex
from sandbox.expect import Expect
from sandbox.linked import LinkedDeskpoke

from . import failures, limits, no_setup, requests, sessions, turns
from .registry import Play, scene
from .scene import Scene


def outside_tmux(s: Scene[FullAgent]) -> None:
    """No title can be read."""
    s.hide_tmux = True


def without_daemon(s: Scene[FullAgent]) -> None:
    """Codex runs with --no-daemon."""
    s.agent.command = [*s.agent.command, "--no-daemon"]


def over_ssh(s: Scene[Any]) -> None:
    """The app is another user's, and `remote add` alone connects it."""
    s.deskpoke = LinkedDeskpoke(s.home, s.timeline)
    s.expect = Expect(s.deskpoke, s.desktop, s.timeline)


def _add(kind: type, change: Callable[[Scene[Any]], None], play: Play) -> None:
    def variant(s: Scene[Any]) -> None:
        change(s)
        play(s)

    variant.__name__ = f"{play.__name__}_{change.__name__}"
    variant.__doc__ = f"{play.__doc__} {change.__doc__}"
    scene(kind)(variant)


for play in requests.approved_long, requests.denied, failures.http_400, turns.stalled:
    _add(FullAgent, outside_tmux, play)

for play in (
    requests.approved_long,
    failures.killed,
    failures.killed_working,
    sessions.clear_compact,
):
    _add(Codex, without_daemon, play)

for play in (
    requests.approved_long,
    requests.denied,
    requests.question,
    failures.http_400,
    failures.killed_working,
    turns.stalled,
    no_setup.no_setup,
):
    _add(FullAgent, over_ssh, play)

for kind in ClaudeCode, Codex:
    _add(kind, over_ssh, limits.limit_resets)
