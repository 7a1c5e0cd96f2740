//! The large tiles of an exact pass, whose values need a second limb.
//!
//! g(S, b) ≤ (|S| − 1)!, and 20! < 2^64. So a tile whose sets have at most 20 dots, corners included,
//! is exact in wrapping u64, and so are its totals and the values that it sends on. That is most
//! tiles. The others copy their sources into two limbs, and their results back.
//!
//! Buffers and queues always hold a value modulo 2^64. Its upper limb is kept beside that, but only
//! for a set that has over 21 dots in its fullest lane.

use std::cmp::Reverse;

use fearless_simd::Simd;
use itertools::Itertools;

use super::arithmetic::{Arithmetic, InLimbs, Limbs};
use super::lanes::{LINE, Lanes, Vector, Wide, prefetch};
use super::rows::RowBuffer;
use super::tallies::Tallies;
use super::tile::{Blocked, Prefetch, Tile};
use crate::count::sweep::bits::{members, size, span};
use crate::count::sweep::buffers::{Input, Output};
use crate::count::sweep::memory::{EXACT_TILE_DOTS as TILE_DOTS, ONE_LIMB_DOTS, UPPER_FROM_DOTS, upper_sets};
use crate::count::sweep::split::CORNERS;
use crate::count::sweep::wiring::{ORIGIN, Wiring};
use crate::count::sweep::word::LIMB_BITS;

/// The bytes of one limb of a set.
const SET: usize = 128;
/// The bytes of a tile's row in one limb, and in two.
pub const NARROW_ROW: usize = SETS * SET;
const ROW: usize = 2 * NARROW_ROW;
const SETS: usize = 1 << TILE_DOTS;

pub struct Large<'a, S: Simd> {
    simd: S,
    wiring: &'a Wiring,
    tile: Tile<S, InLimbs, ROW>,
    tallies: Tallies<ROW>,
    /// A row for each source, and one for a result.
    copies: RowBuffer<ROW>,
    /// The upper limbs of the inner dots' queues, laid out as those are.
    queues: RowBuffer<SET>,
    /// The place of each inner set's upper limbs in a buffer. Larger sets come first, since only those have any.
    places: Vec<u16>,
}

impl<'a, S: Simd> Large<'a, S> {
    /// `None` if no pattern is long enough to need a second limb.
    pub fn new(simd: S, wiring: &'a Wiring) -> Option<Self> {
        (wiring.max_length > ONE_LIMB_DOTS).then(|| {
            let places = places_by_size(wiring.inner_bits);
            let copies = RowBuffer::new(wiring.inner_bits + size(wiring.outer) + 1);
            let queues = RowBuffer::new(places.len() + wiring.inner_bits * SETS);
            Self {
                simd,
                wiring,
                tile: Tile::new(simd, InLimbs, wiring),
                tallies: Tallies::new(wiring),
                copies,
                queues,
                places,
            }
        })
    }

    /// Whether the tile whose least set is `visited` needs two limbs.
    #[inline(always)]
    pub fn is_large(visited: u64) -> bool {
        size(visited) + TILE_DOTS + CORNERS > ONE_LIMB_DOTS
    }

    pub fn start_block(&self, block: u64, outputs: &mut [Output]) {
        for output in outputs {
            *output.upper = vec![0; upper_sets(self.wiring.inner_bits, size(block) + 1) * SET];
        }
    }

    pub fn finish_block(&mut self, block: u64, ended: &mut [Vec<u128>]) {
        self.tallies.empty_into::<u64, 2>(self.wiring, block, ended);
    }

