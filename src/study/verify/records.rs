//! Checks records: wholly where that is quick, and otherwise by what is cheap.

use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Finding, Verdict, accepted};
use crate::count::{Engine, Options, Plan};
use crate::error::{Error, Result};
use crate::estimate::Estimator;
use crate::geometry::symmetries;
use crate::problem::Problem;
use crate::progress::{Progress, report, stretches};
use crate::store::{Record, Results};
use crate::units::log2;

/// The time for a record's short lengths.
const SHORT_LENGTHS_TIME: Duration = Duration::from_millis(400);
const SAMPLES: u64 = 1 << 16;
/// An estimate this many half-widths from a count, some eight standard errors, contradicts it.
const HALF_WIDTHS: f64 = 4.0;

/// Checks every record in a folder.
pub fn check_records(folder: &Path, options: &Options, progress: &dyn Progress) -> Result<Vec<Finding>> {
    let results = Results::at(folder);
    let paths = results.paths()?;
    let cases =
        paths.iter().map(|path| Case::new(path, results.read(path), options)).collect::<Result<Vec<_>>>()?;
    let stretches = stretches(progress, cases.iter().map(Case::seconds));
    cases.into_iter().zip(&stretches).map(|(case, stretch)| case.check(options, stretch)).collect()
}

/// Checks one record, whatever its name.
pub fn check_record_file(path: &Path, options: &Options, progress: &dyn Progress) -> Result<Vec<Finding>> {
    Ok(vec![Case::new(path, Record::read(path), options)?.check(options, progress)?])
}

/// A file that has been read, and is still to be checked.
struct Case {
    place: String,
    /// The record, or what is wrong with the file.
    record: Check<Record>,
    /// `None` if it cannot be recomputed within the limits.
    plan: Option<Plan>,
}

impl Case {
    fn new(path: &Path, read: Result<Option<Record>>, options: &Options) -> Result<Self> {
        let record = match read {
            Ok(record) => record.ok_or("it is a link to nothing".to_owned()),
            Err(Error::CheckFailed(damage)) => Err(damage),
            Err(other) => return Err(other),
        };
        let plan = match &record {
            Ok(record) => accepted(&record.problem()?, options)?.ok(),
            Err(_) => None,
        };
        Ok(Self { place: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), record, plan })
    }

    fn seconds(&self) -> f64 {
        self.plan.as_ref().map_or(SHORT_LENGTHS_TIME.as_secs_f64(), Plan::seconds)
    }

    fn check(self, options: &Options, progress: &dyn Progress) -> Result<Finding> {
        let Self { place, record, plan } = self;
        let record = match record {
            Ok(record) => record,
            Err(detail) => {
                return Ok(Finding { verdict: Verdict::Damaged, place, question: String::new(), detail });
            }
        };
        let (problem, counts) = (record.problem()?, record.counts());
        let (verdict, checked) = match plan {
            Some(plan) => (
                Verdict::Recomputed,
                compare(&counts, &plan, progress)?.map(|()| format!("by the {} engine", plan.engine())),
            ),
            None => (Verdict::CheckedInPart, check_in_part(&record, &problem, &counts, options)?),
        };
        report(progress, 1.0)?;
        let (verdict, detail) =
            checked.map_or_else(|mismatch| (Verdict::Mismatch, mismatch), |how| (verdict, how));
        Ok(Finding { verdict, place, question: problem.describe(), detail })
    }
}

/// What passed, or what contradicts the record.
type Check<T> = Result<T, String>;

fn compare(counts: &[BigUint], plan: &Plan, progress: &dyn Progress) -> Result<Check<()>> {
    let computed = plan.run(progress)?;
    let difference = counts
        .iter()
        .zip(computed.all_lengths())
        .enumerate()
        .find(|(_, (recorded, computed))| recorded != computed);
    Ok(difference.map_or(Ok(()), |(length, (recorded, computed))| {
        Err(format!("length {length}: recorded {recorded}, computed {computed}"))
    }))
}

fn check_in_part(
    record: &Record,
    problem: &Problem,
    counts: &[BigUint],
    options: &Options,
) -> Result<Check<String>> {
    let checks = [
        Ok(Some("residues".to_owned())),
        short_lengths(record, problem, counts, options)?,
        last_two_lengths(problem, counts),
        divisibility(problem, counts),
        estimate(problem, counts, options)?,
    ];
    let passed: Check<Vec<Option<String>>> = checks.into_iter().collect();
    Ok(passed.map(|passed| passed.into_iter().flatten().collect::<Vec<_>>().join(", ")))
}

fn short_lengths(
    record: &Record,
    problem: &Problem,
    counts: &[BigUint],
    options: &Options,
) -> Result<Check<Option<String>>> {
    let engine = if record.engine() == Engine::Layered.to_string() { Engine::Naive } else { Engine::Layered };
    let options = options.clone().engine(engine).time_limit(Some(SHORT_LENGTHS_TIME));
    let whole = Plan::new(problem, &options)?;
    let longest =
        if whole.obstacle().is_none() { Some(problem.max_length()) } else { whole.longest_that_fits() };
    let Some(length) = longest else { return Ok(Ok(None)) };
    let plan = Plan::new(&problem.with_lengths(0, length), &options.time_limit(None))?;
    Ok(compare(counts, &plan, &())?.map(|()| Some(format!("lengths up to {length} by the {engine} engine"))))
}

fn last_two_lengths(problem: &Problem, counts: &[BigUint]) -> Check<Option<String>> {
    match counts {
        _ if !problem.rule().always_reaches_last_dot() || problem.max_length() < problem.layout().dots() => {
            Ok(None)
        }
        [.., before, last] if before != last => {
            Err(format!("the last two lengths must be equal, but are {before} and {last}"))
        }
        _ => Ok(Some("equal last lengths".to_owned())),
    }
}

/// A symmetry that fixes a pattern fixes each of its dots, and none fixes more than a side's worth.
fn divisibility(problem: &Problem, counts: &[BigUint]) -> Check<Option<String>> {
    let Some(&[(2..), longer]) = problem.layout().sides().filter(|sides| sides.is_sorted()) else {
        return Ok(None);
    };
    let order = symmetries(problem.layout()).len();
    match counts.iter().enumerate().skip(longer + 1).find(|(_, count)| !(*count % order).is_zero()) {
        Some((length, count)) => {
            Err(format!("length {length}: {count} must be divisible by the {order} symmetries"))
        }
        None => Ok((counts.len() > longer + 1).then(|| format!("divisibility by {order}"))),
    }
}

fn estimate(problem: &Problem, counts: &[BigUint], options: &Options) -> Result<Check<Option<String>>> {
    let estimator = Estimator::new(problem).threads(options.threads);
    let estimate = estimator.run(SAMPLES.min(estimator.default_samples()), &())?;
    let mut compared = false;
    for (length, interval) in estimate
        .by_length()
        .filter_map(|(length, interval)| Some((length, interval.filter(|it| it.reliable())?)))
    {
        compared = true;
        let deviation = ((log2(&counts[length]) - interval.bits()).exp2() - 1.0).abs();
        if deviation > HALF_WIDTHS * interval.half_width() + 1e-3 {
            return Ok(Err(format!(
                "length {length}: recorded {}, but the estimate is {}",
                counts[length],
                interval.texts()[0]
            )));
        }
    }
    Ok(Ok(compared.then(|| "the estimator".to_owned())))
}
