//! VS Code and its forks, through our extension. Their processes go by too many names to be listed
//! as terminals, so each window is asked whether one of its shells is among the agent's ancestors.
//!
//! Only a jump asks. An editor cannot tell whether its active terminal has the keyboard.

mod claude_panel;
mod raise;
#[cfg(test)]
mod tests;
mod window;

use std::env::home_dir;

use self::raise::raise;
use self::window::EditorWindow;
use super::call::confirm;
use super::desktop::{self, Desktop};
use super::jump::in_time;
use super::outcome::{FocusError, Jump, Reached, Result, Setting};
use super::target::FocusTarget;
use crate::os::process::ProcessInfo;

const NO_EXTENSION: FocusError = FocusError::Setting(Setting {
    cause: "its editor's window does not run Deskpoke's extension",
    fix: "Run `deskpoke setup --editor-extension`",
});

/// Goes to an agent on another host, in a terminal of a window that is connected there. `link_name`
/// is what the person calls that host, `host_name` what it calls itself, and `ancestors` are its
/// process ids. `None` if no window has such a terminal.
pub async fn go_to_remote(
    link_name: &str,
    host_name: &str,
    ancestors: &[u32],
) -> Option<Result<Jump>> {
    let windows = EditorWindow::all(&home_dir()?, true).await;
    let found = find_remote(&windows, link_name, host_name, ancestors)?;
    let jump = || async {
        let (window, shell) = found.clone()?;
        reach_terminal(&*desktop::current().await, window, shell).await
    };
    Some(in_time(jump).await)
}

/// A process id means nothing without its host, and two hosts may give themselves one name.
fn find_remote<'a>(
    windows: &'a [EditorWindow],
    link_name: &str,
    host_name: &str,
    ancestors: &[u32],
) -> Option<Result<(&'a EditorWindow, u32)>> {
    let without_user = |name: &str| name.rsplit('@').next().map(str::to_lowercase);
    let is =
        |its: &Option<String>, name| its.as_deref().and_then(without_user) == without_user(name);
    let among = |fits: &dyn Fn(&EditorWindow) -> bool| {
        let mut found = windows.iter().filter(|window| fits(window)).filter_map(|window| {
            Some((window, *ancestors.iter().find(|pid| window.shells.contains(pid))?))
        });
        let first = found.next()?;
        Some(if found.next().is_none() { Ok(first) } else { Err(FocusError::ManyWindows) })
    };
    among(&|window| is(&window.remote_name, link_name)).or_else(|| {
        among(&|window| is(&window.host_name, host_name) || is(&window.remote_name, host_name))
    })
}

/// Goes to a local agent, if an editor has started one of `inside`, which are the first of the
/// target's processes.
pub(super) async fn reach(
    desktop: &dyn Desktop,
    target: &FocusTarget,
    inside: &[ProcessInfo],
) -> Option<Result<Jump>> {
    reach_among(&EditorWindow::all(&home_dir()?, false).await, desktop, target, inside).await
}

async fn reach_among(
    windows: &[EditorWindow],
    desktop: &dyn Desktop,
    target: &FocusTarget,
    inside: &[ProcessInfo],
) -> Option<Result<Jump>> {
    let (index, window) = inside.iter().enumerate().find_map(|(index, entry)| {
        let pid = entry.process.pid;
        Some((index, windows.iter().find(|it| it.pid == pid || it.shells.contains(&pid))?))
    })?;
    let (pid, is_direct) =
        (inside[index].process.pid, inside[index].tty.as_deref() == target.tty());
    // A terminal that was started from the editor has a window of its own.
    let owner = desktop.windows().await.and_then(|it| desktop.window_owner(&it, &inside[..index]));
    if owner.map_or(!is_direct, |owner| owner.is_some()) {
        return None;
    }
    let jump = async {
        if pid == window.pid {
            return reach_panel(desktop, window, target).await;
        }
        let jump = reach_terminal(desktop, window, pid).await?;
        let is_nested = !is_direct && jump.reached == Reached::Pane;
        Ok(if is_nested { in_window(Err(FocusError::Nested)) } else { jump })
    };
    Some(jump.await)
}

/// Says what is missing, for a jump that no window of an editor has claimed.
pub(super) fn explain(jump: Jump, target: &FocusTarget) -> Jump {
    let is_in_editor = target.hints.program.as_deref() == Some("vscode");
    let is_short = matches!(jump.obstacle, Some(FocusError::NoTabs | FocusError::ManyWindows));
    if is_in_editor && is_short { Jump { obstacle: Some(NO_EXTENSION), ..jump } } else { jump }
}

async fn reach_terminal(desktop: &dyn Desktop, window: &EditorWindow, shell: u32) -> Result<Jump> {
    let raised = raise(desktop, window).await;
    // Even if that failed: the person will look for the window, and should find the terminal in it.
    let is_shown = window.show(shell).await?;
    let jump = raised?;
    if jump.reached == Reached::Application {
        return Ok(jump);
    }
    let has_keyboard = || async {
        let state = window.state().await?;
        Ok(state.is_focused && state.active_shell == Some(shell))
    };
    let is_confirmed = is_shown && confirm(has_keyboard).await?;
    Ok(in_window(is_confirmed.then_some(()).ok_or(FocusError::NotSelected)))
}

/// For an agent that another extension of this window has started.
async fn reach_panel(
    desktop: &dyn Desktop,
    window: &EditorWindow,
    target: &FocusTarget,
) -> Result<Jump> {
    match raise(desktop, window).await? {
        jump if jump.reached == Reached::Application => Ok(jump),
        _ => Ok(in_window(claude_panel::select(window, target).await)),
    }
}

fn in_window(selected: Result<()>) -> Jump {
    let short = |obstacle| Jump { reached: Reached::Window, obstacle: Some(obstacle) };
    selected.map_or_else(short, |()| Reached::Pane.into())
}
