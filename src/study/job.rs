//! Jobs: sweeps whose shards are kept in a folder, so that any process anywhere can run them.

use std::time::{Duration, Instant};

use fearless_simd::Level;

use crate::count::sweep::{Inconsistency, Runner, ShardMerger, Sweep};
use crate::count::{Counts, Engine, EngineConfig, Provenance};
use crate::error::{Error, Result, invalid};

use crate::display::ranges;
use crate::problem::Question;
use crate::progress::{Progress, progress_ranges, report};
use crate::store::{JobFile, JobFolder, Nodes, ShardState};

pub struct Job {
    pub folder: JobFolder,
    pub file: JobFile,
    pub question: Question,
    pub sweep: Sweep,
}

/// The shards that are not finished, by what is wrong with them.
#[derive(Default)]
pub struct JobStatus {
    pub missing: Vec<usize>,
    pub damaged: Vec<usize>,
    pub foreign: Vec<usize>,
    pub seconds_spent: f64,
    /// The share of the work that the finished shards stand for.
    pub share_done: f64,
}

impl JobStatus {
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
    /// `None` if the folder holds no job.
    pub fn open(folder: JobFolder) -> Result<Option<Self>> {
        folder.read_job()?.map(|file| Self::of(folder, file)).transpose()
    }

    /// Opens the folder's job for this question, or makes one that takes `config`.
    pub(super) fn open_or_create(
        folder: JobFolder,
        question: &Question,
        config: &EngineConfig,
        time_limit: Option<Duration>,
    ) -> Result<Self> {
        let nodes = Nodes {
            threads: config.cost.threads,
            memory_bytes: config.cost.bytes as u64,
            time_limit_seconds: time_limit.map(|limit| limit.as_secs()),
            planned_seconds: (config.cost.seconds * 1000.0).round() / 1000.0,
        };
        let file = match folder.read_job()? {
            Some(file) => file,
            None => folder.create(JobFile::new(
                question,
                &config.sweep_plan().expect("a job is a sweep").parameters,
                nodes,
            ))?,
        };
        let job = Self::of(folder, file)?;
        job.require_question(question)?;
        Ok(job)
    }

    fn of(folder: JobFolder, file: JobFile) -> Result<Self> {
        let question = file.question()?;
        Ok(Self { sweep: Sweep::new(&question, file.parameters()?)?, question, folder, file })
    }

    pub(super) fn require_question(&self, asked: &Question) -> Result<()> {
        let differences = self.file.differences(asked).join(" and ");
        if differences.is_empty() {
            return Ok(());
        }
        let folder = self.folder.path.display();
        let there = self.question.describe();
        let asked = asked.describe();
        invalid!(
            "{folder} holds a job for another question, which differs in {}; use another folder\n  \
                 there: {there}\n  asked: {asked}",
            differences
        )
    }

    /// The planned seconds of the average shard, and of the longest.
    pub fn shard_seconds(&self) -> (f64, f64) {
        let work = || (0..self.sweep.shards()).map(|shard| self.sweep.shard_work(shard));
        let seconds = self.file.nodes.planned_seconds;
        (seconds / self.sweep.shards() as f64, seconds * work().fold(0.0, f64::max) / work().sum::<f64>())
    }

    fn read_shard(&self, shard: usize) -> Result<ShardState> {
        Ok(match self.folder.read_shard(&self.file, shard)? {
            ShardState::Finished { tally, .. } if !self.sweep.could_give(shard, &tally) => {
                ShardState::Damaged
            }
            state => state,
        })
    }

    pub fn job_status(&self, progress: &dyn Progress) -> Result<JobStatus> {
        self.gather(None, progress)
    }

    /// Reads every shard, and hands the finished ones to `merger` if there is one.
    fn gather(&self, mut merger: Option<&mut ShardMerger>, progress: &dyn Progress) -> Result<JobStatus> {
        let mut job_status = JobStatus::default();
        let mut work = 0.0;
        let mut done = 0.0;
        for shard in 0..self.sweep.shards() {
            report(progress, shard as f64 / self.sweep.shards() as f64)?;
            work += self.sweep.shard_work(shard);
            match self.read_shard(shard)? {
                ShardState::Missing => job_status.missing.push(shard),
                ShardState::Damaged => job_status.damaged.push(shard),
                ShardState::Foreign => job_status.foreign.push(shard),
                ShardState::Finished { tally, seconds } => {
                    job_status.seconds_spent += seconds;
                    done += self.sweep.shard_work(shard);
                    // The merger takes shards in order, and after a gap there will be no total anyway.
                    if let Some(merger) = &mut merger
                        && done == work
                    {
                        merger.add(tally);
                    }
                }
            }
        }
        Ok(JobStatus { share_done: done / work, ..job_status })
    }

    /// Runs those of `shards` that are not finished, and returns how many it had to run.
    pub fn run(
        &self,
        shards: &[usize],
        threads: usize,
        max_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let is_finished =
            |shard| Ok::<_, Error>(matches!(self.read_shard(shard)?, ShardState::Finished { .. }));
        self.folder.remove_abandoned_files();
        let mut pending = Vec::new();
        for &shard in shards {
            if !is_finished(shard)? {
                pending.push(shard);
            }
        }
        if !pending.is_empty() {
            self.folder.prepare()?;
        }
        let mut runner = Runner::new(&self.sweep, threads, Level::new(), max_bytes);
        let progress_ranges =
            progress_ranges(progress, pending.iter().map(|&shard| self.sweep.shard_work(shard)));
        for (&shard, progress_range) in pending.iter().zip(&progress_ranges) {
            // Another process may have done it in the meantime.
            if !is_finished(shard)? {
                let started = Instant::now();
                let tally = runner.run(shard, progress_range)?;
                self.folder.write_shard(&self.file, shard, &tally, started.elapsed().as_secs_f64())?;
            }
        }
        Ok(pending.len())
    }

    /// Audits the shards, and gives the counts only if they are all there and all agree.
    pub fn merge(&self, progress: &dyn Progress) -> Result<Counts> {
        let mut merger = ShardMerger::new(&self.sweep);
        let job_status = self.gather(Some(&mut merger), progress)?;
        let finish = format!("run the job in {} again", self.folder.path.display());
        if !job_status.pending().is_empty() {
            let findings = job_status.findings().join("\n  ");
            return Err(Error::CheckFailed(format!(
                "the job is incomplete, so there is no total\n  {findings}\nTo compute these, {}",
                finish
            )));
        }
        let counts = merger.finish().map_err(|Inconsistency { finding, suspects }| {
            let shards = ranges(&suspects);
            let file = self.folder.shard_path(suspects[0]);
            let redo = format!("To redo them, remove their files, such as {}", file.display());
            let suspects = format!("shards that may be at fault: {shards}");
            Error::CheckFailed(format!(
                "{finding}, so there is no total\n  {suspects}\n{redo}, and {}",
                finish
            ))
        })?;
        let settings = self.sweep.parameters.settings(self.sweep.has_check_modulus());
        Ok(Counts {
            provenance: vec![Provenance {
                engine: Engine::Sweep.name(),
                settings,
                seconds: job_status.seconds_spent,
            }],
            ..counts
        })
    }
}
