//! The real extension in stand-ins for an editor's windows, on a stand-in for a desktop.

use std::fs;
use std::process::Stdio;

use async_trait::async_trait;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::*;
use crate::focus::desktop::Window;
use crate::model::{Process, TerminalHints};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/editor/window.cjs");
const SESSION: &str = "0f6c1a52-7be0-4c3a-9d11-52f0aa41c7de";

/// This process owns its windows, as an editor's main process does.
struct Editor {
    home: TempDir,
    windows: Vec<(Child, String)>,
}

#[async_trait]
impl Desktop for Editor {
    async fn windows(&self) -> Result<Vec<Window>> {
        let window = |(child, title): &(Child, String)| {
            let id = child.id().unwrap().to_string();
            Window::new(&id, std::process::id(), title, self.read("focus") == id)
        };
        let other = Window::new("other", u32::MAX, "xterm", self.focused().is_none());
        Ok(self.windows.iter().map(window).chain([other]).collect())
    }

    async fn activate(&self, id: &str) -> Result<()> {
        fs::write(self.home.path().join("focus"), id).unwrap();
        Ok(())
    }
}

impl Editor {
    async fn with(windows: impl IntoIterator<Item = Value>) -> Self {
        // The usual temporary folder of macOS leaves no room for a socket's path.
        let folder = if cfg!(unix) { "/tmp".into() } else { std::env::temp_dir() };
        let mut editor = Self { home: tempfile::tempdir_in(folder).unwrap(), windows: Vec::new() };
        for options in windows {
            let mut node = Command::new("node");
            node.arg(STAND_IN).arg(options.to_string()).stdout(Stdio::piped()).kill_on_drop(true);
            node.envs(["HOME", "USERPROFILE"].map(|name| (name, editor.home.path())));
            let mut child = node.env("CLAUDE_CODE_ENTRYPOINT", "claude-vscode").spawn().unwrap();
            let ready = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await;
            assert_eq!(ready.unwrap().as_deref(), Some("ready"));
            let shown = options["title"].as_str().or(options["project"].as_str());
            editor.windows.push((child, format!("a.rs - {} - Cursor", shown.unwrap_or_default())));
        }
        editor
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.home.path().join(file)).unwrap_or_default()
    }

    /// The number of the window that has the focus, from 0.
    fn focused(&self) -> Option<usize> {
        self.windows.iter().position(|it| it.0.id().unwrap().to_string() == self.read("focus"))
    }

    async fn go_to(&self, target: &FocusTarget) -> Option<Result<Jump>> {
        let windows = EditorWindow::all(self.home.path(), false).await;
        reach_among(&windows, self, target, &target.processes).await
    }

    /// An agent that the first window's extensions have started.
    fn panel(&self, conversation: &str) -> FocusTarget {
        let process = Process::with_id(self.windows[0].0.id().unwrap()).unwrap();
        FocusTarget {
            processes: vec![ProcessInfo { process, ..ProcessInfo::example(0, "node", "") }],
            hints: TerminalHints { conversation: Some(conversation.into()), ..Default::default() },
            ..FocusTarget::default()
        }
    }
}

/// An agent on `tty`, below shell 60 on `pts/4`.
fn agent_on(tty: &str) -> FocusTarget {
    let processes =
        vec![ProcessInfo::example(61, "claude", tty), ProcessInfo::example(60, "sh", "pts/4")];
    FocusTarget { processes, ..FocusTarget::default() }
}

fn window_only(obstacle: FocusError) -> Option<Result<Jump>> {
    Some(Ok(Jump { reached: Reached::Window, obstacle: Some(obstacle) }))
}

#[tokio::test]
async fn the_local_window_that_has_the_shell_is_raised_by_its_title_and_shows_it() {
    let editor = Editor::with([
        json!({"project": "far", "shells": [60], "authority": "ssh-remote+box"}),
        json!({"project": "blog", "shells": [50]}),
        json!({"project": "shop", "shells": [null, 59, 60]}),
    ])
    .await;
    assert_eq!(editor.go_to(&agent_on("pts/4")).await, Some(Ok(Reached::Pane.into())));
    assert_eq!((editor.focused(), &*editor.read("actions")), (Some(2), "show 60\n"));
    assert_eq!(editor.go_to(&agent_on("pts/5")).await, window_only(FocusError::Nested));
}

#[tokio::test]
async fn of_two_windows_with_one_title_only_the_editor_itself_can_raise_the_right_one() {
    for can_raise in [true, false] {
        let twin = |shell| json!({"project": "shop", "shells": [shell], "can_raise": can_raise});
        let editor = Editor::with([twin(50), twin(60)]).await;
        let jump = editor.go_to(&agent_on("pts/4")).await.unwrap();
        assert_eq!(jump.is_ok_and(|jump| jump.reached == Reached::Pane), can_raise);
        assert_eq!(editor.focused() == Some(1), can_raise);
        assert_eq!(editor.read("actions"), "show 60\n");
    }
}

