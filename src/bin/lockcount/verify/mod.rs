//! Checks counts by computing them again: published ones, records, and a user's own.

pub mod claims;
mod diagnosis;
mod judge;
mod other_rules;
mod published;
pub mod readers;
mod records;

use std::collections::BTreeSet;

use lockcount::{Counts, Options, Plan, Problem, Progress, Question, Result};
use num_bigint::BigUint;
use strum::Display;

use crate::records::Results;
use crate::refusal::advice::obstacle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    #[strum(to_string = "ok")]
    Match,
    /// It equals a recorded count, and was not recomputed.
    #[strum(to_string = "ok")]
    MatchesRecord,
    Recomputed,
    #[strum(to_string = "checked in part")]
    CheckedInPart,
    Mismatch,
    Rounded,
    Damaged,
    Skipped,
    /// A row or other text that is not understood, and may hide a count.
    Unread,
    /// A row that claims no exact count, or text that is harmless.
    Ignored,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Mismatch | Self::Rounded | Self::Damaged)
    }
}

/// The outcome of one check.
pub struct Finding {
    pub verdict: Verdict,
    /// The line or the file that was checked.
    pub place: String,
    pub question: String,
    pub detail: String,
}

fn total(counts: &[BigUint], problem: &Problem) -> BigUint {
    problem.lengths().map(|length| &counts[length]).sum()
}

/// What a check may use.
pub struct Verifier<'a> {
    pub options: &'a Options,
    /// The user's own records, for what is too large to recompute.
    pub results: Option<&'a Results>,
}

impl Verifier<'_> {
    /// Counts from length 0 to the longest of `lengths` that fits the limits, if one does. If the longest
    /// of all does not fit, it also says why.
    fn count_longest(
        &self,
        question: &Question,
        lengths: BTreeSet<usize>,
        progress: &dyn Progress,
    ) -> Result<(Option<Counts>, Option<String>)> {
        let lengths = Vec::from_iter(lengths);
        let mut best = None;
        let mut too_large = None;
        // The longest length is tried first, since it nearly always fits. After that the search halves.
        let mut fitting = 0;
        let mut unfit = lengths.len();
        let mut next = lengths.len() - 1;
        while fitting < unfit {
            let plan = Plan::of(&question.with_lengths(0, lengths[next]), self.options)?;
            match obstacle(&plan) {
                None => (best, fitting) = (Some(plan), next + 1),
                Some(why) => (too_large, unfit) = (Some(format!("too large: {}", why)), next),
            }
            next = fitting.midpoint(unfit);
        }
        Ok((best.map(|plan| plan.run(progress)).transpose()?, too_large))
    }
}
