//! The rules that a wrong count may have been made under: our other ones, and three common mistakes.
//!
//! No engine can serve the mistakes, since their steps do not lie on rays. They are counted here by the plain
//! recurrence, which reaches 4×4 in full and the short lengths of larger grids.

use std::collections::VecDeque;

use itertools::Itertools;
use lockcount::{Clause, Problem, Rule, Step};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// The most steps that are tried from one layer of the recurrence, which take about a tenth of a second.
const MAX_LAYER_STEPS: usize = 2_000_000;
/// The most steps that are tried in the search for a witness.
const MAX_WITNESS_STEPS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OtherRule {
    Ours(Rule),
    MidpointOnly,
    NoDiagonals,
    AnyBlocker,
}

impl OtherRule {
    pub const MISTAKES: [Self; 3] = [Self::MidpointOnly, Self::NoDiagonals, Self::AnyBlocker];

    pub fn describe(self) -> String {
        match self {
            Self::Ours(rule) => format!("it is right for the rule {rule}"),
            Self::MidpointOnly => "only a step's exact midpoint blocks it".into(),
            Self::NoDiagonals => "dots block only along rows and columns, and diagonals are forgotten".into(),
            Self::AnyBlocker => "a step needs only one of its blockers visited, and not all".into(),
        }
    }

    /// The dots that a step needs, or `None` if it is never legal. `problem` has this rule, or for a mistake the right one.
    fn blockers(self, problem: &Problem, from: usize, to: usize) -> Option<Vec<usize>> {
        let Ok(Step::Blockers(mut blockers)) = problem.step(from, to) else { return None };
        let place = |dot: usize| problem.layout().coordinates(dot).unwrap_or_default().iter();
        let ends = || place(from).zip(place(to));
        blockers.retain(|&blocker| match self {
            Self::MidpointOnly => {
                ends().zip(place(blocker)).all(|((from, to), middle)| from + to == 2 * middle)
            }
            Self::NoDiagonals => ends().filter(|(from, to)| from != to).count() == 1,
            _ => true,
        });
        Some(blockers)
    }

    fn allows(self, problem: &Problem, pattern: &[usize], next: usize) -> bool {
        let Some(&last) = pattern.last() else { return true };
        self.blockers(problem, last, next).is_some_and(|blockers| {
            let visited = blockers.iter().filter(|dot| pattern.contains(dot)).count();
            visited == blockers.len() || self == Self::AnyBlocker && visited > 0
        })
    }

    /// In words, a shortest pattern that only one of this rule and the problem's allows, if a bounded search finds one.
    pub fn witness(self, problem: &Problem) -> Option<String> {
        let other = if let Self::Ours(rule) = self { &problem.with_rule(rule)? } else { problem };
        let mut queue = VecDeque::from([vec![]]);
        let dots = problem.dots();
        for _ in 0..MAX_WITNESS_STEPS / dots {
            let pattern = queue.pop_front()?;
            for next in (0..dots).filter(|dot| !pattern.contains(dot)) {
                let longer = [&pattern[..], &[next]].concat();
                let is_legal = Self::Ours(problem.rule()).allows(problem, &pattern, next);
                if is_legal != self.allows(other, &pattern, next) {
                    let verb = if is_legal { "forbids" } else { "allows" };
                    return Some(format!("that {verb} {}", problem.format_pattern(&longer)));
                } else if is_legal {
                    queue.push_back(longer);
                }
            }
        }
        None
    }
}

/// A count under a mistaken rule, which goes on to longer patterns as they are asked for.
pub struct MistakenCount {
    rule: OtherRule,
    problem: Problem,
    /// The blockers of each step, as a set.
    steps: Vec<Vec<Option<u128>>>,
    /// The patterns of the longest length so far, by their set of dots and their last dot.
    layer: FxHashMap<(u128, usize), u128>,
    counts: Vec<BigUint>,
}

fn set_of(dots: &[usize]) -> u128 {
    dots.iter().fold(0, |set, dot| set | 1 << dot)
}

impl MistakenCount {
    /// `None` if the problem has too many dots for a set, or what the recurrence does not follow. `empty` is the count of length 0.
    pub fn new(rule: OtherRule, problem: &Problem, empty: &BigUint) -> Option<Self> {
        let dots = problem.dots();
        let is_followed = |clause: &Clause| {
            !["where", "up-to-symmetry", "draws", "avoids", "drawing"].contains(&clause.parts().0)
        };
        if dots > 128 || !problem.clauses().iter().all(is_followed) {
            return None;
        }
        let from = |from| (0..dots).map(|to| Some(set_of(&rule.blockers(problem, from, to)?))).collect();
        let steps = (0..dots).map(from).collect();
        let layer = FxHashMap::from_iter([((0, 0), 1)]);
        Some(Self { rule, problem: problem.clone(), steps, layer, counts: vec![empty.clone()] })
    }

    /// The counts from length 0 to at least `longest`, unless that is too much work.
    pub fn up_to(&mut self, longest: usize) -> Option<&[BigUint]> {
        let needed = set_of(&self.problem.needed_dots());
        for position in self.counts.len() - 1..longest {
            if self.layer.len() * self.steps.len() > MAX_LAYER_STEPS {
                return None;
            }
            let targets =
                (0..self.steps.len()).filter(|&dot| self.problem.allows_dot(position, dot)).collect_vec();
            let mut next = FxHashMap::<_, u128>::default();
            for (&(set, last), &patterns) in &self.layer {
                let is_open = |blockers: u128| {
                    blockers & !set == 0 || self.rule == OtherRule::AnyBlocker && blockers & set != 0
                };
                for &dot in targets.iter().filter(|&&dot| set >> dot & 1 == 0) {
                    if position == 0 || self.steps[last][dot].is_some_and(is_open) {
                        let sum = next.entry((set | 1 << dot, dot)).or_default();
                        *sum = sum.checked_add(patterns)?;
                    }
                }
            }
            let is_finished =
                |&(set, last): &(u128, usize)| needed & !set == 0 && self.problem.allows_end(last);
            self.counts
                .push(next.iter().filter(|(key, _)| is_finished(key)).map(|(_, &patterns)| patterns).sum());
            self.layer = next;
        }
        Some(&self.counts)
    }
}
