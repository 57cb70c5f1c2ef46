//! Apple Events to the terminals and editors of macOS, through one constant script. Only a jump
//! makes macOS ask for the permission to send them.

#[cfg_attr(test, path = "stand_in.rs")]
#[cfg_attr(not(test), path = "macos.rs")]
pub(super) mod system;

use std::cell::RefCell;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::{Instant, sleep_until, timeout};

use super::call::TIMEOUT;
use super::outcome::{FocusError, Jump, Result, Setting};
use crate::util::{files, text};

const SCRIPT: &str = include_str!("automation.js");
/// Titles are polled, and starting `osascript` costs far more than a request, so it is kept.
const KEPT_FOR: Duration = Duration::from_secs(30);
const DIALOG_TIMEOUT: Duration = Duration::from_secs(60);

const NOT_PERMITTED: i32 = -1743;
const NO_ASSISTIVE_ACCESS: [i32; 2] = [-1719, -25211];

pub const AUTOMATION: FocusError = FocusError::Setting(Setting {
    cause: "macOS does not let Deskpoke control its application",
    fix: "Allow it in System Settings, under Privacy & Security, Automation",
});
pub const ACCESSIBILITY: FocusError = FocusError::Setting(Setting {
    cause: "macOS does not let Deskpoke choose among an editor's windows",
    fix: "Allow it in System Settings, under Privacy & Security, Accessibility. If it is on there \
          but Deskpoke has been upgraded since, remove it from that list and add it again",
});

// Each program makes all of its requests on one thread.
thread_local! {
    /// The script, between two requests.
    static IDLE: RefCell<Option<Script>> = const { RefCell::new(None) };
    /// The applications about which macOS has asked since this program started.
    static ASKED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// It ends when dropped, so a request that timed out leaves no answer for the next one.
struct Script {
    _osascript: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    until: Instant,
}

#[derive(Deserialize)]
struct Failure {
    number: Option<i32>,
    message: String,
}

/// `app` is the id of a bundle, and `request` has the `action` and its arguments.
pub async fn request<T: DeserializeOwned>(app: &'static str, request: Value) -> Result<T> {
    let is_decided = ASKED.with_borrow(|asked| asked.contains(&app))
        || matches!(system::permission(app).await?, 0 | NOT_PERMITTED);
    if is_decided { send(app, request, TIMEOUT).await } else { Err(FocusError::NotAsked(app)) }
}

/// Makes a jump. If it lacks a permission, has macOS ask for that and then makes it again.
pub async fn with_permission<F: Future<Output = Result<Jump>>>(
    jump: impl Fn() -> F,
) -> Result<Jump> {
    let first = jump().await;
    let (Err(FocusError::NotAsked(app))
    | Ok(Jump { obstacle: Some(FocusError::NotAsked(app)), .. })) = first
    else {
        return first;
    };
    match send::<IgnoredAny>(app, json!({"action": "ask"}), DIALOG_TIMEOUT).await {
        Err(FocusError::NoAnswer) => return first,
        Err(why) if why != AUTOMATION => return Err(why),
        _ => ASKED.with_borrow_mut(|asked| asked.push(app)),
    }
    jump().await
}

/// If the caller gives up, the script still gets until `limit`. Otherwise one that is slow to start
/// would be ended at each poll, and never answer.
async fn send<T: DeserializeOwned>(app: &str, mut request: Value, limit: Duration) -> Result<T> {
    request["app"] = app.into();
    let exchange = tokio::spawn(timeout(limit, async move {
        let mut script = IDLE.take().map_or_else(Script::start, Ok)?;
        let line = script.exchange(&request).await?;
        IDLE.set(Some(script).filter(|script| Instant::now() < script.until));
        Ok(line)
    }));
    let line: io::Result<_> =
        exchange.await.ok().and_then(|it| it.ok()).ok_or(FocusError::NoAnswer)?;
    let reply: std::result::Result<T, Failure> =
        line.and_then(|line| Ok(serde_json::from_str(&line)?)).map_err(|error| {
            FocusError::Failed(format!("osascript failed: {}", files::cause(&error)))
        })?;
    reply.map_err(|Failure { number, message }| match number {
        Some(NOT_PERMITTED) => AUTOMATION,
        Some(number) if NO_ASSISTIVE_ACCESS.contains(&number) => ACCESSIBILITY,
        _ => FocusError::Failed(text::one_line(message.trim_end_matches('.'), 200)),
    })
}

impl Script {
    fn start() -> io::Result<Self> {
        let mut command = system::osascript();
        command.args(["-l", "JavaScript", "-e", SCRIPT]).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut osascript = command.spawn()?;
        let pipes = osascript.stdin.take().zip(osascript.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let until = Instant::now() + KEPT_FOR;
        tokio::spawn(async move {
            sleep_until(until).await;
            IDLE.with_borrow_mut(|idle| drop(idle.take_if(|script| script.until <= until)));
        });
        Ok(Self { _osascript: osascript, input, output: BufReader::new(output), until })
    }

    async fn exchange(&mut self, request: &Value) -> io::Result<String> {
        self.input.write_all(format!("{request}\n").as_bytes()).await?;
        let mut line = String::new();
        match self.output.read_line(&mut line).await? {
            0 => Err(io::Error::other("it ended with no answer")),
            _ => Ok(line),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::system::{idle_script, set_state};
    use super::*;

    const APP: &str = "com.apple.Terminal";
    const MOMENT: Duration = Duration::from_millis(100);

    async fn count_windows(limit: Duration) -> Result<u32> {
        send(APP, json!({"action": "ask"}), limit).await
    }

    #[tokio::test]
    async fn a_script_whose_first_answer_came_too_late_serves_the_next_request() {
        set_state(json!({"dialog": 0.5, APP: {"windows": [{}, {}]}}));
        assert!(timeout(MOMENT, count_windows(DIALOG_TIMEOUT)).await.is_err());
        let answered = async {
            while idle_script().is_none() {
                tokio::time::sleep(MOMENT).await;
            }
            idle_script()
        };
        let script = timeout(DIALOG_TIMEOUT, answered).await.unwrap();
        assert_eq!(count_windows(DIALOG_TIMEOUT).await, Ok(2));
        assert_eq!(idle_script(), script);
    }

    #[tokio::test]
    async fn a_script_that_hangs_is_not_kept() {
        set_state(json!({"hang": true, APP: {"windows": []}}));
        assert_eq!(count_windows(MOMENT).await, Err(FocusError::NoAnswer));
        assert_eq!(idle_script(), None);
    }
}
