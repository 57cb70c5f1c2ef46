"""Plays scenes with the real agents, offline, and says whether Deskpoke told the truth.

A case is AGENT/SCENE, and with @macos or @windows after it Deskpoke has that system's limits.
One case alone prints its timeline; with more, each goes to a file.
"""

import argparse
import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import isolation
from play import Verdict
from scenes import CASES
from selection import DEFAULT, RECORDED, SYSTEMS, known_cause

HERE = Path(__file__).absolute().parent
TARGET = HERE.parents[2] / "target"
SCENE_TIMEOUT = 300


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", help="patterns, such as 'codex/*' or '*/plan@macos'")
    add("--all", action="store_true", help="play every case, not only the default set")
    add("--list", action="store_true", help="list the cases, and play none")
    add("--record", action="store_true", help="renew the recordings of the cases that are true")
    add("--jobs", type=int, default=3, help="how many play at once")
    add("--bin", type=Path, default=TARGET / "debug", help="the folder of Deskpoke's programs")
    add("--agents", type=Path, default=HERE.parent / "agent-clis", help="where npm put the agents")
    add("--logs", type=Path, default=TARGET / "tmp/real-agents", help="where the timelines go")
    return parser.parse_args()


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def select(patterns: list[str]) -> list[str]:
    names: list[str] = []
    for pattern in patterns:
        usual, at, system = pattern.partition("@")
        if at and system not in SYSTEMS:
            sys.exit(f"error: after the @ in {pattern} comes {' or '.join(SYSTEMS)}.")
        found = [name + at + system for name in CASES if fnmatch(name, usual)]
        if not found:
            sys.exit(f"error: no case matches {pattern}. `--all --list` shows them.")
        names += found
    return list(dict.fromkeys(names))


def program_folders(arguments: argparse.Namespace) -> list[Path]:
    agents = arguments.agents / "node_modules/.bin"
    node = shutil.which("node")
    if not (node and agents.exists()):
        sys.exit("error: Node.js or the agents are missing. scripts/real-agents installs them.")
    if not (arguments.bin / "deskpoke-tray").exists():
        sys.exit(f"error: {arguments.bin} lacks Deskpoke's programs. Run `cargo build`.")
    others = [Path(program).parent for program in (node, shutil.which("code-server")) if program]
    return [arguments.bin.absolute(), agents.absolute(), *others]


@dataclass
class Player:
    programs: list[Path]
    logs: Path | None  # With none, the timeline is printed.
    record: bool

    def judge(self, name: str) -> str:
        verdict, reason = self._play(name)
        if verdict is Verdict.UNPLAYED and self.logs:
            # An agent can lose a key on a busy machine. An untrue scene gets no second try.
            verdict, reason = self._play(name)
        result = verdict.name.lower()
        if verdict is Verdict.UNTRUE and (cause := known_cause(name)):
            result, reason = "known", cause
        print(f"{result:9}{name}  {reason[:400]}".rstrip(), flush=True)
        return result

    def _play(self, name: str) -> tuple[Verdict, str]:
        log = self.logs and self.logs / f"{name.replace('/', '.')}.log"
        with (
            tempfile.TemporaryDirectory(prefix="scene", ignore_cleanup_errors=True) as root,
            log.open("w") if log else contextlib.nullcontext() as output,
        ):
            command = [sys.executable, "-B", str(HERE / "play.py"), name, root]
            if self.record and "@" not in name and matches(name, RECORDED):
                command.append("--record")
            try:
                status = isolation.run(command, self.programs, output, SCENE_TIMEOUT)
            except subprocess.TimeoutExpired:
                return Verdict.UNPLAYED, f"it was killed after {SCENE_TIMEOUT} s"
            reason = Path(root, "reason")
            if not reason.exists():
                return Verdict.UNPLAYED, f"it exited with {status}"
            return Verdict(status), reason.read_text()


def main() -> None:
    arguments = parse_arguments()
    usual = RECORDED if arguments.record else DEFAULT
    names = select(["*", *usual] if arguments.all else arguments.cases or usual)
    if arguments.list:
        for name in names:
            print(f"{name:44}{CASES[name.partition('@')[0]].play.__doc__}")
        return
    if obstacle := isolation.obstacle():
        sys.exit(f"error: the scenes with real agents cannot be played here: {obstacle}.")

    arguments.logs.mkdir(parents=True, exist_ok=True)
    logs = arguments.logs if len(names) > 1 else None
    player = Player(program_folders(arguments), logs, arguments.record)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = Counter(pool.map(player.judge, names))
    if logs:
        print(
            f"{results['true']} of {len(names)} true, {results['known']} untrue as known, "
            f"{results['untrue']} untrue, {results['unplayed']} could not be played. "
            f"The timelines are in {arguments.logs}."
        )
    sys.exit(bool(results["untrue"] or results["unplayed"]))


if __name__ == "__main__":
    main()
