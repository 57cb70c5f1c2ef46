//! `DESKPOKE_SOCKET`, forwarded by a real OpenSSH server on loopback, or at hand as in a container.

use std::fs;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use super::FarHost;
use crate::harness::events::{asks, event, ran, stops};
use crate::harness::{
    BRIDGE, Client, Desktop, Home, Process, assert_contains, run, run_with_input, wait_until,
    wait_until_equal,
};

impl FarHost {
    fn socket(&self) -> PathBuf {
        self.path().join("deskpoke.sock")
    }

    fn tunnel(&self, desktop: &Desktop) -> Process {
        let forward =
            format!("{}:{}", self.socket().display(), desktop.path_of("remote_socket").display());
        let tunnel = self.spawn(self.login().args(["-N", "-R", &forward]));
        wait_until("the tunnel", || UnixStream::connect(self.socket()).is_ok());
        tunnel
    }

    fn with_socket(&self, words: &str) -> Command {
        let (mut ssh, socket) = (self.login(), self.socket());
        ssh.arg(format!("cd ~/shop && DESKPOKE_SOCKET='{}' '{BRIDGE}' {words}", socket.display()));
        ssh
    }
}

#[test]
fn a_hook_starts_the_monitor_which_tells_what_the_app_missed_and_exits_with_the_last_session() {
    let (desktop, host) = (Desktop::new(), FarHost::new());
    let mut app = desktop.start_app();
    let socket = desktop.path_of("remote_socket");
    let tell = |event: serde_json::Value| {
        let mut hook = host.command(BRIDGE);
        run(hook.env("DESKPOKE_SOCKET", &socket).args(["hook", "claude-code", &event.to_string()]))
            .ok();
    };
    tell(asks("s", "make"));
    desktop.wait_for_banner("make");
    desktop.wait_for_stored_banners(1);

    app.kill();
    tell(stops("s", "All built"));
    tell(event("s", "SessionEnd"));
    let _app = desktop.start_app();

    desktop.wait_for_banner("All built");
    wait_until("the monitor to exit", || host.monitors("").is_empty());
    assert_eq!(desktop.banners().len(), 2);
}

#[test]
fn a_remote_agent_is_named_by_its_host_and_keeps_its_files_to_itself() {
    let (desktop, server) = (Desktop::new(), FarHost::with_sshd(""));
    let _app = desktop.start_app();
    let _tunnel = server.tunnel(&desktop);
    let mut agent = Client::connect(&server, &mut server.with_socket("mcp"));

    agent.call("poke", json!({"message": "Which port?", "level": "warning"})).shown();
    let host = desktop.waiting("host").remove(0);
    assert_eq!(desktop.last_banner().title, format!("Claude Code · shop on {host}"));
    assert_contains(&desktop.cli(&["next"]).failed(1), "another host");

    agent.call("manage_memory", json!({"action": "write", "key": "k", "value": 1})).ok();
    let has_memory = |home: &Home| home.project().join("clippy_memory.json").exists();
    assert_eq!((has_memory(&server), has_memory(&desktop)), (true, false));
    wait_until_equal(|| desktop.waiting("id").len(), 0);

    for (event, rows) in [(asks("s", "make"), 1), (ran("s", "make"), 0)] {
        let mut hook = server.command(BRIDGE);
        hook.env("DESKPOKE_SOCKET", server.socket()).args(["hook", "claude-code"]);
        run_with_input(&mut hook, event.to_string()).ok();
        wait_until_equal(|| desktop.waiting("host"), vec![host.clone(); rows]);
    }
}

