//! Picking an agent's window among all that the desktop lists.

use crate::focus::outcome::{FocusError, Result};
use crate::focus::target::FocusTarget;
use crate::os::process::ProcessInfo;

/// Between the parts of an editor's title: VS Code's, its own on macOS, and JetBrains'.
const SEPARATORS: [&str; 3] = [" - ", " — ", " – "];

#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// The desktop's own name for it.
    pub id: String,
    pub pid: u32,
    pub title: String,
    pub is_active: bool,
    /// Whether it has just asked for the focus in vain.
    pub wants_focus: bool,
}

/// What a terminal knows of the window in which it has selected a tab.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WindowHint {
    pub x11_id: Option<u64>,
    /// The tab's title, which is now part of the window's.
    pub title: Option<String>,
    /// Whether the terminal has asked to put it in front of its other windows.
    pub comes_forward: bool,
}

impl WindowHint {
    pub const COMES_FORWARD: Self = Self { x11_id: None, title: None, comes_forward: true };
}

impl Window {
    pub fn new(id: impl ToString, pid: u32, title: &str, is_active: bool) -> Self {
        Self { id: id.to_string(), pid, title: title.to_owned(), is_active, wants_focus: false }
    }

    /// From an object that has a `pid`, and the rest under the given keys.
    #[cfg(target_os = "linux")]
    pub fn from_json(node: &serde_json::Value, [id, title, active]: [&str; 3]) -> Option<Self> {
        let id =
            node[id].as_str().map(str::to_owned).or(node[id].as_u64().map(|id| id.to_string()));
        let (pid, title) = (node["pid"].as_u64()?.try_into().ok()?, node[title].as_str());
        Some(Self::new(id?, pid, title.unwrap_or_default(), node[active] == true))
    }

    fn has_id(&self, x11_id: Option<u64>) -> bool {
        x11_id.is_some_and(|id| self.id == id.to_string())
    }
}

pub fn owner(windows: &[Window], processes: &[ProcessInfo]) -> Option<usize> {
    processes.iter().position(|entry| windows.iter().any(|it| it.pid == entry.process.pid))
}

/// The windows of the nearest ancestor that has any.
pub fn owned<'a>(windows: &'a [Window], target: &FocusTarget) -> Vec<&'a Window> {
    let pid = owner(windows, &target.processes).map(|index| target.processes[index].process.pid);
    windows.iter().filter(|window| Some(window.pid) == pid).collect()
}

/// Whether [`choose`] has only titles and the focus to go by, which follow a selection late.
pub fn depends_on_selection(owned: &[&Window], hint: &WindowHint) -> bool {
    owned.len() > 1
        && *hint != WindowHint::default()
        && !owned.iter().any(|window| window.has_id(hint.x11_id))
}

/// Nothing is guessed: each rule decides only if exactly one window fits it.
pub fn choose<'a>(
    owned: &[&'a Window],
    target: &FocusTarget,
    hint: &WindowHint,
) -> Result<&'a Window> {
    let only = |fits: &dyn Fn(&Window) -> bool| only(owned, fits);
    let has_title = |it: &Window| hint.title.as_ref().is_none_or(|title| it.title.contains(title));
    let by_terminal = || {
        only(&|window| window.has_id(hint.x11_id))
            .or_else(|| only(&|window| hint.comes_forward && window.wants_focus))
            .or_else(|| only(&has_title))
            .or_else(|| only(&|window| hint.comes_forward && window.is_active && has_title(window)))
    };
    let by_agent = || {
        only(&|window| window.has_id(target.hints.x11_window.map(u64::from)))
            .or_else(|| with_project(owned, target, has_project))
    };
    only(&|_| true)
        .or_else(|| if *hint == WindowHint::default() { by_agent() } else { by_terminal() })
        .ok_or(if owned.is_empty() { FocusError::NoWindow } else { FocusError::ManyWindows })
}

fn only<'a>(windows: &[&'a Window], fits: &dyn Fn(&Window) -> bool) -> Option<&'a Window> {
    let mut fitting = windows.iter().copied().filter(|window| fits(window));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// The one window whose title `names` the nearest folder around the agent that any title does.
