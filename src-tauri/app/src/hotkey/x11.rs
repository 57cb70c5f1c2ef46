//! The key on X11. Tauri's plugin would poll for it twenty times a second.

use std::env;
use std::os::fd::AsFd;
use std::sync::Arc;

use deskpoke_core::os::host;
use deskpoke_core::server::Server;
use tauri::{AppHandle, Manager};
use tauri_plugin_global_shortcut::{Code, Modifiers, Shortcut};
use tokio::io::unix::AsyncFd;
use tokio::task::JoinHandle;
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, Grab as Any, GrabMode, ModMask};
use x11rb::rust_connection::RustConnection;

use super::{BIND, CHOOSE, Refusal, TAKEN};

/// Holds the key until it is dropped.
pub struct Grab {
    connection: Arc<RustConnection>,
    listening: JoinHandle<Option<()>>,
}

impl Grab {
    pub fn new(app: &AppHandle, shortcut: Shortcut) -> Result<Self, Refusal> {
        // The key would be taken, and then reach us only from X11 windows.
        if host::has_wayland()
            || env::var_os("XDG_SESSION_TYPE").is_some_and(|kind| kind == "wayland")
        {
            return Err(("Wayland lets no app take a global key".into(), BIND));
        }
        let (connection, screen) =
            x11rb::connect(None).map_err(|error| (error.to_string(), BIND))?;
        let key = key_code(&connection, shortcut.key)
            .ok_or(("this keyboard has no such key".into(), CHOOSE))?;
        let masks = [
            (Modifiers::SHIFT, ModMask::SHIFT),
            (Modifiers::CONTROL, ModMask::CONTROL),
            (Modifiers::ALT, ModMask::M1),
            (Modifiers::SUPER, ModMask::M4),
        ];
        let held = masks.into_iter().filter(|(modifier, _)| shortcut.mods.contains(*modifier));
        let held = held.fold(ModMask::default(), |all, (_, mask)| all | mask);
        // Caps Lock and Num Lock count as modifiers too.
        for locks in [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2] {
            let (root, mode) = (connection.setup().roots[screen].root, GrabMode::ASYNC);
            let grab = || connection.grab_key(false, root, held | locks, key, mode, mode)?.check();
            grab().map_err(|error| match error {
                ReplyError::X11Error(_) => (TAKEN.into(), CHOOSE),
                error => (error.to_string(), BIND),
            })?;
        }
        let (connection, server) = (Arc::new(connection), app.state::<Arc<Server>>());
        let listening = server.runtime.spawn(listen(connection.clone(), server.inner().clone()));
        Ok(Self { connection, listening })
    }
}

impl Drop for Grab {
    fn drop(&mut self) {
        // The next grab may be of the same key, before the task has let go of this connection.
        for screen in &self.connection.setup().roots {
            let _ = self
                .connection
                .ungrab_key(Any::ANY, screen.root, ModMask::ANY)
                .map(|it| it.check());
        }
        self.listening.abort();
    }
}

async fn listen(connection: Arc<RustConnection>, server: Arc<Server>) -> Option<()> {
    // SAFETY: the descriptor is borrowed from the connection, which so outlives it.
    let socket = unsafe { AsyncFd::register(connection.stream().as_fd()) }.ok()?;
    let mut released = None;
    loop {
        while let Some(event) = connection.poll_for_event().ok()? {
            match event {
                Event::KeyRelease(key) => released = Some(key.time),
                // A key that is held repeats, as a release and a press at the same time.
                Event::KeyPress(key) if released != Some(key.time) => server.jump(None, None),
                _ => {}
            }
        }
        socket.readable().await.ok()?.clear_ready();
    }
}

/// The key that gives this symbol in the present layout.
fn key_code(connection: &RustConnection, key: Code) -> Option<u8> {
    let symbol = gdk::keys::Key::from_name(&symbol_name(key));
    let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
    let layout = connection.get_keyboard_mapping(first, last - first + 1).ok()?.reply().ok()?;
    let place = layout.keysyms.iter().position(|it| *it == *symbol)?;
    u8::try_from(usize::from(first) + place / usize::from(layout.keysyms_per_keycode)).ok()
}

/// X11's name for a key of the web's.
fn symbol_name(key: Code) -> String {
    let name = key.to_string();
    match key {
        Code::Backquote => "grave",
        Code::Quote => "apostrophe",
        Code::Enter => "Return",
        Code::Backspace => "BackSpace",
        Code::PageUp => "Page_Up",
        Code::PageDown => "Page_Down",
        Code::PrintScreen => "Print",
        Code::CapsLock | Code::NumLock | Code::ScrollLock => return name.replace("Lock", "_Lock"),
        Code::AudioVolumeDown => "AudioLowerVolume",
        Code::AudioVolumeUp => "AudioRaiseVolume",
        Code::AudioVolumeMute => "AudioMute",
        Code::MediaTrackNext => "AudioNext",
        Code::MediaTrackPrevious => "AudioPrev",
        Code::Backslash
        | Code::BracketLeft
        | Code::BracketRight
        | Code::Comma
        | Code::Equal
        | Code::Minus
        | Code::Period
        | Code::Semicolon
        | Code::Slash
        | Code::Space => return name.to_lowercase(),
        _ => {
            let prefixes =
                [("Key", ""), ("Digit", ""), ("Arrow", ""), ("Numpad", "KP_"), ("Media", "Audio")];
            return prefixes
                .iter()
                .fold(name, |name, (theirs, ours)| name.replacen(theirs, ours, 1));
        }
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_key_has_a_name_that_x11_knows() {
        let keys = "N 7 F9 F24 Up Numpad3 NumpadAdd Space ` ' [ / Enter Backspace PageUp Home Delete Tab \
                    Escape CapsLock PrintScreen Pause VolumeUp VolumeMute MediaPlay MediaTrackNext";
        for key in keys.split(' ') {
            let name = symbol_name(key.parse::<Shortcut>().unwrap().key);
            assert_ne!(gdk::keys::Key::from_name(&name), gdk::keys::constants::VoidSymbol, "{key}");
        }
    }
}
