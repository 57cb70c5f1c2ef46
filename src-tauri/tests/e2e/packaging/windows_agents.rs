//! The Windows app beside stand-in agents in real consoles, under Wine.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::wine::{BRIDGE, DELIVER_TO_FILE, PROFILE, PROJECT, Wine};
use crate::harness::events::{asks, event};
use crate::harness::{Process, run, wait_until, wait_until_equal};

const LOG: &str = r"C:\users\person\.codex\sessions\log.jsonl";
const TITLE: &str = "cart | shop";
const ASKING: &str = "[ ! ] Action Required | cart | shop";

fn start() -> (Wine, Process) {
    let wine = Wine::installed();
    wine.write_config(&format!("{DELIVER_TO_FILE}attention: {{short_turn: ''}}"));
    for name in ["claude", "codex"] {
        wine.compile("stand-in-agent.c", &format!(r"C:\{name}.exe"), &[]);
        fs::create_dir_all(wine.path(&format!(r"{PROFILE}\.{name}\sessions"))).unwrap();
    }
    let app = wine.start_app();
    (wine, app)
}

#[track_caller]
fn assert_states(wine: &Wine, expected: &[&str]) {
    let states = || {
        let sessions = wine.status()["sessions"].take();
        Vec::from_iter(sessions.as_array().unwrap().iter().map(|it| it["state"].clone()))
    };
    wait_until_equal(states, expected.to_vec());
}

#[track_caller]
fn wait_for_banner(wine: &Wine, text: &str) {
    wait_until(text, || wine.read(r"C:\banners.txt").contains(text));
}

struct Agent<'a> {
    wine: &'a Wine,
    orders: String,
}

impl<'a> Agent<'a> {
    /// In a console of its own, below a shell that outlasts it.
    fn start(wine: &'a Wine, command: &str) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let orders = format!(r"C:\orders-{}", COUNT.fetch_add(1, Relaxed));
        run(wine.command("start").args(["cmd", "/k", &format!(r"C:\{command} {orders}")])).ok();
        Self { wine, orders }
    }

    /// `stand-in-agent.c` has the words.
    #[track_caller]
    fn order(&self, word: &str, text: &str) {
        self.wine.write(&self.orders, format!("{word} {text}"));
        wait_until(word, || !self.wine.path(&self.orders).exists());
    }

    fn id(&self) -> String {
        self.order("id", r"C:\id");
        self.wine.read(r"C:\id")
    }

    fn log(&self, payload: Value) {
        let line = json!({"timestamp": Timestamp::now(), "payload": payload});
        self.order("append", &line.to_string());
    }

    /// Only the title tells. On a busy machine the app may have missed the dialog, so it comes again.
    #[track_caller]
    fn answer(&self) {
        let show_and_close = || {
            for title in [ASKING, TITLE] {
                self.order("title", title);
                thread::sleep(Duration::from_secs(2));
            }
            self.wine.status()["sessions"][0]["state"].take()
        };
        wait_until_equal(show_and_close, "working");
    }

