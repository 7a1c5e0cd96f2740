//! Counts the two lengths beyond the last layer, without storing them.
//!
//! A pattern that visits S and steps to b can go on in as many ways as b has open rays. That
//! differs from the number for an empty S only through the dots of S that b could step to, which
//! are those that can step to b: each hands its ray on to the next dot, or closes it.

use num_bigint::BigUint;

use super::layer::Value;
use crate::geometry::Rays;
use crate::problem::Search;

/// Adds the patterns of one set that end on an allowed dot.
pub fn tally_ends<T: Value>(search: &Search, set: &[u16], values: &[T], total: &mut T::Total) {
    for (&dot, value) in set.iter().zip(values) {
        value.add_times(search.ends[usize::from(dot)].into(), total);
    }
}

/// How many last steps there are from each dot.
pub struct Openings {
    /// With nothing visited.
    at_first: Vec<i32>,
    /// At s·n + b: how that changes for b once its ray has passed the visited dot s.
    changes: Vec<i8>,
}

impl Openings {
    pub fn new(search: &Search, rays: &[Rays]) -> Self {
        let dots = search.dots();
        let is_end = |dot: Option<&u16>| i8::from(dot.is_some_and(|&dot| search.ends[usize::from(dot)]));
        let mut openings = Self { at_first: vec![0; dots], changes: vec![0; dots * dots] };
        for (from, rays) in rays.iter().enumerate() {
            for ray in rays.iter() {
                openings.at_first[from] += i32::from(is_end(ray.first()));
                for (nth, &passed) in ray.iter().enumerate() {
                    openings.changes[usize::from(passed) * dots + from] =
                        is_end(ray.get(nth + 1)) - is_end(Some(&passed));
                }
            }
        }
        openings
    }
}

/// One thread's means to count the last layer and the two lengths after it.
pub struct Finisher<'a, T: Value> {
    search: &'a Search,
    rays: &'a [Rays],
    openings: &'a Openings,
    visited: Vec<bool>,
    /// The last steps from each dot, given the current set.
    last_steps: Vec<i32>,
    /// The legal steps from each dot of the current set in turn, and where each dot's steps end.
    steps: Vec<u16>,
    step_ends: Vec<usize>,
    totals: [T::Total; 3],
}

impl<'a, T: Value> Finisher<'a, T> {
    pub fn new(search: &'a Search, rays: &'a [Rays], openings: &'a Openings) -> Self {
        let (steps, step_ends, totals) = Default::default();
        let (visited, last_steps) = (vec![false; search.dots()], openings.at_first.clone());
        Self { search, rays, openings, visited, last_steps, steps, step_ends, totals }
    }

    pub fn counts(self) -> [BigUint; 3] {
        self.totals.map(Into::into)
    }

    pub fn finish(&mut self, set: &[u16], values: &[T]) {
        set.iter().for_each(|&dot| self.visited[usize::from(dot)] = true);
        let search = self.search;
        let mut missing = search.required.iter().copied().filter(|&dot| !self.visited[dot]);
        match (missing.next(), missing.next(), missing.next()) {
            (None, ..) => self.finish_freely(set, values),
            (Some(first), second, None) => self.finish_through(first, second, set, values),
            _ => {}
        }
        set.iter().for_each(|&dot| self.visited[usize::from(dot)] = false);
    }

    fn finish_freely(&mut self, set: &[u16], values: &[T]) {
        let Self { search, rays, openings, visited, last_steps, steps, step_ends, totals } = self;
        tally_ends(search, set, values, &mut totals[0]);
        step_ends.clear();
        let mut found = 0;
        for source in set.iter().map(|&dot| usize::from(dot)) {
            let changes = &openings.changes[source * visited.len()..][..visited.len()];
            steps.resize(steps.len().max(found + rays[source].count()), 0);
            for target in rays[source].steps(visited) {
                last_steps[target] += i32::from(changes[target]);
                steps[found] = target as u16;
                found += 1;
            }
            step_ends.push(found);
        }
        let mut start = 0;
        for (value, &end) in values.iter().zip(step_ends.iter()) {
            let (mut one_more, mut two_more) = (0, 0);
            for target in steps[start..end].iter().map(|&dot| usize::from(dot)) {
                one_more += u64::from(search.ends[target]);
                two_more += last_steps[target] as u64;
            }
            value.add_times(one_more, &mut totals[1]);
            value.add_times(two_more, &mut totals[2]);
            start = end;
        }
        if found > visited.len() {
            last_steps.copy_from_slice(&openings.at_first);
        } else {
            steps[..found]
                .iter()
                .for_each(|&dot| last_steps[usize::from(dot)] = openings.at_first[usize::from(dot)]);
        }
    }

    /// The same for a set that still lacks one or two required dots.
    fn finish_through(&mut self, first: usize, second: Option<usize>, set: &[u16], values: &[T]) {
        let Self { search, rays, visited, totals, .. } = self;
        // Steps are symmetric, so the steps from a missing dot are also the steps to it.
        let mut last_steps = vec![0_u16; visited.len()];
        for (missing, other) in [(Some(first), second), (second, Some(first))] {
            let Some(missing) = missing else { continue };
            for neighbour in
                rays[missing].steps(visited).filter(|&dot| other.is_none_or(|other| other == dot))
            {
                last_steps[neighbour] += u16::from(search.ends[missing]);
                last_steps[missing] += u16::from(second.is_none() && search.ends[neighbour]);
            }
        }
        for (&source, value) in set.iter().zip(values) {
            let (mut one_more, mut two_more) = (0, 0);
            for target in rays[usize::from(source)].steps(visited) {
                one_more += u64::from(second.is_none() && target == first && search.ends[target]);
                two_more += u64::from(last_steps[target]);
            }
            value.add_times(one_more, &mut totals[1]);
            value.add_times(two_more, &mut totals[2]);
        }
    }
}
