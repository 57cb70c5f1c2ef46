"""How long a hook holds up its agent."""

import contextlib
import json
import subprocess
import time
from pathlib import Path

from agent import fresh_text
from desktop import Monitor
from report import compare, ms
from sampling import medians


def hook(desktop):
    def seconds_to_exit(command, **event):
        def run():
            nonlocal seconds
            began = time.perf_counter()
            subprocess.run(command, input=json.dumps(event).encode(), check=True)
            seconds = time.perf_counter() - began

        seconds = None
        desktop.close_banners()
        monitor.seconds_to_bus(run)  # A run that sends no banner does not count.
        return seconds

    def round_of(session):
        stop = {"hook_event_name": "Stop", "last_assistant_message": fresh_text()}
        ours = seconds_to_exit([desktop.cli, "hook"], session_id=session, cwd=str(Path.cwd()), **stop)
        subprocess.run([desktop.cli, "clear"], capture_output=True, check=False)
        return ours, seconds_to_exit(["notify-send", "Agent", fresh_text()])

    with_app = "start to exit", desktop.app, 1 / 2, 0.35
    for name, app, must, aim in with_app, ("with no app", contextlib.nullcontext, 1, 1 / 2):
        with app(), Monitor() as monitor:
            ours, theirs = medians(round_of(f"{name} {number}") for number in range(101))
        name = f"hook, {name}, against notify-send"
        yield compare(name, ours, theirs, ms, must=must, aim=aim)
