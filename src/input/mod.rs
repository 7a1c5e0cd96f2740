//! Reads what users write: sets and patterns, layout files, and tables of counts.

pub mod claims;
pub mod dots;
pub mod layout_file;
pub mod number;
mod rows;
pub mod text;
