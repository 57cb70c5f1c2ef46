"""An agent in an editor's terminal."""

from agents.claude_code import ClaudeCode
from model import calls
from sandbox.editor import Editor

from .registry import scene
from .scene import Scene
from .steps import FINISHED, finish


@scene(ClaudeCode)
def editor_terminal(s: Scene[ClaudeCode]) -> None:
    """The agent asks in the second of an editor's three terminals. After `next`, a key approves."""
    s.start()
    s.desktop.start_window_manager()
    editor = Editor(s.home)
    prompt = s.script(calls(s.agent.run("touch one.txt")), finish())
    for command in "cat", s.command_line(prompt), "cat":
        editor.open_terminal(command)
    s.desktop.open_window("cat")
    s.expect.rows("the request is listed", "approval", has="one.txt", within=90)
    s.expect.banners("it has one banner", 1)

    said = s.deskpoke.next()
    s.expect.that("next arrives", said.startswith("Went to"), said)
    editor.press(*s.agent.yes_keys)
    s.expect.rows("the key approves, and the end is listed", "done", has=FINISHED, within=20)
    s.expect.that("the command ran", (s.home.project / "one.txt").exists(), "one.txt")
