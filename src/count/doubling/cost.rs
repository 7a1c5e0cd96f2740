//! Chooses the length of the head, and says what the doubling engine then costs. The figures are
//! fitted to grids of 36 to 128 dots, on the Zen 3 in `docs/performance.md`.

use std::ops::RangeInclusive;

use super::bounds::{MAX_HEAD, fits_its_words};
use super::heads::{ROWS_PER_LOCK, STRIPES};
use super::sets::{MAX_DOTS, binomial};
use super::terms::{PLANNED_LOAD, min_slots};
use super::value::width_for;
use super::weights::Weights;
use crate::count::cost::thread_bytes;
use crate::count::{Cost, Resources};
use crate::geometry::orbits;
use crate::problem::{By, Search, count_members};

/// Larger tables than this for each thread save no time worth their memory.
const MAX_TABLE_BYTES: f64 = 400e6;
/// The stored terms get this many times the room that they are expected to need, if there is that much.
const SPARE_ROOM: f64 = 1.5;

/// The time to find the rays, for each pair of dots.
const SECONDS_PER_PAIR_OF_DOTS: f64 = 150e-9;
/// The time to start the threads for one layer or one length.
const SECONDS_PER_STAGE: f64 = 4e-4;
/// The time to extend a set of the heads, for each of its dots.
const SECONDS_PER_HEAD_DOT: f64 = 40e-9;
/// The time to write a row of the heads, and for each value in it.
const SECONDS_PER_ROW: f64 = 40e-9;
const SECONDS_PER_VALUE: f64 = 1.5e-9;
/// The time to add one value of F to the sum of a subset.
const SECONDS_PER_ADDITION: f64 = 0.35e-9;
/// The time to look at a term in search of those of one part.
const SECONDS_PER_SCAN: f64 = 60e-9;
/// The time to merge a new term into a table.
const SECONDS_PER_MERGE: f64 = 35e-9;
/// The time to read a value or a row of F.
const SECONDS_PER_READ: f64 = 25e-9;

/// All that the doubling engine settles before it starts.
#[derive(Clone, Debug)]
pub struct Doubling {
    /// K, the dots in a head.
    pub head_length: usize,
    /// The slots for terms that each thread may have.
    pub(super) slots: usize,
    /// The terms that may be stored at a time.
    pub(super) stored_terms: usize,
    /// By steps, how many terms are expected for each term of one step less.
    pub(super) growth: Vec<f64>,
    /// By steps, the share of the tails' time that goes into those terms.
    pub(super) shares: Vec<f64>,
    /// The time for the heads, for their supersets, and for the tails.
    pub(super) stage_seconds: [f64; 3],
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
    pub(super) fn with_spare_memory(&self, max_bytes: f64, term_bytes: usize) -> Self {
        let spare_terms = (max_bytes - self.cost.bytes).max(0.0) / term_bytes as f64;
        let max_slots = (MAX_TABLE_BYTES as usize / term_bytes).max(self.slots);
        let spare_slots = (0.25 * spare_terms / self.cost.threads as f64) as usize;
        Self {
            stored_terms: self.stored_terms.saturating_add((0.5 * spare_terms) as usize),
            slots: self.slots.saturating_add(spare_slots).min(max_slots),
            ..self.clone()
        }
    }

    /// A plan for each length of head that can serve the search. An error says what the engine lacks.
    pub(super) fn all(search: &Search, resources: &Resources) -> Result<Vec<Self>, String> {
        // Even with the longest head, the tails of patterns any longer than this pass their words.
        if search.dots() > MAX_DOTS || search.max_length > MAX_HEAD + 62 {
            return Ok(Vec::new());
        }
        let widened = search.of_whole_orbit();
        let search = widened.as_ref().unwrap_or(search);
        let weights = &Weights::of(search)?;
        let model = Model::new(search, weights);
        let plan = |head_length: usize| {
            let cost = resources.on_most_threads(|threads| model.plan(head_length, threads, resources).cost);
            model.plan(head_length, cost.threads, resources)
        };
        let head_lengths = 1..=search.max_length.clamp(1, MAX_HEAD);
        Ok(head_lengths
            .filter(|&head_length| fits_its_words(search, weights, head_length))
            .map(plan)
            .collect())
    }
}

