//! Kiro. Its hooks tell only of a prompt and of a turn that ends well. The rest is in its log, which
//! its makers do not describe, so a line counts only if it has all that is expected of it.

use std::env;
use std::path::PathBuf;

use crate::agents::agent::{Agent, Capabilities, Match, StateReaders};
use crate::agents::install::{ConfigEntry, ConfigFile, Hook, Layout, USUAL_SERVER, Unsupported};
use crate::agents::payload::Payload;
use crate::agents::switch::{Off, Part, Switch, paths_in};
use crate::agents::tool_use::ToolUse;
use crate::agents::{claude_format as format, folder_name, message, variable};
use crate::model::{AgentEvent, EventKind, Fact, Process, Reason, RequestId};

pub const AGENT: Agent = Agent {
    id: "kiro",
    label: "Kiro",
    capabilities: Capabilities { end: false, ..Capabilities::ALL },
    program: Some("kiro-cli"),
    // The variable moves the command-line program's folder, and not the editor's.
    config_dirs: |env| {
        env.folder_in("KIRO_HOME").into_iter().chain([env.home.join(".kiro")]).collect()
    },
    install: |_, dir| {
        let allow = ConfigEntry::Listed(&["mcpServers", "deskpoke", "autoApprove"], "poke".into());
        let server = [ConfigEntry::Server(USUAL_SERVER), allow];
        let hooks = AGENT.hooks_in(Layout::Triggers);
        let hooks = [ConfigEntry::Required("version", "v1".into()), ConfigEntry::Hooks(hooks)];
        vec![
            ConfigFile::json(dir.join("settings").join("mcp.json"), server),
            ConfigFile::json(dir.join("hooks").join("deskpoke.json"), hooks),
        ]
    },
    hooks: HOOKS,
    switches: |env, dir| {
        vec![
            (dir.join("settings").join("mcp.json"), SWITCHES),
            (dir.join("hooks").join("deskpoke.json"), SWITCHES),
            (env.app_settings().join("Kiro").join("User").join("settings.json"), SWITCHES),
        ]
    },
    unsupported: |env| {
        env.is_older("kiro-cli", [3, 0, 0]).then_some(Unsupported {
            cause: "kiro-cli 2 runs the hooks only with its V3 engine (the editor runs them)",
            fix: "Choose that engine, or upgrade kiro-cli.",
        })
    },
    recognize: |payload| match &*payload.event_name() {
        "agentSpawn" | "userPromptSubmit" | "preToolUse" | "postToolUse" | "stop" => Match::Likely,
        _ => Match::No,
    },
    inspect,
    state: StateReaders { line: Some(log_line), ..StateReaders::NONE },
    ..Agent::BASE
};

const SWITCHES: &[Switch] = &[
    Part::OneHook.off(&["hooks", "*", "enabled"], Off::False),
    Part::Server.off(&["kiroAgent.configureMCP"], Off::Text("Disabled")),
    Part::Poke.off(&["mcpServers", "deskpoke", "disabledTools"], Off::Lists(&["poke"])),
];

const HOOKS: &[Hook] =
    &[Hook::on("Stop", format::stop), Hook::on("UserPromptSubmit", format::prompt)];

fn inspect(event: &mut AgentEvent, _: Option<Process>) {
    event.details.sources.log = log_of(&event.session);
    event.details.reports_answers = event.details.sources.log.is_some();
}

/// A session has its folder from its start, among those of its project. The first turn makes the log.
fn log_of(session: &str) -> Option<PathBuf> {
    let name = folder_name(session)?;
    let homes = variable("KIRO_HOME").map(PathBuf::from);
    let homes = homes.into_iter().chain(env::home_dir().map(|home| home.join(".kiro")));
    let mut folders = homes.flat_map(|it| paths_in(&it.join("sessions"))).map(|it| it.join(name));
    Some(folders.find(|it| it.join("session.json").is_file())?.join("messages.jsonl"))
}

fn log_line(line: &Payload, _: &str) -> Vec<Fact> {
    Vec::from_iter(fact(&line.object("payload")))
}

fn fact(entry: &Payload) -> Option<Fact> {
    let call = || entry.id(&["toolCallId"]).map(RequestId);
    Some(Fact::Event(match entry.text("type")?.as_str() {
        "pending_interaction" => request(entry, call()?)?,
        "interaction_resolved" => return call().map(Fact::CallEnded),
        "session_metadata" if entry.is("key", "displayError") => {
            format::failed(entry.object("value").text("message"))
        }
        // A resumed session closes the turn that a crash has left open.
        "turn_end" if entry.is("boundarySource", "recovered") => return None,
        "turn_end" => match entry.text("stopReason")?.as_str() {
            "cancelled" => EventKind::Interrupted,
            "error" => format::failed(None),
            "end_turn" => EventKind::Idle,
            _ => return None,
        },
        _ => return None,
    }))
}

fn request(entry: &Payload, call: RequestId) -> Option<EventKind> {
    let (question, call) = (entry.text("question"), Some(call));
    let command = entry.object("_meta").object("kiro").text("command");
    Some(match (entry.text("interactionType")?.as_str(), command) {
        ("user_input", _) => ToolUse::Questions(Vec::from_iter(question)).request_with(call),
        ("tool_approval", Some(command)) => ToolUse::Command(command).request_with(call),
        // The question may be a command too, and is masked as one.
        ("tool_approval", None) => {
            let subject = message::subject(question.as_deref().and_then(message::command));
            EventKind::Asked { reason: Reason::Approval, subject, call }
        }
        _ => return None,
    })
}
