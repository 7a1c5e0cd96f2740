//! The recurrence within one tile. [The folder's opening](super) works one through.
//!
//! The sets of a tile differ in the *tile dots*, and their lanes differ in the corners. These are
//! the *near* dots: a step onto one stays within the tile, so their values are settled set by set.
//! Every other dot is *far*. It is visited in all sets of the tile or in none, so whole rows can be
//! added under one control flow.
//!
//! ```text
//! settle:    total = the sum of the far rows
//!            for each near dot: what arrives from far dots = total − the far rows hidden from it
//!            for each set, small ones first: step among the near dots, which fills their rows
//!            total += the near rows
//! arrivals:  the row for a far target = total − the rows hidden from it
//! ```

use fearless_simd::Simd;

use super::arithmetic::Arithmetic;
use super::lanes::{Lanes, Vector, unrolled};
use super::rows::{RowBuffer, Sources, Sum};
use super::tables::{MAX_PARTS, MAX_SETS, MAX_TILE_DOTS, StepMask, Tables, lacked};
use crate::count::sweep::bits::{members, size, span};
use crate::count::sweep::split::CORNERS;
use crate::count::sweep::wiring::{ByTarget, CORNER_SET, FIRST_CORNER, ORIGIN, Wiring};

const MAX_NEAR: usize = MAX_TILE_DOTS + CORNERS;

/// The sources that are blocked for each target in all sets of a tile, as the union of two tables.
#[derive(Clone, Copy)]
pub struct Blocked<'a>(pub &'a ByTarget, pub &'a ByTarget);

impl Blocked<'_> {
    #[inline(always)]
    fn of(self, target: usize) -> u64 {
        self.0[target % 64] | self.1[target % 64]
    }
}

pub struct Tile<S: Simd, A: Arithmetic<S>, const ROW: usize> {
    simd: S,
    arithmetic: A,
    tables: Box<Tables<ROW>>,
    /// The row of each near dot, then the row of what arrives at each from far dots, and last the total.
    scratch: RowBuffer<ROW>,
}

/// A tile whose sources are all known.
pub struct Settled<'a, S: Simd, A: Arithmetic<S>, const ROW: usize> {
    simd: S,
    arithmetic: A,
    tables: &'a Tables<ROW>,
    blocked: Blocked<'a>,
    rows: &'a Sources<'a, ROW>,
    sources: u64,
    total: &'a [u8; ROW],
    zero: &'a [u8; ROW],
    /// The number of far dots, if some position within the tile's reach allows only some dots.
    pub restricted: Option<usize>,
}

impl<S: Simd, A: Arithmetic<S>, const ROW: usize> Tile<S, A, ROW> {
    pub const SETS: usize = ROW / A::Set::BYTES;
    pub const DOTS: usize = Self::SETS.ilog2() as usize;

    /// The parts of a row, each of which is summed in registers.
    const PARTS: usize = ROW / Sum::<S, A, ROW>::STEP;

    pub fn new(simd: S, arithmetic: A, wiring: &Wiring) -> Self {
        const {
            assert!(
                ROW.is_power_of_two()
                    && Self::SETS >= 4
                    && Self::SETS <= MAX_SETS
                    && Self::PARTS <= MAX_PARTS
            )
        };
        let tables = Tables::new(wiring, Self::DOTS, Self::STEADY, Self::PARTS, size_of::<A::Lane>());
        Self { simd, arithmetic, tables, scratch: RowBuffer::new(2 * MAX_NEAR + 1) }
    }

    /// The bit of each near dot, the tile dots first.
    #[inline(always)]
    fn near_dot(nth: usize) -> usize {
        if nth < Self::DOTS { nth } else { FIRST_CORNER + nth - Self::DOTS }
    }

    /// The *steady* tile dots: within one part of a row, each is in all the sets or in none.
    const STEADY: u64 = span(0, Self::DOTS) & !((Sum::<S, A, ROW>::STEP.div_ceil(A::Set::BYTES) - 1) as u64);

    /// The steady tile dots that the sets of one part lack, for the part from the byte `at` of a row. The
    /// rows of those dots are zero in that part.
    #[inline(always)]
    fn lacked_at(at: usize) -> u64 {
        lacked(Self::STEADY, at / A::Set::BYTES)
    }

