//! Which sessions of an agent run, as its own folder and the processes show. Only a session whose
//! process lives is named, and an odd or missing file names none.

pub mod claude_code;
pub mod codex;
pub mod copilot;
pub mod gemini;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::claude_format::is_prompted;
use crate::model::{EventKind, Process, Sources};

/// Codex's first line holds its instructions.
const FIRST_LINE_LIMIT: u64 = 1 << 20;
/// With these an agent serves other programs, such as an editor or its own terminals.
const SERVERS: &[&str] =
    &["app-server", "mcp-server", "serve", "web", "acp", "--acp", "--cline-hub-daemon"];

#[derive(Clone, Copy)]
pub struct Discovery {
    /// Given the agent's folder.
    pub survey: fn(&Path) -> Survey,
    /// A new session may change a file that is there, and make none.
    pub rewrites_files: bool,
}

#[derive(Default)]
pub struct Survey {
    pub running: Vec<Running>,
    /// The folders in which the next session will show.
    pub watched: Vec<PathBuf>,
}

pub struct Running {
    /// As its hooks name it.
    pub session: String,
    pub folder: PathBuf,
    /// The process that would run its hooks.
    pub agent: Process,
    /// The process in its terminal, where `agent` is a shared service.
    pub terminal: Option<Process>,
    pub sources: Sources,
    pub resume_command: Option<String>,
    /// A dialog that is open before the session has any files.
    pub request: Option<EventKind>,
}

impl Running {
    fn new(session: String, folder: PathBuf, agent: Process, log: Option<PathBuf>) -> Self {
        let sources = Sources { log, ..Sources::default() };
        Self {
            session,
            folder,
            agent,
            terminal: None,
            sources,
            resume_command: None,
            request: None,
        }
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

fn modified(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}

/// The process with this id, unless it is younger than the file that names it.
fn writer_of(file: &Path, pid: &str) -> Option<Process> {
    Process::with_id(pid.parse().ok()?).filter(|it| modified(file) >= Some(it.start_time()))
}

fn first_line(path: &Path) -> Option<String> {
    // Opening a FIFO would block.
    let file = File::open(Some(path).filter(|it| it.is_file())?).ok()?;
    BufReader::new(file.take(FIRST_LINE_LIMIT)).lines().next()?.ok()
}

/// Where the system cannot tell, only a server is known not to be.
pub fn is_in_terminal(process: Process) -> bool {
    process.has_terminal().unwrap_or_else(|| !has_argument(process, SERVERS))
}

/// The processes of a Node.js program that a person works with in a terminal, oldest first.
fn interactive(program: &str, is_it: fn(Process) -> bool) -> Vec<Process> {
    let mut all = Process::all_named(|name| {
        [program, "node", "mainthread", "node-mainthread"].contains(&name)
    });
    all.retain(|it| is_it(*it) && is_in_terminal(*it) && !is_prompted(*it));
    all
}

/// Also as `--word=value`.
pub(super) fn has_argument(process: Process, words: &[&str]) -> bool {
    let is_meant = |word: &String| word.split('=').next().is_some_and(|it| words.contains(&it));
    process.arguments().iter().any(is_meant)
}

/// Of a launcher and the program that it has started, only the program.
fn without_launchers(mut processes: Vec<Process>) -> Vec<Process> {
    let parents = Vec::from_iter(processes.iter().filter_map(|it| it.parent()));
    processes.retain(|process| !parents.contains(process));
    processes
}
