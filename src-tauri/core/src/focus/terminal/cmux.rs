//! cmux, through its socket.

use std::io::ErrorKind;
use std::path::PathBuf;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::interface::{Host, Pane, Terminal, TerminalInfo};
use crate::focus::desktop::WindowHint;
use crate::focus::json_line;
use crate::focus::outcome::{FocusError, Result, Setting};

const SOCKET: &str = "CMUX_SOCKET_PATH";
const SURFACE: &str = "CMUX_SURFACE_ID";
const SOCKET_CONTROL: FocusError = FocusError::Setting(Setting {
    cause: "cmux lets no outside program use its socket",
    fix: "In its settings, under Automation, set Socket Control Mode to Automation, and restart cmux",
});

pub struct Cmux;

/// cmux's word for a tab in a pane.
struct Surface {
    socket: PathBuf,
    id: String,
}

#[async_trait]
impl Terminal for Cmux {
    fn info(&self) -> TerminalInfo {
        TerminalInfo {
            name: "cmux",
            programs: &["cmux"],
            env_vars: &[SOCKET, SURFACE],
            attach: None,
        }
    }

    async fn find(&self, host: &Host) -> Result<Box<dyn Pane>> {
        let surface = Surface { socket: host.var(SOCKET)?.into(), id: host.var(SURFACE)?.into() };
        // So that `doctor`, which selects nothing, learns of a refusal.
        surface.is_selected(None).await?;
        Ok(Box::new(surface))
    }
}

#[async_trait]
impl Pane for Surface {
    async fn select(&self, _client: Option<u32>) -> Result<()> {
        self.ask("surface.focus", json!({"surface_id": self.id})).await.map(drop)
    }

    async fn is_selected(&self, _client: Option<u32>) -> Result<Option<bool>> {
        let answer = self.ask("system.identify", json!({})).await?;
        Ok(Some(answer["focused"]["surface_id"] == self.id))
    }

    fn window(&self) -> WindowHint {
        WindowHint::COMES_FORWARD
    }
}

impl Surface {
    async fn ask(&self, method: &str, params: Value) -> Result<Value> {
        let request = json!({"id": "deskpoke", "method": method, "params": params});
        match json_line::ask(&self.socket, &request).await {
            Ok(mut answer) if answer["ok"] == true => Ok(answer["result"].take()),
            Ok(answer) if answer["error"]["code"] == "not_found" => Err(FocusError::NoPane),
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => Err(FocusError::NoAnswer),
            // It refuses with a line of plain text, by hanging up, or by asking for a password.
            _ => Err(SOCKET_CONTROL),
        }
    }
}
