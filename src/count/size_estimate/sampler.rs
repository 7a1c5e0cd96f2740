//! Follows a few random patterns, to estimate how many there are and how many sets they reach.
//!
//! The seed and the effort are fixed, so a plan does not vary from run to run.

use std::iter::repeat_n;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::geometry::Rays;
use crate::problem::{FeatureCalculator, FeatureTracker, Search, Sums};

/// The effort that an estimate of patterns may take, which is about 20 ms of work.
const EFFORT: usize = 5_000_000;
const SECONDS_PER_EFFORT: f64 = 4e-9;
/// A descent that is still under way after this effort is cut short.
const MAX_EFFORT: usize = 2 * EFFORT;
const EFFORT_FOR_SETS: usize = 5 * EFFORT;
/// Trials end early once their mean has a standard error below this share of itself.
const CLOSE_ENOUGH: f64 = 0.04;
/// Last dots are told apart only while that leaves no more strata than this.
const MAX_STRATA: usize = 64;
const DESCENTS: RangeInclusive<usize> = 8..=200;
/// Counting the orders in which a set can be drawn stops at this many states.
const MAX_STATES: usize = 4000;
const WALKS: RangeInclusive<usize> = 100..=30_000;
/// On a large layout, finding rays would take all the effort. So walks that follow each other share their
/// first dot, and with it most of their rays: one more walk for each so many starts.
const STARTS_PER_REPEAT: usize = 64;
/// A walk may be dropped once its estimate is below this share of the mean.
const PRUNED_BELOW_SHARE_OF_MEAN: f64 = 0.5;

/// Patterns of one length that are taken to go on alike, and one random pattern that stands for them.
#[derive(Clone)]
struct Stratum {
    /// The layout's dots, the prefix included.
    line: Vec<usize>,
    last: Option<usize>,
    visited: Vec<bool>,
    sums: Sums,
    /// How many patterns it stands for.
    weight: f64,
}

/// A step from one of the strata.
#[derive(Clone, Copy)]
struct SampledStep {
    /// How much of its upper bounds the pattern has then used up.
    spent: usize,
    to: usize,
    stratum: usize,
}

/// An estimate of the sets of one size.
pub struct SetsFound {
    pub mean: f64,
    /// The standard error, as a share of the mean.
    pub relative_error: f64,
}

pub struct Sampler<'a> {
    search: &'a Search,
    rays: FxHashMap<usize, Rays>,
    random: ChaCha8Rng,
    effort: usize,
    /// The share of each limit on the effort that this sampler may spend.
    effort_share: f64,
}

impl<'a> Sampler<'a> {
    pub fn new(search: &'a Search, effort_share: f64) -> Self {
        Self {
            search,
            rays: FxHashMap::default(),
            random: ChaCha8Rng::seed_from_u64(0),
            effort: 0,
            effort_share,
        }
    }

    fn has_spent(&self, limit: usize) -> bool {
        self.effort as f64 >= self.effort_share * limit as f64
    }

    /// The dots that may come next in a pattern of `length` dots.
    fn choices(&mut self, last: Option<usize>, visited: &[bool], length: usize) -> Vec<usize> {
        let search = self.search;
        let Some(last) = last else { return search.start_dots().collect() };
        let rays = self.rays.entry(last).or_insert_with(|| {
            let rays = search.rays(last);
            // Every dot is measured, and those on a ray are sorted too.
            self.effort += 9 * search.dots() + 24 * rays.count();
            rays
        });
        self.effort += 2 * rays.count();
        rays.steps(visited).filter(|&dot| search.allows(length, dot)).collect()
    }

    /// The patterns of each length from 0, without those that `tracker` drops, and the number of descents.
    pub fn patterns(&mut self, tracker: Option<&FeatureTracker>) -> (Vec<f64>, usize) {
        let mut descents = Trials::of(self.search.max_length);
        // Under an upper bound, descents differ far more.
        let effort = if tracker.is_some() { EFFORT } else { EFFORT / 4 };
        while !self.has_spent(effort) && !descents.suffice(DESCENTS) {
            descents.add(self.descend(tracker));
        }
        (descents.means(), descents.count)
    }

    /// An unbiased estimate of the patterns of each length from 1, by stratified sampling (Chen, 1992).
    ///
    /// A single random pattern would soon use up an upper bound, or run into the edge, and so miss the few
    /// patterns that most longer ones begin with. So each stratum keeps a pattern at every length.
    fn descend(&mut self, tracker: Option<&FeatureTracker>) -> Vec<f64> {
        let search = self.search;
        let mut patterns = Vec::<f64>::new();
        let line = search.prefix().to_vec();
        let visited = vec![false; search.dots()];
        let sums = tracker.map(|tracker| tracker.sums(&line)).unwrap_or_default();
        let mut strata = vec![Stratum { line, last: None, visited, sums, weight: 1.0 }];
        while patterns.len() < search.max_length && !strata.is_empty() {
            let is_overflowing = patterns.last().is_some_and(|&patterns| patterns > 1e300);
            if is_overflowing || self.has_spent(MAX_EFFORT) && patterns.len() >= 2 {
                return continued(patterns, search.max_length);
            }
            strata = self.longer_strata(&strata, patterns.len(), tracker);
            patterns.push(strata.iter().map(|stratum| stratum.weight).sum());
        }
        patterns
    }

