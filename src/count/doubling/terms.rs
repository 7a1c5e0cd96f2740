//! The terms G(X, a) of the tails, and the table in which equal terms are merged.

use std::mem;

use fearless_simd::Level;

use super::board::{Board, Images};
use super::sets::Set;
use super::value::{Monomial, Value};
use super::weights::Move;
use crate::count::hardware::{prefetch, with_bit_instructions};
use crate::error::Result;

/// The set X of a term, and then its [`Monomial`]. Its dot a is the representative of an
/// orbit, and the coefficient is the sum over all images of the term.
pub type TailTerm<S> = [S; 2];

/// The share of a table's slots that a part is meant to fill. It leaves room for a low estimate.
pub const PLANNED_LOAD: f64 = 0.5;
/// A table takes no more terms once this share of its slots is used.
const FULL: f64 = 0.8;
/// New terms are put into the table once there are this many, so that their cache misses overlap.
const TERMS_PER_BATCH: usize = 64;
/// These are odd, and have well-mixed bits: the fractions of the golden ratio and of π.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
const PI: u64 = 0x243F_6A88_85A3_08D3;

/// Enough that a full table still has room for a batch, and for all that one more term can lead to.
pub fn min_slots(dots: usize) -> usize {
    16 * dots.max(128)
}

/// Some of the terms of the tails that begin on one orbit: those whose hash falls in one part of its range.
#[derive(Clone, Copy, Debug)]
pub struct TermPartition {
    pub orbit: usize,
    pub nth: usize,
    pub parts: usize,
}

impl TermPartition {
    /// The same terms, in `count` parts.
    pub fn divided(self, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |nth| Self { nth: self.nth * count + nth, parts: self.parts * count, ..self })
    }
}

/// A term on its way into the table.
#[derive(Clone, Copy)]
struct Arrival<S, const LANES: usize> {
    key: S,
    factor: Monomial<LANES>,
    hash: u64,
}

/// Merges the terms of one part. A key is a term's set with its own dot, so that no key is zero, as
/// those of empty slots are.
pub struct TermMerger<'a, S, const LANES: usize> {
    board: &'a Board<S>,
    value: Value<LANES>,
    part: TermPartition,
    /// The most dots that a new term may have.
    max_dots: usize,
    slots: &'a mut [TailTerm<S>],
    /// Mixes a hash anew for each length. Many terms keep their key as they get longer, so by the hash alone those
    /// that come from one part would crowd into one stretch of slots.
    multiplier: u64,
    used: usize,
    images: Images<S>,
    batch: Vec<Arrival<S, LANES>>,
}

impl<'a, S: Set, const LANES: usize> TermMerger<'a, S, LANES> {
    /// `slots` must be all zeros.
    pub fn new(
        board: &'a Board<S>,
        value: Value<LANES>,
        part: TermPartition,
        max_dots: usize,
        slots: &'a mut [TailTerm<S>],
    ) -> Self {
        assert!(slots.len() >= min_slots(board.dots));
        let batch =
            vec![Arrival { key: S::EMPTY, factor: Monomial(0), hash: 0 }; TERMS_PER_BATCH + 2 * board.dots];
        let multiplier = GOLDEN.wrapping_pow(max_dots as u32);
        Self {
            board,
            value,
            part,
            max_dots,
            slots,
            multiplier,
            used: 0,
            images: board.room_for_images(),
            batch,
        }
    }

    pub fn is_full(&self) -> bool {
        self.used as f64 >= FULL * self.slots.len() as f64
    }

