//! `deskpoke setup`, on files in a private home folder.

#[cfg(unix)]
mod agent_clis;
#[cfg(unix)]
mod unix;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Home, assert_contains};

const CLIENTS: [&str; 19] = [
    "claude-code",
    "claude-desktop",
    "codex",
    "gemini",
    "cursor",
    "vscode",
    "kiro",
    "devin",
    "zed",
    "opencode",
    "copilot",
    "qwen",
    "kimi",
    "pi",
    "droid",
    "cline",
    "goose",
    "amp",
    "grok",
];
const SETTINGS: &str = ".claude/settings.json";
const OWN_SETTINGS: &str = r#"{
	"permissions": { "allow": ["Read"] },
	"hooks": {
		"Stop": [
			{ "hooks": [{ "type": "command", "command": "make tags" }] } // Slow.
		]
	},
	"theme": "dark"
}
"#;

/// A home in which the clients on the real `PATH` do not count as installed.
fn home() -> Home {
    let mut home = Home::new();
    home.set_env("PATH", home.scratch("bin"));
    home
}

/// Every file but Deskpoke's own logs.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_in(&path));
        } else if !["deskpoke.log", "deskpoke.jsonl"].iter().any(|log| path.ends_with(log)) {
            files.insert(path.clone(), fs::read_to_string(path).unwrap());
        }
    }
    files
}

fn json_in(home: &Home, file: &str) -> Value {
    serde_json::from_str(&home.read(file)).unwrap()
}

#[test]
fn all_clients_connect_once_and_a_removal_leaves_every_file_as_it_was() {
    let home = home();
    home.write(SETTINGS, OWN_SETTINGS);
    home.write(".claude.json", "{\n  \"mcpServers\": {}\n}");
    home.write(".codex/config.toml", "# Mine.\r\n[mcp_servers.db]\r\ncommand = 'db'\r\n");
    let before = files_in(home.path());

    let output = home.cli(&[&["setup"], &CLIENTS[..]].concat()).ok();
    assert_eq!(output.matches("  - Restart ").count(), CLIENTS.len());
    let connected = files_in(home.path());
    assert_contains(&home.read(SETTINGS), r#""command": "make tags" }] }, // Slow."#);

    assert_eq!(home.cli(&["setup"]).ok().matches("Already set up").count(), CLIENTS.len());
    assert_eq!(files_in(home.path()), connected);

    home.cli(&["setup", "--remove"]).ok();
    assert_eq!(files_in(home.path()), before);
    assert_contains(&home.cli(&["setup", "--remove"]).ok(), "Found no entry");
}

#[test]
fn with_no_name_only_installed_clients_are_connected_and_the_person_is_told_the_rest() {
    let home = home();
    assert_contains(&home.cli(&["setup"]).ok(), "Found no installed client");

    home.write_config("tools: {haunt_desktop: false}");
    for folder in [".cursor", ".codex"] {
        fs::create_dir(home.path().join(folder)).unwrap();
    }
    let output = home.cli(&["setup"]).ok();
    for part in [
        "hooks.json (hooks)",
        "no approvals",
        "Restart Cursor",
        "/hooks and trust",
        "tools: poke, ",
    ] {
        assert_contains(&output, part);
    }
    assert!(!output.contains("haunt_desktop") && !output.contains("Claude"), "{output}");
    let args = &json_in(&home, ".cursor/mcp.json")["mcpServers"]["deskpoke"]["args"];
    assert_eq!(*args, json!(["mcp", "--project", "${workspaceFolder}"]));
}

#[test]
fn only_poke_is_allowed_without_a_prompt() {
    let home = home();
    home.cli(&["setup", "Claude-Code", "kiro", "codex"]).ok();
    assert_eq!(json_in(&home, SETTINGS)["permissions"], json!({"allow": ["mcp__deskpoke__poke"]}));
    let kiro = json_in(&home, ".kiro/settings/mcp.json");
    assert_eq!(kiro["mcpServers"]["deskpoke"]["autoApprove"], json!(["poke"]));
    let codex = home.read(".codex/config.toml");
    assert_contains(&codex, "[mcp_servers.deskpoke.tools.poke]\napproval_mode = \"approve\"");
    assert_eq!(codex.matches("approval_mode").count(), 1);
}

#[test]
fn a_preview_shows_the_change_but_no_other_setting_and_makes_none() {
    let home = home();
    home.write(".claude.json", "{\n  \"token\": \"secret\",\n  \"mcpServers\": {}\n}\n");
    let before = files_in(home.path());
    for flag in ["--print", "--dry-run"] {
        let output = home.cli(&["setup", flag]).ok();
        assert_contains(&output, "+    \"deskpoke\": {");
        assert!(!output.contains("secret"), "{output}");
        assert_eq!(files_in(home.path()), before);
    }
}

#[test]
fn a_broken_file_is_named_and_left_alone_while_the_other_clients_go_on() {
    let home = home();
    home.write(".claude.json", "{\n  \"mcpServers\": ");
    home.write(".gemini/settings.json", "{}");
    let error = home.cli(&["setup"]).failed(1);
    assert_contains(&error, ".claude.json cannot be used: it is not valid JSON at line 2");
    assert_eq!(home.read(".claude.json"), "{\n  \"mcpServers\": ");
    assert!(json_in(&home, ".gemini/settings.json")["mcpServers"]["deskpoke"].is_object());
}

#[test]
fn an_unknown_client_is_a_usage_error_that_lists_the_known_ones() {
    assert_contains(&home().cli(&["setup", "emacs"]).failed(2), "claude-desktop");
}
