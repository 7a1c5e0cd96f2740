//! The sweep: all lengths, by visiting the sets of dots in counting order.
//!
//! g(S, b) counts the patterns that visit exactly S and end on b. Each value is written once, at
//! S − b, and read once, at S, so a queue for each dot replaces the textbook's layers, and 2^n
//! values suffice. Symmetry divides that, and residues make each value one small word. The time is
//! O(n · 2^n / symmetries) for each modulus. `docs/method.md` has the whole story.
//!
//! # A row of three dots, worked
//!
//! Dot 2 blocks the step between 1 and 3. The empty set reads the *origin*, which is 1.
//!
//! ```text
//! set        bits 321  reads g(S, a)      ended  writes g(S + b, b)
//! {}         000       the origin                1→ 1, 2→ 1, 3→ 1
//! {1}        001       1: 1                   1  2→ 1, 3→ 0, since 2 hides it
//! {2}        010       2: 1                   1  1→ 1, 3→ 1
//! {1, 2}     011       1: 1, 2: 1             2  3→ 2
//! {3}        100       3: 1                   1  1→ 0, since 2 hides it, 2→ 1
//! {1, 3}     101       1: 0, 3: 0             0  2→ 0
//! {2, 3}     110       2: 1, 3: 1             2  1→ 2
//! {1, 2, 3}  111       1: 2, 2: 0, 3: 2       4
//! ```
//!
//! The ended patterns, *tallied* by the size of their set, are 3, 4 and 4. Dot 3 writes 1, 0, 1, 2, and
//! reads them back in that order four sets later.

pub mod bench;
mod bits;
mod blocks;
mod buffers;
mod choice;
mod cost;
mod memory;
mod merge;
mod plain;
mod runner;
mod schedule;
mod settings;
mod split;
#[cfg(test)]
mod tests;
mod tuned;
mod weights;
mod wiring;
mod word;

use fearless_simd::Level;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

pub use cost::SweepPlan;
pub use settings::SweepSettings;
pub use split::Split;
pub use word::Word;

use super::method::{Method, Request, lacks_features};
use super::{Cost, Counts, Inconsistency, MAX_SHARDS, Resources, Settings, ShardResult, Shards, Worklist};
use crate::error::{Error, Result, invalid};
use crate::geometry::Rays;
use crate::problem::{By, Search};
use crate::progress::{Progress, progress_ranges};
use merge::ShardMerger;
use runner::Runner;
use weights::Weights;
use wiring::Wiring;
use word::Moduli;

/// The most dots that a sweep can have.
pub const MAX_SWEPT_DOTS: usize = split::MAX_SET_DOTS + split::CORNERS;

/// What a shard gives: residues of counts by length. There is a row for each number of the pivot's dots
/// that a pattern has, and within that for each group of last dots.
type Tally = Vec<Vec<u128>>;

/// One run through all sets of dots.
#[derive(Clone, Copy)]
struct Pass {
    modulus: u128,
    /// The dots that the patterns of this pass start on, as bits.
    starts: u64,
    /// For a feature, the number y at which this pass evaluates the polynomial that [`weights`] describes.
    point: u32,
}

/// A sweep that is ready to run. Its shards are numbered by pivot, and within that by pass.
pub struct Sweep {
    search: Search,
    settings: SweepSettings,
    wiring: Wiring,
    bound: BigUint,
    /// The passes in order: by round, and within a round by modulus.
    passes: Vec<Pass>,
    /// Each pivot, with the number of pivots that it stands for.
    pivots: Vec<(u64, usize)>,
}

/// The rays of every dot, and a proven bound on every count.
fn rays_and_bound(search: &Search) -> (Vec<Rays>, BigUint) {
    let rays = (0..search.dots()).map(|dot| search.rays(dot)).collect_vec();
    let bound = search.bound(rays.iter().map(Rays::count).max().unwrap_or(0));
    (rays, bound)
}

/// How often a sweep goes through its moduli: for each point of a feature, once for each group of first dots.
fn rounds(search: &Search) -> usize {
    Weights::of(search).map_or(1, |weights| weights.degree + 1) * search.start_groups().len()
}

/// The moduli that a sweep may take, unless it cannot run in this word. Only the plain kernel, in u32, has weights.
fn moduli_for(search: &Search, word: Word) -> Option<Moduli> {
    (word == Word::U32 || search.features.is_empty())
        .then_some(Moduli { word, are_prime: !search.features.is_empty() })
}

/// Whether the features of a search are sums over single steps, and no more than one.
fn has_weights_for(search: &Search) -> bool {
    matches!(search.features[..], [] | [By::KnightMoves | By::Overlaps])
}

impl Method for SweepPlan {
    fn plan(request: &Request) -> Result<Self, String> {
        let Request { search, resources, rival_seconds, avoid, fixed, .. } = *request;
        if !has_weights_for(search) {
            return Err(lacks_features(search));
        }
        if let Some(Settings::Sweep(settings)) = fixed {
            return choice::plan_for(search, settings, resources).ok_or("has no orbit to count here".into());
        }
        let avoid = if let Some(Settings::Sweep(first)) = avoid { Some(first) } else { None };
        // A dry run can take as long as all of a short count, so it is told what it has to beat.
        // Only a rough plan also stops at the time limit, since a refusal must quote the true cost.
        let limit = if resources.effort_share < 1.0 { resources.seconds } else { f64::INFINITY };
        let sweep_plan =
            choice::sweep_plan(search, &Resources { seconds: limit.min(rival_seconds), ..*resources }, avoid);
        sweep_plan.ok_or(format!(
            "takes at most {MAX_SWEPT_DOTS} dots, four of which must block nothing, and this has {}",
            search.dots()
        ))
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn word(&self) -> &'static str {
        self.settings.word.name()
    }

