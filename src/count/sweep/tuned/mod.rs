//! The tuned kernel. It computes one block, as the [plain one](super::plain) does:
//!
//! ```text
//! for each inner set S, in counting order:
//!     read g(S, a) for each source a in S, from a queue or a buffer
//!     add them up, and tally the sum under the size of S
//!     for each target b outside S:
//!         write g(S + b, b) = the sum of g(S, a) over the sources a that may step to b
//! ```
//!
//! Each value is a vector with a lane for each subset of the corners. The optimisations, in order:
//!
//! 1. Sets are taken 4, 8 or 16 at a time, as a *tile* ([`tile`]). What is blocked is worked out once
//!    for all of them, and each addition is of a whole *row*: one dot's values in all the sets ([`rows`]).
//! 2. Most steps are legal. So the sources are summed once, and for each target the few that are
//!    hidden from it are subtracted.
//! 3. Values stay in the width that they are stored in ([`arithmetic`]), so a row is read where it
//!    lies. Only a buffer that a symmetry reorders is copied.
//! 4. Buffers are fetched ahead, while the CPU waits on the steps within a tile.
//! 5. An exact pass wraps in u64, and only its [`large`] tiles take a second limb.
//!
//! # One tile, worked
//!
//! Take a row of four dots A B C D, and leave out the corners' lanes. The *tile dots* are A and B. The
//! others are *far*: in this tile C is visited, and D is not. The row of C comes from other tiles.
//!
//! ```text
//!                              {C}  {A,C}  {B,C}  {A,B,C}
//! row of C, as read              1      0      1        2
//! from far dots onto A           0      -      1        -    C reaches A only once B is visited
//! from far dots onto B           1      0      -        -
//! row of A, settled              0      0      0        2    1 from C, and 1 from B, in {B,C}
//! row of B, settled              0      0      1        0    the 1 that went from {C} onto B
//! total, which is tallied        1      0      2        4
//! row written for D              1      0      2        4    the total, less A where B hides it
//! ```
//!
//! Only the two settled rows are made set by set, since a step onto a tile dot leads to a later set of
//! the same tile. Every other line is a few additions of whole rows.

mod arithmetic;
mod lanes;
mod large;
mod rows;
mod tables;
mod tallies;
mod tile;

use fearless_simd::Simd;

use super::Pass;
use super::bits::{members, size, span};
use super::buffers::{Input, Kernel, Output};
use super::plain::Plain;
use super::split::MAX_INNER;
use super::wiring::{ByTarget, ORIGIN, Reordering, Wiring};
use super::word::Word;
use arithmetic::{Arithmetic, InHalfU16, InU8, InU16, InU64, InWrappingU16};
use lanes::{Lanes, Vector, prefetch};
use large::{Large, NARROW_ROW};
use rows::RowBuffer;
use tallies::Tallies;
use tile::{Blocked, Prefetch, Settled, Tile};

/// The lowest far dots change with every tile, so what they hide is looked up in a table. What the
/// higher ones hide is recomputed when one of them changes.
const LOOKED_UP_DOTS: usize = 4;
/// How many tiles ahead a buffer is fetched. Tuned on 5×5 and 4×7.
const TILES_AHEAD: usize = 2;

/// The kernel for a word. Each row has 256 or 512 bytes, so that all of a tile's stay in the first-level cache.
/// Each tuned kernel adds to the build. So u32 has only the plain one, which features need anyway, and the few
/// x86 processors without AVX2 have one kernel for all moduli of u16.
pub fn kernel<'a, S: Simd>(simd: S, wiring: &'a Wiring, word: Word, pass: Pass) -> Box<dyn Kernel + 'a> {
    let Pass { modulus, starts, .. } = pass;
    match word {
        Word::U8 => Tuned::<S, _, 256>::boxed(simd, InU8::new(simd, modulus), wiring, starts, None),
        Word::U16 if const { !is_sse2::<S>() } && modulus == 1 << 16 => {
            Tuned::<S, _, 512>::boxed(simd, InWrappingU16::new(simd, modulus), wiring, starts, None)
        }
        Word::U16 if const { !is_sse2::<S>() } && modulus <= 1 << 15 => {
            Tuned::<S, _, 512>::boxed(simd, InHalfU16::new(simd, modulus), wiring, starts, None)
        }
        Word::U16 => Tuned::<S, _, 512>::boxed(simd, InU16::new(simd, modulus), wiring, starts, None),
        Word::U32 => Box::new(Plain::new(simd, wiring, pass)),
        Word::U64 => Tuned::<S, _, NARROW_ROW>::boxed(simd, InU64::new(modulus), wiring, starts, None),
        Word::Exact => {
            Tuned::<S, _, NARROW_ROW>::boxed(simd, InU64::WRAPPING, wiring, starts, Large::new(simd, wiring))
        }
    }
}

