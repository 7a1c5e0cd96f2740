//! The definition, walked depth first: one step for each pattern.
//!
//! It counts without rays, symmetries or a search, so that it can
//! catch their mistakes as well as those of the other engines.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::method::{Method, QUICK_SECONDS, Request};
use super::size_estimate::SizeEstimate;
use super::{Cost, Counts};
use crate::error::Result;
use crate::geometry::Step;
use crate::problem::{FeatureCalculator, FeatureTracker, Key, Problem, Question, Search};
use crate::progress::{Progress, report};

/// Up to this many dots, every step is worked out once beforehand.
const TABULATED_DOTS: usize = 256;

#[derive(Debug)]
pub struct Naive(Cost, Question);

impl Method for Naive {
    fn plan(request: &Request) -> Result<Self, String> {
        if !request.is_chosen && request.avoid.is_none() || request.rival_seconds < QUICK_SECONDS {
            return Err("only checks the others".into());
        }
        let patterns = SizeEstimate::without_conditions(
            &Search::new(request.question),
            0,
            request.resources.effort_share,
        )
        .patterns;
        Ok(Self(cost(request.question, &patterns), request.question.clone()))
    }

    fn cost(&self) -> Cost {
        self.0
    }

    fn word(&self) -> &'static str {
        "u128"
    }

    fn count(&self, _: &Search, _: f64, progress: &dyn Progress) -> Result<Counts> {
        count(&self.1, progress)
    }
}

/// The cost of the walk, given about how many patterns each length has.
fn cost(question: &Question, patterns: &[f64]) -> Cost {
    let problem = &question.problem;
    let features = question.features();
    let dots = problem.dots() as f64;
    let extended: f64 = patterns.iter().rev().skip(1).sum();
    let line =
        problem.layout().sides().and_then(|sides| sides.iter().max()).map_or(dots, |&side| side as f64);
    // A step is worked out point by point. Two dots of one line are a third of it apart.
    let blockers = line * line / (3.0 * dots);
    let seconds_per_step = 2e-7 + blockers * 40e-9;
    let (bytes, seconds) = if dots <= TABULATED_DOTS as f64 {
        // The blockers of a step along a line are a list of their own, which is slower to look up.
        let looking_up = 4e-9 + 6e-9 * line / dots;
        let walking = extended * dots * looking_up + patterns.iter().sum::<f64>() * 30e-9;
        (dots * dots * (56.0 + 16.0 * blockers), dots * dots * seconds_per_step + walking)
    } else {
        (dots * 16.0, extended * dots * seconds_per_step)
    };
    // A feature is measured anew for each pattern.
    let measuring = |(length, patterns): (usize, &f64)| {
        patterns
            * length as f64
            * features.iter().map(|&by| FeatureCalculator::seconds(usize::MAX, by, length)).sum::<f64>()
    };
    // The segments of each step are worked out anew.
    let steps_with_segments = match problem.segments() {
        segments if segments.forbids_any() => extended * dots,
        segments if !segments.required.is_empty() => patterns.iter().sum::<f64>() * patterns.len() as f64,
        _ => 0.0,
    };
    let seconds = seconds + steps_with_segments * seconds_per_step;
    Cost::undivided(bytes, seconds + patterns.iter().enumerate().map(measuring).sum::<f64>(), 1)
}

struct Definition<'a> {
    problem: &'a Problem,
    max_length: usize,
    steps: Vec<Step>,
    visited: Vec<bool>,
    pattern: Vec<usize>,
    counts: Vec<u128>,
    tracker: FeatureTracker,
    /// The sum of the leading feature over the patterns that are asked for.
    sum: u128,
    parts: BTreeMap<Key, Vec<u128>>,
    progress: &'a dyn Progress,
    walked: u32,
}

