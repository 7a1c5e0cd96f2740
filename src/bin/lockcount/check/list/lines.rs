//! Patterns in lines of text: one a line, or a column of a study's CSV file.

use std::io::BufRead;
use std::iter;

use itertools::Itertools;
use lockcount::Result;

use super::{Answer, Form, ListFlags, MAX_LINE_BYTES, Visit, read_error};
use crate::input::cells::{DELIMITERS, Separator, cell_texts, is_blank, is_fence, is_number};
use crate::input::csv_records::{quote_error, record};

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
        let text = text?;
        match &header {
            _ if is_fence(&text) => {}
            None if is_blank(&text) && !flags.blanks_count => {}
            None if text.len() > MAX_LINE_BYTES => {
                visit(Answer::plain(line, Form::Line, Err("it is too long")))?
            }
            None => visit(Answer::plain(line, Form::Line, Ok(text)))?,
            Some(header) if line < header.line => {
                if could_be_a_pattern(&text, flags.dots) {
                    visit(header.unread(
                        line,
                        "it could be a pattern, and stands above the header; move or remove it",
                    ))?;
                }
            }
            // In a single column, two quotes are an empty answer.
            Some(header) if is_blank(&text) && (header.names.len() > 1 || !text.contains('"')) => {}
            Some(header) => {
                let text = record(text, lines.by_ref().map(|(_, text)| text), header.separator)?;
                if line > header.line {
                    let answer = header.answer(line, &text)?;
                    flags.require_whole(answer.others.iter().map(|(_, cell)| cell), "line", line)?;
                    visit(answer)?;
                }
            }
        }
    }
    Ok(())
}

impl StudyHeader {
    /// The record above the first row that is most like a header. A title, too, may have the word pattern in it.
    fn find(opening: &str, flags: &ListFlags) -> Result<Option<Self>> {
        let lines: Vec<_> = lines(opening.as_bytes()).try_collect()?;
        let mut candidates = vec![];
        let mut is_below_a_pattern = false;
        // The last line of a record that could be the header. The lines within it are no candidates.
        let mut taken = 0;
        for (line, text) in (1..).zip(&lines) {
            if line <= taken {
                continue;
            }
            if could_be_a_pattern(text, flags.dots) {
                is_below_a_pattern = true;
                if candidates.is_empty() { continue } else { break }
            }
            for separator in DELIMITERS.map(Separator::Delimiter) {
                let record = record(text.clone(), lines[line..].iter().cloned().map(Ok), separator)?;
                let names = cell_texts(&record, separator).unwrap_or_default();
                let Some(name) = names.iter().find(|name| flags.names_patterns(name)) else { continue };
                if names.len() > 1 || !is_below_a_pattern || name.eq_ignore_ascii_case("pattern") {
                    let likeness = (
                        !name.contains([' ', ',', ';', '\t', '|']),
                        !names.iter().any(|name| is_number(name)),
                        names.len(),
                    );
                    taken = taken.max(line + record.matches('\n').count());
                    candidates.push((likeness, Self { line, separator, names, column: 0 }));
                }
            }
        }
        let Some((_, mut header)) = candidates.into_iter().rev().max_by_key(|(likeness, _)| *likeness) else {
            return match flags.column {
                Some(column) => invalid!("no header has a column '{column}'; fix --column, or drop it"),
                None => Ok(None),
            };
        };
        // A separator at the end of every line makes no column.
        while let [_, _, .., last] = &header.names[..]
            && last.is_empty()
            && lines[header.line..].iter().all(|line| {
                cell_texts(line, header.separator)
                    .is_ok_and(|cells| cells.iter().skip(header.names.len() - 1).all(String::is_empty))
            })
        {
            header.names.pop();
        }
        header.column = flags.column_among(&header.names)?;
        let carried = header.with_cells(header.line, vec![]).others;
        flags.require_whole(carried.iter().map(|(name, _)| name), "line", header.line)?;
        Ok(Some(header))
    }

    fn with_cells(&self, line: usize, cells: Vec<String>) -> Answer {
        let cells = cells.into_iter().chain(iter::repeat(String::new()));
        Answer::of_row(line, Form::Row, self.names.iter().cloned().zip(cells).collect(), self.column)
    }

    fn unread(&self, line: usize, why: &'static str) -> Answer {
        Answer { text: Err(why), ..self.with_cells(line, vec![]) }
    }

    /// Fails if a quote has swallowed the lines below it.
    fn answer(&self, line: usize, text: &str) -> Result<Answer> {
        Ok(match cell_texts(text, self.separator) {
            Err(quote) if quote.is_open || text.contains('\n') => return Err(quote_error(line, &quote)),
            _ if text.len() > MAX_LINE_BYTES => self.unread(line, "it is too long"),
            _ if self.names.len() == 1 => {
                self.with_cells(line, vec![text.trim_matches(['"', ' ']).to_owned()])
            }
            Err(_) => self.unread(
                line,
                "a quoted cell has text after its closing quote; double each quote within a cell",
            ),
            Ok(cells) if cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty()) => self.unread(
                line,
                "it has more cells than the header; put quotes round a cell that holds the separator",
            ),
            Ok(cells) => self.with_cells(line, cells),
        })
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
        let numbers = between_words
            .split(|symbol: char| !symbol.is_ascii_digit())
            .filter(|number| !number.is_empty())
            .collect_vec();
        let is_all = between_words.len() == line.len() && !numbers.is_empty() && numbers.iter().all(is_dot);
        is_all
            || numbers.iter().any(is_run_of_dots)
            || numbers.windows(3).any(|three| three.iter().all(is_dot))
    })
}

/// Lines that end in LF, CRLF or CR. One that passes the limit is cut just after it.
fn lines(source: impl BufRead) -> impl Iterator<Item = Result<String>> {
    let mut bytes = source.bytes().peekable();
    iter::from_fn(move || {
        bytes.peek()?;
        let mut line = vec![];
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
