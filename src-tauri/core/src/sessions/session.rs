//! One conversation of one agent: what it does, and beside that what the person knows of it.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::notice::{Notice, Status};
use crate::config::Config;
use crate::model::{
    Alert, AlertKey, AlertKind, Caller, EventKind, Fact, Level, Observation, Process, Reason,
    State, Subject, SuppressReason,
};
use crate::monitor::activity::{Activity, Item, Turn, Watch, is_within};

/// For this long, a `poke` stands for the end of its turn.
pub const AFTER_POKE: SignedDuration = SignedDuration::from_secs(30);

#[derive(Clone, Debug, Default)]
pub struct Session {
    /// Given when it is first listed.
    pub id: Option<String>,
    pub activity: Activity,
    pub pokes: Vec<ListedPoke>,
    /// One for each item, by its number.
    pub notices: BTreeMap<u64, Notice>,
    pub visited: Option<Timestamp>,
    /// The person has taken it off the list, until its next event.
    pub is_cleared: bool,
    /// How many earlier sessions of its terminal its row stands for.
    pub folded: usize,
    /// Its latest `poke`, and when that was shown.
    pub last_poke: Option<(AlertKey, Option<Timestamp>)>,
    /// A turn that ended before this, and before the session was found, gets no banner.
    pub news_since: Timestamp,
    /// The link to its host is down, so what it shows may be over.
    pub is_out_of_reach: bool,
    /// When its next timer is due.
    pub deadline: Option<Timestamp>,
}

/// A `poke` at level warning or error.
#[derive(Clone, Debug)]
pub struct ListedPoke {
    pub item: Item,
    /// If that can be watched.
    pub bridge: Option<Process>,
    /// The agent has gone on, so the row stays only until the person can have seen its banner.
    pub is_past: bool,
}

#[derive(Debug)]
pub enum Effect {
    Show(Box<Alert>),
    Withdraw(AlertKey),
}

/// What a change goes by, and where it leaves its effects.
pub struct Context<'a> {
    pub config: &'a Config,
    pub now: Timestamp,
    /// How far that is ahead of the system's clock, by which a usage limit resets.
    pub ahead: SignedDuration,
    pub effects: Vec<Effect>,
}

impl Session {
    pub fn caller(&self) -> &Caller {
        &self.activity.caller
    }

    pub fn items(&self) -> impl Iterator<Item = (&Item, &Notice)> {
        let items = self.activity.items().chain(self.pokes.iter().map(|poke| &poke.item));
        items.filter_map(|item| Some((item, self.notices.get(&item.number)?)))
    }

    pub fn is_ignored(&self, state: State, config: &Config) -> bool {
        config.attention.ignores(&self.caller().origin, state.reason())
    }

    /// The items that its row shows. A result goes when it is seen, but a state of the agent stays.
    pub fn listed(&self, config: &Config) -> impl Iterator<Item = (&Item, &Notice)> {
        self.items().filter(move |(item, notice)| {
            let holds = match item.state {
                State::Done => !notice.is_seen() && !self.activity.turn.is_working(),
                State::Failed => !notice.is_seen(),
                _ => true,
            };
            holds && self.id.is_some() && !self.is_cleared && !self.is_ignored(item.state, config)
        })
    }

    /// The item that decides the state, if one does.
    pub fn top(&self, config: &Config) -> Option<(&Item, &Notice)> {
        self.listed(config).min_by_key(|(item, it)| (item.state, it.is_seen(), it.snoozed_until()))
    }

    /// The same, unless the person has dismissed it.
    pub fn news(&self, config: &Config) -> Option<(&Item, &Notice)> {
        self.top(config).filter(|(_, notice)| !notice.is_seen())
    }

    pub fn watch(&self, config: &Config) -> Watch {
        let bridges = self.pokes.iter().filter_map(|poke| poke.bridge).collect();
        let shows_result = self.news(config).is_some_and(|(item, _)| self.is_result(item));
        Watch { bridges, shows_result, ..self.activity.watch() }
    }

    pub fn is_result(&self, item: &Item) -> bool {
        self.activity.result.as_ref().is_some_and(|end| end.item.number == item.number)
    }

    pub fn observe(&mut self, observation: Observation, context: &mut Context<'_>) {
        for fact in &observation.facts {
            match fact {
                Fact::Hook(event, _) => {
                    self.is_cleared = false;
                    // A second event about one thing is no news, unless the first one's banner failed.
                    if let EventKind::Asked { .. }
                    | EventKind::Stopped { .. }
                    | EventKind::Echoed { .. } = event
                    {
                        self.set_status(|_, it| it.status == Status::Failed, Status::Untold);
                    }
                }
                Fact::Exited { process, .. } => {
                    self.lose_bridges(|poke| poke.bridge == Some(*process))
                }
                _ => {}
            }
        }
        let was_working = self.activity.turn.is_working();
        self.activity.observe(observation, context.now);
        self.is_cleared &= was_working == self.activity.turn.is_working();
    }

    /// A question ends with the bridge that asked it, and a failure outlasts it.
    pub fn lose_bridges(&mut self, is_gone: impl Fn(&ListedPoke) -> bool) {
        for poke in self.pokes.iter_mut().filter(|poke| is_gone(poke)) {
            poke.bridge = None;
            poke.is_past |= poke.item.state.blocks();
        }
    }

    pub fn set_status(&mut self, is_meant: impl Fn(&Item, &Notice) -> bool, status: Status) {
        for number in self.numbers(is_meant) {
            self.notices.entry(number).and_modify(|notice| notice.status = status);
        }
    }

