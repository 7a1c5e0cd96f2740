//! Reads what users write: lists of patterns, layout files, and tables of counts.
//!
//! One rule holds throughout: every line, row and column that could be data is used, or named as
//! unused. Where a line can be read in two ways, it is refused and not guessed at.

mod cells;

pub mod layout;

#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
pub mod patterns;
#[cfg(feature = "cli")]
pub mod table;
#[cfg(feature = "cli")]
pub mod text;
