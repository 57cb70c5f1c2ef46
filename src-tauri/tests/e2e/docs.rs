//! The docs against the programs: their commands, their YAML and their links. No command is run.

use std::fs;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use deskpoke_cli::Arguments;
use deskpoke_core::config;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::harness::{Home, in_repository, names_in, run};

/// For the placeholders of a synopsis that do not take just any word.
const SAMPLES: [(&str, &str); 8] = [
    ("CLIENT", "codex"),
    ("DURATION", "30m"),
    ("LEVEL", "info"),
    ("MODE", "append"),
    ("N", "1"),
    ("SHELL", "bash"),
    ("STATE", "done"),
    ("TYPE", "error"),
];

#[derive(Default)]
struct Page {
    spans: Vec<String>,
    /// Each with what follows its opening fence, which is `yaml` alone for Deskpoke's config.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (mut page, mut text, mut language) = (Self::default(), String::new(), String::new());
        for event in Parser::new(&fs::read_to_string(path).unwrap()) {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    (text, language) = (String::new(), info.to_string());
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push((language.clone(), text.clone())),
                Event::Text(piece) => text += &piece,
                Event::Code(span) => {
                    text += &span;
                    page.spans.push(span.to_string());
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    let sources = html.split(" src").skip(1).filter_map(|it| it.split('"').nth(1));
                    page.links.extend(sources.map(String::from));
                }
                _ => {}
            }
        }
        page
    }

    /// A block with no language is a diagram or an output.
    fn commands(&self) -> Vec<Vec<String>> {
        let blocks = self.blocks.iter().filter(|(language, _)| !language.is_empty());
        let lines = blocks.flat_map(|(_, text)| text.lines());
        lines.chain(self.spans.iter().map(String::as_str)).flat_map(commands_in).collect()
    }
}

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |it: &char| it.is_alphanumeric() || " -_".contains(*it);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// The words of each command of ours in a line. A synopsis gives its longest form.
fn commands_in(line: &str) -> Vec<Vec<String>> {
    let line = line.replace("--bin deskpoke --", "deskpoke");
    let starts = ["deskpoke ", "deskpoke-tray "].iter().flat_map(|name| line.match_indices(name));
    let commands = starts.filter_map(|(start, _)| {
        let (before, rest) = line.split_at(start);
        let command = match before.chars().last() {
            None | Some(' ') => rest,
            Some('(') => rest.split(')').next()?,
            Some(quote @ ('`' | '"' | '\'')) => rest.split(quote).next()?,
            Some(_) => return None,
        };
        let words = shlex::split(&command.replace(['[', ']', '…'], "")).expect(command);
        let words = words.into_iter().take_while(|word| !word.starts_with(['|', '&', '>', '<']));
        let sample = |word: &str| SAMPLES.iter().find(|it| it.0 == word).map(|it| it.1.into());
        Some(words.map(|word| sample(&word).unwrap_or(word)).collect())
    });
    commands.collect()
}

fn usage_error(words: &[String]) -> Option<String> {
    if words[0] == "deskpoke-tray" {
        // The app has only optional flags, and refuses a wrong one before it comes to `--help`.
        let home = Home::new();
        let mut app = home.command(env!("CARGO_BIN_EXE_deskpoke-tray"));
        let ended = run(app.args(&words[1..]).arg("--help"));
        return (ended.code != Some(0)).then_some(ended.stderr);
    }
    let grammar = Arguments::grammar();
    // A sentence may name a command without its arguments.
    let is_name = words[1..].iter().try_fold(&grammar, clap::Command::find_subcommand).is_some();
    let error = grammar.try_get_matches_from(words).err().filter(|_| !is_name)?;
    let is_answer = matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion);
    (!is_answer).then(|| error.to_string())
}

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "src-tauri/tests/real-agents"].map(in_repository);
    let files = folders.iter().flat_map(|it| names_in(it).into_iter().map(|name| it.join(name)));
    files.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// `check` gives one result for each thing that it has looked at in a page.
#[track_caller]
fn assert_no_fault(check: impl Fn(&Path, Page) -> Vec<Option<String>>) {
    let (mut checked, mut faults) = (0, Vec::new());
    for path in pages() {
        let results = check(&path, Page::read(&path));
        checked += results.len();
        faults.extend(results.iter().flatten().map(|it| format!("{}: {it}", path.display())));
    }
    assert!(checked > 0, "the docs have nothing of this kind");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_command_in_the_docs_parses() {
    let fault = |words: &Vec<String>| Some(format!("{words:?}: {}", usage_error(words)?));
    assert_no_fault(|_, page| page.commands().iter().map(fault).collect());
}

#[test]
fn a_wrong_command_is_found_wherever_it_stands() {
    for line in [
        "deskpoke snoze",
        "deskpoke snooze 4",
        "deskpoke status [--jason]",
        "deskpoke-tray --hiden",
        "make | deskpoke poke - --level loud  # a remark",
        "set -g status-right '#(deskpoke status --short --json) %H:%M'",
        r#""on-click": "deskpoke nxt","#,
    ] {
        let commands = commands_in(line);
        assert!(matches!(&commands[..], [words] if usage_error(words).is_some()), "{line}");
    }
}

#[test]
fn every_config_in_the_docs_reads_with_no_warning() {
    let fault = |yaml: &str| {
        let faults = config::parse(yaml).map_or_else(|error| vec![error], |it| it.warnings);
        (!faults.is_empty()).then(|| format!("{faults:?} in\n{yaml}"))
    };
    assert_no_fault(|_, page| {
        let configs = page.blocks.iter().filter(|(language, _)| language == "yaml");
        configs.map(|(_, yaml)| fault(yaml)).collect()
    });
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    assert_no_fault(|path, page| {
        let fault = |link: &String| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.into() } else { path.with_file_name(file) };
            let exists = target.exists()
                && (anchor.is_empty() || Page::read(&target).anchors.contains(&anchor.into()));
            (!exists).then(|| format!("{link} does not exist"))
        };
        page.links.iter().filter(|link| !link.starts_with("https://")).map(fault).collect()
    });
}
