//! For tests: the real script, run by Node against the models in `src-tauri/tests/osascript`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

use crate::focus::call::json;
use crate::focus::outcome::Result;

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/osascript/osascript");
const WOULD_ASK: i32 = -1744;

thread_local! {
    static HOME: TempDir = tempfile::tempdir().unwrap();
}

pub fn osascript() -> Command {
    let mut command = Command::new(STAND_IN);
    HOME.with(|home| command.env("HOME", home.path()));
    command
}

pub async fn permission(_app: &str) -> Result<i32> {
    Ok(if state()["dialog"].is_null() { 0 } else { WOULD_ASK })
}

/// Starts over with a Mac whose applications are as `state` says.
pub fn set_state(state: Value) {
    super::IDLE.take();
    super::ASKED.take();
    HOME.with(|home| fs::write(home.path().join("osascript.json"), state.to_string())).unwrap();
}

/// With the changes that the script has made.
pub fn state() -> Value {
    json(
        &HOME
            .with(|home| fs::read_to_string(home.path().join("osascript.json")))
            .unwrap_or_default(),
    )
}

/// The process id of the script that waits for the next request.
pub fn idle_script() -> Option<u32> {
    super::IDLE.with_borrow(|idle| idle.as_ref()?._osascript.id())
}
