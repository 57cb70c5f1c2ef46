//! Hands a call to the app, or runs it here if it is the project's or no app runs.

use std::sync::Arc;
use std::time::Duration;

use deskpoke_core::config::{ConfigFile, Flags, Settings};
use deskpoke_core::delivery::{Attempt, Dispatcher, Status};
use deskpoke_core::ipc::{Client, IpcError};
use deskpoke_core::model::{CallerInfo, Role, SocketKind, ToolName};
use deskpoke_core::notifier;
use deskpoke_core::paths::{NoHome, Paths};
use deskpoke_core::remote::MonitorClient;
use deskpoke_core::runner::Runner;
use deskpoke_core::sound::SystemPlayers;
use deskpoke_core::tools::{self, Project, Reply, ToolContext, ToolError};
use deskpoke_core::util::logging::{self, Stderr};
use rmcp::model::{CallToolResult, JsonObject};

use crate::arguments::Shared;

const SECOND_DESKTOP_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Context {
    pub paths: Paths,
    pub config: ConfigFile,
    pub runner: Runner,
    pub app: Client,
    pub monitor: MonitorClient,
    pub shared: Shared,
}

impl Context {
    /// Has no side effect: some clients start a throwaway bridge to probe the protocol.
    pub fn new(shared: &Shared, stderr: Stderr) -> Result<Self, NoHome> {
        let paths = Paths::of_client(shared.config.as_deref())?;
        logging::start(paths.log(), stderr);
        logging::set_verbose(shared.verbose);
        let flags = Flags { dry_run: shared.dry_run, verbose: shared.verbose };
        let dispatcher =
            Dispatcher::new(notifier::native(None), Arc::new(SystemPlayers), Role::OneShot);
        Ok(Self {
            config: ConfigFile::new(paths.clone(), flags),
            runner: Runner::new(dispatcher),
            app: Client::new(&paths.address),
            monitor: MonitorClient::new(&paths.address),
            shared: shared.clone(),
            paths,
        })
    }

    /// Whether a desktop elsewhere has added this machine, and no app runs here.
    pub fn is_linked(&self) -> bool {
        !self.app.is_chosen() && self.monitor.folder().is_some() && !self.paths.address.is_claimed()
    }

    /// Whether another machine's settings decide what is shown.
    pub fn is_remote(&self) -> bool {
        self.app.is_chosen() || self.is_linked()
    }

    /// The two flags are about this process, and the app has settings of its own. So has the app
    /// on another host, which would never learn of a dry run in this host's file.
    /// Only that case asks for the settings, which a hook would have to read for it.
    pub fn forwards(&self, settings: impl FnOnce() -> Arc<Settings>) -> bool {
        let is_dry_here = || self.is_remote() && settings().config.notification.dry_run;
        self.shared.config.is_none() && !self.shared.dry_run && !is_dry_here()
    }

    pub async fn call(
        &self,
        tool: ToolName,
        arguments: JsonObject,
        caller: CallerInfo,
        project: Option<&Project>,
        settings: &Arc<Settings>,
    ) -> CallToolResult {
        if settings.config.offers(tool)
            && !tool.is_for_project()
            && self.forwards(|| settings.clone())
        {
            if !self.app.is_chosen() && self.monitor.folder().is_some() {
                // A linked host may be a desktop too, whose own app then gives the answer.
                let (is_only, call) =
                    (self.is_linked(), Box::pin(self.call_monitor(tool, &arguments, &caller)));
                if is_only {
                    return call.await;
                } else if tool.is_alert() {
                    let _ = tokio::time::timeout(SECOND_DESKTOP_TIMEOUT, call).await;
                }
            }
            match self.app.call(tool, &arguments, &caller).await {
                Ok(result) => {
                    if logging::is_verbose() {
                        tracing::info!(
                            "the app answered {tool}: {:.300}",
                            texts(&result).join(" ")
                        );
                    }
                    return result;
                }
                // The request was never sent, so nothing can be delivered twice.
                Err(IpcError::Unreachable(_) | IpcError::OtherRelease) if !self.app.is_chosen() => {
                }
                Err(error) => {
                    let why = self.record_failure(tool.name(), &caller, &error);
                    return Reply::from(ToolError(why)).into_result(tool);
                }
            }
        }
        let caller = &caller.validate(SocketKind::Local);
        let context = ToolContext { settings, runner: &self.runner, caller, project };
        let reply = Box::pin(tools::call(tool, arguments, context)).await;
        reply.remarking(settings.problem()).into_result(tool)
    }

    async fn call_monitor(
        &self,
        tool: ToolName,
        arguments: &JsonObject,
        caller: &CallerInfo,
    ) -> CallToolResult {
        let call = async {
            self.monitor.start().await?;
            let result = self.monitor.client.call(tool, arguments, caller).await;
            result.map_err(|error| self.record_failure(tool.name(), caller, &error))
        };
        call.await.unwrap_or_else(|why| Reply::from(ToolError(why)).into_result(tool))
    }

    /// The app never saw this attempt, or may not have.
    pub fn record_failure(&self, action: &str, caller: &CallerInfo, error: &IpcError) -> String {
        let why = self.app.explain(error);
        self.runner
            .dispatcher
            .history
            .record(Attempt::new(action, &caller.origin, "", Status::Failed).because(&why));
        why
    }
}

pub fn texts(result: &CallToolResult) -> Vec<&str> {
    result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect()
}
