//! How agents are described, and how the events that they hand to `deskpoke hook` are read.

mod agent;
mod claude_format;
mod environment;
pub(crate) mod install;
mod known;
mod markdown;
pub(crate) mod message;
mod payload;
mod plugin;
mod question;
mod report;
mod run;
pub(crate) mod running;
pub(crate) mod switch;
#[cfg(test)]
mod tests;
mod tool_use;
mod version;

pub use agent::{Agent, Capabilities, Proof};
pub use environment::{Environment, EnvironmentError};
pub use known::AGENTS;
pub use report::Reported;
pub use run::CommandRun;

use std::path::Path;

use crate::model::{AgentEvent, Ancestry, Details, EventKind, Mode, Process};
use crate::os::process::program_name;
use crate::util::{encoding, files, text};
use agent::Match;
use payload::Payload;

const FOLDER_LIMIT: usize = 4096;
const STATUS_LIMIT: u64 = 64 << 10;

/// Finds an agent by its id or an alias, in any letter case.
pub fn find(id: &str) -> Option<&'static Agent> {
    let is_it = |name: &&str| name.eq_ignore_ascii_case(id.trim());
    AGENTS.iter().find(|agent| is_it(&agent.id) || agent.aliases.iter().any(is_it))
}

/// What to call an agent, given its id or its name in the MCP handshake.
pub fn label_for(name: &str) -> String {
    let name = text::one_line(name, 40);
    let is_name = |own: &&str| own.eq_ignore_ascii_case(&name);
    let agent = find(&name).or_else(|| AGENTS.iter().find(|it| it.mcp_names.iter().any(is_name)));
    agent.map_or(name, |agent| agent.label.to_owned())
}

/// Never quotes the payload, which may hold a prompt or a credential.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAnEvent {
    #[error("no hook event arrived; an agent passes one as JSON on stdin")]
    Empty,
    #[error("the hook event is not a JSON object (line {line}, column {column})")]
    NotJson { line: usize, column: usize },
    #[error("the hook event has no `hook_event_name`")]
    Unnamed,
}

/// Reads one event. `argument` is the `CLIENT` of `deskpoke hook`.
pub fn parse(bytes: &[u8], argument: Option<&str>) -> Result<AgentEvent, NotAnEvent> {
    // A damaged character must not cost the alert.
    let text = encoding::decode_lossy(bytes);
    if text.trim().is_empty() {
        return Err(NotAnEvent::Empty);
    }
    let payload = Payload::parse(&text)
        .map_err(|error| NotAnEvent::NotJson { line: error.line(), column: error.column() })?;
    let name = payload.event_name();
    if name.is_empty() {
        return Err(NotAnEvent::Unnamed);
    }
    let (client, format) = sender(&payload, argument);
    // Hooks that were set up by hand may send what only another agent's file describes.
    let formats = || format.into_iter().chain(AGENTS);
    // Grok Build may spell `PostToolUse` as `post_tool_use`.
    let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let name = letters(&name);
    let hook = formats().flat_map(|agent| agent.hooks).find(|hook| letters(hook.name) == name);
    let folder = formats().find_map(|agent| (agent.working_dir)(&payload));
    let mut details = Details { subagent: payload.id(&["agent_id"]), ..Details::default() };
    format.inspect(|agent| (agent.details)(&payload, &mut details));
    Ok(AgentEvent {
        details,
        client,
        session: formats().find_map(|agent| payload.id(agent.session_fields)).unwrap_or_default(),
        folder: folder.filter(|folder| folder.len() <= FOLDER_LIMIT),
        kind: hook.map_or(EventKind::Other, |hook| (hook.read)(&payload)),
    })
}

/// Completes an event in the hook's process, which has the agent's environment and ancestors.
pub fn inspect(event: &mut AgentEvent, ancestry: &Ancestry) {
    let Some(agent) = find(&event.client) else { return };
    (agent.inspect)(event, ancestry.agent);
    let Details { sources, mode, reports_answers, .. } = &mut event.details;
    (sources.agent, sources.session) = (event.client.clone(), event.session.clone());
    sources.status.take_if(|status| !status.is_file());
    // An agent with a status file, or whose log has its answers, may make its log only after its first hook.
    let length = sources.log.as_ref().and_then(|log| Some(log.metadata().ok()?.len()));
    let is_there = length.is_some() || sources.status.is_some() || *reports_answers;
    sources.log.take_if(|_| !is_there || agent.state.line.is_none());
    sources.log_offset = length.unwrap_or(0);

    if *mode == Mode::Headless && ancestry.agent.is_some_and(has_outer_agent) {
        *mode = Mode::Ignored;
    }
}

/// A variable that the agent has given its hook.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A session's id as the name of its folder. An id with other characters could name any folder.
fn folder_name(session: &str) -> Option<&str> {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || matches!(it, '-' | '_');
    (!session.is_empty() && session.chars().all(is_plain)).then_some(session)
}

/// The text of a small file in which an agent keeps a session's state.
pub(crate) fn status_text(path: &Path) -> Option<String> {
    Some(encoding::decode_lossy(&files::read_at_most(path, STATUS_LIMIT).ok()?).into_owned())
}

/// Whether the agent was started by another. A launcher has its program's name, and its arguments.
fn has_outer_agent(agent: Process) -> bool {
    let own = agent.arguments();
    Ancestry::of(agent.pid).processes.into_iter().map(Process::arguments).any(|words| {
        let name = words.first().map(|program| program_name(program));
        words.get(1..) != own.get(1..)
            && AGENTS
                .iter()
                .any(|agent| agent.program.is_some() && agent.program == name.as_deref())
    })
}

/// The id of the agent that sent a payload, and the agent in whose format to read it.
fn sender(payload: &Payload, argument: Option<&str>) -> (String, Option<&'static Agent>) {
    let recognized = |level| AGENTS.iter().find(|agent| (agent.recognize)(payload) == level);
    let name = text::one_line(argument.unwrap_or_default(), 40).to_lowercase();
    let agent = recognized(Match::Overrules).or_else(|| find(&name));
    let format = agent.or_else(|| recognized(Match::Certain));
    if agent.is_none() && !name.is_empty() {
        return (name, format);
    }
    let agent = format.or_else(|| recognized(Match::Likely));
    (agent.map_or("agent", |agent| agent.id).into(), agent)
}
