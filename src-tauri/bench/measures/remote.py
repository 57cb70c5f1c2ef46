"""Agents on another host, through a real OpenSSH server on loopback."""

import contextlib
import copy
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

from agent import agents
from desktop import Desktop, memory, wake_ups
from report import Row, mib
from stand_in import ClaudeCode, Gemini, stand_ins

from .sessions import PROGRESS, answer_row

SESSIONS = 10


def over_ssh(desktop: Desktop) -> Iterator[Row]:
    with _linked(desktop) as person:
        for kind, source in (ClaudeCode, "status file"), (Gemini, "tmux title"):
            with stand_ins(desktop, kind, 1) as [agent]:
                yield answer_row(person, agent, f"over SSH, an answer in a {source}")
            person.wait_for_states()

        # Setup gives each agent a bridge, which shares the program's pages with the monitor.
        bridge = [Path.home() / ".local/bin/deskpoke", "mcp"]
        with stand_ins(desktop, ClaudeCode, SESSIONS) as group, agents(bridge, SESSIONS):
            for agent in group:
                agent.begin_turn()
                agent.append(*[PROGRESS] * 300)
            person.wait_for_states(*["working"] * SESSIONS)
            time.sleep(15)  # Pools keep a spare thread for up to this long after their last job.
            monitor, relay = _process("background"), _process("relay")
            size, before = memory([monitor]), [wake_ups([monitor]), wake_ups([relay])]
            time.sleep(30)
            wakes, beats = wake_ups([monitor]) - before[0], wake_ups([relay]) - before[1]
            name = f"the monitor, {SESSIONS} sessions (relay: {mib(memory([relay]))})"
    yield Row((name, mib(size), "", "", "5 MiB", "3 MiB"), size, must=5 << 20, aim=3 << 20)
    name = f"its wake-ups in 30 s of work (relay: {beats})"
    yield Row((name, wakes, "", "", "0", "0"), wakes, must=0, aim=0)


@contextlib.contextmanager
def _linked(desktop: Desktop) -> Iterator[Desktop]:
    """The usual home is the host's. The app that is linked to it gets a new one."""
    with tempfile.TemporaryDirectory() as name, _sshd(Path(name)) as ssh:
        person = copy.copy(desktop)
        person.cli, person.tray = (_in_home(Path(name), it) for it in (desktop.cli, desktop.tray))
        with person.app():
            quiet = {"stdin": subprocess.DEVNULL, "capture_output": True, "check": True}
            subprocess.run([person.cli, "remote", "add", "box", "--", *ssh], **quiet)
            try:
                yield person
            finally:
                subprocess.run([person.cli, "remote", "remove", "box"], **quiet)


def _in_home(home: Path, program: Path) -> Path:
    script = home / program.name
    script.write_text(f'#!/bin/sh\nHOME="{home}" exec "{program}" "$@"\n')
    script.chmod(0o755)
    return script


@contextlib.contextmanager
def _sshd(folder: Path) -> Iterator[list[str]]:
    """Gives the command that logs in."""
    key = folder / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    (folder / "known").write_text(f"[127.0.0.1]:{port} {key.with_suffix('.pub').read_text()}")
    options = [f"ListenAddress=127.0.0.1:{port}", f"HostKey={key}", f"AuthorizedKeysFile={key}.pub"]
    options += ["StrictModes=no", "PidFile=none", "PermitUserRC=no", f"SetEnv=HOME={Path.home()}"]
    command = ["/usr/sbin/sshd", "-D", "-e", "-f", "/dev/null", *(f"-o{it}" for it in options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as sshd:
        try:
            assert b"listening" in sshd.stderr.readline(), "sshd did not start"
            known = f"-oUserKnownHostsFile={folder}/known"
            yield ["ssh", "-Fnone", f"-p{port}", f"-i{key}", known, "127.0.0.1"]
        finally:
            sshd.terminate()


def _process(role: str) -> SimpleNamespace:
    """The host's `deskpoke monitor ROLE`."""
    line = f"{Path.home()}/.local/bin/deskpoke monitor {role}"
    return SimpleNamespace(pid=int(subprocess.check_output(["pgrep", "-xf", line])))
