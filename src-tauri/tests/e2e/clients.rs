//! What cannot be played with the real client, from the hook to the list. Each event and line has
//! the shape that the client's makers give, or for Kiro's log, its users.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::harness::events::{event, stops};
use crate::harness::{Desktop, assert_contains, wait_until_equal};
use crate::own_state::{append, start};

fn with(mut event: Value, fields: Value) -> Value {
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    event
}

/// A session at its first prompt, and the log that it is about to make.
fn prompt_kiro(desktop: &Desktop) -> PathBuf {
    let about = desktop.write(".kiro/sessions/a448/sess_1/session.json", "{}");
    desktop.report_as("kiro", &event("sess_1", "UserPromptSubmit"));
    desktop.write(about.with_file_name("messages.jsonl"), "")
}

fn kiro_asks(id: &str, kind: &str, question: &str) -> Value {
    json!({"payload": {"type": "pending_interaction", "toolCallId": id, "interactionType": kind,
        "question": question}})
}

fn kiro_ends(reason: &str) -> Value {
    json!({"payload": {"type": "turn_end", "stopReason": reason}})
}

#[test]
fn kiros_log_tells_of_requests_answers_escape_and_failures() {
    let (desktop, _app) = start();
    let log = prompt_kiro(&desktop);
    let mut command = kiro_asks("1", "tool_approval", "make deploy");
    command["payload"]["_meta"] = json!({"kiro": {"command": "make deploy"}});
    append(&log, command);
    desktop.wait_for_banner("Run: make deploy");
    append(&log, json!({"payload": {"type": "interaction_resolved", "toolCallId": "1"}}));
    wait_until_equal(|| desktop.states(), ["working"]);

    append(&log, kiro_asks("2", "user_input", "Which port?"));
    desktop.wait_for_banner("Which port?");
    assert_eq!(desktop.states(), ["input"]);
    append(&log, kiro_ends("cancelled"));
    wait_until_equal(|| desktop.states(), ["idle"]);

    desktop.report_as("kiro", &event("sess_1", "UserPromptSubmit"));
    let error = json!({"message": "No such model"});
    append(
        &log,
        json!({"payload": {"type": "session_metadata", "key": "displayError", "value": error}}),
    );
    append(&log, kiro_ends("error"));
    desktop.wait_for_banner("No such model");
    assert_eq!(desktop.states(), ["failed"]);
    assert_eq!(desktop.banners().len(), 3);

    desktop.report_as("kiro", &event("sess_1", "UserPromptSubmit"));
    append(&log, kiro_ends("error"));
    wait_until_equal(|| desktop.waiting("message"), ["Stopped with an error"]);
}

#[test]
fn with_a_log_of_another_shape_or_none_kiros_hooks_alone_work() {
    let (desktop, _app) = start();
    let log = prompt_kiro(&desktop);
    for line in [
        json!(["pending_interaction"]),
        json!({"type": "turn_end", "stopReason": "error"}),
        json!({"payload": {"type": "pending_interaction", "interactionType": "tool_approval"}}),
        json!({"payload": {"type": "turn_end", "stopReason": "error", "boundarySource": "recovered"}}),
        kiro_asks("1", "progress_report", "Half done"),
        kiro_ends("paused"),
        // The only line that says something, and its answer comes in an unknown shape.
        kiro_asks("2", "tool_approval", "Write File"),
        json!({"payload": {"type": "interaction_resolved", "id": "2"}}),
    ] {
        append(&log, line);
    }
    desktop.wait_for_banner("Write File");
    assert_eq!(desktop.status()["sessions"][0]["requests"], json!(["Write File"]));
    for session in ["sess_1", "sess_without_a_folder"] {
        desktop.report_as("kiro", &event(session, "Stop"));
    }
    wait_until_equal(|| desktop.states(), ["done", "done"]);
    wait_until_equal(|| desktop.banners().len(), 3);
}

#[test]
fn devin_is_one_session_through_its_own_hooks_and_claude_codes() {
    let (mut desktop, _app) = start();
    desktop.set_env("DEVIN_PROJECT_DIR", "/work/api");
    let report = |event: Value| {
        ["devin", "claude-code"].iter().for_each(|file| desktop.report_as(file, &event));
    };
    let questions = json!({"questions": [{"question": "Which port?"}]});
    for (name, tool, input, message) in [
        ("PermissionRequest", "exec", json!({"command": "make"}), "Run: make"),
        ("PreToolUse", "ask_user_question", questions, "Which port?"),
        ("PreToolUse", "exit_plan_mode", json!({}), "Has a plan for you to approve"),
    ] {
        let call = json!({"tool_name": tool, "tool_input": input});
        report(with(event("s", name), call.clone()));
        assert_eq!(desktop.waiting("message"), [message]);
        report(with(event("s", "PostToolUse"), call));
        assert_eq!(desktop.states(), ["working"]);
    }
    report(stops("s", "Built."));
    assert_contains(&desktop.wait_for_banner("Built.").title, "Devin · api");
    assert_eq!(desktop.banners().len(), 4);
}

