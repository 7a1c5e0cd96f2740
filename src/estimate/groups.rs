//! Turns the estimates of the independent groups into intervals, and judges what they could have missed.
//!
//! A sample of a longer pattern weighs many times more than one of a shorter. So a value that is rare
//! among long patterns can have a small and steady estimate from the short ones, while most of its
//! patterns were never hit. Each interval therefore allows for a few unseen hits at each of its lengths.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::interval::{Interval, add_logs};
use super::population::Logs;
use super::{MAX_PLACES, NONE};
use crate::problem::{By, Key, Question, Search};

/// Counts have faded out if the last length that was reached has this many bits fewer than the total.
const FADED_BITS: f64 = 10.0;

pub struct Groups<'a> {
    question: &'a Question,
    logs: Vec<Logs>,
    /// By length, the logarithm of what one sample adds if it counts.
    hits: Vec<f64>,
    /// Whether only some of the samples count towards a length.
    is_filtered: bool,
    /// Whether there may be patterns that are longer than any sample, in numbers that nothing bounds.
    is_partial: bool,
}

impl<'a> Groups<'a> {
    pub fn new(question: &'a Question, search: &Search, logs: Vec<Logs>, samples: u64) -> Self {
        let problem = &question.problem;
        let prefix = search.prefix().len();
        let mean = |log: &dyn Fn(&Logs) -> f64| {
            logs.iter().map(log).fold(NONE, add_logs) - (logs.len() as f64).log2()
        };
        let hits = (0..=problem.max_length())
            .map(|length| mean(&|logs| logs.weights[length]) - (samples as f64).log2())
            .collect_vec();
        let counts =
            (0..=problem.max_length()).map(|length| mean(&|logs| logs.by_length[length])).collect_vec();
        let mut possible = problem.lengths().filter(|length| {
            problem.asks_for(*length)
                && (prefix + search.required.len().max(1)..=prefix + search.max_length).contains(length)
        });
        let has_conditions = problem.has_feature_conditions() || search.requires_segments();
        // A condition often rules out whole lengths. Where samples were still tried, their weight bounds what is
        // missing.
        let is_partial = if has_conditions {
            let total = problem.lengths().map(|length| counts[length]).fold(NONE, add_logs);
            let last = counts.iter().copied().rfind(|count| count.is_finite()).unwrap_or(NONE);
            possible.any(|length| hits[length] == NONE) && last > total - FADED_BITS
        } else {
            possible.any(|length| counts[length] == NONE)
        };
        let is_filtered = has_conditions
            || !search.required.is_empty()
            || search.ends.contains(&false)
            || logs.iter().any(|logs| logs.has_dead_ends);
        Self { question, logs, hits, is_filtered, is_partial }
    }

    /// The interval of a sum over `lengths`, which only some samples add to if it `is_rare`.
    fn interval(&self, logs: &[f64], lengths: RangeInclusive<usize>, is_rare: bool) -> Option<Interval> {
        let is_whole = !self.is_partial || lengths != self.question.problem.lengths();
        let hit = if is_rare { lengths.map(|length| self.hits[length]).fold(NONE, add_logs) } else { NONE };
        let mut interval = Interval::of(logs, self.logs.len(), hit, self.question.problem.has_upper_bound())?;
        interval.reliable &= is_whole;
        Some(interval)
    }

    fn of_lengths(&self, lengths: RangeInclusive<usize>) -> Option<Interval> {
        let sum = |logs: &Logs| lengths.clone().map(|length| logs.by_length[length]).fold(NONE, add_logs);
        self.interval(&self.logs.iter().map(sum).collect_vec(), lengths, self.is_filtered)
    }

    pub fn of_length(&self, length: usize) -> Option<Interval> {
        self.of_lengths(length..=length)
    }

    pub fn total(&self) -> Option<Interval> {
        self.of_lengths(self.question.problem.lengths())
    }

    /// The mean of the leading feature.
    pub fn mean(&self) -> Option<f64> {
        let sum =
            self.logs.iter().map(|logs| logs.sum).fold(NONE, add_logs) - (self.logs.len() as f64).log2();
        Some((sum - self.total()?.bits()).exp2())
    }

    /// The table on the axes that are kept, summed over the others. `None` if it is too large.
    pub fn table(&self, is_kept: [bool; 2]) -> Option<Vec<(Key, Interval)>> {
        let mut by_place = BTreeMap::<Key, Vec<f64>>::new();
        for logs in &self.logs {
            let mut sums = BTreeMap::<Key, f64>::new();
            for (place, &log) in &logs.by_place {
                let sum =
                    sums.entry([0, 1].map(|nth| if is_kept[nth] { place[nth] } else { 0 })).or_insert(NONE);
                *sum = add_logs(*sum, log);
            }
            for (place, sum) in sums {
                by_place.entry(place).or_default().push(sum);
            }
            if by_place.len() > MAX_PLACES {
                return None;
            }
        }
        let length_axis = self.question.axes().zip(is_kept).position(|axis| axis == (By::Length, true));
        let interval = |(place, logs): (Key, Vec<f64>)| {
            let lengths = length_axis
                .map_or(self.question.problem.lengths(), |nth| place[nth] as usize..=place[nth] as usize);
            Some((place, self.interval(&logs, lengths, true)?))
        };
        Some(by_place.into_iter().filter_map(interval).collect())
    }
}