    /// Also takes their banners off the screen.
    pub fn silence(
        &mut self,
        is_meant: impl Fn(&Item, &Notice) -> bool,
        status: Status,
        context: &mut Context<'_>,
    ) {
        let shown = self.items().filter(|(item, it)| is_meant(item, it) && it.may_have_banner());
        context.effects.extend(shown.map(|(_, notice)| Effect::Withdraw(notice.key.clone())));
        self.set_status(is_meant, status);
    }

    pub fn numbers(&self, is_meant: impl Fn(&Item, &Notice) -> bool) -> Vec<u64> {
        self.items().filter(|(item, it)| is_meant(item, it)).map(|(item, _)| item.number).collect()
    }

    /// Brings the notices in step with what the agent does now. `old_result` is the number of the
    /// turn's end that they were last in step with.
    pub fn follow(&mut self, old_result: Option<u64>, is_present: bool, context: &mut Context<'_>) {
        let is_new =
            |item: &&Item| self.notices.get(&item.number).is_none_or(|it| it.since != item.since);
        for item in Vec::from_iter(self.activity.items().filter(is_new).cloned()) {
            self.note(&item, context.now);
        }
        self.drop_past(is_present);

        let Activity { history, result, turn, .. } = &self.activity;
        let past = |poke: &mut ListedPoke| {
            let is_seen = self.notices.get(&poke.item.number).is_none_or(Notice::is_seen);
            let blocks = poke.item.state.blocks();
            if blocks { poke.is_past || turn.is_over() } else { is_seen }
        };
        // Their banners stay, since the person may not have read them yet.
        for poke in Vec::from_iter(self.pokes.extract_if(.., past)) {
            self.notices.remove(&poke.item.number);
        }
        self.pokes.retain(|poke| poke.item.since > history.attended);

        let current = self.numbers(|_, _| true);
        for (number, notice) in self.notices.extract_if(.., |number, _| !current.contains(number)) {
            let is_overtaken = result.is_some() || history.woken >= notice.since;
            let stays =
                Some(number) == old_result && is_overtaken && history.attended < notice.since;
            if notice.may_have_banner() && !stays {
                context.effects.push(Effect::Withdraw(notice.key));
            }
        }
    }

    /// Gives a new item of the agent its notice.
    fn note(&mut self, item: &Item, now: Timestamp) {
        let is_result = self.is_result(item);
        for poke in &mut self.pokes {
            // An agent that pokes with a question and ends its turn still waits for the answer.
            let is_last_word =
                item.state == State::Done && is_within(AFTER_POKE, Some(poke.item.since), now);
            poke.is_past |= if is_result {
                !is_last_word
            } else {
                item.state.blocks() && poke.item.state.blocks()
            };
        }
        let key = AlertKey { caller: self.caller().key.clone(), number: item.number };
        self.add_notice(item, key, now);
        if is_result && !item.state.blocks() && item.since < self.news_since {
            let notice = self.notices.entry(item.number);
            notice.and_modify(|it| (it.status, it.counted_from) = (Status::Named, item.since));
        }
    }

    pub fn add_notice(&mut self, item: &Item, key: AlertKey, now: Timestamp) {
        if item.state.blocks() || item.state == State::Failed {
            self.set_status(|old, notice| old.state.blocks() && notice.is_seen(), Status::Told);
        }
        let receipt = self.notices.remove(&item.number).and_then(|replaced| replaced.receipt);
        self.notices.insert(item.number, Notice { receipt, ..Notice::new(key, item.since, now) });
        (self.visited, self.is_cleared) = (None, false);
    }

    /// Some results are of no use once their agent has gone on, but the person must have had the
    /// chance to hear of them.
    fn drop_past(&mut self, is_present: bool) {
        let is_past = |item: &Item| match self.activity.turn {
            _ if self.pokes.iter().any(|it| it.is_past && it.item.number == item.number) => true,
            Turn::Exited => item.state == State::Done,
            Turn::Retracted => true,
            _ => false,
        };
        let is_heard =
            |it: &Notice| it.status == Status::Named || it.status == Status::Told && is_present;
        let past = self.numbers(|item, notice| is_past(item) && is_heard(notice));
        self.set_status(|item, _| past.contains(&item.number), Status::Seen);
    }

    pub fn alert(&self, item: &Item, notice: &Notice) -> Alert {
        Alert {
            key: notice.key.clone(),
            origin: self.caller().origin.clone(),
            label: None,
            kind: AlertKind::Hook,
            title: None,
            message: item.subject.brief(item.state),
            detail: item.subject.telling_part(),
            level: item.state.reason().map_or(Level::Warning, Reason::level),
            reason: item.state.reason(),
            suppress: None,
            may_wait: true,
            location: self.activity.location(),
        }
    }

    /// Why a finished turn needs no banner.
    pub fn reason_for_silence(
        &self,
        item: &Item,
        config: &Config,
        now: Timestamp,
    ) -> Option<SuppressReason> {
        let short_turn = config.attention.short_turn.get().map(|span| span.0).unwrap_or_default();
        let history = &self.activity.history;
        let poked = self
            .last_poke
            .as_ref()
            .and_then(|(_, shown)| *shown)
            .filter(|at| *at > history.attended);
        match item.state {
            State::Done if is_within(AFTER_POKE, poked, now) => Some(SuppressReason::AlreadyPoked),
            _ if matches!(item.subject, Subject::Question(_)) => None,
            State::Done if is_within(short_turn, history.prompted, now) => {
                Some(SuppressReason::ShortTurn)
            }
            _ => None,
        }
    }
}
