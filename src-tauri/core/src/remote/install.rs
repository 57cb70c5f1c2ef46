//! Adds and removes a link: the program and its entries on the host, and the link in the config.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use super::bridges;
use super::messages::Hello;
use super::shell::{LinkError, Shell, last_words};
use crate::config::{Change, ConfigFile, Remote};
use crate::ipc::lines::Line;
use crate::os::blocking;
use crate::util::{encoding, files, text};

pub const PROGRAM: &str = "~/.local/bin/deskpoke";
const PATHS: &str = r#"program=$HOME/.local/bin/deskpoke state=$HOME/.local/state/deskpoke
copied=$state/copied before=$state/deskpoke.before"#;
const LINK: &str = r#"[ -x "$program" ] || exit 14; exec "$program" monitor relay"#;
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
pub async fn plan(remote: &Remote) -> Result<Plan, LinkError> {
    let mut shell = Shell::start(remote, "uname -sm").await?;
    let system = read_system(remote, &mut shell).await?;
    let bridge = bridges::find(remote, &system).map_err(LinkError::Refused)?;
    Ok(Plan { remote: remote.clone(), system, bridge })
}

/// Gives what `setup` said on the host.
pub async fn add(config: &ConfigFile, plan: &Plan) -> Result<String, String> {
    if let Some(fault) = &config.load().fault {
        return Err(format!("The config file has an error ({fault}). Fix it first."));
    }
    let is_new = config.load().config.remotes.iter().all(|it| it.name != plan.remote.name);
    let said = plan.copy(true).await.map_err(|error| error.to_string())?;
    if let Err(why) = store(config, &plan.remote.name, Some(&plan.remote)) {
        if is_new {
            let _ = uninstall(&plan.remote).await;
        }
        return Err(why);
    }
    Ok(format!("Setup on {} said:\n{said}", plan.remote.name))
}

/// Takes the link out of the config, so that the app ends it. [`uninstall`] is to follow.
pub fn forget(config: &ConfigFile, name: &str) -> Result<Remote, String> {
    let remotes = &config.load().config.remotes;
    let remote = remotes.iter().find(|it| it.name == name).cloned().ok_or_else(|| {
        format!("No link is named '{}'. `deskpoke remote list` has them.", text::one_line(name, 60))
    })?;
    store(config, name, None).map(|()| remote)
}

/// Gives what to tell the person, which on failure says what is left on the host.
pub async fn uninstall(remote: &Remote) -> String {
    let name = &remote.name;
    let why = match run(remote, include_str!("scripts/uninstall.sh"), &[]).await {
        Ok((Some(0), ..)) => {
            return format!("Removed {name}, and Deskpoke's program and entries there.");
        }
        Ok((_, _, stderr)) => format!("{}.", last_words(&stderr)),
        Err(error) => error.to_string(),
    };
    format!(
        "Forgot the link to {name}, but could not clean up there. {why}\n\
         Left there: {PROGRAM}, and its entries in the agents' settings. To remove them, run there:\n  \
         {PROGRAM} monitor uninstall && {PROGRAM} setup --remove && rm {PROGRAM}"
    )
}

/// Starts a link. Gives the program that the host should have, if there is one, with its hello.
pub async fn connect(remote: &Remote) -> Result<(Shell, Hello, Option<Plan>), LinkError> {
    let mut shell = Shell::start(remote, &format!("{PATHS}\nuname -sm\n{LINK}")).await?;
    let system = read_system(remote, &mut shell).await?;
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
    let (name, (status, stderr)) = (&remote.name, shell.finish().await);
    let again = "Add the link again with `deskpoke remote add`.";
    Err(match status.and_then(|status| status.code()) {
        Some(14) => LinkError::Refused(format!("{PROGRAM} is missing on {name}. {again}")),
        // A usage error: that program is from before links.
        Some(2) => LinkError::Refused(format!("{PROGRAM} on {name} is too old. {again}")),
        _ => LinkError::OutOfReach(format!(
            "Deskpoke did not start on {name}: {}.",
            last_words(&stderr)
        )),
    })
}

impl Plan {
    /// Whether the host has this program already.
    pub fn is_installed(&self, hello: &Hello) -> bool {
        self.bridge.metadata().is_ok_and(|file| file.len() == hello.size)
    }

    /// Puts the program on the host. Gives what was printed there.
    pub async fn copy(&self, with_setup: bool) -> Result<String, LinkError> {
        let (name, bridge) = (&self.remote.name, self.bridge.clone());
        let bytes = blocking::run(move || files::read_at_most(&bridge, SIZE_LIMIT)).await;
        let bytes = bytes.unwrap_or(Err(ErrorKind::OutOfMemory.into())).map_err(|error| {
            let (file, cause) = (self.bridge.display(), files::cause(&error));
            LinkError::Refused(format!("{file} could not be read: {cause}. Check its path."))
        })?;
        let variables =
            format!("size={} with_setup={}", bytes.len(), if with_setup { "yes" } else { "" });
        let script = format!("{variables}\n{}", include_str!("scripts/install.sh"));
        let (code, printed, stderr) = run(&self.remote, &script, &bytes).await?;
        let why = last_words(&stderr);
        Err(LinkError::Refused(match code {
            Some(0) => return Ok(printed.trim().to_owned()),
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

/// Gives the exit code, stdout and stderr.
async fn run(
    remote: &Remote,
    script: &str,
    input: &[u8],
) -> Result<(Option<i32>, String, String), LinkError> {
    let mut shell = Shell::start(remote, &format!("{PATHS}\n{script}")).await?;
    let exchange = async {
        shell.write(input).await;
        shell.input = None;
        shell.read_until(None).await.err()
    };
    let printed = timeout(COPY_TIMEOUT, exchange).await.ok().flatten().unwrap_or_default();
    let (status, stderr) = shell.finish().await;
    Ok((status.and_then(|status| status.code()), printed, stderr))
}

async fn read_system(remote: &Remote, shell: &mut Shell) -> Result<String, LinkError> {
    match timeout(ANSWER_TIMEOUT, shell.output.next()).await {
        Ok(Some(Line::Whole(line))) => Ok(text::one_line(&encoding::decode_lossy(&line), 60)),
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