    /// Puts one more step in front of `terms`, which begin on the representative of `orbit`. It stops early if
    /// the table gets full, and returns the terms that it did not get to.
    #[inline(always)]
    pub fn prepend_steps<'t>(&mut self, orbit: usize, mut terms: &'t [TailTerm<S>]) -> &'t [TailTerm<S>] {
        while !terms.is_empty() && !self.is_full() {
            let mut waiting = 0;
            while waiting < TERMS_PER_BATCH
                && let Some(&term) = terms.split_off_first()
            {
                waiting = self.add_to_batch(orbit, term, waiting);
            }
            self.merge_batch(waiting);
        }
        terms
    }

    /// A step a → b multiplies a term by the blockers and by 1 − x_b, which makes two terms: one
    /// without b, and one with b and the other sign. Returns the new length of the batch.
    #[inline(always)]
    fn add_to_batch(&mut self, orbit: usize, [set, factor]: TailTerm<S>, mut waiting: usize) -> usize {
        let approaches = &self.board.approaches[orbit];
        let sources = approaches.sources(set, self.max_dots) & self.board.orbits[self.part.orbit];
        if sources == S::EMPTY {
            return waiting;
        }
        let images = self.board.images(set, &mut self.images);
        for source in sources.dots() {
            // Of the images that have the source on its representative, the least stands for all.
            let mut without_target = !S::EMPTY;
            let mut with_target = !S::EMPTY;
            for step in &approaches.steps[source] {
                let key = step.needs(images) | step.source;
                (without_target, with_target) = (without_target.min(key), with_target.min(key | step.target));
            }
            let factor = approaches.weigh(source, Monomial(factor.to_signed()));
            for (key, factor) in [(without_target, factor), (with_target, factor.negated())] {
                let (arrival, is_wanted) = Self::arrival(key, factor, self.value, self.part);
                // The term is written either way, and kept only if it is wanted. A branch could not be predicted.
                self.batch[waiting] = arrival;
                waiting += usize::from(is_wanted & (key.size() <= self.max_dots + 1));
            }
        }
        waiting
    }

    /// A new term with its hash, and whether it belongs into this table.
    #[inline(always)]
    fn arrival(
        key: S,
        factor: Monomial<LANES>,
        value: Value<LANES>,
        part: TermPartition,
    ) -> (Arrival<S, LANES>, bool) {
        let hash = hash(key, factor.degree());
        let is_wanted = (part_of(hash, part.parts) == part.nth) & (factor.degree() <= value.max_degree());
        (Arrival { key, factor, hash }, is_wanted)
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        part_of(hash.wrapping_mul(self.multiplier), self.slots.len())
    }

    /// Puts each of `moves` in front of `terms`, which begin on the representative of `orbit`. Whenever the table
    /// is full, its terms go to `take`.
    pub fn prepend_moves(
        &mut self,
        moves: &[Move<S>],
        orbit: usize,
        terms: &[TailTerm<S>],
        level: Level,
        take: &mut dyn FnMut(&[TailTerm<S>]) -> Result<()>,
    ) -> Result<()> {
        let board = self.board;
        let mut products = vec![];
        let mut waiting = 0;
        with_bit_instructions(
            level,
            #[inline(always)]
            || {
                for before in moves {
                    for &[set, factor] in terms {
                        board.multiply(
                            before,
                            orbit,
                            (set, Monomial(factor.to_signed())),
                            self.max_dots,
                            &mut products,
                        );
                        for (set, factor) in products.drain(..) {
                            let images = board.symmetries_to_representative[before.end].iter();
                            let keys =
                                images.map(|&symmetry| board.turned(set | S::of(before.end), symmetry));
                            let key = keys.fold(!S::EMPTY, S::min);
                            let (arrival, is_wanted) = Self::arrival(key, factor, self.value, self.part);
                            self.batch[waiting] = arrival;
                            waiting += usize::from(is_wanted);
                            if waiting == TERMS_PER_BATCH {
                                self.merge_and_make_room(mem::take(&mut waiting), take)?;
                            }
                        }
                    }
                }
                self.merge_and_make_room(waiting, take)
            },
        )
    }

    fn merge_and_make_room(
        &mut self,
        waiting: usize,
        take: &mut dyn FnMut(&[TailTerm<S>]) -> Result<()>,
    ) -> Result<()> {
        self.merge_batch(waiting);
        if self.is_full() { self.drain(take) } else { Ok(()) }
    }

    #[inline(always)]
    fn merge_batch(&mut self, waiting: usize) {
        for arrival in &self.batch[..waiting] {
            prefetch(self.slots, self.first_slot(arrival.hash));
        }
        for &Arrival { key, factor, hash } in &self.batch[..waiting] {
            let mut slot = self.first_slot(hash);
            let is_another = |[old_key, old]: TailTerm<S>| {
                ((old_key != key) | (Monomial::<LANES>(old.to_signed()).degree() != factor.degree()))
                    & (old_key != S::EMPTY)
            };
            while is_another(self.slots[slot]) {
                slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
            }
            let [old_key, sum] = self.slots[slot];
            self.used += usize::from(old_key == S::EMPTY);
            self.slots[slot] = [key, S::from_signed(factor.plus(Monomial(sum.to_signed())).0)];
        }
    }

    /// Hands over the terms that did not cancel, and leaves the table empty.
    pub fn drain<R>(&mut self, take: impl FnOnce(&[TailTerm<S>]) -> R) -> R {
        let own_dot = S::of(self.board.representatives[self.part.orbit]);
        let mut kept = 0;
        // Under a sparse rule most orbits have no step to these terms.
        for slot in 0..if self.used == 0 { 0 } else { self.slots.len() } {
            let [key, factor] = mem::replace(&mut self.slots[slot], [S::EMPTY; 2]);
            self.slots[kept] = [key & !own_dot, factor];
            kept += usize::from(Monomial::<LANES>(factor.to_signed()).coefficient() != 0);
        }
        let taken = take(&self.slots[..kept]);
        // The slot after the last that was kept may hold a term that cancelled.
        self.slots[..=kept].fill([S::EMPTY; 2]);
        self.used = 0;
        taken
    }
}

