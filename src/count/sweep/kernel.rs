//! Computes one block: g(S+b, b) = Σ g(S, a) over the sources a that may step to the target b.
//!
//! The block's sets are taken in counting order, `TILE` at a time. The sets of a tile differ in
//! the lowest dots, the *tile dots*, and their lanes differ in the corners. These *near* dots are
//! settled set by set. For all other dots the tile shares one control flow, and works on *rows*
//! of `TILE` values.

use fearless_simd::Simd;

use super::arithmetic::Arithmetic;
use super::bits::{members, size, span};
use super::buffers::{Input, Output};
use super::lanes::{LANES, Lanes};
use super::split::MAX_INNER;
use super::tile::{Blocked, Tile, add};
use super::wiring::{ByTarget, CORNER_SET, FIRST_CORNER, ORIGIN, Wiring};

/// What the lowest inner dots above the tile hide is looked up, and the rest is recomputed.
const LOOKED_UP_DOTS: usize = 3;

pub struct Kernel<'a, S: Simd, A: Arithmetic<S>, const TILE: usize> {
    simd: S,
    wiring: &'a Wiring,
    arithmetic: A,
    /// g(S, dot) for the sets of the current tile.
    rows: Box<[[A::Value; TILE]; 64]>,
    /// Inner dot j queues its values in a ring of 2^j sets, which starts at set 2^j of this.
    rings: Vec<A::Value>,
    /// The patterns of the block, by their number of inner dots.
    tallies: Vec<[A::Value; MAX_INNER + 1]>,
    never: ByTarget,
    /// What the unvisited tile dots hide, for each set of a tile.
    tile_hides: Box<[ByTarget; TILE]>,
    looked_up_hides: Box<[ByTarget; 1 << LOOKED_UP_DOTS]>,
    /// For a set of tile dots: all ones for each set of a tile that lacks one of them, else zero.
    gates: [[u64; TILE]; TILE],
}

impl<'a, S: Simd, A: Arithmetic<S>, const TILE: usize> Kernel<'a, S, A, TILE> {
    const TILE_DOTS: usize = TILE.ilog2() as usize;
    const NEAR: u64 = span(0, Self::TILE_DOTS) | CORNER_SET;

    #[inline(always)]
    pub fn new(simd: S, wiring: &'a Wiring, modulus: u128, starts: u64) -> Self {
        let zero = A::Value::filled(simd, 0);
        let inner = span(0, wiring.inner_bits);
        let hides = |visited: usize, first: usize, dots: usize| {
            wiring.hide([0; 64], !((visited as u64) << first) & span(first, first + dots) & inner)
        };
        let mut rows = Box::new([[zero; TILE]; 64]);
        rows[ORIGIN][0] = A::Value::from_residues(simd, std::array::from_fn(|lane| u64::from(lane == 0)));
        Self {
            simd,
            wiring,
            arithmetic: A::new(simd, modulus),
            rows,
            rings: vec![zero; 1 << wiring.inner_bits],
            tallies: vec![[zero; MAX_INNER + 1]; wiring.ends.len()],
            never: std::array::from_fn(|target| wiring.never[target] & !((starts >> target & 1) << ORIGIN)),
            tile_hides: Box::new(std::array::from_fn(|set| hides(set, 0, Self::TILE_DOTS))),
            looked_up_hides: Box::new(std::array::from_fn(|set| hides(set, Self::TILE_DOTS, LOOKED_UP_DOTS))),
            gates: std::array::from_fn(|dots| {
                std::array::from_fn(|set| if dots & !set == 0 { 0 } else { u64::MAX })
            }),
        }
    }

