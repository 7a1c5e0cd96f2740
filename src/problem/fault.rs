//! Judges one pattern by the definition, and says what is wrong with it.

use std::fmt;

use super::{Constraints, Problem};
use crate::error::{Error, Result};
use crate::geometry::{Rule, Step};
use crate::message::{Hint, Message, message};

/// Why a pattern is not one of a problem's patterns. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    kind: FaultKind,
    position: Option<usize>,
    reason: Message,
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

    #[cfg(feature = "cli")]
    pub(crate) fn reason(&self) -> &Message {
        &self.reason
    }

    fn at(kind: FaultKind, position: usize, reason: impl Into<Message>) -> Option<Self> {
        Some(Self { kind, position: Some(position), reason: reason.into() })
    }

    fn overall(kind: FaultKind, reason: impl Into<Message>) -> Option<Self> {
        Some(Self { kind, position: None, reason: reason.into() })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason.for_library())
    }
}

impl Problem {
    /// The first fault of a pattern, or `None` if it is legal. A dot off the layout is an error.
    pub fn check(&self, pattern: &[usize]) -> Result<Option<Fault>, Error> {
        pattern.iter().try_for_each(|&dot| self.require_dot(dot))?;
        Ok(self
            .broken_rule(pattern)
            .or_else(|| self.forbidden_dot(pattern))
            .or_else(|| self.unfinished(pattern))
            .or_else(|| self.wrong_length(pattern.len())))
    }

    /// A repeated dot, or a step that the rule or a wall forbids.
    pub(super) fn broken_rule(&self, pattern: &[usize]) -> Option<Fault> {
        let mut visited = vec![false; self.layout.dots()];
        for (position, &dot) in pattern.iter().enumerate() {
            if std::mem::replace(&mut visited[dot], true) {
                return Fault::at(
                    FaultKind::RepeatedDot,
                    position,
                    format!("dot {} is repeated", self.number(dot)),
                );
            }
            let Some(&from) = pattern[..position].last() else { continue };
            let (kind, why) = match self.layout.step(self.rule, None, from, dot) {
                Step::Never => (FaultKind::IllegalStep, self.why_never(from, dot)),
                Step::Blockers(blockers) => match blockers.into_iter().find(|&dot| !visited[dot]) {
                    Some(skipped) => (
                        FaultKind::SkippedDot,
                        format!("skips dot {}, which is not yet visited", self.number(skipped)),
                    ),
                    None => continue,
                },
            };
            return Fault::at(kind, position, format!("the step {} {why}", self.numbers(&[from, dot], "→")));
        }
        None
    }

    fn why_never(&self, from: usize, to: usize) -> String {
        match self.layout.step(Rule::Gcd, None, from, to) {
            Step::Never => "passes through a wall".to_owned(),
            Step::Blockers(skipped) if skipped.is_empty() => {
                format!("is never legal under the rule {}", self.rule)
            }
            Step::Blockers(skipped) => {
                format!(
                    "skips dot {}, and is never legal under the rule {}",
                    self.number(skipped[0]),
                    self.rule
                )
            }
        }
    }

    /// A dot that breaks a constraint where it stands, whatever follows it.
    pub(super) fn forbidden_dot(&self, pattern: &[usize]) -> Option<Fault> {
        let Constraints { start, prefix, exclude, max_step, .. } = &self.constraints;
        pattern.iter().enumerate().find_map(|(position, &dot)| {
            let number = self.number(dot);
            let too_far = |&from: &usize| self.layout.step(self.rule, *max_step, from, dot) == Step::Never;
            let (kind, reason) = if position == 0 && start.as_ref().is_some_and(|start| !start.contains(&dot))
            {
                (
                    FaultKind::WrongStart,
                    message!["it starts on dot {number}, which ", Hint::START, " does not allow"],
                )
            } else if prefix.get(position).is_some_and(|&wanted| wanted != dot) {
                (
                    FaultKind::WrongPrefix,
                    message!["it does not begin with ", Hint::PREFIX, " ", self.numbers(prefix, "-")],
                )
            } else if exclude.contains(&dot) {
                (
                    FaultKind::ExcludedDot,
                    message!["it visits dot {number}, which ", Hint::EXCLUDE, " forbids"],
                )
            } else if !self.constraints.allows_at(position, dot) {
                (
                    FaultKind::WrongPosition,
                    message![
                        "it has dot {number} at position ",
                        (position + 1).to_string(),
                        ", which ",
                        Hint::AT,
                        " does not allow"
                    ],
                )
            } else if max_step.is_some() && pattern[..position].last().is_some_and(too_far) {
                let step = self.numbers(&pattern[position - 1..=position], "→");
                (FaultKind::LongStep, message!["the step {step} is longer than ", Hint::MAX_STEP, " allows"])
            } else {
                return None;
            };
            Fault::at(kind, position, reason)
        })
    }

    /// A constraint that a pattern which stops here has not met.
    pub(super) fn unfinished(&self, pattern: &[usize]) -> Option<Fault> {
        let Constraints { start, end, prefix, include, .. } = &self.constraints;
        if pattern.len() < prefix.len() {
            return Fault::overall(
                FaultKind::WrongPrefix,
                message!["it is shorter than ", Hint::PREFIX, " ", self.numbers(prefix, "-")],
            );
        }
        if let Some(&missing) = include.iter().find(|dot| !pattern.contains(dot)) {
            return Fault::overall(
                FaultKind::MissingDot,
                message![
                    "it misses dot ",
                    self.number(missing).to_string(),
                    ", which ",
                    Hint::INCLUDE,
                    " asks for"
                ],
            );
        }
        match pattern.last() {
            None if start.is_some() || end.is_some() => Fault::overall(
                if start.is_some() { FaultKind::WrongStart } else { FaultKind::WrongEnd },
                "it has no dot to start or end on".to_owned(),
            ),
            Some(&last) if end.as_ref().is_some_and(|end| !end.contains(&last)) => {
                let reason = message![
                    "it ends on dot ",
                    self.number(last).to_string(),
                    ", which ",
                    Hint::END,
                    " does not allow"
                ];
                Fault::at(FaultKind::WrongEnd, pattern.len() - 1, reason)
            }
            _ => None,
        }
    }

    fn wrong_length(&self, length: usize) -> Option<Fault> {
        if length < self.min_length {
            Fault::overall(
                FaultKind::TooShort,
                message![
                    "it is too short: its length is {length}, and ",
                    Hint::MIN_LENGTH,
                    " is ",
                    self.min_length.to_string()
                ],
            )
        } else if length > self.max_length {
            Fault::overall(
                FaultKind::TooLong,
                message![
                    "it is too long: its length is {length}, and ",
                    Hint::MAX_LENGTH,
                    " is ",
                    self.max_length.to_string()
                ],
            )
        } else {
            None
        }
    }
}
