//! Learns what each agent does. `activity` holds what is known, and the rest reads the agent's own
//! state, beside its hooks. It only ever reads, and a source that is missing or odd says nothing.
//! What the lines and titles mean is in each agent's file.

pub mod activity;
mod commands;
pub mod discover;
mod exits;
mod reader;
mod terminal;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout_at};

use self::activity::Watch;
use self::exits::Exits;
pub use self::exits::while_stopped as exits_while_stopped;
pub use self::reader::Reader;
use crate::focus;
use crate::model::Observation;

/// Lets the lines of one burst be read at once.
const DEBOUNCE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Monitor {
    /// By the sessions' keys. `None` for a session that is gone.
    new_watches: Mutex<HashMap<String, Option<Watch>>>,
    wake: Arc<Notify>,
}

impl Monitor {
    pub fn follow(&self, key: String, watch: Option<Watch>) {
        self.new_watches.lock().insert(key, watch);
        self.wake.notify_one();
    }

    /// Reads in rounds, so that one query of a terminal and one of the processes serve all sessions.
    /// `report` gets the observations of a round, by the sessions' keys.
    pub async fn run(
        &self,
        clock: impl Fn() -> Timestamp,
        report: impl Fn(Vec<(String, Vec<Observation>)>),
    ) -> Option<()> {
        let (mut readers, start) = (HashMap::<String, Reader>::new(), Instant::now());
        let mut exits = Exits::new(self.wake.clone());
        loop {
            for (key, watch) in self.new_watches.lock().drain() {
                let Some(watch) = watch else {
                    readers.remove(&key);
                    continue;
                };
                readers.entry(key).or_insert_with(|| Reader::new(self.wake.clone())).follow(watch);
            }
            commands::note_rivals(&mut readers);
            let (exited, began) = (exits.take(), Instant::now());
            let mut due = Vec::from_iter(readers.extract_if(|_, it| it.is_due(began, &exited)));
            if !due.is_empty() {
                let at = clock();
                // The titles come first, so that the files are at least as new.
                read_titles(&mut due, at).await;
                let read = move || {
                    let read = |(key, reader): &mut (String, Reader)| {
                        let now = at + began.elapsed();
                        Some((key.clone(), reader.read(at, now, &exited)))
                            .filter(|it| !it.1.is_empty())
                    };
                    (due.iter_mut().filter_map(read).collect(), due)
                };
                let (observations, done) = spawn_blocking(read).await.ok()?;
                report(observations);
                for (key, mut reader) in done {
                    reader.processes().for_each(|process| exits.watch(process));
                    reader.next_poll = reader.poll_interval(at).map(|it| next_tick(start, it));
                    readers.insert(key, reader);
                }
            }
            let woken = match readers.values().filter_map(|reader| reader.next_poll).min() {
                Some(poll) => timeout_at(poll, self.wake.notified()).await.ok(),
                None => self.wake.notified().map(Some).await,
            };
            if woken.is_some() {
                sleep(DEBOUNCE).await;
            }
        }
    }
}

async fn read_titles(readers: &mut [(String, Reader)], now: Timestamp) {
    for (_, reader) in readers.iter_mut() {
        let wants_title = reader.wants_title(now);
        reader.terminal.prepare(&reader.watch, wants_title, now).await;
    }
    let mut wanted = Vec::from_iter(readers.iter_mut().map(|(_, reader)| reader));
    wanted.retain(|reader| reader.wants_title(now));
    let tabs = Vec::from_iter(wanted.iter().filter_map(|reader| reader.terminal.tab.as_ref()));
    let mut titles = focus::titles(&tabs).await.into_iter();
    for Reader { terminal, .. } in wanted {
        terminal.title = terminal.tab.as_ref().and_then(|_| titles.next()?);
    }
}

/// The polls of all sessions fall on the same ticks.
fn next_tick(start: Instant, interval: Duration) -> Instant {
    start + interval * (start.elapsed().div_duration_f64(interval) as u32 + 1)
}
