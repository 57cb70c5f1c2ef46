//! `deskpoke monitor`, one for each user of a host. It takes the hooks' events and follows the agents
//! with the app's own code, but shows nothing: each change goes to the desktops that are connected.

mod callers;
mod desktops;
mod outbox;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::BufReader;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, sleep_until};

use self::desktops::Desktops;
use self::outbox::Outbox;
use super::messages::{self, Hello, Settings};
use crate::config::Config;
use crate::ipc::{PROTOCOL, VERSION};
use crate::mcp;
use crate::model::{Location, Role, SocketKind};
use crate::monitor::Monitor;
use crate::os;
use crate::os::file_watch::FileWatch;
use crate::os::socket::{self, Address, Listener};
use crate::runner::Runner;
use crate::sessions::store::inbox;
use crate::sessions::{Context, Sessions};
use crate::util::{files, text};
use crate::watching::{self, Owner};

/// With nothing to do, it waits this long for the next hook before it exits.
const LINGER: Duration = Duration::from_secs(5);
/// Nothing announces that a full disk has room again.
const SAVE_RETRY: Duration = Duration::from_secs(2);

pub struct Host {
    runner: Runner,
    folder: PathBuf,
    /// `DESKPOKE_SOCKET`. Without it, the desktop connects to us.
    socket: Option<PathBuf>,
    hello: Hello,
    monitor: Arc<Monitor>,
    /// The defaults, with the desktop's settings once it has sent them.
    config: Mutex<(Arc<Config>, Option<Settings>)>,
    desktops: Desktops,
    outbox: Mutex<Outbox>,
    /// Where the bridges that have called are, by their ids.
    bridges: Mutex<HashMap<u64, Location>>,
    /// Ticks when there may be something to store, or a reason to exit.
    changes: watch::Sender<()>,
    quit: Notify,
}

/// Returns at once if another monitor runs. Unless it `stays`, it exits with nothing to watch.
pub async fn run(address: &Address, runner: Runner, stays: bool) -> Result<(), String> {
    let failed = |error| format!("The monitor could not start: {}.", files::cause(&error));
    let Some(claim) = address.claim().map_err(failed)? else {
        return Err("A monitor runs already.".into());
    };
    let folder = claim.folder.clone();
    runner.resume(&folder, Role::Monitor);
    let host = Arc::new(Host {
        changes: runner.changes.clone(),
        runner,
        socket: socket::chosen(),
        hello: hello(&folder),
        monitor: Arc::default(),
        config: Mutex::default(),
        desktops: Desktops::default(),
        outbox: Mutex::new(Outbox::load(&folder)),
        bridges: Mutex::default(),
        quit: Notify::new(),
        folder,
    });
    host.apply_inbox();
    host.update(watching::note_exits);
    tokio::spawn(accept(host.clone(), claim.listen(SocketKind::Local).map_err(failed)?));
    tokio::spawn(watching::observe(host.clone(), host.monitor.clone()));
    tokio::spawn(watching::discover(host.clone(), host.changes.subscribe()));
    tokio::spawn(desktops::keep_link(host.clone()));
    host.keep_time(stays).await;
    host.desktops.flush().await;
    host.runner
        .save()
        .map_err(|error| format!("The sessions could not be stored: {}.", files::cause(&error)))
}

fn hello(folder: &std::path::Path) -> Hello {
    // Containers may share a host name, and the desktop must tell their sessions apart.
    let file = folder.join("id");
    let run = format!("{} {}", jiff::Timestamp::now(), std::process::id()).into_bytes();
    let id = std::fs::read(&file).inspect_err(|_| _ = files::replace_unsynced(&file, &run));
    Hello {
        protocol: PROTOCOL,
        version: VERSION.into(),
        size: std::env::current_exe().and_then(|it| it.metadata()).map_or(0, |it| it.len()),
        host: os::host::name(),
        monitor: text::fingerprint(id.as_ref().unwrap_or(&run)),
        run: text::fingerprint(&run),
    }
}

