//! The app as an MCP server, on each of its two sockets.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use rmcp::model::{CallToolResult, JsonObject};
use serde_json::{Value, json};
use tokio::io::BufReader;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinHandle;

use super::links;
use super::state::{Server, UiRequest};
use crate::agents;
use crate::health::Checklist;
use crate::ipc;
use crate::ipc::{Hello, Request, StatusReply};
use crate::mcp::{self, Handler, Peer};
use crate::model::{Caller, CallerInfo, HookEvent, Kind, Origin, Process, SocketKind, ToolName};
use crate::os::socket::{self, Listener};
use crate::remote::{self, ALERTS_ONLY, LinkList, messages};
use crate::tools::{self, Reply, ToolContext, ToolError};
use crate::util::files;

const LOCATIONS_LIMIT: usize = 256;
/// Past this many the oldest is closed, and its bridge connects again for its next call.
const REMOTE_CONNECTIONS_LIMIT: usize = 128;

pub async fn serve(server: Arc<Server>, listener: Listener, socket_kind: SocketKind) {
    static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
    let mut remote = VecDeque::<JoinHandle<()>>::new();
    loop {
        match listener.accept().await {
            Ok(stream) => {
                let number = CONNECTIONS.fetch_add(1, Relaxed);
                let peer_pid = socket::peer_pid(&stream);
                let mut changes = server.changes();
                changes.mark_changed();
                let (server, changes) = (server.clone(), changes.into());
                let (input, output) = tokio::io::split(stream);
                let has_direct_client = false.into();
                let connection = Connection {
                    server,
                    socket_kind,
                    number,
                    peer_pid,
                    changes,
                    has_direct_client,
                };
                let task = tokio::spawn(async move {
                    let mut input = BufReader::new(input);
                    match socket_kind == SocketKind::Remote && messages::is_link(&mut input).await {
                        true => {
                            let peer = peer_pid.and_then(Process::with_id);
                            links::serve_socket(&connection.server, peer, input, output).await
                        }
                        false => {
                            mcp::serve(Box::new(connection), Box::new(input), Box::new(output))
                                .await
                        }
                    }
                });
                if socket_kind == SocketKind::Remote {
                    remote.retain(|task| !task.is_finished());
                    remote.push_front(task);
                    for oldest in remote.drain(remote.len().min(REMOTE_CONNECTIONS_LIMIT)..) {
                        oldest.abort();
                        let _ = oldest.await;
                    }
                }
            }
            Err(error) => {
                tracing::warn!("could not accept a connection: {}", files::cause(&error));
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

fn serves(socket_kind: SocketKind, tool: ToolName) -> bool {
    match socket_kind {
        SocketKind::Remote => tool.is_alert(),
        SocketKind::Local => !tool.is_for_project(),
    }
}

impl Server {
    /// `from` is [`SocketKind::Remote`] for a call that has come by a link, too.
    pub(super) async fn call(
        &self,
        tool: ToolName,
        arguments: JsonObject,
        caller: &Caller,
        from: SocketKind,
    ) -> CallToolResult {
        if !serves(from, tool) {
            let refusal = match from {
                SocketKind::Remote => remote::refusal(tool),
                SocketKind::Local => {
                    ToolError(format!("{tool} is served only by `deskpoke mcp`, in the project."))
                }
            };
            tracing::warn!("refused a call: {}", refusal.0);
            return Reply::from(refusal).into_result(tool);
        }
        let settings = self.config.load();
        if let Some(location) = caller.local_location().filter(|_| tool == ToolName::Poke) {
            let mut locations = self.locations.lock();
            locations.retain(|(key, _)| *key != caller.key);
            locations.truncate(LOCATIONS_LIMIT - 1);
            locations.push_front((caller.key.clone(), location));
        }
        let context =
            ToolContext { settings: &settings, runner: &self.runner, caller, project: None };
        let reply = tools::call(tool, arguments, context).await;
        let _ = self.save();
        self.redraw.send_replace(());
        let problem = match from {
            SocketKind::Local => settings.problem(),
            SocketKind::Remote => {
                settings.fault.as_ref().map(|_| "The desktop's config file is broken.".into())
            }
        };
        reply.remarking(problem).into_result(tool)
    }
}

struct Connection {
    server: Arc<Server>,
    socket_kind: SocketKind,
    number: u64,
    peer_pid: Option<u32>,
    changes: Mutex<watch::Receiver<()>>,
    has_direct_client: AtomicBool,
}

impl Connection {
    /// An MCP client that connects by itself has the connection for its session.
    fn caller(&self, peer: Peer) -> Caller {
        let direct = || CallerInfo {
            origin: Origin { agent: agents::label_for(&peer.client), ..Origin::default() },
            ..self.connection()
        };
        self.has_direct_client.fetch_or(peer.caller.is_none(), Relaxed);
        let info = peer.caller.clone().map(|info| info.sent_by(self.peer_pid, self.socket_kind));
        self.validate(info.unwrap_or_else(direct))
    }

    fn validate(&self, mut info: CallerInfo) -> Caller {
        if self.socket_kind == SocketKind::Remote {
            info.origin.host =
                Some(self.server.name_on_socket(&info.origin.host.unwrap_or_default()));
        }
        info.validate(self.socket_kind)
    }

    fn connection(&self) -> CallerInfo {
        let session = format!("connection {} of {}", self.number, std::process::id());
        CallerInfo { kind: Kind::Bridge, session, ..CallerInfo::default() }
    }

    fn move_on(&self, caller: &Caller, has_exited: bool) {
        self.server.update(|sessions, context| sessions.move_on(caller, has_exited, context));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Our own programs say when they exit, since they outlive their connections.
        if self.has_direct_client.load(Relaxed) {
            self.move_on(&self.validate(self.connection()), true);
        }
    }
}

#[async_trait]
impl Handler for Connection {
    fn tools(&self) -> Vec<ToolName> {
        let offered = self.server.config.load().config.offered_tools();
        offered.into_iter().filter(|tool| serves(self.socket_kind, *tool)).collect()
    }

    async fn call(&self, tool: ToolName, arguments: JsonObject, peer: Peer) -> CallToolResult {
        self.server.call(tool, arguments, &self.caller(peer), self.socket_kind).await
    }

    fn note_other_release(&self, peer: &Peer, protocol: u32) {
        let caller = self.validate(peer.caller.clone().unwrap_or_default());
        self.server.note_other_release(caller.origin.host, protocol > ipc::PROTOCOL);
    }

    async fn request(&self, request: Request, peer: Peer) -> Result<Value, ToolError> {
        let (server, remote) = (&self.server, self.socket_kind == SocketKind::Remote);
        if remote && !request.is_open_to_other_hosts() {
            return Err(ALERTS_ONLY.into());
        }
        Ok(match request {
            Request::Hello {} => {
                json!(Hello { version: ipc::VERSION.into(), remote, protocol: ipc::PROTOCOL })
            }
            Request::Status {} => {
                let settings = server.config.load();
                json!(StatusReply {
                    quiet: server.quiet(&settings).await,
                    sessions: server.sessions(&settings)
                })
            }
            Request::Check {} => json!(Checklist { checks: server.checks().await }),
            Request::Links {} => json!(LinkList { links: server.links() }),
            Request::Next {} => json!({"text": server.go_to(None).await?.text}),
            Request::Go { id } => json!({"text": server.go_to(Some(&id)).await?.text}),
            Request::Snooze { id, duration } => json!({"text": server.snooze(&id, duration)?}),
            Request::Wait {} => {
                let _ = self.changes.lock().await.changed().await;
                json!({})
            }
            Request::Reload {} => {
                server.config_changed();
                json!({})
            }
            Request::Quit {} => {
                server.quit().await;
                json!({})
            }
            Request::Clear { id } => json!({"text": server.clear(id.as_deref())?}),
            Request::Hook { event, details } => {
                // Answered before delivery, so that a slow daemon never holds up an agent.
                let caller = self.caller(peer);
                let (kind, details) =
                    (event.bounded(), details.bounded(caller.origin.host.is_none()));
                let event = server.runner.on_our_clock(HookEvent { caller, kind, details });
                server.update(|sessions, context| sessions.hook(event, context));
                let _ = server.save();
                json!({})
            }
            Request::MovedOn { has_exited } => {
                self.move_on(&self.caller(peer), has_exited);
                json!({})
            }
            Request::Click { id } => {
                server.runner.dispatcher.notifier.click(&id);
                json!({})
            }
            Request::Settings {} => {
                server.show(UiRequest::OpenSettings).await?;
                json!({})
            }
            Request::Panel {} => {
                server.show(UiRequest::TogglePanel).await?;
                json!({})
            }
            Request::ClearFinished {} => json!({"text": server.clear_finished()?}),
        })
    }
}
