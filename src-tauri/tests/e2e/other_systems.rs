//! The monitor, with the limits of macOS or Windows imposed on Linux.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::going_back::agent::{front, open_xterm};
use crate::harness::events::{asks, event, with_log};
use crate::harness::{BRIDGE, Desktop, Process, wait_until, wait_until_equal};

/// Runs each script that appears as `NAME.do` in a child of its own.
const AGENT: &str = r#"
while sleep 0.05; do
    for order in *.do; do
        [ -e "$order" ] && mv "$order" "$order.sh" && { . "./$order.sh" & }
    done
done
"#;

fn like(system: &str) -> Desktop {
    let desktop = Desktop::new();
    desktop.write(".deskpoke-like", system);
    desktop.write_config("attention: {short_turn: ''}");
    desktop
}

/// A shell under an agent's name, which is no system program and so shows its environment.
fn install(desktop: &Desktop, program: &str) -> PathBuf {
    // The script's name is the first argument, which says what kind of process this is.
    for script in ["app-server", "serve", "chat"] {
        desktop.write(format!("shop/{script}"), AGENT);
    }
    desktop.install("/bin/sh", desktop.scratch(program))
}

fn order(desktop: &Desktop, line: &str) {
    let file = desktop.write(format!("shop/{}.do", Timestamp::now().as_nanosecond()), line);
    wait_until("the agent to take it", || !file.exists());
}

fn report(desktop: &Desktop, client: &str, mut event: Value, folder: &str) {
    event["cwd"] = json!(desktop.path().join(folder));
    order(desktop, &format!("exec '{BRIDGE}' hook {client} '{event}'"));
}

fn start_codex_daemon(desktop: &Desktop) -> Process {
    desktop.spawn(desktop.command(install(desktop, "codex")).args(["app-server", "--listen"]))
}

fn has_polling_thread(app: &Process) -> bool {
    let threads = fs::read_dir(format!("/proc/{}/task", app.id())).unwrap().flatten();
    threads.flat_map(|it| fs::read_to_string(it.path().join("comm"))).any(|it| it == "file-poll\n")
}

/// Returns the app, once it has followed two turns of a Codex that never closes its log.
fn follow_an_open_log(desktop: &Desktop) -> Process {
    let (app, log) = (desktop.start_app(), desktop.write("log.jsonl", ""));
    let mut open = File::options().append(true).open(&log).unwrap();
    let mut append = |payload: Value| {
        open.write_all(format!("{}\n", json!({"payload": payload})).as_bytes()).unwrap();
    };
    desktop.report_as("codex", &with_log(event("s", "UserPromptSubmit"), &log));
    // For its first seconds, a turn is read anyway.
    std::thread::sleep(Duration::from_secs(4));
    append(json!({"type": "task_complete", "error": {"message": "No such model"}}));
    desktop.wait_for_banner("No such model");
    // A goal starts a turn with no hook.
    append(json!({"type": "task_started", "turn_attribution": {"turn_trigger": "goal"}}));
    append(json!({"type": "task_complete", "last_agent_message": "Goal met."}));
    desktop.wait_for_banner("Goal met.");
    app
}

#[test]
fn like_macos_a_log_that_stays_open_is_polled() {
    let desktop = like("macos");
    assert!(has_polling_thread(&follow_an_open_log(&desktop)));
}

#[test]
fn like_windows_a_log_that_stays_open_is_polled() {
    let desktop = like("windows");
    assert!(has_polling_thread(&follow_an_open_log(&desktop)));
}

#[test]
fn linux_follows_a_log_that_stays_open_with_no_poll() {
    let desktop = like("linux");
    assert!(!has_polling_thread(&follow_an_open_log(&desktop)));
}

