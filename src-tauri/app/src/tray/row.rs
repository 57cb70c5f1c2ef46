//! One session as one line of the menu: `shop · Codex · Needs approval — rm -rf dist · 5m`.

use deskpoke_core::model::{BRIEF_LIMIT, Colour, State, Subject};
use deskpoke_core::sessions::Row;
use deskpoke_core::util::command_line::shorten_command;
use deskpoke_core::util::text;
use jiff::Timestamp;

/// Only long names make a row wider.
pub const WIDTH: usize = 80;
/// The room that a message has however long the names are.
const DETAIL_ROOM: usize = 32;
/// A shorter piece of a word may read as another file's name.
const TELLING_PIECE: usize = 16;

pub fn lines(rows: &[&Row], now: Timestamp) -> Vec<String> {
    let names: Vec<String> = rows.iter().map(|row| who(row, twin_mark(row, rows))).collect();
    let line = |(row, name): (&&Row, &String)| {
        // Two that differ only in what was cut off.
        match names.iter().filter(|other| *other == name).count() {
            1 => line(row, name, now),
            _ => line(row, &who(row, Some(&format!("#{}", row.id))), now),
        }
    };
    rows.iter().zip(&names).map(line).collect()
}

fn line(row: &Row, who: &str, now: Timestamp) -> String {
    let (start, age) = (format!("{}{who} · {}", dot(row), row.state.label()), age(row, now));
    let room = WIDTH.saturating_sub(length(&start) + length(" — ") + length(&age)).max(DETAIL_ROOM);
    let detail = match &row.subject {
        Some(Subject::Command(command)) => whole_words(&shorten_command(command, room)),
        Some(tool @ Subject::Tool(..)) => tool.detail(room),
        _ => row.detail(BRIEF_LIMIT),
    };
    match fit(&detail, room) {
        detail if detail.is_empty() => format!("{start}{age}"),
        detail => format!("{start} — {detail}{age}"),
    }
}

/// `rm -rf dis…` becomes `rm -rf …`.
fn whole_words(command: &str) -> String {
    let words = command.split_whitespace().map(|word| match word.split_once('…') {
        Some((piece, "" | ";")) if length(piece) < TELLING_PIECE => &word[piece.len()..],
        _ => word,
    });
    Vec::from_iter(words).join(" ")
}

/// Text, since GTK cannot change the text of an item that has a picture. The menus of Windows
/// would draw these in black.
fn dot(row: &Row) -> &'static str {
    match row.colour() {
        _ if cfg!(windows) => "",
        Colour::Orange => "🟠 ",
        Colour::Red => "🔴 ",
        Colour::Purple => "🟣 ",
        Colour::Blue => "🔵 ",
        Colour::Green => "🟢 ",
        Colour::Grey => "⚪ ",
    }
}

fn who(row: &Row, mark: Option<&str>) -> String {
    let (agent, origin) = (fit(&row.origin.agent, 12), &row.origin);
    let mark = mark.map(|mark| format!(" ({})", fit(mark, 14))).unwrap_or_default();
    let place = match &origin.host {
        Some(host) => format!("{}@{host}", origin.project),
        None if origin.project.is_empty() => return agent + &mark,
        None => origin.project.clone(),
    };
    format!("{}{mark} · {agent}", fit(&place, 22))
}

/// What tells it from another of the same agent in the same project, if there is one.
fn twin_mark<'a>(row: &'a Row, rows: &[&Row]) -> Option<&'a str> {
    let place = |it: &Row| [&it.origin.agent, &it.origin.project].map(String::clone);
    let is_twin = |it: &&&Row| {
        it.id != row.id && place(it) == place(row) && it.origin.host == row.origin.host
    };
    let twins: Vec<_> = rows.iter().filter(is_twin).collect();
    let unique = |of: fn(&Row) -> Option<&str>| {
        of(row).filter(|mark| twins.iter().all(|twin| of(twin) != Some(mark)))
    };
    // The label ends with the terminal, or with the id.
    let from_label = row.label.strip_prefix(&row.origin.to_string());
    let from_label = from_label.map(|it| it.trim_start_matches([',', ' ']));
    (unique(|it| it.name.as_deref()).or(unique(|it| it.origin.branch.as_deref())))
        .or(from_label.filter(|mark| !mark.is_empty()))
        .filter(|_| !twins.is_empty())
}

/// None for one that works: nothing wakes the app to keep that true.
fn age(row: &Row, now: Timestamp) -> String {
    if row.is_out_of_reach {
        return " · out of reach".into();
    }
    if let Some(end) = row.snoozed_until {
        return format!(" · snoozed until {}", text::coming_time(end));
    }
    match now.duration_since(row.since).as_mins() {
        _ if matches!(row.state, State::Working | State::Stalled) => String::new(),
        ..1 => String::new(),
        minutes @ ..60 => format!(" · {minutes}m"),
        minutes @ ..2880 => format!(" · {}h", minutes / 60),
        minutes => format!(" · {}d", minutes / 1440),
    }
}

