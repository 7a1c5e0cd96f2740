//! A feature as weights: a step that adds w to it has the weight y^w, so a count becomes a polynomial in y.
//!
//! A turn depends on two steps, so turns are counted through the dots at which the line goes straight on. With
//! y = z − 1, each inner dot has the factor z^straight = 1 + y · straight. Multiplying these out marks some of the
//! straight dots as *stops*, each with the weight y, and joins the steps on both sides of a stop into one *move*.
//! Moves are independent of each other, as steps are. A step is a move without a stop.

use std::iter;

use num_bigint::BigInt;

use super::sets::Set;
use super::value::DEGREE_BITS;
use crate::geometry::{line, orbits};
use crate::problem::{By, FeatureCalculator, Search, ValueSet};

/// The most dots of a layout with weights.
pub const MAX_WEIGHTED_DOTS: usize = 128;
/// The most moves from one dot. Only long lines under `always-skip` have more.
const MAX_MOVES: usize = 1 << 16;

/// A straight run of steps between some dot and its `end`. It can be made in either direction.
#[derive(Clone, Copy)]
pub struct Move<S> {
    pub end: usize,
    /// The dots between its steps, which must not be visited before.
    pub stops: S,
    /// The blockers of its steps, which must be.
    pub blockers: S,
    pub degree: usize,
}

impl<S: Set> Move<S> {
    /// The dots that it adds to a pattern.
    #[inline(always)]
    pub fn dots(&self) -> usize {
        self.stops.size() + 1
    }

    /// The same move, with its sets in another word.
    pub fn in_words<T: Set>(&self) -> Move<T> {
        let [stops, blockers] = [self.stops, self.blockers].map(|set| T::of_all(set.dots()));
        Move { end: self.end, stops, blockers, degree: self.degree }
    }
}

pub struct Weights<'a> {
    search: &'a Search,
    /// The feature, if there is one.
    calculator: Option<FeatureCalculator>,
    /// For turns, the blockers of each step that can be legal, by its two dots.
    blockers: Vec<Vec<Option<u128>>>,
    /// By length from 0, the highest degree that a pattern can have and the question needs.
    pub degrees: Vec<usize>,
    /// By the dots that they add, from 0: the most moves from any dot.
    pub max_moves: Vec<usize>,
    /// The moves with which a pattern can begin: from the end of the prefix, or else onto a first dot.
    pub first_moves: Vec<Move<u128>>,
}

