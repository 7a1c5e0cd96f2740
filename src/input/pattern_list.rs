//! A list of patterns: one a line, or a JSON list. Lines take constant memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use serde_json::value::RawValue;

use super::cells::is_blank;
use super::text;
use crate::error::{Failure, Result, invalid};
use crate::message::Message;
use crate::problem::Numbering;

/// Far more than a pattern of 4096 dots takes.
const MOST_LINE_BYTES: usize = 1 << 16;
/// A JSON list is read whole.
const MOST_JSON_MEBIBYTES: usize = 256;

/// A pattern, or why a line is none.
pub type Entry = Result<Vec<usize>, Message>;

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
            return Ok(Box::new(from_json(&items, numbering).into_iter().map(Ok)));
        }
    }
    let lines = lines(BufReader::new(Cursor::new(start).chain(source)));
    let entry = move |(number, line): (usize, Result<String>)| match line {
        Ok(line) if is_blank(&line) && !blanks_count => None,
        Ok(line) if line.len() > MOST_LINE_BYTES => {
            Some(Ok(Err(format!("line {number} is too long").into())))
        }
        Ok(line) => {
            Some(Ok(numbering.pattern(&line).map_err(|cause| cause.at(&format!("line {number}")).message)))
        }
        Err(cause) => Some(Err(cause)),
    };
    Ok(Box::new((1..).zip(lines).filter_map(entry)))
}

fn read_error(cause: io::Error) -> Failure {
    Failure::io("read", Path::new("stdin"))(cause)
}

fn from_json(items: &[&RawValue], numbering: Numbering) -> Vec<Entry> {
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
