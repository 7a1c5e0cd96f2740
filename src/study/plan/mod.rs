//! The one door to a count. This file says what a plan is, and whether it would be refused.

mod reach;
mod resume;
mod run;
mod segments;
mod terms;

use std::path::PathBuf;
use std::time::Duration;

use super::options::{TIME_MARGIN, USABLE_SHARE};
use super::{Options, Refusal};
use crate::count::{Cost, Counts, Engine, EngineConfig, EnginePlan, MAX_SHARDS, Resources, Role};
use crate::error::{Result, invalid};
use crate::geometry::MOVED_AXES;
use crate::machine::Memory;
use crate::problem::{By, Problem, Question};

/// What the process takes beside the engine's tables.
const PROCESS_BYTES: f64 = 5.0 * 1024.0 * 1024.0;
/// What one cell of a table takes until it is printed as JSON, and one count by length in a row of it.
const CELL_BYTES: f64 = 600.0;
const COUNT_BYTES: f64 = 64.0;
/// A feature seldom takes more values than this among the patterns of one dot.
const VALUES_PER_DOT: u64 = 64;

/// Counts a problem's patterns exactly, with the default [`Options`].
pub fn count(problem: &Problem) -> Result<Counts> {
    Plan::new(problem, &Options::default())?.run(&())
}

/// How a problem would be counted, at what cost, and whether it would be refused. Making one counts
/// nothing and writes nothing.
///
/// ```
/// use lockcount::{Options, Plan, Problem, Refusal};
///
/// let problem = Problem::builder("9x9".parse()?).build()?;
/// let plan = Plan::new(&problem, &Options::default().memory(1 << 20))?;
/// assert!(matches!(plan.refusal(), Some(Refusal::Memory { .. })));
/// assert!(plan.longest_that_fits() >= Some(4));
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    question: Question,
    options: Options,
    memory: Memory,
    /// The counts to make. Each term is followed by its checks.
    runs: Vec<Run>,
    refusal: Option<Refusal>,
    is_baseline_refused: bool,
    /// Whether some runs only stand for many terms that are alike. Such a plan has the right cost, and cannot be run.
    is_outline: bool,
}

/// What a [`Plan`] would take, for all its counts together. Sizes and times are floats, since they may be astronomical.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// A rough time for all that is left to do.
    pub seconds: f64,
    /// The threads of the first count.
    pub threads: usize,
    /// The peak of the engines' tables.
    pub table_bytes: f64,
    /// The peak of the whole process.
    pub process_bytes: f64,
    /// What the options allow the tables.
    pub allowed_bytes: f64,
    /// What the first count stores its values in.
    pub word: &'static str,
    /// The shards of the job, or without one those of the first count.
    pub shards: f64,
    /// The time of the longest shard.
    pub shard_seconds: f64,
    /// Whether the count that takes longest is one shard, so that a checkpoint would save it only at its end.
    pub saves_only_at_the_end: bool,
}

