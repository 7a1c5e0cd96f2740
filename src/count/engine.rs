//! The methods of counting, by name.

use crate::display::joined;
use serde::{Deserialize, Serialize};

use crate::names::named;
use crate::problem::{By, Question};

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
        /// Walks every pattern from one dot of each orbit, on all threads. It serves only features and conditions.
        Walk = "walk",
        /// Joins the heads of patterns to their tails. Best from about length 7, on 37 to 128 dots.
        Doubling = "doubling",
    }
}

impl Engine {
    /// Whether it can measure the question's features, and keep the patterns apart along its axes.
    pub(crate) fn serves(self, question: &Question) -> bool {
        let features = question.features();
        match self {
            Self::Naive => true,
            Self::Layered => !features.contains(&By::Crossings),
            Self::Sweep => matches!(features[..], [] | [By::KnightMoves | By::Overlaps]),
            Self::Strip => features.is_empty() && question.by().is_empty(),
            Self::Doubling => features.is_empty(),
            Self::Walk => !features.is_empty(),
        }
    }

    /// What it lacks for a question that it does not serve.
    pub(crate) fn lack(question: &Question) -> String {
        match question.features() {
            features if features.is_empty() => question.axis_names(),
            features if features.len() == 1 => features[0].to_string(),
            features => format!("{} together", joined(features, " and ")),
        }
    }
}
