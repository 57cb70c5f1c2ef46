//! Claude Code.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use super::devin;
use crate::agents::agent::{Agent, Capabilities, Match, Proof, StateReaders};
use crate::agents::claude_format as format;
use crate::agents::environment::Environment;
use crate::agents::install::{ConfigEntry, ConfigFile, Hook, Layout, McpServer, USUAL_SERVER};
use crate::agents::payload::Payload;
use crate::agents::switch::{Off, Part, Switch, matches, texts};
use crate::agents::tool_use::ToolUse;
use crate::agents::version::Version;
use crate::agents::{has_outer_agent, message, running, variable};
use crate::model::{AgentEvent, Dialog, EventKind, Fact, Limit, Mode, Process, Reason, RequestId};

pub const AGENT: Agent = Agent {
    id: "claude-code",
    label: "Claude Code",
    capabilities: Capabilities::ALL,
    proof: Proof::Run("2.1.358"),
    aliases: &["claude"],
    program: Some("claude"),
    config_dirs: |env| vec![env.folder_in("CLAUDE_CONFIG_DIR").unwrap_or(env.home.join(".claude"))],
    install: |env, dir| {
        let server = McpServer { transport: Some("stdio"), home: &["${HOME}"], ..USUAL_SERVER };
        let hooks = AGENT.hooks_in(Layout::Groups);
        let allow = ConfigEntry::Listed(&["permissions", "allow"], "mcp__deskpoke__poke".into());
        vec![
            ConfigFile::json(state_file(env), [ConfigEntry::Server(server)]),
            ConfigFile::json(dir.join("settings.json"), [ConfigEntry::Hooks(hooks), allow]),
        ]
    },
    hooks: HOOKS,
    switches: |env, dir| {
        vec![(dir.join("settings.json"), SWITCHES), (state_file(env), PROJECT_SWITCHES)]
    },
    recognize: |payload| match format::transcript(payload) {
        path if path.contains("/.claude/projects/") => Match::Certain,
        _ if format::fits(payload) && !payload.has("timestamp") => Match::Likely,
        _ => Match::No,
    },
    details: format::details,
    inspect,
    state: StateReaders { line: Some(log_line), status, ..StateReaders::NONE },
    discovery: Some(running::claude_code::DISCOVERY),
    ..Agent::BASE
};

const SWITCHES: &[Switch] = &[
    Part::Hooks.off(&["disableAllHooks"], Off::True),
    Part::Server
        .off(&["deniedMcpServers"], Off::When(names_deskpoke, "Take Deskpoke out of that list.")),
    Part::Server.off(
        &["allowedMcpServers"],
        Off::When(
            |list| list.is_array() && !names_deskpoke(list),
            r#"Add `{"serverName": "deskpoke"}` to that list."#,
        ),
    ),
    Part::Poke.off(&["permissions", "deny"], Off::Lists(&["mcp__deskpoke", "mcp__deskpoke__poke"])),
];

/// `/mcp` switches a server off for one project.
const PROJECT_SWITCHES: &[Switch] = &[Part::Server
    .off(&["projects", "*", "disabledMcpServers"], Off::Lists(&["deskpoke"]))
    .recorded_at(&["projects", "*", "disabledMcpServers", "deskpoke"])];

fn state_file(env: &Environment) -> PathBuf {
    env.folder_in("CLAUDE_CONFIG_DIR").unwrap_or(env.home.clone()).join(".claude.json")
}

fn names_deskpoke(servers: &serde_json::Value) -> bool {
    let runs_it = |word: &str| matches("*deskpoke", word) || matches("*deskpoke.exe", word);
    servers.as_array().into_iter().flatten().any(|server| {
        server["serverName"] == "deskpoke" || texts(&server["serverCommand"]).any(runs_it)
    })
}

/// From this version on it skips an event that it does not know. Before, it ignored the whole file.
const TOLERANT: Version = [2, 1, 101];

const HOOKS: &[Hook] = &[
    Hook::on("PermissionRequest", format::permission_request).since([2, 0, 45]),
    Hook { matcher: Some("AskUserQuestion"), ..Hook::on("PreToolUse", format::question) },
    Hook::on("Notification", format::notification),
    Hook::on("Stop", format::stop),
    Hook::on("StopFailure", format::failure).since([2, 1, 78]),
    Hook::on("UserPromptSubmit", format::prompt).since([1, 0, 54]),
    Hook::on("PostToolUse", format::tool_end),
    Hook::on("PostToolUseFailure", format::tool_failure).since([2, 0, 56]),
    Hook::on("SessionEnd", format::session_end).since([1, 0, 85]),
    Hook::on("SessionStart", |_| EventKind::Other).since([1, 0, 62]),
    Hook::on("Interrupt", format::interrupt).since(TOLERANT),
    Hook::on("PostToolBatch", format::batch_end).since(TOLERANT),
    Hook { is_registered: false, ..Hook::on("PermissionDenied", format::tool_end) },
];

