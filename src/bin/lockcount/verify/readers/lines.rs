//! Tables that are lines of text. Each line is a row, a header, a heading, a note of ours, or skipped.

use std::borrow::Cow;
use std::cell::OnceCell;

use itertools::Itertools;
use lockcount::Result;

use super::header::{Header, cells_of};
use super::headerless;
use super::own::{self, Picture};
use crate::input::cells::{DELIMITERS, Separator, is_blank};
use crate::table::CONTINUED;
use crate::verify::claims::field::{Fact, Field, USUAL_NAMES, is_total, subject};
use crate::verify::claims::harmless::{TextPlace, without_range_of_n};
use crate::verify::claims::ledger::Ledger;
use crate::verify::claims::tokens::{Token, tokens};
use Field::*;

/// A file's first header is looked for in this many lines.
const LINES_ABOVE_A_HEADER: usize = 1000;
/// A quoted cell that is still open after this many lines was opened by mistake.
const MAX_LINES_IN_A_CELL: usize = 100;

/// What is known about the lines at hand.
#[derive(Default)]
struct LineReader<'a> {
    text: &'a str,
    /// Whether a comma, and whether a space, separates the index from the count in every row.
    separates: [OnceCell<bool>; 2],
    has_header: bool,
    header: Option<Header>,
    picture: Picture,
}

/// A line that is blank, or only underlines another.
fn is_empty(line: &str) -> bool {
    !line.starts_with(char::is_alphanumeric)
        && is_blank(line.trim_matches(|symbol| "-:=+|─━═` \t".contains(symbol)))
}

/// The lines of `text` that have anything in them.
fn filled(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !is_empty(line))
}

pub fn read(text: &str, ledger: &mut Ledger) -> Result<()> {
    // Programs colour their logs.
    let text = if text.contains('\u{1b}') {
        ledger.file.memory.take(2 * text.len())?;
        console::strip_ansi_codes(text)
    } else {
        Cow::Borrowed(text)
    };
    ledger.file.memory.admit(text.lines().max_by_key(|line| line.len()).unwrap_or_default())?;
    let (picture, mut rest) = Picture::take_numbers(&text);
    let opening = filled(rest).take(LINES_ABOVE_A_HEADER).chain([""]).collect_vec();
    let mut reader = LineReader { text: rest, picture, ..LineReader::default() };
    for pair in opening.windows(2) {
        refuse_sideways(pair[0], pair[1])?;
        reader.has_header = reader.has_header || !matches!(Header::parse(pair[0], pair[1], ledger), Ok(None));
    }
    let mut number = text[..text.len() - rest.len()].lines().count() + 1;
    while !rest.is_empty() {
        let Some(record) = reader.next_record(rest) else {
            invalid!("line {number} opens a quote that does not close in its row; close or remove it")
        };
        rest = rest.get(record.len() + 1..).unwrap_or_default();
        ledger.file.memory.admit(record)?;
        if !is_empty(record)
            && let Err(cause) = reader.read(number, record, rest, ledger)
        {
            ledger.unread(number, cause)?;
        }
        number += 1 + record.matches('\n').count();
    }
    Ok(())
}

/// Fails if two lines each begin with the name of a column, and the second goes on with its counts.
fn refuse_sideways(line: &str, next: &str) -> Result<()> {
    let mut counts = tokens(next);
    counts.retain(|token| *token != Token::Stop);
    if let ([Token::Name(field, _), ..], [Token::Name(Count, name), Token::Whole(_), Token::Whole(_), ..]) =
        (&tokens(line)[..], &counts[..])
        && field.shapes_the_question()
        && !is_total(name)
        && !line.contains(name)
    {
        invalid!("the table seems to lie on its side; turn it, so that the names are in the first row");
    }
    Ok(())
}

