//! Tables as GitHub's Markdown.

use itertools::Itertools;

use super::Style;
use super::captions::Rendered;
use super::table::{Room, Table};
use crate::table::ResultTable;

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\`*_[]<>|&~$#".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A sentence that stays one, even if it begins as an item of a list does.
fn paragraph(text: &str) -> String {
    let mut escaped = escape(text);
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    let markers: &[char] = if digits == 0 { &['-', '+'] } else { &['.', ')'] };
    if escaped[digits..].starts_with(markers) {
        escaped.insert(digits, '\\');
    }
    escaped
}

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    let table = Table::of(result_table, style, Room::Page);
    let line = |cells: &Vec<String>| format!("| {} |\n", cells.iter().map(|cell| escape(cell)).join(" | "));
    let alignment: String = (0..table.header.len())
        .map(|column| if table.is_numbers(column) { "---:|" } else { "---|" })
        .collect();
    let (shown, hidden) = table.captions.shown_and_hidden();
    let mut text = table.captions.title.as_ref().map(|title| escape(title) + "\n\n").unwrap_or_default();
    text += &format!("{}|{alignment}\n", line(&table.header));
    text.extend(table.rows.iter().chain(&table.footer).map(line));
    text.extend(shown.into_iter().map(|note| format!("\n{}\n", paragraph(note))));
    text.extend(hidden.into_iter().map(|note| format!("\n<!-- {note} -->\n")));
    table.captions.output(text)
}
