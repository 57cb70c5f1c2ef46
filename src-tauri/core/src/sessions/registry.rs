//! All sessions, by their callers' keys, and what agents tell of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;

use super::limits;
use super::notice::Status;
use super::session::{Context, Effect, ListedPoke, Session};
use super::summary::Presence;
use crate::config::Config;
use crate::model::{
    Alert, AlertKey, Caller, EventKind, Fact, HookEvent, Kind, Location, Mode, Observation, Poke,
    Role, Source, State, Subject, TerminalHints,
};
use crate::monitor::activity::{Activity, Attachment, Item, Watch};

/// For this machine, and again for all other hosts together.
pub const SESSIONS_LIMIT: usize = 1000;
const WITHOUT_APP_LIMIT: usize = 50;
const POKES_LIMIT: usize = 8;

#[derive(Debug, Default)]
pub struct Sessions {
    pub(super) by_key: BTreeMap<String, Session>,
    pub(super) last_id: u64,
    /// Of the alerts that are no session's own.
    pub(super) last_alert: u64,
    /// A hook with no app cannot wait, and believes each event at once.
    pub(super) is_app: bool,
    /// These are the sessions of a host's monitor, and the person is at another machine.
    pub(super) is_monitor: bool,
    pub(super) presence: Presence,
    /// Since when the person has been away, or alerts have been held back.
    pub(super) absent_since: Timestamp,
    /// The banner that names who waits.
    pub(super) summary: Option<AlertKey>,
    /// The keys of the sessions that may differ from what is stored.
    pub(super) unsaved: BTreeSet<String>,
    /// Those of which the monitor may have something else to read.
    pub(super) unwatched: BTreeSet<String>,
    pub(super) revision: u64,
}

