//! A session's turn: when it has really ended, when it has stalled, and what is left at an exit.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::history::{SAME_EVENT, is_within};
use super::readings::CONFIRM_TIMEOUT;
use super::{Activity, Item, Setting};
use crate::model::{BRIEF_LIMIT, Masked, Mode, State, Subject};

/// A background shell may be a server that never ends, so its turn is told after this much silence.
pub const BACKGROUND_SILENCE: SignedDuration = SignedDuration::from_secs(60);
/// Claude Code is idle for under 0.1 s between a subagent's end and its own wake-up.
const IDLE_DEBOUNCE: SignedDuration = SignedDuration::from_millis(250);
/// Some agents use a turn's id again, so it marks a duplicate only for this long.
const SAME_TURN: SignedDuration = SignedDuration::from_secs(10);
/// A command ends before its hook comes, so a stall needs no command to run for this long.
const STALL_CHECK: SignedDuration = SignedDuration::from_secs(2);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Turn {
    #[default]
    Idle,
    Working,
    Stalled(Item),
    /// The agent has reported the end, but another hook may veto it, and subagents may still work.
    Ending(Ending),
    /// The session is over.
    Exited,
    /// It is over, and its script wants no row to stay.
    Retracted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub end: TurnEnd,
    pub shells: usize,
    pub subagents: usize,
}

/// `Done`, `Failed`, `Limited`, `Approval` for a plan, or `Input` where the agent sits and waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnEnd {
    pub item: Item,
    /// The agent's id for the turn.
    #[serde(skip)]
    pub turn: Option<String>,
    /// Known only from a notice or a title that says that the agent is idle.
    pub is_echo: bool,
    /// When its banner is due.
    pub due: Timestamp,
}

impl Turn {
    pub fn is_working(&self) -> bool {
        matches!(self, Self::Working | Self::Stalled(_) | Self::Ending(_))
    }

    pub fn is_over(&self) -> bool {
        matches!(self, Self::Exited | Self::Retracted)
    }
}

impl TurnEnd {
    /// How much it says. A hook may say only that a turn ended or failed, where the log says how.
    fn precision(&self) -> u8 {
        match self.item.state {
            _ if self.is_echo => 0,
            State::Done => 1,
            State::Failed if self.item.subject == Subject::Unknown => 2,
            State::Failed => 3,
            _ => 4,
        }
    }

    fn is_repeated_by(&self, next: &TurnEnd) -> bool {
        let is_within = |span| is_within(span, Some(self.item.since), next.item.since);
        self.item.state == next.item.state
            && match (&self.turn, &next.turn) {
                (Some(turn), Some(next_turn)) => turn == next_turn && is_within(SAME_TURN),
                // Hooks run side by side, so a notice can overtake its event.
                _ => {
                    (self.is_echo || self.item.subject == next.item.subject)
                        && is_within(SAME_EVENT)
                }
            }
    }
}

impl Activity {
    pub(super) fn set_turn(&mut self, turn: Turn, at: Timestamp) {
        if self.turn.is_working() != turn.is_working() {
            self.since = at;
        }
        self.turn = turn;
    }

    pub(super) fn begin_turn(&mut self, at: Timestamp) {
        (self.turn, self.result) = (Turn::Working, None);
        (self.since, self.history.boundary) = (at, at);
        self.calls.clear();
    }

    pub(super) fn last_end(&self) -> Option<&TurnEnd> {
        if let Turn::Ending(ending) = &self.turn { Some(&ending.end) } else { self.result.as_ref() }
    }

    /// `follows_veto` says that another hook refused the stop before this one.
    pub(super) fn stop(&mut self, mut ending: Ending, follows_veto: bool, now: Timestamp) {
        let new = &mut ending.end;
        if let Subject::Text(text) | Subject::Error(text) = &mut new.item.subject {
            *text = Masked::new(text, BRIEF_LIMIT);
        }
        if let Some(known) =
            self.result.as_mut().filter(|it| !follows_veto && it.is_repeated_by(new))
        {
            if known.is_echo {
                (known.item.subject, known.is_echo) = (new.item.subject.clone(), new.is_echo);
            }
            return;
        }
        let is_same_end = |end: &&TurnEnd| {
            matches!(self.turn, Turn::Ending(_)) || is_within(SAME_EVENT, Some(end.item.since), now)
        };
        let earlier = self.last_end().filter(is_same_end).filter(|_| self.has_sources());
        if earlier.is_some_and(|end| end.precision() > new.precision().max(1)) {
            return;
        }
        // With the number of a vetoed or vaguer end, this one replaces that banner.
        let vaguer = earlier.filter(|end| end.precision() < new.precision());
        let replaced = self.result.as_ref().filter(|_| follows_veto).or(vaguer);
        new.item.number =
            replaced.map(|end| end.item.number).unwrap_or_else(|| self.next_number(now));
        let at = new.item.since;
        self.set_turn(Turn::Ending(ending), at);
    }

