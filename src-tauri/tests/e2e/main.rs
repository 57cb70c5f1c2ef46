//! The real programs, run as people and agents run them. Only Linux has a private desktop for it.

mod harness;

// What needs no desktop.
mod docs;
mod layers;
mod own_banner;
mod protocol;
mod released;
mod setup;

// What reaches the screen, and what is held back.
#[cfg(target_os = "linux")]
mod banners;
#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod clients;
#[cfg(target_os = "linux")]
mod config;
#[cfg(target_os = "linux")]
mod daemons;
#[cfg(target_os = "linux")]
mod hookless;
#[cfg(target_os = "linux")]
mod hooks;
#[cfg(target_os = "linux")]
mod other_systems;
#[cfg(target_os = "linux")]
mod own_state;
#[cfg(target_os = "linux")]
mod poke;
#[cfg(target_os = "linux")]
mod quiet;
#[cfg(target_os = "linux")]
mod report;
#[cfg(target_os = "linux")]
mod run;
#[cfg(target_os = "linux")]
mod sdk_clients;
#[cfg(target_os = "linux")]
mod shown_text;
#[cfg(target_os = "linux")]
mod tools;

// What the person sees and does.
#[cfg(target_os = "linux")]
mod coming_back;
#[cfg(target_os = "linux")]
mod doctor;
#[cfg(target_os = "linux")]
mod editor_extension;
#[cfg(target_os = "linux")]
mod going_back;
#[cfg(target_os = "linux")]
mod keep_awake;
#[cfg(target_os = "linux")]
mod status;
#[cfg(target_os = "linux")]
mod tray;
#[cfg(target_os = "linux")]
mod waiting;
#[cfg(target_os = "linux")]
mod window;

// Crashes, crowds, other users and other hosts.
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod large_events;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod random_faults;
#[cfg(target_os = "linux")]
mod recovery;
#[cfg(target_os = "linux")]
mod remote;
#[cfg(target_os = "linux")]
mod restarts;
#[cfg(target_os = "linux")]
mod saving;
#[cfg(target_os = "linux")]
mod strangers;
#[cfg(target_os = "linux")]
mod wrappers;

// The installers, and upgrades.
#[cfg(target_os = "linux")]
mod packaging;
#[cfg(target_os = "linux")]
mod upgrade;
