//! The host's end of a link.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::Host;
use crate::focus::{FocusError, login};
use crate::identify;
use crate::ipc::lines::{Line, Reader, Writer};
use crate::ipc::{Client, Hello, PROTOCOL, Request};
use crate::model::{CallerInfo, Kind, Origin};
use crate::monitor::activity::Snapshot;
use crate::os::{self, socket};
use crate::remote::messages::{FromDesktop, FromHost, MESSAGE_LIMIT};
use crate::sessions::Sessions;
use crate::watching::Owner;

/// A desktop that takes longer to store a change hangs, or sleeps.
const STORE_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a hook waits for that, since a container may end with its agent.
const HOOK_WAIT: Duration = Duration::from_millis(400);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Desktops {
    /// By a number of their own.
    writers: Mutex<BTreeMap<u64, Writer>>,
    /// What each of them has been sent, by the sessions' keys.
    sent: Mutex<BTreeMap<String, Snapshot>>,
    checkpoint: watch::Sender<u64>,
    /// The latest checkpoint that one of them has stored.
    stored: watch::Sender<Option<u64>>,
    /// These two are for the socket: a reason to try it now, and a try that has failed.
    retry: Notify,
    failure: Notify,
}

impl Desktops {
    pub fn is_connected(&self) -> bool {
        !self.writers.lock().is_empty()
    }

    pub fn post(&self, message: &FromHost) {
        self.writers.lock().values().for_each(|writer| writer.post(message));
    }

    /// Sends those that differ from what was sent. `None` is for a session that is gone.
    pub fn send(&self, snapshots: Vec<(String, Option<Snapshot>)>, now: Timestamp) {
        let (mut sent, mut has_changed) = (self.sent.lock(), false);
        for (key, snapshot) in snapshots {
            let message = match snapshot {
                Some(new) if sent.get(&key) != Some(&new) => {
                    sent.insert(key, new.clone());
                    Some(FromHost::Session { sent: now, snapshot: new.into() })
                }
                Some(_) => None,
                None => sent.remove(&key).map(|old| FromHost::Gone { id: old.caller.id }),
            };
            has_changed |= message.inspect(|message| self.post(message)).is_some();
        }
        if has_changed {
            self.checkpoint.send_modify(|number| *number += 1);
            self.post(&FromHost::Checkpoint(*self.checkpoint.borrow()));
        }
    }

    /// Waits a moment for the desktop behind the socket to store all that was sent.
    pub async fn wait_until_stored(&self) {
        let (wanted, mut stored) = (Some(*self.checkpoint.borrow()), self.stored.subscribe());
        self.retry.notify_one();
        tokio::select! {
            _ = stored.wait_for(|stored| *stored >= wanted) => {}
            () = self.failure.notified() => {}
            () = sleep(HOOK_WAIT) => {}
        }
    }

    pub async fn flush(&self) {
        let writers = self.writers.lock().clone();
        for writer in writers.values() {
            let _ = timeout(HOOK_WAIT, writer.drained_to(0)).await;
        }
    }
}

/// Keeps a link up through `DESKPOKE_SOCKET`, if that is set.
pub async fn keep_link(host: Arc<Host>) {
    let Some(path) = &host.socket else { return };
    // With a name, an app of another release can say which host to upgrade.
    let origin = Origin { host: Some(os::host::name()), ..Origin::default() };
    let (caller, mut wait) = (CallerInfo { origin, ..CallerInfo::default() }, FIRST_RETRY);
    loop {
        let hello =
            Client::to(path.clone()).request::<Hello>(Request::Hello {}, Some(&caller)).await;
        if hello.is_ok_and(|hello| hello.remote && hello.protocol == PROTOCOL)
            && let Ok(stream) = socket::connect(path).await
        {
            let (input, output) = tokio::io::split(stream);
            serve(&host, input, output).await;
            wait = FIRST_RETRY;
        }
        host.desktops.failure.notify_waiters();
        if !host.folder.is_dir() {
            return host.quit.notify_one();
        }
        let _ = timeout(wait, host.desktops.retry.notified()).await;
        wait = (2 * wait).min(LONGEST_RETRY);
    }
}

/// Sends all that there is, and then serves one desktop until it hangs up or hangs.
pub async fn serve(
    host: &Arc<Host>,
    input: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Send + Unpin + 'static,
) {
    if output.write_all(host.hello.line().as_bytes()).await.is_err() {
        return;
    }
    let (desktops, writer, now) = (&host.desktops, Writer::new(output), host.runner.now());
    for snapshot in desktops.sent.lock().values() {
        writer.post(&FromHost::Session { sent: now, snapshot: snapshot.clone().into() });
    }
    writer.post(&FromHost::Checkpoint(*desktops.checkpoint.borrow()));
    host.outbox.lock().calls().for_each(|call| writer.post(&FromHost::Call(call.clone().into())));
    let number = desktops.writers.lock().last_key_value().map_or(0, |(last, _)| last + 1);
    desktops.writers.lock().insert(number, writer.clone());
    host.changes.send_replace(());

    let stored = watch::Sender::new(None);
    let listen = async {
        let mut reader = Reader::new(input, MESSAGE_LIMIT);
        while let Some(Line::Whole(line)) = reader.next().await {
            let Ok(message) = serde_json::from_slice(&line) else { continue };
            if let FromDesktop::Stored(checkpoint) = message {
                stored.send_replace(Some(checkpoint));
            }
            take(host, message, &writer);
        }
    };
    let hang = async {
        let (mut checkpoint, mut stored) = (desktops.checkpoint.subscribe(), stored.subscribe());
        loop {
            let wanted = Some(*checkpoint.borrow_and_update());
            if timeout(STORE_TIMEOUT, stored.wait_for(|it| *it >= wanted)).await.is_err() {
                return;
            }
            let _ = checkpoint.changed().await;
        }
    };
    tokio::select! {
        () = listen => {}
        () = hang => {}
    }
    desktops.writers.lock().remove(&number);
    host.changes.send_replace(());
}

fn take(host: &Arc<Host>, message: FromDesktop, writer: &Writer) {
    match message {
        FromDesktop::Settings(settings) => host.adopt(settings),
        FromDesktop::Stored(checkpoint) => {
            host.desktops.stored.send_modify(|stored| *stored = Some(checkpoint).max(*stored));
            if checkpoint == *host.desktops.checkpoint.borrow() {
                host.update(Sessions::acknowledge);
            }
        }
        FromDesktop::Reply { number, result } => host.outbox.lock().settle(number, result),
        FromDesktop::Go { number, id, login } => {
            let at = host.runner.read(|it| it.location_of(&identify::key(Kind::Hook, None, id)));
            let (at, writer) =
                (at.or_else(|| host.bridges.lock().get(&id).cloned()), writer.clone());
            tokio::spawn(async move {
                let logins = match (at, login) {
                    (Some(at), None) => login::find(&at).await,
                    (Some(at), Some(id)) => login::select(&at, id).await.map(|()| Vec::new()),
                    (None, _) => Err(FocusError::NoPane),
                };
                writer.post(&FromHost::Went {
                    number,
                    logins: logins.map_err(|why| why.to_string()),
                });
            });
        }
    }
}
