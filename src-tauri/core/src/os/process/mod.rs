//! Other processes: what they are, which is the agent, and whether it still lives.

mod ancestry;
mod exit;
mod info;
mod name;
#[cfg(windows)]
mod snapshot;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod table;
#[cfg(test)]
mod tests;
#[cfg(any(target_os = "macos", test))]
mod xnu;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

pub(crate) use self::ancestry::own_tty;
pub(crate) use self::info::ProcessInfo;
pub(crate) use self::name::program_name;
pub(crate) use self::table::{Table, living};
use crate::model::Process;
use crate::os::abilities::abilities;

impl Process {
    pub fn current() -> Option<Process> {
        Process::with_id(std::process::id())
    }

    pub fn with_id(pid: u32) -> Option<Process> {
        system::entry(pid).map(|entry| entry.process)
    }

    /// This user's processes whose name passes, oldest first. A name is in lower case, with no
    /// version or `.exe`, and Linux cuts it after 15 bytes.
    pub fn all_named(passes: impl Fn(&str) -> bool) -> Vec<Process> {
        let named = system::entries().into_iter().filter(|it| passes(&program_name(&it.name)));
        let mut found: Vec<_> = named.map(|entry| entry.process).collect();
        found.retain(|process| system::is_ours(process.pid));
        found.sort_by_key(|process| (process.started, process.pid));
        found
    }

    /// This user's processes of a program that work in `folder`, oldest first.
    pub fn all_in(folder: &Path, program: &str) -> Vec<Process> {
        let folder = folder.canonicalize().ok();
        let mut found = Process::all_named(|name| name == program);
        // Windows gives a folder as it was typed.
        let real = |process: &Process| process.folder()?.canonicalize().ok();
        found.retain(|process| folder.is_some() && real(process) == folder);
        found
    }

    pub fn parent(self) -> Option<Process> {
        Process::with_id(system::entry(self.pid)?.parent?)
    }

    pub fn is_alive(self) -> bool {
        Process::with_id(self.pid) == Some(self)
    }

    /// Whether the process ids that it sees are not ours, as in a sandbox or container.
    pub fn has_own_pid_namespace(self) -> bool {
        let namespace = |pid| std::fs::read_link(format!("/proc/{pid}/ns/pid")).ok();
        cfg!(target_os = "linux")
            && namespace(self.pid).is_some_and(|its| Some(its) != namespace(std::process::id()))
    }

    pub fn age(self) -> Duration {
        self.age_at(system::clock())
    }

    /// Up to a second early, since some systems count in whole seconds.
    pub fn start_time(self) -> Timestamp {
        Timestamp::now() - self.age() - Duration::from_millis(20)
    }

    fn age_at(self, clock: Duration) -> Duration {
        let started =
            Duration::from_millis(self.started.saturating_mul(1000) / system::TICKS_PER_SECOND);
        clock.saturating_sub(started)
    }

    /// Its working folder. `None` if it has ended, or forbids being inspected.
    pub fn folder(self) -> Option<PathBuf> {
        system::folder(self.pid).filter(|_| self.is_alive())
    }

    /// Its command line, the program first. Empty if it has ended.
    pub fn arguments(self) -> Vec<String> {
        Some(system::arguments(self.pid)).filter(|_| self.is_alive()).unwrap_or_default()
    }

    /// Its controlling terminal, such as `pts/4`. On Windows a child process is asked.
    pub fn tty(self) -> Option<String> {
        system::tty(self.pid).filter(|_| self.is_alive())
    }

    /// `None` if that cannot be found out.
    pub(crate) fn has_terminal(self) -> Option<bool> {
        #[cfg(windows)]
        return super::console::Console::ask(self.pid).map(|console| console.is_some());
        #[cfg(not(windows))]
        abilities().has_ttys.then(|| self.tty().is_some())
    }

    /// `None` unless the system tells, which Windows does not.
    #[cfg(target_os = "macos")]
    pub(crate) fn open_files(self) -> Option<Vec<PathBuf>> {
        system::open_files(self.pid)
    }

    #[cfg(not(target_os = "macos"))]
    pub(crate) fn open_files(self) -> Option<Vec<PathBuf>> {
        let folder = abilities().lists_open_files.then(|| format!("/proc/{}/fd", self.pid))?;
        let links = std::fs::read_dir(folder).ok()?.flatten();
        Some(links.filter_map(|link| std::fs::read_link(link.path()).ok()).collect())
    }

    /// Whether it has a TCP connection from this local port. Windows does not tell.
    #[cfg(target_os = "macos")]
    pub(crate) fn uses_port(self, port: u16) -> bool {
        system::uses_port(self.pid, port)
    }

    #[cfg(not(target_os = "macos"))]
    pub(crate) fn uses_port(self, port: u16) -> bool {
        let (files, port) = (self.open_files().unwrap_or_default(), format!(":{port:04X}"));
        let read = |table| std::fs::read_to_string(format!("/proc/{}/net/{table}", self.pid));
        let is_its = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
            [_, local, _, _, _, _, _, _, _, inode, ..] => {
                local.ends_with(&port) && files.contains(&format!("socket:[{inode}]").into())
            }
            _ => false,
        };
        ["tcp", "tcp6"].into_iter().flat_map(read).any(|table| table.lines().any(is_its))
    }

    pub(crate) fn executable(self) -> Option<PathBuf> {
        system::executable(self.pid)
    }

    /// The `NAME=value` pairs that it started with; none if it is another user's, or one of
    /// macOS's own programs.
    pub(crate) fn environment(self) -> Vec<String> {
        system::environment(self.pid)
    }
}
