//! What a pattern looks like. Each feature is a sum, to which every step adds something.

use std::ops::RangeInclusive;

use super::{By, Problem};
use crate::error::{Result, invalid};
use crate::geometry::Layout;
use crate::geometry::line::{self, Ends, FRACTION_BITS};
use By::*;

/// Up to this many dots, what each step adds is worked out beforehand, in some milliseconds.
pub const TABULATED_DOTS: usize = 256;
/// The same for each pair of steps.
pub const TABULATED_CROSSING_DOTS: usize = 30;

/// The features of one pattern. [`By`] defines them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// See [`By::KnightMoves`].
    pub knight_moves: u64,
    /// See [`By::Overlaps`].
    pub overlaps: u64,
    /// See [`By::Turns`].
    pub turns: u64,
    /// See [`By::Crossings`].
    pub crossings: u64,
    /// The Euclidean length of the line, of which [`By::Stroke`] takes the whole part. Lines of equal
    /// length have equal values, whatever their steps.
    pub stroke: f64,
}

impl Problem {
    /// The features of a pattern, which need not be legal. A layout with free points has none.
    pub fn features(&self, pattern: &[usize]) -> Result<Features> {
        self.require_places()?;
        for &dot in pattern {
            self.require_dot(dot)?;
        }
        let count = |by: By| FeatureCalculator::by_definition(&self.layout, by).sum(pattern) as u64;
        Ok(Features {
            knight_moves: count(KnightMoves),
            overlaps: count(Overlaps),
            turns: count(Turns),
            crossings: count(Crossings),
            stroke: line::real_length(pattern.windows(2).map(|step| ends(&self.layout, step[0], step[1]))),
        })
    }

    /// A proven range for a feature of this problem's patterns. Values within it may still have none.
    pub fn possible_values(&self, feature: By) -> RangeInclusive<u64> {
        let min_steps = self.min_length.saturating_sub(1) as u64;
        let steps = self.max_length.saturating_sub(1) as u64;
        let spans = self.layout.spans();
        match feature {
            Length => self.min_length as u64..=self.max_length as u64,
            Start | End => 0..=self.layout.dots() as u64 - 1,
            KnightMoves => 0..=steps,
            Overlaps => {
                let longest_step = spans.into_iter().max().unwrap_or(0).min(self.layout.dots() as u64 - 1);
                0..=steps * longest_step.saturating_sub(1)
            }
            Turns => 0..=steps.saturating_sub(1),
            // A step cannot cross the one before it.
            Crossings => 0..=steps.saturating_sub(1) * steps.saturating_sub(2) / 2,
            Stroke => {
                let squared_diagonal: u128 = spans.iter().map(|&span| u128::from(span).pow(2)).sum();
                min_steps..=(squared_diagonal * u128::from(steps).pow(2)).isqrt() as u64
            }
        }
    }

    pub(crate) fn require_places(&self) -> Result<()> {
        if self.layout.free_points() > 0 {
            invalid!(
                "free points have no place, so a pattern on them has no features; drop one or the other"
            );
        }
        Ok(())
    }
}

fn ends(layout: &Layout, from: usize, to: usize) -> Ends<'_> {
    [&layout.points()[from], &layout.points()[to]]
}

/// Measures one feature step by step. Dots are the layout's.
#[derive(Debug)]
pub struct FeatureCalculator {
    layout: Layout,
    by: By,
    /// What each step adds, if that depends on nothing before it.
    gains: Vec<u128>,
    /// For each step and dot, the dots to which a step from there crosses it.
    crossed: Vec<u32>,
}

impl FeatureCalculator {
    /// One that looks nothing up.
    pub fn by_definition(layout: &Layout, by: By) -> Self {
        Self { layout: layout.clone(), by, gains: vec![], crossed: vec![] }
    }

