//! The installers. The slow trials take them from `dist/`, or the folder in `DESKPOKE_PACKAGES`.

mod definitions;
mod linux;
mod windows;
mod windows_agents;
mod windows_remote;
mod wine;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::harness::in_repository;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MSI_FILES: [&str; 4] =
    ["deskpoke.exe", "deskpoke-tray.exe", "WebView2Loader.dll", "THIRD-PARTY.txt"];

/// The package of this version whose name has `part` in it.
#[track_caller]
fn package(part: &str) -> PathBuf {
    let folder = env::var_os("DESKPOKE_PACKAGES").map_or(in_repository("dist"), PathBuf::from);
    let found = fs::read_dir(&folder).into_iter().flatten().flatten().find(|file| {
        [VERSION, part].iter().all(|part| file.file_name().to_string_lossy().contains(part))
    });
    found.unwrap_or_else(|| panic!("no {part} in {folder:?}. scripts/package builds it.")).path()
}

/// The stdout of a command that must succeed, and may take far longer than the tests' timeout.
#[track_caller]
fn finish(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().expect("scripts/test installs the tools");
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout.into_owned()
}

/// Builds the .msi that ships, but as another version, and around any programs.
fn make_msi(programs: &Path, version: &str) -> PathBuf {
    let msi = programs.join(format!("{version}.msi"));
    let mut command = Command::new(in_repository("scripts/lib/package/make-msi"));
    finish(command.current_dir(in_repository("")).arg(programs).arg(version).arg(&msi));
    msi
}
