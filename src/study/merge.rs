//! The merge of a job as a task of its own, which must keep to a little memory and time.

use std::time::Duration;

use super::answer::confirm;
use super::job::Job;
use super::run::Role;
use super::{Options, Plan};
use crate::count::Counts;
use crate::error::Result;
use crate::problem::By;
use crate::progress::Progress;

/// What a merge may spend on counts of its own, on one thread.
pub const MERGE_BYTES: u64 = 32 << 20;
const MERGE_TIME: Duration = Duration::from_secs(60);

/// The counts of a finished job, and whether a check that `count` would make was left out as too large.
pub fn merge(job: &Job, progress: &dyn Progress) -> Result<(Counts, bool)> {
    let question = &job.question;
    let mut counts = job.merge(progress)?;
    let options = Options::default().threads(1).memory(MERGE_BYTES);
    if question.problem.constraints().up_to_symmetry {
        // A plan adds the small counts that turn patterns into classes.
        let options = Options { checks_the_sum: false, ..options.clone() }
            .checkpoint(&job.folder.path)
            .time_limit(None);
        counts = Plan::of(question, &options)?.run(progress)?;
    }
    if question.sums_to_a_plain_count() {
        let plain = Plan::of(&question.problem.by(By::Length), &options.time_limit(Some(MERGE_TIME)))?;
        if plain.refusal().is_some() {
            return Ok((counts, true));
        }
        confirm(&mut counts, Role::SumCheck, plain.run(progress)?)?;
    }
    Ok((counts, false))
}
