//! Who makes a call: as a bridge, hook or command tells it, and as the app takes it.

use std::ffi::OsString;
use std::path::Path;

use crate::agents;
use crate::model::{
    AgentEvent, Ancestry, Caller, CallerInfo, Kind, Location, Masked, Origin, Process,
    RemoteCaller, SocketKind, TerminalHints,
};
use crate::os::{git, host};
use crate::util::text;

const NAME_LIMIT: usize = 60;
const ANCESTORS_LIMIT: usize = 24;

impl CallerInfo {
    /// Without its origin, which can change from call to call.
    pub fn bridge() -> Self {
        let process = Process::current();
        let session =
            bridge_session(process.unwrap_or(Process { pid: std::process::id(), started: 0 }));
        Self { kind: Kind::Bridge, session, location: here(), process, ..Self::default() }
    }

    pub fn command_line(folder: &Path) -> Self {
        Self {
            kind: Kind::CommandLine,
            session: folder.display().to_string(),
            origin: Origin::of("Command line", folder),
            location: here(),
            ..Self::default()
        }
    }

    /// Also completes `event` with what only the hook's process can tell.
    pub fn hook(event: &mut AgentEvent, working_folder: &Path) -> Self {
        let programs = programs_of(&agents::label_for(&event.client));
        let ancestry = Ancestry::of_hook(std::process::id(), &programs);
        agents::inspect(event, &ancestry);
        let folder = event.folder.as_deref().map_or(working_folder, Path::new);
        let origin = Origin::of(&event.client, folder);
        let process = ancestry.agent;
        let session = match event.session.as_str() {
            "" => {
                format!("{} {} {}", event.client, process.map_or(0, |it| it.pid), folder.display())
            }
            id => format!("{} {id}", event.client),
        };
        let mut location = Location { hints: TerminalHints::here(), ancestry };
        location.hints.conversation = (!event.session.is_empty()).then(|| session.clone());
        Self { kind: Kind::Hook, session, origin, location, process, hook_session: None }
    }

    /// What a hook of that session would say, for an agent that was found running.
    pub fn found(client: &str, session: &str, folder: &Path, agent: Process) -> Self {
        let (session, origin) = (format!("{client} {session}"), Origin::of(client, folder));
        let (mut location, process) = (Location::of(agent), Some(agent));
        location.hints.conversation = Some(session.clone());
        Self { kind: Kind::Hook, session, origin, location, process, hook_session: None }
    }

    /// For `deskpoke report`. A session with an id of its own outlasts the process that reports.
    pub fn reporter(agent: Option<String>, session: Option<String>, folder: &Path) -> Self {
        let mut ancestry = Ancestry::of_script(std::process::id());
        let caller = ancestry.agent;
        let (program, is_prompt) = caller.and_then(Process::script_name).unwrap_or_default();
        // The agents that a person later starts in that shell are not part of its session.
        ancestry.agent = caller.filter(|_| !is_prompt && session.is_none());
        let process = caller.filter(|_| session.is_none());
        let Process { pid, started } = caller.unwrap_or(Process { pid: 0, started: 0 });
        let id = session.unwrap_or(format!("{pid} {started}"));
        let session = format!("report {}: {id}", agent.as_deref().unwrap_or_default());
        let origin = Origin::of(&agent.unwrap_or(program), folder);
        let location = Location { hints: TerminalHints::here(), ancestry };
        Self { kind: Kind::Hook, session, origin, location, process, hook_session: None }
    }

    /// For `deskpoke run`. Each run of a command in a folder is the same session.
    pub fn run(name: &str, command: &[OsString], folder: &Path) -> Self {
        // The command may hold a credential, so only its hash is sent.
        let id = text::fingerprint(format!("{folder:?} {command:?}"));
        let reporter = Self::reporter(Some(name.into()), Some(String::new()), folder);
        Self { session: format!("run {id:016x}"), ..reporter }
    }

    /// The process ids that a sandboxed caller gives mean nothing outside its PID namespace, so
    /// they are read anew from `peer_pid`, which the socket gives.
    pub fn sent_by(mut self, peer_pid: Option<u32>, socket_kind: SocketKind) -> Self {
        let is_local = socket_kind == SocketKind::Local && self.origin.host == Some(host::name());
        let peer = peer_pid.filter(|_| is_local).and_then(Process::with_id);
        let Some(peer) = peer.filter(|peer| peer.has_own_pid_namespace()) else { return self };
        let ancestry = match self.kind {
            Kind::Hook => Ancestry::of_hook(peer.pid, &programs_of(&self.origin.agent)),
            Kind::Bridge | Kind::CommandLine => Ancestry::of(peer.pid),
        };
        match self.kind {
            Kind::Bridge => (self.process, self.session) = (Some(peer), bridge_session(peer)),
            Kind::Hook => {
                // A session with no id of its own goes by its agent's.
                let id = |agent: Option<Process>| format!(" {} ", agent.map_or(0, |it| it.pid));
                self.session = self.session.replacen(&id(self.process), &id(ancestry.agent), 1);
                self.process = ancestry.agent;
            }
            Kind::CommandLine => {}
        }
        self.location.ancestry = ancestry;
        self
    }