#[test]
fn a_dropped_tunnel_is_an_error_that_doctor_explains_and_a_new_one_works_at_once() {
    let (desktop, server) = (Desktop::new(), FarHost::with_sshd(""));
    let _app = desktop.start_app();
    let mut tunnel = server.tunnel(&desktop);
    let mut agent = Client::connect(&server, &mut server.with_socket("mcp"));
    agent.poke("Before").shown();
    run(&mut server.with_socket("doctor")).ok();

    tunnel.kill();
    wait_until("the drop", || UnixStream::connect(server.socket()).is_err());

    let doctor = run(&mut server.with_socket("doctor"));
    assert_eq!(doctor.code, Some(1));
    assert_contains(&doctor.stdout, "stale");
    assert_contains(&agent.poke("During").error(), "DESKPOKE_SOCKET");

    fs::remove_file(server.socket()).unwrap();
    let _tunnel = server.tunnel(&desktop);
    agent.poke("After").shown();
    assert_eq!(desktop.bodies(), ["Before [info]", "After [info]"]);
}

#[test]
fn the_remote_socket_gives_away_neither_notes_nor_the_list_and_writes_no_file() {
    let (desktop, mut far) = (Desktop::new(), Home::new());
    let _app = desktop.start_app();
    desktop.cli(&["notes", "create", "Diary", "Private"]).ok();
    desktop.report(&asks("s", "make"));
    far.set_env("DESKPOKE_SOCKET", desktop.path_of("remote_socket"));

    for words in [
        &["notes", "get", "Diary"][..],
        &["search", "Private"],
        &["notes", "list"],
        &["notes", "update", "Diary", "Public", "--mode=replace"],
        &["notes", "delete", "Diary"],
        &["clear"],
        &["next"],
        &["settings"],
    ] {
        assert_contains(&far.cli(words).failed(1), "only poke, sounds and hook events");
    }
    let file = json!({"filename": "a.txt", "content": "a"});
    assert_contains(
        &far.client_in_session().call("haunt_desktop", file).error(),
        "not open to remote",
    );
    assert_eq!((far.status()["app"].clone(), far.waiting("id").len()), (json!(true), 0));
    assert_eq!(desktop.waiting("id"), ["1"]);
}

#[test]
fn with_a_chosen_socket_there_is_no_fallback() {
    let mut desktop = Desktop::new();
    let socket = desktop.scratch("missing.sock");
    desktop.set_env("DESKPOKE_SOCKET", socket);

    assert_contains(&desktop.cli(&["poke", "Hello"]).failed(1), "DESKPOKE_SOCKET");
    desktop.report(&asks("s", "make"));

    assert!(desktop.banners().is_empty());
}

#[test]
fn an_app_started_with_a_chosen_socket_listens_there_but_replaces_no_file() {
    let mut desktop = Desktop::new();
    let file = desktop.scratch("taken");
    std::fs::write(&file, "mine").unwrap();
    drop(desktop.start_app_with(desktop.app_command().env("DESKPOKE_SOCKET", &file)));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "mine");

    let socket = desktop.scratch("chosen.sock");
    desktop.set_env("DESKPOKE_SOCKET", socket);
    for message in ["First run", "Over a stale socket"] {
        let _app = desktop.start_app();
        desktop.cli(&["poke", message]).ok();
        desktop.wait_for_banner(message);
    }
}

#[test]
fn a_container_that_ends_with_its_agent_leaves_its_last_words_and_no_request() {
    let (desktop, host) = (Desktop::new(), FarHost::new());
    let _app = desktop.start_app();
    host.write("shop/asks", asks("a", "make").to_string());
    host.write("shop/stops", stops("b", "Its last words").to_string());
    let script = format!(
        "{BRIDGE} hook claude-code < asks; until [ -e seen ]; do sleep 0.1; done; {BRIDGE} hook claude-code < stops"
    );
    let mut container = host.command("bwrap");
    container.args([
        "--unshare-pid",
        "--dev-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "--die-with-parent",
        "sh",
        "-c",
        &script,
    ]);
    let _container = host.spawn(container.env("DESKPOKE_SOCKET", desktop.path_of("remote_socket")));
    desktop.wait_for_banner("make");

    host.write("shop/seen", "");

    desktop.wait_for_banner("Its last words");
    wait_until("the request to go", || !desktop.waiting("reason").contains(&"approval".into()));
}
