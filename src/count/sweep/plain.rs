//! The plain kernel: the recurrence as the manual writes it, one set at a time. Read this first.
//!
//! ```text
//! g(S + b, b) = Σ g(S, a), over the dots a of S that may step to b
//! ```
//!
//! It runs in the same blocks, buffers and lanes as the tuned kernel, which is tested against it.
//! It alone has [weights](super::weights).

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16, u64x8};

use super::Pass;
use super::bits::{members, size, span};
use super::buffers::{Input, Kernel, LANES, Output};
use super::wiring::{ByTarget, CORNER_SET, FIRST_CORNER, ORIGIN, Wiring};

/// The residues of one set of inner and outer dots. Bit c of a lane's index says if corner c is visited too.
type Residues = [u32; LANES];

pub struct Plain<'a, S: Simd> {
    simd: S,
    wiring: &'a Wiring,
    pass: Pass,
    /// The pass's point divided by its modulus, in units of 2^−32, with which a product needs no division.
    share: u32,
    /// The dots that some lane of the current set may not step to.
    restricted: u64,
    /// g(S, dot), for the current set S.
    values: [Residues; 64],
    /// Inner dot j queues 2^j values, from index 2^j of this.
    queues: Vec<Residues>,
}

impl<S: Simd> Kernel for Plain<'_, S> {
    fn run(&mut self, block: u64, inputs: &[Input], outputs: &mut [Output], ended: &mut [Vec<u128>]) {
        self.simd.vectorize(
            #[inline(always)]
            || self.run_block(block, inputs, outputs, ended),
        );
    }
}

impl<'a, S: Simd> Plain<'a, S> {
    pub fn new(simd: S, wiring: &'a Wiring, pass: Pass) -> Self {
        assert!(
            pass.modulus <= 1 << 31 || pass.modulus == 1 << 32,
            "the sum of two residues must fit a lane, or wrap"
        );
        let mut values = [[0; LANES]; 64];
        values[ORIGIN][0] = 1;
        let share = ((u128::from(pass.point) << 32) / pass.modulus) as u32;
        Self {
            simd,
            wiring,
            pass,
            share,
            restricted: 0,
            values,
            queues: vec![[0; LANES]; 1 << wiring.inner_bits],
        }
    }

    #[inline(always)]
    fn run_block(&mut self, block: u64, inputs: &[Input], outputs: &mut [Output], ended: &mut [Vec<u128>]) {
        let wiring = self.wiring;
        let inner = span(0, wiring.inner_bits);
        let by_outer = wiring.hide(wiring.never_from(self.pass.starts), wiring.outer & !block);
        for set in (0..=inner).filter(|&set| size(block | set) <= wiring.max_length) {
            let visited = block | set;
            let index = set as usize;
            let dots = size(block | set);
            self.restricted =
                wiring.allowed[dots..=dots + 4].iter().fold(0, |restricted, allowed| restricted | !allowed);
            let blocked = wiring.hide(by_outer, inner & !set);
            let slot = |dot: usize| (1 << dot) + index % (1 << dot);

            // Fetch g(S, a) for each dot a of the set. The empty set has only the origin.
            let mut sources = set | u64::from(visited == 0) << ORIGIN;
            for dot in members(set) {
                self.values[dot] = self.queues[slot(dot)];
            }
            for input in inputs {
                self.values[input.source] = read(self.simd, input, index);
                sources |= 1 << input.source;
            }
            self.step_onto_corners(sources, &blocked, dots);
            sources |= CORNER_SET;

            // Count the patterns that end here.
            for (&ends, by_length) in wiring.ends.iter().zip(&mut *ended) {
                let patterns = self.sum(u32x16::splat(self.simd, 0), sources & ends).to_array();
                for (lane, residue) in patterns.into_iter().enumerate() {
                    wiring.tally(by_length, visited | (lane as u64) << FIRST_CORNER, residue.into());
                }
            }

            // Send g(S + b, b) for each dot b that the set lacks.
            for dot in members(inner & !set) {
                self.queues[slot(dot)] = self.arrivals(dot, sources & !blocked[dot], dots).to_array();
            }
            for output in &mut *outputs {
                let arrivals = self.arrivals(output.target, sources & !blocked[output.target], dots);
                bytemuck::cast_slice_mut::<_, Residues>(output.values)[index] = arrivals.to_array();
            }
        }
    }

