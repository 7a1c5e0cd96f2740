//! The longest patterns that a refused plan could still count.

use super::Plan;
use crate::study::{Options, Refusal};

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
            Self::of(&shorter, options).is_ok_and(|plan| plan.refusal.is_none())
        };
        // A plan can take tenths of a second, so rough ones find the place, and full ones settle it.
        let rough = Options { is_rough: true, ..self.options.clone() };
        let too_long = problem.max_length();
        let guess = longest_below(too_long, FIRST_GUESS, FIRST_GUESS, |length| fits(length, &rough));
        let longest = longest_below(too_long, guess, 1, |length| fits(length, &self.options));
        (longest > 0).then_some(longest)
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
    let mut fitting = 0;
    let mut next = guess;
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
