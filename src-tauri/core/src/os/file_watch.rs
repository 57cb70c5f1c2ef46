//! Wakes a task when a file or folder changes. One watcher serves all, since users get few of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::abilities::abilities;

static WATCHES: LazyLock<Mutex<HashMap<PathBuf, Vec<Weak<Shared>>>>> =
    LazyLock::new(Mutex::default);
static WATCHER: LazyLock<Option<Mutex<RecommendedWatcher>>> = LazyLock::new(|| {
    let watcher = notify::recommended_watcher(|event: notify::Result<Event>| {
        event.into_iter().for_each(wake)
    });
    watcher.inspect_err(|error| tracing::warn!("cannot watch files: {error}")).ok().map(Mutex::new)
});

static POLLER: LazyLock<Option<JoinHandle<()>>> = LazyLock::new(|| {
    let poller = thread::Builder::new().name("file-poll".into()).spawn(poll_lengths);
    poller.inspect_err(|error| tracing::warn!("cannot follow open files: {error}")).ok()
});

/// Watches until it is dropped.
pub struct FileWatch {
    path: PathBuf,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    changed: Arc<Notify>,
    is_of_names: bool,
    is_active: AtomicBool,
    has_changed: AtomicBool,
    poll_interval: Mutex<Option<Duration>>,
    polled_length: AtomicU64,
}

impl Shared {
    fn note_change(&self) {
        self.has_changed.store(true, Relaxed);
        self.changed.notify_one();
    }
}

impl FileWatch {
    pub fn new(path: &Path, changed: Arc<Notify>) -> Self {
        Self::start(path, changed, false)
    }

    /// Only for the files that come into a folder or leave it.
    pub fn of_names(folder: &Path, changed: Arc<Notify>) -> Self {
        Self::start(folder, changed, true)
    }

    fn start(path: &Path, changed: Arc<Notify>, is_of_names: bool) -> Self {
        // macOS reports the path with its links resolved.
        let path = path.canonicalize().unwrap_or(path.into());
        let shared = Arc::new(Shared { changed, is_of_names, ..Shared::default() });
        WATCHES.lock().entry(path.clone()).or_default().push(Arc::downgrade(&shared));
        let watch = Self { path, shared };
        watch.renew();
        watch
    }

    /// Whether the file has changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.shared.has_changed.swap(false, Relaxed)
    }

    /// How soon an append must be noticed while its writer keeps the file open, if at all. Where
    /// the system tells of that only at the close, the file's length is polled.
    pub fn expect_appends(&self, within: Option<Duration>) {
        let within = within.filter(|_| !abilities().sees_open_writes);
        let before = std::mem::replace(&mut *self.shared.poll_interval.lock(), within);
        if before != within {
            POLLER.iter().for_each(|poller| poller.thread().unpark());
        }
    }

    /// A watch ends when its file is removed or replaced. False if it cannot be started again.
    pub fn renew(&self) -> bool {
        let start = |watcher: &Mutex<RecommendedWatcher>| {
            watcher.lock().watch(&self.path, RecursiveMode::NonRecursive).is_ok()
        };
        let is_active =
            self.shared.is_active.swap(true, Relaxed) || WATCHER.as_ref().is_some_and(start);
        self.shared.is_active.fetch_and(is_active, Relaxed);
        is_active
    }
}

impl Drop for FileWatch {
    fn drop(&mut self) {
        let mut watches = WATCHES.lock();
        let others = watches.entry(self.path.clone()).or_default();
        others.retain(|other| other.as_ptr() != Arc::as_ptr(&self.shared));
        if others.is_empty() {
            watches.remove(&self.path);
            // The watcher's thread takes this lock, and `unwatch` waits for that thread.
            drop(watches);
            WATCHER.iter().for_each(|watcher| _ = watcher.lock().unwatch(&self.path));
        }
    }
}

/// All polled files share the shortest interval, and with none the thread sleeps.
fn poll_lengths() {
    loop {
        let mut polled = Vec::new();
        for (path, watches) in &*WATCHES.lock() {
            for watch in watches.iter().filter_map(Weak::upgrade) {
                let interval = *watch.poll_interval.lock();
                polled.extend(interval.map(|interval| (path.clone(), watch, interval)));
            }
        }
        let shortest = polled.iter().map(|(_, _, interval)| *interval).min();
        for (path, watch, _) in polled {
            let length = path.metadata().map_or(0, |it| it.len());
            if watch.polled_length.swap(length, Relaxed) != length {
                watch.note_change();
            }
        }
        shortest.map_or_else(thread::park, thread::park_timeout);
    }
}

fn wake(event: Event) {
    let is_gone =
        matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
    let watches = WATCHES.lock();
    for changed in event.paths.iter().filter(|_| is_change(event.kind)) {
        for path in changed.ancestors().take(2) {
            let all = watches.get(path).into_iter().flatten().filter_map(Weak::upgrade);
            for watch in all.filter(|it| !it.is_of_names || is_gone || event.kind.is_create()) {
                watch.is_active.fetch_and(!is_gone || path != changed, Relaxed);
                watch.note_change();
            }
        }
    }
}

/// Only Linux tells of a close, which stands in for the writes where it has another system's limits.
fn is_change(kind: EventKind) -> bool {
    match kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => !abilities().sees_open_writes,
        EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
            abilities().sees_open_writes
        }
        kind => !kind.is_access(),
    }
}
