//! The cells of a table of grids: from records, by counting, or by estimate.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::{Options, Plan, recorded};
use crate::answer::{Answer, Figure, Sampling};
use crate::count::Counts;
use crate::error::Result;
use crate::estimate::Estimator;
use crate::problem::{Axis, Heading, Problem};
use crate::progress::Progress;
use crate::store::{Results, Subject};

/// A cell's estimate takes at least this many samples, however short the time limit.
const FEWEST_SAMPLES: u64 = 32;

pub struct Tabulation<'a> {
    pub options: &'a Options,
    pub results: Option<&'a Results>,
    /// Whether cells may come from the records that the program carries.
    pub takes_recorded: bool,
    /// Whether a grid that is too large still gets the short lengths that fit.
    pub wants_short_lengths: bool,
    pub axis: Axis,
    /// The seed, if cells that are out of reach get an estimate.
    pub estimate_seed: Option<u64>,
}

impl Tabulation<'_> {
    /// The answer for each of `cells` problems, which are built when needed since layouts are bulky.
    /// All must ask for the same constraints and lengths.
    pub fn run(
        &self,
        cells: usize,
        problem_of: impl Fn(usize) -> Result<Problem>,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        // A slip in any cell is reported before the first is counted.
        (0..cells).try_for_each(|cell| self.stored(&problem_of(cell)?).map(drop))?;
        let (mut answers, mut first_of_subject) = (Vec::<Answer>::new(), HashMap::new());
        for cell in 0..cells {
            let problem = problem_of(cell)?;
            progress.started(&format!("{} ({} of {cells})", problem.layout(), cell + 1));
            let first = Subject::of(&problem)
                .map_or(cell, |subject| *first_of_subject.entry(subject).or_insert(cell));
            answers.push(match answers.get(first) {
                Some(transposed) => Answer { heading: Heading::of(&problem), ..transposed.clone() },
                None => self.answer(&problem, progress)?,
            });
        }
        Ok(answers)
    }

    /// The counts from length 0, as far as the folder of results has them.
    fn stored(&self, problem: &Problem) -> Result<Vec<BigUint>> {
        let Some(results) = self.results else { return Ok(Vec::new()) };
        let record = results.read(&results.path(&Subject::required(problem)?))?;
        Ok(record.map(|record| record.counts()).unwrap_or_default())
    }

    fn count(&self, plan: &Plan, progress: &dyn Progress) -> Result<Counts> {
        self.results.iter().try_for_each(|results| results.prepare())?;
        let counts = plan.count(progress)?;
        self.results
            .iter()
            .try_for_each(|results| results.save(&Subject::required(&plan.question().problem)?, &counts))?;
        Ok(counts)
    }

    fn answer(&self, problem: &Problem, progress: &dyn Progress) -> Result<Answer> {
        let (stored, carried) = (
            self.stored(problem)?,
            if self.takes_recorded { recorded::carried(problem).counts } else { Vec::new() },
        );
        // A grid with too few dots has a known total, but still gets its record.
        let is_recorded = stored.len() <= problem.max_length() && carried.len() > stored.len();
        let known = if is_recorded { carried } else { stored };
        let mut answer = Answer { is_recorded, ..Answer::from_known(problem, &known) };
        if known.len() > problem.max_length() {
            return Ok(answer);
        }
        let plan = Plan::of(&problem.by(self.axis), self.options)?;
        if plan.refusal().is_none() {
            return Ok(Answer::exact(problem, &self.count(&plan, progress)?));
        }
        let is_worth_counting = |&length: &usize| length >= known.len().max(problem.min_length());
        if let Some(length) =
            self.wants_short_lengths.then(|| plan.longest_that_fits()).flatten().filter(is_worth_counting)
        {
            let shorter = Plan::new(&problem.with_lengths(problem.min_length(), length), self.options)?;
            // Free memory may have moved a little since that length was found.
            if shorter.refusal().is_none() {
                answer = Answer::from_known(problem, self.count(&shorter, progress)?.all_lengths());
            }
        }
        let Some(seed) = self.estimate_seed.filter(|_| !matches!(answer.total, Figure::Exact(_))) else {
            return Ok(answer);
        };
        let estimator = Estimator::of(plan.question()).seed(seed).threads(self.options.threads);

        let affordable = (self.options.limit_seconds() / estimator.sample_seconds()) as u64;
        let samples = estimator.default_samples().min(affordable.max(FEWEST_SAMPLES));
        Ok(answer.with_estimate(&estimator.run(samples, progress)?, Sampling { seed, samples }))
    }
}
