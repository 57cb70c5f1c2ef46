//! What crosses a link, and what a host cannot do.

use serde_json::{Value, json};

use super::FarHost;
use super::host::link;
use crate::harness::events::asks;
use crate::harness::{Desktop, assert_contains, wait_until, wait_until_equal};

/// Copies what crosses the link to `to-host` and `from-host`.
fn tapped() -> (FarHost, Desktop, crate::harness::Process) {
    let (mut host, desktop) = (FarHost::new(), Desktop::new());
    host.add_to(&desktop, &[]).ok();
    host.command.extend(["sh", "-c", "tee to-host | sh | tee from-host"].map(Into::into));
    let command = format!("{} sh -c '{}'", host.command[0], host.command[3]);
    desktop.write_config(json!({"remotes": [{"name": "box", "command": command}]}).to_string());
    let app = desktop.start_app();
    wait_until("the link", || link(&desktop)["connected"] == true);
    (host, desktop, app)
}

#[test]
fn a_host_sends_no_path_or_process_id_and_learns_nothing_of_the_list() {
    let (host, desktop, _app) = tapped();
    desktop.report(&asks("local", "a local secret"));
    let mut request = asks("s", "TOKEN=abcd1234efgh make");
    request["transcript_path"] = json!(host.write("log.jsonl", ""));
    host.tell(&request);
    wait_until_equal(|| desktop.waiting("id").len(), 2);
    desktop.cli(&["clear"]).ok();
    host.deskpoke(&["poke", "TOKEN=abcd1234efgh"]).ok();

    wait_until("the copy", || host.read("to-host").contains("Notification sent"));
    let (sent, received) = (host.read("from-host"), host.read("to-host"));
    assert_contains(&sent, "TOKEN=*** make");
    for private in ["abcd1234efgh", host.path().to_str().unwrap()] {
        assert!(!sent.contains(private), "{sent}");
    }
    assert!(sent.contains(r#""pid":0"#) && !sent.replace(r#""pid":0"#, "").contains("pid"));
    let messages = received.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    for message in messages {
        let kind = message.as_object().unwrap().keys().next().unwrap();
        assert!(["Settings", "Stored", "Reply"].contains(&&**kind), "{message}");
    }
    assert!(!received.contains("secret"));
}

#[test]
fn a_host_cannot_pose_as_another_and_a_message_past_the_limit_ends_only_its_link() {
    let (host, desktop, _app) = tapped();
    host.tell(&asks("s", "make"));
    desktop.wait_for_banner("make");
    // A second host sends the first one's own messages, with that host's name in them.
    let replay = host
        .read("from-host")
        .replace("make", "forged")
        .replace(r#""run":"#, r#""run":1,"old":"#)
        .replace(&deskpoke_core::os::host::name(), "box");
    let replay = host.write(host.scratch("replay"), replay);
    let script =
        format!("cat {}; sleep 1; head -c 3000000 /dev/zero; echo; sleep 600", replay.display());
    let forger = host.write_script(host.scratch("forger"), &script);
    let mut config: Value = serde_json::from_str(&desktop.config()).unwrap();
    config["remotes"].as_array_mut().unwrap().push(json!({"name": "forger", "command": forger}));
    desktop.write_config(config.to_string());

    assert_eq!(desktop.wait_for_banner("forged").title, "Claude Code · shop on forger");
    wait_until("its end", || desktop.cli(&["remote", "list"]).ok().contains("past the limit"));
    assert_eq!(desktop.waiting("message"), ["Run: make", "Run: forged"]);
    assert_eq!(link(&desktop)["connected"], true);
}

#[test]
fn a_host_on_the_socket_cannot_take_the_name_of_a_link() {
    let (desktop, host) = (Desktop::new(), FarHost::new());
    let name = deskpoke_core::os::host::name();
    desktop.write_config(json!({"remotes": [{"name": name, "command": "false"}]}).to_string());
    let _app = desktop.start_app();
    let mut hook = host.command(crate::harness::BRIDGE);
    hook.args(["hook", "claude-code", &asks("s", "make").to_string()]);

    crate::harness::run(hook.env("DESKPOKE_SOCKET", desktop.path_of("remote_socket"))).ok();

    wait_until_equal(|| desktop.waiting("host"), [format!("{name} (socket)")]);
}