    /// When to believe that the turn has ended. Never, while the agent or a subagent works on.
    pub fn end_due(&self) -> Option<Timestamp> {
        let Turn::Ending(Ending { end, subagents, .. }) = &self.turn else { return None };
        let is_dialog_open =
            self.latest(end.item.since, |said| said.dialog).is_some() && self.is_dialog_open();
        match self.latest(end.item.since, |said| said.is_busy) {
            _ if !self.subagents.is_empty() => None,
            // The log may yet say more of a failure, such as that it is a usage limit.
            Some((false, _)) if matches!(end.item.state, State::Failed | State::Limited) => {
                Some(end.due + CONFIRM_TIMEOUT)
            }
            Some((false, idle_since)) => Some(end.due.max(idle_since + IDLE_DEBOUNCE)),
            Some((true, _)) => None,
            None if *subagents > 0 || is_dialog_open => None,
            None if self.has_sources() => Some(end.due + CONFIRM_TIMEOUT),
            None => Some(Timestamp::MIN),
        }
    }

    pub fn end_turn(&mut self, now: Timestamp) {
        let Turn::Ending(Ending { mut end, shells, .. }) = self.turn.clone() else { return };
        self.set_turn(Turn::Idle, end.item.since);
        end.due = now;
        if shells > 0 && !matches!(end.item.subject, Subject::Question(_)) {
            let tasks = if shells == 1 { "task" } else { "tasks" };
            let reply = Masked::new(&end.item.subject.message(end.item.state), BRIEF_LIMIT - 40);
            let text = format!("{reply}\n{shells} background {tasks} still running");
            (end.item.subject, end.due) = (Subject::Text(text.into()), now + BACKGROUND_SILENCE);
        }
        // An agent that waits for an answer is not done, whatever has ended beside the request.
        let is_asking = self.open_requests().next().is_some();
        self.result = Some(end).filter(|end| end.item.state != State::Done || !is_asking);
    }

    pub(super) fn note_progress(&mut self, now: Timestamp) {
        (self.history.progress, self.stalls_at) = (now, None);
        if let Turn::Stalled(_) = self.turn {
            self.turn = Turn::Working;
        }
        if let Some(end) = self.result.as_mut().filter(|end| end.due > now) {
            end.due = now + BACKGROUND_SILENCE;
        }
    }

    /// Time asleep is no time without progress.
    pub fn skip_sleep(&mut self, slept: SignedDuration, now: Timestamp) {
        self.history.progress = (self.history.progress + slept).min(now);
        self.stalls_at = None;
    }

    /// When to begin looking for a command that explains the silence. Only where progress shows.
    pub fn stall_check_due(&self, after: SignedDuration) -> Option<Timestamp> {
        let can_stall = matches!(self.turn, Turn::Working | Turn::Ending(_))
            && self.has_sources()
            && self.setting.sources.log.is_some()
            && self.stalls_at.is_none()
            && self.items().all(|item| item.state == State::Done);
        self.history
            .progress
            .checked_add(after - STALL_CHECK.min(after / 10))
            .ok()
            .filter(|_| can_stall)
    }

    pub fn begin_stall_check(&mut self, after: SignedDuration, now: Timestamp) {
        self.stalls_at = Some(now + STALL_CHECK.min(after / 10));
    }

    pub(super) fn stall(&mut self, now: Timestamp) {
        let silence = now.duration_since(self.history.progress);
        self.note_progress(now);
        if let Turn::Ending(_) = self.turn {
            // Whatever kept the turn open has gone silent, so the hook was right.
            self.subagents.clear();
            self.end_turn(now);
        } else if self.turn == Turn::Working && !self.is_dialog_open() && !self.is_blocked() {
            let span = match silence.as_mins() {
                0 => format!("{} s", silence.as_secs()),
                minutes => format!("{minutes} min"),
            };
            let subject = Subject::Text(format!("No sign of progress for {span}").into());
            let number = self.next_number(now);
            self.turn = Turn::Stalled(Item { number, state: State::Stalled, subject, since: now });
        }
    }

    /// Ends the session as `turn`. Only the result of its last turn stays.
    pub(super) fn finish(&mut self, turn: Turn, at: Timestamp, now: Timestamp) {
        let is_headless = self.is_headless();
        self.requests.clear();
        if matches!(&self.turn, Turn::Ending(it) if is_headless || it.subagents + self.subagents.len() == 0)
        {
            self.end_turn(now);
        }
        if let Some(end) = self.result.as_mut().filter(|end| end.item.state == State::Limited) {
            // A run that was cut short has failed. A person who quits has seen the limit.
            let words = format!("Hit a usage limit. {}", end.item.subject.detail(BRIEF_LIMIT));
            (end.item.state, end.item.subject) = (State::Failed, Subject::Text(words.into()));
            self.result.take_if(|_| !is_headless);
        }
        // A person who quits an agent needs no word of the turn that it ended beside a server.
        self.result.take_if(|end| end.item.state.blocks() || end.due > now && !is_headless);
        self.result.iter_mut().for_each(|end| end.due = end.due.min(now));
        let Setting { name, terminal, .. } = std::mem::take(&mut self.setting);
        let mode = if is_headless { Mode::Headless } else { Mode::Interactive };
        self.setting = Setting { mode, name, terminal, ..Setting::default() };
        self.history.boundary = self.history.boundary.max(at);
        (self.turn, self.stalls_at) = (turn, None);
        self.subagents.clear();
        self.said.clear();
    }
}
