//! Estimates how many sets of each size patterns can reach, for the planner.
//!
//! Under a dense rule that is nearly all of them, but under `king` it is a tiny share. A random
//! walk whose choices multiply to W, and whose set can be drawn in P orders, gives the unbiased
//! estimate W / P. The seed and the effort are fixed, so a plan does not vary from run to run.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use crate::geometry::Rays;
use crate::problem::{Axis, Meter, Search, Sorter};

/// The steps that a census may take, which is about 20 ms of work.
const EFFORT: usize = 5_000_000;
/// Counting the orders in which a set can be drawn stops at this many states.
const MOST_STATES: usize = 4000;
const MOST_WALKS: usize = 8000;
/// The rays of more dots than this take too long to follow.
const MOST_SOURCES: usize = 64;

/// For each size from 0 to the longest length: the sets that patterns reach, and the patterns.
#[derive(Clone, Debug)]
pub struct Census {
    pub sets: Vec<f64>,
    pub patterns: Vec<f64>,
    /// The rays of a typical dot.
    pub rays: f64,
}

impl Census {
    /// A rough estimate that takes no time, and is far too high under a sparse rule.
    pub fn crude(search: &Search) -> Self {
        let dots = search.dots();
        let probes = (0..dots).step_by(dots / 3 + 1).chain((dots > 0).then_some(dots / 2));
        let rays = probes.map(|dot| search.rays(dot).count()).max().unwrap_or(0) as f64;
        let starts = search.starts.iter().filter(|&&start| start).count() as f64;
        let (mut sets, mut patterns, mut subsets) = (vec![1.0], vec![1.0], 1.0);
        for size in 1..=search.max_length {
            let left = (dots - size + 1) as f64;
            subsets *= left / size as f64;
            let choices = if size == 1 { starts } else { rays * left / (dots - 1) as f64 };
            patterns.push((patterns[size - 1] * choices.max(1.0)).min(f64::MAX));
            sets.push(f64::min(subsets, patterns[size]));
        }
        Self { sets, patterns, rays }
    }

    /// A closer estimate from random walks, for the sets of up to `largest` dots and the patterns of every
    /// length. It leaves out the patterns that have passed the ceiling of a condition.
    pub fn sampled(search: &Search, largest: usize) -> Self {
        let mut census = Self::without_conditions(search, largest);
        if search.problem().has_ceiling() {
            let sorter = Sorter::new(&search.problem().by(Axis::Length), Meter::by_definition);
            census.patterns = Probe::new(search, Some(sorter)).patterns().0;
            census
                .sets
                .iter_mut()
                .zip(&census.patterns)
                .for_each(|(sets, patterns)| *sets = sets.min(patterns.max(1.0)));
        }
        census
    }

    pub fn without_conditions(search: &Search, largest: usize) -> Self {
        let (mut census, walks) = Self::walked(search, largest);
        let reached = census.patterns[1..].iter().take_while(|&&patterns| patterns > 0.0).count();
        // If no walk met the dots that some position allows, few patterns do. Those then go on like any
        // other, so they are taken as one walk's share of the patterns without that constraint.
        if reached < search.max_length && search.at.contains_key(&reached) && may_reach(search, reached) {
            let mut free = search.clone();
            free.at.clear();
            let free = Self::walked(&free, largest).0;
            for size in reached + 1..census.sets.len() {
                census.patterns[size] = free.patterns[size] / walks as f64;
                census.sets[size] = free.sets[size].min(census.patterns[size].max(1.0));
            }
        }
        census
    }

    /// The census that the walks give, and the number of walks behind its patterns.
    fn walked(search: &Search, largest: usize) -> (Self, usize) {
        let mut probe = Probe::new(search, None);
        let (patterns, walks) = probe.patterns();
        let (found, Self { mut sets, rays, .. }) = (probe.sets(largest), Self::crude(search));
        for size in 1..sets.len() {
            // Growth slows as sets get larger, so going on at the last rate errs on the safe side.
            let grown = sets[size - 1] * (sets[size - 1] / sets[size.saturating_sub(4)]).cbrt().max(1.0);
            sets[size] = sets[size].min(found.get(size).unwrap_or(&grown).max(1.0));
        }
        (Self { sets, patterns, rays }, walks)
    }
}

/// Whether steps could lead to a dot allowed at `position`, if every ray were open. In doubt they could.
fn may_reach(search: &Search, position: usize) -> bool {
    let mut reached = search.starts.clone();
    for position in 1..=position {
        let sources: Vec<usize> = (0..search.dots()).filter(|&dot| reached[dot]).collect();
        let is_in_doubt = sources.len() > MOST_SOURCES;
        reached.fill(is_in_doubt);
        for &source in if is_in_doubt { &[][..] } else { &sources } {
            search.rays(source).iter().flatten().for_each(|&dot| reached[usize::from(dot)] = true);
        }
        reached.iter_mut().enumerate().for_each(|(dot, reached)| *reached &= search.allows(position, dot));
    }
    reached.contains(&true)
}

