//! The editors on this machine, and their extension.

use deskpoke_core::agents::Environment;
use deskpoke_core::setup::Action;
use deskpoke_core::setup::editors::{self, ExtensionState};
use serde::Serialize;
use ts_rs::TS;

use super::Answer;

#[derive(Serialize, TS)]
pub struct Editor {
    label: &'static str,
    extension: ExtensionState,
}

#[tauri::command(async)]
pub fn editors() -> Answer<Vec<Editor>> {
    Ok(all()?.iter().map(|it| Editor { label: it.label, extension: it.state() }).collect())
}

#[tauri::command]
pub async fn set_editor_extension(label: String, installed: bool) -> Answer {
    let editor = all()?.into_iter().find(|it| it.label == label).ok_or("That editor is gone.")?;
    editor.apply(if installed { Action::Add } else { Action::Remove }).await
}

fn all() -> Answer<Vec<editors::Editor>> {
    Ok(editors::Editor::all(&Environment::current().map_err(|error| error.to_string())?))
}
