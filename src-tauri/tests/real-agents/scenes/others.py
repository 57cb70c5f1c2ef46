"""What the agents that are heard through hooks or a plugin must get right besides."""

import time

from agents.base import QUESTION
from agents.copilot import CopilotSdk
from agents.droid import Droid
from agents.grok import Grok
from agents.opencode import OpenCode2
from agents.other import OtherAgent
from model import Reply, calls, says
from sandbox.waiting import wait_for

from .registry import scene
from .scene import Scene
from .steps import DEFAULT_SHORT_TURN, FINISHED, HANG, approve, expect_done, finish, reach_approval


@scene(OtherAgent)
def interrupted(s: Scene[OtherAgent]) -> None:
    """The user presses Esc while the model thinks, and prompts again."""
    s.start()
    s.launch()
    s.prompt(HANG)
    s.expect.states("it works", "working", within=10)
    time.sleep(3)
    s.terminal.press(*s.agent.interrupt_keys)
    s.expect.states("Esc leaves it idle", "idle", after=2)
    s.prompt(finish(delay=1))
    expect_done(s)
    s.expect.banners("only the second turn has a banner", 1)


def _ask_to_run(s: Scene[OtherAgent], command: str) -> None:
    s.prompt(calls(s.agent.run(command)), says(f"Past {command.split()[1]}.", delay=1))
    s.expect.rows("the request is listed", "approval", has=command.split()[1], within=30)
    s.terminal.see(s.agent.approval_pattern)
    time.sleep(1.5)


@scene(OtherAgent)
def conversation(s: Scene[OtherAgent]) -> None:
    """One session has a yes, Esc in a running command, No, Esc, a question and a failure."""
    s.start(retries=False)
    s.launch()
    _ask_to_run(s, "touch one.txt && sleep 90")
    approve(s)
    s.expect.states("the yes is known while the command runs", "working")
    wait_for("the command", (s.home.project / "one.txt").exists)
    time.sleep(1)
    s.terminal.press(*s.agent.interrupt_keys)
    s.expect.states("Esc leaves it idle", "idle", after=3)
    s.expect.banners("only the request has a banner", 1)

    for file, keys in ("two.txt", s.agent.no_keys), ("three.txt", s.agent.dismiss_keys):
        _ask_to_run(s, f"touch {file}")
        s.terminal.press(*keys)
        s.expect.no_row("the refused request goes", "approval")
        time.sleep(5)
        # Some agents stop there, and others tell the model.
        state = "done" if f"Past {file}" in s.terminal.screen() else "idle"
        s.expect.states("the turn is over", state)
        s.expect.that("the command never ran", not (s.home.project / file).exists(), file)

    s.prompt(calls(s.agent.question()), finish(delay=4))
    s.terminal.see("Postgres")
    s.expect.rows("it asks", "input", has=QUESTION if s.agent.tells_question else "")
    time.sleep(1)
    s.terminal.press(*s.agent.answer_keys)
    s.expect.states("the answer ends the question", "working")
    expect_done(s)

    time.sleep(1)
    s.prompt(Reply(http_error=400))
    s.expect.rows("the failure is listed", "failed", has="stand-in error", within=20)
    s.expect.rows("and stays", "failed", after=2)
    s.expect.banners("it has one banner", 1, containing="stand-in error")


@scene(OtherAgent)
def two_requests(s: Scene[OtherAgent]) -> None:
    """Two calls of one reply each need approval, and the first yes leaves the other listed."""
    s.start()
    s.launch()
    s.prompt(calls(s.agent.run("touch one.txt"), s.agent.run("touch two.txt")), finish(delay=1))
    for _ in range(2):
        s.terminal.see(s.agent.approval_pattern)
        s.expect.rows("a request is listed", "approval", after=3)
        approve(s)
    expect_done(s)


@scene(OtherAgent)
def terminal_closed(s: Scene[OtherAgent]) -> None:
    """The terminal is closed while the agent asks."""
    s.start()
    reach_approval(s)
    terminal = s.terminal
    s.open_terminal()
    terminal.close()
    if s.agent.outlives_terminal():
        s.expect.rows("the request still waits in the agent's service", "approval", after=3)
        said = s.deskpoke.next()
        s.expect.that("next says how to get there", "--session" in said, said)
    else:
        s.expect.states("the session goes", within=12)
        s.expect.banners("only the request has a banner", 1)


@scene(OtherAgent)
def one_shot(s: Scene[OtherAgent]) -> None:
    """A script runs two jobs: one works, and one fails."""
    s.start()
    jobs = s.script(finish(delay=2)), s.script(Reply(http_error=400))
    lines = [s.command_line(*s.agent.headless_flags, job) for job in jobs]
    s.home.write("jobs.sh", "\n".join([*lines, "echo Jobs are over\n"]))
    s.open_terminal().type("sh ~/jobs.sh")
    s.terminal.see("Jobs are over", 150)
    last_words = FINISHED if s.agent.tells_reply else "Done"
    s.expect.banners("the first job's end is told", 1, containing=last_words)
    s.expect.banners("and the failure", 1, containing="Failed")
    s.expect.banners("each once", 2)
    s.expect.states("only the failure stays", "failed")


