//! Vectors as the tuned kernel uses them: loaded from plain bytes, and shuffled by corner.
//!
//! Everything in this folder must be inlined into the function that is dispatched for the CPU. Left
//! out of line it is still right, but some 20 times slower.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u16x16, u16x32, u32x4, u32x8, u32x16, u64x8};

use crate::count::hardware;
use crate::count::sweep::buffers::LANES;
use crate::count::sweep::wiring::{CORNER_PAIRS, Reordering};

/// The bytes of a cache line, and of the widest register.
pub const LINE: usize = 64;

/// Repeats `body` for each index, so that its shuffles and addresses are constants.
macro_rules! unrolled {
    ($index:ident in $($value:literal)* => $body:expr) => {{
        $({
            #[allow(non_upper_case_globals)]
            const $index: usize = $value;
            $body;
        })*
    }};
}
pub(super) use unrolled;

pub trait Vector<S: Simd>: Copy {
    const BYTES: usize;

    /// Loads a vector from the start of `bytes`.
    fn load(simd: S, bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// A vector in which every 32 bits are `bits`.
    fn filled(simd: S, bits: u32) -> Self;
    fn and(self, other: Self) -> Self;
}

macro_rules! vectors {
    ($($vector:ident as $bytes:ident and $words:ident),*) => {$(
        impl<S: Simd> Vector<S> for $vector<S> {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn load(simd: S, bytes: &[u8]) -> Self {
                $bytes::from_slice(simd, &bytes[..size_of::<Self>()]).bitcast()
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                self.to_bytes().store_slice(&mut bytes[..size_of::<Self>()]);
            }

            #[inline(always)]
            fn filled(simd: S, bits: u32) -> Self {
                $words::splat(simd, bits).bitcast()
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                self & other
            }
        }
    )*};
}
vectors!(
    u8x16 as u8x16 and u32x4, u16x16 as u8x32 and u32x8,
    u8x64 as u8x64 and u32x16, u16x32 as u8x64 and u32x16, u64x8 as u8x64 and u32x16
);

/// A value that takes two vectors, the lower lanes or limbs first.
impl<S: Simd, V: Vector<S>> Vector<S> for [V; 2] {
    const BYTES: usize = 2 * V::BYTES;

    #[inline(always)]
    fn load(simd: S, bytes: &[u8]) -> Self {
        [V::load(simd, bytes), V::load(simd, &bytes[V::BYTES..])]
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self[0].store(bytes);
        self[1].store(&mut bytes[V::BYTES..]);
    }

    #[inline(always)]
    fn filled(simd: S, bits: u32) -> Self {
        [V::filled(simd, bits); 2]
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        [self[0].and(other[0]), self[1].and(other[1])]
    }
}

/// The 16 lanes of one set.
pub trait Lanes<S: Simd>: Vector<S> {
    /// Moves each lane without `corner` to the lane with it, and leaves zero behind.
    fn onto(self, corner: usize) -> Self;
    /// Loads the lanes in the order of a symmetry.
    fn load_in_order(simd: S, bytes: &[u8], order: &Reordering) -> Self;
}

/// For each corner, the byte shuffle of a step onto it, in lanes of `width` bytes. 255 clears a byte.
const fn steps<const BYTES: usize>(width: usize) -> [[u8; BYTES]; 4] {
    let mut steps = [[u8::MAX; BYTES]; 4];
    let mut nth = 0;
    while nth < 4 * BYTES {
        let corner = nth / BYTES;
        let byte = nth % BYTES;
        if byte & width << corner != 0 {
            steps[corner][byte] = (byte - (width << corner)) as u8;
        }
        nth += 1;
    }
    steps
}

macro_rules! in_one_vector {
    ($($vector:ident as $bytes:ident),*) => {$(
        impl<S: Simd> Lanes<S> for $vector<S> {
            #[inline(always)]
            fn onto(self, corner: usize) -> Self {
                let step = const { steps(size_of::<Self>() / LANES) }[corner];
                self.swizzle_dyn_precise($bytes::simd_from(self.simd, step))
            }

            #[inline(always)]
            fn load_in_order(simd: S, bytes: &[u8], order: &Reordering) -> Self {
                Self::load(simd, bytes).swizzle_dyn($bytes::from_slice(simd, &order.bytes[..size_of::<Self>()]))
            }
        }
    )*};
}
in_one_vector!(u8x16 as u8x16, u16x16 as u8x32);

/// 16 lanes of u64.
pub type Wide<S> = [u64x8<S>; 2];

impl<S: Simd> Lanes<S> for Wide<S> {
    #[inline(always)]
    fn onto(self, corner: usize) -> Self {
        match corner {
            3 => [Vector::filled(self[0].simd, 0), self[0]],
            _ => [half_onto(self[0], corner), half_onto(self[1], corner)],
        }
    }

