use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use super::by_folder::{IN_DOUBT, Shell, tab_of};
use super::*;
use crate::focus::automation::system::{idle_script, set_state, state};
use crate::focus::automation::{AUTOMATION, with_permission};
use crate::focus::outcome::Reached;
use crate::model::Process;
use crate::os::process::ProcessInfo;

const ALL: [&Scripted; 3] = [&GHOSTTY, &ITERM2, &TERMINAL];

/// The agent is in the second tab of the last window, and `pts/1` has the keyboard.
fn open(terminal: &Scripted, mut settings: Value) {
    let tab = |tty: &str, title| json!({"panes": [{"tty": format!("/dev/{tty}"), "title": title}]});
    settings[terminal.app] = json!({"windows": [
        {"isHidden": true},
        {"tabs": [tab("pts/1", "vim")]},
        {"tabs": [tab("pts/40", "make"), tab("pts/4", "✋ \"Action\"\nRequired")]},
    ]});
    set_state(settings);
}

fn on(terminal: &'static Scripted, tty: &str) -> Host {
    Host { tty: Some(tty.into()), ..Host::example(terminal, &[]) }
}

/// The pane that typed keys go to, in the model's own terms.
fn shown(terminal: &Scripted) -> Value {
    let state = state();
    let mut windows = state[terminal.app]["windows"].as_array().unwrap().iter();
    let window = windows.find(|window| window["isHidden"] != true).unwrap();
    let selected = |parent: &Value| parent["selected"].as_u64().unwrap_or(0) as usize;
    let tab = &window["tabs"][selected(window)];
    tab["panes"][selected(tab)].clone()
}

#[tokio::test]
async fn a_tab_is_selected_behind_a_window_that_has_none() {
    for terminal in ALL {
        open(terminal, json!({}));
        let pane = on(terminal, "pts/4").pane().await.unwrap();
        assert_eq!(pane.is_selected(None).await, Ok(Some(false)), "{}", terminal.name);
        assert_eq!(shown(terminal)["tty"], "/dev/pts/1");
        pane.select(None).await.unwrap();
        assert_eq!(shown(terminal)["tty"], "/dev/pts/4", "{}", terminal.name);
        assert_eq!(pane.is_selected(None).await, Ok(Some(true)), "{}", terminal.name);
        assert_eq!(on(terminal, "pts/9").pane().await.err(), Some(FocusError::NoPane));
    }
}

#[tokio::test]
async fn a_split_is_selected_and_has_no_keyboard_while_another_application_is_in_front() {
    for terminal in [&GHOSTTY, &ITERM2] {
        let panes = json!([{"tty": "/dev/pts/1"}, {"tty": "/dev/pts/4"}]);
        let windows = json!([{"tabs": [{"panes": panes}]}]);
        set_state(json!({terminal.app: {"isBehind": true, "windows": windows}}));
        let pane = on(terminal, "pts/4").pane().await.unwrap();
        pane.select(None).await.unwrap();
        assert_eq!(shown(terminal)["tty"], "/dev/pts/4");
        assert_eq!(pane.is_selected(None).await, Ok(Some(false)));
    }
}

#[tokio::test]
async fn a_closed_tab_that_had_the_same_tty_is_passed_over() {
    let window = |title, is_closed| json!({"tabs": [{"panes": [{"tty": "/dev/pts/4", "title": title, "isClosed": is_closed}]}]});
    set_state(json!({TERMINAL.app: {"windows": [window("old", true), window("new", false)]}}));
    on(&TERMINAL, "pts/4").pane().await.unwrap().select(None).await.unwrap();
    assert_eq!(shown(&TERMINAL)["title"], "new");
}

#[tokio::test]
async fn all_titles_come_from_one_script_that_is_kept_for_the_next_poll() {
    for terminal in ALL {
        open(terminal, json!({}));
        let hosts = ["pts/4", "pts/9", "pts/1"].map(|tty| on(terminal, tty));
        let mut scripts = Vec::new();
        for _ in 0..2 {
            let panes = terminal.panes(&Vec::from_iter(&hosts)).await.unwrap().into_iter();
            assert_eq!(
                Vec::from_iter(
                    panes.map(|pane| pane.map(|it| (it.title.unwrap(), it.is_selected)))
                ),
                [Some(("✋ \"Action\"\nRequired".into(), false)), None, Some(("vim".into(), true))]
            );
            scripts.push(idle_script().unwrap());
        }
        assert_eq!(scripts[0], scripts[1]);
    }
}

#[tokio::test]
async fn a_refusal_names_the_setting_even_from_inside_a_window() {
    for terminal in ALL {
        // The second event is one whose other errors are passed over.
        open(
            terminal,
            json!({"error": -1743, "errorAt": if terminal.app == GHOSTTY.app { 4 } else { 2 }}),
        );
        assert_eq!(on(terminal, "pts/4").pane().await.err(), Some(AUTOMATION), "{}", terminal.name);
    }
}

