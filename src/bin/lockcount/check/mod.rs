//! What `check` needs: the reader of lists of patterns, and the audit of a whole list.

pub mod audit;
pub mod list;
