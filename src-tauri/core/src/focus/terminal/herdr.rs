//! herdr, through its socket. All clients of a server show the same pane.

use std::path::PathBuf;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::clients::{Link, attached_to};
use super::interface::{Host, Pane, PaneView, Terminal, TerminalInfo};
use crate::focus::call::{blocking, items};
use crate::focus::json_line;
use crate::focus::outcome::{FocusError, Result};

const SOCKET: &str = "HERDR_SOCKET_PATH";
const PANE: &str = "HERDR_PANE_ID";

pub struct Herdr;

struct Server(PathBuf);

struct HerdrPane {
    server: Server,
    id: String,
    clients: Vec<u32>,
}

#[async_trait]
impl Terminal for Herdr {
    fn info(&self) -> TerminalInfo {
        let (env_vars, attach) = (&[SOCKET, PANE], Some("herdr"));
        TerminalInfo { name: "herdr", programs: &["herdr"], env_vars, attach }
    }

    async fn find(&self, host: &Host) -> Result<Box<dyn Pane>> {
        let (server, process) = (Server::of(host)?, host.process);
        let clients = match blocking(move || process.tty()).await? {
            // With `--no-session`, one process is both server and client.
            Some(_) => vec![process.pid],
            None => attached_to(host, Link::to_socket(&server.client_socket()).await).await?,
        };
        Ok(Box::new(HerdrPane { server, id: host.var(PANE)?.to_owned(), clients }))
    }

    async fn panes(&self, hosts: &[&Host]) -> Result<Vec<Option<PaneView>>> {
        let list = Server::of(hosts[0])?.ask("pane.list", json!({})).await?;
        let view = |host: &&Host| {
            let id = host.var(PANE).ok()?;
            let pane = items(&list["panes"]).find(|pane| pane["pane_id"] == id)?;
            let title = pane["terminal_title"].as_str().map(str::to_owned);
            Some(PaneView { title, is_selected: pane["focused"] == true })
        };
        Ok(hosts.iter().map(view).collect())
    }
}

#[async_trait]
impl Pane for HerdrPane {
    async fn select(&self, _client: Option<u32>) -> Result<()> {
        self.server.ask("pane.focus", json!({"pane_id": self.id})).await.map(drop)
    }

    async fn is_selected(&self, _client: Option<u32>) -> Result<Option<bool>> {
        let answer = self.server.ask("pane.get", json!({"pane_id": self.id})).await?;
        Ok(Some(answer["pane"]["focused"] == true))
    }

    async fn clients(&self) -> Result<Vec<u32>> {
        Ok(self.clients.clone())
    }
}

impl Server {
    fn of(host: &Host) -> Result<Self> {
        Ok(Self(host.var(SOCKET)?.into()))
    }

    /// Clients attach to `herdr-client.sock`, beside `herdr.sock`.
    fn client_socket(&self) -> String {
        format!("{}-client.sock", self.0.with_extension("").display())
    }

    async fn ask(&self, method: &str, params: Value) -> Result<Value> {
        let request = json!({"id": "deskpoke", "method": method, "params": params});
        let answer = json_line::ask(&self.0, &request).await.map_err(|_| FocusError::NoAnswer)?;
        answer.get("result").cloned().ok_or(FocusError::NoPane)
    }
}
