//! A host with a home folder of its own and no desktop, and the ways to reach it.

use std::fs;
use std::net::TcpStream;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{Home, Process, Run, free_port, run, run_with_input, wait_for, wait_until};

pub struct FarHost {
    /// Runs a program there.
    pub command: Vec<String>,
    _sshd: Option<Process>,
    home: Home,
}

impl FarHost {
    /// Reached by a script, which fails while there is a file `down` in the host's home.
    pub fn new() -> Self {
        let home = Home::new();
        let (path, bus) = (home.path().display(), home.dead_bus_address());
        let script = format!(
            "cd '{path}'; [ -e down ] && echo 'No route to host' >&2 && exit 255\n\
             exec env -i PATH=\"$PATH\" HOME='{path}' DBUS_SESSION_BUS_ADDRESS={bus} \"$@\""
        );
        let script = home.write_script(home.scratch("enter"), &script);
        Self { command: vec![script.display().to_string()], _sshd: None, home }
    }

    /// Reached through a real OpenSSH server on loopback. `more` goes first into its config.
    pub fn with_sshd(more: &str) -> Self {
        let home = Home::new();
        let [host_key, key] = ["host-key", "key"].map(|name| home.scratch(name));
        for file in [&host_key, &key] {
            run(home.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(file))
                .ok();
        }
        // As root, sshd insists on this folder, which its service would have made.
        let _ = fs::create_dir("/run/sshd");
        let port = free_port();
        let (host_key, key, far_home) = (host_key.display(), key.display(), home.path().display());
        let config = format!(
            "{more}\nListenAddress 127.0.0.1:{port}\nHostKey {host_key}\nAuthorizedKeysFile {key}.pub\n\
             StrictModes no\nUsePAM no\nPidFile none\nPermitUserRC no\nPasswordAuthentication no\n\
             SetEnv HOME={far_home} DBUS_SESSION_BUS_ADDRESS={}\n",
            home.dead_bus_address(),
        );
        let config = home.write(home.scratch("sshd_config"), config);
        let sshd = home.spawn(home.command("/usr/sbin/sshd").args(["-D", "-e", "-f"]).arg(config));
        wait_until("sshd", || TcpStream::connect(("127.0.0.1", port)).is_ok());

        let public = fs::read_to_string(format!("{host_key}.pub")).unwrap();
        let known = home.write(home.scratch("known_hosts"), format!("[127.0.0.1]:{port} {public}"));
        let config = format!(
            "Host box\nHostName 127.0.0.1\nPort {port}\nIdentityFile {key}\nIdentitiesOnly yes\n\
             UserKnownHostsFile {}\nLogLevel ERROR\n",
            known.display()
        );
        let config = home.write(home.scratch("ssh_config"), config).display().to_string();
        Self {
            command: ["ssh", "-F", &config, "box"].map(Into::into).into(),
            _sshd: Some(sshd),
            home,
        }
    }

    /// The host's command, as the person would run it.
    pub fn login(&self) -> Command {
        let mut command = self.home.command(&self.command[0]);
        command.args(&self.command[1..]);
        command
    }

    /// Runs `remote add box` on `desktop`.
    pub fn add_to(&self, desktop: &Home, flags: &[&str]) -> Run {
        let command = Vec::from_iter(self.command.iter().map(String::as_str));
        desktop.cli(&[&["remote", "add", "box"], flags, &["--"], &command].concat())
    }

    pub fn program(&self) -> PathBuf {
        self.path().join(".local/bin/deskpoke")
    }

    /// Runs the host's own copy of the program.
    pub fn deskpoke(&self, words: &[&str]) -> Run {
        run(self.home.command(self.program()).args(words))
    }

    /// The test program stands for the agent's process.
    #[track_caller]
    pub fn tell(&self, event: &Value) {
        let mut hook = self.home.command(self.program());
        assert_eq!(run_with_input(hook.args(["hook", "claude-code"]), event.to_string()).ok(), "");
    }

    /// The ids of this host's processes `deskpoke monitor ROLE`.
    pub fn monitors(&self, role: &str) -> Vec<u32> {
        let (home, words) =
            (format!("HOME={}\0", self.path().display()), format!("\0monitor\0{role}"));
        let has = |pid, file, part: &str| {
            fs::read(format!("/proc/{pid}/{file}"))
                .is_ok_and(|it| String::from_utf8_lossy(&it).contains(part))
        };
        let pids = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|it| it.file_name().to_str()?.parse().ok());
        pids.filter(|pid| has(*pid, "cmdline", &words) && has(*pid, "environ", &home)).collect()
    }

    pub fn signal(&self, role: &str, signal: Signal) {
        let pid = wait_for(role, || self.monitors(role).pop());
        let _ = kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), signal);
    }

    /// Ends the link, and keeps it down.
    pub fn cut(&self) {
        self.write("down", "");
        self.signal("relay", Signal::KILL);
    }

    pub fn reconnect(&self, desktop: &Home) {
        let _ = fs::remove_file(self.path().join("down"));
        // A change to the config makes the app try at once.
        wait_until("the link", || {
            desktop.write_config(desktop.config());
            link(desktop)["connected"] == true && !self.monitors("relay").is_empty()
        });
    }
}

/// The one link of `remote list --json`.
pub fn link(desktop: &Home) -> Value {
    desktop.cli(&["remote", "list", "--json"]).json()[0].take()
}

impl Deref for FarHost {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

/// A monitor leaves the process that starts it, so nothing else would end it.
impl Drop for FarHost {
    fn drop(&mut self) {
        for pid in self.monitors("") {
            let _ = kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), Signal::KILL);
        }
    }
}
