//! Checks a user's numbers, and looks for the likely cause of a wrong one.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{Finding, Verdict, accepted, recount, total};
use crate::count::Options;
use crate::error::Result;
use crate::geometry::Rule;
use crate::input::claims::Content;
use crate::input::number::Written;
use crate::problem::Problem;
use crate::progress::Progress;

/// The most that one count is planned to take, if it only serves to explain a mismatch.
const DIAGNOSIS_TIME: Duration = Duration::from_secs(5);

pub fn check_claims(
    rows: &[(usize, Content)],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Vec<Finding>> {
    let claimed = rows.iter().filter_map(|(_, content)| {
        if let Content::Claim(problem, _) = content { Some(&**problem) } else { None }
    });
    let mut outcomes = recount(&claimed.collect::<Vec<_>>(), options, progress)?.into_iter();
    let time_limit = options.time_limit.map_or(DIAGNOSIS_TIME, |limit| limit.min(DIAGNOSIS_TIME));
    let mut doctor = Doctor { options: options.clone().time_limit(Some(time_limit)), known: Vec::new() };
    let mut findings = Vec::new();
    for (line, content) in rows {
        let (verdict, question, detail) = match content {
            Content::NoClaim(why) => (Verdict::Ignored, String::new(), (*why).to_owned()),
            Content::Uncheckable(why) => (Verdict::Skipped, String::new(), (*why).to_owned()),
            Content::Claim(problem, written) => {
                let (verdict, detail) = match outcomes.next().expect("each claim has an outcome") {
                    Ok(counts) => doctor.judge(problem, written, &counts),
                    Err(why) => (Verdict::Skipped, why),
                };
                (verdict, problem.describe(), detail)
            }
        };
        findings.push(Finding { verdict, place: format!("line {line}"), question, detail });
    }
    Ok(findings)
}

/// Tries the mistakes that counters really make. Rows tend to share one, so it keeps its counts.
struct Doctor {
    options: Options,
    known: Vec<(Problem, Vec<BigUint>)>,
}

impl Doctor {
    fn judge(&mut self, problem: &Problem, written: &Written, counts: &[BigUint]) -> (Verdict, String) {
        let right = total(counts, problem);
        if written.is_exactly(&right) {
            return (Verdict::Match, right.to_string());
        }
        let both = format!("the file has {}, and the count is {right}", written.text);
        if written.is_rounding_of(&right) {
            return (
                Verdict::Rounded,
                format!("{both}; keep every digit, in a spreadsheet by storing it as text"),
            );
        }
        let causes = self.causes(problem, written, counts, &right);
        let likely = if causes.is_empty() {
            String::new()
        } else {
            format!("; likely cause: {}", causes.join(", or "))
        };
        (Verdict::Mismatch, both + &likely)
    }

    fn causes(
        &mut self,
        problem: &Problem,
        written: &Written,
        counts: &[BigUint],
        right: &BigUint,
    ) -> Vec<String> {
        let fits = |count: &BigUint| written.is_exactly(count) || written.is_rounding_of(count);
        let (min, max) = (problem.min_length(), problem.max_length());
        let mut causes = Vec::new();

        let wraps = |&bits: &u32| {
            let range = BigInt::from(1) << bits;
            (BigInt::from(right.clone()) - &written.value).is_multiple_of(&range)
                && written.value.bits() <= bits.into()
        };
        causes.extend([32, 64].into_iter().find(wraps).map(|bits| format!("it wrapped at {bits} bits")));

        let mut from_here = BigUint::ZERO;
        for other_min in (0..=max).rev() {
            from_here += &counts[other_min];
            if other_min != min && counts[other_min] != BigUint::ZERO && fits(&from_here) {
                causes.push(format!("it is right for minimum length {other_min}"));
            }
        }

        let in_steps = problem.with_lengths(min.saturating_add(1), max + 1);
        let shifted =
            if in_steps.max_length() == max { Some(total(counts, &in_steps)) } else { self.total(&in_steps) };
        if shifted.is_some_and(|count| fits(&count)) {
            causes.push("its lengths are counted in steps, and not in dots".to_owned());
        }

        if causes.is_empty() {
            let usable = |rule: &Rule| {
                *rule != problem.rule() && !(rule.needs_places() && problem.layout().free_points() > 0)
            };
            let others = Rule::ALL.into_iter().filter(usable);
            let fitting =
                others.filter(|&rule| self.total(&problem.with_rule(rule)).is_some_and(|count| fits(&count)));
            causes.extend(fitting.map(|rule| format!("it is right for the rule {rule}")));
        }
        causes
    }

    /// The total, if it can be had quickly.
    fn total(&mut self, problem: &Problem) -> Option<BigUint> {
        let covers = |(known, _): &&(Problem, _)| {
            known.differs_only_in_lengths(problem) && known.max_length() >= problem.max_length()
        };
        if let Some((_, counts)) = self.known.iter().find(covers) {
            return Some(total(counts, problem));
        }
        let counts = accepted(problem, &self.options).ok()?.ok()?.run(&()).ok()?;
        self.known.push((problem.clone(), counts.all_lengths().to_vec()));
        Some(counts.total())
    }
}