    /// Computes the block, and adds `weight` times its patterns to `by_length`.
    #[inline(always)]
    pub fn run(
        &mut self,
        block: u64,
        inputs: &[Input],
        outputs: &mut [Output],
        weight: usize,
        by_end: &mut [Vec<u128>],
    ) {
        let wiring = self.wiring;
        let recomputed = span(0, wiring.inner_bits) & !span(0, Self::TILE_DOTS + LOOKED_UP_DOTS);
        let by_outer = wiring.hide(self.never, wiring.outer & !block);
        let outer_sources = inputs.iter().fold(0, |sources, input| sources | 1 << input.source);
        let (mut by_recomputed, mut recomputed_for) = (by_outer, recomputed);
        for first in (0..1_u64 << wiring.inner_bits).step_by(TILE) {
            if size(block | first) > wiring.max_length {
                continue;
            }
            if first & recomputed != recomputed_for {
                recomputed_for = first & recomputed;
                by_recomputed = wiring.hide(by_outer, recomputed & !first);
            }
            let origin = u64::from(block | first == 0) << ORIGIN;
            self.run_tile(block | first, outer_sources | first | origin, &by_recomputed, inputs, outputs);
        }
        let required_lanes = (wiring.required >> FIRST_CORNER) as usize;
        for (tallies, by_length) in self.tallies.iter_mut().zip(by_end) {
            for (inner_dots, tally) in tallies.iter_mut().enumerate() {
                let residues = std::mem::replace(tally, A::Value::filled(self.simd, 0)).residues();
                for lane in (0..LANES).filter(|lane| required_lanes & !lane == 0) {
                    if let Some(tally) = by_length.get_mut(size(block) + inner_dots + size(lane as u64)) {
                        *tally += u128::from(residues[lane]) * weight as u128;
                    }
                }
            }
        }
    }

    /// Computes the tile whose least set is `visited`, on whose `far` dots a pattern may have ended.
    #[inline(always)]
    fn run_tile(
        &mut self,
        visited: u64,
        far: u64,
        by_recomputed: &ByTarget,
        inputs: &[Input],
        outputs: &mut [Output],
    ) {
        let Self { simd, wiring, arithmetic, .. } = *self;
        let inner = span(0, wiring.inner_bits);
        let first = (visited & inner) as usize;
        let looked_up = &self.looked_up_hides[first / TILE % (1 << LOOKED_UP_DOTS)];
        let mut tile = Tile {
            simd,
            arithmetic,
            rows: &mut self.rows,
            blocked: Blocked(by_recomputed, looked_up),
            tile_hides: &self.tile_hides,
            gates: &self.gates,
        };
        let ring = |dot: usize| (1 << dot) + first % (1 << dot);

        let mut total = [A::Value::filled(simd, 0); TILE];
        for input in inputs {
            let row = input.read::<S, A, TILE>(simd, first);
            add(&mut total, &row);
            tile.rows[input.source % 64] = row;
        }
        for dot in members(first as u64) {
            let row = self.rings[ring(dot)..].first_chunk().expect("a ring holds whole tiles");
            add(&mut total, row);
            tile.rows[dot] = *row;
        }
        if visited == 0 {
            add(&mut total, &tile.rows[ORIGIN]);
        }

        tile.settle_near_dots(far, &total, inputs, first);
        for dot in members(Self::NEAR) {
            add(&mut total, &tile.rows[dot]);
        }
        let sources = far | Self::NEAR;

        for (tallies, ends) in self.tallies.iter_mut().zip(&wiring.ends) {
            let ended = tile.sum_without(!ends, sources, &total);
            let missing = wiring.required & !CORNER_SET & !visited;
            for (set, &ended) in ended.iter().enumerate() {
                if missing & !(set as u64) == 0 {
                    let tally = &mut tallies[size((first | set) as u64)];
                    *tally = arithmetic.reduce(*tally + ended);
                }
            }
        }

        for dot in members(inner & !Self::NEAR & !visited) {
            let ring = self.rings[ring(dot)..].first_chunk_mut().expect("a ring holds whole tiles");
            *ring = tile.reduced(tile.arrivals(dot, sources, &total));
        }
        for output in outputs {
            let row = tile.reduced(tile.arrivals(output.target, sources, &total));
            output.write::<S, A, TILE>(simd, first, &row);
        }
    }
}
