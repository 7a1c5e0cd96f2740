//! What our own text has besides headers and rows: titles, notes, footers, and pictures of counts by dot.

use itertools::Itertools;
use lockcount::{By, Layout, Result};

use crate::input::cells::{is_filler, is_number};
use crate::table::{CONTINUED, Indexing, Note, Title};
use crate::verify::claims::field::{Fact, Field, is_total};
use crate::verify::claims::ledger::Ledger;

/// A line without what makes it a comment, a heading, or a cell of a spreadsheet.
fn sentence(line: &str) -> String {
    let line = line.trim_matches(|symbol| is_filler(symbol) || "#*".contains(symbol));
    line.trim_start_matches("<!-- ").trim_end_matches(" -->").replace('\\', "").to_lowercase()
}

pub fn note(line: &str) -> Option<Note> {
    // Rows are far more common, and none ends as a sentence does.
    line.rfind(['.', ':']).filter(|&end| !line[end..].contains(char::is_alphanumeric))?;
    Note::parse(&sentence(line))
}

/// What a line says if it is a title of ours, with what its index stands for if it is a b-file's.
pub fn title(line: &str) -> Option<(Vec<Fact<'static>>, Option<Indexing>)> {
    let line = if line.starts_with('#') { &line.replace(CONTINUED, "") } else { line };
    line.as_bytes().windows(5).find(|word| word.eq_ignore_ascii_case(b" rule"))?;
    let line = sentence(line);
    let is_why_it_ends =
        |why: &&str| ["known exactly", "asked for", "leave out"].iter().any(|end| why.ends_with(end));
    let line = line
        .split_once("; it ends after ")
        .filter(|(_, why)| is_why_it_ends(why))
        .map_or(&*line, |(title, _)| title);
    let (title, indexing) =
        match line.match_indices("; ").find_map(|(at, _)| Some((at, Indexing::parse(&line[at + 2..])?))) {
            Some((at, indexing)) => (Title::parse(&line[..at])?, Some(indexing)),
            None => (
                Title::parse(line.trim_end_matches(':')).or_else(|| Title::parse(line.strip_suffix('.')?))?,
                None,
            ),
        };
    let length = |length: Option<usize>| length.map_or("all".to_owned(), |length| length.to_string());
    let mut facts = vec![
        (Field::MinLength, length(title.min_length).into()),
        (Field::MaxLength, length(title.max_length).into()),
        (Field::Constraints, title.clauses.into()),
    ];
    facts.extend(title.grid.map(|grid| (Field::Grid, grid.into())));
    facts.extend(title.rules.iter().map(|rule| (Field::Rule, rule.name().into())));
    Some((facts, indexing))
}

/// Whether a cell is what we write past the last named column, such as `(1.43e9)` or `estimate ±0.20%`.
pub fn is_remark(cell: &str) -> bool {
    let in_brackets = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    in_brackets.is_some_and(|number| is_number(number) && number.contains('e'))
        || ["estimate ±", "estimate, not reliable"].iter().any(|start| cell.starts_with(start))
}

/// Whether a line is andlock's last. Fails if that is about another number of dots than the rows are.
pub fn is_andlocks_footer(line: &str, ledger: &Ledger) -> Result<bool> {
    let points = line.trim().strip_prefix("Points ").and_then(|points| points.trim().parse::<usize>().ok());
    let (Some(points), Some(problem)) = (points, ledger.file.problems.last()) else { return Ok(false) };
    if points != problem.dots() {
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
    reading: Option<(By, usize)>,
}

/// The labels in a line of a picture, without its holes and walls.
fn labels(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split_whitespace().filter(|label| ![".", "#"].contains(label))
}

impl Picture {
    /// Takes the numbered dots with which our text opens for a layout, and returns the rest.
    pub fn take_numbers(text: &str) -> (Self, &str) {
        let mut lines = text.split_inclusive('\n');
        let mut numbers = Vec::<usize>::new();
        let mut length = 0;
        while let Some(line) =
            lines.next().filter(|line| title(line).is_none() && numbers.len() <= Layout::MAX_DOTS)
        {
            // A layout that is too large to draw has a line for each dot.
            let listed = line.trim_end().strip_suffix(']').and_then(|line| line.split_once(" at ["));
            let drawn = listed.map_or(line, |(number, _)| number).replace(" a free point", "");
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
        let axis = [(Note::ByStart, By::Start), (Note::ByEnd, By::End)]
            .into_iter()
            .find(|&(above, _)| above == note);
        self.reading = axis.map(|(_, axis)| (axis, 0)).or(self.reading);
    }

    /// Reads a line if it belongs to the picture, which ends with its total.
    pub fn read(&mut self, line: usize, text: &str, ledger: &mut Ledger) -> Result<bool> {
        let Some((axis, read)) = &mut self.reading else { return Ok(false) };
        let mut labels = labels(text).collect_vec();
        labels.pop_if(|last| is_remark(last));
        match labels[..] {
            [label, count] | [label, count, _, "bits"] if is_total(label) => {
                *self = Self::default();
                ledger.add(line, 0, &[], count)?;
            }
            _ if labels.iter().all(|share| share.ends_with('%')) => {}
            _ if labels.iter().all(|count| is_number(count.split('×').next().unwrap_or_default())) => {
                for count in labels {
                    let number =
                        self.numbers.get(*read).copied().unwrap_or(*read + ledger.resolver.first_number());
                    ledger.add(line, 0, &[(Field::On(*axis), number.to_string().into())], count)?;
                    *read += 1;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
