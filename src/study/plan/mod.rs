//! The one door to a count. This file plans a question, and sees whether it would be refused.

mod reach;
mod run;

use std::path::Path;
use std::time::Duration;

use super::options::USABLE_SHARE;
use super::run::Run;
use super::{Options, Refusal};
use crate::count::{Cost, Counts, Engine, EngineConfig, QUICK_SECONDS, Resources};
use crate::error::{Result, invalid};
use crate::geometry::MOVED_AXES;
use crate::machine::Memory;
use crate::problem::{By, Condition, Constraints, Problem, Question};

/// What the process takes beside the engine's tables.
const PROCESS_BYTES: f64 = 5.0 * 1024.0 * 1024.0;
/// Tables that grow as they fill reserve more addresses than they use, so they get only this share
/// of a limited address space.
const GROWING_SHARE: f64 = 0.55;
/// Where a checkpoint keeps the second configuration, which is a job of its own.
const DOUBLE_CHECK_FOLDER: &str = "double-check";

/// Counts a problem's patterns exactly, with the default [`Options`].
pub fn count(problem: &Problem) -> Result<Counts> {
    Plan::new(problem, &Options::default())?.run(&())
}

/// How a problem would be counted, at what cost, and whether it would be refused. Making one counts
/// nothing and writes nothing.
#[derive(Clone, Debug)]
pub struct Plan {
    #[doc(hidden)]
    pub question: Question,
    #[doc(hidden)]
    pub options: Options,
    #[doc(hidden)]
    pub memory: Memory,
    /// The count, then its double check, and for a feature the plain count that its table must sum to.
    runs: Vec<Run>,
    /// The features whose minimum the runs leave out, each with that minimum.
    subtracted: Vec<(By, u64)>,
    /// Further counts with their weights. The patterns that fall short of a minimum have −1. For classes, those that
    /// symmetries fix have the number of such symmetries.
    terms: Vec<(Plan, i64)>,
    /// For a share: the patterns without constraints, unless there are no constraints.
    baseline: Option<Box<Plan>>,
    refusal: Option<Refusal>,
}

impl Plan {
    /// Plans a count by length. Fails only if the chosen engine cannot serve the problem at any cost.
    pub fn new(problem: &Problem, options: &Options) -> Result<Self> {
        Self::of(&problem.by(By::Length), options)
    }

    /// Plans a count that also gives a [`Distribution`](crate::Distribution).
    pub fn by(problem: &Problem, by: By, options: &Options) -> Result<Self> {
        Self::of(&problem.by(by), options)
    }

    /// Plans any question.
    pub fn of(question: &Question, options: &Options) -> Result<Self> {
        Self::within(question, options, Memory::now())
    }

    /// The engine that would run, or with a double check, run first.
    pub fn engine(&self) -> Engine {
        self.config().engine
    }

    /// The expected peak memory of the process, or `u64::MAX` if it is more than that.
    pub fn memory_bytes(&self) -> u64 {
        self.process_bytes() as u64
    }

    /// A rough time for all that is left to do, or [`Duration::MAX`] if it is more than that.
    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.cost().seconds).unwrap_or(Duration::MAX)
    }

    /// Why [`Plan::run`] would refuse, if it would.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }
}

#[doc(hidden)]
impl Plan {
    pub fn within(question: &Question, options: &Options, memory: Memory) -> Result<Self> {
        // It is often quicker to count all patterns, and take away those that fall short of a minimum. That is always so
        // where those only lack some kind of step.
        let is_one_count = options.checkpoint.is_some() || options.engine == Some(Engine::Naive);
        let features =
            By::ALL.into_iter().filter(|&by| by.is_feature() && !question.is_by(by) && !is_one_count);
        let minimums = Vec::from_iter(features.filter_map(|by| Some((by, question.problem.minimum_of(by)?))));
        let mut of_steps = minimums.clone();
        of_steps.retain(|minimum| matches!(minimum, (By::KnightMoves | By::Overlaps, 1)));
        let plan = Self::subtracting(of_steps, question, options, memory)?;
        if plan.subtracted == minimums || options.engine.is_some() || plan.seconds_to_answer() < QUICK_SECONDS
        {
            return Ok(plan);
        }
        let other = Self::subtracting(minimums, question, options, memory)?;
        Ok(if other.seconds_to_answer() < plan.seconds_to_answer() { other } else { plan })
    }

