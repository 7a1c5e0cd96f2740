//! Tables that are lines of text: CSV and its kin, Markdown, aligned text, and b-files.
//!
//! Each line is a title, a header, a row, or prose. Prose is what cannot be data. Any other line
//! that does not fit the header is unread.

use super::Unchecked;
use super::header::{Column, Header, cells_of, tightened};
use super::reader::Reader;
use super::row::{Field, Row, is_one_of, is_total};
use super::title::{Sequence, Title};
use crate::error::{Failure, Result, invalid};
use crate::geometry::Layout;
use crate::input::cells::{DELIMITERS, OpenQuote, Separator, is_blank, is_number, words};
use crate::input::number::whole_number;
use crate::message::Hint;
use crate::message::excerpt;
use crate::problem::{By, Clause, MinLength};

/// A quoted cell that is still open after this many lines was opened by mistake.
const MOST_LINES_IN_A_CELL: usize = 100;

/// Whether a line could hold a count: it has a grid and a number, or little else than numbers.
fn could_be_data(line: &str) -> bool {
    let line = tightened(line);
    let words: Vec<&str> = words(&line).map(|word| word.trim_matches(['*', '`', '.'])).collect();
    // The number of a caption is no count.
    let is_count =
        |nth: usize| is_number(words[nth]) && (nth == 0 || !["table", "figure"].contains(&words[nth - 1]));
    let counts = (0..words.len()).filter(|&nth| is_count(nth)).count();
    let has_subject = words.iter().any(|word| Layout::sides_in(word).is_ok() || is_total(word));
    let starts_with_two = words.len() > 1 && is_count(0) && is_count(1);
    counts > 0 && (has_subject || starts_with_two || 2 * counts > words.len())
}

/// A line that is blank, or only underlines another.
fn is_empty(line: &str) -> bool {
    is_blank(line.trim_matches(|character| "-:=+|─━═ \t".contains(character)))
}

/// The length of the picture of numbered dots with which our text output may open.
fn numbered_picture(text: &str) -> usize {
    let is_drawn = |line: &&str| {
        line.contains(" at [")
            || line.contains(" a free point")
            || line.chars().all(|symbol| "0123456789.# \n".contains(symbol))
    };
    let length: usize = text.split_inclusive('\n').take_while(is_drawn).map(str::len).sum();
    let title = text[length..].lines().next().and_then(Title::parse);
    let is_drawn_for = |title: Title| {
        title.row[Field::Grid].starts_with("layout ") || title.row[Field::Constraints].contains("free-points")
    };
    if title.is_some_and(is_drawn_for) { length } else { 0 }
}

/// What is known about the table that the lines at hand belong to.
#[derive(Default)]
struct Table {
    title: Option<Title>,
    header: Option<Header>,
    /// In a picture of counts: what they are by, and how many have been read.
    picture: Option<(By, usize)>,
    /// The least and the greatest length of the rows so far.
    lengths: Option<(usize, usize)>,
}

pub fn read(text: &str, reader: &mut Reader) -> Result<()> {
    let (picture, mut rest) = text.split_at(numbered_picture(text));
    let (mut table, mut number, mut has_header) = (Table::default(), picture.lines().count() + 1, false);
    while !rest.is_empty() {
        let record = table.next_record(rest).map_err(|OpenQuote| {
            Failure::invalid(format!(
                "line {number} opens a quote that does not close in its row; close or remove it"
            ))
        })?;
        rest = rest.get(record.len() + 1..).unwrap_or_default();
        if !is_empty(record) {
            let read = table.read(number, record, rest, reader);
            read.map_err(|cause| cause.at(&format!("line {number}")))?;
        }
        has_header |= table.header.is_some() || table.picture.is_some() || table.title.is_some();
        number += 1 + record.matches('\n').count();
    }
    if !has_header {
        invalid!(
            "no header was found; it needs the column 'count', and 'grid', both 'rows' and 'cols', or \
             'length'. A b-file needs none"
        );
    }
    Ok(())
}

