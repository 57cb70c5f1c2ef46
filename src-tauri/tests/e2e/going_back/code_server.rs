//! The editor extension in the real code-server, in Chromium.

use std::fs;

use serde_json::json;

use super::agent::{
    agent, agent_line, assert_each_is_reached, assert_keys_reach, desktop, front, go_to,
    open_xterm, request_approval, wait_for_agents, xdotool,
};
use crate::harness::{Desktop, Process, assert_contains, names_in, run, wait_for, wait_until};

const DATA: &str = ".local/share/code-server";
const NEW_TERMINAL: &str = "ctrl+shift+grave";
const SPLIT_TERMINAL: &str = "ctrl+shift+5";

/// Opens a tab and starts an agent as Claude Code's extension does, and notes the links that it gets.
const CLAUDE_EXTENSION: &str = r#"
const vscode = require("vscode");
exports.activate = async () => {
  const cwd = `${process.env.HOME}/shop`;
  const tab = vscode.window.createWebviewPanel("claudeVSCodePanel", "Claude Code", 1);
  vscode.window.registerUriHandler({ handleUri(link) {
    require("fs").writeFileSync(`${cwd}/link`, `${link.path}?${link.query}`);
    tab.reveal();
  } });
  await vscode.window.showTextDocument(vscode.Uri.file(`${cwd}/agent.py`));
  const [program, ...words] = AGENT;
  const env = { ...process.env, CLAUDE_CODE_ENTRYPOINT: "claude-vscode" };
  require("child_process").spawn(program, words, { cwd, env });
};
"#;

struct CodeServer<'a> {
    desktop: &'a Desktop,
    address: String,
    processes: Vec<Process>,
}

impl<'a> CodeServer<'a> {
    /// Each new terminal runs the file `terminal.sh` of that moment.
    fn start(desktop: &'a Desktop) -> Self {
        let profile = json!({"path": "/bin/sh", "args": [desktop.path().join("terminal.sh")]});
        let settings = json!({
            "terminal.integrated.profiles.linux": {"test": profile},
            "terminal.integrated.defaultProfile.linux": "test",
            "terminal.integrated.gpuAcceleration": "off",
            "workbench.startupEditor": "none",
            "chat.disableAIFeatures": true,
        });
        desktop.write(format!("{DATA}/User/settings.json"), settings.to_string());
        fs::create_dir_all(desktop.path().join(DATA).join("extensions")).unwrap();
        assert_contains(&desktop.cli(&["setup", "--editor-extension"]).ok(), "Installed");

        let mut server = desktop.command("code-server");
        server.args(["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-workspace-trust"]);
        server.args(["--disable-telemetry", "--disable-update-check"]);
        let processes = vec![desktop.spawn(server.env("EXTENSIONS_GALLERY", "{}"))];
        let address = wait_for("code-server", || {
            let output = desktop.output("code-server");
            Some(output.split_once("HTTP server listening on ")?.1.split_once('\n')?.0.to_owned())
        });
        Self { desktop, address, processes }
    }

    fn listening(&self) -> Vec<String> {
        names_in(self.desktop.path().join(".local/state/deskpoke/editors"))
    }

    /// Waits for the extension to start in the window that `open` loads.
    fn load(&mut self, open: impl FnOnce(&mut Self)) {
        let before = self.listening();
        open(self);
        wait_until("the extension", || self.listening().iter().any(|it| !before.contains(it)));
    }

    fn open_window(&mut self, project: &str) {
        let folder = self.desktop.path().join(project);
        fs::create_dir_all(&folder).unwrap();
        let mut browser = self.desktop.command("chromium");
        browser.args(["--no-sandbox", "--no-first-run", "--disable-gpu", "--start-maximized"]);
        browser.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        browser.arg(format!("--app={}?folder={}", self.address, folder.display()));
        self.load(|it| it.processes.push(it.desktop.spawn(&mut browser)));
        wait_until("its window", || front(self.desktop).contains(project));
    }

