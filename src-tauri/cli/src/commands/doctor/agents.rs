//! Each installed agent: its entries, and when it was last heard from.

use std::thread;

use deskpoke_core::agents::{AGENTS, Agent, Environment};
use deskpoke_core::health::{self, Check};
use deskpoke_core::paths::Paths;
use deskpoke_core::setup::last_seen::{self, Channel};
use deskpoke_core::setup::{State, own_banner};

use super::report::when;

const CLIENTS_CHECK: &str = "clients";

pub async fn checks(paths: &Paths) -> Vec<Check> {
    let paths = paths.clone();
    let look = tokio::task::spawn_blocking(move || installed(&paths));
    match tokio::time::timeout(health::DEADLINE, look).await {
        Ok(Ok(checks)) => checks,
        _ => vec![Check::warning(
            CLIENTS_CHECK,
            "their settings could not be read in time",
            "Check the drives that hold the home folder and PATH.",
        )],
    }
}

fn installed(paths: &Paths) -> Vec<Check> {
    let env = match Environment::current() {
        Ok(env) => env,
        Err(error) => return vec![Check::warning(CLIENTS_CHECK, error, "Install Deskpoke again.")],
    };
    let agents = AGENTS.iter().filter(|agent| agent.is_installed(&env));
    // Side by side, since some are asked for their version.
    let mut checks: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> =
            agents.map(|agent| scope.spawn(|| with_advice(agent, &env, paths))).collect();
        threads.into_iter().flat_map(|thread| thread.join()).collect()
    });
    if checks.is_empty() {
        let fix = "Run `deskpoke setup`, which shows the entry for any other client.";
        checks.push(Check::warning(CLIENTS_CHECK, "none that Deskpoke knows is installed", fix));
    }
    checks.extend(super::editors::checks(&env));
    checks
}

fn with_advice(agent: &Agent, env: &Environment, paths: &Paths) -> Check {
    let check = check(agent, env, paths);
    let fixes = [check.fix, own_banner::advice(agent, env)].into_iter().flatten();
    Check { fix: fixes.reduce(|first, second| format!("{first} {second}")), ..check }
}

fn check(agent: &Agent, env: &Environment, paths: &Paths) -> Check {
    let name = agent.id;
    let setup = format!("`deskpoke setup {name}`");
    let last = |what: &str, channel| match last_seen::last(paths, agent, channel) {
        Some(time) => format!("last {what} {}", when(time)),
        None => format!("no {what} yet"),
    };
    let (hook, tool) = (last("hook event", Channel::Hook), last("tool call", Channel::Tool));
    let faults = match agent.state(env) {
        State::Unreadable(file, cause) => {
            let detail = format!("{} cannot be used: {cause}", file.display());
            return Check::warning(name, detail, format!("Fix that file, and run {setup}."));
        }
        State::NotRegistered => {
            let detail = "installed, but Deskpoke is not registered with it";
            return Check::warning(name, detail, format!("Run {setup}."));
        }
        State::Registered(faults) => faults,
    };
    let heard = if agent.has_hooks() { format!("{hook}; {tool}") } else { tool };
    let tells = agent.capabilities.sentence();
    match &faults[..] {
        [] if !agent.has_hooks() => {
            Check::ok(name, format!("registered (it has no hooks); {heard}. {tells}"))
        }
        [] => {
            // An agent that has not been used since setup looks the same, so this is only advice.
            let advice = last_seen::last(paths, agent, Channel::Hook).is_none().then(|| {
                [&["If it was running during setup, restart it."], agent.steps].concat().join(" ")
            });
            Check { fix: advice, ..Check::ok(name, format!("registered; {heard}. {tells}")) }
        }
        _ => {
            let run_setup = format!("Run {setup}.");
            let problems: Vec<_> = faults.iter().map(ToString::to_string).collect();
            let mut fixes: Vec<_> =
                faults.iter().map(|it| it.fix().unwrap_or(run_setup.clone())).collect();
            fixes.sort_unstable();
            fixes.dedup();
            let detail = format!("registered, but {}; {heard}", problems.join(", and "));
            Check::warning(name, detail, fixes.join(" "))
        }
    }
}
