//! macOS. Activating an application needs no permission. Choosing one of an editor's windows needs
//! that for Accessibility.

use std::path::Path;

use async_trait::async_trait;
use serde_json::json;

use super::interface::Desktop;
use super::window::{self, Window, WindowHint};
use crate::focus::automation;
use crate::focus::call::run;
use crate::focus::outcome::{FocusError, Jump, Reached, Result};
use crate::focus::target::FocusTarget;
use crate::os::process::ProcessInfo;

const LAUNCH_SERVICES: &str = "/usr/bin/lsappinfo";
/// The starts of bundle ids: VS Code, VSCodium, Cursor, Windsurf, JetBrains and Android Studio.
const EDITORS: &str = "com.microsoft.VSCode com.vscodium com.todesktop.230313mzl4w4u92 \
                       com.exafunction.windsurf com.jetbrains. com.google.android.studio";
const SYSTEM_EVENTS: &str = "com.apple.systemevents";

pub struct MacOs;

#[async_trait]
impl Desktop for MacOs {
    /// Only the application in front, as if it were one window.
    async fn windows(&self) -> Result<Vec<Window>> {
        let front = run(LAUNCH_SERVICES, &["front"]).await?;
        let answer = run(LAUNCH_SERVICES, &["info", "-only", "pid", front.trim()]).await?;
        Ok(Vec::from_iter(pid_in(&answer).map(|pid| Window::new(front.trim(), pid, "", true))))
    }

    /// `id` is a bundle's id or path. Unlike a window manager, `open` says if it fails.
    async fn activate(&self, id: &str) -> Result<()> {
        run("/usr/bin/open", &[if id.starts_with('/') { "-a" } else { "-b" }, id]).await.map(drop)
    }

    /// iTerm2's shells outlive it, so a terminal need not have an application among its ancestors.
    fn window_owner(&self, _: &[Window], processes: &[ProcessInfo]) -> Result<Option<usize>> {
        let is_gui = |entry: &ProcessInfo| entry.tty.is_none() && application(entry).is_some();
        processes.iter().position(is_gui).map(Some).ok_or(FocusError::NoWindow)
    }

    async fn raise(&self, target: &FocusTarget, hint: &WindowHint) -> Result<Jump> {
        let bundle = match &target.hints.bundle {
            // `open` would start an application that has quit, which is not where the agent is.
            Some(bundle) if is_bundle_id(bundle) && is_running(bundle).await? => Some(bundle),
            _ => None,
        };
        let path = target.processes.iter().rev().find_map(application);
        self.activate(path.as_ref().or(bundle).ok_or(FocusError::NoWindow)?).await?;
        if let Some(editor) = bundle.filter(|it| EDITORS.split(' ').any(|id| it.starts_with(id))) {
            let failed = |why| Jump { reached: Reached::Application, obstacle: Some(why) };
            return Ok(raise_project(editor, target).await.map_or_else(failed, Jump::from));
        }
        let unsure = if hint.comes_forward { Reached::Window } else { Reached::Application };
        Ok(self
            .in_front(&self.windows().await?, target, hint)
            .await?
            .filter(|it| *it == Reached::Pane)
            .unwrap_or(unsure)
            .into())
    }
}

/// `lsappinfo` answers `"pid"=412`. From macOS 27 it gives all fields, with `pid = 412` among them.
fn pid_in(answer: &str) -> Option<u32> {
    let mut fields = answer.lines().filter_map(|line| line.split_once('='));
    let (_, value) = fields.find(|(name, _)| name.trim().trim_matches('"') == "pid")?;
    value.split_whitespace().next()?.parse().ok()
}

/// Accessibility lists only the windows of the current Space, so even an only one must match.
async fn raise_project(editor: &str, target: &FocusTarget) -> Result<Reached> {
    let titles = |raise: Option<&str>| {
        let request = json!({"action": "windows", "editor": editor, "title": raise});
        automation::request::<Vec<String>>(SYSTEM_EVENTS, request)
    };
    let listed = titles(None).await?;
    let windows = Vec::from_iter(listed.iter().map(|title| Window::new("", 0, title, false)));
    let chosen = window::with_project(&Vec::from_iter(&windows), target, window::names_project);
    let title = &chosen.ok_or(FocusError::NoWindow)?.title;
    let is_in_front = titles(Some(title)).await?.first() == Some(title);
    is_in_front.then_some(Reached::Window).ok_or(FocusError::Refused)
}

