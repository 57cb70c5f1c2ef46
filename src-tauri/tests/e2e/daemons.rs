//! Notification daemons that differ, start late, restart or hang.

use std::time::{Duration, Instant};

use serde_json::json;
use zbus::blocking::Connection;
use zbus::message::Header;

use crate::harness::{
    APP, Client, Daemon, Desktop, Urgency, assert_contains, run, run_alone, wait_until,
};

fn outlasts_a_missing_and_a_hung_daemon(desktop: &mut Desktop, mut agent: Client) {
    assert_contains(&agent.poke("Anyone there?").error(), "daemon");
    desktop.start_daemon(Daemon::Dunst);
    // The same text, since one that was never shown is no duplicate.
    agent.poke("Anyone there?").shown();

    desktop.daemon().pause();
    assert_contains(&agent.poke("Are you stuck?").error(), "did not answer within 4 s");
    desktop.daemon().resume();
    agent.poke("Moving again").shown();

    desktop.kill_daemon();
    assert_contains(&agent.poke("Gone again?").error(), "daemon");
}

#[test]
fn the_app_reports_a_missing_or_hung_daemon_and_recovers() {
    let mut desktop = Desktop::without_daemon();
    let _app = desktop.start_app();
    let agent = desktop.client();
    outlasts_a_missing_and_a_hung_daemon(&mut desktop, agent);
}

#[test]
fn the_bridge_alone_reports_a_missing_or_hung_daemon_and_recovers() {
    let mut desktop = Desktop::without_daemon();
    let agent = desktop.client_in_session();
    outlasts_a_missing_and_a_hung_daemon(&mut desktop, agent);
}

#[test]
fn the_command_line_exits_1_with_no_daemon() {
    let failure = Desktop::without_daemon().cli(&["poke", "Anyone there?"]);

    assert_eq!(failure.stdout, "");
    assert_contains(&failure.failed(1), "daemon");
}

/// A stand-in. `answer` gets each call and its name, and refuses those for which it gives `None`.
fn start_daemon(
    desktop: &Desktop,
    mut answer: impl FnMut(&Connection, &Header, &str) -> Option<zbus::Result<()>> + Send + 'static,
) {
    let daemon = desktop.bus.connection.clone();
    let calls = zbus::blocking::MessageIterator::from(&daemon);
    daemon.request_name("org.freedesktop.Notifications").unwrap();
    std::thread::spawn(move || {
        let is_call = |call: &zbus::Message| call.message_type() == zbus::message::Type::MethodCall;
        for call in calls.map_while(Result::ok).filter(is_call) {
            let header = call.header();
            let _ = answer(&daemon, &header, header.member().unwrap()).unwrap_or_else(|| {
                daemon.reply_error(&header, "org.freedesktop.DBus.Error.UnknownMethod", &"No")
            });
        }
    });
}

/// Answers each `Notify` after `delay`, and refuses every other call.
fn start_curt_daemon(desktop: &Desktop, delay: Duration) {
    start_daemon(desktop, move |daemon, call, name| {
        (name == "Notify").then(|| {
            std::thread::sleep(delay);
            daemon.reply(call, &1_u32)
        })
    });
}

#[test]
fn a_banner_that_plasma_refuses_as_a_repeat_is_shown_a_second_later() {
    const TOO_SOON: &str = "org.freedesktop.Notifications.Error.ExcessNotificationGeneration";
    let desktop = Desktop::without_daemon();
    // As if another agent's equal banner had come just before the first call.
    let mut other = None;
    start_daemon(&desktop, move |daemon, call, name| {
        (name == "Notify").then(|| {
            match other.get_or_insert_with(Instant::now).elapsed().as_secs() {
                0 => daemon.reply_error(call, TOO_SOON, &"Too many"),
                _ => daemon.reply(call, &2_u32),
            }
        })
    });

    desktop.client_in_session().poke("Done").shown();
}

#[test]
fn makos_do_not_disturb_is_a_mode_of_that_name() {
    for (mode, is_quiet) in [("do-not-disturb", true), ("DND", true), ("dark", false)] {
        let desktop = Desktop::without_daemon();
        start_daemon(&desktop, move |daemon, call, name| match name {
            "GetServerInformation" => Some(daemon.reply(call, &("mako", "emersion", "0", "1.2"))),
            "ListModes" => Some(daemon.reply(call, &vec!["default", mode])),
            _ => None,
        });

        assert_eq!(desktop.cli(&["doctor"]).ok().contains("do not disturb"), is_quiet, "{mode}");
    }
}

