//! The part of `deskpoke setup` that installs and removes the editor extension.

use std::process::ExitCode;

use deskpoke_core::agents::Environment;
use deskpoke_core::setup::Action;
use deskpoke_core::setup::editors::Editor;

use super::setup::is_wanted;
use crate::arguments::Setup;
use crate::output::print;

const WHY: &str = "It takes you to an agent's own terminal there.";
const NO_EDITOR: &str = "Found no VS Code, Cursor, Windsurf or VSCodium. Start the editor once, \
                         and see that its command, such as `code`, is on PATH.";

/// Unless it was asked for by its flag, it is silent when there is nothing to do.
pub async fn run(setup: &Setup, applies: bool) -> ExitCode {
    let editors = match Environment::current() {
        Ok(env) => Editor::all(&env),
        Err(error) => return print(Err(error.to_string())),
    };
    let (action, verb, done) = match setup.remove {
        true => (Action::Remove, "remove", "Removed"),
        false => (Action::Add, "install", "Installed"),
    };
    let due = Vec::from_iter(editors.iter().filter(|editor| editor.needs(action)));
    if due.is_empty() {
        return match (setup.editor_extension, setup.remove) {
            (false, _) => ExitCode::SUCCESS,
            (true, true) => print(Ok("No editor has the extension.".into())),
            (true, false) if editors.is_empty() => print(Err(NO_EDITOR.into())),
            (true, false) => print(Ok("Every editor has the extension already.".into())),
        };
    }
    if !setup.editor_extension {
        print(Ok("\nEditors".into()));
    }
    let indent = if setup.editor_extension { "" } else { "  " };
    let why = if setup.remove { String::new() } else { format!(" {WHY}") };
    let line = |start: &str, editor: &Editor| {
        format!("{indent}{start} the extension for {}.{why}", editor.label)
    };
    let planned = Vec::from_iter(due.iter().map(|editor| line(&format!("Would {verb}"), editor)));
    if !applies {
        return print(Ok(planned.join("\n")));
    }
    if !setup.editor_extension && !is_wanted(&planned) {
        return print(Ok(format!("{indent}Nothing was changed there.")));
    }
    let mut code = ExitCode::SUCCESS;
    for editor in due {
        if print(editor.apply(action).await.map(|()| line(done, editor))) != ExitCode::SUCCESS {
            code = ExitCode::FAILURE;
        }
    }
    code
}
