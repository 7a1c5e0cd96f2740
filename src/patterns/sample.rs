//! Exactly uniform patterns, by rejection.
//!
//! Each step draws one of a number of *slots* that depends only on how far the pattern has come:
//! the unvisited dots, the most rays of any dot if that is fewer, or the dots allowed there.
//! A length is drawn in proportion
//! to the product of its slots, and any failure starts over, length included. So every pattern of
//! every length has the same chance per try, and no count is needed. Where a condition leaves too few
//! for that, an [`Index`] takes over.

use std::mem;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::index::Index;
use crate::error::{Error, Result};
use crate::geometry::RayTable;
use crate::machine;
use crate::problem::{By, FeatureCalculator, FeatureTracker, Problem, Search, Segments};

/// The steps that are tried for the first pattern: a few seconds. Once one is found, the next are
/// known to be within reach, and get far longer, so that bad luck does not end a run.
const MAX_STEPS: u64 = 200_000_000;
/// With each further so many dots, the ray tables fit the caches less and a step takes as long again.
const DOTS_PER_SLOWDOWN: usize = 400;
const PATIENCE_ONCE_FOUND: u64 = 100;

/// A draw that takes this many steps is slow enough for an index to be worth making.
const STEPS_BEFORE_AN_INDEX: u64 = 2_000_000;

/// Draws an index with exactly the given weights, which may be of any size.
#[derive(Debug)]
struct WeightedChoice {
    running_totals: Vec<BigUint>,
    /// The running totals as shares of 2^64, rounded down, which nearly always decide.
    thresholds: Vec<u128>,
}

impl WeightedChoice {
    fn new(weights: impl Iterator<Item = BigUint>) -> Option<Self> {
        let add = |total: &mut BigUint, weight| {
            *total += weight;
            Some(total.clone())
        };
        let running_totals = weights.scan(BigUint::ZERO, add).collect_vec();
        let total = running_totals.last().filter(|&total| *total > BigUint::ZERO)?;
        let thresholds =
            running_totals.iter().filter_map(|sum| ((sum << 64_u32) / total).to_u128()).collect();
        Some(Self { running_totals, thresholds })
    }

    fn draw(&self, random: &mut ChaCha8Rng) -> usize {
        let ticket = u128::from(random.random::<u64>());
        // The longest patterns are the most, so the search begins with them.
        let index =
            self.thresholds.iter().rposition(|&threshold| threshold < ticket).map_or(0, |below| below + 1);
        if self.thresholds[index] > ticket {
            return index;
        }
        // A boundary lies within this ticket's 2^-64 of the range, so more bits must decide.
        let total = &self.running_totals[self.running_totals.len() - 1];
        let index_of = |point: BigUint| self.running_totals.partition_point(|sum| *sum <= point);
        let mut ticket = BigUint::from(ticket);
        let mut bits = 64_u32;
        loop {
            (ticket, bits) = ((ticket << 64_u32) + random.random::<u64>(), bits + 64);
            let first = index_of((&ticket * total) >> bits);
            if first == index_of(((&ticket + 1_u8) * total - 1_u8) >> bits) {
                return first;
            }
        }
    }
}

/// A run of independent, exactly uniform patterns. See [`Problem::samples`].
///
/// ```
/// let problem = lockcount::Problem::builder("5x5".parse()?).max_length(8).build()?;
/// for pattern in problem.samples(1).take(10) {
///     assert!(problem.check(&pattern?)?.is_none());
/// }
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Debug)]
pub struct Samples {
    search: Search,
    ray_tables: Vec<RayTable>,
    starts: Vec<usize>,
    max_rays: usize,
    /// For each position, the dots that are allowed there, unless all are.
    at: Vec<Option<Vec<usize>>>,
    /// `None` if no length can have a pattern.
    lengths: Option<WeightedChoice>,
    random: ChaCha8Rng,
    /// All dots, those of the current try first, and the place of each in that order.
    order: Vec<usize>,
    places: Vec<usize>,
    visited: Vec<bool>,
    tracker: FeatureTracker,
    /// The prefix and the current try as the layout's dots, if there are conditions.
    line: Vec<usize>,
    /// Whether an index may help, and has not been tried.
    may_index: bool,
    index: Option<Index>,
    /// Why it cannot begin.
    refusal: Option<Error>,
    /// 0 once it has given up.
    max_steps: u64,
}

