//! What the person asks of the app, from the tray, the window or the command line.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::state::{Server, UiHandler, UiRequest};
use crate::config::{Change, EditError};
use crate::delivery::Delivery;
use crate::focus::{self, FocusError};
use crate::health::{self, Check, UiStatus};
use crate::model::{Alert, AlertKey, AlertKind, Level, Outcome, State};
use crate::sessions::{Action, Row, Sessions};
use crate::tools::ToolError;
use crate::util::text;

/// How close a jump came to its agent.
pub struct Arrival {
    pub text: String,
    /// False if the person has yet to find the agent's tab. `text` then says why.
    pub is_exact: bool,
}

impl Server {
    pub fn set(&self, changes: &[Change]) -> Result<(), EditError> {
        let flags = self.config.flags();
        let result = self.config.set(changes);
        if self.config.flags() != flags {
            self.leave_record();
        }
        self.config_changed();
        result
    }

    pub fn config_changed(&self) {
        self.runner.changes.send_replace(());
        self.links.retry.notify_waiters();
        if self.runner.read(Sessions::has_failed_alerts) {
            self.may_deliver.notify_one();
        }
    }

    pub async fn send_test(&self, level: Level) -> Delivery {
        self.tell(Alert::own(AlertKind::Test, "This is a test. Agents reach you here.", level))
            .await
    }

    /// For a click with no window to answer in: if the test is held back, a banner says so.
    pub async fn send_test_and_answer(&self) {
        let why = match self.send_test(Level::Info).await {
            Ok(Outcome::DryRun(_)) => "dry run".to_owned(),
            Ok(Outcome::Suppressed(why)) => why.to_string(),
            // A failure shows in the icon and the menu.
            Ok(Outcome::Shown(_)) | Err(_) => return,
        };
        self.answer(&format!("The test was held back, as an agent's alert would be: {why}.")).await;
    }

    pub async fn tell(&self, alert: Alert) -> Delivery {
        let outcome = self.runner.dispatcher.show(&alert, &self.config.load()).await;
        self.redraw.send_replace(());
        outcome
    }

    /// Dismisses one row, or all. Gives what to tell the person.
    pub fn clear(self: &Arc<Self>, id: Option<&str>) -> Result<String, ToolError> {
        let text = match id.map(|id| self.row(id)).transpose()? {
            Some(row) if row.dismissed && row.state.blocks() => {
                format!("{} is dismissed already. It stays listed until it is answered.", row.label)
            }
            Some(row) => {
                self.update(|sessions, context| sessions.act(&row.id, Action::Clear, context));
                "Cleared 1 row.".to_owned()
            }
            None => cleared(self.update(Sessions::dismiss_all), "Nobody is waiting."),
        };
        self.stored(text)
    }

    pub fn clear_finished(self: &Arc<Self>) -> Result<String, ToolError> {
        self.stored(cleared(self.update(Sessions::dismiss_finished), "No finished turn is listed."))
    }

    /// Holds a row's reminders, and tells again afterwards if it still waits. Says until when.
    pub fn snooze(self: &Arc<Self>, id: &str, span: SignedDuration) -> Result<String, ToolError> {
        let until =
            Timestamp::now().checked_add(span).map_err(|_| "That is too long for a snooze.")?;
        let Row { label, state, .. } = self.row(id)?;
        if let State::Working | State::Idle = state {
            return Err(ToolError(format!("{label} is {state}, so there is nothing to snooze.")));
        }
        self.update(|sessions, context| {
            sessions.act(
                id,
                Action::Snooze(context.now.checked_add(span).unwrap_or(until)),
                context,
            );
        });
        self.stored(format!("Snoozed until {}.", text::coming_time(until)))
    }

    /// Gives `done` once the change is on disk.
    fn stored(&self, done: String) -> Result<String, ToolError> {
        let Err(cause) = self.save() else { return Ok(done) };
        Err(ToolError(format!(
            "{done} But the list could not be stored ({cause}), so a restart may undo that. The app \
             keeps trying: make room in {}.",
            self.folder().display()
        )))
    }

    fn row(&self, id: &str) -> Result<Row, ToolError> {
        let rows = self.sessions(&self.config.load());
        rows.into_iter().find(|row| row.id == id).ok_or_else(|| no_such_row(id))
    }

    /// [`Server::go_to`] for a click or a key, which has nowhere but a banner to say how far it got.
    pub fn jump(self: &Arc<Self>, id: Option<String>, token: Option<String>) {
        let server = self.clone();
        self.runtime.spawn(async move {
            if let Ok(Arrival { text, is_exact: false }) =
                server.go_with_token(id.as_deref(), token).await
            {
                server.answer(&text).await;
            }
        });
    }

    async fn answer(&self, text: &str) {
        let _ = self.tell(Alert::own(AlertKind::Answer, text, Level::Info)).await;
    }

