//! An alert, and what can become of it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::caller::{Caller, Kind, Origin};
use super::location::Location;
use super::masked::Masked;
use super::state::{Reason, State};
use crate::util::keyword::keywords;

pub const TITLE_LIMIT: usize = 200;
pub const MESSAGE_LIMIT: usize = 2000;

keywords! {
    Level { Info = "info", Warning = "warning", Error = "error", Success = "success" }
}

keywords! {
    Urgency { Low = "low", Normal = "normal", Critical = "critical" }
}

/// What an agent says with the `poke` tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Poke {
    pub message: Masked,
    pub title: Option<Masked>,
    pub level: Level,
}

/// Names an alert's banner, so that it can be replaced, withdrawn and clicked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AlertKey {
    /// The [`Caller::key`]. Each caller has a queue and rate limits of its own.
    pub caller: String,
    pub number: u64,
}

#[derive(Clone, Debug)]
pub struct Alert {
    pub key: AlertKey,
    pub origin: Origin,
    /// Its row's label, which tells two agents in one project apart. `None` stands for the origin.
    pub label: Option<String>,
    pub kind: AlertKind,
    pub title: Option<String>,
    pub message: String,
    /// For a session's alert, what the message adds to the state.
    pub detail: String,
    pub level: Level,
    pub reason: Option<Reason>,
    /// Why the session's history says that this needs no banner.
    pub suppress: Option<SuppressReason>,
    /// Whether it may be put off while the person works in its agent's own tab.
    pub may_wait: bool,
    /// Known only for an agent on this machine.
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlertKind {
    Poke,
    Hook,
    /// A row that still waits. Its message obeys `hide_details` already.
    Reminder,
    /// A sample that the person asked for, so it is never a duplicate.
    Test,
    /// Deskpoke's own words, shown as they are.
    Notice,
    /// A notice that the person's click calls for, so neither mute nor a dry run holds it back.
    Answer,
}

/// Exactly what a notifier shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Banner {
    pub heading: String,
    pub body: String,
    pub urgency: Urgency,
    pub icon: String,
    pub is_clickable: bool,
}

/// The kind of process that delivers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The app, which limits floods and lets a sound play on after the reply.
    App,
    /// The monitor on another host, which shows nothing and passes its sessions on to a desktop.
    Monitor,
    /// A bridge or a command, which may exit as soon as it has replied.
    OneShot,
}

/// What became of an alert. Only `Shown` means that the system took it.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Shown(Sent),
    Suppressed(SuppressReason),
    /// Exactly what would have been shown or run.
    DryRun(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sent {
    pub banner: Banner,
    /// False where the system reports success whether or not it shows anything.
    pub is_confirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SuppressReason {
    #[error("muted")]
    Muted,
    #[error("quiet hours")]
    QuietHours,
    #[error("duplicate of what was just shown")]
    Duplicate,
    #[error("ignored by a rule in the config")]
    Ignored,
    #[error("the agent's window is focused")]
    Focused,
    #[error("too many alerts; wait a few seconds")]
    TooMany,
    #[error("short turn")]
    ShortTurn,
    #[error("duplicate of the agent's own poke")]
    AlreadyPoked,
    #[error("the volume is 0")]
    NoVolume,
    #[error("do not disturb")]
    DoNotDisturb,
}

impl Alert {
    pub fn of_poke(caller: &Caller, Poke { message, title, level }: Poke, number: u64) -> Self {
        Self {
            key: AlertKey { caller: caller.key.clone(), number },
            origin: caller.origin.clone(),
            label: None,
            kind: AlertKind::Poke,
            title: title.map(|title| title.to_string()),
            message: message.to_string(),
            detail: String::new(),
            level,
            reason: level.reason(),
            suppress: None,
            // Whoever types the command wants to see its banner.
            may_wait: caller.kind != Kind::CommandLine,
            location: caller.local_location(),
        }
    }

    /// An alert from Deskpoke itself.
    pub fn own(kind: AlertKind, message: &str, level: Level) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self {
            key: AlertKey { caller: "deskpoke".into(), number: NEXT.fetch_add(1, Relaxed) },
            origin: Origin { agent: "Deskpoke".into(), ..Origin::default() },
            label: None,
            kind,
            title: None,
            message: message.to_owned(),
            detail: String::new(),
            level,
            reason: None,
            suppress: None,
            may_wait: false,
            location: None,
        }
    }
}

impl Level {
    /// What a `poke` at this level says that its agent waits for.
    pub fn reason(self) -> Option<Reason> {
        match self {
            Level::Warning => Some(Reason::Input),
            Level::Error => Some(Reason::Failed),
            Level::Info | Level::Success => None,
        }
    }
}

impl Reason {
    pub fn level(self) -> Level {
        match self {
            Reason::Approval | Reason::Input | Reason::Limited => Level::Warning,
            Reason::Failed => Level::Error,
            Reason::Done => Level::Success,
        }
    }

    /// Says why without saying what.
    pub fn in_words(self) -> &'static str {
        State::from(self).label()
    }
}
