//! The settings. A key is a field here with its default; reading and editing follow from that.

mod edit;
mod fault;
mod file;
mod key;
mod read;
mod remotes;
mod rules;
mod settings;
mod size;
#[cfg(test)]
mod tests;
mod values;
mod yaml;

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::edit::{Change, EditError};
pub use self::fault::Fault;
pub use self::file::{ConfigFile, Flags};
pub use self::read::{Parsed, parse};
pub use self::remotes::Remote;
pub use self::rules::{IgnoreRule, SoundRule};
pub use self::settings::Settings;
pub use self::values::{Optional, QuietHours, SoundName, Span, Template, Volume};
use crate::model::{Level, Origin, Reason, ToolName, Urgency};
use crate::util::keyword::keywords;
use crate::util::text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Config {
    pub notification: Notification,
    pub attention: Attention,
    pub notes: Notes,
    pub remotes: Vec<Remote>,
    /// `None` follows another tool's switch: see [`ToolName::follows`].
    pub tools: BTreeMap<ToolName, Option<bool>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Notification {
    pub dry_run: bool,
    pub verbose: bool,
    pub mute: bool,
    #[ts(type = "string")]
    pub mute_until: Optional<Timestamp>,
    #[ts(type = "number")]
    pub volume: Volume,
    pub mode: Mode,
    pub commands: Commands,
    pub title: Template,
    pub template: Templates,
    pub levels: Levels,
}

keywords! {
    Mode { Library = "library", Command = "command" }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Commands {
    pub linux: String,
    pub macos: String,
    pub windows: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Templates {
    pub default: Template,
    pub info: Template,
    pub warning: Template,
    pub error: Template,
    pub success: Template,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Levels {
    pub info: LevelStyle,
    pub warning: LevelStyle,
    pub error: LevelStyle,
    pub success: LevelStyle,
}

/// How the alerts of one level look and sound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LevelStyle {
    pub urgency: Urgency,
    pub icon: String,
    pub sound: SoundName,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Attention {
    #[ts(type = "string")]
    pub quiet_hours: Optional<QuietHours>,
    #[ts(type = "string")]
    pub remind_after: Optional<Span>,
    #[ts(type = "string")]
    pub short_turn: Optional<Span>,
    #[ts(type = "string")]
    pub stall_after: Optional<Span>,
    #[ts(type = "string")]
    pub away_after: Optional<Span>,
    pub sound: SoundName,
    pub sounds: Vec<SoundRule>,
    pub quiet_when_focused: bool,
    pub quiet_in_calls: bool,
    pub keep_awake: bool,
    pub discover: bool,
    pub hide_details: bool,
    pub click_to_return: bool,
    pub hotkey: String,
    pub ignore: Vec<IgnoreRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Notes {
    pub backend: Backend,
    pub folder: String,
    pub account: String,
    pub apple_folder: String,
}

keywords! {
    Backend { Auto = "auto", Apple = "apple", Folder = "folder" }
}

impl Default for Config {
    fn default() -> Self {
        let style = |urgency, icon: &str| LevelStyle {
            urgency,
            icon: icon.into(),
            sound: SoundName::default(),
        };
        Self {
            notification: Notification {
                dry_run: false,
                verbose: false,
                mute: false,
                mute_until: Optional::default(),
                volume: Volume::FULL,
                mode: Mode::Library,
                commands: Commands::default(),
                title: Template::standard_title(),
                template: Templates { default: Template::standard(), ..Templates::default() },
                levels: Levels {
                    info: style(Urgency::Normal, ""),
                    warning: style(Urgency::Normal, "dialog-warning"),
                    error: style(Urgency::Critical, "dialog-error"),
                    success: style(Urgency::Low, "dialog-information"),
                },
            },
            attention: Attention {
                quiet_hours: Optional::default(),
                remind_after: Optional::span("5m", 300),
                short_turn: Optional::span("10s", 10),
                stall_after: Optional::span("10m", 600),
                away_after: Optional::span("5m", 300),
                sound: SoundName("warning".into()),
                sounds: Vec::new(),
                quiet_when_focused: true,
                quiet_in_calls: true,
                keep_awake: false,
                discover: true,
                hide_details: false,
                click_to_return: true,
                hotkey: String::new(),
                ignore: Vec::new(),
            },
            notes: Notes {
                backend: Backend::Auto,
                folder: String::new(),
                account: String::new(),
                apple_folder: String::new(),
            },
            remotes: Vec::new(),
            tools: ToolName::ALL
                .iter()
                .map(|it| (*it, it.follows().is_none().then_some(true)))
                .collect(),
        }
    }
}

impl Config {
    pub fn offers(&self, tool: ToolName) -> bool {
        let switch = self.tools.get(&tool).copied().flatten();
        switch.unwrap_or_else(|| tool.follows().is_none_or(|other| self.offers(other)))
    }

    pub fn offered_tools(&self) -> Vec<ToolName> {
        ToolName::ALL.iter().copied().filter(|tool| self.offers(*tool)).collect()
    }
}

impl Attention {
    pub fn ignores(&self, origin: &Origin, reason: Option<Reason>) -> bool {
        self.rule_for(origin, reason).is_some()
    }

    pub fn rule_for(&self, origin: &Origin, reason: Option<Reason>) -> Option<&IgnoreRule> {
        self.ignore.iter().find(|rule| rule.matches(origin, reason))
    }

    /// The ignore rules on one line, so that a list can say what it leaves out.
    pub fn ignored(&self) -> Option<String> {
        let rules = Vec::from_iter(self.ignore.iter().map(IgnoreRule::in_words));
        (!rules.is_empty()).then(|| text::one_line(&rules.join(", "), 200))
    }

    /// `None` if the person never counts as away.
    pub fn away_after(&self) -> Option<Duration> {
        self.away_after.get().map(|span| span.0.unsigned_abs()).filter(|after| !after.is_zero())
    }
}

impl Notification {
    pub fn is_muted(&self, now: Timestamp) -> bool {
        self.mute || self.timed_mute_end(now).is_some()
    }

    pub fn timed_mute_end(&self, now: Timestamp) -> Option<Timestamp> {
        self.mute_until.get().filter(|end| !self.mute && now < *end)
    }

    pub fn style(&self, level: Level) -> &LevelStyle {
        match level {
            Level::Info => &self.levels.info,
            Level::Warning => &self.levels.warning,
            Level::Error => &self.levels.error,
            Level::Success => &self.levels.success,
        }
    }

    pub fn template(&self, level: Level) -> &str {
        let own = match level {
            Level::Info => &self.template.info,
            Level::Warning => &self.template.warning,
            Level::Error => &self.template.error,
            Level::Success => &self.template.success,
        };
        own.source().or(self.template.default.source()).unwrap_or("{{.Message}}")
    }

    /// The command that replaces native delivery on this system, if one does.
    pub fn command(&self) -> Option<&str> {
        let command = match std::env::consts::OS {
            "macos" => &self.commands.macos,
            "windows" => &self.commands.windows,
            _ => &self.commands.linux,
        };
        Some(command.trim()).filter(|command| self.mode == Mode::Command && !command.is_empty())
    }
}
