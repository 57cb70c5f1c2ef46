//! `deskpoke doctor`: each link from agent to screen, and how to fix the broken ones.

mod agents;
mod app;
mod config;
mod editors;
mod report;

use std::process::ExitCode;

use deskpoke_core::delivery::History;
use deskpoke_core::health::{self, UiStatus, Verdict};
use deskpoke_core::ipc::VERSION;
use deskpoke_core::model::{Location, Process};
use serde_json::json;

use self::app::DesktopChecks;
use self::report::Findings;
use crate::context::Context;

const RECENT_ALERTS: usize = 8;

pub async fn run(context: &Context, as_json: bool) -> ExitCode {
    let findings = examine(context).await;
    let can_show = findings.count(Verdict::Failed) == 0;
    let text = if as_json {
        let checks: Vec<_> = findings.checks().collect();
        let report = json!({"ok": can_show, "version": VERSION, "checks": checks, "recent": findings.recent});
        format!("{report:#}")
    } else {
        report::write(&findings)
    };
    crate::output::print(Ok(text));
    if can_show { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

async fn examine(context: &Context) -> Findings {
    let settings = context.config.load();
    let app_and_desktop = async {
        let app = app::check(context).await;
        let mut desktop = match app.desktop {
            DesktopChecks::ByApp(checks) => ("Desktop, as the app sees it", checks),
            DesktopChecks::Here => (
                "Desktop, as this command sees it",
                health::desktop(&context.runner.dispatcher, &settings, &UiStatus::Ok).await,
            ),
            DesktopChecks::OutOfReach => ("Desktop", vec![]),
        };
        // The app knows only the terminals of agents that have reported.
        if !app.is_remote {
            let mut own = health::going_back(Process::current().map(Location::of).as_slice()).await;
            own.retain(|check| !desktop.1.contains(check));
            desktop.1.extend(own);
        }
        (app.checks, desktop, app.is_remote)
    };
    let ((app, desktop, is_remote), agents) =
        tokio::join!(app_and_desktop, agents::checks(&context.paths));
    let own = [config::checks(&settings, is_remote), app].concat();
    let recent = History::last_logged(&context.paths.log(), RECENT_ALERTS);
    Findings { sections: [("Agents", agents), ("Deskpoke", own), desktop], recent, is_remote }
}
