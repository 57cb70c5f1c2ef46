//! An upgrade in place, the .deb, the .rpm, the .mcpb, the static bridge and `cargo install`.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{finish, package};
use crate::harness::{APP, BRIDGE, Client, Desktop, Home, assert_contains, in_repository};
use crate::remote::FarHost;
use crate::window::driver::Window;

/// Installs the last commit, unoptimized, and returns the folder of the programs.
fn cargo_install(home: &Home, options: &[&str]) -> PathBuf {
    let url = format!("file://{}", in_repository("").display());
    let mut cargo = Command::new("cargo");
    cargo.current_dir(home.path()).args(["install", "--locked", "--debug", "--git", &url]);
    cargo.arg("--target-dir").arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo-install"));
    finish(cargo.arg("--root").arg(home.scratch("cargo")).args(options));
    home.scratch("cargo/bin")
}

fn pokes_by_itself(desktop: &Desktop, bridge: &Path) {
    Client::connect(desktop, desktop.command(bridge).arg("mcp")).poke("All alone").shown();
    desktop.wait_for_banner("All alone");
}

#[test]
fn an_app_that_was_upgraded_while_it_ran_connects_agents_to_a_lasting_path() {
    let desktop = Desktop::new();
    let folder = desktop.path().join("bin");
    let install = || finish(Command::new("install").arg("-Dt").arg(&folder).args([APP, BRIDGE]));
    install();
    desktop.write(".claude/settings.json", "{}");
    let window = Window::launch(&desktop, folder.join("deskpoke-tray").to_str().unwrap(), &[]);

    install();
    window.go("agents");
    window.press("Connect Claude Code");
    window.wait_for_text("main", "Restart Claude Code.");
    let hook = format!("{} hook claude-code", folder.join("deskpoke").display());
    assert_contains(&desktop.read(".claude/settings.json"), &hook);
}

#[test]
#[ignore = "needs lintian and the .deb"]
fn slow_the_deb_is_complete_and_lintian_finds_no_error() {
    let deb = package(".deb");
    let contents = finish(Command::new("dpkg-deb").arg("--contents").arg(&deb));
    for file in [
        "bin/deskpoke",
        "bin/deskpoke-tray",
        "lib/deskpoke/deskpoke-linux-x86_64",
        "share/applications/Deskpoke.desktop",
        "share/icons/hicolor/128x128/apps/deskpoke-tray.png",
        "share/doc/deskpoke/THIRD-PARTY.txt",
        "share/man/man1/deskpoke.1.gz",
        "share/bash-completion/completions/deskpoke",
        "share/zsh/vendor-completions/_deskpoke",
        "share/fish/vendor_completions.d/deskpoke.fish",
    ] {
        assert_contains(&contents, &format!("usr/{file}\n"));
    }
    // A trial's programs are unoptimized, and keep their symbols.
    let options =
        ["--allow-root", "--fail-on=error", "--suppress-tags=unstripped-binary-or-object"];
    finish(Command::new("lintian").args(options).arg(&deb));
}

#[test]
#[ignore = "builds the .deb again"]
fn slow_the_deb_is_built_while_the_app_runs_from_the_build_folder() {
    let home = Home::new();
    // As the script will, so that it finds the program built and leaves the file as it is.
    finish(Command::new("cargo").args(["build", "--locked"]).current_dir(in_repository("")));
    let mut app = home.start_app();
    let mut package = Command::new(in_repository("scripts/package"));
    finish(package.args(["--debug", "--out"]).arg(home.scratch("packages")).arg("deb"));
    assert!(app.is_running());
}

#[test]
#[ignore = "needs root, debootstrap and the .deb"]
fn slow_the_deb_installs_works_upgrades_and_goes_in_a_clean_root() {
    let is_root = rustix::process::geteuid().is_root();
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.arg(in_repository("src-tauri/tests/e2e/packaging/clean-root.sh"));
    finish(command.arg(package(".deb")));
}

