"""The terminals that the user types in. Each is a tmux pane."""

import re
import shlex
import sys
import time
from pathlib import Path

from .home import Home
from .timeline import Timeline
from .waiting import wait_for


class Tmux:
    def __init__(self, home: Home) -> None:
        self.command = ["tmux", "-u", "-f", "/dev/null", "-S", str(home.root / "tmux")]
        self._home = home

    def run(self, *arguments: str | Path) -> str:
        return self._home.run(*self.command, *arguments).stdout.rstrip()

    def open_pane(self, folder: Path, command: str) -> str:
        first = ["new-session", "-x", "130", "-y", "45"]
        where = ["new-window"] if self.run("list-sessions") else first
        return self.run(*where, "-d", "-P", "-F", "#{pane_id}", "-c", folder, command)

    def current_pane(self) -> str:
        return self.run("display", "-p", "#{pane_id}")


class Terminal:
    def __init__(self, tmux: Tmux, timeline: Timeline, folder: Path, hide_tmux: bool) -> None:
        own_pty = [sys.executable, "-I", str(Path(__file__).with_name("untitled_pty.py"))]
        self._tmux = tmux
        self._timeline = timeline
        self.pane = tmux.open_pane(folder, shlex.join(own_pty) if hide_tmux else "bash --norc")
        self.see(r"bash-[\d.]+[#$]")

    def type(self, line: str) -> None:
        self._send_keys("-l", line)
        # An Enter that is read together with the text is taken for part of a paste.
        end = line.split()[-1]
        wait_for(f"{end!r} to be typed", lambda: end in self.screen().replace("\n", ""))
        time.sleep(0.4)
        self._send_keys("Enter")
        self._timeline.log("user", f"typed in {self.pane}: {line}")

    def press(self, *keys: str) -> None:
        for key in keys:
            self._timeline.log("user", f"pressed {key}")
            self._send_keys(key)
            time.sleep(0.3)

    def screen(self) -> str:
        return self._tmux.run("capture-pane", "-p", "-t", self.pane)

    def see(self, pattern: str, seconds: float = 40) -> None:
        wait_for(f"{pattern!r} on screen", lambda: re.search(pattern, self.screen()), seconds)
        self._timeline.log("screen", f"shows {pattern!r}")

    def log_screen(self) -> None:
        lines = [line for line in self.screen().splitlines() if re.search(r"\w", line)]
        self._timeline.log("screen", "\n".join(lines))

    def select(self) -> None:
        self._tmux.run("select-window", "-t", self.pane)

    def close(self) -> None:
        self._tmux.run("kill-pane", "-t", self.pane)
        self._timeline.log("user", f"closed {self.pane}")

    def shell_pid(self) -> int:
        return int(self._tmux.run("display", "-p", "-t", self.pane, "#{pane_pid}"))

    def _send_keys(self, *arguments: str) -> None:
        self._tmux.run("send-keys", "-t", self.pane, *arguments)
