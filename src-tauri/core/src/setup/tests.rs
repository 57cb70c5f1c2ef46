mod as_people_keep_them;
mod more_formats;
mod switches;
mod trust;

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use super::document::Document;
use super::json::Json;
use super::shell::{HookCommand, hook_command};
use super::*;
use crate::agents::find;
use crate::util::encoding::Encoding;

const SETTINGS: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";

struct Home {
    env: Environment,
    _folder: TempDir,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let env = Environment {
            home: folder.path().to_owned(),
            data: folder.path().join("data"),
            bridge: String::new(),
            socket: None,
            system: std::env::consts::OS,
            variables: Default::default(),
        };
        let mut home = Self { env, _folder: folder };
        home.install_in("bin");
        home
    }

    fn install_in(&mut self, folder: &str) {
        let bridge = format!("{folder}/deskpoke");
        self.write(&bridge, "");
        self.env.bridge = self.path(&bridge).to_str().unwrap().to_owned();
    }

    fn path(&self, file: &str) -> PathBuf {
        self.env.home.join(file)
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        crate::util::files::replace_unsynced(&self.path(file), bytes.as_ref()).unwrap();
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        Json::parse(self.text(file)).unwrap().value().clone()
    }

    #[track_caller]
    fn connect(&self, agent: &str) {
        assert_eq!(self.plan(agent, Action::Add).apply().problems, []);
        assert!(self.plan(agent, Action::Add).changes.is_empty(), "a second run changes nothing");
        assert_eq!(self.state(agent), State::Registered(Vec::new()));
    }

    #[track_caller]
    fn disconnect(&self, agent: &str) {
        assert_eq!(self.plan(agent, Action::Remove).apply().problems, []);
        assert_eq!(self.state(agent), State::NotRegistered);
    }

    fn plan(&self, agent: &str, action: Action) -> Plan<'_> {
        Plan::new(find(agent).unwrap(), &self.env, action)
    }

    /// Leaves out that Codex waits for the person's trust, as it does after every first setup.
    fn state(&self, agent: &str) -> State {
        let mut state = find(agent).unwrap().state(&self.env);
        if let State::Registered(faults) = &mut state {
            faults.retain(|fault| *fault != Fault::HooksUntrusted);
        }
        state
    }

    /// Returns the bytes that the file had while the agent was connected.
    #[track_caller]
    fn round_trip(&self, agent: &str, file: &str, original: impl AsRef<[u8]>) -> Vec<u8> {
        self.write(file, &original);
        self.connect(agent);
        let connected = fs::read(self.path(file)).unwrap();
        assert_ne!(connected, original.as_ref());
        self.disconnect(agent);
        let restored = fs::read(self.path(file)).unwrap();
        assert_eq!(
            restored.escape_ascii().to_string(),
            original.as_ref().escape_ascii().to_string()
        );
        connected
    }
}

#[test]
fn every_registered_event_is_one_that_the_hook_acts_on() {
    let home = Home::new();
    let files = [
        ("claude-code", SETTINGS),
        ("codex", ".codex/hooks.json"),
        ("gemini", ".gemini/settings.json"),
        ("cursor", ".cursor/hooks.json"),
    ];
    for (agent, file) in files {
        home.connect(agent);
        for (name, list) in home.json(file)["hooks"].as_object().unwrap() {
            let payload = json!({
                "hook_event_name": name,
                "tool_name": list[0]["matcher"],
                "notification_type": "permission_prompt",
            });
            let event = crate::agents::parse(payload.to_string().as_bytes(), Some(agent)).unwrap();
            // Any event lists a session, and this one need do no more.
            let says_more = event.kind != crate::model::EventKind::Other;
            assert_eq!(says_more, name != "SessionStart", "{agent} {name}");
        }
    }
}

#[test]
fn new_lines_follow_the_files_indentation_and_comments_stay_in_place() {
    let original = "// Mine.\r\n{\r\n\t\"servers\": {\r\n\t\t\"db\": {} // Slow.\r\n\t},\r\n}";
    let mut document = Json::parse(original.into()).unwrap();
    document.set(&["servers", "new", "args"], &json!(["a"])).unwrap();
    document.set(&["last"], &json!(1)).unwrap();
    let expected = "// Mine.\n{\n\t\"servers\": {\n\t\t\"db\": {}, // Slow.\n\t\t\"new\": {\n\
        \t\t\t\"args\": [\n\t\t\t\t\"a\"\n\t\t\t]\n\t\t}\n\t},\n\t\"last\": 1,\n}";
    assert_eq!(document.text(), expected.replace('\n', "\r\n"));
}

