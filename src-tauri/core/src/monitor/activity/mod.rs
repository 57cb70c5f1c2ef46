//! What the agent of one session does. Only observations and time change it, and it knows nothing
//! of what the person has seen. Pure: the time is passed in.

mod history;
mod hooks;
mod limits;
mod log;
mod readings;
mod requests;
mod snapshot;
mod turn;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::history::{History, is_within};
use self::readings::Said;
pub use self::readings::{RunRequest, Watch};
pub use self::requests::Request;
pub use self::snapshot::{Mirror, Snapshot};
pub use self::turn::{BACKGROUND_SILENCE, Ending, Turn, TurnEnd};
use crate::model::{Caller, Limit, Location, Masked, Mode, Source, Sources, State, Subject};

#[derive(Clone, Debug, Default)]
pub struct Activity {
    pub caller: Caller,
    pub turn: Turn,
    /// When it last began or ceased to work.
    pub since: Timestamp,
    /// Oldest first.
    pub requests: Vec<Request>,
    /// How the last turn ended. It stays beside the turn, since an agent can be busy with no new
    /// one, as while it compacts, and can exit before the person has looked.
    pub result: Option<TurnEnd>,
    /// The ids of those that still work.
    pub subagents: BTreeSet<String>,
    pub setting: Setting,
    pub history: History,
    /// Set if another host's monitor follows the agent, and this is a copy of what it knows.
    pub mirror: Option<Mirror>,
    /// The calls that the log shows as open, oldest first.
    calls: Vec<Request>,
    /// When the allowance that is used up will be renewed.
    resets: Option<Timestamp>,
    /// A hook with no app reads no source and cannot wait, so it believes each event at once.
    is_monitored: bool,
    said: BTreeMap<Source, Said>,
    /// It has been silent for long, and has stalled unless a command runs before this time.
    stalls_at: Option<Timestamp>,
}

/// Something to tell the person: a request, the end of a turn, a stall or a `poke`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Unique in its session. It also names the item's banner.
    pub number: u64,
    pub state: State,
    pub subject: Subject,
    pub since: Timestamp,
}

/// How the agent is run.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub mode: Mode,
    /// Never stored, since agents make it from the first prompt.
    pub name: Option<Masked>,
    pub reports_answers: bool,
    pub is_auto_reviewed: bool,
    /// Its subagents are processes of their own. It then calls itself busy while one of them lives.
    pub leads_team: bool,
    pub terminal: Attachment,
    pub resume_command: Option<Masked>,
    pub sources: Sources,
}

/// Which terminal shows a session.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Attachment {
    /// The hook process's own terminal.
    #[default]
    SameAsHook,
    /// For hooks that run in a shared service.
    Found(Box<Location>),
    Detached,
}

impl Item {
    pub fn limit(&self) -> Option<Limit> {
        if let Subject::Limit(limit) = self.subject { Some(limit) } else { None }
    }
}

impl Activity {
    pub fn new(caller: Caller, is_monitored: bool, now: Timestamp) -> Self {
        let history = History { heard: now, progress: now, ..History::default() };
        Self { caller, since: now, history, is_monitored, ..Self::default() }
    }

    /// The requests on the agent's screen.
    pub fn open_requests(&self) -> impl Iterator<Item = &Item> {
        self.requests.iter().filter(|request| request.is_confirmed).map(|request| &request.item)
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        let stall = if let Turn::Stalled(stall) = &self.turn { Some(stall) } else { None };
        self.open_requests().chain(self.result.iter().map(|end| &end.item)).chain(stall)
    }

    pub fn is_blocked(&self) -> bool {
        self.items().any(|item| item.state.blocks())
    }

    /// Whether an open request is known to be open still.
    pub fn sees_answers(&self) -> bool {
        self.setting.reports_answers || self.said.values().any(|said| said.dialog.is_some())
    }

    pub fn has_sources(&self) -> bool {
        let Sources { log, status, shared_in, .. } = &self.setting.sources;
        self.is_monitored && (log.is_some() || status.is_some() || shared_in.is_some())
    }

    /// Whether an answer or a new turn will show, though no hook may tell of it.
    pub fn is_readable(&self) -> bool {
        self.has_sources() || self.mirror.as_ref().is_some_and(|mirror| mirror.has_sources)
    }

    /// False for a session that is known from its files alone.
    pub fn has_hooks(&self) -> bool {
        self.setting.sources.hookless_since.is_none()
    }

    /// `None` on another host, and with no terminal.
    pub fn location(&self) -> Option<Location> {
        let mut location = match &self.setting.terminal {
            Attachment::SameAsHook => self.caller.local_location()?,
            Attachment::Found(location) => (**location).clone(),
            Attachment::Detached => return None,
        };
        // The shell that started it is still a place to go back to.
        location.ancestry.agent.take_if(|_| self.turn.is_over());
        Some(location)
    }

    fn is_headless(&self) -> bool {
        matches!(self.setting.mode, Mode::Headless | Mode::OneTurn)
    }

    /// Numbers follow the clock, so that none is used again after a restart.
    pub fn next_number(&mut self, now: Timestamp) -> u64 {
        let last = &mut self.history.last_number;
        *last = (*last + 1).max(now.as_microsecond().unsigned_abs());
        *last
    }
}
