//! Which of a process's ancestors is the agent, and which only stand between the two.

use super::info::ProcessInfo;
use super::name::program_name;
use super::system;
use crate::model::{Ancestry, Process};

const GENERATIONS_LIMIT: usize = 64;
/// An agent may start a hook with no terminal, behind a shell or two.
const GENERATIONS_TO_AGENT: usize = 4;
/// A process that is older than this when it starts us was not started only for that.
const LAUNCH_SECONDS: u64 = 10;

const WRAPPERS: &str = "env timeout nice ionice chrt taskset nohup setsid stdbuf time xargs flock \
                        sudo doas runuser bwrap unshare firejail sandbox-exec uv uvx";
const SHELLS: &str = "sh ash bash dash ksh mksh zsh csh tcsh fish nu busybox cmd powershell pwsh";
const INTERPRETERS: &str = "python pythonw py pypy node nodejs bun deno ruby perl php lua";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Does nothing but run another program.
    Wrapper,
    /// Runs a script, or a person works in it.
    Shell,
    /// Runs a script, which may be a wrapper or an agent.
    Interpreter,
    Other,
}

impl Ancestry {
    /// The agent is the nearest ancestor that is more than a wrapper, or a shell started for `pid`.
    pub fn of(pid: u32) -> Ancestry {
        Ancestry::with_agent(pid, caller)
    }

    /// A hook may also be run by a script. `programs` names the agent that it speaks for.
    pub fn of_hook(pid: u32, programs: &[&str]) -> Ancestry {
        Ancestry::with_agent(pid, |hook, ancestors| hook_agent(hook, ancestors, programs))
    }

    /// The agent is the program or script that runs `pid`, at any age, so that all of its calls
    /// find the same one.
    pub fn of_script(pid: u32) -> Ancestry {
        Ancestry::with_agent(pid, |_, ancestors| {
            ancestors.iter().find(|ancestor| match role(ancestor) {
                Role::Wrapper => false,
                Role::Shell => !has_inline_command(&ancestor.process.arguments()),
                Role::Interpreter | Role::Other => true,
            })
        })
    }

    /// The shell from which the agent was started, which stands for its terminal where there are no
    /// ttys. Of shells that only launch each other, as for `codex.cmd`, it is the outermost.
    pub fn shell(&self) -> Option<Process> {
        let above = self.processes.iter().skip_while(|it| Some(**it) != self.agent).skip(1);
        let entry = |it: &Process| system::entry(it.pid).filter(|entry| entry.process == *it);
        // What is above a dead process cannot be told from what is above the terminal.
        outermost_shell(above.map_while(entry)).map(|shell| shell.process)
    }

    fn with_agent(
        pid: u32,
        find: impl for<'a> Fn(&ProcessInfo, &'a [ProcessInfo]) -> Option<&'a ProcessInfo>,
    ) -> Self {
        let entries = Vec::from_iter(lineage(pid, &system::entry));
        #[cfg(windows)]
        let entries = match pid == std::process::id() {
            true => past_dead_parents(entries, &system::on_our_console(), &system::entry),
            false => entries,
        };
        let Some((own, ancestors)) = entries.split_first() else { return Ancestry::default() };
        Ancestry {
            processes: ancestors.iter().map(|entry| entry.process).collect(),
            agent: find(own, ancestors).map(|entry| entry.process),
        }
    }
}

impl Process {
    /// Whether it is the program of this name, or runs a script that is.
    pub(crate) fn runs(self, program: &str) -> bool {
        system::entry(self.pid).is_some_and(|entry| program_name(&entry.name) == program)
            || script(self).is_some_and(|script| is_script_of(&script, &[program]))
    }

    /// The name of the script that it runs, or else its own. Also says whether it is a shell with
    /// no script, which is one that a person works in.
    pub(crate) fn script_name(self) -> Option<(String, bool)> {
        let entry = system::entry(self.pid)?;
        let role = role(&entry);
        let script = script(self).filter(|_| role != Role::Other);
        let is_prompt = role == Role::Shell && script.is_none();
        let path = script.unwrap_or(entry.name);
        Some((path.rsplit(['/', '\\']).next()?.to_owned(), is_prompt))
    }
}

pub fn own_tty() -> Option<String> {
    lineage(std::process::id(), &system::entry)
        .take(GENERATIONS_TO_AGENT)
        .find_map(|entry| entry.tty)
}

/// A process, and then its ancestors.
fn lineage(
    pid: u32,
    entry: &impl Fn(u32) -> Option<ProcessInfo>,
) -> impl Iterator<Item = ProcessInfo> {
    let parent = |child: &ProcessInfo| {
        // Windows keeps the id of a dead parent, which a younger process may have taken. A start
        // that the system hides is 0.
        let started = child.process.started;
        entry(child.parent?).filter(|parent| parent.process.started <= started || started == 0)
    };
    std::iter::successors(entry(pid), parent).take(GENERATIONS_LIMIT)
}

