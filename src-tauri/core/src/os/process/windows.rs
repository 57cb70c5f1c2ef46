//! Processes on Windows. One is asked by its handle, since `sysinfo` would take a snapshot of all
//! for each, and every hook asks about each of its ancestors.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::ptr::null_mut;

use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::{FILETIME, STILL_ACTIVE};
use windows_sys::Win32::System::Console::GetConsoleProcessList;
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, PROCESS_BASIC_INFORMATION, PROCESS_NAME_WIN32,
    PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};

use super::info::ProcessInfo;
pub use super::snapshot::{
    TICKS_PER_SECOND, arguments, clock, entries, environment, folder, is_ours,
};
use crate::model::Process;
use crate::os::console::Console;

const SECONDS_FROM_1601_TO_1970: u64 = 11_644_473_600;

pub fn entry(pid: u32) -> Option<ProcessInfo> {
    let handle = open(pid)?;
    let mut info = PROCESS_BASIC_INFORMATION::default();
    let (place, size) = ((&raw mut info).cast(), size_of::<PROCESS_BASIC_INFORMATION>() as u32);
    // SAFETY: the handle is open, and the call writes at most `size` bytes to `info`.
    let status = unsafe {
        NtQueryInformationProcess(
            handle.as_raw_handle(),
            ProcessBasicInformation,
            place,
            size,
            null_mut(),
        )
    };
    // A process that has ended can be opened for as long as anybody holds a handle to it.
    if status != 0 || info.ExitStatus != STILL_ACTIVE {
        return None;
    }
    Some(ProcessInfo {
        process: Process { pid, started: started(&handle)? },
        parent: u32::try_from(info.InheritedFromUniqueProcessId).ok().filter(|id| *id != 0),
        name: image(&handle)?.file_name()?.to_string_lossy().into_owned(),
        tty: None,
    })
}

pub fn executable(pid: u32) -> Option<PathBuf> {
    image(&open(pid)?)
}

/// A console is named after its window.
pub fn tty(pid: u32) -> Option<String> {
    Console::of(pid).map(|console| format!("console {:x}", console.window))
}

/// The processes that share our console.
pub fn on_our_console() -> Vec<ProcessInfo> {
    let mut ids = [0; 256];
    // SAFETY: the call writes at most that many ids, and none if there are more.
    let count = unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) };
    ids.get(..count as usize).unwrap_or_default().iter().copied().filter_map(entry).collect()
}

fn open(pid: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes any id, and a handle that it gives is ours alone to close.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false.into(), pid);
        (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
    }
}

/// In whole seconds since 1970, as `sysinfo` has it.
fn started(handle: &OwnedHandle) -> Option<u64> {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the four times outlive the call.
    let has_times = unsafe {
        GetProcessTimes(
            handle.as_raw_handle(),
            &raw mut start,
            &raw mut end,
            &raw mut kernel,
            &raw mut user,
        )
    };
    let ticks = u64::from(start.dwHighDateTime) << 32 | u64::from(start.dwLowDateTime);
    (ticks / 10_000_000).checked_sub(SECONDS_FROM_1601_TO_1970).filter(|_| has_times != 0)
}

fn image(handle: &OwnedHandle) -> Option<PathBuf> {
    let mut path = [0; 2048];
    let mut length = path.len() as u32;
    // SAFETY: the handle is open. The call writes at most `length` units, and says how many.
    let has_path = unsafe {
        QueryFullProcessImageNameW(
            handle.as_raw_handle(),
            PROCESS_NAME_WIN32,
            path.as_mut_ptr(),
            &raw mut length,
        )
    };
    (has_path != 0).then(|| OsString::from_wide(&path[..length as usize]).into())
}
