//! Version 3 of the stored list: the record of one session.

use std::collections::{BTreeSet, VecDeque};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::model::{
    AlertKey, Caller, Location, Masked, Mode, Process, RequestId, Sources, State, Subject,
};
use crate::monitor::activity::{
    self, Activity, Attachment, Ending, Mirror, Request, Turn, TurnEnd,
};
use crate::sessions::notice::{self, Status};
use crate::sessions::session::{ListedPoke, Session};

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub id: Option<String>,
    pub caller: Caller,
    pub phase: Phase,
    pub since: Timestamp,
    pub items: Vec<Item>,
    pub subagents: BTreeSet<String>,
    pub mode: Mode,
    pub reports_answers: bool,
    pub terminal: Terminal,
    pub resume_command: Option<Masked>,
    pub sources: Sources,
    pub heard: Timestamp,
    pub boundary: Timestamp,
    pub prompted: Option<Timestamp>,
    pub answered: Option<Timestamp>,
    pub hooks: VecDeque<(Timestamp, Option<RequestId>)>,
    pub visited: Option<Timestamp>,
    pub is_cleared: bool,
    pub folded: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
}

/// For a session on another host.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    pub has_sources: bool,
    /// Each time by the host's clock, and by ours.
    pub times: Vec<(Timestamp, Timestamp)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Idle,
    Working,
    Exited,
    Retracted,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Terminal {
    #[default]
    Callers,
    Found(Box<Location>),
    Missing,
}

#[derive(Serialize, Deserialize)]
pub struct Item {
    pub number: u64,
    pub kind: Kind,
    pub state: State,
    pub subject: Subject,
    pub since: Timestamp,
    /// `None` until a request or the end of a turn is confirmed.
    pub notice: Option<Notice>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Request { call: Option<RequestId>, subagent: Option<String>, is_inferred: bool },
    End { turn: Option<String>, is_echo: bool, due: Timestamp, shells: usize, subagents: usize },
    Stall,
    Poke { bridge: Option<Process>, is_past: bool },
}

#[derive(Serialize, Deserialize)]
pub struct Notice {
    pub told: Told,
    pub key: AlertKey,
    pub receipt: Option<String>,
    pub reminders: u8,
    pub counted_from: Timestamp,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Told {
    NotYet,
    Failed,
    HeldBack,
    Yes,
    Named,
    Snoozed(Timestamp),
    Seen,
}

impl Record {
    /// Times are stored by the system's clock, of which ours is `ahead`.
    pub fn of(session: &Session, is_app: bool, ahead: SignedDuration) -> Self {
        let Activity {
            caller,
            turn,
            since,
            requests,
            result,
            subagents,
            setting,
            history,
            mirror,
            ..
        } = session.activity.clone();
        let wall = |time: Timestamp| time - ahead;
        let notice = |it: &notice::Notice| {
            let told = match it.status {
                Status::Untold => Told::NotYet,
                // If the app dies now, its alert may never arrive. A hook stores its own outcome.
                Status::Sending(_) if is_app => Told::Failed,
                Status::Failed => Told::Failed,
                Status::HeldBack => Told::HeldBack,
                Status::Sending(_) | Status::Told => Told::Yes,
                Status::Named => Told::Named,
                Status::Snoozed(until) => Told::Snoozed(wall(until)),
                Status::Seen => Told::Seen,
            };
            let notice::Notice { key, receipt, reminders, counted_from, .. } = it.clone();
            Notice { told, key, receipt, reminders, counted_from: wall(counted_from) }
        };
        let item = |activity::Item { number, state, subject, since }, kind| {
            let known = session.notices.get(&number).filter(|notice| notice.since == since);
            // The text of what the person has dismissed leaves the disk.
            let is_dropped = subject.has_agents_text() && known.is_some_and(|it| it.is_seen());
            let subject = if is_dropped { Subject::Unknown } else { subject };
            Item { number, kind, state, subject, since: wall(since), notice: known.map(notice) }
        };
        let end = |TurnEnd { item: own, turn, is_echo, due }, shells, subagents| {
            item(own, Kind::End { turn, is_echo, due: wall(due), shells, subagents })
        };
        let mut items = Vec::from_iter(result.map(|result| end(result, 0, 0)));
        items.extend(requests.into_iter().map(
            |Request { item: own, call, subagent, is_inferred, .. }| {
                item(own, Kind::Request { call, subagent, is_inferred })
            },
        ));
        items.extend(session.pokes.iter().map(|it| {
            item(it.item.clone(), Kind::Poke { bridge: it.bridge, is_past: it.is_past })
        }));
        let (phase, of_turn) = match turn {
            Turn::Idle => (Phase::Idle, None),
            Turn::Working => (Phase::Working, None),
            Turn::Stalled(stall) => (Phase::Working, Some(item(stall, Kind::Stall))),
            Turn::Ending(it) => (Phase::Working, Some(end(it.end, it.shells, it.subagents))),
            Turn::Exited => (Phase::Exited, None),
            Turn::Retracted => (Phase::Retracted, None),
        };
        Self {
            id: session.id.clone(),
            caller,
            phase,
            since: wall(since),
            items: items.into_iter().chain(of_turn).collect(),
            subagents,
            mode: setting.mode,
            reports_answers: setting.reports_answers,
            terminal: match setting.terminal {
                Attachment::SameAsHook => Terminal::Callers,
                Attachment::Found(location) => Terminal::Found(location),
                Attachment::Detached => Terminal::Missing,
            },
            resume_command: setting.resume_command,
            sources: setting.sources,
            heard: wall(history.heard),
            boundary: wall(history.boundary),
            prompted: history.prompted.map(wall),
            answered: history.answered.map(wall),
            hooks: history.hooks.into_iter().map(|(id, call)| (wall(id), call)).collect(),
            visited: session.visited.map(wall),
            is_cleared: session.is_cleared,
            folded: session.folded,
            link: mirror.map(|Mirror { link, has_sources, times }| {
                let times = times.into_iter().map(|(theirs, ours)| (theirs, wall(ours))).collect();
                Link { name: link, has_sources, times }
            }),
        }
    }

