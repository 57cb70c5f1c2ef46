//! The sessions on disk, beside the socket, where only the user can read them. `waiting.json` says
//! the format's version, and each session has a file in `waiting/`, so that an event costs one
//! small write however long the list is.

pub mod inbox;
mod v1;
mod v2;
mod v3;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::registry::Sessions;
use super::session::Session;
use crate::model::Role;
use crate::util::{files, text};

const HEADER: &str = "waiting.json";
const VERSION: u32 = 3;
const SIZE_LIMIT: u64 = 32 << 20;

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Header {
    version: u32,
    /// Keeps the id of a session that is gone from being given again.
    #[serde(default)]
    last_id: u64,
}

pub struct Store {
    folder: PathBuf,
    header: Header,
    /// The fingerprint of each session's file, by the session's key.
    written: HashMap<String, u64>,
}

/// Hooks with no app take turns under this lock, and the app takes it to take over from them.
pub fn lock(folder: &Path, timeout: Duration) -> io::Result<File> {
    files::lock(&folder.join("waiting.lock"), timeout)
}

impl Store {
    /// What cannot be read, such as a later release's list, is set aside and not written over.
    pub fn load(folder: &Path, role: Role, now: Timestamp) -> (Self, Sessions) {
        let mut store =
            Self { folder: folder.into(), header: Header::default(), written: HashMap::new() };
        let mut records =
            read_or_set_aside(&folder.join(HEADER), |it| store.read_header(it)).unwrap_or_default();
        files::remove_drafts(&store.records());
        for file in json_files(&store.records()) {
            records.extend(read_or_set_aside(&file, |bytes| {
                let record = parse::<v3::Record>(bytes)?;
                store.written.insert(record.caller.key.clone(), text::fingerprint(bytes));
                Ok(record)
            }));
        }
        let (is_app, is_monitor) = (role != Role::OneShot, role == Role::Monitor);
        let last_id = store.header.last_id;
        let mut sessions = Sessions { is_app, is_monitor, last_id, ..Sessions::default() };
        for record in records {
            let (key, id) =
                (record.caller.key.clone(), record.id.as_ref().and_then(|id| id.parse().ok()));
            sessions.last_id = sessions.last_id.max(id.unwrap_or(0));
            sessions.unsaved.extend((!store.written.contains_key(&key)).then(|| key.clone()));
            sessions.by_key.insert(key, record.into_session(is_app, now));
        }
        (store, sessions)
    }

    /// Gives the sessions that an earlier version kept in that file.
    fn read_header(&mut self, bytes: &[u8]) -> Result<Vec<v3::Record>, String> {
        let records;
        (self.header.last_id, records) = match parse::<Header>(bytes)? {
            Header { version: 1, .. } => parse::<v1::File>(bytes)?.migrate(),
            Header { version: 2, .. } => parse::<v2::File>(bytes)?.migrate(),
            header @ Header { version: VERSION, .. } => {
                self.header = header;
                return Ok(Vec::new());
            }
            Header { version, .. } => {
                let _ = fs::rename(self.records(), self.records().with_extension("bak"));
                return Err(format!("its format version is {version}"));
            }
        };
        // These are from before a downgrade, and the drafts are that release's.
        let _ = fs::remove_dir_all(self.records());
        [self.folder.clone(), inbox::folder(&self.folder)]
            .iter()
            .for_each(|it| files::remove_drafts(it));
        Ok(records)
    }

    /// Writes the sessions whose record has changed. That survives a kill. A power cut ends every
    /// agent too, so there is no wait for the disk. Our clock is `ahead` of the system's.
    pub fn save(&mut self, sessions: &mut Sessions, ahead: SignedDuration) -> io::Result<()> {
        let mut header = (self.header.version != VERSION).then_some(sessions.last_id);
        for key in sessions.unsaved.clone() {
            let file = self.records().join(format!("{:016x}.json", text::fingerprint(&key)));
            // Nothing is kept of a dry run. An end is, for the sake of an event that comes late.
            let is_worth_it = |it: &&Session| {
                it.id.is_some() || it.activity.turn.is_over() && it.notices.is_empty()
            };
            if let Some(session) = sessions.by_key.get(&key).filter(is_worth_it) {
                let bytes = serde_json::to_vec(&v3::Record::of(session, sessions.is_app, ahead))?;
                let fingerprint = text::fingerprint(&bytes);
                if self.written.get(&key) != Some(&fingerprint) {
                    files::replace_often(&file, &bytes)?;
                    self.written.insert(key.clone(), fingerprint);
                }
            } else if self.written.remove(&key).is_some() {
                let _ = fs::remove_file(file);
                header = Some(sessions.last_id);
            }
            sessions.unsaved.remove(&key);
        }
        // Last, so that a list of an earlier version stays until all of it has been written anew.
        let header = header.map(|last_id| Header { version: VERSION, last_id });
        if let Some(header) = header.filter(|header| *header != self.header) {
            files::replace_often(&self.folder.join(HEADER), &serde_json::to_vec(&header)?)?;
            self.header = header;
        }
        Ok(())
    }

    fn records(&self) -> PathBuf {
        self.folder.join("waiting")
    }
}

fn read_or_set_aside<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Option<T> {
    let cause = match files::read_at_most(path, SIZE_LIMIT).map(|bytes| parse(&bytes)) {
        Ok(Ok(parsed)) => return Some(parsed),
        Ok(Err(cause)) => cause,
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => files::cause(&error),
    };
    let aside = path.with_extension("json.bak");
    tracing::warn!("a file of the waiting list was set aside: {cause}; see {}", aside.display());
    let _ = fs::rename(path, aside);
    None
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    serde_json::from_slice(bytes)
        .map_err(|error| format!("it is damaged at column {}", error.column()))
}

/// In the order of their names.
fn json_files(folder: &Path) -> Vec<PathBuf> {
    let mut files =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()));
    files.retain(|file| file.extension().is_some_and(|it| it == "json"));
    files.sort();
    files
}
