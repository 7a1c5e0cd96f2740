//! What the layered engine costs. The times are fitted to the runs of `benches/plans.py`, on the
//! Zen 3 in `docs/performance.md`.

use super::layer::{MOST_PARTS, SHORTCUT, SLOT_BYTES, Width, last_layer, restricts_the_shortcut, set_bytes};
use super::sender::BATCH_SIZE;
use crate::count::census::Census;
use crate::count::cost::thread_bytes;
use crate::count::{Budget, Cost};
use crate::problem::{By, Search};

/// To find and sort the rays, for each pair of dots.
const SECONDS_PER_PAIR_OF_DOTS: f64 = 200e-9;
/// One turn of an inner loop, over the dots of a set or the rays of a dot.
const SECONDS_PER_STEP: f64 = 2.5e-9;
/// To add a value to the next layer, which mostly waits for memory.
const SECONDS_PER_ADDITION: f64 = 130e-9;
/// To start the threads for a layer.
const SECONDS_PER_LAYER: f64 = 1e-4;
/// How much longer the last lengths take if the last dots are told apart, in totals of 128 bits.
const BY_DOT_SLOWDOWN: f64 = 3.0;
/// That reads across the fans, which leave the cache at about this many dots.
const CACHED_FANS: f64 = 1000.0;
const UNCACHED_BY_DOT_SLOWDOWN: f64 = 7.0;

/// To copy, sort or count one term of a feature.
const SECONDS_PER_TERM: f64 = 10e-9;
/// A list of terms, and what the allocator adds to it.
const LIST_BYTES: f64 = 48.0;

/// All that the layered engine settles before it starts.
#[derive(Clone, Debug)]
pub struct Layered {
    width: Width,
    /// What each dot of a stored set takes, but for the terms of a feature.
    pub(super) entry_bytes: f64,
    /// The sets that each layer is expected to store at a time, by size.
    pub(super) sets: Vec<f64>,
    /// The time for each layer that is stored, from size 1.
    pub(super) layer_seconds: Vec<f64>,
    pub(super) fan_seconds: f64,
    /// All but the layers.
    pub(super) fixed_bytes: f64,
    pub cost: Cost,
}

impl Layered {
    /// With a closer cost, which takes some 20 ms to find.
    pub fn after_census(search: &Search, budget: &Budget) -> Self {
        Self::new(search, &Census::sampled(search, largest_sets(search)), budget)
    }

    pub fn word(&self) -> &'static str {
        match self.width {
            Width::U32 => "u32",
            Width::U64 => "u64",
            Width::U128 => "u128",
            Width::Big { .. } => "big integer",
        }
    }

    pub fn new(search: &Search, census: &Census, budget: &Budget) -> Self {
        let (dots, largest) = (search.dots() as f64, largest_sets(search));
        let feature = search.axis.feature();
        let (width, symmetries) = (Width::of(search, census.rays as usize), search.symmetries.len() as f64);
        let (runs, ends) = (search.start_groups().len() as f64, search.end_groups().len() as f64);
        let stored = |size: usize| census.sets.get(size).map_or(1.0, |sets| sets / symmetries + 1.0);
        // A set is in the run of each orbit that it has a dot of.
        let in_all_runs = |size: usize| stored(size) * runs.min(size as f64).max(1.0);
        let sets: Vec<f64> =
            (0..=largest).map(|size| stored(size).min(2.0 * in_all_runs(size) / runs)).collect();
        let core_seconds = |size: usize| {
            if let Some(by) = feature {
                return (stored(size) * seconds_to_extend(search, census, size, by) * slowdown(width))
                    .min(1e300);
            }
            let seconds = if size < largest {
                seconds_to_grow(search, census, size, width)
            } else {
                seconds_to_finish(search, census, width)
            };
            (in_all_runs(size) * seconds).min(1e300)
                * if size == largest && (ends > 1.0 || restricts_the_shortcut(search)) {
                    if dots > CACHED_FANS { UNCACHED_BY_DOT_SLOWDOWN } else { BY_DOT_SLOWDOWN }
                } else {
                    1.0
                }
        };
        let core_seconds: Vec<f64> = (1..=largest).map(core_seconds).collect();
        let setting_up = runs * (SECONDS_PER_LAYER + dots * (symmetries + 8.0) * SECONDS_PER_STEP);
        let layer_seconds = |threads: usize| {
            let busy = |sets: f64| (sets / 2.0).clamp(1.0, threads.min(budget.cores) as f64);
            core_seconds
                .iter()
                .zip(&sets[1..])
                .map(|(seconds, &sets)| seconds / busy(sets) + setting_up)
                .collect::<Vec<f64>>()
        };
        let fan_seconds = |threads: usize| {
            dots * dots * SECONDS_PER_PAIR_OF_DOTS * (0.25 + census.rays / dots.max(1.0))
                / threads.min(budget.cores) as f64
        };

        let entry_bytes = if feature.is_some() { LIST_BYTES } else { width.bytes() };
        let layer_bytes = |size: usize| {
            let terms = feature.map_or(0.0, |by| {
                terms_per_entry(search, census, size, by) * 2.0 * width.bytes().clamp(8.0, 40.0)
            });
            sets[size] * set_bytes(size, entry_bytes + terms)
        };
        let two_layers = |size: usize| layer_bytes(size - 1) + layer_bytes(size) + sets[size] * SLOT_BYTES;
        let layers = (1..=largest).map(two_layers).fold(0.0, f64::max);
        // The fans and openings, and the table by dot, which is held up to three times over.
        let table = if runs * ends > 1.0 { 3.0 * dots * (search.max_length + 1) as f64 * 64.0 } else { 0.0 };
        let shared = dots * (5.0 * dots + 2.0 * census.rays) + table;
        let waiting = ((MOST_PARTS * BATCH_SIZE) as f64 * (48.0 + 4.0 * largest as f64)).min(2.0 * layers);
        let fixed_bytes =
            |threads| shared + thread_bytes(threads, waiting + dots * (8.0 * symmetries + 160.0));
        let cost = budget.on_most_threads(|threads| Cost {
            bytes: layers + fixed_bytes(threads),
            seconds: layer_seconds(threads).iter().sum::<f64>() + fan_seconds(threads),
            threads,
        });
        let threads = cost.threads;
        Self {
            width,
            entry_bytes,
            layer_seconds: layer_seconds(threads),
            fan_seconds: fan_seconds(threads),
            fixed_bytes: fixed_bytes(threads),
            sets,
            cost,
        }
    }
}

