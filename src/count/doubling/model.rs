//! How many terms the doubling engine meets, and how long its stages take. The figures are fitted to grids of 36 to 128
//! dots, on the Zen 3 in `docs/performance.md`.

use super::heads::{ROWS_PER_LOCK, STRIPES};
use super::sets::binomial;
use super::terms::PLANNED_LOAD;
use super::value::width_for;
use super::weights::Weights;
use crate::count::cost::thread_bytes;
use crate::geometry::orbits;
use crate::problem::{By, Search, count_members};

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

/// The expected terms of the tails of one length.
#[derive(Clone)]
pub struct Generation {
    /// The terms that the step before makes, before equal ones are merged.
    unmerged: f64,
    /// The merged terms, by the size of their set. Required dots leave fewer terms than this says.
    by_size: Vec<f64>,
}

impl Generation {
    pub fn terms(&self) -> f64 {
        self.by_size.iter().sum()
    }
}

/// The figures that the cost of one search follows from.
pub struct Model<'a> {
    pub search: &'a Search,
    weights: &'a Weights<'a>,
    dots: f64,
    orbits: f64,
    pub orbit_sizes: Vec<usize>,
    symmetries: f64,
    /// By number of blockers, the steps from an average dot.
    steps: Vec<f64>,
    pub start_groups: f64,
    pub end_groups: f64,
}

impl<'a> Model<'a> {
    pub fn new(search: &'a Search, weights: &'a Weights) -> Self {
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
            orbit_sizes: orbits.iter().map(Vec::len).collect(),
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

    /// How many times as long a term takes as in a plain count on few dots. Weights make it read wider values, and for turns more of them.
    fn term_slowdown(&self, head_length: usize) -> f64 {
        let of_moves = if self.weights.longest_move() > 1 { 1.6 } else { 1.0 };
        (0.9 + 0.1 * self.width(head_length)) * of_moves * self.set_slowdown()
    }

    /// Wider sets take longer.
    fn set_slowdown(&self) -> f64 {
        match self.search.dots() {
            ..=64 => 1.0,
            65..=128 => 1.15,
            _ => 1.8,
        }
    }

    /// A term is two sets.
    pub fn term_bytes(&self) -> f64 {
        (self.search.dots().next_power_of_two().max(64) / 4) as f64
    }

    /// What a count takes on any number of threads: to find the rays, and to start the threads for each stage.
    pub fn serial_seconds(&self, head_length: usize) -> f64 {
        let all_steps = self.search.max_length.saturating_sub(head_length);
        let stages = self.start_groups * (2.0 * head_length as f64 + all_steps as f64 * self.end_groups);
        self.dots * self.dots * SECONDS_PER_PAIR_OF_DOTS + stages * SECONDS_PER_STAGE
    }

    /// The time for one thread to look through so many terms for those of one part.
    pub fn scan_seconds(&self, terms: f64, head_length: usize) -> f64 {
        terms * SECONDS_PER_SCAN * self.term_slowdown(head_length)
    }

    fn sets(&self, size: usize) -> f64 {
        (0..size).map(|nth| (self.dots - nth as f64).max(0.0) / (nth + 1) as f64).product()
    }

    /// F, the steps of the board, and the rows that each thread holds back.
    pub fn fixed_bytes(&self, head_length: usize, threads: usize) -> f64 {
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

    pub fn head_seconds(&self, head_length: usize) -> f64 {
        let per_set = |size: usize| {
            size as f64 * SECONDS_PER_HEAD_DOT / self.symmetries.min(8.0)
                + SECONDS_PER_ROW
                + self.orbits * self.width(head_length) * SECONDS_PER_VALUE
        };
        (1..head_length).map(|size| self.sets(size) * per_set(size)).sum::<f64>() * self.set_slowdown()
    }

    pub fn superset_seconds(&self, head_length: usize) -> f64 {
        let additions: f64 = (1..head_length).map(|size| self.sets(size) * size as f64).sum();
        additions * self.orbits * self.width(head_length) * SECONDS_PER_ADDITION
    }

    /// The terms of 0 steps and more, up to those that are made last.
    pub fn generations(&self, all_steps: usize) -> Vec<Generation> {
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

    /// By steps, the time to make and join the terms, for one group of ends on one thread. The first that are not stored
    /// are made in at least `min_tasks`.
    pub fn tail_seconds(
        &self,
        generations: &[Generation],
        head_length: usize,
        first_unstored: usize,
        slots: f64,
        min_tasks: f64,
    ) -> Vec<f64> {
        let mut seconds = vec![generations[0].terms() * SECONDS_PER_READ];
        let slots = slots / generations.len().saturating_sub(first_unstored).max(1) as f64;
        // The terms that are made of the last length, by size, and the pieces in which they come.
        let mut made = generations[0].by_size.clone();
        let mut pieces = self.orbits;
        for (steps, generation) in generations.iter().enumerate().skip(1) {
            let shorter: f64 = made.iter().sum();
            let mut unmerged = generation.unmerged;
            let mut scans = self.orbits;
            if steps <= first_unstored {
                made.clone_from(&generation.by_size);
                scans = scans.max(generation.terms() / PLANNED_LOAD / slots);
                scans = if steps == first_unstored { scans.max(min_tasks) } else { scans };
            } else {
                // Terms from different pieces are not merged. Those with few dots, which take longest to join, come
                // from nearly every piece.
                let more_monomials = self.monomials(steps) / self.monomials(steps - 1);
                made = self.after_a_step(&made, generation.by_size.len() - 1);
                unmerged = made.iter().sum();
                for (made, &merged) in made.iter_mut().zip(&generation.by_size) {
                    *made = (0.7 * *made * more_monomials).min(pieces * merged).max(merged);
                }
            }
            let terms: f64 = made.iter().sum();
            pieces = scans.max(terms / PLANNED_LOAD / slots);
            seconds.push(
                shorter * scans * SECONDS_PER_SCAN + unmerged * SECONDS_PER_MERGE + terms * SECONDS_PER_READ,
            );
        }
        let mut with_rows = self.after_a_step(&made, head_length - 1).iter().sum::<f64>();
        let open = |most: usize| made.iter().take(most).sum::<f64>();
        let saved = (self.steps[0] - self.symmetries).max(0.0) * 0.9;
        with_rows -= saved * (open(head_length) + open(head_length - 1));
        *seconds.last_mut().expect("there are terms without steps") +=
            (with_rows + 2.0 * made.iter().sum::<f64>()) * SECONDS_PER_READ;
        seconds.into_iter().map(|seconds| seconds * self.term_slowdown(head_length)).collect()
    }
}
