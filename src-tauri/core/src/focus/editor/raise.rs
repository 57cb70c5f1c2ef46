//! Bringing one of an editor's windows forward: by the editor if it can, and else by the desktop.

use super::window::EditorWindow;
use crate::focus::call::confirm;
use crate::focus::desktop::{Desktop, Window, WindowHint, owned};
use crate::focus::outcome::{FocusError, Jump, Reached, Result};
use crate::focus::target::FocusTarget;

/// Reaches the window only if the editor says that this one has the focus.
pub async fn raise(desktop: &dyn Desktop, window: &EditorWindow) -> Result<Jump> {
    let owner = owner(desktop, window).await;
    let is_focused = || async {
        let is_claimed = window.state().await?.is_focused;
        Ok(is_claimed && !is_other_in_front(desktop, window, owner.as_ref().ok()).await)
    };
    if is_focused().await? || window.raise().await? && confirm(is_focused).await? {
        return Ok(Reached::Window.into());
    }
    let jump = desktop.raise(&owner.clone()?, &WindowHint::default()).await?;
    Ok(match jump.reached {
        _ if confirm(is_focused).await? => Reached::Window.into(),
        Reached::Application => jump,
        Reached::Window | Reached::Pane => Reached::Application.into(),
    })
}

/// The process whose windows include this one, with the project by which to choose among them.
async fn owner(desktop: &dyn Desktop, window: &EditorWindow) -> Result<FocusTarget> {
    let mut pid = window.pid;
    if window.is_in_browser {
        let browser = desktop.windows().await?.into_iter().find(|it| has_page(it, window));
        pid = browser.ok_or(FocusError::NoWindow)?.pid;
    }
    let folders = Vec::from_iter(window.project.clone());
    Ok(FocusTarget { folders, ..FocusTarget::default().client(pid).await? })
}

/// An editor can miss that it has lost the focus. False if the desktop does not tell.
async fn is_other_in_front(
    desktop: &dyn Desktop,
    window: &EditorWindow,
    owner: Option<&FocusTarget>,
) -> bool {
    let windows = desktop.windows().await.unwrap_or_default();
    let is_own = |it: &Window| match window.is_in_browser {
        true => has_page(it, window),
        false => owner.is_some_and(|owner| owned(&windows, owner).contains(&it)),
    };
    desktop.obstacle().is_none() && windows.iter().any(|it| it.is_active && !is_own(it))
}

/// A browser is no ancestor of the editor that it shows, so only its title tells.
fn has_page(browser: &Window, window: &EditorWindow) -> bool {
    window.project.iter().chain([&window.application]).all(|part| browser.title.contains(part))
}
