//! Reads events in Claude Code's hook format, which several agents share.

use super::payload::Payload;
use super::running::has_argument;
use super::tool_use::ToolUse;
use super::{message, question};
use crate::model::{AgentEvent, Details, EventKind, Mode, Process, Reason, Subject};

/// Agents that share the format differ in what they call these.
const REPLY_FIELDS: &[&str] = &[
    "last_assistant_message",
    "last-assistant-message",
    "lastAssistantMessage",
    "prompt_response",
    "assistant_response",
];
const PATH_LIMIT: usize = 4096;
const TURN_FIELDS: &[&str] = &["turn_id", "turn-id", "generation_id", "promptId"];

/// Whether a payload has what every event in this format has.
pub fn fits(payload: &Payload) -> bool {
    payload.has("session_id") && payload.event_name().starts_with(char::is_uppercase)
}

/// The path of the session's log, with forward slashes.
pub fn transcript(payload: &Payload) -> String {
    payload.text("transcript_path").unwrap_or_default().replace('\\', "/")
}

pub fn details(payload: &Payload, details: &mut Details) {
    details.running_subagents = tasks_of_type(payload, "subagent");
    details.is_repeat = payload.is_true("stop_hook_active") || payload.is_true("stopHookActive");
    let log = payload
        .first_text(&["transcript_path", "transcriptPath"])
        .filter(|path| path.len() <= PATH_LIMIT);
    details.sources.log = log.map(Into::into);
}

fn tasks_field(payload: &Payload) -> &'static str {
    if payload.has("backgroundTasks") { "backgroundTasks" } else { "background_tasks" }
}

fn tasks_of_type(payload: &Payload, kind: &str) -> usize {
    let tasks = payload.list(tasks_field(payload)).into_iter().map(Payload::of);
    tasks.filter(|task| task.is("type", kind)).count()
}

/// For an agent that runs with no person if it gets `-p` or `--prompt`.
pub fn headless_if_prompted(event: &mut AgentEvent, agent: Option<Process>) {
    if agent.is_some_and(is_prompted) && event.details.mode == Mode::Interactive {
        event.details.mode = Mode::Headless;
    }
}

pub fn is_prompted(agent: Process) -> bool {
    has_argument(agent, &["-p", "--prompt"])
}

pub fn permission_request(payload: &Payload) -> EventKind {
    ToolUse::of(payload).request(payload)
}

pub fn question(payload: &Payload) -> EventKind {
    match ToolUse::of(payload) {
        question @ ToolUse::Questions(_) => question.request(payload),
        _ => EventKind::Other,
    }
}

pub fn tool_end(payload: &Payload) -> EventKind {
    ToolUse::of(payload).end(payload)
}

pub fn tool_failure(payload: &Payload) -> EventKind {
    let is_interrupt = payload.is_true("is_interrupt") && !payload.has("agent_id");
    if is_interrupt { EventKind::Interrupted } else { tool_end(payload) }
}

pub fn prompt(payload: &Payload) -> EventKind {
    // How Claude Code wakes itself when a background task has ended.
    let is_typed = !payload.text("prompt").is_some_and(|it| it.starts_with("<task-notification>"));
    unless_subagent(payload, if is_typed { EventKind::Prompted } else { EventKind::Woken })
}

pub fn interrupt(payload: &Payload) -> EventKind {
    if payload.has("agent_id") { batch_end(payload) } else { EventKind::Interrupted }
}

/// All calls of one reply are over, also those that were refused.
pub fn batch_end(_: &Payload) -> EventKind {
    EventKind::ToolEnded { call: None }
}

pub fn session_end(payload: &Payload) -> EventKind {
    unless_subagent(payload, EventKind::SessionEnded)
}

/// A subagent can need an approval, but its turns are not the person's.
fn unless_subagent(payload: &Payload, kind: EventKind) -> EventKind {
    if payload.has("agent_id") { EventKind::Other } else { kind }
}

pub fn notification(payload: &Payload) -> EventKind {
    let text = payload.text("message").unwrap_or_default();
    let hints = ["AskUserQuestion", "needs your input", "a question"];
    let (reason, text) = match payload.text("notification_type").unwrap_or_default().as_str() {
        "permission_prompt" if hints.iter().any(|hint| text.contains(hint)) => (Reason::Input, ""),
        "permission_prompt" => (Reason::Approval, &*text),
        "idle_prompt" => (Reason::Done, &*text),
        "elicitation_dialog" | "elicitation_url_dialog" | "agent_needs_input" => {
            return asked(payload, Reason::Input);
        }
        _ => return EventKind::Other,
    };
    EventKind::Echoed { reason, subject: notice(text) }
}

