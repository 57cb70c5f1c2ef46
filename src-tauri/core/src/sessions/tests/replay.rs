//! Replays scenes that were recorded with the real agents through the real parsers, readers and
//! sessions, on a made-up clock. `scripts/real-agents --record` makes the recordings.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::*;
use crate::agents;
use crate::monitor::Reader;

const TICK_MS: i64 = 50;
/// The recorder polls, and so may date a change later than the app saw it.
const SLACK_MS: i64 = 700;

#[derive(Deserialize)]
struct Line {
    ms: i64,
    #[serde(flatten)]
    entry: Happening,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Happening {
    Agent { agent: String },
    Config { config: Value },
    Hook { hook: Value },
    Status { status_file: PathBuf, json: Value },
    Remove { remove: PathBuf },
    Log { log: PathBuf, line: Value },
    Title { title: String },
    Expect(Expectation),
}

#[derive(Deserialize)]
struct Expectation {
    expect: String,
    #[serde(flatten)]
    demand: Demand,
}

/// As `Expect` in the scenes has them.
#[derive(Deserialize)]
#[serde(untagged)]
enum Demand {
    Rows { rows: Vec<Reason>, has: String },
    NoRow { no_row: Reason },
    States { states: Vec<State> },
    Requests { requests: Vec<String> },
    Banners { banners: usize, containing: String },
}

struct Replay {
    day: Day,
    agent: String,
    readers: HashMap<String, Reader>,
    status_file: Option<PathBuf>,
    home: PathBuf,
    title: Option<String>,
    banners: Vec<String>,
    /// Those not yet met, each with its time.
    expected: Vec<(i64, Expectation)>,
}

impl Replay {
    fn apply(&mut self, Line { ms, entry }: Line) {
        match entry {
            Happening::Agent { agent } => self.agent = agent,
            Happening::Config { config } => {
                self.day.config = parse(&config.to_string()).unwrap().config
            }
            Happening::Hook { hook } => self.hook(&hook),
            Happening::Status { status_file, json } => {
                fs::create_dir_all(status_file.parent().unwrap()).unwrap();
                fs::write(self.status_file.insert(status_file), json.to_string()).unwrap();
            }
            Happening::Remove { remove } => fs::remove_file(remove).unwrap(),
            Happening::Log { log, line } => {
                fs::create_dir_all(log.parent().unwrap()).unwrap();
                let mut file = File::options().append(true).create(true).open(log).unwrap();
                file.write_all(format!("{line}\n").as_bytes()).unwrap();
            }
            Happening::Title { title } => self.title = Some(title),
            Happening::Expect(expectation) => self.expected.push((ms, expectation)),
        }
    }

    fn hook(&mut self, payload: &Value) {
        let mut event = agents::parse(payload.to_string().as_bytes(), Some(&self.agent)).unwrap();
        let mode = event.details.mode;
        if self.agent == "copilot" {
            // Its hook finds the session's folder through the home folder, before there is a log.
            let folder = self.home.join(".copilot/session-state").join(&event.session);
            fs::create_dir_all(&folder).unwrap();
            event.details.sources.log = Some(folder.join("events.jsonl"));
        }
        // Beside a status file, a log counts before it is made.
        let coming_log = event.details.sources.log.clone().filter(|_| self.status_file.is_some());
        agents::inspect(&mut event, &Ancestry::default());
        event.details.sources.log = event.details.sources.log.or(coming_log);
        // A hook learns these two from the agent's process and environment.
        (event.details.mode, event.details.sources.status) = (mode, self.status_file.clone());
        event.details.at = Some(self.day.now);
        let origin = Origin { agent: agents::label_for(&self.agent), ..Origin::default() };
        let caller = Caller { key: event.session, kind: Kind::Hook, origin, ..Caller::default() };
        self.run(|it, context| {
            it.hook(HookEvent { caller, kind: event.kind, details: event.details }, context)
        });
        // Two hooks never start at the same time.
        self.day.now += SignedDuration::from_micros(1);
    }

    fn read_and_advance(&mut self) {
        for (key, watch) in self.day.sessions.watches(&self.day.config) {
            let reader = self.readers.entry(key.clone()).or_default();
            reader.follow(watch);
            reader.set_title(self.title.clone());
            let observations = reader.read(self.day.now, self.day.now, &[]);
            self.run(|sessions, context| sessions.observe(&key, observations, context));
        }
        self.run(Sessions::advance);
    }

    fn run(&mut self, step: impl FnOnce(&mut Sessions, &mut Context<'_>)) {
        let silent =
            [SuppressReason::ShortTurn, SuppressReason::AlreadyPoked].map(|it| it.to_string());
        let said = self.day.run(step).into_iter();
        self.banners.extend(said.filter(|words| words != "withdraw" && !silent.contains(words)));
    }

    fn meets(&self, demand: &Demand) -> bool {
        let (reasons, open) = (self.day.reasons(), self.day.requests());
        match demand {
            Demand::Rows { rows, has } => {
                let waiting = Vec::from_iter(
                    self.day.rows().iter().filter(|it| it.is_waiting()).map(Row::public),
                );
                reasons == *rows && serde_json::to_string(&waiting).unwrap().contains(has)
            }
            Demand::NoRow { no_row } => !reasons.contains(no_row),
            Demand::States { states } => self.day.states() == *states,
            Demand::Requests { requests } => {
                open.len() == requests.len()
                    && requests.iter().all(|text| open.iter().any(|it| it.contains(text)))
            }
            Demand::Banners { banners, containing } => {
                self.banners.iter().filter(|it| it.contains(containing)).count() == *banners
            }
        }
    }
}

/// The first expectation that the recording misses.
fn first_miss(recording: &Path) -> Option<String> {
    let home = tempfile::tempdir().unwrap();
    let home_in_json = home.path().to_str().unwrap().replace('\\', "/");
    let text = fs::read_to_string(recording).unwrap().replace("/home/me", &home_in_json);
    assert!(text.contains(r#""expect":"#), "{} expects nothing", recording.display());
    let mut lines = text.lines().map(|it| serde_json::from_str::<Line>(it).unwrap()).peekable();

    let (day, home) = (Day::new(""), home.path().to_owned());
    let (agent, readers, status_file, title, banners, expected) = Default::default();
    let mut replay = Replay { day, agent, readers, status_file, home, title, banners, expected };
    let (start, mut ms) = (replay.day.now, 0);
    while lines.peek().is_some() || !replay.expected.is_empty() {
        ms += TICK_MS;
        replay.day.now = start + SignedDuration::from_millis(ms);
        while let Some(line) = lines.next_if(|line| line.ms <= ms) {
            replay.apply(line);
        }
        replay.read_and_advance();

        let mut expected = std::mem::take(&mut replay.expected);
        expected.retain(|(_, it)| !replay.meets(&it.demand));
        if let Some((at, missed)) = expected.iter().find(|(at, _)| at + SLACK_MS < ms) {
            let rows = (replay.day.states(), replay.day.requests());
            let (name, banners) = (recording.file_name()?.display(), &replay.banners);
            return Some(format!("{name} at {at} ms: {}: {rows:?} {banners:?}", missed.expect));
        }
        replay.expected = expected;
    }
    None
}

#[test]
fn every_recorded_scene_is_told_truly() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/real-agents/recordings");
    let recordings: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!recordings.is_empty());
    let misses: Vec<_> = recordings.iter().filter_map(|file| first_miss(file)).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
