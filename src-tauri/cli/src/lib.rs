//! `deskpoke`: the stdio bridge and the command line.

mod arguments;
mod bridge;
mod commands;
mod context;
mod hook;
mod output;
mod stdio;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use deskpoke_core::util::flags;
use deskpoke_core::util::logging::Stderr;

pub use self::arguments::Arguments;
use self::arguments::{Command, Notes};
use self::commands::{control, doctor, editor_extension, setup, status, tools};
use self::context::Context;
use self::output::print;

pub fn main() -> ExitCode {
    let words = flags::respelled(std::env::args_os());
    // Clap exits with 2 on a usage error, which tells an agent to keep working.
    if let Some(invocation) = hook::Invocation::find(&words) {
        return invocation.run();
    }
    let Arguments { shared, project, command } = Arguments::read(&words);
    let command = match command {
        Some(Command::Mcp { project: own }) => Command::Mcp { project: own.or(project) },
        // It must run where no context can be made, and leaves all signals to its command.
        Some(Command::Run(arguments)) => return commands::run::run(shared, arguments),
        #[cfg(windows)]
        Some(Command::Console) => {
            return deskpoke_core::os::console::serve().map_or(ExitCode::FAILURE, |()| 0.into());
        }
        Some(command) => command,
        None if io::stdin().is_terminal() => {
            return print(Ok(Arguments::grammar().render_help().to_string()));
        }
        None => Command::Mcp { project },
    };
    command.refuse_stray_flag(&words);
    // `doctor` lists the config's errors in its report, so they are not logged to stderr too.
    let is_doctor = matches!(command, Command::Doctor { .. });
    match Context::new(&shared, if is_doctor { Stderr::Nothing } else { Stderr::Warnings }) {
        Ok(context) => until_stopped(run(command, context)),
        Err(error) => print(Err(error.to_string())),
    }
}

async fn run(command: Command, mut context: Context) -> ExitCode {
    print(match command {
        Command::Mcp { project } => return bridge::serve(context, project).await,
        Command::Poke { message, title, level } => {
            tools::poke(&context, message, title, level).await
        }
        Command::Report(report) => commands::report::run(context, report).await,
        Command::Remote(command) => commands::remote::run(&context, command).await,
        Command::Monitor { role } => commands::monitor::run(context, role).await,
        Command::Sound { kind } => tools::sound(&context, kind).await,
        Command::Notes(notes) => tools::notes(&context, notes).await,
        Command::BareNotes(notes) => tools::notes(&context, Notes::Basic(notes)).await,
        Command::Mute { duration } => control::mute(&context, duration).await,
        Command::Unmute => control::unmute(&context).await,
        Command::Status(options) => status::run(&context, &options).await,
        Command::Next => control::next(&context).await,
        Command::Go { id } => control::go(&context, id).await,
        Command::Snooze { id, duration } => control::snooze(&context, id, duration).await,
        Command::Quit => control::quit(&context).await,
        Command::Clear { done: true, .. } => control::clear_finished(&context).await,
        Command::Clear { id, .. } => control::clear(&context, id).await,
        Command::Panel => control::panel(&context).await,
        Command::Settings => control::settings(&context).await,
        #[cfg(target_os = "linux")]
        Command::Setup(setup) if setup.gnome_extension => {
            let applies = !setup.print && !context.config.flags().dry_run;
            commands::gnome_extension::run(setup.remove, applies).await
        }
        #[cfg(not(target_os = "linux"))]
        Command::Setup(setup) if setup.gnome_extension => Err("That is only for Linux.".into()),
        Command::Setup(setup) => {
            let mut tools = context.config.load().config.offered_tools();
            tools.retain(|tool| !context.is_linked() || tool.is_alert() || tool.is_for_project());
            let applies = !setup.print && !context.config.flags().dry_run;
            if setup.editor_extension {
                return editor_extension::run(&setup, applies).await;
            }
            let mut code = setup::run(&setup, applies, &tools);
            // The extension belongs on the desktop, also for a remote window.
            if code == ExitCode::SUCCESS && setup.agents.is_empty() && !context.is_remote() {
                code = editor_extension::run(&setup, applies).await;
            }
            #[cfg(target_os = "linux")]
            if code == ExitCode::SUCCESS {
                return commands::gnome_extension::follow_up(&setup, applies).await;
            }
            return code;
        }
        // `main` has dealt with these.
        Command::Hook { .. } | Command::Run(_) => return ExitCode::SUCCESS,
        #[cfg(windows)]
        Command::Console => return ExitCode::SUCCESS,
        Command::Doctor { json } => return doctor::run(&context, json).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::grammar(), "deskpoke", &mut script);
            Ok(String::from_utf8_lossy(&script).into_owned())
        }
        Command::Chime { sound, volume } => hook::chime(&sound, volume).await,
        Command::Deliver { folder } => {
            hook::deliver(&mut context, &folder, None).await.map(|()| String::new())
        }
    })
}

/// A signal drops the work, which stops any child that it started.
fn until_stopped(work: impl Future<Output = ExitCode>) -> ExitCode {
    let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => runtime,
        Err(error) => return print(Err(format!("Deskpoke could not start: {error}"))),
    };
    let code = runtime.block_on(async {
        tokio::select! {
            biased;
            code = Box::pin(work) => code,
            Some(code) = stop_signal() => code,
        }
    });
    // A thread that reads a terminal would otherwise be waited for.
    runtime.shutdown_background();
    code
}

#[cfg(unix)]
async fn stop_signal() -> Option<ExitCode> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt()).ok()?, signal(SignalKind::terminate()).ok()?);
    tokio::select! {
        _ = interrupt.recv() => Some(130.into()),
        _ = terminate.recv() => Some(143.into()),
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> Option<ExitCode> {
    tokio::signal::ctrl_c().await.ok().map(|()| 130.into())
}