impl Problem {
    /// Patterns drawn uniformly, with replacement. A seed repeats them, within one version of this crate.
    ///
    /// Where patterns are too rare among sequences of dots, it ends with [`Error::Refused`].
    pub fn samples(&self, seed: u64) -> Samples {
        let search = Search::new(&self.by(By::Length));
        let dots = search.dots();
        let (ray_tables, refusal) =
            match machine::require_memory(5.0 * (dots * dots) as f64, "a sample on so many dots") {
                Ok(()) => (search.ray_tables(machine::cores(), &()).expect("nothing cancels it"), None),
                Err(refusal) => (vec![], Some(refusal)),
            };
        let starts = search.start_dots().collect_vec();
        let max_rays = ray_tables.iter().map(RayTable::rays).max().unwrap_or(0);
        let allowed = |allowed: &Vec<bool>| (0..dots).filter(|&dot| allowed[dot]).collect_vec();
        let at = (0..search.max_length).map(|position| search.at.get(&position).map(allowed)).collect_vec();
        let mut sequences = BigUint::from(1_u8);
        let weight = |length: usize| {
            sequences *= match length {
                0 => 1,
                1 => starts.len(),
                _ => at[length - 1].as_ref().map_or(max_rays.min(dots - length + 1), Vec::len),
            };
            let wanted = self.asks_for(self.constraints().prefix.len() + length);
            if wanted && (length > 0 || search.prefix_counts) { sequences.clone() } else { BigUint::ZERO }
        };
        Samples {
            lengths: WeightedChoice::new((0..=search.max_length).map(weight)),
            starts,
            max_rays,
            at,
            random: ChaCha8Rng::seed_from_u64(seed),
            order: (0..dots).collect(),
            places: (0..dots).collect(),
            visited: vec![false; dots + 1],
            max_steps: MAX_STEPS,
            tracker: FeatureTracker::new(&search.question, FeatureCalculator::new)
                .with_minimums(&search.question),
            line: search.prefix().to_vec(),
            may_index: !search.features.is_empty() || *self.segments() != Segments::default(),
            index: None,
            refusal,
            search,
            ray_tables,
        }
    }
}

impl Samples {
    /// Draws the dot after the first `done` of `order`. `None` if the slot is an illegal step.
    fn draw_step(&mut self, done: usize) -> Option<usize> {
        let mut below = |slots: usize| self.random.random_range(0..slots as u32) as usize;
        let Some(&last) = self.order[..done].last() else {
            return Some(self.starts[below(self.starts.len())]);
        };
        let ray_table = &self.ray_tables[last];
        let unvisited = &self.order[done..];
        if let Some(allowed) = &self.at[done] {
            return Some(allowed[below(allowed.len())]).filter(|&dot| ray_table.allows(dot, &self.visited));
        } else if self.max_rays < unvisited.len() {
            return Some(ray_table.step_along(below(self.max_rays), &self.visited))
                .filter(|&dot| dot < self.order.len());
        }
        Some(unvisited[below(unvisited.len())]).filter(|&dot| ray_table.allows(dot, &self.visited))
    }

    /// One try. Returns how many dots it drew, and whether they are a pattern.
    fn try_length(&mut self, length: usize) -> (usize, bool) {
        self.line.truncate(self.search.prefix().len());
        let mut done = 0;
        let mut sums = self.tracker.sums(&self.line);
        while let Some(dot) = (done < length).then(|| self.draw_step(done)).flatten() {
            if !self.tracker.is_idle() {
                let Some(more) = self.tracker.step(&self.line, self.search.layout_dot(dot), &sums) else {
                    break;
                };
                self.line.push(self.search.layout_dot(dot));
                sums = more;
            }
            let displaced = self.order[done];
            self.order.swap(done, self.places[dot]);
            self.places.swap(dot, displaced);
            self.visited[dot] = true;
            done += 1;
        }
        let search = &self.search;
        let drawn = &self.order[..done];
        let legal = done == length
            && drawn.last().is_none_or(|&last| search.ends[last])
            && search.required.iter().all(|&dot| self.visited[dot])
            && self.tracker.key(&self.line, &sums).is_some();
        for &dot in drawn {
            self.visited[dot] = false;
        }
        (done, legal)
    }
}

impl Iterator for Samples {
    type Item = Result<Vec<usize>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut steps = 0;
        let max_steps = mem::take(&mut self.max_steps);
        if max_steps == 0 {
            return None;
        } else if let Some(refusal) = self.refusal.take() {
            return Some(Err(refusal));
        }
        while steps < max_steps {
            if steps > STEPS_BEFORE_AN_INDEX && mem::take(&mut self.may_index) {
                self.index = Index::of(&self.search);
            }
            let is_empty = self.index.as_ref().is_some_and(|index| index.patterns == 0);
            let Some(lengths) = self.lengths.as_ref().filter(|_| !is_empty) else {
                return Some(Err(Error::Refused(
                    "there are no patterns to draw from; loosen the lengths or the constraints".to_owned(),
                )));
            };
            if let Some(index) = &mut self.index {
                self.max_steps = max_steps;
                return Some(Ok(index.draw(&mut self.random)));
            }
            let length = lengths.draw(&mut self.random);
            let (done, legal) = self.try_length(length);
            if legal {
                self.max_steps = MAX_STEPS * PATIENCE_ONCE_FOUND;
                return Some(Ok(self.search.pattern(&self.order[..done])));
            }
            steps +=
                ((done + 2) * (1 + self.search.features.len() + self.order.len() / DOTS_PER_SLOWDOWN)) as u64;
        }
        Some(Err(Error::Refused(
            "a long search drew no legal pattern: they are too rare among sequences of dots, or there \
                 are none; lower the maximum length, or loosen the rule or the constraints"
                .to_string(),
        )))
    }
}