#[tokio::test]
async fn a_terminal_that_has_quit_is_not_started() {
    set_state(json!({}));
    let why = on(&ITERM2, "pts/4").pane().await.err().unwrap();
    assert_eq!(why.to_string(), "its terminal has quit");
}

#[tokio::test]
async fn only_a_jump_has_macos_ask_and_it_waits_for_the_answer() {
    let host = on(&TERMINAL, "pts/4");
    let jump = || async {
        host.pane().await?.select(None).await?;
        Ok(Reached::Pane.into())
    };
    open(&TERMINAL, json!({"dialog": 0.3}));
    assert_eq!(TERMINAL.panes(&[&host]).await.err(), Some(FocusError::NotAsked(TERMINAL.app)));
    assert_eq!(idle_script(), None);
    assert_eq!(with_permission(jump).await, Ok(Reached::Pane.into()));
    assert_eq!(shown(&TERMINAL)["tty"], "/dev/pts/4");
    assert!(TERMINAL.panes(&[&host]).await.is_ok());

    open(&TERMINAL, json!({"dialog": 0.3, "error": -1743}));
    assert_eq!(with_permission(jump).await, Err(AUTOMATION));
}

#[tokio::test]
async fn ghostty_with_no_ttys_is_searched_by_the_folders_of_real_shells() {
    let home = tempfile::tempdir().unwrap();
    for folder in ["blog", "shop"] {
        std::fs::create_dir(home.path().join(folder)).unwrap();
    }
    std::os::unix::fs::symlink("shop", home.path().join("link")).unwrap();
    let mut ghostty = Command::new("sh");
    ghostty.args(["-c", "(cd blog; exec cat) | (cd shop; exec cat)"]).current_dir(&home);
    let mut ghostty = ghostty.stdin(Stdio::piped()).spawn().unwrap();
    let process = Process::with_id(ghostty.id()).unwrap();
    let has_moved = |shell: &&Shell| shell.folder != home.path().canonicalize().ok();
    let started = async {
        while by_folder::shells(process).iter().filter(has_moved).count() < 2 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), started).await.unwrap();
    let shop = home.path().join("shop").canonicalize().ok();
    let agent = by_folder::shells(process).into_iter().find(|it| it.folder == shop).unwrap();

    let tab = |folder| json!({"panes": [{"folder": home.path().join(folder)}]});
    let windows = json!([{"tabs": [tab("blog"), tab("link")]}]);
    set_state(json!({GHOSTTY.app: {"version": "1.3.1", "windows": windows}}));
    let inside = vec![ProcessInfo::example(agent.pid, "cat", "pts/4")];
    let pane = Host { process, inside, ..on(&GHOSTTY, "pts/4") }.pane().await.unwrap();
    pane.select(None).await.unwrap();
    assert_eq!(shown(&GHOSTTY)["folder"], json!(home.path().join("link")));
    assert_eq!(pane.is_selected(None).await, Ok(Some(true)));
    ghostty.wait().unwrap();
}

/// The title of the tab that is chosen for an agent in `/shop`. `others` are the other shells'
/// folders, and whether each is busy.
fn chosen(tabs: &[(&str, &str)], others: &[(&str, bool)]) -> Result<String> {
    let tabs = Vec::from_iter(tabs.iter().map(|&(folder, title)| Tab {
        id: title.into(),
        tty: None,
        folder: Some(folder.into()),
        title: Some(title.into()),
        is_selected: false,
    }));
    let shells = [(60, &("/shop", true))].into_iter().chain((70..).zip(others));
    let shells =
        shells.map(|(pid, &(folder, is_busy))| Shell { pid, folder: Some(folder.into()), is_busy });
    tab_of(&on(&GHOSTTY, "pts/4"), &tabs, &Vec::from_iter(shells)).map(|tab| tab.id.clone())
}

#[test]
fn a_tab_stands_out_by_being_alone_by_its_folder_or_beside_shells_at_their_prompts() {
    assert_eq!(chosen(&[("/", "agent")], &[]).unwrap(), "agent");
    assert_eq!(
        chosen(&[("/blog", "a"), ("/shop", "~/shop")], &[("/blog", true)]).unwrap(),
        "~/shop"
    );
    assert_eq!(
        chosen(&[("/shop", "…/shop"), ("/shop", "shop")], &[("/shop", false)]).unwrap(),
        "shop"
    );
}

#[test]
fn a_tab_is_never_guessed() {
    let in_doubt = |tabs, other| assert_eq!(chosen(tabs, &[other]), Err(IN_DOUBT));
    in_doubt(&[("/shop", "claude ~/shop"), ("/shop", "npm start")], ("/shop", true));
    in_doubt(&[("/shop", "agent"), ("/shop", "renamed")], ("/shop", false));
    // The agent's shell has not reported its new folder.
    in_doubt(&[("/", "agent"), ("/shop", "~/shop")], ("/shop", false));
}
