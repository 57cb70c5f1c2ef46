//! Questions about an agent's terminal. None of them changes what is on the screen.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;

use super::desktop::{self, Desktop, Window, WindowHint};
use super::jump::NESTING_LIMIT;
use super::outcome::{FocusError, Reached, Result, Setting};
use super::target::FocusTarget;
use super::terminal::Host;
use crate::model::Location;

/// A banner waits for the answer, which comes slowly while an agent's build loads the machine.
const FOCUS_TIMEOUT: Duration = Duration::from_secs(1);
const CHECK_TIMEOUT: Duration = Duration::from_secs(2);
const NOT_ASKED: Setting = Setting {
    cause: "macOS has not asked whether Deskpoke may control the terminal, so no tab's title is read",
    fix: "Go to an agent with `deskpoke next`, and allow it. macOS asks again after each upgrade of \
          a build that has no Developer ID signature",
};

/// Whether typed keys go to the agent. `None` unless that is certain, one way or the other.
pub async fn is_focused(at: &Location) -> Option<bool> {
    let check = async {
        let desktop = desktop::current().await;
        let windows = desktop.windows().await?;
        // With no window in front, the agent's ancestors and its terminal could tell nothing.
        if !windows.iter().any(|window| window.is_active) {
            return Ok(None);
        }
        let target = FocusTarget::of_agent(&at.hints, &at.ancestry).await?;
        has_focus(&*desktop, &windows, &target, NESTING_LIMIT).await
    };
    timeout(FOCUS_TIMEOUT, check).await.ok()?.ok()?
}

/// One of `windows` is active.
async fn has_focus(
    desktop: &dyn Desktop,
    windows: &[Window],
    target: &FocusTarget,
    depth: u8,
) -> Result<Option<bool>> {
    // A window that is missing from the list may be the agent's.
    let other_in_front = desktop.obstacle().is_none().then_some(false);
    let host = Host::nearest(target).await?;
    let host = host.filter(|it| it.is_direct && depth > 0 && it.shows(target, desktop, windows));
    if let Some(host) = host.as_ref().filter(|host| host.terminal.info().attach.is_some()) {
        let (pane, mut answers) = (host.pane().await?, Vec::new());
        for client in pane.clients().await? {
            answers.push(match pane.is_selected(Some(client)).await? {
                Some(true) => {
                    let client = target.client(client).await?;
                    Box::pin(has_focus(desktop, windows, &client, depth - 1)).await?
                }
                other => other,
            });
        }
        return match (answers.contains(&Some(true)), answers.contains(&None)) {
            (true, _) => Ok(Some(true)),
            (false, true) => Ok(None),
            (false, false) => Ok(other_in_front),
        };
    }
    // The terminal is asked only if the desktop leaves doubt.
    let pane = match (desktop.in_front(windows, target, &WindowHint::default()).await?, host) {
        (None, _) => return Ok(other_in_front),
        (Some(Reached::Pane), _) => return Ok(Some(true)),
        (Some(_), None) => return Ok(None),
        (Some(_), Some(host)) => host.pane().await?,
    };
    let hint = WindowHint { comes_forward: false, ..pane.window() };
    Ok(match desktop.in_front(windows, target, &hint).await? {
        Some(Reached::Pane) => Some(true),
        Some(Reached::Window) => pane.is_selected(None).await?,
        Some(Reached::Application) | None => pane.is_selected(None).await?.filter(|is| !is),
    })
}

/// What keeps a jump from the panes at `locations`, each once.
pub async fn settings_in_the_way(locations: &[Location]) -> Vec<Setting> {
    let Ok(desktop) = timeout(CHECK_TIMEOUT, desktop::current()).await else { return Vec::new() };
    let of_terminals = join_all(locations.iter().map(async |at| {
        let check = async {
            let target = FocusTarget::of_agent(&at.hints, &at.ancestry).await?;
            find_outer_tab(&*desktop, target).await
        };
        timeout(CHECK_TIMEOUT, check).await.ok()?.err()
    }));
    let mut settings = Vec::new();
    for error in desktop.obstacle().into_iter().chain(of_terminals.await.into_iter().flatten()) {
        let setting = match error {
            FocusError::Setting(setting) => setting,
            FocusError::NotAsked(_) => NOT_ASKED,
            _ => continue,
        };
        if !settings.contains(&setting) {
            settings.push(setting);
        }
    }
    settings
}

async fn find_outer_tab(desktop: &dyn Desktop, mut target: FocusTarget) -> Result<()> {
    for _ in 0..NESTING_LIMIT {
        let Some(host) = Host::showing(&target, desktop).await? else { break };
        let Some(&client) = host.pane().await?.clients().await?.first() else { break };
        target = target.client(client).await?;
    }
    Ok(())
}
