//! The doubling engine: a pattern is a *head* of K dots and a *tail* of j more steps.
//!
//! Let x_v be 1 if the dot v is visited, and otherwise 0. The number of tails from a dot a is a
//! polynomial in these, since a step a → b is legal just if its blockers c are visited and b is not:
//!
//! ```text
//! h_j(a) = Σ_b (1 − x_b) · Π_c x_c · h_{j−1}(b),   with x_a = 1
//! ```
//!
//! Call its coefficients G_j(X, a), and let F(X, a) count the heads that end on a and visit all of X
//! before it. Summing the polynomial over all heads gives
//!
//! ```text
//! count(K + j) = Σ G_j(X, a) · F(X, a)
//! ```
//!
//! F is dense: [`heads`] and [`supersets`] make it, for every set of fewer than K dots. G is sparse:
//! [`terms`] and [`tails`] make it, and [`join`] multiplies the two. So the tables stop 4 to 6 dots
//! short of the longest pattern. The idea is from Schram, Barkema and Bisseling (2011), who count
//! self-avoiding walks with it.
//!
//! For a feature, F and G are polynomials in y: [`weights`] says which, and [`value`] how they are kept.
//!
//! # A row of four dots, worked
//!
//! With K = 2 the heads are 12, 21, 23, 32, 34 and 43. Dots 3 and 4 mirror 2 and 1, so only those two are
//! worked out. One step from dot 2 goes to 1, to 3, or over 3 to 4. The terms that are left out have two
//! dots or more. No head has so many before its last, so they are never made.
//!
//! ```text
//! h_1(2) = (1 − x1) + (1 − x3) + x3 (1 − x4)                            = 2 − x1 − x3 x4
//! h_1(1) = (1 − x2) + x2 (1 − x3) + x2 x3 (1 − x4)                      = 1 − x2 x3 x4
//! h_2(2) = (1 − x1) h_1(1) + (1 − x3) h_1(3) + x3 (1 − x4) h_1(4)       = 3 − 2 x1 − x3 − x4 + …
//! h_2(1) = (1 − x2) h_1(2) + x2 (1 − x3) h_1(3) + x2 x3 (1 − x4) h_1(4) = 1 + …
//!
//! a  X    F(X, a)  the heads  G_1  G_2
//! 1  {}         1  21           1    1
//! 2  {}         2  12, 32       2    3
//! 2  {1}        1  12          −1   −2
//! 2  {3}        1  32           0   −1
//! 2  {4}        0               0   −1
//! ```
//!
//! So with the mirror images, length 3 has 2 · (1 + 4 − 1) = 8 patterns, and length 4 has
//! 2 · (1 + 6 − 2 − 1) = 8.

mod board;
mod bounds;
mod cost;
mod heads;
mod join;
mod model;
mod sets;
mod shards;
mod sums;
mod supersets;
mod tails;
mod terms;
#[cfg(test)]
mod tests;
mod value;
mod weights;

use std::sync::Mutex;

use fearless_simd::Level;
use itertools::Itertools;

pub use cost::Doubling;
pub use shards::{DoublingSettings, DoublingShards};

use super::method::{Method, Request};
use super::shards::too_large;
use super::{Cost, Counts, Settings, Shards, Worklist};
use crate::error::{Error, Result};
use crate::problem::Search;
use crate::progress::{Progress, progress_ranges};
use board::Board;
use cost::separate_lengths;
use heads::Heads;
use join::Openings;
use sets::{MAX_DOTS, Set, U256};
use sums::Sums;
use tails::Tails;
use terms::TailTerm;
use value::{POLYNOMIAL_LANES, Value};
use weights::Weights;

impl Method for Doubling {
    fn plan(request: &Request) -> Result<Self, String> {
        let Request { search, resources, avoid, fixed, .. } = *request;
        let fixed = if let Some(&Settings::Doubling(settings)) = fixed { Some(settings) } else { None };
        let is_avoided = |plan: &Self| match avoid {
            Some(Settings::Doubling(first)) => first.head_length == plan.settings.head_length,
            _ => false,
        };
        let plans = Self::all(search, resources, fixed)?.into_iter().filter(|plan| !is_avoided(plan));
        plans
            .min_by(|a, b| resources.compare(a.cost, b.cost))
            .ok_or(format!("counts only short patterns, on at most {MAX_DOTS} dots"))
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn word(&self) -> &'static str {
        "u16"
    }

    fn settings(&self) -> Settings {
        Settings::Doubling(self.settings)
    }

    fn count(&self, search: &Search, max_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        self.count_at(Level::new(), search, max_bytes, progress)
    }

    fn run_shards(&self, search: &Search, worklist: Worklist) -> Result<()> {
        if self.cost.bytes > worklist.max_bytes {
            return Err(too_large(self.cost.bytes, worklist.max_bytes));
        }
        self.run(Level::new(), &DoublingShards::new(search.clone(), self.settings)?, worklist)
    }
}

