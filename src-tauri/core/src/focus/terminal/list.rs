//! The terminals that we know, and which of them an agent runs in.

use super::interface::{Host, Terminal};
use crate::focus::call::blocking;
use crate::focus::desktop::{Desktop, Window};
use crate::focus::outcome::Result;
use crate::focus::target::FocusTarget;
use crate::model::bounded_hint;
use crate::os::process::{ProcessInfo, program_name};

static TERMINALS: &[&dyn Terminal] = &[
    #[cfg(unix)]
    &super::cmux::Cmux,
    #[cfg(target_os = "linux")]
    &super::ghostty::Ghostty,
    #[cfg(target_os = "linux")]
    &super::gnome_terminal::GnomeTerminal,
    #[cfg(unix)]
    &super::herdr::Herdr,
    #[cfg(unix)]
    &super::kitty::Kitty,
    #[cfg(target_os = "linux")]
    &super::konsole::Konsole,
    #[cfg(target_os = "linux")]
    &super::ptyxis::Ptyxis,
    &super::screen::Screen,
    #[cfg(target_os = "macos")]
    &super::scripted::GHOSTTY,
    #[cfg(target_os = "macos")]
    &super::scripted::ITERM2,
    #[cfg(target_os = "macos")]
    &super::scripted::TERMINAL,
    &super::tmux::Tmux,
    &super::warp::Warp,
    &super::wezterm::WezTerm,
    &super::zellij::Zellij,
];

pub fn env_vars() -> impl Iterator<Item = &'static str> {
    TERMINALS.iter().flat_map(|terminal| terminal.info().env_vars).copied()
}

impl Host {
    /// The nearest terminal that we know among the ancestors.
    pub async fn nearest(target: &FocusTarget) -> Result<Option<Host>> {
        let target = target.clone();
        blocking(move || (1..target.processes.len()).find_map(|index| host_at(&target, index)))
            .await
    }

    /// That terminal, if it is the one that shows `target` on `desktop`.
    pub async fn showing(target: &FocusTarget, desktop: &dyn Desktop) -> Result<Option<Host>> {
        let Some(host) = Host::nearest(target).await? else { return Ok(None) };
        let shows = match desktop.windows().await {
            Ok(windows) => host.shows(target, desktop, &windows),
            Err(_) => host.is_direct,
        };
        Ok(shows.then_some(host))
    }

    /// Another terminal or an editor that was started from one of its tabs has a window of its own.
    pub fn shows(&self, target: &FocusTarget, desktop: &dyn Desktop, windows: &[Window]) -> bool {
        match desktop.window_owner(windows, &target.processes) {
            Ok(Some(owner)) => owner >= self.inside.len(),
            // A terminal with no window here is on another display.
            Ok(None) => self.terminal.info().attach.is_some(),
            Err(_) => self.is_direct,
        }
    }
}

fn host_at(target: &FocusTarget, index: usize) -> Option<Host> {
    let (inside, entry) = (&target.processes[..index], &target.processes[index]);
    let program = entry.process.executable().unwrap_or_else(|| entry.name.clone().into());
    let names = [program_name(&program.to_string_lossy()), program_name(&entry.name)];
    let is_named = |program: &&str| names.iter().any(|name| name == program);
    let terminal = *TERMINALS.iter().find(|it| it.info().programs.iter().any(is_named))?;

    // A terminal may start its shells through a helper, which shares the terminal's own tty.
    let is_in_tab = |it: &ProcessInfo| it.tty.is_some() && it.tty != entry.tty;
    let shell = inside.iter().rposition(is_in_tab).unwrap_or(index - 1);
    let (inside, tty) = (inside[..=shell].to_vec(), inside[shell].tty.clone());
    // The shell's own variables win, where they can be read: what it runs may have changed them.
    let mut env = target.hints.env.clone();
    for pair in inside.iter().flat_map(|entry| entry.process.environment()) {
        let declared = pair.split_once('=').filter(|it| terminal.info().env_vars.contains(&it.0));
        env.extend(declared.and_then(|(name, value)| Some((name.into(), bounded_hint(value)?))));
    }
    Some(Host {
        terminal,
        process: entry.process,
        program,
        inside,
        is_direct: tty.as_deref() == target.tty(),
        tty,
        env,
        hints: target.hints.clone(),
        activation_token: target.activation_token.clone(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The terminal's name, the tab's tty, and whether the agent is right on it.
    async fn nearest(processes: &[(&str, &str)]) -> Option<(&'static str, String, bool)> {
        let entries = processes.iter().map(|(name, tty)| ProcessInfo::example(u32::MAX, name, tty));
        let target = FocusTarget { processes: entries.collect(), ..FocusTarget::default() };
        let host = Host::nearest(&target).await.unwrap()?;
        Some((host.terminal.info().name, host.tty.unwrap_or_default(), host.is_direct))
    }

    #[tokio::test]
    async fn the_nearest_terminal_counts_and_a_client_is_not_its_own() {
        let in_screen =
            [("claude", "pts/2"), ("SCREEN", ""), ("screen", "pts/1"), ("wezterm-gui", "")];
        assert_eq!(nearest(&in_screen).await, Some(("screen", "pts/2".into(), true)));
        assert_eq!(nearest(&in_screen[2..]).await, Some(("WezTerm", "pts/1".into(), true)));
        assert_eq!(nearest(&[("claude", "pts/2"), ("xterm", "")]).await, None);
    }

    #[tokio::test]
    async fn a_tab_is_found_behind_a_helper_and_an_inner_tty_is_noticed() {
        let helped = [("claude", "pts/1"), ("helper", "pts/0"), ("wezterm-gui.exe", "pts/0")];
        assert_eq!(nearest(&helped).await, Some(("WezTerm", "pts/1".into(), true)));
        let nested = [("claude", "pts/2"), ("nvim", "pts/1"), ("wezterm-gui", "")];
        assert_eq!(nearest(&nested).await, Some(("WezTerm", "pts/1".into(), false)));
    }
}
