//! Keeps the link to each host in the config up, and takes those that come through the socket.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::link::Link;
use super::state::Server;
use crate::config::Remote;
use crate::health::Check;
use crate::identify::short_name;
use crate::ipc::PROTOCOL;
use crate::ipc::lines::{Line, Reader};
use crate::model::{Alert, AlertKind, Level, Process};
use crate::remote::messages::{HEARTBEAT, Hello, MESSAGE_LIMIT};
use crate::remote::{LinkError, LinkStatus, install};
use crate::util::text;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// Hosts lock out those who fail to log in more often.
const REFUSED_RETRY: Duration = Duration::from_secs(300);
/// A link that ends sooner has not really worked.
const STEADY: Duration = Duration::from_secs(5);
/// A process closes its sockets before it is gone.
const EXIT_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Links {
    /// By their ids.
    pub open: Mutex<HashMap<String, Arc<Link>>>,
    /// The latest calls, each with its link's id, since one that got no answer comes again.
    pub calls: Mutex<VecDeque<(String, u64)>>,
    /// A link that has failed may work now.
    pub retry: Notify,
    /// The last version and error of those in the config.
    known: Mutex<BTreeMap<String, LinkStatus>>,
}

impl Server {
    pub fn links(&self) -> Vec<LinkStatus> {
        let status = |remote: &Remote| {
            let (name, known) =
                (remote.name.clone(), self.links.known.lock().get(&remote.name).cloned());
            let connected = self.links.open.lock().contains_key(&name);
            LinkStatus { name, connected, ..known.unwrap_or_default() }
        };
        self.config.load().config.remotes.iter().map(status).collect()
    }

    pub(super) fn link_checks(&self) -> Vec<Check> {
        let check = |LinkStatus { name, connected, version, error }| match connected {
            true => Check::ok(
                "link",
                format!("{name} is connected, version {}", version.unwrap_or_default()),
            ),
            false => Check::warning(
                "link",
                format!("{name} is not connected, so its agents are not heard"),
                error.unwrap_or("The app is still trying.".into()),
            ),
        };
        self.links().into_iter().map(check).collect()
    }

    /// A host on the socket names itself, and must not pass for one in the config.
    pub(super) fn name_on_socket(&self, claimed: &str) -> String {
        let name =
            Some(short_name(claimed)).filter(|it| !it.is_empty()).unwrap_or("another host".into());
        let remotes = &self.config.load().config.remotes;
        match remotes.iter().any(|remote| remote.name.eq_ignore_ascii_case(&name)) {
            true => format!("{} (socket)", text::shorten(&name, 50)),
            false => name,
        }
    }

    fn note_link(&self, name: &str, change: impl FnOnce(&mut LinkStatus)) {
        change(self.links.known.lock().entry(name.into()).or_default());
        self.redraw.send_replace(());
    }
}

pub async fn run(server: Arc<Server>) {
    let (mut changes, mut tasks) =
        (server.changes(), HashMap::<String, (Remote, JoinSet<()>)>::new());
    let mut last = None;
    loop {
        let settings = server.config.load();
        let remotes = &settings.config.remotes;
        if last.as_ref() != Some(remotes) {
            last = Some(remotes.clone());
            tasks.retain(|_, (remote, _)| remotes.contains(remote));
            server.links.known.lock().retain(|name, _| tasks.contains_key(name));
            let is_removed =
                |link: &str| !link.contains(' ') && remotes.iter().all(|it| it.name != link);
            // A broken file does not say which links the person has removed.
            if settings.fault.is_none() {
                server.update(|sessions, context| sessions.forget_links(is_removed, context));
            }
            for remote in remotes {
                tasks.entry(remote.name.clone()).or_insert_with(|| {
                    (remote.clone(), JoinSet::from_iter([keep_up(server.clone(), remote.clone())]))
                });
            }
        }
        if changes.changed().await.is_err() {
            return;
        }
    }
}

