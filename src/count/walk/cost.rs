//! What a walk costs, with and without batches.

use num_integer::binomial;

use super::{WalkSettings, batches, first_orbits};
use crate::count::cost::thread_bytes;
use crate::count::size_estimate::SizeEstimate;
use crate::count::{Cost, Resources};
use crate::problem::{FeatureCalculator, Search};

/// The time to count one pattern, and to look along one ray for a step. Both are fitted to 3×4, and to 8×8 to length 5.
const SECONDS_PER_PATTERN: f64 = 25e-9;
const SECONDS_PER_RAY: f64 = 4e-9;
/// The time to test whether a pattern can still draw one of its segments after a step.
const SECONDS_PER_SEGMENT_TEST: f64 = 2.7e-9;
/// The time to look past one visited dot on a ray. On a row, that may be all of them.
const SECONDS_PER_BLOCKER: f64 = 1e-9;
/// In batches: the time to count one pattern, and to test two steps for a crossing.
const SECONDS_PER_LANE: f64 = 0.4e-9;
const SECONDS_PER_TEST: f64 = 1.5e-9;
/// The bytes for one length and key, in a thread's table and again in the result.
const CELL_BYTES: f64 = 160.0;
/// The patterns go on very unequally, so a shard gets about this many of the beginnings that decide.
const BEGINNINGS_PER_SHARD: f64 = 1000.0;

/// All that a walk settles before it starts.
#[derive(Clone, Debug)]
pub struct Walk {
    pub settings: WalkSettings,
    pub cost: Cost,
}

impl Walk {
    /// The walk with these heads or none. It is divided as the `fixed` settings say, if there are any.
    pub fn new(
        search: &Search,
        size_estimate: &SizeEstimate,
        head_length: Option<usize>,
        fixed: Option<WalkSettings>,
        resources: &Resources,
    ) -> Self {
        let whole = match head_length {
            Some(head) => Self::in_batches(search, size_estimate, head, resources),
            None => Self::one_by_one(search, size_estimate, search.max_length, resources),
        };
        let walked = &size_estimate.patterns[..=head_length.unwrap_or(search.max_length)];
        let symmetries = search.symmetries.len() as f64;
        let sets = head_length
            .map_or(f64::INFINITY, |head| (binomial(search.dots(), head) as f64 / symmetries).ceil());
        let shards = resources.shards_for(whole.seconds, 0.0).min(sets);
        let is_enough = |&length: &usize| walked[length] / symmetries >= BEGINNINGS_PER_SHARD * shards;
        let deciding_dots = (2..walked.len()).find(is_enough).unwrap_or(walked.len() / 2).max(2);
        let divided = WalkSettings { head_length, deciding_dots, shards: shards as usize };
        let settings = WalkSettings { head_length, ..fixed.unwrap_or(divided) };
        // Every shard walks all the beginnings, and lists all the sets.
        let beginnings =
            Self::one_by_one(search, size_estimate, settings.deciding_dots.min(walked.len() - 1), resources);
        let per_shard =
            beginnings.seconds + head_length.map_or(0.0, |head| seconds_to_list_sets(search, head));
        let shards = fixed.map_or(shards, |fixed| fixed.shards as f64);
        let seconds = whole.seconds + (shards - 1.0) * per_shard.min(whole.seconds / shards);
        Self { settings, cost: Cost { seconds, shards, shard_seconds: seconds / shards, ..whole } }
    }

    fn one_by_one(
        search: &Search,
        size_estimate: &SizeEstimate,
        max_length: usize,
        resources: &Resources,
    ) -> Cost {
        let dots = search.dots() as f64;
        let orbits = first_orbits(search);
        let problem = search.problem();
        let share = orbits.len() as f64 / orbits.iter().map(Vec::len).sum::<usize>().max(1) as f64;
        let of_length = |(length, patterns): (usize, &f64)| {
            let measure =
                |&by: &_| FeatureCalculator::seconds(problem.dots(), by, search.prefix().len() + length);
            let measuring: f64 = search.features.iter().map(measure).sum();
            // Under a condition most steps are measured only to be dropped.
            let per_ray =
                SECONDS_PER_RAY + if problem.has_feature_conditions() { 2.0 * measuring } else { 0.0 };
            let per_ray = per_ray + problem.segments().required.len() as f64 * SECONDS_PER_SEGMENT_TEST;
            let looking = size_estimate.rays * per_ray + length as f64 * SECONDS_PER_BLOCKER;
            let onward = if length < max_length { looking } else { 0.0 };
            patterns * (SECONDS_PER_PATTERN + measuring + onward)
        };
        let walked = &size_estimate.patterns[..=max_length];
        let seconds = share * walked.iter().enumerate().map(of_length).sum::<f64>() + dots * dots * 250e-9;
        // Far-flung dots give nearly each pattern a stroke of its own.
        let cells =
            search.question.max_keys().min(walked.iter().sum()) * (max_length + 1) as f64 * CELL_BYTES;
        // One of a few tasks may hold nearly all the work.
        let max_busy = (orbits.len() as f64 * size_estimate.rays / 2.0).max(1.0);
        resources.on_most_threads(|threads| {
            let bytes =
                dots * (4.0 * dots + 2.0 * size_estimate.rays) + cells + thread_bytes(threads, cells / 4.0);
            Cost::undivided(
                bytes,
                seconds.min(1e300) / max_busy.min(threads.min(resources.cores) as f64),
                threads,
            )
        })
    }

    fn in_batches(search: &Search, size_estimate: &SizeEstimate, head: usize, resources: &Resources) -> Cost {
        let dots = search.dots();
        let symmetries = search.symmetries.len() as f64;
        let sets = binomial(dots, head) as f64;
        let heads = size_estimate.patterns[head];
        let heads_per_batch = (heads / sets / head as f64).max(1.0);
        let per_tail = SECONDS_PER_PATTERN * 2.0 + size_estimate.rays * SECONDS_PER_RAY;
        let longer: f64 = size_estimate.patterns[head + 1..].iter().sum();
        let tests = heads * ((dots - head + 1).pow(2) * (search.prefix().len() + head + 2)) as f64;
        let seconds = (longer * (SECONDS_PER_LANE + per_tail / heads_per_batch) + tests * SECONDS_PER_TEST)
            / symmetries;
        let short = Self::one_by_one(search, size_estimate, head, resources);
        resources.on_most_threads(|threads| {
            let bytes =
                16.0 * sets / symmetries + thread_bytes(threads, batches::scratch_bytes(search, head));
            let seconds = seconds_to_list_sets(search, head) + seconds / threads.min(resources.cores) as f64;
            Cost::undivided(short.bytes + bytes, short.seconds + seconds, threads)
        })
    }
}

fn seconds_to_list_sets(search: &Search, head: usize) -> f64 {
    binomial(search.dots(), head) as f64 * (100e-9 + head as f64 * 10e-9)
}
