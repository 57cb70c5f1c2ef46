mod hooks;
mod limits;
mod links;
mod own_state;
mod person;
mod reference;
mod replay;
mod silent_stops;
mod stored;
mod untold;

use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

use super::registry::SESSIONS_LIMIT;
use super::store::Store;
use super::{Action, Context, Effect, Presence, Row, SendResult, Sessions};
use crate::config::{Config, parse};
use crate::model::Reason::{Approval, Done, Failed, Input};
use crate::model::{
    Ancestry, Caller, Details, Dialog, EventKind, Fact, HookEvent, Kind, Level, Location, Mode,
    Observation, Origin, Poke, Process, Reason, RequestId, Role, Source, Sources, State, Subject,
    SuppressReason,
};
use crate::monitor::activity::Watch;

const HERE: Presence = Presence { is_away: Some(false), is_quiet: false };
const AWAY: Presence = Presence { is_away: Some(true), ..HERE };
const QUIET: Presence = Presence { is_quiet: true, ..HERE };
const NOTHING: [&str; 0] = [];

fn process(pid: u32) -> Process {
    Process { pid, started: 1 }
}

fn caller(kind: Kind, name: &str, agent: u32) -> Caller {
    let ancestry = Ancestry {
        processes: vec![process(agent), process(agent + 2000), process(1)],
        agent: Some(process(agent)),
    };
    Caller {
        key: name.into(),
        hook_key: None,
        kind,
        origin: Origin { agent: "Codex".into(), project: "shop".into(), ..Origin::default() },
        location: Location { ancestry, ..Location::default() },
        process: Some(process(if kind == Kind::Hook { agent } else { agent + 1000 })),
    }
}

fn hooks(agent: u32) -> Caller {
    caller(Kind::Hook, &format!("hook {agent}"), agent)
}

fn bridge(agent: u32) -> Caller {
    caller(Kind::Bridge, &format!("bridge {agent}"), agent)
}

fn text(words: &str) -> Subject {
    Subject::Text(words.into())
}

fn asked(call: &str) -> EventKind {
    EventKind::Asked {
        reason: Approval,
        subject: Subject::Command(call.into()),
        call: Some(RequestId(call.into())),
    }
}

fn ended(call: &str) -> EventKind {
    EventKind::ToolEnded { call: Some(RequestId(call.into())) }
}

fn stopped(reason: Reason, background_tasks: usize) -> EventKind {
    EventKind::Stopped { reason, subject: text("Over"), turn: None, background_tasks }
}

fn echoed(reason: Reason) -> EventKind {
    EventKind::Echoed { reason, subject: text("Waiting") }
}

fn of_subagent(name: &str) -> Details {
    Details { subagent: Some(name.into()), ..Details::default() }
}

/// The app's sessions with their clock. Each step returns its effects in words.
struct Day {
    sessions: Sessions,
    store: Store,
    folder: TempDir,
    config: Config,
    now: Timestamp,
    presence: Presence,
    /// What the notifier does with each alert that nothing holds back.
    notifier: SendResult,
    /// What every hook names.
    sources: Sources,
}

impl Day {
    fn new(yaml: &str) -> Self {
        let (now, folder) = ("2030-01-01T09:00:00Z".parse().unwrap(), TempDir::new().unwrap());
        let ((store, sessions), config) =
            (Store::load(folder.path(), Role::App, now), parse(yaml).unwrap().config);
        let (notifier, sources) = (SendResult::Shown(None), Sources::default());
        let mut day =
            Self { sessions, store, folder, config, now, presence: HERE, notifier, sources };
        day.attend(HERE);
        day
    }

    fn with_sources(yaml: &str) -> Self {
        let sources =
            Sources { agent: "codex".into(), log: Some("log".into()), ..Sources::default() };
        Self { sources, ..Self::new(yaml) }
    }

    fn configure(&mut self, yaml: &str) -> Vec<String> {
        self.config = parse(yaml).unwrap().config;
        [self.run(Sessions::refresh), self.attend(self.presence)].concat()
    }

    fn attend(&mut self, presence: Presence) -> Vec<String> {
        self.presence = presence;
        self.run(|sessions, context| sessions.attend(presence, context))
    }

    fn hook(&mut self, caller: &Caller, event: EventKind) -> Vec<String> {
        self.hook_with(caller, event, Details::default())
    }

    fn hook_with(&mut self, caller: &Caller, kind: EventKind, details: Details) -> Vec<String> {
        let details = Details { sources: self.sources.clone(), ..details };
        self.run(|it, context| {
            it.hook(HookEvent { caller: caller.clone(), kind, details }, context)
        })
    }

