//! A host that cannot be added: the error names the cause and the way out, and nothing is left.

use std::fs;

use super::FarHost;
use crate::harness::{BRIDGE, Home, assert_contains, names_in, wait_until, wait_until_equal};

#[track_caller]
fn assert_refused(host: &FarHost, flags: &[&str], words: &[&str]) {
    let desktop = Home::new();
    let error = host.add_to(&desktop, flags).failed(1);
    words.iter().for_each(|words| assert_contains(&error, words));
    assert!(!desktop.config_file().exists());
    for folder in [".local/bin", ".local/state"] {
        assert_eq!(names_in(host.path().join(folder)), [""; 0], "{error}");
    }
}

#[test]
fn ssh_never_prompts_for_a_host_key_or_a_password() {
    let host = FarHost::with_sshd("PubkeyAuthentication no\nPasswordAuthentication yes");
    assert_refused(&host, &[], &["wants a password", "ssh-copy-id"]);

    let (known, other) =
        (host.scratch("known_hosts"), fs::read_to_string(host.scratch("key.pub")).unwrap());
    let name = host.read(&known).split(' ').next().unwrap().to_owned();
    host.write(&known, format!("{name} {other}"));
    assert_refused(&host, &[], &["host key of box has changed"]);
    host.write(&known, "");
    assert_refused(&host, &[], &["host key of box is not known", "Run `ssh -F "]);
}

#[test]
fn a_login_shell_that_is_not_posix_is_no_obstacle_but_a_host_with_no_sh_is() {
    let python = "import os, sys; os.execvp(os.environ['SSH_ORIGINAL_COMMAND'], ['sh'])";
    let host = FarHost::with_sshd(&format!("ForceCommand python3 -c \"{python}\""));
    host.add_to(&Home::new(), &[]).ok();

    let host = FarHost::with_sshd("ForceCommand PATH=/nowhere; $SSH_ORIGINAL_COMMAND");
    assert_refused(&host, &[], &["box has no `sh`", "DESKPOKE_SOCKET"]);
    let host = FarHost::with_sshd("ForceCommand echo This account is currently not available.");
    assert_refused(&host, &[], &["This account is currently not available", "gives a shell"]);
}

#[test]
fn another_cpu_needs_a_program_that_runs_there() {
    let mut host = FarHost::new();
    let uname = host.write_script(host.scratch("other/uname"), "echo Linux riscv64");
    host.command.extend([
        "env".into(),
        format!("PATH={}:/usr/bin:/bin", uname.parent().unwrap().display()),
    ]);
    assert_refused(&host, &[], &["runs Linux riscv64", "--bridge"]);

    let foreign =
        host.write(host.scratch("foreign"), b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\xf3\0");
    assert_refused(
        &host,
        &["--bridge", foreign.to_str().unwrap()],
        &["does not run on box", "--bridge"],
    );
    assert_refused(&host, &["--bridge", "missing"], &["missing could not be read"]);
}

#[test]
fn a_read_only_home_and_a_full_disk_are_named() {
    for (options, words) in [
        ("ro", ["Read-only file system", "writable"]),
        ("size=256k", ["disk is full", "Make room"]),
    ] {
        let mut host = FarHost::new();
        // The mount goes with the command, so the command itself must list what is left in it.
        let left = host.scratch("left").display().to_string();
        let script = format!(
            r#"mount -t tmpfs -o {options} tmpfs "$HOME"; "$0"; code=$?; find "$HOME" -type f > {left}; exit $code"#
        );
        host.command
            .extend(["unshare", "--map-root-user", "--mount", "sh", "-c", &script].map(Into::into));
        assert_refused(&host, &[], &words);
        assert_eq!(host.read(left), "");
    }
}

#[test]
fn a_setup_that_fails_for_one_agent_is_undone_for_all() {
    let host = FarHost::new();
    host.write(".claude/settings.json", "{}\n");
    host.write(".gemini/settings.json", "{ broken");
    assert_refused(&host, &[], &["Setup failed on box", ".gemini/settings.json"]);
    assert_eq!(host.read(".claude/settings.json"), "{}\n");
}

#[test]
fn a_name_that_ssh_would_take_for_an_option_is_refused_and_a_dry_run_changes_nothing() {
    let (host, desktop) = (FarHost::new(), Home::new());
    desktop.write_config("remotes: [{name: -oProxyCommand=x}]");
    assert_contains(&desktop.cli(&["doctor"]).stdout, "cannot name a host");
    desktop.write_config("# Mine\n");

    assert_contains(&host.add_to(&desktop, &["--dry-run"]).ok(), "Dry run: would");
    assert_eq!((desktop.config(), host.program().exists()), ("# Mine\n".into(), false));
}

#[test]
fn ctrl_c_during_setup_and_a_config_that_cannot_be_written_leave_the_host_as_it_was() {
    let (host, desktop) = (FarHost::new(), Home::new());
    host.write_script(host.program(), "echo mine");
    let slow = host
        .write_script(host.scratch("slow"), r#"[ "$1" != setup ] || { touch began; sleep 600; }"#);
    let mut add = desktop.command(BRIDGE);
    add.args(["remote", "add", "box", "--bridge"]).arg(slow).arg("--").args(&host.command);
    let mut add = desktop.spawn(&mut add);
    wait_until("setup", || host.path().join("began").exists());

    add.terminate();

    let programs = || names_in(host.program().parent().unwrap());
    wait_until_equal(
        || (programs(), host.deskpoke(&[]).stdout),
        (vec!["deskpoke".into()], "mine\n".into()),
    );

    let (host, desktop) = (FarHost::new(), Home::new());
    host.write(".claude/settings.json", "{}\n");
    desktop.write_config("remotes: &none []\nattention: {ignore: *none}");
    assert_contains(&host.add_to(&desktop, &[]).failed(1), "Edit the file");
    assert_eq!(
        (host.program().exists(), host.read(".claude/settings.json")),
        (false, "{}\n".into())
    );
}

#[test]
fn this_machine_and_a_name_that_is_taken_are_refused() {
    let (host, desktop) = (FarHost::new(), Home::new());
    assert_contains(
        &desktop.cli(&["remote", "add", "me", "--", "env"]).failed(1),
        "is this machine",
    );
    desktop.write_config("remotes: [{name: box}]");
    assert_contains(&host.add_to(&desktop, &[]).failed(1), "linked by another command");
}
