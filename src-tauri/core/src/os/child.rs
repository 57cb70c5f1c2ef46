//! Running another program: with a deadline, bounded output, and no survivor of a cancelled call.

#[cfg(windows)]
mod windows;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::util::{files, text};

const STDOUT_LIMIT: u64 = 64 << 20;
const STDERR_LIMIT: u64 = 64 << 10;
/// A program may leave a daemon behind that holds its pipes open.
const OUTPUT_GRACE: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Reads as the end of a sentence that starts with the program's name.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("was not found")]
    NotFound,
    #[error("could not run: {}", files::cause(.0))]
    CouldNotRun(io::Error),
    #[error("did not finish within {} s and was stopped", .0.as_secs())]
    TimedOut(Duration),
}

impl Finished {
    /// The status and stderr of a run that failed, as the end of a sentence like [`RunError`].
    pub fn failure(&self) -> Option<String> {
        if self.status.success() {
            return None;
        }
        Some(match text::one_line(&String::from_utf8_lossy(&self.stderr), 500) {
            stderr if stderr.is_empty() => format!("failed ({})", self.status),
            stderr => format!("failed ({}): {stderr}", self.status),
        })
    }
}

/// Runs `command` with `input` on its stdin. Dropping the future kills it and, on Unix, whatever
/// it started. It never shares our stdio, which may carry MCP, and opens no console on Windows.
pub async fn run(
    command: &mut Command,
    input: &[u8],
    limit: Duration,
) -> Result<Finished, RunError> {
    #[cfg(unix)]
    command.process_group(0);
    let mut group = spawn(command, false)?;
    let child = &mut group.child;
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = {
        let feed = async {
            if let Some(mut stdin) = pipes.0 {
                // A program is free to ignore its input.
                let _ = stdin.write_all(input).await;
            }
        };
        let mut transfer = std::pin::pin!(futures_util::future::maybe_done(async {
            tokio::join!(
                feed,
                collect(pipes.1, &mut stdout, STDOUT_LIMIT),
                collect(pipes.2, &mut stderr, STDERR_LIMIT),
            );
        }));
        let exit = async {
            tokio::select! {
                status = child.wait() => status,
                () = &mut transfer => child.wait().await,
            }
        };
        let status =
            tokio::time::timeout(limit, exit).await.map_err(|_| RunError::TimedOut(limit))?;
        let _ = tokio::time::timeout(OUTPUT_GRACE, transfer).await;
        status.map_err(RunError::CouldNotRun)?
    };
    Ok(Finished { status, stdout, stderr })
}

/// Starts `command` with pipes, and with no terminal on which it could prompt.
/// On Unix it is asked to end, not killed, so that it can clean up.
pub fn start(command: &mut Command) -> Result<Group, RunError> {
    #[cfg(unix)]
    leave_terminal(command.as_std_mut());
    spawn(command, cfg!(unix))
}

fn spawn(command: &mut Command, may_clean_up: bool) -> Result<Group, RunError> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.kill_on_drop(!may_clean_up);
    #[cfg(windows)]
    windows::hide(command.as_std_mut());
    command.spawn().map(|child| Group { child, may_clean_up }).map_err(|error| match error.kind() {
        ErrorKind::NotFound => RunError::NotFound,
        _ => RunError::CouldNotRun(error),
    })
}

#[cfg(unix)]
fn leave_terminal(command: &mut std::process::Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `setsid` is one system call, which is safe between a fork and an exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
}

/// The executable that a path, or a bare name on `PATH`, stands for.
pub fn find(program: &Path) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into());
    which::which_in(program, Some(folders), ".").ok()
}

/// For a program that is to outlive us: it shares no stream, terminal or process group.
pub fn detached(command: &mut std::process::Command) -> &mut std::process::Command {
    #[cfg(unix)]
    leave_terminal(command);
    #[cfg(windows)]
    windows::detach(command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}

async fn collect(pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>, limit: u64) {
    if let Some(mut pipe) = pipe {
        let _ = (&mut pipe).take(limit).read_to_end(into).await;
        let _ = tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await;
    }
}

/// Dropping it ends the child and, on Unix, whatever that has started.
pub struct Group {
    pub child: tokio::process::Child,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
    may_clean_up: bool,
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        // There is an id only while the child has not been reaped, so it is still ours.
        if let Some(leader) = self.child.id().and_then(|id| Pid::from_raw(id as i32)) {
            let signal = if self.may_clean_up { Signal::TERM } else { Signal::KILL };
            // One that is stopped would not get to it.
            let _ =
                kill_process_group(leader, signal).and(kill_process_group(leader, Signal::CONT));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    async fn shell(script: &str, limit: Duration) -> Result<Finished, RunError> {
        run(Command::new("sh").args(["-c", script]), b"input", limit).await
    }

    #[tokio::test]
    async fn input_output_and_status_come_through() {
        let finished = shell("cat; echo oops >&2; exit 3", Duration::from_secs(10)).await.unwrap();
        assert_eq!(finished.stdout, b"input");
        assert_eq!(finished.failure().unwrap(), "failed (exit status: 3): oops");
    }

    #[tokio::test]
    async fn a_timeout_stops_grandchildren_too() {
        let folder = tempfile::tempdir().unwrap();
        let fifo = folder.path().join("fifo");
        assert!(Command::new("mkfifo").arg(&fifo).status().await.unwrap().success());
        let script = format!("(sleep 30; echo survived) > '{}' & wait", fifo.display());
        let mut running = Box::pin(shell(&script, Duration::from_millis(100)));
        assert!(futures_util::FutureExt::now_or_never(&mut running).is_none());
        // This blocks the runtime, and so the timeout, until the grandchild has the other end.
        let output = std::fs::File::open(&fifo).unwrap();
        assert!(matches!(running.await, Err(RunError::TimedOut(_))));
        assert_eq!(io::read_to_string(output).unwrap(), "");
    }

    #[tokio::test]
    async fn a_daemon_that_keeps_the_pipes_does_not_hold_up_the_result() {
        let finished =
            shell("(sleep 20; echo late) & echo started", Duration::from_secs(10)).await.unwrap();
        assert_eq!(finished.stdout, b"started\n");
    }
}
