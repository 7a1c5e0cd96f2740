//! Unbiased estimates of counts, for problems that no engine reaches.
//!
//! The samples are divided into independent groups, each with a random stream of its own, and the
//! spread between the groups gives the interval. The division depends on the number of samples
//! alone, so the number of threads cannot change a result.

mod effort;
mod groups;
mod interval;
mod population;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use interval::Interval;

use crate::error::{Error, Result, invalid};
use crate::machine;
use crate::problem::{By, FeatureCalculator, FeatureTracker, Key, Problem, Question, Search};
use crate::progress::{Progress, report};
use groups::Groups;
use population::{Choices, Logs};

/// The logarithm of a count of 0.
const NONE: f64 = f64::NEG_INFINITY;
const MAX_POPULATION: u64 = 1024;
const MIN_GROUPS: u64 = 32;
const MAX_GROUPS: u64 = 256;
/// The most places in a table, and in the tables of all groups together. They keep an estimate within 200 MiB.
const MAX_PLACES: usize = 100_000;
const MAX_PLACES_OF_GROUPS: u64 = 3_000_000;

/// Estimated counts. A length that no sample reached is `None`: unknown, and perhaps not zero.
#[derive(Clone, Debug)]
pub struct Estimate {
    by_length: Vec<(usize, Option<Interval>)>,
    total: Option<Interval>,
    by: Option<By>,
    /// The places of a table that some sample reached, and the same for the margin of each axis.
    places: Vec<(Key, Interval)>,
    margins: [Vec<(Key, Interval)>; 2],
    mean: Option<f64>,
    sampling: (u64, u64),
}

impl Estimate {
    /// Each length that was asked for, ascending, with its estimate.
    pub fn by_length(&self) -> impl Iterator<Item = (usize, Option<Interval>)> {
        self.by_length.iter().copied()
    }

    /// The sum over the lengths. It is not reliable if it lacks a length that patterns may have, unless
    /// a condition has made the counts fade out before that length.
    pub fn total(&self) -> Option<Interval> {
        self.total
    }

    /// What [`Estimator::by`] asked for, if anything.
    pub fn by(&self) -> Option<By> {
        self.by
    }

    /// For that table: each value that a sample reached, ascending, with its estimate. Any other
    /// value is unknown, and perhaps not zero. A dot is given by its index.
    pub fn values(&self) -> impl Iterator<Item = (u64, Interval)> {
        self.margins[0].iter().map(|&([value, _], interval)| (value, interval))
    }

    /// For a two-way table: each pair of values that a sample reached, ascending, with its estimate.
    pub fn pairs(&self) -> impl Iterator<Item = ([u64; 2], Interval)> {
        self.places.iter().copied()
    }

    /// For a two-way table: like [`Estimate::values`], for the second axis.
    pub fn second_values(&self) -> impl Iterator<Item = (u64, Interval)> {
        self.margins[1].iter().map(|&([_, value], interval)| (value, interval))
    }

    /// The seed and the number of samples, with which it can be repeated.
    pub fn sampling(&self) -> (u64, u64) {
        self.sampling
    }

    /// For a table by feature: its estimated mean, which for a stroke is that of the real length.
    pub fn mean(&self) -> Option<f64> {
        self.mean
    }
}

/// Estimates the counts of one problem.
///
/// ```
/// use lockcount::{Estimator, Problem};
///
/// let phone = Problem::builder("3x3".parse()?).build()?;
/// let total = Estimator::new(&phone).seed(7).run(50_000, &())?.total().unwrap();
/// let (low, high) = total.ends();
/// assert!(total.reliable() && 370e3 < low && high < 410e3);
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Estimator {
    search: Search,
    question: Question,
    seed: u64,
    threads: usize,
}

impl Estimator {
    /// With the seed 1, on all cores.
    pub fn new(problem: &Problem) -> Self {
        Self::of(&problem.by(By::Length))
    }

    /// The same for any question. It estimates patterns, and no classes or share.
    pub fn of(question: &Question) -> Self {
        Self { search: Search::new(question), question: question.clone(), seed: 1, threads: machine::cores() }
    }

    /// Also estimates a table by a dot or a feature.
    pub fn by(mut self, by: By) -> Self {
        self.question.axis = by;
        self
    }

    /// The same seed and number of samples give the same estimate, within one version of this crate.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Uses this many threads, which changes only the time.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Estimates from `samples` random patterns, which must be two or more.
    pub fn run(&self, samples: u64, progress: &dyn Progress) -> Result<Estimate> {
        if samples < 2 {
            invalid!("an interval needs at least 2 samples; take more");
        }
        self.run_on(&self.choices()?, samples, progress)
    }

