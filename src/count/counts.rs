//! The answer to a problem, and how it was obtained.

use num_bigint::BigUint;

use super::Engine;
use super::sweep::Recipe;

/// Exact counts by length.
#[derive(Clone, Debug)]
pub struct Counts {
    /// From length 0, whatever the minimum is.
    from_zero: Vec<BigUint>,
    min_length: usize,
    pub(crate) provenance: Provenance,
}

#[derive(Clone, Debug)]
pub struct Provenance {
    pub engine: Engine,
    pub recipe: Option<Recipe>,
    pub spare_modulus: bool,
    pub seconds: f64,
}

impl Counts {
    pub(crate) fn new(from_zero: Vec<BigUint>, min_length: usize, provenance: Provenance) -> Self {
        Self { from_zero, min_length, provenance }
    }

    /// Each length that was asked for, ascending, with its count.
    pub fn by_length(&self) -> impl Iterator<Item = (usize, &BigUint)> {
        self.from_zero.iter().enumerate().skip(self.min_length)
    }

    /// The sum over the lengths that were asked for.
    pub fn total(&self) -> BigUint {
        self.by_length().map(|(_, count)| count).sum()
    }

    pub(crate) fn all_lengths(&self) -> &[BigUint] {
        &self.from_zero
    }
}
