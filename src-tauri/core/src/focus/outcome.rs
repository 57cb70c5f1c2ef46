//! How close a jump came to an agent, and what stood in its way.

/// From the least to the most exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reached {
    /// One of its windows, perhaps not the agent's.
    Application,
    /// It may show another tab.
    Window,
    /// Typed keys now go to the agent.
    Pane,
}

#[derive(Debug, PartialEq)]
pub struct Jump {
    pub reached: Reached,
    /// Why it is not the pane.
    pub obstacle: Option<FocusError>,
}

impl From<Reached> for Jump {
    fn from(reached: Reached) -> Self {
        let obstacle = match reached {
            Reached::Application => Some(FocusError::ManyWindows),
            Reached::Window => Some(FocusError::NoTabs),
            Reached::Pane => None,
        };
        Self { reached, obstacle }
    }
}

impl Jump {
    pub fn sentence(&self, agent: &str) -> String {
        let only = if self.reached == Reached::Application { "application" } else { "window" };
        match &self.obstacle {
            None => format!("Went to {agent}."),
            Some(why) => format!("Reached only the {only} of {agent}: {why}."),
        }
    }
}

/// Something that only the person should switch on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub cause: &'static str,
    /// A sentence with no full stop.
    pub fix: &'static str,
}

/// Reads as the end of a sentence about an agent.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FocusError {
    #[error("its process has ended")]
    Gone,
    #[error("its window was not found")]
    NoWindow,
    #[error("its application has several windows, and nothing says which one it is in")]
    ManyWindows,
    #[error("Deskpoke cannot select a tab there")]
    NoTabs,
    #[error("its tab was not found")]
    NoPane,
    #[error("its terminal did not switch to its tab")]
    NotSelected,
    #[error("it runs inside another program in that tab")]
    Nested,
    #[error("no terminal is attached to its {name} session; run {command}")]
    Detached { name: &'static str, command: &'static str },
    #[error("several terminals are attached to its session, and none can be addressed alone")]
    ManyClients,
    #[error("this Wayland desktop lets no other program bring a window forward")]
    Wayland,
    #[error("the desktop did not bring its window forward")]
    Refused,
    #[error("this desktop does not tell whether its terminal came forward")]
    Unconfirmed,
    #[error("the desktop or its terminal did not answer")]
    NoAnswer,
    /// With the id of the application's bundle.
    #[error("macOS's question whether Deskpoke may control its application has no answer yet")]
    NotAsked(&'static str),
    #[error("{}. {}", .0.cause, .0.fix)]
    Setting(Setting),
    #[error("{0}")]
    Failed(String),
}

pub type Result<T> = std::result::Result<T, FocusError>;
