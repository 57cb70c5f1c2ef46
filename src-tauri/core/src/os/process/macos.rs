//! Processes on macOS. `sysctl` tells of all of them, even of root's `login`, which starts a
//! terminal's shell.

use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::time::{Duration, UNIX_EPOCH};

use libc::{CTL_KERN, KERN_PROC, KERN_PROC_ALL, KERN_PROC_PID, KERN_PROCARGS2};

use super::info::ProcessInfo;
use super::xnu::{self, Invocation, Record};
use crate::model::Process;

pub const TICKS_PER_SECOND: u64 = 1000;
const PATH_SIZE: usize = libc::MAXPATHLEN as usize;
/// `libc` lacks these requests, and the size of the `proc_fileinfo` that their answers start with.
const PROC_PIDFDVNODEPATHINFO: c_int = 2;
const PROC_PIDFDSOCKETINFO: c_int = 3;
const FILE_INFO_SIZE: usize = 24;
/// It ends in the path.
const VNODE_SIZE: usize = size_of::<libc::vnode_info_path>();
const OPEN_FILES_LIMIT: usize = 4096;

pub fn entry(pid: u32) -> Option<ProcessInfo> {
    record(pid).map(describe)
}

pub fn entries() -> Vec<ProcessInfo> {
    entries_beside([].iter())
}

/// Takes those that are `known` as they are, if they are still there.
pub fn entries_beside<'a>(known: impl Iterator<Item = &'a ProcessInfo>) -> Vec<ProcessInfo> {
    let known: HashMap<_, _> = known.map(|it| ((it.process.pid, it.process.started), it)).collect();
    let entry = |record: Record| match known.get(&(record.pid, record.started)) {
        Some(entry) => ProcessInfo { parent: record.parent, ..(*entry).clone() },
        None => describe(record),
    };
    records(KERN_PROC_ALL, 0).into_iter().map(entry).collect()
}

/// The name is that by which it was started: `claude` is a link to a file named after its version.
fn describe(Record { pid, started, name, parent, tty, .. }: Record) -> ProcessInfo {
    let name =
        invocation(pid).and_then(|it| Some(it.program.rsplit('/').next()?.into())).unwrap_or(name);
    ProcessInfo { process: Process { pid, started }, parent, name, tty: tty.map(tty_name) }
}

/// `devname` would search all of `/dev`.
fn tty_name(device: u32) -> String {
    let name = format!("ttys{:03}", device & 0xff_ffff);
    let is_it =
        std::fs::metadata(format!("/dev/{name}")).is_ok_and(|it| it.rdev() == u64::from(device));
    if is_it { name } else { format!("terminal {device}") }
}

pub fn tty(pid: u32) -> Option<String> {
    record(pid)?.tty.map(tty_name)
}

pub fn is_ours(pid: u32) -> bool {
    record(pid).is_some_and(|it| it.user == rustix::process::geteuid().as_raw())
}

pub fn arguments(pid: u32) -> Vec<String> {
    invocation(pid).unwrap_or_default().arguments
}

pub fn environment(pid: u32) -> Vec<String> {
    invocation(pid).unwrap_or_default().environment
}

pub fn executable(pid: u32) -> Option<PathBuf> {
    // SAFETY: the call writes at most `size` bytes.
    let path = filled(PATH_SIZE, |place, size| unsafe {
        libc::proc_pidpath(pid.cast_signed(), place, size.cast_unsigned())
    });
    path_in(&path)
}

pub fn folder(pid: u32) -> Option<PathBuf> {
    let folders = info(pid, libc::PROC_PIDVNODEPATHINFO, size_of::<libc::proc_vnodepathinfo>());
    path_in(folders.get(VNODE_SIZE - PATH_SIZE..VNODE_SIZE)?)
}

pub fn open_files(pid: u32) -> Option<Vec<PathBuf>> {
    let files = descriptors(pid, PROC_PIDFDVNODEPATHINFO, FILE_INFO_SIZE + VNODE_SIZE)?;
    Some(files.iter().filter_map(|file| path_in(file.last_chunk::<PATH_SIZE>()?)).collect())
}

pub fn uses_port(pid: u32, port: u16) -> bool {
    let sockets = descriptors(pid, PROC_PIDFDSOCKETINFO, xnu::SOCKET_SIZE).unwrap_or_default();
    sockets.iter().any(|socket| xnu::local_tcp_port(socket) == Some(port))
}

