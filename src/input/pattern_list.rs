//! A list of patterns: one a line, a study's CSV file, or a JSON list. Lines take constant memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use serde_json::value::RawValue;

use super::cells::{DELIMITERS, is_blank};
use super::study::Header;
use super::text;
use crate::error::{Failure, Result, invalid};
use crate::message::Message;
use crate::problem::Numbering;

/// Far more than a pattern of 4096 dots takes.
const MOST_LINE_BYTES: usize = 1 << 16;
/// A JSON list is read whole.
const MOST_JSON_MEBIBYTES: usize = 256;

/// One entry of a list.
pub struct Entry {
    /// Its line in a file, or else its place in the list, from 1.
    pub line: usize,
    /// Whether it is a row of a study, which is known by its line.
    pub is_row: bool,
    /// The pattern, or why it is none.
    pub pattern: Result<Vec<usize>, Message>,
}

type Entries<'a> = Box<dyn Iterator<Item = Result<Entry>> + 'a>;

/// The entries of a list. A blank line is the empty pattern if `blanks_count`, and is otherwise nothing.
pub fn read<'a>(bytes: impl Read + 'a, numbering: Numbering<'a>, blanks_count: bool) -> Result<Entries<'a>> {
    let mut source = text::decoded(bytes);
    let mut start = Vec::new();
    source.by_ref().take(MOST_LINE_BYTES as u64).read_to_end(&mut start).map_err(read_error)?;
    let opening = String::from_utf8_lossy(&start);
    let first_line = opening.trim_start().split(['\r', '\n']).next().unwrap_or_default();
    if first_line.starts_with('[') && numbering.pattern(first_line).is_err() {
        let limit = MOST_JSON_MEBIBYTES << 20;
        source.by_ref().take(limit as u64).read_to_end(&mut start).map_err(read_error)?;
        if start.len() > limit {
            invalid!("a JSON list has at most {MOST_JSON_MEBIBYTES} MiB; give the patterns one a line");
        }
        if let Ok(items) = serde_json::from_slice::<Vec<&RawValue>>(&start) {
            let entry = |(line, pattern)| Ok(Entry { line, is_row: false, pattern });
            return Ok(Box::new((1..).zip(from_json(&items, numbering)).map(entry)));
        }
    }
    let study = header_of(&start, numbering)?;
    let mut lines = (1..).zip(lines(BufReader::new(Cursor::new(start).chain(source))));
    let is_row = study.is_some();
    let mut next_entry = move || loop {
        let Some((line, text)) = lines.next() else { return Ok(None) };
        let at_line = |cause: Failure| cause.at(&format!("line {line}"));
        let answer = match (text?, &study) {
            (_, Some((header_line, _))) if line <= *header_line => None,
            (text, _) if text.len() > MOST_LINE_BYTES => Some(Err("it is too long")),
            (text, Some((_, header))) => {
                header.answer(text, &mut lines.by_ref().map(|(_, text)| text)).map_err(at_line)?
            }
            (text, None) => (blanks_count || !is_blank(&text)).then_some(Ok(text)),
        };
        let pattern = match answer {
            None => continue,
            Some(Err(why)) => Err(Failure::invalid(why)),
            Some(Ok(text)) if is_row && is_blank(&text) => Err(Failure::invalid("the answer is empty")),
            // A column of patterns such as 1236 is often saved as floats, if it has an empty cell.
            Some(Ok(text)) => numbering.pattern(
                text.strip_suffix(".0")
                    .filter(|digits| is_row && digits.len() > 2 && digits.parse::<u64>().is_ok())
                    .unwrap_or(&text),
            ),
        };
        return Ok(Some(Entry { line, is_row, pattern: pattern.map_err(|cause| at_line(cause).message) }));
    };
    Ok(Box::new(std::iter::from_fn(move || next_entry().transpose())))
}

/// The header of a study, with its line. A title may stand above it, but no pattern.
fn header_of(start: &[u8], numbering: Numbering) -> Result<Option<(usize, Header)>> {
    for (line, text) in (1..).zip(lines(start)) {
        let text = text?;
        if let Some(header) = Header::parse(&text)? {
            return Ok(Some((line, header)));
        }
        let has_a_pattern = |text: &str| numbering.pattern(text).is_ok_and(|dots| dots.len() > 2);
        if has_a_pattern(&text) || text.split(DELIMITERS).skip(1).any(has_a_pattern) {
            break;
        }
    }
    Ok(None)
}

fn read_error(cause: io::Error) -> Failure {
    Failure::io("read", Path::new("stdin"))(cause)
}

fn from_json(items: &[&RawValue], numbering: Numbering) -> Vec<Result<Vec<usize>, Message>> {
    let text = |item: &RawValue| {
        serde_json::from_str(item.get()).unwrap_or_else(|_| item.get().replace(['\r', '\n', '\t'], " "))
    };
    // A list that starts with a dot's number is one pattern, and not a list of them.
    let is_dot = |item: &RawValue| text(item).parse().is_ok_and(|number| numbering.index(number).is_ok());
    if items.first().is_some_and(|first| is_dot(first)) {
        let numbers: Vec<String> = items.iter().map(|item| text(item)).collect();
        return vec![numbering.pattern(&numbers.join(" ")).map_err(|cause| cause.message)];
    }
    let entry = |(nth, item): (usize, &&RawValue)| {
        numbering.pattern(&text(item)).map_err(|cause| cause.at(&format!("item {nth}")).message)
    };
    (1..).zip(items).map(entry).collect()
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
                Ok(byte) => line.extend((line.len() <= MOST_LINE_BYTES).then_some(byte)),
            }
        }
        Some(Ok(String::from_utf8_lossy(&line).into_owned()))
    })
}