const fn is_sse2<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && size_of::<S::u8s>() == 16
}

struct Tuned<'a, S: Simd, A: Arithmetic<S>, const ROW: usize> {
    simd: S,
    arithmetic: A,
    wiring: &'a Wiring,
    never: ByTarget,
    /// For each set of the looked-up dots, what those that it lacks hide.
    looked_up: Vec<ByTarget>,
    tile: Tile<S, A, ROW>,
    tallies: Tallies<ROW>,
    /// Inner dot j queues 2^j sets. A row between two queues keeps them from sharing cache sets.
    queues: RowBuffer<ROW>,
    /// The current tile's row of each reordered input.
    copies: RowBuffer<ROW>,
    large: Option<Large<'a, S>>,
}

/// Fetches a later row of each input.
struct Ahead<'a, const ROW: usize> {
    inputs: &'a [Input<'a>],
    /// The current tile's first set.
    first: usize,
}

impl<const ROW: usize> Prefetch for Ahead<'_, ROW> {
    #[inline(always)]
    fn prefetch(&self, set: usize, sets: usize) {
        let mut nth = set;
        while let Some(input) = self.inputs.get(nth) {
            let later = match input.reordering {
                None => Some(self.first + TILES_AHEAD * sets),
                // The next run is fetched in the order in which it lies, which memory serves best.
                Some(Reordering { sets: order, run, .. }) => order
                    .get(self.first + run)
                    .map(|&written| written as usize & !(run - 1) | self.first & (run - 1)),
            };
            if let Some(later) = later {
                prefetch(input.values, later * (ROW / sets), ROW);
            }
            nth += sets;
        }
    }
}

impl<S: Simd, A: Arithmetic<S>, const ROW: usize> Kernel for Tuned<'_, S, A, ROW> {
    fn run(&mut self, block: u64, inputs: &[Input], outputs: &mut [Output], ended: &mut [Vec<u128>]) {
        if let Some(large) = &self.large {
            large.start_block(block, outputs);
        }
        self.simd.vectorize(
            #[inline(always)]
            || self.run_block(block, inputs, outputs),
        );
        self.tallies.empty_into::<A::Lane, 1>(self.wiring, block, ended);
        if let Some(large) = &mut self.large {
            large.finish_block(block, ended);
        }
    }
}

impl<'a, S: Simd, A: Arithmetic<S>, const ROW: usize> Tuned<'a, S, A, ROW> {
    const SETS: usize = Tile::<S, A, ROW>::SETS;
    const TILE_DOTS: usize = Tile::<S, A, ROW>::DOTS;

