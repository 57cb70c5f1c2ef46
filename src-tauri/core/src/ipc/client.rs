//! The connection to the app: MCP without a handshake, so that a call costs one round trip.
//!
//! rmcp's client cannot say whether a failed request was ever sent, and that decides between
//! delivering an alert here and showing it twice.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{CallToolResult, JsonObject};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::lines::{Line, Reader, Writer};
use super::{CALLER_KEY, Hello, PROTOCOL, PROTOCOL_KEY, Request, VERSION};
use crate::model::{CallerInfo, SocketKind, ToolName};
use crate::os::socket::{self, Address};
use crate::util::files;

/// The largest note, 32 MiB, with every byte escaped as six.
const REPLY_LIMIT: usize = 193 << 20;
/// After this much silence the app is asked if it lives, and it gets as long again to say so.
const TIMEOUT: Duration = Duration::from_secs(2);
const STALLED_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum IpcError {
    /// The request was never sent.
    #[error("{}", files::cause(.0))]
    Unreachable(io::Error),
    #[error("The Deskpoke app went away during the call, so the outcome is unknown.")]
    Lost,
    #[error("The Deskpoke app does not answer, so the outcome is unknown. Restart deskpoke-tray.")]
    Silent,
    /// The call was never sent.
    #[error(
        "The Deskpoke app is of another release than this program. Install the same on both \
         sides, run `deskpoke quit`, and start deskpoke-tray again."
    )]
    OtherRelease,
    #[error("{0}")]
    Refused(String),
}

/// Connects on the first request, and again after the app restarts.
pub struct Client {
    target: Target,
    connection: tokio::sync::Mutex<Option<Arc<Connection>>>,
}

enum Target {
    /// Of this user's app or monitor.
    Own(Address),
    Chosen(PathBuf),
}

type Pending = HashMap<u64, oneshot::Sender<Response>>;

struct Connection {
    writer: Writer,
    /// `None` once the app has hung up.
    pending: Arc<Mutex<Option<Pending>>>,
    last_id: AtomicU64,
    /// How many have come, to any request.
    answers: Arc<AtomicU64>,
    is_stalled: AtomicBool,
    is_same_protocol: AtomicBool,
}

#[derive(serde::Deserialize)]
struct Response {
    id: u64,
    result: Option<Box<RawValue>>,
    error: Option<rmcp::ErrorData>,
}

impl Client {
    pub fn new(address: &Address) -> Self {
        socket::chosen().map_or_else(|| Self::to_own_app(address), Self::to)
    }

    pub fn to(socket: PathBuf) -> Self {
        Self { target: Target::Chosen(socket), connection: Default::default() }
    }

    /// Whatever `DESKPOKE_SOCKET` says.
    pub fn to_own_app(address: &Address) -> Self {
        Self { target: Target::Own(address.clone()), connection: Default::default() }
    }

    /// Whether `DESKPOKE_SOCKET` names the app, in which case nothing else may stand in for it.
    pub fn is_chosen(&self) -> bool {
        matches!(self.target, Target::Chosen(_))
    }

    pub fn path(&self) -> PathBuf {
        match &self.target {
            Target::Own(address) => address.socket(SocketKind::Local),
            Target::Chosen(socket) => socket.clone(),
        }
    }

    /// Says what an error means, and the way out.
    pub fn explain(&self, error: &IpcError) -> String {
        match error {
            IpcError::Unreachable(cause) if self.is_chosen() => format!(
                "The Deskpoke app is unreachable at DESKPOKE_SOCKET ({}): {}. Check that it runs and \
                 that the tunnel is up; `deskpoke doctor` says more.",
                self.path().display(),
                files::cause(cause),
            ),
            IpcError::Unreachable(_) => {
                "The Deskpoke app is not running. Start deskpoke-tray.".into()
            }
            error => error.to_string(),
        }
    }

    pub async fn call(
        &self,
        tool: ToolName,
        arguments: &JsonObject,
        caller: &CallerInfo,
    ) -> Result<CallToolResult, IpcError> {
        self.check_protocol().await.map_err(|error| match error {
            IpcError::Silent => unanswered(),
            IpcError::Lost => IpcError::Unreachable(ErrorKind::BrokenPipe.into()),
            error => error,
        })?;
        self.send("tools/call", json!({"name": tool, "arguments": arguments}), Some(caller)).await
    }

    /// Asks once on each connection.
    async fn check_protocol(&self) -> Result<(), IpcError> {
        if self.connected().await?.is_same_protocol.load(Relaxed) {
            return Ok(());
        }
        let hello: Hello = self.send("deskpoke/hello", json!({}), None).await?;
        let is_same = hello.protocol == PROTOCOL;
        self.connected().await?.is_same_protocol.store(is_same, Relaxed);
        if is_same { Ok(()) } else { Err(IpcError::OtherRelease) }
    }

    pub async fn request<T: DeserializeOwned>(
        &self,
        request: Request,
        caller: Option<&CallerInfo>,
    ) -> Result<T, IpcError> {
        // A hook cannot spare the time, and an app that does not know its event refuses it.
        if !matches!(request, Request::Hello {} | Request::Quit {} | Request::Hook { .. }) {
            self.check_protocol().await?;
        }
        let mut request = json!(request);
        let params = request["params"].take();
        self.send(request["method"].as_str().unwrap_or_default(), params, caller).await
    }

