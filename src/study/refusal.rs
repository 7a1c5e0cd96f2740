//! Why a plan would not be run.

use crate::count::{Engine, MAX_SHARDS};
use crate::display::{Bytes, Seconds};

/// Why a [`Plan`](crate::Plan) would not be run. It displays as a sentence. Sizes and times are
/// floats, since they may be astronomical.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It needs more memory than the options allow, or than this machine has.
    #[non_exhaustive]
    #[error(
        "it needs {} of memory, and {} is {}",
        Bytes(*needed_bytes),
        if *is_machines { "the memory here" } else { "the memory limit" },
        Bytes(*allowed_bytes)
    )]
    Memory {
        /// What the engine's tables would take.
        needed_bytes: f64,
        /// What they may take.
        allowed_bytes: f64,
        /// Whether the limit is the machine's, and not that of the options.
        is_machines: bool,
    },
    /// It is planned to take longer than the time limit.
    #[non_exhaustive]
    #[error(
        "it needs about {} in {} of memory, and the time limit is {}",
        Seconds(*needed_seconds),
        Bytes(*needed_bytes),
        Seconds(*allowed_seconds)
    )]
    Time {
        /// The time of all that is left to do.
        needed_seconds: f64,
        /// The time limit.
        allowed_seconds: f64,
        /// What the engine's tables would take meanwhile.
        needed_bytes: f64,
    },
    /// It would be divided into more shards than a count may have.
    #[non_exhaustive]
    #[error(
        "it needs about {}, in {shards:.1e} shards of {}, and the limit is {MAX_SHARDS} shards",
        Seconds(*needed_seconds),
        Bytes(*needed_bytes)
    )]
    Shards {
        /// How many.
        shards: f64,
        /// The time of all of them.
        needed_seconds: f64,
        /// What the tables of one would take.
        needed_bytes: f64,
    },
    /// A shard of the job would not fit the time limit of a task, with a margin.
    #[non_exhaustive]
    #[error(
        "it needs about {} in {} of memory, its longest task would ask for {}, and the time limit is {}",
        Seconds(*needed_seconds),
        Bytes(*needed_bytes),
        Seconds(*task_seconds),
        Seconds(*allowed_seconds)
    )]
    TaskTime {
        /// The time that the task with the longest shard would ask for.
        task_seconds: f64,
        /// The time limit.
        allowed_seconds: f64,
        /// The planned time of all shards.
        needed_seconds: f64,
        /// What the tables of one would take.
        needed_bytes: f64,
    },
    /// A double check was asked for, and only this engine reaches the question within the limits.
    #[error("only the {0} engine reaches it within the limits, so it cannot be checked twice")]
    NoSecondRoute(Engine),
    /// The checkpoint cannot be kept or resumed, for the reason given.
    #[error("{0}")]
    Checkpoint(String),
}