    fn boxed(
        simd: S,
        arithmetic: A,
        wiring: &'a Wiring,
        starts: u64,
        large: Option<Large<'a, S>>,
    ) -> Box<dyn Kernel + 'a> {
        let looked_up = span(Self::TILE_DOTS, Self::TILE_DOTS + LOOKED_UP_DOTS) & span(0, wiring.inner_bits);
        let hidden = |set: u64| wiring.hide([0; 64], looked_up & !(set << Self::TILE_DOTS));
        Box::new(Self {
            simd,
            arithmetic,
            wiring,
            never: wiring.never_from(starts),
            looked_up: (0..1 << LOOKED_UP_DOTS).map(hidden).collect(),
            tile: Tile::new(simd, arithmetic, wiring),
            tallies: Tallies::new(wiring),
            queues: RowBuffer::new((1 << (wiring.inner_bits - Self::TILE_DOTS)) + MAX_INNER),
            copies: RowBuffer::new(size(wiring.outer)),
            large,
        })
    }

    #[inline(always)]
    fn run_block(&mut self, block: u64, inputs: &[Input], outputs: &mut [Output]) {
        let Self { simd, arithmetic, wiring, .. } = *self;
        let inner = span(0, wiring.inner_bits);
        let (reordered, in_order): (Vec<&Input>, Vec<&Input>) =
            inputs.iter().partition(|input| input.reordering.is_some());
        let outer_sources = inputs.iter().fold(0, |sources, input| sources | 1 << input.source);
        let recomputed = inner & !span(0, Self::TILE_DOTS + LOOKED_UP_DOTS);
        let by_outer = wiring.hide(self.never, wiring.outer & !block);
        let mut by_recomputed = by_outer;
        let mut recomputed_for = recomputed;

        for nth in 0..1 << (wiring.inner_bits - Self::TILE_DOTS) {
            let first = nth * Self::SETS;
            let visited = block | first as u64;
            if size(visited) > wiring.max_length {
                continue;
            }
            if visited & recomputed != recomputed_for {
                recomputed_for = visited & recomputed;
                by_recomputed = wiring.hide(by_outer, recomputed & !visited);
            }
            let blocked = Blocked(&by_recomputed, &self.looked_up[nth % (1 << LOOKED_UP_DOTS)]);
            let ahead = Ahead::<ROW> { inputs, first };
            if const { size_of::<A::Lane>() == 8 }
                && let Some(large) = &mut self.large
                && Large::<S>::is_large(visited)
            {
                let queues = self.queues.get_mut().as_flattened_mut();
                large.run_tile(visited, blocked, queues, inputs, outputs, &ahead);
                continue;
            }

            // Find the row of each source, and the slot in its queue of each inner target.
            let mut rows = [&[0; ROW]; 64];
            for (input, copy) in reordered.iter().zip(self.copies.get_mut()) {
                let Some(order) = input.reordering else { continue };
                let written = &order.sets[first..][..Self::SETS];
                let values = input.values;
                for set in 0..Self::SETS {
                    let start = written[set] as usize * A::Set::BYTES;
                    let from = &values[start..start + A::Set::BYTES];
                    A::Set::load_in_order(simd, from, order).store(&mut copy[set * A::Set::BYTES..]);
                }
                rows[input.source % 64] = copy;
            }
            for input in &in_order {
                rows[input.source % 64] = &input.values.as_chunks().0[nth];
            }
            let mut slots: [Option<&mut [u8; ROW]>; _] = [const { None }; MAX_INNER];
            let mut later_queues = &mut self.queues.get_mut()[1..];
            for (bit, slot) in slots[Self::TILE_DOTS..].iter_mut().enumerate() {
                let Some((queue, rest)) = later_queues.split_at_mut_checked((1 << bit) + 1) else { break };
                (*slot, later_queues) = (Some(&mut queue[nth % (1 << bit)]), rest);
            }
            for dot in members(first as u64) {
                rows[dot] = slots[dot].take().expect("each far inner dot has a queue");
            }

            let far = outer_sources | first as u64 | u64::from(visited == 0) << ORIGIN;
            let tile = self.tile.settle(&mut rows, (far, size(visited)), blocked, &ahead);
            self.tallies.add(simd, arithmetic, wiring, visited, &tile);
            let inner_targets = inner & !visited & !span(0, Self::TILE_DOTS);
            for dot in members(inner_targets) {
                tile.arrivals(dot, slots[dot].as_mut().expect("each far inner dot has a queue"));
            }
            for output in &mut *outputs {
                prefetch(output.values, (nth + TILES_AHEAD) * ROW, ROW);
                tile.arrivals(output.target, &mut output.values.as_chunks_mut().0[nth]);
            }
            // Most passes need neither of these, so they stay out of the loops above.
            if arithmetic.carries() || tile.restricted.is_some() {
                for dot in members(inner_targets) {
                    Self::finish_row(
                        simd,
                        arithmetic,
                        &tile,
                        dot,
                        slots[dot].as_mut().expect("each far inner dot has a queue"),
                    );
                }
                for output in &mut *outputs {
                    Self::finish_row(
                        simd,
                        arithmetic,
                        &tile,
                        output.target,
                        &mut output.values.as_chunks_mut().0[nth],
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn finish_row(simd: S, arithmetic: A, tile: &Settled<S, A, ROW>, target: usize, row: &mut [u8; ROW]) {
        tile.clear_barred(target, row);
        if arithmetic.carries() {
            for set in row.chunks_exact_mut(A::Set::BYTES) {
                arithmetic.carry(A::Set::load(simd, set)).store(set);
            }
        }
    }
}
