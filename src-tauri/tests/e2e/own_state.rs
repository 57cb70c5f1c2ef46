//! The agents' own state, as files beside their hooks. The test program stands for the agent.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::events::{asks, event, ran, stops, with_log};
use crate::harness::{BRIDGE, Desktop, Process, assert_contains, run_with_input, wait_until_equal};

pub fn start() -> (Desktop, Process) {
    let desktop = Desktop::new();
    desktop.write_config("attention: {short_turn: ''}");
    let app = desktop.start_app();
    (desktop, app)
}

pub fn append(log: &Path, line: Value) {
    File::options()
        .append(true)
        .open(log)
        .unwrap()
        .write_all(format!("{line}\n").as_bytes())
        .unwrap();
}

/// In place, as Claude Code does.
fn write_status(desktop: &Desktop, text: &str) {
    let folder = desktop.path().join(".claude/sessions");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("{}.json", std::process::id())), text).unwrap();
}

fn set_status(desktop: &Desktop, status: &str) {
    let file = json!({"sessionId": "s", "name": "cart", "status": status, "waitingFor": "permission prompt"});
    write_status(desktop, &file.to_string());
}

#[test]
fn claude_codes_status_file_tells_of_an_answer_and_of_the_real_end() {
    let (desktop, mut app) = start();
    set_status(&desktop, "waiting");
    desktop.report(&asks("s", "make deploy"));
    desktop.wait_for_banner("Run: make deploy");
    let session = || desktop.status()["sessions"][0].take();
    wait_until_equal(|| session()["name"].take(), "cart");
    assert_eq!(session()["requests"], json!(["Run: make deploy"]));
    desktop.wait_for_stored_banners(1);

    // The next app goes on reading.
    app.kill();
    let _app = desktop.start_app();
    set_status(&desktop, "busy");
    wait_until_equal(|| desktop.states(), ["working"]);
    wait_until_equal(|| desktop.displayed(), 0);

    desktop.report(&stops("s", "Deployed."));
    set_status(&desktop, "idle");
    desktop.wait_for_banner("Deployed.");
    assert_eq!(desktop.states(), ["done"]);
}

#[test]
fn a_log_tells_of_an_escape_and_of_a_failure_that_no_hook_reports() {
    let interrupt = json!([{"type": "text", "text": "[Request interrupted by user for tool use]"}]);
    let error = r#"{"error": {"message": "No such model"}}"#;
    let codex_failure = json!({"payload": {"type": "task_complete", "error": {"message": error}}});
    let gemini_failure = json!({"type": "error", "content": format!("[API Error: {error}]")});
    for (agent, line, state) in [
        ("claude-code", json!({"type": "user", "message": {"content": interrupt}}), "idle"),
        ("gemini", json!({"type": "info", "content": "Request cancelled."}), "idle"),
        ("codex", codex_failure, "failed"),
        ("gemini", gemini_failure, "failed"),
    ] {
        let (desktop, _app) = start();
        // What an earlier turn left there is no news.
        let log = desktop.write("log.jsonl", format!("{line}\n"));
        desktop.report_as(agent, &with_log(event("s", "UserPromptSubmit"), &log));
        desktop.report_as(agent, &with_log(asks("s", "make deploy"), &log));
        desktop.wait_for_banner("Run: make deploy");
        append(&log, line);
        wait_until_equal(|| desktop.states(), [state]);
        if state == "failed" {
            assert_eq!(desktop.waiting("message"), ["No such model"]);
        }
    }
}

#[test]
fn codex_asks_nobody_while_its_log_says_that_a_model_reviews() {
    let (desktop, _app) = start();
    for (session, reviewer) in [("a", "auto_review"), ("b", "user")] {
        let line = json!({"type": "turn_context", "payload": {"approvals_reviewer": reviewer}});
        let log = desktop.write(format!("{session}.jsonl"), format!("{line}\n"));
        desktop.report_as("codex", &with_log(asks(session, &format!("make {reviewer}")), &log));
    }
    desktop.wait_for_banner("Run: make user");
    assert_eq!(
        (desktop.banners().len(), desktop.states()),
        (1, vec!["approval".into(), "working".into()])
    );
}

#[test]
fn with_a_source_that_is_missing_cut_short_or_changed_in_shape_hooks_alone_work() {
    let changed =
        r#"{"sessionId": "s", "status": {"is": "busy"}, "type": 7, "payload": ["task_started"]}"#;
    let cut = r#"{"sessionId": "s", "status": "busy", "payload": {"type": "task_started""#;
    let (desktop, _app) = start();
    for agent in ["claude-code", "codex", "gemini"] {
        for (kind, text) in
            [("missing", None), ("empty", Some("")), ("cut", Some(cut)), ("changed", Some(changed))]
        {
            let (log, name) =
                (desktop.path().join(format!("{agent}-{kind}")), format!("{agent} {kind}"));
            if let Some(text) = text {
                fs::write(&log, format!("{text}\n")).unwrap();
                write_status(&desktop, text);
            }
            desktop.report_as(agent, &with_log(asks("s", &name), &log));
            wait_until_equal(|| desktop.waiting("message"), [format!("Run: {name}")]);
            desktop.report_as(agent, &with_log(ran("s", &name), &log));
            desktop.report_as(agent, &with_log(stops("s", &name), &log));
            wait_until_equal(|| desktop.waiting("message"), [name]);
            desktop.report_as(agent, &event("s", "SessionEnd"));
        }
    }
    wait_until_equal(|| desktop.banners().len(), 24);
}

