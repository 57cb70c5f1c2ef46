//! Each client's ways to switch our entries off, and what it notes about them.

use serde_json::{Value, json};

use super::super::document::Document;
use super::super::json::Json;
use super::super::shell::hook_command;
use super::super::toml::Toml;
use super::super::{Action, Fault, State};
use super::Home;

/// A client and one of its files, then on each line a key, a value that is off and one that is on.
const CASES: &str = r#"
claude-code .claude/settings.json
  disableAllHooks | true | false
  deniedMcpServers | [{"serverName": "deskpoke"}] | [{"serverName": "deskpoke-2"}]
  allowedMcpServers | [] | [{"serverCommand": ["/bin/deskpoke", "mcp"]}]
  permissions>deny | ["mcp__deskpoke"] | ["mcp__deskpoke__read_file"]
  permissions>deny | ["mcp__*"] | []
claude-code .claude.json
  projects>/shop>disabledMcpServers | ["db", "deskpoke"] | ["db"]
codex .codex/config.toml
  features>hooks | false | true
  mcp_servers>deskpoke>enabled | false | true
  mcp_servers>deskpoke>disabled_tools | ["poke"] | ["list_dir"]
  mcp_servers>deskpoke>enabled_tools | [] | ["poke"]
gemini .gemini/settings.json
  hooksConfig>enabled | false | true
  mcp>excluded | ["deskpoke"] | ["db"]
  mcp>allowed | ["db"] | ["db", "deskpoke"]
  mcpServers>deskpoke>excludeTools | ["poke"] | []
  mcpServers>deskpoke>includeTools | [] | ["poke"]
  tools>exclude | ["mcp_deskpoke_poke"] | ["web_fetch"]
gemini .gemini/mcp-server-enablement.json
  deskpoke>enabled | false | true
qwen .qwen/settings.json
  disableAllHooks | true | false
  mcp>excluded | ["desk*"] | ["db*"]
  mcp>allowed | ["db"] | ["*poke"]
  mcpServers>deskpoke>excludeTools | ["poke"] | []
  mcpServers>deskpoke>includeTools | ["list_dir"] | ["poke"]
  permissions>deny | ["mcp__deskpoke"] | ["Bash"]
  tools>exclude | ["mcp__deskpoke__poke"] | []
  tools>disabled | ["mcp__deskpoke__poke"] | []
copilot .copilot/settings.json
  disableAllHooks | true | false
  disabledMcpServers | ["deskpoke"] | ["db"]
copilot .copilot/mcp-config.json
  mcpServers>deskpoke>tools | ["list_dir"] | ["*"]
kimi .kimi-code/mcp.json
  mcpServers>deskpoke>enabled | false | true
  mcpServers>deskpoke>disabledTools | ["poke"] | []
  mcpServers>deskpoke>enabledTools | [] | ["poke"]
kimi .kimi-code/config.toml
  tools>disabled | ["mcp__deskpoke__*"] | ["Bash"]
  tools>enabled | ["Bash"] | []
droid .factory/mcp.json
  mcpServers>deskpoke>disabled | true | false
  mcpServers>deskpoke>disabledTools | ["deskpoke___poke"] | []
  mcpServers>deskpoke>enabledTools | ["list_dir"] | []
droid .factory/hooks.json
  hooksDisabled | true | false
droid .factory/settings.json
  hooks>hooksDisabled | true | false
cline .cline/data/settings/global-settings.json
  disabledTools | ["deskpoke__poke"] | ["editor"]
goose .config/goose/settings.json
  disabledPlugins | ["deskpoke"] | ["other"]
pi .pi/agent/settings.json
  extensions | ["-extensions/deskpoke.js"] | ["-extensions/other.js"]
  extensions | ["!*.js"] | ["!*.js", "+extensions/deskpoke.js"]
  extensions | ["-builtin:mcp"] | ["+builtin:mcp"]
pi .pi/agent/mcp.json
  mcpServers>deskpoke>toolExposure>poke | "hidden" | "deferred"
opencode .config/opencode/opencode.json
  mcp>deskpoke>enabled | false | true
  tools | {"deskpoke*": false} | {"deskpoke*": false, "deskpoke_poke": true}
  permission | {"*": "deny", "bash": "ask"} | {"*": "deny", "deskpoke_*": "allow"}
  permissions | [{"action": "deskpoke_*", "effect": "deny"}] | [{"action": "shell", "effect": "deny"}]
  plugins | ["-*"] | ["-*", "deskpoke"]
