//! A problem is a layout, a rule, a range of lengths and constraints. With an axis it is a question.

mod builder;
mod by;
mod classes;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod clauses;
mod condition;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod family;
mod fault;
mod feature;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod numbering;
mod question;
mod search;
mod segment_tracker;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod segments;
pub mod sets;
#[cfg(test)]
pub mod tests;
#[allow(missing_docs, reason = "only `internal` exports it")]
mod title;
mod tracker;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use builder::ProblemBuilder;
pub use by::By;
pub use condition::{Condition, ValueSet};
pub use fault::{Fault, FaultKind};
pub use feature::{FeatureCalculator, Features, TABULATED_CROSSING_DOTS, TABULATED_DOTS};
pub use question::{Key, Question};
pub use search::{Search, count_members};
pub use segment_tracker::{SegmentTracker, Undrawn};
pub use segments::{PathRole, Segments};
pub use tracker::{FeatureTracker, Sums};
pub use {
    clauses::{Clause, Clauses},
    family::{GridSequence, MinLength},
    numbering::{Numbering, numbers_of_pattern},
    title::Title,
};

use crate::display::joined;
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule, Step};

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
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "only `internal` exports it")]
pub struct Constraints {
    pub start: Option<Vec<usize>>,
    pub end: Option<Vec<usize>>,
    pub prefix: Vec<usize>,
    pub include: Vec<usize>,
    pub exclude: Vec<usize>,
    pub max_step: Option<u64>,
    /// The dots that are allowed at some positions, from 0. They are ranges, since there may be thousands of long
    /// lists.
    pub at: BTreeMap<usize, ValueSet>,
    /// The values that are allowed for some features.
    pub conditions: BTreeMap<By, ValueSet>,
    pub segments: Segments,
    /// Whether symmetric patterns count as one. Only a plan honours this.
    pub up_to_symmetry: bool,
}

#[allow(missing_docs, reason = "only `internal` exports it")]
impl Constraints {
    /// Allows only those of `dots` at `position` that were allowed there so far.
    pub fn restrict(&mut self, position: usize, dots: impl IntoIterator<Item = usize>) {
        let dots = ValueSet::of_dots(dots);
        self.at.entry(position).and_modify(|allowed| *allowed = allowed.intersection(&dots)).or_insert(dots);
    }

    /// Allows only those values of the condition that were allowed so far.
    pub fn require(&mut self, Condition { feature, values }: Condition) {
        self.conditions
            .entry(feature)
            .and_modify(|allowed| *allowed = allowed.intersection(&values))
            .or_insert(values);
    }

    /// Allows only those of `dots` that were allowed so far. `None` allows all.
    pub fn narrow(allowed: &mut Option<Vec<usize>>, mut dots: Vec<usize>) {
        dots.retain(|&dot| Self::allows(allowed, dot));
        *allowed = Some(dots);
    }

    /// Whether a first or last dot is among those that are `allowed` there.
    pub fn allows(allowed: &Option<Vec<usize>>, dot: usize) -> bool {
        allowed.as_ref().is_none_or(|allowed| allowed.contains(&dot))
    }

    pub fn allows_at(&self, position: usize, dot: usize) -> bool {
        self.at.get(&position).is_none_or(|allowed| allowed.contains(dot as u64))
    }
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

    /// A pattern as text, such as `0-1-2-5`, in this problem's numbering.
    pub fn format_pattern(&self, pattern: &[usize]) -> String {
        self.numbers(pattern, "-")
    }
}

#[doc(hidden)]
impl Problem {
    pub fn min_length(&self) -> usize {
        self.min_length
    }

    pub fn max_length(&self) -> usize {
        self.max_length
    }

    pub fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    pub(crate) fn condition_on(&self, feature: By) -> Option<&ValueSet> {
        self.constraints.conditions.get(&feature)
    }

    /// The least value of a feature, if its condition is just that, as in `turns=3..`.
    pub fn minimum_of(&self, feature: By) -> Option<u64> {
        let allowed = self.condition_on(feature)?;
        allowed.open_from().filter(|&least| least > 0 && allowed.least() == Some(least))
    }

    /// Whether the conditions allow this value of a feature.
    pub fn allows(&self, feature: By, value: u64) -> bool {
        self.condition_on(feature).is_none_or(|allowed| allowed.contains(value))
    }

