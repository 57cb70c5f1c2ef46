//! A file that is wholly ours and runs `deskpoke hook`, for an agent with no list of hooks.

use serde_json::{Value, json};

use super::document::EditError;
use super::fault::Fault;
use super::shell::{HookCommand, hook_command};
use crate::agents::Environment;
use crate::agents::install::{Language, Script};
use crate::os::socket::SOCKET_VARIABLE;
use crate::util::encoding;

const MARK: &str = "Written by `deskpoke setup`; `deskpoke setup --remove` deletes it.";
/// Starts the line of a plugin that says what to run.
const SETTINGS: &str = "const deskpoke = ";

impl Script {
    /// The file's bytes once it is up to date.
    pub fn added(&self, before: Option<&[u8]>, env: &Environment) -> Result<Vec<u8>, EditError> {
        let Some(before) = before else { return Ok(self.text("", env).into()) };
        let old =
            own_text(before).ok_or("it is not Deskpoke's, and has the name that setup needs")?;
        let new = self.text(&old, env);
        Ok(if new == old { before.into() } else { new.into() })
    }

    pub fn fault(&self, bytes: &Option<Vec<u8>>, env: &Environment) -> Option<Fault> {
        let Some(bytes) = bytes else { return Some(Fault::HooksMissing) };
        let Some(text) = own_text(bytes) else { return Some(Fault::HooksBroken) };
        let runs = match self.language {
            Language::JavaScript(_) => program(&text).is_some_and(|it| env.has_program(&it)),
            Language::Shell => command(&text, env).is_some_and(|it| it.runs(env)),
        };
        // Another installation of Deskpoke does as well as this one.
        let bridge = program(&text).unwrap_or(env.bridge.clone());
        let is_current = match self.language {
            Language::Shell => text.starts_with("#!"),
            _ => text == self.text(&text, &Environment { bridge, ..env.clone() }),
        };
        match (runs, is_current) {
            (false, _) => Some(Fault::HooksBroken),
            (true, false) => Some(Fault::HooksMissing),
            (true, true) => None,
        }
    }

    /// Keeps how `old` names Deskpoke, if that works on other machines too.
    fn text(&self, old: &str, env: &Environment) -> String {
        match self.language {
            Language::JavaScript(source) => {
                let is_bare = |it: &String| !it.contains(['/', '\\']) && env.has_program(it);
                let settings = json!({
                    "program": program(old).filter(is_bare).unwrap_or(env.bridge.clone()),
                    "args": ["hook", self.client],
                    "env": env.socket.as_ref().map_or(json!({}), |it| json!({SOCKET_VARIABLE: it})),
                    "events": self.table.iter().map(|hook| hook.name).collect::<Vec<_>>(),
                });
                format!("// {MARK}\n{SETTINGS}{settings};\n\n{}", source.replace("\r\n", "\n"))
            }
            Language::Shell => {
                let arguments = format!(" {}", self.client);
                let command = match command(old, env).filter(|it| it.is_portable(env)) {
                    Some(portable) => portable.with(&arguments),
                    None => hook_command(env, &arguments),
                };
                format!("#!{}\n# {MARK}\n{command}\n", interpreter(&command, env))
            }
        }
    }
}

/// The agent reads a script's `#!` line itself, on Windows too, and splits it at spaces. With no
/// such line it would run PowerShell, which refuses scripts by default.
fn interpreter<'a>(command: &'a str, env: &Environment) -> &'a str {
    let needs_shell = command.starts_with('~') || command.contains(['"', '\'', '$']);
    match env.system {
        "windows" if needs_shell => "powershell -NoProfile -ExecutionPolicy Bypass -File",
        // The hook skips the script's path, which follows.
        "windows" => command,
        _ => "/bin/sh",
    }
}

/// `None` for a file that setup did not write.
pub fn own_text(bytes: &[u8]) -> Option<String> {
    let (text, _) = encoding::decode(bytes).ok()?;
    text.contains(MARK).then(|| text.replace("\r\n", "\n"))
}

fn program(plugin: &str) -> Option<String> {
    let line = plugin.lines().find_map(|line| line.strip_prefix(SETTINGS)?.strip_suffix(';'))?;
    Some(serde_json::from_str::<Value>(line).ok()?["program"].as_str()?.to_owned())
}

fn command<'a>(script: &'a str, env: &Environment) -> Option<HookCommand<'a>> {
    script.lines().find_map(|line| HookCommand::parse(line, env))
}
