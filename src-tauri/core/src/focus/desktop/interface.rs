//! What each desktop offers. Most need only say how they list and activate windows.

use std::time::Duration;

use async_trait::async_trait;

use super::window::{self, Window, WindowHint};
use crate::focus::call::{blocking, confirm};
use crate::focus::outcome::{FocusError, Jump, Reached, Result};
use crate::focus::target::FocusTarget;
use crate::os::process::{ProcessInfo, Table};

/// For a terminal to retitle or raise a window, after one of its tabs was selected.
const SETTLE_TIME: Duration = Duration::from_millis(80);

#[async_trait]
pub trait Desktop: Send + Sync {
    async fn windows(&self) -> Result<Vec<Window>>;

    /// Only a request: a desktop is free to ignore it, and does not say so.
    async fn activate(&self, id: &str) -> Result<()>;

    /// Whether [`Desktop::windows`] costs little enough to call at every poll.
    fn is_cheap_to_poll(&self) -> bool {
        true
    }

    /// Why some windows are missing from the list.
    fn obstacle(&self) -> Option<FocusError> {
        None
    }

    /// The position of the first of `processes` that has a window.
    fn window_owner(&self, windows: &[Window], processes: &[ProcessInfo]) -> Result<Option<usize>> {
        let owner = window::owner(windows, processes);
        self.obstacle().filter(|_| owner.is_none()).map_or(Ok(owner), Err)
    }

    /// Whether each of an application's `windows` has one tab, with `target` right in one of them.
    async fn has_no_tabs(&self, windows: &[&Window], target: &FocusTarget) -> Result<bool> {
        Ok(blocking(Table::shared).await?.has_only_tab(windows[0].pid, windows.len(), target.tty()))
    }

    /// Selects the tab of `target` in its `window`, where the desktop itself offers a way.
    async fn select_tab(&self, _window: &Window, _target: &FocusTarget) {}

    async fn raise(&self, target: &FocusTarget, hint: &WindowHint) -> Result<Jump> {
        let mut windows = self.windows().await?;
        if window::depends_on_selection(&window::owned(&windows, target), hint) {
            tokio::time::sleep(SETTLE_TIME).await;
            windows = self.windows().await?;
        }
        let owned = window::owned(&windows, target);
        let (chosen, is_certain) = match window::choose(&owned, target, hint) {
            Ok(window) => (window, true),
            // Windows lists them from the top down, so the first is a fair guess.
            Err(FocusError::ManyWindows) if cfg!(windows) => (owned[0], false),
            Err(FocusError::NoWindow) => {
                return Err(self.obstacle().unwrap_or(FocusError::NoWindow));
            }
            Err(error) => return Err(error),
        };
        // A terminal that has the focus moves it among its own windows, perhaps late. A request
        // for the one that it is about to leave would undo that.
        if !(hint.comes_forward && owned.len() > 1 && chosen.is_active) {
            self.activate(&chosen.id).await?;
            let is_active = || async {
                Ok(self.windows().await?.iter().any(|it| it.id == chosen.id && it.is_active))
            };
            confirm(is_active).await?.then_some(()).ok_or(FocusError::Refused)?;
        }
        self.select_tab(chosen, target).await;
        Ok(if is_certain { self.exactness(&owned, target).await? } else { Reached::Application }
            .into())
    }

    /// How much of `target` the active window is known to show, if it is its application's.
    async fn in_front(
        &self,
        windows: &[Window],
        target: &FocusTarget,
        hint: &WindowHint,
    ) -> Result<Option<Reached>> {
        let owned = window::owned(windows, target);
        // A window that is missing from the list may have the keyboard instead.
        if self.obstacle().is_some() || !owned.iter().any(|window| window.is_active) {
            return Ok(None);
        }
        match window::choose(&owned, target, hint) {
            Ok(window) if window.is_active => self.exactness(&owned, target).await.map(Some),
            _ => Ok(Some(Reached::Application)),
        }
    }

    /// What it means to be in the right one of an application's `windows`.
    async fn exactness(&self, windows: &[&Window], target: &FocusTarget) -> Result<Reached> {
        Ok(if self.has_no_tabs(windows, target).await? { Reached::Pane } else { Reached::Window })
    }
}
