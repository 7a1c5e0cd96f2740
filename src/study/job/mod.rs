//! Jobs: the counts of a plan, whose shards are kept in a folder, so that any process anywhere can run them.

mod run;
mod status;

use std::ops::Range;

pub use status::JobStatus;

use crate::count::{EngineConfig, MAX_SHARDS, Role, Shards};
use crate::error::{Result, invalid};
use crate::problem::Question;
use crate::store::{JobFile, JobFolder, PlannedTime};

pub struct Job {
    pub folder: JobFolder,
    pub file: JobFile,
    pub question: Question,
    /// Each term is followed by its checks.
    pub(super) counts: Vec<JobCount>,
}

/// One of the counts of a job.
pub struct JobCount {
    pub role: Role,
    pub config: EngineConfig,
    shards: Box<dyn Shards>,
    /// The numbers that its shards have in the job.
    pub numbers: Range<usize>,
    time: PlannedTime,
}

/// What a scheduler should know of a job's shards. The times are as planned, on the job's threads.
pub struct TaskSize {
    /// The work that a process does once, however many shards it runs.
    pub setup_seconds: f64,
    pub mean_shard_seconds: f64,
    pub longest_shard_seconds: f64,
    /// About the memory that a merge takes for the shards' results.
    pub merge_bytes: u64,
}

impl JobCount {
    /// The work of each of its shards, as a share of the count's.
    fn shares(&self) -> impl Iterator<Item = f64> {
        let work = || (0..self.numbers.len()).map(|shard| self.shards.work(shard));
        let total: f64 = work().sum();
        work().map(move |work| work / total)
    }
}

impl Job {
    /// `None` if the folder holds no job.
    pub fn open(folder: JobFolder) -> Result<Option<Self>> {
        let Some(file) = folder.read_job()? else { return Ok(None) };
        let mut counts = Vec::<JobCount>::new();
        for (nth, (role, config)) in file.counts()?.into_iter().enumerate() {
            let shards = config.shards()?;
            let first = counts.last().map_or(0, |count| count.numbers.end);
            let numbers = first..first + shards.count();
            if numbers.end > MAX_SHARDS {
                invalid!("{} has more than {MAX_SHARDS} shards; make the job anew", folder.path.display());
            }
            let of_all = PlannedTime { seconds: file.nodes.planned_seconds, setup_seconds: 0.0 };
            let time = file.nodes.counts.get(nth).copied().unwrap_or(of_all);
            counts.push(JobCount { role, config, shards, numbers, time });
        }
        if !matches!(counts[0].role, Role::Term(_)) {
            invalid!("the job in {} does not begin with a term; make it anew", folder.path.display());
        }
        Ok(Some(Self { question: file.question()?, folder, file, counts }))
    }

    pub fn shards(&self) -> usize {
        self.counts.last().map_or(0, |count| count.numbers.end)
    }

    /// The configuration of the first count.
    pub fn config(&self) -> &EngineConfig {
        &self.counts[0].config
    }

    /// The configuration that checks the first.
    pub fn second_config(&self) -> Option<&EngineConfig> {
        self.counts.iter().find(|count| count.role == Role::DoubleCheck).map(|count| &count.config)
    }

    pub fn task_size(&self) -> TaskSize {
        let of_shards = |count: &JobCount| count.time.seconds - count.time.setup_seconds;
        let longest = |count: &JobCount| of_shards(count) * count.shares().fold(0.0, f64::max);
        TaskSize {
            setup_seconds: self.counts.iter().map(|count| count.time.setup_seconds).sum(),
            mean_shard_seconds: self.counts.iter().map(of_shards).sum::<f64>() / self.shards() as f64,
            longest_shard_seconds: self.counts.iter().map(longest).fold(0.0, f64::max),
            merge_bytes: self.counts.iter().map(|count| count.shards.merge_bytes()).sum(),
        }
    }

    /// Fails if `differences` names any part in which the `asked` question is not this job's.
    pub(super) fn require_question(&self, asked: &Question, differences: &[&str]) -> Result<()> {
        if differences.is_empty() {
            return Ok(());
        }
        invalid!(
            "{} holds a job for another question, which differs in {}; use another folder\n  there: {}\n  asked: {}",
            self.folder.path.display(),
            differences.join(" and "),
            self.question.describe(),
            asked.describe()
        )
    }
}