/// One of the counts of a plan.
#[derive(Clone, Debug)]
struct Run {
    role: Role,
    plan: EnginePlan,
    /// The folder of the job that keeps its shards, and its place among that job's counts.
    home: Option<(PathBuf, usize)>,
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
        let (cores, memory) = options.get_machine();
        if question.problem.is_up_to_symmetry() {
            require_classes(question)?;
        }
        let mut plan = Self {
            question: question.clone(),
            options: options.clone().machine(cores, memory),
            memory,
            runs: vec![],
            refusal: None,
            is_baseline_refused: false,
            is_outline: false,
        };
        // A plan that cannot have its checkpoint is refused, and still shows what the count would cost.
        let (job, obstacle) = match plan.existing_job() {
            Ok(job) => (job, None),
            Err(cause) => (None, Some(Refusal::Checkpoint(cause.to_string()))),
        };
        match &job {
            Some(job) => plan.resume_answer(job)?,
            None => plan.add_answer()?,
        }
        let growing_bytes = plan.machine_bytes(Engine::Layered);
        plan.refusal = obstacle
            .or(plan.refusal.take())
            .or_else(|| plan.lacks_memory(table_bytes(question), growing_bytes));
        let is_answer_refused = plan.refusal.is_some() || plan.is_too_slow();
        match &job {
            Some(job) => plan.resume_baseline(job)?,
            None => plan.add_baseline_unless_included()?,
        }
        if let (Some(folder), None) = (&options.checkpoint, job) {
            for (nth, run) in plan.runs.iter_mut().enumerate() {
                run.home = Some((folder.clone(), nth));
            }
        }
        if plan.is_too_slow() && matches!(plan.refusal, None | Some(Refusal::Shards { .. })) {
            plan.refusal = Some(plan.time_refusal(plan.allowed_seconds()));
        }
        plan.is_baseline_refused = !is_answer_refused && plan.refusal.is_some();
        Ok(plan)
    }

    /// What it is a plan for.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// Its options, with the [machine](Options::machine) as it was found. Plans that are made with these can be compared.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The engine that would run, or with a double check, run first.
    pub fn engine(&self) -> Engine {
        self.config().engine()
    }

    /// The expected peak memory of the process, or `u64::MAX` if it is more than that.
    pub fn memory_bytes(&self) -> u64 {
        self.summary().process_bytes as u64
    }

    /// A rough time for all that is left to do, or [`Duration::MAX`] if it is more than that.
    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.cost().seconds).unwrap_or(Duration::MAX)
    }

    /// Why [`Plan::run`] would refuse, if it would.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    fn resources(&self) -> Resources {
        self.options.resources(self.memory)
    }

    fn allowed_seconds(&self) -> f64 {
        self.resources().seconds
    }

    fn is_too_slow(&self) -> bool {
        self.cost().seconds > self.allowed_seconds()
    }

    fn time_refusal(&self, allowed_seconds: f64) -> Refusal {
        let Cost { bytes: needed_bytes, seconds: needed_seconds, .. } = self.cost();
        Refusal::Time { needed_seconds, allowed_seconds, needed_bytes }
    }

    /// The refusal of a further count that takes too much memory, or whose shards are too many or too long.
    fn too_large(&self, plan: &EnginePlan) -> Option<Refusal> {
        let resources = self.resources();
        let Cost { bytes: needed_bytes, seconds, shards, shard_seconds, .. } = plan.cost;
        let earlier = || self.runs.iter().map(|run| run.plan.cost);
        let needed_seconds = seconds + earlier().map(|cost| cost.seconds).sum::<f64>();
        let shards = shards + if resources.is_job { earlier().map(|cost| cost.shards).sum() } else { 0.0 };
        let too_many = Refusal::Shards { shards, needed_seconds, needed_bytes };
        let too_long = Refusal::TaskTime {
            task_seconds: TIME_MARGIN * shard_seconds,
            allowed_seconds: self.options.get_seconds(),
            needed_seconds,
            needed_bytes,
        };
        self.lacks_memory(needed_bytes, self.machine_bytes(plan.config.engine()))
            .or((shards > MAX_SHARDS as f64).then_some(too_many))
            .or((shard_seconds > resources.shard_seconds).then_some(too_long))
    }

    fn lacks_memory(&self, needed_bytes: f64, machine_bytes: f64) -> Option<Refusal> {
        let beyond = |allowed_bytes: f64, is_machines: bool| {
            (needed_bytes > allowed_bytes).then_some(Refusal::Memory {
                needed_bytes,
                allowed_bytes,
                is_machines,
            })
        };
        let by_options = beyond(self.resources().bytes, self.options.memory.is_none());
        by_options.or(beyond(machine_bytes, true).filter(|_| !self.options.is_for_nodes))
    }

    /// The most that an engine's tables may take on this machine.
    fn machine_bytes(&self, engine: Engine) -> f64 {
        (USABLE_SHARE * self.memory.free).min(engine.address_share() * self.memory.address_space)
    }

    /// Whether only the count without constraints, which a share needs, is refused.
    pub fn is_baseline_refused(&self) -> bool {
        self.is_baseline_refused
    }

    /// How the first count would be made.
    pub fn config(&self) -> &EngineConfig {
        &self.runs[0].plan.config
    }

    /// How the double check of the first count would be made, and its seconds.
    pub fn double_check(&self) -> Option<(&EngineConfig, f64)> {
        let run = self.runs.iter().find(|run| run.role == Role::DoubleCheck)?;
        Some((&run.plan.config, run.plan.cost.seconds))
    }

    /// What all runs cost together, with the table that they give. Without a job, the shards are those of the first.
    fn cost(&self) -> Cost {
        let costs = || self.runs.iter().map(|run| run.plan.cost);
        let divided = || costs().take(if self.resources().is_job { usize::MAX } else { 1 });
        Cost {
            bytes: costs().map(|cost| cost.bytes).fold(table_bytes(&self.question), f64::max),
            seconds: costs().map(|cost| cost.seconds).sum(),
            shards: divided().map(|cost| cost.shards).sum(),
            shard_seconds: divided().map(|cost| cost.shard_seconds).fold(0.0, f64::max),
            ..self.runs[0].plan.cost
        }
    }

    /// What it would take.
    pub fn summary(&self) -> Summary {
        let Cost { seconds, bytes, threads, shards, shard_seconds, .. } = self.cost();
        let unfinished = self.runs.iter().map(|run| run.plan.cost).filter(|cost| cost.seconds > 0.0);
        let longest = unfinished.max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Summary {
            seconds,
            threads,
            table_bytes: bytes,
            process_bytes: bytes + PROCESS_BYTES,
            allowed_bytes: self.resources().bytes,
            word: self.runs[0].plan.word(),
            shards,
            shard_seconds,
            saves_only_at_the_end: longest.is_some_and(|cost| cost.shards == 1.0),
        }
    }
}

/// The memory of a large table by dot, from the count until it is printed. Any other table is small beside what its
/// engine takes.
fn table_bytes(question: &Question) -> f64 {
    let problem = &question.problem;
    if !question.axes().any(By::is_dot) {
        return 0.0;
    }
    let values = |axis: By| match problem.possible_values(axis).into_inner() {
        (_, most) if axis.is_feature() => (most + 1).min(VALUES_PER_DOT) as f64,
        (least, most) => (most + 1).saturating_sub(least) as f64,
    };
    let rows: f64 = question.by().into_iter().map(values).product();
    let cells: f64 = question.axes().map(values).product();
    (cells * CELL_BYTES + rows * (problem.max_length() + 1) as f64 * COUNT_BYTES - PROCESS_BYTES).max(0.0)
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