amp .config/amp/settings.json
  amp.tools.disable | ["mcp__deskpoke__*"] | ["Bash"]
  amp.tools.enable | ["Bash"] | ["mcp__*"]
cursor .cursor/cli-config.json
  permissions>deny | ["Mcp(deskpoke:*)"] | ["Shell(rm)"]
kiro .kiro/hooks/deskpoke.json
  hooks>1>enabled | false | true
kiro .kiro/settings/mcp.json
  mcpServers>deskpoke>disabledTools | ["*"] | []
kiro .config/Kiro/User/settings.json
  kiroAgent.configureMCP | "Disabled" | "Enabled"
grok .grok/config.toml
  disabled_mcp_servers | ["deskpoke"] | ["db"]
  permission>deny | ["MCPTool(deskpoke__*)"] | ["Bash(rm *)"]
devin .config/devin/config.json
  permissions>deny | ["mcp__deskpoke__*"] | []
devin .config/devin/mcp_config.json
  mcpServers>deskpoke>disabledTools | ["poke"] | []
vscode .config/Code/User/settings.json
  chat.useHooks | false | true
  chat.hookFilesLocations>~/.copilot/hooks | false | true
  chat.disableAIFeatures | true | false
  chat.mcp.enabled | false | true
  chat.mcp.access | "none" | "all"
  chat.mcp.access | "registry" | "all"
zed .config/zed/settings.json
  disable_ai | true | false
  context_servers>deskpoke>enabled | false | true
  agent>enabled | false | true
  agent>tool_permissions>tools>mcp:deskpoke:poke>default | "deny" | "confirm"
  agent | {"default_profile": "minimal"} | {"default_profile": "write"}
"#;

fn home() -> Home {
    let mut home = Home::new();
    home.env.system = "linux";
    home
}

impl Home {
    fn set(&self, file: &str, keys: &[&str], value: &Value) {
        let text = std::fs::read_to_string(self.path(file)).unwrap_or_default();
        let mut document: Box<dyn Document> = match file.ends_with(".toml") {
            true => Box::new(Toml::parse(text).unwrap()),
            false => Box::new(Json::parse(text).unwrap()),
        };
        document.set(keys, value).unwrap();
        self.write(file, document.text());
    }

    /// Also after another setup, which must leave the switch alone.
    #[track_caller]
    fn assert_off(&self, agent: &str, in_file: &str, by_key: &str) {
        assert_eq!(self.plan(agent, Action::Add).apply().problems, []);
        let State::Registered(faults) = self.state(agent) else { panic!("{agent}") };
        let [Fault::SwitchedOff { key, file, .. }] = &faults[..] else {
            panic!("{agent} {by_key}: {faults:?}")
        };
        assert_eq!((&**key, file), (by_key, &self.path(in_file)));
    }
}

#[test]
fn a_switch_that_is_off_is_named_and_left_as_it_is() {
    let (mut agent, mut file) = ("", "");
    for line in CASES.trim().lines() {
        let [keys, off, on] = Vec::from_iter(line.trim().split(" | "))[..] else {
            (agent, file) = line.split_once(' ').unwrap();
            continue;
        };
        let (home, keys) = (home(), Vec::from_iter(keys.split('>')));
        home.connect(agent);
        home.set(file, &keys, &serde_json::from_str(off).unwrap());
        home.assert_off(agent, file, &keys.join("."));
        home.set(file, &keys, &serde_json::from_str(on).unwrap());
        assert_eq!(home.state(agent), State::Registered(vec![]), "{agent} {line}");
    }
}

