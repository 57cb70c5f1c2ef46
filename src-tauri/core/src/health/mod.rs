//! Health checks of the desktop. If the app is up it runs them, since alerts are delivered from its
//! environment. None shows a banner or makes a noise.

mod check;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(test)]
mod tests;

use std::time::Duration;

use tokio::time::timeout;

pub use self::check::{Check, Checklist, Verdict};
use crate::config::Settings;
use crate::delivery::Dispatcher;
use crate::focus;
use crate::model::{Level, Location};
use crate::notifier::command::{self, CommandError};
use crate::notifier::{self, Caveat};
use crate::setup::link;
use crate::sound::{self, SoundError};
use crate::tools::{desktop_file, notes};
use crate::util::files;

/// The checks run side by side, and each gives up after this long.
pub const DEADLINE: Duration = notifier::DEADLINE;

/// Whether the app has a display and a tray icon.
#[derive(Clone)]
pub enum UiStatus {
    Ok,
    NoDisplay,
    NoTray(String),
}

pub async fn desktop(dispatcher: &Dispatcher, settings: &Settings, ui: &UiStatus) -> Vec<Check> {
    let (notifications, is_dnd_on, tray, sound, folder, notes) = tokio::join!(
        notifications(dispatcher, settings),
        dispatcher.notifier.is_do_not_disturb(),
        tray(ui),
        with_timeout("sound", "Restart the sound server.", sound(dispatcher, settings)),
        with_timeout("desktop folder", "Check the drive that holds it.", desktop_folder()),
        with_timeout("notes", "Check the drive or the app that holds them.", notes(settings)),
    );
    let disturb = is_dnd_on.then(|| {
        let detail = "on, so the desktop hides banners and Deskpoke plays no sound";
        Check::warning("do not disturb", detail, "Turn it off in the desktop's notification menu.")
    });
    let command = link::missing().map(|program| {
        let fix = format!("Run: {}", link::command_line(&program));
        Check::warning("command", "`deskpoke` is only inside the app, and not on PATH", fix)
    });
    let rest = [tray, sound, folder, notes].into_iter().chain(command);
    [notifications].into_iter().chain(disturb).chain(rest).collect()
}

/// A warning for each setting that keeps a jump from the panes at `locations`.
pub async fn going_back(locations: &[Location]) -> Vec<Check> {
    let settings = focus::settings_in_the_way(locations).await;
    settings
        .iter()
        .map(|it| Check::warning("going back", it.cause, format!("{}.", it.fix)))
        .collect()
}

/// Whether a banner can be shown, without showing one.
pub async fn notifications(dispatcher: &Dispatcher, settings: &Settings) -> Check {
    let check = notifier_or_command(dispatcher, settings).await;
    match dispatcher.last_failure() {
        // A daemon can answer questions and refuse banners, and a command can exist and fail.
        Some(why) if check.status == Verdict::Ok => Check::warning(
            &check.name,
            format!("{}, but the last alert failed: {}", check.detail, why.trim_end_matches('.')),
            "If that is fixed, send a test: `deskpoke poke hello`.",
        ),
        _ => check,
    }
}

async fn notifier_or_command(dispatcher: &Dispatcher, settings: &Settings) -> Check {
    const NAME: &str = "notifications";
    let Some(command) = settings.config.notification.command() else {
        return match (dispatcher.notifier.probe().await, dispatcher.notifier.caveat()) {
            (Ok(daemon), None) => Check::ok(NAME, daemon),
            (Ok(daemon), Some(Caveat { cause, fix })) => {
                Check::warning(NAME, format!("{daemon}, unconfirmed: {cause}"), fix)
            }
            (Err(error), _) => Check::failed(NAME, error.cause(), error.fix()),
        };
    };
    match command::check(command).and_then(|()| command::find_program(command)) {
        Ok(program) => Check::ok(NAME, format!("through the command {}", program.display())),
        Err(CommandError::NotFound(program)) => Check::failed(
            NAME,
            format!("the command `{program}` was not found, or is not executable"),
            "Install it, or give its full path in notification.commands.",
        ),
        Err(error) => {
            let fix = "Fix it in notification.commands, or set notification.mode to library.";
            Check::failed(NAME, error, fix)
        }
    }
}

