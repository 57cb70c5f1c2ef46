//! Cursor. It also runs the hooks in Claude Code's settings.

use crate::agents::agent::{Agent, Capabilities, Match, StateReaders};
use crate::agents::claude_format as format;
use crate::agents::install::{ConfigEntry, ConfigFile, Hook, Layout, McpServer, USUAL_SERVER};
use crate::agents::payload::{self, Payload};
use crate::agents::switch::{Off, Part, Switch, paths_in};
use crate::agents::variable;
use crate::model::{AgentEvent, Dialog, Fact, Process, Reason};

pub const AGENT: Agent = Agent {
    id: "cursor",
    label: "Cursor",
    capabilities: Capabilities { failures: true, done: true, end: true, ..Capabilities::NONE },
    steps: &[
        "If Cursor asks before it calls poke, add poke to its allowlist.",
        "To hear of the Cursor CLI's approvals, set display.showStatusIndicators in its cli-config.json.",
    ],
    mcp_names: &["cursor-vscode"],
    // The variable moves the command-line program's folder, and not the editor's.
    config_dirs: |env| {
        env.folder_in("CURSOR_CONFIG_DIR").into_iter().chain([env.home.join(".cursor")]).collect()
    },
    install: |_, dir| {
        let server = McpServer {
            project: Some("${workspaceFolder}"),
            home: &["${userHome}", "${env:HOME}"],
            ..USUAL_SERVER
        };
        // No timeout: sources disagree on its unit, and the hook ends by itself.
        let hooks = ConfigEntry::Hooks(AGENT.hooks_in(Layout::Lists));
        // A new list would replace the one that the person keeps in Cursor's own settings.
        let allow = ConfigEntry::ListedIfListExists(&["mcpAllowlist"], "deskpoke:poke".into());
        vec![
            ConfigFile::json(dir.join("mcp.json"), [ConfigEntry::Server(server)]),
            ConfigFile::json(
                dir.join("hooks.json"),
                [ConfigEntry::Required("version", 1.into()), hooks],
            ),
            ConfigFile::json(dir.join("permissions.json"), [allow]),
        ]
    },
    hooks: HOOKS,
    switches: |_, dir| {
        let projects = paths_in(&dir.join("projects"))
            .map(|it| (it.join("mcp-disabled.json"), PROJECT_SWITCHES));
        projects.chain([(dir.join("cli-config.json"), SWITCHES)]).collect()
    },
    recognize: |payload| {
        let is_own = payload.has("cursor_version")
            || payload.has("conversation_id") && payload.has("workspace_roots");
        if is_own { Match::Overrules } else { Match::No }
    },
    session_fields: &["conversation_id"],
    working_dir,
    inspect,
    state: StateReaders { title: Some(title), ..StateReaders::NONE },
    ..Agent::BASE
};

/// These are the command-line program's. The editor keeps its own in a database.
const SWITCHES: &[Switch] =
    &[Part::Poke.off(&["permissions", "deny"], Off::Lists(&["Mcp(deskpoke:poke)"]))];
const PROJECT_SWITCHES: &[Switch] = &[Part::Server.off(&[], Off::Lists(&["deskpoke"]))];

const HOOKS: &[Hook] = &[
    Hook::on("stop", format::stop),
    Hook::on("beforeSubmitPrompt", format::prompt),
    Hook::on("sessionEnd", format::session_end),
];

/// Once a title has shown one of these, any other means that no dialog is open.
const STATES: &[(&str, Dialog)] = &[
    ("Waiting for confirmation", Dialog::Open(Some(Reason::Approval))),
    ("Waiting for you", Dialog::Open(Some(Reason::Input))),
    ("Working", Dialog::Closed),
    ("Running shell command", Dialog::Closed),
    ("Planning", Dialog::Closed),
    ("Queued", Dialog::Closed),
    ("Ready", Dialog::Closed),
];

/// Only some events have `cwd`, and there it is the tool's.
fn working_dir(payload: &Payload) -> Option<String> {
    let root = payload.list("workspace_roots").into_iter().find_map(payload::text);
    root.or_else(|| payload.text("cwd")).map(plain_path)
}

/// A Windows path is written as in a URL: `/c:/shop`.
fn plain_path(mut dir: String) -> String {
    if matches!(dir.as_bytes(), [b'/', drive, b':', b'/', ..] if drive.is_ascii_alphabetic()) {
        dir.remove(0);
    }
    dir
}

/// On Windows a payload passes through the ANSI code page, which garbles a path. A variable does not.
fn inspect(event: &mut AgentEvent, _: Option<Process>) {
    event.folder = variable("CURSOR_PROJECT_DIR").map(plain_path).or(event.folder.take());
}

/// The command-line program's `CHAT - ⏳ Working (WORKTREE)`, if its status indicators are on.
fn title(title: &str) -> Vec<Fact> {
    let read = |part: &str| {
        let (_, state) = part.split_once(' ').filter(|(icon, _)| is_icon(icon))?;
        let (_, dialog) = STATES.iter().find(|(words, _)| state.starts_with(words))?;
        Some(Fact::Dialog(*dialog))
    };
    Vec::from_iter(title.rsplit(" - ").next().and_then(read))
}

fn is_icon(word: &str) -> bool {
    !word.is_ascii() && !word.contains(char::is_alphanumeric)
}
