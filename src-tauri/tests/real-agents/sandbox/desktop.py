"""A display, a session bus and dunst, and the banners that are sent to it."""

import html
import threading
from pathlib import Path
from typing import NamedTuple

from jeepney import HeaderFields
from jeepney.bus_messages import Monitoring
from jeepney.io.blocking import DBusConnection, open_dbus_connection

from .home import Home
from .timeline import Timeline
from .waiting import wait_for

SETTINGS = Path(__file__).parents[2] / "desktop"


class Banner(NamedTuple):
    title: str
    body: str


class Desktop:
    def __init__(self, home: Home, timeline: Timeline) -> None:
        self.banners: list[Banner] = []
        self._home = home
        self._timeline = timeline

        display = home.first_line_of("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
        address = f"unix:path={home.root}/run/bus"
        home.env |= {"DISPLAY": f":{display}", "DBUS_SESSION_BUS_ADDRESS": address}
        home.env["DBUS_SYSTEM_BUS_ADDRESS"] = address
        config = f"--config-file={SETTINGS}/bus.conf"
        home.first_line_of("dbus-daemon", config, f"--address={address}", "--print-address")
        home.spawn("dunst", "-config", SETTINGS / "dunstrc")
        wait_for("dunst", lambda: home.run("dunstctl", "count").returncode == 0)

        bus = open_dbus_connection(address)
        bus.send_and_get_reply(Monitoring().BecomeMonitor(["member=Notify"]))
        threading.Thread(target=self._collect_banners, args=[bus], daemon=True).start()

    def start_window_manager(self) -> None:
        def is_running() -> bool:
            return "0x" in self._root_property("_NET_SUPPORTING_WM_CHECK")

        if not is_running():
            self._home.spawn("xfwm4", "--compositor=off")
            wait_for("xfwm4", is_running)

    def open_window(self, *command: str | Path) -> None:
        """Runs the command in an xterm, under a window manager."""

        def count() -> int:
            return self._root_property("_NET_CLIENT_LIST").count("0x")

        self.start_window_manager()
        before = count()
        self._home.spawn("xterm", "-e", *command)
        wait_for("xterm", lambda: count() > before)

    def _root_property(self, name: str) -> str:
        return self._home.run("xprop", "-root", name).stdout

    def _collect_banners(self, bus: DBusConnection) -> None:
        while True:
            message = bus.receive()
            if message.header.fields.get(HeaderFields.member) == "Notify":
                banner = Banner(title=message.body[3], body=html.unescape(message.body[4]))
                self.banners.append(banner)
                self._timeline.log("BANNER", " | ".join(banner))
