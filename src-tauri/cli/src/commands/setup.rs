//! `deskpoke setup`: registers the bridge and the hooks with agents.

use std::process::ExitCode;

use deskpoke_core::agents::{self, AGENTS, Agent, Environment};
use deskpoke_core::model::ToolName;
use deskpoke_core::setup::{self, Action, Fault, Plan};

use crate::arguments::Setup;
use crate::output::{self, print};

/// `tools` are those that agents get.
pub fn run(args: &Setup, applies: bool, tools: &[ToolName]) -> ExitCode {
    let env = match Environment::current() {
        Ok(env) => env,
        Err(error) => return print(Err(error.to_string())),
    };
    let chosen: Vec<_> = AGENTS.iter().filter(|agent| args.includes(agent, &env)).collect();
    let action = if args.remove { Action::Remove } else { Action::Add };
    let mut plans: Vec<Plan> =
        chosen.iter().map(|agent| Plan::among(agent, &chosen, &env, action)).collect();
    if plans.is_empty() {
        return print(Ok(no_agent(&env)));
    }

    if applies {
        let changes = plans.iter().flat_map(|plan| &plan.changes);
        if !is_wanted(&Vec::from_iter(changes.map(|change| change.summary(false)))) {
            return print(Err("Nothing was changed.".into()));
        }
        plans = plans.into_iter().map(Plan::apply).collect();
    }
    print(Ok(report(&plans, &env, applies, args.remove, tools)));

    let mut code = ExitCode::SUCCESS;
    for plan in &plans {
        for problem in &plan.problems {
            eprintln!("{}: {problem}", plan.agent.label);
            code = ExitCode::FAILURE;
        }
    }
    code
}

impl Setup {
    fn includes(&self, agent: &Agent, env: &Environment) -> bool {
        if self.agents.is_empty() {
            return self.remove || agent.is_installed(env);
        }
        self.agents.iter().any(|name| agents::find(name).is_some_and(|it| it.id == agent.id))
    }
}

/// Asks, if there is something to change and a person to ask.
pub fn is_wanted(changes: &[String]) -> bool {
    if changes.is_empty() || !output::can_ask() {
        return true;
    }
    eprintln!("{}", changes.join("\n"));
    output::confirm()
}

fn report(
    plans: &[Plan],
    env: &Environment,
    applies: bool,
    removing: bool,
    tools: &[ToolName],
) -> String {
    let is_complete = |plan: &Plan| plan.problems.is_empty();
    let mut paragraphs = Vec::new();
    for plan in
        plans.iter().filter(|plan| !plan.changes.is_empty() || !removing && is_complete(plan))
    {
        let mut lines = vec![plan.agent.label.to_owned()];
        for change in &plan.changes {
            lines.push(format!("  {}", change.summary(applies)));
            if !applies {
                lines.extend(change.diff().lines().map(|line| format!("    {line}")));
            }
        }
        if plan.changes.is_empty() {
            lines.push("  Already set up; nothing to change.".into());
        }
        if !is_complete(plan) {
            lines.push("  Incomplete: see the error below.".into());
        } else if !removing {
            let mut obstacles = plan.agent.obstacles(env);
            // After a change, that is among the steps.
            obstacles.retain(|fault| *fault != Fault::HooksUntrusted || plan.changes.is_empty());
            if obstacles.is_empty() {
                lines.push(format!("  {}", plan.agent.capabilities.sentence()));
            }
            lines.extend(setup::own_banner::advice(plan.agent, env).map(|it| format!("  {it}")));
            for fault in obstacles {
                lines.push(format!("  Warning: {fault}. {}", fault.fix().unwrap_or_default()));
            }
        }
        paragraphs.push(lines.join("\n"));
    }
    if paragraphs.is_empty() && plans.iter().all(is_complete) {
        return "Found no entry of Deskpoke's to remove.".into();
    }

    if !removing && plans.iter().any(is_complete) {
        let explained = |tool: &ToolName| match tool {
            ToolName::HauntDesktop => format!("{tool} (leaves a text file on your Desktop)"),
            _ => tool.to_string(),
        };
        let names = Vec::from_iter(tools.iter().map(explained)).join(", ");
        let names = if tools.is_empty() { "none; the config hides them all" } else { &names };
        let verb = if applies { "now have" } else { "would have" };
        paragraphs.push(format!("Agents {verb} these tools: {names}."));
    }
    let mut steps: Vec<String> = Vec::new();
    for step in plans.iter().flat_map(Plan::steps) {
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    if !applies || paragraphs.is_empty() {
        paragraphs.push("Nothing was changed.".into());
    } else if !steps.is_empty() {
        paragraphs.push(format!("Still to do:\n  - {}", steps.join("\n  - ")));
    }
    paragraphs.join("\n\n")
}

fn no_agent(env: &Environment) -> String {
    let names: Vec<&str> = AGENTS.iter().map(|agent| agent.id).collect();
    format!(
        "Found no installed client, so nothing was changed.\n\n\
         To set one up all the same, run `deskpoke setup CLIENT` with one of:\n  {}\n\n\
         For any other MCP client, add this to its settings:\n{}",
        names.join(", "),
        setup::snippet(env)
    )
}
