//! What the person does with a session. It changes what they have seen, and never what the agent
//! does.

use jiff::Timestamp;

use super::list::Row;
use super::notice::{Notice, Status};
use super::registry::Sessions;
use super::session::{Context, Session};
use crate::config::Config;
use crate::model::{AlertKey, Location, Masked, State, Subject};
use crate::monitor::activity::Item;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Dismisses what the row shows. A row with nothing to dismiss goes until its next event,
    /// unless its agent is blocked.
    Clear,
    Snooze(Timestamp),
    /// The person has tried to go to the agent.
    Visit {
        has_arrived: bool,
    },
    /// The person gave input at this time, with the agent's own tab in front.
    Look(Timestamp),
}

/// Where `next` or a click is to take the person.
pub struct Destination {
    pub row: Row,
    pub location: Option<Location>,
    pub resume_command: Option<Masked>,
    /// For a session on another host: the link that it came by, if known, and its id there.
    pub link: Option<String>,
    pub id_on_host: u64,
}

impl Sessions {
    /// Does nothing if no row has this id.
    pub fn act(&mut self, id: &str, action: Action, context: &mut Context<'_>) {
        for key in self.keys_where(|session| session.id.as_deref() == Some(id)) {
            self.change(&key, context, |session, context| session.act(action, context));
        }
    }

    /// Dismisses every row that has something to dismiss, and says how many.
    pub fn dismiss_all(&mut self, context: &mut Context<'_>) -> usize {
        let keys = self.keys_where(|it| it.listed(context.config).any(|(_, it)| !it.is_seen()));
        for key in &keys {
            self.change(key, context, |session, context| session.act(Action::Clear, context));
        }
        keys.len()
    }

    /// Dismisses the finished turns alone, and says how many.
    pub fn dismiss_finished(&mut self, context: &mut Context<'_>) -> usize {
        let is_done =
            |it: &Session| it.news(context.config).is_some_and(|it| it.0.state == State::Done);
        let keys = self.keys_where(is_done);
        for key in &keys {
            self.change(key, context, |session, context| session.act(Action::Clear, context));
        }
        keys.len()
    }

    /// The session with this id, else the one that the person should see next: that least recently
    /// visited, and of those the most urgent. A stall can wait while somebody is blocked, and a
    /// snoozed session comes last.
    pub fn destination(&self, id: Option<&str>, config: &Config) -> Option<Destination> {
        let with_news = || self.by_key.values().filter_map(|it| Some((it, it.news(config)?)));
        let is_anyone_blocked = with_news().any(|(_, (item, _))| item.state.blocks());
        let next = || {
            let wanted =
                with_news().filter(|(_, (it, _))| it.state != State::Stalled || !is_anyone_blocked);
            let rank = |(session, (item, notice)): &(&Session, (&Item, &Notice))| {
                let is_question = matches!(item.subject, Subject::Question(_));
                (
                    notice.snoozed_until().is_some(),
                    session.visited,
                    item.state,
                    !is_question,
                    item.since,
                )
            };
            wanted.min_by_key(rank)?.0.id.as_deref()
        };
        let id = id.or_else(next)?;
        let row = self.rows(config).into_iter().find(|row| row.id == id)?;
        let activity = &self.by_key.values().find(|it| it.id.as_deref() == Some(id))?.activity;
        Some(Destination {
            row,
            location: activity.location(),
            resume_command: activity.setting.resume_command.clone(),
            link: activity.mirror.as_ref().map(|mirror| mirror.link.clone()),
            id_on_host: activity.caller.id(),
        })
    }

    /// The id of the listed session whose alert this is.
    pub fn id_of(&self, alert: &AlertKey, config: &Config) -> Option<String> {
        let is_owner = |session: &&Session| {
            session.caller().key == alert.caller
                || session.last_poke.as_ref().is_some_and(|(poke, _)| poke.caller == alert.caller)
                || session.notices.values().any(|notice| notice.key == *alert)
        };
        Some(self.by_key.values().filter(is_owner).find_map(|it| it.row(config))?.id)
    }

    /// The sessions whose result the person has yet to see, by their ids.
    pub fn unseen_results(&self, config: &Config) -> Vec<(String, Location)> {
        let is_unseen = |(item, _): (&Item, _)| matches!(item.state, State::Done | State::Failed);
        let unseen = self.by_key.values().filter(|it| it.listed(config).any(is_unseen));
        unseen.filter_map(|it| it.id.clone().zip(it.activity.location())).collect()
    }
}

impl Session {
    fn act(&mut self, action: Action, context: &mut Context<'_>) {
        let listed = Vec::from_iter(self.listed(context.config).map(|(item, _)| item.clone()));
        let is_result = |item: &Item| matches!(item.state, State::Done | State::Failed);
        let has_news = self.listed(context.config).any(|(_, notice)| !notice.is_seen());
        let can_tell = self.activity.sees_answers() || self.activity.is_readable();
        let is_meant = |item: &Item| match action {
            Action::Clear | Action::Snooze(_) => true,
            // Looking is not answering: where the agent will tell of the answer, its request stays.
            Action::Visit { has_arrived } => {
                has_arrived && (is_result(item) || self.is_result(item) || !can_tell)
            }
            Action::Look(at) => is_result(item) && item.since <= at,
        };
        let meant =
            Vec::from_iter(listed.iter().filter(|item| is_meant(item)).map(|item| item.number));
        let mut status = Status::Seen;
        match action {
            Action::Clear => {
                self.is_cleared = !has_news && !listed.iter().any(|it| it.state.blocks())
            }
            Action::Snooze(until) => status = Status::Snoozed(until),
            Action::Visit { .. } => self.visited = Some(context.now),
            Action::Look(_) => {}
        }
        self.silence(|item, _| meant.contains(&item.number), status, context);
    }
}
