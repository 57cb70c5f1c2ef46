//! A session's terminal: its title, and for hooks that run in a shared service, which one it is.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::activity::{Watch, is_within};
use crate::agents::running::is_in_terminal;
use crate::agents::{self, Agent};
use crate::focus::{self, Tab};
use crate::model::{Dialog, Fact, Location, Masked, Mode, Process};

/// A title may cut a long name short.
const NAME_START: usize = 20;
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// This soon after a prompt, the terminal in which it was typed is sure to be there.
const AFTER_PROMPT: SignedDuration = SignedDuration::from_secs(3);

#[derive(Default)]
pub struct TerminalReader {
    pub tab: Option<Tab>,
    /// As last read. `None` if it could not be.
    pub title: Option<String>,
    /// The session's name.
    pub name: Option<Masked>,
    /// The terminal that the last search found.
    pub found: Option<Location>,
    /// The agent has been seen to write its state there, which a setting can turn off.
    pub shows_state: bool,
    /// The name that the title was last seen to hold.
    shown_name: Option<Masked>,
    /// The last title lacked that name. A renamed session's does too, for a moment.
    pub may_have_left: bool,
    last_search: Option<Instant>,
}

pub fn has_title(watch: &Watch) -> bool {
    agent(watch).is_some_and(|agent| agent.state.title.is_some()) && watch.mode == Mode::Interactive
}

/// Whether only the name in the title shows that the terminal has gone on to another session.
pub fn may_leave_silently(watch: &Watch) -> bool {
    watch.sources.shared_in.is_some() || watch.sources.names.is_some() && watch.shows_result
}

impl TerminalReader {
    /// Finds the terminal, where that has not been done.
    pub async fn prepare(&mut self, watch: &Watch, wants_title: bool, now: Timestamp) {
        let is_same = |tab: &Tab| {
            watch
                .location
                .as_ref()
                .is_some_and(|at| at.ancestry.agent == tab.location.ancestry.agent)
        };
        self.tab.take_if(|tab| !is_same(tab));
        match &watch.location {
            Some(at) if self.tab.is_none() && wants_title => self.tab = Tab::find(at).await,
            None if watch.mode == Mode::Interactive => self.found = self.search(watch, now).await,
            _ => {}
        }
    }

    pub fn facts(&mut self, agent: &Agent, watch: &Watch) -> Vec<Fact> {
        let (Some(title), Some(read)) = (&self.title, agent.state.title) else { return Vec::new() };
        let mut facts = read(title);
        self.shows_state |= !facts.is_empty();
        if facts.is_empty() && self.shows_state {
            facts.push(Fact::Dialog(Dialog::Closed));
        }
        let is_shown = self.shows_name(title);
        if may_leave_silently(watch) && self.has_left(is_shown) {
            facts.push(Fact::TerminalLost);
        }
        facts
    }

    /// Whether the terminal has gone on to another session, as after `/clear`.
    fn has_left(&mut self, is_name_shown: bool) -> bool {
        let lacks_name = !is_name_shown && self.name.is_some() && self.shown_name == self.name;
        let has_left = lacks_name && self.may_have_left;
        self.may_have_left = lacks_name && !has_left;
        if is_name_shown || has_left {
            self.shown_name = self.name.clone().filter(|_| is_name_shown);
        }
        has_left
    }

    /// Among the agent's programs that run on a terminal in the session's folder: the one whose
    /// title has the session's name, else the only one just after a prompt. In doubt, none.
    async fn search(&mut self, watch: &Watch, now: Timestamp) -> Option<Location> {
        let folder = watch.sources.shared_in.clone()?;
        let was_prompted = is_within(AFTER_PROMPT, watch.prompted, now);
        if !was_prompted && self.last_search.is_some_and(|last| last.elapsed() < SEARCH_INTERVAL) {
            return None;
        }
        self.last_search = Some(Instant::now());
        let (program, service) = (agent(watch)?.program?, watch.agent);
        let search = move || terminals_in(&folder, program, service);
        let mut candidates = tokio::task::spawn_blocking(search).await.ok()?;
        if was_prompted && candidates.len() == 1 {
            return candidates.pop();
        }
        let mut tabs = Vec::new();
        for candidate in candidates.iter().filter(|_| self.name.is_some()) {
            tabs.extend(Tab::find(candidate).await);
        }
        let titles = focus::titles(&Vec::from_iter(&tabs)).await.into_iter().zip(tabs);
        let mut named =
            titles.filter(|(title, _)| title.as_ref().is_some_and(|it| self.shows_name(it)));
        named.next().filter(|_| named.next().is_none()).map(|(_, tab)| tab.location)
    }

    /// The title has the name as it was typed, so only what comes before a mask can match.
    fn shows_name(&self, title: &str) -> bool {
        let name = self.name.as_deref().and_then(|name| name.split("***").next());
        let start = String::from_iter(name.unwrap_or_default().chars().take(NAME_START));
        !start.is_empty() && title.contains(&start)
    }
}

/// One for each terminal in which `program` works in `folder`. Blocks.
fn terminals_in(folder: &Path, program: &str, service: Option<Process>) -> Vec<Location> {
    let newest_first = Process::all_in(folder, program).into_iter().rev();
    let mut found = Vec::from_iter(newest_first.filter(|it| is_in_terminal(*it)).map(Location::of));
    // The service runs its own program again, as for a sandbox.
    found.retain(|at| service.is_none_or(|service| !at.ancestry.processes.contains(&service)));
    // A launcher may have the name of its program.
    let launchers = found.iter().flat_map(|at| at.ancestry.processes.iter().skip(1));
    let launchers = Vec::from_iter(launchers.copied());
    found.retain(|at| at.ancestry.agent.is_some_and(|it| !launchers.contains(&it)));
    found.dedup_by(|one, other| one.hints.tty.is_some() && one.hints.tty == other.hints.tty);
    found
}

pub fn agent(watch: &Watch) -> Option<&'static Agent> {
    agents::find(&watch.sources.agent)
}