pub fn with_project<'a>(
    windows: &[&'a Window],
    target: &FocusTarget,
    names: fn(&str, &str) -> bool,
) -> Option<&'a Window> {
    let is_open = |folder: &&String| windows.iter().any(|it| names(&it.title, folder));
    let project = target.folders.iter().find(is_open)?;
    only(windows, &|window| names(&window.title, project))
}

/// For any window. A shell's title may be the folder too, but that does not make it the agent's.
fn has_project(title: &str, folder: &str) -> bool {
    SEPARATORS.iter().any(|it| title.contains(it)) && names_project(title, folder)
}

/// For an editor's window, as in `main.rs - shop (Workspace) - Visual Studio Code` or
/// `shop [~/shop] – main.rs`. On macOS, with no file open, the title is only `shop`.
pub fn names_project(title: &str, folder: &str) -> bool {
    let is_project = |part: &str| {
        let rest = part.strip_prefix(folder);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(" (") || rest.starts_with(" ["))
    };
    let mut separators = SEPARATORS.iter().filter(|it| title.contains(**it)).peekable();
    match separators.peek() {
        None => is_project(title),
        Some(_) => separators.any(|it| title.split(it).any(is_project)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::TerminalHints;

    const WINDOWS: [(u32, &str); 9] = [
        (10, "xterm"),
        (20, "me@host: ~/shop"),
        (20, "Claude Code"),
        (20, "Claude Code"),
        (30, "main.rs - shop - Code"),
        (30, "shop.rs - blog (Workspace) - Cursor"),
        (30, "notes.md — wiki"),
        (40, "shop [~/work/shop] – Main.kt"),
        (40, "shopping – Main.kt"),
    ];

    /// The number of the chosen window, from 1. Number 4 is active.
    fn chosen(pids: &[u32], x11_window: Option<u32>, path: &str, hint: WindowHint) -> Result<u32> {
        let windows =
            (1..).zip(WINDOWS).map(|(id, (pid, title))| Window::new(id, pid, title, id == 4));
        let target = FocusTarget {
            processes: pids.iter().map(|&pid| ProcessInfo::example(pid, "", "")).collect(),
            hints: TerminalHints { x11_window, ..TerminalHints::default() },
            folders: path.rsplit('/').map(str::to_owned).collect(),
            activation_token: None,
        };
        let windows: Vec<_> = windows.collect();
        choose(&owned(&windows, &target), &target, &hint).map(|window| window.id.parse().unwrap())
    }

    fn by_agent(pids: &[u32], x11_window: Option<u32>, path: &str) -> Result<u32> {
        chosen(pids, x11_window, path, WindowHint::default())
    }

    #[test]
    fn the_nearest_ancestors_window_wins_over_an_inherited_window_id() {
        assert_eq!(by_agent(&[99, 10, 20], Some(2), "shop"), Ok(1));
        assert_eq!(by_agent(&[99], Some(2), "shop"), Err(FocusError::NoWindow));
    }

    #[test]
    fn among_several_windows_the_id_or_an_editors_title_decides_and_nothing_is_guessed() {
        assert_eq!(by_agent(&[20], Some(3), "shop"), Ok(3));
        assert_eq!(by_agent(&[30, 10], Some(1), "shop"), Ok(5));
        assert_eq!(by_agent(&[20], None, "shop"), Err(FocusError::ManyWindows));
    }

    #[test]
    fn an_editors_window_is_the_one_with_the_nearest_folder_around_the_agent() {
        assert_eq!(by_agent(&[30], None, "shop/blog/src"), Ok(6));
        assert_eq!(by_agent(&[30], None, "wiki"), Ok(7));
        assert_eq!(by_agent(&[40], None, "work/shop"), Ok(8));
        assert_eq!(by_agent(&[40], None, "work"), Err(FocusError::ManyWindows));
    }

    #[test]
    fn what_the_terminal_says_beats_a_window_id_that_a_moved_tab_has_kept() {
        let titled = |title: &str, comes_forward| {
            let hint = WindowHint { x11_id: None, title: Some(title.into()), comes_forward };
            chosen(&[20], Some(3), "shop", hint)
        };
        assert_eq!(titled("~/shop", true), Ok(2));
        assert_eq!(titled("Claude Code", true), Ok(4));
        assert_eq!(titled("Claude Code", false), Err(FocusError::ManyWindows));
    }
}
