//! Terminals and multiplexers. To add one, write its file and name it in `list.rs`.

mod clients;
#[cfg(unix)]
mod cmux;
#[cfg(target_os = "linux")]
mod ghostty;
#[cfg(target_os = "linux")]
mod gnome_terminal;
#[cfg(target_os = "linux")]
mod gtk_action;
#[cfg(unix)]
mod herdr;
mod interface;
#[cfg(unix)]
mod kitty;
#[cfg(target_os = "linux")]
mod konsole;
mod list;
#[cfg(target_os = "linux")]
mod ptyxis;
mod screen;
#[cfg(any(target_os = "macos", all(test, unix)))]
mod scripted;
mod tmux;
mod warp;
mod wezterm;
mod zellij;

pub use self::interface::{Host, Pane, PaneView};
pub use self::list::env_vars;
