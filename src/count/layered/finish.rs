//! Counts up to three lengths beyond the last layer, without storing them.
//!
//! Let e(c) be the number of last steps from the dot c, given the visited set S. It differs from the
//! number on an empty grid only through the dots of S that c could step to. Each of those hands c's
//! ray on to the dot behind it, or closes the ray. So a pattern that arrives at b can go one dot
//! further in e(b) ways. To go two dots further, it has the sum of e(c) over its steps to a dot c,
//! where b now counts as visited too.

use num_bigint::BigUint;

use super::arrivals::{Arrivals, dots};
use super::layer::{SHORTCUT, Value};
use crate::error::Result;
use crate::geometry::RayTable;
use crate::problem::Search;

/// The tables from which e(c) is put together. Each row ends with a zero for *nowhere*.
pub struct LastSteps {
    /// e(c) while nothing is visited.
    at_first: Vec<i32>,
    /// For each dot s, how e(c) changes once c's ray has passed s.
    changes: Vec<Vec<i8>>,
}

impl LastSteps {
    pub fn new(search: &Search, ray_tables: &[RayTable]) -> Self {
        let dots = search.dots();
        let is_end = |dot: usize| i8::from(search.ends.get(dot) == Some(&true));
        let mut openings = Self { at_first: vec![0; dots + 1], changes: vec![vec![0; dots + 1]; dots] };
        for (from, ray_table) in ray_tables.iter().enumerate() {
            openings.at_first[from] =
                ray_table.firsts().iter().map(|&dot| i32::from(is_end(dot.into()))).sum();
            for passed in (0..dots).filter(|&dot| ray_table.is_on_a_ray(dot)) {
                openings.changes[passed][from] =
                    is_end(ray_table.after(passed)) - is_end(passed) * i8::from(!ray_table.forbids(passed));
            }
        }
        openings
    }
}

/// One thread's state, to count the last layer and the lengths after it.
pub struct Finisher<'a, T: Value> {
    search: &'a Search,
    ray_tables: &'a [RayTable],
    openings: &'a LastSteps,
    /// How many lengths lie beyond the layer.
    beyond: usize,
    arrivals: Arrivals<'a, T>,
    /// e(c) for the current set.
    last_steps: Vec<i32>,
    /// For each b, how e changes for the dots that see the current set through b, once b is visited.
    through: Vec<i32>,
    steps: Vec<u16>,
    totals: [T::Total; SHORTCUT + 1],
}

impl<'a, T: Value> Finisher<'a, T> {
    pub fn new(
        search: &'a Search,
        ray_tables: &'a [RayTable],
        openings: &'a LastSteps,
        beyond: usize,
    ) -> Self {
        let last_steps = openings.at_first.clone();
        let through = vec![0; search.dots() + 1];
        Self {
            search,
            ray_tables,
            openings,
            beyond,
            arrivals: Arrivals::new(ray_tables),
            last_steps,
            through,
            steps: vec![],
            totals: Default::default(),
        }
    }

    /// The counts of the layer's length and of those beyond it.
    pub fn counts(self) -> Vec<BigUint> {
        self.totals.into_iter().take(self.beyond + 1).map(Into::into).collect()
    }

    pub fn finish(&mut self, set: &[u16], values: &[T]) -> Result<()> {
        let Self { search, ray_tables, openings, beyond, arrivals, last_steps, through, steps, totals } =
            self;
        arrivals.compute_from(set, set.iter().zip(values), |source, steps, visited| {
            let ray_table = &ray_tables[source];
            let changes = &openings.changes[source][..];
            for target in dots(steps) {
                last_steps[target] += i32::from(changes[target]);
                let behind = ray_table.unvisited_from(ray_table.after(target), visited);
                if !search.forbids_knight_moves
                    || target < ray_tables.len() && !ray_tables[target].forbids(behind)
                {
                    through[target] += i32::from(changes[behind]);
                }
            }
        });
        let missing = arrivals.missing(search);
        for (dot, value) in dots(set).zip(values) {
            value.add_times((search.ends[dot] && missing == 0).into(), &mut totals[0]);
        }
        let can_finish = *beyond >= missing.max(1);
        for target in dots(if can_finish { &arrivals.targets } else { &[] }) {
            let mut ways = [0; SHORTCUT];
            if arrivals.values[target].is_zero() {
                continue;
            } else if missing > 0 {
                let mut found =
                    |room: usize, dot: usize| ways[*beyond - 1 - room] += u64::from(search.ends[dot]);
                walk(search, ray_tables, &mut arrivals.visited, target, *beyond - 1, &mut found);
            } else {
                ways = [search.ends[target].into(), last_steps[target] as u64, 0];
                if *beyond == SHORTCUT {
                    let next_dots = ray_tables[target].steps(set, &arrivals.visited, steps);
                    let sum = sum_of_last_steps(next_dots, last_steps, &openings.changes[target]);
                    ways[2] = (sum + through[target]) as u64;
                }
            }
            for (total, ways) in totals[1..].iter_mut().zip(ways) {
                arrivals.values[target].add_times(ways, total);
            }
        }
        for target in dots(&arrivals.targets) {
            (last_steps[target], through[target]) = (openings.at_first[target], 0);
        }
        arrivals.clear(set);
        Ok(())
    }
}

/// The sum of e(c) over some `dots`, where e(c) is `last_steps[c] + changes[c]`.
///
/// Short patterns on large grids spend most of their time here. With slices of one length and four dots
/// at a time, the loop has less than half the branches.
fn sum_of_last_steps(dots: &[u16], last_steps: &[i32], changes: &[i8]) -> i32 {
    let changes = &changes[..last_steps.len()];
    let e = |dot: u16| last_steps[dot as usize] + i32::from(changes[dot as usize]);
    let (fours, rest) = dots.as_chunks();
    let of_fours: i32 = fours.iter().map(|&[a, b, c, d]| e(a) + e(b) + e(c) + e(d)).sum();
    of_fours + rest.iter().map(|&dot| e(dot)).sum::<i32>()
}

/// Finishes the patterns of a set that still lacks required dots: it steps to `dot`, and from there up to
/// `room` dots further. `found` is called for each pattern that has all required dots, with the room that
/// it leaves and its last dot. The missing dots take up some steps, so this is as quick as the shortcut.
pub fn walk(
    search: &Search,
    ray_tables: &[RayTable],
    visited: &mut [bool],
    dot: usize,
    room: usize,
    found: &mut impl FnMut(usize, usize),
) {
    if !search.allows(search.max_length - 1 - room, dot) {
        return;
    }
    visited[dot] = true;
    let missing = search.required.iter().filter(|&&dot| !visited[dot]).count();
    if missing == 0 {
        found(room, dot);
    }
    if missing < room {
        for ray in 0..ray_tables[dot].rays() {
            let next = ray_tables[dot].step_along(ray, visited);
            if next < search.dots() {
                walk(search, ray_tables, visited, next, room - 1, found);
            }
        }
    } else if missing == room && room > 0 {
        for &next in &search.required {
            if ray_tables[dot].allows(next, visited) {
                walk(search, ray_tables, visited, next, room - 1, found);
            }
        }
    }
    visited[dot] = false;
}
