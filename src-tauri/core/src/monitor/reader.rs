//! One reading of a session's sources, and when the next is due without a change to a file.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::sync::Notify;
use tokio::time::Instant;

use super::activity::{Watch, is_within};
use super::commands::Commands;
use super::exits::TerminalOwner;
use super::terminal::{self, TerminalReader};
use crate::agents::{Agent, status_text};
use crate::model::{Fact, Observation, Process, Source};
use crate::os::file_watch::FileWatch;
use crate::util::tail::{Line, Tail};

/// For this long after an event, even a source that has not changed says something by that.
const SETTLING: SignedDuration = SignedDuration::from_secs(2);
/// When, after the last progress of a turn, the title is read for a dialog that fires no hook.
const SILENCE: Range<SignedDuration> =
    SignedDuration::from_millis(600)..SignedDuration::from_secs(3);
/// While an alert waits to be confirmed, which it may for under a second.
const QUICK_POLL: Duration = Duration::from_millis(100);
/// While the person is asked: an answer is to show within a second.
const POLL: Duration = Duration::from_millis(400);
const SLOW_POLL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Reader {
    pub(super) watch: Watch,
    pub(super) terminal: TerminalReader,
    pub(super) next_poll: Option<Instant>,
    wake: Arc<Notify>,
    /// The log, and the status file.
    files: Vec<(PathBuf, FileWatch)>,
    log: Tail,
    /// A log says that once, and it holds until the log says otherwise.
    is_logged_busy: Option<bool>,
    /// When the log last grew, or a hook came.
    progress: Timestamp,
    names: Tail,
    pub(super) commands: Commands,
    /// `None` until it has been looked for.
    owner: Option<TerminalOwner>,
    /// What was last reported. `None` if the next reading is to be, whatever it says.
    last: Option<Vec<(Source, Vec<Fact>)>>,
    /// Since when a file cannot be watched, and so is polled.
    unwatched_since: Option<Timestamp>,
}

impl Reader {
    pub fn new(wake: Arc<Notify>) -> Self {
        Self { wake, names: Tail::at_end(), ..Self::default() }
    }

    pub fn follow(&mut self, watch: Watch) {
        let old = std::mem::replace(&mut self.watch, watch);
        let sources = &self.watch.sources;
        self.progress = self.progress.max(self.watch.heard);
        self.unwatched_since.take_if(|_| old != self.watch);
        self.last.take_if(|_| old != self.watch);
        if sources.log != old.sources.log {
            (self.log, self.is_logged_busy) = Default::default();
        }
        if (&sources.log, sources.log_offset) != (&old.sources.log, old.sources.log_offset) {
            self.log.known = sources.log_offset;
        }
        let paths = || sources.log.iter().chain(&sources.status);
        if !paths().eq(self.files.iter().map(|(path, _)| path)) {
            self.files =
                paths().map(|it| (it.clone(), FileWatch::new(it, self.wake.clone()))).collect();
        }
        if let Some((_, log)) = self.files.first().filter(|_| sources.log.is_some()) {
            log.expect_appends(append_delay(&self.watch));
        }
        let agent = |watch: &Watch| watch.location.as_ref().map(|at| at.ancestry.agent);
        self.owner.take_if(|_| agent(&old) != agent(&self.watch));
    }

    /// For a title that was not read from a terminal.
    #[cfg(test)]
    pub fn set_title(&mut self, title: Option<String>) {
        self.terminal.title = title;
    }

    /// The processes whose exit would change the session.
    pub(super) fn processes(&self) -> impl Iterator<Item = Process> {
        let terminal = self.owner.and_then(|owner| owner.needed);
        self.watch.agent.into_iter().chain(self.watch.bridges.iter().copied()).chain(terminal)
    }

    pub(super) fn is_due(&self, now: Instant, exited: &[Process]) -> bool {
        self.files.iter().filter(|(_, watch)| watch.take_change()).count() > 0
            || self.last.is_none()
            || self.next_poll.is_some_and(|poll| poll <= now)
            || self.processes().any(|process| exited.contains(&process))
    }

    /// Titles can only be polled, so one is read only while something depends on it.
    pub(super) fn wants_title(&self, now: Timestamp) -> bool {
        let Watch { is_blocked, is_working, pending, stall_check, shows_result, .. } = self.watch;
        // With no log to fall silent, a title that shows the state is read all through the turn.
        let is_only_source =
            self.watch.sources.log.is_none() && (self.terminal.shows_state || self.last.is_none());
        terminal::has_title(&self.watch)
            && (is_blocked
                || pending.or(stall_check).is_some()
                || shows_result && terminal::may_leave_silently(&self.watch)
                || is_working && SILENCE.contains(&now.duration_since(self.progress))
                || is_working && is_only_source)
    }

    /// Blocks. Gives nothing if there is no news. The reading began `at` that of the titles.
    pub fn read(&mut self, at: Timestamp, now: Timestamp, exited: &[Process]) -> Vec<Observation> {
        let is_watching = self.files.iter().filter(|(_, watch)| !watch.renew()).count() == 0;
        self.unwatched_since = self.unwatched_since.or(Some(at)).filter(|_| !is_watching);
        let (mut said, wants_title) = (Vec::new(), self.wants_title(at));
        if let Some(agent) = terminal::agent(&self.watch) {
            said.push((Source::Log, self.read_log(agent, at)));
            let sources = &self.watch.sources;
            let status = sources.status.as_ref().map(|it| read_status(it, agent, &sources.session));
            said.extend(status.map(|facts| (Source::StatusFile, facts)));
            if wants_title {
                said.push((Source::Title, self.terminal.facts(agent, &self.watch)));
            }
        }
        let processes = self.read_processes(self.needs_commands(&said, at), now, exited);
        said.push((Source::Processes, processes));

        let is_news = self.last.replace(said.clone()).as_ref() != Some(&said)
            || self.watch.stall_check.is_some()
            || is_within(SETTLING + SETTLING, self.watch.pending, at);
        let said = said.into_iter().filter(|_| is_news);
        said.map(|(source, facts)| Observation { source, at, facts }).collect()
    }

