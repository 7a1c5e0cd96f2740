//! Counts Android-style unlock patterns exactly, on any N×M grid.
//!
//! A pattern is a sequence of distinct dots, and a step may pass over a dot only once that dot is
//! visited. The library indexes dots from 0, row by row; the command numbers them from 1.
//!
//! ```
//! use lockcount::{Options, Plan, Problem, Rule};
//!
//! let phone = Problem::builder("3x3".parse()?).build()?;
//! assert_eq!(lockcount::count(&phone)?.total().to_string(), "389112");
//!
//! let king = Problem::builder("4x4".parse()?).rule(Rule::King).min_length(16).build()?;
//! let plan = Plan::new(&king, &Options::default().threads(1).memory(64 << 20))?;
//! assert_eq!(plan.run(&())?.total().to_string(), "343184");
//! # Ok::<(), lockcount::Error>(())
//! ```
//!
//! The library never prints or exits. Each of these types has an example:
//!
//! | to | see |
//! |---|---|
//! | say which patterns are meant | [`Layout`], [`ProblemBuilder`] for dots and segments, [`Condition`], [`Clause`] for text |
//! | check, list or draw patterns | [`Problem`], [`Patterns`], [`Samples`] |
//! | count them, or see what that would cost | [`Plan`], [`Options`], [`Counts`] |
//! | make a table along one axis or two | [`Distribution`], [`Question`] |
//! | estimate what is out of reach | [`Estimator`] |
//! | watch long work, or cancel it | [`Progress`] |
//! | spread a count over processes | [`Job`] |
//!
//! # Depending on it
//!
//! The command is the default feature `cli`, which a library user can do without. Without
//! optimisation the vector code counts some hundred times slower, so turn it on for debug builds too:
//!
//! ```toml
//! [dependencies]
//! lockcount = { version = "0.3", default-features = false }
//!
//! [profile.dev.package.lockcount]
//! opt-level = 2
//! ```

mod count;
mod display;
mod error;
mod estimate;
mod geometry;
mod layout_file;
mod machine;
mod names;
mod patterns;
mod problem;
mod progress;
mod store;
mod study;

pub use num_bigint::BigUint;

pub use count::{Counts, Distribution, Engine, EngineConfig, Provenance};
pub use display::{Bytes, Seconds};
pub use error::{Error, Result};
pub use estimate::{Estimate, Estimator, Interval};
pub use geometry::{Layout, Rule, Step};
pub use machine::Memory;
pub use patterns::{Patterns, Samples};
pub use problem::{
    By, Clause, Condition, Fault, FaultKind, Features, Problem, ProblemBuilder, Question, parse_ranges,
    split_pattern,
};
pub use progress::Progress;
pub use study::{Job, JobStatus, Options, Plan, Refusal, Summary, TaskSize, count};

/// The insides of the sweep, for the kernel's benchmark. They are no part of the API.
#[doc(hidden)]
pub use count::sweep::bench;

/// Runs the README's Rust example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
