//! What a walk costs, with and without batches.

use num_integer::binomial;

use super::{batches, first_orbits};
use crate::count::cost::thread_bytes;
use crate::count::size_estimate::SizeEstimate;
use crate::count::{Cost, Resources};
use crate::problem::{FeatureCalculator, Search};

/// The time to count one pattern, and to look along one ray for a step. Both are fitted to 3×4, and to 8×8 to length 5.
const SECONDS_PER_PATTERN: f64 = 25e-9;
const SECONDS_PER_RAY: f64 = 4e-9;
/// The time to look past one visited dot on a ray. On a row, that may be all of them.
const SECONDS_PER_BLOCKER: f64 = 1e-9;
/// In batches: the time to count one pattern, and to test two steps for a crossing.
const SECONDS_PER_LANE: f64 = 0.4e-9;
const SECONDS_PER_TEST: f64 = 1.5e-9;
/// The bytes for one length and key, in a thread's table and again in the result.
const CELL_BYTES: f64 = 160.0;

/// All that a walk settles before it starts.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The dots in a head, if the longer patterns are walked in batches.
    pub head_length: Option<usize>,
    pub cost: Cost,
}

impl Walk {
    pub fn best(search: &Search, size_estimate: &SizeEstimate, resources: &Resources) -> Self {
        let in_batches = batches::head_lengths(search)
            .map(|head| Self::in_batches(search, size_estimate, head, resources));
        let fitting = in_batches.filter(|walk| walk.cost.bytes <= resources.bytes);
        let quicker =
            |best: Self, walk: Self| if walk.cost.seconds < best.cost.seconds { walk } else { best };
        fitting.fold(Self::one_by_one(search, size_estimate, search.max_length, resources), quicker)
    }

    pub fn one_by_one(
        search: &Search,
        size_estimate: &SizeEstimate,
        max_length: usize,
        resources: &Resources,
    ) -> Self {
        let dots = search.dots() as f64;
        let orbits = first_orbits(search);
        let problem = search.problem();
        let share = orbits.len() as f64 / orbits.iter().map(Vec::len).sum::<usize>().max(1) as f64;
        let of_length = |(length, patterns): (usize, &f64)| {
            let measure = |&by: &_| {
                FeatureCalculator::seconds(problem.layout().dots(), by, search.prefix().len() + length)
            };
            let measuring: f64 = search.features.iter().map(measure).sum();
            // Under a condition most steps are measured only to be dropped.
            let per_ray =
                SECONDS_PER_RAY + if problem.has_feature_conditions() { 2.0 * measuring } else { 0.0 };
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
        let cost = resources.on_most_threads(|threads| Cost {
            bytes: dots * (4.0 * dots + 2.0 * size_estimate.rays)
                + cells
                + thread_bytes(threads, cells / 4.0),
            seconds: seconds.min(1e300) / max_busy.min(threads.min(resources.cores) as f64),
            threads,
        });
        Self { head_length: None, cost }
    }

    fn in_batches(search: &Search, size_estimate: &SizeEstimate, head: usize, resources: &Resources) -> Self {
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
        let short = Self::one_by_one(search, size_estimate, head, resources).cost;
        let cost = resources.on_most_threads(|threads| Cost {
            bytes: short.bytes
                + 16.0 * sets / symmetries
                + thread_bytes(threads, batches::scratch_bytes(search, head)),
            seconds: short.seconds
                + sets * (100e-9 + head as f64 * 10e-9)
                + seconds / threads.min(resources.cores) as f64,
            threads,
        });
        Self { head_length: Some(head), cost }
    }
}