impl Table {
    /// The first line of `text`, and those that a quoted cell runs on into, if they are no rows.
    fn next_record<'a>(&self, text: &'a str) -> Result<&'a str, OpenQuote> {
        let mut lines = text.split('\n');
        let mut record = lines.next().unwrap_or_default();
        let Some(header @ Header { separator: separator @ Separator::Delimiter(_), .. }) = &self.header
        else {
            return Ok(record);
        };
        let mut lines = lines.take(MOST_LINES_IN_A_CELL);
        while record.contains('"') && cells_of(record, *separator).is_err() {
            let is_row = |line: &&str| {
                let cells = cells_of(&line.replace('"', ""), *separator)
                    .map(|cells| header.has_count(&cells, is_number));
                could_be_data(line) || cells.unwrap_or(true)
            };
            let line = lines.next().filter(|line| !is_row(line)).ok_or(OpenQuote)?;
            record = &text[..record.len() + 1 + line.len()];
        }
        Ok(record)
    }

    fn read(&mut self, number: usize, line: &str, below: &str, reader: &mut Reader) -> Result<()> {
        if let Some(title) = Title::parse(line) {
            let header = title.sequence.is_some().then(|| Header::of_sequence(Separator::Space));
            *self = Self { title: Some(title), header, ..Self::default() };
            return Ok(());
        }
        let by =
            line.strip_prefix("Patterns by the dot that they ").and_then(|rest| rest.strip_suffix(" on:"));
        if let Some(by) = by {
            self.picture = Some((by.parse()?, 0));
            return Ok(());
        } else if self.picture.is_some() {
            return self.read_picture(number, line, reader);
        }
        let mut tight = String::new();
        if let Some(header) = &self.header
            && !line.starts_with('#')
        {
            let cells = header.cells(line, &mut tight);
            let has_count =
                header.has_count(&cells, |count| count.starts_with(|first: char| first.is_ascii_digit()));
            if has_count && !(cells.contains(&"") && Header::parse(line, "")?.is_some()) {
                self.read_row(number, &cells, reader);
                return Ok(());
            }
        }
        let next = below.lines().find(|line| !is_empty(line)).unwrap_or_default();
        let is_comment = line.trim_start().starts_with('#');
        if let Some(header) =
            Header::parse(line, next)?.filter(|header| !is_comment || header.separator != Separator::Space)
        {
            (self.header, self.lengths) = (Some(header), None);
        } else if is_comment
            && (line.trim_start().starts_with("# ") || !could_be_data(&line.replace('#', "")))
        {
            if could_be_data(&line.replace('#', "")) {
                reader.leave(number, Unchecked::Ignored("it is a comment".into()));
            }
        } else if let Some(header) = &self.header {
            let cells = header.cells(line, &mut tight);
            if !is_sentence(header, line, &cells) {
                self.read_row(number, &cells, reader);
            } else if self.title.is_none() {
                reader.leave(number, Unchecked::Ignored("it has no count".into()));
            }
        } else if let Some(separator) = separator_of_term(line) {
            let cells = self.header.insert(Header::of_sequence(separator)).cells(line, &mut tight);
            self.read_row(number, &cells, reader);
        } else if could_be_data(line) {
            reader.unread(number, format!("'{}' could be a row, but stands above the header", excerpt(line)));
        }
        Ok(())
    }

    fn titled(&self) -> Row<'_> {
        self.title.as_ref().map_or_else(Row::default, |title| title.row.borrowed())
    }

    /// A line of the picture that our text output draws for a table by dot.
    fn read_picture(&mut self, number: usize, line: &str, reader: &mut Reader) -> Result<()> {
        let Some((by, read)) = &mut self.picture else { return Ok(()) };
        let row = self.title.as_ref().map_or_else(Row::default, |title| title.row.borrowed());
        // Holes and walls have no number, and the dots of a file need not be in the picture's order.
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            _ if row[Field::Grid].starts_with("layout ") || reader.assumptions.layout.is_some() => {
                invalid!(
                    "a layout's picture by dot cannot be read back; write the table as CSV, JSON or Markdown"
                )
            }
            [label, count, ..] if is_total(label) => reader.add(number, row.with(Field::Count, count)),
            ref cells
                if cells.iter().all(|cell| cell.ends_with('%'))
                    || !could_be_data(line) && !is_number(cells[0]) => {}
            ref cells => {
                let first = usize::from(
                    !row[Field::Constraints].contains("zero-based")
                        && !reader.assumptions.clauses.0.contains(&Clause::ZeroBased),
                );
                for count in cells {
                    let row = row.clone().with(Field::By, by.name()).with(Field::Count, *count);
                    reader.add(number, row.with(Field::Value, (first + *read).to_string()));
                    *read += 1;
                }
            }
        }
        Ok(())
    }

    fn read_row(&mut self, number: usize, cells: &[&str], reader: &mut Reader) {
        if let &[label, dots] = cells
            && is_one_of(label, &["points"])
        {
            // This is andlock's last line.
            if whole_number(dots).ok() != reader.last_dots() {
                let dots = excerpt(dots);
                reader.unread(number, format!("it is about {dots} points, which the grid does not have"));
            }
        } else if let Some(why) = self.misfit(cells) {
            reader.unread(number, why);
        } else if let Err(cause) = self.add(number, cells, reader) {
            reader.unread(number, cause.message);
        }
    }

    /// Why the cells cannot be trusted to stand under the right names.
    fn misfit(&self, cells: &[&str]) -> Option<&'static str> {
        let header @ Header { separator, columns } = self.header.as_ref()?;
        // A number beyond the named columns has been pushed there, as by the comma in 389,112.
        let unnamed = Column::Other(String::new());
        let named = columns.iter().rposition(|column| *column != unnamed).map_or(0, |last| last + 1);
        let spills = cells.iter().skip(named).any(|cell| is_number(cell));
        // Our own text has remarks beyond its last named column.
        let is_remark = |cell: &str| {
            let in_brackets = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let is_approximation =
                in_brackets.is_some_and(|number| is_number(number) && number.contains('e'));
            self.title.is_some() || *separator == Separator::Gap && is_approximation
        };
        let is_surplus = |cell: &&str| !cell.is_empty() && !is_remark(cell);
        if cells.iter().skip(columns.len()).any(is_surplus) || spills {
            return Some(
                "it has more cells than the header; put quotes round a cell that holds the separator, as in \"389,112\"",
            );
        }
        if cells.len() < header.needed() && !matches!(separator, Separator::Delimiter(_)) {
            return Some("it has fewer cells than the header; fill in each, or separate them with commas");
        }
        let has_count = header.has_count(cells, |cell| !cell.is_empty());
        let hides_one = |(column, cell): (&Column, &&str)| match column {
            Column::Holds(Field::Status) => false,
            Column::Other(name) => !name.is_empty() && is_number(cell) || could_be_data(cell),
            Column::Holds(Field::Rule | Field::Constraints) => is_number(cell),
            Column::Holds(Field::Grid) => Layout::sides_in(cell).is_err() && could_be_data(cell),
            _ => cells.len() == 1 && could_be_data(cell),
        };
        let is_estimate = || cells.iter().any(|cell| is_one_of(cell, &["estimate", "unknown"]));
        (!has_count && columns.iter().zip(cells).any(hides_one) && !is_estimate())
            .then_some("it has a number, but none in the column of counts; use the header's separator and columns in every row")
    }

    fn add(&mut self, number: usize, cells: &[&str], reader: &mut Reader) -> Result<()> {
        let Some(header) = &self.header else { return Ok(()) };
        let mut row = self.titled();
        for (nth, (column, &cell)) in header.columns.iter().zip(cells).enumerate() {
            match column {
                _ if cell.is_empty() => {}
                Column::Holds(field) => row[*field] = cell.into(),
                Column::ValuesOf(_) if row.get(Field::By2).is_some() => {
                    invalid!("it is by three features; keep two")
                }
                Column::ValuesOf(by) => row = row.with_value(by.name(), cell),
                Column::Other(name) if name.is_empty() => {
                    reader.ignore_column(&format!("number {}", nth + 1))
                }
                Column::Other(name) => reader.ignore_column(name),
                Column::CountsFor(..) => {}
            }
        }
        let assumptions = reader.assumptions;
        let own = self.title.as_ref().and_then(|title| title.sequence.as_ref());
        if is_total(&row[Field::Index]) {
            row[Field::Length] = "total".into();
        } else if let Some(index) = row.get(Field::Index) {
            let lengths = &Sequence::Lengths(None);
            let has_grid = row.get(Field::Grid).is_some() || assumptions.layout.is_some();
            match own.or(assumptions.grid.as_ref()).or(has_grid.then_some(lengths)) {
                Some(Sequence::Lengths(_)) if header.has(Field::Length) => reader.ignore_column("n"),
                Some(sequence) => {
                    reader.claims.assumed.grid |= own.is_none() && sequence.grid().is_some();
                    let shift = self.title.as_ref().map_or(0, |title| title.shift);
                    let Some(n) = whole_number(index)?.checked_add_signed(-shift) else {
                        invalid!("the index {index} is below the first")
                    };
                    row = sequence.locate(n, row)?;
                }
                None => invalid!(
                    "a b-file does not say what its index is; name that with {}, as 2x3 for lengths, or as 2xN or NxN",
                    Hint::Setting("grid")
                ),
            }
        }

        // With no title and just one grid, a total is that of the lengths above it.
        let mut lengths = self.lengths;
        if let Ok(length) = row[Field::Length].parse::<usize>() {
            lengths = Some(lengths.map_or((length, length), |(min, max)| (min.min(length), max.max(length))));
        } else if let Some((min, max)) = lengths
            && is_total(&row[Field::Length])
            && header.has(Field::Count)
            && [Field::Grid, Field::Rows, Field::MinLength, Field::MaxLength]
                .iter()
                .all(|&field| row.get(field).is_none())
        {
            let min = match assumptions.min_length {
                Some(MinLength::Dots(fewest)) => fewest,
                _ => min,
            };
            row[Field::Length] = format!("{min}..{}", assumptions.max_length.unwrap_or(max)).into();
        }

        if header.has(Field::Count) {
            reader.add(number, row);
        } else {
            for (column, &cell) in header.columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
                if let (Column::CountsFor(subject), false) = (column, cell == "-") {
                    let row =
                        subject.iter().fold(row.clone(), |row, (field, name)| row.with(*field, &**name));
                    reader.add(number, row.with(Field::Count, cell));
                }
            }
        }
        self.lengths = lengths;
        Ok(())
    }
}

/// Whether a line under a header is prose, and cannot hide a count.
fn is_sentence(header: &Header, line: &str, cells: &[&str]) -> bool {
    let starts_as_a_row = |first: &&str| is_number(first) || could_be_data(&format!("{first} 0 word"));
    let is_one_cell = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
    !could_be_data(line)
        && match header.separator {
            Separator::Delimiter(_) => is_one_cell && !header.has_count(cells, is_number),
            _ => !cells.first().is_some_and(starts_as_a_row),
        }
}

/// What separates the two numbers of a b-file's line, if it is one.
fn separator_of_term(line: &str) -> Option<Separator> {
    let separators = [Separator::Space].into_iter().chain(DELIMITERS.map(Separator::Delimiter));
    separators.into_iter().find(|&separator| {
        let cells = cells_of(line, separator).unwrap_or_default();
        matches!(cells[..], [index, term] if index.parse::<usize>().is_ok() && is_number(term))
    })
}
