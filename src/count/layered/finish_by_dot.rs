//! The shortcut of [`finish`](super::finish), turned round so that it tells the last dots apart.
//! That also lets it restrict the dots at the last positions.
//!
//! A pattern that is one dot short of the longest, and ends on c, could go on to the first dot of
//! each of c's rays. That is added once, at the end. Each visited dot s that c's ray passes then
//! hands that pattern on from s to the dot behind it.

use std::{array, mem};

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;

use super::arrivals::{Arrivals, dots};
use super::finish::walk;
use super::layer::{SHORTCUT, Value, last_layer};
use super::tally::ByLastDot;
use crate::error::Result;
use crate::geometry::RayTable;
use crate::problem::Search;

/// For each dot s and each dot c, the dot behind s on c's ray. The ray tables hold the same by c, but the shortcut
/// asks about one s for many c, and would miss the cache in each of their ray tables.
pub struct Behind(Vec<Vec<u16>>);

impl Behind {
    /// Only a shortcut of the full three lengths reads the table, so it is empty for a shorter one.
    pub fn new(search: &Search, ray_tables: &[RayTable]) -> Self {
        let rows = if search.max_length == last_layer(search) + SHORTCUT { ray_tables.len() } else { 0 };
        Self(
            (0..rows)
                .map(|passed| ray_tables.iter().map(|ray_table| ray_table.after(passed) as u16).collect())
                .collect(),
        )
    }

    fn seen_from(&self, from: usize, passed: usize) -> usize {
        self.0[passed][from].into()
    }
}

pub struct DotFinisher<'a, T: Value> {
    search: &'a Search,
    ray_tables: &'a [RayTable],
    behind: &'a Behind,
    /// How many lengths lie beyond the layer.
    beyond: usize,
    arrivals: Arrivals<'a, T>,
    /// The patterns by their last dot, for the layer's length and each beyond it.
    ended: [ByLastDot<T>; SHORTCUT + 1],
    /// The patterns two dots beyond the current set, and the dots that they end on.
    second: ByLastDot<T>,
    second_dots: Vec<usize>,
    /// The sum of `second` over all sets so far.
    all_second: ByLastDot<T>,
    /// By dot, the longest patterns that were credited to it although it was visited. They are subtracted at the end.
    handed_on: ByLastDot<T>,
    steps: Vec<u16>,
}

impl<'a, T: Value> DotFinisher<'a, T> {
    pub fn new(search: &'a Search, ray_tables: &'a [RayTable], behind: &'a Behind, beyond: usize) -> Self {
        let tally = || ByLastDot::new(search);
        Self {
            search,
            ray_tables,
            behind,
            beyond,
            arrivals: Arrivals::new(ray_tables),
            ended: array::from_fn(|_| tally()),
            second: tally(),
            second_dots: vec![],
            all_second: tally(),
            handed_on: tally(),
            steps: vec![],
        }
    }

    /// For the layer's length and each beyond it, the patterns that end in each of `ends`.
    pub fn counts(mut self, ends: &[Vec<usize>]) -> Vec<Vec<BigUint>> {
        for (dot, (ray_table, patterns)) in self.ray_tables.iter().zip(&self.all_second.0).enumerate() {
            self.ended[2].0[dot] += patterns;
            if self.beyond == SHORTCUT && !patterns.is_zero() {
                for first in dots(ray_table.firsts()) {
                    self.ended[SHORTCUT].0[first] += patterns;
                }
            }
        }
        let mut counts = self.ended[..SHORTCUT].iter().map(|ended| ended.sums(ends)).collect_vec();
        let allowed = |dots: &Vec<usize>| {
            dots.iter().copied().filter(|&dot| self.search.allows(self.search.max_length - 1, dot)).collect()
        };
        let last_ends: Vec<Vec<usize>> = ends.iter().map(allowed).collect();
        let longest = self.ended[SHORTCUT].sums(&last_ends).into_iter().zip(self.handed_on.sums(&last_ends));
        counts.push(longest.map(|(count, lost)| count - lost).collect());
        counts.truncate(self.beyond + 1);
        counts
    }

    pub fn finish(&mut self, set: &[u16], values: &[T]) -> Result<()> {
        self.arrivals.compute(set, values);
        match self.arrivals.missing(self.search) {
            0 => {
                self.ended[0].add_set(set, values);
                self.shortcut(set);
            }
            missing if missing <= self.beyond => {
                let Arrivals { targets, values, visited, .. } = &mut self.arrivals;
                for target in dots(targets) {
                    let mut found =
                        |room: usize, dot| self.ended[self.beyond - room].add(dot, &values[target]);
                    walk(self.search, self.ray_tables, visited, target, self.beyond - 1, &mut found);
                }
            }
            _ => {}
        }
        self.arrivals.clear(set);
        Ok(())
    }

    fn shortcut(&mut self, set: &[u16]) {
        let Self {
            search,
            ray_tables,
            behind,
            beyond,
            arrivals,
            ended,
            second,
            second_dots,
            handed_on,
            steps,
            ..
        } = self;
        let Arrivals { targets, values, visited, .. } = arrivals;
        let is_dot = |dot: &usize| *dot < ray_tables.len();
        let [at_first, at_second] = [0, 1].map(|more| search.at.get(&(set.len() + more)));
        let may_be_first = |dot: &usize| at_first.is_none_or(|allowed| allowed[*dot]);
        let may_be_second = |dot: &usize| is_dot(dot) && at_second.is_none_or(|allowed| allowed[*dot]);
        for first in dots(targets).filter(|dot| *beyond >= 1 && may_be_first(dot) && !values[*dot].is_zero())
        {
            let value = &values[first];
            ended[1].add(first, value);
            if *beyond == 1 {
                continue;
            }
            let mut ways = 0;
            for dot in dots(ray_tables[first].steps(set, visited, steps)).filter(may_be_second) {
                if second.0[dot].is_zero() {
                    second_dots.push(dot);
                }
                second.add(dot, value);
                if *beyond == SHORTCUT {
                    ended[SHORTCUT].add(behind.seen_from(dot, first), value);
                    ways += 1;
                }
            }
            value.add_times(ways, &mut handed_on.0[first]);
        }
        for passed in dots(if *beyond == SHORTCUT { set } else { &[] }) {
            let ray_table = &ray_tables[passed];
            for seen in dots(ray_table.nearest(set, visited, steps)).filter(is_dot) {
                if !ray_table.forbids(seen) {
                    handed_on.0[passed] += &second.0[seen];
                }
                ended[SHORTCUT].0[behind.seen_from(seen, passed)] += &second.0[seen];
                // The dot behind `seen` sees `passed` too, in the patterns that step to it from `seen`.
                let hidden = ray_table.unvisited_from(ray_table.after(seen), visited);
                if may_be_first(&seen)
                    && may_be_second(&hidden)
                    && !(search.forbids_knight_moves && ray_tables[seen].forbids(hidden))
                {
                    handed_on.add(passed, &values[seen]);
                    ended[SHORTCUT].add(behind.seen_from(hidden, passed), &values[seen]);
                }
            }
        }
        for dot in second_dots.drain(..) {
            self.all_second.0[dot] += &mem::take(&mut second.0[dot]);
        }
    }
}
