//! Counts that were recorded and are not computed here: the project's own, and a user's.
//!
//! Whatever shows one must say so. A count never takes one.

use lockcount::internal::{Results, Subject, joined};
use lockcount::{Counts, Problem, Question, Result};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::consistency::{divisibility, last_two_lengths, other_records};

/// How output names the records that the program carries.
pub const OURS: &str = "lockcount's records";
/// How it names those in a folder.
pub const YOURS: &str = "your records";

/// `results/remake.sh` writes this from the records: on each line a grid, a rule, and the counts from length 0.
const CARRIED: &str = include_str!("../../../results/tables/recorded.txt");

/// The same for the exact distributions of lengths 4 and up: a grid, an axis, the mean, and each value with its count.
const DISTRIBUTIONS: &str = include_str!("../../../results/tables/distributions.txt");

/// The one-way table that the program carries for a question, if it does. The table does not keep lengths
/// apart, so all of its patterns are filed under the longest.
pub fn distribution(question: &Question) -> Option<Counts> {
    let problem = &question.problem;
    let is_default =
        Problem::builder(problem.layout().clone()).numbered_from(problem.number(0)).build().ok()? == *problem;
    let key =
        format!("{} {} ", joined(problem.plain_grid().filter(|_| is_default)?, "x"), question.axis_names());
    let (mean, cells) = DISTRIBUTIONS.lines().find_map(|line| line.strip_prefix(&key))?.split_once(' ')?;
    let part = |cell: &str| {
        let (value, count) = cell.split_once(':')?;
        let mut row = vec![BigUint::ZERO; problem.max_length()];
        row.push(count.parse().ok()?);
        Some(([value.parse::<u64>().ok()? - u64::from(question.axis.is_dot()), 0], row))
    };
    let counts = Counts::new(question, carried(problem), cells.split(' ').map(part).collect::<Option<_>>()?);
    let stroke = mean.parse().unwrap_or(0.0) * counts.total().to_f64()?;
    Some(counts.with_stroke(stroke))
}

/// The counts from length 0 that the program carries for a problem, which may be none.
pub fn carried(problem: &Problem) -> Vec<BigUint> {
    let key = Subject::of(problem).map(|subject| format!("{} {} ", subject.grid(), problem.rule()));
    let line = key.and_then(|key| CARRIED.lines().find_map(|line| line.strip_prefix(&key)));
    line.unwrap_or_default().split_whitespace().map(|count| count.parse().expect("it is generated")).collect()
}

/// The counts from length 0 that the user's folder has. It fails if a check that needs no counting does.
pub fn in_folder(problem: &Problem, results: &Results) -> Result<Vec<BigUint>> {
    let subject = Subject::required(problem)?;
    let counts = results.counts(&subject)?;
    let checked = last_two_lengths(problem, &counts)
        .and(divisibility(problem, &counts))
        .and(other_records(&counts, &[(carried(problem), OURS)]));
    checked.map_err(|damage| results.damaged(&subject, &damage))?;
    Ok(counts)
}

/// The counts that the program carries and those in the user's folder, each with the name of its source.
pub fn all(problem: &Problem, results: Option<&Results>) -> Result<[(Vec<BigUint>, &'static str); 2]> {
    let own = results.filter(|_| Subject::of(problem).is_some()).map(|results| in_folder(problem, results));
    Ok([(carried(problem), OURS), (own.transpose()?.unwrap_or_default(), YOURS)])
}
