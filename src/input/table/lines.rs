//! Tables that are lines of text: CSV and its kin, Markdown, aligned text, b-files and lists.
//!
//! A file has either headers or [terms](super::terms). Each line is then of one [`Kind`], and is read as that.

use super::header::{Header, cells_of};
use super::outline::{Outline, Setting};
use super::own::{self, Picture};
use super::rows::Rows;
use super::terms::{Term, count_in};
use crate::claims::ledger::Ledger;
use crate::claims::row::{Field, Row, is_total};
use crate::error::{Result, invalid};
use crate::input::cells::{DELIMITERS, Separator, is_blank, is_number};
use crate::problem::Title;
use crate::sheet::{Indexing, Note};

/// A file's first header is looked for in this many lines.
const LINES_ABOVE_A_HEADER: usize = 1000;
/// A quoted cell that is still open after this many lines was opened by mistake.
const MOST_LINES_IN_A_CELL: usize = 100;

enum Kind<'a> {
    Title(Title, Option<Indexing>),
    Note(Note),
    Header(Header),
    Row(Vec<&'a str>),
    Term(Term<'a>),
    Leftover,
}

/// A line that is blank, or only underlines another.
fn is_empty(line: &str) -> bool {
    !line.starts_with(char::is_alphanumeric)
        && is_blank(line.trim_matches(|symbol| "-:=+|─━═` \t".contains(symbol)))
}

fn next_line(below: &str) -> &str {
    below.lines().find(|line| !is_empty(line)).unwrap_or_default()
}

/// What is known about the lines at hand.
#[derive(Default)]
struct Lines<'a> {
    has_headers: bool,
    /// The file's only line with a number, if it has no header and just one.
    sole: Option<&'a str>,
    outline: Outline,
    /// What a title of ours says.
    titled: Row<'static>,
    rows: Option<Rows>,
    picture: Picture,
    /// Whether the rows may not mean what they are read as, since their header is not known.
    is_doubted: bool,
    follows_a_row: bool,
}

pub fn read(text: &str, ledger: &mut Ledger) -> Result<()> {
    let (picture, mut rest) = Picture::take_numbers(text);
    let opening =
        Vec::from_iter(rest.lines().filter(|line| !is_empty(line)).take(LINES_ABOVE_A_HEADER).chain([""]));
    let has_headers = opening.windows(2).any(|pair| !matches!(Header::parse(pair[0], pair[1]), Ok(None)));
    let mut numbered =
        opening.iter().copied().filter(|line| count_in(line).is_some() || Term::parse(line).is_some());
    let sole = numbered.next().filter(|_| !has_headers && numbered.next().is_none());
    let mut lines = Lines { has_headers, sole, picture, ..Lines::default() };
    let mut number = text[..text.len() - rest.len()].lines().count() + 1;
    while !rest.is_empty() {
        let Some(line) = lines.next_record(rest) else {
            invalid!("line {number} opens a quote that does not close in its row; close or remove it")
        };
        rest = rest.get(line.len() + 1..).unwrap_or_default();
        lines.read(number, line, rest, ledger).map_err(|cause| cause.at(&format!("line {number}")))?;
        number += 1 + line.matches('\n').count();
    }
    if !has_headers && ledger.file.claims.is_empty() && !lines.outline.has_title() {
        invalid!(
            "no header was found; it needs the column 'count', and 'grid', both 'rows' and 'cols', or 'length'. \
             Without one, write a count on each line, as in '4 dots: 1624'"
        );
    }
    Ok(())
}

