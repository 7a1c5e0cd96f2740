//! Runs a plan: its runs, which must agree, and the further counts that classes and a share take.

use std::path::PathBuf;

use super::{PROCESS_BYTES, Plan};
use crate::count::Counts;
use crate::error::{Error, Result};
use crate::progress::{Progress, progress_ranges};
use crate::store::JobFolder;
use crate::study::job::Job;
use crate::study::run::{Run, confirm};

impl Plan {
    /// Counts. Fails at once with [`Error::Refused`] if the plan has a [refusal](Plan::refusal).
    pub fn run(&self, progress: &dyn Progress) -> Result<Counts> {
        let own_seconds = self.runs.iter().map(|run| run.config.cost.seconds).sum();
        let progress_ranges = progress_ranges(
            progress,
            [own_seconds].into_iter().chain(self.others().map(|plan| plan.cost().seconds)),
        );
        let mut counts = self.count_runs(&progress_ranges[0])?;
        if !self.terms.is_empty() {
            let provenance = std::mem::take(&mut counts.provenance);
            let mut terms = vec![(counts, 1)];
            for ((plan, weight), progress_range) in self.terms.iter().zip(&progress_ranges[1..]) {
                terms.push((plan.run(progress_range)?, *weight));
            }
            counts = Counts { provenance, ..Counts::combination(&self.question, &terms)? };
        }
        counts.baseline = match &self.baseline {
            Some(baseline) => Some(baseline.run(&progress_ranges[progress_ranges.len() - 1])?.from_zero),
            None => self.question.has_share.then(|| counts.from_zero.clone()),
        };
        self.question.problem.clear_other_lengths(&mut counts.from_zero);
        progress.reached(1.0);
        Ok(counts)
    }

    fn count_runs(&self, progress: &dyn Progress) -> Result<Counts> {
        let progress_ranges = progress_ranges(progress, self.runs.iter().map(|run| run.config.cost.seconds));
        let mut agreed: Option<Counts> = None;
        for ((Run { config, .. }, job), progress_range) in
            self.runs.iter().zip(self.open_jobs()?).zip(&progress_ranges)
        {
            // Where the planned memory was only an estimate, the engine stops at this.
            let max_bytes =
                self.options.resources(self.memory).bytes.min(self.machine_bytes(config)) + PROCESS_BYTES;
            let counts = match job {
                Some(job) => {
                    job.run(
                        &Vec::from_iter(0..job.sweep.shards()),
                        config.cost.threads,
                        max_bytes,
                        progress_range,
                    )?;
                    job.merge(&())?
                }
                None => config.run(max_bytes, progress_range)?,
            };
            match &mut agreed {
                Some(first) => confirm(first, counts)?,
                None => agreed = Some(counts),
            }
        }
        Ok(agreed.expect("a plan has a run"))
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
