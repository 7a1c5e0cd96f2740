//! A problem as the engines see it: rays, symmetries, and where a pattern may start and end.
//!
//! The prefix and the excluded dots are gone, and the other dots are indexed anew. A length here
//! is the number of dots *after* the prefix.

use std::collections::BTreeMap;
use std::mem;

use itertools::Itertools;
use num_bigint::BigUint;

use super::segments::keeps;
use super::{By, Problem, Question, ValueSet};
use crate::error::Result;
use crate::geometry::{Permutation, RayTable, Rays, Rule, StepLimits, line, orbits, symmetries};
use crate::machine::map_tasks;
use crate::progress::Progress;
use By::{End, KnightMoves, Overlaps, Start};

#[derive(Clone, Debug)]
pub struct Search {
    /// It lacks the conditions that have become forbidden steps.
    pub question: Question,
    limits: StepLimits,
    pub forbids_knight_moves: bool,
    /// Whether it differs from what [`Search::new`] gives for the same question.
    pub is_reduced: bool,
    /// The features that must be measured.
    pub features: Vec<By>,
    /// The layout's index of each dot here.
    layout_dots: Vec<usize>,
    /// The index here of each of the layout's dots that remains.
    indices: Vec<Option<usize>>,
    in_prefix: Vec<bool>,

    /// Whether the prefix alone, which may be empty, meets all constraints.
    pub prefix_counts: bool,
    pub max_length: usize,
    pub starts: Vec<bool>,
    pub ends: Vec<bool>,
    /// The dots that are allowed at some positions here, from 0. The first position is in `starts`.
    pub at: BTreeMap<usize, Vec<bool>>,
    /// The dots that every pattern must visit.
    pub required: Vec<usize>,
    /// The group that preserves all of the above. The identity comes first.
    pub symmetries: Vec<Permutation>,
    /// The group that fills the rest of a table by dot. It is larger than `symmetries` only in a table by both
    /// start and end, where the patterns start on one dot of each orbit.
    pub table_symmetries: Vec<Permutation>,
    /// The problem's counts are this fraction of the search's.
    pub share_of_orbit: (usize, usize),
}

/// A flag for each dot, which says whether it is among `members`.
pub fn membership(dots: usize, members: &[usize]) -> Vec<bool> {
    let mut is_member = vec![false; dots];
    for &dot in members {
        is_member[dot] = true;
    }
    is_member
}

fn is_knight_move(problem: &Problem, from: usize, to: usize) -> bool {
    line::is_knight_move([&problem.layout().points()[from], &problem.layout().points()[to]])
}

/// The dots that are excluded, or lie off a drawing that every pattern has a part of.
fn unusable_dots(problem: &Problem) -> Vec<bool> {
    let mut unusable = membership(problem.dots(), &problem.constraints().exclude);
    let needs_a_step = !problem.segments().required.is_empty() || problem.constraints().include.len() > 1;
    if let Some(allowed) = problem.segments().allowed.as_ref().filter(|_| needs_a_step) {
        let on_drawing = membership(unusable.len(), &allowed.iter().flatten().copied().collect_vec());
        for (unusable, is_on_drawing) in unusable.iter_mut().zip(on_drawing) {
            *unusable |= !is_on_drawing;
        }
    }
    unusable
}

/// The number of dots in a set that has a flag for each dot.
pub fn count_members(is_member: &[bool]) -> usize {
    is_member.iter().filter(|&&is_member| is_member).count()
}

impl Search {
    /// The search that measures every feature, and starts on every dot. Older jobs were made for it.
    pub fn new(question: &Question) -> Self {
        let mut search = Self::forbidding(question, false, false);
        // A symmetry moves the first and the last dot together, so their orbits do not settle a table by both.
        if question.is_by(Start) && question.is_by(End) {
            search.drop_symmetries();
        }
        search
    }

