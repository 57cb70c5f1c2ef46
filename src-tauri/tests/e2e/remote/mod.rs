//! Agents on other hosts.

mod cuts;
mod going_back;
mod host;
mod links;
mod refusals;
mod socket;
mod untrusted;

pub use self::host::FarHost;
