//! The records of a CSV file, whose quoted cells may run over several lines.

use lockcount::{Error, Result};

use crate::input::cells::{BadQuote, Separator, split};

/// A quoted cell that is still open after this many lines was opened by mistake.
const MAX_LINES_IN_A_CELL: usize = 100;

/// The record that begins with the line `first`. It takes `later` lines for as long as a quote is open.
pub fn record(
    first: String,
    later: impl Iterator<Item = Result<String>>,
    separator: Separator,
) -> Result<String> {
    let mut record = first;
    let mut later = later.take(MAX_LINES_IN_A_CELL);
    while record.contains('"')
        && split(&record, separator).is_err_and(|quote| quote.is_open)
        && let Some(line) = later.next()
    {
        record = format!("{record}\n{}", line?);
    }
    Ok(record)
}

/// The error for a bad quote in a record that begins on this `line`.
pub fn quote_error(line: usize, quote: &BadQuote) -> Error {
    Error::Invalid(format!(
        "line {}: a quote opens there, and does not close at the end of its cell; close or remove it, and double each \
         quote within a cell",
        line + quote.lines_before
    ))
}
