//! Follows the features and the segments of one growing pattern, to drop it by the constraints or sort it into a table.

use std::array;

use super::condition::ValueSet;
use super::segment_tracker::{SegmentTracker, Undrawn};
use super::{By, FeatureCalculator, Key, Question};
use crate::geometry::Layout;

/// All that is known of a pattern so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sums {
    /// The sum of each feature that the question measures.
    features: [u128; 5],
    undrawn: Undrawn,
}

/// Dots are the layout's.
#[derive(Debug)]
pub struct FeatureTracker {
    features: Vec<TrackedFeature>,
    by: Vec<By>,
    segments: Option<SegmentTracker>,
    /// The longest length, if a pattern is dropped once that has no room for its segments.
    max_length: Option<usize>,
}

#[derive(Debug)]
struct TrackedFeature {
    calculator: FeatureCalculator,
    allowed: Option<ValueSet>,
    /// No pattern with a greater sum can meet the condition.
    most: u128,
    /// A pattern is lost once its steps have fallen short of the most that each can add by more than this.
    slack: Option<u128>,
    max_per_step: u128,
    /// Where the feature's value stands in a key, if the table is by it.
    slot: Option<usize>,
}

impl TrackedFeature {
    fn shortfall(&self, steps: usize, sum: u128) -> u128 {
        steps as u128 * self.max_per_step - sum
    }
}

impl FeatureTracker {
    /// `calculator` is [`FeatureCalculator::new`] for long work, and [`FeatureCalculator::by_definition`] for a few patterns.
    pub fn new(question: &Question, calculator: fn(&Layout, By) -> FeatureCalculator) -> Self {
        let problem = &question.problem;
        let by = question.by();
        let tracked = |feature: By| {
            let calculator = calculator(problem.layout(), feature);
            let allowed = problem.condition_on(feature);
            let most = allowed
                .and_then(ValueSet::upper_bound)
                .map_or(u128::MAX, |value| calculator.max_sum_of(value));
            TrackedFeature {
                calculator,
                allowed: allowed.cloned(),
                most,
                slack: None,
                max_per_step: 0,
                slot: by.iter().position(|&by| by == feature),
            }
        };
        let features = question.features().into_iter().map(tracked).collect();
        Self { features, by, segments: SegmentTracker::of(problem), max_length: None }
    }

    /// Also drops a pattern once the steps that are left cannot reach the least value of a condition, or draw the
    /// required segments.
    pub fn with_minimums(mut self, question: &Question) -> Self {
        self.max_length = self.segments.is_some().then_some(question.problem.longest_needed());
        let steps = question.problem.longest_needed().saturating_sub(1) as u128;
        for (tracked, feature) in
            self.features.iter_mut().zip(question.features()).filter(|&(_, feature)| feature != By::Crossings)
        {
            let of_one_step = *question.problem.with_lengths(0, 2).possible_values(feature).end();
            tracked.max_per_step = tracked.calculator.max_sum_of(of_one_step.max(1));
            // The steps of a stroke are rounded down, so its sum may be a little below its value.
            let rounding = if feature == By::Stroke { steps } else { 0 };
            let least =
                tracked.allowed.as_ref().and_then(ValueSet::least).and_then(|least| least.checked_sub(1));
            tracked.slack = least.map(|below| {
                (steps * tracked.max_per_step + rounding)
                    .saturating_sub(tracked.calculator.max_sum_of(below) + 1)
            });
        }
        self
    }

    /// Whether it keeps every pattern, and puts them all in one place.
    pub fn is_idle(&self) -> bool {
        self.features.is_empty() && self.by.is_empty() && self.segments.is_none()
    }

    pub fn sums(&self, pattern: &[usize]) -> Sums {
        let sum = |nth: usize| self.features.get(nth).map_or(0, |tracked| tracked.calculator.sum(pattern));
        let undrawn = self.segments.as_ref().map(|segments| segments.after(pattern)).unwrap_or_default();
        Sums { features: array::from_fn(sum), undrawn }
    }

    /// The sums after the step to `next`. `None` if nothing that begins so can meet the conditions.
    #[inline]
    pub fn step(&self, pattern: &[usize], next: usize, sums: &Sums) -> Option<Sums> {
        let mut undrawn = sums.undrawn;
        if let Some(segments) = &self.segments {
            if !segments.may_come_next(next, &sums.undrawn) {
                return None;
            }
            undrawn = segments.step(pattern.last().copied(), next, undrawn);
            if let Some(max_length) = self.max_length {
                undrawn = segments.look_ahead(undrawn, next, max_length.saturating_sub(pattern.len() + 1))?;
            }
        }
        let mut sums = Sums { undrawn, ..*sums };
        for (tracked, sum) in self.features.iter().zip(&mut sums.features) {
            *sum += tracked.calculator.gain(pattern, next);
            if *sum > tracked.most
                || tracked.slack.is_some_and(|slack| tracked.shortfall(pattern.len(), *sum) > slack)
            {
                return None;
            }
        }
        Some(sums)
    }

    /// How much of the room within the conditions a pattern of so many steps has used up, in sixteenths of each.
    /// Patterns that differ in what their segments still need also differ in this.
    pub fn spent(&self, sums: &Sums, steps: usize) -> usize {
        let sixteenths = |used: u128, room: u128| (16.0 * used as f64 / (room as f64 + 1.0)) as usize;
        let spent = |(tracked, &sum): (&TrackedFeature, &u128)| {
            sixteenths(sum, tracked.most)
                + tracked.slack.map_or(0, |slack| sixteenths(tracked.shortfall(steps, sum), slack))
        };
        (sums.undrawn.class() << 8) + self.features.iter().zip(&sums.features).map(spent).sum::<usize>()
    }

    pub fn has_minimum(&self) -> bool {
        self.max_length.is_some() || self.features.iter().any(|tracked| tracked.slack.is_some())
    }

    /// The pattern's place in the table. `None` if it fails a condition or lacks a segment, or is empty and the table is by dot.
    pub fn key(&self, pattern: &[usize], sums: &Sums) -> Option<Key> {
        if self.segments.as_ref().is_some_and(|segments| !segments.is_complete(pattern, sums.undrawn)) {
            return None;
        }
        let mut key = Key::default();
        for (tracked, &sum) in self.features.iter().zip(&sums.features) {
            let value = tracked.calculator.value(pattern, sum);
            if tracked.allowed.as_ref().is_some_and(|allowed| !allowed.contains(value)) {
                return None;
            }
            if let Some(slot) = tracked.slot {
                key[slot] = value;
            }
        }
        for (value, by) in key.iter_mut().zip(&self.by) {
            match by {
                By::Start => *value = *pattern.first()? as u64,
                By::End => *value = *pattern.last()? as u64,
                _ => {}
            }
        }
        Some(key)
    }

    /// The sum of the feature that the table is first by, which gives its mean.
    pub fn leading(&self, sums: &Sums) -> u128 {
        self.features.iter().position(|tracked| tracked.slot == Some(0)).map_or(0, |nth| sums.features[nth])
    }

    /// What [`FeatureTracker::leading`] gives, or a sum of those, in the feature's own unit.
    pub fn real(&self, sum: u128) -> f64 {
        self.features
            .iter()
            .find(|tracked| tracked.slot == Some(0))
            .map_or(0.0, |tracked| tracked.calculator.real(sum))
    }
}
