//! What a table divides the patterns of one question by.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, invalid};

/// What a table divides the patterns by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum By {
    /// The first dot.
    Start,
    /// The last dot.
    End,
}

impl By {
    pub(crate) const ALL: [Self; 2] = [Self::Start, Self::End];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
        }
    }

    /// The row that a pattern is in. The empty pattern has no dot at either end.
    pub(crate) fn value_of(self, pattern: &[usize]) -> Option<u64> {
        match self {
            Self::Start => pattern.first().map(|&dot| dot as u64),
            Self::End => pattern.last().map(|&dot| dot as u64),
        }
    }

    /// Whether its values are dots.
    pub(crate) fn is_dot(self) -> bool {
        matches!(self, Self::Start | Self::End)
    }
}

/// Parses the name that it displays as, in any letter case.
impl FromStr for By {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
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