    #[inline(always)]
    fn load_in_order(simd: S, bytes: &[u8], order: &Reordering) -> Self {
        let mut lanes = Self::load(simd, bytes);
        if const { size_of::<S::u8s>() == 64 } {
            lanes = shuffled(lanes, &order.bytes);
        } else if const { size_of::<S::u8s>() == 32 } {
            // No shuffle reaches across all lanes here, but a constant one is cheap.
            unrolled!(pair in 0 1 2 3 4 5 => if order.exchanges[pair] {
                lanes = shuffled(lanes, &const { exchange(CORNER_PAIRS[pair]) });
            });
        } else {
            lanes = Self::load(simd, bytemuck::bytes_of(&gathered(bytes, order)));
        }
        lanes
    }
}

#[inline(always)]
fn half_onto<S: Simd>(half: u64x8<S>, corner: usize) -> u64x8<S> {
    if const { size_of::<S::u8s>() == 64 } {
        return half.swizzle_dyn_precise(u8x64::simd_from(half.simd, const { steps(8) }[corner]));
    }
    // With narrower registers that shuffle is too long to be inlined, so each quarter takes its own.
    let (low, high) = half.to_bytes().split();
    let step = u8x32::simd_from(half.simd, const { steps(8) }[corner]);
    match corner {
        2 => u8x32::splat(half.simd, 0).combine(low).bitcast(),
        _ => low.swizzle_dyn_precise(step).combine(high.swizzle_dyn_precise(step)).bitcast(),
    }
}

/// Reorders lane by lane, for the narrowest registers. To inline it would only slow the build.
#[inline(never)]
fn gathered(bytes: &[u8], order: &Reordering) -> [[u8; 8]; LANES] {
    let words = &bytes.as_chunks::<8>().0[..LANES];
    order.lanes.map(|from| words[from as usize % LANES])
}

#[inline(always)]
fn shuffled<S: Simd>([low, high]: Wide<S>, bytes: &[u8; 128]) -> Wide<S> {
    let [first, second] = <[u8x64<S>; 2]>::load(low.simd, bytes);
    [low.concat_swizzle_dyn(high, first), low.concat_swizzle_dyn(high, second)]
}

/// The byte shuffle of [`Wide`] lanes under which two corners change places.
const fn exchange((a, b): (usize, usize)) -> [u8; 128] {
    let mut bytes = [0; 128];
    let mut byte = 0_usize;
    let pair = 8 << a | 8 << b;
    while byte < 128 {
        bytes[byte] = if (byte & pair).count_ones() == 1 { byte ^ pair } else { byte } as u8;
        byte += 1;
    }
    bytes
}

/// Asks for the lines of `bytes` from `start` on to be brought into the cache.
#[inline(always)]
pub fn prefetch(bytes: &[u8], start: usize, length: usize) {
    for line in 0..length.div_ceil(LINE) {
        hardware::prefetch(bytes, start + LINE * line);
    }
}
