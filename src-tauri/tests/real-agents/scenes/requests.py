"""The agent asks, and the user answers."""

import json
import time

from agents.base import QUESTION, Agent, FullAgent
from agents.claude_code import ClaudeCode
from agents.codex import Codex
from model import calls

from .registry import scene
from .scene import Scene
from .steps import FINISHED, REMINDER, approve, expect_done, finish, reach_approval


@scene(Agent)
def approval(s: Scene[Agent]) -> None:
    """A request waits, is approved, and the turn ends."""
    s.start()
    reach_approval(s)
    time.sleep(7)  # Claude Code repeats the request in a `Notification` after 6 s.
    s.expect.banners("the request has one banner", 1)
    approve(s)
    expect_done(s)
    s.expect.banners("the end has one more", 2)


@scene(Agent)
def approved_long(s: Scene[Agent]) -> None:
    """An approved command runs until after the reminder would be due."""
    s.start(remind_after="12s")
    reach_approval(s, "touch one.txt && sleep 16")
    approve(s)
    s.expect.rows("nobody waits while the command runs")
    expect_done(s)
    s.expect.banners("an answered request has no reminder", 2)


@scene(Agent)
def denied(s: Scene[Agent]) -> None:
    """The user picks No."""
    s.start(remind_after="10s")
    reach_approval(s)
    s.terminal.press(*s.agent.no_keys)
    s.expect.no_row("the request goes", "approval")
    time.sleep(9)
    s.expect.banners("it has no reminder", 0, containing=REMINDER)


@scene(FullAgent)
def denied_with_advice(s: Scene[FullAgent]) -> None:
    """The user picks No and says what to do instead, and the agent works on."""
    s.start()
    reach_approval(s)
    s.agent.refuse_with_advice(s.terminal, s.script(finish(delay=6)))
    s.expect.states("it works on", "working")
    s.terminal.see(FINISHED)
    s.expect.rows("the end is listed", "done")
    s.expect.banners("the request and the end have a banner each", 2)


@scene(Agent)
def escape(s: Scene[Agent]) -> None:
    """The user presses Esc at a request."""
    s.start()
    reach_approval(s)
    s.terminal.press(*s.agent.dismiss_keys)
    s.expect.rows("nobody waits", after=3, within=2)
    s.expect.banners("Esc has no banner", 1)


@scene(Agent)
def question(s: Scene[Agent]) -> None:
    """One question is answered, and a second is dismissed."""
    s.start()
    s.launch().press(*s.agent.question_mode_keys)
    s.prompt(calls(s.agent.question()), calls(s.agent.question(), delay=5), finish())
    s.terminal.see("Postgres")
    s.expect.rows("it is listed", "input", has=QUESTION if s.agent.tells_question else "")
    s.expect.banners("it has one banner", 1)
    s.terminal.press(*s.agent.answer_keys)
    s.expect.rows("the answer ends it")
    s.expect.rows("the second question is listed", "input", within=10)
    time.sleep(1)
    s.terminal.press(*s.agent.dismiss_question_keys)
    s.expect.no_row("Esc ends it", "input")


@scene(FullAgent)
def parallel(s: Scene[FullAgent]) -> None:
    """Two calls of one reply each need approval."""
    s.start()
    s.launch()
    s.prompt(calls(s.agent.run("touch one.txt"), s.agent.run("touch two.txt")), finish())
    s.terminal.see(s.agent.approval_pattern)
    for _ in range(2):
        time.sleep(3)
        shown = max(("one.txt", "two.txt"), key=s.terminal.screen().rfind)
        s.expect.rows("the request on screen is listed", "approval", has=shown)
        approve(s)
    expect_done(s)


@scene(FullAgent)
def edit(s: Scene[FullAgent]) -> None:
    """The agent asks to write a file, and thinks on after the yes."""
    s.start()
    s.launch(*s.agent.edit_flags)
    s.prompt(calls(s.agent.create_file(f"{s.home.project}/cart.md")), finish(delay=6))
    s.terminal.see(s.agent.edit_pattern)
    s.expect.rows("the request names the file", "approval", has="cart.md")
    time.sleep(1)
    approve(s)
    s.expect.states("it works on", "working", within=3)
    expect_done(s)
    s.expect.banners("the request and the end have a banner each", 2)


def _reach_plan(s: Scene[FullAgent]) -> None:
    s.start()
    s.launch(*s.agent.plan_flags).press(*s.agent.plan_mode_keys)
    s.prompt(*s.agent.propose_plan(), finish(delay=6))
    s.terminal.see(s.agent.plan_pattern)
    s.expect.rows("the plan is listed as a request", "approval", after=1)
    s.expect.banners("it has one banner", 1)


@scene(FullAgent)
def plan(s: Scene[FullAgent]) -> None:
    """The agent proposes a plan, and the user accepts it."""
    _reach_plan(s)
    s.terminal.press("Enter")
    s.expect.states("it works on", "working", within=3)
    expect_done(s)


@scene(FullAgent)
def plan_dismissed(s: Scene[FullAgent]) -> None:
    """The user presses Esc at a plan."""
    _reach_plan(s)
    s.terminal.press("Escape")
    s.expect.no_row("the request goes", "approval")


@scene(ClaudeCode, Codex)
def other_hook_allows(s: Scene[FullAgent]) -> None:
    """The user's own hook approves a long command, so nobody is asked."""
    s.start()
    answer = {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
    file = s.home.write("allow.json", json.dumps({"hookSpecificOutput": answer}))
    s.agent.add_hook(s.home, "PermissionRequest", f"cat {file}")
    s.launch()
    s.prompt(calls(s.agent.run("touch one.txt && sleep 8")), finish())
    s.expect.states("it works", "working", after=4, within=1)
    expect_done(s)
    s.expect.banners("only the end has a banner", 1)


@scene(Codex)
def auto_review(s: Scene[Codex]) -> None:
    """A reviewer model approves, so nobody is asked."""
    s.start()
    verdict = {"risk_level": "low", "user_authorization": "high", "rationale": "Fine."}
    s.model.scripts.reviewer_answer = json.dumps({"outcome": "allow", **verdict})
    s.launch("--approve-for-me")
    s.prompt(calls(s.agent.run("touch ~/one.txt && sleep 5")), finish())
    expect_done(s)
    s.expect.that("the command ran", (s.home.path / "one.txt").exists(), "~/one.txt")
    s.expect.banners("only the end has a banner", 1)
