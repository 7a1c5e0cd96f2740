//! A list of patterns: one a line, a study's CSV file, or JSON. It is read as it comes, in constant memory.

mod json;
mod lines;

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use itertools::Itertools;
use lockcount::{Error, Result, split_pattern};

use crate::input::cells::normalized;
use crate::input::quoting::excerpt;
use crate::input::text;
use crate::verify::claims::field::same_name;

/// Far more than a pattern of 4096 dots takes. The form of a list is told from this much of its start.
const MAX_LINE_BYTES: usize = 1 << 16;

/// One entry of a list.
pub struct Answer {
    /// Its line in a file, or else its place in the list, from 1.
    pub line: usize,
    pub form: Form,
    /// The pattern as it is written, or why there is none.
    pub text: Result<String, &'static str>,
    /// The row's own grid. It is blank if the study has that column, and the row leaves it out.
    pub grid: Option<String>,
    /// The name and the text of each other cell of a study's row.
    pub others: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Line,
    Row,
    Item,
}

/// What the command line says about the list.
pub struct ListFlags<'a> {
    /// The name of the column or key that holds the patterns.
    pub column: Option<&'a str>,
    /// The most dots that a pattern can have.
    pub dots: usize,
    /// Whether a blank line is the empty pattern.
    pub blanks_count: bool,
    /// Whether a row's other cells will be written out again.
    pub carries_cells: bool,
}

type Visit<'a> = &'a mut dyn FnMut(Answer) -> Result<()>;

impl Answer {
    pub fn plain(line: usize, form: Form, text: Result<String, &'static str>) -> Self {
        Self { line, form, text, grid: None, others: vec![] }
    }

    /// From the named cells of a row, of which the one at `column` holds the pattern.
    fn of_row(line: usize, form: Form, mut cells: Vec<(String, String)>, column: usize) -> Self {
        let text = cells.remove(column).1;
        // A column of patterns such as 1236 is often saved as floats, if it has an empty cell.
        let text = text
            .strip_suffix(".0")
            .filter(|digits| digits.len() > 2 && digits.parse::<u64>().is_ok())
            .unwrap_or(&text);
        let grid = cells.iter().position(|(name, _)| same_name(name, "grid")).map(|nth| cells.remove(nth).1);
        Self {
            line,
            form,
            text: if text.is_empty() { Err("the answer is empty") } else { Ok(text.to_owned()) },
            grid,
            others: cells,
        }
    }
}

impl ListFlags<'_> {
    fn names_patterns(&self, name: &str) -> bool {
        self.column.map_or_else(|| name.to_lowercase().contains("pattern"), |column| same_name(column, name))
    }

    /// Fails if one of the `texts` of the `nth` line or item would be written out damaged.
    fn require_whole<'a>(
        &self,
        texts: impl Iterator<Item = &'a String>,
        unit: &str,
        nth: usize,
    ) -> Result<()> {
        for text in texts.filter(|_| self.carries_cells) {
            text::require_whole(text, || format!("{unit} {nth}"))?;
        }
        Ok(())
    }

    /// The place of the one name that holds the patterns.
    fn column_among(&self, names: &[impl AsRef<str>]) -> Result<usize> {
        let found = (0..names.len()).filter(|&nth| self.names_patterns(names[nth].as_ref())).collect_vec();
        let quoted = |nth: &usize| format!("'{}'", excerpt(names[*nth].as_ref()));
        match found[..] {
            [column] => Ok(column),
            [] => invalid!(
                "no column or key is named '{}'; name the one with the patterns with --column",
                self.column.unwrap_or("pattern")
            ),
            _ => invalid!(
                "{} could each hold the patterns; pick one with --column",
                found.iter().map(quoted).join(" and ")
            ),
        }
    }
}

/// Hands each entry of a list to `visit`.
pub fn read(bytes: impl Read, flags: &ListFlags, visit: Visit) -> Result<()> {
    let mut source = text::decoded(bytes);
    let mut start = vec![];
    source.by_ref().take(MAX_LINE_BYTES as u64).read_to_end(&mut start).map_err(read_error)?;
    let opening = normalized(String::from_utf8_lossy(&start).into_owned());
    let mut source = BufReader::new(Cursor::new(&start).chain(source));
    let mut first_lines = opening.lines().map(str::trim).filter(|line| !line.is_empty());
    let first_line = first_lines.next().unwrap_or_default();
    // `[1, 2, 3, 6]` is one pattern, and `[1236, 1369]` is a list of two.
    let starts_with_a_dot = |numbers: Vec<&str>| {
        numbers.first().is_some_and(|first| first.parse().is_ok_and(|first: usize| first <= flags.dots))
    };
    let on_one_line = opening.replace('\n', " ");
    if first_line == "[" && split_pattern(&on_one_line).is_ok_and(starts_with_a_dot) {
        return visit(Answer::plain(1, Form::Item, Ok(on_one_line)));
    }
    let is_a_pattern = split_pattern(first_line)
        .is_ok_and(|numbers| first_lines.next().is_some() || starts_with_a_dot(numbers));
    if first_line.starts_with(['[', '{']) && !is_a_pattern {
        // Only blanks and a fence of Markdown stand before the first bracket.
        source.skip_until(first_line.as_bytes()[0]).map_err(read_error)?;
        json::read(first_line.as_bytes()[..1].chain(source), flags, visit)
    } else {
        lines::read(source, &opening, flags, visit)
    }
}

fn read_error(cause: io::Error) -> Error {
    Error::io("read", Path::new("stdin"))(cause)
}
