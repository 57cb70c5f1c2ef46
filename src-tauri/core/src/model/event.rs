//! What an agent's hook reports, in the one shape that the rest of Deskpoke knows.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::caller::Caller;
use super::masked::Masked;
use super::state::Reason;
use super::subject::{Limit, Subject};
use crate::util::text;

pub const NAME_LIMIT: usize = 200;

/// An event with its sender.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HookEvent {
    pub caller: Caller,
    pub kind: EventKind,
    pub details: Details,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentEvent {
    /// The agent's id as `deskpoke setup` takes it, such as `claude-code`.
    pub client: String,
    /// The agent's session id; empty if it gave none.
    pub session: String,
    /// The folder that the session works in, if the agent gave it.
    pub folder: Option<String>,
    pub kind: EventKind,
    pub details: Details,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum EventKind {
    /// The agent is blocked on an approval or a question.
    Asked {
        reason: Reason,
        subject: Subject,
        call: Option<RequestId>,
    },
    /// A turn ended: as `Done`, `Failed` or `Limited`, or with a plan for `Approval`.
    Stopped {
        reason: Reason,
        subject: Subject,
        turn: Option<String>,
        background_tasks: usize,
    },
    /// A notice in generic words, which usually repeats what another event has reported.
    Echoed {
        reason: Reason,
        subject: Subject,
    },
    /// The person typed a prompt.
    Prompted,
    /// A turn began that nobody typed, as when a background task has ended.
    Woken,
    /// The model's service has refused, and the agent tries again at this time.
    Retrying {
        at: Timestamp,
    },
    /// The person stopped the turn.
    Interrupted,
    /// No turn runs. Unless the last one has reported its end, the person has stopped it.
    Idle,
    /// The request for a call is over: it was answered, or the call has ended. With no `call`, so
    /// are all requests of this agent or subagent.
    ToolEnded {
        call: Option<RequestId>,
    },
    SubagentStarted,
    SubagentEnded,
    SessionEnded,
    /// A script says that its row is needed no more, even if it has failed.
    Retracted,
    /// Only shows that the session is there.
    Other,
}

/// What any event may say besides its kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// When the hook started. Orders events that overtake each other, and names one that comes twice.
    pub at: Option<Timestamp>,
    /// The subagent that the event is about.
    pub subagent: Option<String>,
    /// The turn that the event belongs to, for an agent that may report its end after the next prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    /// The agent's own title for the session.
    pub name: Option<Masked>,
    pub mode: Mode,
    /// Hooks tell of each answer at once, so a listed request is known to be open.
    pub reports_answers: bool,
    /// How many of a stop's background tasks are subagents.
    pub running_subagents: usize,
    /// This stop follows one that another hook vetoed.
    pub is_repeat: bool,
    /// What takes the person to the session if it has no terminal, such as `codex resume ID`.
    pub resume_command: Option<Masked>,
    pub sources: Sources,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// A run with no person. Its end and failure are told, and its requests are not.
    Headless,
    /// A prompt that such a run has sent to a service, whose later events cannot tell. The turn is
    /// headless, and the session ends with it.
    OneTurn,
    /// Not the person's session: one that another agent started, or a hidden one.
    Ignored,
    /// A script that tells its own state with `deskpoke report`.
    Script,
    #[default]
    Interactive,
}

/// Where the app can read the agent's own state. Nothing is named unless something was there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// [`AgentEvent::client`], whose file in `agents` knows how to read the rest.
    pub agent: String,
    /// [`AgentEvent::session`]
    pub session: String,
    /// Lines of JSON, to which the agent appends.
    pub log: Option<PathBuf>,
    /// The log's length when the hook ran. Events before that have had their hooks.
    pub log_offset: u64,
    /// One JSON object, which the agent rewrites.
    pub status: Option<PathBuf>,
    /// Lines of JSON that give all sessions their names.
    pub names: Option<PathBuf>,
    /// Set if hooks run in a service that many sessions share, so that a hook's own terminal means
    /// nothing. The session's terminal is looked for among the programs at work in this folder.
    pub shared_in: Option<PathBuf>,
    /// Set while the session is known from its files alone: when its process started. Older lines
    /// of the log are an earlier process's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hookless_since: Option<Timestamp>,
}

/// Names a tool call alike in the request for approval and at its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestId(pub String);

impl EventKind {
    pub fn limited(limit: Limit) -> Self {
        let (reason, subject) = (Reason::Limited, Subject::Limit(limit));
        Self::Stopped { reason, subject, turn: None, background_tasks: 0 }
    }

    /// An id that crossed the socket may have any size.
    pub fn bounded(mut self) -> Self {
        if let Self::Asked { call: Some(RequestId(id)), .. }
        | Self::ToolEnded { call: Some(RequestId(id)) }
        | Self::Stopped { turn: Some(id), .. } = &mut self
        {
            *id = text::shorten(id, NAME_LIMIT).into_owned();
        }
        self
    }
}

impl Details {
    /// As [`EventKind::bounded`]. Another host's paths and clock mean nothing here.
    pub fn bounded(mut self, is_local: bool) -> Self {
        for id in [&mut self.subagent, &mut self.turn] {
            *id = id.as_deref().map(|id| text::one_line(id, NAME_LIMIT));
        }
        for words in [&mut self.name, &mut self.resume_command] {
            *words = words.as_deref().map(|words| Masked::line(words, NAME_LIMIT));
        }
        if is_local { self } else { Self { at: None, sources: Sources::default(), ..self } }
    }
}
