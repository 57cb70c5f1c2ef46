//! Going back to an agent on another host. The host says by which logins its pane is shown, the
//! desktop finds the tab that holds one of them, and the host selects the pane for that login.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::jump::NESTING_LIMIT;
use super::outcome::{FocusError, Result};
use super::target::FocusTarget;
use super::terminal::{Host, Pane};
use crate::model::{Location, Process};
use crate::os::host;
use crate::os::process::program_name;
use crate::util::text;

/// The programs that hold a login, besides that of the host's own link.
const CARRIERS: [&str; 6] = ["ssh", "mosh-client", "docker", "podman", "kubectl", "wsl"];
/// A login begins this soon after its program, even if a password is typed.
const LOGIN_TIME: Duration = Duration::from_secs(120);
/// The same for a program that does not name the host, and may be on its way elsewhere.
const QUICK_LOGIN: Duration = Duration::from_secs(3);
/// Each machine rounds its ages, and their clocks drift by up to a second in an hour or two.
const SLACK: Duration = Duration::from_millis(30);
const DRIFT: u32 = 5000;

/// A terminal on the host in which the agent can be seen. Its numbers are only ever compared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub id: u64,
    /// The port that an SSH connection comes from.
    port: Option<u16>,
    age: Duration,
    /// In an editor's terminal: the host's own name, and the ids that its shell is among.
    pub in_editor: Option<(String, Vec<u32>)>,
}

struct Way {
    login: Login,
    /// Each with the client that is to show it.
    panes: Vec<(Arc<dyn Pane>, u32)>,
}

/// On the host. The login that is least disturbed by showing the agent comes first.
pub async fn find(at: &Location) -> Result<Vec<Login>> {
    let target = FocusTarget::of_agent(&at.hints, &at.ancestry).await?;
    Ok(ways(target, NESTING_LIMIT).await?.into_iter().map(|way| way.login).collect())
}

/// On the host. Makes the login with this id show the agent.
pub async fn select(at: &Location, login: u64) -> Result<()> {
    let target = FocusTarget::of_agent(&at.hints, &at.ancestry).await?;
    let way = ways(target, NESTING_LIMIT).await?.into_iter().find(|way| way.login.id == login);
    for (pane, client) in way.ok_or(FocusError::NoPane)?.panes {
        pane.select(Some(client)).await?;
        if pane.is_selected(Some(client)).await? == Some(false) {
            return Err(FocusError::NotSelected);
        }
    }
    Ok(())
}

async fn ways(target: FocusTarget, depth: u8) -> Result<Vec<Way>> {
    let host = Host::nearest(&target).await?.filter(|_| depth > 0);
    let Some((command, host)) = host.and_then(|it| Some((it.terminal.info().attach?, it))) else {
        return Ok(vec![Way { login: Login::of(&target)?, panes: Vec::new() }]);
    };
    let (pane, mut all) = (Arc::<dyn Pane>::from(host.pane().await?), Vec::new());
    for client in pane.clients().await? {
        let outer = async { ways(target.client(client).await?, depth - 1).await };
        for mut way in Box::pin(outer).await.unwrap_or_default() {
            way.panes.push((pane.clone(), client));
            all.push(way);
        }
    }
    if all.is_empty() {
        // The person will attach a terminal, and should find the pane in it.
        let _ = pane.select(None).await;
        return Err(FocusError::Detached { name: host.terminal.info().name, command });
    }
    Ok(all)
}

impl Login {
    fn of(target: &FocusTarget) -> Result<Self> {
        let on_tty = target
            .processes
            .iter()
            .rfind(|it| it.tty.is_some() && it.tty.as_deref() == target.tty());
        let shell = on_tty.or(target.processes.first()).ok_or(FocusError::Gone)?.process;
        let port =
            |pair: &String| pair.strip_prefix("SSH_CONNECTION=")?.split(' ').nth(1)?.parse().ok();
        let is_in_editor = target.hints.program.as_deref() == Some("vscode");
        let ancestors = target.processes.iter().map(|it| it.process.pid);
        Ok(Self {
            id: text::fingerprint(format!("{shell:?}")),
            port: shell.environment().iter().find_map(port),
            age: shell.age(),
            in_editor: is_in_editor.then(|| (host::name(), ancestors.collect())),
        })
    }

    /// On the desktop: the program that holds this login. `command` is that of the host's link,
    /// and ends with the name of the host. Blocks.
    pub fn carrier(&self, command: &[String]) -> Option<Process> {
        let own = command.first().map(|program| program_name(program));
        let mut found =
            Process::all_named(|name| CARRIERS.contains(&name) || own.as_deref() == Some(name));
        // Those that the app has started are its links.
        found.retain(|it| {
            it.parent() != Process::current() && (cfg!(windows) || it.tty().is_some())
        });
        if let Some(exact) =
            found.iter().find(|it| self.port.is_some_and(|port| it.uses_port(port)))
        {
            return Some(*exact);
        }
        // A router, a jump host or a shared connection changes the port, and a container has none.
        let host = |word: &String| word.rsplit('@').next().map(str::to_owned);
        let candidates = found.into_iter().map(|it| {
            let names_host = it
                .arguments()
                .iter()
                .skip(1)
                .any(|word| host(word) == command.last().and_then(host));
            (it, it.age(), names_host)
        });
        self.started_by(candidates)
    }

    /// The last to start before the login did. Each comes with its age, and whether it names the host.
    fn started_by<T>(&self, candidates: impl Iterator<Item = (T, Duration, bool)>) -> Option<T> {
        let slack = SLACK + self.age / DRIFT;
        let fitting = candidates.filter_map(|(candidate, age, names_host)| {
            let lead = (age + slack).checked_sub(self.age)?;
            let limit = if names_host { LOGIN_TIME } else { QUICK_LOGIN };
            (lead <= limit + slack).then_some((candidate, !names_host, lead))
        });
        fitting.min_by_key(|(_, is_unnamed, lead)| (*is_unnamed, *lead)).map(|it| it.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_belongs_to_the_last_program_that_started_before_it_and_never_to_a_far_older_one() {
        let login = Login { id: 0, port: None, age: Duration::from_secs(600), in_editor: None };
        let carrier = |all: &[(u64, bool)]| {
            login.started_by(all.iter().map(|&(age, names)| (age, Duration::from_secs(age), names)))
        };
        assert_eq!(carrier(&[(650, true), (610, true), (590, true)]), Some(610));
        assert_eq!(carrier(&[(610, true), (601, false)]), Some(610));
        assert_eq!(carrier(&[(601, false)]), Some(601));
        assert_eq!(carrier(&[(610, false), (900, true), (590, true)]), None);
    }
}
