//! What a link's command runs on the host. It joins its stdin and stdout to the monitor, which so
//! outlives the link, and sleeps through the heartbeat.

use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::client::MonitorClient;
use super::messages::{HEARTBEAT, Hello};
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
                Err(_) => output.write_all(b"\n").await?,
            }
            output.flush().await?;
        }
    };
    let result: io::Result<()> =
        tokio::select! { result = inward => result, result = outward => result };
    result.map_err(|error| files::cause(&error))
}
