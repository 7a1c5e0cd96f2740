//! The sweep: all lengths, by visiting the sets of dots in counting order.
//!
//! g(S, b) counts the patterns that visit exactly S and end on b. Each value is written once, at
//! S − b, and read once, at S, so a queue for each dot replaces the textbook's layers, and 2^n
//! values suffice. Symmetry divides that, and residues make each value one small word. The time is
//! O(n · 2^n / symmetries) for each modulus. `docs/method.md` has the whole story.

mod arithmetic;
pub mod bench;
mod bits;
mod blocks;
mod buffers;
mod cost;
mod kernel;
mod lanes;
mod memory;
mod merge;
mod runner;
mod schedule;
mod split;
#[cfg(test)]
mod tests;
mod tile;
mod wiring;
mod word;

use fearless_simd::Level;
use num_bigint::BigUint;

pub use cost::{Budget, Design, design};
pub use merge::Inconsistency;
pub use runner::Runner;
pub use split::Split;
pub use word::Word;

use crate::error::{Error, Result, invalid};
use crate::geometry::Rays;
use crate::problem::Search;
use crate::progress::{Progress, stretches};
use wiring::Wiring;

/// The most dots that a sweep can have.
pub const MAX_DOTS: usize = split::MAX_SET_DOTS + split::CORNERS;
/// The most shards that are ever listed.
pub const MAX_SHARDS: usize = 1_000_000;

/// What a shard gives: residues of counts, by the patterns' depth in the cut and by their length.
pub type Tally = Vec<Vec<u64>>;

/// All that decides what each shard of a sweep computes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub word: Word,
    pub moduli: Vec<u128>,
    pub split: Split,
}

/// A sweep that is ready to run. Its shards are numbered by pivot, and within that by modulus.
pub struct Sweep {
    recipe: Recipe,
    wiring: Wiring,
    bound: BigUint,
    /// Each pivot, with the number of pivots that it stands for.
    pivots: Vec<(u64, usize)>,
}

/// The rays of every dot, and a proven bound on every count.
fn rays_and_bound(search: &Search) -> (Vec<Rays>, BigUint) {
    let rays: Vec<Rays> = (0..search.dots()).map(|dot| search.rays(dot)).collect();
    let bound = search.bound(rays.iter().map(Rays::count).max().unwrap_or(0));
    (rays, bound)
}

impl Sweep {
    pub fn new(search: &Search, recipe: Recipe) -> Result<Self> {
        if search.dots() > MAX_DOTS {
            invalid!("a sweep has at most {MAX_DOTS} dots");
        }
        let (rays, bound) = rays_and_bound(search);
        if !recipe.split.suits(search, &rays) || !recipe.word.accepts(&recipe.moduli, &bound) {
            invalid!("the moduli or the split of the dots do not suit the question");
        }
        let wiring = Wiring::new(search, &rays, &recipe.split);
        let pivots: Vec<_> = blocks::pivots(&wiring).take(MAX_SHARDS + 1).collect();
        if pivots.len() * recipe.moduli.len() > MAX_SHARDS {
            return Err(Error::Refused(format!(
                "the sweep has more than {MAX_SHARDS} shards; raise --memory"
            )));
        }
        Ok(Self { recipe, wiring, bound, pivots })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn shards(&self) -> usize {
        self.pivots.len() * self.recipe.moduli.len()
    }

    /// A shard's pivot and modulus.
    fn shard(&self, shard: usize) -> (u64, u128) {
        let moduli = &self.recipe.moduli;
        (self.pivots[shard / moduli.len()].0, moduli[shard % moduli.len()])
    }

    /// A shard's work, relative to the others: the fewer symmetries fix its pivot, the more.
    pub fn shard_work(&self, shard: usize) -> f64 {
        self.pivots[shard / self.recipe.moduli.len()].1 as f64
    }

    /// Whether `tally`, which may come from a file, has the shape and the range of a shard's.
    pub fn could_give(&self, shard: usize, tally: &Tally) -> bool {
        let modulus = self.shard(shard).1;
        tally.len() == self.recipe.split.cut.len() / 2 + 1
            && tally.iter().all(|by_length| by_length.len() == self.wiring.max_length + 1)
            && tally.iter().flatten().all(|&residue| u128::from(residue) < modulus)
    }

    /// Runs all shards in turn, and returns the counts by length.
    pub fn count(
        &self,
        threads: usize,
        level: Level,
        most_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<Vec<BigUint>> {
        let mut runner = Runner::new(self, threads, level, most_bytes);
        let stretches = stretches(progress, (0..self.shards()).map(|shard| self.shard_work(shard)));
        let tallies = stretches.iter().enumerate().map(|(shard, stretch)| runner.run(shard, stretch));
        self.merge(&tallies.collect::<Result<Vec<_>>>()?).map_err(|inconsistency| {
            let finding = inconsistency.finding;
            Error::CheckFailed(format!("{finding}, which points to faulty memory; run the count again"))
        })
    }
}
