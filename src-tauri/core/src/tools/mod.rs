//! The tools. Each file that is named after one holds its schema, its arguments and its work.

mod args;
mod context;
mod definition;
pub mod desktop_file;
mod haunt_desktop;
mod list_dir;
mod manage_memory;
mod memory;
pub mod notes;
mod play_sound;
mod poke;
mod read_project_context;
mod reply;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{self, JsonObject};
use serde_json::Value;

use self::args::Arguments;
pub(crate) use self::args::VALUE_AS_SENT;
pub use self::context::{Project, ToolContext};
use self::definition::Definition;
pub use self::poke::masked as masked_poke;
use self::reply::ToolResult;
pub use self::reply::{PANICKED, Reply, ToolError};
use crate::delivery::{Attempt, Status};
use crate::model::{Masked, ToolName};

pub const INSTRUCTIONS: &str = "The person may be away from this conversation. Call `poke` when you \
    need their input or approval, when a long task has ended, or when something failed.";

type Run = for<'a> fn(Arguments, &'a ToolContext<'a>) -> BoxFuture<'a, ToolResult>;

fn find(name: ToolName) -> (fn() -> Definition, Run) {
    macro_rules! tool {
        ($definition:path, $run:path) => {
            ($definition, |arguments, context| $run(arguments, context).boxed())
        };
    }
    match name {
        ToolName::Poke => tool!(poke::definition, poke::run),
        ToolName::PlaySystemSound => tool!(play_sound::definition, play_sound::run),
        ToolName::HauntDesktop => tool!(haunt_desktop::definition, haunt_desktop::run),
        ToolName::ReadProjectContext => {
            tool!(read_project_context::definition, read_project_context::run)
        }
        ToolName::ManageMemory => tool!(manage_memory::definition, manage_memory::run),
        ToolName::CreateNote => tool!(notes::tools::create_definition, notes::tools::create),
        ToolName::SearchNotes => tool!(notes::tools::search_definition, notes::tools::search),
        ToolName::GetNoteContent => tool!(notes::tools::get_definition, notes::tools::get),
        ToolName::ListNotes => tool!(notes::tools::list_definition, notes::tools::list),
        ToolName::UpdateNote => tool!(notes::tools::update_definition, notes::tools::update),
        ToolName::DeleteNote => tool!(notes::tools::delete_definition, notes::tools::delete),
    }
}

pub fn definition(name: ToolName) -> model::Tool {
    find(name).0().into_mcp(name)
}

/// Runs a call, or refuses it, and records the attempt.
pub async fn call(name: ToolName, arguments: JsonObject, context: ToolContext<'_>) -> Reply {
    let ToolContext { runner, settings, caller, .. } = context;
    let (definition, run) = find(name);
    let subject = arguments.get(definition().subject).and_then(Value::as_str).unwrap_or_default();
    let subject = Masked::new(subject, 200);
    runner.apply(settings, |sessions, context| sessions.move_on(caller, false, context)).await;
    let result = match settings.config.offers(name) {
        true => run(Arguments(arguments), &context).await,
        false => Err(ToolError(format!(
            "The tool {name} is turned off. Only the person can turn it on, with `tools.{name}` in \
             the config."
        ))),
    };
    let reply = match result {
        // Delivery has recorded it.
        Ok(reply) if name == ToolName::Poke => return reply,
        result => result.unwrap_or_else(Reply::from),
    };
    let attempt = Attempt::new(name.name(), &caller.origin, &subject, reply.status);
    let history = &runner.dispatcher.history;
    match reply.status {
        Status::Failed => history.record_failure(attempt, &reply),
        Status::Suppressed => history.record(attempt.because(&reply)),
        _ => history.record(attempt),
    }
    reply
}
