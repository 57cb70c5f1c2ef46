//! `deskpoke hook`: one alert for each request or turn, with or without the app, and no harm to the agent.

use std::io::{Read, Write};
use std::process::Stdio;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::harness::events::{asks, event, ran, stops};
use crate::harness::{
    BRIDGE, Daemon, Desktop, Home, Process, Urgency, assert_contains, wait_until, wait_until_equal,
};

const PLAIN: &str = r#"
notification: {template: {default: "{{.Message}}"}}
attention: {sound: "", short_turn: ""}
"#;

fn plain_desktop() -> Desktop {
    let desktop = Desktop::new();
    desktop.write_config(PLAIN);
    desktop
}

fn on_a_desktop_with_and_without_app(test: impl Fn(&Desktop)) {
    for has_app in [false, true] {
        eprintln!("with the app: {has_app}");
        let desktop = plain_desktop();
        let _app = has_app.then(|| desktop.start_app());
        test(&desktop);
    }
}

fn with(mut event: Value, fields: Value) -> Value {
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    event
}

fn notice(session: &str, kind: &str) -> Value {
    with(event(session, "Notification"), json!({"notification_type": kind, "message": "Look"}))
}

/// Asserts every banner, as `heading: body`. The app shows them after the hook has returned, and
/// keeps only each session's in order.
#[track_caller]
fn assert_alerts(desktop: &Desktop, expected: &[&str]) {
    let shown = || {
        let banners =
            desktop.banners().into_iter().filter(|banner| banner.body != "Done — The end");
        let mut shown: Vec<_> = banners.map(|it| format!("{}: {}", it.title, it.body)).collect();
        shown.sort();
        shown
    };
    let mut expected = expected.to_vec();
    expected.sort_unstable();
    wait_until_equal(shown, expected.clone());
    // One too many would be on its way by now.
    desktop.report(&stops("last", "The end"));
    desktop.wait_for_banner("The end");
    assert_eq!(shown(), expected);
}

/// Returns when an agent would go on: the hook has exited, and nothing holds its pipes open.
#[track_caller]
fn hook_with_stdin_left_open(home: &Home, input: &str) {
    let (mut output, writer) = std::io::pipe().unwrap();
    let mut command = home.command(BRIDGE);
    command.args(["hook", "claude-code"]).stdin(Stdio::piped());
    let mut hook = Process::spawn(command.stdout(writer.try_clone().unwrap()).stderr(writer));
    drop(command);
    let mut stdin = hook.take_stdin();
    stdin.write_all(input.as_bytes()).unwrap();
    assert!(hook.wait().success());
    let mut printed = String::new();
    output.read_to_string(&mut printed).unwrap();
    assert_eq!(printed, "");
}

/// Waits for the file `go`, prints, and then writes its arguments to `went`.
const SLOW_SCRIPT: &str = r#"until [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.05; done
echo working; echo "$@" >> ~/went"#;

fn let_slow_program_finish(home: &Home) -> String {
    let went = || fs::read_to_string(home.path().join("went")).unwrap_or_default();
    assert_eq!(went(), "");
    home.write("go", "");
    wait_until("the slow program to finish", || went().ends_with('\n'));
    went()
}

#[test]
fn a_claude_code_session_gives_one_alert_for_each_request_or_turn() {
    on_a_desktop_with_and_without_app(|desktop| {
        let question = json!({
            "tool_name": "AskUserQuestion",
            "tool_input": {"questions": [{"question": "Red or green?"}]},
        });
        for event in [
            event("s", "UserPromptSubmit"),
            asks("s", "cargo publish"),
            notice("s", "permission_prompt"),
            ran("s", "cargo publish"),
            with(event("s", "PreToolUse"), question.clone()),
            with(event("s", "PermissionRequest"), question.clone()),
            with(event("s", "PostToolUse"), question),
            with(event("s", "SubagentStop"), json!({"agent_id": "explorer"})),
            with(stops("s", "Still building"), json!({"background_tasks": [{"id": "build"}]})),
            stops("s", "Published"),
            notice("s", "idle_prompt"),
            event("s", "UserPromptSubmit"),
            with(event("s", "StopFailure"), json!({"error": "billing_error"})),
            event("s", "SessionEnd"),
        ] {
            desktop.report(&event);
        }
        assert_alerts(
            desktop,
            &[
                "Claude Code · shop: Needs approval — Run: cargo publish",
                "Claude Code · shop: Question — Red or green?",
                "Claude Code · shop: Done — Published",
                "Claude Code · shop: Failed — Billing error",
            ],
        );
    });
}