    /// The strata of the patterns that are one dot longer than `length`.
    fn longer_strata(
        &mut self,
        strata: &[Stratum],
        length: usize,
        tracker: Option<&FeatureTracker>,
    ) -> Vec<Stratum> {
        let search = self.search;
        let sums_after = |Stratum { line, sums, .. }: &Stratum, to: usize| {
            tracker.map_or(Some(*sums), |tracker| tracker.step(line, search.layout_dot(to), sums))
        };
        let measuring = search.features.iter().filter(|_| tracker.is_some());
        let measuring: f64 =
            measuring.map(|&by| FeatureCalculator::seconds(usize::MAX, by, strata[0].line.len())).sum();
        // A step also looks ahead to the segments that are missing.
        let effort_per_choice = if search.requires_segments() { 12 } else { 6 };
        let mut steps = vec![];
        for (nth, stratum) in strata.iter().enumerate() {
            let choices = self.choices(stratum.last, &stratum.visited, length);
            self.effort += choices.len() * (effort_per_choice + (measuring / SECONDS_PER_EFFORT) as usize);
            self.effort += 30 + (search.dots() + 8 * length) / 64;
            steps.extend(choices.into_iter().filter_map(|to| {
                let sums = sums_after(stratum, to)?;
                Some(SampledStep {
                    spent: tracker.map_or(0, |tracker| tracker.spent(&sums, stratum.line.len())),
                    to,
                    stratum: nth,
                })
            }));
        }
        steps.sort_by_key(|step| (step.spent, step.to));
        let by_dot = steps.chunk_by(|a, b| (a.spent, a.to) == (b.spent, b.to)).count() <= MAX_STRATA;
        let weight = |step: &SampledStep| strata[step.stratum].weight;
        let stratum_of = |steps: &[SampledStep]| {
            let &SampledStep { to, stratum, .. } = steps.choose_weighted(&mut self.random, weight).ok()?;
            let mut next = strata[stratum].clone();
            (next.sums, next.weight) = (sums_after(&next, to)?, steps.iter().map(weight).sum());
            (next.last, next.visited[to]) = (Some(to), true);
            next.line.push(search.layout_dot(to));
            Some(next)
        };
        steps
            .chunk_by(|a, b| a.spent == b.spent && (!by_dot || a.to == b.to))
            .filter_map(stratum_of)
            .collect()
    }

    /// The sets of each size from 0, up to `largest` or as far as their orders can be followed.
    ///
    /// A random walk whose choices multiply to W, and whose set can be drawn in P orders, gives the unbiased
    /// estimate W / P.
    pub fn sets(&mut self, largest: usize) -> Vec<SetsFound> {
        let mut walks = Trials::of(largest.min(u64::BITS as usize));
        let mut starts = self.choices(None, &[], 0);
        starts.shuffle(&mut self.random);
        let repeats = 1 + starts.len() / STARTS_PER_REPEAT;
        self.effort = 0;
        for &start in starts.iter().flat_map(|start| repeat_n(start, repeats)).cycle() {
            if walks.sums.is_empty() || self.has_spent(EFFORT_FOR_SETS) || walks.suffice(WALKS) {
                break;
            }
            let (pattern, weights) = self.walk(start, starts.len(), walks.sums.len());
            let estimates = self.estimates(&pattern, &weights, &walks.means()[1..]);
            if estimates.len() < pattern.len() {
                walks.sums.truncate(estimates.len());
            }
            walks.add(estimates);
        }
        let errors = [0.0].into_iter().chain(walks.sums.iter().map(|&sums| walks.relative_error(sums)));
        let estimate = |(mean, relative_error)| SetsFound { mean, relative_error };
        walks.means().into_iter().zip(errors).map(estimate).collect()
    }

    /// A random pattern from `start`, which is one of so many `starts`, and the product of the choices up to each
    /// of its dots.
    fn walk(&mut self, start: usize, starts: usize, longest: usize) -> (Vec<usize>, Vec<f64>) {
        let mut pattern = vec![];
        let mut weights = vec![];
        let mut visited = vec![false; self.search.dots()];
        let mut choices = vec![start];
        while let Some(&dot) = choices.choose(&mut self.random)
            && pattern.len() < longest
        {
            weights.push(weights.last().map_or(starts as f64, |weight| weight * choices.len() as f64));
            pattern.push(dot);
            visited[dot] = true;
            choices = self.choices(Some(dot), &visited, pattern.len());
        }
        self.effort += 100 * (1 + pattern.len()) + visited.len() / 64;
        (pattern, weights)
    }