@scene(OpenCode2)
def run_beside_terminal(s: Scene[OpenCode2]) -> None:
    """A job with no terminal is refused a command, in a folder where another session is open."""
    s.start()
    s.launch()
    s.prompt(says("First finished."))
    s.expect.rows("the end is listed", "done", within=20)
    job = s.script(calls(s.agent.run("touch one.txt"), delay=2), finish(delay=2))
    s.home.run(*s.agent.command, *s.agent.headless_flags, job)
    s.expect.banners("the job's end is told", 1, containing=FINISHED)
    s.expect.banners("its request is not", 2)
    s.expect.rows("only the terminal's row stays", "done", has="First finished")


@scene(OpenCode2)
def run_standalone(s: Scene[OpenCode2]) -> None:
    """A job has a server of its own, which exits with it."""
    s.start()
    s.home.run(*s.agent.command, "run", "--standalone", s.script(finish(delay=2)))
    s.expect.banners("the job's end is told", 1, containing=FINISHED)
    s.expect.states("no row stays")


@scene(Droid)
def background_subagent(s: Scene[Droid]) -> None:
    """A subagent asks after the turn that started it, and its end wakes the agent."""
    s.start(short_turn=DEFAULT_SHORT_TURN)
    s.launch()
    task = s.script(calls(s.agent.run("touch one.txt"), delay=4), says("Helper finished.", 2))
    s.prompt(calls(s.agent.subagent(task)), says("Started."), finish(delay=1))
    s.terminal.see(s.agent.approval_pattern)
    s.expect.requests("its request is listed", "one.txt")
    approve(s)
    s.terminal.see(FINISHED)
    s.expect.banners("the end after the wake-up is no short turn", 1, containing=FINISHED)
    s.expect.banners("the subagent's own end is not told", 0, containing="Helper")
    s.expect.states("only the agent is listed", "done")


@scene(Grok)
def subagent_asks(s: Scene[Grok]) -> None:
    """A subagent asks after the turn that started it. Claude Code's hooks run too."""
    s.start(short_turn=DEFAULT_SHORT_TURN)
    s.deskpoke.set_up("claude-code")
    s.launch()
    task = s.script(calls(s.agent.run("touch one.txt && sleep 6"), delay=4), says("Helper done."))
    s.prompt(calls(s.agent.subagent(task)), says("Started.", 2), finish(delay=1))
    s.terminal.see("Allow Helper")
    time.sleep(1.5)
    s.terminal.press("2")
    s.terminal.see(s.agent.approval_pattern)
    s.expect.requests("its request is listed", "one.txt")
    time.sleep(1)
    approve(s)
    s.expect.states("the yes is known while the command runs", "working")
    expect_done(s)
    s.expect.banners("the two requests and the last end have a banner each", 3)
    s.expect.that("the subagent has no row", s.deskpoke.most_sessions == 1, s.deskpoke.sessions)


@scene(CopilotSdk)
def hosted(s: Scene[CopilotSdk]) -> None:
    """The host allows one command itself. Then come a yes, a question, a failure and a stop."""
    s.start(retries=False)
    s.launch()
    run = s.agent.run
    s.prompt(calls(run("touch allowed.txt")), calls(run("touch one.txt"), delay=2), finish(delay=2))
    s.terminal.see(s.agent.approval_pattern)
    s.expect.requests("the request is listed", "one.txt")
    s.expect.banners("the allowed command has no banner", 1)
    agents = [row["agent"] for row in s.deskpoke.rows]
    s.expect.that("it is named for its host", agents == ["VS Code"], agents)
    approve(s)
    expect_done(s)
    s.expect.states("the end stays", "done", after=2)

    s.prompt(calls(s.agent.question()), finish(delay=2))
    s.expect.rows("it asks", "input", has=QUESTION)
    s.terminal.type("Postgres")
    s.expect.states("the answer ends the question", "working")
    s.expect.states("the turn ends", "done")

    s.prompt(Reply(http_error=400))
    s.expect.rows("the failure is listed", "failed", has="stand-in error", within=20)
    s.prompt(HANG)
    s.expect.states("it works", "working")
    s.terminal.type("stop")
    s.expect.states("a stop leaves it idle", "idle", after=2)
    s.expect.banners("each request, end and failure has one banner", 5)


@scene(OtherAgent)
def poke_allowed(s: Scene[OtherAgent]) -> None:
    """The agent calls `poke` through the entry that setup wrote, and nobody is asked first."""
    s.start()
    s.launch()
    s.prompt(finish(delay=4))  # It may connect to its servers only now.
    expect_done(s)
    s.prompt(calls(s.agent.poke("Which colour?", "warning")), says("Tell me the colour."))
    s.terminal.see("Tell me the colour")
    s.expect.states("the poke is the session's", "input", after=1)
    s.expect.banners("the first turn and the poke have a banner each", 2)


@scene(OtherAgent)
def uninstalled(s: Scene[OtherAgent]) -> None:
    """Deskpoke is gone, and has left its entries behind."""
    s.start(discover=False)
    s.agent.replace_deskpoke(s.home, "/gone/deskpoke")
    s.launch()
    s.prompt(calls(s.agent.run("touch one.txt")), finish())
    s.terminal.see(s.agent.approval_pattern)
    time.sleep(1)
    approve(s)
    s.terminal.see(FINISHED)
    s.expect.that("the command ran", (s.home.project / "one.txt").exists(), "one.txt")
    s.expect.states("no hook has run")