    /// Goes to a session's terminal, or to that of the next one. If that fails, the row stays and
    /// a banner says where the agent is.
    pub async fn go_to(self: &Arc<Self>, id: Option<&str>) -> Result<Arrival, ToolError> {
        self.go_with_token(id, None).await
    }

    async fn go_with_token(
        self: &Arc<Self>,
        id: Option<&str>,
        token: Option<String>,
    ) -> Result<Arrival, ToolError> {
        let settings = self.config.load();
        let Some(to) = self.runner.read(|sessions| sessions.destination(id, &settings.config))
        else {
            let nobody = Arrival { text: "Nobody is waiting.".into(), is_exact: true };
            return id.map_or(Ok(nobody), |id| Err(no_such_row(id)));
        };
        let Row { id, origin, label, state, .. } = to.row.clone();
        let jump = match (&to.location, &to.resume_command) {
            (Some(at), _) => match (focus::go_to(at, token).await, at.hints.describe()) {
                (Ok(jump), _) => Ok(jump),
                // The row stays. A banner would most likely come up over the agent itself.
                (Err(why @ FocusError::Unconfirmed), _) => return Err(ToolError(why.to_string())),
                (Err(why), Some(place)) => Err(format!("It is in {place}, but {why}.")),
                (Err(why), None) => Err(format!("Can't go there: {why}.")),
            },
            (None, _) if origin.host.is_some() => self.go_to_host(&to, token).await,
            (None, Some(command)) => {
                Err(format!("Its terminal was not found. To open it, run: {command}"))
            }
            (None, None) => Err("Its terminal was not found.".into()),
        };
        self.update(|it, context| {
            it.act(&id, Action::Visit { has_arrived: jump.is_ok() }, context)
        });
        let instead = match jump {
            Ok(jump) => {
                return Ok(Arrival {
                    text: jump.sentence(&label),
                    is_exact: jump.obstacle.is_none(),
                });
            }
            Err(instead) => instead,
        };
        let state = if state.reason().is_some() { "waiting" } else { state.name() };
        let message = format!("{origin} is {state}. {instead}");
        self.answer(&message).await;
        Err(ToolError(message))
    }

    pub async fn checks(&self) -> Vec<Check> {
        let status = self.ui.borrow().clone().map_or(UiStatus::Ok, |(status, _)| status);
        let (settings, locations) = (self.config.load(), self.runner.read(Sessions::locations));
        let desktop = health::desktop(&self.runner.dispatcher, &settings, &status);
        let (desktop, going_back) = tokio::join!(desktop, health::going_back(&locations));
        let releases = self.other_releases.lock().values().cloned().collect();
        let hotkey = Vec::from_iter(self.hotkey.lock().clone());
        [desktop, going_back, hotkey, releases, self.link_checks()].concat()
    }

    pub(super) async fn show(&self, what: UiRequest) -> Result<(), ToolError> {
        let (_, open) = self
            .attached_ui()
            .await
            .filter(|(status, _)| !matches!(status, UiStatus::NoDisplay))
            .ok_or(
                "The app runs with no display. End deskpoke-tray, and start it on the desktop.",
            )?;
        open(what);
        Ok(())
    }

    pub(super) async fn quit(&self) {
        let _ = self.save();
        self.attached_ui().await.inspect(|(_, handle)| handle(UiRequest::Quit));
    }

    /// The sockets are served before the app has made anything of the desktop.
    async fn attached_ui(&self) -> Option<(UiStatus, UiHandler)> {
        self.ui.subscribe().wait_for(Option::is_some).await.ok()?.clone()
    }

    /// An alert that made no row still leads back to its agent.
    pub(super) fn click_banner(self: &Arc<Self>, alert: &AlertKey, token: Option<String>) {
        let config = &self.config.load().config;
        if !config.attention.click_to_return {
            return;
        }
        let id = self
            .runner
            .read(|it| it.id_of(alert, config).or_else(|| it.first_named_by(alert, config)));
        if id.is_some() {
            self.jump(id, token);
        } else if let Some((_, at)) =
            self.locations.lock().iter().find(|it| it.0 == alert.caller).cloned()
        {
            let server = self.clone();
            self.runtime.spawn(async move {
                if let Ok(jump) = focus::go_to(&at, token).await
                    && jump.obstacle.is_some()
                {
                    server.answer(&jump.sentence("the agent")).await;
                }
            });
        }
    }
}

fn cleared(count: usize, if_none: &str) -> String {
    match count {
        0 => if_none.to_owned(),
        1 => "Cleared 1 row.".to_owned(),
        count => format!("Cleared {count} rows."),
    }
}

fn no_such_row(id: &str) -> ToolError {
    ToolError(format!(
        "No row has the id '{}'. `deskpoke status` lists them.",
        text::one_line(id, 40)
    ))
}
