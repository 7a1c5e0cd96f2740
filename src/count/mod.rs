//! Exact counting: the engines, and the choice of a route through one of them.

mod census;
mod cost;
mod counts;
mod doubling;
mod engine;
mod hardware;
mod layered;
mod method;
mod naive;
mod route;
mod rows;
mod strip;
pub mod sweep;
#[cfg(test)]
pub mod tests;
mod walk;

pub use census::Census;
pub use cost::{Cost, Resources};
pub use counts::{Counts, Distribution, Parameters, Provenance, differences};
pub use engine::Engine;
pub use route::Route;
