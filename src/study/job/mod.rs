//! Jobs: the counts of a plan, whose shards are kept in a folder, so that any process anywhere can run them.

mod run;
mod status;

use std::ops::Range;
use std::path::Path;

pub use status::JobStatus;

use super::options::TIME_MARGIN;
use crate::count::{EngineConfig, MAX_SHARDS, Role, Shards};
use crate::error::{Result, invalid};
use crate::problem::Question;
use crate::store::{JobFile, JobFolder, PlannedTime};

/// What a merge may spend on counts of its own, on one thread.
pub const MERGE_BYTES: u64 = 32 << 20;

/// The counts of a [`Plan`](crate::Plan), divided into shards that are kept in a folder. Any number of processes that see
/// the folder can run them, in any order.
///
/// ```
/// use lockcount::{By, Job, Options, Plan, Problem};
///
/// let folder = tempfile::tempdir().unwrap();
/// let question = Problem::builder("6x6".parse()?).max_length(9).build()?.by(By::Length);
/// let nodes = Options::default().for_nodes().memory(1 << 30).threads(1).checkpoint(folder.path());
/// Plan::of(&question, &nodes)?.open_jobs()?;
///
/// // Each task of a cluster would run some of the shards.
/// let job = Job::open(folder.path())?.unwrap();
/// job.run(&[0], &Options::default(), &())?;
/// assert!(job.merge(&()).is_err());
/// job.run(&job.status(&())?.pending(), &Options::default(), &())?;
/// assert_eq!(job.merge(&())?, lockcount::count(question.problem())?);
/// # Ok::<(), lockcount::Error>(())
/// ```
pub struct Job {
    pub(super) folder: JobFolder,
    pub(super) file: JobFile,
    pub(super) question: Question,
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

/// What a scheduler should know of a [`Job`]. The times are as planned, on the job's threads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskSize {
    /// The threads that it was made for.
    pub threads: usize,
    /// What the tables of a shard may take.
    pub table_bytes: u64,
    /// The time limit of a task that it was made for.
    pub limit_seconds: Option<u64>,
    /// How many times its planned time a task should ask for, since nodes differ and are shared.
    pub time_margin: f64,
    /// The time of all shards in one process.
    pub seconds: f64,
    /// The work that a process does once, however many shards it runs.
    pub setup_seconds: f64,
    /// The average shard, after that.
    pub mean_shard_seconds: f64,
    /// The longest.
    pub longest_shard_seconds: f64,
    /// About the memory of a merge.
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
    /// `None` if the folder holds no job. [`Plan::open_jobs`](crate::Plan::open_jobs) makes one.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let folder = JobFolder::at(folder);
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

    /// Where it is kept.
    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    /// What it counts.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The number of its shards, which are numbered from 0.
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

    /// What to ask of a scheduler.
    pub fn task_size(&self) -> TaskSize {
        let of_shards = |count: &JobCount| count.time.seconds - count.time.setup_seconds;
        let longest = |count: &JobCount| of_shards(count) * count.shares().fold(0.0, f64::max);
        let nodes = &self.file.nodes;
        TaskSize {
            threads: nodes.threads,
            table_bytes: nodes.memory_bytes,
            limit_seconds: nodes.time_limit_seconds,
            time_margin: TIME_MARGIN,
            seconds: nodes.planned_seconds,
            setup_seconds: self.counts.iter().map(|count| count.time.setup_seconds).sum(),
            mean_shard_seconds: self.counts.iter().map(of_shards).sum::<f64>() / self.shards() as f64,
            longest_shard_seconds: self.counts.iter().map(longest).fold(0.0, f64::max),
            merge_bytes: self
                .counts
                .iter()
                .map(|count| count.shards.merge_bytes())
                .fold(MERGE_BYTES, u64::saturating_add),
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
            self.question,
            asked
        )
    }
}
