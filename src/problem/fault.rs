//! Judges one pattern by the definition, and says what is wrong with it.

use std::mem;

use itertools::Itertools;

use super::{Condition, Constraints, FeatureCalculator, Problem};
use crate::error::Result;
use crate::geometry::{Rule, Step, StepLimits};
use FaultKind::*;

/// Why a pattern is not one of a problem's patterns. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Fault {
    kind: FaultKind,
    position: Option<usize>,
    reason: String,
}

/// What a [`Fault`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A dot comes twice.
    RepeatedDot,
    /// A step passes over a dot that is not yet visited.
    SkippedDot,
    /// The rule, or a wall, never allows a step.
    IllegalStep,
    /// A step is longer than the limit.
    LongStep,
    /// The pattern does not start where it must.
    WrongStart,
    /// The pattern does not end where it must.
    WrongEnd,
    /// The pattern does not begin with the prefix.
    WrongPrefix,
    /// A dot is not among those allowed at its position.
    WrongPosition,
    /// The pattern visits an excluded dot.
    ExcludedDot,
    /// The pattern lacks a dot that it must include.
    MissingDot,
    /// The pattern has fewer dots than the minimum.
    TooShort,
    /// The pattern has more dots than the maximum.
    TooLong,
    /// A feature of the pattern has a value that its condition does not allow.
    WrongFeature,
    /// The pattern lacks a segment that it must draw.
    MissingSegment,
    /// A step draws a segment that is avoided.
    AvoidedSegment,
    /// A step draws a segment that is no part of the drawing.
    ExtraSegment,
}

impl Fault {
    /// What the fault is about.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The place in the pattern, from 0, of the dot at fault, if one dot is.
    pub fn position(&self) -> Option<usize> {
        self.position
    }
}

impl FaultKind {
    /// A fault of this kind, at a position or with `None` in the pattern as a whole.
    fn at(self, position: impl Into<Option<usize>>, reason: String) -> Option<Fault> {
        Some(Fault { kind: self, position: position.into(), reason })
    }
}

impl Problem {
    /// The first fault of a pattern, or `None` if it is legal. A dot off the layout is an error.
    pub fn check(&self, pattern: &[usize]) -> Result<Option<Fault>> {
        for &dot in pattern {
            self.require_dot(dot)?;
        }
        let at_a_dot = self.broken_rule(pattern).or_else(|| self.forbidden_dot(pattern));
        Ok(at_a_dot.or_else(|| self.unfinished(pattern)).or_else(|| self.wrong_length(pattern.len())))
    }

    /// The dots that may come next after the beginning of a pattern, ascending. There are none if that has a fault at one of
    /// its dots, or has the greatest length. Whether the pattern can then be finished is not looked at.
    pub fn next_dots(&self, pattern: &[usize]) -> Result<Vec<usize>> {
        let mut visited = vec![false; self.dots()];
        for &dot in pattern {
            self.require_dot(dot)?;
            visited[dot] = true;
        }
        if pattern.len() >= self.max_length
            || self.broken_rule(pattern).or(self.forbidden_dot(pattern)).is_some()
        {
            return Ok(vec![]);
        }
        let steps = match pattern.last() {
            None => (0..visited.len()).collect_vec(),
            Some(&last) => {
                let limits = StepLimits { max_step: self.constraints.max_step, no_overlaps: false };
                let may_step = self.segments().steps_from(&self.layout, last);
                self.layout
                    .rays(self.rule, limits, last)
                    .steps(&visited)
                    .filter(|&dot| may_step(dot))
                    .collect()
            }
        };
        Ok(steps.into_iter().filter(|&dot| self.allows_dot(pattern.len(), dot)).sorted().collect())
    }

    /// A repeated dot, or a step that the rule or a wall forbids.
    pub(super) fn broken_rule(&self, pattern: &[usize]) -> Option<Fault> {
        let mut visited = vec![false; self.dots()];
        for (position, &dot) in pattern.iter().enumerate() {
            if mem::replace(&mut visited[dot], true) {
                return RepeatedDot.at(position, format!("dot {} is repeated", self.number(dot)));
            }
            let Some(&from) = pattern[..position].last() else { continue };
            let fault = |why: String| format!("the step {} {why}", self.numbers(&[from, dot], "→"));
            let Step::Blockers(blockers) = self.layout.step(self.rule, None, from, dot) else {
                return IllegalStep.at(position, fault(self.why_never(from, dot)));
            };
            if let Some(skipped) = blockers.into_iter().find(|&dot| !visited[dot]) {
                let why = format!("skips dot {}, which is not yet visited", self.number(skipped));
                return SkippedDot.at(position, fault(why));
            }
        }
        None
    }

