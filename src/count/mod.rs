//! Exact counting: the engines, and the choice of a route through one of them.

mod cost;
mod counts;
mod division;
mod engine;
mod layered;
mod naive;
mod route;
mod strip;
pub mod sweep;
#[cfg(test)]
pub mod tests;
mod walk;

pub use cost::{Budget, Cost};
pub use counts::{Counts, Distribution, Provenance};
pub use division::Division;
pub use engine::Engine;
pub use route::Route;
