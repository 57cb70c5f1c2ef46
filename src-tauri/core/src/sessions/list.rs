//! The sessions as rows, for the tray, the window and `status`.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::registry::Sessions;
use super::session::Session;
use crate::config::Config;
use crate::model::{Alert, Kind, Mode, Origin, State, Subject};
use crate::util::text::one_line;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub origin: Origin,
    /// The agent's own title for the session.
    pub name: Option<String>,
    pub state: State,
    /// `None` under `hide_details`, as is each of the requests.
    pub subject: Option<Subject>,
    pub since: Timestamp,
    /// Those that are open, oldest first.
    pub requests: Vec<(State, Option<Subject>)>,
    /// The agent's name, and what tells it from another of that name.
    pub label: String,
    pub dismissed: bool,
    pub snoozed_until: Option<Timestamp>,
    /// For a usage limit, where the agent says.
    pub resets_at: Option<Timestamp>,
    pub is_out_of_reach: bool,
}

/// One of the `sessions` of `deskpoke status --json`.
#[derive(Serialize, TS)]
pub struct PublicRow {
    id: String,
    #[serde(flatten)]
    origin: Origin,
    name: Option<String>,
    state: State,
    message: String,
    since: String,
    requests: Vec<String>,
    label: String,
    dismissed: bool,
    /// False while the link to its host is down.
    reachable: bool,
    /// The question with which a finished turn's reply ends.
    question: Option<String>,
    #[ts(type = "string | null")]
    resets_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, as = "Option<String>")]
    snoozed_until: Option<Timestamp>,
}

impl Row {
    pub fn is_waiting(&self) -> bool {
        self.state.reason().is_some() && !self.dismissed
    }

    pub fn question(&self) -> Option<&str> {
        if let Some(Subject::Question(question)) = &self.subject { Some(question) } else { None }
    }

    /// What the row adds to its state, in at most `limit` characters.
    pub fn detail(&self, limit: usize) -> String {
        self.subject.as_ref().map(|subject| subject.detail(limit)).unwrap_or_default()
    }

    pub fn public(&self) -> PublicRow {
        let Self {
            id,
            origin,
            name,
            state,
            subject,
            since,
            requests,
            label,
            dismissed,
            snoozed_until,
            resets_at,
            is_out_of_reach,
        } = self.clone();
        let request = |(state, it): (State, Option<Subject>)| {
            it.map(|it| it.message(state)).unwrap_or_default()
        };
        PublicRow {
            id,
            origin,
            name,
            state,
            question: self.question().map(str::to_owned),
            resets_at,
            message: subject.map(|subject| subject.brief(state)).unwrap_or_default(),
            // Always three digits, which every parser takes and which sort as text.
            since: format!("{since:.3}"),
            requests: requests.into_iter().map(request).collect(),
            label,
            dismissed,
            reachable: !is_out_of_reach,
            snoozed_until,
        }
    }
}

impl Session {
    pub fn row(&self, config: &Config) -> Option<Row> {
        let (activity, top) = (&self.activity, self.top(config));
        let state = match top {
            Some((item, _)) => item.state,
            // It is neither working nor idle, but a rule hides its request.
            None if self.items().any(|(item, _)| item.state.blocks()) => return None,
            None if activity.caller.kind != Kind::Hook || activity.turn.is_over() => return None,
            None if activity.turn.is_working() => State::Working,
            // Nothing shows that such a script is still there.
            None if activity.setting.mode == Mode::Script && activity.caller.process.is_none() => {
                return None;
            }
            None => State::Idle,
        };
        let id = self.id.clone().filter(|_| !self.is_cleared && !self.is_ignored(state, config))?;
        let is_shown = !config.attention.hide_details;
        let shown = |it: &Subject| (is_shown || !it.has_agents_text()).then(|| it.clone());
        let requests =
            activity.items().filter(|it| it.state.blocks() && !self.is_ignored(it.state, config));
        Some(Row {
            id,
            origin: activity.caller.origin.clone(),
            name: activity.setting.name.as_ref().filter(|_| is_shown).map(|name| name.to_string()),
            state,
            subject: top.and_then(|(item, _)| shown(&item.subject)),
            since: top.map_or(activity.since, |(item, _)| item.since),
            requests: requests.map(|item| (item.state, shown(&item.subject))).collect(),
            label: match self.folded {
                0 => activity.caller.origin.to_string(),
                count => format!("{}, and {count} more", activity.caller.origin),
            },
            dismissed: top.is_some_and(|(_, notice)| notice.is_seen()),
            snoozed_until: top.and_then(|(_, notice)| notice.snoozed_until()),
            resets_at: top.and_then(|(item, _)| item.limit()?.resets),
            is_out_of_reach: self.is_out_of_reach,
        })
    }
}

