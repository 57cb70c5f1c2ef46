//! A launch agent on macOS, and a value under the `Run` key on Windows.

use std::{env, io};

use auto_launch::{AutoLaunch, AutoLaunchBuilder};
use deskpoke_core::util::text;

use super::FLAG;

const NAME: &str = "Deskpoke";

pub fn is_on() -> bool {
    let starts_this_copy = || Some(stored()?.contains(&program().ok()?));
    entry().is_ok_and(|entry| entry.is_enabled().unwrap_or(false))
        && starts_this_copy() == Some(true)
        && !is_vetoed()
}

pub fn set(on: bool) -> io::Result<()> {
    match on {
        true if program()?.contains("/AppTranslocation/") => Err(io::Error::other(
            "macOS runs Deskpoke from a temporary copy; move it to Applications and open it there",
        )),
        true => match entry()?.enable().map_err(io::Error::other) {
            Ok(()) if is_vetoed() => Err(io::Error::other(
                "it is switched off in System Settings; allow it there, under General, Login Items",
            )),
            written => written,
        },
        false if stored().is_some() => entry()?.disable().map_err(io::Error::other),
        false => Ok(()),
    }
}

/// The entry's text. The library says only that there is one, even if the app has moved since.
fn stored() -> Option<String> {
    #[cfg(windows)]
    return windows_registry::CURRENT_USER
        .open(r"Software\Microsoft\Windows\CurrentVersion\Run")
        .and_then(|key| key.get_string(NAME))
        .ok();
    #[cfg(not(windows))]
    std::fs::read_to_string(launch_agent()?).ok()
}

#[cfg(not(windows))]
fn launch_agent() -> Option<std::path::PathBuf> {
    Some(env::home_dir()?.join(format!("Library/LaunchAgents/{NAME}.plist")))
}

/// The library reads Windows' own switch for the entry, but not that of macOS.
fn is_vetoed() -> bool {
    #[cfg(target_os = "macos")]
    return launch_agent().is_some_and(|file| crate::macos::login_items::is_switched_off(&file));
    #[cfg(windows)]
    false
}

fn program() -> io::Result<String> {
    Ok(env::current_exe()?.display().to_string())
}

fn entry() -> io::Result<AutoLaunch> {
    let program = program()?;
    // The library pastes the path as it is, into a command line or into XML.
    let program = if cfg!(windows) {
        format!("\"{program}\"")
    } else if text::escape_markup(&program) == program {
        program
    } else {
        return Err(io::Error::other("the app's path has &, < or > in it; move the app"));
    };
    let mut builder = AutoLaunchBuilder::new();
    builder.set_app_name(NAME).set_app_path(&program).set_args(&[FLAG]);
    builder.set_use_launch_agent(true).build().map_err(io::Error::other)
}
