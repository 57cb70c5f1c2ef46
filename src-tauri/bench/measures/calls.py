"""How fast the bridge starts and a `poke` arrives, for one agent and for many."""

import time

from agent import Agent, agents, fresh_text
from desktop import Monitor
from report import compare, ms
from sampling import cpu_of, growth, medians


def start(desktop):
    def seconds_to_tools(command):
        began = time.perf_counter()
        with Agent(command):
            return time.perf_counter() - began

    with desktop.app():
        ours, node = medians(
            (seconds_to_tools(desktop.bridge), seconds_to_tools(desktop.node)) for _ in range(31)
        )
    yield compare("start to tools/list, against Node", ours, node, ms, must=1 / 20, aim=1 / 50)


def poke(desktop):
    def time_to_bus(begin, finish):
        desktop.close_banners()
        seconds = monitor.seconds_to_bus(begin)
        finish()
        return seconds

    def round_of(bridge, node):
        return (
            time_to_bus(bridge.begin_poke, bridge.finish_poke),
            time_to_bus(node.begin_poke, node.finish_poke),
            time_to_bus(lambda: desktop.begin_notify(fresh_text()), desktop.bus.receive),
        )

    rounds = []
    with desktop.app(), Monitor() as monitor, Agent(desktop.node) as node:
        # Ten pokes an agent stay under the flood limit. The first only makes the connection.
        for _ in range(15):
            with Agent(desktop.bridge) as bridge:
                rounds += [round_of(bridge, node) for _ in range(10)][1:]
    ours, node, bare = medians(rounds)
    yield compare("poke to the bus, against Node", ours, node, ms, must=1 / 5, aim=1 / 10)
    yield compare("poke to the bus, against a bare D-Bus call", ours, bare, ms, must=4, aim=1.5)


def many_agents(desktop):
    def all_ask_at_once(group):
        for agent in group:
            agent.begin_poke(level="warning")  # Each also gets a row in the tray.
        for agent in group:
            agent.finish_poke()

    def cost(count):
        with desktop.app() as app, desktop.undrawn(), agents(desktop.bridge, count) as group:
            return cpu_of([app, *group], lambda: all_ask_at_once(group))

    yield growth("agents", cost, 10)