/// The expected terms of the tails of one length.
#[derive(Clone)]
struct Generation {
    /// The terms that the step before makes, before equal ones are merged.
    unmerged: f64,
    /// The merged terms, by the size of their set. Required dots leave fewer terms than this says.
    by_size: Vec<f64>,
}

impl Generation {
    fn terms(&self) -> f64 {
        self.by_size.iter().sum()
    }
}

/// The figures that the cost of one search follows from.
struct Model<'a> {
    search: &'a Search,
    weights: &'a Weights<'a>,
    dots: f64,
    orbits: f64,
    symmetries: f64,
    /// By number of blockers, the steps from an average dot.
    steps: Vec<f64>,
    start_groups: f64,
    end_groups: f64,
}

impl<'a> Model<'a> {
    fn new(search: &'a Search, weights: &'a Weights) -> Self {
        let orbits = orbits(&search.symmetries);
        let dots = search.dots().max(1) as f64;
        let mut steps = vec![0.0; search.max_length + 1];
        for orbit in &orbits {
            let rays = search.rays(orbit[0]);
            for ray in rays.iter() {
                for steps in steps.iter_mut().take(ray.len()) {
                    *steps += orbit.len() as f64 / dots;
                }
            }
        }
        Self {
            search,
            weights,
            dots,
            orbits: orbits.len() as f64,
            symmetries: search.symmetries.len() as f64,
            steps,
            start_groups: search.start_groups().len() as f64,
            end_groups: search.end_groups().len() as f64,
        }
    }

    /// The coefficients in a value of F.
    fn width(&self, head_length: usize) -> f64 {
        let degree = self.weights.degrees[head_length.min(self.search.max_length)];
        self.weights.feature().map_or(1, |_| width_for(degree)) as f64
    }

    /// How many times as many terms of so many steps there are as without weights, while few of them meet by chance.
    fn monomials(&self, steps: usize) -> f64 {
        let ratio = match self.weights.feature() {
            Some(By::KnightMoves) => 1.2_f64.powi(steps as i32),
            Some(By::Overlaps) if steps > 0 => 1.8 * 1.2_f64.powi(steps as i32),
            Some(By::Turns) => 1.0 + 0.02 * (steps * steps) as f64,
            _ => 1.0,
        };
        ratio.min(self.degrees())
    }

    fn degrees(&self) -> f64 {
        self.weights.max_degree() as f64 + 1.0
    }

    /// How many times as long a term takes as without weights. It reads wider values, and for turns more of them.
    fn term_slowdown(&self, head_length: usize) -> f64 {
        let of_moves = if self.weights.longest_move() > 1 { 1.6 } else { 1.0 };
        (0.9 + 0.1 * self.width(head_length)) * of_moves
    }

    fn sets(&self, size: usize) -> f64 {
        (0..size).map(|nth| (self.dots - nth as f64).max(0.0) / (nth + 1) as f64).product()
    }