async fn keep_up(server: Arc<Server>, remote: Remote) {
    let (mut wait, mut may_renew, mut told) = (FIRST_RETRY, true, None);
    loop {
        let (began, retry) = (Instant::now(), server.links.retry.notified());
        let error = match connect(&server, &remote, &mut may_renew).await {
            Ok(None) => continue,
            Ok(Some(why)) => {
                (wait, told) =
                    if began.elapsed() > STEADY { (FIRST_RETRY, None) } else { (wait, told) };
                LinkError::OutOfReach(format!(
                    "The link to {} ended: {why}. The app keeps trying.",
                    remote.name
                ))
            }
            Err(error) => error,
        };
        server.note_link(&remote.name, |it| it.error = Some(error.to_string()));
        if let LinkError::Refused(why) = &error {
            wait = REFUSED_RETRY;
            // Or its agents would go unheard, and nobody would know.
            if told.replace(why.clone()).as_ref() != Some(why) {
                let text = format!("The agents on {} are not heard. {why}", remote.name);
                let _ = server.tell(Alert::own(AlertKind::Notice, &text, Level::Warning)).await;
            }
        }
        wait = match timeout(wait, retry).await {
            Ok(()) => FIRST_RETRY,
            Err(_) => (2 * wait).min(LONGEST_RETRY),
        };
    }
}

/// Gives why the link ended, or `None` after the host's program was renewed. That is done once in
/// a run of the app, so that two desktops with different builds do not take turns at it for ever.
async fn connect(
    server: &Arc<Server>,
    remote: &Remote,
    may_renew: &mut bool,
) -> Result<Option<String>, LinkError> {
    let name = &remote.name;
    let (mut shell, hello, plan) = install::connect(remote).await?;
    server.note_link(name, |it| it.version = Some(text::one_line(&hello.version, 40)));
    let is_same_host = |link: &&Arc<Link>| link.run == hello.run && link.id != *name;
    if let Some(other) = server.links.open.lock().values().find(is_same_host) {
        return Err(LinkError::Refused(format!(
            "{name} is the same host as {}. Take one of them out of `remotes` in the config.",
            other.host
        )));
    }
    if hello.protocol > PROTOCOL {
        return Err(LinkError::Refused(format!(
            "{name} has a later Deskpoke than this desktop. Upgrade it here."
        )));
    }
    if let Some(plan) = plan.filter(|plan| *may_renew && plan.is_needed(&hello)) {
        let copied = plan.copy(false, || Ok(())).await;
        *may_renew = matches!(copied, Err(LinkError::OutOfReach(_)));
        match copied {
            Ok(_) => return Ok(None),
            Err(error) if hello.protocol != PROTOCOL => {
                *may_renew = true;
                return Err(error);
            }
            Err(error) => tracing::warn!("could not renew the program on {name}: {error}"),
        }
    }
    let Some(input) = shell.input.take().filter(|_| hello.protocol == PROTOCOL) else {
        return Err(LinkError::Refused(format!(
            "{name} has an earlier Deskpoke than this desktop. Add the link again, with --bridge if need be."
        )));
    };
    server.note_link(name, |it| it.error = None);
    let link = Link::new(name.clone(), name.clone(), hello.run, remote.words(), input);
    Ok(Some(match link.serve(server, &mut shell.output, HEARTBEAT * 8 / 3).await {
        Some(why) => why.into(),
        None => shell.last_words().await,
    }))
}

/// A monitor has connected through `DESKPOKE_SOCKET`.
pub async fn serve_socket(
    server: &Arc<Server>,
    peer: Option<Process>,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Send + Unpin + 'static,
) {
    let mut reader = Reader::new(input, MESSAGE_LIMIT);
    let Some(Line::Whole(line)) = reader.next().await else { return };
    let Some(hello) = Hello::read(&line).filter(|hello| hello.protocol == PROTOCOL) else { return };
    let (id, host) = (format!("socket {:016x}", hello.monitor), server.name_on_socket(&hello.host));
    // The monitor notices if this link hangs, and connects again.
    let link = Link::new(id, host, hello.run, vec!["ssh".into(), short_name(&hello.host)], output);
    let in_container = peer.filter(|peer| peer.has_own_pid_namespace());
    link.serve(server, &mut reader, Duration::MAX).await;
    // A monitor that has gone with its container will not be back, and nor will its agents.
    let Some(monitor) = in_container else { return };
    sleep(EXIT_TIME).await;
    if !monitor.is_alive() && !server.links.open.lock().contains_key(&link.id) {
        server.update(|sessions, context| sessions.unlink(&link.id, |_| true, context));
    }
}
