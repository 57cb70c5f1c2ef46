//! Finding an agent's tab in Ghostty 1.3.1, which tells each tab's folder and title but not its tty.

use std::path::{Path, PathBuf};

use super::Tab;
use crate::focus::outcome::{FocusError, Result, Setting};
use crate::focus::terminal::Host;
use crate::model::Process;
use crate::os::process::Table;

pub const IN_DOUBT: FocusError = FocusError::Setting(Setting {
    cause: "this Ghostty tells its tabs apart only by folder, and the agent's does not stand out",
    fix: "Use a Ghostty later than 1.3.1, or run nothing else in that folder",
});

/// The shell of a tab.
pub struct Shell {
    pub pid: u32,
    pub folder: Option<PathBuf>,
    /// Whether it runs a command.
    pub is_busy: bool,
}

/// Blocks.
pub fn shells(terminal: Process) -> Vec<Shell> {
    let table = Table::shared();
    let below_login = |child: Process| match child.runs("login") {
        true => table.children(child.pid).pop(),
        false => Some(child),
    };
    let shell = |it: Process| Shell {
        pid: it.pid,
        folder: it.folder(),
        is_busy: !table.children(it.pid).is_empty(),
    };
    table.children(terminal.pid).into_iter().filter_map(below_login).map(shell).collect()
}

/// Nothing is guessed: the tabs and the shells must agree, and leave exactly one tab.
pub fn tab_of<'a>(host: &Host, tabs: &'a [Tab], shells: &[Shell]) -> Result<&'a Tab> {
    let own = shells.iter().find(|it| host.contains(it.pid.into())).ok_or(FocusError::NoPane)?;
    if let ([only], [_]) = (tabs, shells) {
        return Ok(only);
    }
    let folder = own.folder.as_ref().ok_or(IN_DOUBT)?;
    let others =
        Vec::from_iter(shells.iter().filter(|it| it.folder == own.folder && it.pid != own.pid));
    let mut tabs = Vec::from_iter(tabs.iter().filter(|tab| tab.folder == own.folder));
    // A shell reports its folder at a prompt, so after `cd shop && claude` it may not have yet.
    if tabs.len() != others.len() + 1 || others.iter().any(|shell| shell.is_busy) {
        return Err(IN_DOUBT);
    }
    if !others.is_empty() {
        tabs.retain(|tab| !tab.title.as_ref().is_some_and(|title| is_prompt(title, folder)));
    }
    if let [only] = tabs[..] { Ok(only) } else { Err(IN_DOUBT) }
}

/// At a prompt the title ends in the folder's path, which may be cut short: `…/work/shop`.
fn is_prompt(title: &str, folder: &Path) -> bool {
    let last = title.rsplit_once('/').map(|(_, last)| last.as_ref());
    title.ends_with('~') || last.is_some() && last == folder.file_name()
}
