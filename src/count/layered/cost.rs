//! What the layered engine costs. The times are fitted to the runs of `benches/plans.py`, on the
//! Zen 3 in `docs/performance.md`.

use super::layer::{
    MAX_PARTS, SHORTCUT, SLOT_BYTES, Width, finishes_by_dot, largest_narrow_sets, last_layer, set_bytes,
};
use super::sender::BATCH_SIZE;
use super::spread::Spread;
use crate::count::cost::thread_bytes;
use crate::count::size_estimate::SizeEstimate;
use crate::count::{Cost, Resources};
use crate::problem::{By, Search};

/// The time to find and sort the rays, for each pair of dots.
const SECONDS_PER_PAIR_OF_DOTS: f64 = 200e-9;
/// The time for one turn of an inner loop, over the dots of a set or the rays of a dot.
const SECONDS_PER_STEP: f64 = 2.5e-9;
/// The time to add a value to the next layer, which is mostly a wait for memory.
const SECONDS_PER_ADDITION: f64 = 130e-9;
/// The time to start the threads for a layer.
const SECONDS_PER_LAYER: f64 = 1e-4;
/// The last lengths take this much longer if the last dots are told apart, in totals of 128 bits.
const BY_DOT_SLOWDOWN: f64 = 4.0;
/// The time to copy, sort or count one term of a feature.
const SECONDS_PER_TERM: f64 = 25e-9;
/// A term with a big integer is allocated each time that it is copied.
const BIG_TERM_SLOWDOWN: f64 = 5.0;
/// The bytes of an empty list of terms, with what the allocator adds to it.
const LIST_BYTES: f64 = 48.0;

/// All that the layered engine settles before it starts.
#[derive(Clone, Debug)]
pub struct Layered {
    pub width: Width,
    /// The bytes for each dot of a stored set, without the terms of a feature.
    pub entry_bytes: f64,
    /// The sets that each layer is expected to store at a time, by size.
    pub sets: Vec<f64>,
    /// The time for each layer that is stored, from size 1.
    pub layer_seconds: Vec<f64>,
    pub ray_table_seconds: f64,
    /// The memory for everything but the layers.
    pub fixed_bytes: f64,
    pub cost: Cost,
}

impl Layered {
    /// A size estimate that gives [`Layered::new`] a closer cost. It takes up to 0.1 s.
    pub fn size_estimate(search: &Search, effort_share: f64) -> SizeEstimate {
        SizeEstimate::sampled(search, largest_sets(search), effort_share)
    }

    pub fn new(search: &Search, size_estimate: &SizeEstimate, resources: &Resources) -> Self {
        let model = Model::new(search, size_estimate);
        let cores = |threads: usize| threads.min(resources.cores) as f64;
        let cost = resources.on_most_threads(|threads| {
            let seconds =
                model.layer_seconds(cores(threads)).sum::<f64>() + model.ray_table_seconds() / cores(threads);
            Cost::undivided(model.layer_bytes() + model.fixed_bytes(threads), seconds, threads)
        });
        Self {
            width: model.width,
            entry_bytes: model.entry_bytes(),
            sets: (0..=model.largest).map(|size| model.sets_at_a_time(size)).collect(),
            layer_seconds: model.layer_seconds(cores(cost.threads)).collect(),
            ray_table_seconds: model.ray_table_seconds() / cores(cost.threads),
            fixed_bytes: model.fixed_bytes(cost.threads),
            cost,
        }
    }
}

/// The size of the largest sets that are stored. A feature has a shortcut of just one length.
fn largest_sets(search: &Search) -> usize {
    if search.features.is_empty() { last_layer(search) } else { search.max_length.saturating_sub(1).max(1) }
}

