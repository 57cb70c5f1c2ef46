//! Stand-ins for the programs and libraries that Deskpoke looks for.

use std::path::PathBuf;
use std::{env, fs};

use crate::harness::{Home, in_repository, wait_for};

impl Home {
    /// Puts a shell script first on the session's `PATH`.
    pub fn add_program(&mut self, name: &str, script: &str) {
        self.write_script(format!("bin/{name}"), script);
        let (bin, path) = (self.path().join("bin"), env::var("PATH").unwrap());
        self.set_env("PATH", format!("{}:{path}", bin.display()));
    }

    /// A program that starts a child, and hangs with it.
    pub fn add_hanging_program(&mut self, name: &str) {
        self.add_program(name, r#"sleep 120 & echo $! > "$HOME/hanging"; wait"#);
    }

    /// Waits until such a program has started, and gives its child's id.
    #[track_caller]
    pub fn hanging_process(&self) -> u32 {
        let file = self.path().join("hanging");
        let id =
            wait_for("a program to hang", || fs::read_to_string(&file).ok()?.trim().parse().ok());
        fs::remove_file(file).unwrap();
        id
    }

    /// Keeps notes in a model of Apple Notes, whose library is `osascript.json`.
    pub fn use_apple_notes(&mut self) {
        let stand_in = in_repository("src-tauri/tests/osascript/osascript");
        self.add_program("osascript", &format!(r#"exec '{}' "$@""#, stand_in.display()));
        self.write_config("notes: {backend: apple}");
    }

    /// A folder for `LD_LIBRARY_PATH`, in which each indicator library is an empty file.
    pub fn broken_indicator_libraries(&self) -> PathBuf {
        for library in ["libayatana-appindicator3", "libappindicator3"] {
            for suffix in ["so", "so.1"] {
                self.write(format!("libraries/{library}.{suffix}"), "");
            }
        }
        self.path().join("libraries")
    }
}

/// Whether a process that is no child of the test has ended.
pub fn has_ended(pid: u32) -> bool {
    !fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}