/// The shards of stored jobs depend on this function, and `docs/formats.md` states it.
#[inline(always)]
fn hash<S: Set>(key: S, degree: usize) -> u64 {
    let low = key.folded() as u64;
    let high = ((key.folded() >> 64) as u64).wrapping_add(degree as u64);
    let product = u128::from(low ^ high.wrapping_mul(PI)) * GOLDEN as u128;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(PI)
}

/// Which of so many equal parts of its range a hash falls in.
#[inline(always)]
fn part_of(hash: u64, parts: usize) -> usize {
    ((u128::from(hash) * parts as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::super::weights::Weights;
    use super::*;
    use crate::count::tests::grid;
    use crate::geometry::Rule;
    use crate::problem::{By, Search};

    #[test]
    fn neighbours_in_one_table_spread_over_the_tables_of_longer_terms() {
        let search = Search::reduced(&grid("3x3", Rule::Gcd).by(By::Length), true);
        let board = Board::<u64>::new(&search, &Weights::of(&search).unwrap());
        let sixteenth_of = |max_dots: usize, hashes: &[u64]| {
            let mut slots = vec![[0; 2]; 4096];
            let whole = TermPartition { orbit: 0, nth: 0, parts: 1 };
            let merger = TermMerger::new(&board, Value::<1>::new(0, 0), whole, max_dots, &mut slots);
            hashes.iter().map(|&hash| merger.first_slot(hash) / 256).collect_vec()
        };
        let mut hashes =
            (1..1 << 20).map(|key: u64| hash(key, 0)).filter(|&hash| part_of(hash, 8) == 0).collect_vec();
        let mut places = sixteenth_of(8, &hashes).into_iter();
        hashes.retain(|_| places.next() == Some(0));
        for max_dots in 1..8 {
            let loads = sixteenth_of(max_dots, &hashes).into_iter().counts();
            let fullest = loads.values().max().unwrap();
            assert!(fullest * 12 < hashes.len(), "{fullest} of {} for {max_dots} dots", hashes.len());
        }
    }
}
