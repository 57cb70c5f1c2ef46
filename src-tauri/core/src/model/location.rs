//! Where an agent runs: its processes, and its terminal.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use crate::util::text;

const VALUE_LIMIT: usize = 255;
const VARIABLES_LIMIT: usize = 24;

/// What it takes to find an agent's window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    #[serde(rename = "place")]
    pub hints: TerminalHints,
    pub ancestry: Ancestry,
}

/// One process for all time: an id can be reused, but not with the same start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// In the system's own unit. Only for comparing on one machine.
    pub started: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ancestry {
    /// The parent first.
    pub processes: Vec<Process>,
    /// The nearest ancestor that is more than a shell or wrapper started just to run us.
    pub agent: Option<Process>,
}

/// Hints only: a variable is inherited by programs that have long left the terminal that it names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TerminalHints {
    #[serde(deserialize_with = "read_bounded")]
    pub tmux_socket: Option<String>,
    pub tmux_pane: Option<u32>,
    pub x11_window: Option<u32>,
    /// The id of a macOS application.
    #[serde(deserialize_with = "read_bounded")]
    pub bundle: Option<String>,
    /// What the terminal calls itself.
    #[serde(deserialize_with = "read_bounded")]
    pub program: Option<String>,
    /// Such as `pts/4`.
    #[serde(deserialize_with = "read_bounded")]
    pub tty: Option<String>,
    /// The name of the working directory, which an editor shows in its window's title.
    #[serde(deserialize_with = "read_bounded")]
    pub folder: Option<String>,
    /// The agent's id, a space, and its own id for the session, by which its app may have a link.
    #[serde(deserialize_with = "read_bounded", skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// The variables that terminals declare, so that a new terminal needs no new field.
    #[serde(deserialize_with = "read_variables", skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
}

impl Location {
    /// For another machine: enough to tell two terminals or processes apart, and nothing to open.
    pub fn opaque(self) -> Self {
        let hide = |process: Process| match process {
            Process { pid: 0, .. } => process,
            Process { pid, started } => {
                Process { pid: 0, started: text::fingerprint(format!("{pid} {started}")) }
            }
        };
        let TerminalHints { tmux_pane, program, tty, .. } = self.hints;
        let Ancestry { processes, agent } = self.ancestry;
        Self {
            hints: TerminalHints { tmux_pane, program, tty, ..TerminalHints::default() },
            ancestry: Ancestry {
                processes: processes.into_iter().map(hide).collect(),
                agent: agent.map(hide),
            },
        }
    }
}

impl TerminalHints {
    /// A few words that say where an agent is, and tell two in one project apart.
    pub fn describe(&self) -> Option<String> {
        let words = match (self.tmux_pane, self.program.as_deref(), &self.tty) {
            (Some(pane), None | Some("tmux"), _) => format!("tmux pane {pane}"),
            (_, Some(program), Some(tty)) => format!("{program} {tty}"),
            (_, program, tty) => program.or(tty.as_deref())?.to_owned(),
        };
        Some(text::one_line(&words.replace('_', " "), 40))
    }
}

/// An odd value is dropped rather than refused: a hint is not worth losing an alert.
pub fn bounded_hint(value: &str) -> Option<String> {
    let is_plain = (1..=VALUE_LIMIT).contains(&value.len()) && !value.contains(char::is_control);
    is_plain.then(|| value.to_owned())
}

fn read_bounded<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(source)?.as_deref().and_then(bounded_hint))
}

fn read_variables<'de, D: Deserializer<'de>>(
    source: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let pairs = BTreeMap::<String, String>::deserialize(source)?;
    let plain =
        pairs.iter().filter_map(|(name, value)| bounded_hint(name).zip(bounded_hint(value)));
    Ok(plain.take(VARIABLES_LIMIT).collect())
}
