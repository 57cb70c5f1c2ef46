//! Sessions on another host. Its monitor keeps them as the app would, and sends each change. The
//! desktop keeps a copy, and beside it what the person has seen, which the host never learns.

use jiff::{SignedDuration, Timestamp};

use super::notice::{Notice, Status};
use super::registry::Sessions;
use super::session::{Context, Session};
use crate::model::{Fact, Kind, Location, Mode, Observation, Source};
use crate::monitor::activity::Snapshot;

/// The monitor's side.
impl Sessions {
    pub fn snapshot(&self, key: &str) -> Option<Snapshot> {
        let session = self.by_key.get(key)?;
        let is_old = session.items().any(|(item, notice)| {
            session.is_result(item) && matches!(notice.status, Status::Named | Status::Seen)
        });
        let mut snapshot = session.activity.snapshot();
        snapshot.is_old = is_old;
        Some(snapshot)
    }

    /// A desktop has stored every snapshot so far.
    pub fn acknowledge(&mut self, context: &mut Context<'_>) {
        for key in self.keys_where(Session::is_unacknowledged) {
            self.change(&key, context, |session, _| match session.activity.turn.is_over() {
                true => session.set_status(|_, _| true, Status::Seen),
                false => session.set_status(|_, it| is_unsent(it), Status::Told),
            });
        }
    }

    /// Whether a process or a timer may yet change a session.
    pub fn has_watched(&self) -> bool {
        self.by_key.values().any(|it| !it.activity.turn.is_over() && it.caller().process.is_some())
            || self.deadline().is_some()
    }

    pub fn has_open(&self) -> bool {
        self.by_key.values().any(|it| !it.activity.turn.is_over() || it.is_unacknowledged())
    }

    pub fn clear(&mut self) {
        self.keys_where(|_| true).iter().for_each(|key| self.remove(key));
    }

    pub fn location_of(&self, key: &str) -> Option<Location> {
        self.by_key.get(key)?.activity.location()
    }
}

/// The desktop's side.
impl Sessions {
    /// Takes a snapshot that the host sent at `sent`, by its clock. Gives the session's key.
    pub fn copy(
        &mut self,
        (link, host): (&str, &str),
        (snapshot, sent): (Snapshot, Timestamp),
        context: &mut Context<'_>,
    ) -> Option<String> {
        let caller = snapshot.caller.clone().on(Some(host.into()));
        let is_refused = match self.by_key.get(&caller.key) {
            Some(known) => known.link().is_some_and(|it| it != link) && !known.is_out_of_reach,
            None => snapshot.turn.is_over() && (snapshot.is_old || snapshot.result.is_none()),
        };
        if is_refused || caller.kind != Kind::Hook {
            return None;
        }
        let (key, is_old) = (caller.key.clone(), snapshot.is_old);
        let attended = self.register(&caller, context.now).activity.history.attended;
        self.adopt_bridges(&key);
        self.change(&key, context, |session, context| {
            let activity = &mut session.activity;
            let before = (activity.history.heard, activity.turn.is_working());
            let taken = session.pokes.iter().map(|poke| poke.item.number).collect();
            activity.copy((link, caller.clone()), snapshot, taken, (sent, context.now));
            session.is_cleared &= before == (activity.history.heard, activity.turn.is_working());
            let old_result = activity.result.as_ref().filter(|_| is_old);
            let just_after = old_result.map(|end| end.item.since + SignedDuration::from_nanos(1));
            (session.news_since, session.is_out_of_reach) = (just_after.unwrap_or_default(), false);
        });
        let activity = &self.by_key.get(&key)?.activity;
        if activity.history.attended > attended && activity.setting.mode != Mode::Headless {
            self.note_typing(&caller, activity.history.attended, context);
        }
        Some(key)
    }

    /// The host has no such sessions any more. Their results stay until they have been seen.
    pub fn unlink(
        &mut self,
        link: &str,
        is_gone: impl Fn(&str) -> bool,
        context: &mut Context<'_>,
    ) {
        for key in self.keys_where(|it| it.link() == Some(link) && is_gone(&it.caller().key)) {
            self.change(&key, context, |session, context| {
                (session.activity.mirror, session.is_out_of_reach) = (None, false);
                let facts = vec![Fact::TerminalLost];
                session.observe(
                    Observation { source: Source::Processes, at: context.now, facts },
                    context,
                );
            });
        }
    }

    /// Also for the sessions of the bridges on that host, whose pokes come by the link.
    pub fn set_reachable(
        &mut self,
        link: &str,
        bridges_on: Option<&str>,
        is: bool,
        context: &mut Context<'_>,
    ) {
        let is_its = |session: &Session| match session.caller() {
            bridge if bridge.kind == Kind::Bridge => {
                bridges_on.is_some() && bridge.origin.host.as_deref() == bridges_on
            }
            _ => session.link() == Some(link),
        };
        for key in self.keys_where(is_its) {
            self.change(&key, context, |session, context| {
                (session.is_out_of_reach, session.activity.history.progress) = (!is, context.now);
            });
        }
    }

    /// Takes the sessions of links that were removed off the list, and their banners off the screen.
    pub fn forget_links(&mut self, is_removed: impl Fn(&str) -> bool, context: &mut Context<'_>) {
        for key in self.keys_where(|session| session.link().is_some_and(&is_removed)) {
            self.forget(&key, context);
        }
    }
}

impl Session {
    fn link(&self) -> Option<&str> {
        self.activity.mirror.as_ref().map(|mirror| mirror.link.as_str())
    }

    fn is_unacknowledged(&self) -> bool {
        let is_over = self.activity.turn.is_over();
        self.notices.values().any(|notice| is_unsent(notice) || is_over && !notice.is_seen())
    }
}

/// A monitor that has restarted finds those that it was sending as failed.
fn is_unsent(notice: &Notice) -> bool {
    matches!(notice.status, Status::Sending(_) | Status::Failed)
}
