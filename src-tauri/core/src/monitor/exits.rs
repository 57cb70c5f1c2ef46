//! The exits of agents, bridges and terminals.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::activity::Watch;
use crate::model::{Fact, Location, Mode, Observation, Process, Source};
use crate::os::abilities::abilities;

/// A closed terminal ends its programs one after the other, and a last hook may be on its way.
const GRACE: Duration = Duration::from_millis(250);
/// For a process that the system will not let us wait for.
const POLL: Duration = Duration::from_secs(2);

pub struct Exits {
    watched: HashSet<Process>,
    exited: Arc<Mutex<Vec<Process>>>,
    wake: Arc<Notify>,
}

impl Exits {
    pub fn new(wake: Arc<Notify>) -> Self {
        Self { watched: HashSet::new(), exited: Arc::default(), wake }
    }

    pub fn watch(&mut self, process: Process) {
        if !self.watched.insert(process) {
            return;
        }
        let (exited, wake) = (self.exited.clone(), self.wake.clone());
        let note = move || {
            exited.lock().push(process);
            wake.notify_one();
        };
        let later = note.clone();
        let waiting = process.on_exit(move || {
            std::thread::sleep(GRACE);
            later();
        });
        if waiting.is_err() {
            tokio::spawn(async move {
                while process.is_alive() {
                    tokio::time::sleep(POLL).await;
                }
                note();
            });
        }
    }

    /// Those that have exited since the last call.
    pub fn take(&mut self) -> Vec<Process> {
        let exited = std::mem::take(&mut *self.exited.lock());
        self.watched.retain(|process| !exited.contains(process));
        exited
    }
}

/// The exits that no app saw. Whether the terminal was open at the time is not known any more.
pub fn while_stopped(watch: &Watch, at: Timestamp) -> Observation {
    let dead = watch.agent.iter().chain(&watch.bridges).filter(|process| !process.is_alive());
    let facts = dead.map(|&process| Fact::Exited { process, is_terminal_open: false });
    Observation { source: Source::Processes, at, facts: facts.collect() }
}

/// The process that ends when a session's terminal is closed, such as its shell.
#[derive(Clone, Copy, Default)]
pub struct TerminalOwner {
    pub process: Option<Process>,
    /// The same, if the person cannot reach the agent without that terminal.
    pub needed: Option<Process>,
}

impl TerminalOwner {
    pub fn of(watch: &Watch) -> Self {
        let Some(Location { hints, ancestry }) = &watch.location else { return Self::default() };
        if watch.sources.shared_in.is_some() {
            return Self { process: ancestry.agent, needed: ancestry.agent };
        }
        if !abilities().has_ttys {
            return Self { process: ancestry.shell(), needed: None };
        }
        let is_below_agent = |it: &&Process| ancestry.agent.is_some_and(|agent| agent != **it);
        let ttys = ancestry.processes.iter().skip_while(is_below_agent).map(|it| (*it, it.tty()));
        let mut on_terminal = ttys.skip_while(|(_, tty)| tty.is_none()).peekable();
        let own = on_terminal.peek().and_then(|(_, tty)| tty.clone());
        let Some(tty) = hints.tty.clone().or(own) else { return Self::default() };
        let process =
            on_terminal.take_while(|it| it.1.as_ref() == Some(&tty)).last().map(|it| it.0);
        // An editor that was started from a terminal passes that on to agents that never use it.
        let has_it_open = |agent: Process| {
            agent.open_files().is_some_and(|all| all.iter().any(|it| it.ends_with(&tty)))
        };
        let uses_it = ancestry.agent.map_or(hints.tty.is_some(), has_it_open);
        Self { process, needed: process.filter(|_| uses_it && watch.mode == Mode::Interactive) }
    }
}