    /// A step onto a corner stays within the set, and moves to the lane that has the corner too.
    /// Each round lets a pattern end in one more corner in a row.
    #[inline(always)]
    fn step_onto_corners(&mut self, sources: u64, blocked: &ByTarget, dots: usize) {
        let mut from_others = [u32x16::splat(self.simd, 0); 4];
        for (corner, dot) in members(CORNER_SET).enumerate() {
            from_others[corner] = self.arrivals(dot, sources & !blocked[dot], dots);
            self.values[dot] = [0; LANES];
        }
        let links = members(CORNER_SET).filter(|&dot| CORNER_SET & !blocked[dot] != 0).count();
        for _round in 0..links.max(1) {
            for (corner, from_others) in from_others.into_iter().enumerate() {
                let dot = FIRST_CORNER + corner;
                let bit = 1 << corner;
                let arrivals = self.add(from_others, self.arrivals(dot, CORNER_SET & !blocked[dot], dots));
                self.values[dot] =
                    array::from_fn(|lane| if lane & bit == 0 { 0 } else { arrivals[lane ^ bit] });
            }
        }
    }

    /// The patterns that step to `target` from `sources`, each times the weight of its step, by
    /// Horner's rule. The set has `dots` dots besides its corners.
    #[inline(always)]
    fn arrivals(&self, target: usize, sources: u64, dots: usize) -> u32x16<S> {
        let mut sum = u32x16::splat(self.simd, 0);
        let mut is_zero = true;
        for &of_weight in self.wiring.by_weight[target].iter().rev() {
            sum = self.sum(if is_zero { sum } else { self.times_point(sum) }, sources & of_weight);
            is_zero &= sources & of_weight == 0;
        }
        if self.restricted >> target & 1 == 1 {
            // Each corner that a lane has makes the target's position one later.
            let is_allowed = |lane: usize| self.wiring.allowed[dots + size(lane as u64)] >> target & 1 == 1;
            sum &= u32x16::from_fn(self.simd, |lane| if is_allowed(lane) { u32::MAX } else { 0 });
        }
        sum
    }

    /// Multiplies by the pass's point with Shoup's method: `share` gives the quotient by the modulus, or one less.
    #[inline(always)]
    fn times_point(&self, x: u32x16<S>) -> u32x16<S> {
        // The upper halves of the products, for the two lanes of each pair in turn.
        let pairs = x.bitcast::<u64x8<S>>();
        let lower = u64::from(u32::MAX);
        let share = u64::from(self.share);
        let quotient: u32x16<S> =
            (((pairs & lower) * share) >> 32 | ((pairs >> 32) * share) & !lower).bitcast();
        self.add(x * self.pass.point - quotient * self.pass.modulus as u32, u32x16::splat(self.simd, 0))
    }

    #[inline(always)]
    fn sum(&self, mut sum: u32x16<S>, sources: u64) -> u32x16<S> {
        for source in members(sources) {
            sum = self.add(sum, u32x16::simd_from(self.simd, self.values[source]));
        }
        sum
    }

    /// Adds two residues. If their sum is below the modulus, subtracting that wraps round, so the lesser result is right.
    #[inline(always)]
    fn add(&self, x: u32x16<S>, y: u32x16<S>) -> u32x16<S> {
        (x + y).min(x + y - self.pass.modulus as u32)
    }
}

#[inline(always)]
fn read<S: Simd>(simd: S, input: &Input, set: usize) -> Residues {
    let written: &[Residues] = bytemuck::cast_slice(input.values);
    let Some(order) = input.reordering else { return written[set] };
    let lanes = u32x16::simd_from(simd, written[order.sets[set] as usize]);
    lanes.swizzle_dyn(u8x64::from_slice(simd, &order.bytes[..size_of::<Residues>()])).to_array()
}
