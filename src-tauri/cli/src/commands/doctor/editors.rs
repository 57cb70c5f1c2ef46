//! Whether each installed editor has our extension.

use deskpoke_core::agents::Environment;
use deskpoke_core::health::Check;
use deskpoke_core::setup::editors::{Editor, ExtensionState};

const NAME: &str = "editor";
const FIX: &str = "Run `deskpoke setup --editor-extension`.";

pub fn checks(env: &Environment) -> Vec<Check> {
    let check = |editor: &Editor| {
        let label = editor.label;
        match editor.state() {
            ExtensionState::Installed => Check::ok(NAME, format!("{label} has the extension")),
            ExtensionState::Outdated => {
                Check::warning(NAME, format!("{label} has the extension of another release"), FIX)
            }
            ExtensionState::Missing => {
                let detail = "lacks the extension, so going back reaches only its window";
                Check::warning(NAME, format!("{label} {detail}"), FIX)
            }
        }
    };
    Editor::all(env).iter().map(check).collect()
}