impl Sessions {
    /// How many are on the waiting list.
    pub fn waiting_count(&self, config: &Config) -> usize {
        self.by_key.values().filter_map(|it| it.news(config)?.0.state.reason()).count()
    }

    /// In the order of the states, then those that end in a question, then oldest first.
    pub fn rows(&self, config: &Config) -> Vec<Row> {
        tell_apart(self.rows_where(|_| true, config))
    }

    /// What tells an alert's session from a twin. With no app, the twin may be long gone.
    pub fn label_of(&self, alert: &Alert, is_private: bool, config: &Config) -> Option<String> {
        let id = self.id_of(&alert.key, config).filter(|_| self.is_app)?;
        let mut twins = self.rows_where(|it| it.caller().origin == alert.origin, config);
        twins.iter_mut().for_each(|(row, _)| _ = row.name.take_if(|_| is_private));
        Some(tell_apart(twins).into_iter().find(|row| row.id == id)?.label)
    }

    /// Each with a few words on its terminal.
    fn rows_where(
        &self,
        is_wanted: impl Fn(&Session) -> bool,
        config: &Config,
    ) -> Vec<(Row, Option<String>)> {
        let with_place = |session: &Session| {
            let (row, caller) = (session.row(config)?, session.caller());
            let remote = || row.origin.host.as_ref().map(|_| caller.location.clone());
            let place =
                session.activity.location().or_else(remote).and_then(|at| at.hints.describe());
            Some((row, place))
        };
        let mut rows =
            Vec::from_iter(self.by_key.values().filter(|it| is_wanted(it)).filter_map(with_place));
        rows.sort_by_key(|(row, _)| (row.state, row.question().is_none(), row.since));
        rows
    }
}

/// Sessions of one label are told apart by their name, else by their terminal, else by their id.
fn tell_apart(rows: Vec<(Row, Option<String>)>) -> Vec<Row> {
    let marks = |(row, place): &(Row, Option<String>)| {
        [row.name.as_ref().map(|name| one_line(name, 40)), place.clone()].into_iter().flatten()
    };
    // How many rows have each label, and each label with each mark.
    let mut counts = HashMap::<_, usize>::new();
    for entry in &rows {
        for mark in marks(entry).map(Some).chain([None]) {
            *counts.entry((entry.0.label.clone(), mark)).or_default() += 1;
        }
    }
    let relabel = |entry: (Row, Option<String>)| {
        let is_unique = |mark: Option<String>| counts[&(entry.0.label.clone(), mark)] == 1;
        let label = match marks(&entry).find(|mark| is_unique(Some(mark.clone()))) {
            _ if is_unique(None) => return entry.0,
            Some(mark) => format!("{}, {mark}", entry.0.label),
            None => format!("{} #{}", entry.0.label, entry.0.id),
        };
        Row { label, ..entry.0 }
    };
    rows.into_iter().map(relabel).collect()
}

pub fn age(since: Timestamp, now: Timestamp) -> String {
    match now.duration_since(since).as_mins() {
        ..1 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min"),
        minutes @ ..2880 => format!("{} h", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}
