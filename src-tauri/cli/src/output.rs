//! What a command prints.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::builder::styling::Style;

/// What a command prints: its result on stdout, or its failure on stderr.
pub type Output = Result<String, String>;

/// Older Windows consoles print escape sequences as text.
pub fn takes_escapes() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let is_capable = cfg!(unix) || std::env::var_os("WT_SESSION").is_some();
    is_capable && !is_dumb && io::stdout().is_terminal()
}

/// `words` in that style, if stdout takes colour.
pub fn paint(style: Style, words: &str) -> String {
    let has_colour = takes_escapes() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    if has_colour { format!("{style}{words}{style:#}") } else { words.to_owned() }
}

pub fn print(output: Output) -> ExitCode {
    let (mut stream, text, code): (Box<dyn Write>, _, _) = match output {
        Ok(text) => (Box::new(io::stdout()), text, ExitCode::SUCCESS),
        Err(text) => (Box::new(io::stderr()), text, ExitCode::FAILURE),
    };
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    // A reader that has exited, like `head`, is no error.
    let _ = stream.write_all((text + end).as_bytes());
    code
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks whether to go ahead, if there is a person to ask.
pub fn confirm() -> bool {
    if !can_ask() {
        return true;
    }
    eprint!("Go ahead? [Y/n] ");
    let mut answer = String::new();
    let answered = io::stdin().read_line(&mut answer).is_ok_and(|length| length > 0);
    eprintln!();
    answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes")
}
