//! Turns a question into the counts whose weighted sum answers it, and into the counts that check those.

use itertools::Itertools;

use super::{Plan, Run};
use crate::count::{Engine, EnginePlan, QUICK_SECONDS, Role};
use crate::error::Result;
use crate::problem::{By, Condition, Question};
use crate::study::Refusal;

/// A plan that has come to a thousand years gets no further terms, since each takes time to plan.
const HOPELESS_SECONDS: f64 = 1000.0 * 365.25 * 86400.0;

/// A feature, and the least value that its condition allows.
type Minimum = (By, u64);

/// The conditions that only set a minimum, such as `turns=3..`, on a feature that is no axis.
fn minimums(question: &Question) -> Vec<Minimum> {
    let features = By::ALL.into_iter().filter(|&by| by.is_feature() && !question.is_by(by));
    features.filter_map(|by| Some((by, question.problem.minimum_of(by)?))).collect()
}

/// Whether the patterns that fall short of a minimum only lack some kind of step, and so are as quick to count as all.
fn asks_for_a_step(minimum: &Minimum) -> bool {
    matches!(minimum, (By::KnightMoves | By::Overlaps, 1))
}

impl Plan {
    pub(super) fn add_answer(&mut self) -> Result<()> {
        let mut question = Question { has_share: false, ..self.question.clone() };
        if self.is_part_of_baseline() {
            question.problem = question.problem.without_condition(By::Length);
        }
        self.add_classes(&question, Role::Term)
    }

    pub(super) fn add_baseline_unless_included(&mut self) -> Result<()> {
        if self.is_part_of_baseline() { Ok(()) } else { self.add_baseline() }
    }

    /// Adds the count without constraints, if a share needs it.
    pub(super) fn add_baseline(&mut self) -> Result<()> {
        let baseline = self.question.problem.baseline();
        if self.question.has_share && baseline != self.question.problem {
            self.add_classes(&baseline.by(By::Length), Role::BaselineTerm)?;
        }
        Ok(())
    }

    /// Whether it asks for the share of some lengths and nothing else, so that one count gives both.
    fn is_part_of_baseline(&self) -> bool {
        let Question { problem, has_share, .. } = &self.question;
        *has_share && !self.question.is_table() && problem.without_condition(By::Length) == problem.baseline()
    }

    /// Adds the question's patterns, and for classes the other terms of Burnside's lemma.
    fn add_classes(&mut self, question: &Question, role: fn(i64) -> Role) -> Result<()> {
        self.add_drawn(&question.about(question.problem.up_to_symmetry(false)), role, 1)?;
        self.add_fixed_patterns(question, role)
    }

    pub(super) fn add_fixed_patterns(&mut self, question: &Question, role: fn(i64) -> Role) -> Result<()> {
        for (fixed, symmetries) in question.problem.fixed_patterns() {
            self.add_drawn(&question.about(fixed), role, symmetries)?;
        }
        Ok(())
    }

    /// It is often quicker to count all patterns, and take away those that fall short of a minimum.
    pub(super) fn add_patterns(
        &mut self,
        question: &Question,
        role: fn(i64) -> Role,
        weight: i64,
    ) -> Result<()> {
        let is_first = self.runs.is_empty();
        let is_one_count = self.options.engine == Some(Engine::Naive);
        let all = if is_first && is_one_count { vec![] } else { minimums(question) };
        let of_steps = all.iter().copied().filter(asks_for_a_step).collect_vec();
        if of_steps == all || is_first && self.options.engine.is_some() {
            return self.add_difference(question, &of_steps, role, weight);
        }
        let mut other = self.clone();
        self.add_difference(question, &of_steps, role, weight)?;
        if self.refusal.is_none() && self.cost().seconds < QUICK_SECONDS {
            return Ok(());
        }
        other.add_difference(question, &all, role, weight)?;
        if other.rank() < self.rank() {
            *self = other;
        }
        Ok(())
    }

    /// Plans are better if nothing but time stands in their way, and then if they are quicker.
    pub(super) fn rank(&self) -> (bool, f64) {
        (!matches!(self.refusal, None | Some(Refusal::Time { .. })), self.cost().seconds)
    }

    /// Adds the patterns without the `subtracted` conditions, and takes away those that fall short of each.
    fn add_difference(
        &mut self,
        question: &Question,
        subtracted: &[Minimum],
        role: fn(i64) -> Role,
        weight: i64,
    ) -> Result<()> {
        let mut problem = question.problem.clone();
        for &(feature, _) in subtracted {
            problem = problem.without_condition(feature);
        }
        self.add_term(&question.about(problem.clone()), role(weight))?;
        for (nth, minimum @ &(feature, least)) in subtracted.iter().enumerate() {
            // What is taken away meets the minimums before it, so that no pattern is taken away twice.
            let short = question.about(problem.with_condition(Condition::new(feature, ..least)));
            // A largest value leaves few patterns, which are counted at once. A forbidden step leaves many.
            let earlier = if asks_for_a_step(minimum) { &subtracted[..nth] } else { &[] };
            self.add_difference(&short, earlier, role, -weight)?;
            problem = problem.with_condition(Condition::new(feature, least..));
        }
        Ok(())
    }

    /// Adds one count and its checks, unless the plan is refused already.
    fn add_term(&mut self, question: &Question, role: Role) -> Result<()> {
        let is_first = self.runs.is_empty();
        let max_seconds = if self.options.is_rough { self.allowed_seconds() } else { HOPELESS_SECONDS };
        if !is_first && self.refusal.is_none() && self.cost().seconds > max_seconds {
            self.refusal = Some(self.time_refusal(self.allowed_seconds().min(max_seconds)));
        }
        if self.refusal.is_some() {
            return Ok(());
        }
        self.add_run(question, role, self.options.engine.filter(|_| is_first))?;
        if self.options.double_check && self.refusal.is_none() {
            self.add_double_check(question);
        }
        self.add_sum_check(question)
    }

    pub(super) fn add_sum_check(&mut self, question: &Question) -> Result<()> {
        if question.sums_to_a_plain_count() && self.refusal.is_none() {
            self.add_run(&question.problem.by(By::Length), Role::SumCheck, None)?;
        }
        Ok(())
    }

    fn add_run(&mut self, question: &Question, role: Role, engine: Option<Engine>) -> Result<()> {
        let plan = EnginePlan::best(question, engine, &self.resources(), None)?;
        self.refusal = self.too_large(&plan);
        self.runs.push(Run { role, plan, home: None });
        Ok(())
    }

    /// Adds the cheapest configuration that differs from the last.
    pub(super) fn add_double_check(&mut self, question: &Question) {
        let resources = &self.resources();
        let first = &self.runs[self.runs.len() - 1].plan.config;
        let second = EnginePlan::best(question, None, resources, Some(first)).ok();
        match second.filter(|plan| plan.cost.seconds <= resources.seconds && self.too_large(plan).is_none()) {
            Some(plan) => self.runs.push(Run { role: Role::DoubleCheck, plan, home: None }),
            // If the first count alone takes too long, that is the better reason to give.
            None if self.is_too_slow() || self.refusal.is_some() => {}
            None => self.refusal = Some(Refusal::NoSecondRoute(first.engine())),
        }
    }
}
