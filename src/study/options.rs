//! How a count may be carried out.

use std::path::PathBuf;
use std::time::Duration;

use crate::count::{Engine, Resources};
use crate::machine::{self, Memory};

/// A scheduler is asked for this many times the planned time, since nodes differ and are shared.
pub const TIME_MARGIN: f64 = 3.3;
/// The share of the free memory that a count may plan to take.
pub const USABLE_SHARE: f64 = 0.9;
/// What a count may take by default, where the system does not say how much is free.
const ASSUMED_BYTES: f64 = 256.0 * 1024.0 * 1024.0;
/// A checkpoint takes as long as the count without it, but one that is quicker than this can afford to check its shards.
const CHECKED_SECONDS: f64 = 0.5;
/// The share of the usual effort that goes into a rough plan.
const ROUGH_EFFORT_SHARE: f64 = 0.1;

/// The resources and limits of a count. By default: the quickest engine that fits, all cores, 90% of
/// the memory that the process may use, and 24 hours.
///
/// ```
/// use lockcount::{Options, Plan, Problem};
///
/// let options = Options::default().threads(1).memory(64 << 20).double_check(true);
/// let counts = Plan::new(&Problem::builder("4x4".parse()?).build()?, &options)?.run(&())?;
/// assert_eq!(counts.provenance().len(), 2);
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) engine: Option<Engine>,
    pub(crate) threads: usize,
    pub(crate) memory: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) checkpoint: Option<PathBuf>,
    /// How many threads can run at once.
    pub(crate) cores: usize,
    /// What the machine has, if that was given or has been looked up.
    pub(crate) machine_memory: Option<Memory>,
    pub(crate) double_check: bool,
    pub(crate) is_for_nodes: bool,
    /// Whether the plan is only a guess, made in a hurry. Such a plan is never shown or run.
    pub(crate) is_rough: bool,
    /// Whether a subtraction of many terms is planned in full, as it must be to be run.
    pub(crate) plans_every_term: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: None,
            threads: machine::cores().min(Self::MAX_THREADS),
            memory: None,
            time_limit: Some(Duration::from_secs(24 * 3600)),
            checkpoint: None,
            cores: machine::cores(),
            machine_memory: None,
            double_check: false,
            is_for_nodes: false,
            is_rough: false,
            plans_every_term: false,
        }
    }
}

impl Options {
    /// The most threads of a count.
    pub const MAX_THREADS: usize = 1024;

    /// Uses this engine, or with `None` the quickest.
    pub fn engine(self, engine: impl Into<Option<Engine>>) -> Self {
        Self { engine: engine.into(), ..self }
    }

    /// Uses this many threads, from 1 to 1024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, Self::MAX_THREADS), ..self }
    }

    /// Keeps the engine's tables within this many bytes, or with `None` within 90% of what is free.
    pub fn memory(self, bytes: impl Into<Option<u64>>) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// Refuses a count that is planned to take longer. A started count is never stopped by this.
    pub fn time_limit(self, time_limit: Option<Duration>) -> Self {
        Self { time_limit, ..self }
    }

    /// Keeps each finished part of the count in this folder, and resumes from what is there.
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(folder.into()), ..self }
    }

    /// Counts a second time with another engine or other settings, and fails with
    /// [`Error::CheckFailed`](crate::Error::CheckFailed) unless the two agree.
    pub fn double_check(self, double_check: bool) -> Self {
        Self { double_check, ..self }
    }

    /// Keeps no checkpoint.
    pub fn without_checkpoint(self) -> Self {
        Self { checkpoint: None, ..self }
    }

    /// Plans for a machine with so many cores and this memory, and not for what this one has at the moment.
    pub fn machine(self, cores: usize, memory: Memory) -> Self {
        Self { cores: cores.max(1), machine_memory: Some(memory), ..self }
    }

    /// Plans a [`Job`](crate::Job) for the nodes of a cluster. The memory and the threads are then a node's, and the time
    /// limit is for one task.
    pub fn for_nodes(self) -> Self {
        Self { is_for_nodes: true, ..self }
    }

    /// Whether they are [for nodes](Options::for_nodes).
    pub fn is_for_nodes(&self) -> bool {
        self.is_for_nodes
    }

    /// The threads.
    pub fn get_threads(&self) -> usize {
        self.threads
    }

    /// The limit on the tables, if one was given.
    pub fn get_memory(&self) -> Option<u64> {
        self.memory
    }

    /// The time limit in seconds, which is infinite if there is none.
    pub fn get_seconds(&self) -> f64 {
        self.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64())
    }

    /// The cores and the memory of the machine.
    pub fn get_machine(&self) -> (usize, Memory) {
        (self.cores, self.machine_memory.unwrap_or_else(Memory::now))
    }

    pub(crate) fn resources(&self, memory: Memory) -> Resources {
        let default_bytes = if memory.free.is_finite() { USABLE_SHARE * memory.free } else { ASSUMED_BYTES };
        let here = Resources {
            bytes: self.memory.map_or(default_bytes, |bytes| bytes as f64),
            seconds: self.get_seconds(),
            threads: self.threads,
            cores: self.cores,
            is_job: self.checkpoint.is_some(),
            shard_seconds: f64::INFINITY,
            checked_seconds: if self.checkpoint.is_some() { CHECKED_SECONDS } else { 0.0 },
            effort_share: if self.is_rough { ROUGH_EFFORT_SHARE } else { 1.0 },
        };
        if self.is_for_nodes {
            Resources {
                cores: self.threads,
                seconds: f64::INFINITY,
                is_job: true,
                checked_seconds: f64::INFINITY,
                shard_seconds: here.seconds / TIME_MARGIN,
                ..here
            }
        } else {
            here
        }
    }
}
