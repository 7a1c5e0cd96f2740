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
mod sets;
mod sums;
mod supersets;
mod tails;
mod terms;
#[cfg(test)]
mod tests;
mod value;
mod weights;

use fearless_simd::Level;
use num_bigint::BigUint;

pub use cost::Doubling;

use super::method::{Method, Request};
use super::rows::Rows;
use super::{Cost, Counts, Settings};
use crate::error::{Error, Result};
use crate::problem::Search;
use crate::progress::{Progress, progress_ranges};
use board::Board;
use bounds::fits_its_words;
use cost::separate_lengths;
use heads::Heads;
use join::Openings;
use sets::{MAX_DOTS, Set, U256};
use tails::Tails;
use terms::TailTerm;
use value::{POLYNOMIAL_LANES, Value};
use weights::Weights;

impl Method for Doubling {
    fn plan(request: &Request) -> Result<Self, String> {
        let Request { search, resources, avoid, .. } = *request;
        let plans = Self::all(search, resources)?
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
        let weights = &Weights::of(search).map_err(|lack| Error::Invalid(lack.into()))?;
        assert!(fits_its_words(search, weights, self.head_length), "the plan proves that no word overflows");
        let rows = match (search.dots(), weights.feature()) {
            (..=64, None) => Self::rows::<u64, 1>,
            (..=128, None) => Self::rows::<u128, 1>,
            (_, None) => Self::rows::<U256, 1>,
            (..=64, Some(_)) => Self::rows::<u64, POLYNOMIAL_LANES>,
            (_, Some(_)) => Self::rows::<u128, POLYNOMIAL_LANES>,
        };
        Counts::from_rows(search, rows(self, search, weights, level, max_bytes, progress)?)
    }

    fn rows<S: Set, const LANES: usize>(
        &self,
        search: &Search,
        weights: &Weights,
        level: Level,
        max_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<Rows> {
        let board = &Board::<S>::new(search, weights);
        let openings = &Openings::new(board);
        let value = Value::<LANES>::new(weights.degrees[self.head_length], weights.max_degree());
        let plan = &self.with_spare_memory(max_bytes, size_of::<TailTerm<S>>());
        let starts = search.start_groups();
        let ends = search.end_groups();
        let lengths = separate_lengths(search, self.head_length);
        let mut rows = Rows::default();
        for (starts, progress) in starts.iter().zip(progress_ranges(progress, starts.iter().map(|_| 1.0))) {
            let stages = progress_ranges(&progress, self.stage_seconds);
            let first_dots = S::of_all(starts.iter().copied());
            let heads = &Heads::count(
                self,
                (search, weights),
                board,
                value,
                first_dots,
                level,
                [&stages[0], &stages[1]],
            )?;
            for (ends, progress) in
                ends.iter().zip(progress_ranges(&stages[2], ends.iter().map(|dots| dots.len() as f64)))
            {
                let last_dots = S::of_all(ends.iter().copied());
                let mut by_length = vec![vec![0; value.product_width()]; self.head_length];
                for (shorter, _) in
                    heads.shorter.iter().zip(&board.representatives).filter(|&(_, &dot)| last_dots.has(dot))
                {
                    for (sums, more) in by_length.iter_mut().zip(&shorter.0) {
                        sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
                    }
                }
                // Each length takes about ten times as long as the one before it.
                let ranges =
                    progress_ranges(&progress, lengths.clone().map(|length| 10_f64.powi(length as i32)));
                for (length, progress) in lengths.clone().zip(&ranges) {
                    let tails = Tails {
                        plan,
                        search,
                        board,
                        openings,
                        heads,
                        value,
                        level,
                        length,
                        progress,
                        done: 0.into(),
                    };
                    by_length.extend(tails.count(last_dots)?.0.drain(by_length.len()..));
                }
                add_rows(&mut rows, (search, weights), [starts, ends], &by_length)?;
            }
        }
        Ok(rows)
    }
}

/// Adds the patterns from one group of first dots to one group of last dots, given a polynomial for each length.
fn add_rows(
    rows: &mut Rows,
    (search, weights): (&Search, &Weights),
    [starts, ends]: [&Vec<usize>; 2],
    by_length: &[Vec<i128>],
) -> Result<()> {
    let (Some(&first), Some(&last)) = (starts.first(), ends.first()) else { return Ok(()) };
    for (length, coefficients) in by_length.iter().enumerate() {
        for (value, count) in weights.by_value(length, coefficients) {
            // The terms have signs, but their sum is a count.
            let bug =
                |_| Error::CheckFailed("a count came out negative; this is a bug in lockcount".to_owned());
            let count = BigUint::try_from(count).map_err(bug)?;
            if weights.feature().is_none_or(|feature| search.problem().allows(feature, value)) {
                rows.add(Rows::key(search, first, last, |_| value), length, count);
            }
        }
    }
    Ok(())
}
