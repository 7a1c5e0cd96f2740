//! What a table divides the patterns of one question by.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, invalid};

/// What a table divides the patterns by: a dot, or a *feature* of the line that they draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum By {
    /// The first dot.
    Start,
    /// The last dot.
    End,
    /// The steps that have exactly two offsets other than zero, 1 and 2 in size.
    KnightMoves,
    /// The dots that steps pass exactly over, each time, under any rule.
    Overlaps,
    /// The pairs of consecutive steps that differ in direction, reversals included.
    Turns,
    /// The pairs of steps that cross at one point, strictly inside both.
    Crossings,
    /// The whole part of the Euclidean length of the line.
    Stroke,
}

impl By {
    pub(crate) const ALL: [Self; 7] = [
        Self::Start,
        Self::End,
        Self::KnightMoves,
        Self::Overlaps,
        Self::Turns,
        Self::Crossings,
        Self::Stroke,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
            Self::KnightMoves => "knight-moves",
            Self::Overlaps => "overlaps",
            Self::Turns => "turns",
            Self::Crossings => "crossings",
            Self::Stroke => "stroke",
        }
    }
}

/// Parses the name that it displays as, in any letter case.
impl FromStr for By {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase().replace(['_', ' '], "-");
        match Self::ALL.into_iter().find(|by| by.name() == name) {
            Some(by) => Ok(by),
            None => invalid!("no table is by '{text}'; use one of {}", Self::ALL.map(Self::name).join(", ")),
        }
    }
}

impl fmt::Display for By {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
