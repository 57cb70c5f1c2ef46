//! Processes as `/proc` has them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use procfs_core::process::Stat;
use procfs_core::{FromRead, Uptime};

use super::info::ProcessInfo;
use crate::model::Process;
use crate::os::abilities::abilities;

/// The kernel's `USER_HZ`.
pub const TICKS_PER_SECOND: u64 = 100;
const PSEUDO_TERMINALS: i32 = 136;
const CONSOLES: i32 = 4;

pub fn entry(pid: u32) -> Option<ProcessInfo> {
    // A hook reads one for each ancestor, and `Stat::from_file` would take twice the system calls.
    let mut line = [0; 2048];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut line).ok()?;
    living(Stat::from_read(&line[..length]).ok()?)
}

pub fn entries() -> Vec<ProcessInfo> {
    entries_beside([].iter())
}

/// Takes those that are `known` as they are, if they are still there.
pub fn entries_beside<'a>(known: impl Iterator<Item = &'a ProcessInfo>) -> Vec<ProcessInfo> {
    let known: HashMap<u32, _> = known.map(|it| (it.process.pid, it)).collect();
    let folders = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = folders.filter_map(|folder| folder.file_name().to_str()?.parse().ok());
    pids.filter_map(|pid| known.get(&pid).map(|it| (*it).clone()).or_else(|| entry(pid))).collect()
}

fn living(stat: Stat) -> Option<ProcessInfo> {
    let tty = match stat.tty_nr() {
        _ if !abilities().has_ttys => None,
        (0, _) => None,
        (PSEUDO_TERMINALS, minor) => Some(format!("pts/{minor}")),
        (CONSOLES, minor) => Some(format!("tty{minor}")),
        (major, minor) => Some(format!("terminal {major}:{minor}")),
    };
    let process = Process { pid: stat.pid.cast_unsigned(), started: stat.starttime };
    let parent = (stat.ppid != 0).then_some(stat.ppid.cast_unsigned());
    (!matches!(stat.state, 'Z' | 'X')).then_some(ProcessInfo {
        process,
        parent,
        name: stat.comm,
        tty,
    })
}

pub fn executable(pid: u32) -> Option<PathBuf> {
    let path = fs::read_link(format!("/proc/{pid}/exe")).ok()?;
    let upgraded = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
    Some(upgraded.map(PathBuf::from).unwrap_or(path))
}

pub fn folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

pub fn tty(pid: u32) -> Option<String> {
    entry(pid)?.tty
}

pub fn arguments(pid: u32) -> Vec<String> {
    strings(pid, "cmdline")
}

pub fn environment(pid: u32) -> Vec<String> {
    let is_in = |folder| executable(pid).is_some_and(|it| it.starts_with(folder));
    if abilities().restricted.iter().any(is_in) { Vec::new() } else { strings(pid, "environ") }
}

fn strings(pid: u32, file: &str) -> Vec<String> {
    let block = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&block).split_terminator('\0').map(str::to_owned).collect()
}

pub fn is_ours(pid: u32) -> bool {
    let user = rustix::process::geteuid().as_raw();
    fs::metadata(format!("/proc/{pid}")).is_ok_and(|folder| folder.uid() == user)
}

/// The time on the clock that a process's start is given by.
pub fn clock() -> Duration {
    Uptime::from_file("/proc/uptime").map(|it| it.uptime_duration()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_device(device: u32) -> ProcessInfo {
        let (before, after) = ("0 ".repeat(14), " 0".repeat(30));
        let stat = format!("7 (a) Z 1 (b) S 42 7 7 {device} {before}9876{after}");
        living(Stat::from_read(stat.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn a_name_cannot_pose_as_the_fields_after_it() {
        let entry = on_device(0);
        assert_eq!(entry.process, Process { pid: 7, started: 9876 });
        assert_eq!((entry.parent, entry.name.as_str()), (Some(42), "a) Z 1 (b"));
    }

    #[test]
    fn a_device_number_becomes_the_terminals_name() {
        let ttys = [0x8804, 0x10_8801, 0x402].map(|device| on_device(device).tty.unwrap());
        assert_eq!(ttys, ["pts/4", "pts/257", "tty2"]);
        assert_eq!(on_device(0).tty, None);
    }
}
