//! Patterns in lines of text: one a line, or a column of a study's CSV file.

use std::io::BufRead;

use lockcount::Result;
use lockcount::internal::{DELIMITERS, Separator, invalid, is_blank, is_number, split};

use super::{Answer, Form, ListFlags, MAX_LINE_BYTES, Visit, read_error};

/// A quoted cell that is still open after this many lines was opened by mistake.
const MAX_LINES_IN_A_CELL: usize = 100;

struct StudyHeader {
    line: usize,
    separator: Separator,
    names: Vec<String>,
    column: usize,
}

pub fn read(source: impl BufRead, opening: &str, flags: &ListFlags, visit: Visit) -> Result<()> {
    let header = StudyHeader::find(opening, flags)?;
    let mut lines = (1..).zip(lines(source));
    while let Some((line, text)) = lines.next() {
        let mut text = text?;
        let Some(header) = &header else {
            if flags.blanks_count || !is_blank(&text) {
                visit(Answer::plain(
                    line,
                    Form::Line,
                    if text.len() > MAX_LINE_BYTES { Err("it is too long") } else { Ok(text) },
                ))?;
            }
            continue;
        };
        if line < header.line && could_be_a_pattern(&text, flags.dots) {
            visit(
                header.unread(line, "it could be a pattern, and stands above the header; move or remove it"),
            )?;
        } else if line > header.line && (!is_blank(&text) || header.names.len() == 1 && text.contains('"')) {
            let mut later = lines.by_ref().take(MAX_LINES_IN_A_CELL);
            while split(&text, header.separator).is_err() && text.matches('"').count() % 2 == 1 {
                let Some((_, more)) = later.next() else {
                    invalid!("line {line}: a quote does not close in its row; close or remove it")
                };
                text = format!("{text}\n{}", more?);
            }
            visit(header.answer(line, &text))?;
        }
    }
    Ok(())
}

impl StudyHeader {
    /// The line above the first row that is most like a header. A title, too, may have the word pattern in it.
    fn find(opening: &str, flags: &ListFlags) -> Result<Option<Self>> {
        let mut candidates = Vec::new();
        let mut is_below_a_pattern = false;
        for (line, text) in (1..).zip(lines(opening.as_bytes())) {
            let text = text?;
            if could_be_a_pattern(&text, flags.dots) {
                is_below_a_pattern = true;
                if candidates.is_empty() { continue } else { break }
            }
            for separator in DELIMITERS.map(Separator::Delimiter) {
                let names = split(&text, separator).unwrap_or_default();
                let Some(name) = names.iter().find(|name| flags.names_patterns(name)) else { continue };
                if names.len() > 1 || !is_below_a_pattern || name.eq_ignore_ascii_case("pattern") {
                    let likeness = (
                        !name.contains([' ', ',', ';', '\t', '|']),
                        !names.iter().any(|name| is_number(name)),
                        names.len(),
                    );
                    let names = Vec::from_iter(names.into_iter().map(str::to_owned));
                    candidates.push((likeness, Self { line, separator, names, column: 0 }));
                }
            }
        }
        match candidates.into_iter().rev().max_by_key(|(likeness, _)| *likeness) {
            Some((_, header)) => Ok(Some(Self { column: flags.column_among(&header.names)?, ..header })),
            None if let Some(column) = flags.column => {
                invalid!("no header has a column '{column}'; fix --column, or drop it")
            }
            None => Ok(None),
        }
    }

    fn with_cells(&self, line: usize, cells: &[&str]) -> Answer {
        let cells =
            cells.iter().map(|cell| cell.replace("\"\"", "\"")).chain(std::iter::repeat(String::new()));
        Answer::of_row(line, Form::Row, self.names.iter().cloned().zip(cells).collect(), self.column)
    }

    fn unread(&self, line: usize, why: &'static str) -> Answer {
        Answer { text: Err(why), ..self.with_cells(line, &[]) }
    }

    fn answer(&self, line: usize, text: &str) -> Answer {
        match split(text, self.separator) {
            _ if text.len() > MAX_LINE_BYTES => self.unread(line, "it is too long"),
            _ if self.names.len() == 1 => self.with_cells(line, &[text.trim_matches(['"', ' '])]),
            Err(_) => self.unread(
                line,
                "a quoted cell has text after its closing quote; double each quote within a cell",
            ),
            Ok(cells) if cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty()) => self.unread(
                line,
                "it has more cells than the header; put quotes round a cell that holds the separator",
            ),
            Ok(cells) => self.with_cells(line, &cells),
        }
    }
}

/// Whether a line has three dots in a row, with no letter between them. On up to 9 dots they may be one run of digits.
fn could_be_a_pattern(line: &str, dots: usize) -> bool {
    let is_dot = |number: &&str| {
        number.parse().is_ok_and(|number: usize| number <= dots)
            && (number.len() == 1 || !number.starts_with('0'))
    };
    let is_run_of_dots = |number: &&str| number.len() > 2 && !number[1..].contains('0') && dots <= 9;
    line.split(char::is_alphabetic).any(|between_words| {
        let numbers = Vec::from_iter(
            between_words.split(|symbol: char| !symbol.is_ascii_digit()).filter(|number| !number.is_empty()),
        );
        let is_all = between_words.len() == line.len() && !numbers.is_empty() && numbers.iter().all(is_dot);
        is_all
            || numbers.iter().any(is_run_of_dots)
            || numbers.windows(3).any(|three| three.iter().all(is_dot))
    })
}

/// Lines that end in LF, CRLF or CR. One that passes the limit is cut just after it.
fn lines(source: impl BufRead) -> impl Iterator<Item = Result<String>> {
    let mut bytes = source.bytes().peekable();
    std::iter::from_fn(move || {
        bytes.peek()?;
        let mut line = Vec::new();
        while let Some(byte) = bytes.next() {
            match byte {
                Err(cause) => return Some(Err(read_error(cause))),
                Ok(b'\r') if matches!(bytes.peek(), Some(Ok(b'\n'))) => {}
                Ok(b'\r' | b'\n') => break,
                Ok(byte) => line.extend((line.len() <= MAX_LINE_BYTES).then_some(byte)),
            }
        }
        Some(Ok(String::from_utf8_lossy(&line).into_owned()))
    })
}
