//! `remote add`, and what a link then does.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use super::FarHost;
use super::host::link;
use crate::harness::events::{asks, event, ran, stops};
use crate::harness::{
    BRIDGE, Client, Desktop, Process, assert_contains, names_in, run, wait_until, wait_until_equal,
};

const SETTINGS: &str = "{\"theme\": \"dark\"}\n";

fn linked(host: &FarHost) -> (Desktop, Process) {
    let desktop = Desktop::new();
    let app = desktop.start_app();
    assert_contains(&host.add_to(&desktop, &[]).ok(), "box is connected.");
    (desktop, app)
}

fn reachable(desktop: &Desktop) -> Vec<bool> {
    let sessions = desktop.status()["sessions"].take();
    sessions.as_array().unwrap().iter().map(|row| row["reachable"] == true).collect()
}

#[test]
fn one_command_links_a_host_through_ssh_and_another_undoes_it_all() {
    let host = FarHost::with_sshd("");
    host.write(".claude/settings.json", SETTINGS);
    host.write(".bashrc", "seq 3000; printf 'No line end'");
    let (desktop, _app) = linked(&host);
    assert_contains(&host.read(".claude/settings.json"), ".local/bin/deskpoke hook claude-code");
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(
        link(&desktop),
        json!({"name": "box", "connected": true, "version": version, "error": null})
    );
    assert_contains(&desktop.cli(&["doctor"]).stdout, "box is connected");
    assert_contains(&host.deskpoke(&["doctor"]).ok(), "the desktop is connected");

    host.tell(&asks("s", "DB_PASSWORD=hunter2 make"));
    let banner = desktop.wait_for_banner("Run: DB_PASSWORD=*** make");
    assert_eq!(banner.title, "Claude Code · shop on box");
    assert_eq!((desktop.waiting("host"), reachable(&desktop)), (vec!["box".into()], vec![true]));
    host.tell(&ran("s", "DB_PASSWORD=hunter2 make"));
    wait_until_equal(|| desktop.waiting("id").len(), 0);
    assert_contains(&host.deskpoke(&["poke", "Deployed"]).ok(), "Notification sent");
    desktop.wait_for_banner("Deployed");
    assert_contains(&host.deskpoke(&["notes", "list"]).failed(1), "not open to remote agents");
    assert_contains(&host.deskpoke(&["mute"]).failed(1), "the desktop's settings decide");

    assert_contains(&desktop.cli(&["remote", "remove", "box"]).ok(), "Removed box");
    assert_eq!(host.read(".claude/settings.json"), SETTINGS);
    assert_eq!(
        [".local/bin", ".local/state"].map(|it| names_in(host.path().join(it)).len()),
        [0, 0]
    );
    wait_until_equal(|| (host.monitors("").len(), reachable(&desktop).len()), (0, 0));
    assert_eq!(desktop.cli(&["remote", "list", "--json"]).json(), json!([]));
}

#[test]
fn while_a_link_is_down_its_rows_stay_and_what_happens_is_told_once_when_it_is_back() {
    let host = FarHost::new();
    let (desktop, mut app) = linked(&host);
    for session in ["stays", "answered"] {
        host.tell(&asks(session, session));
        desktop.wait_for_banner(session);
    }
    host.cut();
    wait_until_equal(|| reachable(&desktop), [false, false]);
    wait_until("the cause", || link(&desktop)["error"].to_string().contains("No route to host"));
    assert_contains(&desktop.cli(&["doctor"]).stdout, "No route to host");
    assert_contains(&desktop.cli(&["status"]).ok(), "host out of reach");
    assert_contains(&desktop.cli(&["next"]).failed(1), "out of reach");
    let before = desktop.banners().len();

    host.tell(&ran("answered", "answered"));
    host.tell(&stops("one-shot", "Its last words"));
    host.tell(&event("one-shot", "SessionEnd"));
    assert_contains(&host.deskpoke(&["poke", "Meanwhile"]).ok(), "Not shown yet");
    // Neither side loses anything by a restart.
    host.signal("background", Signal::KILL);
    app.kill();
    let _app = desktop.start_app();
    assert_eq!(reachable(&desktop), [false, false]);
    host.reconnect(&desktop);

    ["Its last words", "Meanwhile"].iter().for_each(|text| drop(desktop.wait_for_banner(text)));
    wait_until("the answer", || !desktop.waiting("message").contains(&"Run: answered".into()));
    assert_eq!(desktop.waiting("message")[0], "Run: stays");
    assert!(!reachable(&desktop).contains(&false));
    host.cut();
    host.reconnect(&desktop);
    host.deskpoke(&["poke", "The last"]).ok();
    assert_eq!(desktop.banners().len(), before + 3, "{:?}", desktop.bodies());
}

#[test]
fn a_hosts_rows_go_with_their_processes_and_a_failure_stays() {
    let host = FarHost::new();
    let (desktop, _app) = linked(&host);
    let mut agent = Client::connect(&host, host.stripped_command(host.program()).arg("mcp"));
    agent.call("poke", json!({"message": "Which port?", "level": "warning"})).shown();
    assert_eq!(desktop.waiting("host"), ["box"]);
    agent.process.kill();
    wait_until_equal(|| desktop.waiting("id").len(), 0);

    let mut job = host.spawn(host.command(host.program()).args(["run", "--", "sleep", "600"]));
    wait_until_equal(|| desktop.status()["sessions"][0]["state"].clone(), "working");
    job.kill();
    wait_until("the row to go", || desktop.status()["sessions"][0]["state"] != "working");
    host.deskpoke(&["run", "--", "false"]).failed(1);
    wait_until("its failure", || desktop.waiting("reason").contains(&"failed".into()));
}

