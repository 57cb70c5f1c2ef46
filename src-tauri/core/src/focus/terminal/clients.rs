//! The clients of a multiplexer that does not list them.

use std::path::PathBuf;

use super::interface::Host;
use crate::focus::call::{blocking, run};
use crate::focus::outcome::{FocusError, Result};
use crate::model::Process;

/// What a client is known by.
pub enum Link {
    /// The server has the client's tty open.
    Tty,
    /// The client has one of these sockets open.
    Socket(Vec<PathBuf>),
    /// The system does not tell.
    Unknown,
}

impl Link {
    pub async fn to_socket(socket: &str) -> Self {
        let listing = run("ss", &["--unix", "--no-header", "--numeric"]).await;
        listing.map_or(Self::Unknown, |listing| Self::Socket(peers_of(socket, &listing)))
    }
}

/// Clients have the server's name, and a tty, which no server has.
pub async fn attached_to(host: &Host, link: Link) -> Result<Vec<u32>> {
    let (server, programs) = (host.process, host.terminal.info().programs);
    blocking(move || {
        let named = Process::all_named(|name| programs.contains(&name));
        let (mut clients, servers): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|process| process.tty().is_some());
        match (link, server.open_files()) {
            (Link::Tty, Some(files)) => clients.retain(|client| {
                client.tty().is_some_and(|tty| files.contains(&PathBuf::from("/dev").join(tty)))
            }),
            (Link::Socket(sockets), _) => clients.retain(|client| {
                client.open_files().is_some_and(|files| files.iter().any(|it| sockets.contains(it)))
            }),
            _ if servers == [server] || clients.is_empty() => {}
            _ => return Err(FocusError::NoWindow),
        }
        Ok(clients.iter().map(|client| client.pid).collect())
    })
    .await?
}

/// For a multiplexer whose commands act on a client of its own choice.
pub fn require_one(clients: &[u32]) -> Result<()> {
    match clients {
        [_] => Ok(()),
        [] => Err(FocusError::NoWindow),
        _ => Err(FocusError::ManyClients),
    }
}

/// The other ends of the connections to `socket`. A row of `ss` ends in `PATH INODE * PEER`.
fn peers_of(socket: &str, listing: &str) -> Vec<PathBuf> {
    let path = format!(" {socket} ");
    let peers =
        listing.lines().filter_map(|row| row.split_once(&path)?.1.split_whitespace().nth(2));
    peers.map(|inode| format!("socket:[{inode}]").into()).collect()
}

#[test]
fn only_the_connections_to_this_session_count() {
    let listing = "u_str ESTAB 0 0 /run/z/a b 11 * 12  \nu_str ESTAB 0 0 /run/z/a bc 13 * 14\n";
    assert_eq!(peers_of("/run/z/a b", listing), [PathBuf::from("socket:[12]")]);
}
