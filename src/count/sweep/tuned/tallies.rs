//! The patterns that end within one block. They are added up as rows, and taken apart at its end.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::arithmetic::Arithmetic;
use super::lanes::{LINE, Vector};
use super::rows::RowBuffer;
use super::tile::{Settled, Tile};
use crate::count::sweep::bits::{members, size, span};
use crate::count::sweep::buffers::LANES;
use crate::count::sweep::split::{CORNERS, MAX_INNER};
use crate::count::sweep::wiring::{CORNER_SET, FIRST_CORNER, Wiring};
use crate::count::sweep::word::LIMB_BITS;

/// A tile has 0 to `MAX_INNER` of the inner dots as far dots.
const SIZES: usize = MAX_INNER + 1;

pub struct Tallies<const ROW: usize> {
    /// Two rows for each group of last dots and each number of far inner dots. A sum of u64 lanes would
    /// wrap, so their lower and upper halves are added up apart. Narrower lanes need only the first row.
    rows: RowBuffer<ROW>,
    scratch: RowBuffer<ROW>,
    /// The sizes that some tile has had.
    sizes: u64,
}

impl<const ROW: usize> Tallies<ROW> {
    pub fn new(wiring: &Wiring) -> Self {
        Self { rows: RowBuffer::new(2 * SIZES * wiring.ends.len()), scratch: RowBuffer::new(1), sizes: 0 }
    }

    /// Adds the tile whose least set is `visited`.
    #[inline(always)]
    pub fn add<S: Simd, A: Arithmetic<S>>(
        &mut self,
        simd: S,
        arithmetic: A,
        wiring: &Wiring,
        visited: u64,
        tile: &Settled<S, A, ROW>,
    ) {
        if wiring.required & !visited & !CORNER_SET & !span(0, Tile::<S, A, ROW>::DOTS) != 0 {
            return;
        }
        let far_inner = size(visited & span(0, wiring.inner_bits));
        self.sizes |= 1 << far_inner;
        for (&ends, by_size) in
            wiring.ends.iter().zip(self.rows.get_mut().as_chunks_mut::<2>().0.chunks_exact_mut(SIZES))
        {
            let ended = tile.ended(ends, &mut self.scratch.get_mut()[0]);
            let [first, second] = &mut by_size[far_inner];
            for at in (0..ROW).step_by(LINE) {
                if const { size_of::<A::Lane>() == 8 } {
                    let line = u64x8::load(simd, &ended[at..]);
                    (u64x8::load(simd, &first[at..]) + (line & u64::from(u32::MAX))).store(&mut first[at..]);
                    (u64x8::load(simd, &second[at..]) + (line >> 32)).store(&mut second[at..]);
                } else {
                    arithmetic
                        .add_lines(A::Line::load(simd, &first[at..]), A::Line::load(simd, &ended[at..]))
                        .store(&mut first[at..]);
                }
            }
        }
    }

    /// Moves all that was added for `block` to `ended`, by length.
    pub fn empty_into<Lane: Pod + Into<u64>, const LIMBS: usize>(
        &mut self,
        wiring: &Wiring,
        block: u64,
        ended: &mut [Vec<u128>],
    ) {
        let sets = ROW / size_of::<[[Lane; LANES]; LIMBS]>();
        let required_dots = wiring.required as usize % sets;
        let required_corners = (wiring.required >> FIRST_CORNER) as usize;
        let by_end = self.rows.get_mut().as_chunks_mut::<2>().0.chunks_exact_mut(SIZES);
        for (by_length, by_size) in ended.iter_mut().zip(by_end) {
            for half in (0..2).take(1 + size_of::<Lane>() / 8) {
                // For each limb, the sums by the number of inner dots and corners.
                let mut sums = [[0; SIZES + CORNERS]; LIMBS];
                for far_inner in members(self.sizes) {
                    let row = &mut by_size[far_inner][half];
                    let lanes: &[[Lane; LANES]] = bytemuck::cast_slice(row);
                    for set in (0..sets).filter(|set| required_dots & !set == 0) {
                        for limb in 0..LIMBS {
                            let sums = &mut sums[limb][far_inner + size(set as u64)..];
                            add_by_corners(&lanes[set * LIMBS + limb], required_corners, sums);
                        }
                    }
                    row.fill(0);
                }
                for (limb, sums) in (0..).zip(sums) {
                    for (count, sum) in by_length[size(block)..].iter_mut().zip(sums) {
                        *count += u128::from(sum) << (limb * LIMB_BITS + 32 * half as u32);
                    }
                }
            }
        }
        self.sizes = 0;
    }
}

/// Adds the lanes that have the `required` corners to `sums`, by how many corners they have.
#[inline(always)]
fn add_by_corners(lanes: &[impl Copy + Into<u64>; LANES], required: usize, sums: &mut [u64]) {
    let sums = &mut sums[..=CORNERS];
    for lane in 0..LANES {
        sums[size(lane as u64)] += if required & !lane == 0 { lanes[lane].into() } else { 0 };
    }
}
