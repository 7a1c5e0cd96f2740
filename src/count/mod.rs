//! Exact counting: the engines, and the choice of a configuration through one of them.

mod combination;
mod config;
mod cost;
mod counts;
mod doubling;
mod engine;
mod engine_plan;
mod hardware;
mod layered;
mod method;
mod naive;
mod rows;
mod settings;
mod shards;
mod size_estimate;
mod strip;
pub mod sweep;
#[cfg(test)]
pub mod tests;
mod walk;

pub use combination::Role;
pub use config::EngineConfig;
pub use cost::{Cost, Resources};
pub use counts::{Counts, Distribution, Provenance};
pub use doubling::DoublingSettings;
pub use engine::Engine;
pub use engine_plan::EnginePlan;
pub use method::QUICK_SECONDS;
pub use settings::Settings;
pub use shards::{Inconsistency, MAX_SHARDS, ShardResult, Shards, Worklist};
pub use size_estimate::SizeEstimate;
pub use walk::WalkSettings;
