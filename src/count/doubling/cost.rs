//! Shares the memory among the tables of the doubling engine, divides a job, and says what each head then costs.

use std::ops::RangeInclusive;

use super::bounds::{MAX_HEAD, fits_its_words};
use super::model::{Generation, Model};
use super::sets::MAX_DOTS;
use super::shards::DoublingSettings;
use super::terms::{PLANNED_LOAD, min_slots};
use super::weights::Weights;
use crate::count::{Cost, Resources};
use crate::problem::Search;

/// Larger tables than this for each thread are worth their memory only if they save a scan for each of many parts.
const MAX_TABLE_BYTES: f64 = 400e6;
const MANY_PARTS_PER_THREAD: f64 = 16.0;
/// The stored terms get this many times the room that they are expected to need, if there is that much.
const SPARE_ROOM: f64 = 1.5;
/// A job that takes longer than this keeps its threads on two shards at a time, so that a kill loses little.
const SHORT_JOB_SECONDS: f64 = 20.0;

/// All that the doubling engine settles before it starts.
#[derive(Clone, Debug)]
pub struct Doubling {
    pub settings: DoublingSettings,
    /// The shards among which the threads are spread.
    pub shards_at_a_time: usize,
    /// The memory that the plan was allowed.
    allowed_bytes: f64,
    /// The slots for terms that each thread may have.
    pub slots: usize,
    /// The terms that may be stored at a time.
    pub stored_terms: usize,
    /// By steps, how many terms are expected for each term of one step less.
    pub growth: Vec<f64>,
    /// By steps, the share of the tails' time that goes into those terms.
    pub shares: Vec<f64>,
    /// The time for the heads, for their supersets, and for the tails.
    pub stage_seconds: [f64; 3],
    pub cost: Cost,
}

/// The lengths whose tails are made from scratch. Tails are built from the end, so shorter patterns can
/// share the tails of the longest only if no position after the head is restricted.
pub fn separate_lengths(search: &Search, head_length: usize) -> RangeInclusive<usize> {
    let first_restricted = search.at.range(head_length..).next();
    first_restricted.map_or(search.max_length, |(&position, _)| position)..=search.max_length
}

impl Doubling {
    /// The number of terms is only an estimate. If there are more, they may use what the plan leaves
    /// of `max_bytes`, which is far quicker than to take them in smaller parts.
    pub fn with_spare_memory(&self, max_bytes: f64, term_bytes: usize) -> Self {
        let spare_terms = (max_bytes.min(self.allowed_bytes) - self.cost.bytes).max(0.0) / term_bytes as f64;
        let max_slots = (MAX_TABLE_BYTES as usize / term_bytes).max(self.slots);
        let spare_slots = (0.25 * spare_terms / self.cost.threads as f64) as usize;
        Self {
            stored_terms: self.stored_terms.saturating_add((0.5 * spare_terms) as usize),
            slots: self.slots.saturating_add(spare_slots).min(max_slots),
            ..self.clone()
        }
    }

    /// A plan for each length of head that can serve the search, or for the `fixed` settings alone. An error says what
    /// the engine lacks.
    pub fn all(
        search: &Search,
        resources: &Resources,
        fixed: Option<DoublingSettings>,
    ) -> Result<Vec<Self>, String> {
        // Even with the longest head, the tails of patterns any longer than this pass their words.
        if search.dots() > MAX_DOTS || search.max_length > MAX_HEAD + 62 {
            return Ok(vec![]);
        }
        let widened = search.of_whole_orbit();
        let search = widened.as_ref().unwrap_or(search);
        let weights = &Weights::of(search)?;
        let model = Model::new(search, weights);
        let plan = |head_length: usize| {
            let planner = Planner::new(&model, head_length, fixed, resources);
            planner.plan(resources.on_most_threads(|threads| planner.plan(threads).cost).threads)
        };
        let serves = |&head_length: &usize| {
            fixed.is_none_or(|fixed| fixed.head_length == head_length)
                && fits_its_words(search, weights, head_length)
        };
        Ok((1..=search.max_length.clamp(1, MAX_HEAD)).filter(serves).map(plan).collect())
    }
}

/// Plans one length of head.
struct Planner<'a> {
    model: &'a Model<'a>,
    head_length: usize,
    all_steps: usize,
    generations: Vec<Generation>,
    fixed: Option<DoublingSettings>,
    resources: &'a Resources,
}

/// What the terms get of the memory.
struct TermMemory {
    /// The fewest steps of the terms that are not stored.
    first_unstored: usize,
    stored_terms: f64,
    slots: f64,
    /// The whole, with F.
    bytes: f64,
}

impl<'a> Planner<'a> {
    fn new(
        model: &'a Model,
        head_length: usize,
        fixed: Option<DoublingSettings>,
        resources: &'a Resources,
    ) -> Self {
        let all_steps = model.search.max_length.saturating_sub(head_length);
        Self { model, head_length, all_steps, generations: model.generations(all_steps), fixed, resources }
    }

    fn terms(&self, steps: usize) -> f64 {
        self.generations.get(steps).map_or(0.0, Generation::terms)
    }

