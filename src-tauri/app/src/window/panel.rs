//! The panel: a small list of the sessions that stays on top, takes no focus and remembers its place.

use std::path::PathBuf;
use std::time::Duration;

use deskpoke_core::server::Server;
use deskpoke_core::util::files;
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Monitor, WebviewWindow, WindowEvent};
use tokio::sync::watch;

use super::page::{self, Kind};

/// In the data folder.
const PLACE_FILE: &str = "panel.json";
/// A drag is stored at this pace.
const SAVE_GAP: Duration = Duration::from_millis(200);
const USUAL_SIZE: (f64, f64) = (360.0, 480.0);
const SMALLEST_SIZE: (f64, f64) = (260.0, 100.0);
/// From the edges of the screen, at first.
const MARGIN: f64 = 48.0;

/// In logical pixels.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    position: (f64, f64),
    size: (f64, f64),
}

/// May be called from any thread.
pub fn toggle(app: &AppHandle) {
    page::on_main_thread(
        app,
        |app, server| match page::current(app, Kind::Panel) {
            Some(panel) => panel.destroy(),
            None => create(app, server),
        },
        |why, _| format!("The panel could not open: {why}."),
    );
}

fn create(app: &AppHandle, server: &Server) -> tauri::Result<()> {
    let file = server.paths.data.join(PLACE_FILE);
    let screens = app.available_monitors()?;
    let stored = files::read_at_most(&file, 1 << 10).ok();
    let place = stored
        .and_then(|bytes| serde_json::from_slice::<Place>(&bytes).ok())
        .filter(|place| screens.iter().any(|screen| place.is_on(screen)))
        .unwrap_or(Place::top_right(app.primary_monitor()?.as_ref().or(screens.first())));
    let panel = page::builder(app, server, Kind::Panel, "panel.html".into())
        .title("Deskpoke panel")
        .position(place.position.0, place.position.1)
        .inner_size(place.size.0, place.size.1)
        .min_inner_size(SMALLEST_SIZE.0, SMALLEST_SIZE.1)
        .always_on_top(true)
        .visible_on_all_workspaces(true)
        .skip_taskbar(true)
        .minimizable(false)
        .maximizable(false)
        .focused(false)
        .focusable(false)
        .accept_first_mouse(true)
        .build()?;
    page::follow(&panel, server)?;
    #[cfg(target_os = "macos")]
    crate::macos::application::show_over_full_screen(&panel)?;
    remember_place(&panel, place, file);
    Ok(())
}

/// Stores each move at once, since a logout ends the app with no warning.
fn remember_place(panel: &WebviewWindow, place: Place, file: PathBuf) {
    let ((moves, mut latest), window) = (watch::channel(place), panel.clone());
    panel.on_window_event(move |event| {
        let scale = || window.scale_factor().unwrap_or(1.0);
        match event {
            WindowEvent::Moved(to) => {
                moves.send_modify(|place| place.position = to.to_logical::<f64>(scale()).into());
            }
            WindowEvent::Resized(to) => {
                moves.send_modify(|place| place.size = to.to_logical::<f64>(scale()).into());
            }
            _ => {}
        }
    });
    tauri::async_runtime::spawn(async move {
        while latest.changed().await.is_ok() {
            let place = serde_json::json!(*latest.borrow_and_update()).to_string();
            if let Err(error) = files::replace_unsynced(&file, place.as_bytes()) {
                tracing::info!("could not store the panel's place: {}", files::cause(&error));
            }
            tokio::time::sleep(SAVE_GAP).await;
        }
    });
}

impl Place {
    fn of(screen: &Monitor) -> Self {
        let scale = screen.scale_factor();
        Self {
            position: screen.position().to_logical::<f64>(scale).into(),
            size: screen.size().to_logical::<f64>(scale).into(),
        }
    }

    fn top_right(screen: Option<&Monitor>) -> Self {
        let position = screen.map(Self::of).map_or((MARGIN, MARGIN), |Self { position, size }| {
            (position.0 + size.0 - USUAL_SIZE.0 - MARGIN, position.1 + MARGIN)
        });
        Self { position, size: USUAL_SIZE }
    }

    /// Whether it fits, and the middle of its title bar can be reached. A screen may have gone.
    fn is_on(&self, screen: &Monitor) -> bool {
        let Self { position: (left, top), size: (width, height) } = Self::of(screen);
        (left..left + width).contains(&(self.position.0 + self.size.0 / 2.0))
            && (top..top + height).contains(&(self.position.1 + MARGIN / 4.0))
            && (1.0..=width).contains(&self.size.0)
            && (1.0..=height).contains(&self.size.1)
    }
}
