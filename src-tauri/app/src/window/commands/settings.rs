//! The config file, key by key and as text.

use std::env::consts::OS;

use deskpoke_core::config::{self, Change, Config, Fault};
use deskpoke_core::model::{Reason, ToolName};
use deskpoke_core::notifier::command;
use deskpoke_core::setup::link;
use deskpoke_core::template;
use deskpoke_core::tools::notes;
use deskpoke_core::util::text;
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use super::{Answer, ServerState};
use crate::window::login;

/// The settings as they are now.
#[derive(Serialize, TS)]
pub struct Snapshot {
    config: Config,
    file: String,
    /// `null` if the file cannot be read as text.
    text: Option<String>,
    /// Why the file is broken. `config` is then the last good one.
    fault: Option<Fault>,
    warnings: Vec<Fault>,
    is_muted: bool,
    /// The end of a timed mute, on the local clock.
    muted_until: Option<String>,
    starts_at_login: bool,
    /// Whether `deskpoke` is only inside the app's bundle.
    lacks_command: bool,
    /// The tools that are on, by their own switch or by the one that they follow.
    offered_tools: Vec<ToolName>,
    /// `null` while notes go to Apple Notes.
    notes_folder: Option<String>,
    #[ts(type = "keyof Commands")]
    system: &'static str,
    /// Each template variable, and what it is.
    variables: Vec<(&'static str, &'static str)>,
    /// Each reason that a rule can name, with its label.
    reasons: Vec<(Reason, &'static str)>,
    /// The ignore rules, in the tray's words.
    ignored: Option<String>,
}

/// What is wrong with a text for the file. Only a fault keeps it from being saved.
#[derive(Serialize, TS)]
pub struct Findings {
    fault: Option<Fault>,
    warnings: Vec<Fault>,
}

#[tauri::command(async)]
pub fn snapshot(server: ServerState) -> Snapshot {
    let (settings, now) = (server.config.load(), Timestamp::now());
    let notification = &settings.config.notification;
    Snapshot {
        config: settings.config.clone(),
        file: settings.file.display().to_string(),
        text: server.config.text().ok(),
        fault: settings.fault.clone(),
        warnings: settings.warnings.clone(),
        is_muted: notification.is_muted(now),
        muted_until: notification.timed_mute_end(now).map(text::local_time),
        starts_at_login: login::is_on(),
        lacks_command: link::missing().is_some(),
        offered_tools: settings.config.offered_tools(),
        notes_folder: match notes::Store::of(&settings) {
            notes::Store::Folder(folder) => Some(folder.display().to_string()),
            notes::Store::Apple(_) => None,
        },
        system: if matches!(OS, "windows" | "macos") { OS } else { "linux" },
        variables: template::VARIABLES.to_vec(),
        reasons: Reason::ALL.iter().map(|reason| (*reason, reason.in_words())).collect(),
        ignored: settings.config.attention.ignored(),
    }
}

#[tauri::command(async)]
pub fn set(server: ServerState, changes: Vec<Change>) -> Answer {
    changes.iter().try_for_each(check_command)?;
    server.set(&changes).map_err(|error| error.to_string())
}

/// Refuses the values that [`set`] would, and saves nothing.
#[tauri::command(async)]
pub fn check_change(server: ServerState, change: Change) -> Answer {
    check_command(&change)?;
    server.config.load().with(&[change]).map(drop)
}

#[tauri::command(async)]
pub fn check_text(text: String) -> Findings {
    match config::parse(&text) {
        Err(fault) => Findings { fault: Some(fault), warnings: Vec::new() },
        Ok(config::Parsed { config, mut warnings }) => {
            let error = config.notification.command().and_then(|it| command::check(it).err());
            warnings.extend(error.map(|why| Fault { line: None, message: why.to_string() }));
            Findings { fault: None, warnings }
        }
    }
}

#[tauri::command(async)]
pub fn save_text(server: ServerState, text: String, based_on: String) -> Answer {
    // A text area turns every line end into LF.
    let text = if based_on.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
    let saved = server.config.save_text(&text, &based_on);
    server.config_changed();
    saved.map_err(|error| error.to_string())
}

/// A file with a bad command must still load, so the config's own checks let one pass.
fn check_command(change: &Change) -> Answer {
    match change.value.as_str() {
        Some(text) if change.key.starts_with("notification.commands.") => {
            command::check(text).map_err(|error| error.to_string())
        }
        _ => Ok(()),
    }
}
