//! What every engine provides: a plan for a search, its cost, and the count, whole or in shards.

use std::cell::OnceCell;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use itertools::Itertools;

use super::shards::{Undivided, Worklist};
use super::size_estimate::SizeEstimate;
use super::{Cost, Counts, Resources, Settings};
use crate::error::Result;
use crate::problem::{Question, Search};
use crate::progress::Progress;

/// A count that is quicker than this is over before a sampled size estimate could save any time.
pub const QUICK_SECONDS: f64 = 0.25;

/// What the planner asks of each engine in turn.
pub struct Request<'a> {
    pub question: &'a Question,
    pub search: &'a Search,
    pub resources: &'a Resources,
    /// Whether the user chose this engine.
    pub is_chosen: bool,
    /// The time of the best plan so far that fits in memory. An engine need not take care over a plan that would lose.
    pub rival_seconds: f64,
    /// For a double check, the settings of the first count.
    pub avoid: Option<&'a Settings>,
    /// The settings of a job that exists, which the plan must keep.
    pub fixed: Option<&'a Settings>,
    /// The sampled size estimate, once an engine has needed one.
    pub size_estimate: &'a OnceCell<SizeEstimate>,
}

/// An engine, with all that it has settled before it starts.
pub trait Method: Debug + Send + Sync + RefUnwindSafe {
    /// The quickest plan within the resources, or else the one that comes closest. An error says what the engine lacks.
    fn plan(request: &Request) -> Result<Self, String>
    where
        Self: Sized;

    fn cost(&self) -> Cost;

    /// What the engine stores its values in.
    fn word(&self) -> &'static str;

    fn settings(&self) -> Settings {
        Settings::Undivided
    }

    /// How many times its planned memory a task on a cluster asks for, since most plans are only estimates.
    fn memory_margin(&self) -> f64 {
        2.0
    }

    /// Counts. It fails rather than take more than `max_bytes`.
    fn count(&self, search: &Search, max_bytes: f64, progress: &dyn Progress) -> Result<Counts>;

    /// Runs some of the shards that the settings describe.
    fn run_shards(&self, search: &Search, worklist: Worklist) -> Result<()> {
        (worklist.keep)(0, Undivided::result_of(self.count(search, worklist.max_bytes, worklist.progress)?))
    }
}

/// What an engine says that cannot measure the features of a search.
pub fn lacks_features(search: &Search) -> String {
    format!("does not count by {}", search.features.iter().join(" together with "))
}
