//! Takes an alert to a notifier, and says what became of it.

mod call;
mod history;
mod policy;
mod queue;
mod quiet;
mod rate_limit;
mod render;

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

pub use self::history::{Attempt, History, Status};
use self::policy::{Decision, Facts};
use self::queue::Queues;
pub use self::quiet::{Quiet, QuietReason};
pub use self::render::Rendered;
use crate::away;
use crate::config::{Config, Settings};
use crate::focus;
use crate::microphone::Recorder;
use crate::model::{Alert, AlertKey, AlertKind, Outcome, Role, Sent, SuppressReason};
use crate::notifier::{Notifier, NotifyError};
use crate::sound::{Sound, Speaker};
use crate::util::text;

/// More sounds at once would be no easier to hear.
const SOUNDS_LIMIT: usize = 3;
const RECENT_INPUT: Duration = Duration::from_secs(30);

pub type Delivery = Result<Outcome, NotifyError>;

pub struct Dispatcher {
    pub notifier: Arc<dyn Notifier>,
    pub speaker: Arc<dyn Speaker>,
    pub history: History,
    pub away: away::Detector,
    role: Role,
    playing: Arc<Semaphore>,
    last_failure: Mutex<Option<String>>,
    /// Who records the microphone. Only the app follows that.
    recorder: Mutex<Option<Recorder>>,
    queues: Queues,
    /// Other hosts take turns at the notifier, so that this machine's alerts wait for one at most.
    remote_turn: Semaphore,
}

impl Dispatcher {
    pub fn new(notifier: Arc<dyn Notifier>, speaker: Arc<dyn Speaker>, role: Role) -> Self {
        Self {
            notifier,
            speaker,
            history: History::default(),
            away: away::Detector::default(),
            role,
            playing: Arc::new(Semaphore::new(SOUNDS_LIMIT)),
            last_failure: Mutex::default(),
            recorder: Mutex::default(),
            queues: Queues::default(),
            remote_turn: Semaphore::new(1),
        }
    }

    /// Joins its caller's queue when it is first polled, as does [`Dispatcher::withdraw`].
    pub async fn show(&self, alert: &Alert, settings: &Settings) -> Delivery {
        let result = self.deliver(alert, settings).await;
        record(&self.history, alert, &settings.config, result.as_ref().map(|(outcome, _)| outcome));
        match &result {
            Ok((Outcome::Shown(_), _)) => self.forget_failure(),
            Ok(_) => {}
            Err(error) => *self.last_failure.lock() = Some(error.to_string()),
        }
        let (outcome, sound) = result?;
        if let Some(sound) = sound {
            self.play(sound, settings.config.notification.volume.get()).await;
        }
        Ok(outcome)
    }

    /// Takes an alert's banner off the screen, where the system can.
    pub async fn withdraw(&self, key: &AlertKey) {
        let mut queue = self.queues.of(&key.caller).lock_owned().await;
        if let Some(banner) = queue.remove(key) {
            self.notifier.withdraw(&banner).await;
        }
    }

    /// Why the last delivery failed, if it did.
    pub fn last_failure(&self) -> Option<String> {
        self.last_failure.lock().clone()
    }

    pub fn forget_failure(&self) {
        *self.last_failure.lock() = None;
    }