impl Lines<'_> {
    fn header(&self) -> Option<&Header> {
        self.rows.as_ref().map(|rows| &rows.header)
    }

    /// The first line of `text`, and those that a quoted cell runs on into, unless those look like rows.
    fn next_record<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut lines = text.split('\n').take(MOST_LINES_IN_A_CELL);
        let mut record = lines.next()?;
        while let Some(header @ Header { separator: Separator::Delimiter(_), .. }) = self.header()
            && record.contains('"')
            && cells_of(record, header.separator).is_empty()
        {
            let line = lines
                .next()
                .filter(|line| header.row(&line.replace('"', ""), &mut String::new()).is_none())?;
            record = &text[..record.len() + 1 + line.len()];
        }
        Some(record)
    }

    fn kind<'a>(
        &self,
        line: &'a str,
        below: &str,
        tight: &'a mut String,
        is_bfile: bool,
    ) -> Result<Kind<'a>> {
        if let Some((title, indexing)) = own::title(line) {
            return Ok(Kind::Title(title, indexing));
        }
        let header = self.header().filter(|_| !line.trim_start().starts_with('#'));
        // The grids or the values across a header look like counts, under the header before it.
        if let Some(cells) = header.and_then(|header| header.row(line, tight))
            && (cells.iter().rev().any(|cell| is_number(cell)) && !line.contains('/')
                || Header::parse(line, "")?.is_none())
        {
            return Ok(Kind::Row(cells));
        }
        let bare = self.sole.filter(|&sole| sole == line && !is_bfile).and(Term::bare(line));
        Ok(match bare.or_else(|| Term::parse(line)) {
            Some(term) if is_bfile || !self.has_headers || is_total(&term.label) => Kind::Term(term),
            _ if let Some(note) = own::note(line) => Kind::Note(note),
            _ => Header::parse(line, next_line(below))?.map_or(Kind::Leftover, Kind::Header),
        })
    }

    fn read(&mut self, number: usize, line: &str, below: &str, ledger: &mut Ledger) -> Result<()> {
        let follows_a_row = std::mem::take(&mut self.follows_a_row);
        if is_empty(line) || self.picture.read(number, line, &self.titled, ledger) {
            return Ok(());
        }
        let (mut tight, first_claim, depth) =
            (String::new(), ledger.file.claims.len(), ledger.headings.len());
        match self.kind(line, below, &mut tight, ledger.questions.indexing.is_some())? {
            Kind::Row(cells) => {
                let rows = self.rows.as_mut().expect("a row has a header");
                if let Err(cause) = rows.read(number, &cells, self.titled.borrowed(), ledger) {
                    ledger.unread(number, cause.message);
                }
                self.end_row(first_claim, depth, ledger);
            }
            Kind::Term(Term { field, label, count }) => {
                // By itself, `1,268` may be one number as well as a term.
                self.is_doubted |= self.sole == Some(line)
                    && field == Field::Index
                    && line.contains(',')
                    && count.len() == 3;
                ledger.add(number, 0, self.titled.borrowed().with(field, label).with(Field::Count, count));
                self.end_row(first_claim, depth, ledger);
            }
            Kind::Title(title, indexing) => {
                let (mentions, titled) = own::said_by(title);
                self.outline.open_title(number, mentions, ledger);
                (self.titled, ledger.questions.indexing) = (titled, indexing);
                self.start_table(None, ledger);
            }
            Kind::Header(header) => {
                header.unknown_names().for_each(|name| ledger.unknown_column(number, name));
                self.start_table(Some(header), ledger);
            }
            Kind::Note(note) => self.picture.open(note),
            Kind::Leftover => self.leave(number, line, below, follows_a_row, ledger),
        }
        Ok(())
    }

    /// Ends a line whose claims began at `first_claim`, under `depth` headings.
    fn end_row(&mut self, first_claim: usize, depth: usize, ledger: &mut Ledger) {
        if self.is_doubted {
            ledger.doubt_from(first_claim);
        }
        ledger.close_headings(depth);
        ledger.end_line();
        self.follows_a_row = true;
    }

    fn start_table(&mut self, header: Option<Header>, ledger: &mut Ledger) {
        ledger.start_table(
            header.as_ref().is_some_and(|header| !header.has_grids() && !header.has(Field::Length)),
        );
        (self.rows, self.is_doubted) = (header.map(Rows::under), false);
    }

    fn leave(&mut self, number: usize, line: &str, below: &str, follows_a_row: bool, ledger: &mut Ledger) {
        let is_like_a_row = |line: &str| {
            let text = line.trim_start().trim_start_matches('#').trim();
            self.header().is_some_and(|header| header.has_a_count(text)) || Term::parse(text).is_some()
        };
        let setting = Setting {
            is_like_a_row: is_like_a_row(line),
            precedes_a_row: is_like_a_row(next_line(below)),
            is_below_a_header: self.rows.is_some(),
            follows_a_row,
            ends_a_paragraph: below.lines().next().is_none_or(is_empty),
        };
        if self.outline.leave(number, line, setting, ledger) {
            ledger.start_table(ledger.questions.dots_are_lengths);
        } else {
            self.is_doubted |= is_like_a_header(line, next_line(below));
        }
        if !self.outline.has_title() {
            (self.titled, ledger.questions.indexing) = Default::default();
        }
    }
}

/// Whether a line has a name for each cell of the line below it. Words that begin with a capital are rather a title.
fn is_like_a_header(line: &str, next: &str) -> bool {
    let cells =
        |line: &str, separator| cells_of(line, separator).iter().filter(|cell| !cell.is_empty()).count();
    let spaces = if line.contains(char::is_uppercase) { Separator::Gap } else { Separator::Space };
    let mut separators = DELIMITERS.map(Separator::Delimiter).into_iter().chain([spaces]);
    !line.starts_with('#')
        && !line.contains(char::is_numeric)
        && separators
            .any(|separator| cells(line, separator) > 1 && cells(line, separator) == cells(next, separator))
}
