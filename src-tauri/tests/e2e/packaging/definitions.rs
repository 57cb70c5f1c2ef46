//! What the installers are made from, checked without building a program.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{MSI_FILES, VERSION, finish, make_msi};
use crate::harness::{assert_contains, in_repository, run};

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

fn config() -> Value {
    serde_json::from_str(&read("tauri.conf.json")).unwrap()
}

fn property_list(setting: &str) -> Value {
    let as_json =
        "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
    let path = in_repository(config()["bundle"]["macOS"][setting].as_str().unwrap());
    serde_json::from_str(&finish(Command::new("python3").args(["-c", as_json]).arg(path))).unwrap()
}

/// The real definition, compiled around stand-ins for the programs.
struct Msi {
    file: PathBuf,
    _folder: TempDir,
}

impl Msi {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in MSI_FILES {
            fs::write(folder.path().join(name), name).unwrap();
        }
        Self { file: make_msi(folder.path(), "1.2.3-beta.1"), _folder: folder }
    }

    /// The cells of the first row that has the cell `key`.
    #[track_caller]
    fn row(&self, table: &str, key: &str) -> Vec<String> {
        let text = finish(Command::new("msiinfo").arg("export").arg(&self.file).arg(table));
        let row = text.lines().skip(3).find(|row| row.split('\t').any(|cell| cell == key));
        row.unwrap_or_else(|| panic!("no {key} in {text}")).split('\t').map(Into::into).collect()
    }

    fn step(&self, action: &str) -> u32 {
        self.row("InstallExecuteSequence", action)[2].parse().unwrap()
    }
}

#[test]
fn the_bundler_takes_the_app_for_the_main_program() {
    let (manifest, app) = (read("Cargo.toml"), &config()["mainBinaryName"]);
    assert_contains(&manifest, &format!("default-run = {app}"));
    assert_contains(manifest.split("[[bin]]").nth(1).unwrap(), &format!("name = {app}"));
}

#[test]
fn the_third_party_licences_cover_what_is_linked_and_no_more() {
    let mut script = Command::new(in_repository("scripts/lib/package/third-party"));
    script.current_dir(in_repository(""));
    let text = finish(script.args(["x86_64-unknown-linux-gnu", "--no-default-features"]));
    let (list, texts) = text.split_once("=====").unwrap();
    for part in [list, texts] {
        assert_contains(part, "\ntokio v");
        assert!(!["\ntauri v", "\nproptest v", "\ndeskpoke"].iter().any(|it| part.contains(it)));
    }
    assert_contains(texts, "Tokio Contributors");
    // Some crates are published without their text.
    let names = list.split_once("\n\n").unwrap().1.lines().filter_map(|line| line.split_once(": "));
    for (name, _) in names.chain([("Rust's standard library", "")]) {
        assert!(texts.contains(&format!("\n{name}\n")), "{name} has no text");
    }
}

#[test]
fn each_channels_manifest_has_its_own_packages_address_and_checksum() {
    let (folder, msi) = (tempfile::tempdir().unwrap(), Msi::new());
    let out = folder.path().join("out");
    let mut script = Command::new(in_repository("scripts/channels"));
    script.arg("acme/deskpoke").args([folder.path(), &out]);
    assert_contains(&run(&mut script).failed(1), "scripts/package builds it");

    let packages = [
        ("deskpoke.rb", format!("Deskpoke_{VERSION}_universal.dmg")),
        ("deskpoke.json", format!("Deskpoke_{VERSION}_x64_portable.zip")),
        ("server.json", format!("deskpoke-{VERSION}.mcpb")),
        ("Deskpoke.Deskpoke.installer.yaml", format!("Deskpoke_{VERSION}_x64.msi")),
    ];
    for (_, package) in &packages {
        fs::write(folder.path().join(package), package).unwrap();
    }
    fs::copy(&msi.file, folder.path().join(&packages[3].1)).unwrap();
    finish(&mut script);

    let manifest = |name| fs::read_to_string(out.join(name)).unwrap();
    for (name, package) in &packages {
        let address = format!("https://github.com/acme/deskpoke/releases/download/v{VERSION}");
        assert_contains(&manifest(name), &format!("\"{address}/{package}\""));
        let sum = finish(Command::new("sha256sum").arg(folder.path().join(package)));
        assert_contains(&manifest(name), &format!("\"{}\"", &sum[..64]));
    }
    assert_contains(&manifest(&packages[3].0), &msi.row("Property", "ProductCode")[1]);
    for file in fs::read_dir(&out).unwrap().flatten() {
        assert!(!fs::read_to_string(file.path()).unwrap().contains('@'), "{file:?}");
    }
}

#[test]
fn the_launcher_entry_is_valid_and_is_the_one_that_banners_name() {
    let config = config();
    let entry = config["bundle"]["linux"]["deb"]["desktopTemplate"].as_str().unwrap();
    assert_eq!(finish(Command::new("desktop-file-validate").arg(in_repository(entry))), "");
    assert_contains(&read(entry), "\nExec=deskpoke-tray\n");
    // The bundler names the entry after the product.
    let hint = format!("\"desktop-entry\", {}", config["productName"]);
    assert_contains(&read("src-tauri/core/src/notifier/freedesktop/mod.rs"), &hint);
}

