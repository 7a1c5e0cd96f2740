//! How each word is summed, reduced and stored. A sum of 63 reduced values never overflows.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x16, u64x8};

use super::lanes::{LANES, Lanes, Wide};
use super::word::HEADROOM_BITS;

/// Arithmetic for one modulus, implemented once for each stored word.
pub trait Arithmetic<S: Simd>: Copy {
    type Value: Lanes<S>;
    /// The unit of storage. It holds the values of `SETS_PER_CELL` consecutive sets.
    type Cell: Pod;
    const SETS_PER_CELL: usize;

    fn new(simd: S, modulus: u128) -> Self;
    /// A congruent value that fits the stored word.
    fn reduce(self, sum: Self::Value) -> Self::Value;
    /// Whether `reduce` changes nothing, so that it may be left out.
    #[inline(always)]
    fn wraps(self) -> bool {
        false
    }
    fn load(simd: S, cell: &Self::Cell, nth: usize) -> Self::Value;
    /// Stores `SETS_PER_CELL` reduced values.
    fn store(values: &[Self::Value], cell: &mut Self::Cell);
}

/// With a modulus of 2^k − gap, the bits above k are each worth `gap` times as much below. Returns
/// the mask of the kept bits, and the gap. When the word wraps by itself, all bits are kept.
fn kept_and_gap(word_bits: u32, modulus: u128) -> (u64, u64) {
    let power = 1 << (word_bits - HEADROOM_BITS);
    if modulus == 1 << word_bits { (u64::MAX, 0) } else { (power - 1, power - modulus as u64) }
}

/// A reduced value may stay a little above its modulus.
#[derive(Clone, Copy)]
pub struct InU64<S: Simd> {
    kept: u64x8<S>,
    gap: u64x8<S>,
    wraps: bool,
}

impl<S: Simd> Arithmetic<S> for InU64<S> {
    type Value = Wide<S>;
    type Cell = [u64; LANES];
    const SETS_PER_CELL: usize = 1;

    #[inline(always)]
    fn new(simd: S, modulus: u128) -> Self {
        let (kept, gap) = kept_and_gap(u64::BITS, modulus);
        Self { kept: u64x8::splat(simd, kept), gap: u64x8::splat(simd, gap), wraps: gap == 0 }
    }

    #[inline(always)]
    fn wraps(self) -> bool {
        self.wraps
    }

    #[inline(always)]
    fn reduce(self, mut sum: Wide<S>) -> Wide<S> {
        for half in &mut sum.0 {
            // The product is small, and few CPUs multiply 64-bit lanes.
            let carried = (*half >> (u64::BITS - HEADROOM_BITS)).bitcast::<u32x16<S>>()
                * self.gap.bitcast::<u32x16<S>>();
            *half = (*half & self.kept) + carried.bitcast::<u64x8<S>>();
        }
        sum
    }

    #[inline(always)]
    fn load(simd: S, cell: &Self::Cell, _: usize) -> Wide<S> {
        Wide::from_residues(simd, *cell)
    }

    #[inline(always)]
    fn store(values: &[Wide<S>], cell: &mut Self::Cell) {
        values[0].0[0].store_slice(&mut cell[..8]);
        values[0].0[1].store_slice(&mut cell[8..]);
    }
}

/// A reduced value may stay a little above its modulus.
#[derive(Clone, Copy)]
pub struct InU32<S: Simd> {
    kept: u32x16<S>,
    gap: u32x16<S>,
    wraps: bool,
}

impl<S: Simd> Arithmetic<S> for InU32<S> {
    type Value = u32x16<S>;
    type Cell = [u32; LANES];
    const SETS_PER_CELL: usize = 1;

    #[inline(always)]
    fn new(simd: S, modulus: u128) -> Self {
        let (kept, gap) = kept_and_gap(u32::BITS, modulus);
        Self { kept: Lanes::filled(simd, kept), gap: Lanes::filled(simd, gap), wraps: gap == 0 }
    }

    #[inline(always)]
    fn wraps(self) -> bool {
        self.wraps
    }

    #[inline(always)]
    fn reduce(self, sum: u32x16<S>) -> u32x16<S> {
        (sum & self.kept) + (sum >> (u32::BITS - HEADROOM_BITS)) * self.gap
    }

    #[inline(always)]
    fn load(simd: S, cell: &Self::Cell, _: usize) -> u32x16<S> {
        u32x16::simd_from(simd, *cell)
    }

    #[inline(always)]
    fn store(values: &[u32x16<S>], cell: &mut Self::Cell) {
        values[0].store_array(cell);
    }
}

/// The storage of the narrow words. Each is summed in lanes of twice its width, and a cell holds
/// two sets in the halves of such lanes, so that widening and narrowing need no shuffle.
macro_rules! two_sets_per_cell {
    ($vector:ident, $lane:ty) => {
        type Value = $vector<S>;
        type Cell = [$lane; LANES];
        const SETS_PER_CELL: usize = 2;

        #[inline(always)]
        fn load(simd: S, cell: &Self::Cell, nth: usize) -> Self::Value {
            const HALF: u32 = <$lane>::BITS / 2;
            ($vector::simd_from(simd, *cell) >> (HALF * nth as u32)) & (<$lane>::MAX >> HALF)
        }

        #[inline(always)]
        fn store(values: &[Self::Value], cell: &mut Self::Cell) {
            (values[0] | (values[1] << (<$lane>::BITS / 2))).store_array(cell);
        }
    };
}

#[derive(Clone, Copy)]
pub struct InU16<S: Simd> {
    modulus: u32x16<S>,
}

impl<S: Simd> Arithmetic<S> for InU16<S> {
    two_sets_per_cell!(u32x16, u32);

    #[inline(always)]
    fn new(simd: S, modulus: u128) -> Self {
        Self { modulus: Lanes::filled(simd, modulus as u64) }
    }

    /// The modulus is within 1000 of 2^16, so the top half is the quotient or one less.
    #[inline(always)]
    fn reduce(self, sum: u32x16<S>) -> u32x16<S> {
        let rest = sum - (sum >> 16) * self.modulus;
        rest.min(rest - self.modulus)
    }
}

#[derive(Clone, Copy)]
pub struct InU8<S: Simd> {
    modulus: u16x16<S>,
    reciprocal: u16x16<S>,
}

impl<S: Simd> Arithmetic<S> for InU8<S> {
    two_sets_per_cell!(u16x16, u16);

    #[inline(always)]
    fn new(simd: S, modulus: u128) -> Self {
        let modulus = modulus as u64;
        Self { modulus: Lanes::filled(simd, modulus), reciprocal: Lanes::filled(simd, (1 << 15) / modulus) }
    }

    /// Barrett's reduction. For a sum below 2^14 and a modulus above 128, the estimated quotient
    /// is at most one short.
    #[inline(always)]
    fn reduce(self, sum: u16x16<S>) -> u16x16<S> {
        let rest = sum - (((sum >> 6) * self.reciprocal) >> 9) * self.modulus;
        rest.min(rest - self.modulus)
    }
}
