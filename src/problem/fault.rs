//! Judges one pattern by the definition, and says what is wrong with it.

use std::fmt;

use super::{Constraints, Problem};
use crate::error::Result;
use crate::geometry::{Rule, Step};

/// Why a pattern is not one of a problem's patterns. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    position: Option<usize>,
    reason: String,
}

impl Fault {
    /// The place in the pattern, from 0, of the dot at fault, if one dot is.
    pub fn position(&self) -> Option<usize> {
        self.position
    }

    fn at(position: usize, reason: String) -> Option<Self> {
        Some(Self { position: Some(position), reason })
    }

    fn overall(reason: String) -> Option<Self> {
        Some(Self { position: None, reason })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl Problem {
    /// The first fault of a pattern, or `None` if it is legal. A dot off the layout is an error.
    pub fn check(&self, pattern: &[usize]) -> Result<Option<Fault>> {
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
                return Fault::at(position, format!("dot {} is repeated", self.number(dot)));
            }
            let Some(&from) = pattern[..position].last() else { continue };
            let why = match self.layout.step(self.rule, None, from, dot) {
                Step::Never => self.why_never(from, dot),
                Step::Blockers(blockers) => match blockers.into_iter().find(|&dot| !visited[dot]) {
                    Some(skipped) => format!("skips dot {}, which is not yet visited", self.number(skipped)),
                    None => continue,
                },
            };
            return Fault::at(position, format!("the step {} {why}", self.numbers(&[from, dot], "→")));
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
            let reason = if position == 0 && start.as_ref().is_some_and(|start| !start.contains(&dot)) {
                format!("it starts on dot {number}, which --start does not allow")
            } else if prefix.get(position).is_some_and(|&wanted| wanted != dot) {
                format!("it does not begin with --prefix {}", self.numbers(prefix, "-"))
            } else if exclude.contains(&dot) {
                format!("it visits dot {number}, which --exclude forbids")
            } else if max_step.is_some() && pattern[..position].last().is_some_and(too_far) {
                let step = self.numbers(&pattern[position - 1..=position], "→");
                format!("the step {step} is longer than --max-step allows")
            } else {
                return None;
            };
            Fault::at(position, reason)
        })
    }

    /// A constraint that a pattern which stops here has not met.
    pub(super) fn unfinished(&self, pattern: &[usize]) -> Option<Fault> {
        let Constraints { start, end, prefix, include, .. } = &self.constraints;
        if pattern.len() < prefix.len() {
            return Fault::overall(format!("it is shorter than --prefix {}", self.numbers(prefix, "-")));
        }
        if let Some(&missing) = include.iter().find(|dot| !pattern.contains(dot)) {
            return Fault::overall(format!(
                "it misses dot {}, which --include asks for",
                self.number(missing)
            ));
        }
        match pattern.last() {
            None if start.is_some() || end.is_some() => {
                Fault::overall("it has no dot to start or end on".to_owned())
            }
            Some(&last) if end.as_ref().is_some_and(|end| !end.contains(&last)) => {
                let reason = format!("it ends on dot {}, which --end does not allow", self.number(last));
                Fault::at(pattern.len() - 1, reason)
            }
            _ => None,
        }
    }

    fn wrong_length(&self, length: usize) -> Option<Fault> {
        if length < self.min_length {
            Fault::overall(format!(
                "it is too short: its length is {length}, and --min-length is {}",
                self.min_length
            ))
        } else if length > self.max_length {
            Fault::overall(format!(
                "it is too long: its length is {length}, and --max-length is {}",
                self.max_length
            ))
        } else {
            None
        }
    }
}