/// The answer to `request` for each open descriptor, which is empty for one of another kind.
fn descriptors(pid: u32, request: c_int, room: usize) -> Option<Vec<Vec<u8>>> {
    const SIZE: usize = size_of::<libc::proc_fdinfo>();
    let answer = |&[a, b, c, d, ..]: &[u8; SIZE]| {
        let descriptor = c_int::from_le_bytes([a, b, c, d]);
        // SAFETY: the call writes at most `size` bytes.
        filled(room, |place, size| unsafe {
            libc::proc_pidfdinfo(pid.cast_signed(), descriptor, request, place, size)
        })
    };
    let list = info(pid, libc::PROC_PIDLISTFDS, OPEN_FILES_LIMIT * SIZE);
    (!list.is_empty()).then(|| list.as_chunks().0.iter().map(answer).collect())
}

/// The time on the clock that a process's start is given by.
pub fn clock() -> Duration {
    UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn record(pid: u32) -> Option<Record> {
    records(KERN_PROC_PID, pid.cast_signed()).pop()
}

fn records(which: c_int, pid: c_int) -> Vec<Record> {
    let bytes = sysctl(&mut [CTL_KERN, KERN_PROC, which, pid]);
    bytes.as_chunks().0.iter().filter_map(Record::parse).collect()
}

/// `None` for another user's process.
fn invocation(pid: u32) -> Option<Invocation> {
    Invocation::parse(&sysctl(&mut [CTL_KERN, KERN_PROCARGS2, pid.cast_signed()]))
}

/// Empty if it fails.
fn sysctl(name: &mut [c_int]) -> Vec<u8> {
    let mut call = |place: *mut c_void, mut size: usize| {
        // SAFETY: `place` is null, which asks for the size, or has room for `size` bytes.
        let status = unsafe {
            libc::sysctl(name.as_mut_ptr(), name.len() as u32, place, &mut size, null_mut(), 0)
        };
        if status == 0 { size } else { 0 }
    };
    // Processes may start between the two calls.
    let room = call(null_mut(), 0) * 5 / 4;
    filled(room, |place, _| call(place, room) as c_int)
}

fn info(pid: u32, kind: c_int, room: usize) -> Vec<u8> {
    // SAFETY: the call writes at most `size` bytes.
    filled(room, |place, size| unsafe {
        libc::proc_pidinfo(pid.cast_signed(), kind, 0, place, size)
    })
}

/// `write` gets a place and its size, and returns how many bytes it wrote there.
fn filled(room: usize, write: impl FnOnce(*mut c_void, c_int) -> c_int) -> Vec<u8> {
    let mut bytes = vec![0; room];
    let written = write(bytes.as_mut_ptr().cast(), room as c_int);
    bytes.truncate(written.try_into().unwrap_or(0));
    bytes
}

fn path_in(bytes: &[u8]) -> Option<PathBuf> {
    xnu::strings(bytes).next().filter(|path| !path.is_empty()).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn another_users_process_has_its_name_and_start() {
        let launchd = entry(1).unwrap();
        assert_eq!((launchd.name.as_str(), launchd.parent), ("launchd", None));
        assert!((1..=Process::current().unwrap().started).contains(&launchd.process.started));
    }

    #[test]
    fn a_process_on_a_real_terminal_has_its_tty_open_and_an_exact_start() {
        let before = clock().as_millis();
        let mut script = Command::new("/usr/bin/script");
        script.args(["-q", "/dev/null", "sh", "-c", "echo $$ $(tty); read line"]);
        let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(script.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let (pid, device) = line.trim().split_once(' ').unwrap();

        let shell = entry(pid.parse().unwrap()).unwrap();
        assert_eq!(shell.tty.as_deref(), device.strip_prefix("/dev/"));
        assert!(open_files(shell.process.pid).unwrap().contains(&device.into()));
        assert!((before..=clock().as_millis()).contains(&shell.process.started.into()));
        script.kill().unwrap();
        script.wait().unwrap();
    }

    #[test]
    fn this_process_tells_what_it_knows_of_itself() {
        let pid = std::process::id();
        assert_eq!(executable(pid), std::env::current_exe().unwrap().canonicalize().ok());
        assert!(environment(pid).contains(&format!("PATH={}", std::env::var("PATH").unwrap())));
        assert!(is_ours(pid));
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        assert!(uses_port(pid, listener.local_addr().unwrap().port()) && !uses_port(pid, 1));
    }
}