    fn plan(&self, head_length: usize, threads: usize, resources: &Resources) -> Doubling {
        let search = self.search;
        let all_steps = search.max_length.saturating_sub(head_length);
        let generations = self.generations(all_steps);
        let terms = |steps: usize| generations.get(steps).map_or(0.0, Generation::terms);
        // A term is two sets, and wider sets take longer.
        let (term_bytes, slowdown) = match search.dots() {
            ..=64 => (16.0, 1.0),
            65..=128 => (32.0, 1.15),
            _ => (64.0, 1.8),
        };

        // The memory that F leaves goes first to the stored terms, and then to the threads' tables.
        let fixed_bytes = self.fixed_bytes(head_length, threads);
        let min_slots = (min_slots(search.dots()) * all_steps) as f64;
        let room = ((resources.bytes - fixed_bytes) / term_bytes - threads as f64 * min_slots).max(0.0);
        let to_store = |steps: usize| terms(steps) + terms(steps - 1);
        let first_unstored =
            (1..all_steps).find(|&steps| steps + 1 == all_steps || to_store(steps) > 0.7 * room);
        let first_unstored = first_unstored.unwrap_or(all_steps);
        let needed = (1..first_unstored).map(to_store).fold(0.0, f64::max);
        let stored_terms = (SPARE_ROOM * needed + 4096.0).min(0.8 * room);
        let in_largest_part = (self.symmetries / self.dots).min(1.0 / threads as f64);
        let wanted_slots =
            (first_unstored..all_steps).map(terms).sum::<f64>() * in_largest_part / PLANNED_LOAD;
        let slots = (SPARE_ROOM * wanted_slots)
            .min(MAX_TABLE_BYTES / term_bytes)
            .min((room - stored_terms) / threads as f64);
        let slots = slots + min_slots;

        let tail_seconds = self.tail_seconds(&generations, head_length, first_unstored, slots);
        let all_tail_seconds: f64 = tail_seconds.iter().sum();
        let cores = threads.min(resources.cores) as f64;
        let stage_seconds = [
            self.head_seconds(head_length) * slowdown,
            self.superset_seconds(head_length),
            all_tail_seconds * slowdown * self.term_slowdown(head_length) * self.end_groups,
        ];
        let stages = head_length as f64 * 2.0 + all_steps as f64 * self.end_groups;
        let seconds = self.start_groups
            * (stage_seconds.iter().sum::<f64>() / cores + stages * SECONDS_PER_STAGE)
            + self.dots * self.dots * SECONDS_PER_PAIR_OF_DOTS;
        Doubling {
            head_length,
            slots: slots as usize,
            stored_terms: stored_terms as usize,
            growth: (0..all_steps).map(|steps| terms(steps) / terms(steps.max(1) - 1).max(1e-9)).collect(),
            shares: tail_seconds.iter().map(|seconds| seconds / all_tail_seconds).collect(),
            stage_seconds,
            cost: Cost {
                bytes: fixed_bytes + (stored_terms + threads as f64 * slots) * term_bytes,
                seconds,
                threads,
            },
        }
    }

    /// F, the steps of the board, and the rows that each thread holds back.
    fn fixed_bytes(&self, head_length: usize, threads: usize) -> f64 {
        let values =
            |size: usize| binomial(self.search.dots(), size) as f64 * self.orbits * self.width(head_length);
        let of_one_length = |length: usize| {
            let word_bytes = |size: usize| [2.0, 4.0].get(length - 1 - size).copied().unwrap_or(8.0);
            (0..length).map(|size| values(size) * word_bytes(size)).sum::<f64>()
        };
        let supersets: f64 =
            (1..=head_length).rev().take(self.weights.longest_move()).map(of_one_length).sum();
        let moves =
            self.weights.max_moves[2..].iter().sum::<usize>() as f64 * (self.dots + self.orbits) * 100.0;
        let board = self.dots * (self.dots * 100.0 + self.orbits * self.dots.max(100.0))
            + self.orbits * self.orbits * self.symmetries * 64.0;
        let outboxes = (STRIPES * ROWS_PER_LOCK) as f64 * (8.0 + 4.0 * self.orbits * self.width(head_length));
        supersets + moves + board + thread_bytes(threads, outboxes.min(2.0 * supersets) + 200e3)
    }

    fn head_seconds(&self, head_length: usize) -> f64 {
        let per_set = |size: usize| {
            size as f64 * SECONDS_PER_HEAD_DOT / self.symmetries.min(8.0)
                + SECONDS_PER_ROW
                + self.orbits * self.width(head_length) * SECONDS_PER_VALUE
        };
        (1..head_length).map(|size| self.sets(size) * per_set(size)).sum()
    }

    fn superset_seconds(&self, head_length: usize) -> f64 {
        let additions: f64 = (1..head_length).map(|size| self.sets(size) * size as f64).sum();
        additions * self.orbits * self.width(head_length) * SECONDS_PER_ADDITION
    }

