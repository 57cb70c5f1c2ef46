//! Claude Code keeps `sessions/PID.json` for each session, and leaves it behind when it is killed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Discovery, Running, Survey, has_argument, is_in_terminal, names_in, writer_of};
use crate::agents::payload::Payload;
use crate::agents::status_text;
use crate::model::{EventKind, Reason, Subject};

pub const DISCOVERY: Discovery = Discovery { survey, rewrites_files: true };

/// It cuts the name of a project's folder here, and adds a hash.
const NAME_LIMIT: usize = 200;
/// With no dialog at its start, it has a session by then.
const START: Duration = Duration::from_secs(3);
/// With these it has no session of its own, or the person is choosing one.
const NO_SESSION: &[&str] = &["-p", "--print", "--agent-id", "-r", "--resume", "agents", "attach"];

fn survey(home: &Path) -> Survey {
    let folder = home.join("sessions");
    let read = |name: String| match name.split_once('.')? {
        (pid, "json") => session(home, folder.join(&name), pid),
        (pid, rest) if rest.ends_with(".key") && !folder.join(format!("{pid}.json")).exists() => {
            before_session(&folder.join(&name), pid)
        }
        _ => None,
    };
    Survey { running: names_in(&folder).filter_map(read).collect(), watched: vec![folder] }
}

fn session(home: &Path, path: PathBuf, pid: &str) -> Option<Running> {
    let process = writer_of(&path, pid)?;
    let text = status_text(&path)?;
    let file = Payload::parse(&text).ok()?;
    // A container that shares the folder has process ids of its own.
    let is_other =
        |start: String| cfg!(target_os = "linux") && start != process.started.to_string();
    let is_embedded = file.text("entrypoint").is_some_and(|it| it.starts_with("sdk-"));
    if is_embedded || file.text("procStart").is_some_and(is_other) {
        return None;
    }
    let (id, folder) = (file.id(&["sessionId"])?, file.text("cwd")?);
    let log = (!id.contains(['/', '\\'])).then(|| log_of(&home.join("projects"), &folder, &id));
    let mut running = Running::new(id, folder.into(), process, log);
    running.sources.status = Some(path);
    Some(running)
}

/// The log's folder has a longer name if that was cut, or if the session has entered a worktree.
fn log_of(projects: &Path, folder: &str, id: &str) -> PathBuf {
    let plain = |unit| char::from_u32(u32::from(unit)).filter(char::is_ascii_alphanumeric);
    let name = String::from_iter(folder.encode_utf16().map(|unit| plain(unit).unwrap_or('-')));
    let log_in = |name: &str| projects.join(name).join(format!("{id}.jsonl"));
    let start = name.get(..NAME_LIMIT).unwrap_or(&name);
    let elsewhere = || {
        let mut logs = names_in(projects).filter(|it| it.starts_with(start)).map(|it| log_in(&it));
        logs.find(|log| log.is_file())
    };
    Some(log_in(&name)).filter(|log| log.is_file()).or_else(elsewhere).unwrap_or(log_in(&name))
}

/// At the trust dialog there is only a key. Its name is enough, and it is never opened.
fn before_session(key: &Path, pid: &str) -> Option<Running> {
    let process = writer_of(key, pid)?;
    let has_waited = key.metadata().ok()?.modified().ok()?.elapsed().is_ok_and(|it| it >= START);
    let is_claude = process.arguments().iter().take(2).any(|word| word.contains("claude"));
    if !has_waited || !is_claude || !is_in_terminal(process) || has_argument(process, NO_SESSION) {
        return None;
    }
    let subject = Subject::Text(
        "Asks something before it starts, such as whether to trust this folder".into(),
    );
    let session = format!("{} {}", process.pid, process.started);
    Some(Running {
        request: Some(EventKind::Asked { reason: Reason::Input, subject, call: None }),
        ..Running::new(session, process.folder()?, process, None)
    })
}