async fn accept(host: Arc<Host>, listener: Listener) {
    loop {
        let Ok(stream) = listener.accept().await else {
            sleep(Duration::from_millis(200)).await;
            continue;
        };
        let (host, peer_pid) = (host.clone(), socket::peer_pid(&stream));
        tokio::spawn(async move {
            let (input, output) = tokio::io::split(stream);
            let mut input = BufReader::new(input);
            match messages::is_link(&mut input).await {
                true => desktops::serve(&host, input, output).await,
                false => {
                    let connection = Box::new(callers::Connection::new(host, peer_pid));
                    mcp::serve(connection, Box::new(input), Box::new(output)).await
                }
            }
        });
    }
}

impl Host {
    /// Runs the timers and stores the sessions, until it is time to exit.
    async fn keep_time(self: &Arc<Self>, stays: bool) {
        let (inbox_folder, inbox_changed) = (inbox::folder(&self.folder), Arc::new(Notify::new()));
        let _ = files::create_private_folder(&inbox_folder);
        let _inbox = FileWatch::new(&inbox_folder, inbox_changed.clone());
        let (mut changes, mut exit) = (self.changes.subscribe(), None);
        // Its folder goes with the link, or with a home folder that is thrown away.
        while self.folder.is_dir() {
            self.apply_inbox();
            let due = self.update(|sessions, context| {
                sessions.advance(context);
                sessions.deadline().map(|due| context.now.duration_until(due))
            });
            changes.mark_unchanged();
            let retry = self.runner.save().err().map(|_| SAVE_RETRY);
            exit = exit.or(Some(Instant::now() + LINGER)).filter(|_| !stays && !self.is_needed());
            if exit.is_some_and(|exit| exit <= Instant::now()) {
                // Or the desktop would take them to be out of reach.
                return self
                    .update(|sessions, _| self.socket.iter().for_each(|_| sessions.clear()));
            }
            let waits = due.map(|due| due.try_into().unwrap_or_default()).into_iter().chain(retry);
            let next = waits.map(|wait| Instant::now() + wait).chain(exit).min();
            tokio::select! {
                () = sleep_until(next.unwrap_or_else(Instant::now)), if next.is_some() => {}
                _ = changes.changed() => {}
                () = inbox_changed.notified() => {}
                () = self.quit.notified() => return,
            }
        }
    }

    /// A link starts the monitor by itself, which then finds what is stored. A socket cannot.
    fn is_needed(&self) -> bool {
        match self.socket {
            Some(_) => self.runner.read(Sessions::has_open),
            None => {
                self.desktops.is_connected()
                    || self.runner.read(Sessions::has_watched)
                    || !self.bridges.lock().is_empty()
            }
        }
    }

    fn apply_inbox(self: &Arc<Self>) {
        let (files, events) = inbox::read(&self.folder);
        for event in events {
            let event = self.runner.on_our_clock(event);
            self.update(|sessions, context| sessions.hook(event, context));
        }
        if !files.is_empty() && self.runner.save().is_ok() {
            inbox::remove(&files);
        }
    }

    fn adopt(self: &Arc<Self>, settings: Settings) {
        let mut config = Config::default();
        config.attention.stall_after = settings.stall_after.clone();
        *self.config.lock() = (config.into(), Some(settings));
        self.update(Sessions::refresh);
        self.changes.send_replace(());
    }
}

impl Owner for Host {
    fn runner(&self) -> &Runner {
        &self.runner
    }

    fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut Sessions, &mut Context<'_>) -> T) -> T {
        let config = self.config.lock().0.clone();
        self.runner.change(&config, |sessions, context| {
            let answer = change(sessions, context);
            let mut snapshots = Vec::new();
            for (key, watch) in sessions.take_watches(&config) {
                snapshots.push((key.clone(), sessions.snapshot(&key)));
                self.monitor.follow(key, watch);
            }
            self.desktops.send(snapshots, context.now);
            answer
        })
    }

    fn wants_discovery(&self) -> Option<bool> {
        self.config.lock().1.as_ref().map(|settings| settings.discover)
    }
}
