//! Counts that were recorded and are not computed here: the project's own, and a user's.
//!
//! Whatever shows one must say so. A count never takes one.

use num_bigint::BigUint;

use crate::error::Result;
use crate::problem::Problem;
use crate::store::{Results, Subject};

/// `results/remake.sh` writes this from the records: on each line a grid, a rule, and the counts from length 0.
const CARRIED: &str = include_str!("../../results/tables/recorded.txt");

/// The counts from length 0 that the program carries for a problem, which may be none.
pub fn carried(problem: &Problem) -> Vec<BigUint> {
    let key = Subject::of(problem).map(|subject| format!("{} {} ", subject.grid(), problem.rule()));
    let line = key.and_then(|key| CARRIED.lines().find_map(|line| line.strip_prefix(&key)));
    line.unwrap_or_default().split_whitespace().map(|count| count.parse().expect("it is generated")).collect()
}

/// The counts that the program carries and those in the user's folder, each with the name of its source.
pub fn all(problem: &Problem, results: Option<&Results>) -> Result<[(Vec<BigUint>, &'static str); 2]> {
    let own = results.zip(Subject::of(problem)).map(|(results, subject)| results.counts(&subject));
    Ok([(carried(problem), "lockcount's records"), (own.transpose()?.unwrap_or_default(), "your records")])
}
