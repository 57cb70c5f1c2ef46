use std::fs;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::model::{Origin, Reason};
use crate::paths::Paths;
use crate::util::encoding::Encoding;

fn config(text: &str) -> Config {
    parse(text).unwrap().config
}

fn edited(text: &str, key: &str, value: impl Into<serde_json::Value>) -> String {
    edit::apply(text, &Change::new(key, value)).unwrap()
}

#[test]
fn the_sample_in_the_docs_is_the_defaults() {
    let docs = include_str!("../../../../docs/configuration.md").replace("\r\n", "\n");
    let sample = docs.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let parsed = parse(sample).unwrap();
    assert_eq!((parsed.config, parsed.warnings), (Config::default(), vec![]));
}

#[test]
fn empty_files_and_sections_are_the_defaults() {
    for text in ["", "\n", "# nothing\n", "---\n", "{}", "notification:\n", "tools: []\nnotes: ~\n"]
    {
        assert_eq!(config(text), Config::default(), "{text:?}");
    }
}

#[test]
fn a_partial_file_overrides_one_field_of_one_level() {
    let mut wanted = Config::default();
    wanted.notification.levels.error.icon = "x".into();
    assert_eq!(config("notification: {levels: {error: {icon: x}}}"), wanted);
}

#[test]
fn values_and_keys_read_as_meant() {
    for yes in ["yes", "ON", "'true'", "\"Yes\"", "True"] {
        assert!(
            config(&format!("Notification:\r\n  Dry-Run: {yes}\r\n")).notification.dry_run,
            "{yes}"
        );
    }
    let read = config(
        "base: &loud {urgency: CRITICAL}\n\
         notification: {mode: Command, volume: 50%, levels: {info: {<<: *loud, sound: Error}}}\n\
         attention: {remind_after: 1H 30m, short_turn: off, quiet_hours: 22:00 – 7:00}",
    );
    assert_eq!((read.notification.mode, read.notification.volume.get()), (Mode::Command, 0.5));
    assert_eq!(read.notification.levels.info.urgency, Urgency::Critical);
    assert_eq!(read.notification.levels.info.sound.0, "error");
    assert_eq!(read.attention.remind_after.get().unwrap().0.as_mins(), 90);
    assert_eq!(read.attention.short_turn.get(), None);
    assert_eq!(read.attention.quiet_hours.get().unwrap().end.hour(), 7);
}

#[test]
fn each_fault_names_its_line_and_the_fix() {
    for (third_line, words) in [
        ("  mute: maybe", "notification.mute: 'maybe' is not true or false"),
        ("  volume: 11", "between 0 and 1"),
        ("  mode: shell", "library, command"),
        ("  levels: loud", "expected keys under it"),
        ("  levels: {info: {sound: eror}}", "error, warning, success, or the path of a file"),
        ("  mute_until: tomorrow", "a time like"),
        ("  template: {default: '{{.Message'}", "notification.template.default"),
        ("\tmute: true", "spaces, not tabs"),
        ("  mute:\u{a0}true\n  volume: 1", "no-break space"),
        ("```", "is Markdown"),
        ("notification: {mute: true}", "notification: it is written twice"),
        ("  verbose: true", "notification.verbose: it is written twice"),
        ("  commands: {windows: \"C:\\mine\"}", "single quotes"),
        ("attention: {remind_after: 5}", "like 30s"),
        ("attention: {ignore: [{}]}", "each rule names"),
        ("attention: {ignore: [{sound: ''}]}", "unknown field `sound`"),
        ("attention: {sounds: [{agent: codex}]}", "missing field `sound`"),
        ("attention: {sounds: [{projet: shop, sound: error}]}", "projet"),
        ("attention: {sounds: [{agent: codex, sound: loud}]}", "or the path of a file"),
        ("  title: '{{.Nope}}'", "no variable .Nope"),
        ("attention: {ignore: [{agent: codex, resaon: done}]}", "resaon"),
    ] {
        let fault = parse(&format!("notification:\n  verbose: 'no'\n{third_line}\n")).unwrap_err();
        assert_eq!(fault.line, Some(3), "{fault}");
        assert!(fault.message.contains(words), "{fault}");
    }
}

#[test]
fn an_unknown_key_warns_with_the_nearest_known_one() {
    let warnings =
        parse("mute: true\nnotification:\n  dryrun: true\ntools:\n  haunt: no").unwrap().warnings;
    let lines: Vec<_> = warnings.iter().map(|warning| warning.line.unwrap()).collect();
    assert_eq!(lines, [1, 3, 5]);
    assert!(warnings[0].message.ends_with("'notification.mute'"), "{}", warnings[0]);
    assert!(warnings[1].message.ends_with("'notification.dry_run'"), "{}", warnings[1]);
}