    /// `None` where a change to a file, or an event, will tell.
    pub(super) fn poll_interval(&self, read_at: Timestamp) -> Option<Duration> {
        let Watch { pending, is_blocked, is_working, stall_check, .. } = self.watch;
        let wants_title = self.wants_title(read_at);
        let awaits_silence =
            is_working && terminal::has_title(&self.watch) && read_at < self.progress + SILENCE.end;
        let has_title = wants_title && self.terminal.title.is_some();
        let is_polled = has_title || self.needs_commands(self.last.as_deref()?, read_at);
        let is_unwatched = self.unwatched_since.is_some() && (is_blocked || is_working);
        let is_settling = |since| is_within(SETTLING, since, read_at);
        if is_polled && is_settling(pending) {
            Some(QUICK_POLL)
        } else if is_settling(pending)
            || stall_check.is_some()
            || has_title && self.terminal.may_have_left
            || is_blocked && (is_polled || is_unwatched)
            || is_unwatched && is_settling(self.unwatched_since)
        {
            Some(POLL)
        } else if is_polled && pending.is_some() || awaits_silence {
            Some(2 * POLL)
        } else {
            // A busy machine can fail to read a title, and a closed terminal can be opened again.
            let retries_title = wants_title && (is_blocked || is_working || pending.is_some());
            (is_polled || is_unwatched || retries_title).then_some(SLOW_POLL)
        }
    }

    /// An open dialog does not say which of several requests has been answered.
    fn needs_commands(&self, said: &[(Source, Vec<Fact>)], now: Timestamp) -> bool {
        let Watch { run_requests, is_blocked, pending, sources, .. } = &self.watch;
        let has_dialog = said.iter().flat_map(|it| &it.1).any(|it| matches!(it, Fact::Dialog(_)));
        run_requests.len() > usize::from(has_dialog)
            && (sources.log.is_some() || sources.status.is_some() || sources.shared_in.is_some())
            && (*is_blocked || is_within(SETTLING, *pending, now))
    }

    fn read_log(&mut self, agent: &Agent, at: Timestamp) -> Vec<Fact> {
        let (sources, mut facts) = (&self.watch.sources, Vec::new());
        if let Some(path) = &sources.log {
            let system_time = Timestamp::now();
            let end = self.log.read(path, |line| {
                self.is_logged_busy.take_if(|_| matches!(line, Line::Restart));
                let (written, read) = agent.state.read_line(line.text(), &sources.session);
                if let Some((written, started)) = written.zip(sources.hookless_since) {
                    if written < started {
                        return;
                    }
                    facts.push(Fact::Time(
                        at - system_time.duration_since(written.min(system_time)),
                    ));
                }
                for fact in read {
                    match fact {
                        Fact::Busy(is_busy) => self.is_logged_busy = Some(is_busy),
                        fact if fact.is_event() && matches!(line, Line::Old(_)) => {}
                        fact => facts.push(fact),
                    }
                }
            });
            self.progress = end.map_or(self.progress, |_| at);
            facts.extend(self.is_logged_busy.filter(|_| path.is_file()).map(Fact::Busy));
            facts.extend(end.map(Fact::LogGrew));
        }
        if let Some(path) = &sources.names {
            self.names.read(path, |line| {
                facts.extend(agent.state.read_line(line.text(), &sources.session).1)
            });
        }
        if let Some(Fact::Name(name)) = facts.iter().rfind(|fact| matches!(fact, Fact::Name(_))) {
            self.terminal.name = Some(name.clone());
        }
        facts
    }

    fn read_processes(
        &mut self,
        needs_commands: bool,
        now: Timestamp,
        exited: &[Process],
    ) -> Vec<Fact> {
        let mut facts =
            Vec::from_iter(self.terminal.found.take().map(|it| Fact::TerminalFound(it.into())));
        if needs_commands {
            facts.extend(self.commands.approved(&self.watch, now).into_iter().map(Fact::Approved));
        }
        let runs_command =
            self.watch.stall_check.map(|since| Commands::any(&self.watch, since, now));
        facts.extend(runs_command.map(Fact::RunsCommand));
        let owner = *self.owner.get_or_insert_with(|| TerminalOwner::of(&self.watch));
        for process in self.processes().filter(|process| exited.contains(process)) {
            let is_terminal_open = owner.process.is_some_and(Process::is_alive);
            facts.push(Fact::Exited { process, is_terminal_open });
            facts.extend((Some(process) == owner.needed).then_some(Fact::TerminalLost));
        }
        facts
    }
}

/// How late a line of a log that stays open may be noticed.
fn append_delay(watch: &Watch) -> Option<Duration> {
    if watch.is_blocked {
        Some(POLL)
    } else if watch.is_working {
        Some(2 * POLL)
    } else {
        watch.agent.and(terminal::agent(watch)?.state.keeps_log_open.then_some(SLOW_POLL))
    }
}

fn read_status(path: &Path, agent: &Agent, session: &str) -> Vec<Fact> {
    let read =
        || status_text(path).map_or(Some(Vec::new()), |it| agent.state.read_status(&it, session));
    // The agent empties the file before it writes it.
    let again = || {
        std::thread::sleep(Duration::from_millis(30));
        read()
    };
    read().or_else(again).unwrap_or_default()
}
