//! `poke`: an agent's notification. The reply says what became of it.

use rmcp::model::JsonObject;
use serde_json::json;

use super::args::{self, Arguments};
use super::context::ToolContext;
use super::definition::{Definition, Effect, choice, text};
use super::reply::{PANICKED, Reply, ToolError, ToolResult};
use crate::delivery::Status;
use crate::model::{Level, MESSAGE_LIMIT, Masked, Outcome, Poke, Sent, TITLE_LIMIT};

pub fn definition() -> Definition {
    Definition {
        title: "Notify the person",
        description: "Shows a desktop notification to the person, who may be working on \
                    something else. Call it when you need their input or approval, when a long task \
                    has ended, when something failed, or when you reach a milestone. Do not call it \
                    for routine steps. No answer comes back: ask your question in the conversation \
                    too. The reply says whether it was shown; if it was held back, do not retry.",
        effect: Effect::Adds,
        required: vec![(
            "message",
            text("What happened or what you need, in a sentence or two of plain text."),
        )],
        optional: vec![
            ("title", text("A short heading. Without one, the banner names you and the project.")),
            (
                "level",
                choice(
                    &["info", "warning", "error", "success"],
                    "warning: you wait for input or approval. error: something failed. \
                             success: the task is done. info (the default): a milestone.",
                ),
            ),
        ],
        subject: "message",
    }
}

pub async fn run(arguments: Arguments, context: &ToolContext<'_>) -> ToolResult {
    let ToolContext { runner, settings, caller, .. } = context;
    let poke = parse(arguments)?;
    let text_and_level = format!("{} [{}]", poke.message, poke.level);
    let mut outcomes =
        runner.apply(settings, |sessions, context| sessions.poke(caller, poke, context)).await;
    Ok(match outcomes.pop().ok_or(PANICKED)? {
        Ok(Outcome::Shown(Sent { banner, is_confirmed })) => {
            let text = format!("Notification sent: {} - {text_and_level}", banner.heading);
            let remark =
                "The person hides details, so the banner names you but leaves out your text.";
            let is_hidden = settings.config.attention.hide_details;
            let reply = Reply::new(Status::Shown, text);
            let reply = if is_confirmed { reply } else { reply.unconfirmed() };
            reply.remarking(is_hidden.then(|| remark.to_owned()))
        }
        Ok(Outcome::Suppressed(why)) => Reply::new(Status::Suppressed, format!("Not shown: {why}")),
        Ok(Outcome::DryRun(would)) => Reply::dry_run(would),
        Err(error) => Reply::new(Status::Failed, format!("The notification failed: {error}")),
    })
}

/// The arguments as they may leave another host, or be stored there.
pub fn masked(arguments: JsonObject) -> Result<JsonObject, ToolError> {
    let Poke { message, title, level } = parse(Arguments(arguments))?;
    let fields = [("message", json!(message)), ("level", json!(level))];
    let fields = fields.into_iter().chain(title.map(|title| ("title", json!(title))));
    Ok(fields.map(|(name, value)| (name.to_owned(), value)).collect())
}

fn parse(mut arguments: Arguments) -> Result<Poke, ToolError> {
    let fit =
        |text: String, limit| Some(Masked::new(&text, limit)).filter(|it| !it.trim().is_empty());
    let message = fit(arguments.text("message")?, MESSAGE_LIMIT);
    Ok(Poke {
        message: message.ok_or_else(|| args::blank("message"))?,
        title: arguments.optional_text("title")?.and_then(|title| fit(title, TITLE_LIMIT)),
        level: arguments.optional_keyword("level")?.unwrap_or(Level::Info),
    })
}
