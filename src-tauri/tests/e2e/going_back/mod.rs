//! From a row to its agent, with real terminals on real desktops.

pub mod agent;
mod basics;
mod code_server;
mod editors;
mod stand_ins;
mod terminals;
mod titles;
mod watching;
mod wayland;
