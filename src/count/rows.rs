//! The rows that an engine gives for a search, and how they become the counts of its question.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use num_integer::Integer;

use super::Counts;
use crate::error::{Error, Result};
use crate::problem::{By, FeatureCalculator, FeatureTracker, Key, Search};

/// Counts by length, for each key of the question. In an engine's rows the length is the search's, and a
/// dot stands for its whole orbit.
#[derive(Default)]
pub struct Rows(pub BTreeMap<Key, Vec<BigUint>>);

impl Rows {
    pub fn add(&mut self, key: Key, length: usize, patterns: impl Into<BigUint>) {
        let row = self.0.entry(key).or_default();
        row.resize(row.len().max(length + 1), BigUint::ZERO);
        row[length] += patterns.into();
    }

    pub fn add_row(&mut self, key: Key, row: impl IntoIterator<Item = BigUint>) {
        for (length, patterns) in row.into_iter().enumerate() {
            self.add(key, length, patterns);
        }
    }

    /// From a row for each group of first dots, and within that for each group of last dots. If the search
    /// has one feature, there are such rows for each of its values from `first_value`.
    pub fn by_groups(
        search: &Search,
        first_value: u64,
        rows: impl IntoIterator<Item = Vec<BigUint>>,
    ) -> Self {
        let starts = search.start_groups();
        let ends = search.end_groups();
        let mut all = Self::default();
        for (nth, row) in rows.into_iter().enumerate() {
            let (value, group) = nth.div_rem(&(starts.len() * ends.len()));
            let value = first_value + value as u64;
            if let (Some(&first), Some(&last)) =
                (starts[group / ends.len()].first(), ends[group % ends.len()].first())
                && search.features.iter().all(|&feature| search.problem().allows(feature, value))
            {
                all.add_row(Self::key(search, first, last, |_| value), row);
            }
        }
        all
    }

    /// The key of the patterns between two of the search's dots that have these values of features.
    pub fn key(search: &Search, first: usize, last: usize, value: impl Fn(By) -> u64) -> Key {
        search.question.key(|by| match by {
            By::Start => search.prefix().first().copied().unwrap_or(search.layout_dot(first)) as u64,
            By::End => search.layout_dot(last) as u64,
            feature => value(feature),
        })
    }

    /// Gives each dot of an orbit an equal share of the orbit's row.
    fn spread_over_orbits(self, search: &Search) -> Result<Self> {
        let by = search.question.by();
        let group = &search.table_symmetries;
        let mut spread = Self::default();
        for (key, row) in &self.0 {
            // Where only one start of each orbit was counted, its row stands for all of them.
            let start =
                by.iter().position(|&by| by == By::Start).filter(|_| group.len() > search.symmetries.len());
            let starts = start.map_or(1, |nth| {
                BTreeSet::from_iter(group.iter().map(|symmetry| search.image(symmetry, key[nth] as usize)))
                    .len()
            });
            for symmetry in group {
                let mut image = *key;
                for (dot, _) in image.iter_mut().zip(&by).filter(|(_, by)| !by.is_feature()) {
                    *dot = search.image(symmetry, *dot as usize) as u64;
                }
                spread.add_row(image, row.iter().map(|count| count * starts));
            }
        }
        spread.scaled(1, group.len())
    }

    /// Every count times a fraction, which symmetry says must leave it whole.
    fn scaled(mut self, numerator: usize, denominator: usize) -> Result<Self> {
        for count in self.0.values_mut().flatten() {
            let (each, rest) = count.div_rem(&denominator.into());
            if rest != BigUint::ZERO {
                return Err(Error::CheckFailed(
                    "symmetric patterns have unequal counts, so the count cannot be trusted".to_owned(),
                ));
            }
            *count = each * numerator;
        }
        Ok(self)
    }
}

impl Counts {
    pub(super) fn from_rows(search: &Search, mut rows: Rows) -> Result<Self> {
        // No engine sees the pattern that is the prefix alone, so that is added at the end.
        for row in rows.0.values_mut() {
            row[0] = BigUint::ZERO;
        }
        let (own, orbit) = search.share_of_orbit;
        rows = rows.scaled(own, orbit)?;
        if search.question.axes().any(By::is_dot) {
            rows = rows.spread_over_orbits(search)?;
        }
        let sum = |length: usize| rows.0.values().filter_map(|row| row.get(length)).sum();
        let from_zero = search.by_problem_length((0..=search.max_length).map(sum).collect(), 1_u8.into());
        let after_prefix = |(key, row)| (key, search.by_problem_length(row, BigUint::ZERO));
        let mut parts: BTreeMap<Key, Vec<BigUint>> = rows.0.into_iter().map(after_prefix).collect();
        let tracker = FeatureTracker::new(&search.question, FeatureCalculator::by_definition);
        let prefix = search.prefix();
        if search.prefix_counts
            && let Some(key) = tracker.key(prefix, &tracker.sums(prefix))
        {
            parts.entry(key).or_insert_with(|| vec![BigUint::ZERO; from_zero.len()])[prefix.len()] =
                1_u8.into();
        }
        Ok(Self::new(&search.question, from_zero, parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;

    #[test]
    fn an_orbit_whose_count_does_not_divide_is_an_error() {
        let search = Search::new(&Problem::builder("2x2".parse().unwrap()).build().unwrap().by(By::End));
        let counts = |row: [u8; 2]| {
            Counts::from_rows(&search, Rows::by_groups(&search, 0, [row.map(BigUint::from).to_vec()]))
        };
        assert!(counts([0, 4]).is_ok());
        assert!(matches!(counts([0, 5]).unwrap_err(), crate::Error::CheckFailed(_)));
    }
}
