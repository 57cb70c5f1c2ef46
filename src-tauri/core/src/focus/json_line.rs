//! A request to a program's own socket, with one line of JSON each way.

use std::io;
use std::path::Path;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::os::socket;

const ANSWER_LIMIT: u64 = 16 << 20;

/// `null` if the answer is not JSON. The caller sets the deadline.
pub async fn ask(socket: &Path, request: &Value) -> io::Result<Value> {
    let (mut stream, mut answer) = (socket::connect(socket).await?, String::new());
    stream.write_all(format!("{request}\n").as_bytes()).await?;
    BufReader::new(stream.take(ANSWER_LIMIT)).read_line(&mut answer).await?;
    Ok(super::call::json(&answer))
}