    fn codex_hook(&self, mut event: Value) {
        (event["transcript_path"], event["cwd"]) = (json!(LOG), json!(PROJECT));
        self.wine.write(r"C:\event.json", event.to_string());
        self.order("run", &format!(r#"cmd /c "{BRIDGE}" hook codex <C:\event.json"#));
    }
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_on_windows_a_title_tells_of_an_answer_and_an_open_log_of_a_failure() {
    let (wine, _app) = start();
    let codex = Agent::start(&wine, "codex.exe");
    codex.order("open", LOG);
    codex.codex_hook(event("s", "UserPromptSubmit"));
    codex.order("title", ASKING);
    codex.codex_hook(asks("s", "make deploy"));
    wait_for_banner(&wine, "Run: make deploy");
    assert_states(&wine, &["approval"]);
    codex.answer();

    codex.log(json!({"type": "task_complete", "error": {"message": "No such model"}}));
    wait_for_banner(&wine, "No such model");
    assert_states(&wine, &["failed"]);
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_on_windows_a_crash_in_mid_turn_is_a_failure_and_a_closed_terminal_is_not() {
    let (wine, _app) = start();
    for (end, states) in [("close", &[][..]), ("crash", &["failed"])] {
        let codex = Agent::start(&wine, "codex.exe");
        codex.order("open", LOG);
        codex.codex_hook(event(end, "UserPromptSubmit"));
        assert_states(&wine, &["working"]);
        codex.order(end, "");
        assert_states(&wine, states);
    }
    wait_for_banner(&wine, "Exited in the middle of its turn");
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_on_windows_a_session_in_a_shared_service_ends_with_its_own_terminal() {
    let (wine, _app) = start();
    let [daemon, hidden, terminal] = ["codex.exe app-server --listen", "codex.exe", "codex.exe"]
        .map(|it| Agent::start(&wine, it));
    [&daemon, &hidden].iter().for_each(|it| it.order("detach", ""));
    terminal.order("title", ASKING);
    let name = json!({"id": "s", "thread_name": "cart"});
    wine.write(&format!(r"{PROFILE}\.codex\session_index.jsonl"), format!("{name}\n"));
    daemon.order("open", LOG);
    daemon.codex_hook(event("s", "UserPromptSubmit"));
    daemon.codex_hook(asks("s", "make deploy"));
    wait_for_banner(&wine, "Run: make deploy");
    terminal.answer();

    daemon.codex_hook(event("s", "Interrupt"));
    assert_states(&wine, &["idle"]);
    terminal.order("close", "");
    assert_states(&wine, &[]);
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_on_windows_agents_with_no_hooks_are_found_and_a_limit_is_told() {
    let (wine, _app) = start();
    let claude = Agent::start(&wine, "claude.exe");
    let status = json!({"sessionId": "s", "cwd": PROJECT, "status": "busy"});
    wine.write(&format!(r"{PROFILE}\.claude\sessions\{}.json", claude.id()), status.to_string());
    assert_states(&wine, &["working"]);
    claude.order("close", "");
    assert_states(&wine, &[]);

    let codex = Agent::start(&wine, "codex.exe");
    codex.id();
    // A thread's id starts with its time, which also names its log's folder.
    let now = Timestamp::now();
    let time = format!("{:012x}", now.as_millisecond());
    let id = format!("{}-{}-7000-8000-000000000000", &time[..8], &time[8..]);
    let day = now.to_zoned(TimeZone::system()).strftime(r"%Y\%m\%d");
    let log = format!(r"{PROFILE}\.codex\sessions\{day}\rollout-{id}.jsonl");
    wine.write(&log, "");
    codex.order("open", &log);
    codex.log(json!({"id": id, "cwd": PROJECT, "timestamp": now}));
    wine.write(&format!(r"{PROFILE}\.codex\thread-writer-locks\{id}.lock"), "");
    codex.log(json!({"type": "task_started"}));
    assert_states(&wine, &["working"]);

    let window = json!({"used_percent": 100.0, "resets_at": now.as_second() + 7200});
    codex.log(json!({"type": "token_count", "rate_limits": {"primary": window}}));
    let error = json!({"message": "No", "codex_error_info": "usage_limit_exceeded"});
    codex.log(json!({"type": "task_complete", "error": error}));
    wait_for_banner(&wine, "Resets at");
    assert_states(&wine, &["limited"]);
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_on_windows_run_lists_a_batch_file_and_passes_its_status_on() {
    let (wine, _app) = start();
    wine.write(r"C:\windows\job.cmd", "@C:\\codex.exe C:\\orders\r\n@exit %errorlevel%\r\n");
    let mut job = wine.desktop.spawn(wine.command(BRIDGE).args(["run", "--", "job"]));
    assert_states(&wine, &["working"]);
    wine.write(r"C:\orders", "crash");
    assert_eq!(job.wait().code(), Some(3));
    wait_for_banner(&wine, "Exit status 3 after");
    assert_states(&wine, &["failed"]);
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_on_windows_a_living_program_that_records_is_a_call() {
    const KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\microphone\NonPackaged\C:#claude.exe";
    let wine = Wine::installed();
    wine.compile("stand-in-agent.c", r"C:\claude.exe", &[]);
    let set = |name, ticks: i64| {
        let value = ["/v", name, "/t", "REG_QWORD", "/d", &ticks.to_string(), "/f"];
        run(wine.command("reg").args(["add", KEY]).args(value)).ok();
    };
    let ticks_since_1601 = (Timestamp::now().as_second() + 11_644_473_600) * 10_000_000;
    let caller = || wine.status()["quiet"]["program"].take();
    set("LastUsedTimeStart", ticks_since_1601);
    set("LastUsedTimeStop", 0);
    let _app = wine.start_app();
    assert_eq!(caller(), Value::Null);
    Agent::start(&wine, "claude.exe").id();
    set("LastUsedTimeStart", ticks_since_1601 + 1);
    wait_until_equal(caller, "claude");
    set("LastUsedTimeStop", ticks_since_1601 + 2);
    wait_until_equal(caller, Value::Null);
}
