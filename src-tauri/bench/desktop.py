"""The private desktop that scripts/bench starts, and the programs on it."""

import contextlib
import json
import os
import select
import shutil
import subprocess
import time
from pathlib import Path

from jeepney import DBusAddress, Properties, new_method_call
from jeepney.bus_messages import Monitoring
from jeepney.io.blocking import open_dbus_connection

NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
NOTIFICATIONS = DBusAddress(PATH, NAME, NAME)
DUNST = DBusAddress(PATH, NAME, "org.dunstproject.cmd0")


class Desktop:
    def __init__(self, binaries):
        self.cli = binaries / "deskpoke"
        self.tray = binaries / "deskpoke-tray"
        self.bridge = [self.cli, "mcp"]
        self.node = ["node", Path(__file__).with_name("node-server.js")]
        self.bus = open_dbus_connection()

    @contextlib.contextmanager
    def app(self, config=""):
        """A fresh app for each measure, so that none inherits another's state."""
        file = Path(self.status()["config"])
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(config)
        self.forget_sessions()
        with subprocess.Popen([self.tray, "--hidden"], stderr=subprocess.DEVNULL) as app:
            try:
                while not self.status()["app"]:
                    assert app.poll() is None, "the app exited"
                    time.sleep(0.05)
                settle([app])
                yield app
            finally:
                app.terminate()
        self.close_banners()
        self.forget_sessions()

    def forget_sessions(self):
        shutil.rmtree(Path(self.status()["socket"]).with_name("waiting"), ignore_errors=True)

    def status(self):
        return json.loads(subprocess.check_output([self.cli, "status", "--json"]))

    def wait_for_states(self, *states: str) -> None:
        deadline = time.monotonic() + 30
        while (found := tuple(row["state"] for row in self.status()["sessions"])) != states:
            assert time.monotonic() < deadline, f"the sessions are {found}, not {states}"
            time.sleep(0.005)

    def _ask(self, call):
        self.bus.send_and_get_reply(call, timeout=30)

    def begin_notify(self, text):
        banner = ("bench", 0, "", "Agent", text, [], {}, -1)
        self.bus.send(new_method_call(NOTIFICATIONS, "Notify", "susssasa{sv}i", banner))

    def close_banners(self):
        """dunst slows as banners pile up. The pause lets it finish drawing."""
        self._ask(new_method_call(DUNST, "NotificationCloseAll"))
        time.sleep(0.03)

    @contextlib.contextmanager
    def undrawn(self):
        """dunst takes banners but draws none, which would take far longer than sending them."""
        self._ask(Properties(DUNST).set("paused", "b", True))
        yield
        self.close_banners()
        self._ask(Properties(DUNST).set("paused", "b", False))


class Monitor:
    """Sees each `Notify` call pass the bus."""

    def __enter__(self):
        self.bus = open_dbus_connection()
        self.bus.send_and_get_reply(Monitoring().BecomeMonitor(["member=Notify"]))
        with contextlib.suppress(TimeoutError):
            while True:  # The bus's own farewells.
                self.bus.receive(timeout=0.2)
        return self

    def __exit__(self, *_):
        self.bus.close()

    def seconds_to_bus(self, begin):
        assert not self._has_call(0), "a stray banner would spoil the timing"
        start = time.perf_counter()
        begin()
        assert self._has_call(10), "no banner was sent"
        seconds = time.perf_counter() - start
        self.bus.receive()
        return seconds

    def _has_call(self, timeout):
        return select.select([self.bus.sock], [], [], timeout)[0]


def memory(processes):
    """Their proportional set size (PSS), in bytes."""
    return 1024 * sum(_field(Path(f"/proc/{p.pid}/smaps_rollup"), "Pss") for p in processes)


def heap(process: subprocess.Popen) -> int:
    """The memory that no file backs, in bytes. The libraries' relocated data does not count."""
    total, is_heap = 0, False
    for line in Path(f"/proc/{process.pid}/smaps").read_text().splitlines():
        fields = line.split()
        if not fields[0].endswith(":"):
            is_heap = not fields[5:] or not fields[5].startswith("/")
        elif is_heap and fields[0] == "Anonymous:":
            total += 1024 * int(fields[1])
    return total


def cpu_seconds(processes):
    # The clock id is what clock_getcpuclockid(3) gives. It is far finer than /proc's ticks.
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes)


def cpu_seconds_with_children(process: subprocess.Popen) -> float:
    """Counts the programs that it has started too, once they have ended."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    cutime, cstime = fields[13:15]
    return cpu_seconds([process]) + (int(cutime) + int(cstime)) / os.sysconf("SC_CLK_TCK")


def wake_ups(processes):
    threads = (file for p in processes for file in Path(f"/proc/{p.pid}/task").glob("*/status"))
    return sum(_field(file, "voluntary_ctxt_switches") for file in threads)


def settle(processes):
    """Waits until they have finished what the last request set off."""
    for _ in range(100):
        before = cpu_seconds(processes)
        time.sleep(0.3)
        if cpu_seconds(processes) - before < 0.001:
            return


def _field(file, name):
    lines = file.read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))
