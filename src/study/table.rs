//! The cells of a table of grids: from records, by counting, or by estimate.

use std::collections::HashMap;

use num_bigint::BigUint;

use crate::answer::{Answer, Figure, Sampling};
use crate::count::{Options, Plan};
use crate::error::Result;
use crate::estimate::{Estimate, Estimator};
use crate::problem::Problem;
use crate::progress::{Progress, stretches};
use crate::store::{Results, Subject};

/// A cell's estimate takes at least this many samples, however short the time limit.
const FEWEST_SAMPLES: u64 = 32;

pub struct Tabulation<'a> {
    pub options: &'a Options,
    pub results: Option<Results>,
    /// The seed, if cells that are out of reach get an estimate.
    pub estimate_seed: Option<u64>,
}

/// What is found for one grid and its transposes.
struct Finding {
    /// The exact counts from length 0, as far as they are known.
    known: Vec<BigUint>,
    estimate: Option<(Estimate, Sampling)>,
}

/// The work that a finding still needs, with its planned seconds.
#[derive(Clone, Copy)]
enum Work {
    Nothing,
    Count(f64),
    Estimate(f64),
}

impl Tabulation<'_> {
    /// The answer for each of `cells` problems, which are built when needed since layouts are bulky.
    /// All must ask for the same rule, constraints and lengths.
    pub fn run(
        &self,
        cells: usize,
        problem_of: impl Fn(usize) -> Result<Problem>,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        let mut finding_of_subject = HashMap::new();
        let (mut finding_of_cell, mut findings) = (Vec::new(), Vec::new());
        for cell in 0..cells {
            let problem = problem_of(cell)?;
            let shared = Subject::of(&problem)
                .map(|subject| *finding_of_subject.entry(subject).or_insert(findings.len()));
            finding_of_cell.push(shared.unwrap_or(findings.len()));
            if finding_of_cell[cell] == findings.len() {
                let known = self.recorded(&problem)?;
                findings.push((cell, self.work_for(&problem, &known)?, Finding { known, estimate: None }));
            }
        }
        if let Some(results) = self
            .results
            .as_ref()
            .filter(|_| findings.iter().any(|(_, work, _)| matches!(work, Work::Count(_))))
        {
            results.prepare()?;
        }

        let seconds = |&(_, work, _): &(usize, Work, Finding)| match work {
            Work::Nothing => 0.0,
            Work::Count(seconds) | Work::Estimate(seconds) => seconds,
        };
        let stretches = stretches(progress, findings.iter().map(seconds));
        for ((cell, work, finding), stretch) in findings.iter_mut().zip(&stretches) {
            match work {
                Work::Nothing => {}
                Work::Count(_) => finding.known = self.count(&problem_of(*cell)?, stretch)?,
                Work::Estimate(_) => {
                    let (estimator, sampling) = self.estimator(&problem_of(*cell)?);
                    finding.estimate = Some((estimator.run(sampling.samples, stretch)?, sampling));
                }
            }
        }

        let answer = |(cell, &finding): (usize, &usize)| {
            let Finding { known, estimate } = &findings[finding].2;
            let answer = Answer::from_known(&problem_of(cell)?, known);
            Ok(estimate
                .iter()
                .fold(answer, |answer, (estimate, sampling)| answer.with_estimate(estimate, *sampling)))
        };
        finding_of_cell.iter().enumerate().map(answer).collect()
    }

    fn recorded(&self, problem: &Problem) -> Result<Vec<BigUint>> {
        let Some(results) = &self.results else { return Ok(Vec::new()) };
        let record = results.read(&results.path(&Subject::required(problem)?))?;
        Ok(record.map(|record| record.counts()).unwrap_or_default())
    }

    fn work_for(&self, problem: &Problem, known: &[BigUint]) -> Result<Work> {
        // A grid with too few dots has a known total, but still gets its record.
        if known.len() > problem.max_length() {
            return Ok(Work::Nothing);
        }
        let plan = Plan::new(problem, self.options)?;
        if plan.obstacle().is_none() {
            return Ok(Work::Count(plan.seconds()));
        }
        if self.estimate_seed.is_none()
            || matches!(Answer::from_known(problem, known).total, Figure::Exact(_))
        {
            return Ok(Work::Nothing);
        }
        let (estimator, sampling) = self.estimator(problem);
        Ok(Work::Estimate(estimator.sample_seconds() * sampling.samples as f64 / self.options.threads as f64))
    }

    fn count(&self, problem: &Problem, progress: &dyn Progress) -> Result<Vec<BigUint>> {
        // The cell was accepted, and free memory may have moved a little since.
        let counts = Plan::new(problem, &self.options.clone().time_limit(None))?.run(progress)?;
        if let Some(results) = &self.results {
            results.save(&Subject::required(problem)?, &counts, None)?;
        }
        Ok(counts.all_lengths().to_vec())
    }

    fn estimator(&self, problem: &Problem) -> (Estimator, Sampling) {
        let seed = self.estimate_seed.unwrap_or_default();
        let estimator = Estimator::new(problem).seed(seed).threads(self.options.threads);
        let affordable = (self.options.limit_seconds() / estimator.sample_seconds()) as u64;
        let samples = estimator.default_samples().min(affordable.max(FEWEST_SAMPLES));
        (estimator, Sampling { seed, samples })
    }
}