    /// Works out the rows of the near dots from those of the `far` sources. `meanwhile` is called
    /// for each set, while the CPU waits on its own results and memory is idle.
    #[inline(always)]
    pub fn settle<'a>(
        &'a mut self,
        rows: &'a mut Sources<'a, ROW>,
        (far, far_dots): (u64, usize),
        blocked: Blocked<'a>,
        meanwhile: &impl Prefetch,
    ) -> Settled<'a, S, A, ROW> {
        let simd = self.simd;
        let arithmetic = self.arithmetic;
        let tables = &*self.tables;
        let zero = &tables.lacking.get()[0];
        let (near, rest) =
            self.scratch.get_mut().split_first_chunk_mut::<MAX_NEAR>().expect("it was made so");
        let (from_far, rest) = rest.split_first_chunk_mut::<MAX_NEAR>().expect("it was made so");
        let total = &mut rest[0];
        rows[ORIGIN] = &tables.origin.get()[0];
        let restricted = (tables.any_barred_after >> far_dots & span(0, Self::DOTS + CORNERS + 1) != 0)
            .then_some(far_dots);

        for at in (0..ROW).step_by(Sum::<S, A, ROW>::STEP) {
            let mut sum = Sum::new(simd, arithmetic, at, zero);
            sum.add(rows, far);
            sum.store(total);
        }
        let by_far =
            Settled { simd, arithmetic, tables, blocked, rows, sources: far, total, zero, restricted: None };
        for (nth, row) in from_far.iter_mut().enumerate().take(Self::DOTS + CORNERS) {
            by_far.arrivals(Self::near_dot(nth), row);
        }

        let mut step_masks = [[&tables.step_masks[0]; MAX_TILE_DOTS]; MAX_NEAR];
        let mut links = 0;
        for (nth, masks) in step_masks.iter_mut().enumerate().take(Self::DOTS + CORNERS) {
            let dot = Self::near_dot(nth);
            let blocked = blocked.of(Self::near_dot(nth));
            for (tile_dot, mask) in masks.iter_mut().enumerate().take(Self::DOTS) {
                let blockers = tables.blockers[dot][tile_dot] as usize
                    | (blocked as usize >> tile_dot & 1) << MAX_TILE_DOTS;
                *mask = &tables.step_masks[blockers.min(MAX_SETS)];
            }
        }
        for corner in 0..CORNERS {
            links |= (!blocked.of(FIRST_CORNER + corner) & CORNER_SET) >> FIRST_CORNER << (CORNERS * corner);
        }
        let step_masks = &step_masks;
        if restricted.is_some() {
            NearSteps { simd, arithmetic, near, from_far, tables, restricted, step_masks }
                .settle_restricted(links);
        } else {
            NearSteps { simd, arithmetic, near, from_far, tables, restricted: None, step_masks }
                .settle_all(links, meanwhile);
        }

        for (nth, row) in near.iter().enumerate().take(Self::DOTS + CORNERS) {
            rows[Self::near_dot(nth)] = row;
        }
        let near_dots = span(0, Self::DOTS) | CORNER_SET;
        for at in (0..ROW).step_by(Sum::<S, A, ROW>::STEP) {
            let mut sum = Sum::new(simd, arithmetic, at, total);
            sum.add(rows, near_dots & !Self::lacked_at(at));
            sum.store(total);
        }
        Settled { simd, arithmetic, tables, blocked, rows, sources: far | near_dots, total, zero, restricted }
    }
}

/// Fetches what later tiles will need, a share at each of a tile's `sets`.
pub trait Prefetch {
    fn prefetch(&self, set: usize, sets: usize);
}

/// The steps among the near dots of one tile.
struct NearSteps<'a, S: Simd, A: Arithmetic<S>, const ROW: usize> {
    simd: S,
    arithmetic: A,
    near: &'a mut [[u8; ROW]; MAX_NEAR],
    from_far: &'a [[u8; ROW]; MAX_NEAR],
    tables: &'a Tables<ROW>,
    restricted: Option<usize>,
    /// The mask between each near dot and each tile dot. A step and its reverse have the same blockers.
    step_masks: &'a [[&'a StepMask; MAX_TILE_DOTS]; MAX_NEAR],
}

