//! Lengthens the tails a move at a time, and joins those of each length to the heads.
//!
//! The terms of one length are stored whole while they fit, since that merges the most. Those of the
//! first length that does not fit, or of the last, are made a part at a time, and each part is taken
//! to the end before the next is begun. Counts are linear in the terms, so any division is right.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use fearless_simd::Level;

use super::Doubling;
use super::board::Board;
use super::heads::Heads;
use super::join::{Join, Openings};
use super::sets::Set;
use super::sums::Sums;
use super::terms::{PLANNED_LOAD, TailTerm, TermMerger, TermPartition, min_slots};
use super::value::{Monomial, Value};
use crate::count::hardware::{LargeArray, with_bit_instructions};
use crate::error::Result;
use crate::machine::share_tasks;
use crate::problem::Search;
use crate::progress::{Progress, report};

/// Progress is reported, and the work can be cancelled, after this many terms.
const TERMS_PER_REPORT: usize = 1 << 14;
/// The share of a part's time that goes into making its terms, and not into using them.
const SHARE_OF_MERGING: f64 = 0.25;

/// Progress is summed as a whole number, and this stands for all of the work.
const ALL_DONE: f64 = 1e12;

/// One part of the terms of one length, for one thread to make.
#[derive(Clone, Copy)]
struct TailTask {
    steps: usize,
    part: TermPartition,
    slots: usize,
    /// Its share of all terms of that length.
    share: f64,
}

/// Terms of tails of so many steps, which begin on the representative of one orbit.
#[derive(Clone, Copy)]
struct Piece<Terms> {
    steps: usize,
    orbit: usize,
    terms: Terms,
}

type StoredPiece<S> = Piece<Vec<TailTerm<S>>>;
type PieceRef<'a, S> = Piece<&'a [TailTerm<S>]>;
/// What is done with finished terms. It is also given the share of the work that they stand for.
type Take<'a, S> = dyn FnMut(PieceRef<S>, f64) -> Result<()> + 'a;

/// What one thread keeps from task to task.
struct Worker<S> {
    /// The room for its tables, which each task leaves empty.
    room: Option<LargeArray<TailTerm<S>>>,
    pieces: Vec<StoredPiece<S>>,
    sums: Sums,
}

/// The tails of the patterns of one length, and of all shorter ones if no position tells them apart.
pub struct Tails<'a, S, const LANES: usize> {
    pub plan: &'a Doubling,
    pub search: &'a Search,
    pub board: &'a Board<S>,
    pub openings: &'a Openings<S>,
    pub heads: &'a Heads,
    pub value: Value<LANES>,
    pub level: Level,
    /// The length of the longest patterns.
    pub length: usize,
    pub progress: &'a dyn Progress,
    /// How much of the work is done, from 0 to [`ALL_DONE`].
    pub done: AtomicU64,
}