    /// Returns when the status may have changed. Does not ask meanwhile whether the app lives,
    /// since that would wake it.
    pub async fn wait_for_change(&self) -> Result<(), IpcError> {
        let params = with_meta(json!({}), None);
        let response = self.connected().await?.exchange("deskpoke/wait", &params).await?;
        response.error.map_or(Ok(()), |error| Err(IpcError::Refused(error.message.into_owned())))
    }

    async fn send<T: DeserializeOwned>(
        &self,
        method: &str,
        params: Value,
        caller: Option<&CallerInfo>,
    ) -> Result<T, IpcError> {
        let params = with_meta(params, caller);
        let response = match self.connected().await?.watched(method, &params).await {
            // The app was restarted, and this was the first sign of it.
            Err(IpcError::Unreachable(error)) if error.kind() != ErrorKind::TimedOut => {
                self.connected().await?.watched(method, &params).await
            }
            response => response,
        }?;
        if let Some(error) = response.error {
            return Err(IpcError::Refused(error.message.into_owned()));
        }
        let result = response.result.and_then(|result| serde_json::from_str(result.get()).ok());
        result.ok_or(IpcError::Refused(
            "The app's answer is unreadable. Restart deskpoke-tray.".into(),
        ))
    }

    async fn connected(&self) -> Result<Arc<Connection>, IpcError> {
        let mut slot = self.connection.lock().await;
        if let Some(connection) = slot.as_ref().filter(|it| it.pending.lock().is_some()) {
            return Ok(connection.clone());
        }
        let stream = timeout(TIMEOUT, socket::connect(&self.path())).await;
        let stream =
            stream.unwrap_or_else(|late| Err(late.into())).map_err(IpcError::Unreachable)?;
        Ok(slot.insert(Arc::new(Connection::new(stream))).clone())
    }
}

impl Connection {
    fn new(stream: socket::Stream) -> Self {
        let (input, output) = tokio::io::split(stream);
        let pending = Arc::new(Mutex::new(Some(Pending::new())));
        let answers = Arc::new(AtomicU64::new(0));
        let (shared, counted) = (pending.clone(), answers.clone());
        tokio::spawn(async move {
            let mut reader = Reader::new(input, REPLY_LIMIT);
            while let Some(Line::Whole(line)) = reader.next().await {
                let Ok(response) = serde_json::from_slice::<Response>(&line) else { continue };
                counted.fetch_add(1, Relaxed);
                if let Some(reply_to) =
                    shared.lock().as_mut().and_then(|it| it.remove(&response.id))
                {
                    let _ = reply_to.send(response);
                }
            }
            *shared.lock() = None;
        });
        Self {
            writer: Writer::new(output),
            pending,
            last_id: 0.into(),
            answers,
            is_stalled: false.into(),
            is_same_protocol: false.into(),
        }
    }

    /// A call may take long, as a sound does, but only while the app shows signs of life.
    async fn watched(&self, method: &str, params: &Value) -> Result<Response, IpcError> {
        if self.is_stalled.load(Relaxed) && !self.answers_within(STALLED_TIMEOUT).await {
            return Err(unanswered());
        }
        let stall = async {
            sleep(TIMEOUT).await;
            while self.answers_within(TIMEOUT).await {
                sleep(TIMEOUT).await;
            }
        };
        tokio::select! {
            biased;
            response = self.exchange(method, params) => response,
            () = stall => Err(IpcError::Silent),
        }
    }

    /// Any answer counts, since the question may wait behind a backlog of calls.
    async fn answers_within(&self, limit: Duration) -> bool {
        let (hello, before) = (with_meta(json!({}), None), self.answers.load(Relaxed));
        let answers = timeout(limit, self.exchange("deskpoke/hello", &hello)).await.is_ok()
            || self.answers.load(Relaxed) > before;
        self.is_stalled.store(!answers, Relaxed);
        answers
    }

    async fn exchange(&self, method: &str, params: &Value) -> Result<Response, IpcError> {
        #[derive(Serialize)]
        struct Request<'a> {
            jsonrpc: &'static str,
            id: u64,
            method: &'a str,
            params: &'a Value,
        }
        let id = self.last_id.fetch_add(1, Relaxed) + 1;
        let (reply_to, response) = oneshot::channel();
        let hung_up = || IpcError::Unreachable(ErrorKind::BrokenPipe.into());
        self.pending.lock().as_mut().ok_or_else(hung_up)?.insert(id, reply_to);
        let _cancel = CancelOnDrop { connection: self, id };
        if let Err(error) = self.writer.send(&Request { jsonrpc: "2.0", id, method, params }).await
        {
            *self.pending.lock() = None;
            return Err(IpcError::Unreachable(error));
        }
        response.await.map_err(|_| IpcError::Lost)
    }
}

/// Tells the app when nobody waits for an answer any more, so that it stops the work.
struct CancelOnDrop<'a> {
    connection: &'a Connection,
    id: u64,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let Connection { pending, writer, .. } = self.connection;
        if pending.lock().as_mut().and_then(|pending| pending.remove(&self.id)).is_some() {
            let params = json!({"requestId": self.id});
            writer.post(
                &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}),
            );
        }
    }
}

fn unanswered() -> IpcError {
    IpcError::Unreachable(io::Error::new(ErrorKind::TimedOut, "it does not answer"))
}

fn with_meta(mut params: Value, caller: Option<&CallerInfo>) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "deskpoke", "version": VERSION},
        "io.modelcontextprotocol/clientCapabilities": {},
        CALLER_KEY: caller,
        PROTOCOL_KEY: PROTOCOL,
    });
    params
}