    fn press(&self, key: &str) {
        run(xdotool(self.desktop).args(["key", key])).ok();
    }

    fn open_terminal(&self, key: &str, command: &str) {
        self.desktop.write("terminal.sh", format!("cd ~/shop && {command}\n"));
        self.press(key);
    }

    fn start_agent(&self, key: &str, name: &str) {
        self.open_terminal(key, &agent_line(name));
        wait_for_agents(self.desktop, &[name]);
    }
}

#[test]
#[ignore = "slow"]
fn slow_keys_reach_the_agents_own_terminal_among_an_editors_windows_tabs_splits_and_tmux() {
    let desktop = desktop();
    let _running = (desktop.start_window_manager(), desktop.start_app());
    let tmux = desktop.start_tmux("");
    tmux.run(&[&["new-session", "-d"], &agent("e")[..]].concat());
    tmux.run(&[&["new-window"], &agent("f")[..]].concat());

    let mut editor = CodeServer::start(&desktop);
    editor.open_window("shop");
    editor.start_agent(NEW_TERMINAL, "a");
    editor.start_agent(NEW_TERMINAL, "b");
    editor.start_agent(SPLIT_TERMINAL, "c");
    editor.open_window("blog");
    editor.start_agent(NEW_TERMINAL, "d");
    editor.open_terminal(NEW_TERMINAL, &format!("tmux -S '{}' attach", tmux.socket));
    tmux.wait_for_client();
    let _other = open_xterm(&desktop, "other", &["cat"]);

    assert_each_is_reached(&desktop, &["a", "e", "b", "d", "f", "c", "b"]);
    desktop.screenshot("code-server");

    // The agent's terminal stays the active one while the keyboard is in the editor area.
    editor.press("ctrl+1");
    desktop.write_config("attention: {quiet_when_focused: true}");
    desktop.wait_for_banner(&request_approval(&desktop, "b", "active, not focused"));
    assert_contains(&desktop.cli(&["next"]).ok(), "Went to");
    assert_keys_reach(&desktop, "b");
    desktop.cli(&["clear"]).ok();

    editor.press("ctrl+1");
    editor.load(|editor| editor.press("ctrl+shift+r"));
    wait_until("the terminals to return", || go_to(&desktop, "a").contains("Went to"));
    assert_each_is_reached(&desktop, &["c", "a"]);

    assert_contains(&desktop.cli(&["doctor"]).stdout, "code-server has the extension");
    assert_contains(&desktop.cli(&["setup", "--remove"]).ok(), "Removed the extension");
    assert_eq!(run(desktop.command("code-server").arg("--list-extensions")).ok().trim(), "");
}

#[test]
#[ignore = "slow"]
fn slow_the_link_of_a_panels_session_reaches_the_extension_in_its_window() {
    let desktop = desktop();
    let _running = (desktop.start_window_manager(), desktop.start_app());
    let manifest = json!({
        "publisher": "anthropic", "name": "claude-code", "version": "0.0.1", "main": "main.js",
        "engines": {"vscode": "^1.85.0"}, "activationEvents": ["onStartupFinished"],
    });
    let source = CLAUDE_EXTENSION.replace("AGENT", &format!("{:?}", agent("12-ab")));
    desktop.write(format!("{DATA}/extensions/stand-in/package.json"), manifest.to_string());
    desktop.write(format!("{DATA}/extensions/stand-in/main.js"), source);

    let mut editor = CodeServer::start(&desktop);
    editor.open_window("shop");
    wait_for_agents(&desktop, &["12-ab"]);
    let _other = open_xterm(&desktop, "other", &["cat"]);
    assert_contains(&go_to(&desktop, "12-ab"), "Went to Claude Code · shop");
    assert_eq!(desktop.read("shop/link"), "/open?session=12-ab");
    wait_until("its tab", || front(&desktop).starts_with("Claude Code - shop"));
}
