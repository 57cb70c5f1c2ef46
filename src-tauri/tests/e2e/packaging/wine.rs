//! A private Windows, as far as Wine goes: it has no toasts, WebView2 or PowerShell.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{finish, package};
use crate::harness::{Desktop, Process, Run, in_repository, run, wait_until};

pub const FOLDER: &str = r"C:\Program Files\Deskpoke";
pub const BRIDGE: &str = r"C:\Program Files\Deskpoke\deskpoke.exe";
pub const APP: &str = r"C:\Program Files\Deskpoke\deskpoke-tray.exe";
pub const PROFILE: &str = r"C:\users\person";
pub const PROJECT: &str = r"C:\My Work\shop";
pub const CONFIG: &str = r"AppData\Roaming\mcp-desktop-notification\config.yaml";
/// With no toasts to see, a banner leaves its text in a file.
pub const DELIVER_TO_FILE: &str = "notification:\r\n  mode: command\r\n  commands:\r\n    \
    windows: 'cmd /c \"set DESKPOKE_MESSAGE>>C:/banners.txt\"'\r\n";

pub struct Wine {
    _server: Process,
    pub desktop: Desktop,
}

impl Wine {
    pub fn new() -> Self {
        let mut desktop = Desktop::without_daemon();
        let prefix = desktop.scratch("wine");
        std::fs::create_dir_all(prefix.join("drive_c/My Work/shop")).unwrap();
        desktop.set_env("WINEPREFIX", &prefix);
        desktop.set_env("USER", "person");
        desktop.set_env("WINEDEBUG", "-all");
        // Wine would offer to download the first two, and write launchers with the third.
        desktop.set_env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        let signal_0 = |desktop: &Desktop| run(desktop.command("wineserver").arg("-k0")).code;
        // The first call picks the prefix's socket folder, and two at once may pick two.
        signal_0(&desktop);
        let server = desktop.spawn(desktop.command("wineserver").args(["--foreground", "-p"]));
        let wine = Self { _server: server, desktop };
        wait_until("Wine's server", || signal_0(&wine.desktop) == Some(0));
        // Wine's services start here, and keep whatever pipes they are given.
        let mut boot = wine.command("wineboot");
        let output = std::fs::File::create(wine.desktop.scratch("output/wineboot")).unwrap();
        assert!(
            boot.stdout(output.try_clone().unwrap()).stderr(output).status().unwrap().success()
        );

        let random = r"C:\windows\system32\bcryptprimitives.dll";
        if !wine.path(random).exists() {
            wine.compile("bcryptprimitives.c", random, &["-shared"]);
        }
        wine
    }

    pub fn installed() -> Self {
        let wine = Self::new();
        assert!(wine.msiexec("/i", &package(".msi")));
        wine
    }

    /// Builds a C file of this folder.
    pub fn compile(&self, source: &str, output: &str, options: &[&str]) {
        let source = in_repository("src-tauri/tests/e2e/packaging").join(source);
        let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
        finish(compiler.arg(source).args(options).arg("-o").arg(self.path(output)));
    }

    /// Where a path on drive C: lies on this machine.
    pub fn path(&self, path: &str) -> PathBuf {
        let path = path.strip_prefix(r"C:\").unwrap_or_else(|| panic!("{path} is not on C:"));
        self.desktop.scratch("wine/drive_c").join(path.replace('\\', "/"))
    }

    /// Empty if the file is missing.
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.desktop.write(self.path(path), content);
    }

    pub fn write_config(&self, yaml: &str) {
        self.write(&format!(r"{PROFILE}\{CONFIG}"), yaml);
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.desktop.command("wine");
        command.arg(program).current_dir(self.path(PROJECT));
        command
    }

    #[track_caller]
    pub fn cli(&self, args: &[&str]) -> Run {
        run(self.command(BRIDGE).args(args))
    }

    pub fn status(&self) -> Value {
        self.cli(&["status", "--json"]).json()
    }

    pub fn start_app(&self) -> Process {
        let app = self.desktop.spawn(self.command(APP).arg("--hidden"));
        wait_until("the app to answer", || self.status()["app"] == true);
        app
    }

    /// Whether it succeeded. `verb` is `/i` to install and `/x` to remove.
    pub fn msiexec(&self, verb: &str, msi: &Path) -> bool {
        let msi = format!("Z:{}", msi.display()).replace('/', r"\");
        run(self.command("msiexec").args([verb, &msi, "/qn", "SKIP_WEBVIEW2=1"])).code == Some(0)
    }

    pub fn registry(&self, key: &str) -> String {
        run(self.command("reg").args(["query", key, "/s"])).stdout
    }
}

impl Drop for Wine {
    /// This prefix's server ends this prefix's programs.
    fn drop(&mut self) {
        run(self.desktop.command("wineserver").arg("-k"));
    }
}