    fn settings(&self) -> Settings {
        Settings::Sweep(self.settings.clone())
    }

    /// The plan's memory is an upper bound.
    fn memory_margin(&self) -> f64 {
        1.0
    }

    fn count(&self, search: &Search, max_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        let sweep = Sweep::new(search.clone(), self.settings.clone())?;
        sweep.run_all(self.cost.threads, Level::new(), max_bytes, progress)
    }

    fn run_shards(&self, search: &Search, worklist: Worklist) -> Result<()> {
        let sweep = Sweep::new(search.clone(), self.settings.clone())?;
        let mut runner = Runner::new(&sweep, self.cost.threads, Level::new(), worklist.max_bytes);
        let ranges =
            progress_ranges(worklist.progress, worklist.shards.iter().map(|&shard| sweep.work(shard)));
        for (&shard, progress) in worklist.shards.iter().zip(&ranges) {
            if !(worklist.is_finished)(shard) {
                let tally = runner.run(shard, progress)?;
                let row = |residues: Vec<u128>| residues.into_iter().map(BigInt::from).collect();
                (worklist.keep)(shard, tally.into_iter().map(row).collect())?;
            }
        }
        Ok(())
    }
}

impl Sweep {
    /// Fails if the settings do not suit the question's `own` search.
    pub fn new(own: Search, settings: SweepSettings) -> Result<Self> {
        let Some(search) = settings.swept(&own) else {
            invalid!("the question has no orbit to count in place of its first or last dot");
        };
        if search.dots() > MAX_SWEPT_DOTS || !has_weights_for(&search) {
            invalid!("a sweep has at most {MAX_SWEPT_DOTS} dots, and measures only knight moves or overlaps");
        }
        let (rays, bound) = rays_and_bound(&search);
        if !settings.split.suits(&search, &rays)
            || !moduli_for(&search, settings.word)
                .is_some_and(|moduli| moduli.accept(&settings.moduli, &bound))
        {
            invalid!("the moduli or the split of the dots do not suit the question");
        }
        let wiring = Wiring::new(&search, &rays, &settings.split, settings.word);
        let of_round = |round: usize| {
            let starts = wiring.starts[round % wiring.starts.len()];
            let point = (round / wiring.starts.len()) as u32;
            settings.moduli.iter().map(move |&modulus| Pass { modulus, starts, point })
        };
        let passes = (0..rounds(&search)).flat_map(of_round).collect_vec();
        let pivots = blocks::pivots(&wiring).take(MAX_SHARDS + 1).collect_vec();
        if pivots.len() * passes.len() > MAX_SHARDS {
            let why = format!("the sweep has more than {MAX_SHARDS} shards; raise the memory limit");
            return Err(Error::Refused(why));
        }
        Ok(Self { search, settings, wiring, bound, passes, pivots })
    }

    /// A shard's pivot and pass.
    fn shard(&self, shard: usize) -> (u64, Pass) {
        (self.pivots[shard / self.passes.len()].0, self.passes[shard % self.passes.len()])
    }

    fn tally_rows(&self) -> usize {
        (self.settings.split.cut.len() / 2 + 1) * self.wiring.ends.len()
    }

    /// Runs all shards in turn.
    fn run_all(
        &self,
        threads: usize,
        level: Level,
        max_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<Counts> {
        let mut runner = Runner::new(self, threads, level, max_bytes);
        let mut merger = ShardMerger::new(self);
        let progress_ranges = progress_ranges(progress, (0..self.count()).map(|shard| self.work(shard)));
        for (shard, progress_range) in progress_ranges.iter().enumerate() {
            merger.add(runner.run(shard, progress_range)?);
        }
        Ok(merger.finish()?)
    }
}

impl Shards for Sweep {
    fn count(&self) -> usize {
        self.pivots.len() * self.passes.len()
    }

    /// The fewer symmetries fix a shard's pivot, the more work it has.
    fn work(&self, shard: usize) -> f64 {
        self.pivots[shard / self.passes.len()].1 as f64
    }

    fn could_give(&self, shard: usize, result: &ShardResult) -> bool {
        let residues = BigInt::ZERO..self.shard(shard).1.modulus.into();
        result.len() == self.tally_rows()
            && result.iter().all(|by_length| by_length.len() == self.wiring.max_length + 1)
            && result.iter().flatten().all(|residue| residues.contains(residue))
    }

    fn merge(&self, results: &mut dyn Iterator<Item = ShardResult>) -> Result<Counts, Inconsistency> {
        let mut merger = ShardMerger::new(self);
        for result in results {
            merger.add(result.iter().map(|row| row.iter().filter_map(BigInt::to_u128).collect()).collect());
        }
        merger.finish()
    }

    /// A merge holds the tallies of one pivot, and for each round their sums and the counts made of those.
    fn merge_bytes(&self) -> u64 {
        let cells = self.tally_rows() * (self.wiring.max_length + 1);
        let rounds = self.passes.len() / self.settings.moduli.len();
        (cells * (24 * self.passes.len() + 400 * rounds)) as u64
    }
}
