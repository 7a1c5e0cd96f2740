//! The recurrence within one tile: sums over whole rows, and the near dots set by set.
//!
//! A corner's values are shifted to the lanes that contain it. A step from corner to corner thus
//! reads a lane with one corner fewer, and three rounds settle any chain of them.

use fearless_simd::Simd;

use super::arithmetic::Arithmetic;
use super::bits::{members, size};
use super::buffers::Input;
use super::lanes::Lanes;
use super::split::CORNERS;
use super::wiring::{ByTarget, CORNER_SET, FIRST_CORNER};

/// The sources that are blocked for each target in all sets of a tile.
#[derive(Clone, Copy)]
pub struct Blocked<'a>(pub &'a ByTarget, pub &'a ByTarget);

impl Blocked<'_> {
    #[inline(always)]
    fn of(self, target: usize) -> u64 {
        self.0[target % 64] | self.1[target % 64]
    }
}

/// Repeats `body` for each index, so that its shuffles are constants and its branches are its own.
macro_rules! unrolled {
    ($index:ident in $($value:literal)* => $body:expr) => {{
        $({
            #[allow(non_upper_case_globals)]
            const $index: usize = $value;
            $body;
        })*
    }};
}

/// What one tile works with.
pub struct Tile<'a, S: Simd, A: Arithmetic<S>, const TILE: usize> {
    pub simd: S,
    pub arithmetic: A,
    pub rows: &'a mut [[A::Value; TILE]; 64],
    pub blocked: Blocked<'a>,
    pub tile_hides: &'a [ByTarget; TILE],
    pub gates: &'a [[u64; TILE]; TILE],
}

