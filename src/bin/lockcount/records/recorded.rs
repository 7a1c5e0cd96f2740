//! Counts that were recorded and are not computed here: the project's own, and a user's.
//!
//! Whatever shows one must say so. A count takes one only if the user asks for that.

use lockcount::internal::{Results, Subject, joined};
use lockcount::{By, Condition, Counts, Problem, Question, Result};

use std::collections::BTreeMap;
use std::sync::LazyLock;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::Deserialize;

use crate::records::consistency::{divisibility, last_two_lengths, other_records};

/// How output names the built-in records.
pub const OURS: &str = "lockcount's records";
/// How it names those in a folder.
pub const YOURS: &str = "your records";

/// The tables that `results/` publishes: counts by length from 0, and exact distributions of lengths 4 and up.
const BY_LENGTH: [&str; 4] = [
    include_str!("../../../../results/tables/by-length.csv"),
    include_str!("../../../../results/tables/short-lengths.csv"),
    include_str!("../../../../results/tables/lineageos-by-length.csv"),
    include_str!("../../../../results/policies/forbidden-steps.csv"),
];
const DISTRIBUTIONS: &str = include_str!("../../../../results/tables/distributions.csv");
/// The mean stroke is that of the real lengths, which a table does not hold.
const MEAN_STROKES: [(&str, &str); 2] = [
    ("3x3", include_str!("../../../../results/distributions/3x3-stroke.mean")),
    ("4x4", include_str!("../../../../results/distributions/4x4-stroke.mean")),
];

#[derive(Deserialize)]
struct RecordedRow {
    grid: String,
    rule: String,
    constraints: String,
    count: String,
    by: Option<String>,
    value: Option<u64>,
}

fn rows(table: &str) -> impl Iterator<Item = RecordedRow> {
    csv::Reader::from_reader(table.as_bytes())
        .into_deserialize()
        .map(|row| row.expect("the program wrote it"))
}

/// The built-in one-way table for a question, if there is one. The table does not keep lengths
/// apart, so all of its patterns are filed under the longest.
pub fn distribution(question: &Question) -> Option<Counts> {
    static ROWS: LazyLock<Vec<RecordedRow>> = LazyLock::new(|| rows(DISTRIBUTIONS).collect());
    let problem = &question.problem;
    let axes = Some(question.axis_names());
    let is_default =
        Problem::builder(problem.layout().clone()).numbered_from(problem.number(0)).build().ok()? == *problem;
    let grid = joined(problem.plain_grid().filter(|_| is_default)?, "x");
    let mut parts = BTreeMap::new();
    for row in ROWS.iter().filter(|row| row.grid == grid && row.by == axes) {
        let mut by_length = vec![BigUint::ZERO; problem.max_length()];
        by_length.push(row.count.parse().ok()?);
        parts.insert([row.value? - u64::from(question.axis.is_dot()), 0], by_length);
    }
    let counts = (!parts.is_empty()).then(|| Counts::new(question, built_in(problem), parts))?;
    let mean =
        MEAN_STROKES.iter().find(|(name, _)| *name == grid).and_then(|(_, mean)| mean.trim().parse().ok());
    let stroke = mean.unwrap_or(0.0) * counts.total().to_f64()?;
    Some(counts.with_stroke(stroke))
}

/// The built-in counts from length 0 for a problem, which may be none.
pub fn built_in(problem: &Problem) -> Vec<BigUint> {
    static ROWS: LazyLock<Vec<RecordedRow>> =
        LazyLock::new(|| BY_LENGTH.into_iter().flat_map(rows).collect());
    // The patterns with some knight move, or some overlap, are those that are left of all.
    for feature in [By::KnightMoves, By::Overlaps] {
        if problem.minimum_of(feature) == Some(1) {
            let all = problem.without_condition(feature);
            let with_none = built_in(&all.with_condition(Condition::new(feature, ..1)));
            return built_in(&all).into_iter().zip(with_none).map(|(all, none)| all - none).collect();
        }
    }
    let at_any_length = &problem.without_condition(By::Length);
    let grid = Subject::of(at_any_length).map_or(problem.layout().to_string(), |subject| subject.grid());
    let rule = problem.rule().name();
    let constraints = at_any_length.clauses().to_string();
    let own =
        ROWS.iter().filter(|row| row.grid == grid && row.rule == rule && row.constraints == constraints);
    let mut counts: Vec<BigUint> = own.map_while(|row| row.count.parse().ok()).collect();
    problem.clear_other_lengths(&mut counts);
    counts
}

/// The counts from length 0 that the user's folder has. It fails if a check that needs no counting does.
pub fn in_folder(problem: &Problem, results: &Results) -> Result<Vec<BigUint>> {
    let subject = Subject::required(problem)?;
    let counts = results.counts(&subject)?;
    let checked = last_two_lengths(problem, &counts)
        .and(divisibility(problem, &counts))
        .and(other_records(&counts, &[(built_in(problem), OURS)]));
    checked.map_err(|damage| results.damaged(&subject, &damage))?;
    Ok(counts)
}

/// The built-in counts and those in the user's folder, each with the name of its source.
pub fn all(problem: &Problem, results: Option<&Results>) -> Result<[(Vec<BigUint>, &'static str); 2]> {
    let own = results.filter(|_| Subject::of(problem).is_some()).map(|results| in_folder(problem, results));
    Ok([(built_in(problem), OURS), (own.transpose()?.unwrap_or_default(), YOURS)])
}
