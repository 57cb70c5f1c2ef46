//! The process to go back to: an agent, or a client of the multiplexer that it runs in.

use super::call::blocking;
use super::outcome::{FocusError, Result};
use crate::model::{Ancestry, Location, Process, TerminalHints};
use crate::os::process::{self, ProcessInfo};

#[derive(Clone, Debug, Default)]
pub struct FocusTarget {
    /// The process and its living ancestors, each before its parent.
    pub processes: Vec<ProcessInfo>,
    pub hints: TerminalHints,
    /// The names of its working folder and of those around it, from the inside out.
    pub folders: Vec<String>,
    /// From a click on a banner. With it, Wayland lets a terminal raise its own window.
    pub activation_token: Option<String>,
}

impl FocusTarget {
    pub async fn of_agent(hints: &TerminalHints, ancestry: &Ancestry) -> Result<Self> {
        let at = Location { hints: hints.clone(), ancestry: ancestry.clone() };
        blocking(|| Self::new(at)).await?
    }

    /// A pane's own hints name the terminal that started the server, which may be long gone.
    pub async fn client(&self, pid: u32) -> Result<Self> {
        let read = move || Self::new(Location::of(Process::with_id(pid).ok_or(FocusError::Gone)?));
        Ok(Self { activation_token: self.activation_token.clone(), ..blocking(read).await?? })
    }

    fn new(Location { hints, ancestry }: Location) -> Result<Self> {
        if ancestry.agent.is_some_and(|agent| !agent.is_alive()) {
            return Err(FocusError::Gone);
        }
        let processes = process::living(&ancestry.processes);
        let living: Vec<Process> = processes.iter().map(|entry| entry.process).collect();
        let folder = living.first().and_then(|process| process.folder()).unwrap_or_default();
        let names = folder.iter().rev().map(|name| name.to_string_lossy().into_owned());
        let folders = hints.folder.clone().into_iter().chain(names).collect();
        let hints = hints.filled_from_ancestors(&living);
        Ok(Self { processes, hints, folders, activation_token: None })
    }

    /// The id that `agent` gives this conversation, if it is that agent's and fit for a link.
    pub fn conversation_of(&self, agent: &str) -> Option<&str> {
        let (its_agent, id) = self.hints.conversation.as_ref()?.split_once(' ')?;
        (its_agent == agent && super::link::is_id(id)).then_some(id)
    }

    /// The tty of the nearest process that has one.
    pub fn tty(&self) -> Option<&str> {
        self.processes.iter().find_map(|entry| entry.tty.as_deref())
    }
}
