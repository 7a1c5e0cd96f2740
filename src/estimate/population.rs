//! Advances a population of random patterns together, one dot at a time.
//!
//! A pattern's weight is the product of the choices that it met, and the mean weight is an unbiased
//! estimate of the count (Knuth, 1975). On large grids a few patterns come to hold all the weight.
//! Drawing the population anew in proportion to weight keeps the mean and evens the weights.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::interval::add_logs;
use crate::error::Result;
use crate::geometry::Rays;
use crate::problem::{FeatureTracker, Key, Question, Search, Sums};

fn contains(set: &[u64], dot: usize) -> bool {
    set[dot / 64] >> (dot % 64) & 1 == 1
}

fn insert(set: &mut [u64], dot: usize) {
    set[dot / 64] |= 1 << (dot % 64);
}

/// The steps from one dot. Most rays have one dot, and those are counted a word at a time.
pub struct Choices {
    lone: Vec<u64>,
    longer: Rays,
}

impl Choices {
    pub fn new<'a>(dots: usize, rays: impl Iterator<Item = &'a [u16]>) -> Self {
        let mut steps = Self { lone: vec![0; dots.div_ceil(64)], longer: Rays::default() };
        for ray in rays {
            match ray {
                &[dot] => insert(&mut steps.lone, dot.into()),
                _ => steps.longer.push(ray.iter().map(|&dot| dot.into())),
            }
        }
        steps.longer.shrink_to_fit();
        steps
    }

    /// A random legal step to a dot that is not `barred`, and how many there were.
    fn choose(
        &self,
        visited: &[u64],
        barred: Option<&[u64]>,
        open: &mut Vec<u16>,
        random: &mut ChaCha8Rng,
    ) -> Option<(usize, usize)> {
        open.clear();
        for ray in self.longer.iter() {
            if let Some(&dot) = ray.iter().find(|&&dot| !contains(visited, dot.into()))
                && barred.is_none_or(|barred| !contains(barred, dot.into()))
            {
                open.push(dot);
            }
        }
        let lone = || {
            let closed =
                visited.iter().zip(barred.unwrap_or(visited)).map(|(visited, barred)| visited | barred);
            self.lone.iter().zip(closed).map(|(lone, closed)| lone & !closed)
        };
        let choices = open.len() + lone().map(|word| word.count_ones() as usize).sum::<usize>();
        let choice = (choices > 0).then(|| random.random_range(0..choices as u32) as usize)?;
        let Some(mut skip) = choice.checked_sub(open.len()) else {
            return Some((open[choice].into(), choices));
        };
        for (nth, mut word) in lone().enumerate() {
            if let Some(rest) = skip.checked_sub(word.count_ones() as usize) {
                skip = rest;
                continue;
            }
            for _ in 0..skip {
                word &= word - 1;
            }
            return Some((64 * nth + word.trailing_zeros() as usize, choices));
        }
        None
    }
}

#[derive(Clone)]
struct Sample {
    visited: Vec<u64>,
    /// An index into the steps, of which the last are those that start a pattern.
    last: usize,
    weight: f64,
    /// For a table or a condition: the layout's dots so far, and the sums of their features.
    pattern: Vec<usize>,
    sums: Sums,
}

/// Estimates, as base-2 logarithms.
#[derive(Clone)]
pub struct Logs {
    pub by_length: Vec<f64>,
    /// By length, the weight of a sample that is picked in proportion to its weight, whether it counts or not.
    pub weights: Vec<f64>,
    /// For a table, over the lengths that are asked for: the patterns of each place that was
    /// reached, and the real sum of the leading feature.
    pub by_place: BTreeMap<Key, f64>,
    pub sum: f64,
    /// Whether some sample found no step to go on by.
    pub has_dead_ends: bool,
}

impl Logs {
    pub fn zero(search: &Search) -> Self {
        Self {
            by_length: vec![f64::NEG_INFINITY; search.max_length + 1],
            weights: vec![f64::NEG_INFINITY; search.max_length + 1],
            by_place: BTreeMap::new(),
            sum: f64::NEG_INFINITY,
            has_dead_ends: false,
        }
    }

    pub fn add_place(&mut self, place: Key, log: f64) {
        self.by_place.entry(place).and_modify(|known| *known = add_logs(*known, log)).or_insert(log);
    }