#[test]
fn the_mac_app_has_no_dock_icon_and_may_ask_to_control_notes() {
    let info = property_list("infoPlist");
    assert_eq!(info["LSUIElement"], true);
    assert_contains(info["NSAppleEventsUsageDescription"].as_str().unwrap(), "notes");
    let entitlements = json!({"com.apple.security.automation.apple-events": true});
    assert_eq!(property_list("entitlements"), entitlements);
}

#[test]
fn the_mac_app_is_signed_even_without_a_certificate() {
    let settings = &config()["bundle"]["macOS"];
    assert_eq!(settings["signingIdentity"], "-");
    assert_eq!(settings["hardenedRuntime"], true);
}

#[test]
fn the_start_menu_shortcut_is_the_one_that_toasts_need() {
    let (msi, id) = (Msi::new(), &config()["identifier"]);
    let shortcut = msi.row("Shortcut", "[INSTALLDIR]deskpoke-tray.exe");
    assert_eq!(shortcut[1], "ProgramMenuFolder");
    let path = format!(r"Start Menu\Programs\{}.lnk", shortcut[2]);
    assert_contains(&read("src-tauri/core/src/notifier/windows/registration.rs"), &path);

    let property = msi.row("MsiShortcutProperty", "System.AppUserModel.ID");
    assert_eq!([&property[1], &property[3]], [&shortcut[0], id.as_str().unwrap()]);
    assert_contains(
        &read("src-tauri/core/src/notifier/interface.rs"),
        &format!("APP_ID: &str = {id}"),
    );
    // An older schema has no properties on shortcuts.
    assert_contains(&finish(Command::new("msiinfo").arg("suminfo").arg(&msi.file)), "Version: 500");
}

#[test]
fn the_msi_registers_for_clicks_what_the_app_would_register_itself() {
    let (msi, source) = (Msi::new(), read("src-tauri/core/src/notifier/windows/registration.rs"));
    let activator = msi.row("MsiShortcutProperty", "System.AppUserModel.ToastActivatorCLSID");
    assert_contains(&source, &activator[3]);
    let command = msi.row("Registry", r"Software\Classes\deskpoke\shell\open\command");
    assert_eq!(command[3], "");
    assert_contains(&source, &command[4].replace("[INSTALLDIR]deskpoke-tray.exe", "{}"));
    assert_eq!(msi.row("Registry", "URL Protocol")[2], r"Software\Classes\deskpoke");
}

#[test]
fn the_msi_adds_to_the_path_and_never_replaces_it() {
    let msi = Msi::new();
    assert_eq!(msi.row("Environment", "Path")[1..3], ["=-*PATH", "[~];[INSTALLDIR]"]);
    for action in ["RemoveEnvironmentStrings", "WriteEnvironmentStrings"] {
        let script = msi.step("InstallInitialize")..msi.step("InstallFinalize");
        assert!(script.contains(&msi.step(action)), "{action}");
    }
}

#[test]
fn the_msi_removes_the_old_version_before_it_installs() {
    let msi = Msi::new();
    assert_eq!(msi.row("Property", "ProductVersion")[1], "1.2.3");
    assert_eq!(msi.row("Upgrade", "REPLACED")[0], "{15E5B904-A3B0-4E3A-B3EA-C5DA9F28AF85}");
    let steps = ["InstallValidate", "RemoveExistingProducts", "InstallInitialize"];
    assert!(steps.map(|action| msi.step(action)).is_sorted());
}

/// Wine cannot show this: it picks the files only once the old version has gone.
#[test]
fn the_msi_installs_its_programs_whatever_version_of_them_is_there() {
    let msi = Msi::new();
    let has_version = |file| !msi.row("File", file)[4].is_empty();
    let has_versions = ["deskpoke.exe", "deskpoke-tray.exe"].into_iter().all(has_version);
    assert!(has_versions || msi.row("Property", "REINSTALLMODE")[1].contains('a'));
}

#[test]
fn the_msi_fetches_webview2_only_where_it_is_missing_and_survives_a_failure() {
    const IGNORES_FAILURE: u32 = 0x40;
    let msi = Msi::new();
    let action = msi.row("CustomAction", "InstallWebView2");
    assert_ne!(action[1].parse::<u32>().unwrap() & IGNORES_FAILURE, 0);
    // Windows Installer would read brackets and braces as its own, and wixl a dollar sign.
    assert!(!action[3].contains(['[', '{']) && action[3].contains("$env:TEMP"), "{}", action[3]);
    for search in ["WebView2OfMachine", "WebView2OfUser"] {
        let found = &msi.row("AppSearch", search)[0];
        assert_contains(&msi.row("InstallExecuteSequence", "InstallWebView2")[1], found);
    }
}