    /// The search with least work. A condition of no overlaps or no knight moves only forbids steps, and a table by
    /// start and end needs one start of each orbit.
    pub fn reduced(question: &Question, with_symmetries: bool) -> Self {
        let mut constraints = question.problem.constraints().clone();
        let [no_overlaps, no_knight_moves] = [Overlaps, KnightMoves].map(|feature| {
            let is_zero = !question.is_by(feature)
                && constraints.conditions.get(&feature) == Some(&ValueSet::of_dots([0]));
            is_zero && constraints.conditions.remove(&feature).is_some()
        });
        let mut search = Self::forbidding(
            &question.about(question.problem.with_constraints(constraints)),
            no_overlaps,
            no_knight_moves,
        );
        if !with_symmetries {
            search.drop_symmetries();
        } else if question.is_by(Start) && question.is_by(End) && search.symmetries.len() > 1 {
            search.is_reduced = true;
            if search.prefix().is_empty() {
                for &dot in orbits(&search.symmetries).iter().flat_map(|orbit| &orbit[1..]) {
                    search.starts[dot] = false;
                }
                search.symmetries.truncate(1);
            }
        }
        search
    }

    fn drop_symmetries(&mut self) {
        self.symmetries.truncate(1);
        self.table_symmetries.truncate(1);
    }

    fn forbidding(question: &Question, no_overlaps: bool, forbids_knight_moves: bool) -> Self {
        let problem = &question.problem;
        let features = question.features();
        let limits = StepLimits { max_step: problem.constraints().max_step, no_overlaps };
        let is_forbidden = |step: &[usize]| {
            no_overlaps && problem.layout().dots_between(step[0], step[1]) > 0
                || forbids_knight_moves && is_knight_move(problem, step[0], step[1])
        };
        let constraints = problem.constraints();
        let all = problem.dots();
        let prefix = &constraints.prefix;
        let in_prefix = membership(all, prefix);
        let segments = &constraints.segments;
        let excluded = unusable_dots(problem);
        let needed = problem.needed_dots();
        let included = membership(all, &needed);
        let possible = problem.forbidden_dot(prefix).is_none()
            && !prefix.windows(2).any(is_forbidden)
            && prefix.len() <= problem.max_length()
            && !needed.iter().any(|&dot| excluded[dot])
            && problem.can_draw_all();
        let allowed =
            |set: &Option<Vec<usize>>| set.as_ref().map_or(vec![true; all], |set| membership(all, set));
        let mut starts = match prefix.last() {
            Some(&last) => {
                let rays = problem.layout().rays(problem.rule(), limits, last);
                let may_step = segments.steps_from(problem.layout(), last);
                let steps =
                    rays.steps(&in_prefix).filter(|&dot| !is_forbidden(&[last, dot]) && may_step(dot));
                membership(all, &Vec::from_iter(steps))
            }
            None => allowed(&constraints.start),
        };
        for (dot, is_start) in starts.iter_mut().enumerate() {
            *is_start &= constraints.allows_at(prefix.len(), dot);
        }
        let ends = allowed(&constraints.end);

        let mut layout_dots = (0..all).filter(|&dot| !in_prefix[dot] && !excluded[dot]).collect_vec();
        let none_of = |allowed: &[bool]| !layout_dots.iter().any(|&dot| allowed[dot]);
        let min_dots = needed.len();
        if !possible || none_of(&starts) || none_of(&ends) || min_dots > problem.max_length() {
            layout_dots.clear();
        }
        let mut indices = vec![None; all];
        for (index, &dot) in layout_dots.iter().enumerate() {
            indices[dot] = Some(index);
        }

        let mut max_length = problem.longest_needed().saturating_sub(prefix.len()).min(layout_dots.len());
        let mut at = BTreeMap::new();
        for (position, dots) in constraints
            .at
            .range(prefix.len() + 1..)
            .take_while(|&(&position, _)| position < problem.max_length())
        {
            let position = position - prefix.len();
            let allowed = dots.dots().filter_map(|dot| indices[dot]).collect_vec();
            if allowed.is_empty() {
                max_length = max_length.min(position);
            } else if position < max_length && allowed.len() < layout_dots.len() {
                at.insert(position, membership(layout_dots.len(), &allowed));
            }
        }

        let role =
            |dot: usize| (in_prefix[dot], indices[dot].map(|_| (starts[dot], ends[dot], included[dot])));
        let undrawn =
            &segments.required - &problem.drawn_by(if segments.required.is_empty() { &[] } else { prefix });
        // A feature depends on the order of the prefix, so a symmetry must then fix each of its dots.
        let keeps_roles = |symmetry: &Permutation| {
            (0..all).all(|dot| role(dot) == role(symmetry[dot].into()))
                && segments.are_kept_by(symmetry)
                && keeps(symmetry, &undrawn)
                && (features.is_empty() || prefix.iter().all(|&dot| symmetry[dot] as usize == dot))
        };
        let reindex = |symmetry: Permutation| -> Permutation {
            let images = layout_dots.iter().filter_map(|&dot| indices[symmetry[dot] as usize]);
            images.map(|index| index as u16).collect()
        };
        let mut group =
            symmetries(problem.layout()).into_iter().filter(keeps_roles).map(reindex).collect_vec();
        group.retain(|symmetry| {
            at.values().all(|allowed| {
                symmetry.iter().zip(allowed).all(|(&image, &is)| allowed[image as usize] == is)
            })
        });
        group.sort_unstable();
        group.dedup();

        Self {
            question: question.clone(),
            limits,
            forbids_knight_moves,
            is_reduced: no_overlaps || forbids_knight_moves,
            features,
            prefix_counts: possible && problem.unfinished(prefix).is_none(),
            max_length,
            at,

            starts: layout_dots.iter().map(|&dot| starts[dot]).collect(),
            ends: layout_dots.iter().map(|&dot| ends[dot]).collect(),
            required: needed.iter().filter_map(|&dot| indices[dot]).collect(),
            table_symmetries: group.clone(),
            symmetries: group,
            share_of_orbit: (1, 1),
            layout_dots,
            indices,
            in_prefix,
        }
    }

