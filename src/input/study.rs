//! The CSV file of a study, which has a column named `pattern` among others.

use super::cells::{DELIMITERS, OpenQuote, Separator, is_blank, split};
use crate::error::{Result, invalid};

/// A quoted cell that is still open after this many lines was opened by mistake.
const MOST_LINES_IN_A_CELL: usize = 100;

/// Where the patterns stand.
pub struct Header {
    /// `None` if the file has just the one column.
    separator: Option<Separator>,
    column: usize,
    columns: usize,
}

impl Header {
    /// `None` if the line has no cell `pattern`.
    pub fn parse(line: &str) -> Result<Option<Self>> {
        let is_pattern = |cell: &&str| cell.eq_ignore_ascii_case("pattern");
        for separator in DELIMITERS.map(Separator::Delimiter) {
            let cells = split(line, separator).unwrap_or_default();
            if cells.iter().copied().filter(is_pattern).count() > 1 {
                invalid!("two columns are named 'pattern'; rename the one that is not to be checked");
            } else if let Some(column) = cells.iter().position(is_pattern) {
                let separator = (cells.len() > 1).then_some(separator);
                return Ok(Some(Self { separator, column, columns: cells.len() }));
            }
        }
        Ok(None)
    }

    /// The answer in the row that begins with `line`, or why it has none. A quoted cell may run on into
    /// `later` lines. An empty row is `None`, and an empty answer is empty text.
    pub fn answer(
        &self,
        mut line: String,
        later: &mut impl Iterator<Item = Result<String>>,
    ) -> Result<Option<Result<String, &'static str>>> {
        let Some(separator) = self.separator else {
            return Ok((!is_blank(&line) || line.contains('"')).then_some(Ok(line)));
        };
        let mut later = later.take(MOST_LINES_IN_A_CELL);
        while split(&line, separator).is_err() && line.matches('"').count() % 2 == 1 {
            let Some(more) = later.next() else {
                invalid!("a quote does not close in its row; close or remove it")
            };
            line = format!("{line}\n{}", more?);
        }
        Ok(Some(match split(&line, separator) {
            _ if is_blank(&line) => return Ok(None),
            Err(OpenQuote) => {
                Err("a quoted cell has text after its closing quote; double each quote within a cell")
            }
            Ok(cells) if cells.iter().skip(self.columns).any(|cell| !cell.is_empty()) => {
                Err("it has more cells than the header; put quotes round a cell that holds the separator")
            }
            Ok(cells) => Ok(cells.get(self.column).copied().unwrap_or_default().to_owned()),
        }))
    }
}
