//! Gemini CLI's logs name no process, so each is matched by its folder and its time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{
    Discovery, Running, Survey, first_line, has_argument, interactive, modified, names_in,
    without_launchers,
};
use crate::agents::payload::Payload;
use crate::model::Process;
use crate::util::files;

pub const DISCOVERY: Discovery = Discovery { survey, rewrites_files: false };

const PROJECTS_LIMIT: u64 = 4 << 20;

/// The name of each project's folder in `tmp`, by its path.
#[derive(Default, Deserialize)]
struct Projects {
    projects: BTreeMap<String, String>,
}

fn survey(home: &Path) -> Survey {
    // Each start locks `projects.json`, with a folder beside it.
    let mut survey = Survey { watched: vec![home.into()], ..Survey::default() };
    let all = interactive("gemini", |it| it.runs("gemini"));
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for process in without_launchers(all) {
        process.folder().into_iter().for_each(|it| by_folder.entry(it).or_default().push(process));
    }
    let read = || {
        serde_json::from_slice(
            &files::read_at_most(&home.join("projects.json"), PROJECTS_LIMIT).ok()?,
        )
        .ok()
    };
    let Projects { projects } = (!by_folder.is_empty()).then(read).flatten().unwrap_or_default();
    for (folder, processes) in by_folder {
        // On Windows it writes the path in lower case.
        let path = folder.to_string_lossy().trim_end_matches('\\').to_owned();
        let Some(name) = projects.get(&path).or(projects.get(&path.to_lowercase())) else {
            continue;
        };
        let chats = home.join("tmp").join(name).join("chats");
        let pairs = pair(&chats, &processes).into_iter();
        survey
            .running
            .extend(pairs.map(|(id, log, it)| Running::new(id, folder.clone(), it, Some(log))));
        survey.watched.push(chats);
    }
    survey
}

/// Each process, newest first, with the log that was begun last since it started. A resumed one
/// has only been written to since.
fn pair(chats: &Path, processes: &[Process]) -> Vec<(String, PathBuf, Process)> {
    let oldest = processes.first().map(|it| it.start_time());
    let read = |name: String| {
        let log = chats.join(name);
        let written = modified(&log).filter(|it| Some(*it) >= oldest)?;
        let line = first_line(&log)?;
        let head = Payload::parse(&line).ok().filter(|it| it.is("kind", "main"))?;
        let begun: jiff::Timestamp = head.text("startTime")?.parse().ok()?;
        Some((begun, written, head.id(&["sessionId"])?, log))
    };
    let mut logs =
        Vec::from_iter(names_in(chats).filter(|it| it.ends_with(".jsonl")).filter_map(read));
    logs.sort();
    let take = |process: &Process| {
        let (started, resumes) =
            (process.start_time(), has_argument(*process, &["-r", "--resume"]));
        let at = logs.iter().rposition(|it| it.0 >= started || resumes && it.1 >= started)?;
        let (_, _, id, log) = logs.remove(at);
        Some((id, log, *process))
    };
    processes.iter().rev().filter_map(take).collect()
}
