//! Walks every pattern, for the features that depend on the whole line, and wherever there are few patterns.
//!
//! It takes one first dot for each orbit, and shares the pairs of first two dots among the threads.
//! It turns back where a condition can no longer be met, or the required segments drawn. Crossings alone go quicker in [`batches`].
//!
//! The count is Σ |orbit| · (patterns from its first dot). The time is in proportion to the patterns that are walked,
//! and the memory is O(n²) for the ray tables of n dots, with one number for each cell of the table.

mod batches;
mod cost;
mod shards;

use rustc_hash::FxHashMap;

pub use cost::Walk;
pub use shards::{WalkSettings, WalkShards};

use super::method::{Method, QUICK_SECONDS, Request};
use super::rows::Rows;
use super::size_estimate::SizeEstimate;
use super::{Cost, Counts, Settings, ShardResult, Shards, Worklist};
use crate::error::{Error, Result};
use crate::geometry::{RayTable, orbits};
use crate::machine::share_tasks;
use crate::problem::{FeatureCalculator, FeatureTracker, Key, Search, Sums};
use crate::progress::{Progress, progress_ranges};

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
    settings: WalkSettings,
    shard: usize,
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
        let Request { search, resources, rival_seconds, fixed, size_estimate, .. } = *request;
        if rival_seconds <= QUICK_SECONDS {
            return Err("is not needed".into());
        }
        let fixed = if let Some(&Settings::Walk(settings)) = fixed { Some(settings) } else { None };
        let whole = size_estimate.get_or_init(|| SizeEstimate::sampled(search, 0, resources.effort_share));
        let pruned = SizeEstimate::with_minimums(search, resources.effort_share);
        let mut plans = vec![Self::new(search, whole, None, fixed, resources)];
        plans.extend(pruned.map(|pruned| Self::new(search, &pruned, None, fixed, resources)));
        plans.extend(
            batches::head_lengths(search).map(|head| Self::new(search, whole, Some(head), fixed, resources)),
        );
        plans.retain(|plan| fixed.is_none_or(|fixed| fixed == plan.settings));
        plans.into_iter().min_by(|a, b| resources.compare(a.cost, b.cost)).ok_or("has no such head".into())
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn word(&self) -> &'static str {
        "u64"
    }

    fn settings(&self) -> Settings {
        Settings::Walk(self.settings)
    }

    fn count(&self, search: &Search, _: f64, progress: &dyn Progress) -> Result<Counts> {
        let whole = Self { settings: WalkSettings { shards: 1, ..self.settings }, cost: self.cost };
        let result = whole.walk_shard(search, &search.ray_tables(self.cost.threads, &())?, 0, progress)?;
        Ok(WalkShards::new(search.clone(), whole.settings)?.merge(&mut [result].into_iter())?)
    }

    fn run_shards(&self, search: &Search, worklist: Worklist) -> Result<()> {
        let ray_tables = &search.ray_tables(self.cost.threads, &())?;
        let ranges = progress_ranges(worklist.progress, worklist.shards.iter().map(|_| 1.0));
        for (&shard, progress) in worklist.shards.iter().zip(&ranges) {
            if !(worklist.is_finished)(shard) {
                (worklist.keep)(shard, self.walk_shard(search, ray_tables, shard, progress)?)?;
            }
        }
        Ok(())
    }
}

impl Walk {
    fn walk_shard(
        &self,
        search: &Search,
        ray_tables: &[RayTable],
        shard: usize,
        progress: &dyn Progress,
    ) -> Result<ShardResult> {
        let Self { settings, cost: Cost { threads, .. } } = *self;
        let prefix = search.prefix();
        let tracker =
            &FeatureTracker::new(&search.question, FeatureCalculator::new).with_minimums(&search.question);
        let (mut rows, max_length, progress) = match settings.head_length {
            Some(head) => {
                let rows =
                    batches::count(search, ray_tables, head, (shard, settings.shards), threads, progress)?;
                (rows, head, &() as &dyn Progress)
            }
            None => (Rows::default(), search.max_length, progress),
        };
        // A task is a first dot and one of its rays. One more task for each first dot counts that dot alone.
        // The tasks are only numbered, since a list of them would take more memory than the ray tables.
        let orbits = first_orbits(search);
        let mut first_tasks = vec![];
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
                settings,
                shard,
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
                if ray < ray_tables[first].rays() && max_length > 1 {
                    walker.walk(first, ray)?;
                } else if ray == ray_tables[first].rays() && walker.is_in_shard(1) {
                    walker.tally(first, 1);
                }
                walker.leave(first);
            }
            Ok(())
        })?;

        for (&(key, length), &patterns) in walkers.iter().flat_map(|walker| &walker.ended) {
            rows.add(key, length, patterns);
        }
        Ok(WalkShards::result(search, walkers.iter().map(|walker| walker.sum).sum(), rows))
    }
}

impl Walker<'_> {
    /// Whether the pattern, which has `length` dots after the prefix, belongs to the shard. One that is longer than the
    /// deciding dots is reached only if it does.
    fn is_in_shard(&self, length: usize) -> bool {
        length > self.settings.deciding_dots
            || self.settings.shard_of(&self.pattern[self.pattern.len() - length..]) == self.shard
    }

    /// Adds a dot to the pattern, unless that passes the upper bound of a condition.
    fn enter(&mut self, dot: usize) -> bool {
        let next = self.search.layout_dot(dot);
        let Some(sums) = self.tracker.step(&self.pattern, next, &self.sums[self.sums.len() - 1]) else {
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
            let is_in_shard = self.is_in_shard(length + 1);
            if is_in_shard {
                self.tally(dot, length + 1);
            }
            if length + 1 < self.max_length && (is_in_shard || length + 1 < self.settings.deciding_dots) {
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
