//! herdr, cmux and the Codex app, which cannot be installed here. Each stand-in has its program's
//! name, and refuses what that program's source or manual does not describe.

use std::fs;
use std::path::{Path, PathBuf};

use super::agent::{desktop, front, go_to, open_xterm, wait_for_agents};
use crate::harness::events::asks;
use crate::harness::{BRIDGE, Desktop, assert_contains, run, wait_until};

/// Starts the agents `a` and `b` in a pane each, and keeps the focused pane's id in a file.
const SERVER: &str = r#"
import json, os, pty, socket, sys
name = sys.argv[1]
path = os.path.abspath(name + ".sock")
server = socket.create_server(path, family=socket.AF_UNIX)
clients = socket.create_server(os.path.abspath(name + "-client.sock"), family=socket.AF_UNIX)
if name == "herdr":
    import threading
    threading.Thread(target=lambda kept=[]: [kept.append(clients.accept()) for _ in range(9)]).start()
for pane in "ab":
    if pty.fork()[0] == 0:
        variable = {"herdr": "HERDR_PANE_ID", "cmux": "CMUX_SURFACE_ID"}[name]
        os.environ.update({name.upper() + "_SOCKET_PATH": path, variable: "id-" + pane})
        os.execvp("python3", ["python3", "agent.py", pane])
focused = None
view = lambda id: {"pane_id": id, "focused": id == focused}
while True:
    with server.accept()[0] as peer:
        request = json.loads(peer.makefile().readline())
        if os.path.exists("closed"):
            peer.send(b"ERROR: Access denied - only processes started inside cmux can connect\n")
            continue
        match name, request["method"], request["params"]:
            case "herdr", "pane.focus", {"pane_id": id}: result = {"pane": view(focused := id)}
            case "herdr", "pane.get", {"pane_id": id}: result = {"pane": view(id)}
            case "herdr", "pane.list", {}: result = {"panes": [view("id-a"), view("id-b")]}
            case "cmux", "surface.focus", {"surface_id": focused}: result = {}
            case "cmux", "system.identify", {}: result = {"focused": {"surface_id": focused}}
            case _: sys.exit(f"unknown request: {request}")
        open("focused", "w").write(str(focused))
        answer = {"id": request["id"], "result": result} | ({"ok": True} if name == "cmux" else {})
        peer.send(json.dumps(answer).encode() + b"\n")
"#;

const HERDR_CLIENT: &str = "import socket; s = socket.socket(socket.AF_UNIX); \
                            s.connect('herdr-client.sock'); open('attached', 'w'); input()";

/// One window, and a child with no terminal that runs the hook of Codex.
const CODEX_APP: &str = r#"
imports.gi.versions.Gtk = "3.0";
const { Gio, Gtk } = imports.gi;
Gtk.init(null);
new Gtk.Window({ title: "Codex" }).show();
const child = Gio.Subprocess.new(["python3", "-c", ARGV[0]], Gio.SubprocessFlags.STDIN_PIPE);
Gtk.main();
"#;

/// A link to an interpreter, whose process then has this name.
fn named(desktop: &Desktop, name: &str, interpreter: &str) -> PathBuf {
    let link = desktop.scratch(name);
    std::os::unix::fs::symlink(Path::new("/usr/bin").join(interpreter), &link).unwrap();
    link
}

#[test]
fn herdr_is_asked_for_the_agents_pane_and_its_clients_window_is_raised() {
    let desktop = desktop();
    let _running = (desktop.start_window_manager(), desktop.start_app());
    let herdr = named(&desktop, "herdr", "python3");
    let _server = desktop.spawn(desktop.command(&herdr).args(["-c", SERVER, "herdr"]));
    wait_for_agents(&desktop, &["a", "b"]);
    assert_contains(&go_to(&desktop, "a"), "no terminal is attached to its herdr session");

    let _client = open_xterm(&desktop, "client", &[herdr.to_str().unwrap(), "-c", HERDR_CLIENT]);
    wait_until("the client", || desktop.project().join("attached").exists());
    let _other = open_xterm(&desktop, "other", &["cat"]);
    assert_contains(&go_to(&desktop, "b"), "Went to");
    assert_eq!((&*front(&desktop), &*desktop.read("shop/focused")), ("client", "id-b"));
}

#[test]
fn cmux_is_asked_for_the_agents_tab_and_a_refusal_names_its_setting() {
    let desktop = desktop();
    let _running = (desktop.start_window_manager(), desktop.start_app());
    let cmux = named(&desktop, "cmux", "python3");
    let _window = open_xterm(&desktop, "cmux", &[cmux.to_str().unwrap(), "-c", SERVER, "cmux"]);
    wait_for_agents(&desktop, &["a", "b"]);
    assert_contains(&go_to(&desktop, "b"), "Went to");
    assert_eq!(desktop.read("shop/focused"), "id-b");

    desktop.write("shop/closed", "");
    assert_contains(&go_to(&desktop, "a"), "set Socket Control Mode to Automation");
}

#[test]
fn the_codex_apps_link_is_opened_only_for_a_thread_that_the_app_runs() {
    let mut desktop = desktop();
    desktop.add_program("xdg-open", r#"echo "$@" >> "$HOME/links""#);
    let _running = (desktop.start_window_manager(), desktop.start_app());
    let script = desktop.write("app.js", CODEX_APP);
    let go_to_thread = |program: &str, thread: &str| {
        let hook = [BRIDGE, "hook", "codex", &asks(thread, thread).to_string()].map(str::to_owned);
        let child = format!("import subprocess; subprocess.run({hook:?}); input()");
        let mut app = desktop.command(named(&desktop, program, "gjs"));
        let _app = desktop.spawn(app.arg(&script).arg(child));
        wait_until("its row", || desktop.status()["waiting"].to_string().contains(thread));
        let mut search = desktop.command("xdotool");
        run(search.args(["search", "--sync", "--onlyvisible", "--name", "^Codex$"])).ok();
        let said = desktop.cli(&["next"]).ok();
        desktop.cli(&["clear"]).ok();
        said
    };
    assert_contains(&go_to_thread("editor", "01a2-aaaa"), "Reached only the window");
    assert_contains(&go_to_thread("Codex", "01a2-bbbb"), "Went to Codex");
    let links = fs::read_to_string(desktop.path().join("links")).unwrap();
    assert_eq!(links, "codex://threads/01a2-bbbb\n");
}
