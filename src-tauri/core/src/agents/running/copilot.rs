//! Copilot CLI keeps `inuse.PID.lock` in the folder of each session that it has open.

use std::path::Path;

use super::{Discovery, Running, Survey, interactive, modified, names_in};
use crate::model::Process;

pub const DISCOVERY: Discovery = Discovery { survey, rewrites_files: false };

fn survey(home: &Path) -> Survey {
    let sessions = home.join("session-state");
    // A resumed session has its folder already, but each process begins a log.
    let mut survey =
        Survey { watched: vec![sessions.clone(), home.join("logs")], running: Vec::new() };
    let all = interactive("copilot", is_copilot);
    let Some(oldest) = all.first().map(|it| it.start_time()) else { return survey };
    let changed = names_in(&sessions).filter(|id| modified(&sessions.join(id)) >= Some(oldest));
    let changed = Vec::from_iter(changed);
    for process in all {
        let locked =
            |id: &String| modified(&sessions.join(id).join(format!("inuse.{}.lock", process.pid)));
        let own = changed.iter().filter(|id| locked(id) >= Some(process.start_time()));
        let Some((id, folder)) = own.max_by_key(|id| locked(id)).zip(process.folder()) else {
            continue;
        };
        // The log is made at the first prompt, and nothing else would tell of that.
        let log = sessions.join(id).join("events.jsonl");
        match log.is_file() {
            true => survey.running.push(Running::new(id.clone(), folder, process, Some(log))),
            false => survey.watched.push(sessions.join(id)),
        }
    }
    survey
}

/// Its own program is a Node.js, and so has that one's name.
fn is_copilot(process: Process) -> bool {
    let program = process.executable();
    process.runs("copilot")
        || program.is_some_and(|it| it.file_stem().is_some_and(|it| it == "copilot"))
}
