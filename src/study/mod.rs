//! Plans and jobs, which join the engines and the store. [`Plan`] is the one way to a count.

mod answer;
mod job;
mod merge;
mod options;
mod plan;
mod refusal;
#[cfg(test)]
mod tests;

pub use job::{Job, JobStatus, TaskSize};
pub use options::Options;
pub use plan::{Plan, Summary, count};
pub use refusal::Refusal;
