//! Reads a job's shards: which are finished, and what they add up to.

use std::iter;

use itertools::Itertools;

use super::{Job, JobCount};
use crate::count::{Counts, Inconsistency};
use crate::display::ranges;
use crate::error::{Error, Result};
use crate::progress::{Progress, report};
use crate::store::ShardState;
use ShardState::{Damaged, Finished, Foreign, Missing};

/// How far a [`Job`] has come.
#[derive(Clone, Debug, Default)]
pub struct JobStatus {
    /// The shards that have no file.
    pub missing: Vec<usize>,
    /// Those whose file cannot be right.
    pub damaged: Vec<usize>,
    /// Those whose file is whole, but belongs to another job or shard.
    pub foreign: Vec<usize>,
    /// The time that the finished shards took.
    pub seconds_spent: f64,
    /// The share of the work that the finished shards stand for.
    pub share_done: f64,
    /// For each count, the share of its work that is left.
    pub(crate) shares_left: Vec<f64>,
}

impl JobStatus {
    /// All shards that are still to be run, ascending.
    pub fn pending(&self) -> Vec<usize> {
        let mut pending = [&self.missing[..], &self.damaged, &self.foreign].concat();
        pending.sort_unstable();
        pending
    }

    /// A line for each kind of unfinished shard that there is.
    pub fn findings(&self) -> Vec<String> {
        let kinds = [("missing", &self.missing), ("damaged", &self.damaged), ("foreign", &self.foreign)];
        let present = kinds.into_iter().filter(|(_, shards)| !shards.is_empty());
        present.map(|(kind, shards)| format!("{kind} shards: {}", ranges(shards))).collect()
    }
}

impl Job {
    pub(super) fn read_shard(&self, count: &JobCount, shard: usize) -> Result<ShardState> {
        Ok(match self.folder.read_shard(&self.file, shard)? {
            Finished { result, .. } if !count.shards.could_give(shard - count.numbers.start, &result) => {
                Damaged
            }
            state => state,
        })
    }

    /// Reads every shard.
    pub fn status(&self, progress: &dyn Progress) -> Result<JobStatus> {
        let mut status = JobStatus::default();
        let mut planned_seconds = 0.0;
        let mut seconds_done = 0.0;
        for count in &self.counts {
            let mut share_left = 0.0;
            // A count that was planned at no time at all still has a share.
            let seconds = count.time.seconds.max(1e-6);
            for (shard, share) in count.numbers.clone().zip(count.shares()) {
                report(progress, shard as f64 / self.shards() as f64)?;
                planned_seconds += seconds * share;
                let unfinished = match self.read_shard(count, shard)? {
                    Missing => &mut status.missing,
                    Damaged => &mut status.damaged,
                    Foreign => &mut status.foreign,
                    Finished { seconds: spent, .. } => {
                        status.seconds_spent += spent;
                        seconds_done += seconds * share;
                        continue;
                    }
                };
                unfinished.push(shard);
                share_left += share;
            }
            status.shares_left.push(share_left);
        }
        Ok(JobStatus { share_done: seconds_done / planned_seconds, ..status })
    }

    /// Audits the shards of one count, and gives its counts only if they are all there and all agree.
    pub(crate) fn merge_count(&self, count: &JobCount, progress: &dyn Progress) -> Result<Counts> {
        let mut numbers = count.numbers.clone();
        let mut seconds_spent = 0.0;
        let mut failure = None;
        let mut read = |shard: usize| {
            report(progress, (shard - count.numbers.start) as f64 / count.numbers.len() as f64)?;
            let Finished { result, seconds } = self.read_shard(count, shard)? else {
                return Err(self.incomplete(&self.status(&())?));
            };
            seconds_spent += seconds;
            Ok(result)
        };
        let results = iter::from_fn(|| read(numbers.next()?).map_err(|cause| failure = Some(cause)).ok());
        let merged = count.shards.merge(&mut results.fuse());
        if let Some(cause) = failure {
            return Err(cause);
        }
        let counts = merged.map_err(|inconsistency| self.inconsistent(count, inconsistency))?;
        Ok(Counts { provenance: vec![count.config.provenance(seconds_spent)], ..counts })
    }

    fn incomplete(&self, status: &JobStatus) -> Error {
        Error::CheckFailed(format!(
            "the job is incomplete, so there is no total\n  {}\nTo compute these, run the job in {} again",
            status.findings().join("\n  "),
            self.folder.path.display()
        ))
    }

    fn inconsistent(&self, count: &JobCount, Inconsistency { finding, suspects }: Inconsistency) -> Error {
        let suspects = suspects.iter().map(|shard| count.numbers.start + shard).collect_vec();
        Error::CheckFailed(format!(
            "{finding}, so there is no total\n  shards that may be at fault: {}\n\
             To redo them, remove their files, such as {}, and run the job in {} again",
            ranges(&suspects),
            self.folder.shard_path(suspects.first().copied().unwrap_or_default()).display(),
            self.folder.path.display()
        ))
    }
}
