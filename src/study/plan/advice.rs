//! What would work instead of a refused plan. Every piece of advice is itself planned before it is given.

use super::Plan;
use crate::machine::{Memory, cores, map_tasks};
use crate::message::{Hint, Message, message};
use crate::study::{Options, Refusal};
use crate::units::duration;

/// No machine is advised that has more memory than this.
const MOST_ADVISED_BYTES: u64 = 1 << 42;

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
        let longest_below = |mut too_long: usize, options: &Options| {
            // Cost grows with length, and short lengths are quick to plan.
            let mut fitting = 0;
            while fitting + 1 < too_long {
                let length = fitting.midpoint(too_long).min(2 * fitting + 8);
                if fits(length, options) { fitting = length } else { too_long = length }
            }
            (fitting > 0).then_some(fitting)
        };
        // The counts beside the first rarely decide, and take as long to plan.
        let first_alone = Options { checks_the_sum: false, with_whole: false, ..self.options.clone() };
        let longest = longest_below(problem.max_length(), &first_alone)?;
        if fits(longest, &self.options) { Some(longest) } else { longest_below(longest, &self.options) }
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
        let is_refused_here = matches!(
            self.refusal,
            Some(Refusal::Memory { .. } | Refusal::Time { .. } | Refusal::Shards { .. })
        );
        let planned_with = |bytes: u64| {
            let boundless = Memory { free: f64::INFINITY, address_space: f64::INFINITY };
            let options = Options { checkpoint: None, ..self.options.clone().memory(bytes) };
            Self::within(&self.question, &options, boundless).ok().filter(|plan| plan.refusal.is_none())
        };
        let needed = planned_with(MOST_ADVISED_BYTES)
            .filter(|_| is_refused_here && !self.options.is_for_nodes)?
            .cost()
            .bytes;
        let (unit, shift) = if needed > 1e9 { ('G', 30) } else { ('M', 20) };
        let size = (needed as u64 >> shift) + 1;
        let time = duration(planned_with(size << shift)?.cost().seconds);
        let on_this_machine =
            Self::within(&self.question, &self.options.clone().memory(size << shift), self.memory);
        Some(if on_this_machine.is_ok_and(|plan| plan.refusal.is_none()) {
            message!("{} {size}{unit} would take about {time}", Hint::MEMORY)
        } else {
            message!("a machine with {size} {unit}iB to spare would take about {time}")
        })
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
