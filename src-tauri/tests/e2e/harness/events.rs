//! Hook events in Claude Code's shape, and the waiting list that they lead to.

use std::path::Path;

use serde_json::{Value, json};

use super::{Home, names_in, wait_until, wait_until_equal};

const STATE: &str = ".local/state/deskpoke";

pub fn event(session: &str, name: &str) -> Value {
    json!({"session_id": session, "hook_event_name": name})
}

fn about_command(session: &str, name: &str, command: &str) -> Value {
    let mut event = event(session, name);
    (event["tool_name"], event["tool_input"]) = (json!("Bash"), json!({"command": command}));
    event
}

pub fn asks(session: &str, command: &str) -> Value {
    about_command(session, "PermissionRequest", command)
}

pub fn ran(session: &str, command: &str) -> Value {
    about_command(session, "PostToolUse", command)
}

pub fn stops(session: &str, last_words: &str) -> Value {
    let mut event = event(session, "Stop");
    event["last_assistant_message"] = json!(last_words);
    event
}

pub fn with_log(mut event: Value, log: &Path) -> Value {
    event["transcript_path"] = json!(log);
    event
}

impl Home {
    /// The test program stands for the agent's process.
    #[track_caller]
    pub fn report(&self, event: &Value) {
        self.report_as("claude-code", event);
    }

    /// Returns once the event is applied. On a busy machine, the hook leaves it in the inbox.
    #[track_caller]
    pub fn report_as(&self, client: &str, event: &Value) {
        self.run_hook(client, event);
        self.wait_for_empty_inbox();
    }

    /// Returns with the hook, for when the app may not take the event.
    #[track_caller]
    pub fn run_hook(&self, client: &str, event: &Value) {
        assert_eq!(self.cli_with_input(&["hook", client], event.to_string()).ok(), "");
    }

    #[track_caller]
    pub fn wait_for_empty_inbox(&self) {
        let inbox = self.path().join(STATE).join("inbox");
        wait_until("an empty inbox", || !names_in(&inbox).iter().any(|it| it.ends_with(".json")));
    }

    /// The app stores that a banner was shown a moment after the daemon has taken it.
    #[track_caller]
    pub fn wait_for_stored_banners(&self, count: usize) {
        wait_until_equal(|| self.stored_sessions().matches(r#""told":"yes""#).count(), count);
    }

    pub fn stored_sessions(&self) -> String {
        let files =
            std::fs::read_dir(self.path().join(STATE).join("waiting")).into_iter().flatten();
        files.flatten().filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
    }

    /// One field of each waiting row, in the list's order.
    #[track_caller]
    pub fn waiting(&self, field: &str) -> Vec<String> {
        self.column("waiting", field)
    }

    /// The state of each session, whether it waits or not.
    #[track_caller]
    pub fn states(&self) -> Vec<String> {
        self.column("sessions", "state")
    }

    #[track_caller]
    fn column(&self, list: &str, field: &str) -> Vec<String> {
        let status = self.status();
        let rows = status[list].as_array().unwrap();
        rows.iter().map(|row| row[field].as_str().unwrap_or_default().to_owned()).collect()
    }
}
