//! Agents, Activity, and what the page may reach.

use super::driver::Window;
use crate::harness::events::asks;
use crate::harness::{APP, Daemon, Desktop, assert_contains, run, wait_until, wait_until_equal};

const VERDICT: &str = "[data-page=general] .verdict";

#[test]
fn the_first_launch_lists_the_sessions_and_leads_to_connecting_an_agent() {
    let desktop = Desktop::new();
    let settings = "{\"theme\": \"dark\"}\n";
    desktop.write(".claude/settings.json", settings);
    let window = Window::launch(&desktop, APP, &[]);
    assert_eq!(window.page(), "sessions");
    window.wait_for_text(".session-list", "with no setup");
    window.wait_for_text(".first-run", "Connecting adds quicker alerts");
    desktop.report_as("codex", &asks("early", "make"));
    window.wait_for_text(".session-list", "Codex");

    window.click(".first-run [name=start-at-login]");
    wait_until("the entry", || desktop.path().join(".config/autostart/deskpoke.desktop").exists());

    window.press("Choose agents");
    window.wait_for_text(".files", "~/.claude/settings.json");
    window.press("Connect Claude Code");
    window.wait_for_text("main", "Restart Claude Code.");
    assert_contains(&desktop.read(".claude/settings.json"), "hook claude-code");
    window.press("Send a test");
    desktop.wait_for_banner("This is a test");

    window.press("Copy");
    window.wait_for_text("main", "Copied.");

    desktop.report(&asks("s", "ls"));
    window.wait_for_text("main", "Last heard");
    window.press("Disconnect Claude Code");
    wait_until_equal(|| desktop.read(".claude/settings.json"), settings);
}

#[test]
fn activity_is_live_and_shows_markup_as_text() {
    let desktop = Desktop::new();
    let window = Window::open(&desktop, "activity");
    window.wait_for_text("main", "Nothing yet");

    let markup = "<b>Vec<T></b> &amp; <img src=x>";
    desktop.client().poke(markup).shown();
    window.wait_for_text(".attempts", markup);
    assert!(window.read("main b, main img", "tagName").is_null());

    for (config, outcome) in [("mute", "Muted"), ("dry_run", "Dry run")] {
        desktop.write_config(format!("notification: {{{config}: true}}"));
        desktop.cli(&["poke", config]).ok();
        window.wait_for_text(".attempts li", outcome);
    }
    desktop.write_config("attention: {ignore: [{agent: zed}, {project: 'sh*'}]}");
    desktop.cli(&["poke", "unwanted"]).ok();
    window.wait_for_text(".attempts li", "(ignore: {project: sh*})");
}

#[test]
fn activity_keeps_outcomes_across_a_restart_but_no_text_even_from_a_verbose_log() {
    let desktop = Desktop::new();
    desktop.write_config("notification: {verbose: true, mute: true}");
    let mut app = desktop.start_app();
    desktop.client().poke("a private matter").suppressed();
    app.kill();
    assert_contains(&desktop.log(), "a private matter");

    desktop.write_config("# The defaults\n");
    let window = Window::open(&desktop, "general");
    desktop.client().poke("after the restart").shown();
    window.go("activity");
    window.wait_for_text(".attempts li:first-child", "after the restart");
    window.wait_for_text(".attempts li:nth-child(2):last-child", "Muted");
    assert!(!window.read(".attempts", "innerText").to_string().contains("private"));
}

#[test]
fn general_names_each_kind_of_quiet_in_place_of_notifications_work() {
    let desktop = Desktop::new();
    let window = Window::open(&desktop, "general");
    let hours = ["-1 hour", "+1 hour"]
        .map(|offset| run(desktop.command("date").args(["-d", offset, "+%H:%M"])).ok());
    let (start, end) = (hours[0].trim(), hours[1].trim());
    for (config, verdict) in [
        ("notification: {mute: true}", "Muted"),
        (&format!("attention: {{quiet_hours: '{start}-{end}'}}"), &*format!("hours until {end}")),
        ("", "Notifications work"),
        ("notification: {dry_run: true}", "Dry run"),
    ] {
        desktop.write_config(config);
        window.wait_for_text(VERDICT, verdict);
    }
    window.press("Send a test");
    window.wait_for_text("[data-page=general] .status .remark", "Dry run: would show");
}

#[test]
fn a_test_from_the_tray_answers_in_a_dry_run() {
    let desktop = Desktop::new();
    desktop.write_config("notification: {dry_run: true}");
    let tray = desktop.start_panel();
    let _app = desktop.start_app();
    tray.click("Send a test");
    assert_contains(&desktop.wait_for_banner("The test was held back").body, "dry run");
    assert_eq!(desktop.banners().len(), 1);
}

#[test]
fn with_no_daemon_general_says_so_with_the_fix() {
    let mut desktop = Desktop::without_daemon();
    let window = Window::open(&desktop, "general");
    window.wait_for_text(VERDICT, "Start one");

    desktop.start_daemon(Daemon::Dunst);
    window.press("Send a test");
    window.wait_for_text(VERDICT, "Notifications work");
}

#[test]
fn the_log_and_the_file_go_to_the_desktops_opener() {
    let mut desktop = Desktop::new();
    desktop.add_program("xdg-open", r#"echo "$1" >> ~/opened"#);
    desktop.write("opened", "");
    let window = Window::open(&desktop, "activity");

    window.press("Open the log");
    let log = desktop.path_of("log").display().to_string();
    wait_until("the log", || desktop.read("opened").contains(&log));
    window.go("yaml");
    window.press("Open in an editor");
    wait_until("the file", || desktop.read("opened").contains("config.yaml"));
    assert_eq!(desktop.config(), "");
}

#[test]
fn the_page_has_no_tauri_capability_and_runs_no_inline_script() {
    let desktop = Desktop::new();
    let window = Window::open(&desktop, "general");
    let refusal = window.run("return __TAURI__.app.getVersion().catch(String)");
    assert_contains(refusal.as_str().unwrap(), "not allowed");

    let violated = window.run(
        "return new Promise(done => {
           addEventListener('securitypolicyviolation', event => done(event.effectiveDirective));
           document.head.appendChild(document.createElement('script')).text = 'document.title = 1';
         })",
    );
    assert_contains(violated.as_str().unwrap(), "script-src");
}

#[test]
fn a_host_is_added_and_removed_in_the_window() {
    let (desktop, host) = (Desktop::new(), crate::remote::FarHost::new());
    let window = Window::open(&desktop, "agents");
    window.retype("[name=host]", "box");
    window.retype("[name=command]", &host.command[0]);
    host.write("down", "");
    window.press("Add this host");
    window.wait_for_text("main", "No route to host");

    std::fs::remove_file(host.path().join("down")).unwrap();
    window.press("Add this host");
    window.wait_for_text(".hosts", "Connected");
    host.tell(&asks("s", "make"));
    desktop.wait_for_banner("on box");
    host.cut();
    window.wait_for_text(".hosts", "No route to host");
    desktop.screenshot("hosts");
    window.go("sessions");
    window.wait_for_text(".session-list", "out of reach");
    desktop.screenshot("out-of-reach");

    host.reconnect(&desktop);
    window.go("agents");
    window.press("Remove box");
    window.wait_for_text("main", "Removed box");
    assert!(!host.program().exists());
}
