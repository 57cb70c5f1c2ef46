//! Plugins, scripts, shared files, and the layouts that only one agent has.

use std::fs;

use serde_json::json;

use super::super::{Action, Fault, Plan, Problem, State};
use super::Home;
use crate::agents::{AGENTS, find};

const PLUGIN: &str = ".config/opencode/plugins/deskpoke.js";
const SHARED: &str = ".copilot/hooks/deskpoke.json";

#[test]
fn each_layout_keeps_the_persons_hooks_and_gets_its_bytes_back() {
    let groups = r#""Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]"#;
    let wrapped = |inner: &str| format!("{{\n\t// Mine.\n\t\"hooks\": {{{inner}}}\n}}\n");
    let rules = "# Mine.\n[[hooks]]\n  event = 'Stop'\n  command = 'say done'\n\n[permission]\n";
    let cases = [
        ("qwen", ".qwen/settings.json", wrapped(groups)),
        ("droid", ".factory/settings.json", wrapped(groups)),
        ("droid", ".factory/hooks.json", format!("{{\n    {groups}\n}}")),
        ("devin", ".config/devin/config.json", wrapped(groups)),
        ("copilot", SHARED, wrapped(r#""Stop": [{"type": "command", "command": "say done"}]"#)),
        (
            "windsurf",
            ".codeium/windsurf/hooks.json",
            wrapped(r#""pre_user_prompt": [{"command": "say done"}]"#),
        ),
        ("kimi", ".kimi-code/config.toml", rules.into()),
        (
            "kimi",
            ".kimi-code/config.toml",
            "hooks = [{event = 'Stop', command = 'say done'}]\n".into(),
        ),
    ];
    for (agent, file, text) in cases {
        for original in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let connected =
                String::from_utf8(Home::new().round_trip(agent, file, original)).unwrap();
            assert!(connected.contains("say done") && connected.contains(&format!("hook {agent}")));
        }
    }
    // As Kimi Code writes it itself.
    Home::new().round_trip("kimi", ".kimi-code/config.toml", "hooks = []\n");
}

#[test]
fn a_rule_is_still_ours_once_the_agent_has_added_its_defaults() {
    let (home, file) = (Home::new(), ".kimi-code/config.toml");
    home.connect("kimi");
    home.write(file, home.text(file).replace("decision =", "scope = 'user'\ndecision ="));
    assert!(home.plan("kimi", Action::Add).changes.is_empty());
    assert!(home.plan("kimi", Action::Remove).apply().problems.is_empty());
    assert!(!home.env.home.join(file).exists());
}

#[test]
fn every_agent_finds_its_entries_broken_once_deskpoke_has_moved() {
    for agent in AGENTS {
        let mut home = Home::new();
        home.connect(agent.id);
        fs::remove_file(&home.env.bridge).unwrap();
        home.install_in("new place");
        let State::Registered(faults) = home.state(agent.id) else { panic!("{}", agent.id) };
        assert_eq!(faults.contains(&Fault::HooksBroken), agent.has_hooks(), "{}", agent.id);
        home.connect(agent.id);
    }
}

#[test]
fn a_plugin_is_kept_however_it_was_saved_and_replaced_if_its_code_differs() {
    let home = Home::new();
    home.connect("opencode");
    let written = home.text(PLUGIN);
    home.write(PLUGIN, format!("\u{feff}{}", written.replace('\n', "\r\n")));
    assert!(home.plan("opencode", Action::Add).changes.is_empty());

    home.write(PLUGIN, written.clone() + "older();\n");
    assert_eq!(home.state("opencode"), State::Registered(vec![Fault::HooksMissing]));
    home.connect("opencode");
    assert_eq!(home.text(PLUGIN), written);
    home.disconnect("opencode");
    assert!(!home.path(PLUGIN).parent().unwrap().exists());
}

#[test]
fn clines_hooks_on_windows_run_under_any_execution_policy_and_earlier_ones_are_renewed() {
    const SCRIPT: &str = ".cline/hooks/TaskStart.ps1";
    let mut home = Home::new();
    home.env.system = "windows";
    for (folder, is_direct) in [("tools", true), ("my tools", false)] {
        home.install_in(folder);
        home.connect("cline");
        let written = home.text(SCRIPT);
        let (first, as_released) = written.split_once('\n').unwrap();
        // On a real Windows, the folder with a space may have a short name.
        if is_direct || as_released.contains('"') {
            assert_eq!(first.ends_with(" hook cline"), is_direct, "{first}");
            assert_eq!(first.contains("-ExecutionPolicy Bypass"), !is_direct, "{first}");
        }

        home.write(SCRIPT, as_released);
        assert_eq!(home.state("cline"), State::Registered(vec![Fault::HooksMissing]));
        home.connect("cline");
        assert_eq!(home.text(SCRIPT), written);
        home.write(SCRIPT, as_released);
        home.disconnect("cline");
        assert!(!home.path(SCRIPT).exists());
    }
}

#[test]
fn a_file_of_the_persons_with_our_name_is_named_and_never_touched() {
    let home = Home::new();
    home.write(PLUGIN, "mine();");
    let problems = home.plan("opencode", Action::Add).apply().problems;
    assert!(matches!(&problems[..], [Problem::Unreadable(file, _)] if *file == home.path(PLUGIN)));
    assert_eq!(home.state("opencode"), State::Registered(vec![Fault::HooksBroken]));
    home.disconnect("opencode");
    assert_eq!(home.text(PLUGIN), "mine();");
}

#[test]
fn the_hooks_of_vs_code_and_copilot_stay_while_either_is_connected() {
    let both = ["vscode", "copilot"];
    for (first, second) in [(0, 1), (1, 0)] {
        let home = Home::new();
        home.connect(both[first]);
        assert!(!find(both[second]).unwrap().is_installed(&home.env));
        home.connect(both[second]);
        assert_eq!(home.json(SHARED)["hooks"]["Stop"].as_array().unwrap().len(), 1);
        // If that hook cannot run, the tool is denied.
        assert_eq!(home.json(SHARED)["hooks"]["PreToolUse"], json!(null));
        home.disconnect(both[first]);
        assert_eq!(home.state(both[second]), State::Registered(vec![]));
        home.disconnect(both[second]);
        assert!(!home.path(SHARED).exists());

        both.iter().for_each(|agent| home.connect(agent));
        let agents = both.map(|agent| find(agent).unwrap());
        let plan = Plan::among(agents[first], &agents, &home.env, Action::Remove);
        assert!(plan.changes.iter().any(|change| change.file == home.path(SHARED)));
    }
}
