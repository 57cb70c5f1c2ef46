"""Plays one case and prints its timeline. run.py starts this inside the namespaces."""

import os
import socket
import sys
import traceback
from enum import IntEnum
from pathlib import Path

import recording
from sandbox.waiting import SceneError
from scenes import CASES
from scenes.scene import Scene


class Verdict(IntEnum):
    """The exit status. Python's own 1 must not pass for a verdict on Deskpoke."""

    TRUE = 0
    UNPLAYED = 1
    UNTRUE = 3


def play(name: str, root: Path, record: bool) -> tuple[Verdict, str]:
    usual_name, _, system = name.partition("@")
    case = CASES[usual_name]
    scene = Scene(case.agent(), root)
    try:
        with scene.deskpoke.like(system):
            case.play(scene)
    except SceneError as error:
        return Verdict.UNPLAYED, str(error)
    finally:
        if scene.terminals:
            scene.terminal.log_screen()
    if scene.expect.misses:
        return Verdict.UNTRUE, "; ".join(scene.expect.misses)
    if record:
        recording.save(name, scene.timeline, root)
    return Verdict.TRUE, ""


def main(name: str, folder: str, *flags: str) -> None:
    if [interface for _, interface in socket.if_nameindex()] != ["lo"]:
        sys.exit("error: the agents would reach the network. Start scenes with run.py.")
    try:
        verdict, reason = play(name, Path(folder), record="--record" in flags)
    except Exception as error:
        traceback.print_exc()
        verdict, reason = Verdict.UNPLAYED, repr(error)
    Path(folder, "reason").write_text(reason)
    # Threads and children need no ending: the PID namespace goes with this process.
    os._exit(verdict)


if __name__ == "__main__":
    main(*sys.argv[1:])
