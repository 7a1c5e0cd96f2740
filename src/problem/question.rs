//! What is asked of a count or an estimate: a problem, and what its patterns are told apart by.

use std::fmt;

use super::{By, Problem};

/// What tells the rows of a table apart. The engines keep lengths apart on every axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    Length,
    Start,
    End,
    Feature(By),
}

impl From<By> for Axis {
    fn from(by: By) -> Self {
        match by {
            By::Start => Self::Start,
            By::End => Self::End,
            feature => Self::Feature(feature),
        }
    }
}

impl Axis {
    /// The axis as the public API names it. A count by length has no such name.
    pub fn by(self) -> Option<By> {
        match self {
            Self::Length => None,
            Self::Start => Some(By::Start),
            Self::End => Some(By::End),
            Self::Feature(feature) => Some(feature),
        }
    }

    pub fn feature(self) -> Option<By> {
        if let Self::Feature(feature) = self { Some(feature) } else { None }
    }

    /// Whether its values are dots.
    pub fn is_dot(self) -> bool {
        matches!(self, Self::Start | Self::End)
    }

    pub fn name(self) -> &'static str {
        self.by().map_or("length", By::name)
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A problem with its axis. Plans, engines, jobs and sheets all start from one.
#[derive(Clone, Debug)]
pub struct Question {
    pub problem: Problem,
    pub axis: Axis,
    /// How many values of a feature share a row, which is named by the least of them.
    pub bin: u64,
}

impl Problem {
    /// The question that asks for this problem's patterns along `axis`.
    pub(crate) fn by(&self, axis: Axis) -> Question {
        Question { problem: self.clone(), axis, bin: 1 }
    }
}

impl Question {
    /// The same question for other lengths.
    pub fn with_lengths(&self, min_length: usize, max_length: usize) -> Self {
        Self { problem: self.problem.with_lengths(min_length, max_length), ..*self }
    }

    /// The least value of the bin that a feature's value is in.
    pub fn bin_of(&self, value: u64) -> u64 {
        value - value % self.bin
    }

    /// The whole question in one line, such as `3x3, rule gcd, lengths 4 to 9, by turns`.
    pub fn describe(&self) -> String {
        match self.axis {
            Axis::Length => self.problem.describe(),
            axis => format!("{}, by {axis}", self.problem.describe()),
        }
    }
}
