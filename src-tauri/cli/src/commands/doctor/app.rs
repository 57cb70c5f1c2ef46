//! The socket, and the app behind it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use deskpoke_core::health::{self, Check, Checklist, Verdict};
use deskpoke_core::ipc::{Client, Hello, IpcError, PROTOCOL, Request, VERSION};
use deskpoke_core::remote::LinkList;
use deskpoke_core::util::files;
use serde::de::DeserializeOwned;

use crate::context::Context;

const TIMEOUT: Duration = Duration::from_secs(3);
const RESTART: &str = "End deskpoke-tray, and start it again.";
const APP: &str = "app";
const SOCKET: &str = "socket";

pub struct AppReport {
    pub checks: Vec<Check>,
    pub desktop: DesktopChecks,
    pub is_remote: bool,
}

/// The desktop is checked by whichever process would deliver an alert.
pub enum DesktopChecks {
    ByApp(Vec<Check>),
    Here,
    OutOfReach,
}

pub async fn check(context: &Context) -> AppReport {
    let (client, has_own_config) = (&context.app, context.shared.config.is_some());
    if context.is_linked() && !has_own_config {
        let (checks, desktop) =
            (vec![link(&context.monitor.client).await], DesktopChecks::OutOfReach);
        return AppReport { checks, desktop, is_remote: true };
    }
    let hello = ask::<Hello>(client, Request::Hello {}, TIMEOUT).await;
    let is_remote = hello.as_ref().map_or(client.is_chosen(), |hello| hello.remote);
    let found = match hello {
        // Commands deliver by themselves then, unless the app is on another host.
        Ok(hello) if hello.protocol != PROTOCOL => {
            let desktop =
                if client.is_chosen() { DesktopChecks::OutOfReach } else { DesktopChecks::Here };
            Ok((running(client, &hello), desktop))
        }
        Ok(hello) if is_remote || has_own_config => {
            Ok((running(client, &hello), DesktopChecks::OutOfReach))
        }
        Ok(hello) => ask(client, Request::Check {}, health::DEADLINE + TIMEOUT)
            .await
            .map(|Checklist { checks }| (running(client, &hello), DesktopChecks::ByApp(checks))),
        Err(IpcError::Unreachable(_)) if !client.is_chosen() => {
            Ok((vec![absent(context)], DesktopChecks::Here))
        }
        Err(error) => Err(error),
    };
    let (mut checks, desktop) =
        found.unwrap_or_else(|error| (vec![broken(client, &error)], DesktopChecks::OutOfReach));
    if !has_own_config {
        return AppReport { checks, desktop, is_remote };
    }
    // With `--config` a command delivers by itself, so no failure of the app can stop it.
    checks.iter_mut().for_each(|check| check.status = check.status.min(Verdict::Warning));
    AppReport { checks, desktop: DesktopChecks::Here, is_remote: false }
}

async fn ask<T: DeserializeOwned>(
    app: &Client,
    what: Request,
    limit: Duration,
) -> Result<T, IpcError> {
    tokio::time::timeout(limit, app.request(what, None)).await.unwrap_or(Err(IpcError::Silent))
}

fn running(client: &Client, Hello { version, protocol, remote }: &Hello) -> Vec<Check> {
    let fix =
        "Install the same release of both, run `deskpoke quit`, and start deskpoke-tray again.";
    let app = if *protocol != PROTOCOL {
        let why = format!(
            "running, but of another release ({version}) than this command, so it lists no agent"
        );
        if client.is_chosen() {
            Check::failed(APP, why, fix)
        } else {
            Check::warning(APP, why, fix)
        }
    } else if version != VERSION {
        Check::warning(
            APP,
            format!("running, but its version is {version} and this command's is {VERSION}"),
            fix,
        )
    } else {
        Check::ok(APP, format!("running, version {VERSION}"))
    };
    let origin = if client.is_chosen() { ", from DESKPOKE_SOCKET" } else { "" };
    let kind = if *remote { " (alerts only)" } else { "" };
    vec![Check::ok(SOCKET, format!("{}{origin}{kind}", client.path().display())), app]
}

/// On a host that a desktop has added.
async fn link(monitor: &Client) -> Check {
    match ask::<LinkList>(monitor, Request::Links {}, TIMEOUT).await {
        Ok(LinkList { links }) if links.iter().any(|link| link.connected) => {
            Check::ok("link", "the desktop is connected")
        }
        _ => Check::failed(
            "link",
            "the desktop is not connected, so alerts wait here until it is",
            "Run `deskpoke remote list` on the desktop. If this machine is to show its own alerts \
             again, run `deskpoke monitor uninstall` here.",
        ),
    }
}

fn absent(context: &Context) -> Check {
    if context.paths.address.is_claimed() {
        let detail = format!("the app runs, but not on {}", context.app.path().display());
        return Check::warning(SOCKET, detail, RESTART);
    }
    let detail = match context.config.load().config.remotes.is_empty() {
        true => "not running, so there is no tray icon, waiting list or reminder",
        false => "not running, so there is no tray icon, waiting list, reminder or link to a host",
    };
    Check::warning(APP, detail, "Start deskpoke-tray.")
}

fn broken(client: &Client, error: &IpcError) -> Check {
    match (error, client.is_chosen()) {
        (IpcError::Unreachable(cause), true) => unreachable(&client.path(), cause),
        (IpcError::Lost, true) => no_app_behind_tunnel(),
        (_, true) => Check::failed(
            APP,
            "it does not answer through DESKPOKE_SOCKET",
            "Connect the tunnel again. If that does not help, restart deskpoke-tray on the desktop.",
        ),
        (_, false) => Check::failed(APP, "it does not answer", RESTART),
    }
}

fn unreachable(path: &Path, cause: &io::Error) -> Check {
    const WHICH: &str = "`deskpoke status` on the desktop names the remote socket";
    let shown = path.display();
    let (state, fix) = match cause.kind() {
        ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => return no_app_behind_tunnel(),
        ErrorKind::NotFound => (
            "does not exist".to_owned(),
            format!("Connect with `ssh -R {shown}:REMOTE_SOCKET`, or unset the variable; {WHICH}."),
        ),
        _ if path.is_file() || path.is_dir() => (
            "is not a socket".to_owned(),
            format!("Set it to where that socket is forwarded or mounted; {WHICH}."),
        ),
        ErrorKind::ConnectionRefused => (
            "is stale: nothing listens on it, as after a dropped SSH tunnel".to_owned(),
            "Delete it and connect again. `StreamLocalBindUnlink yes` in this host's sshd_config \
             does that for you."
                .to_owned(),
        ),
        _ => (
            format!("cannot be used: {}", files::cause(cause)),
            "Forward or mount it as this user, at a short path.".to_owned(),
        ),
    };
    Check::failed(SOCKET, format!("DESKPOKE_SOCKET ({shown}) {state}"), fix)
}

/// SSH takes a connection before it knows whether anything listens at the far end.
fn no_app_behind_tunnel() -> Check {
    Check::failed(
        APP,
        "DESKPOKE_SOCKET takes connections, but no app is behind it",
        "Start deskpoke-tray on the desktop, and check that the tunnel leads to its remote socket.",
    )
}