#[test]
fn an_unset_notes_switch_follows_the_older_one_until_it_is_set() {
    let offered = |text: &str| {
        [ToolName::ListNotes, ToolName::UpdateNote, ToolName::DeleteNote]
            .map(|it| config(text).offers(it))
    };
    assert_eq!(offered(""), [true; 3]);
    assert_eq!(offered("tools: {search_notes: off}"), [false, true, true]);
    let read_only = edited("", "tools.create_note", false);
    assert_eq!(read_only, "tools:\n  create_note: false\n");
    assert_eq!(offered(&read_only), [true, false, false]);
    assert_eq!(offered(&edited(&read_only, "tools.update_note", true)), [true, true, false]);
    assert_eq!(offered("tools: {delete_note: no}"), [true, true, false]);
}

#[test]
fn size_counts_with_aliases_expanded() {
    let note = |length| format!("notes: {{folder: {}}}", "x".repeat(length));
    assert!(parse(&note(size::LIMIT - 100)).is_ok());

    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), ["*a"; 20].join(","));
    let deep: String =
        (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}, *k{0}]\n", n - 1)).collect();
    for text in [note(size::LIMIT), wide, format!("k0: &k0 x\n{deep}")] {
        assert!(parse(&text).unwrap_err().message.contains("larger than 1 MiB"));
    }
    assert!(parse(&"[".repeat(900_000)).unwrap_err().message.contains("too deeply"));
}

#[test]
fn ignore_rules_need_every_field_to_match() {
    let rules =
        config("attention: {ignore: [{agent: gemini, reason: Done}, {project: 'scratch-*'}]}");
    let ignored = |agent: &str, project: &str, reason| {
        let origin = Origin { agent: agent.into(), project: project.into(), ..Origin::default() };
        rules.attention.ignore.iter().any(|rule| rule.matches(&origin, reason))
    };
    assert!(ignored("Gemini CLI", "shop", Some(Reason::Done)));
    assert!(ignored("Codex", "Scratch-12", None));
    assert!(!ignored("Gemini CLI", "shop", Some(Reason::Approval)));
    assert!(!ignored("Gemini CLI", "shop", None));
    assert!(!ignored("Codex", "my-scratch-12", Some(Reason::Done)));
}

#[test]
fn a_usage_limit_can_be_ignored() {
    let attention = config("attention: {ignore: [{reason: limited}, {project: shop}]}").attention;
    assert!(attention.ignores(&Origin::default(), Some(Reason::Limited)));
    assert!(!attention.ignores(&Origin::default(), Some(Reason::Failed)));
    assert_eq!(attention.ignored().unwrap(), "Usage limit, shop");
}

#[test]
fn an_edit_touches_only_its_key() {
    for (before, after) in [
        ("", "notification:\n  mute: true\n"),
        ("# mine", "# mine\nnotification:\n  mute: true\n"),
        ("notification:\n  Mute:   no  # why\n", "notification:\n  Mute:   true  # why\n"),
        ("notification:\n  mute:\n", "notification:\n  mute: true\n"),
        ("notification: # later\nnotes: {}\n", "notification: # later\n  mute: true\nnotes: {}\n"),
        ("notification: ~\n", "notification:\n  mute: true\n"),
        ("notification: {}\n", "notification: {mute: true}\n"),
        ("notification: { volume: 1 }\n", "notification: { volume: 1, mute: true }\n"),
        (
            "notification:\r\n    odd: 1 # a\r\n\r\n# notes\r\nnotes:\r\n",
            "notification:\r\n    odd: 1 # a\r\n    mute: true\r\n\r\n# notes\r\nnotes:\r\n",
        ),
    ] {
        assert_eq!(edited(before, "notification.mute", true), after);
    }
}

#[test]
fn a_list_of_dashes_changes_only_in_the_items_that_differ() {
    let file = |items: &[&str]| format!("attention:\n  ignore:\n{}  sound: ''\n", items.concat());
    let first = "    # chatty\n    - Agent: a # all day\n      reason: Done\n";
    let second = "\n    - {project: b} # toys\n";
    let [a, b, c] =
        [json!({"agent": "a", "reason": "done"}), json!({"project": "b"}), json!({"agent": "c"})];
    for (rules, items) in [
        (json!([a, b, c]), [first, second, "    - {agent: \"c\"}\n"]),
        (json!([a, c]), [first, "\n    - {agent: \"c\"} # toys\n", ""]),
        (json!([c, b]), ["    # chatty\n", "    - {agent: \"c\"} # all day\n", second]),
        (json!([b]), ["    # chatty\n    # all day\n", second, ""]),
        (json!([a]), [first, "\n    # toys\n", ""]),
    ] {
        assert_eq!(edited(&file(&[first, second]), "attention.ignore", rules), file(&items));
    }
}