impl<S: Simd, A: Arithmetic<S>, const ROW: usize> NearSteps<'_, S, A, ROW> {
    const DOTS: usize = Tile::<S, A, ROW>::DOTS;
    const SETS: usize = Tile::<S, A, ROW>::SETS;

    #[inline(always)]
    fn value(&self, row: &[u8; ROW], set: usize) -> A::Set {
        A::Set::load(self.simd, &row[set * A::Set::BYTES..])
    }

    /// Those of the patterns on `set` that may have `target` as their next dot.
    #[inline(always)]
    fn allowed(&self, patterns: A::Set, target: usize, set: usize) -> A::Set {
        let Some(far_dots) = self.restricted else { return patterns };
        patterns.and(self.value(self.tables.lane_mask(target, far_dots + size(set as u64)), 0))
    }

    /// Adds `value` to `sum` if the step between a near dot and a tile dot is legal in `set`.
    #[inline(always)]
    fn plus(&self, sum: A::Set, value: A::Set, near_dot: usize, tile_dot: usize, set: usize) -> A::Set {
        self.arithmetic
            .add_sets(sum, value.and(A::Set::filled(self.simd, self.step_masks[near_dot][tile_dot][set])))
    }

    #[inline(always)]
    fn settle_all(mut self, links: u64, meanwhile: &impl Prefetch) {
        // Unrolled, larger tiles and narrower registers gain little, and take minutes to compile.
        if const { Self::SETS == 4 && size_of::<S::u8s>() > 16 } {
            unrolled!(set in 0 1 2 3 => {
                meanwhile.prefetch(set, Self::SETS);
                self.settle(set, links & self.tables.links[set]);
            });
            return;
        }
        // The sets go by size, so that few must wait for the result of the one just before.
        let order: &[u8] = match Self::SETS {
            4 => &[0, 1, 2, 3],
            8 => &[0, 1, 2, 4, 3, 5, 6, 7],
            _ => &[0, 1, 2, 4, 8, 3, 5, 6, 9, 10, 12, 7, 11, 13, 14, 15],
        };
        for set in order.iter().map(|&set| set as usize % Self::SETS) {
            meanwhile.prefetch(set, Self::SETS);
            self.settle(set, links & self.tables.links[set]);
        }
    }

    /// Settles all sets of a tile with a restricted position. Out of line, it costs the usual tile nothing.
    #[cold]
    #[inline(never)]
    fn settle_restricted(mut self, links: u64) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for set in 0..Self::SETS {
                    self.settle(set, links & self.tables.links[set]);
                }
            },
        );
    }

    /// Finishes the corners of `set`, and steps on to each tile dot that it lacks. Bit 4a + b of
    /// `links` says that the step between the corners a and b is legal.
    #[inline(always)]
    fn settle(&mut self, set: usize, links: u64) {
        let visited = || members(set as u64).map(|dot| dot % MAX_TILE_DOTS);
        let mut corners = [A::Set::filled(self.simd, 0); CORNERS];
        for (corner, sum) in corners.iter_mut().enumerate() {
            *sum = self.value(&self.from_far[Self::DOTS + corner], set);
        }
        for dot in visited() {
            let value = self.value(&self.near[dot], set);
            for (corner, sum) in corners.iter_mut().enumerate() {
                *sum = self.plus(*sum, value, Self::DOTS + corner, dot, set);
            }
        }
        unrolled!(corner in 0 1 2 3 => corners[corner] = self.arithmetic.carry(self.allowed(corners[corner], FIRST_CORNER + corner, set)).onto(corner));
        if links != 0 {
            corners = self.step_between_corners(corners, links, set);
        }
        for (corner, value) in corners.iter().enumerate() {
            value.store(&mut self.near[Self::DOTS + corner][set * A::Set::BYTES..]);
        }
        for target in members(!set as u64 & span(0, Self::DOTS)).map(|dot| dot % MAX_TILE_DOTS) {
            let mut sum = self.value(&self.from_far[target], set);
            for dot in visited() {
                sum = self.plus(sum, self.value(&self.near[dot], set), target, dot, set);
            }
            for (corner, &value) in corners.iter().enumerate() {
                sum = self.plus(sum, value, Self::DOTS + corner, target, set);
            }
            self.arithmetic
                .carry(self.allowed(sum, target, set))
                .store(&mut self.near[target][(set | 1 << target) % Self::SETS * A::Set::BYTES..]);
        }
    }

    /// A step from corner to corner reads a lane with one corner fewer, so each round adds one more
    /// such step. If no corner has two links, one round is all.
    #[inline(always)]
    fn step_between_corners(&self, entered: [A::Set; CORNERS], links: u64, set: usize) -> [A::Set; CORNERS] {
        let arithmetic = self.arithmetic;
        let linked = size((links | links >> 4 | links >> 8 | links >> 12) & 15);
        let mut values = entered;
        for _round in 0..if size(links) > linked { linked - 1 } else { 1 } {
            let mut arriving = [A::Set::filled(self.simd, 0); CORNERS];
            unrolled!(a in 1 2 3 => unrolled!(b in 0 1 2 => if b < a && links >> (CORNERS * a + b) & 1 == 1 {
                arriving[a] = arithmetic.add_sets(arriving[a], values[b]);
                arriving[b] = arithmetic.add_sets(arriving[b], values[a]);
            }));
            unrolled!(corner in 0 1 2 3 => values[corner] = arithmetic.add_sets(entered[corner], self.allowed(arriving[corner], FIRST_CORNER + corner, set).onto(corner)));
        }
        unrolled!(corner in 0 1 2 3 => values[corner] = arithmetic.carry(values[corner]));
        values
    }
}

