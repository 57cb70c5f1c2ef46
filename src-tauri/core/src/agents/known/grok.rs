//! Grok Build. It also runs the hooks in Claude Code's and Cursor's settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::agents::agent::{Agent, Capabilities, Match, Proof, StateReaders};
use crate::agents::claude_format as format;
use crate::agents::install::{
    ConfigEntry, ConfigFile, Format, Hook, Layout, McpServer, USUAL_SERVER,
};
use crate::agents::message;
use crate::agents::payload::Payload;
use crate::agents::running::has_argument;
use crate::agents::switch::{Off, Part, Switch, paths_in};
use crate::agents::tool_use::ToolUse;
use crate::model::{AgentEvent, Details, EventKind, Mode, Process, Reason, RequestId, Subject};
use crate::util::tail::Tail;

pub const AGENT: Agent = Agent {
    id: "grok",
    label: "Grok Build",
    capabilities: Capabilities::ALL,
    proof: Proof::Run("1.0.41"),
    steps: &["If Grok Build asks before it calls poke, allow that for good."],
    mcp_names: &["grok-shell-deskpoke"],
    program: Some("grok"),
    config_dirs: |env| vec![env.folder_in("GROK_HOME").unwrap_or(env.home.join(".grok"))],
    install: |_, dir| {
        let server = McpServer { parent: |_| &["mcp_servers"], ..USUAL_SERVER };
        // A new list would make it ignore the person's `permission.rules`, also those that deny.
        let allow = ConfigEntry::ListedIfListExists(&["permission", "allow"], POKE.into());
        let hooks = ConfigEntry::Hooks(AGENT.hooks_in(Layout::Groups));
        vec![
            ConfigFile::new(
                dir.join("config.toml"),
                Format::Toml,
                [ConfigEntry::Server(server), allow],
            ),
            ConfigFile::json(dir.join("hooks").join("deskpoke.json"), [hooks]),
        ]
    },
    hooks: HOOKS,
    switches: |_, dir| vec![(dir.join("config.toml"), SWITCHES)],
    recognize: |payload| {
        let is_own = payload.has("hookEventName") && payload.has("workspaceRoot");
        if is_own { Match::Overrules } else { Match::No }
    },
    session_fields: &["sessionId"],
    working_dir: |payload| payload.text("workspaceRoot"),
    details,
    inspect,
    // The app needs no line of the log: its growth shows progress, and a command that runs, a yes.
    state: StateReaders { line: Some(|_, _| Vec::new()), ..StateReaders::NONE },
    ..Agent::BASE
};

const POKE: &str = "MCPTool(deskpoke__poke)";
/// A call is in the log this soon before the hook that asks about it. An older one is running.
const ASKED_WITHIN: Duration = Duration::from_secs(5);

const SWITCHES: &[Switch] = &[
    Part::Server
        .off(&["disabled_mcp_servers"], Off::Lists(&["deskpoke"]))
        .recorded_at(&["disabled_mcp_servers", "deskpoke"]),
    Part::Poke.off(&["permission", "deny"], Off::Lists(&[POKE, "mcp__deskpoke__poke"])),
];

const HOOKS: &[Hook] = &[
    Hook::on("Notification", notification),
    Hook { matcher: Some("ask_user_question"), ..Hook::on("PreToolUse", question) },
    Hook::on("Stop", stop),
    Hook::on("StopFailure", format::failure),
    Hook::on("StopCancelled", cancelled),
    Hook::on("UserPromptSubmit", prompt),
    Hook::on("PostToolUse", tool_end),
    Hook::on("PostToolUseFailure", tool_end),
    Hook::on("SessionEnd", format::session_end),
    Hook::on("SessionStart", |_| EventKind::Other),
];

fn details(payload: &Payload, details: &mut Details) {
    format::details(payload, details);
    details.turn = payload.id(&["promptId"]);
    // A subagent has a session of its own. Its notifications do not say so.
    if payload.has("subagentType") {
        (details.subagent, details.turn) = (payload.id(&["sessionId"]), None);
    } else if payload.has("notificationType") && notification(payload) == EventKind::Other {
        details.mode = Mode::Ignored;
    }
}

fn notification(payload: &Payload) -> EventKind {
    match payload.text("notificationType").as_deref() {
        Some("permission_prompt") => format::asked(payload, Reason::Approval),
        Some("elicitation_dialog") => {
            EventKind::Echoed { reason: Reason::Input, subject: Subject::Unknown }
        }
        // It comes a minute after any end of a turn, also after those that no event reports.
        Some("idle_prompt") => EventKind::Idle,
        _ => EventKind::Other,
    }
}