    fn seconds_to_answer(&self) -> f64 {
        if self.refusal.is_some() { f64::INFINITY } else { self.cost().seconds }
    }

    fn subtracting(
        subtracted: Vec<(By, u64)>,
        question: &Question,
        options: &Options,
        memory: Memory,
    ) -> Result<Self> {
        let question = question.clone();
        let resources = options.resources(memory);
        if question.problem.constraints().up_to_symmetry {
            require_classes(&question)?;
        }
        let mut plan = Self {
            question,
            options: options.clone(),
            memory,
            runs: Vec::new(),
            subtracted,
            terms: Vec::new(),
            baseline: None,
            refusal: None,
        };
        plan.add_run(options.engine, &resources, options.checkpoint.as_deref())?;
        if options.double_check && plan.refusal.is_none() {
            plan.add_double_check(&resources)?;
        }
        let patterns = plan.patterns();
        // A plan that takes too long may lack its double check, whose place the plain count must not take.
        let would_run = plan.refusal.is_none() && plan.cost().seconds <= resources.seconds;
        if options.checks_the_sum && patterns.sums_to_a_plain_count() && would_run {
            let plain = EngineConfig::best(&patterns.problem.by(By::Length), None, &resources, None)?;
            plan.refusal = plan.too_large(&plain, &resources);
            plan.runs.push(Run::without_checkpoint(plain));
        }
        plan.add_other_counts()?;
        let Cost { bytes: needed_bytes, seconds: needed_seconds, .. } = plan.cost();
        if needed_seconds > resources.seconds && matches!(plan.refusal, None | Some(Refusal::Shards { .. })) {
            plan.refusal =
                Some(Refusal::Time { needed_seconds, allowed_seconds: resources.seconds, needed_bytes });
        }
        Ok(plan)
    }

    /// The question that engines are chosen for: that of patterns, never classes, and without the conditions that
    /// are met by subtracting.
    fn patterns(&self) -> Question {
        let mut problem = self.question.problem.up_to_symmetry(false);
        for by in
            self.subtracted.iter().map(|&(by, _)| by).chain(self.is_part_of_baseline().then_some(By::Length))
        {
            problem = problem.without_condition(by);
        }
        Question { has_share: false, ..self.question.about(problem) }
    }

    /// Whether it asks for the share of some lengths and nothing else, so that one count gives both.
    fn is_part_of_baseline(&self) -> bool {
        let Question { problem, has_share, .. } = &self.question;
        *has_share
            && self.question.by().is_empty()
            && self.options.checkpoint.is_none()
            && *problem.without_condition(By::Length).constraints() == Constraints::default()
    }

    /// Plans the further counts that subtracted conditions, classes and a share take.
    fn add_other_counts(&mut self) -> Result<()> {
        let problem = self.question.problem.clone();
        let mut terms = Vec::new();
        // Each count that is taken away meets the conditions before it, so that no pattern is taken away twice.
        let mut patterns = self.patterns();
        for &(feature, least) in &self.subtracted {
            terms.push((patterns.problem.with_condition(Condition::new(feature, ..least)), -1));
            patterns.problem = patterns.problem.with_condition(Condition::new(feature, least..));
        }
        if problem.constraints().up_to_symmetry {
            terms.extend(problem.fixed_patterns());
        }
        for (problem, weight) in terms {
            let plan = self.further(&patterns.about(problem))?;
            self.terms.extend(plan.map(|plan| (plan, weight)));
        }
        if self.question.has_share && problem.baseline() != problem && !self.is_part_of_baseline() {
            self.baseline = self.further(&problem.baseline().by(By::Length))?.map(Box::new);
        }
        Ok(())
    }

    /// Plans a further count, and takes on its refusal. `None` if this plan is refused already.
    fn further(&mut self, question: &Question) -> Result<Option<Self>> {
        if self.refusal.is_some() {
            return Ok(None);
        }
        let options = Options { engine: None, checkpoint: None, ..self.options.clone() };
        let plan = Self::within(question, &options, self.memory)?;
        self.refusal = plan.refusal.clone();
        Ok(Some(plan))
    }

    fn others(&self) -> impl Iterator<Item = &Self> {
        self.terms.iter().map(|(plan, _)| plan).chain(self.baseline.as_deref())
    }

