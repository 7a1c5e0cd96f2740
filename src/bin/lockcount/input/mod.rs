//! What the readers of users' files share: text, cells and JSON.
//!
//! Every line, row and column that could be data is used, or named as unused. What can be read in two ways is refused.

pub mod cells;
pub mod csv_records;
pub mod json;
pub mod quoting;
pub mod text;
