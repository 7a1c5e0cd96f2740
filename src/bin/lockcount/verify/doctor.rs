//! Looks for the likely cause of a wrong count, among the mistakes that counters really make.

use std::collections::HashMap;
use std::time::Duration;

use lockcount::{Options, Plan, Problem, Rule};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::total;
use crate::claims::number::Written;

/// The most that one count is planned to take, if it only serves to explain a mismatch.
const DIAGNOSIS_TIME: Duration = Duration::from_secs(5);

/// Explains the wrong rows of one question. They tend to share a mistake, so it keeps what it has counted.
pub struct Doctor {
    options: Options,
    /// Whether the rows are whole counts, and not parts of a table, so that other counts can explain them.
    may_count: bool,
    known: HashMap<Rule, Vec<BigUint>>,
}

impl Doctor {
    pub fn new(options: &Options, may_count: bool) -> Self {
        let time_limit = options.time_limit.map_or(DIAGNOSIS_TIME, |limit| limit.min(DIAGNOSIS_TIME));
        Self { options: options.clone().time_limit(Some(time_limit)), may_count, known: HashMap::new() }
    }

    /// The mistakes that would turn the right `counts`, from length 0, into what was written.
    pub fn causes(&mut self, problem: &Problem, written: &Written, counts: &[BigUint]) -> Vec<String> {
        let fits = |count: &BigUint| {
            count.bits().abs_diff(written.value.bits()) <= 1
                && (written.is_exactly(count) || written.is_rounding_of(count))
        };
        let (min, max) = (problem.min_length(), problem.max_length());
        let mut causes = Vec::new();

        let error = BigInt::from(total(counts, problem)) - &written.value;
        let wraps = |&bits: &u32| {
            error.is_multiple_of(&(BigInt::from(1) << bits)) && written.value.bits() <= bits.into()
        };
        causes.extend([32, 64].into_iter().find(wraps).map(|bits| format!("it wrapped at {bits} bits")));

        if min > 1 && fits(&(total(counts, problem) / 2_u8)) {
            causes.push("a path and its reverse are counted once".to_owned());
        }

        let mut from_here = BigUint::ZERO;
        for other_min in (0..=max).rev() {
            from_here += &counts[other_min];
            if other_min != min && counts[other_min] != BigUint::ZERO && fits(&from_here) {
                causes.push(format!("it is right for minimum length {other_min}"));
            }
        }

        let in_steps = problem.with_lengths(min.saturating_add(1), max + 1);
        let shifted = if in_steps.max_length() < counts.len() {
            Some(total(counts, &in_steps))
        } else {
            self.total(&in_steps)
        };
        if shifted.is_some_and(|count| fits(&count)) {
            causes.push("its lengths are counted in steps, and not in dots".to_owned());
        }

        if causes.is_empty() {
            for rule in Rule::ALL.into_iter().filter(|&rule| rule != problem.rule()) {
                if problem
                    .with_rule(rule)
                    .and_then(|other| self.total(&other))
                    .is_some_and(|count| fits(&count))
                {
                    causes.push(format!("it is right for the rule {rule}"));
                }
            }
        }
        causes
    }

    /// The total, if it can be had quickly.
    fn total(&mut self, problem: &Problem) -> Option<BigUint> {
        let known = self.may_count.then(|| self.known.entry(problem.rule()).or_default())?;
        if known.len() <= problem.max_length() {
            *known = Plan::new(problem, &self.options).ok()?.run(&()).ok()?.from_zero;
        }
        Some(total(known, problem))
    }
}
