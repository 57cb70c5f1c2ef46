//! A tool call: how to word the request for it, and how to know it again when it ends.

use serde_json::Value;
use serde_json::value::RawValue;

use super::message;
use super::payload::{self, Payload};
use crate::model::{EventKind, Fact, Reason, RequestId, Subject};
use crate::util::text::fingerprint;

/// A larger input is compared as it was written: as a tree it could take forty times its size.
const SORTED_INPUT_LIMIT: usize = 256 << 10;

/// The input fields that best say what a tool is about to do.
const SUBJECTS: &[&str] = &[
    "file_path",
    "notebook_path",
    "path",
    "command",
    "url",
    "query",
    "pattern",
    "skill",
    "description",
];

/// Holds only what an agent reports alike before and after the call.
pub enum ToolUse {
    Command(String),
    Patch(String),
    /// By its end, the input has gained the answers.
    Questions(Vec<String>),
    /// The person may edit the plan, and there is one at a time.
    Plan(Option<String>),
    Tool {
        name: String,
        subject: Option<String>,
        input: u64,
    },
    Unknown,
}

impl ToolUse {
    /// From an event with `tool_name` and `tool_input`. A request has no `tool_use_id` to go by.
    pub fn of(payload: &Payload) -> Self {
        Self::under(payload, "tool_name", "tool_input")
    }

    /// From an object that has the tool's name and input under these keys.
    pub fn under(payload: &Payload, name_key: &str, input_key: &str) -> Self {
        let input = payload.raw(input_key).map(RawValue::get);
        Self::named(&payload.text(name_key).unwrap_or_default(), input.unwrap_or_default())
    }

    /// `json` is the tool's input.
    pub fn named(name: &str, json: &str) -> Self {
        let input = Payload::parse(json).unwrap_or_default();
        match (name, command(&input)) {
            ("AskUserQuestion" | "request_user_input" | "ask_user_question" | "ask_user", _) => {
                Self::Questions(questions(&input))
            }
            ("ExitPlanMode" | "exit_plan_mode", _) => Self::Plan(input.text("plan")),
            ("apply_patch", Some(patch)) => Self::Patch(patch),
            // Codex adds its justification to a command's request.
            (_, Some(command)) if !name.starts_with("mcp_") => Self::Command(command),
            ("", _) => Self::Unknown,
            _ => Self::Tool {
                name: spoken_name(name),
                subject: input.first_text(SUBJECTS),
                input: if json.is_empty() { 0 } else { input_fingerprint(json) },
            },
        }
    }

    pub fn questions(payload: &Payload) -> Self {
        Self::Questions(questions(&payload.object("tool_input")))
    }

    pub fn request(&self, payload: &Payload) -> EventKind {
        self.request_with(self.id(payload))
    }

    /// For an agent that gives its requests an id.
    pub fn request_with(&self, call: Option<RequestId>) -> EventKind {
        EventKind::Asked { reason: self.reason(), subject: self.subject(), call }
    }

    /// As the agent's log tells of it, before anybody is asked.
    pub fn logged(&self, id: String, is_guarded: bool) -> Fact {
        Fact::Call { id: RequestId(id), reason: self.reason(), subject: self.subject(), is_guarded }
    }

    fn reason(&self) -> Reason {
        if let Self::Questions(_) = self { Reason::Input } else { Reason::Approval }
    }

    pub fn end(&self, payload: &Payload) -> EventKind {
        EventKind::ToolEnded { call: self.id(payload) }
    }

    pub fn id(&self, payload: &Payload) -> Option<RequestId> {
        let (kind, content) = match self {
            Self::Command(command) => ("command", fingerprint(command.trim())),
            Self::Patch(patch) => ("patch", fingerprint(patch.trim())),
            Self::Questions(questions) => ("questions", fingerprint(questions.join("\0"))),
            Self::Plan(_) => ("plan", 0),
            Self::Tool { name, input, .. } => (name.as_str(), *input),
            Self::Unknown => return None,
        };
        let subagent = payload.text("agent_id").unwrap_or_default();
        Some(RequestId(format!("{:016x}", fingerprint(format!("{subagent}\0{kind}\0{content}")))))
    }

    pub fn subject(&self) -> Subject {
        let tool = |name: &str, target: Option<&str>| {
            Some(Subject::Tool(message::line(name), target.and_then(message::command)))
        };
        let subject = match self {
            Self::Command(command) => message::command(command).map(Subject::Command),
            Self::Patch(patch) => patched_files(patch).and_then(|files| tool("Edit", Some(&files))),
            Self::Questions(questions) => message::prose(&questions.join("\n")).map(Subject::Text),
            Self::Plan(plan) => Some(Subject::Plan(plan.as_deref().and_then(message::prose))),
            Self::Tool { name, subject, .. } => tool(name, subject.as_deref()),
            Self::Unknown => None,
        };
        subject.unwrap_or_default()
    }
}

/// A line for a shell, or a list of words.
fn command(input: &Payload) -> Option<String> {
    input.first_text(&["command", "cmd"]).or_else(|| {
        let words: Vec<_> =
            input.list("command").into_iter().take(1000).filter_map(payload::text).collect();
        (!words.is_empty()).then(|| words.join(" "))
    })
}

fn questions(input: &Payload) -> Vec<String> {
    let questions = input.list("questions").into_iter().take(20);
    let texts = questions.filter_map(|question| Payload::of(question).text("question"));
    texts.chain(input.first_text(&["question", "message"])).collect()
}

/// `mcp__github__create_issue` reads as `create_issue (github)`.
fn spoken_name(name: &str) -> String {
    match name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
        Some((server, tool)) => format!("{tool} ({server})"),
        None => name.to_owned(),
    }
}

fn patched_files(patch: &str) -> Option<String> {
    let headers = patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(" File: "));
    let files: Vec<&str> = headers.map(|(_, file)| file).take(100).collect();
    (!files.is_empty()).then(|| files.join(", "))
}

/// The same for any order of keys.
fn input_fingerprint(json: &str) -> u64 {
    let tree = (json.len() <= SORTED_INPUT_LIMIT).then(|| serde_json::from_str::<Value>(json).ok());
    tree.flatten().map_or_else(
        || fingerprint(json),
        |mut tree| {
            tree.sort_all_objects();
            fingerprint(tree.to_string())
        },
    )
}