    /// The memory that F leaves goes first to the stored terms, and then to the threads' tables.
    fn share_memory(&self, threads: usize) -> TermMemory {
        let Self { model, all_steps, .. } = *self;
        let fixed_bytes = model.fixed_bytes(self.head_length, threads);
        let threads = threads as f64;
        let min_slots = (min_slots(model.search.dots()) * all_steps) as f64;
        let room = ((self.resources.bytes - fixed_bytes) / model.term_bytes() - threads * min_slots).max(0.0);
        let to_store = |steps: usize| self.terms(steps) + self.terms(steps - 1);
        // A job's shards would each make again what is not stored, so its terms may fill more of the room.
        let fixed_steps = self.fixed.and_then(|fixed| fixed.divided_steps);
        let stored_share = if fixed_steps.is_some() { 0.97 } else { 0.85 };
        let is_unstored = |&steps: &usize| {
            steps + 1 == all_steps || Some(steps) == fixed_steps || to_store(steps) > stored_share * room
        };
        let first_unstored = (1..all_steps).find(is_unstored).unwrap_or(all_steps);
        let needed = (1..first_unstored).map(to_store).fold(0.0, f64::max);
        let stored_terms = (SPARE_ROOM * needed + 4096.0).min(needed.max(0.88 * room));

        let all_slots =
            (first_unstored..all_steps).map(|steps| self.terms(steps)).sum::<f64>() / PLANNED_LOAD;
        let largest_orbit = model.search.symmetries.len() as f64 / model.search.dots().max(1) as f64;
        let wanted_slots = SPARE_ROOM * all_slots * largest_orbit.min(1.0 / threads);
        let worthwhile_slots =
            (MAX_TABLE_BYTES / model.term_bytes()).max(all_slots / MANY_PARTS_PER_THREAD / threads);
        let slots = min_slots + wanted_slots.min(worthwhile_slots).min((room - stored_terms) / threads);
        let bytes = fixed_bytes + (stored_terms + threads * slots) * model.term_bytes();
        TermMemory { first_unstored, stored_terms, slots, bytes }
    }

    /// The shards of one round, and the share of the terms that the largest has.
    fn shards(&self, settings: DoublingSettings) -> (f64, f64) {
        if settings.divided_steps.is_none() {
            return (1.0, 1.0);
        }
        let dots = self.model.search.dots();
        let parts = |size: usize| settings.parts_of(size, dots) as f64;
        let sizes = || self.model.orbit_sizes.iter().copied();
        let largest = sizes().map(|size| size as f64 / dots as f64 / parts(size)).fold(0.0, f64::max);
        (sizes().map(parts).sum(), largest)
    }

    fn plan(&self, threads: usize) -> Doubling {
        let Self { model, head_length, all_steps, fixed, resources, .. } = *self;
        let TermMemory { first_unstored, stored_terms, slots, bytes } = self.share_memory(threads);
        let divided_steps = fixed.and_then(|fixed| fixed.divided_steps).unwrap_or(first_unstored).max(1);
        let cores = threads.min(resources.cores) as f64;
        let rounds = model.start_groups * model.end_groups;
        let tail_seconds =
            |tasks: f64| model.tail_seconds(&self.generations, head_length, first_unstored, slots, tasks);
        let in_all_rounds = |by_steps: &[f64]| by_steps.iter().sum::<f64>() * rounds / cores;

        let of_heads = [model.head_seconds(head_length), model.superset_seconds(head_length)];
        let undivided = tail_seconds(1.0);
        let setup_seconds = model.serial_seconds(head_length)
            + model.start_groups * (of_heads[0] + of_heads[1]) / cores
            + in_all_rounds(&undivided[..divided_steps]);
        let undivided_seconds = in_all_rounds(&undivided[divided_steps..]);
        // A shard needs the heads of only one group of first dots.
        let setup_of_a_shard = setup_seconds / model.start_groups;
        let settings = fixed.unwrap_or_else(|| DoublingSettings {
            head_length,
            divided_steps: (resources.is_job && all_steps > 1).then_some(divided_steps),
            parts: (resources.shards_for(undivided_seconds, setup_of_a_shard) / rounds).ceil().min(1e15)
                as usize,
        });

        let (shards, largest_share) = self.shards(settings);
        let shards_at_a_time = if undivided_seconds > SHORT_JOB_SECONDS { 2 } else { threads };
        let mut by_steps = undivided;
        if settings.divided_steps.is_some() {
            by_steps = tail_seconds(shards * threads.div_ceil(shards_at_a_time) as f64);
            // With less memory than the job was made for, each shard makes some of the shared terms again.
            by_steps[divided_steps] += shards * by_steps[first_unstored..divided_steps].iter().sum::<f64>();
        }
        let of_tails: f64 = by_steps.iter().sum();
        let of_shards = in_all_rounds(&by_steps[divided_steps..]);
        let one_scan = model.scan_seconds(self.terms(divided_steps - 1), head_length);
        Doubling {
            settings,
            shards_at_a_time,
            allowed_bytes: resources.bytes,
            slots: slots as usize,
            stored_terms: stored_terms as usize,
            growth: (0..all_steps)
                .map(|steps| self.terms(steps) / self.terms(steps.max(1) - 1).max(1e-9))
                .collect(),
            shares: by_steps.iter().map(|seconds| seconds / of_tails).collect(),
            stage_seconds: [of_heads[0], of_heads[1], of_tails * model.end_groups],
            cost: Cost {
                bytes,
                seconds: setup_seconds + of_shards,
                threads,
                shards: rounds * shards,
                shard_seconds: setup_of_a_shard + of_shards / rounds * largest_share + one_scan,
                setup_seconds,
            },
        }
    }
}