    pub fn new(layout: &Layout, by: By) -> Self {
        let calculator = Self::by_definition(layout, by);
        let dots = layout.dots();
        match by {
            KnightMoves | Overlaps | Stroke if dots <= TABULATED_DOTS => Self {
                gains: (0..dots * dots).map(|step| calculator.gain(&[step / dots], step % dots)).collect(),
                ..calculator
            },
            Crossings if dots <= TABULATED_CROSSING_DOTS => {
                let crossed = |nth: usize| {
                    let step = ends(layout, nth / dots / dots, nth / dots % dots);
                    (0..dots).map(|to| u32::from(line::cross(step, ends(layout, nth % dots, to))) << to).sum()
                };
                Self { crossed: (0..dots.pow(3)).map(crossed).collect(), ..calculator }
            }
            _ => calculator,
        }
    }

    /// About how long [`FeatureCalculator::gain`] takes for a pattern of `length` dots, by a profile of the walk.
    pub fn seconds(dots: usize, by: By, length: usize) -> f64 {
        match by {
            Crossings => length as f64 * if dots <= TABULATED_CROSSING_DOTS { 1e-9 } else { 25e-9 },
            Overlaps | Stroke if dots > TABULATED_DOTS => 60e-9,
            _ => 10e-9,
        }
    }

    /// What the step to `next` adds to the sum of `pattern`. A stroke is summed in fixed point.
    pub fn gain(&self, pattern: &[usize], next: usize) -> u128 {
        let layout = &self.layout;
        let dots = self.layout.dots();
        let Some((&last, earlier)) = pattern.split_last() else { return 0 };
        if let Some(&gain) = self.gains.get(last * dots + next) {
            return gain;
        }
        let step = || ends(layout, last, next);
        match self.by {
            Length | Start | End => 0,
            KnightMoves => line::is_knight_move(step()).into(),
            Overlaps => layout.dots_between(last, next) as u128,
            Turns => earlier
                .last()
                .is_some_and(|&before| line::turns(&layout.points()[before], step()[0], step()[1]))
                .into(),
            Crossings => self.crossings(earlier, last, next).into(),
            Stroke => line::length(step()),
        }
    }

    /// How many steps of `pattern` the step between two dots crosses.
    pub fn crossings(&self, pattern: &[usize], from: usize, to: usize) -> u32 {
        if !self.crossed.is_empty() {
            return self.tabulated_crossings(from, to)(pattern);
        }
        let last = ends(&self.layout, from, to);
        let crosses = |step: &&[usize]| line::cross(last, ends(&self.layout, step[0], step[1]));
        pattern.windows(2).filter(crosses).count() as u32
    }

    /// The same for many patterns, on a layout of at most [`TABULATED_CROSSING_DOTS`].
    pub fn tabulated_crossings(&self, from: usize, to: usize) -> impl Fn(&[usize]) -> u32 {
        let dots = self.layout.dots();
        let crossed = &self.crossed[(from * dots + to) * dots..];
        |pattern| pattern.windows(2).map(|step| crossed[step[0]] >> step[1] & 1).sum()
    }

    pub fn sum(&self, pattern: &[usize]) -> u128 {
        (1..pattern.len()).map(|done| self.gain(&pattern[..done], pattern[done])).sum()
    }

    /// The whole value of a pattern that has this sum.
    pub fn value(&self, pattern: &[usize], sum: u128) -> u64 {
        match self.by {
            // Each step was rounded down by less than one unit, which nearly never matters.
            Stroke if (sum + pattern.len() as u128) >> FRACTION_BITS == sum >> FRACTION_BITS => {
                (sum >> FRACTION_BITS) as u64
            }
            Stroke => line::whole_length(pattern.windows(2).map(|step| ends(&self.layout, step[0], step[1]))),
            Length => pattern.len() as u64,
            _ => sum as u64,
        }
    }

    /// The greatest sum that a pattern with this value can have.
    pub fn max_sum_of(&self, value: u64) -> u128 {
        ((u128::from(value) + 1) << if self.by == Stroke { FRACTION_BITS } else { 0 }) - 1
    }

    /// A sum, or a sum of sums, in the feature's own unit.
    pub fn real(&self, sum: u128) -> f64 {
        sum as f64 / if self.by == Stroke { f64::from(1 << FRACTION_BITS) } else { 1.0 }
    }
}
