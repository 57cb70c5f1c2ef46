//! What macOS's notification settings mean for an alert. The app makes the calls, since only a
//! bundle may.

use std::time::{Duration, Instant};

use super::{Caveat, NotifyError};
use crate::util::text;

const ALLOW: &str = "Allow them in System Settings, under Notifications: Deskpoke.";
/// macOS reports a click on a banner, and in either order that the app was opened again.
pub const CLICK_MARGIN: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Permission {
    Undecided,
    Denied,
    /// Notifications go to the list, and nothing comes on screen.
    NoBanners,
    Granted,
    /// While a display is mirrored, a setting that cannot be read hides banners by default.
    GrantedButMirrored,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Center(Option<Caveat>),
    /// macOS denies its older interface, which Tauri's plugin uses, to an app that has used the
    /// centre.
    Osascript(Caveat),
}

/// `refusal` is the error that the request for permission ended in. The person's own "no" gives
/// the same error, and must not be got around.
pub fn route(permission: Permission, refusal: Option<&str>) -> Result<Route, NotifyError> {
    let not_allowed = |cause, fix| Err(NotifyError::NotAllowed { cause, fix });
    match (permission, refusal) {
        (Permission::Granted, _) => Ok(Route::Center(None)),
        (Permission::GrantedButMirrored, _) => Ok(Route::Center(Some(Caveat {
            cause: "a display is mirrored, and by default macOS then hides banners".into(),
            fix: "In System Settings, under Notifications, allow them when mirroring or sharing \
                  the display.",
        }))),
        (Permission::Undecided, Some(refusal)) => Ok(Route::Osascript(Caveat {
            cause: format!(
                "macOS refused this build ({}), so banners go through osascript, which reports no errors",
                text::one_line(refusal, 120).trim_end_matches('.')
            ),
            fix: "Try `deskpoke poke hello`. If nothing shows, move Deskpoke to Applications and \
                  open it again, or install a build with a Developer ID signature.",
        })),
        (Permission::Undecided, None) => {
            not_allowed("macOS's question about Deskpoke's notifications has no answer yet", ALLOW)
        }
        (Permission::Denied, _) => {
            not_allowed("Deskpoke's notifications are switched off in macOS", ALLOW)
        }
        (Permission::NoBanners, _) => not_allowed(
            "macOS lists Deskpoke's notifications, but shows no banner for them",
            "Choose an alert style in System Settings, under Notifications: Deskpoke.",
        ),
    }
}

/// Whether the app was `reopened` only for a click. Ask [`CLICK_MARGIN`] after that.
pub fn is_from_click(reopened: Instant, last_click: Option<Instant>) -> bool {
    last_click.is_some_and(|click| click + CLICK_MARGIN >= reopened)
}

#[cfg(test)]
mod tests {
    use super::*;

    const REFUSAL: Option<&str> = Some("Notifications are not allowed for this application.");

    #[test]
    fn only_a_build_that_macos_never_asked_about_falls_back() {
        let Ok(Route::Osascript(caveat)) = route(Permission::Undecided, REFUSAL) else { panic!() };
        assert!(caveat.cause.contains("(Notifications are not allowed for this application)"));
        assert_eq!(route(Permission::Granted, REFUSAL), Ok(Route::Center(None)));
    }

    #[test]
    fn a_banner_on_a_mirrored_display_is_sent_but_unconfirmed() {
        let route = route(Permission::GrantedButMirrored, None);
        let Ok(Route::Center(Some(caveat))) = route else { panic!("{route:?}") };
        assert!(caveat.fix.contains("when mirroring"));
    }

    #[test]
    fn a_click_just_before_or_after_a_reopening_explains_it_and_an_old_one_does_not() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let clicks = [Some(at(4800)), Some(at(5200)), Some(at(3000)), None];
        assert_eq!(clicks.map(|click| is_from_click(at(5000), click)), [true, true, false, false]);
    }

    #[test]
    fn a_banner_that_would_not_show_is_a_failure_that_names_the_setting() {
        for (permission, refusal) in [
            (Permission::Undecided, None),
            (Permission::Denied, None),
            (Permission::Denied, REFUSAL),
            (Permission::NoBanners, None),
        ] {
            let error = route(permission, refusal).unwrap_err();
            assert!(error.to_string().ends_with("under Notifications: Deskpoke."), "{error}");
        }
    }
}
