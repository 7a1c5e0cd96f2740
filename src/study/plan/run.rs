//! Runs a plan.

use std::path::PathBuf;

use super::{PROCESS_BYTES, Plan};
use crate::count::Counts;
use crate::error::{Error, Result};
use crate::progress::{Progress, progress_ranges};
use crate::store::JobFolder;
use crate::study::answer::Answer;
use crate::study::job::Job;
use crate::study::run::Run;

impl Plan {
    /// Counts. Fails at once with [`Error::Refused`] if the plan has a [refusal](Plan::refusal).
    pub fn run(&self, progress: &dyn Progress) -> Result<Counts> {
        let progress_ranges = progress_ranges(progress, self.runs.iter().map(|run| run.config.cost.seconds));
        let mut answer = Answer::new(&self.question);
        for ((Run { role, config, .. }, job), progress) in
            self.runs.iter().zip(self.open_jobs()?).zip(&progress_ranges)
        {
            // Where the planned memory was only an estimate, the engine stops at this.
            let max_bytes = self.options.resources(self.memory).bytes.min(self.machine_bytes(config.engine))
                + PROCESS_BYTES;
            let counts = match job {
                Some(job) => {
                    job.run(
                        &Vec::from_iter(0..job.sweep.shards()),
                        config.cost.threads,
                        max_bytes,
                        progress,
                    )?;
                    job.merge(&())?
                }
                None => config.run(max_bytes, progress)?,
            };
            answer.add(*role, counts)?;
        }
        progress.reached(1.0);
        answer.finish()
    }

    /// The job of each configuration that has a checkpoint. Those that are new are written.
    #[doc(hidden)]
    pub fn open_jobs(&self) -> Result<Vec<Option<Job>>> {
        if let Some(refusal) = &self.refusal {
            return Err(Error::Refused(format!("cannot count {}: {refusal}", self.question.describe())));
        }
        let shard_limit = if self.options.is_for_nodes { self.options.time_limit } else { None };
        let open = |Run { config, folder, .. }: &Run| {
            let open = |folder: &PathBuf| {
                Job::open_or_create(JobFolder::at(folder), &self.question, config, shard_limit)
            };
            folder.as_ref().map(open).transpose()
        };
        self.runs.iter().map(open).collect()
    }
}
