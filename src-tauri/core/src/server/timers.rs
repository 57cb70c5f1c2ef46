//! What the app waits for: deadlines, the inbox and the monitor. With nothing waiting, nothing here
//! wakes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::sync::Notify;

use super::state::Server;
use crate::delivery::Quiet;
use crate::monitor::Monitor;
use crate::os::file_watch::FileWatch;
use crate::sessions::store::inbox;
use crate::sessions::{Context, Effect, SendResult, Sessions};
use crate::util::files;
use crate::watching;

/// Lets a burst of changes be looked at once.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// Nothing announces that a full disk has room again.
const SAVE_RETRY: Duration = Duration::from_secs(2);

pub async fn run(server: Arc<Server>) {
    let (monitor, mut changes) = (Arc::new(Monitor::default()), server.runner.changes.subscribe());
    tokio::spawn(watching::observe(server.clone(), monitor.clone()));
    let (inbox_folder, inbox_changed) = (inbox::folder(server.folder()), Arc::new(Notify::new()));
    let _ = files::create_private_folder(&inbox_folder);
    let _inbox = FileWatch::new(&inbox_folder, inbox_changed.clone());
    let mut last_settings = None;
    loop {
        let (applied, settings) = (apply_inbox(&server), server.config.load());
        let is_same = last_settings
            .replace(settings.clone())
            .is_some_and(|last| Arc::ptr_eq(&last, &settings));
        let (waiting, deadline) = server.update(|sessions, context| {
            if !is_same {
                sessions.refresh(context);
            }
            sessions.advance(context);
            sessions
                .take_watches(context.config)
                .into_iter()
                .for_each(|(key, it)| monitor.follow(key, it));
            (
                sessions.waiting_count(context.config),
                sessions.deadline().map(|due| context.now.duration_until(due)),
            )
        });
        changes.mark_unchanged();
        let is_saved = server.save().inspect(|()| inbox::remove(&applied)).is_ok();
        server.redraw.send_replace(());

        let now = Timestamp::now();
        // Ages, quiet hours and a clock that was set or suspended all show at the full minute.
        let minute = (waiting > 0).then(|| next_full_minute(now));
        let waits = [Quiet::next_change(&settings.config, now), minute].into_iter().flatten();
        let waits = waits.map(|time| now.duration_until(time)).chain(deadline);
        let wait = waits
            .map(|it| it.try_into().unwrap_or_default())
            .chain((!is_saved).then_some(SAVE_RETRY))
            .min();
        tokio::select! {
            () = tokio::time::sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            _ = changes.changed() => tokio::time::sleep(DEBOUNCE).await,
            () = inbox_changed.notified() => tokio::time::sleep(DEBOUNCE).await,
        }
    }
}

/// Takes in what happened while no app ran, before anybody can ask.
pub fn catch_up(server: &Arc<Server>) {
    apply_inbox(server);
    server.update(watching::note_exits);
}

fn apply_inbox(server: &Arc<Server>) -> Vec<PathBuf> {
    let (files, events) = inbox::read(server.folder());
    if !events.is_empty() {
        let events =
            Vec::from_iter(events.into_iter().map(|event| server.runner.on_our_clock(event)));
        server.update(|sessions, context| {
            events.into_iter().for_each(|event| sessions.hook(event, context));
            leave_untold(sessions, context);
        });
        server.may_deliver.notify_one();
    }
    files
}

/// Alerts that come late are told with what else is untold, since they may be many, and some are over
/// by now.
pub fn leave_untold(sessions: &mut Sessions, context: &mut Context<'_>) {
    for effect in std::mem::take(&mut context.effects) {
        match effect {
            Effect::Show(alert) if alert.suppress.is_none() => {
                sessions.delivered(&alert.key, &SendResult::Failed, context)
            }
            effect => context.effects.push(effect),
        }
    }
}

fn next_full_minute(now: Timestamp) -> Timestamp {
    now + SignedDuration::from_secs(60 - now.as_second().rem_euclid(60))
        - SignedDuration::from_nanos(now.subsec_nanosecond().into())
}
