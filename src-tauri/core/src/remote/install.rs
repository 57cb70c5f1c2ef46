//! Adds and removes a link: the program and its entries on the host, and the link in the config.

use std::cmp::Ordering;
use std::env;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use super::bridges;
use super::messages::Hello;
use super::shell::{LinkError, Shell, last_words};
use crate::config::{Change, ConfigFile, Remote};
use crate::ipc::VERSION;
use crate::ipc::lines::Line;
use crate::os::{blocking, host};
use crate::util::{encoding, files, text};

pub const PROGRAM: &str = "~/.local/bin/deskpoke";
const PATHS: &str = r#"program=$HOME/.local/bin/deskpoke state=$HOME/.local/state/deskpoke
copied=$state/copied before=$state/deskpoke.before"#;
const LINK: &str = r#"[ -x "$program" ] || exit 14; exec "$program" monitor relay"#;
const INSTALLED: &str = "deskpoke-is-installed";
const SIZE_LIMIT: u64 = 512 << 20;
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
/// For the whole program over a slow line.
const COPY_TIMEOUT: Duration = Duration::from_secs(600);

/// What [`add`] will do.
pub struct Plan {
    pub remote: Remote,
    /// As `uname -sm` prints it.
    pub system: String,
    pub bridge: PathBuf,
}

