//! The notes tools and their commands, over both stores.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::{
    BRIDGE, Home, assert_contains, names_in, run, set_mode, wait_until, with_and_without_app,
};

const FOLDER: &str = "Documents/Deskpoke Notes";
const TITLE: &str = r#"Milk, "eggs" \ 1/2 🥚"#;

#[test]
fn a_note_in_the_folder_is_created_found_and_read_exactly() {
    with_and_without_app(
        |_| {},
        |home, agent| {
            let content = "Straße\r\n---\n<b>no markup</b>";
            let note = json!({"title": TITLE, "content": content, "tags": ["food"]});

            let reply = agent.call("create_note", note).ok();

            let (created, path) = reply.split_once('\n').unwrap();
            assert_eq!(created, format!("Note created: {TITLE}"));
            assert!(path.starts_with(home.path().join(FOLDER).to_str().unwrap()), "{path}");
            assert_contains(&home.read(path), r#"tags: ["food"]"#);
            assert_eq!(agent.call("search_notes", json!({"query": "STRASSE"})).ok(), TITLE);
            assert_eq!(agent.call("search_notes", json!({"query": "food"})).ok(), TITLE);
            let blocks =
                agent.call("get_note_content", json!({"title": TITLE})).raw["content"].take();
            assert_eq!(blocks[0]["text"], content);
            assert_contains(blocks[1]["text"].as_str().unwrap(), r#"tags: ["food"]"#);
            assert_eq!(
                agent.call("get_note_content", json!({"title": "Tea"})).error(),
                format!("Note 'Tea' not found in {}", home.path().join(FOLDER).display())
            );
        },
    );
}

#[test]
fn a_note_in_apple_notes_is_created_found_and_read_as_html() {
    with_and_without_app(Home::use_apple_notes, |home, agent| {
        let note = json!({"title": TITLE, "content": "a < b\nc", "tags": ["food"]});

        let reply = agent.call("create_note", note).ok();

        assert!(reply.starts_with(&format!("Note created: {TITLE}\nThe tags were not")), "{reply}");
        assert_eq!(agent.call("search_notes", json!({"query": "A < B"})).ok(), TITLE);
        assert_contains(&agent.call("get_note_content", json!({"title": TITLE})).ok(), "a &lt; b");
        assert_eq!(home.cli(&["get", "Tea"]).failed(1), "Note 'Tea' not found in Apple Notes\n");
        assert!(!home.path().join(FOLDER).exists());

        home.write("osascript.json", r#"{"error": -1743}"#);
        assert_eq!(
            agent.call("search_notes", json!({"query": "a"})).error(),
            "Please grant access to Notes in System Preferences > Privacy & Security"
        );
    });
}

#[test]
fn the_commands_tell_two_notes_with_one_title_apart_in_both_stores() {
    for prepare in [|_: &mut Home| {}, Home::use_apple_notes] {
        with_and_without_app(prepare, |home, _| {
            home.cli(&["notes", "create", "Plan", "first", "--tags=a,b"]).ok();
            home.cli_with_input(&["create", "Plan", "-"], "second").ok();
            assert_eq!(home.cli(&["notes", "search", "plan"]).ok(), "Plan\nPlan\n");

            let error = home.cli(&["notes", "get", "Plan"]).failed(1);

            let ids = error.lines().filter_map(|line| line.split_once(" (modified "));
            let contents: Vec<_> =
                ids.map(|(id, _)| home.cli(&["get", "Plan", "--id", id]).ok()).collect();
            let count = |word| contents.iter().filter(|content| content.contains(word)).count();
            assert_eq!((count("first"), count("second")), (1, 1), "{contents:?}");
        });
    }
}

#[test]
fn text_on_stdin_that_is_not_unicode_changes_no_note() {
    let home = Home::new();
    home.cli(&["create", "Menu", "tea"]).ok();

    for words in [&["create", "Menu", "-"][..], &["notes", "update", "Menu", "-", "--mode=replace"]]
    {
        assert_contains(&home.cli_with_input(words, b"tea\ncaf\xe9").failed(1), "line 2");
    }

    assert_eq!(home.cli(&["get", "Menu"]).ok(), "tea\n");
}

#[test]
fn the_commands_take_text_with_a_dash_and_exit_as_the_manual_says() {
    let home = Home::new();

    home.cli(&["create", "To do", "- milk\n- eggs"]).ok();

    assert_eq!(home.cli(&["get", "to do"]).ok(), "- milk\n- eggs\n");
    assert_eq!(home.cli(&["search", "tea"]).ok(), "No notes match 'tea'.\n");
    assert_contains(&home.cli(&["create", " ", "text"]).failed(1), "`title` is empty");
    assert_contains(&home.cli(&["notes", "create", "No content"]).failed(2), "CONTENT");
    assert_contains(&home.cli(&["create", "Dry", "text", "-dry-run"]).ok(), "Dry run:");
    assert_eq!(names_in(home.path().join(FOLDER)), ["To do.md"]);
}

#[test]
fn a_full_disk_is_named_and_leaves_no_part_of_a_note() {
    let home = Home::new();
    let (mut agent, folder) = home.client_with_small_disk(&home.path().join(FOLDER));

    let note = json!({"title": "Big", "content": "x".repeat(1 << 20)});
    let error = agent.call("create_note", note).error();

    assert!(error.contains("no space left") || error.contains("file too large"), "{error}");
    assert!(names_in(&folder).is_empty());

    agent.call("create_note", json!({"title": "Small", "content": "kept"})).ok();
    for mode in ["append", "replace"] {
        let update = json!({"title": "Small", "content": "x".repeat(1 << 20), "mode": mode});
        assert_contains(&agent.call("update_note", update).error(), "No note was changed");
        assert_eq!(agent.call("get_note_content", json!({"title": "Small"})).ok(), "kept");
    }
}

#[test]
fn what_may_not_be_read_or_written_is_named_and_hides_no_other_note() {
    let home = Home::new();
    home.write(format!("{FOLDER}/Open.md"), "tea");
    set_mode(&home.write(format!("{FOLDER}/Closed.md"), "tea"), 0o000);
    set_mode(&home.path().join(FOLDER), 0o555);
    let mut agent = home.unprivileged_client();

    let found = agent.call("search_notes", json!({"query": "tea"})).ok();

    assert_eq!(found, "Open\n\nNot fully searched: Closed.md (permission denied).");
    for tool in ["get_note_content", "create_note"] {
        let error = agent.call(tool, json!({"title": "Closed", "content": ""})).error();
        assert_contains(&error, "permission denied");
    }
    set_mode(&home.path().join(FOLDER), 0o755);
}

#[test]
fn the_commands_file_list_update_and_delete_a_note_in_both_stores() {
    for prepare in [|_: &mut Home| {}, Home::use_apple_notes] {
        with_and_without_app(prepare, |home, _| {
            let notes = |words: &[&str]| home.cli(&[&["notes"], words].concat());
            notes(&["create", "Plan", "first #shop/cart", "--folder", "Work/Q1"]).ok();
            notes(&["create", "Other", "#shopping", "--folder", "Workshop"]).ok();
            for filter in ["--tag=#SHOP", "--folder=work"] {
                let page = notes(&["list", filter]).json();
                assert_eq!(
                    (&page["total"], &page["notes"][0]["title"]),
                    (&json!(1), &json!("Plan"))
                );
                assert_eq!(page["notes"][0]["folder"], "Work/Q1");
                assert_eq!(page["notes"][0]["tags"], json!(["shop/cart"]));
            }
            for words in [&["update", "Plan", "dry", "--mode=replace"][..], &["delete", "Plan"]] {
                assert_contains(&notes(&[words, &["--dry-run"]].concat()).ok(), "Dry run: would");
            }

            assert_contains(
                &notes(&["update", "plan", "- second", "--mode=append"]).ok(),
                "Note updated: Plan",
            );
            assert_eq!(notes(&["search", "second first"]).ok(), "Plan\n");
            let replaced = notes(&["update", "Plan", "third", "--mode=replace"]).ok();
            assert_contains(&replaced, "The old text is in ");
            assert_eq!(notes(&["search", "first"]).ok(), "No notes match 'first'.\n");
            assert_contains(&notes(&["delete", "Plan"]).ok().to_lowercase(), "trash");
            assert_contains(&notes(&["delete", "Plan"]).failed(1), "not found");
        });
    }
}

#[test]
fn a_list_takes_a_tag_and_a_folder_in_their_plain_spelling() {
    let home = Home::new();
    home.write(format!("{FOLDER}/Zoë’s/Menu.md"), "#café/crème #cafe/creme");
    home.write(format!("{FOLDER}/Zoë’s/Other.md"), "#thé");

    let page = home.cli(&["notes", "list", "--tag=cafe", "--folder=zoe's"]).json();

    assert_eq!(page["total"], 1);
    assert_eq!(page["notes"][0]["tags"], json!(["café/crème", "cafe/creme"]));
    assert_eq!(home.cli(&["notes", "list", "--tag=the"]).json()["notes"][0]["title"], "Other");
}

#[test]
fn a_search_and_a_list_come_in_pages() {
    let home = Home::new();
    for number in 0..450 {
        let file = fs::File::open(home.write(format!("{FOLDER}/{number:03}.md"), "tea")).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(number)).unwrap();
    }
    let mut agent = home.client();

    let mut search = |arguments| agent.call("search_notes", arguments).ok();
    assert_eq!(search(json!({"query": "tea"})).lines().count(), 450);
    assert_eq!(
        search(json!({"query": "tea", "limit": 2, "offset": 1})),
        "001\n002\n447 more, of 450 in all. Call again with offset 3."
    );
    assert_eq!(search(json!({"query": "tea", "limit": 2, "offset": 449})), "449");
    assert_contains(&search(json!({"query": "tea", "offset": 450})), "No more notes");

    let first = home.cli(&["notes", "list"]).json();
    assert_eq!(
        first["notes"][0],
        json!({"id": "449.md", "title": "449", "folder": "", "tags": [], "modified": "1970-01-01T00:07:29Z"})
    );
    assert_eq!(
        (&first["next_offset"], &first["notes"][199]["title"]),
        (&json!(200), &json!("250"))
    );
    let last = home.cli(&["notes", "list", "--offset=400"]).json();
    assert!(last["notes"][49]["title"] == "000" && last.get("next_offset").is_none(), "{last}");
}

#[test]
#[ignore = "it lists 20,000 notes ten times"]
fn slow_ten_lists_at_once_leave_the_app_under_20_mib_larger() {
    let home = Home::new();
    for number in 0..20_000 {
        home.write(format!("{FOLDER}/note {number}.md"), "");
    }
    let app = home.start_app();
    let heap_kib = || -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", app.id())).unwrap();
        let (_, rest) = status.split_once("RssAnon:").unwrap();
        rest.split_whitespace().next().unwrap().parse().unwrap()
    };
    let before = heap_kib();

    let mut agents: Vec<_> = (0..10).map(|_| home.client()).collect();
    let calls: Vec<_> =
        agents.iter_mut().map(|it| it.begin_call("list_notes", json!({}))).collect();
    for (agent, call) in agents.iter_mut().zip(calls) {
        assert_contains(&agent.finish_call(call).ok(), r#""total":20000"#);
    }

    wait_until("the app to release its memory", || heap_kib() < before + (20 << 10));
}

#[test]
fn the_tools_that_change_notes_are_marked_destructive_and_setup_allows_neither() {
    let home = Home::new();
    let tools = home.client().tools();
    let hint = |name: &str, hint: &str| {
        tools.iter().find(|tool| tool["name"] == name).unwrap()["annotations"][hint] == true
    };
    assert!(hint("update_note", "destructiveHint") && hint("delete_note", "destructiveHint"));
    assert!(!hint("update_note", "idempotentHint") && hint("list_notes", "readOnlyHint"));

    home.cli(&["setup", "claude-code", "codex"]).ok();
    let written = home.read(".claude/settings.json") + &home.read(".codex/config.toml");
    assert!(written.contains("__poke") && !written.contains("_note"), "{written}");
}

#[test]
fn a_notes_escapes_reach_a_pipe_but_no_terminal() {
    let home = Home::new();
    let content = "\u{1b}]52;c;aGk=\u{7}\u{1b}[2Jtext\u{9b}\n";
    home.write(format!("{FOLDER}/Odd.md"), format!("---\nkey: \u{1b}[2Jvalue\n---\n{content}"));
    assert_eq!(home.cli(&["get", "Odd"]).ok(), content);

    let mut on_terminal = home.command("script");
    on_terminal.env("BRIDGE", BRIDGE).args(["-qec", r#""$BRIDGE" get Odd"#, "/dev/null"]);
    let shown = run(&mut on_terminal).ok();
    assert!(shown.contains("text") && shown.contains("key: value"), "{shown:?}");
    assert!(!shown.contains(['\u{1b}', '\u{7}', '\u{9b}']), "{shown:?}");
}

#[test]
#[ignore = "an unoptimized app takes seconds to encode it"]
fn slow_a_large_note_of_control_characters_comes_through_the_app() {
    let home = Home::new();
    let _app = home.start_app();
    let content = "\u{1}".repeat(12 << 20) + "\n";
    home.write(format!("{FOLDER}/Binary.md"), &content);

    assert!(home.cli(&["get", "Binary"]).ok() == content);
}
