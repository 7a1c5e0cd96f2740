//! The rules. Each says, from a step's offset alone, what the dots on the way mean for it.

use std::str::FromStr;

use crate::error::Error;
use crate::names::named;
use Passage::{Closed, IfEmpty, IfVisited, Open};

named! {
    /// When a step from one dot to another is legal. Its *blockers* are the dots exactly between them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Rule {
        /// Every blocker is already visited: Android's rule, on any grid.
        #[default]
        Gcd = "gcd",
        /// As [`Rule::Gcd`], but only rows, columns and 45° diagonals have blockers.
        LineageOs = "lineageos",
        /// The step has no blockers.
        NeverSkip = "never-skip",
        /// Every step is legal.
        AlwaysSkip = "always-skip",
        /// The step goes to a neighbouring dot.
        King = "king",
        /// The step runs along a row, column or 45° diagonal, and every blocker is visited.
        Queen = "queen",
        /// The step runs along a row or column, and every blocker is visited.
        Rook = "rook",
    }
}

/// What a rule makes of the dots on a step's way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passage {
    /// The step is never legal.
    Closed,
    /// The step is legal only if there are none.
    IfEmpty,
    /// The step is legal once they are all visited.
    IfVisited,
    /// They do not matter.
    Open,
}

/// What constraints ask of every step, besides the rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepLimits {
    pub max_step: Option<u64>,
    /// Whether it must not pass over a dot.
    pub no_overlaps: bool,
}

impl Rule {
    /// Every rule. A later release may have more.
    pub fn all() -> &'static [Self] {
        &Self::ALL
    }

    /// Whether the rule asks where a dot is, which a free point cannot answer.
    pub(crate) fn needs_places(self) -> bool {
        matches!(self, Self::King | Self::Queen | Self::Rook)
    }

    pub(super) fn passage(self, offset: &[i64], limits: StepLimits) -> Passage {
        let reach = offset.iter().map(|x| x.unsigned_abs()).max().unwrap_or(0);
        let straight = || offset.iter().all(|x| *x == 0 || x.unsigned_abs() == reach);
        let passage = match self {
            _ if limits.max_step.is_some_and(|limit| reach > limit) => Closed,
            Self::Gcd => IfVisited,
            Self::LineageOs | Self::Queen if straight() => IfVisited,
            Self::LineageOs | Self::AlwaysSkip => Open,
            Self::NeverSkip => IfEmpty,
            Self::King if reach == 1 => Open,
            Self::Rook if offset.iter().filter(|x| **x != 0).count() == 1 => IfVisited,
            Self::King | Self::Queen | Self::Rook => Closed,
        };
        if limits.no_overlaps && passage != Closed { IfEmpty } else { passage }
    }
}

/// Parses the name that a rule displays as, in any letter case.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let names = Self::ALL.map(Self::name).join(", ");
        Self::named(text).ok_or_else(|| Error::Invalid(format!("'{text}' is not a rule; use one of {names}")))
    }
}
