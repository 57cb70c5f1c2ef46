//! Codex.
//!
//! Its daemon would push each thread's state, but whoever connects is named in the User-Agent of
//! all its later requests, and is sent its subagents' approvals. So only its files are read.

use std::path::Path;
use std::time::Duration;

use crate::agents::agent::{Agent, Capabilities, Match, Proof, StateReaders};
use crate::agents::claude_format as format;
use crate::agents::install::{
    ConfigEntry, ConfigFile, Format, Hook, HookState, Hooks, Layout, McpServer, USUAL_SERVER,
};
use crate::agents::payload::{self, Payload};
use crate::agents::switch::{Off, Part, Switch};
use crate::agents::tool_use::ToolUse;
use crate::agents::{message, running};
use crate::model::{
    AgentEvent, Details, Dialog, EventKind, Fact, Limit, Mode, Process, Reason, RequestId,
};

/// The event that the `notify` setting sends, which is older than hooks.
const NOTIFY_EVENT: &str = "agent-turn-complete";

pub const AGENT: Agent = Agent {
    id: "codex",
    label: "Codex",
    capabilities: Capabilities::ALL,
    proof: Proof::Run("0.177.3"),
    steps: &["In Codex, run /hooks and trust Deskpoke's hooks: until then it skips them."],
    mcp_names: &["codex-mcp-client"],
    program: Some("codex"),
    config_dirs: |env| vec![env.folder_in("CODEX_HOME").unwrap_or(env.home.join(".codex"))],
    install: |_, dir| {
        let server = McpServer { parent: |_| &["mcp_servers"], ..USUAL_SERVER };
        let allow = &["mcp_servers", "deskpoke", "tools", "poke", "approval_mode"];
        let hooks = || {
            let state = HookState::ByPosition("config.toml");
            let hooks = ConfigEntry::Hooks(Hooks { state, ..AGENT.hooks_in(Layout::Groups) });
            // It warns if both files have hooks.
            ConfigEntry::OneOf(Box::new(hooks))
        };
        let entries =
            [ConfigEntry::Server(server), ConfigEntry::Setting(allow, "approve"), hooks()];
        vec![
            ConfigFile::new(dir.join("config.toml"), Format::Toml, entries),
            ConfigFile::json(dir.join("hooks.json"), [hooks()]),
        ]
    },
    hooks: HOOKS,
    switches: |_, dir| vec![(dir.join("config.toml"), SWITCHES)],
    recognize: |payload| {
        let is_own = payload.text("turn_id").is_some()
            || payload.event_name() == NOTIFY_EVENT
            || format::transcript(payload).contains("/rollout-");
        if is_own { Match::Certain } else { Match::No }
    },
    session_fields: &["session_id", "thread-id"],
    details,
    inspect,
    state: StateReaders {
        line: Some(log_line),
        title: Some(title),
        fails_silently: true,
        keeps_log_open: true,
        ..StateReaders::NONE
    },
    discovery: Some(running::codex::DISCOVERY),
    ..Agent::BASE
};

const SWITCHES: &[Switch] = &[
    Part::Hooks.off(&["features", "hooks"], Off::False),
    Part::Hooks.off(&["features", "codex_hooks"], Off::False),
    Part::Poke.off(&["mcp_servers", "deskpoke", "disabled_tools"], Off::Lists(&["poke"])),
    Part::Poke.off(&["mcp_servers", "deskpoke", "enabled_tools"], Off::Omits("poke")),
];

const HOOKS: &[Hook] = &[
    Hook::on("PermissionRequest", format::permission_request),
    Hook { matcher: Some("request_user_input"), ..Hook::on("PreToolUse", format::question) },
    Hook::on("Stop", format::stop),
    Hook::on("UserPromptSubmit", format::prompt),
    Hook::on("PostToolUse", format::tool_end),
    Hook::on("SubagentStart", |_| EventKind::SubagentStarted),
    Hook::on("SubagentStop", |_| EventKind::SubagentEnded),
    // Codex warns about a longer timeout on these two.
    Hook { timeout_seconds: 3, ..Hook::on("Interrupt", format::interrupt) },
    Hook { timeout_seconds: 3, ..Hook::on("SessionEnd", format::session_end) },
    Hook { is_registered: false, ..Hook::on(NOTIFY_EVENT, format::stop) },
];

fn details(payload: &Payload, details: &mut Details) {
    format::details(payload, details);
    // Codex names a conversation in a hidden thread, whose end `notify` reports too.
    let mut prompts = payload.list("input-messages").into_iter().filter_map(payload::text);
    if prompts.next().is_some_and(|it| it.starts_with("Generate a concise, single-line task title"))
    {
        details.mode = Mode::Ignored;
    }
}

fn inspect(event: &mut AgentEvent, agent: Option<Process>) {
    let arguments = agent.map(Process::arguments).unwrap_or_default();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    // After an option, such a word may be its value.
    let is_one_shot =
        |pair: &[String]| !pair[0].starts_with('-') && ["exec", "e", "review"].contains(&&*pair[1]);
    let details = &mut event.details;
    let mut folders = details.sources.log.iter().flat_map(|log| log.ancestors());
    let home =
        folders.find(|it| it.ends_with("sessions")).and_then(Path::parent).map(Path::to_owned);
    details.sources.names = home.as_ref().map(|home| home.join("session_index.jsonl"));
    if has("app-server") && has("--listen") {
        details.sources.shared_in = event.folder.as_deref().map(Path::new).map(|folder| {
            home.map_or(folder.into(), |home| running::codex::terminal_folder(&home, folder))
        });
        details.resume_command = Some(message::line(&format!("codex resume {}", event.session)));
    } else if arguments.windows(2).any(is_one_shot) && details.mode == Mode::Interactive {
        details.mode = Mode::Headless;
    }
}

