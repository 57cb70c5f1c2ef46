"""A private home folder with a project in it, and the programs that run there."""

import json
import os
import subprocess
from pathlib import Path

from model import Json

WORKTREES = {"shop-cart": "cart", "shop-tax": "tax"}


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.user: int | None = None  # Whose programs they are, if not ours.
        self.path = root / "home"
        self.project = self.path / "work/shop"
        self.trusted_folders = [self.project, *(self.project.with_name(n) for n in WORKTREES)]
        for folder in self.project / "src", root / "run", root / "tmp":
            folder.mkdir(0o700, parents=True)
        self.env = {
            "HOME": str(self.path),
            "LANG": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
            "PATH": os.environ["PATH"],
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "TMPDIR": str(root / "tmp"),
            "USER": "root",
            "XDG_RUNTIME_DIR": str(root / "run"),
        }
        # Each agent is set up to run this script without asking.
        self.write(self.project / "slow.sh", 'sleep "$1"\n')
        self.run("git", "init", "--initial-branch=main")
        author = "-c", "user.name=Me", "-c", "user.email=me@example.com"
        self.run("git", *author, "commit", "--allow-empty", "--message=Begin")

    def add_worktree(self, name: str) -> Path:
        folder = self.project.with_name(name)
        self.run("git", "worktree", "add", "-b", WORKTREES[name], folder)
        return folder

    def write(self, file: str | Path, content: str | Json) -> Path:
        path = self.path / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    def read_json(self, file: str) -> Json:
        value: Json = json.loads((self.path / file).read_text())
        return value

    def update_json(self, file: str, fields: Json) -> None:
        self.write(file, self.read_json(file) | fields)

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            env=self.env,
            user=self.user,
            group=self.user,
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
        )

    def spawn(self, *command: str | Path) -> subprocess.Popen[str]:
        """The program ends with the scene's PID namespace."""
        return subprocess.Popen(
            command,
            env=self.env,
            user=self.user,
            group=self.user,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def first_line_of(self, *command: str | Path) -> str:
        """Starts a server that prints its address once it listens."""
        output = self.spawn(*command).stdout
        assert output
        return output.readline().strip()
