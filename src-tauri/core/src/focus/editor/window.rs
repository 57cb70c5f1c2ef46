//! The editor windows in which our extension listens. `packaging/editor-extension` is the other end.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::focus::json_line;
use crate::focus::outcome::{FocusError, Result};
use crate::model::Process;
use crate::util::{files, text};

/// One window that hangs must leave time for the jump to another.
const DESCRIBE_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EditorWindow {
    /// The process that runs this window's extensions.
    #[serde(skip)]
    pub pid: u32,
    #[serde(skip)]
    socket: PathBuf,
    /// These two are parts of its title.
    pub application: String,
    pub project: Option<String>,
    pub is_in_browser: bool,
    /// The process id of each terminal's shell, on the machine that the window is connected to.
    pub shells: Vec<u32>,
    /// The name by which a remote window was connected, and that which its host gives itself.
    pub remote_name: Option<String>,
    pub host_name: Option<String>,
}

#[derive(Deserialize)]
pub struct WindowState {
    pub is_focused: bool,
    /// Of the terminal that last had the focus, even while the person types in a file.
    pub active_shell: Option<u32>,
    pub shows_claude: bool,
}

impl EditorWindow {
    /// The local windows, or else the remote ones, that answer in time.
    pub async fn all(home: &Path, remote: bool) -> Vec<Self> {
        let folder = match cfg!(windows) {
            true => r"AppData\Local\deskpoke\run\editors",
            false => ".local/state/deskpoke/editors",
        };
        let entries = fs::read_dir(home.join(folder)).into_iter().flatten().flatten();
        let windows = join_all(entries.map(async |entry| {
            let pid = entry.file_name().to_str()?.parse().ok()?;
            if Process::with_id(pid).is_none() {
                // Its editor has crashed.
                let _ = fs::remove_file(entry.path());
                return None;
            }
            let socket = match cfg!(windows) {
                true => format!(r"\\.\pipe\deskpoke-editor-{pid}").into(),
                false => entry.path(),
            };
            let describe = ask(&socket, json!({"method": "describe", "remote": remote}));
            let window: Option<Self> = timeout(DESCRIBE_TIMEOUT, describe).await.ok()?.ok()?;
            Some(Self { pid, socket, ..window? })
        }));
        windows.await.into_iter().flatten().collect()
    }

    pub async fn state(&self) -> Result<WindowState> {
        ask(&self.socket, json!({"method": "state"})).await
    }

    /// Asks the editor to bring this window forward. False if it has no way to.
    pub async fn raise(&self) -> Result<bool> {
        ask(&self.socket, json!({"method": "raise"})).await
    }

    /// False if that terminal has closed.
    pub async fn show(&self, shell: u32) -> Result<bool> {
        ask(&self.socket, json!({"method": "show", "pid": shell})).await
    }

    /// False if the conversation may be in the side bar.
    pub async fn open_claude(&self, session: &str) -> Result<bool> {
        ask(&self.socket, json!({"method": "open_claude", "session": session})).await
    }
}

async fn ask<T: DeserializeOwned>(socket: &Path, request: Value) -> Result<T> {
    let failed = |why: &str| {
        FocusError::Failed(format!("its editor could not be asked: {}", text::one_line(why, 200)))
    };
    let answer = json_line::ask(socket, &request).await;
    let answer = answer.map_err(|error| failed(&files::cause(&error)))?;
    match answer["error"].as_str() {
        Some(error) => Err(failed(error)),
        None => T::deserialize(&answer["result"]).map_err(|_| FocusError::NoAnswer),
    }
}
