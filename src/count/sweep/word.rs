//! The word sizes that values are stored in, and the moduli that suit each.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;

/// How a value is stored. A narrower word takes less memory and more passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A u64 and, for large sets, a second one. It holds the count itself, so one pass is all.
    Exact,
    U64,
    U32,
    U16,
    U8,
}

/// The bits of a u64 that a finished value may fill, which leaves room for a sum of 63.
pub const LIMB_BITS: u32 = 58;

impl Word {
    pub const ALL: [Self; 5] = [Self::Exact, Self::U64, Self::U32, Self::U16, Self::U8];

    pub fn bytes(self) -> usize {
        match self {
            Self::Exact | Self::U64 => 8,
            Self::U32 => 4,
            Self::U16 => 2,
            Self::U8 => 1,
        }
    }

    /// The fewest inner dots of a block, which holds whole tiles.
    pub fn fewest_inner(self) -> usize {
        if self.bytes() <= 2 { 4 } else { 3 }
    }

    /// Every modulus for which this word's arithmetic is right.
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

    /// The largest of those, descending. The first is the one that wrapping gives for free.
    fn candidates(self) -> impl Iterator<Item = u128> {
        let range = 1 << (8 * self.bytes());
        let (wrapping, next) = match self {
            Self::Exact => (range << LIMB_BITS, 0),
            Self::U64 => (range, 1 << LIMB_BITS),
            Self::U32 | Self::U16 => (range, range / 2),
            Self::U8 => (range, range),
        };
        std::iter::once(wrapping).chain((2..next).rev().take(1000))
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

    /// Pairwise coprime ones, none of them in `avoid`, whose product exceeds `bound`. With `spare`
    /// it does so without the largest. `None` if there are too few.
    pub fn choose(self, bound: &BigUint, spare: bool, avoid: &[u128]) -> Option<Vec<u128>> {
        let mut moduli = Vec::new();
        for candidate in
            self.word.candidates().filter(|candidate| !avoid.contains(candidate) && self.has(*candidate))
        {
            if moduli.iter().all(|modulus| candidate.gcd(modulus) == 1) {
                moduli.push(candidate);
                if exceed(&moduli[usize::from(spare)..], bound) {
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

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => f.write_str("exact"),
            _ => write!(f, "u{}", self.bytes() * 8),
        }
    }
}
