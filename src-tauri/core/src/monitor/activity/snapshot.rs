//! What a host's monitor tells the desktop of one session. It is the whole state and no event, so
//! one that comes twice does nothing, and the next makes up for one that was lost.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::requests::{REQUESTS_LIMIT, TEXTS_LIMIT};
use super::{Activity, BACKGROUND_SILENCE, Ending, History, Item, Request, Turn, TurnEnd};
use crate::model::{Caller, Masked, Mode, NAME_LIMIT, RemoteCaller, State, Subject};

const AGE_LIMIT: SignedDuration = SignedDuration::from_hours(24 * 3650);
/// Leaves room to count on.
const NUMBER_LIMIT: u64 = 1 << 62;

/// Its times are by the host's clock, and mean something only as ages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub caller: RemoteCaller,
    pub turn: Turn,
    pub requests: Vec<Item>,
    pub result: Option<TurnEnd>,
    /// The result is from before the session was found, or a desktop has had it long ago.
    pub is_old: bool,
    mode: Mode,
    name: Option<Masked>,
    resume_command: Option<Masked>,
    sees_answers: bool,
    has_sources: bool,
    since: Timestamp,
    heard: Timestamp,
    boundary: Timestamp,
    prompted: Option<Timestamp>,
    attended: Timestamp,
    woken: Timestamp,
}

/// What the desktop keeps beside its copy of a session.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    /// The link that the session came by. No other may change it.
    pub link: String,
    pub has_sources: bool,
    /// Our time for each of the host's. An item whose time changed would be news again.
    pub times: BTreeMap<Timestamp, Timestamp>,
}

impl Activity {
    pub fn snapshot(&self) -> Snapshot {
        let History { heard, boundary, prompted, attended, woken, .. } = self.history;
        Snapshot {
            caller: self.caller.for_desktop(),
            turn: match &self.turn {
                Turn::Ending(_) if self.end_due().is_none() => Turn::Working,
                turn => turn.clone(),
            },
            requests: self.open_requests().cloned().collect(),
            result: self.result.clone(),
            is_old: false,
            // Only a script that nothing watches is listed differently.
            mode: match self.setting.mode {
                Mode::Script if self.caller.process.is_some() => Mode::Interactive,
                mode => mode,
            },
            name: self.setting.name.clone(),
            resume_command: self.setting.resume_command.clone(),
            sees_answers: self.sees_answers(),
            has_sources: self.has_sources(),
            since: self.since,
            heard,
            boundary,
            prompted,
            attended,
            woken,
        }
    }

    /// Takes the state that a host sent at `sent`, by its clock. `taken` are the numbers of the
    /// session's pokes.
    pub fn copy(
        &mut self,
        (link, caller): (&str, Caller),
        mut new: Snapshot,
        taken: BTreeSet<u64>,
        (sent, now): (Timestamp, Timestamp),
    ) {
        new.bound(taken);
        let (known, mut times) = (self.mirror.take().unwrap_or_default().times, BTreeMap::new());
        for time in new.times() {
            let age = sent.duration_since(*time).clamp(-BACKGROUND_SILENCE, AGE_LIMIT);
            *time = *times.entry(*time).or_insert(known.get(time).copied().unwrap_or(now - age));
        }
        self.mirror = Some(Mirror { link: link.into(), has_sources: new.has_sources, times });
        self.keep_own(&mut new);

        let line = |words: Masked| Masked::line(&words, NAME_LIMIT);
        let Self { setting, history, .. } = self;
        (setting.mode, setting.reports_answers) = (new.mode, new.sees_answers);
        (setting.name, setting.resume_command) = (new.name.map(line), new.resume_command.map(line));
        (history.heard, history.progress, history.boundary) = (new.heard, now, new.boundary);
        (history.prompted, history.attended, history.woken) =
            (new.prompted, new.attended, new.woken);
        let request = |item| Request { item, is_confirmed: true, ..Request::default() };
        self.requests = new.requests.into_iter().map(request).collect();
        (self.caller, self.turn, self.since, self.result) =
            (caller, new.turn, new.since, new.result);
        let highest = self.items().map(|item| item.number).max().unwrap_or_default();
        self.history.last_number = self.history.last_number.max(highest);
    }

    /// Keeps what the desktop knows better than the host.
    fn keep_own(&self, new: &mut Snapshot) {
        let Some(own) = &self.result else { return };
        let reset = new.result.as_ref().and_then(|end| end.item.limit()?.resets);
        let is_same = |item: &Item| (item.number, item.since) == (own.item.number, own.item.since);
        if matches!(&new.turn, Turn::Ending(ending) if is_same(&ending.end.item)) {
            // It was believed while the link was down.
            (new.turn, new.result) = (Turn::Idle, Some(own.clone()));
        } else if reset.is_some_and(|time| own.item.subject == Subject::Reset(time)) {
            new.result = Some(own.clone());
        } else if let Some(end) = new.result.as_mut().filter(|end| new.is_old && is_same(&end.item))
        {
            // The host no longer stores its text.
            end.item.subject = own.item.subject.clone();
        }
    }
}

impl Snapshot {
    /// A host is not trusted to keep the limits, or to give each item a number of its own.
    fn bound(&mut self, mut taken: BTreeSet<u64>) {
        let mut is_new = |item: &Item| item.number < NUMBER_LIMIT && taken.insert(item.number);
        self.requests.truncate(REQUESTS_LIMIT);
        self.requests.retain(|item| item.state.blocks() && is_new(item));
        self.requests.iter_mut().skip(TEXTS_LIMIT).for_each(|it| it.subject = Subject::Unknown);
        let is_result = |end: &TurnEnd| end.item.state.reason().is_some();
        let old_number = self.result.as_ref().map(|end| end.item.number);
        self.result.take_if(|end| !is_result(end) || !is_new(&end.item));
        let is_sound = match &mut self.turn {
            Turn::Stalled(stall) => stall.state == State::Stalled && is_new(stall),
            Turn::Ending(Ending { end, subagents, .. }) => {
                *subagents = 0;
                // The end that follows a veto has the number of the one that it replaces.
                let replaces = self.result.is_some() && old_number == Some(end.item.number);
                is_result(end) && (replaces || is_new(&end.item))
            }
            _ => true,
        };
        if !is_sound {
            self.turn = Turn::Working;
        }
    }

    fn times(&mut self) -> Vec<&mut Timestamp> {
        let Self { since, heard, boundary, attended, woken, .. } = self;
        let mut times = vec![since, heard, boundary, attended, woken];
        times.extend(&mut self.prompted);
        times.extend(self.requests.iter_mut().map(|item| &mut item.since));
        let mut ends = Vec::from_iter(&mut self.result);
        match &mut self.turn {
            Turn::Stalled(stall) => times.push(&mut stall.since),
            Turn::Ending(ending) => ends.push(&mut ending.end),
            _ => {}
        }
        times.extend(ends.into_iter().flat_map(|end| [&mut end.item.since, &mut end.due]));
        times
    }
}
