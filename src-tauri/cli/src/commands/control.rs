//! The commands that do what the tray's menu does.

use std::process::{Child, Command};
use std::time::Duration;

use deskpoke_core::config::{Change, Span};
use deskpoke_core::ipc::{IpcError, Request};
use deskpoke_core::os::child;
use deskpoke_core::util::{files, text};
use jiff::Timestamp;
use serde_json::Value;

use crate::context::Context;
use crate::output::Output;

const START_TIMEOUT: Duration = Duration::from_secs(15);
const QUIT_TIMEOUT: Duration = Duration::from_secs(5);

pub async fn mute(context: &Context, duration: Option<Span>) -> Output {
    let Some(Span(duration)) = duration else {
        return set(context, &Change::mute(true), "mute", "Muted until `deskpoke unmute`.").await;
    };
    let end = Timestamp::now() + duration;
    let until = text::coming_time(end);
    let (would, done) = (format!("mute until {until}"), format!("Muted until {until}."));
    set(context, &Change::mute_until(end), &would, &done).await
}

pub async fn unmute(context: &Context) -> Output {
    set(context, &Change::mute(false), "unmute", "Unmuted.").await
}

async fn set(context: &Context, changes: &[Change], would: &str, done: &str) -> Output {
    if context.shared.dry_run {
        return Ok(format!("Dry run: would {would}."));
    }
    let Context { app, shared, paths, .. } = context;
    if context.is_remote() && shared.config.is_none() && !paths.address.is_claimed() {
        let why = "With a link or DESKPOKE_SOCKET, the desktop's settings decide. Run this there.";
        return Err(why.into());
    }
    context.config.set(changes).map_err(|error| error.to_string())?;
    let Some(fault) = &context.config.load().fault else { return Ok(done.to_owned()) };
    // An app that misses this still obeys at its next alert.
    let _ = app.request::<Value>(Request::Reload {}, None).await;
    Ok(format!("{done} The config file is broken ({fault}), so this lasts only until it is fixed."))
}

pub async fn next(context: &Context) -> Output {
    ask(context, Request::Next {}, "go to the most urgent waiting agent").await
}

pub async fn go(context: &Context, id: String) -> Output {
    let would = format!("go to session {id}");
    ask(context, Request::Go { id }, &would).await
}

pub async fn snooze(context: &Context, id: String, Span(duration): Span) -> Output {
    let would = format!("snooze session {id} for {duration:#}");
    ask(context, Request::Snooze { id, duration }, &would).await
}

/// Returns once the app is gone, so that a script can start it again.
pub async fn quit(context: &Context) -> Output {
    if context.shared.dry_run {
        return Ok("Dry run: would end the app.".into());
    }
    match context.app.request::<Value>(Request::Quit {}, None).await {
        Ok(_) | Err(IpcError::Lost) => {}
        Err(IpcError::Unreachable(_)) if !context.app.is_chosen() => {
            return Ok("The Deskpoke app is not running.".into());
        }
        Err(error) => return Err(context.app.explain(&error)),
    }
    let gone = async {
        while context.app.wait_for_change().await.is_ok() {}
        while !context.app.is_chosen() && context.paths.address.is_claimed() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let stays = |_| "The app is still running. Its window may ask about unsaved changes.".into();
    tokio::time::timeout(QUIT_TIMEOUT, gone).await.map(|()| String::new()).map_err(stays)
}

pub async fn clear(context: &Context, id: Option<String>) -> Output {
    let would = id.as_ref().map_or("clear every row".into(), |id| format!("clear row {id}"));
    ask(context, Request::Clear { id }, &would).await
}

pub async fn clear_finished(context: &Context) -> Output {
    ask(context, Request::ClearFinished {}, "clear the finished turns").await
}

async fn ask(context: &Context, request: Request, would: &str) -> Output {
    if context.shared.dry_run {
        return Ok(format!("Dry run: would {would}."));
    }
    let answer: Value =
        context.app.request(request, None).await.map_err(|error| context.app.explain(&error))?;
    Ok(answer["text"].as_str().unwrap_or_default().to_owned())
}

pub async fn settings(context: &Context) -> Output {
    show(context, || Request::Settings {}, "open the settings window").await
}

pub async fn panel(context: &Context) -> Output {
    show(context, || Request::Panel {}, "show or hide the panel").await
}

/// Starts the app if need be. The bridge never does: its MCP client would kill the app with it.
async fn show(context: &Context, request: fn() -> Request, would: &str) -> Output {
    if context.shared.dry_run {
        return Ok(format!("Dry run: would {would}."));
    }
    let mut app: Option<Child> = None;
    let open = async {
        loop {
            match context.app.request::<Value>(request(), None).await {
                Ok(_) => return Ok(String::new()),
                Err(IpcError::Unreachable(_)) if !context.app.is_chosen() => {}
                Err(error) => return Err(context.app.explain(&error)),
            }
            match app.as_mut().map(Child::try_wait) {
                None => app = Some(start_app(context)?),
                Some(Ok(Some(status))) if !status.success() => {
                    let fix = "Start it in a terminal to see why.";
                    return Err(format!("deskpoke-tray ended ({status}). {fix}"));
                }
                Some(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    let late = |_| Err("deskpoke-tray did not start in time. `deskpoke doctor` says more.".into());
    tokio::time::timeout(START_TIMEOUT, open).await.unwrap_or_else(late)
}

fn start_app(context: &Context) -> Result<Child, String> {
    let name = format!("deskpoke-tray{}", std::env::consts::EXE_SUFFIX);
    let own = std::env::current_exe().and_then(|own| own.canonicalize()).ok();
    let sibling = own.map(|own| own.with_file_name(&name)).filter(|app| app.exists());
    let mut command = Command::new(sibling.unwrap_or(name.into()));
    command.arg("--hidden");
    if let Some(config) = &context.shared.config {
        command.arg("--config").arg(config);
    }
    let fix = "Install the app, or edit the config file.";
    let failed =
        |error| format!("deskpoke-tray could not be started: {}. {fix}", files::cause(&error));
    child::detached(&mut command).spawn().map_err(failed)
}
