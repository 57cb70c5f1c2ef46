//! The MCP server that the bridge and the app share.

use std::panic::AssertUnwindSafe;

use async_trait::async_trait;
use futures_util::FutureExt;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult,
    ErrorCode, Implementation, InitializeResult, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};

use super::FORWARDED_LIMIT;
use super::transport::Transport;
use crate::ipc::lines::{Reader, Writer};
use crate::ipc::{CALLER_KEY, IpcError, PROTOCOL, PROTOCOL_KEY, Request, VERSION};
use crate::model::{CallerInfo, ToolName};
use crate::tools::{self, INSTRUCTIONS, PANICKED, Reply, ToolError};
use crate::util::text;

/// Answers the requests: the bridge has one, as do the app and a host's monitor.
#[async_trait]
pub trait Handler: Send + Sync + 'static {
    fn message_limit(&self) -> usize {
        FORWARDED_LIMIT
    }

    fn tools(&self) -> Vec<ToolName>;

    /// Dropped if the client cancels.
    async fn call(&self, tool: ToolName, arguments: JsonObject, peer: Peer) -> CallToolResult;

    /// One of our own programs has called with another version of the protocol.
    fn note_other_release(&self, _: &Peer, _protocol: u32) {}

    async fn request(&self, _: Request, _: Peer) -> Result<Value, ToolError> {
        Err("Only the app takes this request.".into())
    }
}

pub struct Peer {
    /// The name that the MCP client gave.
    pub client: String,
    /// Present if the client is one of our own programs.
    pub caller: Option<CallerInfo>,
    /// The session id of the agent's hooks, which Codex sends with each call.
    pub session: Option<String>,
}

/// Serves one client until it hangs up. It is not generic, since each copy of rmcp's server is large.
pub async fn serve(
    handler: Box<dyn Handler>,
    input: Box<dyn AsyncRead + Send + Unpin>,
    output: Box<dyn AsyncWrite + Send + Unpin>,
) {
    let writer = Writer::new(output);
    let transport =
        Transport { reader: Reader::new(input, handler.message_limit()), writer: writer.clone() };
    if let Ok(running) = Server(handler).serve(transport).await {
        let _ = running.waiting().await;
    }
    // A refusal may still be on its way, if the client hung up before its first request.
    let _ = tokio::time::timeout(std::time::Duration::from_millis(100), writer.drained_to(0)).await;
}

struct Server(Box<dyn Handler>);

impl Server {
    /// Also tells the handler. Any other MCP client names no caller.
    fn is_other_release(&self, context: &RequestContext<RoleServer>) -> bool {
        let protocol = context.meta.get(PROTOCOL_KEY).and_then(|it| u32::deserialize(it).ok());
        let is_other = context.meta.contains_key(CALLER_KEY) && protocol != Some(PROTOCOL);
        if is_other {
            self.0.note_other_release(&peer(context), protocol.unwrap_or(0));
        }
        is_other
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("deskpoke", VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.0.tools().into_iter().map(tools::definition).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool: ToolName = request.name.parse().map_err(|choices| {
            tracing::warn!("refused a call of an unknown tool");
            ErrorData::invalid_params(format!("Unknown tool: {choices}."), None)
        })?;
        self.is_other_release(&context);
        let call = self.0.call(tool, request.arguments.unwrap_or_default(), peer(&context));
        let failed = |why: &str| Reply::from(ToolError::from(why)).into_result(tool);
        // Left to itself, rmcp answers a panic with silence, and only notes a cancellation.
        let result = tokio::select! {
            biased;
            result = AssertUnwindSafe(call).catch_unwind() => result.unwrap_or_else(|_| failed(PANICKED)),
            () = context.ct.cancelled() => {
                tracing::info!("{tool} was cancelled");
                failed("The call was cancelled.")
            }
        };
        Ok(result.into())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let method = text::one_line(&request.method, 80);
        if self.is_other_release(&context)
            && !["deskpoke/hello", "deskpoke/quit"].contains(&&*method)
        {
            return Err(ErrorData::invalid_request(IpcError::OtherRelease.to_string(), None));
        }
        let request = json!({"method": method, "params": request.params.unwrap_or(json!({}))});
        let request = serde_json::from_value(request).map_err(|_| {
            let message = format!("Deskpoke {VERSION} does not know this request: {method}");
            ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None)
        })?;
        let is_endless = matches!(request, Request::Wait {});
        let answer = tokio::select! {
            answer = self.0.request(request, peer(&context)) => answer,
            () = context.ct.cancelled(), if is_endless => Err("The request was cancelled.".into()),
        };
        answer.map(CustomResult).map_err(|ToolError(why)| ErrorData::invalid_request(why, None))
    }
}

/// Where Codex and OpenCode name the session that calls.
const SESSION_KEYS: [&str; 2] = ["sessionId", "ai.opencode/sessionID"];

fn peer(context: &RequestContext<RoleServer>) -> Peer {
    Peer {
        client: context.client_info().map(|client| client.name.clone()).unwrap_or_default(),
        session: SESSION_KEYS.iter().find_map(|key| Some(context.meta.get(*key)?.as_str()?.into())),
        caller: context
            .meta
            .get(CALLER_KEY)
            .and_then(|caller| CallerInfo::deserialize(caller).ok()),
    }
}
