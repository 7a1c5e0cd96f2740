//! A problem is a layout, a rule, a range of lengths and constraints. With an axis it is a question.

mod builder;
mod by;
mod classes;
mod clauses;
mod condition;
mod fault;
mod feature;
mod numbering;
mod question;
mod search;
mod segment_tracker;
mod segments;
mod sets;
#[cfg(test)]
pub mod tests;
mod tracker;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use itertools::Itertools;

pub use builder::ProblemBuilder;
pub use by::By;
pub use clauses::Clause;
pub use condition::{Condition, ValueSet};
pub use fault::{Fault, FaultKind};
pub use feature::{FeatureCalculator, Features, TABULATED_CROSSING_DOTS, TABULATED_DOTS};
pub use numbering::split_pattern;
pub use question::{Key, Question};
pub use search::{Search, count_members, membership};
pub use segment_tracker::{SegmentTracker, Undrawn};
pub use segments::{PathRole, Segments};
pub use sets::parse_ranges;
pub use tracker::{FeatureTracker, Sums};

use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule, Step};
use numbering::Numbering;

/// A question that can be counted, estimated, listed or sampled. Make one with [`Problem::builder`].
///
/// ```
/// use lockcount::{FaultKind, Problem};
///
/// let phone = Problem::builder("3x3".parse()?).numbered_from(1).build()?;
/// let pattern = phone.parse_pattern("1-3-6-9")?;
/// assert_eq!(phone.check(&pattern)?.map(|fault| fault.kind()), Some(FaultKind::SkippedDot));
/// assert_eq!(phone.features(&pattern)?.turns, 1);
/// assert_eq!(phone.next_dots(&[0])?, [1, 3, 4, 5, 7]);
/// # Ok::<(), lockcount::Error>(())
/// ```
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

    /// How many dots the layout has.
    pub fn dots(&self) -> usize {
        self.layout.dots()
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

    /// Android's shortest pattern, and the minimum unless another is given.
    pub const DEFAULT_MIN_LENGTH: usize = 4;

    /// The least of the [lengths](Problem::lengths).
    pub fn min_length(&self) -> usize {
        self.min_length
    }

    /// The greatest of them, which is at most the number of dots.
    pub fn max_length(&self) -> usize {
        self.max_length
    }

    /// Whether a pattern may have `dot` at this position, from 0, as far as the constraints on dots go.
    pub fn allows_dot(&self, position: usize, dot: usize) -> bool {
        let Constraints { start, prefix, exclude, .. } = &self.constraints;
        (position > 0 || Constraints::allows(start, dot))
            && prefix.get(position).is_none_or(|&wanted| wanted == dot)
            && !exclude.contains(&dot)
            && self.constraints.allows_at(position, dot)
    }

    /// Whether a pattern may end on `dot`.
    pub fn allows_end(&self, dot: usize) -> bool {
        Constraints::allows(&self.constraints.end, dot)
    }

    pub(crate) fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    pub(crate) fn condition_on(&self, feature: By) -> Option<&ValueSet> {
        self.constraints.conditions.get(&feature)
    }

    /// The least value of a feature, if its condition is just that, as in `turns=3..`.
    pub(crate) fn minimum_of(&self, feature: By) -> Option<u64> {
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
    pub(crate) fn longest_needed(&self) -> usize {
        let upper_bound = self.condition_on(By::Length).and_then(ValueSet::upper_bound);
        upper_bound.map_or(self.max_length, |longest| self.max_length.min(longest as usize))
    }

    /// Whether a length is asked for, and has room for the required dots and the least value of each condition.
    pub fn may_have_length(&self, length: usize) -> bool {
        let is_reached = |(&by, allowed): (&By, &ValueSet)| {
            allowed
                .least()
                .is_some_and(|least| least <= *self.with_lengths(length, length).possible_values(by).end())
        };
        self.asks_for(length)
            && self.needed_dots().len() <= length
            && self.constraints.conditions.iter().all(is_reached)
    }

    /// In values by length from 0, sets those to zero whose length a condition rules out.
    pub(crate) fn clear_other_lengths<T: Default>(&self, values: &mut [T]) {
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

    /// The sides of the grid, if this asks about a full grid with no free point and no constraint.
    pub fn plain_grid(&self) -> Option<&[usize]> {
        let plain = self.layout.free_points() == 0 && self.constraints == Constraints::default();
        if plain { self.layout.sides() } else { None }
    }

    /// The same question for other lengths.
    pub fn with_lengths(&self, min_length: usize, max_length: usize) -> Self {
        Self { min_length, max_length: max_length.min(self.dots()), ..self.clone() }
    }

    /// The same question under another rule, unless that rule cannot judge its free points.
    pub fn with_rule(&self, rule: Rule) -> Option<Self> {
        (self.layout.free_points() == 0 || !rule.needs_places()).then(|| Self { rule, ..self.clone() })
    }

    /// The same question under other constraints, which must name dots of the layout.
    pub(crate) fn with_constraints(&self, constraints: Constraints) -> Self {
        Self { constraints, ..self.clone() }
    }

    pub(crate) fn with_condition(&self, condition: Condition) -> Self {
        let mut problem = self.clone();
        problem.constraints.require(condition);
        problem
    }

    /// The index of the dot that has this [number](Problem::number). The error says which numbers there are.
    pub fn index(&self, number: usize) -> Result<usize> {
        Numbering::of(self).index(number)
    }

    /// The number by which users know a dot. See [`ProblemBuilder::numbered_from`].
    pub fn number(&self, dot: usize) -> usize {
        dot.saturating_add(self.first_number)
    }

    pub(crate) fn numbers(&self, dots: &[usize], separator: &str) -> String {
        dots.iter().map(|&dot| self.number(dot)).join(separator)
    }

    /// The same problem in little memory, for a table that holds thousands.
    pub fn slim(mut self) -> Self {
        self.layout.slim();
        self
    }

    fn require_dot(&self, dot: usize) -> Result<()> {
        if dot >= self.dots() {
            let first = self.number(0);
            let last = self.number(self.dots() - 1);
            invalid!("dot {} is not on {}, whose dots are {first} to {last}", self.number(dot), &self.layout);
        }
        Ok(())
    }
}

/// The whole problem in one line, such as `3x3, rule gcd, lengths 4 to 9, start 1`.
impl Display for Problem {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { layout, rule, min_length: min, max_length: max, .. } = self;
        let lengths = match min.cmp(max) {
            Ordering::Less => format!("lengths {min} to {max}"),
            Ordering::Equal => format!("length {min}"),
            Ordering::Greater => format!("lengths {min} and up"),
        };
        let clauses = self.clauses().iter().join("; ");
        write!(f, "{layout}, rule {rule}, {lengths}{}{clauses}", if clauses.is_empty() { "" } else { ", " })
    }
}
