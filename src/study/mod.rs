//! Plans and jobs, which join the engines and the store. [`Plan`] is the one way to a count.

mod answer;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod job;
mod merge;
mod options;
mod plan;
mod refusal;
#[cfg(test)]
mod tests;

pub use job::{Job, JobStatus, TaskSize};
pub use merge::{MERGE_BYTES, merge};
pub use options::{MAX_THREADS, Options, TIME_MARGIN};
pub use plan::{Plan, count};
pub use refusal::Refusal;
