//! The monitor as the hooks, bridges and commands of its host see it. It stands in for the app.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use rmcp::model::{CallToolResult, JsonObject};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::Host;
use crate::delivery::Status;
use crate::ipc::{Hello, PROTOCOL, Request, VERSION};
use crate::mcp::{Handler, Peer};
use crate::model::{Caller, HookEvent, Kind, SocketKind, ToolName};
use crate::remote::messages::{Action, FromHost};
use crate::remote::{LinkList, LinkStatus, refusal};
use crate::tools::{self, Reply, ToolError};
use crate::util::files;
use crate::watching::Owner;

/// A custom command on the desktop has 10 s.
const REPLY_TIMEOUT: Duration = Duration::from_secs(12);
const OUT_OF_REACH: &str = "the person's desktop is out of reach";

pub struct Connection {
    host: Arc<Host>,
    peer_pid: Option<u32>,
    /// Set while a `poke` of this bridge may be listed.
    bridge: Mutex<Option<Caller>>,
}

impl Connection {
    pub fn new(host: Arc<Host>, peer_pid: Option<u32>) -> Self {
        Self { host, peer_pid, bridge: Mutex::default() }
    }

    fn caller(&self, peer: Peer) -> Caller {
        let info = peer.caller.unwrap_or_default();
        info.sent_by(self.peer_pid, SocketKind::Local).validate(SocketKind::Local)
    }

    async fn pass_on(
        &self,
        tool: ToolName,
        arguments: JsonObject,
        caller: Caller,
    ) -> Result<CallToolResult, Reply> {
        let Host { outbox, desktops, bridges, .. } = &*self.host;
        let is_poke = tool == ToolName::Poke;
        let arguments = if is_poke { tools::masked_poke(arguments)? } else { arguments };
        let (call, result) =
            outbox.lock().begin(caller.for_desktop(), Action::Tool(tool, arguments));
        // A sound would mean nothing later.
        let kept = is_poke.then(|| outbox.lock().keep(call.clone()));
        if is_poke && caller.kind == Kind::Bridge {
            bridges.lock().insert(caller.id(), caller.location.clone());
            *self.bridge.lock() = Some(caller);
        }
        desktops.post(&FromHost::Call(call.into()));
        if desktops.is_connected()
            && let Ok(Ok(result)) = timeout(REPLY_TIMEOUT, result).await
        {
            return Ok(result);
        }
        Err(match kept {
            Some(Ok(())) => Reply::new(
                Status::Suppressed,
                format!(
                    "Not shown yet: {OUT_OF_REACH}. It is kept, and shows once the link is back."
                ),
            ),
            Some(Err(error)) => Reply::new(
                Status::Failed,
                format!(
                    "The notification failed: {OUT_OF_REACH}, and it cannot be kept: {}.",
                    files::cause(&error)
                ),
            ),
            None => Reply::new(Status::Failed, format!("No sound was confirmed: {OUT_OF_REACH}.")),
        })
    }

    fn move_on(&self, has_exited: bool) {
        let Some(bridge) = self.bridge.lock().take() else { return };
        self.host.bridges.lock().remove(&bridge.id());
        self.host.changes.send_replace(());
        let mut outbox = self.host.outbox.lock();
        let (call, _) = outbox.begin(bridge.for_desktop(), Action::MovedOn { has_exited });
        let _ = outbox.keep(call.clone());
        self.host.desktops.post(&FromHost::Call(call.into()));
    }
}

/// A bridge that is killed cannot say so.
impl Drop for Connection {
    fn drop(&mut self) {
        self.move_on(true);
    }
}

#[async_trait]
impl Handler for Connection {
    fn tools(&self) -> Vec<ToolName> {
        ToolName::ALL.iter().copied().filter(|tool| tool.is_alert()).collect()
    }

    async fn call(&self, tool: ToolName, arguments: JsonObject, peer: Peer) -> CallToolResult {
        let result = match tool.is_alert() {
            true => self.pass_on(tool, arguments, self.caller(peer)).await,
            false => Err(refusal(tool).into()),
        };
        result.unwrap_or_else(|reply| reply.into_result(tool))
    }

    async fn request(&self, request: Request, peer: Peer) -> Result<Value, ToolError> {
        let host = &self.host;
        match request {
            Request::Hello {} => {
                return Ok(json!(Hello {
                    version: VERSION.into(),
                    remote: true,
                    protocol: PROTOCOL
                }));
            }
            Request::Links {} => {
                let link =
                    LinkStatus { connected: host.desktops.is_connected(), ..LinkStatus::default() };
                return Ok(json!(LinkList { links: vec![link] }));
            }
            Request::Hook { event, details } => {
                let (caller, kind, details) =
                    (self.caller(peer), event.bounded(), details.bounded(true));
                let event = host.runner.on_our_clock(HookEvent { caller, kind, details });
                host.update(|sessions, context| sessions.hook(event, context));
                let _ = host.runner.save();
                if host.socket.is_some() {
                    host.desktops.wait_until_stored().await;
                }
            }
            Request::MovedOn { has_exited } => self.move_on(has_exited),
            Request::Quit {} => host.quit.notify_one(),
            _ => return Err(crate::remote::ALERTS_ONLY.into()),
        }
        Ok(json!({}))
    }
}
