//! Everything in Deskpoke that needs no Tauri. `docs/architecture.md` is the map.

pub mod agents;
pub mod awake;
pub mod away;
pub mod config;
pub mod delivery;
pub mod focus;
pub mod health;
pub mod identify;
pub mod ipc;
pub mod mcp;
pub mod microphone;
pub mod model;
pub mod monitor;
pub mod notifier;
pub mod os;
pub mod paths;
pub mod remote;
pub mod runner;
pub mod server;
pub mod sessions;
pub mod setup;
pub mod sound;
pub mod template;
pub mod tools;
pub mod util;
pub mod watching;

/// Property tests give the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
