//! Counts that were recorded and are not computed here: the project's own, and a user's.
//!
//! Whatever shows one must say so. A count never takes one.

use num_bigint::BigUint;

use crate::error::Result;
use crate::problem::Problem;
use crate::store::{Results, Subject};

/// `results/remake.sh` writes this from the records: on each line a grid, a rule, and the counts from length 0.
const CARRIED: &str = include_str!("../../results/tables/recorded.txt");

/// The counts from length 0, as far as they are recorded, and where.
pub struct Recorded {
    pub counts: Vec<BigUint>,
    pub source: &'static str,
}

/// What the program carries for a question, which may be nothing.
pub fn carried(problem: &Problem) -> Recorded {
    let key = Subject::of(problem).map(|subject| format!("{} {} ", subject.grid(), problem.rule()));
    let line = key.and_then(|key| CARRIED.lines().find_map(|line| line.strip_prefix(&key)));
    let counts =
        line.unwrap_or_default().split_whitespace().map(|count| count.parse().expect("it is generated"));
    Recorded { counts: counts.collect(), source: "lockcount's records" }
}

/// The same, and what the user's folder has.
pub fn all(problem: &Problem, results: Option<&Results>) -> Result<Vec<Recorded>> {
    let own = match results.zip(Subject::of(problem)) {
        Some((results, subject)) => results.read(&results.path(&subject))?,
        None => None,
    };
    let own = own.map(|record| Recorded { counts: record.counts(), source: "your records" });
    Ok([carried(problem)].into_iter().chain(own).collect())
}
