//! Checks counts by computing them again: published ones, records, and a user's own.

mod claims;
mod published;
mod records;

use num_bigint::BigUint;

pub use claims::check_claims;
pub use published::check_published;
pub use records::{check_record_file, check_records};

use crate::count::{Options, Plan};
use crate::error::Result;
use crate::problem::Problem;
use crate::progress::{Progress, stretches};
use crate::units::{bytes, duration};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Match,
    Recomputed,
    CheckedInPart,
    Mismatch,
    Rounded,
    Damaged,
    Skipped,
    /// A row that claims nothing.
    Ignored,
}

impl Verdict {
    pub const ALL: [Self; 8] = [
        Self::Match,
        Self::Recomputed,
        Self::CheckedInPart,
        Self::Mismatch,
        Self::Rounded,
        Self::Damaged,
        Self::Skipped,
        Self::Ignored,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Match => "ok",
            Self::Recomputed => "recomputed",
            Self::CheckedInPart => "checked in part",
            Self::Mismatch => "mismatch",
            Self::Rounded => "rounded",
            Self::Damaged => "damaged",
            Self::Skipped => "skipped",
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
    pub detail: String,
}

/// The counts of a question from length 0, or why they were not computed.
type Outcome = Result<Vec<BigUint>, String>;

fn total(counts: &[BigUint], problem: &Problem) -> BigUint {
    problem.lengths().map(|length| &counts[length]).sum()
}

/// The plan for a question, or why it is beyond the limits.
fn accepted(problem: &Problem, options: &Options) -> Result<Result<Plan, String>> {
    let plan = Plan::new(problem, options)?;
    let cost =
        || format!("too large: planned at {} and {}", duration(plan.seconds()), bytes(plan.table_bytes()));
    Ok(if plan.obstacle().is_some() { Err(cost()) } else { Ok(plan) })
}

/// Counts each question that fits the limits. Those that differ only in their lengths share a count.
fn recount(problems: &[&Problem], options: &Options, progress: &dyn Progress) -> Result<Vec<Outcome>> {
    let mut longest_first: Vec<usize> = (0..problems.len()).collect();
    longest_first.sort_by_key(|&nth| std::cmp::Reverse(problems[nth].max_length()));
    let (mut plans, mut plan_of): (Vec<Plan>, _) = (Vec::new(), vec![Ok(0); problems.len()]);
    for nth in longest_first {
        plan_of[nth] =
            match plans.iter().position(|plan| plan.problem().differs_only_in_lengths(problems[nth])) {
                Some(shared) => Ok(shared),
                None => accepted(problems[nth], options)?.map(|plan| {
                    plans.push(plan);
                    plans.len() - 1
                }),
            };
    }
    let stretches = stretches(progress, plans.iter().map(Plan::seconds));
    let counts =
        plans.iter().zip(&stretches).map(|(plan, stretch)| plan.run(stretch)).collect::<Result<Vec<_>>>()?;
    Ok(plan_of.into_iter().map(|plan| plan.map(|plan| counts[plan].all_lengths().to_vec())).collect())
}
