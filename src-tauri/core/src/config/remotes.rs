//! The links to other hosts.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::util::text;

const NAME_LIMIT: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(try_from = "Written")]
#[ts(optional_fields)]
pub struct Remote {
    pub name: String,
    /// Runs a program on the host. It is split as a shell would, and defaults to `ssh NAME`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The program to copy there, if it is not the one that came with the app.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bridge: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    command: Option<String>,
    bridge: Option<String>,
}

impl Remote {
    pub fn new(
        name: String,
        command: Option<String>,
        bridge: Option<String>,
    ) -> Result<Self, String> {
        // The name becomes an argument of ssh, which must not take it for an option.
        let is_plain = |it: char| it.is_alphanumeric() || "._@:-".contains(it);
        if !(1..=NAME_LIMIT).contains(&name.len())
            || name.starts_with('-')
            || !name.chars().all(is_plain)
        {
            return Err(format!(
                "'{}' cannot name a host; use up to {NAME_LIMIT} letters, digits and . _ @ : -",
                text::one_line(&name, 40)
            ));
        }
        let remote = Self { name, command, bridge };
        match remote.words().is_empty() {
            true => {
                Err(format!("the command of {} is empty, or lacks a closing quote", remote.name))
            }
            false => Ok(remote),
        }
    }

    /// The program and its arguments.
    pub fn words(&self) -> Vec<String> {
        match &self.command {
            Some(command) => shlex::split(command).unwrap_or_default(),
            None => vec!["ssh".into(), self.name.clone()],
        }
    }

    /// The inverse of [`Remote::words`]. `None` for no words.
    pub fn command_of(words: &[String]) -> Option<String> {
        shlex::try_join(words.iter().map(String::as_str)).ok().filter(|line| !line.is_empty())
    }
}

impl TryFrom<Written> for Remote {
    type Error = String;

    fn try_from(Written { name, command, bridge }: Written) -> Result<Self, String> {
        Self::new(name, command, bridge)
    }
}
