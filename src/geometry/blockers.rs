//! The gcd blocker calculator.
//!
//! A step with offset d passes through the lattice points a + k·d/g for 0 < k < g, where g is the
//! gcd of d's coordinates. The dots among them are its blockers.

use itertools::Itertools;
use num_integer::Integer;

use super::layout::{Layout, MAX_DIMENSIONS, MAX_DOTS, Occupant};
use super::line;
use super::rule::{Passage, Rule, StepLimits};

/// What a step from one dot to another needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// It is legal once these dots, given in travel order, are visited. There may be none.
    Blockers(Vec<usize>),
    /// It is never legal.
    Never,
}

/// Two dots that have no dot between them, ascending.
pub type Segment = [usize; 2];

/// Writes `to - from` into `offset`, and returns how many lattice steps that is.
pub(super) fn measure(from: &[i64], to: &[i64], offset: &mut [i64]) -> i64 {
    let mut gcd = 0;
    for ((difference, from), to) in offset.iter_mut().zip(from).zip(to) {
        *difference = to - from;
        gcd = gcd.gcd(difference);
    }
    gcd
}

impl Layout {
    /// The step between two dots of this layout.
    pub(crate) fn step(&self, rule: Rule, max_step: Option<u64>, from: usize, to: usize) -> Step {
        if from == to {
            return Step::Never;
        }
        let (Some(from), Some(to)) = (self.points().get(from), self.points().get(to)) else {
            return Step::Blockers(vec![]);
        };
        let mut offset = vec![0; from.len()];
        let gcd = measure(from, to, &mut offset);
        let mut blockers = vec![];
        for occupant in self.passed(from, &offset, gcd) {
            match occupant {
                Occupant::Dot(dot) => blockers.push(dot),
                Occupant::Wall => return Step::Never,
            }
        }
        match rule.passage(&offset, StepLimits { max_step, no_overlaps: false }) {
            Passage::Closed => Step::Never,
            Passage::IfEmpty if !blockers.is_empty() => Step::Never,
            Passage::IfVisited => Step::Blockers(blockers),
            Passage::IfEmpty | Passage::Open => Step::Blockers(vec![]),
        }
    }

    /// How many dots lie exactly between two that have places.
    pub(crate) fn dots_between(&self, from: usize, to: usize) -> usize {
        let from = &self.points()[from];
        let to = &self.points()[to];
        let mut offset = [0; MAX_DIMENSIONS];
        match measure(from, to, &mut offset) {
            0 => 0,
            gcd if self.sides().is_some() => gcd as usize - 1,
            gcd => self
                .passed(from, &offset[..from.len()], gcd)
                .filter(|occupant| *occupant != Occupant::Wall)
                .count(),
        }
    }

    /// The segments that a step between two different dots runs along, in travel order.
    pub(crate) fn segments(&self, from: usize, to: usize) -> Vec<Segment> {
        let mut dots = vec![from];
        if let (Some(start), Some(end)) = (self.points().get(from), self.points().get(to)) {
            let mut offset = vec![0; start.len()];
            let gcd = measure(start, end, &mut offset);
            for occupant in self.passed(start, &offset, gcd) {
                if let Occupant::Dot(dot) = occupant {
                    dots.push(dot);
                }
            }
        }
        dots.push(to);
        dots.array_windows().map(|&[a, b]| [a.min(b), a.max(b)]).collect()
    }

    /// Whether the step from the first of three dots to the last passes over the second.
    pub(crate) fn passes_over(&self, [from, over, to]: [usize; 3]) -> bool {
        match [from, over, to].map(|dot| self.points().get(dot)) {
            [Some(a), Some(b), Some(c)] => from != to && !line::turns(a, b, c),
            _ => false,
        }
    }

    /// Whether the rule lets steps in the direction of a segment pass over dots that are not visited.
    pub(crate) fn lets_skip(&self, rule: Rule, [a, b]: Segment) -> bool {
        let mut offset = vec![0; self.dimensions()];
        measure(&self.points()[a], &self.points()[b], &mut offset);
        rule != Rule::King && rule.passage(&offset, StepLimits::default()) == Passage::Open
    }

    /// What stands on the way of a step, in travel order.
    fn passed(&self, from: &[i64], offset: &[i64], gcd: i64) -> impl Iterator<Item = Occupant> {
        let unit = offset.iter().map(|difference| difference / gcd).collect_vec();
        self.multiples_to_try(from, &unit, gcd).into_iter().filter_map(move |k| {
            self.occupant(&from.iter().zip(&unit).map(|(x, unit)| x + k * unit).collect::<Vec<i64>>())
        })
    }

    /// The k in 1..gcd, ascending, for which something may stand at `from + k·unit`.
    fn multiples_to_try(&self, from: &[i64], unit: &[i64], gcd: i64) -> Vec<i64> {
        if gcd <= MAX_DOTS as i64 {
            return (1..gcd).collect();
        }
        // Far-flung coordinates have billions of multiples, so ask the layout's few points instead.
        let axis = unit.iter().position(|&x| x != 0).unwrap_or(0);
        let multiple = |point: &Vec<i64>| (point[axis] - from[axis]) / unit[axis];
        let mut multiples = self.points().iter().chain(self.walls()).map(multiple).collect_vec();
        multiples.retain(|k| (1..gcd).contains(k));
        multiples.sort_unstable();
        multiples.dedup();
        multiples
    }
}
