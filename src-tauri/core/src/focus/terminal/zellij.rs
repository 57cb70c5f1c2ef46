//! zellij.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use tokio::process::Command;

use super::clients::{Link, attached_to, require_one};
use super::interface::{Host, Pane, Terminal, TerminalInfo};
use crate::focus::call::{blocking, output};
use crate::focus::outcome::{FocusError, Result};

pub struct Zellij;

struct ZellijPane {
    program: PathBuf,
    /// The server's, as in `/run/user/1000/zellij/0.43.1/SESSION`.
    socket: PathBuf,
    /// Such as `terminal_3`. A server never gives one out twice.
    id: String,
    clients: Vec<u32>,
}

#[async_trait]
impl Terminal for Zellij {
    fn info(&self) -> TerminalInfo {
        let (env_vars, attach) = (&["ZELLIJ_PANE_ID"], Some("zellij attach"));
        TerminalInfo { name: "zellij", programs: &["zellij"], env_vars, attach }
    }

    async fn find(&self, host: &Host) -> Result<Box<dyn Pane>> {
        let server = host.process;
        let mut arguments = blocking(move || server.arguments()).await?.into_iter();
        let socket = arguments.find(|it| it == "--server").and_then(|_| arguments.next());
        let socket = socket.ok_or(FocusError::NoPane)?;
        let link = Link::to_socket(&socket).await;
        Ok(Box::new(ZellijPane {
            program: host.program.clone(),
            socket: socket.into(),
            id: format!("terminal_{}", host.number("ZELLIJ_PANE_ID")?),
            clients: attached_to(host, link).await?,
        }))
    }
}

#[async_trait]
impl Pane for ZellijPane {
    async fn select(&self, _client: Option<u32>) -> Result<()> {
        require_one(&self.clients)?;
        if self.action(&["focus-pane-id", &self.id]).await.is_ok() {
            return Ok(());
        }
        // Before 0.44.1 there are only steps. A full round leaves a tab's focus where it was.
        let mut seen = Vec::new();
        let mut step = "";
        loop {
            match self.current().await? {
                current if current == self.id => return Ok(()),
                current if !seen.contains(&current) => {
                    seen.push(current);
                    step = "focus-next-pane";
                }
                _ if step == "focus-next-pane" => step = "go-to-next-tab",
                _ => return Err(FocusError::NoPane),
            }
            self.action(&[step]).await?;
        }
    }

    async fn is_selected(&self, _client: Option<u32>) -> Result<Option<bool>> {
        Ok(Some(self.clients.len() == 1 && self.current().await? == self.id))
    }

    async fn clients(&self) -> Result<Vec<u32>> {
        Ok(self.clients.clone())
    }
}

impl ZellijPane {
    async fn action(&self, words: &[&str]) -> Result<String> {
        let mut session = std::ffi::OsString::from("--session=");
        session.push(self.socket.file_name().unwrap_or_default());
        let folder = self.socket.ancestors().nth(2).unwrap_or(Path::new("/"));
        let mut command = Command::new(&self.program);
        output(command.env("ZELLIJ_SOCKET_DIR", folder).arg(session).arg("action").args(words))
            .await
    }

    /// The table has a heading, and then a row for each client: its number, pane and command.
    async fn current(&self) -> Result<String> {
        let table = self.action(&["list-clients"]).await?;
        let pane = table.lines().nth(1).and_then(|row| row.split_whitespace().nth(1));
        Ok(pane.ok_or(FocusError::NoPane)?.to_owned())
    }
}
