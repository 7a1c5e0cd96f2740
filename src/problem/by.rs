//! What a table divides the patterns of one question by.

use std::str::FromStr;

use crate::error::Error;
use crate::names::named;

named! {
    /// What a table divides the patterns by: their length, a dot, or a *feature* of the line that they draw.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum By {
        /// The number of dots.
        Length = "length",
        /// The first dot.
        Start = "start",
        /// The last dot.
        End = "end",
        /// The steps that have exactly two offsets other than zero, 1 and 2 in size.
        KnightMoves = "knight-moves",
        /// The dots that steps pass exactly over, each time, under any rule.
        Overlaps = "overlaps",
        /// The pairs of consecutive steps that differ in direction, reversals included.
        Turns = "turns",
        /// The pairs of steps that cross at one point, strictly inside both.
        Crossings = "crossings",
        /// The whole part of the Euclidean length of the line.
        Stroke = "stroke",
    }
}

impl By {
    /// Whether it is the start or the end.
    pub fn is_dot(self) -> bool {
        matches!(self, Self::Start | Self::End)
    }

    /// Whether it is neither the length nor a dot.
    pub fn is_feature(self) -> bool {
        self != Self::Length && !self.is_dot()
    }
}

/// Parses the name that it displays as, in any letter case.
impl FromStr for By {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let names = Self::ALL.map(Self::name).join(", ");
        Self::named(text)
            .ok_or_else(|| Error::Invalid(format!("no table is by '{text}'; use one of {names}")))
    }
}