fn count(question: &Question, progress: &dyn Progress) -> Result<Counts> {
    let problem = &question.problem;
    let dots = problem.dots();
    let tabulated = if dots <= TABULATED_DOTS { dots * dots } else { 0 };
    let mut walk = Definition {
        problem,
        max_length: problem.longest_needed(),
        steps: (0..tabulated).map(|pair| problem.step(pair / dots, pair % dots)).try_collect()?,
        visited: vec![false; dots],
        pattern: vec![],
        counts: vec![0; problem.max_length() + 1],
        tracker: FeatureTracker::new(question, FeatureCalculator::by_definition),
        sum: 0,
        parts: BTreeMap::new(),
        progress,
        walked: 0,
    };
    // This holds the next dot to try at each depth. Recursion would not do, since a pattern may be 4096 dots deep.
    let mut next = vec![0];
    walk.tally()?;
    while let Some(from) = next.last_mut() {
        let is_over = *from == 0 && !walk.may_go_on();
        if let Some(dot) = (*from..if is_over { 0 } else { dots }).find(|&dot| walk.may_add(dot)) {
            *from = dot + 1;
            next.push(0);
            walk.visited[dot] = true;
            walk.pattern.push(dot);
            walk.tally()?;
        } else {
            next.pop();
            if let Some(dot) = walk.pattern.pop() {
                walk.visited[dot] = false;
            }
        }
    }
    let big = |counts: Vec<u128>| counts.into_iter().map(BigUint::from).collect();
    let parts = walk.parts.into_iter().map(|(key, counts)| (key, big(counts))).collect();
    Ok(Counts::new(question, big(walk.counts), parts).with_stroke(walk.tracker.real(walk.sum)))
}

impl Definition<'_> {
    /// Whether some longer pattern could still meet the constraints.
    fn may_go_on(&self) -> bool {
        let constraints = self.problem.constraints();
        let room = self.max_length - self.pattern.len();
        let is_left = |dot: &usize| !self.visited[*dot] && !constraints.exclude.contains(dot);
        let missing = || constraints.include.iter().filter(|&&dot| !self.visited[dot]);
        room >= missing().count().max(1)
            && missing().all(is_left)
            && constraints.end.as_ref().is_none_or(|end| end.iter().any(is_left))
    }

    fn may_add(&self, dot: usize) -> bool {
        let constraints = self.problem.constraints();
        if self.visited[dot] || !self.problem.allows_dot(self.pattern.len(), dot) {
            return false;
        }
        let Some(&last) = self.pattern.last() else { return true };
        let segments = &constraints.segments;
        if segments.forbids_any()
            && !self.problem.drawn_by(&[last, dot]).iter().all(|drawn| segments.allows(drawn))
        {
            return false;
        }
        let legal =
            |step: &Step| matches!(step, Step::Blockers(dots) if dots.iter().all(|&dot| self.visited[dot]));
        match self.steps.get(last * self.visited.len() + dot) {
            Some(step) => legal(step),
            None => self.problem.step(last, dot).is_ok_and(|step| legal(&step)),
        }
    }

    fn count_if_it_meets_the_conditions(&mut self) {
        let problem = self.problem;
        let pattern = &self.pattern;
        let meets = |&feature: &_| {
            let calculator = FeatureCalculator::by_definition(problem.layout(), feature);
            problem.allows(feature, calculator.value(pattern, calculator.sum(pattern)))
        };
        if !problem.constraints().conditions.keys().all(meets) {
            return;
        }
        self.counts[pattern.len()] += 1;
        if self.tracker.is_idle() {
            return;
        }
        let sums = self.tracker.sums(pattern);
        self.sum += self.tracker.leading(&sums) * u128::from(pattern.len() >= problem.min_length());
        if let Some(key) = self.tracker.key(pattern, &sums) {
            self.parts.entry(key).or_insert_with(|| vec![0; self.counts.len()])[pattern.len()] += 1;
        }
    }

    fn tally(&mut self) -> Result<()> {
        let constraints = self.problem.constraints();
        let ends_well = match self.pattern.last() {
            Some(last) => constraints.end.as_ref().is_none_or(|end| end.contains(last)),
            None => constraints.start.is_none() && constraints.end.is_none(),
        };
        let required = &constraints.segments.required;
        let complete = self.pattern.len() >= constraints.prefix.len()
            && constraints.include.iter().all(|&dot| self.visited[dot])
            && (required.is_empty() || required.is_subset(&self.problem.drawn_by(&self.pattern)));
        if ends_well && complete {
            self.count_if_it_meets_the_conditions();
        }
        self.walked = self.walked.wrapping_add(1);
        if self.walked.is_multiple_of(1 << 14) {
            let dots = self.visited.len() as f64;
            let chosen = self.pattern.iter().skip(constraints.prefix.len()).take(4);
            report(self.progress, chosen.rev().fold(0.0, |share, &dot| (share + dot as f64) / dots))?;
        }
        Ok(())
    }
}
