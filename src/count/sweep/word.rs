//! The word sizes that values are stored in, and the moduli that suit each.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;

/// How a value is stored. A narrower word takes less memory and more passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    U64,
    U32,
    U16,
    U8,
}

/// u64 and u32 are summed as they are stored. Their first modulus is the one that wrapping gives
/// for free, and the others leave this many bits of room for a sum.
pub const HEADROOM_BITS: u32 = 6;

impl Word {
    pub const ALL: [Self; 4] = [Self::U64, Self::U32, Self::U16, Self::U8];

    pub fn bytes(self) -> usize {
        match self {
            Self::U64 => 8,
            Self::U32 => 4,
            Self::U16 => 2,
            Self::U8 => 1,
        }
    }

    /// The width of the lanes that values are summed in.
    pub fn summed_bytes(self) -> usize {
        match self {
            Self::U64 | Self::U32 => self.bytes(),
            Self::U16 | Self::U8 => 2 * self.bytes(),
        }
    }

    /// Every modulus for which this word's reduction is right, largest first.
    fn candidates(self) -> impl Iterator<Item = u128> {
        let range = 1 << (8 * self.bytes());
        let (wrapping, largest, count) = match self {
            Self::U64 | Self::U32 => (Some(range), (range >> HEADROOM_BITS) - 1, 1000),
            Self::U16 => (None, range, 1000),
            Self::U8 => (None, range, 128),
        };
        wrapping.into_iter().chain((0..count).map(move |gap| largest - gap))
    }

    /// Pairwise coprime moduli, none of them in `avoid`, whose product exceeds `bound`. With
    /// `spare` it does so without the largest. `None` if this word has too few.
    pub fn moduli(self, bound: &BigUint, spare: bool, avoid: &[u128]) -> Option<Vec<u128>> {
        let mut moduli = Vec::new();
        for candidate in self.candidates().filter(|candidate| !avoid.contains(candidate)) {
            if moduli.iter().all(|modulus| candidate.gcd(modulus) == 1) {
                moduli.push(candidate);
                if exceed(&moduli[usize::from(spare)..], bound) {
                    return Some(moduli);
                }
            }
        }
        None
    }

    /// Whether `moduli`, which may come from a file, are ones that this word can count with.
    pub fn accepts(self, moduli: &[u128], bound: &BigUint) -> bool {
        let coprime = |(nth, a): (usize, &u128)| moduli[..nth].iter().all(|b| a.gcd(b) == 1);
        moduli.iter().all(|modulus| self.candidates().any(|candidate| candidate == *modulus))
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
        write!(f, "u{}", self.bytes() * 8)
    }
}