/// The dots that a set's rays reach: few more than one dot's under a sparse rule, and soon all under a dense one.
fn targets(search: &Search, census: &Census, size: usize) -> f64 {
    let (dots, size) = (search.dots() as f64, size as f64);
    let reached = (census.rays + 1.5 * size).max(census.rays * (2.0 - census.rays / dots));
    // On a line, a set is an interval.
    let reached = if census.rays <= 2.0 { 2.0 } else { reached };
    reached.min(size * census.rays).min(dots - size).max(0.0)
}

/// How much slower the arithmetic is than in a machine word.
fn slowdown(width: Width) -> f64 {
    match width {
        Width::U32 | Width::U64 => 1.0,
        Width::U128 => 1.5,
        Width::Big { .. } => 3.0,
    }
}

/// For one set of `size` dots.
fn seconds_to_grow(search: &Search, census: &Census, size: usize, width: Width) -> f64 {
    let (targets, size) = (targets(search, census, size), size as f64);
    let sources = if census.rays <= 2.0 { size.min(2.0) } else { size };
    let steps = sources * (census.rays + size) + (2.0 * search.symmetries.len() as f64 + targets) * size;
    (steps * SECONDS_PER_STEP + targets * SECONDS_PER_ADDITION) * slowdown(width)
}

/// For one set of the last layer.
fn seconds_to_finish(search: &Search, census: &Census, width: Width) -> f64 {
    let size = last_layer(search);
    let steps = census.rays + size as f64;
    let third = if search.max_length == size + SHORTCUT { steps * 0.5 + 4.0 } else { 4.0 };
    // A set that lacks just one required dot is finished by the slow walk.
    let (required, visited) = (search.required.len() as i32, size as f64 / (search.dots() as f64).max(2.0));
    let walking = 1.0 + 20.0 * f64::from(required) * visited.powi(required - 1) * (1.0 - visited);
    (2.0 * size as f64 * steps + targets(search, census, size) * third * walking)
        * SECONDS_PER_STEP
        * slowdown(width)
}

/// The size of the largest sets that are stored. A feature has a shortcut of just one length.
fn largest_sets(search: &Search) -> usize {
    if search.axis.feature().is_some() {
        search.max_length.saturating_sub(1).max(1)
    } else {
        last_layer(search)
    }
}

/// How many values a feature takes on the patterns of one set with one last dot. They spread over
/// most of their range, but that of overlaps only grows with the size on a line.
fn spread(census: &Census, size: usize, by: By) -> f64 {
    let per_step = if by == By::Overlaps && census.rays <= 4.0 { size as f64 / 4.0 + 0.6 } else { 0.6 };
    (1.0 + per_step * size as f64)
        .min((census.patterns[size] / census.sets[size] / size.max(1) as f64).max(1.0))
}

fn terms_per_entry(search: &Search, census: &Census, size: usize, by: By) -> f64 {
    let dots_before = (size as f64 * 1.2 * census.rays / search.dots() as f64).min(census.rays).max(1.0);
    spread(census, size.min(search.max_length), by) * if by == By::Turns { dots_before } else { 1.0 }
}

/// For one set of `size` dots, with a feature.
fn seconds_to_extend(search: &Search, census: &Census, size: usize, by: By) -> f64 {
    let (targets, sources) =
        (targets(search, census, size), if census.rays <= 2.0 { size.min(2) } else { size } as f64);
    let terms = 2.0 * terms_per_entry(search, census, size, by)
        + targets.min(census.rays) * (2.0 + spread(census, size.min(search.max_length), by));
    sources * terms * SECONDS_PER_TERM + 2.0 * seconds_to_grow(search, census, size, Width::U64)
}
