//! GitHub Copilot CLI, and the same agent as VS Code runs it through the Copilot SDK.
//!
//! `PreToolUse` is never registered: if that hook cannot run, the tool is denied.

use std::env;
use std::path::{Path, PathBuf};

use super::vscode;
use crate::agents::agent::{Agent, Capabilities, Proof, StateReaders};
use crate::agents::install::{ConfigEntry, ConfigFile, Hook, Layout, USUAL_SERVER};
use crate::agents::payload::Payload;
use crate::agents::switch::{Off, Part, Switch};
use crate::agents::tool_use::ToolUse;
use crate::agents::{claude_format as format, folder_name, running, status_text, variable};
use crate::model::{AgentEvent, EventKind, Fact, Mode, Process, Reason, RequestId};

pub const AGENT: Agent = Agent {
    id: "copilot",
    label: "Copilot CLI",
    capabilities: Capabilities::ALL,
    proof: Proof::Run("1.0.102"),
    steps: &["When Copilot CLI asks before it calls poke, allow that for good."],
    aliases: &["copilot-cli"],
    mcp_names: &["copilot-cli", "github-copilot-developer"],
    program: Some("copilot"),
    config_dirs: |env| vec![env.folder_in("COPILOT_HOME").unwrap_or(env.home.join(".copilot"))],
    // VS Code's hooks are there too.
    own_files: Some(&["config.json", "settings.json", "session-state"]),
    install: |_, dir| {
        vec![
            ConfigFile::json(dir.join("mcp-config.json"), [ConfigEntry::Server(USUAL_SERVER)]),
            hooks_file(dir),
        ]
    },
    hooks: HOOKS,
    switches: |_, dir| {
        let settings = ["settings.json", "config.json", "hooks/deskpoke.json"]
            .map(|file| (dir.join(file), SWITCHES));
        [&settings[..], &[(dir.join("mcp-config.json"), TOOL_SWITCHES)]].concat()
    },
    session_fields: &["session_id", "sessionId"],
    details: |payload, details| {
        details.is_repeat = payload.is_true("stop_hook_active");
        // A subagent's events have its own session id, except for its requests.
        if payload.has("parent_agent_id") {
            details.mode = Mode::Ignored;
        }
    },
    inspect,
    state: StateReaders { line: Some(log_line), fails_silently: true, ..StateReaders::NONE },
    discovery: Some(running::copilot::DISCOVERY),
    ..Agent::BASE
};

const SWITCHES: &[Switch] = &[
    Part::Hooks.off(&["disableAllHooks"], Off::True),
    Part::Server
        .off(&["disabledMcpServers"], Off::Lists(&["deskpoke"]))
        .recorded_at(&["disabledMcpServers", "deskpoke"]),
];

const TOOL_SWITCHES: &[Switch] =
    &[Part::Poke.off(&["mcpServers", "deskpoke", "tools"], Off::Omits("poke"))];

/// With a capital letter, an event's name asks for a payload in Claude Code's format.
const HOOKS: &[Hook] = &[
    Hook::on("Notification", notification),
    Hook::on("Stop", format::stop),
    Hook::on("ErrorOccurred", error),
    Hook::on("UserPromptSubmit", format::prompt),
    Hook::on("PostToolUse", format::tool_end),
    Hook::on("PostToolUseFailure", format::tool_end),
    Hook::on("SessionEnd", session_end),
];

/// VS Code reads this file too.
pub fn hooks_file(dir: &Path) -> ConfigFile {
    let entries = [
        ConfigEntry::Required("version", 1.into()),
        ConfigEntry::Hooks(AGENT.hooks_in(Layout::TypedLists)),
    ];
    ConfigFile {
        is_shared: true,
        ..ConfigFile::json(dir.join("hooks").join("deskpoke.json"), entries)
    }
}

fn notification(payload: &Payload) -> EventKind {
    let text = payload.text("message").unwrap_or_default();
    match (payload.text("notification_type").as_deref(), text.strip_prefix("Run command: ")) {
        (Some("permission_prompt"), Some(command)) => {
            ToolUse::Command(command.into()).request(payload)
        }
        (Some("permission_prompt"), None) => format::asked(payload, Reason::Approval),
        (Some("elicitation_dialog"), _) => ToolUse::Questions(Vec::new()).request(payload),
        _ => EventKind::Other,
    }
}

