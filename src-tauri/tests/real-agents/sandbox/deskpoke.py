"""The programs under test, and what they list."""

import contextlib
import json
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from model import Json

from .home import Home
from .timeline import Timeline
from .waiting import SceneError, wait_for


class Deskpoke:
    def __init__(self, home: Home, timeline: Timeline) -> None:
        self.rows: list[Json] = []
        self.sessions: list[Json] = []
        self.most_sessions = 0  # That were ever listed at once.
        self._home = home
        self._timeline = timeline

    @contextlib.contextmanager
    def like(self, system: str) -> Iterator[None]:
        """Imposes the limits of this system, if one is named, and sees that they were taken."""
        if system:
            self._home.write(".deskpoke-like", system)
        yield
        if system and f"has the limits of {system}" not in Path(self._status()["log"]).read_text():
            raise SceneError(f"Deskpoke did not act like {system}, which only a debug build can")

    def set_up(self, client: str) -> None:
        result = self._home.run("deskpoke", "setup", client)
        if result.returncode != 0:
            raise SceneError(f"setup failed: {result.stdout}{result.stderr}")

    def start(self, attention: Json) -> None:
        config = {"attention": attention}
        self._home.write(".config/mcp-desktop-notification/config.yaml", config)
        self._timeline.record({"config": config})
        self._start_app()

    def _start_app(self) -> None:
        self._home.spawn("deskpoke-tray", "--hidden")
        wait_for("the app", lambda: self._status()["app"])
        threading.Thread(target=self._follow_status, daemon=True).start()

    def next(self) -> str:
        """Returns what `deskpoke next` printed."""
        result = self._home.run("deskpoke", "next")
        said = (result.stdout + result.stderr).strip()
        self._timeline.log("user", f"deskpoke next: {said}")
        return said

    def _status(self) -> Any:
        return json.loads(self._home.run("deskpoke", "status", "--json").stdout)

    def _follow_status(self) -> None:
        last = ""
        while True:
            status = self._status()
            self.rows, self.sessions = status.get("waiting", []), status.get("sessions", [])
            self.most_sessions = max(self.most_sessions, len(self.sessions))
            if (listed := self.summary()) != last:
                self._timeline.log("LIST", last := listed)
            time.sleep(0.2)

    def summary(self) -> str:
        rows = [
            (row["label"], row["reason"], row.get("requests") or row["message"])
            for row in self.rows
        ]
        return f"sessions {[session['state'] for session in self.sessions]}, rows {rows}"
