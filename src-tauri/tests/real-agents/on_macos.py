"""The scenes that rest most on the system, checked by the list alone.

The suite needs Linux for its namespaces and banners. scripts/try-on-macos runs these instead, with
no network but loopback.
"""

import tempfile
from pathlib import Path

from agents.base import Agent
from agents.claude_code import ClaudeCode
from agents.codex import Codex
from model import Model, Reply, calls, says
from sandbox.deskpoke import Deskpoke
from sandbox.home import Home
from sandbox.terminal import Terminal, Tmux
from sandbox.timeline import Timeline
from sandbox.waiting import wait_for


def play(agent: Agent, hide_tmux: bool) -> None:
    # A socket's path must be short.
    home = Home(Path(tempfile.mkdtemp(dir="/tmp")).resolve())
    timeline = Timeline(str(home.path))
    model = Model(lambda reply: timeline.log("model", str(reply)[:200]))
    deskpoke, tmux = Deskpoke(home, timeline), Tmux(home)

    def expect(what: str, *states: str) -> None:
        wait_for(what, lambda: [it["state"] for it in deskpoke.sessions] == list(states), 8)

    agent.configure(home, model.url, retries=False)
    deskpoke.set_up(agent.name)
    agent.log_hooks(home, "true")  # After this it expects Codex's review of new hooks.
    deskpoke.start({})
    terminal = Terminal(tmux, timeline, home.project, hide_tmux)
    try:
        terminal.type(" ".join(agent.command))
        agent.wait_until_ready(terminal)
        terminal.type(model.scripts.add(calls(agent.run("touch one && sleep 16")), says("Over.")))
        terminal.see(agent.approval_pattern)
        expect("the request", "approval")
        terminal.press(*agent.yes_keys)
        expect("the request to go while its command runs", "working")
        terminal.see("Over")
        expect("the end of the turn", "done")
        terminal.type(model.scripts.add(Reply(http_error=400)))
        terminal.see("stand-in error")
        expect("the failure, which Codex only writes to a log that it keeps open", "failed")
    finally:
        terminal.log_screen()
        tmux.run("kill-server")
        home.run("deskpoke", "quit")


if __name__ == "__main__":
    play(ClaudeCode(), hide_tmux=False)
    # With no title to read, only its processes tell that the command was approved.
    play(Codex(), hide_tmux=True)
