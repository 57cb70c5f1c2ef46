//! From a row to the tab of its SSH connection, and on to its pane on the host.

use std::process::Stdio;

use serde_json::json;

use super::FarHost;
use crate::going_back::agent::{desktop, front, open_xterm, xdotool};
use crate::harness::events::asks;
use crate::harness::{
    BRIDGE, Desktop, assert_contains, in_repository, run, wait_until, wait_until_equal,
};

#[test]
fn next_reaches_the_tab_of_the_connection_and_the_tmux_pane_on_the_host() {
    let (desktop, host) = (desktop(), FarHost::with_sshd(""));
    let _manager = desktop.start_window_manager();
    let _app = desktop.start_app();
    host.add_to(&desktop, &[]).ok();
    copy_agent(&desktop, &host);
    let tmux = host.start_tmux("");
    tmux.run(&["new-session", "-d", "python3", "agent.py", "in-tmux"]);
    tmux.run(&["new-window", "cat"]);
    let attach = format!("tmux -S {} attach", tmux.socket);
    let tabs =
        [("in-tmux", &*attach), ("plain", "cd ~/shop && python3 agent.py plain"), ("other", "cat")];
    let _terminals = tabs.map(|(title, line)| {
        let ssh = Vec::from_iter(host.command.iter().map(String::as_str));
        open_xterm(&desktop, title, &[&ssh[..], &["-t", line]].concat())
    });
    tmux.wait_for_client();

    for name in ["in-tmux", "plain"] {
        host.write(format!("shop/{name}.event"), asks(name, name).to_string());
        wait_until_equal(|| desktop.waiting("message"), [format!("Run: {name}")]);

        assert_contains(&desktop.cli(&["next"]).ok(), "Went to Claude Code · shop on box");

        assert_eq!(front(&desktop), name);
        run(xdotool(&desktop).args(["key", "y", "e", "s", "Return"])).ok();
        wait_until("the keys", || host.read(format!("shop/{name}.typed")).contains("yes"));
    }
}

#[test]
fn next_asks_the_editors_window_that_is_connected_to_the_host() {
    let (desktop, host) = (desktop(), FarHost::with_sshd(""));
    let _running = (desktop.start_window_manager(), desktop.start_app());
    host.add_to(&desktop, &[]).ok();
    copy_agent(&desktop, &host);
    let mut agent = host.command("python3");
    let agent = host
        .spawn(agent.args(["agent.py", "a"]).env("TERM_PROGRAM", "vscode").stdin(Stdio::piped()));
    // Another host has a terminal with the same process id.
    let _windows = [("box", "shop"), ("other", "blog")].map(|(name, project)| {
        let authority = format!("ssh-remote+{name}");
        let options = json!({"shells": [agent.id()], "authority": authority, "project": project, "claims_focus": true});
        let stand_in = in_repository("src-tauri/tests/editor/window.cjs");
        let words = ["node", stand_in.to_str().unwrap(), &options.to_string()];
        open_xterm(&desktop, &format!("a.rs - {project} - Cursor"), &words)
    });
    host.write("shop/a.event", asks("a", "make").to_string());
    wait_until_equal(|| desktop.waiting("message"), ["Run: make"]);

    wait_until("the extension", || desktop.cli(&["next"]).stdout.contains("Went to"));

    assert_eq!(front(&desktop), "a.rs - shop - Cursor");
    assert_eq!(desktop.read("actions"), format!("show {}\n", agent.id()));
}

fn copy_agent(desktop: &Desktop, host: &FarHost) {
    host.write(
        "shop/agent.py",
        desktop.read("shop/agent.py").replace(BRIDGE, host.program().to_str().unwrap()),
    );
}
