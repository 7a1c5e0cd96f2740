//! The methods of counting, by name.

use serde::{Deserialize, Serialize};

use crate::names::named;
use crate::problem::{Axis, By};

named! {
    /// A method of counting. All give the same counts.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Engine {
        /// Walks every pattern. It is the oracle for the others, and is never chosen by itself.
        Naive = "naive",
        /// Keeps the visited sets of one size at a time. Best for very short patterns, and under sparse rules.
        Layered = "layered",
        /// Visits all sets in counting order. Best for all lengths on up to about 36 dots.
        Sweep = "sweep",
        /// Counts one or two rows in polynomial time.
        Strip = "strip",
        /// Walks every pattern from one dot of each orbit, on all threads. It serves only features.
        Walk = "walk",
        /// Joins the heads of patterns to their tails. Best from about length 7, on 37 to 128 dots.
        Doubling = "doubling",
    }
}

impl Engine {
    /// Whether it can keep the patterns apart along this axis.
    pub(crate) fn serves(self, axis: Axis) -> bool {
        match self {
            Self::Naive => true,
            Self::Layered => !matches!(axis, Axis::Feature(By::Crossings | By::Stroke)),
            Self::Sweep => !matches!(axis, Axis::Feature(By::Turns | By::Crossings | By::Stroke)),
            Self::Strip => axis == Axis::Length,
            Self::Doubling => axis.feature().is_none(),
            Self::Walk => matches!(axis, Axis::Feature(_)),
        }
    }
}