    /// Also gives the sound that is to follow.
    async fn deliver(
        &self,
        alert: &Alert,
        settings: &Settings,
    ) -> Result<(Outcome, Option<Sound>), NotifyError> {
        let (config, key, text) = (&settings.config, &alert.key, fingerprint(alert));
        let (queued_at, lock) = (Instant::now(), self.queues.of(&key.caller));
        let mut queue = lock.lock().await;
        let _turn = match alert.origin.host.is_some() && config.notification.command().is_none() {
            true => self.remote_turn.acquire().await.ok(),
            false => None,
        };
        let facts = Facts {
            is_at_agent: self.is_at_agent(alert, config).await,
            now: Timestamp::now(),
            is_duplicate: queue.limiter.is_duplicate(text, Instant::now()),
            is_flood: self.role == Role::App && queue.limiter.is_flood(Instant::now()),
            can_replace: config.notification.command().is_none() && self.notifier.can_replace(),
        };
        let decision = policy::decide(alert, config, &facts);
        if let Decision::Suppress(why) = decision {
            if why == SuppressReason::Duplicate && alert.reason.is_some() {
                queue.record_duplicate(key, text);
            }
            return Ok((Outcome::Suppressed(why), None));
        }
        let rendered = match self.call(config).await {
            Some(_) => self.render_in_call(alert, settings)?,
            None => Rendered::new(alert, settings)?,
        };
        if decision == Decision::DryRun {
            return Ok((Outcome::DryRun(rendered.describe()), None));
        }

        let Rendered { banner, command, sound } = rendered;
        let is_flood = decision == Decision::Replace;
        let mut sound = sound.filter(|_| !is_flood);
        let is_native = command.is_none();
        if let Some(command) = command {
            // A slow command must not hold up the caller's next alert.
            queue.record(key, key, text);
            drop(queue);
            if let Err(error) = command.run().await {
                lock.lock().await.remove(key);
                return Err(error.into());
            }
        } else if queue.last_timeout.is_some_and(|timeout| queued_at < timeout) {
            // Those that queued behind a timeout would otherwise each wait out one of their own.
            return Err(NotifyError::NotAnswering);
        } else {
            let banner_key = queue.flood.clone().filter(|_| is_flood).unwrap_or(key.clone());
            let volume = config.notification.volume.get();
            let shown = match &sound {
                Some(sound) => {
                    self.notifier.show_with_sound(&banner_key, &banner, sound, volume).await
                }
                None => self.notifier.show(&banner_key, &banner).await.map(|()| false),
            };
            if shown == Err(NotifyError::NotAnswering) {
                queue.last_timeout = Some(Instant::now());
            }
            let has_played = shown?;
            sound.take_if(|_| has_played);
            queue.record(&banner_key, key, text);
            queue.flood = is_flood.then_some(banner_key);
        }
        let is_confirmed = !is_native || self.notifier.caveat().is_none();
        Ok((Outcome::Shown(Sent { banner, is_confirmed }), sound))
    }

    /// `Some(true)` if the person works in the agent's own tab, and `Some(false)` if in another. It is
    /// asked only where the answer matters.
    async fn is_at_agent(&self, alert: &Alert, config: &Config) -> Option<bool> {
        // Only the app can show later what it holds back.
        let may_wait =
            config.attention.quiet_when_focused && self.role == Role::App && alert.may_wait;
        let matters = alert.suppress.map_or(may_wait, |why| why == SuppressReason::ShortTurn);
        let at = alert
            .location
            .as_ref()
            .filter(|_| matters && Quiet::of(config, Timestamp::now()).is_none())?;
        // A window keeps the focus when the person walks away from it.
        let recent = config.attention.away_after().unwrap_or(RECENT_INPUT).min(RECENT_INPUT);
        match focus::is_focused(at).await? {
            true => self.away.has_input_within(recent).await.then_some(true),
            false => Some(false),
        }
    }

    async fn play(&self, sound: Sound, volume: f32) {
        let Ok(permit) = self.playing.clone().try_acquire_owned() else { return };
        let (notifier, speaker) = (self.notifier.clone(), self.speaker.clone());
        let play = async move {
            let _permit = permit;
            if !notifier.is_do_not_disturb().await
                && let Err(error) = speaker.play(&sound, volume).await
            {
                tracing::warn!("the alert was shown, but its sound did not play: {error}");
            }
        };
        match self.role {
            Role::App => {
                tokio::spawn(play);
            }
            Role::OneShot | Role::Monitor => play.await,
        }
    }
}

/// From the alert, since a template may add the time to a banner, or drop what differs.
fn fingerprint(alert: &Alert) -> u64 {
    let title = alert.title.as_deref().unwrap_or_default();
    text::fingerprint([title, &alert.message, alert.level.name()].join("\0"))
}

fn record(
    history: &History,
    alert: &Alert,
    config: &Config,
    result: Result<&Outcome, &NotifyError>,
) {
    let action = match alert.kind {
        AlertKind::Poke => "poke".to_owned(),
        AlertKind::Hook => format!("hook {}", alert.reason.map_or("event", |reason| reason.name())),
        AlertKind::Reminder => "reminder".to_owned(),
        AlertKind::Test => "test".to_owned(),
        AlertKind::Notice | AlertKind::Answer => "notice".to_owned(),
    };
    let with = |status| Attempt::new(&action, &alert.origin, &alert.message, status);
    match result {
        Ok(Outcome::Shown(sent)) if sent.is_confirmed => history.record(with(Status::Shown)),
        Ok(Outcome::Shown(_)) => history.record(with(Status::Shown).because(&"not confirmed")),
        Ok(Outcome::DryRun(_)) => history.record(with(Status::DryRun)),
        Ok(Outcome::Suppressed(why)) => {
            let cause =
                policy::explain(*why, &alert.origin, policy::reason_for_rules(alert), config);
            history.record(with(Status::Suppressed).because(&cause));
        }
        Err(error) => history.record_failure(with(Status::Failed), error),
    }
}
