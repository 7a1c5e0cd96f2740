//! The rows that an engine gives for a search, and how they become the counts of its question.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Counts, Distribution};
use crate::error::{Failure, Result};

use crate::problem::{Axis, Meter, Search};

/// Counts by the search's length. There is a row for each value of a feature, or else for each of the
/// search's groups of first or last dots, by its index.
pub type Rows = BTreeMap<u64, Vec<BigUint>>;

/// Divides a count among symmetric dots, each of which must have an equal share of it.
fn share_of(count: &BigUint, dots: usize) -> Result<BigUint> {
    match count.div_rem(&dots.into()) {
        (each, rest) if rest == BigUint::ZERO => Ok(each),
        _ => Err(Failure::check_failed(
            "symmetric dots have unequal counts, so the count cannot be trusted".to_owned(),
        )),
    }
}

impl Counts {
    pub(super) fn from_rows(search: &Search, mut rows: Rows) -> Result<Self> {
        let (own, orbit) = search.share_of_orbit;
        for count in rows.values_mut().flat_map(|row| row.iter_mut().skip(1)) {
            *count = share_of(count, orbit)? * own;
        }
        let sum = |length: usize| rows.values().filter_map(|row| row.get(length)).sum();
        Ok(Self {
            from_zero: search.by_problem_length((0..=search.max_length).map(sum).collect(), 1_u8.into()),
            min_length: search.problem().min_length(),
            distribution: distribution(search, rows)?,
            provenance: Vec::new(),
        })
    }
}

/// The table by dot or by feature, if the question asks for one.
fn distribution(search: &Search, rows: Rows) -> Result<Option<Distribution>> {
    let (problem, prefix) = (search.problem(), search.prefix());
    let Some(by) = search.axis.by() else { return Ok(None) };
    let zeros = vec![BigUint::ZERO; problem.max_length() + 1];
    let after_prefix = |row: Vec<BigUint>| search.by_problem_length(row, BigUint::ZERO);
    let mut parts = Rows::new();
    if search.axis.is_dot() {
        parts.extend((0..problem.layout().dots() as u64).map(|dot| (dot, zeros.clone())));
    }
    match (search.axis, prefix.first()) {
        (Axis::Start, Some(&first)) => {
            parts.extend(rows.into_values().map(|row| (first as u64, after_prefix(row))))
        }
        (Axis::Start | Axis::End, _) => {
            let orbits = if search.axis == Axis::Start { search.start_groups() } else { search.end_groups() };
            for (orbit, row) in orbits.iter().zip(rows.into_values().map(after_prefix)) {
                for &dot in orbit {
                    let each = row.iter().map(|count| share_of(count, orbit.len()));
                    parts.insert(search.layout_dot(dot) as u64, each.collect::<Result<_>>()?);
                }
            }
        }
        _ => {
            parts.extend(rows.into_iter().map(|(value, row)| (value, after_prefix(row))));
            parts.retain(|_, row| *row != zeros);
        }
    }
    // No engine sees the pattern that is the prefix alone.
    let meter = Meter::by_definition(problem.layout(), by);
    if let Some(value) = meter.value(prefix, meter.sum(prefix))
        && search.prefix_counts
    {
        parts.entry(value).or_insert(zeros)[prefix.len()] = 1_u8.into();
    }
    Ok(Some(Distribution { by, parts, lengths: problem.lengths(), stroke: 0.0 }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;

    #[test]
    fn an_orbit_whose_count_does_not_divide_is_an_error() {
        let search = Search::new(&Problem::builder("2x2".parse().unwrap()).build().unwrap().by(Axis::End));
        let counts = |row: [u8; 2]| {
            let rows = Rows::from([(0, row.map(BigUint::from).to_vec())]);
            Counts::from_rows(&search, rows)
        };
        assert!(counts([0, 4]).is_ok());
        assert!(matches!(*counts([0, 5]).unwrap_err().error, crate::Error::CheckFailed(_)));
    }
}