    /// The clock may have been set back since, so no wait is taken to have begun after `now`.
    pub fn into_session(self, is_app: bool, now: Timestamp) -> Session {
        let Self { id, visited, is_cleared, folded, .. } = self;
        let activity = Activity::new(self.caller, is_app, now);
        let mut session =
            Session { id, activity, visited, is_cleared, folded, ..Session::default() };
        let Activity { turn, requests, result, setting, history, .. } = &mut session.activity;
        *turn = match self.phase {
            Phase::Idle => Turn::Idle,
            Phase::Working => Turn::Working,
            Phase::Exited => Turn::Exited,
            Phase::Retracted => Turn::Retracted,
        };
        (setting.mode, setting.reports_answers) = (self.mode, self.reports_answers);
        (setting.resume_command, setting.sources) = (self.resume_command, self.sources);
        setting.terminal = match self.terminal {
            Terminal::Callers => Attachment::SameAsHook,
            Terminal::Found(location) => Attachment::Found(location),
            Terminal::Missing => Attachment::Detached,
        };
        (history.heard, history.boundary) = (self.heard.min(now), self.boundary.min(now));
        (history.prompted, history.answered) = (self.prompted, self.answered);
        history.hooks = self.hooks.into_iter().filter(|(id, _)| *id <= now).collect();
        for Item { number, kind, state, subject, since, notice } in self.items {
            let (item, is_confirmed) =
                (activity::Item { number, state, subject, since }, notice.is_some());
            history.last_number = history.last_number.max(number);
            match kind {
                Kind::Request { call, subagent, is_inferred } => {
                    requests.push(Request { item, call, subagent, is_inferred, is_confirmed });
                }
                Kind::End { turn: id, is_echo, due, shells, subagents } => {
                    let end = TurnEnd {
                        item,
                        turn: id,
                        is_echo,
                        due: due.min(now + activity::BACKGROUND_SILENCE),
                    };
                    match is_confirmed {
                        true => *result = Some(end),
                        false => *turn = Turn::Ending(Ending { end, shells, subagents }),
                    }
                }
                Kind::Stall => *turn = Turn::Stalled(item),
                Kind::Poke { bridge, is_past } => {
                    session.pokes.push(ListedPoke { item, bridge, is_past })
                }
            }
            let Some(Notice { told, key, receipt, reminders, counted_from }) = notice else {
                continue;
            };
            let status = match told {
                Told::NotYet => Status::Untold,
                Told::Failed => Status::Failed,
                Told::HeldBack => Status::HeldBack,
                Told::Yes => Status::Told,
                Told::Named => Status::Named,
                Told::Snoozed(until) => Status::Snoozed(until),
                Told::Seen => Status::Seen,
            };
            let counted_from = counted_from.min(now);
            session.notices.insert(
                number,
                notice::Notice { status, key, since, receipt, reminders, counted_from },
            );
        }
        session.is_out_of_reach = self.link.is_some();
        session.activity.mirror = self.link.map(|Link { name, has_sources, times }| Mirror {
            link: name,
            has_sources,
            times: times.into_iter().collect(),
        });
        (session.activity.since, session.activity.subagents) = (self.since, self.subagents);
        session
    }
}