    /// If the patterns must start, or end, within part of one orbit: the search for the whole orbit,
    /// which has more symmetries. Each dot of an orbit has an equal share of its count. A table by
    /// dot has no such search, because the orbit's other dots would fill other cells.
    pub fn of_whole_orbit(&self) -> Option<Self> {
        if self.max_length == 0 || self.question.axes().any(By::is_dot) {
            return None;
        }
        let widened = |axis: By| {
            let mut constraints = self.problem().constraints().clone();
            match axis {
                Start if self.prefix().is_empty() => constraints.start.take()?,
                End => constraints.end.take()?,
                _ => return None,
            };
            let symmetries = Self::forbidding(
                &self.question.about(self.problem().with_constraints(constraints)),
                self.limits.no_overlaps,
                self.forbids_knight_moves,
            )
            .symmetries;
            let mut search = Self { symmetries, ..self.clone() };
            let allowed = if axis == Start { &mut search.starts } else { &mut search.ends };
            let own = (0..self.dots()).filter(|&dot| allowed[dot]).collect_vec();
            let orbit = orbits(&search.symmetries)
                .into_iter()
                .find(|orbit| own.iter().all(|dot| orbit.contains(dot)))?;
            *allowed = membership(self.dots(), &orbit);
            Some(Self { share_of_orbit: (own.len(), orbit.len()), ..search })
        };
        let widenings = [Start, End].into_iter().filter_map(widened);
        let gains = |search: &Self| search.symmetries.len() > self.symmetries.len();
        widenings.filter(gains).max_by_key(|search| search.symmetries.len())
    }

    /// The dots that patterns may start on, in the groups that are counted apart. A table by start has
    /// a group for each orbit, which keeps every symmetry. Any other question has just one.
    pub fn start_groups(&self) -> Vec<Vec<usize>> {
        // After a prefix, all patterns start on the same dot.
        self.groups(&self.starts, self.question.is_by(Start) && self.prefix().is_empty())
    }

    /// The dots that patterns may end on, grouped like [`Search::start_groups`].
    pub fn end_groups(&self) -> Vec<Vec<usize>> {
        self.groups(&self.ends, self.question.is_by(End))
    }

    fn groups(&self, allowed: &[bool], by_orbit: bool) -> Vec<Vec<usize>> {
        if by_orbit && self.max_length > 0 {
            orbits(&self.symmetries).into_iter().filter(|orbit| allowed[orbit[0]]).collect()
        } else {
            vec![(0..self.dots()).filter(|&dot| allowed[dot]).collect()]
        }
    }

    /// Whether patterns must draw some segments.
    pub fn requires_segments(&self) -> bool {
        !self.problem().segments().required.is_empty()
    }

    pub fn allows(&self, position: usize, dot: usize) -> bool {
        self.at.get(&position).is_none_or(|allowed| allowed[dot])
    }

    /// Whether a pattern may stop on `last`, given which dots it has visited.
    pub fn may_end(&self, last: usize, is_visited: impl Fn(usize) -> bool) -> bool {
        self.ends[last] && self.required.iter().all(|&dot| dot == last || is_visited(dot))
    }

    pub fn prefix(&self) -> &[usize] {
        &self.problem().constraints().prefix
    }

