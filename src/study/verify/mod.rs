//! Checks counts by computing them again: published ones, records, and a user's own.

mod claims;
mod doctor;
mod published;
mod records;

use std::collections::BTreeSet;

use num_bigint::BigUint;

use crate::count::Counts;
use crate::error::Result;
use crate::message::{Message, message};
use crate::problem::{Problem, Question};
use crate::progress::Progress;
use crate::store::Results;
use crate::study::{Options, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Match,
    /// It equals a recorded count, and was not recomputed.
    MatchesRecord,
    Recomputed,
    CheckedInPart,
    Mismatch,
    Rounded,
    Damaged,
    Skipped,
    /// A row that is not understood, and may hide a count.
    Unread,
    /// A row that claims nothing.
    Ignored,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Match | Self::MatchesRecord => "ok",
            Self::Recomputed => "recomputed",
            Self::CheckedInPart => "checked in part",
            Self::Mismatch => "mismatch",
            Self::Rounded => "rounded",
            Self::Damaged => "damaged",
            Self::Skipped => "skipped",
            Self::Unread => "unread",
            Self::Ignored => "ignored",
        }
    }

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
    pub detail: Message,
}

fn total(counts: &[BigUint], problem: &Problem) -> BigUint {
    problem.lengths().map(|length| &counts[length]).sum()
}

/// The plan for a question, or why it is beyond the limits.
fn accepted(question: &Question, options: &Options) -> Result<Result<Plan, Message>> {
    let plan = Plan::of(question, options)?;
    Ok(plan.obstacle().map_or(Ok(plan), |why| Err(message!("too large: {}", why))))
}

/// The means of checking.
pub struct Verifier<'a> {
    pub options: &'a Options,
    /// The user's own records, for what is too large to recompute.
    pub results: Option<&'a Results>,
}

impl Verifier<'_> {
    /// The counts from length 0 to the longest of `lengths` that fits the limits, and why the longest
    /// of all does not fit, if it does not.
    fn count_longest(
        &self,
        question: &Question,
        lengths: BTreeSet<usize>,
        progress: &dyn Progress,
    ) -> Result<(Option<Counts>, Option<Message>)> {
        let lengths = Vec::from_iter(lengths);
        let (mut best, mut too_large) = (None, None);
        let (mut fitting, mut unfit, mut next) = (0, lengths.len(), lengths.len() - 1);
        while fitting < unfit {
            match accepted(&question.with_lengths(0, lengths[next]), self.options)? {
                Ok(plan) => (best, fitting) = (Some(plan), next + 1),
                Err(why) => (too_large, unfit) = (Some(why), next),
            }
            next = fitting.midpoint(unfit);
        }
        Ok((best.map(|plan| plan.count(progress)).transpose()?, too_large))
    }
}