/// Whether the desktop has a place for tray icons. Stock GNOME has none.
pub async fn has_tray_host() -> bool {
    #[cfg(target_os = "linux")]
    return linux::has_tray_host().await;
    #[cfg(not(target_os = "linux"))]
    true
}

async fn tray(ui: &UiStatus) -> Check {
    let (cause, fix) = match ui {
        UiStatus::NoDisplay => {
            ("the app has no display", "End deskpoke-tray, and start it on the desktop.")
        }
        UiStatus::NoTray(why) if cfg!(target_os = "linux") => {
            (why.as_str(), "Install libayatana-appindicator3, and restart deskpoke-tray.")
        }
        UiStatus::NoTray(why) => (why.as_str(), "Restart deskpoke-tray."),
        _ if has_tray_host().await => return Check::ok("tray", "the desktop shows tray icons"),
        _ => (
            "the desktop has no tray host",
            "Add a tray to the panel (on GNOME, the AppIndicator extension), or use `deskpoke status`.",
        ),
    };
    Check::warning("tray", format!("no icon: {cause}"), fix)
}

/// What was found, or else the cause and the fix.
type Finding = Result<String, (String, String)>;

/// `fix` is for a check that times out.
async fn with_timeout(name: &str, fix: &str, check: impl Future<Output = Finding>) -> Check {
    match timeout(DEADLINE, check).await {
        Ok(Ok(detail)) => Check::ok(name, detail),
        Ok(Err((cause, fix))) => Check::warning(name, cause, fix),
        Err(_) => Check::warning(name, format!("no answer within {} s", DEADLINE.as_secs()), fix),
    }
}

async fn sound(dispatcher: &Dispatcher, settings: &Settings) -> Finding {
    let notification = &settings.config.notification;
    if notification.volume.get() == 0.0 {
        return Err(("the volume is 0".into(), "Raise notification.volume.".into()));
    }
    let explain = |error| match error {
        // Each player has its own words for the same fault, so the first is enough.
        SoundError::PlayersFailed(how) => (
            how.split("; ").next().unwrap_or_default().to_owned(),
            "Check the sound output in the system's settings.".to_owned(),
        ),
        error => cause_and_fix(&error.to_string(), "; "),
    };
    let names = Level::ALL.iter().map(|level| &notification.style(*level).sound);
    for sound in names.chain([&settings.config.attention.sound]).flat_map(|it| settings.sound(it)) {
        sound.clips().await.map_err(explain)?;
    }
    if notification.dry_run {
        return Ok("not tried in a dry run".into());
    }
    sound::play_silence(&*dispatcher.speaker).await.map_err(explain)?;
    Ok("the output works".into())
}

async fn desktop_folder() -> Finding {
    let look = || {
        let folder = desktop_file::desktop_folder()
            .map_err(|error| cause_and_fix(&error.to_string(), ". "))?;
        let shown = folder.display();
        if files::is_writable(&folder) {
            Ok(shown.to_string())
        } else if folder.symlink_metadata().is_err()
            && folder.parent().is_some_and(files::is_writable)
        {
            Ok(format!("{shown} (made on first use)"))
        } else {
            let fix = "Make it a folder that you can write in, or mount its drive.";
            Err((format!("no file can be written in {shown}"), fix.into()))
        }
    };
    let stopped = |error: tokio::task::JoinError| Err((error.to_string(), "Try again.".into()));
    tokio::task::spawn_blocking(look).await.unwrap_or_else(stopped)
}

async fn notes(settings: &Settings) -> Finding {
    notes::Store::of(settings).check().await.map_err(|error| cause_and_fix(&error, ". "))
}

/// Deskpoke's errors end with the fix, after the last `separator`.
fn cause_and_fix(error: &str, separator: &str) -> (String, String) {
    let (cause, fix) = error.rsplit_once(separator).unwrap_or((error, "Fix that and try again"));
    let mut letters = fix.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    (cause.into(), first.chain(letters).chain(['.']).collect())
}