    /// Adds `other`, times 2^`scale`.
    pub fn add(&mut self, other: Self, scale: f64) {
        for (log, other) in
            self.by_length.iter_mut().zip(other.by_length).chain(self.weights.iter_mut().zip(other.weights))
        {
            *log = add_logs(*log, other + scale);
        }
        for (place, log) in other.by_place {
            self.add_place(place, log + scale);
        }
        self.sum = add_logs(self.sum, other.sum + scale);
        self.has_dead_ends |= other.has_dead_ends;
    }
}

/// One population's estimates. `go_on` may stop it.
pub fn estimate(
    (question, search): (&Question, &Search),
    steps: &[Choices],
    tracker: &FeatureTracker,
    size: usize,
    random: &mut ChaCha8Rng,
    go_on: impl Fn() -> Result<()>,
) -> Result<Logs> {
    let nothing = vec![0; search.dots().div_ceil(64)];
    let pattern = search.prefix().to_vec();
    let sums = tracker.sums(search.prefix());
    let newborn = Sample { visited: nothing.clone(), last: search.dots(), weight: 1.0, pattern, sums };
    let is_table = question.is_table();
    let mut samples = vec![newborn; size];
    let mut logs = Logs::zero(search);
    let mut scale = 0.0;
    let mut open = vec![];
    for length in 1..=search.max_length {
        go_on()?;
        let barred = search.at.get(&(length - 1)).map(|allowed| {
            let mut barred = nothing.clone();
            for dot in (0..search.dots()).filter(|&dot| !allowed[dot]) {
                insert(&mut barred, dot);
            }
            barred
        });
        let is_asked_for = search.problem().asks_for(search.prefix().len() + length);
        let mut by_key = FxHashMap::<Key, f64>::default();
        let mut sum = 0.0;
        let mut total = 0.0;
        let mut ended = 0.0;
        let mut tried = 0.0;
        let mut squares = 0.0;
        for sample in samples.iter_mut().filter(|sample| sample.weight > 0.0) {
            let Some((dot, choices)) =
                steps[sample.last].choose(&sample.visited, barred.as_deref(), &mut open, random)
            else {
                (sample.weight, logs.has_dead_ends) = (0.0, true);
                continue;
            };
            sample.weight *= choices as f64;
            (tried, squares) = (tried + sample.weight, squares + sample.weight.powi(2));
            if !tracker.is_idle() {
                let Some(sums) = tracker.step(&sample.pattern, search.layout_dot(dot), &sample.sums) else {
                    sample.weight = 0.0;
                    continue;
                };
                sample.pattern.push(search.layout_dot(dot));
                sample.sums = sums;
            }
            insert(&mut sample.visited, dot);
            sample.last = dot;
            total += sample.weight;
            if search.may_end(dot, |dot| contains(&sample.visited, dot))
                && let Some(key) = tracker.key(&sample.pattern, &sample.sums)
            {
                ended += sample.weight;
                if is_asked_for && is_table {
                    *by_key.entry(key).or_default() += sample.weight;
                    sum += sample.weight * tracker.real(tracker.leading(&sample.sums));
                }
            }
        }
        if tried > 0.0 {
            logs.weights[length] = scale + (squares / tried).log2();
        }
        if total == 0.0 {
            break;
        }
        let log = |weight: f64| scale + (weight / size as f64).log2();
        (logs.by_length[length], logs.sum) = (log(ended), add_logs(logs.sum, log(sum)));
        for (key, weight) in by_key {
            logs.add_place(question.binned(question.place(key, search.prefix().len() + length)), log(weight));
        }
        let mean = total / size as f64;
        scale += mean.log2();
        for sample in &mut samples {
            sample.weight /= mean;
        }
        if samples.iter().map(|sample| sample.weight.powi(2)).sum::<f64>() > 2.0 * size as f64 {
            samples = resample(&samples, random);
        }
    }
    Ok(logs)
}

/// Systematic resampling. The weights must average 1.
fn resample(samples: &[Sample], random: &mut ChaCha8Rng) -> Vec<Sample> {
    let mut reach: f64 = random.random();
    let mut drawn = Vec::with_capacity(samples.len());
    for sample in samples {
        reach += sample.weight;
        drawn.resize_with(reach as usize, || Sample { weight: 1.0, ..sample.clone() });
    }
    drawn
}