fn inspect(event: &mut AgentEvent, agent: Option<Process>) {
    // Devin runs these hooks too. A Claude Code that it started would have a log here.
    let is_claudes = |log: &PathBuf| log.iter().any(|folder| folder == "projects");
    if devin::project().is_some() && !event.details.sources.log.as_ref().is_some_and(is_claudes) {
        return devin::inspect(event, agent);
    }
    join_lead(event, &agent.map(Process::arguments).unwrap_or_default());
    // An event's own folder follows the agent's `cd`.
    event.folder = variable("CLAUDE_PROJECT_DIR").or(event.folder.take());
    match variable("CLAUDE_CODE_ENTRYPOINT").unwrap_or_default().as_str() {
        "sdk-cli" => event.details.mode = Mode::Headless,
        entry if entry.starts_with("sdk-") && agent.is_some_and(has_outer_agent) => {
            event.details.mode = Mode::Ignored;
        }
        // A program that embeds the SDK shows its own dialogs, of which the file may not know.
        entry if entry.starts_with("sdk-") => {}
        _ => {
            let folder = variable("CLAUDE_CONFIG_DIR").map(PathBuf::from);
            let folder = folder.or_else(|| Some(env::home_dir()?.join(".claude")));
            event.details.sources.status = (folder.zip(agent))
                .map(|(folder, agent)| folder.join("sessions").join(format!("{}.json", agent.pid)));
        }
    }
}

/// A teammate in a pane of its own is a process with a session, and yet works for its lead.
fn join_lead(event: &mut AgentEvent, arguments: &[String]) {
    let value = |option| Some(arguments.windows(2).find(|pair| pair[0] == option)?[1].clone());
    let Some((lead, name)) = value("--parent-session-id").zip(value("--agent-id")) else { return };
    let is_own = event.details.subagent.is_none();
    (event.session, event.details.subagent) = (lead, Some(name));
    event.kind = match event.kind.clone() {
        EventKind::Other | EventKind::Prompted | EventKind::Woken if is_own => {
            EventKind::SubagentStarted
        }
        EventKind::Stopped { .. } | EventKind::Interrupted | EventKind::SessionEnded => {
            EventKind::SubagentEnded
        }
        EventKind::Echoed { reason: Reason::Done, .. } => EventKind::SubagentEnded,
        kind => kind,
    };
}

fn status(file: &Payload, session: &str) -> Vec<Fact> {
    if !file.is("sessionId", session) {
        return Vec::new();
    }
    let reason = match file.text("waitingFor").as_deref() {
        Some("permission prompt") => Some(Reason::Approval),
        Some("input needed") => Some(Reason::Input),
        _ => None,
    };
    let mut facts = match file.text("status").as_deref() {
        Some("waiting") => vec![Fact::Dialog(Dialog::Open(reason))],
        Some("busy") => vec![Fact::Dialog(Dialog::Closed), Fact::Busy(true)],
        // `shell` is idle beside a background shell.
        Some("idle" | "shell") => vec![Fact::Dialog(Dialog::Closed), Fact::Busy(false)],
        _ => Vec::new(),
    };
    facts.extend(file.text("name").map(|name| Fact::Name(message::line(&name))));
    if file.is("kind", "bg") {
        let command = file.id(&["jobId"]).map(|job| format!("claude attach {job}"));
        facts.push(Fact::Detached(message::line(command.as_deref().unwrap_or("claude agents"))));
    }
    facts
}

fn log_line(line: &Payload, _: &str) -> Vec<Fact> {
    let said = |words| line.text("content").is_some_and(|it| it.contains(words));
    match line.event_name().as_str() {
        _ if line.is_true("isSidechain") => Vec::new(),
        "user" => user_line(line),
        "assistant" => assistant_line(line),
        "call-started" => {
            Vec::from_iter(line.id(&["toolUseId"]).map(RequestId).map(Fact::CallEnded))
        }
        "system" if said("set to continue automatically") => vec![Fact::GoesOn(true)],
        "system" if said("Automatic continue cancelled") => vec![Fact::GoesOn(false)],
        _ => Vec::new(),
    }
}

fn user_line(line: &Payload) -> Vec<Fact> {
    if let Some(origin) = line.object("origin").text("kind") {
        let event = if origin == "human" { EventKind::Prompted } else { EventKind::Woken };
        return vec![Fact::InPlaceOfHook(event)];
    }
    let read = |block: Payload| match block.id(&["tool_use_id"]) {
        Some(id) => Some(Fact::CallEnded(RequestId(id))),
        // Older versions have no `Interrupt` hook.
        None => (block.text("text")?.starts_with("[Request interrupted by user"))
            .then_some(Fact::Event(EventKind::Interrupted)),
    };
    line.object("message").list("content").into_iter().map(Payload::of).filter_map(read).collect()
}

fn assistant_line(line: &Payload) -> Vec<Fact> {
    let message = line.object("message");
    // The hook calls a usage limit and a busy server by one name.
    if line.is("apiError", "usage_limit_reached") {
        let resets = line.object("quotaLimits").time("resetsAt", Duration::from_secs(1));
        return vec![Fact::Event(EventKind::limited(Limit { resets, goes_on: false }))];
    }
    let end = match format::reply(&message) {
        error if line.is_true("isApiErrorMessage") => Some(format::failed(error)),
        Some(reply) if message.is("stop_reason", "end_turn") => {
            Some(format::done(line, Some(reply)))
        }
        _ => None,
    };
    let call = |block: Payload| {
        let id = block.id(&["id"]).filter(|_| block.is("type", "tool_use"))?;
        Some(ToolUse::under(&block, "name", "input").logged(id, false))
    };
    let calls = message.list("content").into_iter().map(Payload::of).filter_map(call);
    calls.chain(end.map(Fact::InPlaceOfHook)).collect()
}
