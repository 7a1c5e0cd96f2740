//! Counts that were recorded: those in a folder, and the built-in ones.

pub mod consistency;
pub mod recorded;