impl Doubling {
    /// Counts, in at most `max_bytes` or the planned memory, whichever is more.
    fn count_at(
        &self,
        level: Level,
        search: &Search,
        max_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<Counts> {
        let shards = DoublingShards::new(search.clone(), self.settings)?;
        let results = Mutex::new(vec![vec![]; shards.count()]);
        let keep = |shard: usize, result| {
            results.lock().expect("nothing panics under the lock")[shard] = result;
            Ok(())
        };
        let all = (0..shards.count()).collect_vec();
        self.run(
            level,
            &shards,
            Worklist { shards: &all, max_bytes, progress, is_finished: &|_| false, keep: &keep },
        )?;
        Ok(shards.merge(&mut results.into_inner().expect("nothing panics under the lock").into_iter())?)
    }

    fn run(&self, level: Level, shards: &DoublingShards, worklist: Worklist) -> Result<()> {
        let search = &shards.search;
        let weights = &Weights::of(search).map_err(|lack| Error::Invalid(lack.into()))?;
        if search.max_length == 0 {
            let nothing = Sums::zero(0, weights.max_degree() + 1);
            return (worklist.keep)(0, shards.result(&nothing, &nothing));
        }
        let run = match (search.dots(), weights.feature()) {
            (..=64, None) => Self::run_with::<u64, 1>,
            (..=128, None) => Self::run_with::<u128, 1>,
            (_, None) => Self::run_with::<U256, 1>,
            (..=64, Some(_)) => Self::run_with::<u64, POLYNOMIAL_LANES>,
            (_, Some(_)) => Self::run_with::<u128, POLYNOMIAL_LANES>,
        };
        run(self, shards, weights, level, worklist)
    }

    fn run_with<S: Set, const LANES: usize>(
        &self,
        shards: &DoublingShards,
        weights: &Weights,
        level: Level,
        worklist: Worklist,
    ) -> Result<()> {
        let search = &shards.search;
        let DoublingSettings { head_length, divided_steps, .. } = self.settings;
        let board = &Board::<S>::new(search, weights);
        let openings = &Openings::new(board);
        let value = Value::<LANES>::new(weights.degrees[head_length], weights.max_degree());
        let plan = &self.with_spare_memory(worklist.max_bytes, size_of::<TailTerm<S>>());
        let lengths = separate_lengths(search, head_length);
        let per_round = shards.parts.len();
        let round_of = |shard: usize| &shards.rounds[shard / per_round];

        // The heads serve all rounds that have the same first dots.
        let by_starts = worklist.shards.chunk_by(|&a, &b| round_of(a)[0] == round_of(b)[0]).collect_vec();
        let ranges = progress_ranges(worklist.progress, by_starts.iter().map(|pending| pending.len() as f64));
        for (pending, progress) in by_starts.into_iter().zip(&ranges) {
            let share_pending = pending.len() as f64 / (per_round * search.end_groups().len()) as f64;
            let [of_heads, of_supersets, of_tails] = self.stage_seconds;
            let stages = progress_ranges(progress, [of_heads, of_supersets, of_tails * share_pending]);
            let starts = S::of_all(round_of(pending[0])[0].iter().copied());
            let size = (head_length, self.cost.threads, level);
            let heads =
                &Heads::count(size, (search, weights), board, value, starts, [&stages[0], &stages[1]])?;

            let by_round = pending.chunk_by(|a, b| a / per_round == b / per_round).collect_vec();
            let work = |pending: &&[usize]| (pending.len() * round_of(pending[0])[1].len()) as f64;
            let ranges = progress_ranges(&stages[2], by_round.iter().map(work));
            for (pending, progress) in by_round.into_iter().zip(&ranges) {
                let ends = S::of_all(round_of(pending[0])[1].iter().copied());
                let mut shared = heads.shorter_patterns(board, value, ends);
                // Each length takes about ten times as long as the one before it.
                let ranges =
                    progress_ranges(progress, lengths.clone().map(|length| 10_f64.powi(length as i32)));
                for (length, progress) in lengths.clone().zip(&ranges) {
                    let is_longest = length == search.max_length;
                    let tails = Tails {
                        plan,
                        search,
                        board,
                        openings,
                        heads,
                        value,
                        level,
                        length,
                        divided_steps: divided_steps.filter(|_| is_longest).unwrap_or(usize::MAX),
                        progress,
                        done: 0.into(),
                    };
                    let (stored, mut sums) = tails.count_shared(ends)?;
                    // The tails of one length say nothing about the lengths that have their own.
                    let known = shared.0.len();
                    shared.0.extend(sums.0.drain(known..));
                    if is_longest {
                        let parts =
                            pending.iter().map(|shard| shards.parts[shard % per_round].0).collect_vec();
                        let is_finished = |nth: usize| (worklist.is_finished)(pending[nth]);
                        let keep = |nth: usize, own: &Sums| {
                            (worklist.keep)(
                                pending[nth],
                                shards.result(&shared, &own.without_lengths_below(known)),
                            )
                        };
                        tails.count_parts(&stored, &parts, &is_finished, &keep)?;
                    }
                }
            }
        }
        Ok(())
    }
}
