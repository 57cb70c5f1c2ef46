"""The model's server refuses, or the agent dies."""

import time

from agents.base import Agent, FullAgent
from agents.claude_code import ClaudeCode
from agents.codex import Codex
from agents.gemini import Gemini
from model import Reply

from .registry import scene
from .scene import Scene
from .steps import HANG, expect_done, finish, kill_agent, reach_approval


def _fail_with(s: Scene[Agent], code: int, delay: float = 0) -> None:
    s.start(retries=False)
    s.launch()
    s.prompt(Reply(http_error=code, delay=delay))
    s.terminal.see(
        f"(?i)error.*{code}|{code}.*error|high demand|Keep trying|limit|overloaded|API key"
    )
    s.expect.rows("the failure is listed", "failed", within=6)
    s.expect.banners("it has one banner", 1)


@scene(Agent)
def http_400(s: Scene[Agent]) -> None:
    """The request is refused as invalid."""
    _fail_with(s, 400)


@scene(FullAgent)
def late_failure(s: Scene[FullAgent]) -> None:
    """The request is refused after a long silence, when no event has prompted a reading."""
    _fail_with(s, 400, delay=8)


@scene(FullAgent)
def http_401(s: Scene[FullAgent]) -> None:
    """The key is refused. The user's next prompt succeeds."""
    _fail_with(s, 401)
    s.prompt(finish(delay=1))
    expect_done(s)


# Gemini CLI retries these two without end, whatever its settings say.
@scene(ClaudeCode, Codex)
def http_429(s: Scene[FullAgent]) -> None:
    """The server is busy, which is no usage limit."""
    _fail_with(s, 429)
    s.expect.states("it stays failed, with the log read", "failed", after=2, within=0)


@scene(ClaudeCode, Codex)
def http_500(s: Scene[FullAgent]) -> None:
    """The server fails."""
    _fail_with(s, 500)


@scene(Gemini)
def quota(s: Scene[Gemini]) -> None:
    """The daily quota is used up, and a dialog asks what to do."""
    s.start()
    s.launch()
    s.prompt(s.agent.usage_limit(None))
    s.terminal.see("(?i)limit reached|Keep trying")
    s.expect.rows("the dialog is listed", "input", within=8)


@scene(Agent)
def killed(s: Scene[Agent]) -> None:
    """The agent is killed while it asks."""
    s.start()
    reach_approval(s)
    kill_agent(s)
    if s.agent.outlives_terminal():
        s.expect.rows("the request still waits in the agent's daemon", "approval", after=3)
    else:
        s.expect.rows("the row goes", within=12)


@scene(FullAgent)
def killed_working(s: Scene[FullAgent]) -> None:
    """The agent is killed while it works, and its terminal stays open."""
    s.start()
    s.launch()
    s.prompt(HANG)
    s.expect.states("it works", "working")
    time.sleep(2)
    kill_agent(s)
    if s.agent.outlives_terminal():
        s.expect.states("the turn goes on in the agent's daemon", "working", after=3)
    else:
        s.expect.rows("it is listed as failed", "failed", within=12)
        s.expect.banners("that has one banner", 1)
