//! How an engine divides the patterns of a search into rows, and how its rows become counts.
//!
//! A row of a table by dot is a whole orbit, so that every symmetry is kept. Each dot of an orbit
//! has an equal share of it.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Counts, Distribution};
use crate::error::{Error, Result};
use crate::geometry::orbits;
use crate::problem::{By, Search};

/// For each row of a division, the counts by the search's length.
pub type Rows = BTreeMap<u64, Vec<BigUint>>;

#[derive(Clone, Debug)]
pub enum Division {
    /// The one row 0.
    Whole,
    /// A row for each of these orbits, with the patterns that start in it.
    Starts(Vec<Vec<usize>>),
    Ends(Vec<Vec<usize>>),
}

/// `count`, which symmetry proves to be a multiple of `dots`, divided by that.
fn share_of(count: &BigUint, dots: usize) -> Result<BigUint> {
    match count.div_rem(&dots.into()) {
        (each, rest) if rest == BigUint::ZERO => Ok(each),
        _ => Err(Error::CheckFailed(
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
        let mut parts: Rows = (0..problem.layout().dots() as u64).map(|dot| (dot, zeros.clone())).collect();
        if let Self::Starts(orbits) | Self::Ends(orbits) = self {
            for (row, counts) in rows {
                let orbit = &orbits[row as usize];
                let each = counts.iter().skip(1).map(|count| share_of(count, orbit.len()));
                let each = search.by_problem_length(
                    [Ok(BigUint::ZERO)].into_iter().chain(each).collect::<Result<_>>()?,
                    BigUint::ZERO,
                );
                parts.extend(orbit.iter().map(|&dot| (search.layout_dot(dot) as u64, each.clone())));
            }
        }
        match (by, search.prefix()) {
            (By::Start, &[first, ..]) => drop(parts.insert(first as u64, counts.from_zero.clone())),
            (By::End, prefix @ &[.., last]) if search.prefix_counts => {
                parts.entry(last as u64).or_default()[prefix.len()] = 1_u8.into();
            }
            _ => {}
        }
        counts.distribution = Some(Distribution { by, parts, lengths: problem.lengths() });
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
        assert!(matches!(counts([0, 5]), Err(Error::CheckFailed(_))));
    }
}
