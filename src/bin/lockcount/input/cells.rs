//! Splits a line into cells, and says what a cell looks like.

use std::mem;

/// Between the cells of a spreadsheet. Where a line has several, the first of these counts.
pub const DELIMITERS: [char; 4] = [';', '\t', '|', ','];

/// What stands between two cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Delimiter(char),
    /// Two spaces or more, so that a cell may hold one.
    Gap,
    Space,
}

/// A quoted cell that does not end as it should.
pub struct BadQuote {
    /// The line ends in the record before the quote opens.
    pub lines_before: usize,
    /// Whether the quote is never closed. Otherwise text follows the closing one.
    pub is_open: bool,
}

/// The text with LF for every line end, and with blanks for the fences of a block of Markdown.
pub fn normalized(text: String) -> String {
    if !text.contains(['\r', '`', '~']) {
        return text;
    }
    // This is done in place, since the text may fill most of the memory.
    let mut bytes = text.into_bytes();
    let mut previous = 0;
    bytes.retain_mut(|byte| {
        let is_second_half = mem::replace(&mut previous, *byte) == b'\r' && *byte == b'\n';
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !is_second_half
    });
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        if str::from_utf8(line).is_ok_and(is_fence) {
            line.fill(b' ');
        }
    }
    String::from_utf8(bytes).expect("only line ends and whole lines have changed")
}

/// Whether a line opens or closes a block of Markdown, perhaps with the name of its language.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with("```") || line.starts_with("~~~"))
        && line.trim_start_matches(['`', '~', ' ']).chars().all(|letter| letter.is_ascii_alphabetic())
}

/// Whether a line has nothing in it but what an empty row is saved as.
pub fn is_blank(line: &str) -> bool {
    line.chars().all(is_filler)
}

pub fn is_filler(character: char) -> bool {
    character.is_whitespace() || character == '"' || DELIMITERS.contains(&character)
}

/// Whether `cell` is digits, perhaps with a sign, thousands separators, decimals or an exponent.
pub fn is_number(cell: &str) -> bool {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return !cell.is_empty();
    }
    let cell = cell.split_once("×10").map_or(cell, |(digits, _)| digits);
    let digits = cell.trim_start_matches(['+', '-', '−']).replacen(['e', 'E'], "", 1).replacen('+', "", 1);
    cell.ends_with(|last: char| last.is_ascii_digit())
        && digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.chars().all(|character| character.is_ascii_digit() || ",.'’_".contains(character))
}

/// The cells of a record, without their padding and quotes. A quote within a quoted cell stays doubled.
pub fn split(record: &str, separator: Separator) -> Result<Vec<&str>, BadQuote> {
    let mut cells = split_keeping_quotes(record, separator)?;
    for cell in &mut cells {
        *cell = within_quotes(cell).unwrap_or(cell);
    }
    Ok(cells)
}

/// The text that each cell of a record stands for.
pub fn cell_texts(record: &str, separator: Separator) -> Result<Vec<String>, BadQuote> {
    let text = |cell| within_quotes(cell).map_or_else(|| cell.to_owned(), |text| text.replace("\"\"", "\""));
    Ok(split_keeping_quotes(record, separator)?.into_iter().map(text).collect())
}

fn within_quotes(cell: &str) -> Option<&str> {
    Some(cell.strip_prefix('"')?.strip_suffix('"')?.trim())
}

fn split_keeping_quotes(record: &str, separator: Separator) -> Result<Vec<&str>, BadQuote> {
    let is_padding =
        |character: char| character.is_whitespace() && separator != Separator::Delimiter(character);
    let next_separator = |text: &str| match separator {
        // In Markdown a cell may hold `\|`.
        Separator::Delimiter('|') => {
            text.match_indices('|').map(|(at, _)| at).find(|&at| !text[..at].ends_with('\\'))
        }
        Separator::Delimiter(delimiter) => text.find(delimiter),
        Separator::Gap => text.find("  "),
        Separator::Space => text.find([' ', '\t']),
    };
    let mut cells = vec![];
    let mut rest = record.trim_matches(is_padding);
    loop {
        let bad_quote = |is_open| {
            let lines_before =
                record.trim_end_matches(is_padding).matches('\n').count() - rest.matches('\n').count();
            BadQuote { lines_before, is_open }
        };
        let closed =
            if rest.starts_with('"') { closing_quote(rest).ok_or_else(|| bad_quote(true))? } else { 0 };
        let end = next_separator(&rest[closed..]).map(|at| closed + at);
        let cell = rest[..end.unwrap_or(rest.len())].trim();
        if closed > 0 && closed < cell.len() {
            return Err(bad_quote(false));
        }
        cells.push(cell);
        let Some(end) = end else { return Ok(cells) };
        rest = rest[end + 1..].trim_start_matches(is_padding);
    }
}

/// Where the quoted cell at the start of `text` ends. A quote within it is doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    Some(end)
}
