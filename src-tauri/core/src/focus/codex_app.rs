//! The Codex app, through the link that it has for each thread.

use super::desktop::{Desktop, WindowHint};
use super::link;
use super::outcome::{Jump, Reached, Result};
use super::target::FocusTarget;
use crate::os::process::program_name;

/// It was renamed.
const PROGRAMS: [&str; 2] = ["codex", "chatgpt"];

/// `None` unless the app itself runs this thread.
pub async fn reach(desktop: &dyn Desktop, target: &FocusTarget) -> Option<Result<Jump>> {
    let thread = target.conversation_of("codex")?;
    let windows = desktop.windows().await.ok()?;
    let app = &target.processes[desktop.window_owner(&windows, &target.processes).ok()??];
    // With a tty of its own it is the command-line program, in the app's terminal.
    if !PROGRAMS.contains(&&*program_name(&app.name)) || app.tty.as_deref() != target.tty() {
        return None;
    }
    let jump = async {
        link::open(&format!("codex://threads/{thread}")).await?;
        let jump = desktop.raise(target, &WindowHint::COMES_FORWARD).await?;
        Ok(if jump.reached == Reached::Application { jump } else { Reached::Pane.into() })
    };
    Some(jump.await)
}
