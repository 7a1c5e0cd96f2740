//! The patterns themselves: all of them in order, or some at random.

mod index;
mod list;
mod sample;

pub use list::Patterns;
pub use sample::Samples;