    /// For each prefix of `pattern`, its weight over the number of patterns on the same dots. Stops early if
    /// counting those takes too long.
    ///
    /// Compact sets have the most orders, so they take longest and add least. A walk whose estimate falls far below
    /// the mean so far is therefore mostly dropped, and weighs more if it goes on (Grassberger, 1997).
    fn estimates(&mut self, pattern: &[usize], weights: &[f64], means: &[f64]) -> Vec<f64> {
        let place: FxHashMap<usize, usize> =
            pattern.iter().enumerate().map(|(place, &dot)| (dot, place)).collect();
        let within = |ray: &[u16]| ray.iter().map_while(|&dot| place.get(&dot.into()).copied()).collect_vec();
        let rays: Vec<Vec<Vec<usize>>> = pattern
            .iter()
            .map(|dot| self.rays[dot].iter().map(within).filter(|ray| !ray.is_empty()).collect())
            .collect();
        let starts = (0..pattern.len()).filter(|&place| self.search.starts[pattern[place]]);
        let mut layer: FxHashMap<(u64, usize), f64> =
            starts.map(|place| ((1 << place, place), 1.0)).collect();
        let mut estimates = vec![];
        let mut chance_so_far = 1.0;
        while estimates.len() < pattern.len() && layer.len() <= MAX_STATES {
            let newest = estimates.len();
            let prefix = u64::MAX >> (63 - newest);
            let orders: f64 =
                layer.iter().filter(|((set, _), _)| *set == prefix).map(|(_, count)| count).sum();
            estimates.push(weights[newest] / orders / chance_so_far);
            let chance = (estimates[newest] / (PRUNED_BELOW_SHARE_OF_MEAN * means[newest])).min(1.0);
            if !self.random.random_bool(chance) {
                estimates.resize(pattern.len(), 0.0);
                break;
            }
            chance_so_far *= chance;
            let mut next = FxHashMap::with_capacity_and_hasher(2 * layer.len(), FxBuildHasher);
            self.effort += 12 * layer.len();
            let allowed = self.search.at.get(&estimates.len());
            for (&(set, last), count) in &layer {
                for ray in &rays[last] {
                    if let Some(&target) = ray.iter().find(|&&place| set >> place & 1 == 0)
                        && allowed.is_none_or(|allowed| allowed[pattern[target]])
                    {
                        *next.entry((set | 1 << target, target)).or_default() += count;
                        self.effort += 12;
                    }
                }
            }
            layer = next;
        }
        estimates
    }
}

/// Independent estimates of a count for each size from 1.
struct Trials {
    /// For each size, the sum of the estimates and the sum of their squares.
    sums: Vec<[f64; 2]>,
    count: usize,
}

impl Trials {
    fn of(sizes: usize) -> Self {
        Self { sums: vec![[0.0; 2]; sizes], count: 0 }
    }

    fn add(&mut self, estimates: impl IntoIterator<Item = f64>) {
        for ([sum, squares], estimate) in self.sums.iter_mut().zip(estimates) {
            (*sum, *squares) = (*sum + estimate, *squares + estimate * estimate);
        }
        self.count += 1;
    }

    /// Whether there are the most of `counts`, or at least the fewest with close means. A mean of 0 is never close.
    fn suffice(&self, counts: RangeInclusive<usize>) -> bool {
        let is_close = |&sums: &[f64; 2]| sums[0] > 0.0 && self.relative_error(sums) < CLOSE_ENOUGH;
        self.count >= *counts.end() || self.count >= *counts.start() && self.sums.iter().all(is_close)
    }

    /// The standard error of a mean, as a share of it. It is 0 where the sums are too large to tell.
    fn relative_error(&self, [sum, squares]: [f64; 2]) -> f64 {
        let variance = squares / sum / sum - 1.0 / self.count as f64;
        if variance.is_finite() { variance.max(0.0).sqrt() } else { 0.0 }
    }

    /// The means, with the one empty pattern or set in front.
    fn means(&self) -> Vec<f64> {
        let mean = |[sum, _]: &[f64; 2]| (sum / self.count.max(1) as f64).min(f64::MAX);
        [1.0].into_iter().chain(self.sums.iter().map(mean)).collect()
    }
}

/// The patterns of each length up to `longest`, if they go on growing as a power of the length.
fn continued(mut patterns: Vec<f64>, longest: usize) -> Vec<f64> {
    let known = patterns.len();
    let last = patterns[patterns.len() - 1];
    let power = (last / patterns[known / 2 - 1]).log2().max(0.0);
    patterns.extend((known + 1..=longest).map(|length| last * (length as f64 / known as f64).powf(power)));
    patterns
}
