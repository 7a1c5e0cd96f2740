//! How each word adds and subtracts.
//!
//! In u8 and u16 a value is always reduced, so no sum can overflow and nothing is widened.
//! u64 has no quick minimum, so its sums just wrap, and carry once at the end.

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u16x16, u16x32, u32x16, u64x8};

use super::lanes::{Lanes, Vector, Wide};
use crate::count::sweep::split::{CORNERS, MAX_SET_DOTS};
use crate::count::sweep::wiring::Reordering;
use crate::count::sweep::word::LIMB_BITS;

const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;
// The total of a set has a term for each dot, which may be a little above one limb.
const _: () = assert!(MAX_SET_DOTS + CORNERS < 1 << (u64::BITS - LIMB_BITS));

pub trait Arithmetic<S: Simd>: Copy + 'static {
    type Lane: bytemuck::Pod + Into<u64>;
    /// One cache line of a row, whichever sets that holds.
    type Line: Vector<S> + Add<Output = Self::Line> + Sub<Output = Self::Line>;
    type Set: Lanes<S>;

    fn add_sets(self, x: Self::Set, y: Self::Set) -> Self::Set;

    /// Lines just wrap, unless a word says otherwise.
    #[inline(always)]
    fn add_lines(self, x: Self::Line, y: Self::Line) -> Self::Line {
        x + y
    }

    #[inline(always)]
    fn subtract_lines(self, x: Self::Line, y: Self::Line) -> Self::Line {
        x - y
    }

    /// Carries what a finished sum has above its limb, so that it can be a term of later sums.
    #[inline(always)]
    fn carry(self, sum: Self::Set) -> Self::Set {
        sum
    }

    /// Whether `carry` changes anything.
    #[inline(always)]
    fn carries(self) -> bool {
        false
    }
}

/// Arithmetic on reduced values. Of two candidates for a result, the wrong one is always the greater.
/// A modulus of 2^bits is held as 0, which leaves plain wrapping.
macro_rules! reduced {
    ($(#[$about:meta])* $name:ident($lane:ty, $line:ident, $set:ident), |$x:ident, $y:ident, $p:ident| $sum:expr, $difference:expr) => {
        $(#[$about])*
        #[derive(Clone, Copy)]
        pub struct $name<S: Simd>($line<S>, $set<S>);

        impl<S: Simd> $name<S> {
            #[inline(always)]
            pub fn new(simd: S, modulus: u128) -> Self {
                Self($line::splat(simd, modulus as $lane), $set::splat(simd, modulus as $lane))
            }
        }

        impl<S: Simd> Arithmetic<S> for $name<S> {
            type Lane = $lane;
            type Line = $line<S>;
            type Set = $set<S>;

            #[inline(always)]
            fn add_lines(self, $x: Self::Line, $y: Self::Line) -> Self::Line {
                let $p = self.0;
                $sum
            }

            #[inline(always)]
            fn subtract_lines(self, $x: Self::Line, $y: Self::Line) -> Self::Line {
                let $p = self.0;
                $difference
            }

            #[inline(always)]
            fn add_sets(self, $x: Self::Set, $y: Self::Set) -> Self::Set {
                let $p = self.1;
                $sum
            }
        }
    };
}

reduced!(
    /// For any modulus: a sum that passes the lane's range saturates, and so is not the lesser.
    InU8(u8, u8x64, u8x16),
    |x, y, p| (x - (p - y)).min(x.saturating_add(y)),
    (x - y).min(x.saturating_add(p - y))
);
reduced!(
    /// For any modulus of a u16, by the same method as [`InU8`].
    InU16(u16, u16x32, u16x16),
    |x, y, p| (x - (p - y)).min(x.saturating_add(y)),
    (x - y).min(x.saturating_add(p - y))
);
reduced!(
    /// For a modulus of at most half the range, which saves one instruction in four.
    InHalfU16(u16, u16x32, u16x16),
    |x, y, p| (x + y).min(x + y - p),
    (x - y).min(x - y + p)
);
reduced!(
    /// For the modulus 2^16 alone. That is one pass of each long count, so it earns a kernel of its own.
    InWrappingU16(u16, u16x32, u16x16),
    |x, y, _p| x + y,
    x - y
);

/// Wraps at 2^64. With a modulus of 2^58 − gap instead, each unit that is carried out of a limb
/// comes back in as the gap.
#[derive(Clone, Copy)]
pub struct InU64 {
    gap: u32,
}

impl InU64 {
    pub const WRAPPING: Self = Self { gap: 0 };

    pub fn new(modulus: u128) -> Self {
        Self { gap: (1_u128 << LIMB_BITS).saturating_sub(modulus) as u32 }
    }
}

impl<S: Simd> Arithmetic<S> for InU64 {
    type Lane = u64;
    type Line = u64x8<S>;
    type Set = Wide<S>;

    #[inline(always)]
    fn add_sets(self, x: Wide<S>, y: Wide<S>) -> Wide<S> {
        [x[0] + y[0], x[1] + y[1]]
    }

    #[inline(always)]
    fn carry(self, mut sum: Wide<S>) -> Wide<S> {
        if self.gap != 0 {
            for half in &mut sum {
                // The product is small, and few CPUs multiply 64-bit lanes.
                let carried = (*half >> LIMB_BITS).bitcast::<u32x16<S>>() * self.gap;
                *half = (*half & LIMB_MASK) + carried.bitcast::<u64x8<S>>();
            }
        }
        sum
    }

    #[inline(always)]
    fn carries(self) -> bool {
        self.gap != 0
    }
}

/// The exact values of one set: the lower 58 bits of each, and then the rest.
pub type Limbs<S> = [Wide<S>; 2];

/// Exact sums in two limbs. Each limb is summed by itself, so a row is just twice as long.
#[derive(Clone, Copy)]
pub struct InLimbs;

impl<S: Simd> Arithmetic<S> for InLimbs {
    type Lane = u64;
    type Line = u64x8<S>;
    type Set = Limbs<S>;

    #[inline(always)]
    fn add_sets(self, x: Limbs<S>, y: Limbs<S>) -> Limbs<S> {
        [InU64::WRAPPING.add_sets(x[0], y[0]), InU64::WRAPPING.add_sets(x[1], y[1])]
    }

    #[inline(always)]
    fn carry(self, [lower, upper]: Limbs<S>) -> Limbs<S> {
        [
            [lower[0] & LIMB_MASK, lower[1] & LIMB_MASK],
            [upper[0] + (lower[0] >> LIMB_BITS), upper[1] + (lower[1] >> LIMB_BITS)],
        ]
    }
}

impl<S: Simd> Lanes<S> for Limbs<S> {
    #[inline(always)]
    fn onto(self, corner: usize) -> Self {
        [self[0].onto(corner), self[1].onto(corner)]
    }

    #[inline(always)]
    fn load_in_order(simd: S, bytes: &[u8], order: &Reordering) -> Self {
        [
            Wide::load_in_order(simd, bytes, order),
            Wide::load_in_order(simd, &bytes[Wide::<S>::BYTES..], order),
        ]
    }
}
