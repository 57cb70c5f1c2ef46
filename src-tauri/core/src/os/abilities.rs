//! What the system lets us see of other programs. Code asks here, and not which system it is on.
//!
//! Tests can give Linux the limits of another system, by writing `macos` or `windows` to
//! `~/.deskpoke-like`. It is a file since agents strip the environment of their hooks and servers.
//! A release build never reads it.

use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub struct Abilities {
    /// A file watch tells of each write, and not only when the file is closed.
    pub sees_open_writes: bool,
    /// The process table names each process's terminal.
    pub has_ttys: bool,
    pub lists_open_files: bool,
    /// Some terminals give their titles.
    pub reads_titles: bool,
    /// Programs in these folders do not show their environment.
    pub restricted: &'static [&'static str],
}

const LINUX: Abilities = Abilities {
    sees_open_writes: true,
    has_ttys: true,
    lists_open_files: true,
    reads_titles: true,
    restricted: &[],
};
const MACOS: Abilities = Abilities {
    sees_open_writes: false,
    restricted: &["/bin", "/sbin", "/usr/bin", "/usr/sbin"],
    ..LINUX
};
const WINDOWS: Abilities =
    Abilities { sees_open_writes: false, has_ttys: false, lists_open_files: false, ..LINUX };

pub fn abilities() -> Abilities {
    static ABILITIES: LazyLock<Abilities> = LazyLock::new(|| match std::env::consts::OS {
        "macos" => MACOS,
        "windows" => WINDOWS,
        _ if cfg!(all(debug_assertions, not(test))) => imposed().unwrap_or(LINUX),
        _ => LINUX,
    });
    *ABILITIES
}

/// With the worst case of a terminal there: one that gives no title, and no console to ask.
fn imposed() -> Option<Abilities> {
    let name = std::fs::read_to_string(std::env::home_dir()?.join(".deskpoke-like")).ok()?;
    let (name, system) =
        [("macos", MACOS), ("windows", WINDOWS)].into_iter().find(|it| it.0 == name.trim())?;
    tracing::info!("has the limits of {name}");
    Some(Abilities { reads_titles: false, ..system })
}
