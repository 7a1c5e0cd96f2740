//! Tables as aligned text.

use super::Table;

/// A longer cell sticks out, so that thousands of digits do not pad every other row.
const WIDEST_COLUMN: usize = 100;

pub fn render(table: &Table) -> String {
    let header = table.header();
    let rows =
        || std::iter::once(&header).filter(|_| !header.is_empty()).chain(&table.rows).chain(&table.total);
    let width =
        |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let mut text = table.title.clone().unwrap_or_default();
    for row in rows() {
        let pad = |(nth, cell): (usize, &String)| match widths[nth] {
            width if table.columns[nth].is_numbers => format!("{cell:>width$}"),
            width => format!("{cell:width$}"),
        };
        text.extend(["\n", row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end()]);
    }
    text.extend(table.notes.iter().flat_map(|note| ["\n", note]));
    text.split_off(usize::from(table.title.is_none())) + "\n"
}
