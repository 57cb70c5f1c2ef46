//! What only macOS needs. This file has the banners in the app's own name.

pub mod application;
mod center;
mod delegate;
mod fallback;
pub mod login_items;
mod sound_file;

use std::sync::{Arc, OnceLock};

use deskpoke_core::model::{AlertKey, Banner};
use deskpoke_core::notifier::macos::{self, Route};
use deskpoke_core::notifier::{
    self, Banners, Caveat, Events, Notifier, NotifierEvent, NotifyError, Pending,
};
use deskpoke_core::sound::Sound;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;

pub use self::fallback::APP;

struct NotificationCenter {
    events: Events,
    ids: Mutex<Banners<String>>,
    /// The error that the request for permission ended in.
    refusal: OnceLock<String>,
    /// As of the last banner or probe.
    route: Mutex<Option<Route>>,
}

/// Asks for permission, which macOS puts to the person only once. Outside its bundle, as after
/// `cargo install`, the app has no name to notify in.
pub fn notifier(events: Events) -> Arc<dyn Notifier> {
    if !center::is_bundled() {
        return fallback::notifier();
    }
    let (ids, refusal, route) = Default::default();
    let notifier = Arc::new(NotificationCenter { events, ids, refusal, route });
    let (clicked, answered) = (notifier.clone(), notifier.clone());
    delegate::install(move |id| clicked.click(id));
    center::ask_permission(move |error| {
        if let Some(error) = error {
            let _ = answered.refusal.set(error);
        }
        answered.report(NotifierEvent::Available);
    });
    notifier
}

impl NotificationCenter {
    fn report(&self, event: NotifierEvent) {
        if let Some(events) = &self.events {
            let _ = events.send(event);
        }
    }

    /// Asked each time: the centre also takes the notifications that it will not show.
    async fn route(&self) -> Result<Route, NotifyError> {
        let permission = center::permission().await?;
        let route = macos::route(permission, self.refusal.get().map(String::as_str))?;
        *self.route.lock() = Some(route.clone());
        Ok(route)
    }

    /// Resolves to whether the sound went with it.
    async fn post(
        &self,
        key: &AlertKey,
        banner: &Banner,
        sound: Option<(&Sound, f32)>,
    ) -> Result<bool, NotifyError> {
        if let Route::Osascript(_) = self.route().await? {
            return notifier::native(None).show(key, banner).await.map(|()| false);
        }
        let file = match sound {
            Some((sound, volume)) => sound_file::install(sound, volume).await,
            None => None,
        };
        let id = self.ids.lock().assign(key);
        center::add(&id, banner, file.as_deref()).await?;
        Ok(file.is_some())
    }
}

impl Notifier for NotificationCenter {
    fn show<'a>(&'a self, key: &'a AlertKey, banner: &'a Banner) -> Pending<'a, ()> {
        Box::pin(async { self.post(key, banner, None).await.map(drop) })
    }

    /// Focus cannot be read, and silences only a sound that is part of a notification.
    fn show_with_sound<'a>(
        &'a self,
        key: &'a AlertKey,
        banner: &'a Banner,
        sound: &'a Sound,
        volume: f32,
    ) -> Pending<'a, bool> {
        Box::pin(self.post(key, banner, Some((sound, volume))))
    }

    fn caveat(&self) -> Option<Caveat> {
        match self.route.lock().clone()? {
            Route::Center(caveat) => caveat,
            Route::Osascript(caveat) => Some(caveat),
        }
    }

    fn probe(&self) -> Pending<'_, String> {
        Box::pin(async { self.route().await.map(|_| "Notification Center".to_owned()) })
    }

    fn can_replace(&self) -> bool {
        !matches!(*self.route.lock(), Some(Route::Osascript(_)))
    }

    fn withdraw<'a>(&'a self, key: &'a AlertKey) -> BoxFuture<'a, ()> {
        Box::pin(async {
            if let Some(id) = self.ids.lock().remove(key) {
                center::remove(&id);
            }
        })
    }

    fn receipt(&self, key: &AlertKey) -> Option<String> {
        self.ids.lock().id_of(key).cloned()
    }

    fn restore(&self, key: &AlertKey, receipt: &str) {
        self.ids.lock().insert(key, receipt.into());
    }

    fn click(&self, receipt: &str) {
        if let Some(key) = self.ids.lock().key_of(&receipt.into()) {
            self.report(NotifierEvent::Clicked(key.clone(), None));
        }
    }
}
