//! Sessions that are known from their agents' files alone. A hook with the same key takes one over.

use jiff::SignedDuration;

use super::registry::Sessions;
use super::session::{Context, Session};
use crate::model::{Fact, Observation, Process, Source};
use crate::monitor::activity::{Attachment, Setting, Turn, is_within};
use crate::monitor::discover::Found;

/// An agent's files still name a session for a moment after a hook has ended it.
const JUST_ENDED: SignedDuration = SignedDuration::from_secs(3);

impl Sessions {
    /// `gone` has the keys of those that are found no more.
    pub fn discovered(&mut self, found: Vec<Found>, gone: Vec<String>, context: &mut Context<'_>) {
        found.into_iter().for_each(|found| self.add_found(found, context));
        // The others end with their terminal.
        let is_over = |Session { activity, .. }: &Session| {
            gone.contains(&activity.caller.key)
                && !activity.has_hooks()
                && activity.location().is_none()
        };
        for key in self.keys_where(is_over) {
            self.note(&key, Some(Fact::TerminalLost), context);
        }
    }

    fn add_found(&mut self, found: Found, context: &mut Context<'_>) {
        let Found { caller, terminal, sources, resume_command, request, news_since } = found;
        let is_known = |Session { activity, .. }: &Session| {
            !activity.turn.is_over()
                || activity.caller.process == caller.process
                    && is_within(JUST_ENDED, Some(activity.history.boundary), context.now)
        };
        if self.by_key.get(&caller.key).is_some_and(is_known) {
            return self.change(&caller.key, context, |Session { activity, .. }, _| {
                if !activity.has_hooks() && activity.setting.sources.log != sources.log {
                    activity.setting.sources = sources;
                }
            });
        }
        let (terminal, shown_by) = match terminal {
            _ if sources.shared_in.is_none() => (Attachment::SameAsHook, caller.process),
            Some(at) => (Attachment::Found(at.clone().into()), at.ancestry.agent),
            None => (Attachment::Detached, None),
        };
        self.end_hookless_in(shown_by, context);
        let (key, session) = (caller.key.clone(), self.register(&caller, context.now));
        let activity = &mut session.activity;
        activity.setting = Setting { terminal, resume_command, sources, ..Setting::default() };
        (activity.caller, activity.turn, session.news_since) = (caller, Turn::Idle, news_since);
        self.adopt_bridges(&key);
        self.note(&key, request.map(Fact::Event), context);
    }

    /// For when `attention.discover` is switched off.
    pub fn forget_hookless(&mut self, context: &mut Context<'_>) {
        for key in self.keys_where(|session| !session.activity.has_hooks()) {
            self.forget(&key, context);
        }
    }

    /// A program shows one session at a time, and with no hook only the next one tells of the end.
    pub(super) fn end_hookless_in(&mut self, program: Option<Process>, context: &mut Context<'_>) {
        let is_left = |Session { activity, .. }: &Session| {
            !activity.has_hooks()
                && program.is_some()
                && activity.location().is_some_and(|at| at.ancestry.agent == program)
        };
        for key in self.keys_where(is_left) {
            self.note(&key, Some(Fact::TerminalLost), context);
        }
    }

    fn note(&mut self, key: &str, fact: Option<Fact>, context: &mut Context<'_>) {
        let (source, facts) = (Source::Processes, Vec::from_iter(fact));
        self.observe(key, vec![Observation { source, at: context.now, facts }], context);
    }
}
