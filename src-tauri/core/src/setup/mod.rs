//! Adds Deskpoke to an agent's settings and takes it out again. `agents` says what belongs there.

mod document;
pub mod editors;
mod entry;
mod fault;
mod file;
mod hooks;
mod json;
pub mod last_seen;
pub mod link;
pub mod own_banner;
mod placement;
mod plan;
mod script;
mod shell;
mod state;
mod switch;
#[cfg(test)]
mod tests;
mod toml;
mod trust;
mod undo;
mod vsix;
mod yaml;

use serde_json::json;

pub use fault::Fault;
pub use file::Action;
pub use plan::{Change, Plan, Problem};
pub use state::State;

use crate::agents::Environment;
use crate::agents::install::SERVER_NAME;
use crate::os::socket::SOCKET_VARIABLE;

/// The entry to paste into any other agent's settings.
pub fn snippet(env: &Environment) -> String {
    let mut server = json!({"command": env.bridge, "args": ["mcp"]});
    if let Some(socket) = &env.socket {
        server["env"] = json!({SOCKET_VARIABLE: socket});
    }
    format!("{:#}", json!({"mcpServers": {SERVER_NAME: server}}))
}
