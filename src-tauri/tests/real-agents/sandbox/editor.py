"""code-server in Chromium, whose terminals get their keys from the X server."""

import re
import shlex
import time

from .home import Home
from .waiting import SceneError, wait_for

DATA = ".local/share/code-server"


class Editor:
    """Needs a window manager. Each new terminal runs the file `terminal.sh` of that moment."""

    def __init__(self, home: Home) -> None:
        self._home = home
        profile = {"path": "/bin/sh", "args": [str(home.path / "terminal.sh")]}
        settings = {
            "terminal.integrated.profiles.linux": {"scene": profile},
            "terminal.integrated.defaultProfile.linux": "scene",
            "terminal.integrated.gpuAcceleration": "off",
            "workbench.startupEditor": "none",
            "chat.disableAIFeatures": True,
        }
        home.write(f"{DATA}/User/settings.json", settings)
        (home.path / DATA / "extensions").mkdir()
        setup = home.run("deskpoke", "setup", "--editor-extension")
        if setup.returncode != 0:
            raise SceneError(f"setup failed: {setup.stdout}{setup.stderr}")

        flags = "--auth=none", "--bind-addr=127.0.0.1:0", "--disable-workspace-trust"
        output = home.spawn("code-server", *flags).stdout
        assert output
        address = next(found[0] for line in output if (found := re.search(r"http://\S+", line)))
        flags = "--no-sandbox", "--no-first-run", "--start-maximized"
        home.spawn("chromium", *flags, "--disable-gpu", f"--app={address}?folder={home.project}")
        sockets = home.path / ".local/state/deskpoke/editors"
        wait_for("the extension", lambda: any(sockets.glob("*")), 120)

    def open_terminal(self, command: str) -> None:
        started = self._home.path / "started"
        # The editor takes its variables from a login shell, whose profile resets PATH.
        path = shlex.quote(self._home.env["PATH"])
        self._home.write("terminal.sh", f"touch {started}; PATH={path} {command}\n")
        self.press("ctrl+shift+grave")
        wait_for("a terminal", started.exists)
        started.unlink()

    def press(self, *keys: str) -> None:
        for key in keys:
            self._home.run("xdotool", "key", key)
            time.sleep(0.3)
