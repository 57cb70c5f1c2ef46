//! The link that puts `deskpoke` on `PATH` on macOS, where the program is inside the app's bundle.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::Command;

use crate::os::child;

/// On every Mac's `PATH`. Only an administrator may write in it.
const FOLDER: &str = "/usr/local/bin";
const HOMEBREW_FOLDER: &str = "/opt/homebrew/bin";
const PROGRAM: &str = "deskpoke";
const AS_ADMINISTRATOR: &str = "on run {line_}
    do shell script line_ with administrator privileges
end run";
const PASSWORD_TIMEOUT: Duration = Duration::from_secs(300);

/// The bundle's program, if it has no link.
pub fn missing() -> Option<PathBuf> {
    unlinked(&std::env::current_exe().ok()?, &[FOLDER, HOMEBREW_FOLDER].map(Path::new))
}

fn unlinked(own: &Path, folders: &[&Path]) -> Option<PathBuf> {
    let program = own.with_file_name(PROGRAM);
    // macOS runs an app that was never moved from a temporary copy.
    let is_lasting = !own.iter().any(|part| part == "AppTranslocation");
    let is_bundled = own.parent()?.ends_with("Contents/MacOS");
    let is_linked = folders.iter().any(|folder| folder.join(PROGRAM).exists());
    (is_bundled && is_lasting && !is_linked).then_some(program)
}

/// For a person to type.
pub fn command_line(program: &Path) -> String {
    line("sudo ", program, Path::new(FOLDER))
}

/// It replaces a link to where the app once was.
fn line(prefix: &str, program: &Path, folder: &Path) -> String {
    let quoted =
        |path: &Path| shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
    let (program, folder) = (quoted(program), quoted(folder));
    format!("{prefix}mkdir -p {folder} && {prefix}ln -sf {program} {folder}/")
}

/// macOS asks for an administrator's password.
pub async fn make() -> Result<(), String> {
    let Some(program) = missing() else { return Ok(()) };
    let mut osascript = Command::new("/usr/bin/osascript");
    osascript.args(["-e", AS_ADMINISTRATOR, "--", &line("", &program, Path::new(FOLDER))]);
    let run = child::run(&mut osascript, b"", PASSWORD_TIMEOUT).await;
    match run.map_or_else(|why| Some(why.to_string()), |finished| finished.failure()) {
        // The person has cancelled.
        Some(why) if !why.contains("(-128)") => Err(format!(
            "No link was made: osascript {why}. In a terminal, run: {}",
            command_line(&program)
        )),
        _ => Ok(()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_bundles_program_lacks_its_link_until_the_line_has_run_and_again_once_the_app_moves() {
        let root = tempfile::tempdir().unwrap();
        let bin = root.path().join("local/bin");
        for name in ["Zoë's $(Apps)", "moved"] {
            let folder = root.path().join(name).join("Deskpoke.app/Contents/MacOS");
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(PROGRAM), name).unwrap();
            let missing = || unlinked(&folder.join("deskpoke-tray"), &[&bin]);

            let line = line("", &missing().unwrap(), &bin);
            assert!(
                std::process::Command::new("sh").args(["-c", &line]).status().unwrap().success()
            );
            assert_eq!(std::fs::read_to_string(bin.join(PROGRAM)).unwrap(), name);
            assert_eq!(missing(), None);
            std::fs::remove_dir_all(folder).unwrap();
        }
    }

    #[test]
    fn no_link_is_offered_outside_a_bundle_or_to_a_temporary_copy() {
        for own in ["/a/.cargo/bin/deskpoke", "/a/AppTranslocation/1/D.app/Contents/MacOS/deskpoke"]
        {
            assert_eq!(unlinked(own.as_ref(), &[]), None);
        }
    }
}
