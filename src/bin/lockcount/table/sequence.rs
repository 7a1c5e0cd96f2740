//! What the index of a b-file stands for, as its comment says it.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use itertools::Itertools;
use lockcount::By;

use super::GridSequence;

/// What stands between the lines of a comment that is too long for one.
pub const CONTINUED: &str = "\\\n# ";
pub const ANTIDIAGONALS: &str =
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

impl Display for Indexing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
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
                format!("the triangle of patterns by {axis} k, read by rows: {}", rows.format(", "))
            }
        };
        match self.shift {
            0 => f.write_str(&counted_off),
            shift => write!(f, "{counted_off}; the first index is {}", shift + 1),
        }
    }
}
