"""The agents of `agent-clis/others`, which Deskpoke hears through hooks or a plugin."""

import platform
import re
import time
from pathlib import Path

from sandbox.home import Home
from sandbox.terminal import Terminal

from .base import Agent

PACKAGES = Path(__file__).absolute().parents[2] / "agent-clis/others/node_modules"
PLATFORM = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"


class OtherAgent(Agent):
    hook_files: str  # A pattern under the home folder.

    def wait_until_ready(self, terminal: Terminal) -> None:
        terminal.see(f"Trust this folder|{self.prompt_pattern}", 90)
        time.sleep(1)
        if "Trust this folder" in terminal.screen():
            terminal.press("Enter")
        super().wait_until_ready(terminal)

    def log_hooks(self, home: Home, logger: str) -> None:
        self.replace_deskpoke(home, logger)

    def replace_deskpoke(self, home: Home, program: str) -> None:
        """Changes the program that the entries of setup name."""
        for file in home.path.glob(self.hook_files):
            text = re.sub(r'/[^\s"]*/(deskpoke|log-hook)(?=[" ])', program, file.read_text())
            file.write_text(text)
