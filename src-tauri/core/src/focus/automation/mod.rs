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

/// It ends when dropped, so a request that is cancelled leaves no answer for the next one.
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
    if is_decided { send(app, request).await } else { Err(FocusError::NotAsked(app)) }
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
    match timeout(DIALOG_TIMEOUT, send::<IgnoredAny>(app, json!({"action": "ask"}))).await {
        Ok(Err(why)) if why != AUTOMATION => return Err(why),
        Ok(_) => ASKED.with_borrow_mut(|asked| asked.push(app)),
        Err(_) => return first,
    }
    jump().await
}

async fn send<T: DeserializeOwned>(app: &str, mut request: Value) -> Result<T> {
    request["app"] = app.into();
    let failed = |error| FocusError::Failed(format!("osascript failed: {}", files::cause(&error)));
    let mut script = IDLE.take().map_or_else(Script::start, Ok).map_err(failed)?;
    let reply: std::result::Result<T, Failure> = script.exchange(&request).await.map_err(failed)?;
    IDLE.set(Some(script).filter(|script| Instant::now() < script.until));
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

    async fn exchange<T: DeserializeOwned>(&mut self, request: &Value) -> io::Result<T> {
        self.input.write_all(format!("{request}\n").as_bytes()).await?;
        let mut line = String::new();
        match self.output.read_line(&mut line).await? {
            0 => Err(io::Error::other("it ended with no answer")),
            _ => Ok(serde_json::from_str(&line)?),
        }
    }
}
