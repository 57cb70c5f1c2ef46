//! Finds the sessions that run, whether they have hooks or not. It looks once, and then when an
//! agent's folders change. What it looks for is in `agents/running`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use jiff::Timestamp;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::agents::running::{Discovery, Running, Survey};
use crate::agents::{Agent, message};
use crate::model::{Caller, CallerInfo, EventKind, Location, Masked, SocketKind, Sources};
use crate::os::file_watch::FileWatch;

/// An agent that starts changes many files.
const DEBOUNCE: Duration = Duration::from_millis(250);
/// The waits before further looks, since a file is made before it is written.
const LOOKS_AGAIN: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];
/// A session is found within this time, so a turn that ended earlier is no news.
const FOUND_WITHIN: Duration = Duration::from_secs(10);
/// So much of a log is read for the state of a session that has just been found.
const LOG_END: u64 = 512 << 10;

pub struct Found {
    pub caller: Caller,
    /// For a session in a shared service, if it is certain.
    pub terminal: Option<Location>,
    pub sources: Sources,
    pub resume_command: Option<Masked>,
    /// A dialog that is open before the session has any files.
    pub request: Option<EventKind>,
    pub news_since: Timestamp,
}

/// Reports each session in `folder` once, and again if its log moves. `report` also gets the keys of
/// those that are found no more. A turn that ended before `started` is no news.
pub async fn run(
    agent: &'static Agent,
    folder: PathBuf,
    started: Timestamp,
    report: impl Fn(Vec<Found>, Vec<String>),
) -> Option<()> {
    let Discovery { survey, rewrites_files } = agent.discovery?;
    let (changed, mut watches) = (Arc::new(Notify::new()), Vec::<(PathBuf, FileWatch)>::new());
    let (mut keys, mut waits) = (HashMap::<_, String>::new(), LOOKS_AGAIN.iter());
    loop {
        let (folder, mut earlier) = (folder.clone(), keys);
        let look = move || {
            let Survey { running, watched } =
                survey(&dunce::canonicalize(&folder).unwrap_or(folder));
            let (mut keys, mut found) = (HashMap::new(), Vec::new());
            for it in running {
                let id = (it.session.clone(), it.sources.log.clone(), it.agent, it.terminal);
                let key = earlier.remove(&id).unwrap_or_else(|| {
                    let new = describe(agent, it, started.max(Timestamp::now() - FOUND_WITHIN));
                    let key = new.caller.key.clone();
                    found.push(new);
                    key
                });
                keys.insert(id, key);
            }
            let gone = earlier.into_values().filter(|key| !keys.values().any(|it| it == key));
            (found, Vec::from_iter(gone), keys, watched)
        };
        let (found, gone, watched);
        (found, gone, keys, watched) = spawn_blocking(look).await.ok()?;
        report(found, gone);

        // Where a folder is still to come, its parent shows when it does.
        let existing = watched.iter().filter_map(|it| it.ancestors().find(|it| it.is_dir()));
        let watch =
            |path: &std::path::Path| match rewrites_files && watched.iter().any(|it| it == path) {
                true => (path.into(), FileWatch::new(path, changed.clone())),
                false => (path.into(), FileWatch::of_names(path, changed.clone())),
            };
        if !existing.clone().eq(watches.iter().map(|(path, _)| path)) {
            watches = existing.map(watch).collect();
            waits = LOOKS_AGAIN.iter();
        }
        watches.iter().for_each(|(_, watch)| _ = watch.renew());

        let has_changed = match waits.next() {
            Some(wait) => timeout(*wait, changed.notified()).await.ok(),
            None => changed.notified().map(Some).await,
        };
        if has_changed.is_some() {
            sleep(DEBOUNCE).await;
            waits = LOOKS_AGAIN.iter();
        }
    }
}

fn describe(agent: &Agent, running: Running, news_since: Timestamp) -> Found {
    let Running { session, folder, agent: process, terminal, sources, resume_command, request } =
        running;
    let length = sources.log.as_ref().and_then(|log| log.metadata().ok()).map_or(0, |it| it.len());
    Found {
        caller: CallerInfo::found(agent.id, &session, &folder, process).validate(SocketKind::Local),
        terminal: terminal.map(Location::of),
        sources: Sources {
            agent: agent.id.into(),
            session,
            log_offset: length.saturating_sub(LOG_END),
            hookless_since: Some(terminal.unwrap_or(process).start_time()),
            ..sources
        },
        resume_command: resume_command.as_deref().map(message::line),
        request,
        news_since,
    }
}
