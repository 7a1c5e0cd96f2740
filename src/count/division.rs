//! How an engine divides the patterns of a search into rows, and how its rows become counts.
//!
//! A row of a table by dot is a whole orbit, so that every symmetry is kept. Each dot of an orbit
//! has an equal share of it.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Counts, Distribution};
use crate::error::{Failure, Result};
use crate::geometry::orbits;
use crate::problem::{By, Meter, Search};

/// For each row of a division, the counts by the search's length.
pub type Rows = BTreeMap<u64, Vec<BigUint>>;

#[derive(Clone, Debug)]
pub enum Division {
    /// The one row 0.
    Whole,
    /// A row for each of these orbits, with the patterns that start in it.
    Starts(Vec<Vec<usize>>),
    Ends(Vec<Vec<usize>>),
    /// A row for each value of a feature, to which the prefix adds its part.
    Values(By),
}

/// `count`, which symmetry proves to be a multiple of `dots`, divided by that.
fn share_of(count: &BigUint, dots: usize) -> Result<BigUint> {
    match count.div_rem(&dots.into()) {
        (each, rest) if rest == BigUint::ZERO => Ok(each),
        _ => Err(Failure::check_failed(
            "symmetric dots have unequal counts, so the count cannot be trusted".to_owned(),
        )),
    }
}

impl Division {
    pub fn of(search: &Search, by: Option<By>) -> Self {
        let among = |allowed: &[bool]| {
            orbits(&search.symmetries).into_iter().filter(|orbit| allowed[orbit[0]]).collect()
        };
        match by {
            // With a prefix, all patterns start on the same dot.
            Some(By::Start) if search.max_length > 0 && search.prefix().is_empty() => {
                Self::Starts(among(&search.starts))
            }
            Some(By::End) if search.max_length > 0 => Self::Ends(among(&search.ends)),
            Some(by) if !by.is_dot() => Self::Values(by),
            _ => Self::Whole,
        }
    }

    /// The problem's counts, from the rows of an engine.
    pub fn counts(&self, search: &Search, by: Option<By>, mut rows: Rows) -> Result<Counts> {
        let problem = search.problem();
        let (own, orbit) = search.share_of_orbit;
        for count in rows.values_mut().flat_map(|row| row.iter_mut().skip(1)).filter(|_| orbit > 1) {
            *count = share_of(count, orbit)? * own;
        }
        let sum = |length: usize| rows.values().filter_map(|row| row.get(length)).sum();
        let from_zero = search.by_problem_length((0..=search.max_length).map(sum).collect(), 1_u8.into());
        let mut counts = Counts {
            from_zero,
            min_length: problem.min_length(),
            distribution: None,
            provenance: Vec::new(),
        };
        let Some(by) = by else { return Ok(counts) };

        let zeros = vec![BigUint::ZERO; problem.max_length() + 1];
        let mut parts: Rows = (0..problem.layout().dots() as u64)
            .filter(|_| by.is_dot())
            .map(|dot| (dot, zeros.clone()))
            .collect();
        let after_prefix = |row: Vec<BigUint>| search.by_problem_length(row, BigUint::ZERO);
        for (nth, row) in rows {
            match self {
                Self::Starts(orbits) | Self::Ends(orbits) => {
                    let orbit = &orbits[nth as usize];
                    let each = row.iter().skip(1).map(|count| share_of(count, orbit.len()));
                    let each =
                        after_prefix([Ok(BigUint::ZERO)].into_iter().chain(each).collect::<Result<_>>()?);
                    parts.extend(orbit.iter().map(|&dot| (search.layout_dot(dot) as u64, each.clone())));
                }
                Self::Values(_) => {
                    parts.extend(Some((nth, after_prefix(row))).filter(|(_, row)| *row != zeros));
                }
                Self::Whole if by == By::Start => {
                    parts.extend(search.prefix().first().map(|&first| (first as u64, after_prefix(row))))
                }
                Self::Whole => {}
            }
        }
        let (meter, prefix) = (Meter::by_definition(problem.layout(), by), search.prefix());
        if let Some(value) = meter.value(prefix, meter.sum(prefix)).filter(|_| search.prefix_counts) {
            parts.entry(value).or_insert(zeros)[prefix.len()] = 1_u8.into();
        }
        counts.distribution = Some(Distribution { by, parts, lengths: problem.lengths(), stroke: 0.0 });
        Ok(counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::count::tests::grid;
    use crate::geometry::Rule;

    #[test]
    fn an_orbit_whose_count_does_not_divide_is_an_error() {
        let search = Search::new(&grid("2x2", Rule::Gcd));
        let counts = |row: [u8; 2]| {
            let rows = Rows::from([(0, row.map(BigUint::from).to_vec())]);
            Division::of(&search, Some(By::End)).counts(&search, Some(By::End), rows)
        };
        assert!(counts([0, 4]).is_ok());
        assert!(matches!(*counts([0, 5]).unwrap_err().error, crate::Error::CheckFailed(_)));
    }
}
