"""Plays one scene with Claude Code in a tab of Windows Terminal. It types on the real desktop, so
it is for a runner, where packaging/windows/try-agent.ps1 starts it.

Usage: on_windows.py DESKPOKE_FOLDER WT CLAUDE SCRATCH
"""

import json
import os
import sys
from pathlib import Path

from agents.claude_code import ClaudeCode
from model import Model, Reply, calls
from sandbox.home import Home
from sandbox.waiting import holds_within, wait_for


def play(programs: Path, terminal: Path, claude: Path, scratch: Path) -> None:
    home, agent, model = Home(scratch), ClaudeCode(), Model(print)
    home.env = {**os.environ, "USERPROFILE": str(home.path), "TMPDIR": home.env["TMPDIR"]}
    agent.configure(home, model.url, retries=False)
    trusted = {home.project.as_posix(): {"hasTrustDialogAccepted": True}}
    home.update_json(".claude.json", {"projects": trusted})

    def deskpoke(*arguments: str) -> str:
        result = home.run(programs / "deskpoke.exe", *arguments)
        assert result.returncode == 0, result
        return result.stdout

    def expect(state: str) -> None:
        def states() -> list[str]:
            return [it["state"] for it in json.loads(deskpoke("status", "--json"))["sessions"]]

        assert holds_within(90, lambda: states() == [state]), f"{states()} in place of {state}"

    def open_tab(*command: str | Path) -> None:
        where = "--window", "scene", "new-tab", "--inheritEnvironment", "-d", home.project
        home.spawn(terminal, *where, "cmd", "/k", *command)

    def turn_to_another_tab(name: str) -> None:
        open_tab(f"title {name} & echo >{name}")
        wait_for("the new tab", (home.project / name).exists)

    deskpoke("setup", agent.name)
    home.spawn(programs / "deskpoke-tray.exe", "--hidden")
    wait_for("the app", lambda: json.loads(deskpoke("status", "--json"))["app"])
    plan = home.project / "plan.md"
    prompt = model.scripts.add(calls(agent.create_file(str(plan))), Reply(hangs=True))
    open_tab(claude, *agent.command[1:], prompt)
    expect("approval")

    turn_to_another_tab("second")
    assert (reply := deskpoke("next")).startswith("Went to"), reply
    # The key answers only if it goes to the agent's tab.
    press = f"(New-Object -ComObject WScript.Shell).SendKeys('{agent.yes_keys[0]}')"
    home.run("powershell", "-NoProfile", "-Command", press).check_returncode()
    assert holds_within(30, plan.exists), "the key went elsewhere"
    expect("working")

    turn_to_another_tab("third")
    [status] = home.path.glob(agent.status_files[0])
    home.run("taskkill", "/f", "/pid", status.stem).check_returncode()
    expect("failed")
    deskpoke("quit")


if __name__ == "__main__":
    play(*(Path(argument).absolute() for argument in sys.argv[1:]))
