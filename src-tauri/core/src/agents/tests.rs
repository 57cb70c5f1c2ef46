mod manual;
mod unrecorded;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::model::EventKind::*;
use crate::model::Reason::*;
use crate::model::{Details, EventKind, Reason, RequestId, Subject};
use crate::util::encoding::Encoding;

fn event(payload: &Value, argument: Option<&str>) -> AgentEvent {
    parse(payload.to_string().as_bytes(), argument).unwrap()
}

/// Under a name that Deskpoke does not know, which takes the events of every agent.
fn kind_of(name: &str, mut fields: Value) -> EventKind {
    fields["hook_event_name"] = name.into();
    event(&fields, Some("new-agent")).kind
}

fn tool(name: &str, tool: &str, input: Value) -> EventKind {
    kind_of(name, json!({"tool_name": tool, "tool_input": input}))
}

fn alert(kind: &EventKind) -> Option<(Reason, &'static str)> {
    match kind {
        Asked { reason, subject, .. }
        | Stopped { reason, subject, .. }
        | Echoed { reason, subject } => Some((*reason, subject.message((*reason).into()).leak())),
        _ => None,
    }
}

fn call(kind: EventKind) -> RequestId {
    match kind {
        Asked { call: Some(call), .. } | ToolEnded { call: Some(call), .. } => call,
        other => panic!("no call in {other:?}"),
    }
}

#[test]
fn a_request_says_what_is_wanted() {
    let patch = "*** Begin Patch\n*** Update File: a.rs\n+x\n*** Add File: b.rs\n*** End Patch";
    let questions =
        json!({"questions": [{"question": "Use **Redis**?"}, {"question": "Which port?"}]});
    let check = |name, input, reason, message| {
        assert_eq!(alert(&tool("PermissionRequest", name, input)), Some((reason, message)));
    };
    let command = json!({"command": "rm *.o `ls` && TOKEN=x1 make"});
    check("Bash", command, Approval, "Run: rm *.o `ls` && TOKEN=*** make");
    check("shell", json!({"command": ["git", "push"]}), Approval, "Run: git push");
    check("Write", json!({"file_path": "/a.rs", "content": "x"}), Approval, "Write: /a.rs");
    check("apply_patch", json!({"command": patch}), Approval, "Edit: a.rs, b.rs");
    check("mcp__forge__merge", json!({"number": 1}), Approval, "Use merge (forge)");
    check("ExitPlanMode", json!({"plan": "# Split it"}), Approval, "Approve the plan: Split it");
    check("ExitPlanMode", json!({}), Approval, "Has a plan for you to approve");
    check("AskUserQuestion", questions, Input, "Use Redis?\nWhich port?");
    check("AskUserQuestion", json!(null), Input, "Has a question for you");
    check("", json!(7), Approval, "Needs your approval");
}

