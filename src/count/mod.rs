//! Exact counting: the engines, and the choice of a configuration through one of them.

mod combination;
mod config;
mod cost;
mod counts;
mod doubling;
mod engine;
mod hardware;
mod layered;
mod method;
mod naive;
mod rows;
mod size_estimate;
mod strip;
pub mod sweep;
#[cfg(test)]
pub mod tests;
mod walk;

pub use config::EngineConfig;
pub use cost::{Cost, Resources};
pub use counts::{Counts, Distribution, Provenance, Settings, differences};
pub use engine::Engine;
pub use method::QUICK_SECONDS;
pub use size_estimate::SizeEstimate;
