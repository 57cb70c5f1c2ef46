//! What each release stored, opened by today's programs. A release is built from its commit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::harness::events::{asks, ran, stops};
use crate::harness::{APP, BRIDGE, Client, Desktop, Process, Run, in_repository, run_with_input};

const RELEASED_COMMITS: &[&str] = &["1e91eb5", "992847d", "ac9c3e2"];

struct Programs {
    bridge: PathBuf,
    app: PathBuf,
}

static RELEASES: LazyLock<Vec<Programs>> =
    LazyLock::new(|| RELEASED_COMMITS.iter().map(|commit| build(commit)).collect());

fn succeeds(command: &mut Command) -> bool {
    command.status().is_ok_and(|status| status.success())
}

fn build(commit: &str) -> Programs {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (source, archive) = (scratch.join(commit), scratch.join(format!("{commit}.tar")));
    fs::create_dir_all(&source).unwrap();
    let mut git = Command::new("git");
    git.current_dir(in_repository("")).args(["archive", commit, "-o"]).arg(&archive);
    assert!(succeeds(&mut git), "this clone lacks the commit {commit}; fetch the whole history");
    assert!(succeeds(Command::new("tar").arg("-xf").arg(&archive).current_dir(&source)));

    // The libraries are shared with today's build. Another profile keeps our own crates apart,
    // which cargo would otherwise take for today's.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--workspace", "--locked", "--target-dir", "target"]).current_dir(&source);
    for name in ["deskpoke", "deskpoke-app", "deskpoke-cli", "deskpoke-core"] {
        let units = u8::from_str_radix(&commit[..2], 16).unwrap().max(1);
        cargo.arg(format!("--config=profile.dev.package.{name}.codegen-units={units}"));
    }
    assert!(succeeds(cargo.env("CARGO_BUILD_BUILD_DIR", scratch.parent().unwrap())));
    let folder = source.join("target/debug");
    Programs { bridge: folder.join("deskpoke"), app: folder.join("deskpoke-tray") }
}

impl Programs {
    fn today() -> Self {
        Self { bridge: BRIDGE.into(), app: APP.into() }
    }

    fn cli(&self, desktop: &Desktop, args: &[&str]) -> Run {
        run_with_input(desktop.command(&self.bridge).args(args), "")
    }

    fn hook(&self, desktop: &Desktop, event: &Value) {
        let mut hook = desktop.stripped_command(&self.bridge);
        run_with_input(hook.args(["hook", "claude-code"]), event.to_string()).ok();
    }

    /// Its environment is stripped, so only the app can show its banners.
    fn agent(&self, desktop: &Desktop) -> Client {
        Client::connect(desktop, desktop.stripped_command(&self.bridge).arg("mcp"))
    }

    fn start_app(&self, desktop: &Desktop) -> Process {
        desktop.start_app_with(desktop.command(&self.app).arg("--hidden"))
    }

    fn rows(&self, desktop: &Desktop) -> Vec<Value> {
        let status = self.cli(desktop, &["status", "--json"]).json();
        status["waiting"].as_array().unwrap().clone()
    }
}

#[test]
#[ignore = "slow"]
fn slow_what_a_release_stored_opens_whole() {
    for released in &*RELEASES {
        let (desktop, today) = (Desktop::new(), Programs::today());
        desktop.write_config("# Mine\nnotes:\n  folder: ~/notes\n");
        let old_app = released.start_app(&desktop);
        released.cli(&desktop, &["mute", "2h"]).ok();
        released.cli(&desktop, &["create", "Plan: A/B", "Ship it", "--tags=urgent"]).ok();
        let value = json!({"action": "write", "key": "plan", "value": {"steps": [1, null]}});
        released.agent(&desktop).call("manage_memory", value).ok();
        released.hook(&desktop, &asks("a", "make deploy"));
        released.hook(&desktop, &stops("b", "Built."));
        let (rows, config) = (released.rows(&desktop), desktop.config());
        assert_eq!(rows.len(), 2);
        drop(old_app);

        let _app = today.start_app(&desktop);
        assert_eq!(today.rows(&desktop).len(), 2);
        for (old, new) in rows.iter().zip(today.rows(&desktop)) {
            old.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&new[key], value));
        }
        today.hook(&desktop, &ran("a", "make deploy"));
        assert_eq!(desktop.waiting("message"), ["Built."]);
        assert_eq!((&desktop.status()["muted"], desktop.config()), (&json!(true), config));
        assert_eq!(today.cli(&desktop, &["get", "Plan: A/B"]).ok(), "Ship it\n");
        let key = json!({"action": "read", "key": "plan"});
        let plan = today.agent(&desktop).call("manage_memory", key).ok();
        assert_eq!(serde_json::from_str::<Value>(&plan).unwrap(), json!({"steps": [1, null]}));
    }
}

#[test]
#[ignore = "slow"]
fn slow_a_releases_setup_entries_still_run_and_can_be_removed() {
    let clients =
        "claude-code claude-desktop codex gemini cursor vscode kiro windsurf zed opencode";
    for released in &*RELEASES {
        let desktop = Desktop::new();
        // An upgrade puts the new program where the old one was.
        let installed = Programs { bridge: desktop.scratch("deskpoke"), app: APP.into() };
        desktop.install(&released.bridge, &installed.bridge);
        let own = "{\r\n\t\"hooks\": {},\r\n\t\"model\": \"mine\"\r\n}";
        desktop.write(".claude/settings.json", own);
        let setup: Vec<&str> = ["setup"].into_iter().chain(clients.split(' ')).collect();
        installed.cli(&desktop, &setup).ok();
        desktop.install(BRIDGE, &installed.bridge);

        let _app = installed.start_app(&desktop);
        let settings: Value = serde_json::from_str(&desktop.read(".claude/settings.json")).unwrap();
        let command = settings["hooks"]["PermissionRequest"][0]["hooks"][0]["command"].as_str();
        let event = asks("a", "make deploy").to_string();
        run_with_input(desktop.command("sh").args(["-c", command.unwrap()]), event).ok();
        assert_eq!(desktop.waiting("message"), ["Run: make deploy"]);

        installed.cli(&desktop, &["setup", "--remove"]).ok();
        assert_eq!(desktop.read(".claude/settings.json"), own);
        let mut grep = desktop.command("grep");
        grep.args(["-rlF", "--exclude-dir=.local"]).arg(&installed.bridge).arg(desktop.path());
        assert_eq!(run_with_input(&mut grep, "").stdout, "");
    }
}