impl<S: Simd, A: Arithmetic<S>, const ROW: usize> Settled<'_, S, A, ROW> {
    /// Sums the rows of those `sources` that are `wanted`, for the part from the byte `at`.
    #[inline(always)]
    fn sum(&self, at: usize, wanted: u64, sources: u64, is_sparse: bool) -> Sum<S, A, ROW> {
        let mut sum =
            Sum::new(self.simd, self.arithmetic, at, if is_sparse { self.zero } else { self.total });
        if is_sparse {
            sum.add(self.rows, sources & wanted);
        } else {
            sum.subtract(self.rows, sources & !wanted);
        }
        sum
    }

    /// Writes the patterns that step to `target`. They are not yet carried, nor held to any position.
    #[inline(always)]
    pub fn arrivals(&self, target: usize, row: &mut [u8; ROW]) {
        let target = target % 64;
        let open = self.sources & !self.blocked.of(target);
        if const { Tile::<S, A, ROW>::PARTS == 2 } {
            unrolled!(part in 0 1 => self.part_of_arrivals(part, target, open, row));
        } else {
            for part in 0..Tile::<S, A, ROW>::PARTS {
                self.part_of_arrivals(part, target, open, row);
            }
        }
    }

    /// Clears the patterns in a target's row that would have it at a position where it is not allowed.
    #[inline(always)]
    pub fn clear_barred(&self, target: usize, row: &mut [u8; ROW]) {
        let Some(far_dots) = self.restricted else { return };
        for (set, lanes) in (0..).zip(row.chunks_exact_mut(A::Set::BYTES)) {
            let mask = A::Set::load(self.simd, self.tables.lane_mask(target, far_dots + size(set)));
            A::Set::load(self.simd, lanes).and(mask).store(lanes);
        }
    }

    #[inline(always)]
    fn part_of_arrivals(&self, part: usize, target: usize, open: u64, row: &mut [u8; ROW]) {
        let Self { tables, rows, sources, .. } = *self;
        let at = part * Sum::<S, A, ROW>::STEP;
        let lacked = Tile::<S, A, ROW>::lacked_at(at);
        let (in_all, in_some) = tables.hidden[part][target];
        // No pattern steps to a dot that it has visited.
        if Tile::<S, A, ROW>::STEADY & !lacked & 1 << target == 0 {
            let mut sum = self.sum(at, open & !in_all, sources & !lacked, tables.is_sparse);
            for source in members(open & in_some & !lacked) {
                sum.subtract_where(
                    rows[source],
                    &tables.lacking.get()[tables.blockers[target][source] as usize],
                );
            }
            sum.store(row);
        }
    }

    /// The patterns that end on one of `ends`: the total, or else a sum that is written to `row`.
    #[inline(always)]
    pub fn ended<'a>(&'a self, ends: u64, row: &'a mut [u8; ROW]) -> &'a [u8; ROW] {
        if self.sources & !ends == 0 {
            return self.total;
        }
        for at in (0..ROW).step_by(Sum::<S, A, ROW>::STEP) {
            self.sum(at, ends, self.sources, 2 * size(ends & self.sources) < size(self.sources)).store(row);
        }
        row
    }
}
