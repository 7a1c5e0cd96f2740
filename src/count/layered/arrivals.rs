//! One step of the recurrence: from g(S, ·) to g(S+b, b) for every b.

use std::mem;

use super::layer::Value;
use crate::geometry::RayTable;
use crate::problem::Search;

/// The dots of a list, as indices.
pub fn dots(list: &[u16]) -> impl Iterator<Item = usize> {
    list.iter().map(|&dot| dot.into())
}

/// One thread's scratch space for one set S at a time. Each array has one more entry, for the
/// *nowhere* in which a [`RayTable`]'s rays end.
pub struct Arrivals<'a, T> {
    ray_tables: &'a [RayTable],
    pub visited: Vec<bool>,
    /// g(S+b, b), for the dots b in `targets`.
    pub values: Vec<T>,
    pub targets: Vec<u16>,
    is_target: Vec<bool>,
    steps: Vec<u16>,
}

impl<'a, T: Value> Arrivals<'a, T> {
    pub fn new(ray_tables: &'a [RayTable]) -> Self {
        let mut is_target = vec![false; ray_tables.len() + 1];
        // Nowhere counts as listed already, which keeps it out of the targets.
        is_target[ray_tables.len()] = true;
        let visited = vec![false; ray_tables.len() + 1];
        let values = vec![T::zero(); ray_tables.len() + 1];
        Self { ray_tables, visited, values, targets: vec![], is_target, steps: vec![] }
    }

    /// Works out the arrivals from a set. It skips the sources whose value is zero, as most are on a line.
    pub fn compute(&mut self, set: &[u16], values: &[T]) {
        self.compute_from(set, set.iter().zip(values).filter(|(_, value)| !value.is_zero()), |_, _, _| {});
    }

    /// Works out the arrivals from the given `sources` of a set. `notice` is called with each source, the
    /// nearest unvisited dots on its rays, and the visited dots. A target may have the value zero.
    pub fn compute_from<'v>(
        &mut self,
        set: &[u16],
        sources: impl Iterator<Item = (&'v u16, &'v T)>,
        mut notice: impl FnMut(usize, &[u16], &[bool]),
    ) where
        T: 'v,
    {
        for &dot in set {
            self.visited[dot as usize] = true;
        }
        let mut found = 0;
        for (&source, value) in sources {
            let ray_table = &self.ray_tables[source as usize];
            let steps = &*ray_table.nearest(set, &self.visited, &mut self.steps);
            if self.targets.len() < found + steps.len() {
                self.targets.resize(found + steps.len(), 0);
            }
            for &target in steps {
                // The target is written either way, and kept only if it is new. A branch could not be predicted.
                self.targets[found] = target;
                found += usize::from(!mem::replace(&mut self.is_target[target as usize], true));
                self.values[target as usize].add_wrapping(value);
            }
            for target in dots(ray_table.forbidden()).filter(|&dot| !self.visited[dot]) {
                self.values[target] -= value;
            }
            notice(source.into(), steps, &self.visited);
        }
        self.targets.truncate(found);
        self.values[self.ray_tables.len()].set_zero();
    }

    /// How many of the required dots the current set lacks.
    pub fn missing(&self, search: &Search) -> usize {
        search.required.iter().filter(|&&dot| !self.visited[dot]).count()
    }

    /// Makes the scratch space ready for the next set.
    pub fn clear(&mut self, set: &[u16]) {
        for &dot in set {
            self.visited[dot as usize] = false;
        }
        for target in self.targets.drain(..).map(usize::from) {
            self.is_target[target] = false;
            self.values[target].set_zero();
        }
    }
}
