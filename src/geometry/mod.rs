//! Where the dots are, which of them lie between which, and what the rules make of that.

mod blockers;
mod fan;
mod layout;
pub mod line;
mod rays;
mod rule;
mod symmetry;
#[cfg(test)]
mod tests;

pub use blockers::Step;
pub use fan::Fan;
pub use layout::MAX_DOTS;
pub use layout::{Layout, Point};
pub use rays::Rays;
pub use rule::{Rule, StepLimits};
pub use symmetry::{MOVED_AXES, Permutation, orbits, symmetries};