#[tokio::test]
async fn nothing_is_claimed_that_the_editor_does_not_confirm() {
    let stubborn = Editor::with([json!({"shells": [60], "ignores_show": true})]).await;
    assert_eq!(stubborn.go_to(&agent_on("pts/4")).await, window_only(FocusError::NotSelected));

    let retitled = json!({"project": "shop", "title": "mine", "shells": [60]});
    let misled = Editor::with([retitled, json!({"title": "shop", "shells": []})]).await;
    assert_eq!(misled.go_to(&agent_on("pts/4")).await, Some(Ok(Reached::Application.into())));
}

#[tokio::test]
async fn a_window_that_has_missed_the_loss_of_the_focus_is_raised_all_the_same() {
    let editor = Editor::with([json!({"shells": [60], "claims_focus": true})]).await;
    assert_eq!(editor.go_to(&agent_on("pts/4")).await, Some(Ok(Reached::Pane.into())));
    assert_eq!(editor.focused(), Some(0));
}

#[tokio::test]
async fn a_window_that_has_crashed_is_forgotten_and_a_bad_request_harms_none() {
    let mut editor = Editor::with([json!({"shells": [60]}), json!({"shells": [50]})]).await;
    editor.windows.remove(0).0.kill().await.unwrap();
    assert_eq!(editor.go_to(&agent_on("pts/4")).await, None);
    if cfg!(unix) {
        let folder = editor.home.path().join(".local/state/deskpoke/editors");
        let sockets = Vec::from_iter(fs::read_dir(folder).unwrap().flatten());
        assert_eq!(sockets.len(), 1);
        for request in [json!(null), json!({"method": "type"})] {
            let answer = crate::focus::json_line::ask(&sockets[0].path(), &request).await;
            assert!(answer.unwrap()["error"].is_string());
        }
    }
    assert_eq!(EditorWindow::all(editor.home.path(), false).await[0].shells, [50]);
}

#[tokio::test]
async fn a_remote_shell_is_matched_together_with_its_host_and_never_guessed() {
    let encoded = r#"{"hostName":"Build","user":"me"}"#.bytes().map(|it| format!("{it:02x}"));
    let remote = |project, authority: &str, hostname: Option<&str>| json!({"project": project, "shells": [60], "authority": authority, "hostname": hostname});
    let editor = Editor::with([
        json!({"project": "local", "shells": [60]}),
        remote("ssh", &format!("ssh-remote+{}", String::from_iter(encoded)), None),
        remote("container", "dev-container+7b7d@ssh-remote+build", Some("3f9a1c.lan\n")),
        remote("ubuntu", "wsl+Ubuntu", Some("pc\n")),
        remote("debian", "wsl+Debian", Some("pc\n")),
    ])
    .await;
    let windows = EditorWindow::all(editor.home.path(), true).await;
    let project = |link, host, pid| {
        let found = find_remote(&windows, link, host, &[61, pid])?;
        Some(found.map(|(window, _)| window.project.as_deref().unwrap()))
    };
    assert_eq!(project("me@build", "ip-10-0-0-7", 60), Some(Ok("ssh")));
    assert_eq!(project("devbox", "3f9a1c", 60), Some(Ok("container")));
    assert_eq!(project("debian", "pc", 60), Some(Ok("debian")));
    assert_eq!(project("wsl", "pc", 60), Some(Err(FocusError::ManyWindows)));
    assert_eq!((project("build", "build", 70), project("other", "other", 60)), (None, None));

    let (window, shell) = find_remote(&windows, "build", "", &[60]).unwrap().unwrap();
    assert_eq!(reach_terminal(&editor, window, shell).await, Ok(Reached::Pane.into()));
    assert_eq!(editor.focused(), Some(1));
}

#[tokio::test]
async fn claude_codes_link_is_opened_only_for_a_session_of_its_own_in_a_tab() {
    let editor = Editor::with([json!({"shells": [], "claude": "tab"})]).await;
    for other in [format!("codex {SESSION}"), "claude-code 1&prompt=hello".into()] {
        assert_eq!(editor.go_to(&editor.panel(&other)).await, window_only(FocusError::NoTabs));
    }
    let own = format!("claude-code {SESSION}");
    assert_eq!(editor.go_to(&editor.panel(&own)).await, Some(Ok(Reached::Pane.into())));
    let link = format!("open cursor://anthropic.claude-code/open?session={SESSION}\n");
    assert_eq!(editor.read("actions"), link);

    let editor = Editor::with([json!({"shells": [], "claude": "sidebar"})]).await;
    let jump = editor.go_to(&editor.panel(&own)).await.unwrap().unwrap();
    assert!(jump.sentence("it").contains("only the window") && editor.read("actions").is_empty());
}
