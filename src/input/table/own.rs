//! What our own text has besides headers and rows: titles, notes, footers, and pictures of counts by dot.

use crate::claims::ledger::Ledger;
use crate::claims::mentions::Mentions;
use crate::claims::number::whole_number;
use crate::claims::row::{Field, Row, is_one_of, is_total};
use crate::error::{Result, invalid};
use crate::input::cells::{is_filler, is_number};
use crate::problem::{Axis, Clause, Title};
use crate::sheet::{Indexing, Note};
use crate::units::joined;

/// A line without what makes it a comment, a heading, or a cell of a spreadsheet.
fn sentence(line: &str) -> String {
    let line = line.trim_matches(|symbol| is_filler(symbol) || "#*".contains(symbol));
    line.trim_start_matches("<!-- ").trim_end_matches(" -->").replace('\\', "").to_lowercase()
}

pub fn note(line: &str) -> Option<Note> {
    Note::parse(&sentence(line))
}

/// The title that a line is, with what its index stands for if it is a b-file's.
pub fn title(line: &str) -> Option<(Title, Option<Indexing>)> {
    line.as_bytes().windows(5).find(|word| word.eq_ignore_ascii_case(b" rule"))?;
    let line = sentence(line);
    let is_why_it_ends =
        |why: &&str| ["known exactly", "asked for", "leave out"].iter().any(|end| why.ends_with(end));
    let line = line
        .split_once("; it ends after ")
        .filter(|(_, why)| is_why_it_ends(why))
        .map_or(&*line, |(title, _)| title);
    match line.match_indices("; ").find_map(|(at, _)| Some((at, Indexing::parse(&line[at + 2..])?))) {
        Some((at, indexing)) => Some((Title::parse(&line[..at])?, Some(indexing))),
        None => Some((
            Title::parse(line.trim_end_matches(':')).or_else(|| Title::parse(line.strip_suffix('.')?))?,
            None,
        )),
    }
}

/// All that a title says of the rows below it: its grid and rules as a heading, and the rest as cells.
pub fn said_by(title: Title) -> (Mentions, Row<'static>) {
    let grid = title.grid.unwrap_or_default();
    let named =
        format!("{} {}", if grid.starts_with("layout ") { "" } else { &grid }, joined(&title.rules, " "));
    let length = |length: Option<usize>| length.map_or("all".to_owned(), |length| length.to_string());
    let clauses = if title.clauses.is_empty() { "none".to_owned() } else { title.clauses };
    let row = Row::default().with(Field::Grid, grid).with(Field::Constraints, clauses);
    (
        Mentions::of(&named),
        row.with(Field::MinLength, length(title.min_length)).with(Field::MaxLength, length(title.max_length)),
    )
}

/// Whether a cell is what we write past the last named column, such as `(1.43e9)` or `estimate ±0.20%`.
pub fn is_remark(cell: &str) -> bool {
    let in_brackets = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    in_brackets.is_some_and(|number| is_number(number) && number.contains('e'))
        || ["estimate ±", "estimate or more"].iter().any(|start| cell.starts_with(start))
}

/// Whether a row is our means, or andlock's last line. Fails if that is about another number of dots.
pub fn is_footer(cells: &[&str], ledger: &Ledger) -> Result<bool> {
    let mut cells = cells.iter().copied().filter(|cell| !cell.is_empty());
    let Some(label) = cells.next().filter(|label| is_one_of(label, &["mean", "points"])) else {
        return Ok(false);
    };
    if is_one_of(label, &["mean"]) {
        return Ok(cells.all(|mean| mean == "-" || mean.contains('.')));
    }
    let (points, dots) = (
        whole_number(&joined(cells, " "))?,
        ledger.questions.problems.last().map(|problem| problem.layout().dots()),
    );
    if Some(points) != dots {
        invalid!("it is about {points} points, which the grid does not have");
    }
    Ok(true)
}

/// A table by dot that is drawn as its layout.
#[derive(Default)]
pub struct Picture {
    /// The numbers of the dots in the order in which they are drawn, unless that is their own order.
    numbers: Vec<usize>,
    /// While a picture is being read: what it is by, and how many counts it has had.
    reading: Option<(Axis, usize)>,
}

/// The labels in a line of a picture, without its holes and walls.
fn labels(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split_whitespace().filter(|label| ![".", "#"].contains(label))
}

impl Picture {
    /// Takes the numbered dots with which our text opens for a layout, and returns the rest.
    pub fn take_numbers(text: &str) -> (Self, &str) {
        let mut lines = text.split_inclusive('\n');
        let (mut numbers, mut length) = (Vec::<usize>::new(), 0);
        while let Some(line) =
            lines.next().filter(|line| title(line).is_none() && numbers.len() <= crate::geometry::MAX_DOTS)
        {
            // A layout that is too large to draw has a line for each dot.
            let drawn = line.split(" at [").next().unwrap_or_default().replace(" a free point", "");
            let Ok(more) = labels(&drawn).map(str::parse).collect::<Result<Vec<usize>, _>>() else { break };
            numbers.extend(more);
            length += line.len();
        }
        let mut sorted = numbers.clone();
        sorted.sort_unstable();
        let is_numbering = (0..=1).any(|first| sorted.iter().copied().eq(first..first + sorted.len()));
        let has_title = text[length..].lines().next().and_then(title).is_some();
        if is_numbering && has_title {
            (Self { numbers, reading: None }, &text[length..])
        } else {
            (Self::default(), text)
        }
    }

    pub fn open(&mut self, note: Note) {
        let axis = [(Note::ByStart, Axis::Start), (Note::ByEnd, Axis::End)]
            .into_iter()
            .find(|&(above, _)| above == note);
        self.reading = axis.map(|(_, axis)| (axis, 0)).or(self.reading);
    }

    /// Reads a line if it belongs to the picture, which ends with its total.
    pub fn read(&mut self, number: usize, line: &str, titled: &Row, ledger: &mut Ledger) -> bool {
        let Some((axis, read)) = &mut self.reading else { return false };
        match labels(line).collect::<Vec<_>>()[..] {
            [label, count] | [label, count, _, "bits"] if is_total(label) => {
                self.read_total(number, count, titled, ledger)
            }
            [label, count, _, "bits", short] if is_total(label) && is_remark(short) => {
                self.read_total(number, count, titled, ledger)
            }
            ref shares if shares.iter().all(|share| share.ends_with('%')) => {}
            ref counts
                if counts.iter().all(|count| is_number(count.split('×').next().unwrap_or_default())) =>
            {
                let is_from_0 = titled[Field::Constraints].contains("zero-based")
                    || ledger.questions.assumptions.clauses.0.contains(&Clause::ZeroBased);
                for count in counts {
                    let mut row = titled.borrowed().with(Field::Count, *count);
                    row.set_value(
                        *axis,
                        self.numbers
                            .get(*read)
                            .copied()
                            .unwrap_or(*read + usize::from(!is_from_0))
                            .to_string(),
                    );
                    ledger.add(number, 0, row);
                    *read += 1;
                }
            }
            _ => return false,
        }
        true
    }

    fn read_total(&mut self, number: usize, count: &str, titled: &Row, ledger: &mut Ledger) {
        ledger.add(number, 0, titled.borrowed().with(Field::Count, count));
        *self = Self::default();
    }
}
