//! Required segments: by inclusion and exclusion of avoided ones, or by an engine that follows them, whichever is quicker.

use super::Plan;
use crate::count::{Engine, QUICK_SECONDS, Role};
use crate::error::Result;
use crate::problem::{By, Problem, Question};

/// Subtraction takes a count for each set of the segments, so it serves at most this many.
const MAX_SUBTRACTED_SEGMENTS: usize = 12;
/// More terms than this, or those of a count that is not quick, are planned one by one only when they are to be run.
const MAX_PLANNED_TERMS: usize = 8;
const MAX_PLANNED_SECONDS: f64 = 2.0;
/// What it takes to plan and to start even the smallest count.
const SECONDS_PER_TERM: f64 = 1e-3;

impl Plan {
    /// Adds the question's patterns, whatever segments they must draw.
    pub(super) fn add_drawn(
        &mut self,
        question: &Question,
        role: fn(i64) -> Role,
        weight: i64,
    ) -> Result<()> {
        let problem = &question.problem;
        let chosen = self.options.engine.filter(|_| self.runs.is_empty());
        if !(1..=MAX_SUBTRACTED_SEGMENTS).contains(&problem.segments().required.len())
            || matches!(chosen, Some(Engine::Walk | Engine::Naive))
            || self.refusal.is_some()
        {
            return self.add_patterns(question, role, weight);
        }
        let mut symmetries = problem.symmetries();
        // The images of a problem have the same table, unless that is by dot.
        if question.axes().any(By::is_dot) {
            symmetries.truncate(1);
        }
        let terms = problem.without_required_segments(&symmetries);
        let add_each = |plan: &mut Self, terms: &[(Problem, i64)]| {
            terms.iter().try_for_each(|(term, sign)| {
                plan.add_patterns(&question.about(term.clone()), role, weight * sign)
            })
        };

        let mut subtracted = self.clone();
        add_each(&mut subtracted, &terms[..1])?;
        let is_slow = subtracted.refusal.is_some() || subtracted.cost().seconds > MAX_PLANNED_SECONDS;
        let is_outlined = terms.len() > if is_slow { 2 } else { MAX_PLANNED_TERMS };
        if is_outlined {
            // The term with the most images has the fewest symmetries, as most terms do.
            let typical = (1..terms.len()).min_by_key(|&nth| -terms[nth].1.abs()).unwrap_or(1);
            let earlier_runs = subtracted.runs.len();
            add_each(&mut subtracted, &terms[typical..=typical])?;
            subtracted.repeat_runs(earlier_runs, (terms.len() - 1) as f64);
        } else {
            add_each(&mut subtracted, &terms[1..])?;
        }
        let is_quick = subtracted.refusal.is_none() && subtracted.cost().seconds < QUICK_SECONDS;
        if chosen.is_none() && !is_quick {
            let mut direct = self.clone();
            direct.add_patterns(question, role, weight)?;
            if direct.rank() < subtracted.rank() {
                *self = direct;
                return Ok(());
            }
        }
        if is_outlined && self.options.plans_every_term {
            return add_each(self, &terms);
        }
        *self = subtracted;
        Ok(())
    }

    /// Lets the runs from the `first` on stand for so many terms each, which makes the plan an outline.
    fn repeat_runs(&mut self, first: usize, terms: f64) {
        for cost in self.runs[first..].iter_mut().map(|run| &mut run.plan.cost) {
            cost.seconds = terms * (cost.seconds + SECONDS_PER_TERM);
            cost.shards *= terms;
        }
        self.is_outline = true;
    }

    /// The plan with every term, if this is only an outline. Its time has been accepted already.
    pub(super) fn in_full(&self) -> Option<Result<Self>> {
        let mut options = self.options.clone();
        options.plans_every_term = true;
        options.time_limit.take_if(|_| !self.options.is_for_nodes);
        (self.is_outline && self.refusal.is_none()).then(|| Self::of(&self.question, &options))
    }
}