#[test]
fn files_that_were_empty_or_had_empty_containers_get_their_bytes_back() {
    let originals = [
        "",
        "\n",
        "{}",
        "{ }\n",
        "// Nothing yet.",
        "{\n  \"hooks\": {},\n  \"permissions\": {\"allow\": [ ], \"deny\": []}\n}\n",
        "{\"hooks\":{\"Stop\":[]},\"big\":1e999,\"exact\":12345678901234567890.10}",
    ];
    for original in originals {
        let home = Home::new();
        home.round_trip("claude-code", SETTINGS, original);
        assert!(!home.path("data/setup").exists());
    }
}

#[test]
fn a_file_keeps_its_encoding() {
    for encoding in [Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
        for (agent, file, text) in
            [("claude-code", SETTINGS, "{\r\n  \"é\": 1\r\n}\r\n"), ("codex", CODEX, "a = 'é'\r\n")]
        {
            let connected = Home::new().round_trip(agent, file, encoding.encode(text));
            let (text, kept) = crate::util::encoding::decode(&connected).unwrap();
            assert_eq!(kept, encoding);
            assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        }
    }
}

#[test]
fn toml_of_every_style_keeps_its_lines() {
    let originals = [
        "",
        "# Only a comment.",
        "model = 'o'",
        "a.x = 1\nb = nan\r\na.y = 3\n",
        "[mcp_servers]\n",
        "[mcp_servers.db]\ncommand = \"db\" # Mine.\n\n[[other]]\ntext = '''\n# Text.\n'''\n\n# End.\n",
        "mcp_servers.db.command = \"db\"\nmodel = \"o\"\n",
    ];
    for original in originals {
        let connected =
            String::from_utf8(Home::new().round_trip("codex", CODEX, original)).unwrap();
        let mut lines = connected.lines();
        assert!(original.lines().all(|line| lines.any(|kept| kept == line)), "{connected}");
    }
    Home::new().round_trip("codex", CODEX, "mcp_servers = { db = { command = \"db\" } }\n");
}