/// What a notice such as "Claude needs your permission to use Bash" says beyond that it asks.
fn notice(text: &str) -> Subject {
    // A command or a path may quote the phrase, and a colon comes before those.
    let after = |phrase| text.split_once(phrase).filter(|(who, _)| !who.contains(':'));
    let Some((_, rest)) = after(" needs your permission").or(after(" needs your approval")) else {
        return message::subject(message::literal(text));
    };
    let rest = rest.trim_matches([' ', '.', ':']);
    match rest.strip_prefix("to use ") {
        Some(tool) => Subject::Tool(message::line(tool), None),
        None => message::subject(message::literal(rest.trim_start_matches("for "))),
    }
}

/// A request that has only a `message`, and names no tool call.
pub fn asked(payload: &Payload, reason: Reason) -> EventKind {
    let subject = notice(&payload.text("message").unwrap_or_default());
    EventKind::Asked { reason, subject, call: None }
}

pub fn stop(payload: &Payload) -> EventKind {
    match payload.text("status").as_deref() {
        Some("aborted") => interrupt(payload),
        Some("error") => failure(payload),
        _ => done(payload, payload.first_text(REPLY_FIELDS)),
    }
}

pub fn done(payload: &Payload, reply: Option<String>) -> EventKind {
    let reply = reply.unwrap_or_default();
    let question =
        question::at_end_of(&reply).and_then(|it| message::literal(&it)).map(Subject::Question);
    let subject = question.unwrap_or_else(|| message::subject(message::prose(&reply)));
    // A teammate is listed as running for as long as it lives.
    let tasks = payload.count(tasks_field(payload)) - tasks_of_type(payload, "teammate");
    stopped(payload, Reason::Done, subject, tasks)
}

/// The last text in the `content` of a message.
pub fn reply(message: &Payload) -> Option<String> {
    message.list("content").into_iter().rev().find_map(|block| Payload::of(block).text("text"))
}

pub fn failure(payload: &Payload) -> EventKind {
    let error = payload.text("error").or_else(|| payload.object("error").text("message"));
    // On a failure, Claude Code's last message is the error as the person would read it.
    let details = payload.first_text(&[
        "last_assistant_message",
        "error_details",
        "errorDetails",
        "lastAssistantMessage",
    ]);
    let said = details.as_deref().unwrap_or_default().to_lowercase();
    let is_news =
        |it: &String| it != "unknown" && !said.contains(&it.replace('_', " ").to_lowercase());
    let error = error.filter(is_news);
    // A code such as `rate_limit` is spelled out, and a sentence stays as it is.
    let is_code = |it: &String| it.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let code = error.clone().filter(is_code).map(|code| code.replace('_', " "));
    let kind = if code.is_some() { Subject::Error } else { Subject::Text };
    let text = [code.or(error), details].into_iter().flatten().collect::<Vec<_>>().join("\n");
    stopped(payload, Reason::Failed, message::literal(&text).map(kind).unwrap_or_default(), 0)
}

/// The end of a turn with `error`, as [`api_error`] takes it.
pub fn failed(error: Option<String>) -> EventKind {
    stopped(&Payload::default(), Reason::Failed, api_error(&error.unwrap_or_default()), 0)
}

pub fn stopped(
    payload: &Payload,
    reason: Reason,
    subject: Subject,
    background_tasks: usize,
) -> EventKind {
    let turn = payload.id(TURN_FIELDS);
    unless_subagent(payload, EventKind::Stopped { reason, subject, turn, background_tasks })
}

/// An error as a model's API words it, which is often a sentence inside JSON.
pub fn api_error(error: &str) -> Subject {
    let json =
        error.find('{').zip(error.rfind('}')).and_then(|(start, end)| error.get(start..=end));
    let inner = json.and_then(|json| Payload::parse(json).ok());
    let inner = inner.and_then(|it| it.object("error").text("message").or(it.text("message")));
    match inner {
        Some(inner) => api_error(&inner),
        None => message::subject(message::literal(error)),
    }
}