impl Sessions {
    /// Grows with each change to a session.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn hook(&mut self, event: HookEvent, context: &mut Context<'_>) {
        let HookEvent { caller, kind, details } = event;
        let kind = limits::of_retry(kind, context);
        if self.is_child(&caller, details.mode) {
            return;
        }
        if let Some(known) = self.by_key.get_mut(&caller.key) {
            // Another host's hook comes here by itself only where no monitor can run.
            if known.activity.mirror.is_some() && !known.is_out_of_reach {
                return;
            }
            (known.activity.mirror, known.is_out_of_reach) = (None, false);
        }
        if kind == EventKind::Prompted && details.mode == Mode::Interactive {
            self.note_typing(&caller, context.now, context);
        }
        let (key, at) =
            (caller.key.clone(), details.at.map_or(context.now, |at| at.min(context.now)));
        if !self.by_key.contains_key(&key) {
            self.end_hookless_in(caller.process, context);
        }
        self.register(&caller, context.now).activity.meet(caller, &details);
        self.adopt_bridges(&key);
        let facts = vec![Fact::Hook(kind, details.into())];
        self.observe(&key, vec![Observation { source: Source::Hook, at, facts }], context);
    }

    /// The person has typed in a terminal in which earlier sessions had left their last words.
    pub(super) fn note_typing(&mut self, at: &Caller, time: Timestamp, context: &mut Context<'_>) {
        for key in self.ended_beside(at) {
            self.change(&key, context, |session, context| {
                let is_earlier = session.activity.history.boundary <= time;
                session.silence(|_, _| is_earlier, Status::Seen, context)
            });
        }
    }

    pub fn observe(
        &mut self,
        key: &str,
        observations: Vec<Observation>,
        context: &mut Context<'_>,
    ) {
        // A terminal shows one session at a time.
        for fact in observations.iter().flat_map(|observation| &observation.facts) {
            let Fact::TerminalFound(taken) = fact else { continue };
            let had_it = |it: &Session| matches!(&it.activity.setting.terminal, Attachment::Found(at) if at.ancestry.agent == taken.ancestry.agent);
            let lost = Observation {
                source: Source::Processes,
                at: context.now,
                facts: vec![Fact::TerminalLost],
            };
            for other in self.keys_where(had_it).into_iter().filter(|other| other != key) {
                self.observe(&other, vec![lost.clone()], context);
            }
        }
        self.change(key, context, |session, context| {
            observations.into_iter().for_each(|observation| session.observe(observation, context));
        });
    }

    /// The alert of the `poke` is the last effect.
    pub fn poke(&mut self, bridge: &Caller, poke: Poke, context: &mut Context<'_>) {
        let (subject, now) = (Subject::Text(poke.message.clone()), context.now);
        let mut alert = Alert::of_poke(bridge, poke, self.next_alert(now));
        if let Some(key) = self.session_of(bridge, now) {
            self.change(&key, context, |session, _| {
                if session.activity.setting.terminal != Attachment::SameAsHook {
                    alert.location = session.activity.location();
                }
                (session.last_poke, session.activity.history.progress) =
                    (Some((alert.key.clone(), None)), now);
                let Some(reason) = alert.reason else { return };
                let item = Item {
                    number: session.activity.next_number(now),
                    state: reason.into(),
                    subject,
                    since: now,
                };
                session.pokes.drain(..session.pokes.len().saturating_sub(POKES_LIMIT - 1));
                session.pokes.push(ListedPoke {
                    item: item.clone(),
                    bridge: bridge.process,
                    is_past: false,
                });
                session.add_notice(&item, alert.key.clone(), now);
                session.set_status(
                    |it, _| it.number == item.number,
                    Status::Sending(alert.key.number),
                );
            });
        }
        context.effects.push(Effect::Show(Box::new(alert)));
    }

    /// A bridge makes its next call, or exits.
    pub fn move_on(&mut self, bridge: &Caller, has_exited: bool, context: &mut Context<'_>) {
        let its_pokes = |session: &Session| session.numbers(|_, it| it.key.caller == bridge.key);
        for key in self.keys_where(|it| !it.pokes.is_empty() && !its_pokes(it).is_empty()) {
            self.change(&key, context, |session, _| {
                let numbers = its_pokes(session);
                let is_its = |poke: &ListedPoke| numbers.contains(&poke.item.number);
                session.lose_bridges(is_its);
                session
                    .pokes
                    .iter_mut()
                    .for_each(|poke| poke.is_past |= is_its(poke) && !has_exited);
            });
        }
    }

    /// Does what has fallen due.
    pub fn advance(&mut self, context: &mut Context<'_>) {
        let now = context.now;
        for key in self.keys_where(|session| session.deadline.is_some_and(|due| due <= now)) {
            self.change(&key, context, |_, _| {});
        }
        self.keys_where(|session| session.is_forgotten(self.role(), now))
            .iter()
            .for_each(|key| self.remove(key));
    }

    /// Sets all timers anew, as after a change to the settings.
    pub fn refresh(&mut self, context: &mut Context<'_>) {
        self.keys_where(|_| true).iter().for_each(|key| self.change(key, context, |_, _| {}));
    }

    /// When `advance` next has something to do.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.by_key.values().filter_map(|session| session.deadline).min()
    }

    /// What to read for each session that has changed since the last call. `None` if it is gone.
    pub fn take_watches(&mut self, config: &Config) -> Vec<(String, Option<Watch>)> {
        let watch = |key: String| {
            let local = self.by_key.get(&key).filter(|it| it.activity.mirror.is_none());
            (key, local.map(|it| it.watch(config)))
        };
        std::mem::take(&mut self.unwatched).into_iter().map(watch).collect()
    }

    pub fn watches(&self, config: &Config) -> Vec<(String, Watch)> {
        self.by_key.iter().map(|(key, session)| (key.clone(), session.watch(config))).collect()
    }

    pub fn locations(&self) -> Vec<Location> {
        let open = self.by_key.values().filter(|session| !session.activity.turn.is_over());
        open.filter_map(|session| session.activity.location()).collect()
    }

    /// With no app to watch processes or keep time, only the latest sessions are remembered, and
    /// those that are blocked or have failed.
    pub fn keep_latest(&mut self) {
        let mut times = Vec::from_iter(self.by_key.values().map(|it| it.activity.history.heard));
        times.sort_unstable_by_key(|time| Reverse(*time));
        let Some(&too_old) = times.get(WITHOUT_APP_LIMIT) else { return };
        let is_old =
            |it: &Session| it.activity.history.heard <= too_old && it.urgency() > State::Failed;
        self.keys_where(is_old).iter().for_each(|key| self.remove(key));
    }

    fn role(&self) -> Role {
        match (self.is_monitor, self.is_app) {
            (true, _) => Role::Monitor,
            (_, true) => Role::App,
            _ => Role::OneShot,
        }
    }

    pub(super) fn register(&mut self, caller: &Caller, now: Timestamp) -> &mut Session {
        if self.by_key.len() >= SESSIONS_LIMIT && !self.by_key.contains_key(&caller.key) {
            self.make_room(caller.origin.host.is_some());
        }
        let new = || Session {
            activity: Activity::new(caller.clone(), self.is_app, now),
            ..Session::default()
        };
        self.by_key.entry(caller.key.clone()).or_insert_with(new)
    }

    /// A flood costs only the rows of the host with the most, and never this machine's for another's.
    fn make_room(&mut self, is_remote: bool) {
        let pool = Vec::from_iter(
            self.by_key.values().filter(|it| it.caller().origin.host.is_some() == is_remote),
        );
        let mut counts = HashMap::<_, usize>::new();
        pool.iter().for_each(|it| *counts.entry(&it.caller().origin.host).or_default() += 1);
        let rank = |it: &&&Session| {
            (counts[&it.caller().origin.host], it.urgency(), Reverse(it.activity.history.heard))
        };
        if let Some(least) = pool.iter().max_by_key(rank).filter(|_| pool.len() >= SESSIONS_LIMIT) {
            self.remove(&least.caller().key.clone());
        }
    }

    /// Also takes its banners off the screen.
    pub(super) fn forget(&mut self, key: &str, context: &mut Context<'_>) {
        self.change(key, context, |it, context| it.silence(|_, _| true, Status::Seen, context));
        self.remove(key);
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.by_key.remove(key);
        self.mark_changed(key);
    }

    pub(super) fn mark_changed(&mut self, key: &str) {
        self.revision += 1;
        self.unsaved.insert(key.into());
        self.unwatched.insert(key.into());
    }

    pub(super) fn keys_where(&self, is_wanted: impl Fn(&Session) -> bool) -> Vec<String> {
        let wanted = self.by_key.iter().filter(|(_, session)| is_wanted(session));
        wanted.map(|(key, _)| key.clone()).collect()
    }

    /// Numbers follow the clock, so that none is used again after a restart.
    pub(super) fn next_alert(&mut self, now: Timestamp) -> u64 {
        self.last_alert = (self.last_alert + 1).max(now.as_microsecond().unsigned_abs());
        self.last_alert
    }

    /// Every change to a session goes through here.
    pub(super) fn change(
        &mut self,
        key: &str,
        context: &mut Context<'_>,
        change: impl FnOnce(&mut Session, &mut Context<'_>),
    ) {
        let role = self.role();
        let is_present = role != Role::App || self.presence.is_attending();
        let Some(session) = self.by_key.get_mut(key) else { return };
        let (was_over, last_id) = (session.activity.turn.is_over(), &mut self.last_id);
        let change_and_list = |session: &mut Session, context: &mut Context<'_>| {
            change(session, context);
            let is_open = session.caller().kind == Kind::Hook && !session.activity.turn.is_over();
            let has_row = is_open || session.activity.result.is_some() || !session.pokes.is_empty();
            if session.id.is_none() && has_row && !context.config.notification.dry_run {
                *last_id += 1;
                session.id = Some(last_id.to_string());
            }
        };
        let earlier_effects = context.effects.len();
        session.settle(change_and_list, role, is_present, context);
        let has_ended = !was_over && session.activity.turn.is_over();
        self.share_limit_banner(key, &mut context.effects[earlier_effects..]);
        self.mark_changed(key);
        if has_ended && role != Role::Monitor {
            self.fold(key);
        }
    }

    /// The sessions that have ended in one terminal share the row of the latest failure, else of the
    /// latest result.
    fn fold(&mut self, key: &str) {
        let mut keys = self.ended_beside(self.by_key[key].caller());
        keys.push(key.into());
        keys.retain(|key| self.by_key[key].urgency() != State::Idle);
        keys.sort_by_key(|key| {
            (self.by_key[key].urgency(), Reverse(self.by_key[key].activity.history.boundary))
        });
        let Some((kept, others)) = keys.split_first() else { return };
        for other in others {
            let Session { folded, notices, .. } = &self.by_key[other];
            let is_untold =
                notices.values().any(|it| matches!(it.status, Status::HeldBack | Status::Failed));
            let count = folded + 1;
            self.by_key
                .entry(other.clone())
                .and_modify(|it| it.set_status(|_, _| true, Status::Seen));
            self.by_key.entry(kept.clone()).and_modify(|session| {
                session.folded += count;
                session.set_status(|_, it| is_untold && it.may_have_banner(), Status::HeldBack);
            });
            [kept, other].into_iter().for_each(|key| self.mark_changed(key));
        }
    }

    /// The other sessions that have ended in the terminal of `caller`, and still have a row. With no
    /// terminal, those of its agent and project that the same program started.
    fn ended_beside(&self, caller: &Caller) -> Vec<String> {
        let starter = |it: &Caller| {
            let ancestry = &it.location.ancestry;
            ancestry.processes.iter().copied().skip_while(|it| Some(*it) != ancestry.agent).nth(1)
        };
        let terminal = |it: &Caller| TerminalHints { folder: None, ..it.location.hints.clone() };
        let is_beside = |other: &Caller| match caller.location.hints.tty {
            Some(_) => {
                other.origin.host == caller.origin.host && terminal(other) == terminal(caller)
            }
            None => {
                other.origin == caller.origin
                    && starter(caller).is_some()
                    && starter(other) == starter(caller)
            }
        };
        self.keys_where(|it| {
            let is_own_terminal = it.activity.setting.terminal == Attachment::SameAsHook;
            it.activity.turn.is_over()
                && it.urgency() != State::Idle
                && is_own_terminal
                && it.caller().key != caller.key
                && is_beside(it.caller())
        })
    }

    /// Whether a run with no person was started by another agent, which will report the result.
    fn is_child(&self, caller: &Caller, mode: Mode) -> bool {
        let is_parent = |Session { activity: other, .. }: &Session| {
            let agent = other.caller.location.ancestry.agent;
            agent.is_some_and(|it| caller.location.ancestry.processes.contains(&it))
                && other.caller.kind == Kind::Hook
                && other.caller.key != caller.key
                && !other.turn.is_over()
                && (other.setting.mode != Mode::Headless || other.caller.process != caller.process)
        };
        let is_local = caller.origin.host.is_none();
        mode == Mode::Ignored
            || mode == Mode::Headless && is_local && self.by_key.values().any(is_parent)
    }
}

impl Session {
    /// The most urgent state that the person has not seen, whatever the settings hide.
    fn urgency(&self) -> State {
        let unseen = self.items().filter(|(_, notice)| !notice.is_seen());
        let working = self.activity.turn.is_working().then_some(State::Working);
        unseen.map(|(item, _)| item.state).chain(working).min().unwrap_or_default()
    }
}
