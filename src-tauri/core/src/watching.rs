//! Feeds what the monitor reads and finds into a list of sessions. It is the same in the app, and
//! beside the agents on another host.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::agents::{AGENTS, Environment};
use crate::monitor::{self, Monitor, discover};
use crate::runner::Runner;
use crate::sessions::{Context, Sessions};

/// The program that holds the sessions.
pub trait Owner: Send + Sync + 'static {
    fn runner(&self) -> &Runner;

    /// Makes a change, and sees to its effects.
    fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut Sessions, &mut Context<'_>) -> T) -> T;

    /// `attention.discover`. `None` while that is not known.
    fn wants_discovery(&self) -> Option<bool>;
}

pub async fn observe(owner: Arc<impl Owner>, monitor: Arc<Monitor>) {
    let report = |round: Vec<(String, _)>| {
        if !round.is_empty() {
            owner.update(|sessions, context| {
                round.into_iter().for_each(|(key, it)| sessions.observe(&key, it, context))
            });
        }
    };
    monitor.run(|| owner.runner().now(), report).await;
}

/// Takes in the exits that came while nothing watched.
pub fn note_exits(sessions: &mut Sessions, context: &mut Context<'_>) {
    for (key, watch) in sessions.watches(context.config) {
        sessions.observe(&key, vec![monitor::exits_while_stopped(&watch, context.now)], context);
    }
}

/// Looks for running agents while that is wanted. `changes` ticks when the wish may have changed.
pub async fn discover(owner: Arc<impl Owner>, mut changes: watch::Receiver<()>) {
    let Ok(environment) = Environment::current() else { return };
    let agents = AGENTS.iter().filter(|agent| agent.discovery.is_some());
    let folders = Vec::from_iter(agents.filter_map(|it| Some((it, it.folder(&environment)?))));
    let mut tasks = HashMap::<_, JoinSet<_>>::new();
    loop {
        match owner.wants_discovery() {
            None => {}
            Some(false) => {
                tasks.clear();
                owner.update(|sessions, context| sessions.forget_hookless(context));
            }
            // The home folder is not watched, so an agent that is installed later is noticed at
            // the next change.
            Some(true) => {
                for (agent, folder) in &folders {
                    if tasks.contains_key(agent.id) || !folder.is_dir() {
                        continue;
                    }
                    let (owner, now) = (owner.clone(), owner.runner().now());
                    let report = move |found, gone| {
                        owner.update(|sessions, context| sessions.discovered(found, gone, context))
                    };
                    let task = discover::run(agent, folder.clone(), now, report);
                    tasks.entry(agent.id).or_default().spawn(task);
                }
            }
        }
        if changes.changed().await.is_err() {
            return;
        }
    }
}
