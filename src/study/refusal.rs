//! Why a plan would not be run.

use std::fmt;

use crate::count::{Engine, MAX_SHARDS};
use crate::display::{Bytes, Seconds};

/// Why a [`Plan`](crate::Plan) would not be run. It displays as a sentence. Sizes and times are
/// floats, since they may be astronomical.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal {
    /// It needs more memory than the options allow, or than this machine has.
    #[non_exhaustive]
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
    NoSecondRoute(Engine),
    /// The checkpoint cannot be kept or resumed, for the reason given.
    Checkpoint(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Memory { needed_bytes, allowed_bytes, is_machines } => {
                let limit = if is_machines { "the memory here" } else { "the memory limit" };
                write!(
                    f,
                    "it needs {} of memory, and {limit} is {}",
                    Bytes(needed_bytes),
                    Bytes(allowed_bytes)
                )
            }
            Self::Time { needed_seconds, allowed_seconds, needed_bytes } => {
                let time = Seconds(needed_seconds);
                let limit = Seconds(allowed_seconds);
                write!(
                    f,
                    "it needs about {time} in {} of memory, and the time limit is {limit}",
                    Bytes(needed_bytes)
                )
            }
            Self::Shards { shards, needed_seconds, needed_bytes } => write!(
                f,
                "it needs about {}, in {shards:.1e} shards of {}, and the limit is {MAX_SHARDS} shards",
                Seconds(needed_seconds),
                Bytes(needed_bytes)
            ),
            Self::TaskTime { task_seconds, allowed_seconds, needed_seconds, needed_bytes } => write!(
                f,
                "it needs about {} in {} of memory, its longest task would ask for {}, and the time limit is {}",
                Seconds(needed_seconds),
                Bytes(needed_bytes),
                Seconds(task_seconds),
                Seconds(allowed_seconds)
            ),
            Self::NoSecondRoute(engine) => write!(
                f,
                "only the {engine} engine reaches it within the limits, so it cannot be checked twice"
            ),
            Self::Checkpoint(ref why) => f.write_str(why),
        }
    }
}
