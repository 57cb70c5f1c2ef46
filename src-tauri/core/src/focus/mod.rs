//! Going back to an agent's pane and window, and telling whether the person already looks at it.

#[cfg(any(target_os = "macos", all(test, unix)))]
mod automation;
#[cfg(target_os = "linux")]
mod bus;
mod call;
mod codex_app;
mod desktop;
pub mod editor;
#[cfg(target_os = "linux")]
pub mod gnome_extension;
mod hints;
mod json_line;
mod jump;
mod link;
pub mod login;
mod outcome;
mod query;
mod tabs;
mod target;
mod terminal;

pub use self::jump::go_to;
pub use self::outcome::{FocusError, Jump, Reached, Setting};
pub use self::query::{is_focused, settings_in_the_way};
pub use self::tabs::{Tab, in_front, titles};