    /// The terms of 0 steps and more, up to those that are made last.
    fn generations(&self, all_steps: usize) -> Vec<Generation> {
        let ends = count_members(&self.search.ends) as f64;
        let first = (ends / self.end_groups / self.dots * self.orbits).max(1.0);
        let mut generations = vec![Generation { unmerged: first, by_size: vec![first] }];
        // If a pattern may end anywhere, the last steps along a ray add up to 1 − Π x over the whole ray.
        if all_steps > 1 && ends == self.dots && self.end_groups == 1.0 {
            let rays_by_length = self.steps.array_windows().map(|[reach, go_on]| (reach - go_on) * first);
            let by_size =
                [first].into_iter().chain(rays_by_length).map(|terms| terms * self.monomials(1)).collect();
            generations.push(Generation { unmerged: 2.0 * first * self.steps.iter().sum::<f64>(), by_size });
        }
        // Under a sparse rule, few orders of the same dots are legal.
        let max_orders = 1.3 + 3.5 * self.steps[0] / self.dots;
        for steps in generations.len()..all_steps {
            let unmerged =
                self.after_a_step(&generations[steps - 1].by_size, self.search.max_length - steps - 1);
            let merged = |(size, &unmerged): (usize, &f64)| {
                // The same dots are met in several orders, and among few possible terms many meet by chance.
                let possible = (self.sets(size) * (self.dots - size as f64) / self.symmetries).max(0.0) + 1.0;
                let possible = possible * self.monomials(steps).powi(2).min(self.degrees());
                let unmerged = unmerged * self.monomials(steps) / self.monomials(steps - 1);
                let orders = max_orders.min(1.0 + 0.55 * (steps - 1) as f64);
                -possible * (-unmerged / orders / possible).exp_m1()
            };
            generations.push(Generation {
                unmerged: unmerged.iter().sum(),
                by_size: unmerged.iter().enumerate().map(merged).collect(),
            });
        }
        generations
    }

    /// By size, the terms of at most `max_dots` dots that one step makes of terms of these sizes.
    fn after_a_step(&self, by_size: &[f64], max_dots: usize) -> Vec<f64> {
        let mut after = vec![0.0; max_dots + 1];
        for (size, terms) in by_size.iter().enumerate() {
            let in_set = size as f64 / self.dots;
            for (blockers, steps) in self.steps.iter().enumerate().take_while(|&(_, &steps)| steps > 0.0) {
                // The source or a blocker may be in the set already, which makes the new set smaller.
                let smaller = ((blockers + 1) as f64 * in_set).min(1.0);
                let plain = size + blockers;
                for (size, share) in [(plain.max(1) - 1, smaller), (plain, 1.0), (plain + 1, 1.0 - smaller)] {
                    if let Some(after) = after.get_mut(size) {
                        *after += terms * steps * share;
                    }
                }
            }
        }
        after
    }

    /// By steps, the time to make and join the terms, for one group of ends on one thread.
    fn tail_seconds(
        &self,
        generations: &[Generation],
        head_length: usize,
        first_unstored: usize,
        slots: f64,
    ) -> Vec<f64> {
        let mut seconds = vec![generations[0].terms() * SECONDS_PER_READ];
        // Terms that are made from only a part of those before them merge less, so there are more of them.
        let mut repeats = 1.0;
        for (steps, [shorter, generation]) in (1..).zip(generations.array_windows()) {
            let slots = slots / generations.len().saturating_sub(first_unstored).max(1) as f64;
            let parts = self.orbits.max(if steps <= first_unstored {
                generation.terms() / PLANNED_LOAD / slots
            } else {
                0.0
            });
            let making = repeats
                * (shorter.terms() * parts * SECONDS_PER_SCAN + generation.unmerged * SECONDS_PER_MERGE);
            if steps > first_unstored {
                repeats *= (0.7 * generation.unmerged / generation.terms().max(1e-9)).max(1.0);
            }
            seconds.push(making + repeats * generation.terms() * SECONDS_PER_READ);
        }
        let last = &generations[generations.len() - 1];
        let mut with_rows = self.after_a_step(&last.by_size, head_length - 1).iter().sum::<f64>();
        let open = |most: usize| last.by_size.iter().take(most).sum::<f64>();
        let saved = (self.steps[0] - self.symmetries).max(0.0) * 0.9;
        with_rows -= saved * (open(head_length) + open(head_length - 1));
        *seconds.last_mut().expect("there are terms without steps") +=
            repeats * (with_rows + 2.0 * last.terms()) * SECONDS_PER_READ;
        seconds
    }
}