impl LineReader<'_> {
    /// The first line of `text`, and those that a quoted cell or a long comment of ours runs on into.
    fn next_record<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut lines =
            text.split('\n').take(if text.starts_with('#') { usize::MAX } else { MAX_LINES_IN_A_CELL });
        let mut record = lines.next()?;
        while record.starts_with('#')
            && record.ends_with('\\')
            && text[record.len() - 1..].starts_with(CONTINUED)
        {
            record = &text[..record.len() + 1 + lines.next()?.len()];
        }
        while let Some(Header { separator: separator @ Separator::Delimiter(_), .. }) = self.header
            && !record.starts_with('#')
            && record.contains('"')
            && cells_of(record, separator).is_empty()
        {
            record = &text[..record.len() + 1 + lines.next()?.len()];
        }
        Some(record)
    }

    /// Whether every row has a comma between its index and its count, or else every row has nothing but blanks.
    fn always_separates(&self, by_comma: bool) -> bool {
        *self.separates[by_comma as usize].get_or_init(|| {
            let rows = filled(self.text).filter(|line| !line.trim_start().starts_with('#'));
            rows.filter_map(|line| headerless::parse(line, false)).all(|row| match row.separator {
                Some(separator) if by_comma => separator.contains(','),
                Some(separator) => separator.trim().is_empty() || row.could_be_one_number,
                None => true,
            })
        })
    }

    fn read(&mut self, number: usize, line: &str, below: &str, ledger: &mut Ledger) -> Result<()> {
        let place = if ledger.has_rows {
            TextPlace::Elsewhere
        } else {
            TextPlace::Top { has_header: self.has_header }
        };
        if let Some((facts, indexing)) = own::title(line) {
            (self.header, ledger.resolver.indexing) = (None, indexing);
            return ledger.text(number, line, TextPlace::Elsewhere, facts, true);
        } else if self.picture.read(number, line, ledger)? || own::is_andlocks_footer(line, ledger)? {
            return Ok(());
        } else if let Some(note) = own::note(line) {
            self.picture.open(note);
            return Ok(());
        } else if let Some(setting) = setting(&without_range_of_n(line)) {
            return ledger.text(number, line, place, vec![setting], true);
        }
        let comment = line.trim_start().strip_prefix('#');
        let next = || filled(below).next().unwrap_or_default();
        if let Some(header) = &mut self.header {
            if header.is_our_mean(line) {
                return Ok(());
            }
            if comment.is_some_and(|text| header.is_commented_row(text)) {
                return ledger.comment(number);
            }
            // The values across the header of a two-way table look like counts.
            if comment.is_none()
                && let Some(cells) = header.row(line)
                && !(line.contains('/') && Header::parse(line, "", ledger)?.is_some())
            {
                ledger.has_rows = true;
                return header.read_row(number, &cells, ledger);
            }
        }
        // A count is alone if no row is above it, and no number below.
        let is_alone = !ledger.has_rows
            && ledger.resolver.indexing.is_none()
            && !self.has_header
            && !has_a_number(below);
        match headerless::parse(line, is_alone) {
            Some(row) if row.could_be_one_number && !self.always_separates(row.separator == Some(",")) => {}
            Some(row)
                if comment.is_none()
                    && (!self.has_header || row.facts.iter().any(|fact| is_total(&fact.1))) =>
            {
                return ledger.add(number, 0, &row.facts, row.count);
            }
            Some(row)
                if comment.is_some_and(|text| !text.starts_with('#'))
                    && !self.has_header
                    && !row.has_words
                    && row.facts.iter().any(|fact| !is_total(&fact.1)) =>
            {
                return ledger.comment(number);
            }
            _ => {}
        }
        if self.has_header
            && let Some(header) = Header::parse(line, next(), ledger)?
        {
            for name in header.unknown_names() {
                ledger.skip_name(number, name)?;
            }
            ledger.start_table();
            self.header = Some(header);
            return Ok(());
        }
        skip(number, line, next(), place, ledger)
    }
}

/// Whether one of the next lines, other than a comment, has a whole number.
fn has_a_number(below: &str) -> bool {
    let mut lines =
        filled(below).take(LINES_ABOVE_A_HEADER).filter(|line| !line.trim_start().starts_with('#'));
    lines.any(|line| tokens(line).iter().any(|token| matches!(token, Token::Whole(_))))
}

/// A line without what Markdown, or a spreadsheet, puts round a heading.
fn bare(line: &str) -> &str {
    line.trim_matches(|symbol: char| symbol.is_whitespace() || "#*\"`:,;".contains(symbol))
}

/// The fact in a line that is one `NAME: VALUE` or `NAME=VALUE`.
fn setting(line: &str) -> Option<Fact<'static>> {
    let (name, value) = line.split_once([':', '='])?;
    let field = Field::named(name).filter(|field| field.shapes_the_question())?;
    let value = bare(value);
    // In `n=4: 1624` and `grid=3x3 389112` a count follows the value, so they are rows.
    let values =
        tokens(value).into_iter().filter(|token| matches!(token, Token::Whole(_) | Token::Grid(_))).count();
    let is_set = matches!(field, Clause(_) | Constraints) || value.contains("..") && values == 2;
    (!value.is_empty() && (values < 2 || is_set)).then(|| (field, value.to_owned().into()))
}

/// Enters a line that is no row: a heading with a grid or a rule, a header that we do not know, or other text.
fn skip(number: usize, line: &str, next: &str, place: TextPlace, ledger: &mut Ledger) -> Result<()> {
    let name = ["Patterns on ", "Grid "]
        .iter()
        .find_map(|start| bare(line).strip_prefix(start))
        .unwrap_or(bare(line));
    if let Some(facts) = subject(name) {
        return ledger.text(number, line, place, facts, true);
    }
    let grids = tokens(line)
        .into_iter()
        .filter_map(|token| if let Token::Grid(grid) = token { Some(grid) } else { None });
    if let [grid] = Vec::from_iter(grids)[..] {
        return ledger.text(number, line, place, vec![(Grid, grid.to_owned().into())], false);
    }
    if let Some(names) = unknown_header(line, next) {
        ledger.file.is_doubted = true;
        let is_misread = |name: &&str| match Field::named(name) {
            Some(field) => !matches!(field, Count | Grid | Length | Dots | Index),
            None => tokens(name)
                .iter()
                .any(|token| matches!(token, Token::Name(field, _) if field.shapes_the_question())),
        };
        if let Some(name) = names.into_iter().find(is_misread) {
            invalid!(
                "it seems to be a header with the column '{name}', but has no column 'count'; use names such as {USUAL_NAMES}"
            );
        }
    }
    ledger.text(number, line, place, vec![], false)
}

/// The names in a line that has one for each cell of the row below it. Words with a capital are rather a title.
fn unknown_header<'a>(line: &'a str, next: &str) -> Option<Vec<&'a str>> {
    let cells =
        |line, separator| cells_of(line, separator).into_iter().filter(|cell| !cell.is_empty()).collect_vec();
    let spaces = if line.contains(char::is_uppercase) { Separator::Gap } else { Separator::Space };
    let is_above_a_row =
        !line.starts_with('#') && !line.contains(char::is_numeric) && next.contains(char::is_numeric);
    let separators =
        DELIMITERS.map(Separator::Delimiter).into_iter().chain([spaces]).filter(|_| is_above_a_row);
    let mut splits = separators.map(|separator| {
        (cells(line, separator), cells_of(next, separator).iter().filter(|cell| !cell.is_empty()).count())
    });
    splits.find(|(names, cells)| names.len() > 1 && names.len() == *cells).map(|(names, _)| names)
}