impl<S: Set, const LANES: usize> Tails<'_, S, LANES> {
    /// The patterns that end on one of `ends`, and are at least as long as a head.
    pub fn count(&self, ends: S) -> Result<Sums> {
        let mut stored = self.without_steps(ends);
        let mut sums = self.no_sums();
        for piece in as_slices(&stored) {
            self.join(piece, 0.0, &mut sums)?;
        }
        let mut steps = 1;
        while steps + 1 < self.all_steps() && self.store(&mut stored, steps, &mut sums)? {
            steps += 1;
        }
        self.finish_by_parts(&stored, steps, &mut sums)?;
        Ok(sums)
    }

    fn all_steps(&self) -> usize {
        self.length - self.plan.head_length
    }

    fn no_sums(&self) -> Sums {
        Sums::zero(self.length, self.value.product_width())
    }

    /// The orbits that a tail of this many steps may begin on.
    fn first_orbits(&self, steps: usize) -> impl Iterator<Item = usize> {
        let representatives = &self.board.representatives;
        let position = self.length - 1 - steps;
        // A head has met the constraint on its own last dot, which the shorter patterns have elsewhere.
        let is_free = position < self.plan.head_length;
        (0..representatives.len())
            .filter(move |&orbit| is_free || self.search.allows(position, representatives[orbit]))
    }

    /// A pattern may stop on an end, if the required dots are visited.
    fn without_steps(&self, ends: S) -> Vec<StoredPiece<S>> {
        let Board { representatives, orbits, .. } = self.board;
        let required = S::of_all(self.search.required.iter().copied());
        let piece = |orbit: usize| {
            let images = Monomial::<LANES>::constant(orbits[orbit].size() as i64);
            let term = [required & !S::of(representatives[orbit]), S::from_signed(images.0)];
            Piece { steps: 0, orbit, terms: vec![term] }
        };
        self.first_orbits(0).filter(|&orbit| ends.has(representatives[orbit])).map(piece).collect()
    }

    /// Stores all terms of `steps` steps, and adds their patterns to `sums`, unless they outgrow their memory.
    fn store(&self, stored: &mut Vec<StoredPiece<S>>, steps: usize, sums: &mut Sums) -> Result<bool> {
        let shorter = &as_slices(stored);
        let room = self.plan.stored_terms.saturating_sub(terms_in(shorter));
        if self.expected_terms(shorter, steps) > room as f64 {
            return Ok(false);
        }
        let tasks = self.tasks(shorter, steps, self.plan.slots);
        let made = AtomicUsize::new(0);
        let workers = self.run(&tasks, &|worker, task| {
            if made.load(Ordering::Relaxed) > room {
                return Ok(());
            }
            let table = LargeArray::reuse(&mut worker.room, task.slots)?;
            let share = task.share * self.plan.shares[steps];
            self.make(task.part, shorter, steps, table, share, &mut |piece, share| {
                if made.fetch_add(piece.terms.len(), Ordering::Relaxed) + piece.terms.len() <= room {
                    worker.pieces.push(Piece { steps, orbit: piece.orbit, terms: piece.terms.to_vec() });
                }
                self.join(piece, share, &mut worker.sums)
            })
        })?;
        if made.into_inner() > room {
            return Ok(false);
        }
        stored.retain(|piece| piece.steps + self.board.longest_move > steps);
        for worker in workers {
            sums.add(&worker.sums);
            stored.extend(worker.pieces);
        }
        Ok(true)
    }

    /// Adds the patterns of the terms of `steps` steps and more to `sums`.
    fn finish_by_parts(&self, stored: &[StoredPiece<S>], steps: usize, sums: &mut Sums) -> Result<()> {
        let shorter = &as_slices(stored);
        let tables = self.all_steps().saturating_sub(steps);
        let max_slots = (self.plan.slots / tables.max(1)).max(min_slots(self.board.dots));
        // A move with stops leads from the stored terms straight to a later length.
        let lengths = (steps..self.all_steps()).take(self.board.longest_move);
        let tasks: Vec<TailTask> = lengths.flat_map(|steps| self.tasks(shorter, steps, max_slots)).collect();
        let share_left = 1.0 - self.done.load(Ordering::Relaxed) as f64 / ALL_DONE;
        let workers = self.run(&tasks, &|worker, task| {
            let tables = self.all_steps() - task.steps;
            let room = LargeArray::reuse(
                &mut worker.room,
                if tables == 1 { task.slots } else { tables * max_slots },
            )?;
            let share = if task.steps == steps { task.share * share_left } else { 0.0 };
            self.finish(task.part, shorter, task.steps, room, share, &mut worker.sums)
        })?;
        for worker in workers {
            sums.add(&worker.sums);
        }
        Ok(())
    }

    fn run(
        &self,
        tasks: &[TailTask],
        run_task: &(dyn Fn(&mut Worker<S>, TailTask) -> Result<()> + Sync),
    ) -> Result<Vec<Worker<S>>> {
        let new_worker = || Worker { room: None, pieces: Vec::new(), sums: self.no_sums() };
        share_tasks(self.plan.cost.threads, tasks.len(), &(), &new_worker, &|worker, task| {
            run_task(worker, tasks[task])
        })
    }

    /// Takes one part to the end. `room` has a table for each length that is still to be made.
    fn finish(
        &self,
        part: TermPartition,
        shorter: &[PieceRef<S>],
        steps: usize,
        room: &mut [TailTerm<S>],
        share: f64,
        sums: &mut Sums,
    ) -> Result<()> {
        let (table, rest) = room.split_at_mut(room.len() / (self.all_steps() - steps));
        self.make(part, shorter, steps, table, share, &mut |piece, share| {
            self.join(piece, if rest.is_empty() { share } else { 0.0 }, sums)?;
            for longer in (steps + 1..self.all_steps()).take(self.board.longest_move) {
                let orbits: Vec<usize> = self.first_orbits(longer).collect();
                let share = if longer == steps + 1 { share / orbits.len() as f64 } else { 0.0 };
                for &orbit in &orbits {
                    self.finish(
                        TermPartition { orbit, nth: 0, parts: 1 },
                        &[piece],
                        longer,
                        rest,
                        share,
                        sums,
                    )?;
                }
            }
            Ok(())
        })
    }

    /// About how many terms of `steps` steps the longest of the `shorter` ones lead to by one move.
    fn expected_terms(&self, shorter: &[PieceRef<S>], steps: usize) -> f64 {
        let longest = shorter.iter().map(|piece| piece.steps).max().unwrap_or(0);
        let terms: usize =
            shorter.iter().filter(|piece| piece.steps == longest).map(|piece| piece.terms.len()).sum();
        terms as f64 * self.plan.growth[steps]
    }

    /// Divides the terms of `steps` steps among tables of at most `max_slots`, with the largest first.
    fn tasks(&self, shorter: &[PieceRef<S>], steps: usize, max_slots: usize) -> Vec<TailTask> {
        let all_slots = self.expected_terms(shorter, steps) / PLANNED_LOAD;
        let for_each_thread = (all_slots / self.plan.cost.threads as f64) as usize;
        let max_slots = max_slots.min(for_each_thread).max(min_slots(self.board.dots)) as f64;
        let mut tasks = Vec::new();
        for orbit in self.first_orbits(steps) {
            let share_of_orbit = self.board.orbits[orbit].size() as f64 / self.board.dots as f64;
            let parts = (all_slots * share_of_orbit / max_slots).ceil().max(1.0) as usize;
            let share = share_of_orbit / parts as f64;
            let slots = ((all_slots * share) as usize).max(min_slots(self.board.dots));
            tasks.extend((0..parts).map(|nth| TailTask {
                steps,
                part: TermPartition { orbit, nth, parts },
                slots,
                share,
            }));
        }
        tasks.sort_by(TailTask::larger_first);
        tasks
    }

    /// Makes the terms of one part in `table`. Whenever that is full, and at the end, they go to `take`.
    fn make(
        &self,
        part: TermPartition,
        shorter: &[PieceRef<S>],
        steps: usize,
        table: &mut [TailTerm<S>],
        share: f64,
        take: &mut Take<S>,
    ) -> Result<()> {
        // Only the dots before the tail can be in a term's set.
        let mut merger = TermMerger::new(self.board, self.value, part, self.length - steps - 1, table);
        let mut take = |terms: &[TailTerm<S>], share| take(Piece { steps, orbit: part.orbit, terms }, share);
        let share_per_term = share / terms_in(shorter).max(1) as f64;
        let mut share_in_table = 0.0;
        for piece in shorter {
            let mut moves = self.board.approaches[piece.orbit].moves_of(steps - piece.steps).to_vec();
            moves.retain(|before| self.board.orbit_of[before.end] == part.orbit);
            for terms in piece.terms.chunks(TERMS_PER_REPORT) {
                let mut left = if piece.steps + 1 == steps { terms } else { &[] };
                while !left.is_empty() {
                    left = with_bit_instructions(
                        self.level,
                        #[inline(always)]
                        || merger.prepend_steps(piece.orbit, left),
                    );
                    if merger.is_full() {
                        merger.drain(|terms| take(terms, std::mem::take(&mut share_in_table)))?;
                    }
                }
                if !Value::<LANES>::IS_PLAIN {
                    merger.prepend_moves(&moves, piece.orbit, terms, self.level, &mut |terms| {
                        take(terms, 0.0)
                    })?;
                }
                let share = share_per_term * terms.len() as f64;
                share_in_table += share * (1.0 - SHARE_OF_MERGING);
                self.advance(share * SHARE_OF_MERGING)?;
            }
        }
        merger.drain(|terms| take(terms, share_in_table))
    }

    /// Adds the patterns to `sums` that are a head and one of these tails. Where a longer tail would not be made, or
    /// its first move begins before the head's length, it adds those with one more move between the two.
    fn join(&self, piece: PieceRef<S>, share: f64, sums: &mut Sums) -> Result<()> {
        let Self { board, openings, heads, value, level, length, .. } = *self;
        let Piece { steps, orbit, .. } = piece;
        let head_length = self.plan.head_length;
        let longest = heads.supersets(head_length);
        for terms in piece.terms.chunks(TERMS_PER_REPORT) {
            let join = Join { board, value, orbit, terms };
            with_bit_instructions(
                level,
                #[inline(always)]
                || join.directly(longest, &mut sums[head_length + steps]),
            );
            if steps + 1 == self.all_steps() {
                with_bit_instructions(
                    level,
                    #[inline(always)]
                    || join.over_a_step(openings, longest, &mut sums[length]),
                );
            }
            if !Value::<LANES>::IS_PLAIN {
                self.join_over_moves(join, steps, sums);
            }
            self.advance(share * terms.len() as f64 / piece.terms.len() as f64)?;
        }
        Ok(())
    }

    /// A head is the longest run of whole moves within the head's length. So it is shorter if a move spans that length.
    fn join_over_moves(&self, join: Join<S, LANES>, steps: usize, sums: &mut Sums) {
        let head_length = self.plan.head_length;
        let approaches = &self.board.approaches[join.orbit];
        for dots in 2..=self.board.longest_move {
            for shorter_head in (head_length + 1).saturating_sub(dots).max(1)..=head_length {
                let length = shorter_head + dots + steps;
                if length == self.length || length < self.length && shorter_head < head_length {
                    let supersets = self.heads.supersets(shorter_head);
                    with_bit_instructions(
                        self.level,
                        #[inline(always)]
                        || join.over_a_move(approaches.moves_of(dots), supersets, &mut sums[length]),
                    );
                }
            }
        }
        for first in
            self.board.first_moves.iter().filter(|first| first.end == self.board.representatives[join.orbit])
        {
            if (head_length + 1..=self.length - steps).contains(&first.dots()) {
                join.after(first, &mut sums[first.dots() + steps]);
            }
        }
    }

    fn advance(&self, share: f64) -> Result<()> {
        let more = (share * ALL_DONE) as u64;
        report(self.progress, (self.done.fetch_add(more, Ordering::Relaxed) + more) as f64 / ALL_DONE)
    }
}

impl TailTask {
    fn larger_first(&self, other: &Self) -> std::cmp::Ordering {
        other.share.total_cmp(&self.share)
    }
}

fn terms_in<S>(pieces: &[PieceRef<S>]) -> usize {
    pieces.iter().map(|piece| piece.terms.len()).sum()
}

fn as_slices<S>(pieces: &[StoredPiece<S>]) -> Vec<PieceRef<'_, S>> {
    pieces
        .iter()
        .map(|&Piece { steps, orbit, ref terms }| Piece { steps, orbit, terms: &terms[..] })
        .collect()
}
