//! The custom requests on the app's socket. Agents never see them as tools.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::delivery::Quiet;
use crate::model::{Details, EventKind};
use crate::sessions::Row;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Goes up with any change to these requests, or to what a tool does. Both ends name theirs, and
/// only [`Request::Hello`] and [`Request::Quit`] are served across versions.
pub const PROTOCOL: u32 = 2;
/// The key in `_meta` for the sender's [`PROTOCOL`].
pub const PROTOCOL_KEY: &str = "deskpoke/protocol";
/// The key in `_meta` under which a [`crate::model::CallerInfo`] travels.
pub const CALLER_KEY: &str = "deskpoke/caller";

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "method", content = "params")]
pub enum Request {
    /// Answered with [`Hello`].
    #[serde(rename = "deskpoke/hello")]
    Hello {},
    #[serde(rename = "deskpoke/event")]
    Hook { event: EventKind, details: Box<Details> },
    /// A bridge made a call that the app does not see, or exits.
    #[serde(rename = "deskpoke/moved_on")]
    MovedOn { has_exited: bool },
    /// Answered with [`StatusReply`].
    #[serde(rename = "deskpoke/status")]
    Status {},
    /// Answered when the status may have changed since this connection's last `Wait`.
    #[serde(rename = "deskpoke/wait")]
    Wait {},
    /// Answered, like `Go`, `Snooze` and `Clear`, with a `text` for the person.
    #[serde(rename = "deskpoke/next")]
    Next {},
    #[serde(rename = "deskpoke/go")]
    Go { id: String },
    #[serde(rename = "deskpoke/snooze")]
    Snooze { id: String, duration: SignedDuration },
    #[serde(rename = "deskpoke/clear")]
    Clear { id: Option<String> },
    #[serde(rename = "deskpoke/clear_finished")]
    ClearFinished {},
    #[serde(rename = "deskpoke/panel")]
    Panel {},
    /// The person clicked the toast with this id.
    #[serde(rename = "deskpoke/click")]
    Click { id: String },
    #[serde(rename = "deskpoke/settings")]
    Settings {},
    /// The settings have changed, or a link that failed may work now.
    #[serde(rename = "deskpoke/reload")]
    Reload {},
    /// The app may be gone before it answers.
    #[serde(rename = "deskpoke/quit")]
    Quit {},
    /// Answered with the `links` to other hosts.
    #[serde(rename = "deskpoke/links")]
    Links {},
    /// Answered with the `checks` that depend on the desktop's environment.
    #[serde(rename = "deskpoke/check")]
    Check {},
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: String,
    /// Whether this is the alerts-only socket.
    pub remote: bool,
    pub protocol: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StatusReply {
    pub sessions: Vec<Row>,
    pub quiet: Option<Quiet>,
}

impl Request {
    pub fn is_open_to_other_hosts(&self) -> bool {
        matches!(self, Request::Hello {} | Request::Hook { .. } | Request::MovedOn { .. })
    }
}
