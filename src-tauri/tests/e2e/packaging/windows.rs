//! The .msi and the programs in it, under Wine.

use std::process::Command;
use std::{fs, thread};

use serde_json::{Value, json};

use super::wine::{APP, BRIDGE, CONFIG, DELIVER_TO_FILE, FOLDER, PROFILE, PROJECT, Wine};
use super::{VERSION, finish, package};
use crate::harness::{
    Client, assert_contains, events, in_repository, run, run_with_input, wait_until,
    wait_until_equal,
};

/// Windows would put it in `C:\ProgramData`.
const SHORTCUT: &str =
    r"C:\users\person\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\Deskpoke.lnk";
const ENVIRONMENT: &str = r"HKLM\System\CurrentControlSet\Control\Session Manager\Environment";
const PROGRAMS: &str = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall";

fn client(wine: &Wine) -> Client {
    Client::connect(&wine.desktop, wine.command(BRIDGE).arg("mcp"))
}

fn report(wine: &Wine, event: &Value) {
    let with_bom = format!("\u{feff}{event}\r\n");
    assert_eq!(
        run_with_input(wine.command(BRIDGE).args(["hook", "claude-code"]), with_bom).ok(),
        ""
    );
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_the_msi_installs_upgrades_and_goes_leaving_only_the_settings() {
    let (wine, msi) = (Wine::new(), package(".msi"));
    let path_before = wine.registry(ENVIRONMENT);
    let older = wine.desktop.scratch("older.msi");
    let mut make_older = Command::new(in_repository("scripts/lib/package/make-older-msi"));
    finish(make_older.current_dir(in_repository("")).args([&msi, &older]));
    let are_older =
        || [APP, BRIDGE].map(|it| fs::read(wine.path(it)).unwrap().ends_with(b"older\n"));
    assert!(wine.msiexec("/i", &older));
    assert_eq!(are_older(), [true; 2]);
    wine.write_config("notification: {mute: true}");

    assert!(wine.msiexec("/i", &msi));
    assert!(!wine.msiexec("/i", &older), "a downgrade is refused");
    assert_eq!(are_older(), [false; 2]);
    assert_eq!(wine.registry(PROGRAMS).matches("REG_SZ    Deskpoke\r").count(), 1);
    assert_eq!(wine.registry(ENVIRONMENT).matches(FOLDER).count(), 1);
    assert_contains(&wine.cli(&["--version"]).ok(), VERSION);
    assert_eq!(wine.status()["muted"], true);
    assert!(wine.path(SHORTCUT).exists());
    assert_contains(&wine.read(&format!(r"{FOLDER}\THIRD-PARTY.txt")), "\nwindows-sys v");
    for (program, subsystem) in [(APP, "(Windows GUI)"), (BRIDGE, "(Windows CUI)")] {
        let mut headers = Command::new("x86_64-w64-mingw32-objdump");
        assert_contains(&finish(headers.arg("-p").arg(wine.path(program))), subsystem);
    }

    assert!(wine.msiexec("/x", &msi));
    assert!(!wine.path(FOLDER).exists() && !wine.path(SHORTCUT).exists());
    assert!(!wine.registry(PROGRAMS).contains("Deskpoke"));
    // Wine leaves the separator behind.
    assert_eq!(wine.registry(ENVIRONMENT).replace(';', ""), path_before.replace(';', ""));
    assert_contains(&wine.read(&format!(r"{PROFILE}\{CONFIG}")), "mute");
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_the_windows_bridge_serves_the_tools_with_no_app() {
    let wine = Wine::installed();
    let mut agent = client(&wine);
    assert_eq!(agent.tools().len(), 11);
    // A toast that Wine cannot show is no success.
    agent.poke("Unseen").error();
    wine.cli(&["doctor"]).failed(1);
    assert_eq!(wine.status()["config"], format!(r"{PROFILE}\{CONFIG}"));
    wine.write_config("\u{feff}notification:\r\n  dry_run: yes\r\n");
    assert_contains(&agent.poke("Grüße").dry_run(), "Grüße");

    wine.write_config(DELIVER_TO_FILE);
    agent.poke("Built & tested").shown();
    report(&wine, &events::asks("one", "cargo publish"));
    let banners = || wine.read(r"C:\banners.txt");
    assert_contains(&banners(), "Built & tested");
    // A command goes on after the hook has returned.
    crate::harness::wait_until("the hook's banner", || banners().contains("cargo publish"));

    for name in ["plan.txt", "plan (2).txt"] {
        let file = format!(r"{PROFILE}\Desktop\{name}");
        let arguments = json!({"filename": "plan.txt", "content": "Grüße"});
        assert_contains(&agent.call("haunt_desktop", arguments).ok(), &file);
        assert_eq!(wine.read(&file), "Grüße");
    }
    agent.call("create_note", json!({"title": "Why: a/b?", "content": "Because"})).ok();
    assert_contains(&wine.cli(&["notes", "get", "Why: a/b?"]).ok(), "Because");

    let mut agents = [agent, client(&wine), client(&wine)];
    thread::scope(|scope| {
        for (number, agent) in agents.iter_mut().enumerate() {
            scope.spawn(move || {
                for key in (0..20).map(|key| format!("{number}-{key}")) {
                    agent
                        .call("manage_memory", json!({"action": "write", "key": key, "value": 1}))
                        .ok();
                }
            });
        }
    });
    let memory = wine.read(&format!(r"{PROJECT}\clippy_memory.json"));
    assert_eq!(serde_json::from_str::<Value>(&memory).unwrap().as_object().unwrap().len(), 60);
    let listing = agents[0].call("read_project_context", json!({})).ok();
    let listing: Value = serde_json::from_str(&listing).unwrap();
    assert_eq!((&listing["path"], &listing["total"]), (&json!(PROJECT), &json!(1)));
    assert!(agents[0].close().success());
}

#[test]
#[ignore = "needs Wine and the portable zip"]
fn slow_the_portable_zip_has_both_programs_and_registers_its_name_for_toasts() {
    const APP_IDS: &str = r"HKCU\Software\Classes\AppUserModelId";
    let wine = Wine::new();
    finish(Command::new("unzip").arg(package("_portable.zip")).arg("-d").arg(wine.path(FOLDER)));
    let _app = wine.start_app();
    assert!(!wine.registry(APP_IDS).contains("Deskpoke"));

    // Wine cannot show the toast, which comes after the name.
    client(&wine).poke("Unseen").error();

    assert_contains(&wine.registry(APP_IDS), "DisplayName    REG_SZ    Deskpoke");
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_setup_on_windows_writes_hooks_that_need_no_quotes_and_no_powershell() {
    let wine = Wine::installed();
    wine.write_config(DELIVER_TO_FILE);
    // As an earlier release wrote it.
    let quoted = r#"C:/"Program Files"/Deskpoke/deskpoke.exe hook claude-code"#;
    let earlier = json!({"hooks": {"PermissionRequest": [{"hooks": [{"command": quoted}]}]}});
    wine.write(&format!(r"{PROFILE}\.claude\settings.json"), earlier.to_string());
    wine.cli(&["setup", "claude-code", "claude-desktop", "cline"]).ok();
    let settings = |path| serde_json::from_str::<Value>(&wine.read(&format!(r"{PROFILE}\{path}")));
    let servers = settings(r"AppData\Roaming\Claude\claude_desktop_config.json").unwrap();
    assert_eq!(servers["mcpServers"]["deskpoke"]["command"], BRIDGE);

    let hooks = settings(r".claude\settings.json").unwrap();
    let hook = hooks["hooks"]["PermissionRequest"][0]["hooks"][0]["command"].as_str().unwrap();
    assert_eq!(hooks["hooks"]["PermissionRequest"].as_array().unwrap().len(), 1);
    assert!(!hook.contains('"'), "{hook}");
    let event = events::asks("one", "git push").to_string();
    assert_eq!(run_with_input(wine.command("cmd").args(["/c", hook]), event).ok(), "");
    // A command goes on after the hook has returned.
    wait_until("the banner", || wine.read(r"C:\banners.txt").contains("git push"));

    // Cline runs the words of a script's first line, and then its path.
    let script = format!(r"{PROFILE}\.cline\hooks\TaskError.ps1");
    let text = wine.read(&script);
    let words = Vec::from_iter(text.lines().next().unwrap()[2..].split(' '));
    let event = json!({"hookName": "agent_error", "taskId": "t", "error": {"message": "No model"}});
    run_with_input(wine.command(words[0]).args(&words[1..]).arg(script), event.to_string()).ok();
    wait_until("Cline's banner", || wine.read(r"C:\banners.txt").contains("No model"));

    wine.cli(&["setup", "--remove", "claude-code"]).ok();
    assert!(!wine.read(&format!(r"{PROFILE}\.claude\settings.json")).contains("deskpoke"));
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_the_windows_app_serves_agents_over_its_pipe_across_a_restart() {
    let wine = Wine::installed();
    wine.write_config(DELIVER_TO_FILE);
    let waiting = || wine.status()["waiting"].as_array().unwrap().len();
    let (mut app, mut agent) = (wine.start_app(), client(&wine));
    assert_contains(wine.status()["socket"].as_str().unwrap(), r"\\.\pipe\deskpoke-");
    assert_contains(&run(wine.command(APP).arg("--hidden")).failed(0), "already running");

    // Only the app keeps rows.
    agent.call("poke", json!({"message": "Which port?", "level": "warning"})).shown();
    assert_eq!(waiting(), 1);
    report(&wine, &events::asks("one", "git push"));
    wait_until_equal(waiting, 2);
    report(&wine, &events::ran("one", "git push"));
    wait_until_equal(waiting, 1);

    app.kill();
    wait_until("the app to go", || wine.status()["app"] == false);
    let _app = wine.start_app();
    agent.call("poke", json!({"message": "Which host?", "level": "warning"})).shown();
    assert_eq!(wine.status()["waiting"][0]["message"], "Which host?");
    agent.process.kill();
    wait_until_equal(waiting, 0);
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_a_program_that_outlives_the_windows_bridge_does_not_hold_its_pipes() {
    let wine = Wine::installed();
    // `settings` starts the app as a hook starts its sound. The reader is a Windows program, since
    // Wine does not pass this machine's pipes on as Windows would.
    let reader = r"C:\read-to-end.exe";
    wine.compile("read-to-end.c", reader, &[]);
    run(wine.command(reader).arg(format!("\"{BRIDGE}\" settings"))).ok();
    assert_eq!(wine.status()["app"], true);
}
