//! Words a refusal, with what would work instead. Every piece of advice is itself planned before it is given.

use std::thread::{self, Builder};
use std::time::Duration;

use itertools::Itertools;
use lockcount::{Bytes, Estimator, Memory, Options, Plan, Refusal, Seconds};

/// No machine is advised that has more memory than this.
const MAX_ADVISED_BYTES: u64 = 1 << 42;

/// Why the plan would not be run, with the flag that sets the limit.
pub fn obstacle(plan: &Plan) -> Option<String> {
    let refusal = plan.refusal()?;
    let limit = match refusal {
        Refusal::Memory { is_machines: true, .. } => {
            name_of_the_machines_limit(plan.options().get_machine().1)
        }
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
    let cause = format!("cannot count {}: {}.", plan.question(), obstacle(plan)?);
    let advisers =
        [within_a_minute, by_estimate, with_fewer_dots, with_more_memory, with_this_machine, as_a_job];
    let advisers = if is_too_large(plan) { &advisers } else { &advisers[2..3] };
    // Each piece of advice takes several plans, so they are found side by side, unless stacks could use up the address space.
    let has_room = plan.options().get_machine().1.address_space.is_infinite();
    let mut ways = vec![];
    thread::scope(|scope| {
        let spawn = |&adviser: &fn(&Plan) -> Option<String>| {
            has_room.then(|| Builder::new().spawn_scoped(scope, move || adviser(plan)).ok())?
        };
        for (thread, adviser) in advisers.iter().map(spawn).collect_vec().into_iter().zip(advisers) {
            ways.extend(thread.map_or_else(|| adviser(plan), |thread| thread.join().ok()?));
        }
    });
    // The longest that fits may be the same as the longest within a minute.
    if let Some(twin) = (1..ways.len()).find(|&nth| ways[nth].starts_with(&ways[0])) {
        ways[0] = ways.remove(twin);
    }
    let ways = ways.iter().join("\n  ");
    Some(if ways.is_empty() { cause } else { format!("{cause}\nWhat would work:\n  {ways}") })
}

/// The time and the memory of a plan that is not refused.
fn cost_of(plan: &Plan) -> Option<String> {
    plan.refusal().is_none().then(|| {
        format!("about {} in {}", Seconds(plan.summary().seconds), Bytes(plan.summary().process_bytes))
    })
}

/// The longest patterns that the options of a refused plan can count.
fn shortened(plan: &Plan) -> Option<String> {
    let problem = plan.question().problem();
    let up_to =
        |length| Plan::of(&plan.question().with_lengths(problem.min_length(), length), plan.options()).ok();
    // The search takes many plans, and is of no use if even the shortest patterns are too many.
    let shortest = problem.lengths().find(|&length| problem.may_have_length(length))?;
    if shortest == problem.max_length() || up_to(shortest)?.refusal().is_some() {
        return None;
    }
    let length = (shortest..=plan.longest_that_fits()?).rfind(|&length| problem.may_have_length(length))?;
    Some(format!("--max-length {length} takes {}", cost_of(&up_to(length)?)?))
}

/// The plan for the same question, with these options changed. `None` for a job on a cluster, whose nodes are what they are.
fn replanned(plan: &Plan, change: impl FnOnce(Options) -> Options) -> Option<Plan> {
    let options = Some(plan.options().clone()).filter(|options| !options.is_for_nodes())?;
    Plan::of(plan.question(), &change(options)).ok()
}

fn within_a_minute(plan: &Plan) -> Option<String> {
    let limit = Duration::from_secs_f64(plan.options().get_seconds().min(60.0));
    shortened(&replanned(plan, |options| options.time_limit(Some(limit)))?)
}

fn with_fewer_dots(plan: &Plan) -> Option<String> {
    Some(shortened(plan)? + ", and is the longest that fits")
}

/// The memory in which the count would be within the time limit, if more memory is what it lacks.
fn with_more_memory(plan: &Plan) -> Option<String> {
    let (cores, memory) = plan.options().get_machine();
    let accepted = |plan: Option<Plan>| Some(plan.filter(|plan| plan.refusal().is_none())?.summary());
    let elsewhere = |bytes: u64| {
        accepted(replanned(plan, |options| {
            options.memory(bytes).without_checkpoint().machine(cores, Memory::BOUNDLESS)
        }))
    };
    let needed = elsewhere(MAX_ADVISED_BYTES)?.table_bytes;
    let (unit, shift) = if needed > 1e9 { ('G', 30) } else { ('M', 20) };
    let size = (needed as u64 >> shift) + 1;
    if needed < memory.free
        && let Some(here) = accepted(replanned(plan, |options| options.memory(size << shift)))
    {
        return Some(format!("--memory {size}{unit} would take about {}", Seconds(here.seconds)));
    }
    let time = Seconds(elsewhere(size << shift)?.seconds);
    Some(format!("a machine with {size} {unit}iB to spare would take about {time}"))
}

fn with_this_machine(plan: &Plan) -> Option<String> {
    plan.options()
        .get_memory()
        .filter(|_| matches!(plan.refusal(), Some(Refusal::Memory { is_machines: true, .. })))?;
    Some(format!(
        "without --memory, it takes {}",
        cost_of(&replanned(plan, |options| options.memory(None))?)?
    ))
}

fn by_estimate(plan: &Plan) -> Option<String> {
    let question = plan.question();
    let estimator = Estimator::of(question);
    if question.problem().is_up_to_symmetry() || !estimator.is_in_reach() || plan.options().is_for_nodes() {
        return None;
    }
    let flag =
        if question.is_table() { format!(" --by {}", question.axes().join(",")) } else { String::new() };
    let cores = Options::default().get_threads() as f64;
    let time = Seconds(estimator.default_samples() as f64 * estimator.sample_seconds() / cores);
    Some(format!(
        "`lockcount estimate{flag}` gives each figure with an interval, in about {time} and under 200 MiB"
    ))
}

fn as_a_job(plan: &Plan) -> Option<String> {
    let mebibytes = (plan.summary().allowed_bytes as u64 >> 20).max(1);
    let for_nodes = |options: Options| {
        options.threads(1).memory(mebibytes << 20).time_limit(None).without_checkpoint().for_nodes()
    };
    let job = replanned(plan, for_nodes).filter(|job| job.refusal().is_none())?.summary();
    let (time, size) = (Seconds(job.seconds), Bytes(job.table_bytes));
    (!job.saves_only_at_the_end).then(|| format!(
        "`lockcount job init` with --memory {mebibytes}M spreads the count over a cluster: {time} of one core in all, in {size} a task"
    ))
}
