//! What would work instead of a refused plan. Every piece of advice is itself planned before it is given.

use super::Plan;
use crate::machine::{Memory, cores, map_tasks};
use crate::message::{Hint, Message, message};
use crate::study::{Options, Refusal};
use crate::units::duration;

/// No machine is advised that has more memory than this.
const MOST_ADVISED_BYTES: u64 = 1 << 42;
/// The search for a length that fits begins here, since short lengths are quick to plan.
const FIRST_GUESS: usize = 8;

impl Plan {
    /// The greatest maximum length, up to the problem's own, with which the same options would run.
    pub fn longest_that_fits(&self) -> Option<usize> {
        let problem = &self.question.problem;
        match self.refusal {
            None => return Some(problem.max_length()),
            Some(Refusal::Checkpoint(_)) => return None,
            Some(_) => {}
        }
        let fits = |length: usize, options: &Options| {
            let shorter = self.question.with_lengths(problem.min_length().min(length), length);
            Self::within(&shorter, options, self.memory).is_ok_and(|plan| plan.refusal.is_none())
        };
        // A plan can take tenths of a second, so rough ones find the place, and full ones settle it.
        let rough = Options { is_rough: true, ..self.options.clone() };
        let too_long = problem.max_length();
        let guess = longest_below(too_long, FIRST_GUESS, FIRST_GUESS, |length| fits(length, &rough));
        let longest = longest_below(too_long, guess, 1, |length| fits(length, &self.options));
        (longest > 0).then_some(longest)
    }

    /// The refusal, with a list of what would work instead: a shorter length if one does, and `other_ways`.
    pub(crate) fn explain_refusal(&self, other_ways: Vec<Message>) -> Option<Message> {
        let obstacle = self.obstacle()?;
        // Each piece of advice takes several plans, so they are found side by side.
        let advice = [Self::with_fewer_dots, Self::with_more_memory];
        let ways = map_tasks(cores(), advice.len(), &(), |nth| Ok(advice[nth](self))).unwrap_or_default();
        let cause = message!("cannot count {}: {}.", self.question.describe(), obstacle);
        let ways =
            ways.into_iter().flatten().chain(other_ways).reduce(|ways, way| message!("{}\n  {}", ways, way));
        Some(ways.map_or(cause.clone(), |ways| message!("{}\nWhat would work:\n  {}", cause, ways)))
    }

    fn with_fewer_dots(&self) -> Option<Message> {
        let length = self.longest_that_fits()?;
        let also = if length < self.question.problem.min_length() {
            message!(" {} 1", Hint::MIN_LENGTH)
        } else {
            "".into()
        };
        Some(message!("{} {length}{} is the longest that fits", Hint::MAX_LENGTH, also))
    }

    /// The memory in which the count would be within the time limit, if more memory is what it lacks.
    fn with_more_memory(&self) -> Option<Message> {
        let is_too_large = matches!(
            self.refusal,
            Some(Refusal::Memory { .. } | Refusal::Time { .. } | Refusal::Shards { .. })
        );
        if !is_too_large || self.options.is_for_nodes {
            return None;
        }
        let cost_with = |options: Options, memory: Memory| {
            let plan = Self::within(&self.question, &options, memory).ok()?;
            plan.refusal.is_none().then(|| plan.cost())
        };
        let elsewhere = |bytes: u64| {
            let boundless = Memory { free: f64::INFINITY, address_space: f64::INFINITY };
            cost_with(Options { checkpoint: None, ..self.options.clone().memory(bytes) }, boundless)
        };
        let needed = elsewhere(MOST_ADVISED_BYTES)?.bytes;
        let (unit, shift) = if needed > 1e9 { ('G', 30) } else { ('M', 20) };
        let size = (needed as u64 >> shift) + 1;
        if needed < self.memory.free
            && let Some(here) = cost_with(self.options.clone().memory(size << shift), self.memory)
        {
            return Some(message!(
                "{} {size}{unit} would take about {}",
                Hint::MEMORY,
                duration(here.seconds)
            ));
        }
        let time = duration(elsewhere(size << shift)?.seconds);
        Some(message!("a machine with {size} {unit}iB to spare would take about {time}"))
    }

    /// The memory of a node, if `job init` would accept the question with that of this plan.
    #[cfg(feature = "cli")]
    pub(crate) fn memory_for_a_job(&self) -> Option<u64> {
        use crate::count::Engine;

        let mebibytes = (self.options.budget(self.memory).bytes as u64 >> 20).max(1);
        let options = self.options.clone().threads(1).memory(mebibytes << 20).time_limit(None);
        let budget =
            Options { is_for_nodes: true, checkpoint: Some("".into()), ..options }.budget(self.memory);
        let route = crate::study::leg::new_sweep(&self.question, self.options.engine, &budget, None).ok()?;
        (route.engine() == Engine::Sweep && Refusal::by_size(&route, budget.bytes, false).is_none())
            .then_some(mebibytes)
    }
}

/// The greatest length below `too_long` that `fits`, or 0. Cost grows with length, so the search goes out from
/// a `guess` in strides that grow, and then halves what is left.
fn longest_below(
    mut too_long: usize,
    guess: usize,
    mut stride: usize,
    fits: impl Fn(usize) -> bool,
) -> usize {
    let (mut fitting, mut next) = (0, guess);
    while fitting + 1 < too_long {
        let length = next.clamp(fitting + 1, too_long - 1);
        if fits(length) {
            fitting = length;
            next = (length + stride).min(fitting.midpoint(too_long));
        } else {
            too_long = length;
            next = length.saturating_sub(stride).max(fitting.midpoint(too_long));
        }
        stride *= 3;
    }
    fitting
}
