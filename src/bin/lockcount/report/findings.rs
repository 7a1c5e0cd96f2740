//! What a verification found. There may be millions of findings, so each is written as it comes.

use std::{array, iter};

use itertools::Itertools;

use super::Format;
use super::json::{CLOSE_LIST, object};
use crate::input::quoting::printable;
use crate::report::words::widest;
use crate::verify::Finding;

const COLUMNS: [&str; 4] = ["verdict", "place", "question", "detail"];
/// The columns of text are as wide as this many findings need. A wider cell further down sticks out.
const MEASURED: usize = 1000;
const MAX_COLUMN_WIDTH: usize = 100;

/// The pieces of the report, but for the summary with which text ends.
pub fn render<'a>(
    title: &str,
    findings: impl Iterator<Item = Finding> + 'a,
    format: Format,
) -> Box<dyn Iterator<Item = String> + 'a> {
    let mut findings = findings
        .map(|Finding { verdict, place, question, detail }| [verdict.to_string(), place, question, detail]);
    if format == Format::Json {
        let item = |(nth, [verdict, place, question, detail]): (usize, [String; 4])| {
            object! { "verdict": verdict, "place": place, "question": question, "detail": detail }
                .list_item(nth)
        };
        let opening = object! { "title": title }.open_list("findings");
        return Box::new(
            [opening].into_iter().chain(findings.enumerate().map(item)).chain([CLOSE_LIST.to_owned()]),
        );
    }
    let first = findings.by_ref().take(MEASURED).collect_vec();
    // A column that is empty throughout is left out.
    let widths: [usize; 4] = array::from_fn(|column| {
        let widest = widest(first.iter().map(|finding| &finding[column]));
        if widest == 0 { 0 } else { widest.clamp(COLUMNS[column].len(), MAX_COLUMN_WIDTH) }
    });
    let line = move |cells: [&str; 4]| {
        let shown = cells.into_iter().zip(widths).filter(|&(cell, width)| width > 0 || !cell.is_empty());
        let mut line = String::with_capacity(2 * MAX_COLUMN_WIDTH);
        for (cell, width) in shown {
            let cell = printable(cell);
            line += &cell;
            line.extend(iter::repeat_n(' ', width.saturating_sub(cell.chars().count()) + 2));
        }
        line.truncate(line.trim_end().len());
        line + "\n"
    };
    let header = array::from_fn(|column| if widths[column] > 0 { COLUMNS[column] } else { "" });
    let opening = (!first.is_empty()).then(|| format!("{title}\n{}", line(header)));
    let rows = first.into_iter().chain(findings).map(move |cells| line(cells.each_ref().map(String::as_str)));
    Box::new(opening.into_iter().chain(rows))
}