#[test]
fn a_call_is_the_same_at_its_end_and_unlike_any_other() {
    let asked = json!([{"question": "Which?"}]);
    let calls = [
        ("Bash", json!({"command": "ls", "description": "May I?"}), json!({"command": "ls"})),
        ("Bash", json!({"command": "ls -a"}), json!({"command": "ls -a"})),
        ("Edit", json!({"file_path": "a", "new": "1"}), json!({"new": "1", "file_path": "a"})),
        ("Edit", json!({"file_path": "a", "new": "2"}), json!({"file_path": "a", "new": "2"})),
        ("mcp__a__run", json!({"command": "ls", "on": 1}), json!({"command": "ls", "on": 1})),
        ("mcp__a__run", json!({"command": "ls", "on": 2}), json!({"command": "ls", "on": 2})),
        (
            "AskUserQuestion",
            json!({"questions": asked}),
            json!({"questions": asked, "answers": {}}),
        ),
        ("ExitPlanMode", json!({"plan": "One"}), json!({})),
    ];
    let in_subagent =
        json!({"agent_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}});
    let mut seen = vec![call(kind_of("PostToolUse", in_subagent))];
    for (name, before, after) in calls {
        let request = call(tool("PermissionRequest", name, before));
        assert_eq!(request, call(tool("PostToolUse", name, after.clone())), "{name}");
        assert_eq!(request, call(tool("PostToolUseFailure", name, after)), "{name}");
        assert!(!seen.contains(&request) && u64::from_str_radix(&request.0, 16).is_ok(), "{name}");
        seen.push(request);
    }
    assert_eq!(kind_of("PostToolUse", json!({})), ToolEnded { call: None });
}

#[test]
fn geminis_request_is_matched_to_its_end_where_it_has_details() {
    let ask = |details| {
        let fields =
            json!({"notification_type": "ToolPermission", "message": "Go?", "details": details});
        kind_of("Notification", fields)
    };
    let check = |details, end, reason, message| {
        let request = ask(details);
        assert_eq!(alert(&request), Some((reason, message)));
        assert_eq!(call(request), call(end));
    };
    let end = tool("AfterTool", "run_shell_command", json!({"command": "make", "dir_path": "."}));
    check(json!({"type": "exec", "command": "make"}), end, Approval, "Run: make");
    let end = tool("AfterTool", "replace", json!({"file_path": "src/a.js"}));
    check(json!({"type": "edit", "filePath": "/w/src/a.js"}), end, Approval, "Edit: /w/src/a.js");
    let context = json!({"server_name": "forge", "tool_name": "merge"});
    let end = kind_of("AfterTool", json!({"tool_name": "mcp_forge_merge", "mcp_context": context}));
    let details = json!({"type": "mcp", "serverName": "forge", "toolName": "merge"});
    check(details, end, Approval, "Use merge (forge)");
    let end = tool("AfterTool", "ask_user", json!({"questions": [{"question": "Which?"}]}));
    check(json!({"type": "ask_user"}), end, Input, "Has a question for you");
    assert_eq!(
        ask(json!(null)),
        Asked { reason: Approval, subject: Subject::Text("Go?".into()), call: None }
    );
}

#[test]
fn claude_codes_notifications_are_echoes_except_a_servers_question() {
    let notice =
        |kind, text| kind_of("Notification", json!({"notification_type": kind, "message": text}));
    assert_eq!(
        notice("permission_prompt", "Allow?"),
        Echoed { reason: Approval, subject: Subject::Text("Allow?".into()) }
    );
    for text in
        ["Claude needs your permission to use AskUserQuestion", "Claude Code needs your input"]
    {
        assert!(matches!(notice("permission_prompt", text), Echoed { reason: Input, .. }));
    }
    assert_eq!(notice("idle_prompt", ""), Echoed { reason: Done, subject: Subject::Unknown });
    assert!(matches!(
        notice("elicitation_dialog", "Name?"),
        Asked { reason: Input, call: None, .. }
    ));
    assert_eq!(notice("auth_success", "Welcome"), Other);
}

#[test]
fn a_turns_end_gives_its_last_words_or_its_error() {
    let check = |name, fields, reason, message| {
        assert_eq!(alert(&kind_of(name, fields)), Some((reason, message)));
    };
    let marked = json!({"last_assistant_message": "# Done\n\n**3** `Vec<T>`"});
    check("Stop", marked, Done, "Done\n3 Vec<T>");
    check("Stop", json!({"last_assistant_message": "---"}), Done, "Finished its turn");
    check("stop", json!({"assistant_response": "Built."}), Done, "Built.");
    let silent = json!({"prompt_response": "[no response text]"});
    check("AfterAgent", silent, Done, "Finished its turn");
    check("StopFailure", json!({"error": "rate_limit"}), Failed, "Stopped: rate limit");
    let said = json!({"error": "rate_limit", "last_assistant_message": "Rate limit reached"});
    check("StopFailure", said, Failed, "Rate limit reached");
    let unknown = json!({"error": "unknown", "error_details": "HTTP 500"});
    check("StopFailure", unknown, Failed, "HTTP 500");
    check("stop", json!({"status": "error"}), Failed, "Stopped with an error");
    let busy = kind_of("Stop", json!({"background_tasks": [{}, {}]}));
    assert!(matches!(busy, Stopped { background_tasks: 2, .. }));
}

#[test]
fn events_that_need_nobody_say_how_the_session_moved_on() {
    for (name, fields, expected) in [
        ("UserPromptSubmit", json!({}), Prompted),
        ("BeforeAgent", json!({}), Prompted),
        ("Interrupt", json!({}), Interrupted),
        ("stop", json!({"status": "aborted"}), Interrupted),
        ("PostToolUseFailure", json!({"is_interrupt": true}), Interrupted),
        ("SessionEnd", json!({}), SessionEnded),
        ("SubagentStop", json!({}), SubagentEnded),
        ("Stop", json!({"agent_id": "s"}), Other),
        ("UserPromptSubmit", json!({"agent_id": "s"}), Other),
        ("PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "ls"}}), Other),
        ("InventedTomorrow", json!({}), Other),
    ] {
        assert_eq!(kind_of(name, fields), expected, "{name}");
    }
}

#[test]
fn codex_reports_one_turn_alike_through_hooks_and_notify() {
    let hook = json!({"hook_event_name": "Stop", "session_id": "s", "turn_id": "t", "cwd": "/api",
        "last_assistant_message": "Ready."});
    let notify = json!({"type": "agent-turn-complete", "thread-id": "s", "turn-id": "t", "cwd": "/api",
        "last-assistant-message": "Ready."});
    let kind = Stopped {
        reason: Done,
        subject: Subject::Text("Ready.".into()),
        turn: Some("t".into()),
        background_tasks: 0,
    };
    let expected = AgentEvent {
        client: "codex".into(),
        session: "s".into(),
        folder: Some("/api".into()),
        kind,
        details: Details::default(),
    };
    assert_eq!(event(&hook, None), expected);
    assert_eq!(event(&notify, None), expected);
}

#[test]
fn cursors_event_is_the_same_through_either_hooks_file() {
    for (own, claudes) in [("stop", "Stop"), ("beforeSubmitPrompt", "UserPromptSubmit")] {
        let mut payload = json!({"hook_event_name": own, "conversation_id": "c", "generation_id": "g",
            "cursor_version": "3.0", "workspace_roots": ["/c:/app"], "status": "completed"});
        let direct = event(&payload, Some("cursor"));
        assert_eq!((&*direct.client, direct.folder.as_deref()), ("cursor", Some("c:/app")));
        assert_eq!(event(&payload, Some("claude-code")), direct);
        payload["hook_event_name"] = claudes.into();
        payload["session_id"] = "other".into();
        assert_eq!(event(&payload, Some("claude-code")), direct);
    }
}

#[test]
fn the_argument_names_the_agent_and_without_one_the_payload_does() {
    for (name, mut payload, argument, client) in [
        ("AfterAgent", json!({}), None, "gemini"),
        ("AfterAgent", json!({}), Some("codex"), "codex"),
        ("Stop", json!({"turn_id": "1"}), Some("qwen"), "qwen"),
        ("Stop", json!({"turn_id": "1"}), Some("claude"), "claude-code"),
        ("Stop", json!({"session_id": "s"}), Some("KIRO"), "kiro"),
        ("Stop", json!({"session_id": "s"}), Some(""), "claude-code"),
        ("SessionEnd", json!({"session_id": "s", "timestamp": "t"}), None, "gemini"),
        ("SessionEnd", json!({"transcript_path": "/s/rollout-1.jsonl"}), None, "codex"),
        ("stop", json!({"cwd": "/app"}), None, "kiro"),
        ("Stop", json!({}), None, "agent"),
    ] {
        payload["hook_event_name"] = name.into();
        assert_eq!(event(&payload, argument).client, client, "{payload}");
    }
}

#[test]
fn an_agent_is_called_by_its_label_and_an_unknown_one_by_its_name() {
    assert_eq!(label_for("CLAUDE-code"), "Claude Code");
    assert_eq!(label_for("Visual Studio Code"), "VS Code");
    assert_eq!(label_for("my\nagent"), "my agent");
}

#[test]
fn capabilities_read_as_a_sentence() {
    for (id, expected) in [
        ("claude-code", "Reports approvals, questions, failures and finished turns."),
        ("amp", "Reports approvals, failures and finished turns, but no questions."),
        ("cursor", "Reports failures and finished turns, but no approvals."),
        ("devin", "Reports approvals, questions and finished turns, but no failures."),
    ] {
        assert_eq!(find(id).unwrap().capabilities.sentence(), expected);
    }
}

#[test]
fn an_event_reads_alike_however_it_was_encoded() {
    let text = "{\r\n\"hook_event_name\": \"Stop\", \"last_assistant_message\": \"완료\"}\r\n";
    let clean = parse(text.as_bytes(), None).unwrap();
    for encoding in [Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
        assert_eq!(parse(&encoding.encode(text), None).unwrap(), clean);
    }
    let damaged = b"{\"hook_event_name\": \"Stop\", \"cwd\": \"\xff\", \"last_assistant_message\": \"ok \\ud83d\"}";
    assert_eq!(alert(&parse(damaged, None).unwrap().kind), Some((Done, "ok")));
}

#[test]
fn what_is_no_event_is_refused_without_being_quoted() {
    assert_eq!(parse(b" \n", None), Err(NotAnEvent::Empty));
    assert_eq!(parse(b"{}", None), Err(NotAnEvent::Unnamed));
    for input in ["\"hunter\"", "hunter", "[\"hunter\"]", "{\"hunter\": "] {
        let error = parse(input.as_bytes(), None).unwrap_err();
        assert!(
            matches!(error, NotAnEvent::NotJson { .. }) && !error.to_string().contains("hunter")
        );
    }
}

#[test]
fn huge_and_deep_events_give_small_ones() {
    let huge = "*a [`".repeat(1 << 18);
    let fields = json!({"hook_event_name": "Stop", "session_id": huge, "cwd": huge, "last_assistant_message": huge});
    let size = format!("{:?}", event(&fields, None)).len();
    assert!(size < crate::model::REQUEST_LIMIT + 1000);

    let nest = "[".repeat(100_000) + &"]".repeat(100_000);
    let deep = format!(
        r#"{{"hook_event_name": "PermissionRequest", "tool_name": "T", "tool_input": {nest}}}"#
    );
    assert_eq!(alert(&parse(deep.as_bytes(), None).unwrap().kind), Some((Approval, "Use T")));
}

/// Text made of the pieces that the Markdown and credential scanners react to.
fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = "*¦**¦_¦~~¦`¦```¦[¦](¦)¦![¦<http¦>¦\\¦#¦-¦|¦ ¦\n¦\"¦'¦=¦:¦://¦@¦$¦.¦é¦👩‍💻¦\u{1b}[¦\0¦a¦1¦token¦\
        --password¦Authorization¦Bearer¦mysql¦-p¦-u¦KEY-----¦-----END¦END¦ghp_0000aaaa0000";
    let piece = proptest::sample::select(pieces.split('¦').collect::<Vec<_>>());
    proptest::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_message_that_can_be_shown(text in tricky_text()) {
        for kind in [
            kind_of("Stop", json!({"last_assistant_message": text})),
            tool("PermissionRequest", "Bash", json!({"command": text})),
        ] {
            let (_, message) = alert(&kind).unwrap();
            prop_assert!(!message.trim().is_empty() && message.chars().count() <= crate::model::REQUEST_LIMIT);
            prop_assert_eq!(text::printable(message), message);
        }
    }

    #[test]
    fn a_password_stays_hidden_wherever_the_text_is_cut(padding in 0..400_usize, text in tricky_text()) {
        let command = format!("{} psql x://me:ZZZZZZZZ@db {text}", "a".repeat(padding));
        let request = tool("PermissionRequest", "Bash", json!({"command": command}));
        prop_assert!(!alert(&request).unwrap().1.contains('Z'));
    }

    #[test]
    fn a_damaged_event_is_refused_or_crosses_the_socket_intact(
        damage in proptest::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut bytes = br#"{"hook_event_name": "PermissionRequest", "workspace_roots": ["/c:/a"],
            "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "a \u00e9 b"}}"#.to_vec();
        for (index, byte) in damage {
            *index.get_mut(&mut bytes) = byte;
        }
        if let Ok(AgentEvent { kind, details, .. }) = parse(&bytes, None) {
            let sent = (kind, details);
            prop_assert_eq!(serde_json::from_value::<(EventKind, Details)>(json!(sent)).unwrap(), sent);
        }
    }
}

#[test]
fn opencode_2_tells_a_usage_limit_from_a_busy_server() {
    for (kind, has_reset) in [("provider.go-limit", true), ("provider.rate-limit", false)] {
        let error = json!({"type": kind, "retryAfterMs": 7_200_000});
        let event = json!({"type": "session.execution.failed", "data": {"error": error}});
        let kind = parse(event.to_string().as_bytes(), Some("opencode")).unwrap().kind;
        let is_limit = matches!(kind, EventKind::Stopped { subject: Subject::Limit(it), .. } if it.resets.is_some());
        assert_eq!(is_limit, has_reset);
    }
}
