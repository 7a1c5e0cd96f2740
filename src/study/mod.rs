//! What is done with the engines and the store. [`Plan`] is the one door to a count.

#[cfg(feature = "cli")]
pub mod audit;
#[cfg(feature = "cli")]
mod consistency;
pub mod job;
mod leg;
#[cfg(feature = "cli")]
pub mod merge;
mod options;
mod plan;
#[cfg(feature = "cli")]
pub mod recorded;
mod refusal;
#[cfg(feature = "cli")]
pub mod table;
#[cfg(feature = "cli")]
pub mod verify;

pub use options::Options;
#[cfg(feature = "cli")]
pub use options::{MAX_THREADS, TIME_MARGIN};
pub use plan::{Plan, count};
pub use refusal::Refusal;
