//! The calls of `UNUserNotificationCenter`. It takes them on any thread, and answers on its own.

use std::ptr::NonNull;

use block2::RcBlock;
use deskpoke_core::model::Banner;
use deskpoke_core::notifier::macos::Permission;
use deskpoke_core::notifier::{APP_ID, DEADLINE, NotifyError};
use objc2::rc::autoreleasepool;
use objc2::runtime::Bool;
use objc2_core_graphics::{CGDisplayIsInMirrorSet, CGMainDisplayID};
use objc2_foundation::{NSArray, NSBundle, NSError, NSString, ns_string};
use objc2_user_notifications::{
    UNAlertStyle, UNAuthorizationOptions, UNAuthorizationStatus, UNMutableNotificationContent,
    UNNotificationRequest, UNNotificationSetting, UNNotificationSettings, UNNotificationSound,
    UNUserNotificationCenter,
};
use tokio::sync::mpsc::{self, UnboundedSender};

/// The thread, or group, of the notifications that lead back to an agent.
pub const CLICKABLE: &str = "clickable";

/// Outside a bundle, merely getting the centre ends the process.
pub fn is_bundled() -> bool {
    let bundle = NSBundle::mainBundle();
    bundle.bundlePath().hasSuffix(ns_string!(".app"))
        && bundle.bundleIdentifier().is_some_and(|id| id.to_string() == APP_ID)
}

/// `answered` gets the error, if there is one, and may never be called.
pub fn ask_permission(answered: impl Fn(Option<String>) + Send + Sync + 'static) {
    let options = UNAuthorizationOptions::Alert | UNAuthorizationOptions::Sound;
    let done = RcBlock::new(move |_: Bool, error: *mut NSError| {
        // SAFETY: the centre passes null, or an error that outlives the block's call.
        answered(unsafe { error.as_ref() }.map(NSError::to_string));
    });
    with_center(|center| center.requestAuthorizationWithOptions_completionHandler(options, &done));
}

pub async fn permission() -> Result<Permission, NotifyError> {
    ask(|center, answer| {
        let done = RcBlock::new(move |settings: NonNull<UNNotificationSettings>| {
            // SAFETY: the settings outlive the block's call.
            let _ = answer.send(permission_in(unsafe { settings.as_ref() }));
        });
        center.getNotificationSettingsWithCompletionHandler(&done);
    })
    .await
}

fn permission_in(settings: &UNNotificationSettings) -> Permission {
    let has_banners = settings.alertSetting() != UNNotificationSetting::Disabled
        && settings.alertStyle() != UNAlertStyle::None;
    match settings.authorizationStatus() {
        UNAuthorizationStatus::NotDetermined => Permission::Undecided,
        UNAuthorizationStatus::Denied => Permission::Denied,
        UNAuthorizationStatus::Authorized if !has_banners => Permission::NoBanners,
        UNAuthorizationStatus::Authorized if CGDisplayIsInMirrorSet(CGMainDisplayID()) => {
            Permission::GrantedButMirrored
        }
        UNAuthorizationStatus::Authorized => Permission::Granted,
        _ => Permission::NoBanners,
    }
}

/// Replaces the notification with the same `id`. `sound` names a file in `~/Library/Sounds`.
pub async fn add(id: &str, banner: &Banner, sound: Option<&str>) -> Result<(), NotifyError> {
    let error = ask(|center, answer| {
        let content = UNMutableNotificationContent::new();
        content.setTitle(&NSString::from_str(&banner.heading));
        content.setBody(&NSString::from_str(&banner.body));
        let sound = sound.map(|name| UNNotificationSound::soundNamed(&NSString::from_str(name)));
        content.setSound(sound.as_deref());
        if banner.is_clickable {
            content.setThreadIdentifier(&NSString::from_str(CLICKABLE));
        }
        let id = NSString::from_str(id);
        let request =
            UNNotificationRequest::requestWithIdentifier_content_trigger(&id, &content, None);
        let done = RcBlock::new(move |error: *mut NSError| {
            // SAFETY: the centre passes null, or an error that outlives the block's call.
            let _ = answer.send(unsafe { error.as_ref() }.map(NSError::to_string));
        });
        center.addNotificationRequest_withCompletionHandler(&request, Some(&done));
    });
    error.await?.map_or(Ok(()), |error| Err(NotifyError::Failed(error)))
}

pub fn remove(id: &str) {
    with_center(|center| {
        let ids = NSArray::from_retained_slice(&[NSString::from_str(id)]);
        // One that was added a moment ago may not count as delivered yet.
        center.removePendingNotificationRequestsWithIdentifiers(&ids);
        center.removeDeliveredNotificationsWithIdentifiers(&ids);
    });
}

/// The server's thread has no pool of its own, and never ends.
pub fn with_center(call: impl FnOnce(&UNUserNotificationCenter)) {
    autoreleasepool(|_| call(&UNUserNotificationCenter::currentNotificationCenter()));
}

async fn ask<T: Send>(
    call: impl FnOnce(&UNUserNotificationCenter, UnboundedSender<T>),
) -> Result<T, NotifyError> {
    let (answer, mut answers) = mpsc::unbounded_channel();
    with_center(|center| call(center, answer));
    let answer = tokio::time::timeout(DEADLINE, answers.recv()).await;
    answer.ok().flatten().ok_or(NotifyError::NotAnswering)
}