#[test]
fn codex_gemini_and_kiro_each_show_under_their_own_name() {
    on_a_desktop_with_and_without_app(|desktop| {
        desktop.report_as("codex", &with(stops("c", "Linted"), json!({"turn_id": "1"})));
        // With both hooks and `notify` set up, Codex reports each turn twice.
        for (turn, words) in [("1", "Linted"), ("2", "Formatted")] {
            let event = json!({
                "type": "agent-turn-complete",
                "thread-id": "c",
                "turn-id": turn,
                "last-assistant-message": words,
            });
            assert_eq!(desktop.cli(&["hook", "codex", &event.to_string()]).ok(), "");
        }
        let details = json!({"details": {"type": "exec", "command": "rm -r dist"}});
        desktop.report_as("gemini", &with(notice("g", "ToolPermission"), details));
        desktop.report_as(
            "gemini",
            &with(event("g", "AfterAgent"), json!({"prompt_response": "Gone"})),
        );
        desktop
            .report_as("kiro", &json!({"hook_event_name": "stop", "assistant_response": "Drawn"}));

        let expected = [
            "Codex · shop: Done — Linted",
            "Codex · shop: Done — Formatted",
            "Gemini CLI · shop: Needs approval — Run: rm -r dist",
            "Gemini CLI · shop: Done — Gone",
            "Kiro · shop: Done — Drawn",
        ];
        assert_alerts(desktop, &expected);
    });
}

#[test]
fn an_event_that_cursor_sends_to_two_hooks_at_once_gives_one_alert_named_cursor() {
    on_a_desktop_with_and_without_app(|desktop| {
        let event = json!({
            "hook_event_name": "stop",
            "conversation_id": "talk",
            "generation_id": "1",
            "workspace_roots": [desktop.path().join("atlas")],
            "cursor_version": "3.1.0",
            "status": "completed",
        });
        let (home, event): (&Home, _) = (desktop, &event);
        thread::scope(|scope| {
            for client in ["claude-code", "cursor"] {
                scope.spawn(move || home.report_as(client, event));
            }
        });
        assert_alerts(desktop, &["Cursor · atlas: Done"]);
    });
}

#[test]
fn a_banner_names_the_branch_and_says_what_is_wanted_without_marks_or_credentials() {
    on_a_desktop_with_and_without_app(|desktop| {
        desktop.write("atlas/.git/HEAD", "ref: refs/heads/fix/maps\n");
        let there = |event| with(event, json!({"cwd": desktop.path().join("atlas")}));
        desktop.report(&there(asks("s", "deploy --password hunter2hunter2")));
        desktop.report(&there(stops("s", "## Done\n**Two** [maps](https://x.test) use `wgs84`.")));
        desktop.report(&there(event("s", "StopFailure")));

        let failure = desktop.wait_for_banner("Failed");
        let bodies = desktop.bodies();
        assert_eq!(failure.title, "Claude Code · atlas (fix/maps)");
        assert_contains(&bodies[0], "Run: deploy --password ");
        assert!(!bodies[0].contains("hunter2"), "{bodies:?}");
        assert_eq!(bodies[1], "Done\nTwo maps use wgs84.");
        assert_eq!((&*failure.icon, failure.urgency()), ("dialog-error", Urgency::Normal));
    });
}

#[test]
fn an_agent_that_pokes_and_then_ends_its_turn_gives_one_alert() {
    let desktop = plain_desktop();
    let _app = desktop.start_app();
    desktop.report(&event("s", "UserPromptSubmit"));
    let mut agent = desktop.client();
    agent.poke("All green").shown();
    desktop.report(&with(event("s", "PostToolUse"), json!({"tool_name": "mcp__deskpoke__poke"})));
    desktop.report(&stops("s", "The tests pass."));

    wait_until("the turn's end to be held back", || desktop.log().contains("outcome=suppressed"));
    assert_eq!(desktop.bodies(), ["All green"]);
}

#[test]
fn any_input_exits_with_0_and_prints_nothing() {
    on_a_desktop_with_and_without_app(|desktop| {
        for input in [
            Vec::new(),
            b"not JSON".into(),
            b"\xff\xfe\0\x80".into(),
            b"[1, 2]".into(),
            br#"{"hook_event_name": "Stop", "session_id": "cut sho"#.into(),
            br#"{"hook_event_name": 7, "session_id": {}}"#.into(),
            event("s", "SomethingNew").to_string().into(),
            b"{\"a\":".repeat(100_000),
        ] {
            let run = desktop.cli_with_input(&["hook", "claude-code"], input);
            assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(0), "", ""));
        }
        assert_alerts(desktop, &[]);
    });
}

#[test]
fn any_arguments_exit_with_0_and_do_not_cost_the_alert() {
    let desktop = plain_desktop();
    let spellings: [&[&str]; 6] = [
        &["hook"],
        &["hook", "an-unknown-client"],
        &["hook", "codex", "--no-such-flag", "-x", "extra"],
        &["hook", "--version"],
        &["hook", "codex", "--config"],
        &["-verbose", "hook", ""],
    ];
    for (number, arguments) in spellings.iter().enumerate() {
        let event = stops(&number.to_string(), "Heard");
        assert_eq!(desktop.cli_with_input(arguments, format!("\u{feff}{event}\r\n")).ok(), "");
    }
    assert_eq!(desktop.cli(&["hook", "--help"]).ok(), "");
    assert_eq!(desktop.cli(&["hook", "codex", "{broken"]).ok(), "");
    wait_until_equal(|| desktop.bodies(), ["Done — Heard"; 6]);
}