#[test]
fn switches_in_files_of_other_shapes_are_found() {
    let rule = "[[rule]]\nmcpName = '*'\ndecision = 'deny'\npriority = 200\n";
    let plugin = "plugins:\n  /me/.agents/plugins/deskpoke:\n    enabled: false\n";
    let cases = [
        ("gemini", ".gemini/policies/mine.toml", rule, "rule.0", ("200", "50")),
        ("cursor", ".cursor/projects/shop/mcp-disabled.json", "[\"deskpoke\"]\n", "", ("desk", "")),
        (
            "goose",
            ".config/goose/config.yaml",
            plugin,
            "plugins./me/.agents/plugins/deskpoke.enabled",
            ("false", "true"),
        ),
    ];
    for (agent, file, text, key, (off, on)) in cases {
        let home = home();
        home.write(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        home.assert_off(agent, file, key);
        home.write(file, text.replace(off, on));
        home.connect(agent);
    }
}

#[test]
fn a_hook_that_gemini_lists_as_off_stays_off_when_deskpoke_moves_and_goes_with_it() {
    let (mut home, file) = (home(), ".gemini/settings.json");
    home.connect("gemini");
    let command = hook_command(&home.env, " gemini || true");
    home.set(file, &["hooksConfig", "disabled"], &json!(["mine", command]));
    home.assert_off("gemini", file, "hooksConfig.disabled");
    home.install_in("new place");
    home.assert_off("gemini", file, "hooksConfig.disabled");
    home.disconnect("gemini");
    assert_eq!(home.json(file), json!({"hooksConfig": {"disabled": ["mine"]}}));

    // The command of an earlier installation switches nothing off.
    home.set(file, &["hooksConfig", "disabled"], &json!([command]));
    home.connect("gemini");
}

#[test]
fn what_a_client_has_noted_about_our_entries_goes_with_them() {
    // What is between the angle brackets must go.
    let cases = [
        (
            "claude-code",
            ".claude.json",
            r#"{"projects": {"/a": {"disabledMcpServers": ["db"<, "deskpoke">]}}}"#,
        ),
        (
            "gemini",
            ".gemini/mcp-server-enablement.json",
            r#"{"db": {}<, "deskpoke": {"enabled": false}>}"#,
        ),
        (
            "copilot",
            ".copilot/settings.json",
            r#"{"a": 1<, "disabledMcpServers": ["deskpoke"]>} // Mine."#,
        ),
        (
            "cline",
            ".cline/data/settings/global-settings.json",
            r#"{"disabledTools": ["editor"<, "deskpoke__poke", "deskpoke__list_dir">]}"#,
        ),
        (
            "pi",
            ".pi/agent/settings.json",
            r#"{"extensions": ["!*.js"<, "+extensions/deskpoke.js">]}"#,
        ),
        (
            "goose",
            ".config/goose/config.yaml",
            "# Mine.\nA: b\n<plugins:\n  /me/.agents/plugins/deskpoke:\n    enabled: true\n>C: d\n",
        ),
        (
            "goose",
            ".config/goose/config.yaml",
            "\u{feff}plugins:\r\n<  /me/.agents/plugins/deskpoke:\r\n    enabled: true\r\n>  /other:\r\n    enabled: false # Mine.\r\n",
        ),
        (
            "goose",
            ".config/goose/config.yaml",
            "plugins:\n  /other:\n    enabled: true\n<  /me/.agents/plugins/deskpoke:\n    enabled: true\n>\n# Mine.\nA: b\n",
        ),
        // The person's own rules stand.
        ("qwen", ".qwen/settings.json", r#"{"mcp": {"excluded": ["deskpoke"]}}<>"#),
    ];
    for (agent, file, text) in cases {
        let home = home();
        let [start, ours, end] = Vec::from_iter(text.split(['<', '>']))[..] else { panic!() };
        home.write(file, [start, ours, end].concat());
        assert_eq!(home.plan(agent, Action::Add).apply().problems, []);
        assert!(home.text(file).contains(ours), "{agent}");
        home.disconnect(agent);
        assert_eq!(home.text(file), [start, end].concat());
    }
}

#[test]
fn droids_hooks_neither_hide_the_persons_nor_are_hidden() {
    let own = json!([{"hooks": [{"type": "command", "command": "say done"}]}]);
    let settings = ".factory/settings.json";
    for upper in [".factory/hooks.json", ".factory/hooks/hooks.json"] {
        let home = home();
        home.write(upper, json!({"Stop": own}).to_string());
        home.write(settings, json!({"hooks": {"SessionEnd": own}}).to_string());
        home.connect("droid");
        let lengths = || {
            let (above, below) = (home.json(upper), home.json(settings)["hooks"].take());
            let length = |list: &Value| list.as_array().map(Vec::len);
            ["Stop", "SessionEnd"].map(|event| [length(&above[event]), length(&below[event])])
        };
        assert_eq!(lengths(), [[Some(2), None], [None, Some(2)]]);

        // As an earlier release left it.
        let ours = home.json(settings)["hooks"]["SessionEnd"][1].take();
        home.set(upper, &["SessionEnd"], &json!([ours]));
        home.set(settings, &["hooks", "SessionEnd"], &own);
        let State::Registered(faults) = home.state("droid") else { panic!() };
        assert_eq!(faults[0], Fault::HooksHideOthers);
        home.connect("droid");
        assert_eq!(lengths(), [[Some(2), None], [None, Some(2)]]);
    }
}