/// Git Bash starts one of its own programs through a process that then exits. The shell that did
/// so is still on the same `console`, and the walk goes on from there.
#[cfg(any(windows, test))]
fn past_dead_parents(
    mut found: Vec<ProcessInfo>,
    console: &[ProcessInfo],
    entry: &impl Fn(u32) -> Option<ProcessInfo>,
) -> Vec<ProcessInfo> {
    while let Some(last) = found.last().filter(|last| role(last) != Role::Other || found.len() == 1)
    {
        let is_new = |it: &ProcessInfo| found.iter().all(|known| known.process != it.process);
        let older = console.iter().filter(|it| it.process.started <= last.process.started);
        let shells = older.filter(|it| is_new(it) && role(it) == Role::Shell);
        let Some(shell) = shells.max_by_key(|it| it.process.started) else { break };
        let above = lineage(shell.process.pid, entry).skip(1).take_while(is_new);
        found.extend(Vec::from_iter(std::iter::once(shell.clone()).chain(above)));
    }
    found
}

fn outermost_shell(ancestors: impl Iterator<Item = ProcessInfo>) -> Option<ProcessInfo> {
    let roles = ancestors.map(|it| (role(&it), it)).skip_while(|(role, _)| *role != Role::Shell);
    let in_terminal = roles.take_while(|(role, _)| *role != Role::Other);
    in_terminal.filter(|(role, _)| *role == Role::Shell).last().map(|(_, shell)| shell)
}

fn caller<'a>(own: &ProcessInfo, ancestors: &'a [ProcessInfo]) -> Option<&'a ProcessInfo> {
    ancestors.iter().find(|ancestor| match role(ancestor) {
        Role::Wrapper => false,
        Role::Shell => !is_young(ancestor.process, own.process),
        Role::Interpreter | Role::Other => true,
    })
}

/// A young script of another name may be a wrapper or a one-shot agent. Then there is no agent
/// to watch, since a wrapper's exit would end a session that still waits.
fn hook_agent<'a>(
    hook: &ProcessInfo,
    ancestors: &'a [ProcessInfo],
    programs: &[&str],
) -> Option<&'a ProcessInfo> {
    for ancestor in ancestors {
        let role = role(ancestor);
        if programs.contains(&program_name(&ancestor.name).as_str())
            || role == Role::Interpreter
                && script(ancestor.process).is_some_and(|it| is_script_of(&it, programs))
        {
            return Some(ancestor);
        }
        if role == Role::Other {
            break;
        }
    }
    caller(hook, ancestors)
        .filter(|it| role(it) != Role::Interpreter || !is_young(it.process, hook.process))
}

/// Whether `script` has the name of one of `programs`, or is in an npm package of such a name.
fn is_script_of(script: &str, programs: &[&str]) -> bool {
    let package = script.rsplit_once("node_modules").map_or("", |(_, inside)| inside);
    let names = package.split(['/', '\\']).take(3).chain([script.trim_end_matches(".js")]);
    names.map(program_name).any(|name| programs.contains(&name.as_str()))
}

fn script(interpreter: Process) -> Option<String> {
    let arguments = system::arguments(interpreter.pid);
    let is_script = |pair: &&[String]| {
        !pair[1].starts_with('-') && !["-o", "--rcfile", "--init-file"].contains(&&*pair[0])
    };
    let pair = arguments.windows(2).find(is_script).filter(|_| !has_inline_command(&arguments))?;
    Some(pair[1].clone())
}

/// As in `sh -c`, `bash -lc`, `cmd /d /c` and `pwsh -Command`.
fn has_inline_command(arguments: &[String]) -> bool {
    let is_option =
        |word: &&String| word.starts_with('-') || word.starts_with('/') && word.len() == 2;
    let mut options = arguments.iter().skip(1).take_while(is_option).map(|it| it.to_lowercase());
    options.any(|it| it == "-command" || it.len() <= 4 && it.ends_with('c'))
}

/// Age counts up to the descendant's start, so the answer is the same whenever it is asked.
fn is_young(process: Process, descendant: Process) -> bool {
    descendant.started.saturating_sub(process.started) <= LAUNCH_SECONDS * system::TICKS_PER_SECOND
}

