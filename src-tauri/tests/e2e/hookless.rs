//! Agents that have no hooks, as their files and processes show them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::harness::events::stops;
use crate::harness::{Desktop, Process, wait_until, wait_until_equal};

const CONFIG: &str = "attention: {short_turn: ''}";

fn append(log: &Path, mut line: Value) {
    line["timestamp"] = line.get("timestamp").cloned().unwrap_or(json!(Timestamp::now()));
    fs::create_dir_all(log.parent().unwrap()).unwrap();
    let mut file = File::options().append(true).create(true).open(log).unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}

/// A process, with the files that Claude Code would keep for it.
struct Claude<'a> {
    desktop: &'a Desktop,
    process: Process,
    session: &'static str,
}

impl<'a> Claude<'a> {
    fn start(desktop: &'a Desktop, session: &'static str) -> Self {
        let process = desktop.spawn(desktop.command("sleep").arg("999"));
        Self { desktop, process, session }
    }

    fn set_status(&self, status: &str) {
        let file = json!({"sessionId": self.session, "cwd": self.desktop.project(), "status": status, "waitingFor": "permission prompt"});
        self.desktop
            .write(format!(".claude/sessions/{}.json", self.process.id()), file.to_string());
    }

    fn log(&self, line: Value) {
        let project = self
            .desktop
            .project()
            .to_str()
            .unwrap()
            .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let folder = self.desktop.path().join(".claude/projects").join(project);
        append(&folder.join(format!("{}.jsonl", self.session)), line);
    }

    fn prompt(&self) {
        self.log(
            json!({"type": "user", "origin": {"kind": "human"}, "message": {"content": "Go"}}),
        );
        self.set_status("busy");
    }

    fn ask(&self, command: &str) {
        let call = json!({"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}});
        self.log(json!({"type": "assistant", "message": {"content": [call]}}));
        self.set_status("waiting");
    }

    fn finish(&self, reply: &str) {
        let message =
            json!({"content": [{"type": "text", "text": reply}], "stop_reason": "end_turn"});
        self.log(json!({"type": "assistant", "message": message}));
        self.set_status("idle");
    }
}

#[test]
fn agents_that_ran_before_the_app_are_listed_and_only_what_still_waits_gets_a_banner() {
    let desktop = Desktop::new();
    desktop.write_config(CONFIG);
    let [asking, done, mut killed] = ["a", "b", "c"].map(|id| Claude::start(&desktop, id));
    for agent in [&asking, &done, &killed] {
        agent.prompt();
    }
    asking.ask("make deploy");
    done.finish("Long ago.");
    killed.ask("make old");
    killed.process.kill();
    desktop.write(".claude/sessions/1.json", b"\xff{");
    desktop.write(".claude/sessions/odd", "");

    let _app = desktop.start_app();
    desktop.wait_for_banner("Run: make deploy");
    assert_eq!(desktop.waiting("message"), ["Run: make deploy", "Long ago."]);
    asking.set_status("busy");
    wait_until_equal(|| desktop.states(), ["working", "done"]);
    asking.finish("Deployed.");
    desktop.wait_for_banner("Deployed.");
    assert_eq!(desktop.banners().len(), 2);
}

#[test]
fn a_hook_joins_the_session_that_was_found_and_a_new_session_replaces_the_old() {
    let desktop = Desktop::new();
    desktop.write_config(CONFIG);
    desktop.write(".claude/settings.json", "{}");
    let _app = desktop.start_app();
    let mut agent = Claude::start(&desktop, "before");
    agent.set_status("idle");
    wait_until_equal(|| desktop.states(), ["idle"]);

    agent.session = "after";
    agent.prompt();
    let id = || desktop.status()["sessions"][0]["id"].take();
    wait_until_equal(|| (id(), desktop.states()), (json!("2"), vec!["working".into()]));
    agent.finish("Built.");
    desktop.report(&stops("after", "Built."));
    desktop.wait_for_banner("Built.");
    assert_eq!(
        (id(), desktop.states(), desktop.banners().len()),
        (json!("2"), vec!["done".into()], 1)
    );
}

#[test]
fn the_setting_turns_it_off_and_on() {
    let desktop = Desktop::new();
    let agent = Claude::start(&desktop, "a");
    agent.prompt();
    let _app = desktop.start_app();
    wait_until_equal(|| desktop.states(), ["working"]);
    desktop.write_config("attention: {discover: false}");
    wait_until("the row to go", || desktop.states().is_empty());
    desktop.write_config("# The defaults");
    wait_until_equal(|| desktop.states(), ["working"]);
}

/// A Codex with no daemon, in a terminal, that holds this log open.
fn start_codex(desktop: &Desktop, log: &Path) -> Process {
    let program = desktop.install("/bin/sleep", desktop.scratch("codex"));
    let line = format!("exec {program:?} 999 3<{log:?}");
    desktop.spawn(desktop.command("xterm").args(["-e", "sh", "-c", &line]))
}

fn codex_log(desktop: &Desktop, id: &str) -> PathBuf {
    let log = desktop.path().join(format!(".codex/sessions/2020/01/01/rollout-{id}.jsonl"));
    let meta = json!({"id": id, "cwd": desktop.project(), "timestamp": "2020-01-01T00:00:00Z"});
    append(&log, json!({"type": "session_meta", "payload": meta}));
    log
}

#[test]
fn a_resumed_codex_inherits_no_request_and_its_limit_is_told_with_the_reset() {
    let desktop = Desktop::new();
    let log = codex_log(&desktop, "resumed");
    let arguments =
        json!({"cmd": "make old", "sandbox_permissions": "require_escalated"}).to_string();
    let call = json!({"type": "function_call", "name": "exec_command", "call_id": "1", "arguments": arguments});
    for log in [&log, &codex_log(&desktop, "closed")] {
        append(log, json!({"timestamp": "2020-01-01T00:00:01Z", "payload": call}));
    }
    let codex = start_codex(&desktop, &log);
    let _app = desktop.start_app();
    wait_until("its row", || {
        // As each start of Codex does.
        drop(tempfile::tempdir_in(desktop.path().join(".codex")));
        desktop.states() == ["idle"]
    });

    let reset = Timestamp::from_second(Timestamp::now().as_second() + 7200).unwrap();
    let windows = json!({"primary": {"used_percent": 40.0, "resets_at": 1}, "secondary": {"used_percent": 100.0, "resets_at": reset.as_second()}});
    let error = json!({"message": "No", "codex_error_info": "usage_limit_exceeded"});
    append(&log, json!({"payload": {"type": "task_started"}}));
    append(&log, json!({"payload": {"type": "token_count", "rate_limits": windows}}));
    append(&log, json!({"payload": {"type": "task_complete", "error": error}}));
    desktop.wait_for_banner("Resets at");
    assert_eq!(desktop.waiting("reason"), ["limited"]);
    assert_eq!(
        (desktop.waiting("resets_at"), desktop.banners().len()),
        (vec![reset.to_string()], 1)
    );

    drop(codex);
    wait_until("the row to go", || desktop.states().is_empty());
}