#[test]
fn the_name_windsurf_and_its_entries_stand_for_devin() {
    let (desktop, _app) = start();
    let (cascade, own) = (".codeium/windsurf/hooks.json", r#"{"hooks": {}}"#);
    desktop.write(cascade, own);
    assert_contains(&desktop.cli(&["setup", "windsurf"]).ok(), "Restart Devin");
    assert_contains(&desktop.read(cascade), "hook windsurf");
    let config: Value = serde_json::from_str(&desktop.read(".config/devin/config.json")).unwrap();
    let known =
        "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PermissionRequest Stop";
    let mut events = config["hooks"].as_object().unwrap().keys();
    assert!(events.len() == 7 && events.all(|it| known.split(' ').any(|name| name == it)));

    let reply = json!({"agent_action_name": "post_cascade_response", "trajectory_id": "s",
        "tool_info": {"response": "Built."}});
    desktop.report_as("windsurf", &reply);
    assert_contains(&desktop.wait_for_banner("Built.").title, "Devin");
    desktop.write_config("attention: {ignore: [{agent: windsurf}]}");
    wait_until_equal(|| desktop.waiting("message").len(), 0);

    desktop.cli(&["setup", "--remove", "windsurf"]).ok();
    assert_eq!(desktop.read(cascade), own);
    assert!(!desktop.path().join(".config/devin/config.json").exists());
}

#[test]
fn cursors_project_comes_from_its_variable_since_windows_garbles_the_event() {
    let (mut desktop, _app) = start();
    desktop.set_env("CURSOR_PROJECT_DIR", r"c:\가게");
    let stop = json!({"hook_event_name": "stop", "conversation_id": "c",
        "workspace_roots": ["/c:/媛?寃?"]});
    desktop.report_as("cursor", &stop);
    assert_eq!(desktop.waiting("label"), ["Cursor · 가게"]);
}

/// Sends an event of Grok Build's session `s`, unless `fields` name another.
fn grok(desktop: &Desktop, name: &str, fields: Value) {
    let event = json!({"hookEventName": name, "sessionId": "s", "workspaceRoot": "/shop"});
    desktop.report_as("grok", &with(event, fields));
}

#[test]
fn groks_cancel_ends_only_its_own_turn_and_is_a_failure_if_nobody_asked_for_it() {
    let (desktop, _app) = start();
    let asks = || grok(&desktop, "notification", json!({"notificationType": "permission_prompt"}));
    for turn in ["1", "2", "2"] {
        grok(&desktop, "user_prompt_submit", json!({"promptId": turn}));
    }
    asks();
    for (turn, state) in [("1", "approval"), ("2", "idle")] {
        grok(&desktop, "stop_cancelled", json!({"promptId": turn, "cancelledBy": "user"}));
        assert_eq!(desktop.states(), [state]);
    }
    asks();
    grok(&desktop, "post_tool_use_failure", json!({"toolUseId": "1"}));
    assert_eq!(desktop.states(), ["working"]);
    grok(&desktop, "notification", json!({"notificationType": "idle_prompt"}));
    assert_eq!(desktop.states(), ["idle"]);

    let limit = json!({"promptId": "3", "cancelledBy": "runtime", "reason": "max_turns"});
    grok(&desktop, "stop_cancelled", limit);
    assert_eq!(desktop.waiting("message"), ["Stopped: max turns"]);
}

#[test]
fn groks_subagent_has_no_row_and_its_background_work_is_counted() {
    let (desktop, _app) = start();
    for name in ["user_prompt_submit", "post_tool_use", "stop_failure"] {
        grok(&desktop, name, json!({"sessionId": "child", "subagentType": "explore"}));
    }
    grok(
        &desktop,
        "notification",
        json!({"sessionId": "child", "notificationType": "agent_error"}),
    );
    assert_eq!((desktop.states().len(), desktop.banners().len()), (0, 0));

    let stop =
        |kind| json!({"lastAssistantMessage": "Started.", "backgroundTasks": [{"type": kind}]});
    grok(&desktop, "stop", stop("subagent"));
    assert_eq!(desktop.states(), ["working"]);
    grok(&desktop, "stop", stop("shell"));
    assert_eq!(desktop.waiting("message"), ["Started.\n1 background task still running"]);
}

#[test]
fn setup_starts_no_list_that_would_make_grok_ignore_the_persons_rules() {
    let (desktop, file) = (Desktop::new(), ".grok/config.toml");
    for (rules, is_allowed) in
        [("rules = [{action = 'deny', tool = 'bash'}]", false), ("allow = []", true)]
    {
        desktop.write(file, format!("[permission]\n{rules}\n"));
        desktop.cli(&["setup", "grok"]).ok();
        assert_eq!(desktop.read(file).contains("MCPTool(deskpoke__poke)"), is_allowed);
    }
}

#[test]
fn a_copilot_session_is_vs_codes_if_its_folder_says_so_and_outlasts_each_turn() {
    let (desktop, _app) = start();
    desktop.cli(&["setup", "vscode"]).ok();
    desktop.write(".copilot/session-state/s/workspace.yaml", "client_name: vscode-agent-host\r\n");
    let log = desktop.write(".copilot/session-state/s/events.jsonl", "");
    desktop.report_as("copilot", &event("s", "UserPromptSubmit"));
    desktop.report_as("copilot", &with(event("s", "SessionEnd"), json!({"reason": "error"})));
    append(&log, json!({"type": "session.error", "data": {"message": "No such model"}}));
    assert_contains(&desktop.wait_for_banner("No such model").title, "VS Code");
    let report = desktop.cli(&["doctor"]).ok();
    let line = report.lines().find(|line| line.contains("VS Code")).unwrap();
    assert!(!line.contains("no hook event yet"), "{report}");
}
