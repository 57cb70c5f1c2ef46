//! From a row to the tab of its SSH connection, and on to its pane on the host.

use super::FarHost;
use crate::going_back::agent::{desktop, front, open_xterm, xdotool};
use crate::harness::events::asks;
use crate::harness::{BRIDGE, assert_contains, run, wait_until, wait_until_equal};

#[test]
fn next_reaches_the_tab_of_the_connection_and_the_tmux_pane_on_the_host() {
    let (desktop, host) = (desktop(), FarHost::with_sshd(""));
    let _manager = desktop.start_window_manager();
    let _app = desktop.start_app();
    host.add_to(&desktop, &[]).ok();
    host.write(
        "shop/agent.py",
        desktop.read("shop/agent.py").replace(BRIDGE, host.program().to_str().unwrap()),
    );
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
