//! A request goes when its agent's title says so, in each terminal and desktop that gives a title.

use serde_json::json;

use super::agent::{agent_line, desktop, wait_for_agents};
use super::terminals::{start_gnome_terminal, start_kitty, start_konsole};
use super::wayland::{gnome, kde, open_plain_terminal};
use crate::harness::events::event;
use crate::harness::{Daemon, Desktop, as_nobody, is_root, run, wait_until, wait_until_equal};

const ASKING: &str = "✋ Action Required (shop)";
const WORKING: &str = "✦ Working… (shop)";

fn set_title(desktop: &Desktop, name: &str, title: &str) {
    desktop.write(format!("shop/{name}.title"), title);
}

/// All agents ask. No hook tells of an answer, so only the titles can.
fn assert_each_request_goes_by_its_own_title(desktop: &Desktop, names: &[&str]) {
    let asking = || {
        let mut messages = desktop.waiting("message");
        messages.sort();
        messages
    };
    let requests = |names: &[&str]| Vec::from_iter(names.iter().map(|it| format!("Run: {it}")));
    wait_for_agents(desktop, names);
    for name in names {
        let mut request = event(name, "Notification");
        request["notification_type"] = json!("ToolPermission");
        request["details"] = json!({"type": "exec", "command": name});
        set_title(desktop, name, ASKING);
        desktop.write(format!("shop/{name}.event"), request.to_string());
    }
    wait_until_equal(asking, requests(names));
    for (index, name) in names.iter().enumerate() {
        set_title(desktop, name, WORKING);
        wait_until_equal(asking, requests(&names[index + 1..]));
    }
}

/// Each agent has a terminal of its own that cannot be asked, so the desktop has to tell.
fn assert_window_titles_are_read(desktop: &Desktop) {
    let _app = desktop.start_app();
    let _terminals = ["a", "b"].map(|name| open_plain_terminal(desktop, name));
    assert_each_request_goes_by_its_own_title(desktop, &["a", "b"]);
}

#[test]
fn the_cursor_clis_title_tells_of_a_request_long_after_the_prompt() {
    let desktop = desktop();
    let _app = desktop.start_app();
    let tmux = desktop.start_tmux("");
    let folder = desktop.project().display().to_string();
    set_title(&desktop, "a", "Cart - ⏳ Working ··· (tax)");
    tmux.run(&["new-session", "-d", "-c", &folder, &agent_line("a")]);
    let prompt = json!({"hook_event_name": "beforeSubmitPrompt", "conversation_id": "c",
        "cursor_version": "2026.11"});
    desktop.write("shop/a.event", prompt.to_string());
    wait_until_equal(|| desktop.states(), ["working"]);
    // Past the few readings that follow any event.
    std::thread::sleep(std::time::Duration::from_secs(4));

    for (title, state) in [
        ("Cart - 🔐 Waiting for confirmation (tax)", "approval"),
        ("Cart - ⌨️ Running shell command (tax)", "working"),
        ("Cart - ❓ Waiting for you", "input"),
        // A title of another shape says nothing, so the hooks hold.
        ("Cart - still Waiting for you", "working"),
    ] {
        set_title(&desktop, "a", title);
        wait_until_equal(|| desktop.states(), [state]);
    }
}

#[test]
#[ignore = "slow"]
fn slow_kitty_gives_the_title_of_each_tab() {
    let desktop = desktop();
    let _app = desktop.start_app();
    let options = ["-o", "allow_remote_control=socket-only", "-o", "listen_on=unix:${HOME}/.kitty"];
    let _kitty = start_kitty(&desktop, &[&["a", "b"], &["c"]], &options);

    assert_each_request_goes_by_its_own_title(&desktop, &["a", "b", "c"]);
}

#[test]
#[ignore = "slow"]
fn slow_konsole_gives_the_title_of_each_tab_whose_format_holds_it() {
    let desktop = desktop();
    let _app = desktop.start_app();
    let tabs = [("%w", agent_line("a")), ("%d : %w (%n)", agent_line("b"))];
    let _konsole = start_konsole(&desktop, &tabs);

    assert_each_request_goes_by_its_own_title(&desktop, &["a", "b"]);
}

#[test]
#[ignore = "slow"]
fn slow_gnome_terminal_gives_the_title_of_each_tab() {
    let desktop = desktop();
    let _app = desktop.start_app();
    let _terminal = start_gnome_terminal(&desktop, &[&["a", "b"], &["c"]], true);

    assert_each_request_goes_by_its_own_title(&desktop, &["a", "b", "c"]);
}

#[test]
#[ignore = "slow"]
fn slow_x11_gives_the_title_of_each_window_of_one_terminal() {
    let desktop = desktop();
    let _manager = desktop.start_window_manager();
    let _app = desktop.start_app();
    let _kitty = start_kitty(&desktop, &[&["a"], &["b"]], &[]);

    assert_each_request_goes_by_its_own_title(&desktop, &["a", "b"]);
}

#[test]
#[ignore = "slow"]
fn slow_kwin_gives_the_title_of_each_window() {
    let (desktop, _kwin, _manager) = kde();

    assert_window_titles_are_read(&desktop);
}

#[test]
#[ignore = "slow"]
fn slow_gnomes_extension_gives_the_title_of_each_window() {
    let (mut desktop, _manager) = gnome();
    desktop.cli(&["setup", "--gnome-extension"]).ok();
    // A new login.
    desktop.start_daemon(Daemon::GnomeWayland);

    assert_window_titles_are_read(&desktop);
}

#[test]
#[ignore = "slow"]
fn slow_sway_gives_the_title_of_each_window() {
    let mut desktop = desktop();
    let folder = tempfile::tempdir().unwrap();
    let mut sway = desktop.command("sway");
    sway.args(["-c", "/dev/null"]).current_dir("/").env("XDG_RUNTIME_DIR", folder.path());
    // sway runs only as an ordinary user.
    if is_root() {
        run(desktop.command("chown").arg("nobody").arg(folder.path())).ok();
        as_nobody(&mut sway);
    }
    let (display, socket) = (folder.path().join("wayland-1"), folder.path().join("sway"));
    sway.env("SWAYSOCK", &socket).env("WLR_BACKENDS", "x11").env("WLR_RENDERER", "pixman");
    let _sway = desktop.spawn(&mut sway);
    wait_until("sway", || display.exists() && socket.exists());
    desktop.set_env("WAYLAND_DISPLAY", display);
    desktop.set_env("SWAYSOCK", socket);

    assert_window_titles_are_read(&desktop);
}
