//! The series of a table of grids: from records, by counting, or by estimate.

use std::collections::BTreeMap;

use itertools::Itertools;
use lockcount::{By, Counts, Estimator, Options, Plan, Problem, Progress, Question, Refusal, Result};
use num_bigint::BigUint;

use crate::records::{Results, Subject, recorded};
use crate::refusal::advice;
use crate::table::{Limit, Policy, Series, Source};

/// A cell's estimate takes at least this many samples, however short the time limit.
const MIN_SAMPLES: u64 = 32;

/// The series of the plain grids so far, by their lengths and axes.
type Done = BTreeMap<(Subject, (usize, usize), String), Series>;

pub struct Tabulation<'a> {
    pub options: &'a Options,
    pub results: Option<&'a Results>,
    /// Whether cells may come from the built-in records.
    pub takes_recorded: bool,
    /// Whether a grid that is too large still gets the short lengths that fit.
    pub wants_short_lengths: bool,
    /// Whether each series gets the counts without constraints, for its shares.
    pub with_baseline: bool,
    /// The rule and the lengths of those counts, unless they are each question's own.
    pub baseline: Option<&'a Policy>,
    /// The seed, if cells that are out of reach get an estimate.
    pub estimate_seed: Option<u64>,
}

impl Tabulation<'_> {
    /// A series for each question.
    pub fn run(&self, questions: Vec<Question>, progress: &dyn Progress) -> Result<Vec<Series>> {
        // A damaged record is reported before the first grid is counted.
        for question in &questions {
            self.stored(question.problem())?;
        }
        let mut all = vec![];
        let mut done = Done::new();
        for (nth, question) in (1..).zip(&questions) {
            progress.started(&format!("{} ({nth} of {})", question.problem().layout(), questions.len()));
            all.push(self.with_shares(question, &mut done, progress)?);
        }
        Ok(all)
    }

    fn with_shares(&self, question: &Question, done: &mut Done, progress: &dyn Progress) -> Result<Series> {
        let problem = question.problem();
        let Some(baseline) = self.baseline_of(problem) else {
            let mut series = self.once(question, None, done, progress)?;
            series.question = series.question.with_share_if(self.with_baseline);
            return Ok(series);
        };
        let baseline = baseline.by(By::Length);
        // Fewer lengths, and nothing else, take no count of their own.
        if !question.is_table() && problem.without_condition(By::Length) == problem.baseline() {
            let whole = self.once(&baseline, None, done, progress)?;
            if whole.total.exact().is_some() {
                return Ok(Series { baseline: Some(whole.clone().into()), ..whole.narrowed_to(question) });
            }
        }
        let series = self.once(question, None, done, progress)?;
        // With the same seed and number of samples, most of the error of two estimates cancels in the share.
        let baseline = match problem == baseline.problem() {
            true => series.clone(),
            false => self.once(&baseline, series.sampling.map(|(_, samples)| samples), done, progress)?,
        };
        Ok(Series { baseline: Some(baseline.into()), ..series })
    }

    /// What a problem's patterns are a share of, if shares are wanted and they are a part of the table's.
    fn baseline_of(&self, problem: &Problem) -> Option<Problem> {
        let Some(policy) = self.baseline else { return self.with_baseline.then(|| problem.baseline()) };
        let dots = problem.dots();
        let min_length = policy.min_length.on(dots);
        let max_length = policy.max_length.unwrap_or(dots);
        let is_a_part = problem.rule() == policy.rule
            && problem.min_length() >= min_length
            && problem.max_length() <= max_length;
        is_a_part.then(|| problem.baseline().with_lengths(min_length, max_length))
    }

    /// The series of a question, or that of an earlier one with the same counts, such as M×N for N×M.
    fn once(
        &self,
        question: &Question,
        samples: Option<u64>,
        done: &mut Done,
        progress: &dyn Progress,
    ) -> Result<Series> {
        let Some(subject) = Subject::of(question.problem()).filter(|_| !question.axes().any(By::is_dot))
        else {
            return self.series(question, samples, progress);
        };
        let key = (subject, question.problem().lengths().into_inner(), question.axes().join(","));
        let earlier = done
            .get(&key)
            .filter(|series| series.sampling.zip(samples).is_none_or(|((_, own), asked)| own == asked));
        let series = earlier.cloned().map_or_else(|| self.series(question, samples, progress), Ok)?;
        done.insert(key, series.clone());
        Ok(Series { question: question.about(question.problem().clone().slim()), ..series })
    }

    /// Whether the built-in records would make one more figure of a series exact.
    pub fn record_has_more(&self, series: &Series) -> bool {
        let Some((&first_unknown, _)) = series.by_length.iter().find(|(_, figure)| figure.exact().is_none())
        else {
            return false;
        };
        let needed =
            if self.wants_short_lengths { first_unknown as usize } else { series.problem().max_length() };
        match series.question.is_table() {
            true => recorded::distribution(&series.question).is_some(),
            false => needed < recorded::built_in(series.problem()).len(),
        }
    }

    /// The counts from length 0, as far as the folder of results has them.
    fn stored(&self, problem: &Problem) -> Result<Vec<BigUint>> {
        self.results.map_or(Ok(vec![]), |results| recorded::in_folder(problem, results))
    }

    fn count(&self, plan: &Plan, progress: &dyn Progress) -> Result<Counts> {
        let Some(results) = self.results else { return plan.run(progress) };
        results.prepare()?;
        let counts = plan.run(progress)?;
        results.save(&Subject::required(plan.question().problem())?, &counts)?;
        Ok(counts)
    }

    fn series(&self, question: &Question, samples: Option<u64>, progress: &dyn Progress) -> Result<Series> {
        let problem = question.problem();
        let stored = self.stored(problem)?;
        if let Some(table) = recorded::distribution(question).filter(|_| self.takes_recorded) {
            return Ok(Series { source: Some(Source::BuiltIn), ..table.series(question) });
        }
        let built_in =
            if self.takes_recorded && !question.is_table() { recorded::built_in(problem) } else { vec![] };
        let (known, source) = if stored.len() <= problem.max_length() && built_in.len() > stored.len() {
            (built_in, Source::BuiltIn)
        } else {
            (stored, Source::Folder)
        };
        let source = (known.len() > problem.min_length().min(problem.max_length())).then_some(source);
        let mut series = Series { source, ..Series::known(question, &known) };
        if !known.is_empty() && series.total.exact().is_some() {
            return Ok(series);
        }
        let plan = Plan::of(question, self.options)?;
        if plan.refusal().is_none() {
            return Ok(Series::exact(question, &self.count(&plan, progress)?));
        }
        if self.wants_short_lengths
            && let Some(length) = plan.longest_that_fits()
            && length >= known.len().max(problem.min_length())
        {
            let shorter = Plan::of(&question.with_lengths(problem.min_length(), length), self.options)?;
            // Free memory may have moved a little since that length was found.
            if shorter.refusal().is_none() {
                series = Series::known(question, self.count(&shorter, progress)?.from_zero());
            }
        }
        let limit =
            if matches!(plan.refusal(), Some(Refusal::Time { .. })) { Limit::Time } else { Limit::Memory };
        let cost = advice::obstacle(&plan).map(|why| format!("{} is unknown: {why}.", question));
        series.obstacle = cost.filter(|_| series.total.exact().is_none()).map(|cost| (limit, cost));
        let (Some(seed), None) =
            (self.estimate_seed.filter(|_| !problem.is_up_to_symmetry()), series.total.exact())
        else {
            return Ok(series);
        };
        let estimator = Estimator::of(question).seed(seed).threads(self.options.get_threads());
        let affordable = (self.options.get_seconds() / estimator.sample_seconds()) as u64;
        let samples = samples.unwrap_or(estimator.default_samples().min(affordable.max(MIN_SAMPLES)));
        Ok(series.with_estimate(&estimator.run(samples, progress)?))
    }
}
