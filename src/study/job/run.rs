//! Runs a job's shards, and stores each as it is finished.

use std::mem;
use std::sync::Mutex;
use std::time::Instant;

use itertools::Itertools;

use super::{Job, JobCount};
use crate::count::{EnginePlan, Resources, Worklist};
use crate::error::{Result, invalid};
use crate::progress::{Progress, progress_ranges};
use crate::store::ShardState;
use crate::study::options::Options;

/// A task is given no more than it needs, so it may take all that is free but this.
const RESERVED_BYTES: f64 = 4.0 * 1024.0 * 1024.0;

impl Job {
    /// Runs those of `shards` that are not finished, and returns how many it had to run. Of the options, it takes the
    /// threads and the memory.
    pub fn run(&self, shards: &[usize], options: &Options, progress: &dyn Progress) -> Result<usize> {
        if let Some(beyond) = shards.iter().find(|&&shard| shard >= self.shards()) {
            invalid!("there is no shard {beyond}; this job's shards are 0 to {}", self.shards() - 1);
        }
        let mut shards = shards.to_vec();
        shards.sort_unstable();
        shards.dedup();
        let memory = options.get_machine().1;
        let allowed_bytes = options.memory.map_or(f64::INFINITY, |bytes| bytes as f64);
        let mut pending = vec![];
        for count in &self.counts {
            pending.push(
                self.unfinished(count, shards.iter().copied().filter(|shard| count.numbers.contains(shard)))?,
            );
        }
        let seconds = |(count, pending): (&JobCount, &Vec<usize>)| {
            count.time.seconds * pending.len() as f64 / count.numbers.len() as f64
        };
        let ranges = progress_ranges(progress, self.counts.iter().zip(&pending).map(seconds));
        for ((count, pending), progress) in self.counts.iter().zip(&pending).zip(&ranges) {
            if !pending.is_empty() {
                let addresses = count.config.engine.address_share() * memory.address_space;
                let bytes = allowed_bytes.min(memory.free.min(addresses) - RESERVED_BYTES).max(0.0);
                let resources = Resources { bytes, seconds: f64::INFINITY, ..options.resources(memory) };
                self.run_count(
                    count,
                    &EnginePlan::resumed(&count.config, &resources)?,
                    pending,
                    bytes,
                    progress,
                )?;
            }
        }
        Ok(pending.iter().map(Vec::len).sum())
    }

    /// Those of `shards` that are still to be run.
    pub(crate) fn unfinished(
        &self,
        count: &JobCount,
        shards: impl Iterator<Item = usize>,
    ) -> Result<Vec<usize>> {
        let mut unfinished = vec![];
        for shard in shards {
            if !matches!(self.read_shard(count, shard)?, ShardState::Finished { .. }) {
                unfinished.push(shard);
            }
        }
        Ok(unfinished)
    }

    /// Runs the `pending` shards of one count, which ascend, by a plan for its configuration.
    pub(crate) fn run_count(
        &self,
        count: &JobCount,
        plan: &EnginePlan,
        pending: &[usize],
        max_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<()> {
        if pending.is_empty() {
            return Ok(());
        }
        self.folder.remove_abandoned_files();
        self.folder.prepare()?;
        let first = count.numbers.start;
        // Shards may run side by side, so each is given the time since the last one was finished.
        let last_finished = Mutex::new(Instant::now());
        let keep = |shard: usize, result| {
            let since =
                mem::replace(&mut *last_finished.lock().expect("it holds only a time"), Instant::now());
            self.folder.write_shard(&self.file, first + shard, result, since.elapsed().as_secs_f64())
        };
        let is_finished =
            |shard: usize| matches!(self.read_shard(count, first + shard), Ok(ShardState::Finished { .. }));
        let shards = &pending.iter().map(|shard| shard - first).collect_vec();
        plan.run_shards(Worklist { shards, max_bytes, progress, is_finished: &is_finished, keep: &keep })
    }
}
