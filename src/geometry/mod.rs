//! Where the dots are, which of them lie between which, and what the rules make of that.

mod blockers;
mod fan;
mod layout;
pub mod line;
mod rays;
mod rule;
mod symmetry;

pub use blockers::Step;
pub use fan::Fan;
pub use layout::{Layout, MAX_COORDINATE, MAX_DIMENSIONS, MAX_DOTS, Point};
pub use rays::Rays;
pub use rule::Rule;
pub use symmetry::{Permutation, orbits, symmetries};