fn error(payload: &Payload) -> EventKind {
    // An error that ends the turn is called recoverable too.
    if payload.is_true("recoverable") && !payload.is("error_context", "model_call") {
        return EventKind::Other;
    }
    format::failed(payload.object("error").text("message"))
}

/// Under the SDK it comes at the end of every turn, and before the log has that turn's failure.
fn session_end(payload: &Payload) -> EventKind {
    match payload.text("reason").as_deref() {
        Some("complete" | "error" | "abort") => EventKind::Idle,
        _ => format::session_end(payload),
    }
}

fn inspect(event: &mut AgentEvent, agent: Option<Process>) {
    format::headless_if_prompted(event, agent);
    if event.kind == EventKind::Idle && event.details.mode == Mode::Headless {
        event.kind = EventKind::SessionEnded;
    }
    let log = event.details.sources.log.take().or_else(|| log_of(&event.session));
    // The log is made after the first prompt's hook. A later hook could miss its first request.
    event.details.sources.log = log.filter(|log| log.parent().is_some_and(Path::is_dir));
    let Some(log) = &event.details.sources.log else { return };
    if status_text(&log.with_file_name("workspace.yaml")).is_some_and(|it| is_vs_codes(&it)) {
        event.client = vscode::AGENT.id.into();
    }
    event.details.reports_answers = true;
    event.kind = match event.kind.clone() {
        // The log repeats the request with the id that its answer will have.
        EventKind::Asked { reason, subject, .. } => EventKind::Echoed { reason, subject },
        // The hook also fires for an error after which it tries again. The log has only the last.
        EventKind::Stopped { reason: Reason::Failed, .. } => EventKind::Other,
        kind => kind,
    };
}

/// `workspace` is what the session's folder says of it, in YAML.
fn is_vs_codes(workspace: &str) -> bool {
    workspace.lines().any(|line| line == "client_name: vscode-agent-host")
}

fn log_of(session: &str) -> Option<PathBuf> {
    let folder = variable("COPILOT_HOME").map(PathBuf::from);
    let folder = folder.or_else(|| Some(env::home_dir()?.join(".copilot")))?;
    Some(folder.join("session-state").join(folder_name(session)?).join("events.jsonl"))
}

/// No hook tells of a No or of Esc, and a yes shows only once the call has ended.
pub fn log_line(line: &Payload, _: &str) -> Vec<Fact> {
    let data = line.object("data");
    let call = data.id(&["requestId"]).map(RequestId);
    vec![Fact::Event(match line.event_name().as_str() {
        "permission.requested" if !data.is_true("resolvedByHook") => {
            requested(&data.object("permissionRequest")).request_with(call)
        }
        // The log can be behind the hook that ends the turn, so this must not begin one.
        "permission.completed" => return Vec::from_iter(call.map(Fact::CallEnded)),
        // Under the SDK no hook tells of a question.
        "tool.execution_start" if data.is("toolName", "ask_user") => {
            let call = data.id(&["toolCallId"]).map(RequestId);
            ToolUse::under(&data, "toolName", "arguments").request_with(call)
        }
        "tool.execution_complete" => {
            return Vec::from_iter(data.id(&["toolCallId"]).map(RequestId).map(Fact::CallEnded));
        }
        _ if line.has("agentId") => return Vec::new(),
        "abort" => EventKind::Interrupted,
        "session.error" => format::failed(data.text("message")),
        _ => return Vec::from_iter(in_place_of_hook(line, &data)),
    })]
}

fn in_place_of_hook(line: &Payload, data: &Payload) -> Option<Fact> {
    Some(match line.event_name().as_str() {
        "user.message" => Fact::InPlaceOfHook(EventKind::Prompted),
        "assistant.message" if data.count("toolRequests") == 0 => {
            Fact::InPlaceOfHook(format::done(line, Some(data.text("content")?)))
        }
        "tool.execution_start" => {
            let tool_use = ToolUse::under(data, "toolName", "arguments");
            tool_use.logged(data.id(&["toolCallId"])?, false)
        }
        _ => return None,
    })
}

fn requested(request: &Payload) -> ToolUse {
    let subject = request.first_text(&["fileName", "path", "url"]);
    match (request.text("fullCommandText"), request.first_text(&["toolName", "kind"])) {
        (Some(command), _) => ToolUse::Command(command),
        (None, Some(name)) => ToolUse::Tool { name, subject, input: 0 },
        (None, None) => ToolUse::Unknown,
    }
}
