//! Commands that reach outside the window: the login entry, an editor, the notification daemon.

use deskpoke_core::delivery::QuietReason;
#[cfg(target_os = "linux")]
use deskpoke_core::focus::gnome_extension;
use deskpoke_core::health::{self, Check};
use deskpoke_core::setup::link;
use deskpoke_core::util::files;
use serde::Serialize;
use tauri::{AppHandle, WebviewWindow};
use ts_rs::TS;

use super::{Answer, ServerState, on_server};
use crate::window::{editor, leaving, login};

/// Whether an alert would show just now.
#[derive(Serialize, TS)]
pub struct AlertStatus {
    notifications: Check,
    /// With the words that the tray has for it.
    quiet: Option<(QuietReason, String)>,
}

#[tauri::command]
pub async fn status(server: ServerState<'_>) -> Answer<AlertStatus> {
    on_server(&server, |server| async move {
        let settings = server.config.load();
        AlertStatus {
            notifications: health::notifications(&server.runner.dispatcher, &settings).await,
            quiet: server.quiet(&settings).await.map(|quiet| (quiet.reason, quiet.to_string())),
        }
    })
    .await
}

#[tauri::command]
pub async fn lacks_gnome_extension() -> bool {
    #[cfg(target_os = "linux")]
    return gnome_extension::is_missing().await;
    #[cfg(not(target_os = "linux"))]
    false
}

#[tauri::command]
pub async fn enable_gnome_extension() -> Answer {
    #[cfg(target_os = "linux")]
    {
        let home = std::env::home_dir().ok_or("There is no home folder.")?;
        let failed = |why| format!("Could not switch on the GNOME Shell extension: {why}.");
        gnome_extension::enable(&home).await.map_err(failed)?;
    }
    Ok(())
}

#[tauri::command]
pub async fn link_command() -> Answer {
    link::make().await
}

#[tauri::command(async)]
pub fn set_start_at_login(on: bool) -> Answer {
    login::set(on)
        .map_err(|error| format!("Could not change the login entry: {}.", files::cause(&error)))
}

#[tauri::command(async)]
pub fn open_config(server: ServerState) -> Answer {
    editor::open(&server.config.load().file)
}

#[tauri::command(async)]
pub fn open_log(server: ServerState) -> Answer {
    editor::open(&server.paths.log())
}

#[tauri::command]
pub fn set_unsaved(unsaved: bool) {
    leaving::set_unsaved(unsaved);
}

#[tauri::command(async)]
pub fn close(window: WebviewWindow) -> Answer {
    window.close().map_err(|error| error.to_string())
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    leaving::quit(&app);
}
