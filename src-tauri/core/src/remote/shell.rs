//! Runs a script on another host. The link's command starts `sh`, which is one word in every login
//! shell and for every container runtime, and the script goes to its stdin.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::messages::MESSAGE_LIMIT;
use crate::config::Remote;
use crate::ipc::lines::{Line, Reader};
use crate::os::child::{self, Group};
use crate::os::process::program_name;
use crate::util::{encoding, text};

/// Comes after whatever a login script prints.
const READY: &str = "deskpoke-is-ready";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const LINES_LIMIT: usize = 300;
const STDERR_LIMIT: usize = 8 << 10;
/// No prompt and no terminal. The host gets no agent, display or port of ours. A connection that
/// the person shares is used, but ours is never the shared one, since we end it at will.
const SSH_OPTIONS: [&str; 9] = [
    "-T",
    "-a",
    "-x",
    "-oBatchMode=yes",
    "-oConnectTimeout=20",
    "-oClearAllForwardings=yes",
    "-oRemoteCommand=none",
    "-oPermitLocalCommand=no",
    "-oControlMaster=no",
];

/// Whole sentences: the cause, and the way out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    /// It may pass, as when a laptop is offline.
    #[error("{0}")]
    OutOfReach(String),
    /// Only the person can mend it. To try again often could get them locked out of the host.
    #[error("{0}")]
    Refused(String),
}

pub struct Shell {
    pub input: Option<ChildStdin>,
    pub output: Reader<ChildStdout>,
    group: Group,
    stderr: JoinHandle<Vec<u8>>,
}

impl Shell {
    /// Returns once the script runs. What is then written to `input` is the script's to read.
    pub async fn start(remote: &Remote, script: &str) -> Result<Self, LinkError> {
        let (name, mut words) = (&remote.name, remote.words());
        let program = words.remove(0);
        let mut command = Command::new(&program);
        if program_name(&program) == "ssh" {
            command.args(SSH_OPTIONS).env("SSH_ASKPASS_REQUIRE", "never");
        }
        // wsl.exe would else write its errors in UTF-16.
        command.args(words).arg("sh").env("WSL_UTF8", "1");
        let missing = |error| {
            LinkError::Refused(format!("{program} {error}. Install it, or give its full path."))
        };
        let mut group = child::start(&mut command).map_err(missing)?;
        let (input, output, stderr) =
            (group.child.stdin.take(), group.child.stdout.take(), group.child.stderr.take());
        let output = output.ok_or(LinkError::OutOfReach(format!("{program} has no output.")))?;
        let (output, stderr) =
            (Reader::new(output, MESSAGE_LIMIT), tokio::spawn(last_bytes(stderr)));
        let mut shell = Self { input, output, group, stderr };

        // A shell reads all of a group before it runs any, so it takes nothing that follows for code.
        let script = format!("{{\nunset DESKPOKE_SOCKET\necho; echo {READY}\n{script}\nexit\n}}\n");
        let ready = async {
            shell.write(script.as_bytes()).await;
            shell.read_until(Some(READY)).await
        };
        match timeout(CONNECT_TIMEOUT, ready).await {
            Ok((true, _)) => Ok(shell),
            Ok((false, printed)) => Err(explain(remote, &shell.finish().await.1, &printed)),
            Err(_) => Err(LinkError::OutOfReach(format!(
                "{name} did not start `sh` within {} s. Check that it is up, and that its login \
                 script waits for no input and starts no other program when it has no terminal.",
                CONNECT_TIMEOUT.as_secs()
            ))),
        }
    }

    /// A script that has failed takes no more, and its exit says why.
    pub async fn write(&mut self, bytes: &[u8]) {
        if let Some(input) = &mut self.input {
            let _ = input.write_all(bytes).await;
        }
    }

    /// Says whether that line came before the output ended, and gives the last of what came before.
    pub async fn read_until(&mut self, wanted: Option<&str>) -> (bool, String) {
        let mut printed = VecDeque::new();
        let is_found = loop {
            let Some(Line::Whole(line)) = self.output.next().await else { break false };
            let line = encoding::decode_lossy(&line);
            if Some(line.trim_end()) == wanted {
                break true;
            }
            printed.push_back(text::printable(&text::shorten(&line, 500)));
            printed.drain(..printed.len().saturating_sub(LINES_LIMIT));
        };
        (is_found, Vec::from(printed).join("\n"))
    }

    /// Why it has ended.
    pub async fn last_words(self) -> String {
        last_words(&self.finish().await.1)
    }

    /// Gives the exit code if there is one soon, and the end of stderr.
    pub async fn finish(mut self) -> (Option<i32>, String) {
        self.input = None;
        let status = timeout(EXIT_TIMEOUT, self.group.child.wait()).await.ok().and_then(Result::ok);
        drop(self.group);
        let stderr = timeout(EXIT_TIMEOUT, self.stderr).await.ok().and_then(Result::ok);
        (
            status.and_then(|it| it.code()),
            text::printable(&encoding::decode_lossy(&stderr.unwrap_or_default())),
        )
    }
}

async fn last_bytes(stderr: Option<ChildStderr>) -> Vec<u8> {
    let (mut kept, mut chunk) = (Vec::new(), vec![0; STDERR_LIMIT]);
    let Some(mut stderr) = stderr else { return kept };
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        kept.extend(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(STDERR_LIMIT));
    }
    kept
}

/// The last line that says something, with no full stop.
pub fn last_words(output: &str) -> String {
    let line = output.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it gave no reason");
    text::one_line(line, 300).trim_end_matches('.').to_owned()
}

/// For a command that ended before it ran `sh`.
fn explain(remote: &Remote, stderr: &str, printed: &str) -> LinkError {
    let (name, command) = (&remote.name, Remote::command_of(&remote.words()).unwrap_or_default());
    let said = |words: &[&str]| words.iter().any(|words| stderr.contains(words));
    let why = last_words(if stderr.trim().is_empty() { printed } else { stderr });
    LinkError::Refused(if said(&["IDENTIFICATION HAS CHANGED"]) {
        format!(
            "The host key of {name} has changed. Run `{command}`, and follow its advice only if you know why."
        )
    } else if said(&["Host key verification failed"]) {
        format!(
            "The host key of {name} is not known yet. Run `{command}` once, and check and accept the key."
        )
    } else if said(&["Permission denied (", "Too many authentication failures"]) {
        format!(
            "{name} wants a password or another key, and Deskpoke never prompts. Put your key there \
             with `ssh-copy-id`, or load it with `ssh-add`."
        )
    } else if said(&[
        "sh: not found",
        "sh: command not found",
        "'sh' is not recognized",
        "\"sh\": executable",
    ]) {
        format!(
            "{name} has no `sh`, which Deskpoke needs there. Use DESKPOKE_SOCKET for that host instead."
        )
    } else {
        return LinkError::OutOfReach(format!(
            "{name} could not be reached: {why}. Check that `{command} sh` gives a shell that reads stdin."
        ));
    })
}
