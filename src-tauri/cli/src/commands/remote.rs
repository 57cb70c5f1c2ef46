//! `deskpoke remote`: the links to other hosts.

use std::path::PathBuf;
use std::time::Duration;

use deskpoke_core::config::Remote;
use deskpoke_core::ipc::{IpcError, Request};
use deskpoke_core::remote::install::{self, PROGRAM};
use deskpoke_core::remote::{LinkList, LinkStatus};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::arguments::RemoteCommand;
use crate::context::Context;
use crate::output::{self, Output};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(50);

pub async fn run(context: &Context, command: RemoteCommand) -> Output {
    match command {
        RemoteCommand::Add { name, bridge, command } => add(context, name, bridge, &command).await,
        RemoteCommand::List { json } => list(context, json).await,
        RemoteCommand::Remove { name } => remove(context, &name).await,
    }
}

async fn add(
    context: &Context,
    name: String,
    bridge: Option<PathBuf>,
    command: &[String],
) -> Output {
    let bridge =
        bridge.map(|file| std::path::absolute(&file).unwrap_or(file).display().to_string());
    let remote = Remote::new(name.clone(), Remote::command_of(command), bridge);
    let remote = remote.map_err(|why| format!("The link was not added: {why}."))?;
    let plan = install::plan(&context.config, &remote).await?;
    let steps = format!(
        "  - copy {} to {PROGRAM} on {name} ({})\n  - run `deskpoke setup` there, for each agent that is installed\n  \
         - store the link in {}",
        plan.bridge.display(),
        plan.system,
        context.config.load().file.display(),
    );
    if context.shared.dry_run {
        return Ok(format!("Dry run: would\n{steps}"));
    }
    eprintln!("This will\n{steps}");
    if !output::confirm() {
        return Err("Nothing was changed.".into());
    }
    let said = install::add(&context.config, &plan).await?;
    println!("{said}\n");
    if context.app.request::<IgnoredAny>(Request::Reload {}, None).await.is_err() {
        return Ok(format!("Added {name}. It connects once the app runs: start deskpoke-tray."));
    }
    let mut error = None;
    let connected = async {
        loop {
            match links(context).await.into_iter().find(|link| link.name == name) {
                Some(LinkStatus { connected: true, .. }) => return,
                link => error = link.and_then(|link| link.error),
            }
            sleep(POLL).await;
        }
    };
    match timeout(CONNECT_TIMEOUT, connected).await {
        Ok(()) => Ok(format!("{name} is connected.")),
        Err(_) => Err(format!(
            "Added {name}, but the app has not connected to it. {}",
            error.unwrap_or("`deskpoke doctor` says more.".into())
        )),
    }
}

async fn list(context: &Context, as_json: bool) -> Output {
    let links = links(context).await;
    if as_json {
        return Ok(format!("{:#}", json!(links)));
    }
    let width = links.iter().map(|link| link.name.chars().count()).max().unwrap_or_default();
    let line =
        |LinkStatus { name, connected, version, error }: &LinkStatus| match (connected, error) {
            (true, _) => format!(
                "{name:width$}  connected, version {}",
                version.as_deref().unwrap_or("unknown")
            ),
            (false, Some(error)) => format!("{name:width$}  not connected. {error}"),
            (false, None) => format!("{name:width$}  connecting"),
        };
    Ok(match links.is_empty() {
        true => "No host is linked. `deskpoke remote add NAME` links one.".into(),
        false => Vec::from_iter(links.iter().map(line)).join("\n"),
    })
}

async fn remove(context: &Context, name: &str) -> Output {
    if context.shared.dry_run {
        install::find(&context.config, name)?;
        return Ok(format!(
            "Dry run: would remove the link to {name}, and {PROGRAM} and its entries there."
        ));
    }
    let remote = install::forget(&context.config, name)?;
    let _ = context.app.request::<IgnoredAny>(Request::Reload {}, None).await;
    Ok(install::uninstall(&remote).await)
}

/// Those of this command's config, as the app knows them.
async fn links(context: &Context) -> Vec<LinkStatus> {
    let known: Result<LinkList, IpcError> = context.app.request(Request::Links {}, None).await;
    let status = |remote: &Remote| {
        let found = known.iter().flat_map(|list| &list.links).find(|link| link.name == remote.name);
        found.cloned().unwrap_or_else(|| LinkStatus {
            name: remote.name.clone(),
            error: known.as_ref().err().map(|error| context.app.explain(error)),
            ..LinkStatus::default()
        })
    };
    context.config.load().config.remotes.iter().map(status).collect()
}
