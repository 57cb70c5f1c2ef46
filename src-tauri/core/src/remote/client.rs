//! How hooks, bridges and the relay reach their own machine's monitor, and start it.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::de::IgnoredAny;
use tokio::time::{Instant, sleep, timeout};

use crate::ipc::{Client, Hello, IpcError, PROTOCOL, Request};
use crate::model::SocketKind;
use crate::os::child;
use crate::os::socket::{self, Address, Stream};
use crate::util::files;

const START_TIMEOUT: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(5);
/// A monitor that starts while the last one exits finds its place taken, and exits too.
const START_AGAIN: Duration = Duration::from_millis(300);

pub struct MonitorClient {
    pub address: Address,
    pub client: Client,
}

impl MonitorClient {
    pub fn new(apps_address: &Address) -> Self {
        let address = apps_address.of_monitor();
        Self { client: Client::to_own_app(&address), address }
    }

    /// `None` unless this machine has been linked to a desktop.
    pub fn folder(&self) -> Option<PathBuf> {
        self.address.folder()
    }

    /// Returns once a monitor of this release answers. One of another release is replaced.
    pub async fn start(&self) -> Result<(), String> {
        let failed =
            |error: io::Error| format!("The monitor could not start: {}.", files::cause(&error));
        self.address.make_folder().map_err(failed)?;
        let start = async {
            let mut next_start = Instant::now();
            loop {
                match self.client.request::<Hello>(Request::Hello {}, None).await {
                    Ok(hello) if hello.protocol == PROTOCOL => return Ok(()),
                    Ok(_) => self.stop().await?,
                    Err(_) if next_start <= Instant::now() && !self.address.is_claimed() => {
                        spawn().map_err(failed)?;
                        next_start = Instant::now() + START_AGAIN;
                    }
                    Err(_) => sleep(POLL).await,
                }
            }
        };
        timeout(START_TIMEOUT, start).await.unwrap_or(Err(self.no_answer()))
    }

    /// It stores its sessions first, so the next one goes on with them.
    pub async fn stop(&self) -> Result<(), String> {
        let stop = async {
            while self.address.is_claimed() {
                if let Err(IpcError::Silent) =
                    self.client.request::<IgnoredAny>(Request::Quit {}, None).await
                {
                    return Err(self.no_answer());
                }
                sleep(POLL).await;
            }
            Ok(())
        };
        timeout(START_TIMEOUT, stop).await.unwrap_or(Err(self.no_answer()))
    }

    pub(super) async fn connect(&self) -> Result<Stream, String> {
        self.start().await?;
        socket::connect(&self.address.socket(SocketKind::Local)).await.map_err(|_| self.no_answer())
    }

    fn no_answer(&self) -> String {
        "The monitor on this host does not answer. End the process `deskpoke monitor`.".into()
    }
}

fn spawn() -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    // It must not keep a project's folder busy.
    command.args(["monitor", "background"]).current_dir(std::env::temp_dir());
    child::detached(&mut command).spawn().map(drop)
}