    /// Whether the prefix alone is one of the patterns of the lengths that are asked for.
    pub fn prefix_is_asked_for(&self) -> bool {
        self.prefix_counts && self.problem().lengths().contains(&self.prefix().len())
    }

    pub fn layout_dot(&self, dot: usize) -> usize {
        self.layout_dots[dot]
    }

    /// The image of a dot of the layout under one of the symmetries. They leave the prefix as it is.
    pub fn image(&self, symmetry: &Permutation, layout_dot: usize) -> usize {
        self.indices[layout_dot].map_or(layout_dot, |dot| self.layout_dots[symmetry[dot] as usize])
    }

    pub fn problem(&self) -> &Problem {
        &self.question.problem
    }

    pub fn dots(&self) -> usize {
        self.layout_dots.len()
    }

    /// The dots that a pattern may start on, ascending.
    pub fn start_dots(&self) -> impl Iterator<Item = usize> + Clone {
        self.starts.iter().positions(|&may_start| may_start)
    }

    /// The rays from one dot, computed on demand in O(n log n) at most. Steps are symmetric: a→b and b→a
    /// have the same blockers.
    pub fn rays(&self, from: usize) -> Rays {
        let problem = self.problem();
        let from = self.layout_dots[from];
        let mut rays = problem.layout().rays(problem.rule(), self.limits, from);
        if self.dots() < self.indices.len() || problem.segments().forbids_any() {
            let may_step = problem.segments().steps_from(problem.layout(), from);
            let is_in_reach =
                |&dot: &usize| (self.in_prefix[dot] || self.indices[dot].is_some()) && may_step(dot);
            for ray in mem::take(&mut rays).iter() {
                let in_reach = ray.iter().map(|&dot| dot as usize).take_while(is_in_reach);
                rays.push(in_reach.filter_map(|dot| self.indices[dot]));
            }
        }
        // A knight move passes over nothing, so it goes to the first dot of a ray.
        if self.forbids_knight_moves {
            rays.without(|dot| is_knight_move(problem, from, self.layout_dots[dot]))
        } else {
            rays
        }
    }

    pub fn ray_table(&self, from: usize) -> RayTable {
        RayTable::new(&self.rays(from), self.dots())
    }

    /// The straight lines that leave a dot of the layout, whatever the rule allows on them.
    pub fn lines(&self, layout_dot: usize) -> RayTable {
        let mut lines = Rays::default();
        for line in self.problem().layout().rays(Rule::Gcd, StepLimits::default(), layout_dot).iter() {
            lines.push(line.iter().filter_map(|&dot| self.indices[dot as usize]));
        }
        RayTable::new(&lines, self.dots())
    }

    /// The ray table of every dot, which takes seconds on the largest grids.
    pub fn ray_tables(&self, threads: usize, progress: &dyn Progress) -> Result<Vec<RayTable>> {
        map_tasks(threads, self.dots(), progress, |dot| Ok(self.ray_table(dot)))
    }

    /// A proven bound on the count of every length, if no dot has more than `max_rays` rays.
    pub fn bound(&self, max_rays: usize) -> BigUint {
        let starts = count_members(&self.starts);
        let choices = (1..self.max_length).map(|visited| max_rays.min(self.dots() - visited).max(1));
        choices.fold(BigUint::from(starts.max(1)), |bound, choices| bound * choices)
    }

    /// Turns a value for each length here into one for each of the problem's lengths, from 0.
    /// The value for length 0 is replaced by `one` or by zero, as the prefix counts or not. A length that
    /// a condition rules out gets zero.
    pub fn by_problem_length<T: Clone + Default>(&self, mut values: Vec<T>, one: T) -> Vec<T> {
        values.resize(self.max_length + 1, T::default());
        values[0] = if self.prefix_counts { one } else { T::default() };
        let mut shifted = vec![T::default(); self.problem().constraints().prefix.len()];
        shifted.append(&mut values);
        shifted.resize(self.problem().max_length() + 1, T::default());
        self.problem().clear_other_lengths(&mut shifted);
        shifted
    }

    /// The problem's pattern that continues the prefix with these dots.
    pub fn pattern(&self, continuation: &[usize]) -> Vec<usize> {
        let rest = continuation.iter().map(|&dot| self.layout_dots[dot]);
        self.problem().constraints().prefix.iter().copied().chain(rest).collect()
    }
}
