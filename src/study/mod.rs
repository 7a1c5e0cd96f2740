//! What is done with the engines and the store: counts, jobs, tables and checks.

pub mod audit;
pub mod by_dot;
pub mod counting;
pub mod job;
pub mod recorded;
pub mod table;
pub mod verify;
