//! `deskpoke status`

mod list;

use std::io::{self, Write};
use std::time::Duration;

use deskpoke_core::delivery::Quiet;
use deskpoke_core::ipc::{IpcError, Request, StatusReply};
use deskpoke_core::model::SocketKind;
use deskpoke_core::sessions::{self, Row};
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::arguments::Status;
use crate::context::Context;
use crate::output::{self, Output};

/// Lets a burst of changes be printed once.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// Nothing announces that the app has started.
const RETRY: Duration = Duration::from_secs(1);
const AGE_STEP: Duration = Duration::from_secs(60);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub async fn run(context: &Context, options: &Status) -> Output {
    if !options.watch {
        return Ok(report(context, options).await);
    }
    let (before, after) = match options.json || options.short {
        true => ("", ""),
        false if output::takes_escapes() => (CLEAR_SCREEN, ""),
        false => ("", "\n"),
    };
    let mut printed = None;
    loop {
        let text = report(context, options).await;
        // A reader that has exited, like `head`, is no error.
        if printed.as_ref() != Some(&text)
            && writeln!(io::stdout(), "{before}{text}{after}").is_err()
        {
            return Ok(String::new());
        }
        printed = Some(text);
        let change = tokio::select! {
            change = context.app.wait_for_change() => change,
            () = sleep(AGE_STEP), if !options.json && !options.short => Ok(()),
        };
        match change {
            Ok(()) | Err(IpcError::Lost) => sleep(DEBOUNCE).await,
            Err(_) => sleep(RETRY).await,
        }
    }
}

async fn report(context: &Context, options: &Status) -> String {
    let reply = context.app.request::<StatusReply>(Request::Status {}, None).await;
    let (app, app_in_words) = match reply {
        Ok(_) => (true, "running"),
        Err(IpcError::OtherRelease) => {
            (true, "of another release; run `deskpoke quit`, and start it again")
        }
        Err(IpcError::Refused(_)) => (true, "reachable, for alerts only"),
        Err(IpcError::Unreachable(_)) if context.app.is_chosen() => (false, "unreachable"),
        Err(IpcError::Unreachable(_)) if context.is_linked() => {
            (false, "on the desktop that has linked this host; `deskpoke doctor` says more")
        }
        Err(IpcError::Unreachable(_) | IpcError::Lost) => (false, "not running"),
        Err(IpcError::Silent) => (false, "not answering; restart deskpoke-tray"),
    };
    let is_listed = reply.is_ok();
    let StatusReply { sessions: rows, quiet } = reply.unwrap_or_default();
    let (settings, now) = (context.config.load(), Timestamp::now());
    let quiet = Quiet::of(&settings.config, now).or(quiet);
    let [socket, remote_socket, config, log] = [
        context.app.path(),
        context.paths.address.socket(SocketKind::Remote),
        settings.file.clone(),
        context.paths.log(),
    ]
    .map(|path| path.display().to_string());
    if options.json {
        let notification = &settings.config.notification;
        let status = json!({
            "app": app,
            "socket": socket,
            "remote_socket": remote_socket,
            "config": config,
            "log": log,
            "muted": notification.is_muted(now),
            "dry_run": notification.dry_run,
            "quiet": quiet,
            "waiting": Vec::from_iter(rows.iter().filter(|row| row.is_waiting()).map(as_waiting)),
            "sessions": Vec::from_iter(rows.iter().map(Row::public)),
        });
        return if options.watch { status.to_string() } else { format!("{status:#}") };
    }

    let is_nobody_waiting =
        is_listed && !context.app.is_chosen() && !rows.iter().any(Row::is_waiting);
    if options.short {
        let counts = sessions::counts(&rows);
        return match quiet.filter(|_| !counts.is_empty()) {
            Some(quiet) => format!("{counts} · {quiet}"),
            None => counts,
        };
    }
    let mut lines = list::lines(&rows, now);
    if is_nobody_waiting && sessions::Group::NeedsYou.heading(&rows).is_none() {
        lines.insert(0, "Nobody is waiting.\n".into());
    }
    let mut alerts = quiet.map_or("on".into(), |quiet| quiet.to_string());
    alerts[..1].make_ascii_lowercase();
    let facts = [
        ("App", app_in_words),
        ("Alerts", &alerts),
        ("Config", &config),
        ("Log", &log),
        ("Socket", &socket),
        ("Remote socket", &remote_socket),
    ];
    let ignored = settings.config.attention.ignored();
    let facts = facts.into_iter().chain(ignored.as_deref().map(|rules| ("Ignoring", rules)));
    lines.extend(facts.map(|(name, value)| format!("{name:<14} {value}")));
    lines.join("\n")
}

/// In `waiting`, a row's state is called its reason.
fn as_waiting(row: &Row) -> Value {
    let Value::Object(fields) = json!(row.public()) else { return Value::Null };
    let kept = fields.into_iter().filter(|(name, _)| !["name", "dismissed"].contains(&&**name));
    kept.map(|(name, value)| (if name == "state" { "reason".into() } else { name }, value))
        .collect()
}
