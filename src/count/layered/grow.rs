//! Extends the sets of one layer by one dot, into the next.

use super::arrivals::{Arrivals, dots};
use super::layer::{NextLayer, Value};
use super::sender::Sender;
use super::tally::ByLastDot;
use crate::error::Result;
use crate::geometry::RayTable;
use crate::problem::Search;

/// One thread's state, to extend sets, and the patterns that it has seen end.
pub struct Grower<'a, T: Value> {
    search: &'a Search,
    arrivals: Arrivals<'a, T>,
    sender: Sender<'a, T>,
    /// The patterns that end in the sets seen so far.
    ended: ByLastDot<T>,
}

impl<'a, T: Value> Grower<'a, T> {
    pub fn new(search: &'a Search, ray_tables: &'a [RayTable], next: &'a NextLayer<T>) -> Self {
        Self {
            search,
            arrivals: Arrivals::new(ray_tables),
            sender: Sender::new(search, next),
            ended: ByLastDot::new(search),
        }
    }

    /// One step of the recurrence, for a set S whose `values` are g(S, a): sends g(S + b, b) to the next layer for each b.
    pub fn extend(&mut self, set: &[u16], values: &[T]) -> Result<()> {
        // This sums g(S, a) over the dots a that may step to b, for every b at once.
        self.arrivals.compute(set, values);
        if self.arrivals.missing(self.search) == 0 {
            self.ended.add_set(set, values);
        }
        self.sender.start_from(set);
        let allowed = self.search.at.get(&set.len());
        for target in dots(&self.arrivals.targets).filter(|&dot| allowed.is_none_or(|allowed| allowed[dot])) {
            if !self.arrivals.values[target].is_zero() {
                self.sender.send(target, self.arrivals.values[target].clone())?;
            }
        }
        self.arrivals.clear(set);
        Ok(())
    }

    /// Hands in what is left, and returns the patterns that ended in the sets that were extended.
    pub fn finish(self) -> Result<ByLastDot<T>> {
        self.sender.finish().map(|()| self.ended)
    }
}
