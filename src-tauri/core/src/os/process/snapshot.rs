//! What Windows reads through `sysinfo`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use super::info::ProcessInfo;
use crate::model::Process;

pub const TICKS_PER_SECOND: u64 = 1;

pub fn living(found: &sysinfo::Process) -> Option<ProcessInfo> {
    (found.status() != ProcessStatus::Zombie).then(|| ProcessInfo {
        process: Process { pid: found.pid().as_u32(), started: found.start_time() },
        parent: found.parent().map(Pid::as_u32).filter(|parent| *parent != 0),
        name: found.name().to_string_lossy().into_owned(),
        tty: None,
    })
}

pub fn entries() -> Vec<ProcessInfo> {
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    system.processes().values().filter_map(living).collect()
}

pub fn folder(pid: u32) -> Option<PathBuf> {
    let details = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always);
    look_up(pid, details, |found| found.cwd().map(Path::to_owned))?
}

pub fn arguments(pid: u32) -> Vec<String> {
    let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    look_up(pid, details, |found| strings(found.cmd())).unwrap_or_default()
}

pub fn environment(pid: u32) -> Vec<String> {
    let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    look_up(pid, details, |found| strings(found.environ())).unwrap_or_default()
}

fn strings(list: &[OsString]) -> Vec<String> {
    list.iter().map(|it| it.to_string_lossy().into_owned()).collect()
}

pub fn is_ours(pid: u32) -> bool {
    let details = ProcessRefreshKind::nothing().with_user(UpdateKind::Always);
    let user = |pid| look_up(pid, details, |found| found.user_id().cloned()).flatten();
    user(pid).is_some_and(|its| Some(its) == user(std::process::id()))
}

/// The time on the clock that a process's start is given by.
pub fn clock() -> Duration {
    UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// On Windows each call takes a snapshot of all processes.
pub fn look_up<T>(
    pid: u32,
    details: ProcessRefreshKind,
    read: impl FnOnce(&sysinfo::Process) -> T,
) -> Option<T> {
    let (pid, mut system) = (Pid::from_u32(pid), System::new());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, details);
    system.process(pid).map(read)
}
