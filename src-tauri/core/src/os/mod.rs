//! The operating system: processes, sockets and the host.

pub mod abilities;
pub mod blocking;
pub mod child;
#[cfg(windows)]
pub mod console;
#[cfg(target_os = "linux")]
pub mod dbus;
pub mod file_watch;
pub mod foreground;
pub mod git;
pub mod heap;
pub mod host;
pub mod process;
#[cfg(windows)]
pub mod restart;
pub mod short_path;
pub mod socket;
pub mod uptime;
