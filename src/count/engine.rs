//! The methods of counting, by name.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::problem::{Axis, By};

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

    /// Whether it can keep the patterns apart along this axis.
    pub(crate) fn serves(self, axis: Axis) -> bool {
        match self {
            Self::Naive => true,
            Self::Layered => !matches!(axis, Axis::Feature(By::Crossings | By::Stroke)),
            Self::Sweep => !matches!(axis, Axis::Feature(By::Turns | By::Crossings | By::Stroke)),
            Self::Strip => axis == Axis::Length,
            Self::Walk => matches!(axis, Axis::Feature(_)),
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
