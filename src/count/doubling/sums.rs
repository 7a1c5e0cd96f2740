//! The patterns that have been counted so far.

use std::ops::{Index, IndexMut};

/// For each length from 0, the coefficients of a polynomial. They have signs until all terms are added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums(pub Vec<Vec<i128>>);

impl Sums {
    pub fn zero(max_length: usize, coefficients: usize) -> Self {
        Self(vec![vec![0; coefficients]; max_length + 1])
    }

    pub fn without_lengths_below(&self, length: usize) -> Self {
        let mut sums = self.clone();
        sums.0[..length].iter_mut().for_each(|coefficients| coefficients.fill(0));
        sums
    }

    pub fn add(&mut self, other: &Self) {
        for (sums, more) in self.0.iter_mut().zip(&other.0) {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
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
