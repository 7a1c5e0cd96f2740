//! The titles that lockcount writes, read back, and what the index of a b-file stands for.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::row::{Field, Row};
use crate::error::{Failure, Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::input::cells::is_filler;
use crate::problem::sets::ranges;
use crate::problem::{By, GridSequence};
use crate::units::joined;

/// What the n of a(n) is.
#[derive(Clone)]
pub enum Sequence {
    /// The length, on this grid or on the title's.
    Lengths(Option<String>),
    /// A side of the grid.
    Sides(GridSequence),
    Parts(By),
    Listed(Vec<String>),
    Antidiagonals,
    /// The rows of a triangle with what its k is. Each row is a grid, and the values that it has terms for.
    Triangle(Box<Self>, Vec<(String, RangeInclusive<usize>)>),
}

/// A grid such as `2x3`, `2xN` or `NxN`.
impl FromStr for Sequence {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match GridSequence::parse(text)? {
            Some(sequence) => Self::Sides(sequence),
            None => Self::Lengths(Some(text.parse::<Layout>()?.to_string())),
        })
    }
}

impl Sequence {
    /// The grid as it was given, if it was.
    pub fn grid(&self) -> Option<String> {
        match self {
            Self::Sides(grid) => Some(grid.to_string()),
            Self::Lengths(grid) => grid.clone(),
            _ => None,
        }
    }

    /// Fills in what the term with index `n` is about.
    pub(super) fn locate<'a>(&'a self, n: usize, row: Row<'a>) -> Result<Row<'a>> {
        Ok(match self {
            Self::Lengths(_) => row.with(Field::Length, n.to_string()),
            Self::Sides(grid) => row.with(Field::Grid, joined(grid.sides(n), "x")),
            Self::Parts(by) => row.with(Field::By, by.name()).with(Field::Value, n.to_string()),
            Self::Listed(grids) if (1..=grids.len()).contains(&n) => row.with(Field::Grid, &*grids[n - 1]),
            Self::Antidiagonals if (1..1 << 24).contains(&n) => {
                let before = ((8 * n - 7).isqrt() - 1) / 2;
                let rows = n - before * (before + 1) / 2;
                row.with(Field::Grid, format!("{rows}x{}", before + 2 - rows))
            }
            Self::Triangle(axis, rows) if n > 0 => {
                let mut before = n - 1;
                for (grid, values) in rows {
                    match values.clone().nth(before) {
                        Some(k) => return axis.locate(k, row.with(Field::Grid, grid)),
                        None => before -= values.end() - values.start() + 1,
                    }
                }
                invalid!("the index {n} is past the last row that the title names")
            }
            _ => invalid!("the title names no grid for the index {n}"),
        })
    }

    /// From what follows the title in the comment of a b-file.
    fn described(words: &str) -> Option<Self> {
        if let Some(grids) = words.strip_prefix("in the order ") {
            return Some(Self::Listed(grids.split(", ").map(str::to_owned).collect()));
        } else if words.starts_with("t(n,k) is the total on n x k, read by antidiagonals") {
            return Some(Self::Antidiagonals);
        } else if let Some(grid) = words.strip_prefix("a(n) is the total on ") {
            return GridSequence::parse(grid).ok()?.map(Self::Sides);
        } else if let Some(triangle) = words.strip_prefix("the triangle of patterns by ") {
            let (axis, rows) = triangle.split_once(" k, read by rows: ")?;
            let row = |row: &str| {
                let (grid, values) = row.rsplit_once(" for k = ")?;
                Some((grid.to_owned(), ranges(values).ok()?.pop()?))
            };
            let axis = axis.parse().map_or(Self::Lengths(None), Self::Parts);
            return Some(Self::Triangle(Box::new(axis), rows.split(", ").map(row).collect::<Option<_>>()?));
        }
        match words.strip_prefix("a(n) is the number of patterns ")?.split(' ').collect::<Vec<_>>()[..] {
            ["of", "length", "n"] => Some(Self::Lengths(None)),
            ["that", by, "on", "dot", "n"] | ["with", by, "n"] => by.parse().ok().map(Self::Parts),
            _ => None,
        }
    }
}

/// What a title says about every row below it.
pub struct Title {
    pub row: Row<'static>,
    pub sequence: Option<Sequence>,
    /// A b-file's index, less the n of its sequence.
    pub shift: isize,
}

impl Title {
    /// `None` if the line is no title of ours.
    pub fn parse(line: &str) -> Option<Self> {
        if !line.contains(", ") || !line.as_bytes().windows(5).any(|word| word.eq_ignore_ascii_case(b" rule"))
        {
            return None;
        }
        let line = line.trim_matches(|character| is_filler(character) || character == '#');
        let line = line.replace('\\', "").to_lowercase();
        let (line, shift) = without_shift(line.split("; it ends after ").next()?)?;
        let line = line.as_str();
        let described = |(at, _)| Some((&line[..at], Sequence::described(&line[at + 2..])?));
        let (title, sequence) = line.match_indices("; ").find_map(described).unzip();
        let title = title.unwrap_or(line);

        let (grid, rest) = match title.strip_prefix("patterns under the rule") {
            Some(rest) => ("", rest.trim_start()),
            None => title.rsplit_once(", rule ")?,
        };
        let (rule, rest) = rest.split_once(", ")?;
        // With several rules, each column names its own.
        let rule = if rule.starts_with("s ") { "" } else { rule.parse::<Rule>().ok()?.name() };
        let (lengths, constraints) = rest.split_once(", ").unwrap_or((rest, ""));
        let (min, max) = match lengths.split(' ').collect::<Vec<_>>()[..] {
            ["length", only] => (only, only),
            ["lengths", min, "to", max] => (min, max),
            ["lengths", min, "and", "up"] => (min, "all"),
            ["on", "all", "dots"] => ("all", "all"),
            _ => return None,
        };
        let cells = [
            (Field::Grid, grid),
            (Field::Rule, rule),
            (Field::MinLength, min),
            (Field::MaxLength, max),
            (Field::Constraints, constraints),
        ];
        let row =
            cells.into_iter().fold(Row::default(), |row, (field, cell)| row.with(field, cell.to_owned()));
        Some(Self { row, sequence, shift })
    }
}

/// A b-file's comment as it would be at the natural offset, and how much greater its indices are than there.
fn without_shift(comment: &str) -> Option<(String, isize)> {
    let signed = |shift: &str| shift.replace(' ', "").parse::<isize>().ok();
    if let Some((rest, first)) = comment.rsplit_once("; the first index is ") {
        return Some((rest.to_owned(), signed(first)? - 1));
    }
    // The second release wrote this form.
    if let Some((rest, shift)) = comment.rsplit_once("; each line gives n ") {
        return Some((rest.to_owned(), signed(shift.strip_suffix(" and a(n)")?)?));
    }
    match comment.rsplit_once(" (n ").and_then(|(_, rest)| rest.split_once(')')) {
        Some((change, _)) => {
            Some((comment.replace(&format!("(n {change})"), "n"), signed(change)?.checked_neg()?))
        }
        None => Some((comment.to_owned(), 0)),
    }
}
