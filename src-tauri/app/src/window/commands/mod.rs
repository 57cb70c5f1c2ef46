//! All that the page can ask for. `ui/api.js` is the other end.
//!
//! A command that may block is `async` to Tauri, which keeps it off the main and the server's thread.

pub mod activity;
pub mod agents;
pub mod editors;
pub mod hosts;
pub mod preview;
pub mod sessions;
pub mod settings;
mod state;
pub mod system;

use tauri::ipc::Invoke;

use self::state::{Answer, ServerState, on_server};

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        activity::activity,
        activity::send_test,
        agents::agents,
        agents::set_connected,
        editors::editors,
        editors::set_editor_extension,
        hosts::add_host,
        hosts::hosts,
        hosts::remove_host,
        preview::preview,
        sessions::dismiss,
        sessions::dismiss_finished,
        sessions::go_to,
        sessions::ignore_project,
        sessions::jump,
        sessions::sessions,
        sessions::snooze,
        settings::check_change,
        settings::check_text,
        settings::save_text,
        settings::set,
        settings::snapshot,
        system::close,
        system::enable_gnome_extension,
        system::lacks_gnome_extension,
        system::link_command,
        system::open_config,
        system::open_log,
        system::quit,
        system::set_start_at_login,
        system::set_unsaved,
        system::status,
    ]
}