impl<S: Simd, A: Arithmetic<S>, const TILE: usize> Tile<'_, S, A, TILE> {
    const TILE_DOTS: usize = TILE.ilog2() as usize;

    /// The sum of the rows of `sources` but for `unwanted`, given the `total` of them all.
    /// Most steps are legal under most rules, so it is usually quicker to subtract the others.
    #[inline(always)]
    pub fn sum_without(&self, unwanted: u64, sources: u64, total: &[A::Value; TILE]) -> [A::Value; TILE] {
        let (unwanted, wanted) = (sources & unwanted, sources & !unwanted);
        if size(unwanted) > size(wanted) + 2 {
            let mut sum = [A::Value::filled(self.simd, 0); TILE];
            for source in members(wanted) {
                add(&mut sum, &self.rows[source]);
            }
            return sum;
        }
        let mut sum = *total;
        for source in members(unwanted) {
            for (sum, &value) in sum.iter_mut().zip(&self.rows[source]) {
                *sum = *sum - value;
            }
        }
        sum
    }

    /// The unreduced patterns that step to `target` from `sources`, whose rows add up to `total`.
    #[inline(always)]
    pub fn arrivals(&self, target: usize, sources: u64, total: &[A::Value; TILE]) -> [A::Value; TILE] {
        let blocked = self.blocked.of(target);
        let mut sum = self.sum_without(blocked, sources, total);
        for source in members(self.tile_hides[0][target % 64] & sources & !blocked) {
            let mut blockers = 0;
            for dot in 0..Self::TILE_DOTS {
                blockers |= (self.tile_hides[(TILE - 1) ^ 1 << dot][target % 64] >> source & 1) << dot;
            }
            for (set, sum) in sum.iter_mut().enumerate() {
                let gate = A::Value::filled(self.simd, self.gates[blockers as usize % TILE][set]);
                *sum = *sum - (self.rows[source][set] & gate);
            }
        }
        sum
    }

    #[inline(always)]
    pub fn reduced(&self, mut row: [A::Value; TILE]) -> [A::Value; TILE] {
        if !self.arithmetic.wraps() {
            for value in &mut row {
                *value = self.arithmetic.reduce(*value);
            }
        }
        row
    }

    /// Fills the rows of the tile dots and the corners, from those of the `far` sources.
    #[inline(always)]
    pub fn settle_near_dots(&mut self, far: u64, total: &[A::Value; TILE], inputs: &[Input], first: usize) {
        for corner in 0..CORNERS {
            self.rows[FIRST_CORNER + corner] = self.arrivals(FIRST_CORNER + corner, far, total);
        }
        for dot in 0..Self::TILE_DOTS {
            let from_far = self.arrivals(dot, far, total);
            for (set, &value) in from_far.iter().enumerate() {
                if set >> dot & 1 == 0 {
                    self.rows[dot][set | 1 << dot] = value;
                }
            }
        }
        // By size, so that few sets wait for the one just before them.
        unrolled!(set in 0 1 2 4 3 5 6 7 => if const { set < TILE } {
            // This stretch waits on its own results and not on memory, so fetches hide well in it.
            for input in &inputs[inputs.len() * set / TILE..inputs.len() * (set + 1) / TILE] {
                input.prefetch::<S, A, TILE>(self.simd, first);
            }
            let corners = self.settle_corners(set);
            unrolled!(dot in 0 1 2 => if dot < Self::TILE_DOTS && set >> dot & 1 == 0 {
                let open = self.open(set, dot);
                let mut sum = self.plus_tile_dots(self.rows[dot][set | 1 << dot], open, set);
                unrolled!(corner in 0 1 2 3 => if open >> (FIRST_CORNER + corner) & 1 == 1 {
                    sum = sum + corners[corner];
                });
                self.rows[dot][set | 1 << dot] = self.arithmetic.reduce(sum);
            });
        });
    }

    /// Finishes the corners' values of one set, which so far hold what arrives from far sources.
    #[inline(always)]
    fn settle_corners(&mut self, set: usize) -> [A::Value; CORNERS] {
        let zero = A::Value::filled(self.simd, 0);
        let (mut entered, mut links) = ([zero; CORNERS], 0);
        unrolled!(corner in 0 1 2 3 => {
            let open = self.open(set, FIRST_CORNER + corner);
            links |= ((open & CORNER_SET) >> FIRST_CORNER) << (CORNERS * corner);
            let sum = self.plus_tile_dots(self.rows[FIRST_CORNER + corner][set], open, set);
            entered[corner] = self.arithmetic.reduce(sum).step_onto(corner);
        });
        let mut values = entered;
        if links != 0 {
            values = Self::step_between_corners(self.simd, &entered, &values, links);
            // If no corner has two links, one step is all, and each value has at most doubled.
            let linked = size((links | links >> 4 | links >> 8 | links >> 12) & 15);
            if size(links) > linked {
                for _ in 2..linked {
                    values = Self::step_between_corners(self.simd, &entered, &values, links);
                }
                unrolled!(corner in 0 1 2 3 => values[corner] = self.arithmetic.reduce(values[corner]));
            }
        }
        unrolled!(corner in 0 1 2 3 => self.rows[FIRST_CORNER + corner][set] = values[corner]);
        values
    }

    /// The corners' `values` with one more step from corner to corner allowed. Bit 4a + b of `links`
    /// says whether the step between a and b is legal.
    #[inline(always)]
    fn step_between_corners(
        simd: S,
        entered: &[A::Value; CORNERS],
        values: &[A::Value; CORNERS],
        links: u64,
    ) -> [A::Value; CORNERS] {
        let mut arriving = [A::Value::filled(simd, 0); CORNERS];
        unrolled!(a in 1 2 3 => unrolled!(b in 0 1 2 => if b < a && links >> (CORNERS * a + b) & 1 == 1 {
            arriving[a] = arriving[a] + values[b];
            arriving[b] = arriving[b] + values[a];
        }));
        unrolled!(corner in 0 1 2 3 => arriving[corner] = entered[corner] + arriving[corner].step_onto(corner));
        arriving
    }

    /// The sources that may step to `target` in one set of the tile.
    #[inline(always)]
    fn open(&self, set: usize, target: usize) -> u64 {
        !(self.blocked.of(target) | self.tile_hides[set][target % 64])
    }

    /// `sum`, and the values of the `open` tile dots in one set.
    #[inline(always)]
    fn plus_tile_dots(&self, mut sum: A::Value, open: u64, set: usize) -> A::Value {
        unrolled!(dot in 0 1 2 => if set >> dot & 1 == 1 && open >> dot & 1 == 1 {
            sum = sum + self.rows[dot][set];
        });
        sum
    }
}

#[inline(always)]
pub fn add<L: Copy + std::ops::Add<Output = L>, const TILE: usize>(sum: &mut [L; TILE], row: &[L; TILE]) {
    for (sum, &value) in sum.iter_mut().zip(row) {
        *sum = *sum + value;
    }
}
