//! Counts that were recorded and are not computed here: the project's own, and a user's.
//!
//! Whatever shows one must say so. A count takes one only if the user asks for that.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use lockcount::{By, Condition, Problem, Question, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::Deserialize;

use super::{Results, Subject};
use crate::records::consistency::{divisibility, last_two_lengths, other_records};
use crate::table::{Series, log2};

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

/// A built-in one-way table. It does not keep lengths apart, so all of its patterns are filed under the longest.
pub struct RecordedTable {
    pub rows: BTreeMap<[u64; 2], Vec<BigUint>>,
    mean_stroke: Option<f64>,
}

impl RecordedTable {
    pub fn series(&self, question: &Question) -> Series {
        let total: BigUint = self.rows.values().flatten().sum();
        let sum = self.rows.iter().map(|([value, _], row)| row.iter().sum::<BigUint>() * value).sum();
        let sum_bits =
            self.mean_stroke.zip(total.to_f64()).map_or(log2(&sum), |(mean, total)| (mean * total).log2());
        let mean = question.axis().is_feature().then(|| (sum_bits - log2(&total)).exp2());
        Series::known(question, &built_in(question.problem())).with_table(&self.rows, mean)
    }
}

/// The built-in table for a question, if there is one.
pub fn distribution(question: &Question) -> Option<RecordedTable> {
    static ROWS: LazyLock<Vec<RecordedRow>> = LazyLock::new(|| rows(DISTRIBUTIONS).collect());
    let problem = question.problem();
    let axes = Some(question.axes().join(","));
    let is_default =
        Problem::builder(problem.layout().clone()).numbered_from(problem.number(0)).build().ok()? == *problem;
    let grid = problem.plain_grid().filter(|_| is_default)?.iter().join("x");
    let mut parts = BTreeMap::new();
    for row in ROWS.iter().filter(|row| row.grid == grid && row.by == axes) {
        let mut by_length = vec![BigUint::ZERO; problem.max_length()];
        by_length.push(row.count.parse().ok()?);
        parts.insert([row.value? - u64::from(question.axis().is_dot()), 0], by_length);
    }
    let mean = MEAN_STROKES.iter().find(|(name, _)| *name == grid && question.axis() == By::Stroke);
    (!parts.is_empty()).then(|| RecordedTable {
        rows: parts,
        mean_stroke: mean.and_then(|(_, mean)| mean.trim().parse().ok()),
    })
}

/// The built-in counts from length 0 for a problem, which may be none.
pub fn built_in(problem: &Problem) -> Vec<BigUint> {
    static ROWS: LazyLock<Vec<RecordedRow>> =
        LazyLock::new(|| BY_LENGTH.into_iter().flat_map(rows).collect());
    // The patterns with some knight move, or some overlap, are those that are left of all.
    for feature in [By::KnightMoves, By::Overlaps] {
        let all = problem.without_condition(feature);
        if problem.clauses().iter().any(|clause| clause.parts() == ("where", format!("{feature}=1..")))
            && let Ok(with_none) = all.clone().into_builder().condition(Condition::new(feature, ..1)).build()
        {
            let with_none = built_in(&with_none);
            return built_in(&all).into_iter().zip(with_none).map(|(all, none)| all - none).collect();
        }
    }
    let at_any_length = &problem.without_condition(By::Length);
    let grid = Subject::of(at_any_length).map_or(problem.layout().to_string(), |subject| subject.grid());
    let rule = problem.rule().name();
    let constraints = at_any_length.clauses().iter().join("; ");
    let own =
        ROWS.iter().filter(|row| row.grid == grid && row.rule == rule && row.constraints == constraints);
    let allowed = |(length, count)| if problem.allows(By::Length, length) { count } else { BigUint::ZERO };
    (0..).zip(own.map_while(|row| row.count.parse().ok())).map(allowed).collect()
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