#[test]
fn comments_inside_a_replaced_value_move_above_its_key() {
    for (before, after) in [
        ("ignore: # a\n  # b\n  - agent: x # c\n", "# b\n  # c\n  ignore: [] # a\n"),
        ("ignore: [ # a\n    {agent: '#x'}, # b\n  ]\n", "# b\n  ignore: [] # a\n"),
    ] {
        let result = edited(&format!("attention:\n  {before}"), "attention.ignore", json!([]));
        assert_eq!(result, format!("attention:\n  {after}"));
    }
    assert_eq!(
        edited("notes:\n  folder: | # why\n    # text\n    more # text\n", "notes.folder", "x"),
        "notes:\n  folder: \"x\" # why\n",
    );
}

#[test]
fn an_edit_that_would_reach_through_an_alias_is_refused() {
    let text = "notification:\n  levels:\n    info: &same {icon: a}\n    error: *same\n";
    let result = edit::apply(text, &Change::new("notification.levels.info.icon", "b"));
    assert!(matches!(result, Err(EditError::Aliased(_))), "{result:?}");
}

#[test]
fn a_toggle_there_and_back_restores_the_bytes_in_every_encoding() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("config.yaml");
    let file = ConfigFile::new(Paths::inside(home.path()), Flags::default());
    for encoding in [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
        for text in ["# é\r\nnotification:\r\n  mute: 'No' # a\r\n", "# only a comment\n"] {
            fs::write(&path, encoding.encode(text)).unwrap();
            file.set(&Change::mute(true)).unwrap();
            assert!(file.load().config.notification.mute);
            file.set(&Change::mute(false)).unwrap();
            assert_eq!(fs::read(&path).unwrap(), encoding.encode(text));
        }
    }
}

#[test]
fn a_typo_keeps_the_last_good_settings_in_a_new_process_and_is_not_written_over() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("config.yaml");
    let open = || ConfigFile::new(Paths::inside(home.path()), Flags::default());
    fs::write(&path, "notification: {mute: true}\ntools: {poke: no}").unwrap();
    open().load();
    fs::write(&path, "notification: {mute: true\ntools: {poke: no}").unwrap();

    let settings = open().load();
    assert!(settings.config.notification.mute && !settings.config.offers(ToolName::Poke));
    assert!(settings.problem().unwrap().contains("line 2"));
    let dry_run = [Change::new("notification.dry_run", true)];
    assert!(matches!(open().set(&dry_run), Err(EditError::Broken(_))));

    let app = open();
    assert!(app.load().config.notification.mute);
    open().set(&Change::mute(false)).unwrap();
    assert!(!app.load().config.notification.mute && !app.load().config.offers(ToolName::Poke));
    assert_eq!(fs::read_to_string(&path).unwrap(), "notification: {mute: true\ntools: {poke: no}");
}

#[test]
fn a_file_that_is_empty_during_a_save_does_not_become_the_last_good_settings() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("config.yaml");
    let file = ConfigFile::new(Paths::inside(home.path()), Flags::default());
    fs::write(&path, "notification: {mute: true}").unwrap();
    file.load();
    fs::write(&path, "").unwrap();
    assert!(file.load().config.notification.mute);
    fs::write(&path, "notification: {mute: true").unwrap();
    assert!(file.load().config.notification.mute);

    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    fs::File::create(&path).unwrap().set_modified(long_ago).unwrap();
    assert!(!file.load().config.notification.mute);
}

#[test]
fn a_file_that_has_just_been_moved_away_keeps_its_settings_in_a_new_process() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("config.yaml");
    let open = || ConfigFile::new(Paths::inside(home.path()), Flags::default());
    fs::write(&path, "notification: {mute: true}").unwrap();
    open().load();
    fs::rename(&path, path.with_extension("yaml~")).unwrap();
    assert!(open().load().config.notification.mute);
}

#[test]
fn utf16_without_a_bom_is_refused_and_not_written_over() {
    let result = edit::apply("a\0:\0", &Change::new("notification.mute", true));
    assert!(matches!(result, Err(EditError::Broken(Fault { line: Some(1), .. }))), "{result:?}");
}