/// The figures that the cost of one search follows from.
struct Model<'a> {
    search: &'a Search,
    size_estimate: &'a SizeEstimate,
    dots: f64,
    symmetries: f64,
    largest: usize,
    width: Width,
    value_bytes: f64,
    /// A table by start runs through all layers once for each orbit.
    runs: f64,
    has_several_ends: bool,
    finishes_by_dot: bool,
    /// `None` if no feature is measured.
    spread: Option<Spread<'a>>,
    /// The largest sets whose terms need no big integers.
    narrow: usize,
}

impl<'a> Model<'a> {
    fn new(search: &'a Search, size_estimate: &'a SizeEstimate) -> Self {
        let (width, value_bytes) = Width::of(search, size_estimate.rays as usize);
        let dots = search.dots() as f64;
        let symmetries = search.symmetries.len() as f64;
        let largest = largest_sets(search);
        let runs = search.start_groups().len() as f64;
        let has_several_ends = search.end_groups().len() > 1;
        let spread = (!search.features.is_empty()).then(|| Spread::new(search, size_estimate));
        let narrow = largest_narrow_sets(search, size_estimate.rays as usize);
        Self {
            search,
            size_estimate,
            dots,
            symmetries,
            largest,
            width,
            value_bytes,
            runs,
            has_several_ends,
            finishes_by_dot: spread.is_none() && finishes_by_dot(search),
            spread,
            narrow,
        }
    }

    /// The stored sets of one size, over all runs. A set is in the run of each orbit that it has a dot of.
    fn sets_in_all_runs(&self, size: usize) -> f64 {
        self.size_estimate.sets.get(size).map_or(1.0, |sets| sets / self.symmetries + 1.0)
            * self.runs.min(size as f64).max(1.0)
    }

    fn sets_at_a_time(&self, size: usize) -> f64 {
        self.sets_in_all_runs(size) * f64::min(1.0 / self.runs.min(size as f64).max(1.0), 2.0 / self.runs)
    }

    fn entry_bytes(&self) -> f64 {
        if self.spread.is_some() { LIST_BYTES } else { self.value_bytes }
    }

    /// The peak of the layers: one that is read, and the next with its index.
    fn layer_bytes(&self) -> f64 {
        let closed = |size: usize| {
            let terms = self.spread.as_ref().map_or(0.0, |spread| spread.terms(size));
            let term_bytes = if size < self.narrow || self.narrow >= self.search.max_length {
                16.0
            } else {
                32.0 + self.value_bytes
            };
            self.sets_at_a_time(size)
                * (set_bytes(size, self.entry_bytes())
                    + self.sources_and_targets(size).0 * terms * term_bytes)
        };
        let two_layers =
            |size: usize| closed(size - 1) + closed(size) + self.sets_at_a_time(size) * SLOT_BYTES;
        (1..=self.largest).map(two_layers).fold(0.0, f64::max)
    }

    /// The ray tables and the shortcut's table, a table by dot that is held up to three times over, and each thread's
    /// batches.
    fn fixed_bytes(&self, threads: usize) -> f64 {
        let Self { dots, symmetries, largest, .. } = *self;
        let rows = if self.runs > 1.0 || self.has_several_ends { 3.0 * dots } else { 0.0 };

        let rows = match &self.spread {
            Some(_) => self.search.question.max_keys().min(self.size_estimate.patterns.iter().sum()),
            None if self.runs > 1.0 && self.has_several_ends => rows * dots,
            None => rows,
        };
        let reads_behind = self.finishes_by_dot && self.search.max_length == largest + SHORTCUT;
        let bytes_per_pair = if reads_behind { 6.0 } else { 5.0 };
        let shared = self.ray_tables() * dots * (bytes_per_pair * dots + 2.0 * self.size_estimate.rays)
            + rows * (self.search.max_length + 1) as f64 * 64.0;
        let batches =
            ((MAX_PARTS * BATCH_SIZE) as f64 * (48.0 + 4.0 * largest as f64)).min(2.0 * self.layer_bytes());
        shared + thread_bytes(threads, batches + dots * (8.0 * symmetries + 160.0))
    }

