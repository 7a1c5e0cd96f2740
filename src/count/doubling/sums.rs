//! The patterns that have been counted so far.

use std::ops::{Index, IndexMut};

/// For each length from 0, the coefficients of a polynomial. They have signs until all terms are added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums(pub Vec<Vec<i128>>);

impl Sums {
    pub fn zero(max_length: usize, coefficients: usize) -> Self {
        Self(vec![vec![0; coefficients]; max_length + 1])
    }

    pub fn add(&mut self, other: &Self) {
        for (sum, more) in self.0.iter_mut().flatten().zip(other.0.iter().flatten()) {
            *sum += more;
        }
    }
}

impl Index<usize> for Sums {
    type Output = [i128];

    fn index(&self, length: usize) -> &[i128] {
        &self.0[length]
    }
}

impl IndexMut<usize> for Sums {
    fn index_mut(&mut self, length: usize) -> &mut [i128] {
        &mut self.0[length]
    }
}
