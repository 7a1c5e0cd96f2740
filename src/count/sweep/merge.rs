//! Rebuilds exact counts from the tallies of all shards, and audits them on the way.
//!
//! Each pivot's tallies are counts of some of the patterns, so the Chinese remainder theorem must
//! give at most the bound. With a check modulus, one wrong residue always gives more. A pattern
//! with only j < h dots in the cut is counted under binomial(c−j, h−j) pivots, and the sum over all
//! pivots must divide by that exactly.

use std::mem;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::{Integer, binomial};
use num_traits::Zero;

use super::weights::{Weights, interpolate};
use super::{Sweep, Tally};
use crate::count::rows::Rows;
use crate::count::{Counts, Inconsistency};

/// The Chinese remainder theorem, for some pairwise coprime moduli.
struct ChineseRemainders {
    product: BigUint,
    /// For each modulus, the least number that leaves 1 by it and 0 by the others.
    units: Vec<BigUint>,
}

impl ChineseRemainders {
    fn new(moduli: &[u128]) -> Self {
        let product: BigUint = moduli.iter().map(|&modulus| BigUint::from(modulus)).product();
        let unit = |&modulus: &u128| {
            let others = &product / modulus;
            others.modinv(&modulus.into()).expect("the moduli are pairwise coprime") * others
        };
        Self { units: moduli.iter().map(unit).collect(), product }
    }

    /// The least number with these residues.
    fn solve(&self, residues: impl Iterator<Item = u128>) -> BigUint {
        self.units.iter().zip(residues).map(|(unit, residue)| unit * residue).sum::<BigUint>() % &self.product
    }
}

/// Takes the tallies in the order of their shards, and holds those of one pivot at a time.
pub struct ShardMerger<'a> {
    sweep: &'a Sweep,
    remainders: ChineseRemainders,
    waiting: Vec<Tally>,
    shards_done: usize,
    /// For each round, the exact sum of each cell of the tallies.
    sums: Vec<Vec<BigUint>>,
    suspects: Vec<usize>,
}

impl<'a> ShardMerger<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let cells = sweep.tally_rows() * (sweep.wiring.max_length + 1);
        let remainders = ChineseRemainders::new(&sweep.settings.moduli);
        let sums = vec![vec![BigUint::zero(); cells]; sweep.passes.len() / sweep.settings.moduli.len()];
        Self { sweep, remainders, waiting: vec![], shards_done: 0, sums, suspects: vec![] }
    }

    pub fn add(&mut self, tally: Tally) {
        self.waiting.push(tally);
        if self.waiting.len() < self.sweep.passes.len() {
            return;
        }
        let mut waiting = mem::take(&mut self.waiting);
        let moduli = self.sweep.settings.moduli.len();
        if !self.sweep.search.features.is_empty() {
            to_coefficients(&mut waiting, &self.sweep.settings.moduli, self.sweep.wiring.starts.len());
        }
        let class_size = self.sweep.pivots[self.shards_done / waiting.len()].1;
        for (round, tallies) in waiting.chunks(moduli).enumerate() {
            let Some(counts) = self.rebuild(&self.remainders, &Vec::from_iter(tallies)) else {
                let first_shard = self.shards_done + round * moduli;
                self.suspects.extend(self.suspect_moduli(tallies).into_iter().map(|nth| first_shard + nth));
                continue;
            };
            for (sum, count) in self.sums[round].iter_mut().zip(counts) {
                *sum += count * class_size;
            }
        }
        self.shards_done += waiting.len();
    }

    pub fn finish(self) -> Result<Counts, Inconsistency> {
        let Self { sweep, sums, suspects, .. } = self;
        if !suspects.is_empty() {
            let finding = "the residues of the passes disagree".to_owned();
            return Err(Inconsistency { finding, suspects });
        }
        let cut = sweep.settings.split.cut.len();
        let ends = sweep.wiring.ends.len();
        let lengths = sweep.wiring.max_length + 1;
        let first_value = Weights::of(&sweep.search).map_or(0, |weights| weights.of_prefix);
        let mut rows = vec![vec![BigUint::zero(); lengths]; sums.len() * ends];
        for (round, sums) in sums.iter().enumerate() {
            for (cell, sum) in sums.iter().enumerate() {
                let (depth, end) = (cell / lengths).div_rem(&ends);
                let (count, rest) =
                    sum.div_rem(&binomial((cut - depth) as u64, (cut / 2 - depth) as u64).into());
                if !rest.is_zero() {
                    return Err(Inconsistency::among(sweep, "the shards' sums do not divide exactly"));
                }
                rows[round * ends + end][cell % lengths] += count;
            }
        }
        Counts::from_rows(&sweep.search, Rows::by_groups(&sweep.search, first_value, rows))
            .map_err(|cause| Inconsistency::among(sweep, cause))
    }

    /// Rebuilds the count in each cell from its residues, given a tally for each modulus. `None` if one is above
    /// the bound.
    fn rebuild(&self, remainders: &ChineseRemainders, tallies: &[&Tally]) -> Option<Vec<BigUint>> {
        let lengths = self.sweep.wiring.max_length + 1;
        let count =
            |cell: usize| remainders.solve(tallies.iter().map(|tally| tally[cell / lengths][cell % lengths]));
        (0..self.sums[0].len())
            .map(|cell| Some(count(cell)).filter(|count| *count <= self.sweep.bound))
            .collect()
    }

    /// The moduli whose tally may be wrong: those without which the others agree, or else all of them.
    fn suspect_moduli(&self, tallies: &[Tally]) -> Vec<usize> {
        let explains = |&nth: &usize| {
            let mut moduli = self.sweep.settings.moduli.clone();
            let mut others = Vec::from_iter(tallies);
            moduli.remove(nth);
            others.remove(nth);
            self.rebuild(&ChineseRemainders::new(&moduli), &others).is_some()
        };
        let single = (0..tallies.len()).filter(explains).collect_vec();
        if single.is_empty() { (0..tallies.len()).collect() } else { single }
    }
}

/// The rounds of a feature evaluate a polynomial. This turns their tallies into its coefficients, one for each value.
fn to_coefficients(tallies: &mut [Tally], primes: &[u128], start_groups: usize) {
    let rows = tallies[0].len();
    let lengths = tallies[0][0].len();
    let per_point = primes.len() * start_groups;
    for (nth, &prime) in primes.iter().cycle().take(per_point).enumerate() {
        let mut of_prime = tallies[nth..].iter_mut().step_by(per_point).collect_vec();
        for (row, length) in (0..rows * lengths).map(|cell| cell.div_rem(&lengths)) {
            let mut values = of_prime.iter().map(|tally| tally[row][length] as u64).collect_vec();
            interpolate(&mut values, prime as u64);
            for (tally, value) in of_prime.iter_mut().zip(values) {
                tally[row][length] = value.into();
            }
        }
    }
}