fn application(entry: &ProcessInfo) -> Option<String> {
    bundle_of(&entry.process.executable()?)
}

/// The outermost one: helpers have bundles too, and so does Python.
fn bundle_of(program: &Path) -> Option<String> {
    let bundles = program.ancestors().filter(|path| path.extension() == Some("app".as_ref()));
    let is_python = program.ancestors().any(|path| path.ends_with("Python.app"));
    Some(bundles.last().filter(|_| !is_python)?.to_str()?.to_owned())
}

/// It comes from a variable, and must not read as an option or a path.
fn is_bundle_id(value: &str) -> bool {
    value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'))
}

async fn is_running(bundle: &str) -> Result<bool> {
    Ok(run(LAUNCH_SERVICES, &["find", &format!("bundleid={bundle}")]).await?.contains("ASN:"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::focus::automation::system::{set_state, state};

    #[test]
    fn the_front_process_is_read_from_the_old_answer_and_the_new() {
        assert_eq!(pid_in("\"pid\"=412\n"), Some(412));
        let new =
            "[ NULL ]\n    bundleID=[ NULL ]\n    pid = 412 !signalled type=[ NULL ] Arch=x\n";
        assert_eq!(pid_in(new), Some(412));
        assert_eq!(pid_in("\"pid\"=[ NULL ] \n"), None);
    }

    #[test]
    fn an_application_is_named_by_its_outermost_bundle_or_a_plain_id() {
        let helper =
            "/Applications/Cursor.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper";
        assert_eq!(bundle_of(helper.as_ref()).unwrap(), "/Applications/Cursor.app");
        assert_eq!(bundle_of("/Xcode.app/Library/Python.app/Contents/MacOS/Python".as_ref()), None);
        assert!(is_bundle_id("dev.warp.Warp-Stable"));
        assert!(!is_bundle_id("--args") && !is_bundle_id("/tmp/Other.app"));
    }

    const EDITOR: &str = "com.microsoft.VSCode";

    /// For an agent in `work/shop/src`. Also gives the title of the window in front.
    async fn raised(titles: &[&str], error: Option<i32>) -> (Result<Reached>, String) {
        let windows = Vec::from_iter(titles.iter().map(|title| json!({"title": title})));
        let processes = json!([{"id": "other", "windows": []}, {"id": EDITOR, "windows": windows}]);
        set_state(json!({"error": error, SYSTEM_EVENTS: {"processes": processes}}));
        let folders = ["src", "shop", "work"].map(String::from).into();
        let reached = raise_project(EDITOR, &FocusTarget { folders, ..Default::default() }).await;
        let front = &state()[SYSTEM_EVENTS]["processes"][1]["windows"][0]["title"];
        (reached, front.as_str().unwrap().to_owned())
    }

    #[tokio::test]
    async fn an_editors_window_is_raised_by_its_project_with_or_without_an_open_file() {
        for title in ["b.rs — shop", "shop", "shop (Workspace)"] {
            let reached = raised(&["a.md — blog", "work", "shopping", title], None).await;
            assert_eq!(reached, (Ok(Reached::Window), title.into()));
        }
    }

    #[tokio::test]
    async fn an_only_window_with_another_project_is_not_the_agents() {
        assert_eq!(raised(&["a.md — blog"], None).await.0, Err(FocusError::NoWindow));
    }

    #[tokio::test]
    async fn each_refusal_names_its_own_setting() {
        assert_eq!(raised(&["shop"], Some(-25211)).await.0, Err(automation::ACCESSIBILITY));
        assert_eq!(raised(&["shop"], Some(-1743)).await.0, Err(automation::AUTOMATION));
    }
}