#[test]
fn like_macos_a_request_in_codexs_daemon_goes_once_its_command_runs() {
    let desktop = like("macos");
    let (_app, _daemon) = (desktop.start_app(), start_codex_daemon(&desktop));
    let asking = || {
        let mut messages = desktop.waiting("message");
        messages.sort();
        messages
    };
    fs::create_dir(desktop.path().join("cart")).unwrap();
    for (session, folder, command) in [
        ("a", "shop", "sleep 901"),
        ("b", "shop", "sleep 901"),
        ("c", "shop", "sleep 902"),
        ("d", "cart", "sleep 902"),
        ("e", "shop", "nice ../tool 903"),
        ("f", "shop", "nice ../tool 903"),
        ("g", "shop", "sleep 904"),
    ] {
        report(&desktop, "codex", asks(session, command), folder);
    }
    wait_until_equal(|| asking().len(), 7);

    // The first fits two sessions, the second has its folder, and the third a child that tells.
    desktop.install("/bin/sleep", "tool");
    order(&desktop, "CODEX_THREAD_ID=a sleep 901");
    order(&desktop, "CODEX_THREAD_ID=c sleep 902");
    order(&desktop, "CODEX_THREAD_ID=e sh -c 'nice ../tool 903; true'");
    let left = |commands: &[&str]| Vec::from_iter(commands.iter().map(|it| format!("Run: {it}")));
    let expected = ["nice ../tool 903", "sleep 901", "sleep 901", "sleep 902", "sleep 904"];
    wait_until_equal(asking, left(&expected));

    // The command that still runs was not that of the other session, which now asks alone.
    report(&desktop, "codex", event("a", "Interrupt"), "shop");
    wait_until_equal(|| asking().len(), 4);
    order(&desktop, "CODEX_THREAD_ID=g sleep 904");
    wait_until_equal(asking, left(&["nice ../tool 903", "sleep 901", "sleep 902"]));
}

#[test]
fn like_windows_a_crash_is_a_failure_unless_the_terminal_went_too() {
    let desktop = like("windows");
    let _app = desktop.start_app();
    let agent = install(&desktop, "claude");
    for (session, victims, states) in [("a", "$PPID $$", &[][..]), ("b", "$$", &["failed"])] {
        let line = format!("{agent:?} chat; sleep 999");
        let _terminal = desktop.spawn(desktop.command("xterm").args(["-e", "sh", "-c", &line]));
        report(&desktop, "claude-code", event(session, "UserPromptSubmit"), "shop");
        wait_until_equal(|| desktop.states(), ["working"]);
        wait_until("it to be stored", || desktop.stored_sessions().contains("ancestry"));
        assert!(!desktop.stored_sessions().contains("pts/"));
        order(&desktop, &format!("kill -9 {victims}"));
        wait_until_equal(|| desktop.states(), states);
    }
    desktop.wait_for_banner("Exited in the middle of its turn");
    assert_eq!(desktop.banners().len(), 1);
}

#[test]
fn like_windows_a_session_in_a_shared_service_is_gone_back_to() {
    let opencode_events =
        ["chat.message", "permission.asked"].map(|name| json!({"session_id": "s", "type": name}));
    for (client, service, events) in [
        ("codex", "app-server", [event("s", "UserPromptSubmit"), asks("s", "make")]),
        ("opencode", "serve", opencode_events),
    ] {
        let desktop = like("windows");
        let (_manager, _app) = (desktop.start_window_manager(), desktop.start_app());
        let program = install(&desktop, client);
        let _service = desktop.spawn(desktop.command(&program).args([service, "--listen"]));
        // A launcher of the same name, and an editor's server, are no second terminal.
        let line = format!("{program:?} -c 'touch ready; sleep 999; true'; true");
        let _terminal = open_xterm(&desktop, "agent", &[program.to_str().unwrap(), "-c", &line]);
        let _other = open_xterm(&desktop, "other", &["cat"]);
        let _server =
            desktop.spawn(desktop.command(&program).args(["-c", "sleep 999; true", service]));
        wait_until("the terminal", || desktop.project().join("ready").exists());

        let [prompt, request] = events;
        report(&desktop, client, prompt, "shop");
        wait_until_equal(|| desktop.states(), ["working"]);
        report(&desktop, client, request, "shop");
        wait_until_equal(|| desktop.states(), ["approval"]);
        wait_until("the way back", || {
            desktop.cli(&["next"]);
            front(&desktop) == "agent"
        });
    }
}
