//! What the app's connections, timers, tray and window share.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Notify, watch};

use super::links::Links;
use crate::config::{ConfigFile, Flags, Settings};
use crate::delivery::{Dispatcher, Quiet, QuietReason};
use crate::health::{Check, UiStatus};
use crate::model::{Location, Outcome, Role};
use crate::os::socket::Claim;
use crate::paths::Paths;
use crate::runner::Runner;
use crate::sessions::{Context, Row, Sessions, store};
use crate::util::files;
use crate::watching::Owner;

const HANDOVER_TIMEOUT: Duration = Duration::from_secs(10);
const DO_NOT_DISTURB: Quiet =
    Quiet { reason: QuietReason::DoNotDisturb, until: None, program: None };

/// What only the program around the server can do.
pub enum UiRequest {
    OpenSettings,
    TogglePanel,
    Quit,
}

pub(super) type UiHandler = Arc<dyn Fn(UiRequest) + Send + Sync>;

pub struct Server {
    pub paths: Paths,
    pub config: ConfigFile,
    pub runner: Runner,
    /// Whatever awaits the server runs here, since its connections and timers belong to it.
    pub runtime: Handle,
    pub(super) claim: Claim,
    /// `None` while no hotkey is set.
    pub(super) hotkey: Mutex<Option<Check>>,
    /// What to do about each host whose programs are of another release.
    pub(super) other_releases: Mutex<BTreeMap<Option<String>, Check>>,
    pub(super) links: Links,
    /// Where the latest callers are, by their keys, for a click on a banner that made no row.
    pub(super) locations: Mutex<VecDeque<(String, Location)>>,
    /// Notified when an alert that failed might get through.
    pub(super) may_deliver: Arc<Notify>,
    /// The desktop's do-not-disturb at the last look. False while nobody waits, as nobody looks.
    pub(super) is_do_not_disturb: AtomicBool,
    pub(super) redraw: watch::Sender<()>,
    pub(super) ui: watch::Sender<Option<(UiStatus, UiHandler)>>,
    is_unsaved: AtomicBool,
    effects_queue: tokio::sync::Mutex<()>,
}

impl Server {
    pub fn new(paths: Paths, flags: Flags, claim: Claim, dispatcher: Dispatcher) -> Arc<Self> {
        let runner = Runner::new(dispatcher);
        // A hook that found no app may be at work. Once the app has its claim, no other begins.
        let lock = store::lock(&claim.folder, HANDOVER_TIMEOUT);
        runner.resume(&claim.folder, Role::App);
        drop(lock);
        Arc::new(Self {
            config: ConfigFile::new(paths.clone(), flags),
            paths,
            runner,
            runtime: Handle::current(),
            claim,
            hotkey: Mutex::default(),
            other_releases: Mutex::default(),
            links: Links::default(),
            locations: Mutex::default(),
            may_deliver: Arc::default(),
            is_do_not_disturb: false.into(),
            redraw: watch::Sender::new(()),
            ui: watch::Sender::new(None),
            is_unsaved: false.into(),
            effects_queue: Default::default(),
        })
    }

    /// A private folder for files that last as long as the app runs.
    pub fn folder(&self) -> &Path {
        &self.claim.folder
    }

    /// Says what the app could make of the desktop.
    pub fn attach(&self, status: UiStatus, handle: impl Fn(UiRequest) + Send + Sync + 'static) {
        self.ui.send_replace(Some((status, Arc::new(handle))));
    }

    /// Says whether the hotkey works, for `doctor`.
    pub fn report_hotkey(&self, check: Option<Check>) {
        *self.hotkey.lock() = check;
    }

    /// Ticks when the settings, the list, its ages or the history may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.redraw.subscribe()
    }

    pub fn sessions(&self, settings: &Settings) -> Vec<Row> {
        self.runner.rows(&settings.config)
    }

    /// Why alerts are quiet just now. Asks the notifier, so it is awaited on the server's runtime.
    pub async fn quiet(&self, settings: &Settings) -> Option<Quiet> {
        match Quiet::of(&settings.config, Timestamp::now()) {
            None if self.runner.dispatcher.notifier.is_do_not_disturb().await => {
                Some(DO_NOT_DISTURB)
            }
            quiet => quiet.or(self.runner.dispatcher.known_call(&settings.config)),
        }
    }

    /// [`Server::quiet`] without a question to the notifier, for what is drawn at each change.
    pub fn known_quiet(&self, settings: &Settings) -> Option<Quiet> {
        let of_desktop = self.is_do_not_disturb.load(Relaxed).then_some(DO_NOT_DISTURB);
        let call = self.runner.dispatcher.known_call(&settings.config);
        Quiet::of(&settings.config, Timestamp::now()).or(of_desktop).or(call)
    }

    /// Starts a change's effects under the sessions' lock, so that they reach each queue in order.
    pub(super) fn update<T>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Sessions, &mut Context<'_>) -> T,
    ) -> T {
        let settings = self.config.load();
        let mut config = Cow::Borrowed(&settings.config);
        // The sessions write their summaries themselves.
        if self.runner.dispatcher.known_call(&config).is_some() {
            config.to_mut().attention.hide_details = true;
        }
        self.runner.change(&config, |sessions, context| {
            let answer = change(sessions, context);
            let (effects, server) = (std::mem::take(&mut context.effects), self.clone());
            if !effects.is_empty() {
                self.runtime.spawn(async move {
                    server.let_replies_go_first().await;
                    let outcomes = server.runner.run(effects, &server.config.load()).await;
                    if outcomes.iter().any(|it| matches!(it, Ok(Outcome::Shown(_))))
                        && server.runner.read(Sessions::has_failed_alerts)
                    {
                        server.may_deliver.notify_one();
                    }
                    server.redraw.send_replace(());
                });
            }
            answer
        })
    }

    /// A hook holds up its agent until it is answered, and a daemon that draws would slow that.
    async fn let_replies_go_first(&self) {
        // Tasks that yield are woken in any order, but this lock is fair.
        let _place = self.effects_queue.lock().await;
        // Once for the request's own task, and once for the one that writes the reply.
        tokio::task::yield_now().await;
        tokio::task::yield_now().await;
    }

    /// What could not be stored is tried again by `timers`.
    pub(super) fn save(&self) -> Result<(), String> {
        let result = self.runner.save().map_err(|error| files::cause(&error));
        let has_failed_before = self.is_unsaved.swap(result.is_err(), Relaxed);
        if let Err(cause) = &result
            && !has_failed_before
        {
            tracing::warn!("could not store the waiting list: {cause}");
        }
        result
    }

    pub(super) fn leave_record(&self) {
        if let Err(error) = self.paths.leave_record(self.config.flags().dry_run) {
            tracing::warn!("could not record the config's path: {}", files::cause(&error));
        }
    }
}

impl Owner for Server {
    fn runner(&self) -> &Runner {
        &self.runner
    }

    fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut Sessions, &mut Context<'_>) -> T) -> T {
        Server::update(self, change)
    }

    fn wants_discovery(&self) -> Option<bool> {
        Some(self.config.load().config.attention.discover)
    }
}
