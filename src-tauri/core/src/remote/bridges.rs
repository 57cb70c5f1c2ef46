//! Which program to copy to a host. The desktop packages carry one for Linux, so nothing is fetched.

use std::env::{self, consts};
use std::path::PathBuf;

use crate::config::Remote;

/// Beside the programs on Windows, in a macOS bundle, and in a .deb or .rpm.
const FOLDERS: [&str; 3] = [".", "../Resources", "../lib/deskpoke"];

/// `system` is what `uname -sm` prints on the host.
pub fn find(remote: &Remote, system: &str) -> Result<PathBuf, String> {
    if let Some(chosen) = &remote.bridge {
        return Ok(chosen.into());
    }
    let (os, cpu) = system.split_once(' ').unwrap_or_default();
    let os = if os == "Darwin" { "macos".into() } else { os.to_lowercase() };
    let cpu = if cpu == "arm64" { "aarch64" } else { cpu };
    let own = env::current_exe().and_then(|own| own.canonicalize()).unwrap_or_default();
    let is_word = |word: &str| word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let packed =
        FOLDERS.map(|folder| own.with_file_name(folder).join(format!("deskpoke-{os}-{cpu}")));
    // A build from source has only itself, which suits a host that is much like this machine.
    let is_alike = os == consts::OS && (cpu == consts::ARCH || os == "macos");
    let itself = is_alike.then(|| own.with_file_name("deskpoke"));
    let packed = packed.into_iter().filter(|_| is_word(&os) && is_word(cpu));
    packed.chain(itself).find(|file| file.is_file()).ok_or_else(|| {
        format!(
            "{} runs {system}, and this Deskpoke has no program for that. Build `deskpoke` for it \
             with `cargo build --release --no-default-features`, and name that file with --bridge.",
            remote.name
        )
    })
}
