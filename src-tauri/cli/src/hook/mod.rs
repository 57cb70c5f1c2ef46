//! `deskpoke hook`. Whatever happens, it prints nothing on stdout and exits with 0 in time.

mod background;
mod remote;
mod standalone;
mod stdin;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, panic, thread};

use deskpoke_core::agents;
use deskpoke_core::delivery::{Attempt, History, Status};
use deskpoke_core::ipc::{IpcError, Request};
use deskpoke_core::model::{CallerInfo, Details, EventKind, HookEvent, SocketKind};
use deskpoke_core::sessions::store::inbox;
use deskpoke_core::setup::last_seen::{self, Channel};
use deskpoke_core::util::logging::Stderr;
use jiff::Timestamp;
use serde::de::IgnoredAny;

pub use self::background::chime;
pub use self::standalone::{Wait, deliver};
use crate::arguments::Shared;
use crate::context::Context;

const DEADLINE: Duration = Duration::from_millis(1500);
/// A local app that takes longer hangs. It, or the next app, finds the event in the inbox.
const APP_TIMEOUT: Duration = Duration::from_millis(500);
const USAGE: &str = "Usage: deskpoke hook [CLIENT]\n\n\
    Takes one lifecycle event from an agent, as JSON on stdin. `deskpoke setup` registers it.";

#[derive(Default)]
pub struct Invocation {
    shared: Shared,
    client: Option<String>,
    /// Codex's `notify` passes the event as the last argument.
    event: Option<String>,
    wants_help: bool,
}

impl Invocation {
    /// `None` if `words` name another command. What it does not understand, it skips.
    pub fn find(words: &[OsString]) -> Option<Self> {
        let (mut found, mut is_hook) = (Self::default(), false);
        let mut words = words.iter().skip(1);
        while let Some(word) = words.next() {
            match &*word.to_string_lossy() {
                "--config" => found.shared.config = words.next().map(Into::into),
                "--dry-run" => found.shared.dry_run = true,
                "--verbose" => found.shared.verbose = true,
                "--help" | "-h" => found.wants_help = true,
                flag if flag.starts_with('-') => {
                    if let Some(file) = flag.strip_prefix("--config=") {
                        found.shared.config = Some(file.into());
                    }
                }
                "hook" if !is_hook => is_hook = true,
                _ if !is_hook => return None,
                event if event.contains('{') => found.event = Some(event.to_owned()),
                client => found.client = found.client.or(Some(client.to_owned())),
            }
        }
        is_hook.then_some(found)
    }

    pub fn run(self) -> ExitCode {
        let client = self.client.clone();
        // A timer could not end a blocked read, or a file system that hangs.
        let _ = thread::Builder::new().stack_size(128 << 10).spawn(move || {
            thread::sleep(DEADLINE);
            let why = "stdin, the app or the notification daemon took too long";
            record_failure(client.as_deref(), why);
            process::exit(0);
        });
        let _ = panic::catch_unwind(|| self.take_event());
        ExitCode::SUCCESS
    }

    fn take_event(&self) {
        if self.wants_help || self.event.is_none() && io::stdin().is_terminal() {
            return eprintln!("{USAGE}");
        }
        let Ok(mut context) = Context::new(&self.shared, Stderr::Nothing) else { return };
        let (client, at) = (self.client.as_deref(), Timestamp::now());
        let event = match &self.event {
            Some(event) => {
                agents::parse(event.as_bytes(), client).map_err(|error| error.to_string())
            }
            None => stdin::read_event(io::stdin().lock(), client),
        };
        let mut event = match event {
            Ok(event) => event,
            Err(why) => return record_failure(client, &why),
        };
        event.details.at = Some(at);
        if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
            let info = CallerInfo::hook(&mut event, &env::current_dir().unwrap_or_default());
            if let Some(client) = agents::find(&event.client) {
                last_seen::mark(&context.paths, client, Channel::Hook);
            }
            let _ = runtime.block_on(pass_on(
                &mut context,
                info,
                event.kind,
                event.details,
                Wait::Briefly,
            ));
            // The agent waits, so nothing is cleaned up.
            process::exit(0);
        }
    }
}

/// For an event that may not have been read, so only the argument says whose it is.
fn record_failure(client: Option<&str>, why: &str) {
    let sender = agents::label_for(client.unwrap_or("an agent"));
    History::default().record(Attempt::new("hook", &sender, "", Status::Failed).because(&why));
}

/// Gives an event to the app, or handles it here. The error says why that may not have worked.
pub async fn pass_on(
    context: &mut Context,
    info: CallerInfo,
    kind: EventKind,
    details: Details,
    wait: Wait,
) -> Result<(), String> {
    let stored = || HookEvent {
        caller: info.clone().validate(SocketKind::Local),
        kind: kind.clone(),
        details: details.clone(),
    };
    let mut is_for_app = context.forwards(|| context.config.load());
    if is_for_app && remote::has_monitor(context).await {
        let is_told = remote::tell_monitor(context, &info, stored()).await;
        // A linked host may be a desktop too. With no monitor, the socket takes the event itself.
        match context.app.is_chosen() {
            true if is_told => return Ok(()),
            false if is_told && context.is_linked() => return Ok(()),
            _ => {}
        }
    }
    if is_for_app {
        let request = Request::Hook { event: kind.clone(), details: details.clone().into() };
        let mut request = Box::pin(context.app.request::<IgnoredAny>(request, Some(&info)));
        let is_remote = context.app.is_chosen();
        let timeout = if is_remote { DEADLINE } else { APP_TIMEOUT };
        match tokio::time::timeout(timeout, &mut request).await.unwrap_or(Err(IpcError::Silent)) {
            Ok(_) => return Ok(()),
            Err(IpcError::Unreachable(_)) if !is_remote => {}
            // An app of another release refuses the event, and has shown nothing.
            Err(IpcError::Refused(_)) if !is_remote => is_for_app = false,
            Err(error) => {
                // To drop the request would cancel it, and the app may yet get to it.
                std::mem::forget(request);
                let why = context.record_failure("hook", &info, &error);
                let folder = context.paths.address.folder();
                if is_remote || folder.is_some_and(|it| inbox::leave(&it, stored()).is_ok()) {
                    return Err(why);
                }
                return standalone::without_list(context, stored()).await;
            }
        }
    }
    standalone::handle(context, stored(), is_for_app, wait).await
}
