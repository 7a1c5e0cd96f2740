//! What the index of a b-file stands for, as its comment says it, with the parser that reads that back.

use std::fmt;
use std::ops::RangeInclusive;

use lockcount::internal::{GridSequence, invalid, joined, sets};
use lockcount::{By, Result};

/// What stands between the lines of a comment that is too long for one.
pub const CONTINUED: &str = "\\\n# ";
const ANTIDIAGONALS: &str =
    "T(n,k) is the total on n x k, read by antidiagonals: T(1,1), T(1,2), T(2,1), T(1,3), ...";

/// What the n of a(n) is.
#[derive(Clone, Debug, PartialEq)]
pub enum Sequence {
    /// A length, a dot or the value of a feature.
    Values(By),
    /// A side of the grid.
    Sides(GridSequence),
    /// In the rest, n counts the terms from 1.
    Listed(Vec<String>),
    Antidiagonals,
    /// Each row of the triangle is a grid, and the values that it has terms for.
    Triangle(By, Vec<(String, RangeInclusive<usize>)>),
}

/// A sequence, whose index in the file is greater than n by `shift`.
#[derive(Clone, Debug, PartialEq)]
pub struct Indexing {
    pub sequence: Sequence,
    pub shift: isize,
}

/// What one term counts, besides what the title says.
pub struct TermSubject {
    pub grid: Option<String>,
    pub value: Option<(By, usize)>,
}

impl fmt::Display for Indexing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = match self.shift {
            0 => "n".to_owned(),
            shift => format!("(n {} {})", if shift > 0 { '-' } else { '+' }, shift.abs()),
        };
        let counted_off = match &self.sequence {
            Sequence::Values(By::Length) => {
                return write!(f, "a(n) is the number of patterns of length {n}");
            }
            Sequence::Values(axis) if axis.is_feature() => {
                return write!(f, "a(n) is the number of patterns with {axis} {n}");
            }
            Sequence::Values(axis) => {
                return write!(f, "a(n) is the number of patterns that {axis} on dot {n}");
            }
            Sequence::Sides(grids) => {
                return write!(f, "a(n) is the total on {}", grids.written(&n).join(" x "));
            }
            Sequence::Listed(grids) => format!("in the order {}", grids.join(", ")),
            Sequence::Antidiagonals => ANTIDIAGONALS.to_owned(),
            Sequence::Triangle(axis, rows) => {
                let rows = rows
                    .iter()
                    .map(|(grid, values)| format!("{grid} for k = {}..{}", values.start(), values.end()));
                format!("the triangle of patterns by {axis} k, read by rows: {}", joined(rows, ", "))
            }
        };
        match self.shift {
            0 => f.write_str(&counted_off),
            shift => write!(f, "{counted_off}; the first index is {}", shift + 1),
        }
    }
}

impl Indexing {
    /// The reverse of how it displays, for text in lower case.
    pub fn parse(text: &str) -> Option<Self> {
        let signed = |shift: &str| shift.replace(' ', "").parse::<i32>().ok().map(|shift| shift as isize);
        let (words, shift) = if let Some((words, first)) = text.split_once("; the first index is ") {
            (words.to_owned(), signed(first)? - 1)
        } else if let Some((change, _)) = text.split_once(" (n ").and_then(|(_, rest)| rest.split_once(')')) {
            (text.replace(&format!("(n {change})"), "n"), -signed(change)?)
        } else {
            (text.to_owned(), 0)
        };
        Some(Self { sequence: Sequence::parse(&words)?, shift })
    }

    pub fn subject(&self, index: usize) -> Result<TermSubject> {
        let Some(n) = index.checked_add_signed(-self.shift) else {
            invalid!("the index {index} is below the first")
        };
        let of_grid = |grid: String| Some(TermSubject { grid: Some(grid), value: None });
        let subject = match &self.sequence {
            &Sequence::Values(axis) => Some(TermSubject { grid: None, value: Some((axis, n)) }),
            Sequence::Sides(grids) => of_grid(joined(grids.sides(n), "x")),
            Sequence::Listed(grids) => grids.get(n.wrapping_sub(1)).cloned().and_then(of_grid),
            Sequence::Antidiagonals if (1..1 << 24).contains(&n) => {
                let before = ((8 * n - 7).isqrt() - 1) / 2;
                let rows = n - before * (before + 1) / 2;
                of_grid(format!("{rows}x{}", before + 2 - rows))
            }
            Sequence::Antidiagonals => None,
            Sequence::Triangle(axis, rows) => {
                let mut before = n.wrapping_sub(1);
                rows.iter().find_map(|(grid, values)| {
                    let value = values.clone().nth(before);
                    before = before.saturating_sub((values.end() - values.start()).saturating_add(1));
                    Some(TermSubject { value: Some((*axis, value?)), grid: Some(grid.clone()) })
                })
            }
        };
        let Some(subject) = subject else { invalid!("the title names no grid for the index {index}") };
        Ok(subject)
    }
}

impl Sequence {
    fn parse(words: &str) -> Option<Self> {
        if let Some(grids) = words.strip_prefix("in the order ") {
            return Some(Self::Listed(grids.split(", ").map(str::to_owned).collect()));
        } else if words.eq_ignore_ascii_case(ANTIDIAGONALS) {
            return Some(Self::Antidiagonals);
        } else if let Some(grids) = words.strip_prefix("a(n) is the total on ") {
            return GridSequence::parse(grids).ok()?.map(Self::Sides);
        } else if let Some(triangle) = words.strip_prefix("the triangle of patterns by ") {
            let (axis, rows) = triangle.split_once(" k, read by rows: ")?;
            let row = |row: &str| {
                let (grid, values) = row.rsplit_once(" for k = ")?;
                Some((grid.to_owned(), sets::ranges(values).ok()?.pop()?))
            };
            return Some(Self::Triangle(
                axis.parse().ok()?,
                rows.split(", ").map(row).collect::<Option<_>>()?,
            ));
        }
        match words.strip_prefix("a(n) is the number of patterns ")?.split(' ').collect::<Vec<_>>()[..] {
            ["of" | "with", axis, "n"] | ["that", axis, "on", "dot", "n"] => {
                axis.parse().ok().map(Self::Values)
            }
            _ => None,
        }
    }
}