    /// Computes a large tile. It is a function of its own, which keeps the loop over the small tiles small.
    #[inline(never)]
    pub fn run_tile(
        &mut self,
        visited: u64,
        blocked: Blocked,
        lower_queues: &mut [u8],
        inputs: &[Input],
        outputs: &mut [Output],
        ahead: &impl Prefetch,
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || self.compute(visited, blocked, lower_queues, inputs, outputs, ahead),
        );
    }

    /// Upper limbs lie in the order of their sets' sizes, which the CPU cannot foresee.
    #[inline(always)]
    fn fetch_next_upper_limbs(&self, visited: u64, inputs: &[Input]) {
        let inner = span(0, self.wiring.inner_bits);
        let block = visited & !inner;
        let mut later = ((visited & inner) as usize + SETS..self.places.len()).step_by(SETS);
        let Some(next) = later.find(|first| has_upper(block, first + SETS - 1)) else { return };
        for set in (next..next + SETS).filter(|&set| has_upper(block, set)) {
            for input in inputs {
                let place = usize::from(self.places[written(input, set)]);
                // Upper limbs need not start on a cache line, so one more line is fetched.
                prefetch(input.upper, place * SET, SET + LINE);
            }
        }
    }

    #[inline(always)]
    fn compute(
        &mut self,
        visited: u64,
        blocked: Blocked,
        lower_queues: &mut [u8],
        inputs: &[Input],
        outputs: &mut [Output],
        ahead: &impl Prefetch,
    ) {
        self.fetch_next_upper_limbs(visited, inputs);
        let Self { simd, wiring, ref places, .. } = *self;
        let inner = span(0, wiring.inner_bits);
        let first = (visited & inner) as usize;
        let slot = |dot: usize| (1 << dot) + (dot - TILE_DOTS) * SETS + first % (1 << dot);
        let lower_queues = lower_queues.as_chunks_mut::<SET>().0;
        let upper_queues = self.queues.get_mut();

        let (result, copies) = self.copies.get_mut().split_first_mut().expect("it was made so");
        let mut far = first as u64;
        let mut rows = [&[0; ROW]; 64];
        let mut copies = copies.iter_mut();
        for (dot, copy) in members(first as u64).zip(&mut copies) {
            for set in 0..SETS {
                let upper = if has_upper(visited, set) {
                    Some(Wide::load(simd, &upper_queues[slot(dot) + set]))
                } else {
                    None
                };
                split(Wide::load(simd, &lower_queues[slot(dot) + set]), upper)
                    .store(&mut copy[2 * SET * set..]);
            }
            rows[dot] = copy;
        }
        for (input, copy) in inputs.iter().zip(copies) {
            for set in 0..SETS {
                let written = written(input, first + set);
                let upper = match has_upper(visited, set) {
                    true => Some(read(simd, input, &input.upper[places[written] as usize * SET..])),
                    false => None,
                };
                split(read(simd, input, &input.values[written * SET..]), upper)
                    .store(&mut copy[2 * SET * set..]);
            }
            (rows[input.source], far) = (copy, far | 1 << input.source);
        }
        assert!(far >> ORIGIN == 0, "the empty set is in no large tile");

        let tile = self.tile.settle(&mut rows, (far, size(visited)), blocked, ahead);
        self.tallies.add(simd, InLimbs, wiring, visited, &tile);
        for dot in members(inner & !visited & !span(0, TILE_DOTS)) {
            tile.arrivals(dot, result);
            tile.clear_barred(dot, result);
            for set in 0..SETS {
                let upper =
                    join(Limbs::load(simd, &result[2 * SET * set..]), &mut lower_queues[slot(dot) + set]);
                if has_upper(visited | 1 << dot, set) {
                    upper.store(&mut upper_queues[slot(dot) + set]);
                }
            }
        }
        for output in outputs {
            tile.arrivals(output.target, result);
            tile.clear_barred(output.target, result);
            for set in 0..SETS {
                let upper = join(
                    Limbs::load(simd, &result[2 * SET * set..]),
                    &mut output.values[(first + set) * SET..],
                );
                if has_upper(visited | 1 << output.target, set) {
                    upper.store(&mut output.upper[places[first + set] as usize * SET..]);
                }
            }
        }
    }
}

/// The place of each set of the inner dots, when larger sets come first.
fn places_by_size(inner_bits: usize) -> Vec<u16> {
    let mut by_size = (0..1 << inner_bits).collect_vec();
    by_size.sort_by_key(|&set| Reverse(size(set as u64)));
    let mut places = vec![0; by_size.len()];
    for (place, set) in (0..).zip(by_size) {
        places[set] = place;
    }
    places
}

/// Whether the dots of `visited` and of the inner `set` are together enough to have upper limbs.
#[inline(always)]
fn has_upper(visited: u64, set: usize) -> bool {
    size(visited | set as u64) >= UPPER_FROM_DOTS
}

/// The inner set under which an input's values for `set` were written.
#[inline(always)]
fn written(input: &Input, set: usize) -> usize {
    input.reordering.map_or(set, |order| order.sets[set].into())
}

#[inline(always)]
fn read<S: Simd>(simd: S, input: &Input, bytes: &[u8]) -> Wide<S> {
    match input.reordering {
        Some(order) => Wide::load_in_order(simd, bytes, order),
        None => Wide::load(simd, bytes),
    }
}

/// The limbs of values that are given modulo 2^64, with their upper limbs if they have passed that.
#[inline(always)]
fn split<S: Simd>(wrapped: Wide<S>, upper: Option<Wide<S>>) -> Limbs<S> {
    let [lower, carried] = InLimbs.carry([wrapped, Wide::filled(wrapped[0].simd, 0)]);
    [lower, upper.unwrap_or(carried)]
}

/// Stores the values modulo 2^64, and returns their upper limbs.
#[inline(always)]
fn join<S: Simd>(sum: Limbs<S>, wrapped: &mut [u8]) -> Wide<S> {
    let [lower, upper] = sum;
    [lower[0] + (upper[0] << LIMB_BITS), lower[1] + (upper[1] << LIMB_BITS)].store(wrapped);
    InLimbs.carry(sum)[1]
}
