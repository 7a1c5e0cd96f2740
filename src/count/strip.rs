//! One and two rows, in polynomial time.
//!
//! Within a row, a step goes to the nearest unvisited dot on either side. So a *run* of j dots in
//! one row is an interval of the dots that were left, and if u stay unvisited it can be drawn in
//! (u+1) · 2^(j−1) ways. One row is one run. On two rows every step across is legal, so a pattern
//! is a series of runs in alternating rows, and only the number of dots left in each row matters.

use itertools::Itertools;
use num_bigint::BigUint;

use super::method::{Method, Request};
use super::rows::Rows;
use super::{Cost, Counts};
use crate::error::Result;
use crate::geometry::Rule;
use crate::problem::{Problem, Search};
use crate::progress::{Progress, report};

#[derive(Clone, Copy, Debug)]
pub struct Strip {
    two_rows: bool,
    columns: usize,
    max_length: usize,
}

impl Method for Strip {
    fn plan(request: &Request) -> Result<Self, String> {
        let strip = Self::of(&request.question.problem).filter(|_| !request.search.question.is_table());
        strip.ok_or("counts grids of one or two rows by length, under the rule gcd or lineageos and without constraints".into())
    }

    fn cost(&self) -> Cost {
        // The counts themselves are the bulk, above all while they are written out in decimal.
        let counts: f64 =
            (0..=self.max_length).map(|length| self.bytes_at(length) / self.cells_at(length)).sum();
        Cost::undivided(6.5 * counts, self.work() * 4e-10, 1)
    }

    fn word(&self) -> &'static str {
        "big integer"
    }

    fn count(&self, search: &Search, _: f64, progress: &dyn Progress) -> Result<Counts> {
        Counts::from_rows(search, Rows::by_groups(search, 0, [self.counts(progress)?]))
    }
}

impl Strip {
    /// The problem as a strip, if it is one.
    fn of(problem: &Problem) -> Option<Self> {
        let mut sides = problem.plain_grid()?.iter().copied().filter(|&side| side > 1).collect_vec();
        sides.sort_unstable();
        let (two_rows, columns) = match (problem.rule(), &sides[..]) {
            (Rule::Gcd | Rule::LineageOs | Rule::Queen | Rule::Rook, [] | [_]) => (false, problem.dots()),
            (Rule::Gcd | Rule::LineageOs, &[2, columns]) => (true, columns),
            _ => return None,
        };
        Some(Self { two_rows, columns, max_length: problem.max_length() })
    }

    /// How many numbers are added to get the patterns of one length.
    fn cells_at(self, length: usize) -> f64 {
        if self.two_rows { (length.min(2 * self.columns - length) + 1) as f64 } else { 1.0 }
    }

    /// The bytes of the numbers that are added for one length.
    fn bytes_at(self, length: usize) -> f64 {
        let bits_per_dot = if self.two_rows { (self.columns as f64).log2() } else { 1.0 };
        self.cells_at(length) * (length as f64 * bits_per_dot / 8.0 + 48.0)
    }

    fn work(self) -> f64 {
        (1..=self.max_length).map(|length| self.bytes_at(length)).sum()
    }

    /// The counts for each length from 0.
    fn counts(self, progress: &dyn Progress) -> Result<Vec<BigUint>> {
        let columns = self.columns;
        let mut counts = vec![BigUint::from(1_u8)];
        if !self.two_rows {
            counts.extend(
                (1..=self.max_length).map(|length| BigUint::from(columns - length + 1) << (length - 1)),
            );
            return Ok(counts);
        }
        // Both lists count the patterns of the current length, by how many dots they have visited in the
        // row that they do not end in. `shapes` leaves out the factor u+1 that places the last run.
        let mut shapes = vec![BigUint::ZERO; columns + 1];
        let mut patterns = shapes.clone();
        patterns[0] = BigUint::from(2_u8);
        let work = self.work();
        let mut done = 0.0;
        for length in 1..=self.max_length {
            let others = length.saturating_sub(columns)..=(length - 1).min(columns);
            for other in others.clone() {
                shapes[other] <<= 1;
                shapes[other] += &patterns[length - 1 - other];
            }
            let mut count = BigUint::ZERO;
            for other in others {
                patterns[other].clone_from(&shapes[other]);
                patterns[other] *= (columns + other - length + 1) as u64;
                count += &patterns[other];
            }
            counts.push(count);
            done += self.bytes_at(length);
            report(progress, done / work)?;
        }
        Ok(counts)
    }
}
