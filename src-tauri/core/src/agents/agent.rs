//! What Deskpoke knows of one agent. Each agent's file fills in an [`Agent`].

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::environment::Environment;
use super::install::{
    ConfigFile, Format, Hook, HookState, Hooks, Language, Layout, Script, Unsupported,
};
use super::payload::Payload;
use super::running::Discovery;
use super::switch::SwitchFile;
use crate::model::{AgentEvent, Details, Fact, Process};

pub struct Agent {
    /// As `deskpoke setup` and `deskpoke hook` take it.
    pub id: &'static str,
    pub label: &'static str,
    pub capabilities: Capabilities,
    pub proof: Proof,
    /// What the person must do after setup, besides restarting it.
    pub steps: &'static [&'static str],
    /// Other names that stand for `id`.
    pub aliases: &'static [&'static str],
    /// What it calls itself in the MCP handshake, where that is not `id`.
    pub(super) mcp_names: &'static [&'static str],
    /// On `PATH`, this shows that it is installed before its first run has made a folder.
    pub(crate) program: Option<&'static str>,
    /// Where its editions keep their settings, the usual one first.
    pub(super) config_dirs: fn(&Environment) -> Vec<PathBuf>,
    /// If other programs use such a folder too, what shows in it that this one is installed.
    pub(super) own_files: Option<&'static [&'static str]>,
    /// What setup writes in one such folder.
    pub(super) install: fn(&Environment, &Path) -> Vec<ConfigFile>,
    pub(super) hooks: &'static [Hook],
    /// The settings that switch those entries off, given the same folder.
    pub(super) switches: fn(&Environment, &Path) -> Vec<SwitchFile>,
    pub(crate) unsupported: fn(&Environment) -> Option<Unsupported>,
    /// Whether it sent a payload, judging by the payload alone.
    pub(super) recognize: fn(&Payload) -> Match,
    pub(super) session_fields: &'static [&'static str],
    pub(super) working_dir: fn(&Payload) -> Option<String>,
    /// Adds what a payload says besides its kind.
    pub(super) details: fn(&Payload, &mut Details),
    /// Adds, in the hook's process, what its environment and the agent's process say.
    pub(super) inspect: fn(&mut AgentEvent, Option<Process>),
    pub state: StateReaders,
    /// How its sessions are found with no hook.
    pub(crate) discovery: Option<Discovery>,
}

/// Pure functions that read an agent's own state. Whatever they do not recognize gives no fact.
pub struct StateReaders {
    /// One line of the log, or of the file of names, given the session's id.
    pub(super) line: Option<fn(&Payload, &str) -> Vec<Fact>>,
    pub(super) status: fn(&Payload, &str) -> Vec<Fact>,
    pub title: Option<fn(&str) -> Vec<Fact>>,
    /// No hook reports a failure, so a headless run that ends in mid-turn has failed.
    pub fails_silently: bool,
    /// It does not close its log between turns, so not every system tells when the next begins.
    pub keeps_log_open: bool,
}

impl StateReaders {
    pub(super) const NONE: Self = Self {
        line: None,
        status: |_, _| Vec::new(),
        title: None,
        fails_silently: false,
        keeps_log_open: false,
    };

    /// Also gives the time of a line that says something.
    pub fn read_line(&self, line: &str, session: &str) -> (Option<Timestamp>, Vec<Fact>) {
        let line = Payload::parse(line).unwrap_or_default();
        let facts = self.line.map(|read| read(&line, session)).unwrap_or_default();
        let time = line.text("timestamp").filter(|_| !facts.is_empty());
        (time.and_then(|time| time.parse().ok()), facts)
    }

    /// `None` if it is no JSON object, as while it is being written.
    pub fn read_status(&self, json: &str, session: &str) -> Option<Vec<Fact>> {
        Some((self.status)(&Payload::parse(json).ok()?, session))
    }
}

#[derive(PartialEq)]
pub enum Match {
    No,
    /// Goes by what all of the agent's events share, so that one session keeps one name.
    Likely,
    Certain,
    /// Certain, and beats the `CLIENT` argument. Only for an agent that runs another's hooks.
    Overrules,
}

