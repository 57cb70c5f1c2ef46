"""Deskpoke as another user's, who can reach the scene's home only through a real sshd."""

import copy
import json
import os
import shutil
import socket
from pathlib import Path

from model import Json

from .deskpoke import Deskpoke
from .home import Home
from .timeline import Timeline
from .waiting import SceneError, wait_for

PERSON = 4242
CONFIG = ".config/mcp-desktop-notification/config.yaml"


class LinkedDeskpoke(Deskpoke):
    def __init__(self, host: Home, timeline: Timeline) -> None:
        super().__init__(_person_beside(host), timeline)
        self._host = host
        self._is_added = False
        _start_sshd(host, self._home)

    def set_up(self, client: str) -> None:
        result = self._home.run("deskpoke", "remote", "add", "box")
        if result.returncode != 0:
            raise SceneError(f"remote add failed: {result.stdout}{result.stderr}")
        self._is_added = True

    def start(self, attention: Json) -> None:
        if not self._is_added:
            # This scene is about an agent with no hooks.
            self.set_up("")
            self._host.run(self._host.path / ".local/bin/deskpoke", "setup", "--remove")
        with (self._home.path / CONFIG).open("a") as config:
            config.write(f"\nattention: {json.dumps(attention)}\n")
        self._start_app()
        wait_for("the link", lambda: self._links()[0]["connected"])

    def _links(self) -> list[Json]:
        links: list[Json] = json.loads(
            self._home.run("deskpoke", "remote", "list", "--json").stdout
        )
        return links


def _person_beside(host: Home) -> Home:
    """The scene's own mount namespace gets a /etc/passwd with both homes, where ssh looks."""
    person = copy.copy(host)
    person.user = PERSON
    person.path = person.project = host.root / "person"
    # The build folder may be closed to other users.
    programs = host.root / "programs"
    for folder in person.path, programs:
        folder.mkdir()
    host.run("mount", "--bind", Path(shutil.which("deskpoke") or "").parent, programs)
    os.chown(person.path, PERSON, PERSON)
    host.path.chmod(0o700)
    for folder in host.root, host.root / "run":
        folder.chmod(0o711)
    own = {"HOME": str(person.path), "USER": "person", "PATH": f"{programs}:/usr/bin:/bin"}
    person.env = host.env | own | {"TMPDIR": own["HOME"], "XDG_RUNTIME_DIR": own["HOME"]}

    others = Path("/etc/passwd").read_text().splitlines()
    users = [
        f"root:x:0:0::{host.path}:/bin/sh",
        f"person:x:{PERSON}:{PERSON}::{person.path}:/bin/sh",
    ]
    passwd = "\n".join([*users, *(it for it in others if not it.startswith("root:")), ""])
    host.run("mount", "--bind", host.write(host.root / "passwd", passwd), "/etc/passwd")
    return person


def _start_sshd(host: Home, person: Home) -> None:
    keygen = "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f"
    host_key = host.root / "host-key"
    host.run(*keygen, host_key)
    person.run("mkdir", ".ssh")
    person.run(*keygen, ".ssh/id_ed25519")
    host.write(".ssh/authorized_keys", (person.path / ".ssh/id_ed25519.pub").read_text())
    person.write(".ssh/known_hosts", f"127.0.0.1 {host_key.with_suffix('.pub').read_text()}")
    person.write(".ssh/config", "Host box\n  HostName 127.0.0.1\n  User root\n")

    Path("/run/sshd").mkdir(exist_ok=True)
    options = f"HostKey={host_key}", "ListenAddress=127.0.0.1", "PidFile=none", "StrictModes=no"
    host.spawn("/usr/sbin/sshd", "-D", "-f", "/dev/null", *(f"-o{it}" for it in options))

    def listens() -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", 22)) == 0

    wait_for("sshd", listens)
