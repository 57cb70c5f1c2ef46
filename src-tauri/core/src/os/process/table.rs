//! All processes at one time: their children, descendants and terminals.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::info::ProcessInfo;
use super::system;
use crate::model::Process;

/// Those who ask within this time get the same table.
const SHARED_FOR: Duration = Duration::from_millis(50);
/// No process id is used again within this time.
#[cfg(unix)]
const REUSABLE_FOR: Duration = Duration::from_secs(5);
/// By this age a process has taken its terminal.
#[cfg(unix)]
const SETTLED: Duration = Duration::from_secs(1);

pub struct Table(Vec<ProcessInfo>);

impl Table {
    pub fn read() -> Table {
        Table(system::entries())
    }

    /// For polling. One reading serves all sessions, and on Unix it reads only new processes.
    pub fn shared() -> Arc<Table> {
        static LAST: Mutex<Option<(Instant, Arc<Table>)>> = Mutex::new(None);
        let mut last = LAST.lock();
        let entries = match &*last {
            Some((at, table)) if at.elapsed() < SHARED_FOR => return table.clone(),
            #[cfg(unix)]
            Some((at, table)) if at.elapsed() < REUSABLE_FOR => {
                let clock = system::clock().saturating_sub(at.elapsed());
                system::entries_beside(
                    table.0.iter().filter(|it| it.process.age_at(clock) > SETTLED),
                )
            }
            _ => system::entries(),
        };
        last.insert((Instant::now(), Arc::new(Table(entries)))).1.clone()
    }

    fn entry(&self, pid: u32) -> Option<&ProcessInfo> {
        self.0.iter().find(|entry| entry.process.pid == pid)
    }

    pub fn children(&self, pid: u32) -> Vec<Process> {
        self.0.iter().filter(|it| it.parent == Some(pid)).map(|it| it.process).collect()
    }

    /// Each comes after its parent.
    pub fn descendants(&self, root: Process) -> Vec<Process> {
        let living = self.0.iter().map(|entry| entry.process);
        let (mut found, mut next) = (Vec::from_iter(living.filter(|it| *it == root)), 0);
        while let Some(&parent) = found.get(next) {
            // Windows keeps the id of a dead parent, which a younger process may have taken.
            let is_new =
                |child: &Process| child.started >= parent.started && !found.contains(child);
            let children: Vec<_> = self.children(parent.pid).into_iter().filter(is_new).collect();
            found.extend(children);
            next += 1;
        }
        found.into_iter().skip(1).collect()
    }

    /// Whether each of a terminal's `windows` has one tab, and `tty` is among them.
    pub fn has_only_tab(&self, terminal: u32, windows: usize, tty: Option<&str>) -> bool {
        let tabs = self.tabs(terminal);
        tabs.len() == windows && tty.is_some_and(|tty| tabs.contains(tty))
    }

    /// The ttys on which `terminal` has started processes. A desktop knows of windows only, and
    /// this tells of tabs. An editor has none, since a helper starts its shells.
    fn tabs(&self, terminal: u32) -> BTreeSet<String> {
        let own = self.entry(terminal).and_then(|entry| entry.tty.as_ref());
        let children = self.0.iter().filter(|entry| entry.parent == Some(terminal));
        children.filter_map(|entry| entry.tty.clone()).filter(|tty| Some(tty) != own).collect()
    }
}

/// Those of a process's `ancestors` that still live.
pub fn living(ancestors: &[Process]) -> Vec<ProcessInfo> {
    let entry = |process: &Process| system::entry(process.pid).filter(|it| it.process == *process);
    ancestors.iter().filter_map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Process 10 is a terminal that was itself started on `pts/0`.
    fn tabs(rows: &[(u32, u32, &str)]) -> Vec<String> {
        let entry = |&(pid, parent, tty)| ProcessInfo {
            parent: Some(parent),
            ..ProcessInfo::example(pid, "", tty)
        };
        Vec::from_iter(Table(rows.iter().chain(&[(10, 1, "pts/0")]).map(entry).collect()).tabs(10))
    }

    #[test]
    fn a_terminals_helpers_are_no_tabs() {
        let rows = [(20, 10, "pts/1"), (21, 20, "pts/1"), (30, 10, "pts/0"), (31, 10, "")];
        assert_eq!(tabs(&rows), ["pts/1"]);
    }

    #[test]
    fn a_second_tab_counts_but_not_the_pane_of_a_multiplexer_or_an_editor() {
        assert_eq!(tabs(&[(20, 10, "pts/1"), (30, 10, "pts/2")]), ["pts/1", "pts/2"]);
        assert_eq!(tabs(&[(20, 10, "pts/1"), (21, 20, ""), (22, 21, "pts/2")]), ["pts/1"]);
        assert!(tabs(&[(20, 10, ""), (21, 20, "pts/1")]).is_empty());
    }
}
