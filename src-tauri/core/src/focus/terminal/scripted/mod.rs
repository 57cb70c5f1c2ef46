//! The terminals of macOS that take Apple Events. `focus/automation` has the script for each.

mod by_folder;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use super::interface::{Host, Pane, PaneView, Terminal, TerminalInfo};
use crate::focus::automation;
use crate::focus::call::blocking;
use crate::focus::desktop::WindowHint;
use crate::focus::outcome::{FocusError, Result};

pub const GHOSTTY: Scripted =
    Scripted { name: "Ghostty", programs: &["ghostty"], app: "com.mitchellh.ghostty" };
pub const ITERM2: Scripted =
    Scripted { name: "iTerm2", programs: &["itermserver", "iterm"], app: "com.googlecode.iterm2" };
pub const TERMINAL: Scripted =
    Scripted { name: "Terminal", programs: &["terminal"], app: "com.apple.Terminal" };

pub struct Scripted {
    name: &'static str,
    programs: &'static [&'static str],
    /// The id of its bundle.
    app: &'static str,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tab {
    id: String,
    /// Such as `/dev/ttys004`. Ghostty 1.3.1 gives only the folder.
    tty: Option<String>,
    folder: Option<PathBuf>,
    title: Option<String>,
    /// Whether it has the keyboard.
    is_selected: bool,
}

struct ScriptedPane {
    app: &'static str,
    id: String,
}

#[async_trait]
impl Terminal for Scripted {
    fn info(&self) -> TerminalInfo {
        TerminalInfo { name: self.name, programs: self.programs, env_vars: &[], attach: None }
    }

    async fn find(&self, host: &Host) -> Result<Box<dyn Pane>> {
        let id = self.tabs_of(&[host]).await?.remove(0)?.id;
        Ok(Box::new(ScriptedPane { app: self.app, id }))
    }

    async fn panes(&self, hosts: &[&Host]) -> Result<Vec<Option<PaneView>>> {
        let view = |Tab { title, is_selected, .. }| PaneView { title, is_selected };
        Ok(self.tabs_of(hosts).await?.into_iter().map(|tab| tab.ok().map(view)).collect())
    }
}

impl Scripted {
    async fn tabs_of(&self, hosts: &[&Host]) -> Result<Vec<Result<Tab>>> {
        let device = |host: &&Host| Some(format!("/dev/{}", host.tty.as_ref()?));
        let mut tabs = list(self.app, hosts.iter().filter_map(device).collect()).await?;
        if tabs.is_empty() || tabs.iter().any(|tab| tab.tty.is_some()) {
            let tab_on = |tty| tabs.iter().find(|tab| tab.tty.as_ref() == Some(&tty)).cloned();
            let tabs = hosts.iter().map(|host| device(host).and_then(tab_on));
            return Ok(tabs.map(|tab| tab.ok_or(FocusError::NoPane)).collect());
        }
        let terminal = hosts[0].process;
        let (tabs, shells) = blocking(move || {
            // A shell reports its folder as it was typed, with any links.
            tabs.iter_mut().for_each(|tab| {
                tab.folder = tab.folder.take().and_then(|it| it.canonicalize().ok())
            });
            (tabs, by_folder::shells(terminal))
        })
        .await?;
        Ok(hosts.iter().map(|host| by_folder::tab_of(host, &tabs, &shells).cloned()).collect())
    }
}

/// At least the tabs on `ttys`.
async fn list(app: &'static str, ttys: Vec<String>) -> Result<Vec<Tab>> {
    automation::request(app, json!({"action": "tabs", "ttys": ttys})).await
}

#[async_trait]
impl Pane for ScriptedPane {
    async fn select(&self, _client: Option<u32>) -> Result<()> {
        automation::request(self.app, json!({"action": "select", "id": self.id})).await
    }

    async fn is_selected(&self, _client: Option<u32>) -> Result<Option<bool>> {
        // Where the script lists by tty, that is the id.
        let tabs = list(self.app, vec![self.id.clone()]).await?;
        Ok(Some(tabs.iter().any(|tab| tab.id == self.id && tab.is_selected)))
    }

    fn window(&self) -> WindowHint {
        WindowHint::COMES_FORWARD
    }
}
