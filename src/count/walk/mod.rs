//! Walks every pattern, for the features that depend on the whole line, and wherever there are few patterns.
//!
//! It takes one first dot for each orbit, and shares the pairs of first two dots among the threads.
//! It turns back where a condition can no longer be met. Crossings alone go quicker in [`batches`].
//!
//! The count is Σ |orbit| · (patterns from its first dot). The time is in proportion to the patterns that are walked,
//! and the memory is O(n²) for the ray tables of n dots, with one number for each cell of the table.

mod batches;
mod cost;

use rustc_hash::FxHashMap;

pub use cost::Walk;

use super::method::{Method, QUICK_SECONDS, Request};
use super::rows::Rows;
use super::size_estimate::SizeEstimate;
use super::{Cost, Counts, Settings};
use crate::error::{Error, Result};
use crate::geometry::{RayTable, orbits};
use crate::machine::share_tasks;
use crate::problem::{FeatureCalculator, FeatureTracker, Key, Search, Sums};
use crate::progress::Progress;

fn first_orbits(search: &Search) -> Vec<Vec<usize>> {
    orbits(&search.symmetries)
        .into_iter()
        .filter(|orbit| search.max_length > 0 && search.starts[orbit[0]])
        .collect()
}

/// One thread's walk.
struct Walker<'a> {
    search: &'a Search,
    ray_tables: &'a [RayTable],
    tracker: &'a FeatureTracker,
    progress: &'a dyn Progress,
    /// The longest of the search's lengths that is walked.
    max_length: usize,
    /// The layout's dots, the prefix included.
    pattern: Vec<usize>,
    /// The sums after the prefix, and after each later dot.
    sums: Vec<Sums>,
    visited: Vec<bool>,
    /// How many patterns the current one stands for.
    weight: u64,
    /// The patterns so far, by key and length.
    ended: FxHashMap<(Key, usize), u64>,
    /// The sum of the leading feature over the patterns that are asked for.
    sum: u128,
    walked: u32,
}

impl Method for Walk {
    fn plan(request: &Request) -> Result<Self, String> {
        let Request { search, resources, rival_seconds, size_estimate, .. } = *request;
        if rival_seconds <= QUICK_SECONDS {
            return Err("is not needed".into());
        }
        let plan = Self::best(
            search,
            size_estimate.get_or_init(|| SizeEstimate::sampled(search, 0, resources.effort_share)),
            resources,
        );
        let pruned = SizeEstimate::with_minimums(search, resources.effort_share)
            .map(|size_estimate| Self::one_by_one(search, &size_estimate, search.max_length, resources));
        Ok(pruned.filter(|pruned| pruned.cost.seconds < plan.cost.seconds).unwrap_or(plan))
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn settings(&self) -> Settings {
        Settings::of_word("u64")
    }

    fn count(&self, search: &Search, _: f64, progress: &dyn Progress) -> Result<Counts> {
        let prefix = search.prefix();
        let threads = self.cost.threads;
        let ray_tables = &search.ray_tables(threads, &())?;
        let tracker =
            &FeatureTracker::new(&search.question, FeatureCalculator::new).with_minimums(&search.question);
        let (mut rows, max_length, progress) = match self.head_length {
            Some(head) => {
                (batches::count(search, ray_tables, head, threads, progress)?, head, &() as &dyn Progress)
            }
            None => (Rows::default(), search.max_length, progress),
        };
        // A task is a first dot and one of its rays. One more task for each first dot counts that dot alone.
        // The tasks are only numbered, since a list of them would take more memory than the ray tables.
        let orbits = first_orbits(search);
        let mut first_tasks = Vec::new();
        let mut tasks = 0;
        for orbit in &orbits {
            first_tasks.push(tasks);
            tasks += ray_tables[orbit[0]].rays() + 1;
        }
        let new_walker = || {
            let pattern = prefix.to_vec();
            let sums = vec![tracker.sums(prefix)];
            let visited = vec![false; search.dots() + 1];

            Walker {
                search,
                ray_tables,
                tracker,
                progress,
                max_length,
                pattern,
                sums,
                visited,
                weight: 0,
                ended: FxHashMap::default(),
                sum: 0,
                walked: 0,
            }
        };
        let walkers = share_tasks(threads, tasks, progress, &new_walker, &|walker, task| {
            let nth = first_tasks.partition_point(|&first_task| first_task <= task) - 1;
            let first = orbits[nth][0];
            let weight = orbits[nth].len() as u64;
            let ray = task - first_tasks[nth];
            walker.weight = weight;
            if walker.enter(first) {
                if ray == ray_tables[first].rays() {
                    walker.tally(first, 1);
                } else if max_length > 1 {
                    walker.walk(first, ray)?;
                }
                walker.leave(first);
            }
            Ok(())
        })?;

        for (&(key, length), &patterns) in walkers.iter().flat_map(|walker| &walker.ended) {
            rows.add(key, length, patterns);
        }
        let of_prefix = tracker.leading(&tracker.sums(prefix)) * u128::from(search.prefix_is_asked_for());
        let sum = walkers.iter().map(|walker| walker.sum).sum::<u128>() + of_prefix;
        Ok(Counts::from_rows(search, rows)?.with_stroke(tracker.real(sum)))
    }
}

impl Walker<'_> {
    /// Adds a dot to the pattern, unless that passes the upper bound of a condition.
    fn enter(&mut self, dot: usize) -> bool {
        let next = self.search.layout_dot(dot);
        let Some(sums) = self.tracker.step(&self.pattern, next, self.sums[self.sums.len() - 1]) else {
            return false;
        };
        self.sums.push(sums);
        self.pattern.push(next);
        self.visited[dot] = true;
        true
    }

