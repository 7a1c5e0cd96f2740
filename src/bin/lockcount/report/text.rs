//! Aligned text, for the terminal.

use itertools::Itertools;
use lockcount::By;

use super::captions::Rendered;
use super::drawing;
use super::style::{Digits, Style, percent};
use super::table::{Room, Table, remarks};
use crate::report::words::widest;
use crate::table::{Note, ResultTable, Series};

/// A longer cell sticks out, so that thousands of digits do not pad every other row.
const MAX_COLUMN_WIDTH: usize = 100;
/// A picture of counts that is wider than this gives way to a table.
const MAX_PICTURE_WIDTH: usize = 80;

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    let table = Table::of(result_table, style, Room::Terminal);
    let mut text = String::new();
    match (&table.captions.title, &result_table.grids) {
        (Some(title), None) => {
            let series = &result_table.series[0];
            text += &format!("{}{title}\n", drawing::numbered_dots(series.problem()));
            text += &picture(series, style.digits).unwrap_or_else(|| aligned(&table));
        }
        (Some(title), Some(_)) => text += &format!("{title}\n{}", aligned(&table)),
        (None, _) => text += &aligned(&table),
    }
    text.extend(table.captions.shown_and_hidden().0.into_iter().flat_map(|note| [note, "\n"]));
    table.captions.output(text)
}

fn aligned(table: &Table) -> String {
    let rows = || [&table.header].into_iter().chain(&table.rows).chain(&table.footer);
    let width = |column: usize| widest(rows().map(|row| &row[column])).min(MAX_COLUMN_WIDTH);
    let widths = (0..table.header.len()).map(width).collect_vec();
    let pad = |(column, cell): (usize, &String)| match widths[column] {
        width if table.is_numbers(column) => format!("{cell:>width$}  "),
        width => format!("{cell:width$}  "),
    };
    rows()
        .map(|row| row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned() + "\n")
        .collect()
}

/// Exact counts by dot, each in its dot's place, and then their shares. `None` if the series does not suit that.
fn picture(series: &Series, digits: Digits) -> Option<String> {
    let layout = series.layout();
    let axis = series.question.axis();
    let has_more_to_show =
        series.sampling.is_some() || series.baseline.is_some() || series.question.second_axis().is_some();
    if !axis.is_dot() || has_more_to_show || layout.dimensions() > 2 {
        return None;
    }
    let counts =
        drawing::picture(layout, &series.cells().values().map(|count| digits.write(count)).collect_vec())?;
    let share = |share: Option<f64>| share.map(|share| percent(share, &[])).unwrap_or_default();
    let shares = drawing::picture(layout, &series.shares().into_iter().map(share).collect_vec())?;
    if counts.lines().chain(shares.lines()).any(|line| line.chars().count() > MAX_PICTURE_WIDTH) {
        return None;
    }
    let total = digits.write(&series.total);
    let [_, short] = remarks(&series.total, digits, Room::Terminal, true);
    let rest = match series.total.bits() {
        Some(bits) => format!("{}\n{shares}total  {total}  {bits:.2} bits  {short}", Note::TheirShares),
        None => format!("total  {total}"),
    };
    let subject = if axis == By::Start { Note::ByStart } else { Note::ByEnd };
    Some(format!("{subject}\n{counts}{}\n", rest.trim_end()))
}
