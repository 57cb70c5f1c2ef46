//! The app's end of one link. A host is not trusted: its name is given here, its messages are
//! bounded, and it is sent nothing of the list.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{sleep, timeout};

use super::state::Server;
use super::timers::leave_untold;
use crate::focus::login::Login;
use crate::identify;
use crate::ipc::lines::{Line, Reader, Writer};
use crate::model::{Kind, SocketKind};
use crate::monitor::activity::Snapshot;
use crate::remote::messages::{Action, Call, FromDesktop, FromHost, Settings};
use crate::util::text;

/// All of a host's sessions come at once, and are held until the last has come.
const FIRST_BYTES_LIMIT: usize = 32 << 20;
const CALLS_QUEUE: usize = 128;
const CALLS_REMEMBERED: usize = 1024;
const LOGINS_LIMIT: usize = 16;
const BACKLOG_LIMIT: usize = 64 << 10;
const GO_TIMEOUT: Duration = Duration::from_secs(5);
/// After this much work for one host, the app leaves it waiting three times as long.
const WORK_SLICE: Duration = Duration::from_millis(50);

pub struct Link {
    /// The name in the config, or something with a space in it for a monitor on the socket.
    pub id: String,
    /// What its rows show.
    pub host: String,
    /// [`Hello::run`](crate::remote::messages::Hello::run)
    pub run: u64,
    /// Runs a program there. Its last word names the host.
    pub command: Vec<String>,
    writer: Writer,
    /// Those who wait for the answer to a `Go`, by its number.
    asking: Mutex<(u64, HashMap<u64, oneshot::Sender<Answer>>)>,
    replaced: Notify,
}

type Answer = Result<Vec<Login>, String>;

/// Marks a link's sessions as out of reach, however its task ends.
struct Open<'a>(&'a Arc<Server>, &'a Arc<Link>);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        let Self(server, link) = self;
        let mut open = server.links.open.lock();
        if open.get(&link.id).is_some_and(|known| Arc::ptr_eq(known, link)) {
            open.remove(&link.id);
            drop(open);
            link.set_reachable(server, false);
        }
    }
}

impl Link {
    pub fn new(
        id: String,
        host: String,
        run: u64,
        command: Vec<String>,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Arc<Self> {
        let (writer, asking, replaced) = (Writer::new(output), Mutex::default(), Notify::new());
        Arc::new(Self { id, host, run, command, writer, asking, replaced })
    }

    /// Asks for the logins that show a session, or has one of them select its pane.
    pub async fn go(&self, id: u64, login: Option<u64>) -> Answer {
        let (sender, answer) = oneshot::channel();
        {
            let (last_number, waiting) = &mut *self.asking.lock();
            *last_number += 1;
            waiting.retain(|_, sender| !sender.is_closed());
            waiting.insert(*last_number, sender);
            self.writer.post(&FromDesktop::Go { number: *last_number, id, login });
        }
        let answer = timeout(GO_TIMEOUT, answer).await.ok().and_then(Result::ok);
        let mut logins =
            answer.ok_or("its host did not answer")?.map_err(|why| text::one_line(&why, 200))?;
        logins.truncate(LOGINS_LIMIT);
        Ok(logins)
    }

    /// Returns when the link ends, with the reason if the host has not simply hung up.
    pub async fn serve(
        self: &Arc<Self>,
        server: &Arc<Server>,
        reader: &mut Reader<impl AsyncRead + Unpin>,
        silence_limit: Duration,
    ) -> Option<&'static str> {
        // A monitor that connects again has given up on its last connection.
        let old = server.links.open.lock().insert(self.id.clone(), self.clone());
        old.inspect(|old| old.replaced.notify_one());
        let _open = Open(server, self);
        tokio::select! {
            biased;
            () = self.send_settings(server) => None,
            () = self.replaced.notified() => None,
            why = self.listen(server, reader, silence_limit) => why,
        }
    }

    async fn send_settings(&self, server: &Server) {
        let (mut changes, mut last) = (server.changes(), None);
        loop {
            let attention = &server.config.load().config.attention;
            let settings = Settings {
                stall_after: attention.stall_after.clone(),
                discover: attention.discover,
            };
            if last.replace(settings.clone()).as_ref() != Some(&settings) {
                self.writer.post(&FromDesktop::Settings(settings));
            }
            if changes.changed().await.is_err() {
                return;
            }
        }
    }