#[test]
fn the_app_renews_a_hosts_program_and_removal_brings_back_the_one_from_before() {
    let (host, desktop) = (FarHost::new(), Desktop::new());
    host.write_script(host.program(), "echo mine");
    assert_contains(&host.add_to(&desktop, &[]).ok(), "once the app runs");
    assert_contains(&link(&desktop)["error"].to_string(), "not running");
    // Another build of the same version.
    run(host.command("truncate").args(["-s", "+1"]).arg(host.program())).ok();

    let _app = desktop.start_app();
    wait_until("the link", || link(&desktop)["connected"] == true);
    assert!(fs::read(host.program()).unwrap() == fs::read(BRIDGE).unwrap());

    assert_contains(&desktop.cli(&["remote", "remove", "box"]).ok(), "so do its entries");
    assert_eq!(host.deskpoke(&[]).ok(), "mine\n");
}

#[test]
fn a_link_to_a_host_that_is_out_of_reach_is_forgotten_and_what_is_left_is_named() {
    let host = FarHost::new();
    let (desktop, _app) = linked(&host);
    host.tell(&asks("s", "make"));
    desktop.wait_for_banner("make");
    host.cut();

    let said = desktop.cli(&["remote", "remove", "box"]).ok();

    ["No route to host", "Left there: ~/.local/bin/deskpoke"]
        .iter()
        .for_each(|it| assert_contains(&said, it));
    wait_until_equal(|| (reachable(&desktop).len(), desktop.displayed()), (0, 0));
    assert_contains(&desktop.cli(&["remote", "remove", "box"]).failed(1), "No link is named");
}

#[test]
#[ignore = "slow: waits for the link's timeout"]
fn slow_a_link_that_hangs_is_replaced_and_loses_and_doubles_nothing() {
    let host = FarHost::with_sshd("");
    let (desktop, _app) = linked(&host);
    host.signal("relay", Signal::STOP);

    host.tell(&asks("s", "make"));
    assert_contains(&host.deskpoke(&["poke", "Meanwhile"]).ok(), "Not shown yet");

    ["make", "Meanwhile"].iter().for_each(|text| drop(desktop.wait_for_banner(text)));
    host.deskpoke(&["poke", "The last"]).ok();
    assert_eq!(desktop.banners().len(), 3, "{:?}", desktop.bodies());
}

#[test]
#[ignore = "slow: waits for the heartbeat and two timeouts"]
fn slow_a_monitor_that_hangs_is_named_and_loses_nothing() {
    let host = FarHost::new();
    let (desktop, _app) = linked(&host);
    host.signal("background", Signal::STOP);
    host.tell(&asks("s", "make"));

    desktop.wait_for_banner("End the process `deskpoke monitor`");

    host.signal("background", Signal::KILL);
    host.reconnect(&desktop);
    desktop.wait_for_banner("Run: make");
}

#[test]
fn a_second_link_to_one_host_is_refused_and_a_broken_config_keeps_the_first() {
    let host = FarHost::new();
    let (desktop, mut app) = linked(&host);
    let remotes = ["box", "twin"].map(|name| json!({"name": name, "command": host.command[0]}));
    desktop.write_config(json!({"remotes": remotes}).to_string());
    desktop.wait_for_banner("twin is the same host as box");

    app.kill();
    desktop.write_config("remotes: [");
    let _app = desktop.start_app();
    host.tell(&asks("s", "make"));
    wait_until_equal(|| desktop.waiting("message"), ["Run: make"]);
}

/// With its own processes, host name and root folder, and nothing there but `/usr` and its home.
#[test]
fn an_agent_in_a_container_is_listed() {
    let mut host = FarHost::new();
    let home = host.path().display().to_string();
    let words = format!(
        "--unshare-user --unshare-pid --unshare-uts --unshare-net --hostname sandbox --clearenv \
         --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
         --proc /proc --dev /dev --tmpfs /tmp --bind {home} /home/me --die-with-parent sleep 600"
    );
    let _container = host.spawn(host.command("bwrap").args(words.split(' ')));
    let is_inside = |pid: &String| {
        fs::metadata(format!("/proc/{pid}/root/home/me/shop")).is_ok_and(|_| {
            fs::read_to_string(format!("/proc/{pid}/mountinfo")).is_ok_and(|it| it.contains(&home))
        })
    };
    let pid =
        crate::harness::wait_for("the container", || names_in("/proc").into_iter().find(is_inside));
    // What `docker exec -i` does.
    let exec = format!(
        "nsenter -t {pid} -U -m -p -u -n -r --preserve-credentials env -i -C /home/me/shop HOME=/home/me PATH=/usr/bin"
    );
    host.command = exec.split(' ').map(Into::into).collect();
    let (desktop, _app) = linked(&host);

    let job =
        run(host.login().args(["/home/me/.local/bin/deskpoke", "run", "--", "sh", "-c", "exit 3"]));

    assert_eq!(job.code, Some(3));
    assert_eq!(desktop.wait_for_banner("Failed").title, "sh · shop on box");
}
