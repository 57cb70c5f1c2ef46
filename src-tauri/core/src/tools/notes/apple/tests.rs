//! The real script, run by Node against the model in `src-tauri/tests/osascript`.

use std::fs;
use std::path::Path;

use rustix::process::{Pid, test_kill_process};
use tempfile::TempDir;

use super::*;
use crate::tools::notes::UpdateMode::{self, Append, Replace};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/osascript");

struct Mac {
    home: TempDir,
}

#[derive(Deserialize)]
struct Run {
    pid: i32,
    script: String,
    events: Vec<String>,
}

impl Mac {
    fn with(library: Value) -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("osascript.json"), library.to_string()).unwrap();
        Self { home }
    }

    fn with_notes(notes: Value) -> Self {
        Self::with(json!({"accounts": [account("On My Mac", notes)]}))
    }

    fn notes(&self) -> AppleNotes {
        self.at("", "")
    }

    fn at(&self, account: &str, folder: &str) -> AppleNotes {
        let home = self.home.path().to_owned();
        let notes = AppleNotes::new(account, folder, home.clone());
        let osascript = Box::new(move || {
            let mut command = Command::new(Path::new(STAND_IN).join("osascript"));
            command.env("HOME", &home);
            command
        });
        AppleNotes { osascript, dialog_may_open: Box::leak(Box::default()), ..notes }
    }

    /// The first account's folders, as they are saved.
    fn folders(&self) -> Value {
        let library = fs::read(self.home.path().join("osascript.json")).unwrap();
        serde_json::from_slice::<Value>(&library).unwrap()["accounts"][0]["folders"].take()
    }

    fn runs(&self) -> Vec<Run> {
        let log = fs::read_to_string(self.home.path().join("osascript.log")).unwrap_or_default();
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    async fn script_is_gone(&self) -> bool {
        let pid = Pid::from_raw(self.runs()[0].pid).unwrap();
        for _ in 0..200 {
            if test_kill_process(pid).is_err() {
                return true;
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
        false
    }
}

impl AppleNotes {
    async fn add(&self, note: &NewNote) -> Result<Option<String>, NotesError> {
        self.create(note, false).await
    }

    async fn titles(&self, query: &str) -> Result<String, NotesError> {
        let mut titles = self.search(query).await?.notes;
        titles.sort_by_key(|title| loose(title));
        Ok(titles.join("\n"))
    }

    async fn body(&self, title: &str, id: Option<&str>) -> Result<String, NotesError> {
        Ok(self.get(&Lookup::new(title, id)).await?.text)
    }

    async fn update(
        &self,
        title: &str,
        mode: UpdateMode,
        text: &str,
    ) -> Result<Changed, NotesError> {
        self.change(&Lookup::new(title, None), &Change::Update(mode, text.into()), false).await
    }
}

fn account(name: &str, notes: Value) -> Value {
    json!({"name": name, "folders": [{"name": "Notes", "notes": notes}]})
}

fn saved(title: &str, text: &str) -> Value {
    json!({"body": format!("<h1>{title}</h1><div>{text}</div>")})
}

fn new(title: &str, content: &str) -> NewNote {
    NewNote::new(title, content, Vec::new()).unwrap()
}

#[tokio::test]
async fn content_goes_in_escaped_with_its_lines_and_comes_back_as_html() {
    let mac = Mac::with(json!({}));
    let note = NewNote::new("A<b>", "Vec<T> & co\r\n\n  two", vec!["tag".into()]).unwrap();
    let reply = mac.notes().add(&note).await.unwrap();
    assert_eq!(reply.unwrap(), "The tags were not applied: Apple Notes cannot set them.");
    assert_eq!(
        mac.notes().body("A<b>", None).await.unwrap(),
        "<h1>A&lt;b&gt;</h1><div>Vec&lt;T&gt; &amp; co</div><div><br></div><div>&nbsp;&nbsp;two</div>"
    );
    assert_eq!(mac.notes().titles("  TWO").await.unwrap(), "A<b>");
    assert_eq!(mac.notes().titles("div").await.unwrap(), "");
}

#[tokio::test]
async fn awkward_titles_are_data_and_find_their_own_note() {
    let mac = Mac::with(json!({}));
    let titles = ["\"); run(); //", "-e 'it's'", "a, b, c", r"C:\new\", "two\nlines", "👩‍💻 빌드"];
    for (number, title) in titles.iter().enumerate() {
        let reply = mac.notes().add(&new(title, &format!("Text {number}"))).await.unwrap();
        assert_eq!(reply, None);
    }
    for (number, title) in titles.iter().enumerate() {
        let body = mac.notes().body(title, None).await.unwrap();
        assert!(body.ends_with(&format!("<div>Text {number}</div>")), "{body}");
    }
    let lines = titles.map(|title| title.replace('\n', " "));
    assert_eq!(mac.notes().titles("text").await.unwrap(), lines.join("\n"));
    assert!(mac.runs().iter().all(|run| run.script == SCRIPT));
}

#[tokio::test]
async fn a_title_that_notes_cut_short_still_finds_its_note() {
    let title = "word ".repeat(40);
    let mac = Mac::with_notes(json!([saved(&title, "long"), saved("word…", "short")]));
    assert!(mac.notes().body(&title, None).await.unwrap().contains("long"));
}

#[tokio::test]
async fn the_largest_note_goes_on_stdin() {
    let mac = Mac::with(json!({}));
    let content = "é".repeat(100) + &"x".repeat((8 << 20) - 200);
    mac.notes().add(&new("Large", &content)).await.unwrap();
    assert!(
        mac.notes().body("Large", None).await.unwrap()
            == format!("<h1>Large</h1><div>{content}</div>")
    );
}

#[tokio::test]
async fn five_thousand_notes_take_as_many_apple_events_as_ten() {
    let mut counts = Vec::new();
    for size in [10, 5000] {
        let mac = Mac::with_notes((0..size).map(|n| saved(&format!("Note {n}"), "hay")).collect());
        assert_eq!(mac.notes().titles("HAY").await.unwrap().lines().count(), size);
        mac.notes().body("Note 7", None).await.unwrap();
        counts.push(mac.runs().iter().map(|run| run.events.len()).collect::<Vec<_>>());
    }
    assert_eq!(counts, [[6, 6, 3], [6, 6, 3]]);
}

#[tokio::test]
async fn an_edit_during_the_read_does_not_give_the_wrong_note() {
    let notes = json!([saved("A", "first"), saved("B", "second")]);
    let mac = Mac::with(json!({"accounts": [account("Mac", notes)], "editAt": 4}));
    assert!(mac.notes().body("A", None).await.unwrap().contains("first"));
}

#[tokio::test]
async fn notes_with_one_title_are_listed_and_an_id_picks_one() {
    let mac = Mac::with_notes(json!([
        {"id": "x-coredata://old", "body": "<h1>Plan</h1>old", "modified": "2020-06-15T12:00:00Z"},
        {"id": "x-coredata://new", "body": "<h1>Plan</h1>new", "modified": "2023-06-15T12:00:00Z"},
    ]));
    let several = mac.notes().body("Plan", None).await.unwrap_err().to_string();
    let lines: Vec<_> = several.lines().collect();
    assert!(lines[1].starts_with("x-coredata://new (modified 2023-06-1"), "{several}");
    assert!(lines[2].starts_with("x-coredata://old (modified 2020-06-1"), "{several}");
    assert_eq!(
        mac.notes().body("Plan", Some("x-coredata://old")).await.unwrap(),
        "<h1>Plan</h1>old"
    );
}

#[tokio::test]
async fn deleted_notes_are_left_out_and_a_locked_one_shows_only_its_title() {
    for trash in ["Recently Deleted", "Zuletzt gelöscht", "最近削除した項目"] {
        let mac = Mac::with(json!({"accounts": [{"name": "Mac", "folders": [
            {"name": "Notes", "notes": [{"body": "<h1>Safe</h1>secret", "locked": true}]},
            {"name": trash, "notes": [saved("Gone", "secret")]},
        ]}]}));
        assert_eq!(mac.notes().titles("secret").await.unwrap(), "");
        assert_eq!(mac.notes().titles("safe").await.unwrap(), "Safe");
        let gone = mac.notes().body("Gone", None).await.unwrap_err();
        assert_eq!(gone.to_string(), "Note 'Gone' not found in Apple Notes");
        assert!(matches!(mac.notes().body("Safe", None).await, Err(NotesError::Locked(_))));
    }
}

#[tokio::test]
async fn the_account_and_folder_choose_where_and_a_wrong_one_lists_the_choices() {
    let mac = Mac::with(json!({"accounts": [
        account("On My Mac", json!([saved("Private", "text")])),
        {"name": "Work", "folders": [
            {"name": "Notes", "notes": [saved("Loose", "text")]},
            {"name": "Agents", "notes": []},
        ]},
    ]}));
    let at = |account, folder| mac.at(account, folder);
    at("work", "Agents").add(&new("Filed", "text")).await.unwrap();
    assert_eq!(at("Work", "Agents").titles("text").await.unwrap(), "Filed");
    assert_eq!(at("Work", "").titles("text").await.unwrap(), "Filed\nLoose");
    assert_eq!(at("", "").titles("text").await.unwrap(), "Private");
    let error = at("iCloud", "").titles("text").await.unwrap_err().to_string();
    assert!(error.contains("no account 'iCloud'") && error.ends_with("On My Mac, Work"), "{error}");
    let error = at("Work", "Nope").add(&new("a", "")).await.unwrap_err().to_string();
    assert!(error.contains("no folder 'Nope'") && error.ends_with("Notes, Agents"), "{error}");
}

#[tokio::test]
async fn a_search_finds_words_apart_in_the_title_and_the_text() {
    let mac =
        Mac::with_notes(json!([saved("Release", "signing</div><div>keys"), saved("Keys", "")]));
    assert_eq!(mac.notes().titles(" keys release signing").await.unwrap(), "Release");
}

#[tokio::test]
async fn a_plain_spelling_finds_opens_and_changes_a_typeset_note() {
    let mac = Mac::with_notes(json!([saved("Zoë’s day", "She doesn’t—yet…")]));
    assert_eq!(mac.notes().titles("zoe doesn't--yet...").await.unwrap(), "Zoë’s day");
    mac.notes().update("Zoe's day", Append, "more").await.unwrap();
    assert!(mac.notes().body("Zoe's day", None).await.unwrap().ends_with("<div>more</div>"));
}

#[tokio::test]
async fn a_note_goes_into_a_nested_folder_and_is_listed_there_with_its_tags() {
    let mac = Mac::with(json!({}));
    let filed =
        |title, folder: &str| NewNote { folder: folder.parse().unwrap(), ..new(title, "#a, #12") };
    for (title, folder) in [("A", "Work/Shop"), ("B", "work/shop"), ("C", "Shop"), ("D", "")] {
        mac.notes().add(&filed(title, folder)).await.unwrap();
    }
    let notes = mac.notes().list().await.unwrap().notes;
    let mut rows: Vec<_> =
        notes.iter().map(|it| format!("{} {} {:?}", it.title, it.folder, it.tags)).collect();
    rows.sort();
    assert_eq!(
        rows,
        [r#"A Work/Shop ["a"]"#, r#"B Work/Shop ["a"]"#, r#"C Shop ["a"]"#, r#"D Notes ["a"]"#]
    );

    mac.at("", "Work").add(&filed("E", "work")).await.unwrap();
    let outside = mac.at("", "Work").add(&filed("F", "Notes")).await;
    assert!(matches!(outside, Err(NotesError::OutsideFolder)));
    let deleted = mac.notes().add(&filed("G", "Recently Deleted")).await;
    assert!(matches!(deleted, Err(NotesError::BadFolder)));
}

#[tokio::test]
async fn replaced_text_and_a_deleted_note_are_in_the_trash_folder_and_are_not_found() {
    let title = "a&lt;b ".repeat(30) + "end";
    let mac = Mac::with_notes(json!([saved(&title, "old"), saved("Gone", "old")]));
    let (notes, plain_title) = (mac.notes(), title.replace("&lt;", "<"));

    let replaced = notes.update(&plain_title, Replace, "new").await.unwrap();
    notes.change(&Lookup::new("Gone", None), &Change::Delete, false).await.unwrap();

    assert_eq!(replaced.trash.unwrap(), "the folder 'Deskpoke Trash' in Apple Notes");
    assert_eq!(notes.body(&plain_title, None).await.unwrap(), saved(&title, "new")["body"]);
    assert_eq!(notes.titles("old").await.unwrap(), "");
    let trash = &mac.folders()[1];
    assert_eq!(trash["name"], "Deskpoke Trash");
    assert_eq!(trash["notes"][0]["body"], saved("Gone", "old")["body"]);
    assert_eq!(trash["notes"][1]["body"], saved(&title, "old")["body"]);
}

#[tokio::test]
async fn racing_appends_all_land() {
    let mac = Mac::with_notes(json!([saved("Log", "start")]));
    let notes = mac.notes();
    let lines = ["a < b", "two", "three"];
    for result in
        futures_util::future::join_all(lines.map(|it| notes.update("Log", Append, it))).await
    {
        result.unwrap();
    }
    let body = notes.body("Log", None).await.unwrap();
    assert!(body.starts_with("<h1>Log</h1><div>start</div>"), "{body}");
    assert!(["a &lt; b", "two", "three"].iter().all(|line| body.contains(line)), "{body}");
}

#[tokio::test]
async fn a_note_that_a_rewrite_would_damage_is_left_as_it_is() {
    let mac = Mac::with_notes(json!([
        {"body": "<h1>locked</h1>", "locked": true},
        {"body": "<h1>attachments</h1>", "attachments": [{"id": "scan"}]},
        saved("tables", "<object><table></table></object>"),
        saved("list", "<ul><li>milk</li></ul>"),
    ]));
    let before = mac.folders();
    for (title, mode) in
        [("locked", Append), ("attachments", Replace), ("tables", Append), ("list", Append)]
    {
        let error = mac.notes().update(title, mode, "text").await.unwrap_err();
        assert!(matches!(error, NotesError::NotRewritable(why) if why.contains(title)), "{error}");
    }
    assert_eq!(mac.folders(), before);
}

#[tokio::test]
async fn what_the_person_types_during_a_replace_is_not_overwritten() {
    let accounts = [account("Mac", json!([saved("Plan", "old")]))];
    let mac = Mac::with(json!({"accounts": accounts, "typeAt": "make note"}));
    let result = mac.notes().update("Plan", Replace, "new").await;
    assert!(matches!(result, Err(NotesError::EditedMeanwhile)));
    assert!(mac.notes().body("Plan", None).await.unwrap().ends_with("old</div><div>typed</div>"));
}

#[tokio::test]
async fn each_error_number_has_its_message_in_any_language() {
    for (number, message) in [
        (-1743, "Please grant access to Notes in System Preferences > Privacy & Security"),
        (-1744, "Please grant access to Notes in System Preferences > Privacy & Security"),
        (-600, "Apple Notes app not running"),
        (-609, "Apple Notes app not running"),
        (-1712, "Apple Notes is not responding (10s timeout)"),
        (-1728, &NotesError::NoSuchObject.to_string()),
    ] {
        for source in ["error", "crash"] {
            let mac = Mac::with(json!({source: number}));
            assert_eq!(mac.notes().titles("a").await.unwrap_err().to_string(), message);
        }
    }
    let other = Mac::with(json!({"error": -10000})).notes().body("a", None).await.unwrap_err();
    assert!(other.to_string().contains("Ein Fehler ist aufgetreten (error -10000)"), "{other}");
}

#[tokio::test]
async fn a_create_that_hangs_is_killed_after_ten_seconds_and_not_retried() {
    let mac = Mac::with(json!({"hang": true}));
    let store = crate::tools::notes::Store::Apple(mac.notes());
    let error = store.create(new("a", ""), false).await.unwrap_err().to_string();
    assert!(
        error.starts_with("Apple Notes is not responding (10s timeout)\nThe note may have been")
    );
    assert_eq!(mac.runs().len(), 1);
    assert!(mac.script_is_gone().await);
}

#[tokio::test]
async fn only_until_notes_has_answered_is_there_time_for_the_permission_dialog() {
    let mac = Mac::with(json!({"dialog": 11}));
    let notes = mac.notes();
    notes.dialog_may_open.store(true, Relaxed);
    notes.check().await.unwrap();
    notes.titles("a").await.unwrap();
    assert!(!notes.dialog_may_open.load(Relaxed));
}

#[tokio::test]
async fn a_cancelled_call_kills_its_script() {
    let mac = Mac::with(json!({"hang": true}));
    let started = async {
        while mac.runs().is_empty() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let notes = mac.notes();
    tokio::select! {
        result = notes.titles("a") => panic!("the script ended: {result:?}"),
        () = started => assert!(mac.script_is_gone().await),
    }
}

#[tokio::test]
async fn the_check_sends_no_apple_event() {
    let mac = Mac::with(json!({"error": -1743}));
    assert!(mac.notes().check().await.unwrap().starts_with("Apple Notes is running"));
    assert!(mac.runs()[0].events.is_empty());
}

#[tokio::test]
async fn a_missing_or_garbled_osascript_is_reported() {
    for (program, cause) in [("/missing/osascript", "was not found"), ("true", "could not be read")]
    {
        let osascript = Box::new(move || Command::new(program));
        let notes = AppleNotes { osascript, ..AppleNotes::new("", "", PathBuf::new()) };
        assert!(notes.add(&new("a", "")).await.unwrap_err().to_string().contains(cause));
    }
}

#[tokio::test]
async fn the_model_throws_on_what_notes_lacks() {
    let mac = Mac::with_notes(json!([saved("A", "")]));
    for lacking in ["app.tags", "app.notes.tags", "app.notes()[0].title", "app.Note({tags: []})"] {
        let script = format!("function run() {{ const app = Application('Notes'); {lacking}; }}");
        let output =
            (mac.notes().osascript)().args(["-l", "JavaScript", "-e", &script]).output().await;
        assert_eq!(error_number(&output.unwrap().stderr), Some(-1700), "{lacking}");
    }
}

#[tokio::test]
#[ignore = "needs a Mac, and leaves two notes in the folder Deskpoke Trash"]
async fn real_notes_takes_finds_changes_and_deletes_a_note() {
    let notes = AppleNotes::new("", "", std::env::temp_dir());
    let title = format!("Deskpoke test, \"{}\" \\ 👩‍💻", jiff::Timestamp::now().as_second());
    notes.check().await.unwrap();
    // Long enough to go on stdin.
    let content = format!("Vec<T>\n{}", "second line\n".repeat(2000));
    notes.add(&new(&title, &content)).await.unwrap();
    assert_eq!(notes.titles(&title.to_uppercase()).await.unwrap(), title);
    let body = notes.body(&title, None).await.unwrap();
    assert!(body.contains("Vec&lt") && body.contains("second line"), "{body}");
    assert!(
        notes
            .list()
            .await
            .unwrap()
            .notes
            .iter()
            .any(|it| it.title == title && !it.folder.is_empty())
    );
    notes.update(&title, Replace, "replaced").await.unwrap();
    notes.update(&title, Append, "appended").await.unwrap();
    assert_eq!(notes.titles(&format!("{title} replaced appended")).await.unwrap(), title);
    notes.change(&Lookup::new(&title, None), &Change::Delete, false).await.unwrap();
    assert_eq!(notes.titles(&title).await.unwrap(), "");
}
