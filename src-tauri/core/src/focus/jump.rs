//! Going to an agent. Its ancestors lead to a terminal. If that is a multiplexer, the jump goes on
//! through the ancestors of a client, and so on out to a window.

use tokio::time::timeout;

use super::call::{TIMEOUT, confirm};
use super::desktop::{self, Desktop, WindowHint};
use super::outcome::{FocusError, Jump, Reached, Result};
use super::target::FocusTarget;
use super::terminal::{Host, Pane};
use super::{codex_app, editor};
use crate::model::Location;

/// Also ends the loop of a multiplexer that is attached to itself.
pub(super) const NESTING_LIMIT: u8 = 4;

/// Selects the agent's pane and brings its window forward. After an error the pane may be
/// selected all the same.
pub async fn go_to(at: &Location, activation_token: Option<String>) -> Result<Jump> {
    in_time(|| async {
        let target = FocusTarget::of_agent(&at.hints, &at.ancestry).await?;
        let target = FocusTarget { activation_token: activation_token.clone(), ..target };
        reach(&*desktop::current().await, &target, NESTING_LIMIT).await
    })
    .await
}

/// Gives a jump its time limit, which leaves out the wait for macOS's question about a permission.
pub(super) async fn in_time<F: Future<Output = Result<Jump>>>(
    jump: impl Fn() -> F,
) -> Result<Jump> {
    let limited = || async { timeout(TIMEOUT, jump()).await.unwrap_or(Err(FocusError::NoAnswer)) };
    #[cfg(target_os = "macos")]
    let limited = || super::automation::with_permission(limited);
    limited().await
}

async fn reach(desktop: &dyn Desktop, target: &FocusTarget, depth: u8) -> Result<Jump> {
    let host = Host::showing(target, desktop).await?;
    let inside = host.as_ref().map_or(&target.processes, |host| &host.inside);
    if !host.as_ref().is_some_and(|host| host.is_direct)
        && let Some(jump) = editor::reach(desktop, target, inside).await
    {
        return jump;
    }
    let Some(host) = host else {
        if let Some(jump) = codex_app::reach(desktop, target).await {
            return jump;
        }
        return Ok(editor::explain(desktop.raise(target, &WindowHint::default()).await?, target));
    };
    let jump = match host.terminal.info().attach {
        None => reach_tab(desktop, target, &host).await?,
        Some(command) => {
            let detached = FocusError::Detached { name: host.terminal.info().name, command };
            let depth = depth.checked_sub(1).ok_or(FocusError::NoWindow)?;
            reach_pane(desktop, target, &*host.pane().await?, depth).await?.ok_or(detached)?
        }
    };
    Ok(if host.is_direct { jump } else { short_of_pane(jump, FocusError::Nested) })
}

/// In a terminal with windows of its own.
async fn reach_tab(desktop: &dyn Desktop, target: &FocusTarget, host: &Host) -> Result<Jump> {
    let selected = async {
        let pane = host.pane().await?;
        pane.select(None).await.map(|()| pane)
    };
    let pane = match selected.await {
        Ok(pane) => pane,
        Err(why @ FocusError::NotAsked(_)) => return Err(why),
        // A window with one tab needs no help from its terminal.
        Err(obstacle) => {
            return match desktop.raise(target, &WindowHint::default()).await {
                Ok(jump) => Ok(Jump { obstacle: jump.obstacle.and(Some(obstacle)), ..jump }),
                Err(FocusError::ManyWindows) if obstacle != FocusError::NoTabs => Err(obstacle),
                Err(error) => Err(error),
            };
        }
    };
    let jump = desktop.raise(target, &pane.window()).await.map_err(|error| {
        let may_have_landed = pane.has_token() && desktop.obstacle().as_ref() == Some(&error);
        if may_have_landed { FocusError::Unconfirmed } else { error }
    })?;
    if jump.reached == Reached::Application {
        return Ok(jump);
    }
    Ok(check_selected(&*pane, None)
        .await
        .err()
        .into_iter()
        .fold(Reached::Pane.into(), short_of_pane))
}

/// In a multiplexer. `None` if it has no client.
async fn reach_pane(
    desktop: &dyn Desktop,
    target: &FocusTarget,
    pane: &dyn Pane,
    depth: u8,
) -> Result<Option<Jump>> {
    let mut first_failure = None;
    for client in pane.clients().await? {
        let outer = async { reach(desktop, &target.client(client).await?, depth).await };
        match Box::pin(outer).await {
            Ok(jump) => {
                let selected = async {
                    pane.select(Some(client)).await?;
                    check_selected(pane, Some(client)).await
                };
                return Ok(Some(selected.await.err().into_iter().fold(jump, short_of_pane)));
            }
            Err(error) => first_failure = first_failure.or(Some((client, error))),
        }
    }
    // The person will look for the terminal, or attach one, and should find the pane in it.
    let (client, error) = first_failure.unzip();
    let _ = pane.select(client).await;
    error.map_or(Ok(None), Err)
}

async fn check_selected(pane: &dyn Pane, client: Option<u32>) -> Result<()> {
    let holds = || async { Ok(pane.is_selected(client).await? != Some(false)) };
    confirm(holds).await?.then_some(()).ok_or(FocusError::NotSelected)
}

/// Counts a jump as having reached only the window. One that fell short already keeps its obstacle.
fn short_of_pane(jump: Jump, obstacle: FocusError) -> Jump {
    match jump.reached {
        Reached::Pane => Jump { reached: Reached::Window, obstacle: Some(obstacle) },
        Reached::Window | Reached::Application => jump,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Ancestry, Process, TerminalHints};

    #[tokio::test]
    async fn a_process_that_only_has_the_agents_id_is_not_gone_to() {
        let current = Process::current().unwrap();
        let agent = Process { started: current.started - 1, ..current };
        let ancestry = Ancestry { processes: vec![agent], agent: Some(agent) };
        let at = Location { hints: TerminalHints::default(), ancestry };
        assert_eq!(go_to(&at, None).await, Err(FocusError::Gone));
        assert_eq!(crate::focus::is_focused(&at).await, None);
    }
}
