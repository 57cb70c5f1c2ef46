//! The key on macOS and Windows, through Tauri's plugin.

use std::sync::Arc;

use deskpoke_core::server::Server;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_global_shortcut::{Builder, GlobalShortcut, Shortcut, ShortcutState};

use super::{BIND, CHOOSE, Refusal, TAKEN};

/// Holds the key until it is dropped, on the main thread.
pub struct Grab(AppHandle);

impl Grab {
    pub fn new(app: &AppHandle, shortcut: Shortcut) -> Result<Self, Refusal> {
        if app.try_state::<GlobalShortcut<Wry>>().is_none() {
            app.plugin(Builder::new().build()).map_err(|error| (error.to_string(), BIND))?;
        }
        let registered =
            app.state::<GlobalShortcut<Wry>>().on_shortcut(shortcut, |app, _, event| {
                if event.state == ShortcutState::Pressed {
                    app.state::<Arc<Server>>().jump(None, None);
                }
            });
        registered.map(|()| Self(app.clone())).map_err(|error| match error.to_string() {
            why if why.contains("already registered") => (TAKEN.into(), CHOOSE),
            why => (why, CHOOSE),
        })
    }
}

impl Drop for Grab {
    fn drop(&mut self) {
        let _ = self.0.state::<GlobalShortcut<Wry>>().unregister_all();
    }
}
