//! Links, modes, shells and terminals.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::{OWN_SETTINGS, SETTINGS, home, json_in};
use crate::harness::{BRIDGE, Home, assert_contains, mode_of, run, set_mode};

/// Runs setup from an awkward folder, and then puts a script in the bridge's place that notes each
/// hook in `~/hooks-run` and leaves the rest to the real bridge.
pub fn set_up_with_recorder(home: &Home, client: &str) -> PathBuf {
    let bridge = home.install(BRIDGE, "Jo's $tools (new)/deskpoke");
    run(home.command(&bridge).args(["setup", client])).ok();
    let script = format!(
        "[ \"$1\" = hook ] || exec '{BRIDGE}' \"$@\"\n\
         echo \"$* $DESKPOKE_SOCKET $(/bin/cat)\" >> \"$HOME/hooks-run\""
    );
    home.write_script(bridge, &script)
}

#[test]
fn a_shell_runs_the_hook_from_an_awkward_path_with_the_socket() {
    let mut home = home();
    let socket = home.scratch("far away.sock");
    home.set_env("DESKPOKE_SOCKET", &socket);
    let bridge = set_up_with_recorder(&home, "claude-code");

    let server = &json_in(&home, ".claude.json")["mcpServers"]["deskpoke"];
    assert_eq!(server["command"].as_str(), bridge.to_str());
    assert_eq!(server["env"]["DESKPOKE_SOCKET"].as_str(), socket.to_str());
    let hook = &json_in(&home, SETTINGS)["hooks"]["Stop"][0]["hooks"][0];
    run(home.stripped_command("sh").args(["-c", hook["command"].as_str().unwrap()])).ok();
    assert_eq!(home.read("hooks-run"), format!("hook claude-code {} \n", socket.display()));

    home.cli(&["setup", "--remove"]).ok();
    assert!(!home.path().join(SETTINGS).exists());
}

#[test]
fn an_uninstalled_deskpoke_does_not_veto_geminis_prompts() {
    let home = home();
    fs::remove_file(set_up_with_recorder(&home, "gemini")).unwrap();
    let hook = &json_in(&home, ".gemini/settings.json")["hooks"]["BeforeAgent"][0]["hooks"][0];
    run(home.stripped_command("sh").args(["-c", hook["command"].as_str().unwrap()])).ok();
}

#[test]
fn a_linked_file_keeps_its_link_and_mode() {
    for original in [OWN_SETTINGS, "{}"] {
        let home = home();
        let (real, link) = (home.write("dotfiles/claude", original), home.path().join(SETTINGS));
        set_mode(&real, 0o640);
        fs::create_dir(link.parent().unwrap()).unwrap();
        symlink("../dotfiles/claude", &link).unwrap();

        home.cli(&["setup"]).ok();
        assert_contains(&home.read(&real), "hook claude-code");
        home.cli(&["setup", "--remove"]).ok();
        assert!(link.is_symlink());
        assert_eq!(home.read(&real), original);
        assert_eq!(mode_of(&real), 0o640);
    }
}

#[test]
fn a_read_only_file_is_named_and_left_alone() {
    let home = home();
    let file = home.write(SETTINGS, "{}");
    set_mode(&file, 0o444);
    assert_contains(&home.cli(&["setup"]).failed(1), "settings.json could not be written");
    assert_eq!(home.read(SETTINGS), "{}");
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_it_asks_first() {
    let home = home();
    for (answer, is_wanted) in [("n\n", false), ("\n", true)] {
        let mut terminal = home.stripped_command("script");
        terminal.args(["-qec", &format!("'{BRIDGE}' setup devin"), "/dev/null"]);
        let run = crate::harness::run_with_input(&mut terminal, answer);
        assert_contains(&run.stdout, "Go ahead?");
        assert_eq!(run.code == Some(0), is_wanted);
        assert_eq!(home.path().join(".config/devin/mcp_config.json").exists(), is_wanted);
    }
}
