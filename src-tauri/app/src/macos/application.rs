//! Where macOS's defaults do not suit the app: App Nap, the menu, reopening and Spaces.

use std::time::Instant;

use deskpoke_core::notifier::macos::{CLICK_MARGIN, is_from_click};
use objc2_app_kit::{NSWindow, NSWindowCollectionBehavior};
use objc2_foundation::{NSActivityOptions, NSProcessInfo, ns_string};
use parking_lot::Mutex;
use tauri::menu::{Menu, MenuEvent, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, WebviewWindow, Wry};

use crate::window;

const QUIT: &str = "app-menu-quit";

pub static LAST_CLICK: Mutex<Option<Instant>> = Mutex::new(None);

/// App Nap would delay timers and replies. While nothing waits the app has no timer, so this costs
/// nothing and lasts for its whole life.
pub fn prevent_app_nap() {
    let options = NSActivityOptions::UserInitiatedAllowingIdleSystemSleep;
    let reason = ns_string!("Alerts must come on time");
    std::mem::forget(NSProcessInfo::processInfo().beginActivityWithOptions_reason(options, reason));
}

/// The default menu's Quit would end the app without asking about unsaved typing. The menu is never
/// shown, but its keys work, and pasting needs them.
pub fn menu(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let quit = MenuItem::with_id(app, QUIT, "Quit Deskpoke", true, Some("Cmd+Q"))?;
    let own = SubmenuBuilder::new(app, "Deskpoke").hide().minimize().close_window().item(&quit);
    let edit = SubmenuBuilder::new(app, "Edit").undo().redo().cut().copy().paste().select_all();
    Menu::with_items(app, &[&own.build()?, &edit.build()?])
}

pub fn on_menu_event(app: &AppHandle, event: MenuEvent) {
    if event.id() == QUIT {
        window::quit(app);
    }
}

/// Opens the window, unless macOS has only reopened the app for a click on a banner.
pub async fn reopen(app: AppHandle) {
    let reopened = Instant::now();
    tokio::time::sleep(CLICK_MARGIN).await;
    if !is_from_click(reopened, *LAST_CLICK.lock()) {
        window::open(&app, None);
    }
}

/// A window that is on all Spaces is still missing from those of full-screen apps. Call it on the
/// main thread.
pub fn show_over_full_screen(window: &WebviewWindow) -> tauri::Result<()> {
    // SAFETY: Tauri gives the window's `NSWindow`, which lives as long as the window.
    let window = unsafe { &*window.ns_window()?.cast::<NSWindow>() };
    let behavior = window.collectionBehavior() - NSWindowCollectionBehavior::FullScreenPrimary;
    window.setCollectionBehavior(behavior | NSWindowCollectionBehavior::FullScreenAuxiliary);
    Ok(())
}
