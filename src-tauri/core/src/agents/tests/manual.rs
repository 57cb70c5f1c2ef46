//! The tables of `docs/agents.md`, which are made from what each agent's file declares.

use std::path::Path;
use std::{env, fs};

use crate::agents::install::Hook;
use crate::agents::{AGENTS, Agent, Capabilities, Environment, Proof};

fn capabilities(agent: &Agent) -> Vec<String> {
    let Capabilities { approvals, questions, answers, failures, done, end } = agent.capabilities;
    let marks = [done, approvals, questions, answers, failures, end];
    let marks = marks.map(|is_told| if is_told { "yes" } else { "no" }.to_owned());
    let proof = match agent.proof {
        Proof::Run(versions) => format!("run: {versions}"),
        Proof::Read => "docs or source only".into(),
    };
    [&[format!("`{}`", agent.id), agent.label.into()], &marks[..], &[proof]].concat()
}

fn entries(agent: &Agent) -> Vec<String> {
    let env = Environment {
        home: "~".into(),
        data: Default::default(),
        bridge: String::new(),
        socket: None,
        system: "linux",
        variables: Default::default(),
    };
    let files = agent.config_files(&env).into_iter();
    let files = files.map(|(_, file)| format!("`{}`", file.path.display()).replace('\\', "/"));
    let event = |hook: &Hook| match hook.matcher {
        Some(tool) => format!("`{}` (for `{}`)", hook.name, tool.replace('|', "` and `")),
        None => format!("`{}`", hook.name),
    };
    let events = agent.hooks.iter().filter(|hook| hook.is_registered).map(event);
    let [files, events] = [Vec::from_iter(files), Vec::from_iter(events)];
    let events = if events.is_empty() { "none".into() } else { events.join(", ") };
    vec![agent.label.into(), files.join("<br>"), events]
}

/// Replaces the rows of the table whose heading starts with `start`.
fn with_rows(manual: &str, start: &str, cells: fn(&Agent) -> Vec<String>) -> String {
    let (before, table) = manual.split_at(manual.find(start).expect(start));
    let (table, after) = table.split_once("\n\n").unwrap();
    let heading = table.lines().take(2).map(String::from);
    let rows = AGENTS.iter().map(|agent| format!("| {} |", cells(agent).join(" | ")));
    format!("{before}{}\n\n{after}", Vec::from_iter(heading.chain(rows)).join("\n"))
}

#[test]
fn the_tables_say_what_each_agent_declares() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/agents.md");
    let manual = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let current = with_rows(&manual, "| Name | Client |", capabilities);
    let current = with_rows(&current, "| Client | Files |", entries);
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, current).unwrap();
    }
    assert!(manual == current, "run `UPDATE_DOCS=1 cargo test --workspace --lib manual`");
}
