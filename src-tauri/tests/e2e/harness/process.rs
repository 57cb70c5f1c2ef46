//! Child processes that end with their test.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;

use serde_json::Value;

#[cfg(target_os = "linux")]
use super::linux::signals::{kill, spawn};
use super::wait_for;

#[must_use = "the process ends when this is dropped"]
pub struct Process {
    child: Child,
    name: String,
}

impl Process {
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let name = command.get_program().to_string_lossy().into_owned();
        match spawn(command) {
            Ok(child) => Self { child, name },
            Err(error) => panic!("{name}: {error}. scripts/test installs what the tests need."),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn take_stdin(&mut self) -> ChildStdin {
        self.child.stdin.take().expect("stdin is piped")
    }

    pub fn take_stdout(&mut self) -> ChildStdout {
        self.child.stdout.take().expect("stdout is piped")
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_for(&format!("{} to exit", self.name), || self.child.try_wait().unwrap())
    }

    /// As `kill -9`. The process is gone when this returns.
    pub fn kill(&mut self) {
        if self.is_running() {
            kill(&mut self.child);
            self.child.wait().unwrap();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_running() {
            kill(&mut self.child);
            #[cfg(target_os = "linux")]
            super::linux::signals::kill_session(&self.child);
            self.child.wait().unwrap();
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn spawn(command: &mut Command) -> std::io::Result<Child> {
    command.spawn()
}

#[cfg(not(target_os = "linux"))]
fn kill(child: &mut Child) {
    child.kill().unwrap();
}

/// A command that ran to its end.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The stdout of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        let text = self.ok();
        serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
    }

    /// The stderr of a command that must have exited with `code`.
    #[track_caller]
    pub fn failed(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{self:?}");
        self.stderr
    }
}

#[track_caller]
pub fn run(command: &mut Command) -> Run {
    run_with_input(command, "")
}

#[track_caller]
pub fn run_with_input(command: &mut Command, input: impl Into<Vec<u8>>) -> Run {
    // Files, since a pipe fills up, and stays open while any grandchild lives.
    let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    command.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut process = Process::spawn(command.stdin(Stdio::piped()));
    let (mut stdin, input) = (process.take_stdin(), input.into());
    thread::spawn(move || stdin.write_all(&input));
    Run { code: process.wait().code(), stdout: text_of(stdout), stderr: text_of(stderr) }
}

fn text_of(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