    pub fn validate(self, socket_kind: SocketKind) -> Caller {
        let Self { kind, session, origin, location, process, hook_session } = self;
        let host = origin.host.as_deref().map(short_name).filter(|host| !host.is_empty());
        let host = match socket_kind {
            SocketKind::Remote => Some(host.unwrap_or("another host".into())),
            SocketKind::Local => host.filter(|host| *host != short_name(&host::name())),
        };
        let (id, hook_id) = (text::fingerprint(session), hook_session.map(text::fingerprint));
        let process = process.filter(|process| host.is_none() && process.is_alive());
        Caller { process, ..RemoteCaller { kind, id, hook_id, origin, location }.on(host) }
    }
}

impl RemoteCaller {
    /// `host` is `None` for this machine.
    pub fn on(self, host: Option<String>) -> Caller {
        let Self { kind, id, hook_id, origin, mut location } = self;
        location.ancestry.processes.truncate(ANCESTORS_LIMIT);
        let agent = short_name(&origin.agent);
        Caller {
            key: key(kind, host.as_deref(), id),
            hook_key: hook_id.map(|id| key(Kind::Hook, host.as_deref(), id)),
            kind,
            process: None,
            location: if host.is_some() { location.opaque() } else { location },
            origin: Origin {
                agent: if agent.is_empty() { "Agent".into() } else { agent },
                project: short_name(&origin.project),
                branch: origin.branch.as_deref().map(short_name),
                host,
            },
        }
    }
}

impl Caller {
    /// The part of its key that is the same on its own host and on the desktop.
    pub fn id(&self) -> u64 {
        id_in(&self.key)
    }

    pub fn for_desktop(&self) -> RemoteCaller {
        RemoteCaller {
            kind: self.kind,
            id: self.id(),
            hook_id: self.hook_key.as_deref().map(id_in),
            origin: self.origin.clone(),
            location: self.location.clone().opaque(),
        }
    }
}

/// Keys are stored, so their spelling must not follow a rename.
pub fn key(kind: Kind, host: Option<&str>, id: u64) -> String {
    let kind = match kind {
        Kind::Bridge => "Bridge",
        Kind::Hook => "Hook",
        Kind::CommandLine => "CommandLine",
    };
    format!("{kind}@{}/{id:016x}", host.unwrap_or_default())
}

fn id_in(key: &str) -> u64 {
    u64::from_str_radix(key.rsplit('/').next().unwrap_or_default(), 16).unwrap_or_default()
}

pub fn short_name(name: &str) -> String {
    Masked::line(name, NAME_LIMIT).to_string()
}

impl Origin {
    /// `client`, at work in `folder` on this machine.
    pub fn of(client: &str, folder: &Path) -> Self {
        // An agent under WSL names its folders in the other system's way.
        let path = folder.to_string_lossy();
        let project =
            path.rsplit(['/', '\\']).find(|part| !part.is_empty() && !part.ends_with(':'));
        Self {
            agent: agents::label_for(client),
            project: project.unwrap_or_default().to_owned(),
            branch: git::branch(folder),
            host: Some(host::name()),
        }
    }
}

fn here() -> Location {
    Location { hints: TerminalHints::here(), ancestry: Ancestry::of(std::process::id()) }
}

fn bridge_session(bridge: Process) -> String {
    format!("{} {}", bridge.pid, bridge.started)
}

/// What the process of the agent with this label may be called.
fn programs_of(label: &str) -> Vec<&'static str> {
    let agents = agents::AGENTS.iter().filter(|agent| agent.label == label);
    agents
        .flat_map(|agent| {
            agent.program.into_iter().chain([agent.id]).chain(agent.aliases.iter().copied())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_caller_is_named_by_host_kept_apart_and_never_probed() {
        let caller = CallerInfo {
            origin: Origin::of("codex", Path::new("/srv/shop")),
            ..CallerInfo::bridge()
        };
        let (local, remote) =
            (caller.clone().validate(SocketKind::Local), caller.validate(SocketKind::Remote));
        assert_eq!((&local.origin.host, local.process), (&None, Process::current()));
        assert_eq!((&remote.origin.host, remote.process), (&Some(host::name()), None));
        assert_eq!(remote.local_location(), None);
        assert_ne!(local.key, remote.key);
    }

    #[test]
    fn a_callers_names_become_one_short_line_each() {
        let origin =
            Origin { agent: "a\nb\0".into(), project: "p".repeat(9999), ..Origin::default() };
        let origin =
            CallerInfo { origin, ..CallerInfo::default() }.validate(SocketKind::Local).origin;
        assert_eq!((origin.agent.as_str(), origin.project.chars().count()), ("a b", NAME_LIMIT));
    }
}
