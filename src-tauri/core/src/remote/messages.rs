//! What a link carries: one JSON object on each line. The host's first line is `#` and a [`Hello`],
//! by which a socket tells a link from an MCP client. An empty line only shows that it lives.

use std::time::Duration;

use jiff::Timestamp;
use rmcp::model::{CallToolResult, JsonObject};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufRead, AsyncBufReadExt};

use crate::config::{Optional, Span};
use crate::focus::login::Login;
use crate::model::{RemoteCaller, ToolName};
use crate::monitor::activity::Snapshot;

/// Room for a session with the most requests, each of the greatest length.
pub const MESSAGE_LIMIT: usize = 2 << 20;
/// The relay writes an empty line this often, so that the app notices a link that hangs.
pub const HEARTBEAT: Duration = Duration::from_secs(15);
const MARK: u8 = b'#';

/// Every release must be able to read this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub protocol: u32,
    pub version: String,
    /// Of the program, in bytes. It tells two builds of one version apart.
    pub size: u64,
    /// It counts only on a socket. A link in the config has its name from there.
    pub host: String,
    /// Stays the same for as long as the monitor's folder does.
    pub monitor: u64,
    /// New with each start, so that it differs even between clones of one machine.
    pub run: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromHost {
    Session {
        sent: Timestamp,
        snapshot: Box<Snapshot>,
    },
    Gone {
        id: u64,
    },
    /// To be answered with [`FromDesktop::Stored`]. The first follows all sessions that there are.
    Checkpoint(u64),
    Call(Box<Call>),
    /// The answer to [`FromDesktop::Go`]. An error is the end of a sentence about the agent.
    Went {
        number: u64,
        logins: Result<Vec<Login>, String>,
    },
}

/// What a bridge or a command has asked for. It is sent again until it has been answered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub number: u64,
    pub caller: RemoteCaller,
    pub action: Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Tool(ToolName, JsonObject),
    MovedOn { has_exited: bool },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromDesktop {
    Settings(Settings),
    Stored(u64),
    /// With no result for a call that has none, or that has come before.
    Reply {
        number: u64,
        result: Option<Box<CallToolResult>>,
    },
    /// Asks for the logins that show a session, or has one of them select its pane.
    Go {
        number: u64,
        id: u64,
        login: Option<u64>,
    },
}

/// The two settings that decide what the monitor reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub stall_after: Optional<Span>,
    pub discover: bool,
}

impl Hello {
    pub fn line(&self) -> String {
        format!("{}{}\n", MARK as char, serde_json::json!(self))
    }

    pub fn read(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line.strip_prefix(&[MARK])?).ok()
    }
}

/// Waits for a connection's first byte, and leaves it to be read.
pub async fn is_link(input: &mut (impl AsyncBufRead + Unpin)) -> bool {
    input.fill_buf().await.is_ok_and(|start| start.first() == Some(&MARK))
}
