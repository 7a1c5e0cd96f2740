//! The methods of counting, by name.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::problem::By;

/// A method of counting. All give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Walks every pattern. It is the oracle for the others, and is never chosen by itself.
    Naive,
    /// Keeps the visited sets of one size at a time. Best for short patterns on large grids.
    Layered,
    /// Visits all sets in counting order. Best for all lengths on up to about 36 dots.
    Sweep,
    /// Counts one or two rows in polynomial time.
    Strip,
    /// Walks every pattern from one dot of each orbit, on all threads. It serves only features.
    Walk,
}

impl Engine {
    pub(crate) const ALL: [Self; 5] = [Self::Naive, Self::Layered, Self::Sweep, Self::Strip, Self::Walk];

    /// Whether it can give this table, or with `None`, counts by length.
    pub(crate) fn serves(self, by: Option<By>) -> bool {
        match self {
            Self::Naive => true,
            Self::Layered => !matches!(by, Some(By::Crossings | By::Stroke)),
            Self::Sweep => !matches!(by, Some(By::Turns | By::Crossings | By::Stroke)),
            Self::Strip => by.is_none(),
            Self::Walk => by.is_some_and(|by| !by.is_dot()),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Naive => "naive",
            Self::Layered => "layered",
            Self::Sweep => "sweep",
            Self::Strip => "strip",
            Self::Walk => "walk",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
