//! The word sizes that values are stored in, and the moduli that suit each.

use std::iter;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::names::named;

named! {
    /// How a value is stored. A narrower word takes less memory and more passes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Word {
        /// A u64 and, for large sets, a second one. It holds the count itself, so one pass is all.
        Exact = "exact",
        U64 = "u64",
        U32 = "u32",
        U16 = "u16",
        U8 = "u8",
    }
}

/// The bits of a u64 that a finished value may fill, which leaves room for a sum of 63.
pub const LIMB_BITS: u32 = 58;

impl Word {
    pub fn bytes(self) -> usize {
        match self {
            Self::Exact | Self::U64 => 8,
            Self::U32 => 4,
            Self::U16 => 2,
            Self::U8 => 1,
        }
    }

    /// The fewest inner dots of a block, which holds whole tiles.
    pub fn min_inner(self) -> usize {
        if self.bytes() <= 2 { 4 } else { 3 }
    }

    /// Whether this word's arithmetic is right for the modulus.
    fn takes(self, modulus: u128) -> bool {
        let range = 1 << (8 * self.bytes());
        match self {
            Self::Exact => modulus == range << LIMB_BITS,
            Self::U64 => {
                modulus == range || (1..=1000).contains(&(1_u128 << LIMB_BITS).wrapping_sub(modulus))
            }
            Self::U32 => modulus == range || (2..=range / 2).contains(&modulus),
            Self::U16 | Self::U8 => (2..=range).contains(&modulus),
        }
    }

    /// The moduli to choose from, largest first. The first is the word's own range, which wrapping gives for free.
    fn candidates(self) -> impl Iterator<Item = u128> {
        let range = 1 << (8 * self.bytes());
        let (wrapping, next) = match self {
            Self::Exact => (range << LIMB_BITS, 0),
            Self::U64 => (range, 1 << LIMB_BITS),
            Self::U32 | Self::U16 => (range, range / 2),
            Self::U8 => (range, range),
        };
        iter::once(wrapping).chain((2..next).rev().take(1000))
    }
}

/// The moduli that a sweep may take.
#[derive(Clone, Copy)]
pub struct Moduli {
    pub word: Word,
    /// Interpolation divides, and so needs large primes.
    pub are_prime: bool,
}

impl Moduli {
    pub fn of(word: Word) -> Self {
        Self { word, are_prime: false }
    }

    fn has(self, modulus: u128) -> bool {
        let is_large_prime = |number: u32| {
            number > 1 << 30 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
        };
        self.word.takes(modulus) && (!self.are_prime || is_large_prime(modulus as u32))
    }

    /// Chooses pairwise coprime moduli, none of them in `avoid`, whose product exceeds `bound`. With `with_check`
    /// it does so even without the largest. `None` if there are too few.
    pub fn choose(self, bound: &BigUint, with_check: bool, avoid: &[u128]) -> Option<Vec<u128>> {
        let mut moduli = vec![];
        for candidate in
            self.word.candidates().filter(|candidate| !avoid.contains(candidate) && self.has(*candidate))
        {
            if moduli.iter().all(|modulus| candidate.gcd(modulus) == 1) {
                moduli.push(candidate);
                if exceed(&moduli[with_check as usize..], bound) {
                    return Some(moduli);
                }
            }
        }
        None
    }

    /// Whether `moduli`, which may come from a file, are ones to count with.
    pub fn accept(self, moduli: &[u128], bound: &BigUint) -> bool {
        let coprime = |(nth, a): (usize, &u128)| moduli[..nth].iter().all(|b| a.gcd(b) == 1);
        moduli.iter().all(|&modulus| self.has(modulus))
            && moduli.iter().enumerate().all(coprime)
            && exceed(moduli, bound)
    }
}

/// Whether the product of `moduli` exceeds `bound`.
pub fn exceed(moduli: &[u128], bound: &BigUint) -> bool {
    moduli.iter().map(|&modulus| BigUint::from(modulus)).product::<BigUint>() > *bound
}
