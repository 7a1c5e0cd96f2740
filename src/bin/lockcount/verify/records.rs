//! Checks records: wholly where that is quick, and otherwise by what is cheap.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use lockcount::{Engine, Error, Estimator, Interval, Options, Plan, Problem, Progress, Result};
use num_bigint::BigUint;

use super::{Finding, Verdict, Verifier};
use crate::input::text;
use crate::records::consistency::{Check, agree, divisibility, last_two_lengths, other_records};
use crate::records::{Record, Results, recorded};
use crate::report::words::interval_texts;
use crate::table::log2;

/// The time for a record's short lengths.
const SHORT_LENGTHS_TIME: Duration = Duration::from_millis(400);
const SAMPLES: u64 = 1 << 16;
/// An estimate this many half-widths from a count, some eight standard errors, contradicts it.
const HALF_WIDTHS: f64 = 4.0;

impl Verifier<'_> {
    /// Checks every record in a folder.
    pub fn records(&self, folder: &Path, progress: &dyn Progress) -> Result<Vec<Finding>> {
        let results = Results::at(folder);
        let paths = results.paths()?;
        let check = |(nth, path): (usize, &PathBuf)| {
            let name = text::name(path.file_name().unwrap_or_default().as_ref());
            progress.started(&format!("{name} ({nth} of {})", paths.len()));
            self.record(path, results.read(path), progress)
        };
        (1..).zip(&paths).map(check).collect()
    }

    /// Checks one record, given what came of reading it.
    pub fn record(
        &self,
        path: &Path,
        read: Result<Option<Record>>,
        progress: &dyn Progress,
    ) -> Result<Finding> {
        let place = text::name(path.file_name().unwrap_or_default().as_ref());
        let damaged = |detail| {
            Ok(Finding { verdict: Verdict::Damaged, place: place.clone(), question: String::new(), detail })
        };
        let record = match read {
            Ok(Some(record)) => record,
            Ok(None) => return damaged("it is a link to nothing".into()),
            Err(damage) if matches!(damage, Error::CheckFailed(_)) => return damaged(damage.to_string()),
            Err(other) => return Err(other),
        };
        let problem = record.problem()?;
        let counts = record.counts();
        let plan = Plan::new(&problem, self.options)?;
        let (verdict, checked) = match plan.refusal() {
            None => (
                Verdict::Recomputed,
                compare(&counts, &plan, progress)?.map(|()| format!("by the {} engine", plan.engine())),
            ),
            Some(_) => (Verdict::CheckedInPart, self.check_in_part(&record, &problem, &counts)?),
        };
        let (verdict, detail) =
            checked.map_or_else(|mismatch| (Verdict::Mismatch, mismatch), |how| (verdict, how));
        Ok(Finding { verdict, place, question: problem.to_string(), detail })
    }

    fn check_in_part(&self, record: &Record, problem: &Problem, counts: &[BigUint]) -> Result<Check<String>> {
        // Doubling reaches furthest, but it would repeat its own mistakes, and it takes only so many dots.
        let by_doubling = short_lengths(Engine::Doubling, problem, counts, self.options)?;
        let by_another = if by_doubling == Ok(None) || record.engine() == Engine::Doubling.name() {
            let engine =
                if record.engine() == Engine::Layered.name() { Engine::Naive } else { Engine::Layered };
            short_lengths(engine, problem, counts, self.options)?
        } else {
            Ok(None)
        };
        let checks = [
            Ok(Some("residues".to_owned())),
            by_doubling,
            by_another,
            last_two_lengths(problem, counts),
            divisibility(problem, counts),
            estimate(problem, counts, self.options)?,
            other_records(counts, &recorded::all(problem, self.results)?),
        ];
        let passed: Check<Vec<Option<String>>> = checks.into_iter().collect();
        Ok(passed.map(|passed| passed.into_iter().flatten().join(", ")))
    }
}

fn compare(counts: &[BigUint], plan: &Plan, progress: &dyn Progress) -> Result<Check<()>> {
    Ok(agree(counts, "computed", plan.run(progress)?.from_zero()))
}

/// Counts again, with `engine`, the lengths that it can do in a moment.
fn short_lengths(
    engine: Engine,
    problem: &Problem,
    counts: &[BigUint],
    options: &Options,
) -> Result<Check<Option<String>>> {
    let options = options.clone().engine(engine).time_limit(Some(SHORT_LENGTHS_TIME));
    let quick_plan = |length: usize| {
        Plan::new(&problem.with_lengths(0, length), &options).ok().filter(|plan| plan.refusal().is_none())
    };
    let Some(plan) = (1..=problem.max_length()).map_while(quick_plan).last() else { return Ok(Ok(None)) };
    let how = format!("lengths up to {} by the {engine} engine", plan.question().problem().max_length());
    Ok(compare(counts, &plan, &())?.map(|()| Some(how)))
}

fn estimate(problem: &Problem, counts: &[BigUint], options: &Options) -> Result<Check<Option<String>>> {
    let estimator = Estimator::new(problem).threads(options.get_threads());
    let estimate = estimator.run(SAMPLES.min(estimator.default_samples()), &())?;
    let mut compared = false;
    for (length, interval) in estimate.by_length() {
        let Some(interval) = interval.filter(Interval::reliable) else { continue };
        let count = &counts[length];
        let [estimate, ..] = interval_texts(&interval);
        if ((log2(count) - interval.bits()).exp2() - 1.0).abs() > HALF_WIDTHS * interval.half_width() + 1e-3 {
            return Ok(Err(format!("length {length}: recorded {count}, but the estimate is {estimate}")));
        }
        compared = true;
    }
    Ok(Ok(compared.then(|| "the estimator".to_owned())))
}
