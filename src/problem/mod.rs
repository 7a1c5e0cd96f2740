//! One validated question: a layout, a rule, a range of lengths and constraints.

mod builder;
mod fault;
#[cfg(test)]
pub mod random;
mod search;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use builder::{DEFAULT_MIN_LENGTH, ProblemBuilder};
pub use fault::Fault;
pub use search::Search;

use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rays, Rule, Step};

/// A question that can be counted, estimated, listed or sampled. Make one with [`Problem::builder`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    layout: Layout,
    rule: Rule,
    min_length: usize,
    max_length: usize,
    constraints: Constraints,
    /// The number that messages give to the dot with index 0.
    first_number: usize,
}

/// What a pattern must satisfy besides the rule. Sets are ascending and free of repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraints {
    pub start: Option<Vec<usize>>,
    pub end: Option<Vec<usize>>,
    pub prefix: Vec<usize>,
    pub include: Vec<usize>,
    pub exclude: Vec<usize>,
    pub max_step: Option<u64>,
}

impl Problem {
    /// The dots that the patterns are drawn on.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The rule that every step obeys.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The lengths that are asked for. Empty if the layout has fewer dots than the minimum.
    pub fn lengths(&self) -> RangeInclusive<usize> {
        self.min_length..=self.max_length
    }

    /// What the step between two dots needs, under the rule, the walls and the step limit.
    pub fn step(&self, from: usize, to: usize) -> Result<Step> {
        self.require_dot(from.max(to))?;
        Ok(self.layout.step(self.rule, self.constraints.max_step, from, to))
    }

    pub(crate) fn min_length(&self) -> usize {
        self.min_length
    }

    pub(crate) fn max_length(&self) -> usize {
        self.max_length
    }

    pub(crate) fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    pub(crate) fn rays(&self, from: usize) -> Rays {
        self.layout.rays(self.rule, self.constraints.max_step, from)
    }

    /// The sides, if this asks about a full grid with no free point and no constraint.
    pub(crate) fn plain_grid(&self) -> Option<&[usize]> {
        let plain = self.layout.free_points() == 0 && self.constraints == Constraints::default();
        self.layout.sides().filter(|_| plain)
    }

    /// The same question for other lengths.
    pub(crate) fn with_lengths(&self, min_length: usize, max_length: usize) -> Self {
        Self { min_length, max_length: max_length.min(self.layout.dots()), ..self.clone() }
    }

    /// The same question under another rule, which must allow the free points if there are any.
    pub(crate) fn with_rule(&self, rule: Rule) -> Self {
        Self { rule, ..self.clone() }
    }

    pub(crate) fn differs_only_in_lengths(&self, other: &Self) -> bool {
        (self.rule, &self.constraints, &self.layout) == (other.rule, &other.constraints, &other.layout)
    }

    /// The same question under other constraints, which must name dots of the layout.
    pub(crate) fn with_constraints(&self, constraints: Constraints) -> Self {
        Self { constraints, ..self.clone() }
    }

    /// The number by which users know a dot.
    pub(crate) fn number(&self, dot: usize) -> usize {
        dot.saturating_add(self.first_number)
    }

    pub(crate) fn numbers(&self, dots: &[usize], separator: &str) -> String {
        dots.iter().map(|&dot| self.number(dot).to_string()).collect::<Vec<_>>().join(separator)
    }

    /// The constraints and free points in the words of their flags, or nothing if there are none.
    pub(crate) fn describe_constraints(&self) -> String {
        let Constraints { start, end, prefix, include, exclude, max_step } = &self.constraints;
        let given = |dots: &'_ Vec<usize>| Some(dots.clone()).filter(|dots| !dots.is_empty());
        let set = |dots: Vec<usize>| self.numbers(&dots, ",");
        let free_points = Some(self.layout.free_points()).filter(|&count| count > 0);
        let parts = [
            ("free-points", free_points.map(|count| count.to_string())),
            ("start", start.clone().map(set)),
            ("end", end.clone().map(set)),
            ("prefix", given(prefix).map(|dots| self.numbers(&dots, "-"))),
            ("include", given(include).map(set)),
            ("exclude", given(exclude).map(set)),
            ("max-step", max_step.map(|limit| limit.to_string())),
        ];
        let mut parts: Vec<String> =
            parts.into_iter().filter_map(|(flag, value)| Some(format!("{flag} {}", value?))).collect();
        if self.first_number == 0 && !parts.is_empty() {
            parts.push("zero-based".to_owned());
        }
        parts.join("; ")
    }

    /// The whole question in one line, such as `3x3, rule gcd, lengths 4 to 9`.
    pub(crate) fn describe(&self) -> String {
        let lengths = match (self.min_length, self.max_length) {
            (min, max) if min > max => format!("lengths {min} and up"),
            (min, max) if min == max => format!("length {min}"),
            (min, max) => format!("lengths {min} to {max}"),
        };
        let constraints = self.describe_constraints();
        let separator = if constraints.is_empty() { "" } else { ", " };
        format!("{}, rule {}, {lengths}{separator}{constraints}", self.layout, self.rule)
    }

    fn require_dot(&self, dot: usize) -> Result<()> {
        if dot >= self.layout.dots() {
            let (first, last) = (self.number(0), self.number(self.layout.dots() - 1));
            invalid!("dot {} is not on {}, whose dots are {first} to {last}", self.number(dot), self.layout);
        }
        Ok(())
    }
}