#[test]
fn cosmics_do_not_disturb_is_a_file_in_its_settings() {
    for (setting, is_quiet) in [(Some("true"), true), (Some("false"), false), (None, false)] {
        let desktop = Desktop::without_daemon();
        let file = ".config/cosmic/com.system76.CosmicNotifications/v1/do_not_disturb";
        setting.map(|text| desktop.write(file, text));
        start_daemon(&desktop, |daemon, call, name| {
            (name == "GetServerInformation")
                .then(|| daemon.reply(call, &("cosmic-notifications", "System76", "0", "1.2")))
        });

        let report = desktop.cli(&["doctor"]).ok();
        assert_eq!(report.contains("do not disturb"), is_quiet, "{setting:?}");
    }
}

#[test]
fn a_toasts_link_carries_only_an_id_and_opens_no_window() {
    let desktop = Desktop::new();
    let _app = desktop.start_app_with(desktop.app_command().env_remove("DISPLAY"));
    let open = |words: &[&str]| run(desktop.command(APP).arg("--clicked").args(words));

    // A request for the window would fail, since this app has no display.
    open(&["deskpoke:0123456789abcdef"]).failed(0);
    assert_contains(&open(&["deskpoke:settings"]).failed(2), "not the link");
    assert_contains(&open(&["deskpoke:0123456789abcdef", "--verbose"]).failed(2), "cannot be used");
}

#[test]
fn a_crowd_that_queues_at_a_slow_daemon_is_not_told_that_it_hangs() {
    let desktop = Desktop::without_daemon();
    start_curt_daemon(&desktop, Duration::from_millis(500));
    let _app = desktop.start_app_with(desktop.app_command().env_remove("DISPLAY"));
    let mut agents = [(); 11].map(|()| desktop.client());

    let calls = agents.each_mut().map(|agent| agent.begin_call("poke", json!({"message": "Hi"})));

    for (agent, call) in agents.iter_mut().zip(calls) {
        agent.finish_call(call).shown();
    }
}

#[test]
fn a_daemon_that_answers_nothing_but_notify_still_shows_the_banner() {
    let desktop = Desktop::without_daemon();
    start_curt_daemon(&desktop, Duration::ZERO);

    assert_contains(&desktop.cli(&["poke", "Hello"]).ok(), "Notification sent");
    desktop.cli(&["doctor"]).ok();
}

#[test]
fn the_connection_outlives_the_call() {
    let desktop = Desktop::new();
    let _app = desktop.start_app();

    desktop.cli(&["poke", "First"]).ok();
    desktop.cli(&["poke", "Second"]).ok();

    let sender = desktop.wait_for_banner("First").sender;
    assert_eq!(desktop.wait_for_banner("Second").sender, sender);
    assert!(desktop.bus.owner(&sender).is_some());
}

#[test]
fn on_gnome_the_app_runs_with_no_tray_host_and_a_success_is_on_screen() {
    run_alone();
    // GNOME shows banners of its own at first. The red of these squares tells ours from them.
    let (message, red) = ("All tests pass 🟥🟥🟥", "#f44336");
    let desktop = Desktop::with(Daemon::Gnome);
    let mut app = desktop.start_app();
    assert_eq!(desktop.bus.owner("org.kde.StatusNotifierWatcher"), None);
    assert!(!desktop.shows_colour(red));

    let poke = json!({"message": message, "title": "Tests", "level": "success"});
    desktop.client().call("poke", poke).shown();

    // GNOME would show the line break before the agent's name as a space.
    assert_contains(&desktop.last_banner().body, "[success] • Claude Code");
    assert_eq!(desktop.last_banner().urgency(), Urgency::Normal);
    wait_until("the banner", || {
        // The banners ahead of it leave only while the user is active.
        run(desktop.command("xdotool").args(["key", "shift"])).ok();
        desktop.shows_colour(red)
    });
    desktop.screenshot("gnome");
    assert!(app.is_running());
}

#[test]
fn a_burst_of_pokes_reaches_the_daemon_one_call_at_a_time() {
    let desktop = Desktop::new();
    let _app = desktop.start_app();
    let mut agents: Vec<_> = (0..20).map(|_| desktop.client()).collect();
    desktop.dunstctl(&["set-paused", "true"]);

    let poke = |agent: &mut Client| agent.begin_call("poke", json!({"message": "All at once"}));
    let calls: Vec<_> = agents.iter_mut().map(poke).collect();
    for (agent, call) in agents.iter_mut().zip(calls) {
        agent.finish_call(call).shown();
    }

    let banners = desktop.banners();
    assert_eq!(banners.len(), 20);
    // Overlapping calls can hang dunst for good.
    assert!(banners.iter().all(|banner| !banner.overlapped));
}
