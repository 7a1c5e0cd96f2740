//! The merge of a job as a task of its own, which must keep to a little memory and time.

use std::time::Duration;

use super::answer::Answer;
use super::job::Job;
use super::{Options, Plan};
use crate::count::{Counts, Role};
use crate::error::Result;
use crate::problem::By;
use crate::progress::{Progress, progress_ranges};

/// What a merge may spend on counts of its own, on one thread.
pub const MERGE_BYTES: u64 = 32 << 20;
const MERGE_TIME: Duration = Duration::from_secs(60);

/// The counts of a finished job, and whether a check that `count` would make was left out as too large.
pub fn merge(job: &Job, progress: &dyn Progress) -> Result<(Counts, bool)> {
    let mut answer = Answer::new(&job.question);
    let ranges = progress_ranges(progress, job.counts.iter().map(|count| count.numbers.len() as f64));
    for (count, progress) in job.counts.iter().zip(&ranges) {
        answer.add(count.role, job.merge_count(count, progress)?)?;
    }
    let lacks_a_check = job.file.is_one_count() && !add_small_counts(job, &mut answer)?;
    Ok((answer.finish()?, lacks_a_check))
}

/// Before version 5 a job held only its first count. This adds the check of a table's sum, and the other terms for
/// classes. Returns whether there was room for the check.
fn add_small_counts(job: &Job, answer: &mut Answer) -> Result<bool> {
    let options = Options::default().threads(1).memory(MERGE_BYTES).time_limit(Some(MERGE_TIME));
    let first = &job.config().question;
    let mut is_checked = true;
    if first.sums_to_a_plain_count() {
        let plain = Plan::of(&first.problem.by(By::Length), &options)?;
        is_checked = plain.refusal().is_none();
        if is_checked {
            answer.add(Role::SumCheck, plain.run(&())?)?;
        }
    }
    for (fixed, symmetries) in job.question.problem.fixed_patterns() {
        let plan = Plan::of(&first.about(fixed), &options.clone().time_limit(None))?;
        answer.add(Role::Term(symmetries), plan.run(&())?)?;
    }
    Ok(is_checked)
}
