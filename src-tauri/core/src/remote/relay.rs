//! What a link's command runs on the host. It joins its stdin and stdout to the monitor, which so
//! outlives the link, and sleeps through the heartbeat.

use jiff::Timestamp;
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::client::MonitorClient;
use super::messages::{HEARTBEAT, Hello};
use crate::model::HookEvent;
use crate::sessions::store::inbox;
use crate::util::files;

/// Returns when either side hangs up.
pub async fn relay(
    monitor: &MonitorClient,
    mut input: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Unpin,
) -> Result<(), String> {
    let (from_monitor, mut to_monitor) = io::split(monitor.connect().await?);
    let inward = async {
        to_monitor.write_all(Hello::default().line().as_bytes()).await?;
        io::copy(&mut input, &mut to_monitor).await.map(drop)
    };
    let outward = async {
        let (mut from_monitor, mut line) = (BufReader::new(from_monitor), Vec::new());
        loop {
            match timeout(HEARTBEAT, from_monitor.read_until(b'\n', &mut line)).await {
                Ok(Ok(0)) => return Ok(()),
                Ok(read) => {
                    output.write_all(&std::mem::take(&mut line)).await.and(read.map(drop))?
                }
                Err(_) if is_hung(monitor) == Some(true) => {
                    return Err(io::Error::other("its monitor hangs"));
                }
                Err(_) => output.write_all(b"\n").await?,
            }
            output.flush().await?;
        }
    };
    let result: io::Result<()> =
        tokio::select! { result = inward => result, result = outward => result };
    result.map_err(|error| files::cause(&error))
}

/// A hook leaves its event in the inbox when the monitor does not answer. To ask the monitor would
/// wake it, and so would a look inside that folder.
fn is_hung(monitor: &MonitorClient) -> Option<bool> {
    let folder = monitor.folder()?;
    let changed = inbox::folder(&folder).metadata().ok()?.modified().ok()?.elapsed().ok()?;
    let is_old = |event: &HookEvent| {
        event.details.at.is_some_and(|at| at + HEARTBEAT / 3 < Timestamp::now())
    };
    Some(changed < 2 * HEARTBEAT && inbox::read(&folder).1.iter().any(is_old))
}