    /// Whether the patterns of a length add to the total.
    pub(crate) fn asks_for(&self, length: usize) -> bool {
        self.lengths().contains(&length) && self.allows(By::Length, length as u64)
    }

    /// The maximum length, or the largest value of a condition on the length if that is less.
    pub fn longest_needed(&self) -> usize {
        let upper_bound = self.condition_on(By::Length).and_then(ValueSet::upper_bound);
        upper_bound.map_or(self.max_length, |longest| self.max_length.min(longest as usize))
    }

    /// Whether a length is asked for, and has room for the required dots and the least value of each condition.
    pub fn may_have_length(&self, length: usize) -> bool {
        let Constraints { prefix, conditions, .. } = &self.constraints;
        let is_reached = |(&by, allowed): (&By, &ValueSet)| {
            allowed
                .least()
                .is_some_and(|least| least <= *self.with_lengths(length, length).possible_values(by).end())
        };
        self.asks_for(length)
            && prefix.len() + self.needed_dots().iter().filter(|dot| !prefix.contains(dot)).count() <= length
            && conditions.iter().all(is_reached)
    }

    /// In values by length from 0, sets those to zero whose length a condition rules out.
    pub fn clear_other_lengths<T: Default>(&self, values: &mut [T]) {
        for (_, value) in (0..).zip(values).filter(|&(length, _)| !self.allows(By::Length, length)) {
            *value = T::default();
        }
    }

    pub(crate) fn has_feature_conditions(&self) -> bool {
        self.constraints.conditions.keys().any(|by| by.is_feature())
    }

    /// The same problem without its condition on one feature, or on the length.
    pub fn without_condition(&self, by: By) -> Self {
        let mut problem = self.clone();
        problem.constraints.conditions.remove(&by);
        problem
    }

    /// Whether some condition rules out all that begins with a pattern, so that a walk can turn back early.
    pub(crate) fn has_upper_bound(&self) -> bool {
        self.constraints
            .conditions
            .iter()
            .any(|(by, allowed)| by.is_feature() && allowed.upper_bound().is_some())
    }

    /// The same layout, rule and lengths without constraints, which a share is a share of.
    pub fn baseline(&self) -> Self {
        self.with_constraints(Constraints {
            up_to_symmetry: self.constraints.up_to_symmetry,
            ..Constraints::default()
        })
    }

    /// The sides, if this asks about a full grid with no free point and no constraint.
    pub fn plain_grid(&self) -> Option<&[usize]> {
        let plain = self.layout.free_points() == 0 && self.constraints == Constraints::default();
        if plain { self.layout.sides() } else { None }
    }

    /// The same question for other lengths.
    pub fn with_lengths(&self, min_length: usize, max_length: usize) -> Self {
        Self { min_length, max_length: max_length.min(self.layout.dots()), ..self.clone() }
    }

    /// The same question under another rule, unless that rule cannot judge its free points.
    pub fn with_rule(&self, rule: Rule) -> Option<Self> {
        (self.layout.free_points() == 0 || !rule.needs_places()).then(|| Self { rule, ..self.clone() })
    }

    /// The same question under other constraints, which must name dots of the layout.
    pub fn with_constraints(&self, constraints: Constraints) -> Self {
        Self { constraints, ..self.clone() }
    }

    pub fn with_condition(&self, condition: Condition) -> Self {
        let mut problem = self.clone();
        problem.constraints.require(condition);
        problem
    }

    /// The number by which users know a dot.
    pub fn number(&self, dot: usize) -> usize {
        dot.saturating_add(self.first_number)
    }

    pub fn numbers(&self, dots: &[usize], separator: &str) -> String {
        joined(dots.iter().map(|&dot| self.number(dot)), separator)
    }

    /// The same problem in little memory, for a table that holds thousands.
    pub fn slim(mut self) -> Self {
        self.layout.slim();
        self
    }

    fn require_dot(&self, dot: usize) -> Result<()> {
        if dot >= self.layout.dots() {
            let first = self.number(0);
            let last = self.number(self.layout.dots() - 1);
            invalid!("dot {} is not on {}, whose dots are {first} to {last}", self.number(dot), &self.layout);
        }
        Ok(())
    }
}
