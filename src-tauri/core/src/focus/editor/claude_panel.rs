//! Claude Code's panel in an editor, through the link that its extension has for each session.

use super::window::EditorWindow;
use crate::focus::call::{blocking, confirm};
use crate::focus::outcome::{FocusError, Result};
use crate::focus::target::FocusTarget;

const ENTRY_POINT: &str = "CLAUDE_CODE_ENTRYPOINT=claude-vscode";

/// `window` must have the focus: the link goes to the one in front, and another workspace would
/// start a new conversation.
pub async fn select(window: &EditorWindow, target: &FocusTarget) -> Result<()> {
    let session = target.conversation_of("claude-code").ok_or(FocusError::NoTabs)?;
    let processes = Vec::from_iter(target.processes.iter().map(|entry| entry.process));
    let is_panel =
        move || processes.iter().flat_map(|it| it.environment()).any(|it| it == ENTRY_POINT);
    if !blocking(is_panel).await? {
        return Err(FocusError::NoTabs);
    }
    if !window.open_claude(session).await? {
        return Err(FocusError::Failed("no link leads to a conversation in the side bar".into()));
    }
    let is_shown = || async { Ok(window.state().await?.shows_claude) };
    confirm(is_shown).await?.then_some(()).ok_or(FocusError::NotSelected)
}