/// How its capabilities were checked.
pub enum Proof {
    /// With these versions of the real program.
    Run(&'static str),
    /// Only against its documentation or source.
    Read,
}

/// What an agent's hooks can report.
pub struct Capabilities {
    pub approvals: bool,
    pub questions: bool,
    /// Whether an answer is known at once, and not only when the call has ended.
    pub answers: bool,
    pub failures: bool,
    /// The start and the end of a turn.
    pub done: bool,
    /// The end of a session, where that is more than the exit of its process.
    pub end: bool,
}

impl Capabilities {
    pub const ALL: Self = Self {
        approvals: true,
        questions: true,
        answers: true,
        failures: true,
        done: true,
        end: true,
    };
    pub const NONE: Self = Self {
        approvals: false,
        questions: false,
        answers: false,
        failures: false,
        done: false,
        end: false,
    };

    /// Lists what is reported, and names the most urgent thing that is not.
    pub fn sentence(&self) -> String {
        let kinds = [
            (self.approvals, "approvals"),
            (self.questions, "questions"),
            (self.failures, "failures"),
            (self.done, "finished turns"),
        ];
        let those = |wanted| kinds.iter().filter(move |kind| kind.0 == wanted).map(|kind| kind.1);
        let gap = those(false).next().map(|kind| format!(", but no {kind}")).unwrap_or_default();
        match &those(true).collect::<Vec<_>>()[..] {
            [] => "Reports only when the agent calls poke: no approvals, no finished turns.".into(),
            [only] => format!("Reports {only}{gap}."),
            [most @ .., last] => format!("Reports {} and {last}{gap}.", most.join(", ")),
        }
    }
}

impl Agent {
    /// An agent with no hooks. Each agent's file says how it differs.
    pub(super) const BASE: Self = Self {
        id: "",
        label: "",
        capabilities: Capabilities::NONE,
        proof: Proof::Read,
        steps: &[],
        aliases: &[],
        mcp_names: &[],
        program: None,
        config_dirs: |_| Vec::new(),
        own_files: None,
        install: |_, _| Vec::new(),
        hooks: &[],
        switches: |_, _| Vec::new(),
        unsupported: |_| None,
        recognize: |_| Match::No,
        session_fields: &["session_id"],
        working_dir: |payload| payload.text("cwd"),
        details: |_, _| {},
        inspect: |_, _| {},
        state: StateReaders::NONE,
        discovery: None,
    };

    pub fn is_installed(&self, env: &Environment) -> bool {
        let is_own = |dir: &PathBuf| match self.own_files {
            Some(names) => names.iter().any(|name| dir.join(name).exists()),
            None => dir.is_dir(),
        };
        (self.config_dirs)(env).iter().any(is_own)
            || self.config_files(env).iter().any(|(_, file)| !file.is_shared && file.path.exists())
            || self.program.is_some_and(|program| env.has_program(program))
    }

    /// Where its usual edition keeps its files.
    pub(crate) fn folder(&self, env: &Environment) -> Option<PathBuf> {
        (self.config_dirs)(env).into_iter().next()
    }

    pub fn has_hooks(&self) -> bool {
        !self.hooks.is_empty()
    }

    /// The files of its editions, each with its folder.
    pub(crate) fn config_files(&self, env: &Environment) -> Vec<(PathBuf, ConfigFile)> {
        (self.editions(env).iter())
            .flat_map(|dir| (self.install)(env, dir).into_iter().map(|file| (dir.clone(), file)))
            .collect()
    }

    pub(crate) fn switch_files(&self, env: &Environment) -> Vec<SwitchFile> {
        self.editions(env).iter().flat_map(|dir| (self.switches)(env, dir)).collect()
    }

    pub(super) fn hooks_in(&self, layout: Layout) -> Hooks {
        Hooks {
            arguments: self.id,
            layout,
            table: self.hooks,
            program: self.program,
            state: HookState::None,
            hides_next: false,
            elsewhere: Vec::new(),
        }
    }

    pub(super) fn script(&self, path: PathBuf, language: Language) -> ConfigFile {
        let script = Script { client: self.id, language, table: self.hooks };
        ConfigFile::new(path, Format::Script(script), [])
    }

    /// The folder of every edition that is there, or else of the usual one.
    fn editions(&self, env: &Environment) -> Vec<PathBuf> {
        let mut dirs = (self.config_dirs)(env);
        dirs.dedup();
        if dirs.iter().any(|dir| dir.is_dir()) {
            dirs.retain(|dir| dir.is_dir());
        } else {
            dirs.truncate(1);
        }
        dirs
    }
}