    /// Whether there is memory for it, and its table cannot grow too large.
    pub fn is_in_reach(&self) -> bool {
        self.question.max_keys() <= MAX_PLACES as f64 && self.require_memory().is_ok()
    }

    fn require_memory(&self) -> Result<()> {
        machine::require_memory(2.5 * self.search.dots().pow(2) as f64, "an estimate on so many dots")
    }

    /// The steps from each dot, and last those that start a pattern.
    fn choices(&self) -> Result<Vec<Choices>> {
        let dots = self.search.dots();
        self.require_memory()?;
        let mut choices = machine::map_tasks(self.threads, dots, &(), |dot| {
            Ok(Choices::new(dots, self.search.rays(dot).iter()))
        })?;
        let starts = self.search.start_dots().map(|dot| dot as u16).collect_vec();
        choices.push(Choices::new(dots, starts.chunks(1)));
        Ok(choices)
    }

    fn run_on(&self, choices: &[Choices], samples: u64, progress: &dyn Progress) -> Result<Estimate> {
        let question = &self.question;
        let search = &self.search;
        if !question.features().is_empty() {
            search.problem().require_places()?;
        }
        let tracker = &FeatureTracker::new(question, FeatureCalculator::new);
        let groups = (samples / MAX_POPULATION).clamp(MIN_GROUPS, MAX_GROUPS).min(samples);
        let share = |whole: u64, parts: u64, nth: u64| whole / parts + u64::from(nth < whole % parts);
        let done = AtomicU64::new(0);
        let places = AtomicU64::new(0);
        let by_group = machine::map_tasks(self.threads, groups as usize, &(), |group| {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(group as u64);
            let in_group = share(samples, groups, group as u64);
            let populations = in_group.div_ceil(MAX_POPULATION);
            let mut mean = self.of_prefix(tracker);
            for population in 0..populations {
                let size = share(in_group, populations, population);
                let go_on = || {
                    let steps_done = done.fetch_add(size, Relaxed) as f64;
                    report(progress, steps_done / samples as f64 / search.max_length as f64)
                };
                let logs = population::estimate(
                    (question, search),
                    choices,
                    tracker,
                    size as usize,
                    &mut random,
                    go_on,
                )?;
                let known = mean.by_place.len();
                mean.add(logs, -(populations as f64).log2());
                let new = (mean.by_place.len() - known) as u64;
                if mean.by_place.len() > MAX_PLACES
                    || places.fetch_add(new, Relaxed) + new > MAX_PLACES_OF_GROUPS
                {
                    return Err(too_many_places());
                }
            }
            let of_problem = |logs: Vec<f64>, of_prefix: f64| {
                let logs = search.by_problem_length(logs.into_iter().map(Some).collect(), Some(of_prefix));
                logs.into_iter().map(|log| log.unwrap_or(NONE)).collect()
            };
            Ok(Logs {
                by_length: of_problem(mean.by_length, 0.0),
                weights: of_problem(mean.weights, NONE),
                ..mean
            })
        })?;

        let groups = Groups::new(question, search, by_group, samples);
        let table = |axes| groups.table(axes).ok_or_else(too_many_places);
        Ok(Estimate {
            by_length: search.problem().lengths().map(|length| (length, groups.of_length(length))).collect(),
            total: groups.total(),
            by: question.by().first().copied(),
            places: if question.second.is_some() { table([true, true])? } else { vec![] },
            margins: [
                table([true, false])?,
                if question.second.is_some() { table([false, true])? } else { vec![] },
            ],
            mean: groups.mean().filter(|_| question.axis.is_feature()),
            sampling: (self.seed, samples),
        })
    }

    /// What the prefix alone adds to a table. It takes no sample.
    fn of_prefix(&self, tracker: &FeatureTracker) -> Logs {
        let search = &self.search;
        let prefix = self.search.prefix();
        let mut logs = Logs::zero(&self.search);
        if search.prefix_is_asked_for() && self.question.is_table() {
            let sums = tracker.sums(prefix);
            logs.by_place.extend(
                tracker
                    .key(prefix, &sums)
                    .map(|key| (self.question.binned(self.question.place(key, prefix.len())), 0.0)),
            );
            logs.sum = tracker.real(tracker.leading(&sums)).log2();
        }
        logs
    }
}

fn too_many_places() -> Error {
    Error::Refused(
        "the samples take too many values for one table; gather them in bins, or take fewer samples"
            .to_string(),
    )
}
