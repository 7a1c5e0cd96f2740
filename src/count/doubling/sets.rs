//! Sets of dots as the bits of a word, and the rank of a set among those of its size.

use std::ops::BitOrAssign;

use bytemuck::Pod;
use num_traits::{AsPrimitive, PrimInt};

/// A word with a bit for each dot: `u64` or `u128`.
pub trait Set: PrimInt + Pod + BitOrAssign + AsPrimitive<u128> + Send + Sync {
    /// The word whose low 64 bits are this number's.
    fn from_signed(number: i64) -> Self;

    #[inline(always)]
    fn to_signed(self) -> i64 {
        self.as_() as i64
    }

    #[inline(always)]
    fn of(dot: usize) -> Self {
        Self::one() << dot
    }

    fn of_all(dots: impl IntoIterator<Item = usize>) -> Self {
        dots.into_iter().fold(Self::zero(), |set, dot| set | Self::of(dot))
    }

    #[inline(always)]
    fn has(self, dot: usize) -> bool {
        !(self & Self::of(dot)).is_zero()
    }

    #[inline(always)]
    fn size(self) -> usize {
        self.count_ones() as usize
    }

    /// The members, from the lowest.
    #[inline(always)]
    fn dots(self) -> Dots<Self> {
        Dots(self)
    }
}

impl Set for u64 {
    #[inline(always)]
    fn from_signed(number: i64) -> Self {
        number as Self
    }
}

impl Set for u128 {
    #[inline(always)]
    fn from_signed(number: i64) -> Self {
        number as Self
    }
}

pub struct Dots<S>(S);

impl<S: Set> Iterator for Dots<S> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0.is_zero() {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 = self.0 & (self.0 - S::one());
        Some(lowest)
    }
}

/// The most dots that a set can be taken from.
pub const MOST_DOTS: usize = u128::BITS as usize;
/// The most dots in a set that has a rank.
const MOST_RANKED: usize = 9;

/// Binomial coefficients, by the size of a set and then by the dots that it is taken from.
static BINOMIALS: [[u64; MOST_DOTS + 1]; MOST_RANKED + 1] = {
    let mut table = [[0; MOST_DOTS + 1]; MOST_RANKED + 1];
    table[0] = [1; MOST_DOTS + 1];
    let mut cell = 0;
    while cell < MOST_RANKED * MOST_DOTS {
        let (size, dots) = (1 + cell / MOST_DOTS, 1 + cell % MOST_DOTS);
        table[size][dots] = table[size][dots - 1] + table[size - 1][dots - 1];
        cell += 1;
    }
    table
};

/// How many sets of `size` there are among `dots` dots.
#[inline(always)]
pub fn binomial(dots: usize, size: usize) -> usize {
    BINOMIALS[size][dots] as usize
}

/// How many sets of the same size are smaller as numbers.
#[inline(always)]
pub fn rank<S: Set>(set: S) -> usize {
    let mut rank = 0;
    for (dot, binomials) in set.dots().zip(&BINOMIALS[1..]) {
        rank += binomials[dot];
    }
    rank as usize
}