fn role(entry: &ProcessInfo) -> Role {
    let of = |name: &str| {
        let name = program_name(name);
        let lists =
            [(WRAPPERS, Role::Wrapper), (SHELLS, Role::Shell), (INTERPRETERS, Role::Interpreter)];
        lists.into_iter().find(|(list, _)| list.split(' ').any(|it| it == name)).map(|it| it.1)
    };
    // A script goes by its own name; its executable is what runs it.
    let of_executable = || of(&system::executable(entry.process.pid)?.to_string_lossy());
    of(&entry.name).or_else(of_executable).unwrap_or(Role::Other)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The agent of Claude Code's hook, among ancestors given by name and age in seconds.
    fn agent(ancestors: &[(&str, u64)]) -> Option<String> {
        let entry = |&(name, age): &(&str, u64)| ProcessInfo {
            process: Process { pid: u32::MAX, started: (999 - age) * system::TICKS_PER_SECOND },
            parent: None,
            name: name.to_owned(),
            tty: None,
        };
        let ancestors: Vec<ProcessInfo> = ancestors.iter().map(entry).collect();
        hook_agent(&entry(&("deskpoke", 0)), &ancestors, &["claude"]).map(|it| it.name.clone())
    }

    /// The names from the first process up. A row is an id, the parent's, a name and a start.
    fn walk(rows: &[(u32, u32, &str, u64)], console: &[u32]) -> Vec<String> {
        // No real process has such an id.
        let id = |pid| u32::MAX - pid;
        let entry = |wanted| {
            let &(pid, parent, name, started) = rows.iter().find(|row| id(row.0) == wanted)?;
            let process = Process { pid: id(pid), started };
            Some(ProcessInfo { process, parent: Some(id(parent)), name: name.into(), tty: None })
        };
        let console = Vec::from_iter(console.iter().filter_map(|pid| entry(id(*pid))));
        let found = past_dead_parents(lineage(id(rows[0].0), &entry).collect(), &console, &entry);
        found.into_iter().map(|entry| entry.name).collect()
    }

    #[test]
    fn the_walk_passes_a_login_of_unknown_age_but_not_a_reused_id() {
        let rows = [(1, 2, "zsh", 50), (2, 3, "login", 0), (3, 4, "Terminal", 40), (4, 5, "x", 60)];
        assert_eq!(walk(&rows, &[]), ["zsh", "login", "Terminal"]);
    }

    #[test]
    fn under_git_bash_the_walk_goes_on_from_the_older_shell_on_the_console() {
        let rows = [
            (1, 2, "deskpoke.exe", 91),
            (2, 3, "sh.exe", 91),
            (4, 5, "bash.exe", 90),
            (5, 6, "claude.exe", 20),
            (7, 5, "cmd.exe", 95),
            (8, 9, "pwsh.exe", 10),
        ];
        let names = ["deskpoke.exe", "sh.exe", "bash.exe", "claude.exe"];
        assert_eq!(walk(&rows, &[1, 2, 4, 7, 8]), names);
        assert_eq!(walk(&rows, &[1, 2, 7]), names[..2]);
    }

    #[test]
    fn the_terminals_shell_is_found_past_launchers_but_not_past_the_terminal() {
        let shell = |names: &str| {
            let entries = names.split(' ').map(|name| ProcessInfo::example(u32::MAX, name, ""));
            outermost_shell(entries).map(|it| it.name)
        };
        assert_eq!(shell("node.exe cmd.exe pwsh.exe Code.exe bash.exe").unwrap(), "pwsh.exe");
        assert_eq!(shell("mise.exe nu.exe WindowsTerminal.exe").unwrap(), "nu.exe");
        assert_eq!(shell("Code.exe explorer.exe"), None);
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_above_a_dead_one_does_not_stand_for_the_terminal() {
        use std::process::{Command, Stdio};
        let mut child = Command::new("sh").stdin(Stdio::piped()).spawn().unwrap();
        let living = Process::with_id(child.id()).unwrap();
        let [agent, dead] = [1, 2].map(|started| Process { pid: u32::MAX, started });
        let shell = |processes: &[Process]| {
            Ancestry { processes: processes.to_vec(), agent: Some(agent) }.shell()
        };
        assert_eq!([shell(&[agent, living]), shell(&[agent, dead, living])], [Some(living), None]);
        child.wait().unwrap();
    }

    #[test]
    fn a_shell_is_passed_over_only_while_it_is_young_and_a_wrapper_always() {
        assert_eq!(agent(&[("bash", 10), ("PowerShell.EXE", 10), ("aider", 10)]).unwrap(), "aider");
        assert_eq!(agent(&[("bash", 11), ("xterm", 11)]).unwrap(), "bash");
        assert_eq!(agent(&[("flock", 60), ("aider", 99)]).unwrap(), "aider");
    }

    #[test]
    fn the_named_agent_is_found_behind_scripts_of_any_age_but_not_behind_another_program() {
        assert_eq!(agent(&[("python3", 60), ("sh", 60), ("claude", 61)]).unwrap(), "claude");
        assert_eq!(agent(&[("aider", 0), ("sh", 0), ("claude", 99)]).unwrap(), "aider");
    }

    #[test]
    fn an_agents_script_is_known_by_its_name_or_its_package() {
        let is_qwen = |script| is_script_of(script, &["qwen", "qwen-code"]);
        assert!(
            is_qwen("/usr/bin/qwen")
                && is_qwen("/a/node_modules/@qwen-code/qwen-code/cli-entry.js")
        );
        assert!(
            !is_qwen("/home/me/qwen/wrapper.js") && !is_qwen("/a/node_modules/x/lib/qwen/hook.js")
        );
    }

    #[test]
    fn a_script_of_another_name_is_the_agent_only_once_it_is_old() {
        assert_eq!(agent(&[("node", 10), ("bash", 99)]), None);
        assert_eq!(agent(&[("node", 11), ("bash", 99)]).unwrap(), "node");
    }
}