#[test]
fn what_was_added_after_setup_survives_its_removal() {
    let home = Home::new();
    home.write(CODEX, "model = 'o'\n");
    home.connect("codex");
    let commented =
        home.text(CODEX).replace("[mcp_servers.deskpoke]", "# Mine.\n[mcp_servers.deskpoke]");
    home.write(CODEX, commented + "[later]\na = 1\n");
    let mut hooks = home.json(".codex/hooks.json");
    let own = json!({"type": "command", "command": "say done"});
    hooks["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(own.clone());
    home.write(".codex/hooks.json", format!("{hooks:#}"));

    home.disconnect("codex");
    assert_eq!(home.text(CODEX), "model = 'o'\n# Mine.\n[later]\na = 1\n");
    assert_eq!(home.json(".codex/hooks.json"), json!({"hooks": {"Stop": [{"hooks": [own]}]}}));
}

#[test]
fn a_save_between_the_plan_and_its_application_is_not_lost() {
    let home = Home::new();
    let plan = home.plan("claude-code", Action::Add);
    home.write(".claude.json", r#"{"startups": 2}"#);
    assert_eq!(plan.apply().problems, []);
    assert_eq!(home.json(".claude.json")["startups"], 2);
}

#[test]
fn a_moved_bridge_is_noticed_and_its_entries_are_updated_with_their_flags() {
    let mut home = Home::new();
    let old = "/gone/deskpoke";
    let server = json!({"command": old, "args": ["mcp", "--verbose"], "env": {"A": "b"}});
    home.write(".claude.json", json!({"mcpServers": {"deskpoke": server}}).to_string());
    let hook = json!({"hooks": [{"command": format!("{old} hook claude-code --verbose")}]});
    home.write(SETTINGS, json!({"hooks": {"Stop": [hook]}}).to_string());
    let broken = State::Registered(vec![Fault::CommandGone(old.into()), Fault::HooksBroken]);
    assert_eq!(home.state("claude-code"), broken);

    home.install_in("new place");
    home.connect("claude-code");
    assert_eq!(
        home.json(".claude.json")["mcpServers"]["deskpoke"],
        json!({"type": "stdio", "command": home.env.bridge, "args": ["mcp", "--verbose"], "env": {"A": "b"}})
    );
    let command = hook_command(&home.env, " claude-code --verbose");
    assert_eq!(home.json(SETTINGS)["hooks"]["Stop"], json!([{"hooks": [{"command": command}]}]));
}

#[test]
fn a_command_that_only_mentions_deskpoke_is_not_ours() {
    let env = &Home::new().env;
    for command in [
        "deskpoke poke 'a hook ran'",
        "echo deskpoke hook",
        "deskpoke hook codex && say done",
        "~/deskpoke/mine.sh hook",
        "deskpoke hooks",
    ] {
        assert!(HookCommand::parse(command, env).is_none(), "{command}");
    }
}

#[test]
fn a_hook_command_is_quoted_for_the_system_and_known_again() {
    let cases = [
        ("linux", "/my hook's/deskpoke", None, r#""/my hook's/deskpoke""#),
        ("linux", "/bin/deskpoke", Some("/a b"), "env DESKPOKE_SOCKET='/a b' /bin/deskpoke"),
        (
            "windows",
            r"C:\Program Files\D\deskpoke.exe",
            None,
            r#"C:/"Program Files"/D/deskpoke.exe"#,
        ),
        ("windows", r"\\?\C:\a$b\deskpoke.exe", None, "C:/'a$b'/deskpoke.exe"),
    ];
    for (system, bridge, socket, start) in cases {
        let socket = socket.map(String::from);
        let env = Environment { system, bridge: bridge.into(), socket, ..Home::new().env };
        let command = hook_command(&env, " codex");
        assert_eq!(command, format!("{start} hook codex"));
        assert_eq!(HookCommand::parse(&command, &env).unwrap().arguments, " codex");
    }
    let as_released = r"'/my hook'\''s/deskpoke' hook codex";
    assert!(
        HookCommand::parse(as_released, &Environment { system: "linux", ..Home::new().env })
            .is_some()
    );
}

#[test]
fn a_file_of_the_wrong_shape_is_named_with_the_cause_and_left_alone() {
    let cases: [(_, _, &[u8], _); 7] = [
        ("claude-code", SETTINGS, b"{\n\"a\": 1\n\"b\": 2}", "not valid JSON at line"),
        ("claude-code", SETTINGS, b"[]", "not a JSON object"),
        ("claude-code", SETTINGS, b"{\"caf\xe9\": 1}", "line 1 is not valid Unicode"),
        ("claude-code", SETTINGS, br#"{"hooks": []}"#, "`hooks` is not an object"),
        (
            "claude-code",
            SETTINGS,
            br#"{"permissions": {"allow": {}}}"#,
            "`permissions.allow` is not a list",
        ),
        ("codex", CODEX, b"a = 1\n[b", "not valid TOML at line 2"),
        ("codex", CODEX, b"mcp_servers = 1", "`mcp_servers` is not a table"),
    ];
    for (agent, file, bytes, expected) in cases {
        let home = Home::new();
        home.write(file, bytes);
        let problems = home.plan(agent, Action::Add).apply().problems;
        let [Problem::Unreadable(path, cause)] = &problems[..] else { panic!("{problems:?}") };
        assert!(*path == home.path(file) && cause.contains(expected), "{cause}");
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn a_bridge_that_is_missing_or_about_to_vanish_is_never_registered() {
    let mut home = Home::new();
    for folder in ["AppTranslocation/1", ".mount_Desk", "bin"] {
        home.install_in(folder);
        let _ = fs::remove_file(home.path("bin/deskpoke"));
        let done = home.plan("zed", Action::Add).apply();
        assert!(
            matches!(done.problems[..], [Problem::UnusableBridge(_)]) && done.changes.is_empty()
        );
    }
}

#[test]
fn cursors_allowlist_is_joined_but_never_started_or_ended() {
    let (home, file) = (Home::new(), ".cursor/permissions.json");
    home.connect("cursor");
    assert!(!home.path(file).exists());
    home.round_trip("cursor", file, r#"{"mcpAllowlist": ["db:*"]}"#);
    home.write(file, r#"{"mcpAllowlist": ["deskpoke:poke"]}"#);
    home.disconnect("cursor");
    assert_eq!(home.json(file), json!({"mcpAllowlist": []}));
}

#[test]
fn a_persons_own_rule_for_poke_stands() {
    let home = Home::new();
    home.write(CODEX, "[mcp_servers.deskpoke]\ntools.poke.approval_mode = 'prompt'\n");
    home.connect("codex");
    assert!(home.text(CODEX).contains("'prompt'") && !home.text(CODEX).contains("approve\""));
}

#[test]
fn opencode_gets_its_entry_in_the_file_and_shape_that_it_uses() {
    let (home, file) = (Home::new(), ".config/opencode/opencode.jsonc");
    let entry = json!({"type": "local", "command": [home.env.bridge, "mcp"]});
    for (original, pointer) in
        [("{}", "/mcp/deskpoke"), (r#"{"mcp": {"servers": {}}}"#, "/mcp/servers/deskpoke")]
    {
        let connected: Value =
            serde_json::from_slice(&home.round_trip("opencode", file, original)).unwrap();
        assert_eq!(connected.pointer(pointer), Some(&entry));
    }
}

#[test]
fn each_system_and_variable_leads_to_the_agents_own_folder() {
    let cases = [
        ("macos", "claude-desktop", None, "Library/Application Support/Claude"),
        ("macos", "zed", Some("XDG_CONFIG_HOME"), ".config/zed"),
        ("linux", "kiro", Some("KIRO_HOME"), "moved"),
        ("linux", "cursor", Some("CURSOR_CONFIG_DIR"), "moved"),
        ("linux", "opencode", Some("OPENCODE_CONFIG_DIR"), "moved"),
        ("windows", "vscode", Some("APPDATA"), "moved/Code"),
        ("linux", "devin", Some("XDG_CONFIG_HOME"), "moved/devin"),
        ("linux", "claude-code", Some("CLAUDE_CONFIG_DIR"), "moved"),
        ("linux", "codex", Some("CODEX_HOME"), "moved"),
        ("linux", "qwen", Some("QWEN_HOME"), "moved"),
        ("linux", "kimi", Some("KIMI_CODE_HOME"), "moved"),
        ("linux", "pi", Some("PI_CODING_AGENT_DIR"), "moved"),
        ("linux", "cline", Some("CLINE_DIR"), "moved"),
        ("linux", "droid", Some("FACTORY_HOME_OVERRIDE"), "moved/.factory"),
        ("linux", "gemini", Some("GEMINI_CLI_HOME"), "moved/.gemini"),
    ];
    for (system, agent, variable, folder) in cases {
        let (home, agent) = (Home::new(), find(agent).unwrap());
        let variables =
            variable.map(|name| (name.into(), home.path("moved").into())).into_iter().collect();
        let env = Environment { system, variables, ..home.env.clone() };
        assert!(!agent.is_installed(&env));
        fs::create_dir_all(home.path(folder)).unwrap();
        if agent.id == "gemini" {
            assert!(!agent.is_installed(&env), "Antigravity makes that folder too");
            home.write(&format!("{folder}/settings.json"), "{}");
        }
        assert!(agent.is_installed(&env));
        let changes = Plan::new(agent, &env, Action::Add).changes;
        // VS Code's hooks are in Copilot CLI's folder.
        let is_in_place = |it: &Change| {
            [folder, ".copilot"].iter().any(|own| it.file.starts_with(home.path(own)))
        };
        assert!(!changes.is_empty() && changes.iter().all(is_in_place));
    }
}

/// An object in any layout, with the keys `a` to `d`.
fn untidy_object() -> impl Strategy<Value = String> {
    let gap = || {
        prop::sample::select(&["", " ", "\n", "\r\n\t", " // a, }\n  ", "/* , */", "\n\n  "][..])
    };
    let object = move |value: BoxedStrategy<String>| {
        let member = (gap(), value, gap());
        (prop::collection::vec(member, 0..4), any::<bool>(), gap()).prop_map(
            |(members, trailing, last)| {
                let comma = if trailing && !members.is_empty() { "," } else { "" };
                let members = members.iter().zip('a'..).map(|((before, value, after), key)| {
                    format!("{before}\"{key}\":{value}{after}")
                });
                format!("{{{}{comma}{last}}}", members.collect::<Vec<_>>().join(","))
            },
        )
    };
    object(object(Just("\"é\"".to_owned()).boxed()).boxed())
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn an_edit_in_any_layout_changes_one_value_and_no_comment(text in untidy_object(), key in "[a-d]") {
        let mut document = Json::parse(text.clone()).unwrap();
        let mut expected = document.value().clone();
        document.set(&[&key, "new"], &json!([1])).unwrap();
        expected[&key]["new"] = json!([1]);
        prop_assert_eq!(document.value(), &expected);

        document.remove(&[&key, "a"]).unwrap();
        expected[&key].as_object_mut().unwrap().remove("a");
        prop_assert_eq!(document.value(), &expected);
        prop_assert_eq!(document.text().matches('/').count(), text.matches('/').count());
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_file_in_any_layout_gets_its_bytes_back(text in untidy_object()) {
        let original = text.replacen("\"a\"", "\"mcpServers\"", 1);
        Home::new().round_trip("cursor", ".cursor/mcp.json", original);
    }
}
