//! The command line's grammar, and its help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValue, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use deskpoke_core::agents::{AGENTS, Agent, Reported};
use deskpoke_core::config::Span;
use deskpoke_core::model::Level;
use deskpoke_core::sound;
use deskpoke_core::tools::notes::UpdateMode;

/// Lets AI agents reach you at the desktop. Start with `deskpoke setup`.
#[derive(Parser)]
#[command(name = "deskpoke", bin_name = "deskpoke", version, args_override_self = true)]
pub struct Arguments {
    #[command(flatten)]
    pub shared: Shared,
    /// For `deskpoke` with no command, which is `deskpoke mcp`
    #[arg(long, hide = true)]
    pub project: Option<OsString>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

/// The help lists the note commands only under `notes`.
fn hide_if_bare(command: clap::Command) -> clap::Command {
    let is_bare = BasicNotes::has_subcommand(command.get_name());
    if is_bare { command.hide(true) } else { command }
}

impl Arguments {
    pub fn grammar() -> clap::Command {
        Self::command().mut_subcommands(hide_if_bare)
    }

    /// Exits after the help, or at a usage error.
    pub fn read(words: &[OsString]) -> Self {
        let matches = Self::grammar().get_matches_from(words);
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Read this config file, and deliver without the app
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Say what would happen, and do none of it
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Log the text of messages, and copy the log to stderr
    #[arg(long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Connect the MCP clients on this machine
    Setup(Setup),
    /// Link the agents on SSH hosts, in containers and in WSL
    #[command(subcommand)]
    Remote(RemoteCommand),
    /// Check each link from agent to screen
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show who needs you, who works and who is done
    Status(Status),
    /// Go to the most urgent waiting agent
    Next,
    /// Go to one session
    Go {
        /// A row's id, as `status` shows it
        id: String,
    },
    /// Hold a session's reminders, and tell again afterwards if it still waits
    Snooze {
        /// A row's id, as `status` shows it
        id: String,
        /// For how long, such as 30m or 2h
        duration: Span,
    },
    /// Dismiss one waiting row, or all
    Clear {
        /// A row's id, as `status` shows it
        id: Option<String>,
        /// Dismiss only the finished turns
        #[arg(long, conflicts_with = "id")]
        done: bool,
    },
    /// Hold back banners and sounds
    Mute {
        /// For how long, such as 30m or 2h [default: until unmuted]
        duration: Option<Span>,
    },
    /// Let banners and sounds through again
    Unmute,
    /// Open the settings window
    Settings,
    /// Show or hide a small list of the sessions that stays on top
    Panel,
    /// End the app
    Quit,
    /// Send a notification
    Poke {
        /// The text; - reads it from stdin
        #[arg(allow_hyphen_values = true)]
        message: String,
        /// The banner's heading
        #[arg(long, allow_hyphen_values = true)]
        title: Option<String>,
        /// info, warning, error or success [default: info]
        #[arg(long)]
        level: Option<Level>,
    },
    /// Run a command, and list it as a session
    Run(RunArguments),
    /// Report the state of a script, or of an agent that has no hooks
    Report(ReportArguments),
    /// Play a sound
    Sound {
        /// error, warning or success
        #[arg(value_name = "TYPE")]
        kind: sound::Kind,
    },
    /// Create, find, read, update and delete notes
    #[command(subcommand)]
    Notes(Notes),
    #[command(flatten)]
    BareNotes(BasicNotes),
    /// Serve MCP on stdin and stdout. This is the default
    Mcp {
        /// The project folder [default: CLAUDE_PROJECT_DIR, else the working directory]
        #[arg(long, value_name = "DIR")]
        project: Option<OsString>,
    },
    /// Take one lifecycle event from an agent, as JSON on stdin
    Hook {
        /// The agent, as `setup` names it
        client: Option<String>,
    },
    /// Follow this machine's agents for a desktop elsewhere. Hooks and links start it by themselves
    Monitor {
        #[arg(hide = true)]
        role: Option<MonitorRole>,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Plays a sound on behalf of a hook, which cannot wait for it
    #[command(hide = true)]
    Chime { volume: f32, sound: PathBuf },
    /// Delivers the events in a folder's inbox on behalf of a hook, which cannot wait for it
    #[command(hide = true)]
    Deliver { folder: PathBuf },
    /// Reads other processes' consoles on behalf of the app
    #[cfg(windows)]
    #[command(hide = true)]
    Console,
}

#[derive(Subcommand)]
pub enum RemoteCommand {
    /// Put deskpoke on a host, connect its agents, and keep a link to it
    Add {
        /// What its rows show. With no command, it is also the host's name for ssh
        name: String,
        /// The program to copy [default: the one that came with the app]
        #[arg(long, value_name = "FILE")]
        bridge: Option<PathBuf>,
        /// Runs a program on the host, like `docker exec -i box` [default: ssh NAME]
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// Show each link and its last error
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Undo `add`, here and on the host
    Remove { name: String },
}

#[derive(Clone, ValueEnum)]
pub enum MonitorRole {
    /// Exits with nothing to watch
    Background,
    /// Joins stdin and stdout to the monitor
    Relay,
    /// Sends this machine's events to the monitor from now on
    Install,
    Uninstall,
}

#[derive(Args)]
pub struct Status {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print one line of counts, for a status bar
    #[arg(long, conflicts_with = "json")]
    pub short: bool,
    /// Stay, and print again at each change
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Setup {
    /// The clients to connect; with none, all that are installed
    #[arg(value_name = "CLIENT", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(AGENTS.iter().map(client_name)))]
    pub agents: Vec<String>,
    /// Show the changes and make none
    #[arg(long)]
    pub print: bool,
    /// Take Deskpoke's entries out again
    #[arg(long)]
    pub remove: bool,
    /// Set up only the extension that selects terminals in VS Code and its forks
    #[arg(long, conflicts_with_all = ["agents", "gnome_extension"])]
    pub editor_extension: bool,
    /// Set up only the Shell extension that raises windows on GNOME under Wayland
    #[arg(long, conflicts_with = "agents")]
    pub gnome_extension: bool,
}

fn client_name(agent: &Agent) -> PossibleValue {
    PossibleValue::new(agent.id).aliases(agent.aliases)
}

#[derive(Args)]
pub struct RunArguments {
    /// The name to list it under [default: the program's]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub name: Option<String>,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct ReportArguments {
    /// working, approval, input, done, failed or end
    pub state: Reported,
    /// The text; - reads it from stdin
    #[arg(allow_hyphen_values = true)]
    pub message: Option<String>,
    /// The name to list it under [default: the calling program's]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub agent: Option<String>,
    /// Any id that its reports share [default: the calling process]
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    pub session: Option<String>,
}

#[derive(Subcommand)]
pub enum Notes {
    #[command(flatten)]
    Basic(BasicNotes),
    /// List notes as JSON, newest first, 200 at a time
    List {
        /// Only notes in or below this folder
        #[arg(long)]
        folder: Option<String>,
        /// Only notes with this tag
        #[arg(long)]
        tag: Option<String>,
        /// The next_offset of the page before
        #[arg(long)]
        offset: Option<usize>,
    },
    /// Append to a note, or replace its text
    Update {
        #[arg(allow_hyphen_values = true)]
        title: String,
        /// The text; - reads it from stdin
        #[arg(allow_hyphen_values = true)]
        content: String,
        /// append or replace
        #[arg(long)]
        mode: UpdateMode,
        /// Picks one of several notes with that title
        #[arg(long)]
        id: Option<String>,
    },
    /// Move a note to the trash
    Delete {
        #[arg(allow_hyphen_values = true)]
        title: String,
        /// Picks one of several notes with that title
        #[arg(long)]
        id: Option<String>,
    },
}

// These also work without the word `notes`. A bare `update` would seem to update Deskpoke.
#[derive(Subcommand)]
pub enum BasicNotes {
    /// Create a note
    Create {
        #[arg(allow_hyphen_values = true)]
        title: String,
        /// The text; - reads it from stdin
        #[arg(allow_hyphen_values = true)]
        content: String,
        /// Tags, with commas between them
        #[arg(long, value_delimiter = ',')]
        tags: Vec<String>,
        /// A folder inside the store
        #[arg(long)]
        folder: Option<String>,
    },
    /// List the titles of notes that have all the words
    Search {
        #[arg(allow_hyphen_values = true)]
        query: String,
        /// The most titles to list
        #[arg(long)]
        limit: Option<usize>,
        /// How many titles to skip
        #[arg(long)]
        offset: Option<usize>,
    },
    /// Print a note
    Get {
        #[arg(allow_hyphen_values = true)]
        title: String,
        /// Picks one of several notes with that title
        #[arg(long)]
        id: Option<String>,
    },
}

impl Command {
    /// Text may start with a dash, but a lone word like `--levl` is a mistyped flag.
    pub fn refuse_stray_flag(&self, words: &[OsString]) {
        let texts = match self {
            _ if words.contains(&"--".into()) => return,
            Command::Poke { message, .. } => vec![message],
            Command::Report(report) => report.message.iter().collect(),
            Command::Notes(Notes::Basic(notes)) | Command::BareNotes(notes) => match notes {
                BasicNotes::Create { title, content, .. } => vec![title, content],
                BasicNotes::Search { query, .. } => vec![query],
                BasicNotes::Get { title, .. } => vec![title],
            },
            Command::Notes(Notes::Update { title, content, .. }) => vec![title, content],
            Command::Notes(Notes::Delete { title, .. }) => vec![title],
            _ => return,
        };
        let is_flag = |text: &&String| {
            text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
                && !text.contains(char::is_whitespace)
        };
        if let Some(flag) = texts.into_iter().find(is_flag) {
            let why = format!("unexpected argument '{flag}'; to pass it as text, put -- before it");
            Arguments::command().error(ErrorKind::UnknownArgument, why).exit();
        }
    }
}