    fn poke(&mut self, bridge: &Caller, reason: Option<Reason>) {
        let level = reason.map_or(Level::Info, Reason::level);
        self.run(|sessions, context| {
            sessions.move_on(bridge, false, context);
            sessions.poke(bridge, Poke { message: "Poked".into(), title: None, level }, context);
        });
    }

    fn read(&mut self, caller: &Caller, facts: &[Fact]) -> Vec<String> {
        self.observe(caller, Source::StatusFile, facts)
    }

    fn observe(&mut self, caller: &Caller, source: Source, facts: &[Fact]) -> Vec<String> {
        let observation = Observation { source, at: self.now, facts: facts.into() };
        self.run(|sessions, context| sessions.observe(&caller.key, vec![observation], context))
    }

    fn die(&mut self, agent: u32, is_terminal_open: bool) -> Vec<String> {
        let exit = Fact::Exited { process: process(agent), is_terminal_open };
        self.observe(&hooks(agent), Source::Processes, &[exit])
    }

    fn act(&mut self, id: &str, action: Action) -> Vec<String> {
        self.run(|sessions, context| sessions.act(id, action, context))
    }

    fn clear(&mut self) {
        self.run(|sessions, context| _ = sessions.dismiss_all(context));
    }

    fn snooze(&mut self, id: &str, seconds: i64) -> Vec<String> {
        self.act(id, Action::Snooze(self.now + SignedDuration::from_secs(seconds)))
    }

    /// All that is on disk.
    fn stored(&mut self) -> String {
        self.store.save(&mut self.sessions, SignedDuration::ZERO).unwrap();
        let files = std::fs::read_dir(self.folder.path().join("waiting")).into_iter().flatten();
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
    }

    fn restart(&mut self) -> Vec<String> {
        self.stored();
        (self.store, self.sessions) = Store::load(self.folder.path(), Role::App, self.now);
        [self.run(Sessions::refresh), self.attend(self.presence)].concat()
    }

    fn pass(&mut self, seconds: i64) -> Vec<String> {
        self.pass_millis(seconds * 1000)
    }

    /// Wakes at each deadline, as the app does.
    fn pass_millis(&mut self, millis: i64) -> Vec<String> {
        let (end, mut said) = (self.now + SignedDuration::from_millis(millis), Vec::new());
        for _ in 0..1000 {
            let due = self.sessions.deadline().filter(|due| *due <= end);
            self.now = self.now.max(due.unwrap_or(end));
            said.extend(self.run(Sessions::advance));
            if due.is_none() {
                return said;
            }
        }
        panic!("a deadline never passes");
    }

    fn run(&mut self, step: impl FnOnce(&mut Sessions, &mut Context<'_>)) -> Vec<String> {
        let mut context = Context {
            config: &self.config,
            now: self.now,
            ahead: SignedDuration::ZERO,
            effects: Vec::new(),
        };
        step(&mut self.sessions, &mut context);
        let mut said = Vec::new();
        while !context.effects.is_empty() {
            let Effect::Show(alert) = context.effects.remove(0) else {
                said.push("withdraw".to_owned());
                continue;
            };
            let is_ignored = self.config.attention.ignores(&alert.origin, alert.reason);
            let is_held_back = self.presence.is_quiet || is_ignored;
            let result = if is_held_back { &SendResult::HeldBack } else { &self.notifier };
            self.sessions.delivered(&alert.key, result, &mut context);
            let title = alert.title.map(|title| title + "\n").unwrap_or_default();
            let words = alert.suppress.map_or(title + &alert.message, |why| why.to_string());
            said.extend((!is_held_back).then_some(words));
        }
        said
    }

    fn rows(&self) -> Vec<Row> {
        self.sessions.rows(&self.config)
    }

    fn watch(&self) -> Watch {
        self.sessions.watches(&self.config).remove(0).1
    }

    fn next(&self) -> Option<String> {
        Some(self.sessions.destination(None, &self.config)?.row.id)
    }

    fn reasons(&self) -> Vec<Reason> {
        self.rows()
            .iter()
            .filter(|row| row.is_waiting())
            .filter_map(|row| row.state.reason())
            .collect()
    }

    fn states(&self) -> Vec<State> {
        self.rows().iter().map(|row| row.state).collect()
    }

    fn requests(&self) -> Vec<String> {
        let requests = self.rows().into_iter().flat_map(|row| row.requests);
        requests.map(|(state, subject)| subject.unwrap().message(state)).collect()
    }
}