    fn add_run(
        &mut self,
        engine: Option<Engine>,
        resources: &Resources,
        folder: Option<&Path>,
    ) -> Result<()> {
        let question = &self.patterns();
        let first = self.runs.first().map(|run| &run.config);
        let run = match folder
            .map(|folder| Run::with_checkpoint(folder, &self.question, engine, resources, first))
        {
            Some(Ok(run)) => run,
            // A plan that cannot have its checkpoint is refused, and still shows what the count would cost.
            unusable => {
                self.refusal =
                    unusable.and_then(Result::err).map(|cause| Refusal::Checkpoint(cause.to_string()));
                Run::without_checkpoint(EngineConfig::best(question, engine, resources, first)?)
            }
        };
        // A job that exists stays sized for the nodes that it was made for.
        if self.refusal.is_none() && !(run.is_resumed && self.options.is_for_nodes) {
            self.refusal = self.too_large(&run.config, resources);
        }
        self.runs.push(run);
        Ok(())
    }

    fn too_large(&self, config: &EngineConfig, resources: &Resources) -> Option<Refusal> {
        let by_options = Refusal::by_size(config, resources.bytes, self.options.memory.is_none());
        if self.options.is_for_nodes {
            return by_options;
        }
        by_options.or_else(|| Refusal::by_size(config, self.machine_bytes(config), true))
    }

    fn machine_bytes(&self, config: &EngineConfig) -> f64 {
        let share =
            if matches!(config.engine, Engine::Sweep | Engine::Doubling) { 1.0 } else { GROWING_SHARE };
        (USABLE_SHARE * self.memory.free).min(share * self.memory.address_space)
    }

    /// Adds the cheapest configuration that differs from the first. With a checkpoint that is another sweep.
    fn add_double_check(&mut self, resources: &Resources) -> Result<()> {
        if let Some(folder) = self.options.checkpoint.as_ref().map(|folder| folder.join(DOUBLE_CHECK_FOLDER))
        {
            return self.add_run(Some(Engine::Sweep), resources, Some(&folder));
        }
        let first = self.config().engine;
        let second = EngineConfig::best(&self.patterns(), None, resources, Some(self.config())).ok();
        match second.filter(|config| {
            config.cost.seconds <= resources.seconds && self.too_large(config, resources).is_none()
        }) {
            Some(config) => self.runs.push(Run::without_checkpoint(config)),
            None if self.cost().seconds <= resources.seconds => {
                self.refusal = Some(Refusal::NoSecondRoute(first))
            }
            // The first configuration alone takes too long, which is the better reason to give.
            None => {}
        }
        Ok(())
    }

    /// Whether only the count without constraints, which a share needs, is refused.
    pub fn is_baseline_refused(&self) -> bool {
        self.baseline.as_ref().is_some_and(|baseline| baseline.refusal.is_some())
    }

    /// The first configuration.
    pub fn config(&self) -> &EngineConfig {
        &self.runs[0].config
    }

    /// The configuration of the double check.
    pub fn second_config(&self) -> Option<&EngineConfig> {
        self.runs.get(1).map(|run| &run.config).filter(|_| self.options.double_check)
    }

    /// What all runs and all further counts cost together.
    pub fn cost(&self) -> Cost {
        let costs: Vec<Cost> =
            self.runs.iter().map(|run| run.config.cost).chain(self.others().map(Self::cost)).collect();
        Cost {
            bytes: costs.iter().map(|cost| cost.bytes).fold(0.0, f64::max),
            seconds: costs.iter().map(|cost| cost.seconds).sum(),
            ..self.config().cost
        }
    }

    pub fn process_bytes(&self) -> f64 {
        self.cost().bytes + PROCESS_BYTES
    }
}

/// Fails unless the classes of the question's patterns can be counted.
fn require_classes(question: &Question) -> Result<()> {
    let layout = question.problem.layout();
    if let Some(axis) = question.axes().find(|axis| axis.is_dot()) {
        invalid!("the patterns of a class {axis} on different dots; count patterns, or choose another axis");
    }
    if layout.spanned_axes() > MOVED_AXES {
        invalid!(
            "symmetries are found in up to {MOVED_AXES} dimensions, and {layout} has more; count patterns instead"
        );
    }
    Ok(())
}
