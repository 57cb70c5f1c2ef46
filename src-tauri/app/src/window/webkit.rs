//! Keeps WebKitGTK, on Linux, from running on after the window has closed.

use std::time::{Duration, Instant};
use std::{env, fs};

use deskpoke_core::os::heap;
use rustix::process::{Pid, Signal, getpid, kill_process};
use tauri::AppHandle;

use super::page::{self, Kind};
use crate::main_thread;

// The kernel cuts the name of a process to 15 bytes.
const PAGE_PROCESS: &str = "WebKitWebProces";
const NETWORK_PROCESS: &str = "WebKitNetworkPr";
const INTERVAL: Duration = Duration::from_millis(200);
/// A page gets this long to exit by itself.
const PAGE_TIMEOUT: Duration = Duration::from_secs(30);
const QUIET_TIME: Duration = Duration::from_secs(2);

/// Each of these features starts a thread that goes on waking after the last page has gone.
///
/// # Safety
/// No other thread may run yet, since this sets environment variables.
pub unsafe fn disable_background_threads() {
    for name in ["WEBKIT_DISABLE_COMPOSITING_MODE", "WEBKIT_DISABLE_MEMORY_PRESSURE_MONITOR"] {
        if env::var_os(name).is_none() {
            // SAFETY: the caller vouches that nothing reads the environment meanwhile.
            unsafe { env::set_var(name, "1") };
        }
    }
}

/// WebKit keeps its network process, and has no call to end it. It starts another whenever it needs
/// one, even to clean up after a page that has exited, so this goes on until none has run for a while.
pub async fn end_leftovers(app: AppHandle) {
    let (start, mut last_found) = (Instant::now(), Instant::now());
    while last_found.elapsed() < QUIET_TIME && start.elapsed() < 2 * PAGE_TIMEOUT {
        tokio::time::sleep(INTERVAL).await;
        let is_page_stuck = start.elapsed() > PAGE_TIMEOUT;
        // Windows open on the main thread, so none can between the check and the signal.
        let end = move |app: &_| {
            let open = page::current(app, Kind::Settings).or(page::current(app, Kind::Panel));
            open.is_none().then(|| end_children(is_page_stuck))
        };
        match main_thread::run(&app, end).await.flatten() {
            Some(true) => last_found = Instant::now(),
            Some(false) => {}
            None => return,
        }
    }
    heap::release_unused();
}

/// Returns whether any was still there.
fn end_children(is_page_stuck: bool) -> bool {
    let pages = children_named(PAGE_PROCESS);
    let children = [&pages[..], &children_named(NETWORK_PROCESS)].concat();
    if pages.is_empty() || is_page_stuck {
        children.iter().for_each(|child| _ = kill_process(*child, Signal::TERM));
    }
    !children.is_empty()
}

fn children_named(name: &str) -> Vec<Pid> {
    let (name, parent) = (format!("Name:\t{name}"), format!("PPid:\t{}", getpid().as_raw_pid()));
    let child = |process: fs::DirEntry| {
        let pid = Pid::from_raw(process.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read_to_string(process.path().join("status")).ok()?;
        let has = |wanted: &str| status.lines().any(|line| line == wanted);
        (has(&name) && has(&parent)).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
