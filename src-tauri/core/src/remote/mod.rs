//! Agents on other hosts. A monitor runs beside them, and speaks with the app over any stream of
//! bytes: the stdin and stdout of a command such as `ssh`, or the socket in `DESKPOKE_SOCKET`.
//! The app's end of a link is in `server/link.rs`.

mod bridges;
mod client;
pub mod host;
pub mod install;
pub mod messages;
mod relay;
mod shell;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::client::MonitorClient;
pub use self::relay::relay;
pub use self::shell::{LinkError, Shell};
use crate::model::ToolName;
use crate::tools::ToolError;

pub const ALERTS_ONLY: &str =
    "The desktop takes only poke, sounds and hook events from another host.";

pub fn refusal(tool: ToolName) -> ToolError {
    ToolError(format!("{tool} is not open to remote agents. {ALERTS_ONLY}"))
}

/// One of `deskpoke remote list --json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct LinkStatus {
    pub name: String,
    pub connected: bool,
    /// Of the `deskpoke` on the host, once that has answered.
    pub version: Option<String>,
    /// Why it is not connected, and the way out.
    pub error: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct LinkList {
    pub links: Vec<LinkStatus>,
}
