"""What Deskpoke costs while it stays running."""

import json
import subprocess
import time
from collections.abc import Iterator

from agent import Agent, agents
from desktop import Desktop, cpu_seconds, heap, memory, settle, wake_ups
from report import Row, compare, mib, ms


def footprint(desktop):
    def after_a_poke_each(group):
        for agent in group:
            agent.poke()
            desktop.close_banners()
        settle(group)
        return memory(group)

    with agents(desktop.node, 10) as group:
        nodes = after_a_poke_each(group)
    with desktop.app() as app, agents(desktop.bridge, 10) as group:
        bridges, tray = after_a_poke_each(group), memory([app])
    name = "memory per agent, of ten, against Node"
    yield compare(name, bridges / 10, nodes / 10, mib, must=1 / 10, aim=1 / 25)
    name = "the app and ten bridges, against ten Node servers"
    yield compare(name, tray + bridges, nodes, mib, must=1 / 3, aim=1 / 5.5)


def idle(desktop):
    with desktop.app("attention: {hotkey: Ctrl+Alt+N}") as app, Agent(desktop.bridge) as agent:
        checks = json.loads(subprocess.check_output([desktop.cli, "doctor", "--json"]))["checks"]
        assert ("hotkey", "ok") in ((it["name"], it["status"]) for it in checks)
        both = [app, agent]
        agent.poke()
        time.sleep(15)  # Pools keep a spare thread for up to this long after their last job.
        cpu, wakes = cpu_seconds(both), wake_ups(both)
        time.sleep(30)
        cpu, wakes = cpu_seconds(both) - cpu, wake_ups(both) - wakes
    # `top` and /proc count in ticks of 10 ms. Any wake-up costs some CPU time, so the aim is 0.
    name = f"CPU in 30 idle seconds, a hotkey set ({wakes} wake-ups)"
    yield Row((name, ms(cpu), "", "", "<10 ms", "0"), cpu, must=0.01, aim=0)


def endurance(desktop):
    def memory_after(calls):
        for _ in range(calls):
            agent.poke()
        settle([app, agent])
        return memory([app, agent])

    with desktop.app() as app, desktop.undrawn(), Agent(desktop.bridge) as agent:
        early, late = memory_after(10_000), memory_after(90_000)
    name = "memory after 100,000 calls, against after 10,000"
    yield compare(name, late, early, mib, must=1.1, aim=1.01)


def closed_window(desktop: Desktop) -> Iterator[Row]:
    with desktop.app() as app:
        before = heap(app)
        subprocess.run([desktop.cli, "settings"], check=True)
        window = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Deskpoke$"]
        subprocess.run([*window, "windowactivate", "--sync"], check=True)
        time.sleep(3)  # The page loads.
        subprocess.run(["xdotool", "key", "alt+F4"], check=True)
        time.sleep(15)  # WebKit's processes go, and so do the pools' spare threads.
        assert not _children(app), "the window did not close"
        after = heap(app)
    name = "the app's heap after its window, against before"
    yield compare(name, after, before, mib, must=2, aim=1.2)


def _children(process: subprocess.Popen) -> bytes:
    return subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, check=False).stdout
