//! Top-level windows on Windows.

use async_trait::async_trait;
use windows_sys::Win32::Foundation::{HWND, LPARAM};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GA_ROOTOWNER, GetAncestor, GetClassNameW, GetForegroundWindow, GetShellWindow,
    GetWindowTextW, GetWindowThreadProcessId, IsIconic, IsWindowVisible, SW_RESTORE,
    SetForegroundWindow, ShowWindowAsync, SwitchToThisWindow,
};
use windows_sys::core::BOOL;

use super::interface::Desktop;
use super::window::Window;
use super::windows_terminal;
use crate::focus::call::{blocking, confirm};
use crate::focus::outcome::{Reached, Result};
use crate::focus::target::FocusTarget;
use crate::os::console::Console;
use crate::os::process::ProcessInfo;

/// A stand-in that a shell has in Windows Terminal. Its owner is the real window. Like a classic
/// console, it counts as its first program's window.
const PSEUDO_CONSOLE: &str = "PseudoConsoleWindow";
/// A title with a spinner may change between our reading it and the tabs' names.
const SELECT_TRIES: usize = 3;

pub struct Windows;

#[async_trait]
impl Desktop for Windows {
    async fn windows(&self) -> Result<Vec<Window>> {
        blocking(windows).await
    }

    async fn activate(&self, id: &str) -> Result<()> {
        let id = id.to_owned();
        blocking(move || activate(handle(&id))).await
    }

    async fn select_tab(&self, window: &Window, target: &FocusTarget) {
        if class(handle(&window.id)) != windows_terminal::WINDOW_CLASS {
            return;
        }
        let (id, processes) = (window.id.clone(), target.processes.clone());
        let select = move || {
            let console = console_in(handle(&id), &processes)?;
            let selected = windows_terminal::select_tab(handle(&id) as usize, &console.title);
            selected.inspect_err(|error| tracing::info!("could not select a tab: {error}")).ok()
        };
        let try_a_few = move || (0..SELECT_TRIES).any(|_| select() == Some(true));
        if blocking(try_a_few).await == Ok(true) {
            let is_shown =
                || async { Ok(self.exactness(&[window], target).await? == Reached::Pane) };
            let _ = confirm(is_shown).await;
        }
    }

    async fn exactness(&self, windows: &[&Window], target: &FocusTarget) -> Result<Reached> {
        let ids = Vec::from_iter(windows.iter().map(|window| window.id.clone()));
        let processes = target.processes.clone();
        let is_shown = blocking(move || ids.iter().any(|id| shows(handle(id), &processes))).await?;
        Ok(if is_shown { Reached::Pane } else { Reached::Window })
    }
}

/// The console of the nearest of `processes` that has one, if that is in `window`.
fn console_in(window: HWND, processes: &[ProcessInfo]) -> Option<Console> {
    let console = processes.iter().find_map(|entry| Console::of(entry.process.pid))?;
    (root(console.window as HWND) == window).then_some(console)
}

/// Whether keys typed in `window` go to that console. With tabs, only the window's title tells, and
/// only if no other pane may have the same.
fn shows(window: HWND, processes: &[ProcessInfo]) -> bool {
    let Some(own) = console_in(window, processes) else { return false };
    let is_other_pane = |it: &HWND| {
        *it as usize != own.window && root(*it) == window && class(*it) == PSEUDO_CONSOLE
    };
    let differs = |pane| Console::of(pid(pane)).is_some_and(|other| other.title != own.title);
    own.window == window as usize
        || read_text(window, GetWindowTextW) == own.title
            && handles().into_iter().filter(is_other_pane).all(differs)
}

fn handle(id: &str) -> HWND {
    id.parse::<usize>().unwrap_or_default() as HWND
}

/// From the top down.
fn handles() -> Vec<HWND> {
    unsafe extern "system" fn collect(handle: HWND, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else uses during the enumeration.
        unsafe { &mut *(list as *mut Vec<HWND>) }.push(handle);
        true.into()
    }
    let mut handles: Vec<HWND> = Vec::new();
    // SAFETY: the callback runs only during this call.
    unsafe { EnumWindows(Some(collect), &raw mut handles as LPARAM) };
    handles
}

fn windows() -> Vec<Window> {
    // Explorer is an ancestor of nearly everything, and never where an agent is.
    // SAFETY: the call takes no arguments.
    let explorer = pid(unsafe { GetShellWindow() });
    handles().into_iter().filter_map(describe).filter(|window| window.pid != explorer).collect()
}

/// The window itself, or the outermost that owns it.
fn root(handle: HWND) -> HWND {
    // SAFETY: it takes any handle, and fails on one that is stale.
    unsafe { GetAncestor(handle, GA_ROOTOWNER) }
}

fn describe(handle: HWND) -> Option<Window> {
    // SAFETY: the first takes any handle, and the second none.
    let (is_visible, front) =
        unsafe { (IsWindowVisible(root(handle)) != 0, GetForegroundWindow()) };
    // The window in front may be a dialog of this one.
    let (root, active) = (root(handle), root(front));
    let title = read_text(root, GetWindowTextW);
    let counts =
        is_visible && !title.is_empty() && (root == handle || class(handle) == PSEUDO_CONSOLE);
    counts.then(|| Window::new(root as usize, pid(handle), &title, root == active))
}

fn activate(handle: HWND) {
    // SAFETY: these functions take any handle, and fail on one that is stale.
    unsafe {
        if IsIconic(handle) != 0 {
            ShowWindowAsync(handle, SW_RESTORE);
        }
        // The first needs a click on our menu, or a command that could pass its right on.
        if SetForegroundWindow(handle) == 0 {
            SwitchToThisWindow(handle, true.into());
        }
    }
}

fn pid(handle: HWND) -> u32 {
    let mut pid = 0;
    // SAFETY: it writes one number to `pid`, or nothing if the handle is stale.
    unsafe { GetWindowThreadProcessId(handle, &raw mut pid) };
    pid
}

fn class(handle: HWND) -> String {
    read_text(handle, GetClassNameW)
}

fn read_text(handle: HWND, read: unsafe extern "system" fn(HWND, *mut u16, i32) -> i32) -> String {
    let mut buffer = [0; 512];
    // SAFETY: both functions that are passed here write at most the given number of units.
    let length = unsafe { read(handle, buffer.as_mut_ptr(), buffer.len() as i32) };
    String::from_utf16_lossy(&buffer[..usize::try_from(length).unwrap_or_default()])
}
