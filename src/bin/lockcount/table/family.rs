//! What a table can ask of all its grids at once: a sequence such as `3xN`, and patterns on every dot.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use lockcount::{Layout, Problem, Result};

use crate::input::quoting::excerpt;

/// The fewest dots in a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MinLength {
    Dots(usize),
    /// Every dot of the layout, however many it has.
    All,
}

impl Default for MinLength {
    fn default() -> Self {
        Self::Dots(Problem::DEFAULT_MIN_LENGTH)
    }
}

impl MinLength {
    pub fn on(self, dots: usize) -> usize {
        if let Self::Dots(fewest) = self { fewest } else { dots }
    }
}

impl FromStr for MinLength {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        text.parse().map(Self::Dots).or(Err("give a number of dots, or all"))
    }
}

/// Grids such as `3xN` or `NxN`. A side that is `None` is N.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridSequence(pub Vec<Option<usize>>);

impl GridSequence {
    /// `None` if `text` has no N, and so can only be one grid.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        if !text.contains(['n', 'N']) {
            return Ok(None);
        }
        let side = |side: &str| match side.trim() {
            "n" | "N" => Some(None),
            digits => digits.parse().ok().map(Some),
        };
        match text.split(['x', 'X', '×', '*']).map(side).collect::<Option<_>>().map(Self) {
            Some(sequence) if Layout::grid(&sequence.sides(1)).is_ok() => Ok(Some(sequence)),
            _ => invalid!(
                "'{}' is not a grid; write one as 3x4, or a sequence of them as 2xN or NxN",
                excerpt(text)
            ),
        }
    }

    pub fn sides(&self, n: usize) -> Vec<usize> {
        self.0.iter().map(|side| side.unwrap_or(n)).collect()
    }

    /// The sides as text, with `n` in the place of N.
    pub fn written(&self, n: &str) -> Vec<String> {
        self.0.iter().map(|side| side.map_or(n.to_owned(), |side| side.to_string())).collect()
    }
}

impl Display for GridSequence {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.written("N").join("x"))
    }
}
