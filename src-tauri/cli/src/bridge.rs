//! `deskpoke mcp`: an MCP server of its own, which outlives the app's start, restart and upgrade.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{env, path};

use async_trait::async_trait;
use deskpoke_core::agents::AGENTS;
use deskpoke_core::ipc::Request;
use deskpoke_core::mcp::{self, Handler, Peer};
use deskpoke_core::model::{CallerInfo, Origin, ToolName};
use deskpoke_core::paths::expand_tilde;
use deskpoke_core::setup::last_seen::{self, Channel};
use deskpoke_core::tools::Project;
use futures_util::future::join;
use rmcp::model::{CallToolResult, JsonObject};
use serde::de::IgnoredAny;

use crate::context::Context;
use crate::stdio;

const FAREWELL_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone)]
struct Bridge(Arc<State>);

struct State {
    context: Context,
    project: Project,
    /// Taken at the start, while the processes that launched us are sure to be there.
    caller: CallerInfo,
    may_have_row: AtomicBool,
}

pub async fn serve(context: Context, project_flag: Option<OsString>) -> ExitCode {
    let project = Project {
        folder: project_folder(project_flag, &context.paths.home),
        paths: context.paths.clone(),
    };
    let bridge = Bridge(Arc::new(State {
        context,
        project,
        caller: CallerInfo::bridge(),
        may_have_row: false.into(),
    }));
    let (input, output, _restore) = stdio::open();
    mcp::serve(Box::new(bridge.clone()), input, output).await;
    bridge.0.move_on(true).await;
    ExitCode::SUCCESS
}

fn project_folder(flag: Option<OsString>, home: &Path) -> PathBuf {
    // With no workspace open, an editor passes its variable unexpanded.
    let is_path = |path: &OsString| !path.is_empty() && !path.to_string_lossy().starts_with("${");
    let named = flag.filter(is_path).or_else(|| env::var_os("CLAUDE_PROJECT_DIR").filter(is_path));
    let folder = expand_tilde(Path::new(&named.unwrap_or(".".into())), home);
    let folder = path::absolute(folder).unwrap_or_else(|_| "/".into());
    // A path that ends in `..` has no name to call the project by.
    if folder.ends_with("..") { folder.canonicalize().unwrap_or(folder) } else { folder }
}

impl State {
    fn caller(&self, client: &str) -> CallerInfo {
        CallerInfo { origin: Origin::of(client, &self.project.folder), ..self.caller.clone() }
    }

    /// Clears this bridge's row after a step that the app does not see.
    async fn move_on(&self, has_exited: bool) {
        if self.may_have_row.swap(false, Relaxed) {
            let caller = self.caller("");
            let Context { app, monitor, .. } = &self.context;
            let [to_app, to_monitor] = [app, &monitor.client]
                .map(|it| it.request::<IgnoredAny>(Request::MovedOn { has_exited }, Some(&caller)));
            let _ = tokio::time::timeout(FAREWELL_TIMEOUT, join(to_app, to_monitor)).await;
        }
    }
}

#[async_trait]
impl Handler for Bridge {
    fn message_limit(&self) -> usize {
        mcp::MESSAGE_LIMIT
    }

    fn tools(&self) -> Vec<ToolName> {
        self.0.context.config.load().config.offered_tools()
    }

    async fn call(&self, tool: ToolName, arguments: JsonObject, peer: Peer) -> CallToolResult {
        let State { context, project, may_have_row, .. } = &*self.0;
        let settings = context.config.load();
        if tool.is_for_project() {
            self.0.move_on(false).await;
        } else {
            may_have_row
                .store(tool == ToolName::Poke && context.forwards(|| settings.clone()), Relaxed);
        }
        let mut caller = self.0.caller(&peer.client);
        let client = AGENTS.iter().find(|client| client.label == caller.origin.agent);
        caller.hook_session = client.zip(peer.session).map(|(it, id)| format!("{} {id}", it.id));
        let result = context.call(tool, arguments, caller, Some(project), &settings).await;
        if let Some(client) = client {
            last_seen::mark(&context.paths, client, Channel::Tool);
        }
        result
    }
}