#[test]
fn a_request_goes_once_its_command_runs() {
    let (desktop, _app) = start();
    let log = desktop.write("log.jsonl", "");
    desktop.report_as("gemini", &with_log(asks("s", "sleep 86399"), &log));
    desktop.wait_for_banner("Run: sleep 86399");
    let _command = desktop.spawn(desktop.command("sleep").arg("86399"));
    wait_until_equal(|| desktop.states(), ["working"]);
}

#[test]
fn the_project_is_where_claude_code_began_whatever_its_cd() {
    let (desktop, _app) = start();
    let mut request = asks("s", "npm run build");
    request["cwd"] = json!("/srv/shop/web/src");
    let mut hook = desktop.command(BRIDGE);
    hook.env("CLAUDE_PROJECT_DIR", "/srv/shop").args(["hook", "claude-code"]);
    run_with_input(&mut hook, request.to_string()).ok();
    wait_until_equal(|| desktop.waiting("label"), ["Claude Code · shop"]);
}

#[test]
fn a_stop_after_a_veto_replaces_the_banner_before() {
    let (desktop, _app) = start();
    desktop.report(&stops("s", "I think that is all."));
    let first = desktop.wait_for_banner("I think");
    let mut again = stops("s", "Now the checks pass.");
    again["stop_hook_active"] = json!(true);
    desktop.report(&again);
    assert_eq!(Some(desktop.wait_for_banner("checks pass").replaces), first.id);
}

#[test]
fn the_thread_in_which_codex_names_a_conversation_is_no_session() {
    let (desktop, _app) = start();
    let notify = |prompt: &str, reply: &str| {
        let event = json!({"type": "agent-turn-complete", "thread-id": reply,
            "input-messages": [prompt], "last-assistant-message": reply});
        desktop.cli(&["hook", "codex", &event.to_string()]).ok();
    };
    notify("Generate a concise, single-line task title.\n\nUser prompt:\ngo", r#"{"title":"Go"}"#);
    notify("go", "Gone.");
    assert_contains(&desktop.wait_for_banner("Gone.").title, "Codex");
    assert_eq!((desktop.banners().len(), desktop.states().len()), (1, 1));
}

#[test]
fn a_name_from_the_agents_files_is_masked_and_is_plain_text() {
    let (desktop, _app) = start();
    let name = format!("use ghp_{} \x1b]0;owned\x07now", "a1B2".repeat(9));
    let file = json!({"sessionId": "s", "name": name, "status": "waiting", "kind": "bg", "jobId": "\x1b[2J7"});
    write_status(&desktop, &file.to_string());
    desktop.report(&asks("s", "make deploy"));
    desktop.wait_for_banner("Run: make deploy");

    assert_eq!(desktop.status()["sessions"][0]["name"], "use *** now");
    let next = desktop.cli(&["next"]);
    let said = next.stdout + &next.stderr;
    assert!(said.contains("claude attach") && !said.contains('\x1b'), "{said:?}");
}

#[test]
fn copilots_first_requests_are_read_from_a_log_that_is_made_after_its_first_hook() {
    let (desktop, _app) = start();
    let folder = desktop.write(".copilot/session-state/s/workspace.yaml", "");
    desktop.report_as("copilot", &event("s", "UserPromptSubmit"));
    let request = |id: &str| {
        let data = json!({"requestId": id, "permissionRequest": {"fullCommandText": id}});
        format!("{}\n", json!({"type": "permission.requested", "data": data}))
    };
    fs::write(folder.with_file_name("events.jsonl"), request("one") + &request("two")).unwrap();
    let requests = || desktop.status()["sessions"][0]["requests"].take();
    wait_until_equal(requests, json!(["Run: one", "Run: two"]));
}

#[test]
fn a_request_that_copilot_cancels_after_an_escape_starts_no_turn() {
    let (desktop, _app) = start();
    let log = desktop.write(".copilot/session-state/s/events.jsonl", "");
    desktop.report_as("copilot", &event("s", "UserPromptSubmit"));
    let data = json!({"requestId": "1", "result": {"kind": "cancelled"}});
    let cancelled = json!({"type": "permission.completed", "data": data});
    fs::write(log, format!("{}\n{cancelled}\n", json!({"type": "abort"}))).unwrap();
    wait_until_equal(|| desktop.states(), ["idle"]);
}
