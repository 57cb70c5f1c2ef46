"""What it costs to follow the agents' own state, and how soon the list follows it."""

import contextlib
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from agent import fresh_text
from desktop import Desktop, cpu_seconds, cpu_seconds_with_children, memory, settle, wake_ups
from report import Row, compare, mib, ms
from sampling import cpu_of, growth, medians
from stand_in import ClaudeCode, Codex, Gemini, stand_ins

PROGRESS = {"type": "assistant", "message": {"content": [{"type": "text", "text": "word " * 200}]}}
INTERRUPT = {
    "type": "user",
    "message": {"content": [{"type": "text", "text": "[Request interrupted by user]"}]},
}


def answer(desktop):
    for kind, source in (ClaudeCode, "status file"), (Gemini, "tmux title"):
        with desktop.app(), stand_ins(desktop, kind, 1) as [agent]:
            row = answer_row(desktop, agent, f"an answer in a {source} to the row's going")
        yield row


def answer_row(desktop: Desktop, agent: ClaudeCode | Gemini, name: str) -> Row:
    def seconds_to_go(pause: float) -> float:
        agent.ask(fresh_text())
        desktop.wait_for_states("approval")
        time.sleep(pause)
        began = time.perf_counter()
        agent.take_answer()
        desktop.wait_for_states("working")
        return time.perf_counter() - began

    agent.begin_turn()
    # The pauses spread the answers over the time between two polls.
    seconds = median(seconds_to_go(0.5 + step / 21) for step in range(21))
    row = Row((name, ms(seconds), "", "", "1 s", "500 ms"), seconds, must=1, aim=0.5)
    agent.hook("SessionEnd")
    return row


def working_sessions(desktop):
    with desktop.app() as app, stand_ins(desktop, ClaudeCode, 50) as group:
        before = memory([app])
        for agent in group:
            agent.begin_turn()
            agent.append(*[PROGRESS] * 300)
        desktop.wait_for_states(*["working"] * 50)
        time.sleep(15)  # Pools keep a spare thread for up to this long after their last job.
        grown, cpu, wakes = memory([app]) - before, cpu_seconds([app]), wake_ups([app])
        time.sleep(30)
        cpu, wakes = cpu_seconds([app]) - cpu, wake_ups([app]) - wakes
    name = f"wake-ups in 30 s, 50 sessions at work ({ms(cpu)})"
    yield Row((name, wakes, "", "", "0", "0"), wakes, must=0, aim=0)
    name = "the app's growth, 50 sessions at work"
    yield Row((name, mib(grown), "", "", "5 MiB", "2 MiB"), grown, must=5 << 20, aim=2 << 20)


@contextlib.contextmanager
def _processes_up_to(count: int) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for _ in range(count - len(list(Path("/proc").glob("[0-9]*")))):
            stack.callback(stack.enter_context(subprocess.Popen(["sleep", "600"])).kill)
        yield


def blocked_sessions(desktop: Desktop) -> Iterator[Row]:
    """Without a title, the app has to look among the processes for each approved command."""
    for place, in_tmux in ("no title", False), ("in tmux", True):
        with (
            desktop.app() as app,
            desktop.undrawn(),
            stand_ins(desktop, Codex, 50, in_tmux=in_tmux) as group,
            _processes_up_to(400),
        ):
            for agent in group:
                agent.begin_turn()
                agent.ask("make deploy")
            desktop.wait_for_states(*["approval"] * 50)
            time.sleep(5)  # A new request is polled more often.
            before = cpu_seconds_with_children(app)
            time.sleep(30)
            share = (cpu_seconds_with_children(app) - before) / 30
            desktop.wait_for_states(*["approval"] * 50)
        name = f"CPU, 50 blocked among 400 processes, {place}"
        yield Row((name, f"{share:.2%}", "", "", "1%", "0.5%"), share, must=0.01, aim=0.005)


def many_sessions(desktop: Desktop) -> Iterator[Row]:
    def cost(count: int) -> float:
        with desktop.app() as app, stand_ins(desktop, ClaudeCode, count, in_tmux=False) as group:
            cpu = cpu_of([app], lambda: [agent.begin_turn() for agent in group])
            desktop.wait_for_states(*["working"] * count)
        return cpu

    yield growth("new sessions", cost, 50)


def long_transcript(desktop):
    def fill(log, megabytes):
        line = json.dumps(PROGRESS) + "\n"
        with log.open("w") as file:
            file.writelines([line * (1_000_000 // len(line))] * megabytes)

    def read_news(agent):
        """The session is new to the app, so its first look at the transcript counts too."""
        agent.session = fresh_text()
        agent.hook("UserPromptSubmit", prompt="Go on")
        for _ in range(20):
            agent.append(*[PROGRESS] * 10)
            time.sleep(0.05)
        agent.append(INTERRUPT)
        settle([app])

    def cost(agent):
        cpu = cpu_of([app], lambda: read_news(agent))
        desktop.wait_for_states("idle")  # Only the transcript's last line says so.
        agent.hook("SessionEnd")
        settle([app])
        return cpu

    with desktop.app() as app, stand_ins(desktop, ClaudeCode, 2) as [long, short]:
        fill(long.log, 500)
        fill(short.log, 5)
        ours, theirs = medians((cost(long), cost(short)) for _ in range(7))
    name = "CPU time, news of a 500 MB transcript against 5 MB"
    yield compare(name, ours, theirs, ms, must=1.5, aim=1.1)
