//! The app without its tray and window. All of it runs on one thread.

mod actions;
mod calls;
mod coming_back;
mod connections;
mod keep_awake;
mod link;
mod links;
mod looking;
mod recovery;
mod releases;
mod remote_jump;
mod state;
mod timers;

use std::io;
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedReceiver;

pub use self::actions::Arrival;
pub use self::state::{Server, UiRequest};
use crate::model::SocketKind;
use crate::notifier::NotifierEvent;
use crate::watching;

/// Starts to serve, on the runtime that this is called in.
pub fn start(server: &Arc<Server>, events: UnboundedReceiver<NotifierEvent>) -> io::Result<()> {
    server.leave_record();
    timers::catch_up(server);
    for kind in [SocketKind::Remote, SocketKind::Local] {
        tokio::spawn(connections::serve(server.clone(), server.claim.listen(kind)?, kind));
    }
    if let Some(listener) = server.claim.listen_on_chosen() {
        tokio::spawn(connections::serve(server.clone(), listener, SocketKind::Local));
    }
    tokio::spawn(timers::run(server.clone()));
    tokio::spawn(watching::discover(server.clone(), server.changes()));
    tokio::spawn(links::run(server.clone()));
    tokio::spawn(coming_back::run(server.clone()));
    tokio::spawn(calls::run(server.clone()));
    tokio::spawn(keep_awake::run(server.clone()));
    tokio::spawn(looking::run(server.clone()));
    tokio::spawn(recovery::run(server.clone(), events));
    Ok(())
}
