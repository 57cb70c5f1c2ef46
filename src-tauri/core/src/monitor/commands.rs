//! The commands that an agent runs, as its child processes show them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use super::activity::{RunRequest, Watch};
use super::reader::Reader;
use crate::model::Process;
use crate::os::process::{Table, program_name};
use crate::util::invocation;

struct Command {
    process: Process,
    started: Timestamp,
    arguments: Vec<String>,
    /// Where its environment names one.
    subagent: Option<String>,
    /// Its folder, if nothing else says which session of a shared service runs it.
    guessed_by: Option<PathBuf>,
}

#[derive(Default)]
pub struct Commands {
    /// Processes that have answered a request. They and their children answer no other.
    matched: Vec<Process>,
    /// What other sessions of the same service have asked to run while this one asked, and in which
    /// folder. It outlasts their requests, since their commands do.
    rivals: Vec<(PathBuf, RunRequest)>,
}

/// Tells each session that asks to run a command of the others in its shared service that do.
pub fn note_rivals(readers: &mut HashMap<String, Reader>) {
    let mut asked = Vec::new();
    for (key, Reader { watch, .. }) in &*readers {
        if let Some(folder) = &watch.sources.shared_in {
            let rival = |it: &RunRequest| (key.clone(), watch.agent, (folder.clone(), it.clone()));
            asked.extend(watch.run_requests.iter().map(rival));
        }
    }
    for (key, Reader { watch, commands, .. }) in readers {
        if watch.run_requests.is_empty() {
            commands.rivals.clear();
            continue;
        }
        for (other, service, rival) in &asked {
            if other != key && *service == watch.agent && !commands.rivals.contains(rival) {
                commands.rivals.push(rival.clone());
            }
        }
    }
}

impl Commands {
    /// The numbers of the requests whose command runs.
    pub fn approved(&mut self, watch: &Watch, now: Timestamp) -> Vec<u64> {
        let oldest = watch.run_requests.iter().map(|it| it.since).min();
        let mut commands = oldest.map(|since| started_since(watch, since, now)).unwrap_or_default();
        self.matched.retain(|process| process.is_alive());
        let theirs =
            Vec::from_iter(self.matched.iter().flat_map(|it| Table::shared().descendants(*it)));
        commands.retain(|it| !theirs.contains(&it.process) && !self.may_be_a_rivals(it));
        self.match_up(&commands, &watch.run_requests)
    }

    pub fn any(watch: &Watch, since: Timestamp, now: Timestamp) -> bool {
        !started_since(watch, since, now).is_empty()
    }

    fn may_be_a_rivals(&self, command: &Command) -> bool {
        let Some(folder) = &command.guessed_by else { return false };
        self.rivals.iter().any(|(theirs, request)| {
            is_inside(folder, theirs)
                && command.request_among(std::slice::from_ref(request)).is_some()
        })
    }

    fn match_up(&mut self, commands: &[Command], requests: &[RunRequest]) -> Vec<u64> {
        let mut approved = Vec::new();
        for command in commands {
            if !self.matched.contains(&command.process)
                && let Some(number) = command.request_among(requests)
            {
                self.matched.push(command.process);
                approved.push(number);
            }
        }
        approved
    }
}

impl Command {
    /// In doubt, none.
    fn request_among(&self, requests: &[RunRequest]) -> Option<u64> {
        let only = |part: fn(&str) -> &str| {
            let mut fitting = requests.iter().filter(|request| {
                self.started >= request.since
                    && (self.subagent.is_none() || self.subagent == request.subagent)
                    && invocation::runs(&self.arguments, part(&request.command))
            });
            fitting.next().filter(|_| fitting.next().is_none()).map(|request| request.number)
        };
        // A shell replaces itself with the last command of a list.
        only(|whole| whole).or_else(|| only(|list| list.rsplit(['&', ';']).next().unwrap_or(list)))
    }
}

/// The processes that the session has started since then.
fn started_since(watch: &Watch, since: Timestamp, now: Timestamp) -> Vec<Command> {
    let describe = |process: Process| {
        // Start times are in hundredths of a second, rounded down.
        let started = now - process.age() + Duration::from_millis(20);
        let arguments = (started >= since).then(|| process.arguments())?;
        let environment = shown_environment(process);
        let is_named = |id: &&String| {
            environment.iter().filter_map(|it| it.split_once('=')).any(|it| it.1 == *id)
        };
        let subagent = watch.subagents.iter().find(is_named).cloned();
        // A shared service runs other sessions' commands too.
        let shared_in = watch.sources.shared_in.as_ref();
        let guessed_by = shared_in
            .filter(|_| environment.is_empty())
            .and_then(|own| process.folder().filter(|folder| is_inside(folder, own)));
        let is_own = shared_in.is_none()
            || subagent.is_some()
            || is_named(&&watch.sources.session)
            || guessed_by.is_some();
        let is_command = is_own && program_name(arguments.first()?) != "deskpoke";
        is_command.then_some(Command { process, started, arguments, subagent, guessed_by })
    };
    let children = watch.agent.map(|agent| Table::shared().descendants(agent));
    children.into_iter().flatten().filter_map(describe).collect()
}

/// macOS hides that of its own programs, such as shells, but what they start has inherited it.
fn shown_environment(process: Process) -> Vec<String> {
    let shown = |it: Process| Some(it.environment()).filter(|pairs| !pairs.is_empty());
    let inherited = || Table::shared().descendants(process).into_iter().find_map(shown);
    shown(process).or_else(inherited).unwrap_or_default()
}

fn is_inside(folder: &Path, outer: &Path) -> bool {
    matches!((folder.canonicalize(), outer.canonicalize()), (Ok(it), Ok(outer)) if it.starts_with(&outer))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(number: u64, command: &str, subagent: Option<&str>) -> RunRequest {
        let (command, subagent) = (command.into(), subagent.map(Into::into));
        RunRequest { number, command, subagent, since: Timestamp::UNIX_EPOCH }
    }

    fn command(line: &str, subagent: Option<&str>) -> [Command; 1] {
        let (process, started) = (Process { pid: 7, started: 0 }, Timestamp::UNIX_EPOCH);
        let arguments = shlex::split(line).unwrap();
        [Command {
            process,
            started,
            arguments,
            subagent: subagent.map(Into::into),
            guessed_by: None,
        }]
    }

    #[test]
    fn the_last_command_of_a_list_stands_for_it_unless_it_fits_two_requests() {
        let requests =
            [request(1, "cd a && npm test", Some("a")), request(2, "cd b && npm test", Some("b"))];
        let running = |subagent, requests| {
            Commands::default().match_up(&command("node /bin/npm test", subagent), requests)
        };
        assert_eq!(running(None, &requests[..1]), [1]);
        assert_eq!(running(None, &requests), [0; 0]);
        assert_eq!(running(Some("b"), &requests), [2]);
    }

    #[test]
    fn one_process_answers_one_request() {
        let requests = [request(1, "make a; npm test", None), request(2, "make b; npm test", None)];
        let mut commands = Commands::default();
        assert_eq!(commands.match_up(&command("sh -c 'make a; npm test'", None), &requests), [1]);
        assert_eq!(commands.match_up(&command("npm test", None), &requests[1..]), [0; 0]);
    }
}
