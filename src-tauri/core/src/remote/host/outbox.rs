//! The calls that no desktop has answered yet. They are stored, since a laptop may sleep all night.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rmcp::model::CallToolResult;
use tokio::sync::oneshot;

use crate::model::RemoteCaller;
use crate::remote::messages::{Action, Call};
use crate::util::files;

pub const CALLS_LIMIT: usize = 100;
const SIZE_LIMIT: u64 = 8 << 20;

pub struct Outbox {
    file: PathBuf,
    /// Oldest first.
    calls: Vec<Call>,
    waiting: HashMap<u64, oneshot::Sender<CallToolResult>>,
    last_number: u64,
}

impl Outbox {
    pub fn load(folder: &Path) -> Self {
        let file = folder.join("outbox.json");
        let bytes = files::read_at_most(&file, SIZE_LIMIT).unwrap_or_default();
        let calls = serde_json::from_slice(&bytes).unwrap_or_default();
        Self { file, calls, waiting: HashMap::new(), last_number: 0 }
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter()
    }

    /// Gives the call to send, and where its result will come.
    pub fn begin(
        &mut self,
        caller: RemoteCaller,
        action: Action,
    ) -> (Call, oneshot::Receiver<CallToolResult>) {
        // Numbers follow the clock, so that none is used again after a restart.
        let now = Timestamp::now().as_microsecond().unsigned_abs();
        self.last_number = (self.last_number + 1).max(now);
        let (sender, result) = oneshot::channel();
        self.waiting.retain(|_, sender| !sender.is_closed());
        self.waiting.insert(self.last_number, sender);
        (Call { number: self.last_number, caller, action }, result)
    }

    /// Has it sent to each desktop that connects, until one answers.
    pub fn keep(&mut self, call: Call) -> io::Result<()> {
        if self.calls.len() >= CALLS_LIMIT {
            return Err(io::Error::other(format!("{CALLS_LIMIT} others are waiting")));
        }
        self.calls.push(call);
        self.store().inspect_err(|_| _ = self.calls.pop())
    }

    pub fn settle(&mut self, number: u64, result: Option<Box<CallToolResult>>) {
        if let Some((sender, result)) = self.waiting.remove(&number).zip(result) {
            let _ = sender.send(*result);
        }
        if self.calls.extract_if(.., |call| call.number == number).count() > 0 {
            let _ = self.store();
        }
    }

    fn store(&self) -> io::Result<()> {
        files::replace_often(&self.file, &serde_json::to_vec(&self.calls)?)
    }
}