/// An agent's text as a piece of a line, of at most `limit` characters.
pub fn fit(words: &str, limit: usize) -> String {
    let whole = text::isolated(&text::one_line(words, limit));
    match length(&whole) > limit {
        true => text::isolated(&text::one_line(words, limit.saturating_sub(2))),
        false => whole,
    }
}

fn length(words: &str) -> usize {
    words.chars().count()
}

#[cfg(test)]
pub mod tests {
    use deskpoke_core::model::{Limit, Origin};
    use jiff::SignedDuration;

    use super::*;

    pub fn row(id: usize, state: State, project: &str, message: &str) -> Row {
        let origin = Origin { agent: "Codex".into(), project: project.into(), ..Origin::default() };
        Row {
            id: id.to_string(),
            label: origin.to_string(),
            origin,
            state,
            subject: Some(match state {
                State::Approval => Subject::Command(message.into()),
                _ => Subject::Text(message.into()),
            }),
            ..Row::default()
        }
    }

    fn after_five_minutes(rows: &[Row]) -> Vec<String> {
        let now = Timestamp::UNIX_EPOCH + SignedDuration::from_mins(5);
        let lines = lines(&Vec::from_iter(rows), now);
        let without_dot = |(line, row): (&String, &Row)| line[dot(row).len()..].to_owned();
        lines.iter().zip(rows).map(without_dot).collect()
    }

    #[test]
    fn a_row_has_the_project_first_and_the_telling_part_of_its_command() {
        let rows = [
            row(1, State::Approval, "shop", "cd /home/me/work/clients/shop && rm -rf dist"),
            row(2, State::Failed, "api", ""),
            row(3, State::Working, "docs", ""),
        ];
        let lines = [
            "shop · Codex · Needs approval — … rm -rf dist · 5m",
            "api · Codex · Failed · 5m",
            "docs · Codex · Working",
        ];
        assert_eq!(after_five_minutes(&rows), lines);
    }

    #[test]
    fn a_command_is_cut_between_its_words_and_long_names_do_not_crowd_it_out() {
        let project = "the-shop-with-a-very-long-name";
        let rows = [
            row(1, State::Approval, project, "rm -rf dist"),
            row(2, State::Approval, &project[4..], "rm -rf build coverage target distribution"),
        ];
        let lines = after_five_minutes(&rows);
        assert!(lines[0].ends_with("— rm -rf dist · 5m"), "{lines:?}");
        assert!(lines[1].ends_with("— rm -rf build coverage target … · 5m"), "{lines:?}");
    }

    #[test]
    fn a_reset_and_the_end_of_a_snooze_are_on_the_local_clock() {
        let (time, mut row) = (Timestamp::UNIX_EPOCH, row(1, State::Limited, "shop", ""));
        row.subject = Some(Subject::Limit(Limit { resets: Some(time), goes_on: false }));
        row.snoozed_until = Some(time);
        let time = text::local_time(time);
        let line = format!("shop · Codex · Usage limit — Resets at {time} · snoozed until {time}");
        assert_eq!(after_five_minutes(&[row]), [line]);
    }

    #[test]
    fn twins_are_told_apart_by_name_branch_or_terminal_and_only_then_by_id() {
        let mut rows = [1, 2, 3, 4, 5].map(|id| row(id, State::Working, "shop", ""));
        rows[0].name = Some("Fix login".into());
        rows[1].origin.branch = Some("cart".into());
        rows[2].label += ", tmux pane 3";
        rows[3].name = Some("Rewrite the tests of the cart".into());
        rows[4].name = Some("Rewrite the tests of the login".into());
        let marks = ["Fix login", "cart", "tmux pane 3", "#4", "#5"];
        assert_eq!(
            after_five_minutes(&rows),
            marks.map(|it| format!("shop ({it}) · Codex · Working"))
        );
    }

    #[test]
    fn right_to_left_pieces_are_isolated() {
        let lines = after_five_minutes(&[row(1, State::Input, "חנות", "למחוק את dist?")]);
        assert_eq!(
            lines,
            ["\u{2068}חנות\u{2069} · Codex · Question — \u{2068}למחוק את dist?\u{2069} · 5m"]
        );
    }

    #[test]
    fn no_text_makes_a_row_too_long() {
        for (word, state) in ["a", "長", "ש", "a b\n"]
            .into_iter()
            .flat_map(|word| State::ALL.iter().map(move |state| (word, *state)))
        {
            for count in 1..70 {
                let words = word.repeat(count);
                let mut rows = [1, 2].map(|id| row(id, state, &words, &words));
                rows.iter_mut().for_each(|row| row.origin.agent = words.clone());
                rows[0].name = Some(words);
                let lines = after_five_minutes(&rows);
                assert!(lines.iter().all(|line| length(line) <= WIDTH + DETAIL_ROOM), "{lines:?}");
            }
        }
    }
}
