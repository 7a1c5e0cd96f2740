//! How a count may be carried out.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::sweep::Recipe;
use crate::machine;

pub const MAX_THREADS: usize = 1024;

/// A method of counting. All give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Walks every pattern. It is the oracle for the others, and is never chosen by itself.
    Naive,
    /// Keeps the visited sets of one size at a time. Best for short patterns on large grids.
    Layered,
    /// Visits all sets in counting order. Best for all lengths on up to about 36 dots.
    Sweep,
    /// Counts one or two rows in polynomial time.
    Strip,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Naive => "naive",
            Self::Layered => "layered",
            Self::Sweep => "sweep",
            Self::Strip => "strip",
        })
    }
}

/// The means and limits of a count. By default: the quickest engine that fits, all cores, 90% of
/// the memory that the process may use, and 24 hours.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) engine: Option<Engine>,
    pub(crate) threads: usize,
    /// How many of the threads can run at once.
    pub(crate) cores: usize,
    pub(crate) memory: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    /// The most planned seconds for one shard of a sweep.
    pub(crate) shard_seconds: f64,
    /// Whether even a short sweep carries a spare modulus.
    pub(crate) spare_modulus: bool,
    /// A first route, whose moduli and split a sweep may not use again.
    pub(crate) avoid: Option<Recipe>,
}

impl Default for Options {
    fn default() -> Self {
        let cores = machine::cores().min(MAX_THREADS);
        Self {
            engine: None,
            threads: cores,
            cores,
            memory: None,
            time_limit: Some(Duration::from_secs(24 * 3600)),
            shard_seconds: f64::INFINITY,
            spare_modulus: false,
            avoid: None,
        }
    }
}

impl Options {
    /// Uses this engine, instead of the quickest.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// Uses this many threads, from 1 to 1024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// Keeps the engine's tables within this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Refuses a count that is planned to take longer. A started count is never stopped by this.
    pub fn time_limit(self, time_limit: Option<Duration>) -> Self {
        Self { time_limit, ..self }
    }

    pub(crate) fn limit_seconds(&self) -> f64 {
        self.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64())
    }
}
