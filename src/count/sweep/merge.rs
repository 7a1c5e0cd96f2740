//! Rebuilds exact counts from the tallies of all shards, and audits them on the way.
//!
//! Each pivot's tallies are counts of some of the patterns, so the Chinese remainder theorem must
//! give at most the bound. With a spare modulus, one wrong residue always gives more. A pattern
//! with only j < h dots in the cut is counted under binomial(c−j, h−j) pivots, and the sum over all
//! pivots must divide by that exactly.

use num_bigint::BigUint;
use num_integer::{Integer, binomial};
use num_traits::Zero;

use super::word::exceed;
use super::{Sweep, Tally};

/// Tallies that cannot all be right.
#[derive(Debug)]
pub struct Inconsistency {
    pub finding: &'static str,
    /// The shards that may be at fault, ascending.
    pub suspects: Vec<usize>,
}

/// The least number with these residues.
fn reconstruct(congruences: impl Iterator<Item = (u64, u128)>) -> BigUint {
    let (mut value, mut product) = (BigUint::zero(), BigUint::from(1_u8));
    for (residue, modulus) in congruences {
        let modulus = BigUint::from(modulus);
        let inverse = (&product % &modulus).modinv(&modulus).expect("the moduli are pairwise coprime");
        let shortfall = (&modulus + residue - &value % &modulus) % &modulus;
        value += &product * (shortfall * inverse % &modulus);
        product *= modulus;
    }
    value
}

impl Sweep {
    /// The counts by length, from one tally per shard.
    pub fn merge(&self, tallies: &[Tally]) -> Result<Vec<BigUint>, Inconsistency> {
        let (cut, passes) = (self.recipe.split.cut.len(), self.recipe.moduli.len());
        let lengths = self.wiring.max_length + 1;
        let mut sums = vec![vec![BigUint::zero(); lengths]; cut / 2 + 1];
        let mut suspects = Vec::new();
        for (nth, (tallies, &(_, class_size))) in tallies.chunks(passes).zip(&self.pivots).enumerate() {
            match self.rebuild(tallies, None) {
                Some(counts) => {
                    let cells = sums.iter_mut().flatten().zip(counts);
                    cells.for_each(|(sum, count)| *sum += count * class_size);
                }
                None => {
                    suspects.extend(self.suspect_passes(tallies).into_iter().map(|pass| nth * passes + pass))
                }
            }
        }
        if !suspects.is_empty() {
            return Err(Inconsistency { finding: "the residues of the passes disagree", suspects });
        }
        let mut counts = vec![BigUint::zero(); lengths];
        for (depth, sums) in sums.into_iter().enumerate() {
            let repeats = BigUint::from(binomial((cut - depth) as u64, (cut / 2 - depth) as u64));
            for (count, sum) in counts.iter_mut().zip(sums) {
                let (quotient, remainder) = sum.div_rem(&repeats);
                if !remainder.is_zero() {
                    let suspects = (0..tallies.len()).collect();
                    return Err(Inconsistency {
                        finding: "the shards' sums do not divide exactly",
                        suspects,
                    });
                }
                *count += quotient;
            }
        }
        Ok(counts)
    }

    /// One pivot's counts, by depth and then length, if none is above the bound.
    fn rebuild(&self, tallies: &[Tally], left_out: Option<usize>) -> Option<Vec<BigUint>> {
        let count = |depth: usize, length: usize| {
            let passes = (0..tallies.len()).filter(|&pass| Some(pass) != left_out);
            let count =
                reconstruct(passes.map(|pass| (tallies[pass][depth][length], self.recipe.moduli[pass])));
            (count <= self.bound).then_some(count)
        };
        let lengths = 0..=self.wiring.max_length;
        (0..tallies[0].len())
            .flat_map(|depth| lengths.clone().map(move |length| count(depth, length)))
            .collect()
    }

    /// The passes without which the others agree, or all of them if no single one explains it.
    fn suspect_passes(&self, tallies: &[Tally]) -> Vec<usize> {
        let explains = |&pass: &usize| self.rebuild(tallies, Some(pass)).is_some();
        let single: Vec<usize> = (0..tallies.len()).filter(explains).collect();
        if single.is_empty() { (0..tallies.len()).collect() } else { single }
    }

    /// Whether the moduli would still exceed the bound without the largest.
    pub fn has_spare_modulus(&self) -> bool {
        let mut moduli = self.recipe.moduli.clone();
        moduli.sort_unstable();
        moduli.pop();
        exceed(&moduli, &self.bound)
    }
}
