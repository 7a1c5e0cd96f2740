//! Sets of dots as the bits of a word, and the rank of a set among those of its size.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::{iter, mem};

use bytemuck::{Pod, Zeroable};

/// A word with a bit for each dot: `u64`, `u128` or [`U256`]. Sets are ordered as numbers.
pub trait Set:
    Pod
    + Ord
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const EMPTY: Self;
    const MAX_DOTS: usize = 8 * size_of::<Self>();
    /// A small count for each dot that the word has room for.
    type ByDot: Pod + Sync + AsRef<[u16]> + AsMut<[u16]>;

    fn of(dot: usize) -> Self;
    /// The dots below `dot`.
    fn below(dot: usize) -> Self;
    fn size(self) -> usize;
    /// Removes the lowest member, which there must be, and returns it.
    fn pop_lowest(&mut self) -> usize;
    /// The word whose low 64 bits are this number's.
    fn from_signed(number: i64) -> Self;
    /// The low 128 bits, into which any higher ones are mixed.
    fn folded(self) -> u128;

    #[inline(always)]
    fn to_signed(self) -> i64 {
        self.folded() as i64
    }

    fn of_all(dots: impl IntoIterator<Item = usize>) -> Self {
        dots.into_iter().fold(Self::EMPTY, |set, dot| set | Self::of(dot))
    }

    #[inline(always)]
    fn has(self, dot: usize) -> bool {
        self & Self::of(dot) != Self::EMPTY
    }

    /// The members, from the lowest.
    #[inline(always)]
    fn dots(mut self) -> impl Iterator<Item = usize> {
        iter::from_fn(
            #[inline(always)]
            move || if self == Self::EMPTY { None } else { Some(self.pop_lowest()) },
        )
    }
}

macro_rules! set {
    ($($word:ty),*) => {$(
        impl Set for $word {
            const EMPTY: Self = 0;
            type ByDot = [u16; Self::BITS as usize];

            #[inline(always)]
            fn of(dot: usize) -> Self {
                1 << dot
            }

            #[inline(always)]
            fn below(dot: usize) -> Self {
                (1 << dot) - 1
            }

            #[inline(always)]
            fn size(self) -> usize {
                self.count_ones() as usize
            }

            #[inline(always)]
            fn pop_lowest(&mut self) -> usize {
                mem::replace(self, *self & (*self - 1)).trailing_zeros() as usize
            }

            #[inline(always)]
            fn from_signed(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn folded(self) -> u128 {
                self.into()
            }
        }
    )*};
}
set!(u64, u128);

/// The high half comes first, so that the derived order is that of numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct U256(u128, u128);

macro_rules! by_halves {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for U256 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}
by_halves!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for U256 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

impl Set for U256 {
    const EMPTY: Self = Self(0, 0);
    type ByDot = [u16; 256];

    #[inline(always)]
    fn of(dot: usize) -> Self {
        if dot < 128 { Self(0, 1 << dot) } else { Self(1 << (dot - 128), 0) }
    }

    #[inline(always)]
    fn below(dot: usize) -> Self {
        if dot < 128 { Self(0, Set::below(dot)) } else { Self(Set::below(dot - 128), u128::MAX) }
    }

    #[inline(always)]
    fn size(self) -> usize {
        self.0.size() + self.1.size()
    }

    #[inline(always)]
    fn pop_lowest(&mut self) -> usize {
        if self.1 != 0 { self.1.pop_lowest() } else { 128 + self.0.pop_lowest() }
    }

    #[inline(always)]
    fn from_signed(number: i64) -> Self {
        Self(0, number as u128)
    }

    #[inline(always)]
    fn folded(self) -> u128 {
        // The factor is odd, and has well-mixed bits: it is the fraction of the golden ratio.
        self.1 ^ self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835)
    }
}

/// The most dots that a set can be taken from.
pub const MAX_DOTS: usize = 256;
/// The most dots in a set that has a rank.
const MAX_RANKED: usize = 9;

/// Binomial coefficients, by the size of a set and then by the dots that it is taken from.
static BINOMIALS: [[u64; MAX_DOTS + 1]; MAX_RANKED + 1] = {
    let mut table = [[0; MAX_DOTS + 1]; MAX_RANKED + 1];
    table[0] = [1; MAX_DOTS + 1];
    let mut cell = 0;
    while cell < MAX_RANKED * MAX_DOTS {
        let size = 1 + cell / MAX_DOTS;
        let dots = 1 + cell % MAX_DOTS;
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
    set.dots().zip(&BINOMIALS[1..]).map(|(dot, binomials)| binomials[dot] as usize).sum()
}
