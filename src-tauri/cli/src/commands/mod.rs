//! The commands for people and scripts.

pub mod control;
pub mod doctor;
pub mod editor_extension;
#[cfg(target_os = "linux")]
pub mod gnome_extension;
pub mod monitor;
pub mod remote;
pub mod report;
pub mod run;
pub mod setup;
pub mod status;
pub mod tools;
