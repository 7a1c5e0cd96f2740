//! Follows which required segments a growing pattern still lacks, and whether it can still draw them.
//!
//! Each end of a segment has a *side*: that dot, and those behind it on the segment's line. A step draws the segment
//! just if it goes from one side to the other.

use itertools::Itertools;

use super::Problem;
use crate::geometry::{Segment, Step};

/// The most segments, and the most dots, that have a bit.
const BITS: usize = u128::BITS as usize;

/// What a pattern has yet to do, as bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Undrawn {
    /// The segments that it lacks.
    pub segments: u128,
    unvisited: u128,
    /// The only dots that can come next, if [`SegmentTracker::look_ahead`] has found a limit.
    next_dots: Option<u128>,
    /// How many more dots it must visit at least, as far as that has found.
    dots_to_come: usize,
}

impl Undrawn {
    /// A number that is equal for patterns which need as many more segments and dots.
    pub fn class(self) -> usize {
        self.dots_to_come << 8 | self.segments.count_ones() as usize
    }
}

#[derive(Debug)]
pub struct SegmentTracker {
    problem: Problem,
    /// The bit of each dot, or 0.
    bits: Vec<u128>,
    /// The two sides of each segment that has a bit.
    sides: Vec<[u128; 2]>,
    /// For each dot, the segments of whose first side it is, and those of whose second.
    sides_of: Vec<[u128; 2]>,
    /// The dots that every pattern visits.
    needed: u128,
    at_start: Undrawn,
}

impl SegmentTracker {
    /// `None` if no segment is required.
    pub fn of(problem: &Problem) -> Option<Self> {
        problem.segments().required.first()?;
        let dots = problem.dots();
        let mut tracker = Self {
            problem: problem.clone(),
            bits: vec![0; dots],
            sides: vec![],
            sides_of: vec![[0; 2]; dots],
            needed: 0,
            at_start: Undrawn::default(),
        };
        for &segment in problem.segments().required.iter().take(BITS) {
            tracker.add_segment(segment);
        }
        tracker.needed = problem.needed_dots().into_iter().filter_map(|dot| tracker.bit(dot)).sum();
        for &dot in &problem.constraints().exclude {
            tracker.at_start.unvisited &= !tracker.bits[dot];
        }
        Some(tracker)
    }

    /// The bit of a dot, which it gets now if it has none and one is left.
    fn bit(&mut self, dot: usize) -> Option<u128> {
        if self.bits[dot] == 0 {
            self.bits[dot] = 1_u128.checked_shl(self.at_start.unvisited.count_ones())?;
            self.at_start.unvisited |= self.bits[dot];
        }
        Some(self.bits[dot])
    }

    /// Gives a segment a bit, unless its sides have too many dots.
    fn add_segment(&mut self, [a, b]: Segment) {
        let layout = self.problem.layout().clone();
        let side = |near: usize, far: usize| {
            (0..layout.dots()).filter(|&dot| dot == far || layout.passes_over([near, far, dot])).collect_vec()
        };
        let mut sides = [side(b, a), side(a, b)];
        let without_a_bit = sides.iter().flatten().filter(|&&dot| self.bits[dot] == 0).count();
        if without_a_bit > self.at_start.unvisited.count_zeros() as usize {
            return;
        }
        let own_bit = 1 << self.sides.len();
        let mut side_bits = [0; 2];
        for (nth, (side, other_end)) in sides.iter_mut().zip([b, a]).enumerate() {
            side.retain(|&dot| self.problem.step(dot, other_end).is_ok_and(|step| step != Step::Never));
            for &dot in &*side {
                side_bits[nth] |= self.bit(dot).unwrap_or(0);
                self.sides_of[dot][nth] |= own_bit;
            }
        }
        self.sides.push(side_bits);
        self.at_start.segments |= own_bit;
    }

    pub fn after(&self, pattern: &[usize]) -> Undrawn {
        (0..pattern.len()).fold(self.at_start, |undrawn, done| {
            self.step(pattern[..done].last().copied(), pattern[done], undrawn)
        })
    }

    pub fn step(&self, last: Option<usize>, next: usize, undrawn: Undrawn) -> Undrawn {
        let [from_first, from_second] = last.map_or([0; 2], |last| self.sides_of[last]);
        let [to_first, to_second] = self.sides_of[next];
        Undrawn {
            segments: undrawn.segments & !(from_first & to_second | from_second & to_first),
            unvisited: undrawn.unvisited & !self.bits[next],
            ..Undrawn::default()
        }
    }

    #[inline]
    pub fn may_come_next(&self, dot: usize, undrawn: &Undrawn) -> bool {
        undrawn.next_dots.is_none_or(|dots| dots & self.bits[dot] != 0)
    }

    /// Adds what is forced on a pattern that ends on `last`, and has `room` for so many more dots. `None` if it cannot
    /// draw its segments.
    pub fn look_ahead(&self, mut undrawn: Undrawn, last: usize, room: usize) -> Option<Undrawn> {
        let to_visit = undrawn.unvisited & self.needed;
        let mut dots = to_visit.count_ones() as usize;
        // Each side needs a dot that a step can still leave or reach. Sides that share none need different ones.
        let mut claimed = 0;
        let mut next_dots = u128::MAX;
        let mut segments = undrawn.segments;
        while segments != 0 && dots <= room {
            let [first, second] = self.sides[segments.trailing_zeros() as usize];
            for (side, opposite) in [(first, second), (second, first)] {
                let open = side & undrawn.unvisited;
                if side & to_visit != 0 {
                    continue;
                } else if side & self.bits[last] != 0 {
                    // Only the next step can leave a side whose last dot this is.
                    next_dots &= if open == 0 { opposite } else { u128::MAX };
                } else if open == 0 {
                    return None;
                } else if open & claimed == 0 {
                    claimed |= open;
                    dots += 1;
                }
            }
            segments &= segments - 1;
        }
        if dots == room {
            next_dots &= to_visit | claimed;
        }
        undrawn.next_dots = Some(next_dots).filter(|&dots| dots != u128::MAX);
        undrawn.dots_to_come = dots;
        let is_stuck = undrawn.segments != 0 && next_dots & undrawn.unvisited == 0;
        (dots <= room && !is_stuck).then_some(undrawn)
    }

    /// Whether every required segment has a bit.
    pub fn follows_all(&self) -> bool {
        self.sides.len() == self.problem.segments().required.len()
    }

    /// Whether the pattern draws every required segment. Those without a bit are looked for by the definition.
    pub fn is_complete(&self, pattern: &[usize], undrawn: Undrawn) -> bool {
        let required = &self.problem.segments().required;
        undrawn.segments == 0 && (self.follows_all() || required.is_subset(&self.problem.drawn_by(pattern)))
    }
}