fn call_id(payload: &Payload) -> Option<RequestId> {
    payload.id(&["toolUseId", "toolCallId"]).map(RequestId)
}

fn question(payload: &Payload) -> EventKind {
    match ToolUse::under(payload, "toolName", "toolInput") {
        question @ ToolUse::Questions(_) => question.request_with(call_id(payload)),
        _ => EventKind::Other,
    }
}

fn tool_end(payload: &Payload) -> EventKind {
    EventKind::ToolEnded { call: call_id(payload) }
}

fn prompt(payload: &Payload) -> EventKind {
    // How it wakes itself when a background task has ended.
    let is_typed = !payload.text("prompt").is_some_and(|it| it.starts_with("<system-reminder>"));
    if is_typed { EventKind::Prompted } else { EventKind::Woken }
}

fn stop(payload: &Payload) -> EventKind {
    // It stops once more as the session ends.
    if payload.has("reason") && !payload.is("reason", "end_turn") {
        return EventKind::Other;
    }
    format::stop(payload)
}

/// By Ctrl+C or a No, or by the agent itself, as at `--max-turns`.
fn cancelled(payload: &Payload) -> EventKind {
    if !payload.is("cancelledBy", "runtime") {
        return EventKind::Interrupted;
    }
    let why = payload.text("reason").and_then(|code| message::literal(&code.replace('_', " ")));
    format::stopped(payload, Reason::Failed, why.map(Subject::Error).unwrap_or_default(), 0)
}

fn inspect(event: &mut AgentEvent, agent: Option<Process>) {
    let flags = ["-p", "--single", "--prompt-file", "--prompt-json"];
    if agent.is_some_and(|it| has_argument(it, &flags)) && event.details.mode != Mode::Ignored {
        event.details.mode = Mode::Headless;
    }
    let log = event.details.sources.log.clone();
    if event.details.subagent.is_some() {
        join_parent(event, log.as_deref().and_then(parent_of));
    } else if matches!(event.kind, EventKind::Asked { call: None, .. })
        && let Some((request, subagent)) = log.as_deref().and_then(asked_call)
    {
        (event.kind, event.details.subagent) = (request, subagent);
    }
}

/// A subagent's requests come as its parent's, so their ends must too. Its turns are not the person's.
fn join_parent(event: &mut AgentEvent, parent: Option<String>) {
    match parent {
        Some(parent) => event.session = parent,
        None => event.details.mode = Mode::Ignored,
    }
    event.details.sources.log = None;
    event.kind = match event.kind.clone() {
        EventKind::Stopped { .. } | EventKind::Interrupted | EventKind::SessionEnded => {
            EventKind::SubagentEnded
        }
        kind @ EventKind::ToolEnded { .. } => kind,
        _ => EventKind::Other,
    };
}

/// A project's sessions have their folders side by side, and each names its own in `subagents`.
fn parent_of(log: &Path) -> Option<String> {
    let (folder, id) = (log.parent()?, session_of(log)?);
    let parent = paths_in(folder.parent()?).find(|it| it.join("subagents").join(&id).exists())?;
    Some(parent.file_name()?.to_str()?.into())
}

fn session_of(log: &Path) -> Option<String> {
    Some(log.parent()?.file_name()?.to_str()?.into())
}

/// A request names no call. It is the one that the session, or a subagent of it, has just logged.
fn asked_call(own: &Path) -> Option<(EventKind, Option<String>)> {
    let folder = own.parent()?;
    let log_of =
        |entry: PathBuf| Some(folder.with_file_name(entry.file_name()?).join(own.file_name()?));
    let logs = paths_in(&folder.join("subagents")).filter_map(log_of).chain([own.into()]);
    let age =
        |log: &Path| Some(log.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default());
    let fresh = logs.filter_map(|log| Some((age(&log).filter(|it| *it < ASKED_WITHIN)?, log)));
    let calls = fresh.filter_map(|(age, log)| Some((age, last_call(&log)?, log)));
    let (_, request, log) = calls.min_by_key(|(age, ..)| *age)?;
    Some((request, session_of(&log).filter(|_| log != own)))
}

/// The request for the log's last call, unless the log says more of any call after that.
fn last_call(log: &Path) -> Option<EventKind> {
    let mut request = None;
    Tail::at_end().read(log, |line| {
        let line = Payload::parse(line.text()).unwrap_or_default();
        let update = line.object("params").object("update");
        if update.has("toolCallId") {
            let call = ToolUse::under(&update, "title", "rawInput");
            let is_new = update.is("sessionUpdate", "tool_call");
            request = is_new.then(|| call.request_with(call_id(&update)));
        }
    });
    request
}
