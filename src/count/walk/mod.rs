//! Walks every pattern, for the features that depend on the whole line.
//!
//! It takes one first dot for each orbit, and shares the pairs of first two dots among the threads.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::census::Census;
use super::cost::thread_bytes;
use super::rows::Rows;
use super::{Budget, Cost, Counts};
use crate::error::{Error, Result};
use crate::geometry::{Fan, orbits};
use crate::machine::share_tasks;
use crate::problem::{By, Meter, Search};
use crate::progress::Progress;

/// The time to count one pattern, and to look along one ray for a step. Both are fitted to 3×4, and to 8×8 to length 5.
const SECONDS_PER_PATTERN: f64 = 25e-9;
const SECONDS_PER_RAY: f64 = 4e-9;
/// The bytes for one length and value, in a thread's table and again in the result.
const CELL_BYTES: f64 = 128.0;

fn first_orbits(search: &Search) -> Vec<Vec<usize>> {
    orbits(&search.symmetries)
        .into_iter()
        .filter(|orbit| search.max_length > 0 && search.starts[orbit[0]])
        .collect()
}

pub fn cost(search: &Search, by: By, census: &Census, budget: &Budget) -> Cost {
    let (dots, orbits, layout) = (search.dots() as f64, first_orbits(search), search.problem().layout());
    let share = orbits.len() as f64 / orbits.iter().map(Vec::len).sum::<usize>().max(1) as f64;
    let of_length = |(length, patterns): (usize, &f64)| {
        let onward = if length < search.max_length { census.rays * SECONDS_PER_RAY } else { 0.0 };
        patterns
            * (SECONDS_PER_PATTERN
                + Meter::seconds(layout.dots(), by, search.prefix().len() + length)
                + onward)
    };
    let seconds =
        share * census.patterns.iter().enumerate().map(of_length).sum::<f64>() + dots * dots * 250e-9;
    // Far-flung dots give nearly each pattern a stroke of its own.
    let longest = search.max_length as f64;
    let span = layout.spans().iter().sum::<u64>() as f64;
    let values = (longest * if by == By::Crossings { longest } else { span })
        .min(share * census.patterns.iter().sum::<f64>());
    let cells = values * (longest + 1.0) * CELL_BYTES;
    budget.on_most_threads(|threads| Cost {
        bytes: dots * (4.0 * dots + 2.0 * census.rays) + cells + thread_bytes(threads, cells / 4.0),
        seconds: seconds.min(1e300) / threads.min(budget.cores) as f64,
        threads,
    })
}

/// One thread's walk.
struct Walk<'a> {
    search: &'a Search,
    fans: &'a [Fan],
    meter: &'a Meter,
    progress: &'a dyn Progress,
    /// The layout's dots, the prefix included.
    pattern: Vec<usize>,
    visited: Vec<bool>,
    /// How many patterns the current one stands for.
    weight: u64,
    /// The patterns so far, by value and length.
    ended: FxHashMap<(u64, usize), u64>,
    /// The sum of the feature over the patterns that are asked for.
    sum: u128,
    walked: u32,
}

pub fn count(search: &Search, threads: usize, progress: &dyn Progress) -> Result<Counts> {
    let by = search.axis.feature().expect("the walk serves only features");
    let (problem, orbits) = (search.problem(), first_orbits(search));
    let (fans, meter) = (&search.fans(threads, &())?, &Meter::new(problem.layout(), by));
    let prefix_sum = meter.sum(search.prefix());
    // A task is a first dot and one of its rays. One more task for each first dot counts that dot alone.
    let rays_of = |orbit: &Vec<usize>| {
        (0..=fans[orbit[0]].rays()).map(|ray| (orbit[0], orbit.len() as u64, ray)).collect::<Vec<_>>()
    };
    let tasks: Vec<_> = orbits.iter().flat_map(rays_of).collect();
    let new_walk = || {
        let (pattern, visited) = (search.prefix().to_vec(), vec![false; search.dots() + 1]);
        let (weight, ended, sum, walked) = Default::default();
        Walk { search, fans, meter, progress, pattern, visited, weight, ended, sum, walked }
    };
    let walks = share_tasks(threads, tasks.len(), progress, new_walk, |walk, task| {
        let (first, weight, ray) = tasks[task];
        walk.weight = weight;
        let sum = walk.enter(first, prefix_sum);
        if ray == fans[first].rays() {
            walk.tally(first, 1, sum);
        } else if search.max_length > 1 {
            walk.step(first, ray, 1, sum)?;
        }
        walk.leave(first);
        Ok(())
    })?;

    let mut rows = Rows::new();
    for (&(value, length), &patterns) in walks.iter().flat_map(|walk| &walk.ended) {
        rows.entry(value).or_insert_with(|| vec![BigUint::ZERO; search.max_length + 1])[length] += patterns;
    }
    let prefix_is_asked_for = search.prefix_counts && problem.lengths().contains(&search.prefix().len());
    let sum = walks.iter().map(|walk| walk.sum).sum::<u128>() + prefix_sum * u128::from(prefix_is_asked_for);
    let mut counts = Counts::from_rows(search, rows)?;
    counts.distribution.iter_mut().for_each(|table| table.stroke = meter.real(sum));
    Ok(counts)
}

impl Walk<'_> {
    /// Adds a dot to a pattern with this sum, and returns the new sum.
    #[inline]
    fn enter(&mut self, dot: usize, sum: u128) -> u128 {
        let gain = self.meter.gain(&self.pattern, self.search.layout_dot(dot));
        self.pattern.push(self.search.layout_dot(dot));
        self.visited[dot] = true;
        sum + gain
    }

    fn leave(&mut self, dot: usize) {
        self.pattern.pop();
        self.visited[dot] = false;
    }

    #[inline]
    fn tally(&mut self, last: usize, length: usize, sum: u128) {
        let search = self.search;
        if search.ends[last] && search.required.iter().all(|&dot| self.visited[dot]) {
            *self.ended.entry((self.meter.value(&self.pattern, sum).unwrap_or(0), length)).or_default() +=
                self.weight;
            self.sum += sum
                * u128::from(self.weight * u64::from(self.pattern.len() >= search.problem().min_length()));
        }
    }

    /// Walks all that goes on along one ray from `last`, the end of a pattern of `length` dots.
    #[inline]
    fn step(&mut self, last: usize, ray: usize, length: usize, sum: u128) -> Result<()> {
        match self.fans[last].step_along(ray, &self.visited) {
            dot if dot < self.fans.len() && self.search.allows(length, dot) => {
                self.visit(dot, length + 1, sum)
            }
            _ => Ok(()),
        }
    }

    fn visit(&mut self, dot: usize, length: usize, sum: u128) -> Result<()> {
        self.walked = self.walked.wrapping_add(1);
        if self.walked.is_multiple_of(1 << 20) && self.progress.cancelled() {
            return Err(Error::Cancelled.into());
        }
        let sum = self.enter(dot, sum);
        self.tally(dot, length, sum);
        if length < self.search.max_length {
            (0..self.fans[dot].rays()).try_for_each(|ray| self.step(dot, ray, length, sum))?;
        }
        self.leave(dot);
        Ok(())
    }
}
