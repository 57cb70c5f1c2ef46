//! Devin CLI, and Devin Desktop, which was Windsurf. Both also run Claude Code's hooks, but may
//! drop them all for the events that they do not know.

use std::path::PathBuf;

use crate::agents::agent::{Agent, Capabilities, Match};
use crate::agents::environment::Environment;
use crate::agents::install::{ConfigEntry, ConfigFile, Hook, Hooks, Layout, USUAL_SERVER};
use crate::agents::payload::Payload;
use crate::agents::switch::{Off, Part, Switch};
use crate::agents::tool_use::ToolUse;
use crate::agents::{claude_format as format, variable};
use crate::model::{AgentEvent, EventKind, Process};

pub const AGENT: Agent = Agent {
    id: "devin",
    label: "Devin",
    capabilities: Capabilities { answers: false, failures: false, ..Capabilities::ALL },
    aliases: &["windsurf"],
    mcp_names: &["windsurf-client"],
    program: Some("devin"),
    config_dirs: |env| vec![env.tool_settings().join("devin")],
    install: |env, dir| {
        let server = |dir: PathBuf| {
            ConfigFile::json(dir.join("mcp_config.json"), [ConfigEntry::Server(USUAL_SERVER)])
        };
        let hooks = ConfigEntry::Hooks(AGENT.hooks_in(Layout::Groups));
        let allow = ConfigEntry::Listed(&["permissions", "allow"], "mcp__deskpoke__poke".into());
        let mut files =
            vec![server(dir.into()), ConfigFile::json(dir.join("config.json"), [hooks, allow])];
        if let Some(dir) = Some(cascade_folder(env)).filter(|dir| dir.is_dir()) {
            let hooks =
                Hooks { arguments: "windsurf", table: CASCADE, ..AGENT.hooks_in(Layout::Lists) };
            files.push(ConfigFile::json(dir.join("hooks.json"), [ConfigEntry::Hooks(hooks)]));
            files.push(server(dir));
        }
        files
    },
    hooks: HOOKS,
    switches: |env, dir| {
        vec![
            (dir.join("config.json"), SWITCHES),
            (dir.join("mcp_config.json"), SWITCHES),
            (cascade_folder(env).join("mcp_config.json"), SWITCHES),
        ]
    },
    recognize: |payload| if payload.has("agent_action_name") { Match::Certain } else { Match::No },
    session_fields: &["session_id", "trajectory_id"],
    details: format::details,
    inspect,
    ..Agent::BASE
};

const SWITCHES: &[Switch] = &[
    Part::Poke.off(&["mcpServers", "deskpoke", "disabledTools"], Off::Lists(&["poke"])),
    Part::Poke.off(&["permissions", "deny"], Off::Lists(&["mcp__deskpoke__poke"])),
];

/// One name that it does not know would make it ignore every hook of the file.
const HOOKS: &[Hook] = &[
    Hook::on("PermissionRequest", format::permission_request),
    Hook { matcher: Some("ask_user_question|exit_plan_mode"), ..Hook::on("PreToolUse", dialog) },
    Hook::on("Stop", format::stop),
    Hook::on("UserPromptSubmit", format::prompt),
    Hook::on("PostToolUse", format::tool_end),
    Hook::on("SessionEnd", format::session_end),
    Hook::on("SessionStart", |_| EventKind::Other),
    Hook { is_registered: false, ..CASCADE[0] },
    Hook { is_registered: false, ..CASCADE[1] },
];

/// Cascade is the agent of the builds before Devin Desktop 3.9, and has files of its own.
const CASCADE: &[Hook] =
    &[Hook::on("post_cascade_response", response), Hook::on("pre_user_prompt", format::prompt)];

fn cascade_folder(env: &Environment) -> PathBuf {
    env.home.join(".codeium").join("windsurf")
}

fn dialog(payload: &Payload) -> EventKind {
    match ToolUse::of(payload) {
        call @ (ToolUse::Questions(_) | ToolUse::Plan(_)) => call.request(payload),
        _ => EventKind::Other,
    }
}

/// The text has every step of the turn, each under a heading.
fn response(payload: &Payload) -> EventKind {
    let steps = payload.object("tool_info").text("response").unwrap_or_default();
    format::done(payload, steps.rsplit("### Planner Response").next().map(Into::into))
}

/// Its events name no folder.
pub fn project() -> Option<String> {
    variable("DEVIN_PROJECT_DIR")
}

pub fn inspect(event: &mut AgentEvent, agent: Option<Process>) {
    (event.client, event.details.sources.log) = (AGENT.id.into(), None);
    event.folder = project().or(event.folder.take());
    format::headless_if_prompted(event, agent);
}