/// Changes nothing.
pub async fn plan(config: &ConfigFile, remote: &Remote) -> Result<Plan, String> {
    let (settings, name) = (config.load(), &remote.name);
    if let Some(fault) = &settings.fault {
        return Err(format!("The config file has an error ({fault}). Fix it first."));
    }
    if find(config, name).is_ok_and(|known| known.words() != remote.words()) {
        return Err(format!(
            "{name} is linked by another command. Run `deskpoke remote remove {name}` first, or choose another name."
        ));
    }
    let probe = async {
        let mut shell =
            Shell::start(remote, r#"uname -sm; echo "$(uname -n | cut -d. -f1) $HOME""#).await?;
        Ok::<_, LinkError>((
            read_fact(remote, &mut shell).await?,
            read_fact(remote, &mut shell).await?,
        ))
    };
    let (system, place) = probe.await.map_err(|error| error.to_string())?;
    if env::home_dir().is_some_and(|home| place == format!("{} {}", host::name(), home.display())) {
        return Err(format!(
            "{name} is this machine, whose agents need no link. Run `deskpoke setup` for them."
        ));
    }
    Ok(Plan { remote: remote.clone(), bridge: bridges::find(remote, &system)?, system })
}

/// Gives what `setup` said on the host.
pub async fn add(config: &ConfigFile, plan: &Plan) -> Result<String, String> {
    let name = &plan.remote.name;
    let said = plan.copy(true, || store(config, name, Some(&plan.remote))).await;
    said.map(|said| format!("Setup on {name} said:\n{said}")).map_err(|error| error.to_string())
}

pub fn find(config: &ConfigFile, name: &str) -> Result<Remote, String> {
    config.load().config.remotes.iter().find(|it| it.name == name).cloned().ok_or_else(|| {
        format!("No link is named '{}'. `deskpoke remote list` has them.", text::one_line(name, 60))
    })
}

/// Takes the link out of the config, so that the app ends it. [`uninstall`] is to follow.
pub fn forget(config: &ConfigFile, name: &str) -> Result<Remote, String> {
    let remote = find(config, name)?;
    store(config, name, None).map(|()| remote)
}

/// Gives what to tell the person, which on failure says what is left on the host.
pub async fn uninstall(remote: &Remote) -> String {
    let name = &remote.name;
    let run = async {
        let script = format!("{PATHS}\n{}", include_str!("scripts/uninstall.sh"));
        let mut shell = Shell::start(remote, &script).await?;
        let _ = timeout(ANSWER_TIMEOUT, shell.read_until(None)).await;
        Ok::<_, LinkError>(shell.finish().await)
    };
    let why = match run.await {
        Ok((Some(0), _)) => {
            return format!("Removed {name}, and Deskpoke's program and entries there.");
        }
        Ok((Some(16), _)) => {
            return format!(
                "Removed {name}. It had a {PROGRAM} before the link, so that stays, and so do its entries \
                 in the agents' settings. `deskpoke setup --remove` there takes those out."
            );
        }
        Ok((_, stderr)) => format!("{}.", last_words(&stderr)),
        Err(error) => error.to_string(),
    };
    format!(
        "Forgot the link to {name}, but could not clean up there. {why}\n\
         Left there: {PROGRAM}, and its entries in the agents' settings. To remove them, run there:\n  \
         {PROGRAM} setup --remove && {PROGRAM} monitor uninstall && rm {PROGRAM}"
    )
}

/// Starts a link. Gives the program that the host should have, if there is one, with its hello.
pub async fn connect(remote: &Remote) -> Result<(Shell, Hello, Option<Plan>), LinkError> {
    let mut shell = Shell::start(remote, &format!("{PATHS}\nuname -sm\n{LINK}")).await?;
    let system = read_fact(remote, &mut shell).await?;
    if let Ok(Some(Line::Whole(line))) = timeout(ANSWER_TIMEOUT, shell.output.next()).await
        && let Some(hello) = Hello::read(&line)
    {
        let bridge = bridges::find(remote, &system).ok();
        return Ok((
            shell,
            hello,
            bridge.map(|bridge| Plan { remote: remote.clone(), system, bridge }),
        ));
    }
    let (name, (code, stderr)) = (&remote.name, shell.finish().await);
    let again = "Add the link again with `deskpoke remote add`.";
    Err(match code {
        Some(14) => LinkError::Refused(format!("{PROGRAM} is missing on {name}. {again}")),
        // A usage error: that program is from before links.
        Some(2) => LinkError::Refused(format!("{PROGRAM} on {name} is too old. {again}")),
        Some(1) => LinkError::Refused(format!("On {name}: {}.", last_words(&stderr))),
        _ => LinkError::OutOfReach(format!(
            "Deskpoke did not start on {name}: {}.",
            last_words(&stderr)
        )),
    })
}

impl Plan {
    /// Whether the host has an earlier version, or another build of this one.
    pub fn is_needed(&self, hello: &Hello) -> bool {
        let numbers =
            |version: &str| Vec::from_iter(version.split('.').map(|it| it.parse::<u32>().ok()));
        match numbers(&hello.version).cmp(&numbers(VERSION)) {
            Ordering::Equal => self.bridge.metadata().is_ok_and(|file| file.len() != hello.size),
            order => order.is_lt(),
        }
    }

    /// Puts the program on the host, which keeps it only if `commit` then works. Gives what was
    /// printed there.
    pub async fn copy(
        &self,
        with_setup: bool,
        commit: impl FnOnce() -> Result<(), String>,
    ) -> Result<String, LinkError> {
        let (name, bridge) = (&self.remote.name, self.bridge.clone());
        let bytes = blocking::run(move || files::read_at_most(&bridge, SIZE_LIMIT)).await;
        let bytes = bytes.unwrap_or(Err(ErrorKind::OutOfMemory.into())).map_err(|error| {
            let (file, cause) = (self.bridge.display(), files::cause(&error));
            LinkError::Refused(format!("{file} could not be read: {cause}. Check its path."))
        })?;
        let (size, with_setup) = (bytes.len(), if with_setup { "yes" } else { "" });
        let variables = format!("size={size} with_setup={with_setup} installed={INSTALLED}");
        let script = format!("{PATHS}\n{variables}\n{}", include_str!("scripts/install.sh"));
        let mut shell = Shell::start(&self.remote, &script).await?;
        let install = async {
            shell.write(&bytes).await;
            shell.read_until(Some(INSTALLED)).await
        };
        if let Ok((true, printed)) = timeout(COPY_TIMEOUT, install).await {
            let committed = commit();
            if committed.is_ok() {
                shell.write(b"keep\n").await;
            }
            shell.finish().await;
            return committed.map(|()| printed.trim().to_owned()).map_err(LinkError::Refused);
        }
        let (code, stderr) = shell.finish().await;
        let why = last_words(&stderr);
        Err(LinkError::Refused(match code {
            Some(10) if ["No space left", "quota"].iter().any(|it| stderr.contains(it)) => {
                format!("The disk is full on {name} ({why}). Make room in its home folder.")
            }
            Some(10) => format!(
                "{PROGRAM} cannot be written on {name} ({why}). Make the home folder there writable, or use DESKPOKE_SOCKET."
            ),
            Some(12) => format!(
                "{} does not run on {name}, which is {} ({why}). Name a static build for that system with --bridge.",
                self.bridge.display(),
                self.system
            ),
            Some(13) => format!(
                "Setup failed on {name}, and was undone: {why}. Mend that there, and try again."
            ),
            _ => {
                let why = format!(
                    "The copy to {name} was cut short ({why}), and nothing was changed. Try again."
                );
                return Err(LinkError::OutOfReach(why));
            }
        }))
    }
}

async fn read_fact(remote: &Remote, shell: &mut Shell) -> Result<String, LinkError> {
    match timeout(ANSWER_TIMEOUT, shell.output.next()).await {
        Ok(Some(Line::Whole(line))) => Ok(text::one_line(&encoding::decode_lossy(&line), 300)),
        _ => Err(LinkError::OutOfReach(format!(
            "{} did not say what system it runs. Check that it has `uname`.",
            remote.name
        ))),
    }
}

/// Puts `new` in the place of the link with this name, or at the end.
fn store(config: &ConfigFile, name: &str, new: Option<&Remote>) -> Result<(), String> {
    let mut remotes = config.load().config.remotes.clone();
    let place = remotes.iter().position(|it| it.name == name).unwrap_or(remotes.len());
    remotes.retain(|it| it.name != name);
    remotes.splice(place..place, new.cloned());
    config.set(&[Change::new("remotes", json!(remotes))]).map_err(|error| error.to_string())
}