fn log_line(line: &Payload, session: &str) -> Vec<Fact> {
    if let Some(name) = line.text("thread_name") {
        return Vec::from_iter(line.is("id", session).then(|| Fact::Name(message::line(&name))));
    }
    let entry = line.object("payload");
    if line.is("type", "turn_context") {
        return vec![Fact::AutoReview(entry.is("approvals_reviewer", "auto_review"))];
    }
    let (item, call) = (entry.object("item"), entry.id(&["call_id"]));
    match entry.text("type").unwrap_or_default().as_str() {
        "task_started" => {
            let start = match entry.object("turn_attribution").text("turn_trigger").as_deref() {
                None | Some("user") => Fact::InPlaceOfHook(EventKind::Prompted),
                // As for `/goal`, which fires no hook.
                Some(_) => Fact::Event(EventKind::Woken),
            };
            vec![start, Fact::Busy(true)]
        }
        "task_complete" => {
            Vec::from_iter(turn_end(&entry).map(Fact::Event).into_iter().chain([Fact::Busy(false)]))
        }
        "turn_aborted" => vec![Fact::InPlaceOfHook(EventKind::Interrupted), Fact::Busy(false)],
        "token_count" => {
            let windows = ["primary", "secondary"].map(|it| entry.object("rate_limits").object(it));
            let full = windows.iter().filter(|it| it.number("used_percent") >= Some(100.0));
            vec![Fact::Resets(
                full.filter_map(|it| it.time("resets_at", Duration::from_secs(1))).max(),
            )]
        }
        "function_call" | "custom_tool_call" => Vec::from_iter(
            call.map(|id| logged_call(&entry, id)).into_iter().chain([Fact::Busy(true)]),
        ),
        "function_call_output" | "custom_tool_call_output" => {
            Vec::from_iter(call.map(RequestId).map(Fact::CallEnded))
        }
        // The turn will end with "Implement this plan?" on the screen.
        "item_completed" if item.is("type", "Plan") => {
            let plan = ToolUse::Plan(item.text("text")).subject();
            vec![Fact::Event(format::stopped(&entry, Reason::Approval, plan, 0))]
        }
        // A hook names the review's own log, where its end is that of any turn.
        "item_completed" if item.has("review_output") => {
            let verdict = item.object("review_output").text("overall_explanation");
            vec![Fact::InPlaceOfHook(format::done(&entry, verdict))]
        }
        _ => Vec::new(),
    }
}

/// No hook tells of a failure, nor of the end of `/review`.
fn turn_end(entry: &Payload) -> Option<EventKind> {
    let error = entry.object("error");
    if error.is("codex_error_info", "usage_limit_exceeded") {
        return Some(EventKind::limited(Limit::default()));
    } else if entry.has("error") {
        let subject = format::api_error(&error.text("message").unwrap_or_default());
        return Some(format::stopped(entry, Reason::Failed, subject, 0));
    }
    let reply = entry.text("last_agent_message")?;
    let verdict = Payload::parse(&reply).ok().and_then(|review| review.text("overall_explanation"));
    Some(format::done(entry, verdict.or(Some(reply))))
}

/// The log does not say whether the person is asked.
fn logged_call(entry: &Payload, id: String) -> Fact {
    let name = entry.text("name").unwrap_or_default();
    let input = entry.first_text(&["arguments", "input"]).unwrap_or_default();
    let arguments = Payload::parse(&input).unwrap_or_default();
    match name.as_str() {
        // It always asks, and no hook fires.
        "request_permissions" => {
            let (name, subject) = ("Wider permissions".into(), arguments.text("reason"));
            Fact::Event(ToolUse::Tool { name, subject, input: 0 }.request_with(Some(RequestId(id))))
        }
        "apply_patch" => ToolUse::Patch(input).logged(id, false),
        _ => {
            let patch =
                arguments.text("cmd").filter(|command| command.starts_with("apply_patch <<"));
            let is_escalated = arguments.is("sandbox_permissions", "require_escalated");
            patch
                .map_or_else(|| ToolUse::named(&name, &input), ToolUse::Patch)
                .logged(id, is_escalated || name == "request_user_input")
        }
    }
}

/// As in `[ ! ] Action Required | THREAD | PROJECT`. While it works, a spinner of Braille dots leads.
fn title(title: &str) -> Vec<Fact> {
    if title.split(" | ").next().is_some_and(|first| first.ends_with("] Action Required")) {
        vec![Fact::Dialog(Dialog::Open(Some(Reason::Input)))]
    } else if title.starts_with(|first| ('\u{2800}'..='\u{28ff}').contains(&first)) {
        vec![Fact::Dialog(Dialog::Closed)]
    } else {
        Vec::new()
    }
}
