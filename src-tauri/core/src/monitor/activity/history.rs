//! What a session remembers of earlier events, to recognize one that comes twice or late.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};

use crate::model::RequestId;

/// Two events about one request or turn come within this time.
pub const SAME_EVENT: SignedDuration = SignedDuration::from_secs(3);
const HOOKS_LIMIT: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct History {
    /// When the last hook arrived.
    pub heard: Timestamp,
    pub progress: Timestamp,
    /// When a turn or the session last began or ended. Earlier events are out of date.
    pub boundary: Timestamp,
    /// When the person typed the prompt that the agent works on.
    pub prompted: Option<Timestamp>,
    /// When the person last typed a prompt, or stopped a turn.
    pub attended: Timestamp,
    /// When a turn last began that nobody typed.
    pub woken: Timestamp,
    pub answered: Option<Timestamp>,
    /// The latest hooks, each with the call whose end it reported. A hook's start time is its id.
    pub hooks: VecDeque<(Timestamp, Option<RequestId>)>,
    pub last_number: u64,
    /// The agent's ids for its latest turn, and for the one before.
    pub turns: [Option<String>; 2],
}

impl History {
    /// False for a hook that has come before, through the socket or the inbox.
    pub(super) fn add_hook(&mut self, id: Timestamp, ended: Option<&RequestId>) -> bool {
        let is_new = self.hooks.iter().all(|(known, _)| *known != id);
        if is_new {
            self.hooks.truncate(HOOKS_LIMIT - 1);
            self.hooks.push_front((id, ended.cloned()));
        }
        is_new
    }

    /// False for an event of the turn before the latest.
    pub(super) fn add_turn(&mut self, id: &str) -> bool {
        let [is_latest, is_past] = self.turns.each_ref().map(|known| known.as_deref() == Some(id));
        if !is_latest && !is_past {
            self.turns = [Some(id.into()), self.turns[0].take()];
        }
        !is_past
    }

    /// The calls whose ends were reported by hooks that started after `at`.
    pub(super) fn calls_ended_after(&self, at: Timestamp) -> impl Iterator<Item = &RequestId> {
        self.hooks.iter().filter(move |(id, _)| *id > at).filter_map(|(_, call)| call.as_ref())
    }
}

pub fn is_within(span: SignedDuration, earlier: Option<Timestamp>, now: Timestamp) -> bool {
    earlier.is_some_and(|earlier| now.duration_since(earlier).abs() < span)
}
