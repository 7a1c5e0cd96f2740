//! Words a refusal, with what would work instead. Every piece of advice is itself planned before it is given.

use std::time::Duration;

use lockcount::internal::{MAX_PLACES, Memory, bytes, cores, duration, joined, map_tasks};
use lockcount::{Estimator, Options, Plan, Refusal};

/// No machine is advised that has more memory than this.
const MAX_ADVISED_BYTES: u64 = 1 << 42;

/// Why the plan would not be run, with the flag that sets the limit.
pub fn obstacle(plan: &Plan) -> Option<String> {
    let refusal = plan.refusal()?;
    let limit = match refusal {
        Refusal::Memory { is_machines: true, .. } => name_of_the_machines_limit(plan.memory),
        Refusal::Time { .. } | Refusal::TaskTime { .. } => "--time-limit",
        Refusal::NoSecondRoute(_) => "--double-check",
        Refusal::Checkpoint(_) => "--checkpoint",
        _ => "--memory",
    };
    let subject =
        if plan.is_baseline_refused() { "--share takes the count without constraints, and " } else { "" };
    Some(format!("{subject}{refusal} ({limit})"))
}

/// What it is that limits the memory of this process.
pub fn name_of_the_machines_limit(memory: Memory) -> &'static str {
    match memory.free {
        f64::INFINITY => "assumed, since the system does not tell; give --memory",
        free if free == memory.address_space => "what ulimit -v or -d leaves",
        _ => "what is free",
    }
}

/// Whether the plan is refused for its size alone.
pub fn is_too_large(plan: &Plan) -> bool {
    plan.refusal()
        .is_some_and(|refusal| !matches!(refusal, Refusal::NoSecondRoute(_) | Refusal::Checkpoint(_)))
}

/// The refusal of a plan, with a list of what would work. The quickest ways come first.
pub fn explain(plan: &Plan) -> Option<String> {
    let cause = format!("cannot count {}: {}.", plan.question.describe(), obstacle(plan)?);
    let advisers =
        [within_a_minute, by_estimate, with_fewer_dots, with_more_memory, with_this_machine, as_a_job];
    let advisers = if is_too_large(plan) { &advisers } else { &advisers[2..3] };
    // Each piece of advice takes several plans, so they are found side by side.
    let ways = map_tasks(cores(), advisers.len(), &(), |nth| Ok(advisers[nth](plan))).unwrap_or_default();
    let mut ways = Vec::from_iter(ways.into_iter().flatten());
    // The longest that fits may be the same as the longest within a minute.
    if let Some(twin) = (1..ways.len()).find(|&nth| ways[nth].starts_with(&ways[0])) {
        ways[0] = ways.remove(twin);
    }
    let ways = joined(ways, "\n  ");
    Some(if ways.is_empty() { cause } else { format!("{cause}\nWhat would work:\n  {ways}") })
}

/// The time and the memory of a plan that is not refused.
fn cost_of(plan: &Plan) -> Option<String> {
    plan.refusal()
        .is_none()
        .then(|| format!("about {} in {}", duration(plan.cost().seconds), bytes(plan.process_bytes())))
}

/// The longest patterns that can be counted with these options.
fn shortened(plan: &Plan, options: &Options) -> Option<String> {
    let problem = &plan.question.problem;
    let up_to = |length| {
        Plan::within(&plan.question.with_lengths(problem.min_length(), length), options, plan.memory).ok()
    };
    // The search takes many plans, and is of no use if even the shortest patterns are too many.
    let shortest = problem.lengths().find(|&length| problem.may_have_length(length))?;
    if shortest == problem.max_length() || up_to(shortest)?.refusal().is_some() {
        return None;
    }
    let mut plan = plan.clone();
    plan.options = options.clone();
    let length = (shortest..=plan.longest_that_fits()?).rfind(|&length| problem.may_have_length(length))?;
    Some(format!("--max-length {length} takes {}", cost_of(&up_to(length)?)?))
}

fn within_a_minute(plan: &Plan) -> Option<String> {
    let options = plan
        .options
        .clone()
        .time_limit(Some(Duration::from_secs_f64(plan.options.limit_seconds().min(60.0))));
    (!options.is_for_nodes).then(|| shortened(plan, &options))?
}

fn with_fewer_dots(plan: &Plan) -> Option<String> {
    Some(shortened(plan, &plan.options)? + ", and is the longest that fits")
}

/// The memory in which the count would be within the time limit, if more memory is what it lacks.
fn with_more_memory(plan: &Plan) -> Option<String> {
    let cost_with = |options: Options, memory: Memory| {
        let plan = Plan::within(&plan.question, &options, memory).ok()?;
        plan.refusal().is_none().then(|| plan.cost())
    };
    let elsewhere = |bytes: u64| {
        let mut options = plan.options.clone().memory(bytes);
        options.checkpoint = None;
        cost_with(options, Memory::BOUNDLESS)
    };
    let needed = elsewhere(MAX_ADVISED_BYTES).filter(|_| !plan.options.is_for_nodes)?.bytes;
    let (unit, shift) = if needed > 1e9 { ('G', 30) } else { ('M', 20) };
    let size = (needed as u64 >> shift) + 1;
    if needed < plan.memory.free
        && let Some(here) = cost_with(plan.options.clone().memory(size << shift), plan.memory)
    {
        return Some(format!("--memory {size}{unit} would take about {}", duration(here.seconds)));
    }
    Some(format!(
        "a machine with {size} {unit}iB to spare would take about {}",
        duration(elsewhere(size << shift)?.seconds)
    ))
}

fn with_this_machine(plan: &Plan) -> Option<String> {
    let mut options = plan.options.clone();
    options
        .memory
        .take()
        .filter(|_| matches!(plan.refusal(), Some(Refusal::Memory { is_machines: true, .. })))?;
    Some(format!(
        "without --memory, it takes {}",
        cost_of(&Plan::within(&plan.question, &options, plan.memory).ok()?)?
    ))
}

fn by_estimate(plan: &Plan) -> Option<String> {
    let question = &plan.question;
    if question.problem.constraints().up_to_symmetry
        || question.max_keys() > MAX_PLACES as f64
        || plan.options.is_for_nodes
    {
        return None;
    }
    let flag =
        if question.by().is_empty() { String::new() } else { format!(" --by {}", question.axis_names()) };
    let estimator = Estimator::of(question);
    estimator.require_memory().ok()?;
    let time = duration(estimator.default_samples() as f64 * estimator.sample_seconds() / cores() as f64);
    Some(format!(
        "`lockcount estimate{flag}` gives each figure with an interval, in about {time} and under 200 MiB"
    ))
}

fn as_a_job(plan: &Plan) -> Option<String> {
    let mebibytes = (plan.options.resources(plan.memory).bytes as u64 >> 20).max(1);
    let mut options = plan.options.clone().threads(1).memory(mebibytes << 20).time_limit(None).for_nodes();
    options.checkpoint = None;
    let job =
        Plan::within(&plan.question, &options, plan.memory).ok().filter(|_| !plan.options.is_for_nodes)?;
    if job.refusal().is_some() || job.saves_only_at_the_end() {
        return None;
    }
    let time = duration(job.cost().seconds);
    let size = bytes(job.cost().bytes);
    Some(format!(
        "`lockcount job init` with --memory {mebibytes}M spreads the count over a cluster: {time} of one core in all, in {size} a task"
    ))
}
