//! The shards of doubling, and how their sums become counts.
//!
//! A *round* is for one group of first dots and one of last dots. Its terms of one number of steps are divided by their
//! orbit and their hash, and a shard takes one such part to the end. The shorter terms are *shared*: every shard of the
//! round has their sums, so a merge can compare those.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

use super::bounds::fits_its_words;
use super::sets::MAX_DOTS;
use super::sums::Sums;
use super::terms::TermPartition;
use super::weights::Weights;
use crate::count::rows::Rows;
use crate::count::{Counts, Inconsistency, MAX_SHARDS, ShardResult, Shards};
use crate::error::{Result, invalid};
use crate::geometry::orbits;
use crate::problem::Search;

/// All that decides, besides the search, what each shard of doubling computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DoublingSettings {
    /// K, the dots in a head.
    pub head_length: usize,
    /// The steps of the terms that are divided. Without any, each round is one shard.
    pub divided_steps: Option<usize>,
    /// Each orbit has its share of this many parts, rounded up.
    pub parts: usize,
}

impl DoublingSettings {
    /// The parts of the terms of an orbit with `size` of all `dots`.
    pub fn parts_of(self, size: usize, dots: usize) -> usize {
        self.parts.saturating_mul(size).div_ceil(dots)
    }
}

pub struct DoublingShards {
    pub search: Search,
    /// The part of each shard of one round, with its share of the terms.
    pub parts: Vec<(Option<TermPartition>, f64)>,
    /// The first and the last dots of each round.
    pub rounds: Vec<[Vec<usize>; 2]>,
    /// The coefficients that are kept of a polynomial.
    width: usize,
}

impl DoublingShards {
    /// Fails if the settings do not suit the question's `own` search.
    pub fn new(own: Search, settings: DoublingSettings) -> Result<Self> {
        let search = own.of_whole_orbit().unwrap_or(own);
        let DoublingSettings { head_length, divided_steps, parts } = settings;
        let all_steps = search.max_length.saturating_sub(head_length);
        let is_in_range = search.dots() <= MAX_DOTS
            && (1..=search.max_length.max(1)).contains(&head_length)
            && divided_steps.is_none_or(|steps| (1..all_steps).contains(&steps))
            && (1..=MAX_SHARDS).contains(&parts);
        let weights = is_in_range.then(|| Weights::of(&search).ok()).flatten();
        let Some(weights) = weights.filter(|weights| fits_its_words(&search, weights, head_length)) else {
            invalid!("the head or the parts do not suit the question");
        };
        let width = weights.max_degree() + 1;
        let mut parts = vec![];
        for (orbit, dots) in orbits(&search.symmetries).iter().enumerate().filter(|_| divided_steps.is_some())
        {
            let of_orbit = settings.parts_of(dots.len(), search.dots());
            let share = dots.len() as f64 / (search.dots() * of_orbit) as f64;
            parts.extend(
                (0..of_orbit).map(|nth| (Some(TermPartition { orbit, nth, parts: of_orbit }), share)),
            );
        }
        if parts.is_empty() {
            parts.push((None, 1.0));
        }
        let mut rounds = vec![];
        for starts in search.start_groups() {
            rounds.extend(search.end_groups().into_iter().map(|ends| [starts.clone(), ends]));
        }
        Ok(Self { search, parts, rounds, width })
    }

    /// A row for each length with the `shared` sums, and then one for each length with the shard's `own`.
    pub fn result(&self, shared: &Sums, own: &Sums) -> ShardResult {
        let row =
            |coefficients: &Vec<i128>| coefficients[..self.width].iter().map(|&sum| sum.into()).collect();
        shared.0.iter().chain(&own.0).map(row).collect()
    }

    /// The polynomial of each length, from the results of one round's shards.
    fn add_up(
        &self,
        round: usize,
        results: impl Iterator<Item = ShardResult>,
    ) -> Result<ShardResult, Inconsistency> {
        let lengths = self.search.max_length + 1;
        let first_shard = round * self.parts.len();
        let mut totals = vec![vec![BigInt::ZERO; self.width]; lengths];
        // Each version of the shared sums, with the shards that have it.
        let mut versions = Vec::<(ShardResult, Vec<usize>)>::new();
        for (shard, mut shared) in (first_shard..).zip(results) {
            add_to(&mut totals, &shared.split_off(lengths));
            match versions.iter_mut().find(|(version, _)| *version == shared) {
                Some((_, shards)) => shards.push(shard),
                None => versions.push((shared, vec![shard])),
            }
        }
        if let [(shared, _)] = &versions[..] {
            add_to(&mut totals, shared);
            return Ok(totals);
        }
        versions.retain(|(_, shards)| 2 * shards.len() <= self.parts.len());
        let mut suspects = versions.into_iter().flat_map(|(_, shards)| shards).collect_vec();
        suspects.sort_unstable();
        Err(Inconsistency { finding: "the shards disagree about the shorter patterns".to_owned(), suspects })
    }
}

fn add_to(totals: &mut ShardResult, rows: &ShardResult) {
    for (total, more) in totals.iter_mut().flatten().zip(rows.iter().flatten()) {
        *total += more;
    }
}

impl Shards for DoublingShards {
    fn count(&self) -> usize {
        self.rounds.len() * self.parts.len()
    }

    fn work(&self, shard: usize) -> f64 {
        self.parts[shard % self.parts.len()].1
    }

    fn could_give(&self, _: usize, result: &ShardResult) -> bool {
        result.len() == 2 * (self.search.max_length + 1)
            && result.iter().all(|row| row.len() == self.width && row.iter().all(|sum| sum.bits() < 128))
    }

    fn merge(&self, results: &mut dyn Iterator<Item = ShardResult>) -> Result<Counts, Inconsistency> {
        let search = &self.search;
        let weights = Weights::of(search).map_err(|lack| Inconsistency::among(self, lack))?;
        let mut rows = Rows::default();
        for (round, [starts, ends]) in self.rounds.iter().enumerate() {
            let by_length = self.add_up(round, results.take(self.parts.len()))?;
            let (Some(&first), Some(&last)) = (starts.first(), ends.first()) else { continue };
            for (length, coefficients) in by_length.into_iter().enumerate() {
                for (value, count) in weights.by_value(length, coefficients) {
                    // The terms have signs, but their sum is a count.
                    let count = BigUint::try_from(count)
                        .map_err(|_| Inconsistency::among(self, "a count came out negative"))?;
                    if weights.feature().is_none_or(|feature| search.problem().allows(feature, value)) {
                        rows.add(Rows::key(search, first, last, |_| value), length, count);
                    }
                }
            }
        }
        Counts::from_rows(search, rows).map_err(|cause| Inconsistency::among(self, cause))
    }
}
