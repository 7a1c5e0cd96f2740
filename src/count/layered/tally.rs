//! The patterns of one length, by the dot that they end on.

use num_bigint::BigUint;

use super::layer::Value;
use crate::problem::Search;

/// A count for each dot, and one for *nowhere*. Symmetric sets are added up under one image, so only
/// the sum over a whole orbit means anything.
pub struct ByLastDot<T: Value>(pub Vec<T::Total>);

impl<T: Value> ByLastDot<T> {
    pub fn new(search: &Search) -> Self {
        Self(vec![T::Total::default(); search.dots() + 1])
    }

    pub fn add(&mut self, dot: usize, value: &T) {
        value.add_times(1, &mut self.0[dot]);
    }

    /// Adds the values of a set.
    pub fn add_set(&mut self, set: &[u16], values: &[T]) {
        for (&dot, value) in set.iter().zip(values).filter(|(_, value)| !value.is_zero()) {
            self.add(dot.into(), value);
        }
    }

    /// The sum over each of `ends`.
    pub fn sums(&self, ends: &[Vec<usize>]) -> Vec<BigUint> {
        ends.iter().map(|dots| dots.iter().map(|&dot| self.0[dot].clone().into()).sum()).collect()
    }
}
