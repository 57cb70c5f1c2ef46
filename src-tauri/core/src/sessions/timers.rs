//! What time does to a session. Each timer has its rule in `due`, and its work in `fire`.

use jiff::{SignedDuration, Timestamp};

use super::notice::{Notice, Status};
use super::session::{AFTER_POKE, Context, Effect, Session};
use crate::config::Config;
use crate::model::{Alert, AlertKind, Kind, Role, State, Subject, SuppressReason};
use crate::monitor::activity::Item;

const DONE_LIFE: SignedDuration = SignedDuration::from_hours(1);
/// For a session that no process's exit will end.
const UNWATCHED_LIFE: SignedDuration = SignedDuration::from_hours(12);

/// In the order in which they fire when several are due.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Timer {
    /// The person is really asked.
    Confirm,
    /// The turn has really ended.
    EndTurn,
    /// A usage limit is over.
    Reset,
    Banner,
    /// A finished turn has been listed for long enough.
    Expire,
    /// A request still waits, or a snooze has ended.
    Remind,
    /// The agent has been silent for long.
    Stall,
}

const TIMERS: [Timer; 7] = [
    Timer::Confirm,
    Timer::EndTurn,
    Timer::Reset,
    Timer::Banner,
    Timer::Expire,
    Timer::Remind,
    Timer::Stall,
];