    fn leave(&mut self, dot: usize) {
        self.sums.pop();
        self.pattern.pop();
        self.visited[dot] = false;
    }

    fn tally(&mut self, last: usize, length: usize) {
        let search = self.search;
        let sums = &self.sums[length];
        if search.may_end(last, |dot| self.visited[dot])
            && let Some(key) = self.tracker.key(&self.pattern, sums)
        {
            *self.ended.entry((key, length)).or_default() += self.weight;
            if search.problem().asks_for(self.pattern.len()) {
                self.sum += self.tracker.leading(sums) * u128::from(self.weight);
            }
        }
    }

    /// Walks all that goes on along one ray from the first dot.
    fn walk(&mut self, first: usize, ray: usize) -> Result<()> {
        // The trail holds each dot with the rays that are left to try. Recursion would not do, since a
        // pattern may be 4096 dots deep.
        let mut trail = vec![(first, ray..ray + 1)];
        while let (length, Some((last, rays))) = (trail.len(), trail.last_mut()) {
            let last = *last;
            let ray_table = &self.ray_tables[last];
            let Some(dot) = rays.find_map(|ray| self.step(ray_table, ray, length)) else {
                trail.pop();
                if length > 1 {
                    self.leave(last);
                }
                continue;
            };
            self.tally(dot, length + 1);
            if length + 1 < self.max_length {
                trail.push((dot, 0..self.ray_tables[dot].rays()));
            } else {
                self.leave(dot);
            }
            self.walked = self.walked.wrapping_add(1);
            if self.walked.is_multiple_of(1 << 14) && self.progress.cancelled() {
                return Err(Error::Cancelled);
            }
        }
        Ok(())
    }

    /// Takes the step along one ray, if a pattern of `length` dots may, and gives the dot that it reaches.
    fn step(&mut self, ray_table: &RayTable, ray: usize, length: usize) -> Option<usize> {
        let dot = ray_table.step_along(ray, &self.visited);
        (dot < self.ray_tables.len() && self.search.allows(length, dot) && self.enter(dot)).then_some(dot)
    }
}
