//! The tray icon and its menu.

mod action;
mod icon;
#[cfg(target_os = "linux")]
mod indicator;
mod menu;
mod row;
mod view;

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use deskpoke_core::model::{Alert, AlertKind, Level};
use deskpoke_core::server::Server;
use jiff::Timestamp;
use tauri::AppHandle;
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tokio::sync::{Mutex, Notify};
use tokio::task::spawn_blocking;

use self::action::{Action, Switch};
use self::icon::Icon;
#[cfg(target_os = "linux")]
use self::indicator::set_tooltip;
use self::menu::Menu;
use self::view::View;
use crate::{main_thread, window};

pub const ID: &str = "deskpoke";
/// Lets a reply go out first, and a burst of changes be drawn once.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// A panel fetches the whole menu after each change, so changes that go on are drawn at this pace.
const REDRAW_GAP: Duration = Duration::from_millis(250);
/// Nothing announces that a full disk has room again, or that a late taskbar has started.
const RETRY: Duration = Duration::from_secs(3);

pub fn show(app: &AppHandle, server: &Arc<Server>) -> tauri::Result<()> {
    let (view, menu) = (current_view(server), Arc::new(Menu::new(app)?));
    let redraw = Arc::new(Notify::new());
    menu.update(&view)?;
    let mut builder = TrayIconBuilder::with_id(ID);
    let icon = has_room_for_icon(server).then_some(view.icon);
    if let Some(icon) = icon {
        builder = builder.icon_templated(icon.image()?);
    }
    let clicked = (menu.clone(), server.clone(), redraw.clone());
    let tray = builder
        // Panels read the icon from a file, and the default folder may be another user's.
        .temp_dir_path(server.folder())
        // Not set afterwards, which fails on Windows until the taskbar has started.
        .tooltip(view.tooltip)
        .menu(&menu.root)
        .on_menu_event(move |app, event| {
            let (menu, server, redraw) = &clicked;
            if let Some(action) = menu.action(event.id()) {
                server.runtime.spawn(act(app.clone(), server.clone(), action, redraw.clone()));
            }
        })
        .build(app)?;
    server.runtime.spawn(follow(tray, menu, server.clone(), icon, redraw));
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn set_tooltip(tray: &TrayIcon, tooltip: String) -> tauri::Result<()> {
    tray.set_tooltip(Some(tooltip))
}

fn set_icon(tray: &TrayIcon, icon: Icon) -> tauri::Result<()> {
    tray.set_icon_templated(Some(icon.image()?))?;
    #[cfg(target_os = "linux")]
    indicator::clear_description(tray)?;
    Ok(())
}

fn current_view(server: &Server) -> View {
    let settings = server.config.load();
    let broken = settings.fault.as_ref().map(|fault| format!("Broken config: {fault}"));
    let failed =
        server.runner.dispatcher.last_failure().map(|why| format!("The last alert failed: {why}"));
    let problems: Vec<String> = broken.into_iter().chain(failed).collect();
    let (rows, quiet) = (server.sessions(&settings), server.known_quiet(&settings));
    View::new(&settings.config, &rows, quiet, &problems, Timestamp::now())
}

/// On Linux the icon is a file. The tray library deletes the old one first, and reports no error
/// when the new one stays empty.
fn has_room_for_icon(server: &Server) -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }
    let probe = server.folder().join("tray-icon.probe");
    let written = fs::write(&probe, [0; 8 << 10]);
    let _ = fs::remove_file(probe);
    written.is_ok()
}

async fn follow(
    tray: TrayIcon,
    menu: Arc<Menu>,
    server: Arc<Server>,
    mut icon: Option<Icon>,
    redraw: Arc<Notify>,
) {
    let (mut changes, mut drawn) = (server.changes(), None::<View>);
    changes.mark_changed();
    loop {
        tokio::select! {
            _ = changes.changed() => {}
            () = redraw.notified() => drawn = None,
            () = tokio::time::sleep(RETRY), if drawn.as_ref().is_none_or(|it| icon != Some(it.icon)) => {}
        }
        tokio::time::sleep(DEBOUNCE).await;
        changes.mark_unchanged();
        let view = current_view(&server);
        let wanted = view.icon;
        if icon != Some(wanted) && has_room_for_icon(&server) {
            icon = draw(&tray, move |tray| set_icon(tray, wanted)).await.then_some(wanted);
        }
        if drawn.replace(view.clone()).as_ref() != Some(&view) {
            let menu = menu.clone();
            let show = move |tray: &_| menu.update(&view).and(set_tooltip(tray, view.tooltip));
            if !draw(&tray, show).await {
                drawn = None;
            }
            tokio::time::sleep(REDRAW_GAP).await;
        }
    }
}

/// Says whether it worked. Tauri would block the server's thread until the main thread has drawn.
async fn draw(
    tray: &TrayIcon,
    change: impl FnOnce(&TrayIcon) -> tauri::Result<()> + Send + 'static,
) -> bool {
    let on_screen = tray.clone();
    let Some(result) = main_thread::run(tray.app_handle(), move |_| change(&on_screen)).await
    else {
        return false;
    };
    result.inspect_err(|error| tracing::warn!("the tray could not be drawn: {error}")).is_ok()
}

async fn act(app: AppHandle, server: Arc<Server>, action: Action, redraw: Arc<Notify>) {
    match action {
        Action::Set(switch) => {
            set(&server, switch).await;
            // The click has flipped its check mark, whether or not the file followed.
            redraw.notify_one();
        }
        Action::GoTo(id) => server.jump(Some(id), None),
        Action::DismissAll => report(&server, server.clear(None).map_err(|it| it.0)).await,
        Action::DismissFinished => {
            report(&server, server.clear_finished().map_err(|it| it.0)).await
        }
        Action::SendTest => server.send_test_and_answer().await,
        Action::Open(page) => window::open(&app, Some(page)),
        Action::TogglePanel => window::panel::toggle(&app),
        Action::Quit => window::quit(&app),
    }
}

/// Writes off the server's thread, since a write waits for a lock and for the disk.
async fn set(server: &Arc<Server>, switch: Switch) {
    // In the order of the clicks, since each toggles what the last one left.
    static ORDER: Mutex<()> = Mutex::const_new(());
    let _guard = ORDER.lock().await;
    let (changes, writer) = (switch.changes(&server.config.load().config), server.clone());
    if let Ok(result) = spawn_blocking(move || writer.set(&changes)).await {
        report(server, result.map_err(|error| error.to_string())).await;
    }
}

/// A click in the menu has only a banner in which to say that it failed.
async fn report<T>(server: &Server, result: Result<T, String>) {
    if let Some(why) = result.err() {
        let _ = server.tell(Alert::own(AlertKind::Answer, &why, Level::Warning)).await;
    }
}