impl Session {
    /// Makes a change, and then does all that has fallen due. Only the app keeps time for reminders.
    pub fn settle(
        &mut self,
        change: impl FnOnce(&mut Self, &mut Context<'_>),
        role: Role,
        is_present: bool,
        context: &mut Context<'_>,
    ) {
        let result = |session: &Self| session.activity.result.as_ref().map(|end| end.item.number);
        let mut old_result = result(self);
        change(self, context);
        loop {
            self.follow(old_result, is_present, context);
            old_result = result(self);
            let timers = TIMERS.into_iter().filter(|timer| match timer {
                Timer::Expire => role != Role::OneShot && is_present,
                Timer::Remind => role == Role::App && !self.is_out_of_reach,
                // A host's clock may be wrong, so the desktop tells of the reset.
                Timer::Reset => role != Role::Monitor,
                // The host's monitor will say. If that is gone, as with its container, the hook was right.
                Timer::EndTurn => self.activity.mirror.is_none() || self.is_out_of_reach,
                _ => true,
            });
            let timers = Vec::from_iter(timers.filter_map(|it| Some((it, self.due(it, context)?))));
            match timers.iter().find(|(_, due)| *due <= context.now) {
                Some(&(timer, _)) => self.fire(timer, context),
                None => return self.deadline = timers.into_iter().map(|(_, due)| due).min(),
            }
        }
    }

    fn due(&self, timer: Timer, context: &Context<'_>) -> Option<Timestamp> {
        let config = context.config;
        match timer {
            Timer::Confirm => self.activity.confirmation_due(),
            Timer::EndTurn => self.activity.end_due(),
            Timer::Reset => self.activity.reset_due()?.checked_add(context.ahead).ok(),
            Timer::Banner => self.items().filter_map(|(item, it)| self.banner_due(item, it)).min(),
            Timer::Expire => {
                self.items().filter_map(|(item, it)| self.expiry(item, it, config)).min()
            }
            Timer::Remind => {
                self.listed(config).filter_map(|(item, it)| self.reminder(item, it, config)).min()
            }
            Timer::Stall if self.is_cleared => None,
            Timer::Stall => self.activity.stall_check_due(config.attention.stall_after.get()?.0),
        }
    }

    fn fire(&mut self, timer: Timer, context: &mut Context<'_>) {
        let (config, now) = (context.config, context.now);
        let is_due = |due: Option<Timestamp>| due.is_some_and(|due| due <= now);
        match timer {
            Timer::Confirm => self.activity.confirm(now),
            Timer::EndTurn => self.activity.end_turn(now),
            Timer::Reset => self.activity.end_limit(now),
            Timer::Banner => {
                let due = self.numbers(|item, notice| is_due(self.banner_due(item, notice)));
                due.into_iter().for_each(|number| self.tell(number, context));
            }
            Timer::Expire => {
                let expired =
                    self.numbers(|item, notice| is_due(self.expiry(item, notice, config)));
                self.set_status(|item, _| expired.contains(&item.number), Status::Seen);
            }
            Timer::Remind => self.remind(context),
            Timer::Stall => {
                let after = config.attention.stall_after.get().map(|span| span.0);
                self.activity.begin_stall_check(after.unwrap_or_default(), now);
            }
        }
    }

    fn banner_due(&self, item: &Item, notice: &Notice) -> Option<Timestamp> {
        let end = self.activity.result.as_ref().filter(|_| self.is_result(item));
        (notice.status == Status::Untold).then(|| end.map_or(Timestamp::MIN, |end| end.due))
    }

    fn tell(&mut self, number: u64, context: &mut Context<'_>) {
        let Some((item, notice)) = self.items().find(|(item, _)| item.number == number) else {
            return;
        };
        let suppress = self.reason_for_silence(item, context.config, context.now);
        context
            .effects
            .push(Effect::Show(Box::new(Alert { suppress, ..self.alert(item, notice) })));
        // The row of the agent's own `poke` stands for its turn.
        let is_stood_for = suppress == Some(SuppressReason::AlreadyPoked) && !self.pokes.is_empty();
        let status = if is_stood_for { Status::Seen } else { Status::Sending(notice.key.number) };
        self.set_status(|item, _| item.number == number, status);
    }

    /// The time for which the person is away does not count: `counted_from` moves on by it.
    fn expiry(&self, item: &Item, notice: &Notice, config: &Config) -> Option<Timestamp> {
        let expires = match (item.state, notice.status) {
            (State::Done, Status::Told | Status::Named) => true,
            (State::Done | State::Failed, Status::HeldBack) => self.is_ignored(item.state, config),
            _ => false,
        };
        notice.counted_from.checked_add(DONE_LIFE).ok().filter(|_| expires)
    }

    /// Each reminder waits three times as long as the one before.
    fn reminder(&self, item: &Item, notice: &Notice, config: &Config) -> Option<Timestamp> {
        let count = match item.subject {
            Subject::Reset(_) => 0,
            _ if self.is_known_open(item) => 3,
            _ => 1,
        };
        if !notice.may_have_banner() || !item.state.blocks() || notice.reminders >= count {
            return notice.snoozed_until();
        }
        let gap = config
            .attention
            .remind_after
            .get()?
            .0
            .checked_mul(3_i32.pow(notice.reminders.into()))?;
        notice.counted_from.checked_add(gap).ok()
    }

    fn is_known_open(&self, item: &Item) -> bool {
        self.activity.sees_answers()
            && self.activity.open_requests().any(|it| it.number == item.number)
    }

    /// One reminder stands for all that the session waits for.
    fn remind(&mut self, context: &mut Context<'_>) {
        let (config, now) = (context.config, context.now);
        let is_awake = |notice: &Notice| {
            !notice.is_seen() && notice.snoozed_until().is_none_or(|end| end <= now)
        };
        let awake = Vec::from_iter(self.listed(config).filter(|(_, notice)| is_awake(notice)));
        let Some(&(item, notice)) = awake.iter().min_by_key(|(item, _)| item.state) else { return };
        let mut alert = Alert { may_wait: false, ..self.alert(item, notice) };
        if item.state.blocks() {
            let waits =
                if self.is_known_open(item) { "is still waiting" } else { "may still be waiting" };
            alert.kind = AlertKind::Reminder;
            alert.message = match config.attention.hide_details || alert.detail.is_empty() {
                true => format!("The agent {waits}"),
                false => format!("The agent {waits}: {}", alert.detail),
            };
            alert.detail = alert.message.clone();
        }
        let (told, key) = (item.number, notice.key.clone());
        context.effects.extend([Effect::Withdraw(key.clone()), Effect::Show(Box::new(alert))]);
        for number in Vec::from_iter(awake.iter().map(|(item, _)| item.number)) {
            let Some(notice) = self.notices.get_mut(&number) else { continue };
            let was_snoozed = notice.snoozed_until().is_some();
            notice.reminders = notice.reminders.saturating_add((!was_snoozed).into());
            notice.counted_from = now;
            if number == told {
                notice.status = Status::Sending(key.number);
            } else if was_snoozed {
                notice.status = Status::Told;
            }
        }
    }

    /// Whether nothing more will come of it. This needs no timer, since it is not worth a wake-up.
    pub fn is_forgotten(&self, role: Role, now: Timestamp) -> bool {
        let activity = &self.activity;
        let is_watched = activity.caller.process.is_some()
            && (activity.setting.sources.shared_in.is_none() || activity.location().is_some());
        let life = match activity.caller.kind {
            // Its host would send it again, as news.
            _ if activity.mirror.is_some() && !self.is_out_of_reach => return false,
            _ if activity.mirror.is_some() => UNWATCHED_LIFE,
            // The desktop may yet ask for the way to its terminal.
            Kind::Hook if role == Role::Monitor && activity.turn.is_over() => match activity.result
            {
                Some(_) => UNWATCHED_LIFE,
                None => AFTER_POKE,
            },
            // It is kept a little longer, for events that come late.
            Kind::Hook if activity.turn.is_over() => AFTER_POKE,
            Kind::Hook if is_watched => return false,
            Kind::Hook => UNWATCHED_LIFE,
            _ if self.pokes.is_empty() => AFTER_POKE,
            _ => UNWATCHED_LIFE,
        };
        let last_sign = activity.history.heard.max(activity.history.progress);
        let is_asking = activity.is_blocked() && activity.caller.process.is_some();
        now.duration_since(last_sign) > life
            && !is_asking
            && self.notices.values().all(Notice::is_seen)
    }
}
