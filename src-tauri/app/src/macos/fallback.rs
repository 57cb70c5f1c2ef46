//! Banners of an app that runs outside its bundle, as after `cargo install`.
//!
//! Tauri's plugin uses macOS's older interface, which is denied to any bundle id that has used the
//! newer one. It posts as Deskpoke.app if that is installed, and so is denied; else as Terminal.

use std::sync::{Arc, OnceLock};

use deskpoke_core::model::{AlertKey, Banner};
use deskpoke_core::notifier::{self, APP_ID, Caveat, Notifier, NotifyError, Pending};
use objc2_app_kit::NSWorkspace;
use objc2_foundation::NSString;
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

/// The server runs before Tauri does.
pub static APP: OnceLock<AppHandle> = OnceLock::new();

struct Plugin;

pub fn notifier() -> Arc<dyn Notifier> {
    let id = NSString::from_str(APP_ID);
    match NSWorkspace::sharedWorkspace().URLForApplicationWithBundleIdentifier(&id) {
        Some(_) => notifier::native(None),
        None => Arc::new(Plugin),
    }
}

fn app() -> Result<&'static AppHandle, NotifyError> {
    APP.get().ok_or(NotifyError::Failed("the app is still starting".into()))
}

impl Notifier for Plugin {
    fn show<'a>(&'a self, _: &'a AlertKey, banner: &'a Banner) -> Pending<'a, ()> {
        Box::pin(async {
            let builder = app()?.notification().builder().title(&banner.heading).body(&banner.body);
            builder.show().map_err(|error| NotifyError::Failed(error.to_string()))
        })
    }

    fn caveat(&self) -> Option<Caveat> {
        Some(Caveat {
            cause: "the app is not in its bundle, and macOS's older interface reports no errors"
                .into(),
            fix: "Install Deskpoke.app. Without it, allow Terminal's notifications in System Settings.",
        })
    }

    fn probe(&self) -> Pending<'_, String> {
        Box::pin(async { app().map(|_| "Notification Center, as Terminal".to_owned()) })
    }
}
