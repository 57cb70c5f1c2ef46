//! VS Code. It runs the hooks of Copilot CLI, and by a setting those of Claude Code.
//!
//! The events here are those of its Local harness. `copilot` reads those of its Copilot harness.

use std::path::{Path, PathBuf};

use super::copilot;
use crate::agents::agent::{Agent, Capabilities, Match, StateReaders};
use crate::agents::claude_format as format;
use crate::agents::install::{ConfigEntry, ConfigFile, Hook, McpServer, USUAL_SERVER};
use crate::agents::payload::Payload;
use crate::agents::switch::{Off, Part, Switch};
use crate::util::{encoding, files};

pub const AGENT: Agent = Agent {
    id: "vscode",
    label: "VS Code",
    capabilities: Capabilities { end: false, ..Capabilities::ALL },
    steps: &[
        "When VS Code asks, trust the server and always allow poke.",
        "Choose the Copilot harness in VS Code's chat. The Local one reports only finished turns.",
    ],
    mcp_names: &["Visual Studio Code", "Visual Studio Code - Insiders"],
    config_dirs: |env| ["Code", "Code - Insiders"].map(|name| env.app_settings().join(name)).into(),
    install: |env, dir| {
        let server = |profile: PathBuf| {
            ConfigFile::json(profile.join("mcp.json"), [ConfigEntry::Server(SERVER)])
        };
        let hooks = copilot::hooks_file(&env.home.join(".copilot"));
        profiles(&dir.join("User")).into_iter().map(server).chain([hooks]).collect()
    },
    hooks: &[Hook::on("Stop", format::stop), Hook::on("UserPromptSubmit", format::prompt)],
    switches: |_, dir| {
        profiles(&dir.join("User")).iter().map(|it| (it.join("settings.json"), SWITCHES)).collect()
    },
    recognize: |payload| {
        let is_own = format::transcript(payload).to_lowercase().contains("/github.copilot-chat/");
        if is_own { Match::Overrules } else { Match::No }
    },
    session_fields: &["session_id", "sessionId"],
    state: StateReaders { line: Some(copilot::log_line), ..StateReaders::NONE },
    ..Agent::BASE
};

const SWITCHES: &[Switch] = &[
    Part::Hooks.off(&["chat.useHooks"], Off::False),
    Part::Hooks.off(&["chat.hookFilesLocations", "~/.copilot/hooks"], Off::False),
    Part::Server.off(&["chat.disableAIFeatures"], Off::True),
    Part::Server.off(&["chat.mcp.enabled"], Off::False),
    Part::Server.off(&["chat.mcp.access"], Off::Text("none")),
    Part::Server.off(&["chat.mcp.access"], Off::Text("registry")),
];

/// It starts a server in the workspace, and `${workspaceFolder}` fails in an empty window.
const SERVER: McpServer = McpServer {
    parent: |_| &["servers"],
    transport: Some("stdio"),
    home: &["${userHome}", "${env:HOME}"],
    ..USUAL_SERVER
};

/// The folders of the default profile, and of each other that has its own list of servers.
fn profiles(user: &Path) -> Vec<PathBuf> {
    let storage = files::read_at_most(&user.join("globalStorage").join("storage.json"), 64 << 20);
    let storage = storage.unwrap_or_default();
    let storage = encoding::decode_lossy(&storage);
    let storage = Payload::parse(&storage).unwrap_or_default();
    let others = (storage.list("userDataProfiles").into_iter().map(Payload::of))
        .filter(|profile| !profile.object("useDefaultFlags").is_true("mcp"))
        .filter_map(|profile| Some(user.join("profiles").join(profile.text("location")?)))
        .filter(|folder| folder.is_dir());
    [user.to_owned()].into_iter().chain(others).collect()
}
