//! Exact counting: the planner and its engines.

mod counts;
mod layered;
mod naive;
mod options;
mod plan;
mod strip;
pub mod sweep;
#[cfg(test)]
mod tests;

pub use counts::{Counts, Provenance};
pub use options::{Engine, MAX_THREADS, Options};
pub use plan::Plan;

use crate::error::Result;
use crate::problem::Problem;

/// Counts a problem's patterns exactly, with the default [`Options`].
pub fn count(problem: &Problem) -> Result<Counts> {
    Plan::new(problem, &Options::default())?.run(&())
}
