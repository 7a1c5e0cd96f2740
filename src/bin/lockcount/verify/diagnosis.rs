//! Looks for the likely causes of a wrong count, among the mistakes that counters really make.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use lockcount::{Options, Plan, Problem, Rule};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::other_rules::{MistakenCount, OtherRule};
use super::total;
use crate::verify::claims::number::Written;

/// The most that one count is planned to take, if it only serves to explain a mismatch.
const DIAGNOSIS_SECONDS: f64 = 5.0;
/// Up to this many dots, every other rule is counted in a moment.
pub const SMALL_DOTS: usize = 16;

/// A mistake that gives the wrong count when it is recomputed.
pub struct Cause {
    pub mistake: String,
    /// For another rule, a pattern that shows the difference.
    pub witness: Option<String>,
}

/// Explains the wrong rows of one question. They tend to share a mistake, so it keeps what it has counted.
pub struct Diagnosis {
    options: Options,
    /// Whether the rows are whole counts, and not parts of a table, so that other counts can explain them.
    may_count: bool,
    by_rule: HashMap<Rule, Vec<BigUint>>,
    by_mistake: HashMap<OtherRule, Option<MistakenCount>>,
    witnesses: HashMap<OtherRule, Option<String>>,
}

impl Diagnosis {
    pub fn new(options: &Options, may_count: bool) -> Self {
        let time_limit = Duration::from_secs_f64(options.get_seconds().min(DIAGNOSIS_SECONDS));
        let (by_rule, by_mistake, witnesses) = Default::default();
        Self {
            options: options.clone().time_limit(Some(time_limit)),
            may_count,
            by_rule,
            by_mistake,
            witnesses,
        }
    }

    /// The mistakes that would turn the right `counts`, from length 0, into what was written.
    pub fn causes(&mut self, problem: &Problem, written: &Written, counts: &[BigUint]) -> Vec<Cause> {
        let fits = |count: &BigUint| {
            count.bits().abs_diff(written.value.bits()) <= 1
                && (written.is_exactly(count) || written.is_rounding_of(count))
        };
        let min = problem.min_length();
        let max = problem.max_length();
        let mut mistakes = vec![];
        let error = BigInt::from(total(counts, problem)) - &written.value;
        let wraps = |&bits: &u32| {
            error.is_multiple_of(&(BigInt::from(1) << bits)) && written.value.bits() <= bits.into()
        };
        mistakes.extend([32, 64].into_iter().find(wraps).map(|bits| format!("it wrapped at {bits} bits")));
        if min > 1 && fits(&(total(counts, problem) / 2_u8)) {
            mistakes.push("a path and its reverse are counted once".to_owned());
        }
        let mut from_here = BigUint::ZERO;
        for other_min in (0..=max).rev() {
            from_here += &counts[other_min];
            if other_min != min && counts[other_min] != BigUint::ZERO && fits(&from_here) {
                mistakes.push(format!("it is right for minimum length {other_min}"));
            }
        }
        let in_steps = problem.with_lengths(min.saturating_add(1), max + 1);
        let shifted = if in_steps.max_length() < counts.len() {
            Some(total(counts, &in_steps))
        } else {
            self.total(&in_steps)
        };
        if shifted.is_some_and(|count| fits(&count)) {
            mistakes.push("its lengths are counted in steps, and not in dots".to_owned());
        }
        let mut causes = mistakes.into_iter().map(|mistake| Cause { mistake, witness: None }).collect_vec();
        if !self.may_count || !causes.is_empty() && problem.dots() > SMALL_DOTS {
            return causes;
        }
        let ours = Rule::ALL.into_iter().filter(|&rule| rule != problem.rule()).map(OtherRule::Ours);
        for rule in ours.chain(OtherRule::MISTAKES) {
            if self.total_under(rule, problem, &counts[0]).is_some_and(|count| fits(&count)) {
                let witness = self.witnesses.entry(rule).or_insert_with(|| rule.witness(problem)).clone();
                causes.push(Cause { mistake: rule.describe(), witness });
            }
        }
        causes
    }

    fn total_under(&mut self, rule: OtherRule, problem: &Problem, empty: &BigUint) -> Option<BigUint> {
        if let OtherRule::Ours(rule) = rule {
            return self.total(&problem.with_rule(rule)?);
        }
        let count = self.by_mistake.entry(rule).or_insert_with(|| MistakenCount::new(rule, problem, empty));
        Some(total(count.as_mut()?.up_to(problem.max_length())?, problem))
    }

    /// The total, if it can be had quickly.
    fn total(&mut self, problem: &Problem) -> Option<BigUint> {
        let known = self.may_count.then(|| self.by_rule.entry(problem.rule()).or_default())?;
        if known.len() <= problem.max_length() {
            *known = Plan::new(problem, &self.options).ok()?.run(&()).ok()?.from_zero().to_vec();
        }
        Some(total(known, problem))
    }
}
