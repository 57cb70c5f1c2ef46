//! The sessions as text, in the menu's groups and colours.

use clap::builder::styling::{AnsiColor, Style};
use deskpoke_core::model::Colour;
use deskpoke_core::sessions::{self, Group, Row};
use deskpoke_core::util::text;
use jiff::Timestamp;

use crate::output::paint;

const MESSAGE_LIMIT: usize = 100;
const STATE_WIDTH: usize = 14;

/// Each group ends with an empty line.
pub fn lines(rows: &[Row], now: Timestamp) -> Vec<String> {
    let id_width = rows.iter().map(|row| row.id.len()).fold(3, usize::max);
    let indent = " ".repeat(id_width + STATE_WIDTH + 4);
    let mut lines = Vec::new();
    for group in Group::ALL {
        let Some(heading) = group.heading(rows) else { continue };
        lines.push(paint(Style::new().bold(), &heading));
        for row in group.rows(rows) {
            let state = paint(style(row), &format!("{:STATE_WIDTH$}", row.state.label()));
            let (id, label) = (&row.id, text::isolated(&row.label));
            let time = paint(Style::new().dimmed(), &time(row, now));
            lines.push(format!("{id:>id_width$}  {state}  {label}, {time}"));
            lines.extend(details(row).map(|detail| format!("{indent}{detail}")));
        }
        lines.push(String::new());
    }
    lines
}

fn style(row: &Row) -> Style {
    let style = match row.colour() {
        // The nearest of a terminal's sixteen colours.
        Colour::Orange => AnsiColor::Yellow.on_default(),
        Colour::Red => AnsiColor::Red.on_default(),
        Colour::Purple => AnsiColor::Magenta.on_default(),
        Colour::Blue => AnsiColor::Blue.on_default(),
        Colour::Green => AnsiColor::Green.on_default(),
        Colour::Grey => Style::new().dimmed(),
    };
    if Group::of(row) == Group::NeedsYou { style.bold() } else { style }
}

fn time(row: &Row, now: Timestamp) -> String {
    let age = sessions::age(row.since, now);
    match row.snoozed_until {
        _ if row.is_out_of_reach => format!("{age}, host out of reach"),
        Some(end) => format!("{age}, snoozed until {}", text::coming_time(end)),
        None => age,
    }
}

/// The row's message, and each of its other requests.
fn details(row: &Row) -> impl Iterator<Item = String> {
    let others = row.requests.iter().map(|(_, subject)| subject).filter(|it| **it != row.subject);
    let lines =
        [&row.subject].into_iter().chain(others).flatten().map(|it| it.detail(MESSAGE_LIMIT));
    lines.map(|line| text::one_line(&line, MESSAGE_LIMIT)).filter(|line| !line.is_empty())
}
