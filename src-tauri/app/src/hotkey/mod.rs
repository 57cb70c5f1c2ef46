//! `attention.hotkey`: a global key for `deskpoke next`.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "plugin.rs")]
mod system;

use std::sync::Arc;

use deskpoke_core::health::Check;
use deskpoke_core::model::{Alert, AlertKind, Level};
use deskpoke_core::server::Server;
use deskpoke_core::util::text;
use tauri::AppHandle;
use tauri_plugin_global_shortcut::{Modifiers, Shortcut};

use self::system::Grab;
use crate::main_thread;

const NAME: &str = "hotkey";
const TAKEN: &str = "another program has it";
const CHOOSE: &str = "Set attention.hotkey to another key, such as Ctrl+Alt+N.";
const BIND: &str = "Bind a key to `deskpoke next` in the desktop's keyboard settings instead.";

/// The cause, and the fix.
type Refusal = (String, &'static str);

/// Keeps the key of the settings registered.
pub async fn follow(app: AppHandle, server: Arc<Server>) {
    let (mut changes, mut current, mut grab) = (server.changes(), String::new(), None);
    changes.mark_changed();
    while changes.changed().await.is_ok() {
        let wanted = text::one_line(&server.config.load().config.attention.hotkey, 60);
        if wanted == current {
            continue;
        }
        current.clone_from(&wanted);
        let old = grab.take();
        let register = move |app: &_| {
            drop(old);
            (!wanted.is_empty()).then(|| Grab::new(app, parse(&wanted)?)).transpose()
        };
        let Some(result) = main_thread::run(&app, register).await else { return };
        if let Err((cause, fix)) = result.map(|new| grab = new) {
            let cause = format!("The hotkey {current} does not work: {cause}");
            server.report_hotkey(Some(Check::warning(NAME, &cause, fix)));
            let alert = Alert::own(AlertKind::Answer, &format!("{cause}. {fix}"), Level::Warning);
            let _ = server.tell(alert).await;
        } else {
            server.report_hotkey((!current.is_empty()).then(|| Check::ok(NAME, &current)));
        }
    }
}

fn parse(key: &str) -> Result<Shortcut, Refusal> {
    let unknown = |_| ("it is not modifiers and one key, joined by +".into(), CHOOSE);
    let shortcut: Shortcut = key.parse().map_err(unknown)?;
    let is_function_key = shortcut.key.to_string().starts_with('F');
    let is_typed = (shortcut.mods - Modifiers::SHIFT).is_empty();
    if is_typed && !is_function_key {
        return Err(("without Ctrl, Alt or Super it would take a key from typing".into(), CHOOSE));
    }
    Ok(shortcut)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_key_needs_a_modifier_unless_it_is_a_function_key() {
        for key in ["Ctrl+Alt+N", "super + space", "F9"] {
            assert!(parse(key).is_ok(), "{key}");
        }
        for key in ["F", "Shift+N", "Ctrl+Alt", "Ctrl-N", "Hyper+N"] {
            assert!(parse(key).is_err(), "{key}");
        }
    }
}