/// Turns sums over the walks into means, with the one empty set in front.
fn means(sums: &[f64], walks: usize) -> Vec<f64> {
    [1.0].into_iter().chain(sums.iter().map(|sum| (sum / walks as f64).min(f64::MAX))).collect()
}

struct Probe<'a> {
    search: &'a Search,
    /// What drops the patterns above a ceiling, if they are to be dropped.
    sorter: Option<Sorter>,
    rays: FxHashMap<usize, Rays>,
    random: ChaCha8Rng,
    effort: usize,
}

impl<'a> Probe<'a> {
    fn new(search: &'a Search, sorter: Option<Sorter>) -> Self {
        Self { search, sorter, rays: FxHashMap::default(), random: ChaCha8Rng::seed_from_u64(0), effort: 0 }
    }

    /// The patterns of each length from 0, and the number of walks.
    fn patterns(&mut self) -> (Vec<f64>, usize) {
        let (mut sums, mut walks) = (vec![0.0; self.search.max_length], 0);
        while self.effort < EFFORT / 4 && walks < MOST_WALKS {
            let weights = self.walk(self.search.max_length).1;
            let overflow = weights.last().filter(|weight| weight.is_infinite());
            let weights = weights.iter().chain(overflow.into_iter().cycle());
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            walks += 1;
        }
        (means(&sums, walks), walks)
    }

    /// The sets of each size from 0, up to `largest` or as far as their orders can be followed.
    fn sets(&mut self, largest: usize) -> Vec<f64> {
        let (mut sums, mut walks) = (vec![0.0; largest.min(u64::BITS as usize)], 0);
        self.effort = 0;
        while !sums.is_empty() && self.effort < EFFORT && walks < MOST_WALKS {
            let (pattern, weights) = self.walk(sums.len());
            let orders = self.orders_of_prefixes(&pattern);
            if orders.len() < pattern.len() {
                sums.truncate(orders.len());
            }
            for ((sum, weight), orders) in sums.iter_mut().zip(weights).zip(orders) {
                *sum += weight / orders;
            }
            walks += 1;
        }
        means(&sums, walks)
    }

    /// A random pattern, and the product of the choices up to each of its dots. It ends early if that overflows.
    fn walk(&mut self, longest: usize) -> (Vec<usize>, Vec<f64>) {
        let dots = self.search.dots();
        let (mut pattern, mut weights, mut visited) = (Vec::new(), Vec::new(), vec![false; dots]);
        let mut choices: Vec<usize> = (0..dots).filter(|&dot| self.search.starts[dot]).collect();
        while let Some(&dot) = choices.choose(&mut self.random)
            && pattern.len() < longest
        {
            weights.push(weights.last().unwrap_or(&1.0) * choices.len() as f64);
            pattern.push(dot);
            visited[dot] = true;
            let rays = self.rays.entry(dot).or_insert_with(|| {
                self.effort += 10 * dots;
                self.search.rays(dot)
            });
            choices = rays.steps(&visited).filter(|&dot| self.search.allows(pattern.len(), dot)).collect();
            self.effort += 2 * rays.count();
            if let Some(sorter) = &self.sorter {
                let line = self.search.pattern(&pattern);
                let sums = sorter.sums(&line);
                self.effort += 2 * (choices.len() + line.len()) * self.search.features.len();
                choices.retain(|&dot| sorter.step(&line, self.search.layout_dot(dot), sums).is_some());
            }
            if weights.last().is_some_and(|weight: &f64| weight.is_infinite()) {
                break;
            }
        }
        self.effort += dots / 4;
        (pattern, weights)
    }

    /// For each prefix of `pattern`, the patterns on the same dots. Stops early if that takes too long.
    fn orders_of_prefixes(&mut self, pattern: &[usize]) -> Vec<f64> {
        let place: FxHashMap<usize, usize> =
            pattern.iter().enumerate().map(|(place, &dot)| (dot, place)).collect();
        let within =
            |ray: &[u16]| ray.iter().map_while(|&dot| place.get(&dot.into()).copied()).collect::<Vec<_>>();
        let rays: Vec<Vec<Vec<usize>>> = pattern
            .iter()
            .map(|dot| self.rays[dot].iter().map(within).filter(|ray| !ray.is_empty()).collect())
            .collect();
        let starts = (0..pattern.len()).filter(|&place| self.search.starts[pattern[place]]);
        let mut layer: FxHashMap<(u64, usize), f64> =
            starts.map(|place| ((1 << place, place), 1.0)).collect();
        let mut orders = Vec::new();
        while orders.len() < pattern.len() && layer.len() <= MOST_STATES {
            let prefix = u64::MAX >> (63 - orders.len());
            orders.push(layer.iter().filter(|((set, _), _)| *set == prefix).map(|(_, count)| count).sum());
            let mut next = FxHashMap::default();
            for ((set, last), count) in layer {
                let steps = rays[last].iter().filter_map(|ray| ray.iter().find(|&&dot| set >> dot & 1 == 0));
                for target in steps.filter(|&&place| self.search.allows(orders.len(), pattern[place])) {
                    *next.entry((set | 1 << target, *target)).or_default() += count;
                    self.effort += 3;
                }
            }
            layer = next;
        }
        orders
    }
}