    fn why_never(&self, from: usize, to: usize) -> String {
        let never = format!("is never legal under the rule {}", self.rule);
        match self.layout.step(Rule::Gcd, None, from, to) {
            Step::Never => "passes through a wall".to_owned(),
            Step::Blockers(skipped) if skipped.is_empty() => never,
            Step::Blockers(skipped) => format!("skips dot {}, and {never}", self.number(skipped[0])),
        }
    }

    /// A dot that breaks a constraint where it stands, whatever follows it.
    pub(super) fn forbidden_dot(&self, pattern: &[usize]) -> Option<Fault> {
        let Constraints { start, prefix, exclude, max_step, .. } = &self.constraints;
        pattern.iter().enumerate().find_map(|(position, &dot)| {
            let number = self.number(dot);
            let nth = position + 1;
            let too_far = |&from: &usize| self.layout.step(self.rule, *max_step, from, dot) == Step::Never;
            let (kind, reason) = if position == 0 && !Constraints::allows(start, dot) {
                (WrongStart, format!("it starts on dot {number}, which is not an allowed start"))
            } else if prefix.get(position).is_some_and(|&wanted| wanted != dot) {
                (WrongPrefix, format!("it does not begin with the prefix {}", self.numbers(prefix, "-")))
            } else if exclude.contains(&dot) {
                (ExcludedDot, format!("it visits dot {number}, which is excluded"))
            } else if !self.constraints.allows_at(position, dot) {
                let place = format!("dot {number} at position {nth}");
                (WrongPosition, format!("it has {place}, where that is not allowed"))
            } else if max_step.is_some() && pattern[..position].last().is_some_and(too_far) {
                let step = self.numbers(&pattern[position - 1..=position], "→");
                (LongStep, format!("the step {step} is longer than the maximum step"))
            } else {
                self.forbidden_segment(*pattern[..position].last()?, dot)?
            };
            kind.at(position, reason)
        })
    }

    fn forbidden_segment(&self, from: usize, to: usize) -> Option<(FaultKind, String)> {
        let segments = Some(self.segments()).filter(|segments| segments.forbids_any())?;
        let segment = self.layout.segments(from, to).into_iter().find(|segment| !segments.allows(segment))?;
        let (kind, why) = match segments.avoided.contains(&segment) {
            true => (AvoidedSegment, "it must avoid"),
            false => (ExtraSegment, "is no part of the drawing"),
        };
        let step = self.numbers(&[from, to], "→");
        Some((
            kind,
            format!("the step {step} draws the segment {}, which {why}", self.numbers(&segment, "-")),
        ))
    }

    fn missing_segment(&self, pattern: &[usize]) -> Option<Fault> {
        let required = Some(&self.segments().required).filter(|required| !required.is_empty())?;
        let segment = self.numbers(required.difference(&self.drawn_by(pattern)).next()?, "-");
        MissingSegment.at(None, format!("it lacks the segment {segment}, which it must draw"))
    }

    /// A constraint that a pattern which stops here has not met.
    pub(super) fn unfinished(&self, pattern: &[usize]) -> Option<Fault> {
        let Constraints { start, end, prefix, include, .. } = &self.constraints;
        if pattern.len() < prefix.len() {
            let prefix = self.numbers(prefix, "-");
            return WrongPrefix.at(None, format!("it is shorter than the prefix {prefix}"));
        }
        if let Some(missing) = include.iter().find(|dot| !pattern.contains(dot)).map(|&dot| self.number(dot))
        {
            return MissingDot.at(None, format!("it misses dot {missing}, which it must include"));
        }
        match pattern.last() {
            None if start.is_some() => WrongStart.at(None, "it has no dot to start or end on".into()),
            None if end.is_some() => WrongEnd.at(None, "it has no dot to start or end on".into()),
            Some(&last) if !Constraints::allows(end, last) => {
                let reason = format!("it ends on dot {}, which is not an allowed end", self.number(last));
                WrongEnd.at(pattern.len() - 1, reason)
            }
            _ => self.missing_segment(pattern).or_else(|| self.wrong_feature(pattern)),
        }
    }

    fn wrong_feature(&self, pattern: &[usize]) -> Option<Fault> {
        self.constraints.conditions.iter().find_map(|(&feature, allowed)| {
            let calculator = FeatureCalculator::by_definition(&self.layout, feature);
            let value = Some(calculator.value(pattern, calculator.sum(pattern)))
                .filter(|&value| !allowed.contains(value))?;
            let condition = Condition { feature, values: allowed.clone() };
            WrongFeature
                .at(None, format!("it has {feature} {value}, which the condition {condition} does not allow"))
        })
    }

    fn wrong_length(&self, length: usize) -> Option<Fault> {
        let (kind, word, bound, limit) = match self.lengths().into_inner() {
            (min, _) if length < min => (TooShort, "short", "minimum", min),
            (_, max) if length > max => (TooLong, "long", "maximum", max),
            _ => return None,
        };
        kind.at(None, format!("it is too {word}: its length is {length}, and the {bound} is {limit}"))
    }
}
