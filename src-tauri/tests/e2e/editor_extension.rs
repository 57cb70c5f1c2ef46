//! Installing the editor extension, with a stand-in for an editor's command.

use crate::harness::{Desktop, Home, assert_contains};
use crate::window::driver::Window;

const LIST: &str = ".vscode-oss/extensions/extensions.json";
const FIX: &str = "deskpoke setup --editor-extension";

/// Unpacks the archive with Python's own reader, which checks it, and refuses other arguments.
const CODIUM: &str = r#"exec python3 - "$@" <<'END'
import json, os, sys, zipfile
os.chdir(os.path.expanduser("~/.vscode-oss/extensions"))
listed = []
if sys.argv[1:] != ["--uninstall-extension", "deskpoke.deskpoke"]:
    assert sys.argv[1::2] == ["--install-extension", "--force"]
    zipfile.ZipFile(sys.argv[2]).extractall()
    it = json.load(open("extension/package.json"))
    assert os.path.getsize("extension/" + it["main"])
    listed = [{"identifier": {"id": it["publisher"] + "." + it["name"]}, "version": it["version"]}]
json.dump(listed, open("extensions.json", "w"))
END"#;

fn add_editor(home: &mut Home, script: &str) {
    home.add_program("codium", script);
    home.write(LIST, "[]");
}

#[test]
fn setup_installs_updates_and_removes_it_and_doctor_follows() {
    let mut home = Home::new();
    add_editor(&mut home, CODIUM);
    let doctor = || home.cli(&["doctor"]).stdout;
    assert_contains(&home.cli(&["setup", "--print"]).ok(), "Would install the extension");
    home.cli(&["setup", "claude-code"]).ok();
    assert_contains(&doctor(), "VSCodium lacks the extension");
    assert_contains(&doctor(), FIX);

    assert_contains(&home.cli(&["setup"]).ok(), "Installed the extension for VSCodium");
    assert_contains(&doctor(), "VSCodium has the extension\n");
    assert!(!home.cli(&["setup"]).ok().contains("VSCodium"));

    home.write(LIST, home.read(LIST).replace(env!("CARGO_PKG_VERSION"), "0.0.1"));
    assert_contains(&doctor(), "of another release");
    assert_contains(&home.cli(&["setup", "--editor-extension"]).ok(), "Installed");

    assert_contains(&home.cli(&["setup", "--remove"]).ok(), "Removed the extension for VSCodium");
    assert_eq!(home.read(LIST), "[]");
}

#[test]
fn an_editor_that_this_user_has_never_started_is_not_run() {
    let mut home = Home::new();
    home.add_program("codium", r#"touch "$HOME/ran""#);
    home.cli(&["setup"]).ok();
    assert_contains(&home.cli(&["setup", "--editor-extension"]).failed(1), "Start the editor once");
    assert!(!home.path().join("ran").exists());
}

#[test]
fn a_command_that_fails_or_does_nothing_is_no_success() {
    for script in ["echo Not allowed here >&2; exit 3", "echo Not allowed here"] {
        let mut home = Home::new();
        add_editor(&mut home, script);
        let error = home.cli(&["setup"]).failed(1);
        assert_contains(&error, "Could not install the extension for VSCodium");
        assert_contains(&error, "Not allowed here");
    }
}

#[test]
fn the_window_installs_and_removes_it() {
    let mut desktop = Desktop::new();
    add_editor(&mut desktop, CODIUM);
    let window = Window::open(&desktop, "agents");
    let button = "[data-id='extension VSCodium']";
    window.click(button);
    window.wait_for_text(button, "Remove");
    assert_contains(&desktop.read(LIST), "deskpoke.deskpoke");
    desktop.screenshot("editor-extension");
    window.click(button);
    window.wait_for_text(button, "Install");
    assert_eq!(desktop.read(LIST), "[]");
}
