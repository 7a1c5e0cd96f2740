//! The layers of patterns that must draw some segments.
//!
//! Patterns go on alike if they have the same dots, the same last dot, and lack the same segments. Those that can no
//! longer draw their segments are dropped, which leaves few sets where the segments take up most of a pattern.

use itertools::Itertools;
use num_integer::binomial;
use rustc_hash::FxHashMap;

use super::layer::outgrown;
use crate::count::rows::Rows;
use crate::count::size_estimate::SizeEstimate;
use crate::count::{Cost, Resources};
use crate::error::Result;
use crate::geometry::RayTable;
use crate::machine::map_tasks;
use crate::problem::{By, Search, SegmentTracker, Undrawn};
use crate::progress::{Progress, progress_ranges, report};

/// A slot of a hash table, which is at least half used, and its copy while the table grows.
const STATE_BYTES: f64 = 100.0;
const SLOT_BYTES: f64 = 33.0;
/// The time to go on from one state, for each step that it keeps, and on each thread for each ray.
const SECONDS_PER_STEP: f64 = 80e-9;
const SECONDS_PER_RAY: f64 = 10e-9;
const STATES_PER_REPORT: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    visited: u64,
    missing: u32,
    last: u8,
}

/// The patterns of each state, in a table for each thread.
type Layer = Vec<FxHashMap<State, u128>>;

/// Whether the search fits a [`State`], and its counts a `u128`.
pub fn serves(search: &Search) -> bool {
    search.features.is_empty()
        && !search.question.is_by(By::Start)
        && search.dots() <= u64::BITS as usize
        && search.problem().segments().required.len() <= u32::BITS as usize
        && search.bound(search.dots()).bits() <= u128::BITS.into()
        && SegmentTracker::of(search.problem()).is_some_and(|tracker| tracker.follows_all())
}

pub fn cost(search: &Search, resources: &Resources) -> Cost {
    let size_estimate =
        SizeEstimate::with_minimums(search, resources.effort_share).expect("segments are a minimum");
    let required = search.required.len();
    let free = search.dots() - required;
    // Segments whose ends need no visit may be drawn or not, whatever the set.
    let ways_to_lack =
        (search.problem().segments().required.len() as f64 / (required + 1) as f64).max(1.0).powi(2);
    let states = |length: usize| {
        let free_dots =
            length.saturating_sub(required)..=length.min(search.max_length.saturating_sub(required));
        let sets = |dots: usize| {
            binomial(free as u128, dots as u128) as f64
                * binomial(required as u128, (length - dots) as u128) as f64
        };
        (free_dots.map(sets).sum::<f64>() * length as f64 * ways_to_lack).min(size_estimate.patterns[length])
    };
    let by_length = (0..=search.max_length).map(states).collect_vec();
    let peak = by_length.array_windows().map(|[layer, next]| layer + next).fold(0.0, f64::max);
    let cores = resources.threads.min(resources.cores) as f64;
    let per_state = size_estimate.rays * (SECONDS_PER_RAY + 0.25 * SECONDS_PER_STEP / cores);
    Cost::undivided(peak * STATE_BYTES, 1e-3 + by_length.iter().sum::<f64>() * per_state, resources.threads)
}

/// One count in progress.
pub struct SegmentLayers<'a> {
    pub search: &'a Search,
    pub ray_tables: &'a [RayTable],
    pub tracker: SegmentTracker,
    pub threads: usize,
    pub max_bytes: f64,
}

impl SegmentLayers<'_> {
    pub fn count(&self, progress: &dyn Progress) -> Result<Rows> {
        let search = self.search;
        let of_prefix = self.tracker.after(search.prefix());
        let starts = search.start_dots();
        let first = starts.filter_map(|dot| self.step(0, search.prefix().last().copied(), of_prefix, dot));
        let mut layer: Layer = vec![first.map(|state| (state, 1)).collect()];
        let mut rows = Rows::default();
        for (length, progress) in (1..).zip(progress_ranges(progress, vec![1.0; search.max_length])) {
            let mut ended = vec![0; search.dots()];
            for (state, patterns) in layer.iter().flatten().filter(|(state, _)| state.missing == 0) {
                if search.may_end(state.last.into(), |dot| state.visited >> dot & 1 == 1) {
                    ended[state.last as usize] += patterns;
                }
            }
            for (last, patterns) in ended.into_iter().enumerate() {
                rows.add(Rows::key(search, last, last, |_| 0), length, patterns);
            }
            if length < search.max_length {
                layer = map_tasks(self.threads, self.threads, &(), |part| {
                    self.next_part(&layer, part, &progress)
                })?;
            }
        }
        Ok(rows)
    }

    /// The state after a step from the layout's dot `from` to `dot`, unless the segments can then not be drawn.
    fn step(&self, visited: u64, from: Option<usize>, undrawn: Undrawn, dot: usize) -> Option<State> {
        let visited = visited | 1 << dot;
        let next = self.search.layout_dot(dot);
        let room = self.search.max_length.checked_sub(visited.count_ones() as usize)?;
        let undrawn = self.tracker.look_ahead(self.tracker.step(from, next, undrawn), next, room)?;
        Some(State { visited, missing: undrawn.segments as u32, last: dot as u8 })
    }

    /// The states of the next layer whose sets fall to one thread. Each thread looks through the whole `layer`.
    fn next_part(
        &self,
        layer: &Layer,
        part: usize,
        progress: &dyn Progress,
    ) -> Result<FxHashMap<State, u128>> {
        let Self { search, tracker, .. } = self;
        let is_own = |set: u64| {
            ((set.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * self.threads as u64) >> 32 == part as u64
        };
        let states: usize = layer.iter().map(FxHashMap::len).sum();
        let held_slots: usize = layer.iter().map(FxHashMap::capacity).sum();
        let of_prefix = tracker.after(search.prefix());
        let mut is_visited = vec![false; search.dots() + 1];
        let mut next = FxHashMap::default();
        for (done, (state, patterns)) in layer.iter().flatten().enumerate() {
            if done % STATES_PER_REPORT == 0 {
                report(progress, done as f64 / states as f64)?;
            }
            let length = state.visited.count_ones() as usize;
            // A table that is nearly full will soon be copied into one of twice the size.
            let slots = next.capacity() * if next.len() + search.dots() > next.capacity() { 3 } else { 1 };
            if (held_slots + slots * self.threads) as f64 * SLOT_BYTES * 8.0 / 7.0 > self.max_bytes {
                return Err(outgrown(length + 1));
            }
            let mut undrawn = of_prefix;
            for (dot, is_visited) in is_visited[..search.dots()].iter_mut().enumerate() {
                *is_visited = state.visited >> dot & 1 == 1;
                if *is_visited {
                    undrawn = tracker.step(None, search.layout_dot(dot), undrawn);
                }
            }
            undrawn.segments = state.missing.into();
            let ray_table = &self.ray_tables[state.last as usize];
            for dot in (0..ray_table.rays()).map(|ray| ray_table.step_along(ray, &is_visited)) {
                if dot < search.dots()
                    && is_own(state.visited | 1 << dot)
                    && search.allows(length, dot)
                    && let Some(longer) =
                        self.step(state.visited, Some(search.layout_dot(state.last.into())), undrawn, dot)
                {
                    *next.entry(longer).or_default() += patterns;
                }
            }
        }
        Ok(next)
    }
}