impl<'a> Weights<'a> {
    /// An error says why the engine cannot count by the search's features.
    pub fn of(search: &'a Search) -> Result<Self, &'static str> {
        let feature = match search.features[..] {
            [] => None,
            [By::Turns] if !search.at.is_empty() => {
                return Err("does not count turns where a position is restricted");
            }
            [feature @ (By::KnightMoves | By::Overlaps | By::Turns)] => Some(feature),
            _ => return Err("measures only one of knight moves, overlaps and turns at a time"),
        };
        if feature.is_some() && search.dots() > MAX_WEIGHTED_DOTS {
            return Err("measures a feature on at most 128 dots");
        }
        let mut weights = Self {
            search,
            calculator: feature
                .map(|feature| FeatureCalculator::by_definition(search.problem().layout(), feature)),
            blockers: vec![],
            degrees: vec![],
            max_moves: vec![0; 2],
            first_moves: vec![],
        };
        if weights.has_stops() {
            weights.blockers = (0..search.dots()).map(|dot| blockers_from(search, dot)).collect();
        }
        weights.first_moves = weights.find_first_moves();
        weights.survey();
        if weights.first_moves.len().max(weights.max_moves.iter().sum()) > MAX_MOVES {
            return Err("does not count turns along lines of so many dots under this rule");
        } else if 2 * weights.max_degree() + MAX_WEIGHTED_DOTS >= 1 << DEGREE_BITS {
            return Err("does not count so many overlaps");
        }
        Ok(weights)
    }

    pub fn feature(&self) -> Option<By> {
        self.search.features.first().copied()
    }

    fn has_stops(&self) -> bool {
        self.feature() == Some(By::Turns)
    }

    pub fn max_degree(&self) -> usize {
        self.degrees[self.degrees.len() - 1]
    }

    /// The most dots that one move adds.
    pub fn longest_move(&self) -> usize {
        self.max_moves.len() - 1
    }

    /// The degree of the step between two of the search's dots. A step alone has no turn.
    pub fn of_step(&self, from: usize, to: usize) -> usize {
        self.gain(&[self.search.layout_dot(from)], to)
    }

    /// What the step to one of the search's dots adds to the feature of a `line` of the layout's.
    fn gain(&self, line: &[usize], to: usize) -> usize {
        self.calculator
            .as_ref()
            .map_or(0, |calculator| calculator.gain(line, self.search.layout_dot(to)) as usize)
    }

    /// The moves with stops between a dot and others, the shortest first.
    pub fn moves_with_stops(&self, from: usize) -> Vec<Move<u128>> {
        let mut moves = vec![];
        if self.has_stops() {
            for (line, nth) in self
                .lines(self.search.layout_dot(from))
                .iter()
                .flat_map(|line| (0..line.len()).map(move |nth| (line, nth)))
            {
                if let Some(blockers) = self.blockers[from][line[nth]] {
                    let step = Move { end: line[nth], stops: 0, blockers, degree: 0 };
                    self.lengthen(step, &line[nth + 1..], self.search.max_length - 1, &mut moves);
                }
            }
        }
        moves.sort_by_key(Move::dots);
        moves
    }

    fn find_first_moves(&self) -> Vec<Move<u128>> {
        let search = self.search;
        let prefix = search.prefix();
        let starts = search.start_dots();
        let onto = |end: usize, degree: usize| Move { end, stops: 0, blockers: 0, degree };
        let Some(&last) = prefix.last().filter(|_| self.has_stops()) else {
            return starts.map(|dot| onto(dot, self.gain(prefix, dot))).collect();
        };
        let mut moves = vec![];
        let lines = self.lines(last);
        for start in starts {
            let behind =
                lines.iter().find_map(|line| Some(&line[line.iter().position(|&dot| dot == start)? + 1..]));
            // The last dot of the prefix is a stop too, if the line can go straight on there.
            let points = search.problem().layout().points();
            let is_straight = matches!(*prefix, [.., before, _] if !line::turns(&points[before], &points[last], &points[search.layout_dot(start)]));
            for degree in 0..=usize::from(is_straight) {
                moves.push(onto(start, degree));
                self.lengthen(onto(start, degree), behind.unwrap_or_default(), search.max_length, &mut moves);
            }
        }
        moves.retain(|first| first.blockers == 0);
        moves
    }

    /// The search's dots on each straight line that leaves a dot of the layout, from near to far.
    fn lines(&self, layout_dot: usize) -> Vec<Vec<usize>> {
        let lines = self.search.lines(layout_dot);
        let next = |&dot: &usize| Some(lines.after(dot)).filter(|&next| next < self.search.dots());
        lines.firsts().iter().map(|&first| iter::successors(Some(first.into()), next).collect()).collect()
    }

    /// Adds the moves that go on from `shorter` to the dots `ahead` of it, and involve at most `max_dots` dots.
    fn lengthen(&self, shorter: Move<u128>, ahead: &[usize], max_dots: usize, moves: &mut Vec<Move<u128>>) {
        for (nth, &end) in ahead.iter().enumerate() {
            let Some(blockers) = self.blockers[shorter.end][end] else { continue };
            let stops = shorter.stops | u128::of(shorter.end);
            let longer =
                Move { end, stops, blockers: shorter.blockers | blockers, degree: shorter.degree + 1 };
            if longer.dots() + longer.blockers.size() <= max_dots && moves.len() <= MAX_MOVES {
                moves.push(longer);
                self.lengthen(longer, &ahead[nth + 1..], max_dots, moves);
            }
        }
    }

    /// Finds the most moves from any dot, and the highest degrees.
    fn survey(&mut self) {
        let search = self.search;
        // For each number of blockers, the highest degree of a step that has at most so many.
        let mut of_steps = vec![0; search.max_length];
        for dot in
            orbits(&search.symmetries).into_iter().map(|orbit| orbit[0]).filter(|_| search.max_length > 0)
        {
            let rays = search.rays(dot);
            let mut moves = vec![0, rays.iter().map(<[u16]>::len).sum()];
            for (place, &to) in
                rays.iter().flat_map(|ray| ray.iter().enumerate()).filter(|_| self.calculator.is_some())
            {
                let degree = self.of_step(dot, to.into());
                for most in of_steps.iter_mut().skip(place) {
                    *most = degree.max(*most);
                }
            }
            for alike in self.moves_with_stops(dot).chunk_by(|a, b| a.dots() == b.dots()) {
                moves.push(alike.len());
            }
            self.max_moves.resize(self.max_moves.len().max(moves.len()), 0);
            for (most, moves) in self.max_moves.iter_mut().zip(moves) {
                *most = moves.max(*most);
            }
            if self.max_moves.iter().sum::<usize>() > MAX_MOVES {
                break;
            }
        }
        let of_first = self.first_moves.iter().map(|first| first.degree).max().unwrap_or(0);
        let allowed = self.feature().and_then(|feature| search.problem().condition_on(feature));
        let needed = allowed
            .and_then(ValueSet::upper_bound)
            .map_or(usize::MAX, |most| most.saturating_sub(self.of_prefix()) as usize);
        let degree = |length: usize| match self.has_stops() {
            true => self.inner_dots(length),
            false => needed.min(of_first + of_steps[..length.saturating_sub(1)].iter().sum::<usize>()),
        };
        self.degrees = (0..=search.max_length).map(degree).collect();
    }

    fn of_prefix(&self) -> u64 {
        self.calculator.as_ref().map_or(0, |calculator| calculator.sum(self.search.prefix()) as u64)
    }

    /// The dots at which a pattern of this length could turn, but for those at which its prefix alone could.
    fn inner_dots(&self, length: usize) -> usize {
        (self.search.prefix().len().min(2) + length).saturating_sub(2)
    }

    /// The patterns of one length by the value of their feature, from the coefficients of their polynomial.
    pub fn by_value(&self, length: usize, coefficients: Vec<BigInt>) -> Vec<(u64, BigInt)> {
        let mut counts = coefficients;
        counts.truncate(self.degrees[length] + 1);
        if self.has_stops() {
            // Horner's scheme puts z − 1 for y. The power of z is the number of inner dots that are no turn.
            for done in 0..counts.len() {
                for degree in (done..counts.len() - 1).rev() {
                    counts[degree] = &counts[degree] - &counts[degree + 1];
                }
            }
            counts.reverse();
        }
        (self.of_prefix()..).zip(counts).collect()
    }
}

/// The blockers of the step to each dot, if that step can be legal.
fn blockers_from(search: &Search, from: usize) -> Vec<Option<u128>> {
    let mut blockers = vec![None; search.dots()];
    let rays = search.rays(from);
    for (nth, ray) in rays.iter().enumerate() {
        for place in (0..ray.len()).filter(|&place| rays.allows(nth, place)) {
            blockers[ray[place] as usize] = Some(u128::of_all(ray[..place].iter().map(|&dot| dot.into())));
        }
    }
    blockers
}
