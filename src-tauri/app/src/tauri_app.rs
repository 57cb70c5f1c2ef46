//! Tauri: the event loop for the tray and the window. Alerts depend on neither.

use std::sync::Arc;

use deskpoke_core::health::{self, UiStatus};
use deskpoke_core::server::{Server, UiRequest};
use tauri::{AppHandle, RunEvent};

#[cfg(target_os = "macos")]
use crate::macos::application;
use crate::main_thread::catch_panic;
use crate::{hotkey, tray, window};

/// Ends the process on Quit, and returns only if there is no display. `opens_window` is `None`
/// where no flag decides it.
pub fn run(server: &Arc<Server>, context: fn() -> tauri::Context, opens_window: Option<bool>) {
    let builder =
        tauri::Builder::default().manage(server.clone()).invoke_handler(window::handler());
    // A window takes the focus when it opens, and the launch itself must not.
    #[cfg(target_os = "macos")]
    let builder = builder
        .activate_ignoring_other_apps(false)
        .plugin(tauri_plugin_notification::init())
        .menu(application::menu)
        .on_menu_event(application::on_menu_event);
    let mut app = match catch_panic(|| builder.build(context())) {
        Ok(app) => app,
        Err(why) => {
            let why = why.split("!:").next().unwrap_or_default();
            tracing::warn!(
                "with no display there is no tray icon or window, but alerts are served ({why})"
            );
            return server.attach(UiStatus::NoDisplay, |request| {
                if let UiRequest::Quit = request {
                    std::process::exit(0);
                }
            });
        }
    };
    #[cfg(target_os = "macos")]
    {
        app.set_activation_policy(tauri::ActivationPolicy::Accessory);
        application::prevent_app_nap();
        let _ = crate::macos::APP.set(app.handle().clone());
    }
    // GLib would end the process with the session bus. A logout ends it with the display.
    #[cfg(target_os = "linux")]
    let bus = gio::bus_get_sync(gio::BusType::Session, gio::Cancellable::NONE);
    #[cfg(target_os = "linux")]
    if let Ok(bus) = &bus {
        bus.set_exit_on_close(false);
    }
    app.set_device_event_filter(tauri::DeviceEventFilter::Always);

    let server = server.clone();
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            let tray_problem = catch_panic(|| tray::show(app, &server)).err();
            if let Some(why) = &tray_problem {
                tracing::warn!("there is no tray icon: {why}");
            }
            let handle = app.clone();
            let status = tray_problem.map_or(UiStatus::Ok, UiStatus::NoTray);
            server.attach(status, move |request| match request {
                UiRequest::OpenSettings => window::open(&handle, None),
                UiRequest::TogglePanel => window::panel::toggle(&handle),
                UiRequest::Quit => window::quit(&handle),
            });
            server.runtime.spawn(hotkey::follow(app.clone(), server.clone()));
            server.runtime.spawn(open_window_if_wanted(app.clone(), server.clone(), opens_window));
        }
        // The last window has closed. Only Quit gives a code.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => drop(server.runtime.spawn(application::reopen(app.clone()))),
        _ => {}
    });
}

/// A user who starts the app must see something: the tray icon, or else the window.
async fn open_window_if_wanted(app: AppHandle, server: Arc<Server>, is_wanted: Option<bool>) {
    let is_in_a_tray =
        async { app.tray_by_id(tray::ID).is_some() && health::has_tray_host().await };
    if is_wanted == Some(true)
        || is_wanted.is_none() && (window::is_first_time(&server) || !is_in_a_tray.await)
    {
        window::open(&app, None);
    }
}
