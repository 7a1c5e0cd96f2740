//! Reads what users write: lists of patterns, and tables of counts.
//!
//! Every line, row and column that could be data is used, or named as unused. What can be read in two ways is refused.

mod json;
pub mod patterns;
pub mod policies;
mod records;
pub mod table;
pub mod text;