#[test]
fn stdin_left_open_holds_up_neither_the_hook_nor_its_alert() {
    on_a_desktop_with_and_without_app(|desktop| {
        for input in ["", "{\"half\": ", &stops("s", "Whole").to_string()] {
            hook_with_stdin_left_open(desktop, input);
        }
        assert_alerts(desktop, &["Claude Code · shop: Done — Whole"]);
    });
}

#[test]
fn a_hook_returns_while_the_app_hangs_and_the_alert_shows_once_when_it_recovers() {
    let desktop = plain_desktop();
    let app = desktop.start_app();
    app.pause();

    desktop.run_hook("claude-code", &asks("s", "make late"));
    app.resume();

    assert_alerts(&desktop, &["Claude Code · shop: Needs approval — Run: make late"]);
}

#[test]
fn a_hook_returns_while_the_daemon_hangs_and_the_failure_is_logged() {
    on_a_desktop_with_and_without_app(|desktop| {
        desktop.daemon().pause();
        desktop.report(&asks("s", "make"));
        wait_until("the log to say so", || desktop.log().contains("outcome=failed"));
    });
}

#[test]
fn a_daemon_that_answers_only_after_the_hook_has_returned_still_gets_the_alert() {
    let desktop = plain_desktop();
    desktop.daemon().pause();
    hook_with_stdin_left_open(&desktop, &asks("s", "make late").to_string());
    desktop.daemon().resume();

    assert_alerts(&desktop, &["Claude Code · shop: Needs approval — Run: make late"]);
}

#[test]
fn a_banner_that_failed_is_shown_once_on_the_agents_next_notice() {
    for has_app in [false, true] {
        let mut desktop = Desktop::without_daemon();
        desktop.write_config(PLAIN);
        let _app = has_app.then(|| desktop.start_app());
        desktop.report(&asks("s", "make again"));
        wait_until("the failure", || desktop.log().contains("outcome=failed"));

        desktop.start_daemon(Daemon::Dunst);
        desktop.report(&notice("s", "permission_prompt"));
        desktop.report(&notice("s", "permission_prompt"));

        assert_alerts(&desktop, &["Claude Code · shop: Needs approval — Run: make again"]);
    }
}

#[test]
fn a_hook_with_no_desktop_and_a_broken_config_is_silent() {
    let home = Home::new();
    home.write_config("notification: [");
    hook_with_stdin_left_open(&home, &asks("s", "make").to_string());
    wait_until("the log to say so", || home.log().contains("outcome=failed"));
}

#[test]
fn an_approval_is_heard_and_a_finished_turn_is_not() {
    on_a_desktop_with_and_without_app(|desktop| {
        desktop.write_config("# The defaults\n");
        let mut ear = desktop.start_ear();
        desktop.report(&stops("s", "Quietly done"));
        desktop.wait_for_banner("Quietly done");
        assert!(ear.heard().is_empty());

        desktop.report(&asks("s", "make noise"));
        ear.wait_for_sound();
    });
}

#[test]
fn a_hook_does_not_wait_for_its_sound() {
    let mut desktop = Desktop::new();
    desktop.add_program("paplay", SLOW_SCRIPT);

    hook_with_stdin_left_open(&desktop, &asks("s", "make").to_string());

    assert_contains(&let_slow_program_finish(&desktop), "Deskpoke");
    assert!(!desktop.log().contains("outcome=failed"));
}

#[test]
fn a_command_that_outlasts_the_hook_still_delivers_once_and_is_logged() {
    on_a_desktop_with_and_without_app(|desktop| {
        desktop.write_script("pager", SLOW_SCRIPT);
        desktop.use_command("~/pager {{.RawMessage}}");

        for event in [stops("s", "Slow news"), notice("s", "idle_prompt")] {
            hook_with_stdin_left_open(desktop, &event.to_string());
        }

        assert_eq!(let_slow_program_finish(desktop), "Slow news\n");
        wait_until("the outcome", || desktop.log().contains("outcome=shown"));
        assert_eq!(desktop.log().matches("outcome=").count(), 1);
    });
}

#[test]
fn the_text_of_events_is_logged_only_when_verbose() {
    on_a_desktop_with_and_without_app(|desktop| {
        desktop.report(&with(event("s", "UserPromptSubmit"), json!({"prompt": "private prompt"})));
        desktop.report(&asks("s", "private command"));
        desktop.report(&stops("s", "private answer"));
        desktop.report(&with(event("s", "StopFailure"), json!({"error": "A private error"})));
        desktop.cli_with_input(&["hook"], "\"private nonsense\"").ok();
        wait_until("each outcome", || desktop.log().matches("outcome=").count() == 4);
        assert!(!desktop.log().contains("private"), "{}", desktop.log());

        desktop.write_config("notification: {verbose: true}");
        desktop.report(&stops("s", "public answer"));
        wait_until("the text to be logged", || desktop.log().contains("public answer"));
    });
}
