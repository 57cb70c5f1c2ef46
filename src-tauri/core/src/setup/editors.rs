//! Puts our extension into VS Code and its forks, and takes it out, with each editor's own command.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use tokio::process::Command;

use super::{Action, vsix};
use crate::agents::Environment;
use crate::os::child;
use crate::util::{encoding, files, text};

/// The command starts the editor's whole runtime.
const TIMEOUT: Duration = Duration::from_secs(90);

/// Each one's label, command, folder in the home folder, and application on macOS.
const KNOWN: [(&str, &str, &str, &str); 7] = [
    ("VS Code", "code", ".vscode", "Visual Studio Code"),
    ("VS Code Insiders", "code-insiders", ".vscode-insiders", "Visual Studio Code - Insiders"),
    ("Cursor", "cursor", ".cursor", "Cursor"),
    ("Windsurf", "windsurf", ".windsurf", "Windsurf"),
    ("Devin", "devin-desktop", ".devin", "Devin"),
    ("VSCodium", "codium", ".vscode-oss", "VSCodium"),
    ("code-server", "code-server", ".local/share/code-server", "code-server"),
];

pub struct Editor {
    pub label: &'static str,
    command: PathBuf,
    extensions: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum ExtensionState {
    Missing,
    /// It is that of another release.
    Outdated,
    Installed,
}

impl Editor {
    /// Those that this user has started at least once, and whose command is still there.
    pub fn all(env: &Environment) -> Vec<Self> {
        let found = KNOWN.iter().filter_map(|&(label, command, folder, application)| {
            let extensions =
                Some(env.home.join(folder).join("extensions")).filter(|it| it.is_dir())?;
            Some(Self { label, command: find_command(env, command, application)?, extensions })
        });
        found.collect()
    }

    /// By the editor's own list, since its command takes seconds to print the same.
    pub fn state(&self) -> ExtensionState {
        let list = files::read_at_most(&self.extensions.join("extensions.json"), 16 << 20);
        let list: Vec<Value> =
            serde_json::from_str(&encoding::decode_lossy(&list.unwrap_or_default()))
                .unwrap_or_default();
        match list.iter().find(|entry| entry["identifier"]["id"] == vsix::ID) {
            None => ExtensionState::Missing,
            Some(entry) if entry["version"] == vsix::VERSION => ExtensionState::Installed,
            Some(_) => ExtensionState::Outdated,
        }
    }

    /// Whether `action` would change anything.
    pub fn needs(&self, action: Action) -> bool {
        self.state()
            != match action {
                Action::Add => ExtensionState::Installed,
                Action::Remove => ExtensionState::Missing,
            }
    }

    /// The error is a sentence.
    pub async fn apply(&self, action: Action) -> Result<(), String> {
        self.run(action).await.map_err(|why| {
            let verb = if action == Action::Add { "install" } else { "remove" };
            format!("Could not {verb} the extension for {}: {why}.", self.label)
        })
    }

    async fn run(&self, action: Action) -> Result<(), String> {
        let unwritten =
            |error| format!("no temporary file can be written: {}", files::cause(&error));
        let folder = tempfile::tempdir().map_err(unwritten)?;
        let mut command = Command::new(&self.command);
        match action {
            Action::Add => {
                let file = folder.path().join("deskpoke.vsix");
                std::fs::write(&file, vsix::bytes()).map_err(unwritten)?;
                // Without --force it refuses an older version.
                command.arg("--install-extension").arg(file).arg("--force")
            }
            Action::Remove => command.args(["--uninstall-extension", vsix::ID]),
        };
        let program = self.command.display();
        let finished = child::run(&mut command, b"", TIMEOUT).await;
        let finished = finished.map_err(|error| format!("{program} {error}"))?;
        match finished.failure() {
            // Some versions crash on leaving, with their work done.
            _ if !self.needs(action) => Ok(()),
            Some(failure) => Err(format!("{program} {}", failure.trim_end_matches('.'))),
            None => Err(format!(
                "{program} changed nothing in {}, and said \"{}\"",
                self.extensions.display(),
                text::one_line(&String::from_utf8_lossy(&finished.stdout), 300)
            )),
        }
    }
}

/// On macOS the command is on `PATH` only if the person has put it there.
fn find_command(env: &Environment, name: &str, application: &str) -> Option<PathBuf> {
    let inside = format!("Applications/{application}.app/Contents/Resources/app/bin/{name}");
    let bundled = [&*env.home, Path::new("/")].map(|root| root.join(&inside));
    let on_path = which::which_in_global(name, env.variables.get(OsStr::new("PATH")));
    // A remote window's terminal has a command of that name, which only talks to that window.
    let is_own = |path: &PathBuf| !path.iter().any(|part| part == "remote-cli");
    (on_path.into_iter().flatten().filter(is_own)).chain(bundled).find(|path| path.is_file())
}