    async fn listen(
        self: &Arc<Self>,
        server: &Arc<Server>,
        reader: &mut Reader<impl AsyncRead + Unpin>,
        silence_limit: Duration,
    ) -> Option<&'static str> {
        // It has a task of its own, so that a call that has come is made even if the link then ends.
        let (calls, queue) = mpsc::channel(CALLS_QUEUE);
        tokio::spawn(self.clone().make_calls(server.clone(), queue));
        let (mut first, mut bytes, mut work) = (Some(Vec::new()), 0, Duration::ZERO);
        loop {
            let next = async {
                self.writer.drained_to(BACKLOG_LIMIT).await;
                reader.next().await
            };
            let Ok(line) = timeout(silence_limit, next).await else {
                return Some("it stopped answering");
            };
            let Line::Whole(line) = line? else { return Some("it sent a message past the limit") };
            let began = Instant::now();
            match (serde_json::from_slice(&line), &mut first) {
                (Err(_), _) => {}
                (Ok(FromHost::Session { sent, snapshot }), Some(first)) => {
                    bytes += line.len();
                    if bytes > FIRST_BYTES_LIMIT {
                        return Some("it sent more sessions than the limit");
                    }
                    first.push((*snapshot, sent));
                }
                (Ok(FromHost::Session { sent, snapshot }), None) => {
                    server.update(|it, context| it.copy(self.names(), (*snapshot, sent), context));
                }
                (Ok(FromHost::Gone { id }), _) => {
                    let gone = identify::key(Kind::Hook, Some(&self.host), id);
                    server.update(|it, context| it.unlink(&self.id, |key| key == gone, context));
                }
                (Ok(FromHost::Checkpoint(number)), _) => {
                    first.take().into_iter().for_each(|all| self.catch_up(server, all));
                    let _ = server.save();
                    self.writer.post(&FromDesktop::Stored(number));
                }
                (Ok(FromHost::Call(call)), _) => calls.send(*call).await.ok()?,
                (Ok(FromHost::Went { number, logins }), _) => {
                    self.asking.lock().1.remove(&number).map(|sender| sender.send(logins));
                }
            }
            work += began.elapsed();
            if work > WORK_SLICE {
                sleep(3 * std::mem::take(&mut work).min(WORK_SLICE * 4)).await;
            }
        }
    }

    /// Takes in what happened while the link was down. If that is much, one banner tells of it.
    fn catch_up(&self, server: &Arc<Server>, all: Vec<(Snapshot, Timestamp)>) {
        server.update(|sessions, context| {
            let keys = BTreeSet::from_iter(
                all.into_iter().filter_map(|it| sessions.copy(self.names(), it, context)),
            );
            sessions.unlink(&self.id, |key| !keys.contains(key), context);
            leave_untold(sessions, context);
        });
        self.set_reachable(server, true);
        server.may_deliver.notify_one();
    }

    async fn make_calls(self: Arc<Self>, server: Arc<Server>, mut queue: mpsc::Receiver<Call>) {
        while let Some(Call { number, caller, action }) = queue.recv().await {
            let (id, caller) = ((self.id.clone(), number), caller.on(Some(self.host.clone())));
            let is_new = {
                let mut made = server.links.calls.lock();
                let is_new = !made.contains(&id);
                made.push_front(id);
                made.truncate(CALLS_REMEMBERED);
                is_new
            };
            let result = match action {
                _ if !is_new || caller.kind == Kind::Hook => None,
                Action::Tool(tool, arguments) => {
                    Some(server.call(tool, arguments, &caller, SocketKind::Remote).await.into())
                }
                Action::MovedOn { has_exited } => {
                    server
                        .update(|sessions, context| sessions.move_on(&caller, has_exited, context));
                    None
                }
            };
            self.writer.post(&FromDesktop::Reply { number, result });
            tokio::task::yield_now().await;
        }
    }

    fn set_reachable(&self, server: &Arc<Server>, is_reachable: bool) {
        // A bridge that has the socket calls the app by itself.
        let bridges_on = Some(self.host.as_str()).filter(|host| *host == self.id);
        server.update(|it, context| it.set_reachable(&self.id, bridges_on, is_reachable, context));
        server.redraw.send_replace(());
    }

    fn names(&self) -> (&str, &str) {
        (&self.id, &self.host)
    }
}
