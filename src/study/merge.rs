//! The merge of a job as a task of its own, which must keep to a little memory and time.

use std::time::Duration;

use super::answer::Answer;
use super::job::{Job, MERGE_BYTES};
use super::{Options, Plan};
use crate::count::{Counts, Role};
use crate::error::Result;
use crate::progress::{Progress, progress_ranges};

const MERGE_TIME: Duration = Duration::from_secs(60);

impl Job {
    /// Audits the shards, and gives the counts only if they are all there and all agree.
    pub fn merge(&self, progress: &dyn Progress) -> Result<Counts> {
        let mut answer = Answer::new(&self.question);
        let ranges = progress_ranges(progress, self.counts.iter().map(|count| count.numbers.len() as f64));
        for (count, progress) in self.counts.iter().zip(&ranges) {
            answer.add(count.role, self.merge_count(count, progress)?)?;
        }
        // Before version 5 a job held only its first count, and left the small ones to its merge.
        if self.file.is_one_count() {
            if let Some(plain) = self.late_sum_check()?.filter(|plain| plain.refusal().is_none()) {
                answer.add(Role::SumCheck, plain.run(&())?)?;
            }
            for (fixed, symmetries) in self.question.problem.fixed_patterns() {
                let plan = Plan::of(&self.question.about(fixed), &small_options().time_limit(None))?;
                answer.add(Role::Term(symmetries), plan.run(&())?)?;
            }
        }
        answer.finish()
    }

    /// Whether a merge leaves out the check of a table's sum as too large. That happens only to a job of version 0.2 or earlier.
    pub fn lacks_sum_check(&self) -> Result<bool> {
        Ok(self.late_sum_check()?.is_some_and(|plain| plain.refusal().is_some()))
    }

    fn late_sum_check(&self) -> Result<Option<Plan>> {
        let first = &self.config().question;
        let is_needed = self.file.is_one_count() && first.sums_to_a_plain_count();
        is_needed.then(|| Plan::new(&first.problem, &small_options())).transpose()
    }
}

fn small_options() -> Options {
    Options::default().threads(1).memory(MERGE_BYTES).time_limit(Some(MERGE_TIME))
}
