//! Desktops, which list and activate windows. To add one, write its file and name it in `current`.

#[cfg(target_os = "linux")]
mod gnome;
#[cfg(target_os = "linux")]
mod hyprland;
mod interface;
#[cfg(target_os = "linux")]
mod kwin;
#[cfg(any(target_os = "macos", all(test, unix)))]
#[cfg_attr(not(target_os = "macos"), allow(dead_code, reason = "compiled for its tests"))]
mod macos;
#[cfg(target_os = "linux")]
mod niri;
#[cfg(target_os = "linux")]
mod socket;
#[cfg(target_os = "linux")]
mod sway;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_terminal;
#[cfg(target_os = "linux")]
mod x11;

pub use self::interface::Desktop;
pub use self::window::{Window, WindowHint, owned};

#[cfg(target_os = "linux")]
pub async fn current() -> Box<dyn Desktop> {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let is_set = |name| !variable(name).is_empty();
    let is_named = |name| variable("XDG_CURRENT_DESKTOP").split(':').any(|part| part == name);
    let connected = match () {
        () if !crate::os::host::has_wayland() => return Box::new(x11::X11),
        () if is_set("SWAYSOCK") => return Box::new(sway::Sway),
        () if is_set("HYPRLAND_INSTANCE_SIGNATURE") => return Box::new(hyprland::Hyprland),
        () if is_set("NIRI_SOCKET") => return Box::new(niri::Niri),
        () if is_named("KDE") => return Box::new(kwin::KWin),
        () if is_named("GNOME") => gnome::connect().await,
        () => Err(super::outcome::FocusError::Wayland),
    };
    connected.unwrap_or_else(|why| Box::new(x11::Xwayland(why)))
}

#[cfg(not(target_os = "linux"))]
pub async fn current() -> Box<dyn Desktop> {
    #[cfg(target_os = "macos")]
    return Box::new(macos::MacOs);
    #[cfg(windows)]
    Box::new(windows::Windows)
}

/// The desktop, if the titles of its windows can be polled. macOS would ask for a permission, and
/// Windows has no ttys by which to tell that a window has only one tab.
pub async fn polled() -> Option<Box<dyn Desktop>> {
    if cfg!(target_os = "linux") { Some(current().await) } else { None }
}
