//! An editor's windows, with no extension. A stand-in has the titles of VS Code and JetBrains.

use super::agent::{
    agent, desktop, front, go_to, open_xterm, request_approval, wait_for_agents, xdotool,
};
use crate::harness::{assert_contains, run, wait_until};
use crate::window::driver::Window;

/// One process with a window for each argument, which starts an agent as an editor's terminal does.
const EDITOR: &str = r#"
imports.gi.versions.Gtk = "3.0";
const { Gio, Gtk } = imports.gi;
Gtk.init(null);
const windows = ARGV.map((title) => new Gtk.Window({ title }));
windows.forEach((window) => window.show());
const agent = Gio.Subprocess.new(AGENT, Gio.SubprocessFlags.STDIN_PIPE);
Gtk.main();
"#;

#[test]
#[ignore = "slow"]
fn slow_a_jump_raises_the_editors_window_that_has_the_project_and_claims_no_more() {
    let desktop = desktop();
    let _manager = desktop.start_window_manager();
    let window = Window::open(&desktop, "sessions");
    let start = |name: &str, titles: [&str; 2]| {
        let script = EDITOR.replace("AGENT", &format!("{:?}", agent(name)));
        let script = desktop.write(format!("{name}.js"), script);
        let editor = desktop.spawn(desktop.command("gjs").arg(script).args(titles));
        wait_for_agents(&desktop, &[name]);
        let search =
            |title| run(xdotool(&desktop).args(["search", "--onlyvisible", "--name", title]));
        wait_until("its windows", || titles.iter().all(|title| search(title).code == Some(0)));
        editor
    };
    let _editors = [
        start("a", ["main.rs - shop - Visual Studio Code", "shop.md - blog - Visual Studio Code"]),
        start("b", ["shop – Main.kt", "shopping – Main.kt"]),
        start("c", ["wiki - Cursor", "blog - Cursor"]),
    ];
    let _other = open_xterm(&desktop, "other", &["cat"]);

    for (name, title) in [("a", "main.rs - shop - Visual Studio Code"), ("b", "shop – Main.kt")] {
        assert_contains(&go_to(&desktop, name), "Reached only the window");
        assert_eq!(front(&desktop), title);
    }
    assert_contains(&go_to(&desktop, "c"), "nothing says which one it is in");
    assert_eq!(front(&desktop), "shop – Main.kt");

    request_approval(&desktop, "a", "from the page");
    window.wait_for_text(".session", "from the page");
    window.run("document.querySelector('.session button').click()");
    window.wait_for_text(".toast", "Reached only the window");
}