#[test]
fn a_flag_overrides_the_file_until_its_key_is_set() {
    let home = tempfile::tempdir().unwrap();
    let file = ConfigFile::new(Paths::inside(home.path()), Flags { dry_run: true, verbose: false });
    file.set(&Change::mute(true)).unwrap();
    assert!(file.load().config.notification.dry_run);
    file.set(&[Change::new("notification.dry_run", false)]).unwrap();
    assert!(!file.load().config.notification.dry_run);
}

fn any_file() -> impl Strategy<Value = String> {
    let parts = |parts: &[&'static str]| {
        proptest::sample::subsequence(parts.to_vec(), 0..=parts.len()).prop_shuffle()
    };
    let notification = parts(&[
        "  mute: no # é\n",
        "\n  # own line\n",
        "  volume:\n",
        "  commands: {linux: 'a, b: #c', }\n",
        "  template:\n    default: |\n      {{.Message}}\n      two\n",
        "  levels:\n    info: {icon: a}\n    error:\n",
        "  extra:\n  - 1\n  - {a: b}\n",
    ]);
    let others = parts(&[
        "attention:\n    ignore:\n      - agent: a # inner\n        reason: done\n      - {reason: failed} # last\n",
        "# note\n\n",
        "\"tools\": {}\n",
        "notes:\n  folder: long\n    name\n",
    ]);
    (any::<[bool; 3]>(), notification, others).prop_map(
        |([marker, crlf, cut], notification, others)| {
            let start = if marker { "---\n" } else { "" };
            let text =
                format!("{start}notification: # top\n{}{}", notification.concat(), others.concat());
            let text = if cut && !text.ends_with("two\n") { text.trim_end() } else { &text };
            if crlf { text.replace('\n', "\r\n") } else { text.into() }
        },
    )
}

fn any_change() -> impl Strategy<Value = Change> {
    let text_keys = vec![
        "notification.commands.linux",
        "notification.commands.macos",
        "notification.levels.info.icon",
        "notification.levels.error.icon",
        "notification.levels.success.icon",
        "notes.folder",
    ];
    let switches =
        vec!["notification.mute", "notification.dry_run", "attention.hide_details", "tools.poke"];
    let rules = vec![
        json!({"agent": "a", "reason": "done"}),
        json!({"project": "*"}),
        json!({"reason": "failed"}),
    ];
    prop_oneof![
        (proptest::sample::select(text_keys), "(?s).{0,12}")
            .prop_map(|(key, text)| Change::new(key, text)),
        (proptest::sample::select(switches), any::<bool>())
            .prop_map(|(key, on)| Change::new(key, on)),
        Just(Change::new("notification.volume", 0.25)),
        Just(Change::new("notification.template.default", "{{.Title}}\n'x'")),
        Just(Change::new("notification.template.error", "{{.Level}}")),
        proptest::sample::subsequence(rules, 0..=3)
            .prop_map(|rules| Change::new("attention.ignore", rules)),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_edit_of_any_layout_works_and_keeps_comments_and_line_ends(
        text in any_file(),
        changes in proptest::collection::vec(any_change(), 1..4),
    ) {
        let after = changes.iter().try_fold(text.clone(), |text, change| edit::apply(&text, change))?;
        for comment in ["# top", "# é", "# own line", "# note", "# inner", "# last"] {
            prop_assert_eq!(after.contains(comment), text.contains(comment), "{}", after);
        }
        if text.contains('\r') {
            prop_assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
        }
    }

    #[test]
    fn a_mangled_file_is_refused_or_edited_right(
        text in any_file(),
        at in any::<proptest::sample::Index>(),
        junk in "[-:#&*!|>'\"{}\\[\\],?\n\t a]{1,4}",
    ) {
        let mut characters: Vec<char> = text.chars().collect();
        let at = at.index(characters.len());
        characters.splice(at..at, junk.chars());
        if let Ok(after) = edit::apply(&String::from_iter(characters), &Change::new("notification.mute", true)) {
            prop_assert!(config(&after).notification.mute);
        }
    }
}

#[test]
fn quiet_hours_take_the_twelve_hour_clock() {
    let read = |hours: &str| {
        let config = parse(&format!("attention: {{quiet_hours: {hours}}}")).ok()?.config;
        config.attention.quiet_hours.get().map(|it| format!("{} {}", it.start, it.end))
    };
    assert_eq!(read("10pm-7am").unwrap(), "22:00:00 07:00:00");
    assert_eq!(read("12 AM – 12:30 pm").unwrap(), "00:00:00 12:30:00");
    assert_eq!(read("9.15pm-06:00").unwrap(), "21:15:00 06:00:00");
    for unclear in ["10-7am", "13pm-7am", "0am-7am", "12am-24:00"] {
        assert_eq!(read(unclear), None, "{unclear}");
    }
}
