//! Where the dots are, which of them lie between which, and what the rules make of that.

mod blockers;
mod layout;
pub mod line;
mod ray_table;
mod rays;
mod rule;
mod symmetry;
#[cfg(test)]
mod tests;

pub use blockers::{Segment, Step};
pub use layout::{Layout, Point};
pub use ray_table::RayTable;
pub use rays::Rays;
pub use rule::{Rule, StepLimits};
pub use symmetry::{MOVED_AXES, Permutation, orbits, symmetries};
