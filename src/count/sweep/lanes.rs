//! A value of the sweep: 16 residues, one for each subset of the four corners, in SIMD registers.
//!
//! Everything here must be inlined into the function that is dispatched for the CPU. Left out of
//! line it is still right, but some 20 times slower.

use std::ops::{Add, BitAnd, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u16x16, u32x16, u64x8};

pub const LANES: usize = 16;

/// A permutation of the lanes that comes from one of the corners.
pub struct LaneOrder {
    /// For u64, whose lanes span two vectors: the corners to exchange with the next, in turn.
    exchanges: Vec<usize>,
    bytes_of_u32: [u8; 64],
    bytes_of_u16: [u8; 32],
}

impl LaneOrder {
    /// Moves each corner to its image.
    pub fn new(mut images: [usize; 4]) -> Self {
        let source = |lane: usize| (0..4).map(|corner| (lane >> images[corner] & 1) << corner).sum::<usize>();
        let byte = |width: usize, byte: usize| (source(byte / width) * width + byte % width) as u8;
        let bytes_of_u32 = std::array::from_fn(|nth| byte(4, nth));
        let bytes_of_u16 = std::array::from_fn(|nth| byte(2, nth));
        let mut exchanges = Vec::new();
        while let Some(corner) = (0..3).find(|&corner| images[corner] > images[corner + 1]) {
            images.swap(corner, corner + 1);
            exchanges.push(corner);
        }
        Self { exchanges, bytes_of_u32, bytes_of_u16 }
    }
}

/// The byte shuffle that takes each lane of `width` bytes from its source. 255 clears a lane.
const fn shuffle<const BYTES: usize>(width: usize, sources: [u8; LANES]) -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    let mut byte = 0;
    while byte < BYTES {
        bytes[byte] = sources[byte / width].saturating_mul(width as u8).saturating_add((byte % width) as u8);
        byte += 1;
    }
    bytes
}

/// For each corner, the shuffle that moves each lane without it to the lane with it.
const fn corner_steps<const BYTES: usize>(width: usize) -> [[u8; BYTES]; 4] {
    const X: u8 = u8::MAX;
    [
        shuffle(width, [X, 0, X, 2, X, 4, X, 6, X, 8, X, 10, X, 12, X, 14]),
        shuffle(width, [X, X, 0, 1, X, X, 4, 5, X, X, 8, 9, X, X, 12, 13]),
        shuffle(width, [X, X, X, X, 0, 1, 2, 3, X, X, X, X, 8, 9, 10, 11]),
        shuffle(width, [X, X, X, X, X, X, X, X, 0, 1, 2, 3, 4, 5, 6, 7]),
    ]
}

/// The vectors that a value is summed in.
pub trait Lanes<S: Simd>: Copy + Add<Output = Self> + Sub<Output = Self> + BitAnd<Output = Self> {
    /// `bits`, cut to the width of a lane, in every lane.
    fn filled(simd: S, bits: u64) -> Self;
    fn from_residues(simd: S, residues: [u64; LANES]) -> Self;
    fn residues(self) -> [u64; LANES];
    fn step_onto(self, corner: usize) -> Self;
    fn permute(values: &mut [Self], order: &LaneOrder);
}

/// 16 lanes of u64.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub [u64x8<S>; 2]);

macro_rules! by_halves {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
by_halves!(Add add, Sub sub, BitAnd bitand);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    fn shuffle_halves(self, bytes: [u8; 64]) -> Self {
        let [low, high] = self.0;
        let bytes = u8x64::simd_from(low.simd, bytes);
        Self([low.swizzle_dyn_precise(bytes), high.swizzle_dyn_precise(bytes)])
    }
}

impl<S: Simd> Lanes<S> for Wide<S> {
    #[inline(always)]
    fn filled(simd: S, bits: u64) -> Self {
        Self([u64x8::splat(simd, bits); 2])
    }

    #[inline(always)]
    fn from_residues(simd: S, residues: [u64; LANES]) -> Self {
        Self([u64x8::from_slice(simd, &residues[..8]), u64x8::from_slice(simd, &residues[8..])])
    }

    #[inline(always)]
    fn residues(self) -> [u64; LANES] {
        bytemuck::cast([self.0[0].to_array(), self.0[1].to_array()])
    }

    #[inline(always)]
    fn step_onto(self, corner: usize) -> Self {
        match corner {
            3 => Self([u64x8::splat(self.0[0].simd, 0), self.0[0]]),
            _ => self.shuffle_halves(const { corner_steps(8) }[corner]),
        }
    }

    #[inline(always)]
    fn permute(values: &mut [Self], order: &LaneOrder) {
        const FIRST_TWO: [u8; 64] = shuffle(8, [0, 2, 1, 3, 4, 6, 5, 7, 0, 0, 0, 0, 0, 0, 0, 0]);
        const MIDDLE_TWO: [u8; 64] = shuffle(8, [0, 1, 4, 5, 2, 3, 6, 7, 0, 0, 0, 0, 0, 0, 0, 0]);
        for &corner in &order.exchanges {
            for value in values.iter_mut() {
                *value = match corner {
                    0 => value.shuffle_halves(FIRST_TWO),
                    1 => value.shuffle_halves(MIDDLE_TWO),
                    _ => {
                        let (low, high) = (value.0[0].split(), value.0[1].split());
                        Self([low.0.combine(high.0), low.1.combine(high.1)])
                    }
                };
            }
        }
    }
}

macro_rules! single_vector {
    ($vector:ident, $lane:ty, $bytes:ident, $order:ident) => {
        impl<S: Simd> Lanes<S> for $vector<S> {
            #[inline(always)]
            fn filled(simd: S, bits: u64) -> Self {
                Self::splat(simd, bits as $lane)
            }

            #[inline(always)]
            fn from_residues(simd: S, residues: [u64; LANES]) -> Self {
                Self::simd_from(simd, residues.map(|residue| residue as $lane))
            }

            #[inline(always)]
            fn residues(self) -> [u64; LANES] {
                self.to_array().map(u64::from)
            }

            #[inline(always)]
            fn step_onto(self, corner: usize) -> Self {
                let step = const { corner_steps(size_of::<$lane>()) }[corner];
                self.swizzle_dyn_precise($bytes::simd_from(self.simd, step))
            }

            #[inline(always)]
            fn permute(values: &mut [Self], order: &LaneOrder) {
                for value in values {
                    *value = value.swizzle_dyn($bytes::simd_from(value.simd, order.$order));
                }
            }
        }
    };
}
single_vector!(u32x16, u32, u8x64, bytes_of_u32);
single_vector!(u16x16, u16, u8x32, bytes_of_u16);
