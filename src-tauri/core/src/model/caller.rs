//! Who makes a call.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::location::{Location, Process};

/// What a socket serves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SocketKind {
    Local,
    /// Alerts only, for other hosts and containers.
    Remote,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Bridge,
    Hook,
    /// It gets its banner, and no row.
    #[default]
    CommandLine,
}

/// What a bridge, hook or command says of itself, in `_meta`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CallerInfo {
    pub kind: Kind,
    /// Tells this caller from others of its kind on its host.
    pub session: String,
    pub origin: Origin,
    #[serde(rename = "whereabouts")]
    pub location: Location,
    /// For a bridge, the `session` of its agent's hooks, if the agent named it in the call.
    pub hook_session: Option<String>,
    /// The process whose end is the end of the session.
    pub process: Option<Process>,
}

/// A [`CallerInfo`] that has been validated: its names are short, and its process was alive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Caller {
    pub key: String,
    pub kind: Kind,
    pub origin: Origin,
    #[serde(rename = "whereabouts")]
    pub location: Location,
    /// The key for [`CallerInfo::hook_session`].
    #[serde(skip)]
    pub hook_key: Option<String>,
    /// Set only if it runs on this machine, and can be watched.
    pub process: Option<Process>,
}

/// A caller as its host's monitor names it to the desktop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RemoteCaller {
    pub kind: Kind,
    pub id: u64,
    pub hook_id: Option<u64>,
    pub origin: Origin,
    pub location: Location,
}

/// Who an alert is from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Origin {
    pub agent: String,
    pub project: String,
    pub branch: Option<String>,
    /// Named only for a remote agent.
    pub host: Option<String>,
}

impl Caller {
    /// Another host's process ids and panes mean nothing here.
    pub fn local_location(&self) -> Option<Location> {
        self.origin.host.is_none().then(|| self.location.clone())
    }
}

/// `Claude Code · shop (main) on build-box`
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.agent)?;
        if !self.project.is_empty() {
            write!(formatter, " · {}", self.project)?;
        }
        if let Some(branch) = &self.branch {
            write!(formatter, " ({branch})")?;
        }
        if let Some(host) = &self.host {
            write!(formatter, " on {host}")?;
        }
        Ok(())
    }
}
