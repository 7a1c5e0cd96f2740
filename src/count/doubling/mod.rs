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
mod cost;
mod heads;
mod join;
mod sets;
mod supersets;
mod tails;
mod terms;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use num_bigint::BigUint;

pub use cost::Doubling;

use super::method::{Method, Request, lacks_features};
use super::rows::Rows;
use super::{Cost, Counts, Settings};
use crate::error::{Error, Result};
use crate::problem::Search;
use crate::progress::{Progress, progress_ranges};
use board::Board;
use cost::{fits_its_words, separate_lengths};
use heads::Heads;
use join::Openings;
use sets::{MAX_DOTS, Set, U256};
use supersets::Supersets;
use tails::Tails;
use terms::TailTerm;

impl Method for Doubling {
    fn plan(request: &Request) -> Result<Self, String> {
        let Request { search, resources, avoid, .. } = *request;
        if !search.features.is_empty() {
            return Err(lacks_features(search));
        }
        let plans = Self::all(search, resources)
            .into_iter()
            .filter(|plan| avoid.is_none_or(|first| *first != plan.settings()));
        plans
            .min_by(|a, b| resources.compare(a.cost, b.cost))
            .ok_or(format!("counts only short patterns, on at most {MAX_DOTS} dots"))
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn settings(&self) -> Settings {
        Settings { head_length: Some(self.head_length), ..Settings::of_word("u16") }
    }

    fn count(&self, search: &Search, max_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        self.count_at(Level::new(), search, max_bytes, progress)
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
        if search.max_length == 0 {
            return Counts::from_rows(search, Rows::default());
        }
        let widened = search.of_whole_orbit();
        let search = widened.as_ref().unwrap_or(search);
        let rows = match search.dots() {
            ..=64 => self.rows::<u64>(search, level, max_bytes, progress)?,
            65..=128 => self.rows::<u128>(search, level, max_bytes, progress)?,
            _ => self.rows::<U256>(search, level, max_bytes, progress)?,
        };
        Counts::from_rows(search, Rows::by_groups(search, 0, rows))
    }

    /// The counts by length from 0, for each group of starts and within it for each group of ends.
    fn rows<S: Set>(
        &self,
        search: &Search,
        level: Level,
        max_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<BigUint>>> {
        let board = &Board::<S>::new(search);
        let head_length = self.head_length;
        let max_steps = board.rays.iter().map(|rays| rays.iter().map(<[u16]>::len).sum()).max().unwrap_or(0);
        assert!(fits_its_words(search, head_length, max_steps), "the plan proves that no word overflows");
        let openings = &Openings::new(board);
        let processor = (self.cost.threads, level);
        let starts = search.start_groups();
        let ends = search.end_groups();
        let lengths = separate_lengths(search, head_length);
        let mut rows = Vec::new();
        for (starts, progress_range) in
            starts.iter().zip(progress_ranges(progress, starts.iter().map(|_| 1.0)))
        {
            let stages = progress_ranges(&progress_range, self.stage_seconds);
            let starts = S::of_all(starts.iter().copied());
            let Heads { layer, shorter } =
                heads::count(search, board, starts, head_length, processor, &stages[0])?;
            let supersets = &Supersets::new(layer, head_length, board.dots, processor, &stages[1])?;
            let by_group = progress_ranges(&stages[2], ends.iter().map(|dots| dots.len() as f64));
            for (ends, progress_range) in ends.iter().zip(by_group) {
                let ends = S::of_all(ends.iter().copied());
                let orbits = || {
                    (0..board.representatives.len()).filter(|&orbit| ends.has(board.representatives[orbit]))
                };
                let on_ends = |by_orbit: &Vec<u128>| orbits().map(|orbit| by_orbit[orbit]).sum::<u128>();
                let mut row: Vec<BigUint> = shorter.iter().map(on_ends).map(BigUint::from).collect();
                // Each length takes about ten times as long as the one before it.
                let by_length = progress_ranges(
                    &progress_range,
                    lengths.clone().map(|length| 10_f64.powi(length as i32)),
                );
                for (length, progress) in lengths.clone().zip(&by_length) {
                    let plan = &self.with_spare_memory(max_bytes, size_of::<TailTerm<S>>());
                    let done = 0.into();
                    let tails =
                        Tails { plan, search, board, openings, supersets, level, length, progress, done };
                    for &count in &tails.count(ends)?[row.len() - head_length..] {
                        row.push(not_negative(count)?);
                    }
                }
                rows.push(row);
            }
        }
        Ok(rows)
    }
}

/// The terms have signs, but their sum is a count.
fn not_negative(sum: i128) -> Result<BigUint> {
    let bug = |_| Error::CheckFailed("a count came out negative; this is a bug in lockcount".to_owned());
    BigUint::try_from(sum).map_err(bug)
}
