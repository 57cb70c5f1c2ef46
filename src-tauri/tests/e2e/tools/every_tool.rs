//! What holds for each tool alike: its switch, the dry run, bad arguments and the log.

use serde_json::{Value, json};

use crate::harness::{Home, assert_contains, names_in, with_and_without_app};

/// In every argument that is free text.
const SECRET: &str = "zanzibar";

fn calls() -> [(&'static str, Value); 11] {
    [
        ("poke", json!({"message": SECRET, "title": SECRET})),
        ("play_system_sound", json!({"type": "error"})),
        ("haunt_desktop", json!({"filename": SECRET, "content": SECRET})),
        ("read_project_context", json!({"path": SECRET})),
        ("manage_memory", json!({"action": "write", "key": SECRET, "value": SECRET})),
        ("create_note", json!({"title": SECRET, "content": SECRET, "tags": [SECRET]})),
        ("search_notes", json!({"query": SECRET})),
        ("get_note_content", json!({"title": SECRET})),
        ("list_notes", json!({"folder": SECRET, "tag": SECRET})),
        ("update_note", json!({"title": SECRET, "content": SECRET, "mode": "replace"})),
        ("delete_note", json!({"title": SECRET, "id": SECRET})),
    ]
}

fn assert_nothing_was_written(home: &Home) {
    for folder in ["shop", "Desktop", "Documents"] {
        assert_eq!(names_in(home.path().join(folder)), [""; 0], "in {folder}");
    }
}

#[test]
fn a_tool_that_is_turned_off_is_neither_listed_nor_run() {
    with_and_without_app(
        |_| {},
        |home, agent| {
            for (tool, arguments) in calls() {
                home.write_config(format!("tools: {{{tool}: false}}"));
                let listed = agent.tools();
                let hidden = match tool {
                    "create_note" => 3,
                    "search_notes" => 2,
                    _ => 1,
                };
                assert!(
                    listed.len() == 11 - hidden && listed.iter().all(|it| it["name"] != tool),
                    "{tool}"
                );
                assert_contains(&agent.call(tool, arguments).error(), &format!("`tools.{tool}`"));
            }
            assert_contains(&home.cli(&["notes", "delete", "Plan"]).failed(1), "turned off");
            assert_nothing_was_written(home);
        },
    );
}

#[test]
fn a_dry_run_writes_nothing_and_starts_no_script() {
    with_and_without_app(Home::use_apple_notes, |home, agent| {
        for backend in ["folder", "apple"] {
            home.write_config(format!(
                "notification: {{dry_run: yes}}\nnotes: {{backend: {backend}}}"
            ));
            for (tool, arguments) in calls() {
                // The other notes tools read the store, even in a dry run.
                if tool == "create_note" || !tool.contains("note") && tool != "read_project_context"
                {
                    assert!(agent.call(tool, arguments).ok().starts_with("Dry run: "), "{tool}");
                }
            }
        }
        assert_eq!(agent.call("manage_memory", json!({"action": "read", "key": "k"})).ok(), "null");
        assert_nothing_was_written(home);
        assert!(!home.path().join("osascript.log").exists());
    });
}

#[test]
fn the_apps_dry_run_flag_covers_the_memory_that_a_bridge_writes() {
    let home = Home::new();
    let _app = home.start_app_with(home.app_command().arg("--dry-run"));
    let mut agent = home.client();

    for (tool, arguments) in calls() {
        agent.call(tool, arguments);
    }

    assert_nothing_was_written(&home);
    assert_eq!(home.log().matches("outcome=dry_run").count(), 5);
}

#[test]
fn an_argument_of_the_wrong_type_is_named_and_nothing_of_the_system_is() {
    with_and_without_app(
        |_| {},
        |home, agent| {
            for (tool, arguments) in calls() {
                for name in arguments.as_object().unwrap().keys().filter(|name| *name != "value") {
                    let mut arguments = arguments.clone();
                    arguments[name] = json!({"a": 1});
                    let error = agent.call(tool, arguments).error();
                    assert!(
                        error.contains(&format!("`{name}`")) && !error.contains('/'),
                        "{error}"
                    );
                }
            }
            assert_nothing_was_written(home);
        },
    );
}

#[test]
fn every_attempt_is_logged_and_an_agents_text_only_when_verbose() {
    let prepare = |home: &mut Home| {
        home.add_program("failing", r#"echo "cannot show $1" >&2; exit 3"#);
        home.use_command("failing {{.Message}}");
    };
    with_and_without_app(prepare, |home, agent| {
        let mut attempts = vec![
            ("get_note_content", json!({"title": SECRET})),
            ("poke", json!({"message": "Hello", "level": SECRET})),
            ("haunt_desktop", json!({"filename": format!("../{SECRET}"), "content": ""})),
        ];
        // In the second round, two notes have one title.
        attempts.extend(calls().into_iter().chain(calls()));
        attempts.push(("get_note_content", json!({"title": SECRET, "id": SECRET})));
        attempts.push(("get_note_content", json!({"title": format!("old {SECRET}")})));
        home.write(format!("Documents/Deskpoke Notes/old {SECRET}.md"), b"caf\xe9");
        for (tool, arguments) in &attempts {
            agent.call(tool, arguments.clone());
        }
        let unknown = agent.request("tools/call", json!({"name": SECRET}));
        agent.response(unknown);
        let log = home.log();
        assert_eq!(log.matches(" outcome=").count(), attempts.len(), "{log}");
        assert_contains(&log, "`failing` failed (exit status: 3)");

        let template = "{{if ne .Message `sample`}}{{range .Message}}{{end}}{{end}}";
        home.write_config(format!("notification: {{template: {{default: '{template}'}}}}"));
        agent.poke(SECRET);
        let written = [home.log(), home.output("deskpoke"), home.output("deskpoke-tray")].concat();
        assert!(written.contains("the template failed") && !written.contains(SECRET), "{written}");

        home.write_config("notification: {verbose: true}");
        agent.call("get_note_content", json!({"title": format!("no {SECRET}")})).error();
        assert_contains(&home.log(), &format!("Note 'no {SECRET}' not found"));
    });
}