#[test]
#[ignore = "needs rpm, cpio and the .rpm"]
fn slow_the_rpm_names_its_libraries_and_its_bridge_runs() {
    let (desktop, rpm) = (Desktop::new(), package(".rpm"));
    let requirements = finish(desktop.command("rpm").args(["-qp", "--requires"]).arg(&rpm));
    for library in ["libc.so.6(GLIBC_2.", "libwebkit2gtk-4.1.so.0()", "libasound.so.2()"] {
        assert_contains(&requirements, library);
    }
    finish(desktop.command("sh").args(["-c", r#"rpm2cpio "$0" | cpio -id"#]).arg(&rpm));
    let root = desktop.project().join("usr");
    for file in [
        "bin/deskpoke-tray",
        "lib/deskpoke/deskpoke-linux-x86_64",
        "share/applications/Deskpoke.desktop",
        "share/doc/deskpoke/THIRD-PARTY.txt",
    ] {
        assert!(root.join(file).exists(), "{file}");
    }
    pokes_by_itself(&desktop, &root.join("bin/deskpoke"));

    let host = FarHost::new();
    finish(
        desktop
            .command(root.join("bin/deskpoke"))
            .args(["remote", "add", "box", "--"])
            .args(&host.command),
    );
    assert!(
        !finish(Command::new("readelf").arg("--dynamic").arg(host.program())).contains("NEEDED")
    );
}

#[test]
#[ignore = "needs the .mcpb"]
fn slow_the_mcpb_starts_its_bridge_as_its_manifest_says() {
    let desktop = Desktop::new();
    finish(desktop.command("unzip").arg(package(".mcpb")));
    let manifest = std::fs::read(desktop.project().join("manifest.json")).unwrap();
    let config = &serde_json::from_slice::<Value>(&manifest).unwrap()["server"]["mcp_config"];
    let program = |system: &str| {
        let command = config["platform_overrides"][system]["command"].as_str().unwrap();
        PathBuf::from(command.replace("${__dirname}", desktop.project().to_str().unwrap()))
    };
    assert!(program("win32").exists());
    let arguments = config["args"].as_array().unwrap().iter().filter_map(Value::as_str);
    Client::connect(&desktop, desktop.command(program("linux")).args(arguments)).poke("Hi").shown();
    desktop.wait_for_banner("Hi");
}

#[test]
#[ignore = "needs the bridge's archive"]
fn slow_the_archived_bridge_needs_no_library() {
    let desktop = Desktop::new();
    finish(desktop.command("tar").arg("-xf").arg(package(&format!("-linux-{ARCH}"))));
    let bridge = desktop.project().join("deskpoke");
    assert!(!finish(Command::new("readelf").arg("--dynamic").arg(&bridge)).contains("NEEDED"));
    assert!(bridge.with_file_name("THIRD-PARTY.txt").exists());
    pokes_by_itself(&desktop, &bridge);
}

#[test]
#[ignore = "builds both programs anew"]
fn slow_cargo_installs_the_bridge_and_the_app_with_its_window() {
    let desktop = Desktop::new();
    let programs = cargo_install(&desktop, &[]);
    let window = Window::launch(&desktop, programs.join("deskpoke-tray").to_str().unwrap(), &[]);
    let mut bridge = desktop.stripped_command(programs.join("deskpoke"));
    Client::connect(&desktop, bridge.arg("mcp")).poke("Hello").shown();
    window.go("activity");
    window.wait_for_text("main", "Hello");
}

#[test]
#[ignore = "builds the bridge anew"]
fn slow_cargo_installs_the_bridge_alone_with_no_system_library() {
    let desktop = Desktop::new();
    // Every crate that wants GTK or ALSA asks pkg-config, which here finds nothing.
    let no_libraries = "--config=env.PKG_CONFIG_LIBDIR='/nonexistent'";
    let programs = cargo_install(&desktop, &["--no-default-features", no_libraries]);
    assert!(!programs.join("deskpoke-tray").exists());
    pokes_by_itself(&desktop, &programs.join("deskpoke"));
}