    /// Turns take a second ray table for each dot, of the straight lines.
    fn ray_tables(&self) -> f64 {
        if self.search.features.contains(&By::Turns) { 2.0 } else { 1.0 }
    }

    fn ray_table_seconds(&self) -> f64 {
        let roots = if self.search.features.contains(&By::Stroke) { 8.0 } else { 0.0 };
        self.dots
            * self.dots
            * SECONDS_PER_PAIR_OF_DOTS
            * (self.ray_tables() * (0.25 + self.size_estimate.rays / self.dots.max(1.0)) + roots)
    }

    fn layer_seconds(&self, cores: f64) -> impl Iterator<Item = f64> {
        let setting_up =
            self.runs * (SECONDS_PER_LAYER + self.dots * (self.symmetries + 8.0) * SECONDS_PER_STEP);
        let slowdown = match self.width {
            Width::U32 | Width::U64 => 1.0,
            Width::U128 => 1.5,
            Width::Big => 3.0,
        };
        (1..=self.largest).map(move |size| {
            let per_set = match &self.spread {
                Some(spread) => self.seconds_to_extend(size, spread),
                None if size < self.largest => self.seconds_to_grow(size) * slowdown,
                None => self.seconds_to_finish() * slowdown,
            };
            let busy_cores = (self.sets_at_a_time(size) / 2.0).clamp(1.0, cores);
            (self.sets_in_all_runs(size) * per_set).min(1e300) / busy_cores + setting_up
        })
    }

    /// The dots of a set that patterns end on, and the dots that they can step to. On a line a set is an
    /// interval with two of each. Under a dense rule, nearly every dot is soon a target.
    fn sources_and_targets(&self, size: usize) -> (f64, f64) {
        let size = size as f64;
        let rays = self.size_estimate.rays;
        let (sources, reached) = if rays <= 2.0 {
            (size.min(2.0), 2.0)
        } else {
            (size, (rays + 1.5 * size).max(rays * (2.0 - rays / self.dots)))
        };
        (sources, reached.min(size * rays).min(self.dots - size).max(0.0))
    }

    /// The time to extend one set of `size` dots into the next layer.
    fn seconds_to_grow(&self, size: usize) -> f64 {
        let (sources, targets) = self.sources_and_targets(size);
        let size = size as f64;
        let steps = sources * (self.size_estimate.rays + size) + (2.0 * self.symmetries + targets) * size;
        steps * SECONDS_PER_STEP + targets * SECONDS_PER_ADDITION
    }

    /// The time to count the last lengths from one set of the last layer.
    fn seconds_to_finish(&self) -> f64 {
        let Self { search, largest, .. } = *self;
        let steps = self.size_estimate.rays + largest as f64;
        let per_target = if search.max_length == largest + SHORTCUT { steps * 0.5 + 4.0 } else { 4.0 };
        // A set that lacks just one required dot is finished by the slow walk.
        let required = search.required.len() as i32;
        let visited = largest as f64 / self.dots.max(2.0);
        let walking = 1.0 + 20.0 * f64::from(required) * visited.powi(required - 1) * (1.0 - visited);
        let by_dot = if self.finishes_by_dot { BY_DOT_SLOWDOWN } else { 1.0 };
        (2.0 * largest as f64 * steps + self.sources_and_targets(largest).1 * per_target * walking)
            * SECONDS_PER_STEP
            * by_dot
    }

    /// The time to extend one set of `size` dots whose entries are lists of terms.
    fn seconds_to_extend(&self, size: usize, spread: &Spread) -> f64 {
        let (sources, targets) = self.sources_and_targets(size);
        let steps = targets.min(self.size_estimate.rays * (1.0 - 0.5 * size as f64 / self.dots));
        let terms = 2.0 * spread.terms(size) + steps * (1.0 + spread.values(size));
        let slowdown = if size < self.narrow { 1.0 } else { BIG_TERM_SLOWDOWN };
        sources * terms * SECONDS_PER_TERM * slowdown + 2.0 * self.seconds_to_grow(size)
    }
}
