//! Lengthens the tails a move at a time, and hands those of each length to the [join](super::join).
//!
//! The terms of one length are stored whole while they fit, since that merges the most. Those of the
//! first length that does not fit, or of the last, are made a part at a time, and each part is taken
//! to the end before the next is begun. Counts are linear in the terms, so any division is right.
//! A job fixes one such division for its [shards](super::shards), whatever else the memory calls for.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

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
/// A step makes at most two terms of one, so with this many slots for each step a table never gets full.
const SLOTS_PER_STEP: usize = 3;

/// Progress is summed as a whole number, and this stands for all of the work.
const ALL_DONE: f64 = 1e12;

/// One part of the terms of one length, for one thread to make.
#[derive(Clone, Copy)]
struct TailTask {
    steps: usize,
    part: TermPartition,
    /// The shard that it is for. `None` for the work that all shards share.
    shard: Option<TermPartition>,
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

/// The terms that all longer ones are made from.
pub struct StoredTerms<S> {
    pieces: Vec<StoredPiece<S>>,
    /// The fewest steps of the terms that are not yet made.
    next_steps: usize,
}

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
    /// The terms of this many steps and more belong to one shard each. The others are shared.
    pub divided_steps: usize,
    pub progress: &'a dyn Progress,
    /// How much of the work is done, from 0 to [`ALL_DONE`].
    pub done: AtomicU64,
}

impl<S: Set, const LANES: usize> Tails<'_, S, LANES> {
    /// The sums of the shared terms of the patterns that end on one of `ends`, with the terms that were stored for them.
    pub fn count_shared(&self, ends: S) -> Result<(StoredTerms<S>, Sums)> {
        let mut pieces = self.without_steps(ends);
        let mut sums = self.no_sums();
        for piece in as_slices(&pieces) {
            self.join(piece, 0.0, &mut sums)?;
        }
        let mut steps = 1;
        while steps + 1 < self.all_steps()
            && steps < self.divided_steps
            && self.store(&mut pieces, steps, &mut sums)?
        {
            steps += 1;
        }
        let stored = StoredTerms { pieces, next_steps: steps };
        let tasks = self.unstored_tasks(&stored, None, 1);
        let share = if self.divided_steps < self.all_steps() { 0.0 } else { self.share_left() };
        let workers = self.run(tasks.len(), &|worker, task| {
            self.finish_task(&stored, tasks[task], share, &mut worker.room, &mut worker.sums)
        })?;
        for worker in workers {
            sums.add(&worker.sums);
        }
        Ok((stored, sums))
    }

    /// Hands the sums of each of `shards` to `keep`, with its place in that list, as soon as they are whole. The threads
    /// go on to the next shard without waiting for each other.
    pub fn count_parts(
        &self,
        stored: &StoredTerms<S>,
        shards: &[Option<TermPartition>],
        is_finished: &(dyn Fn(usize) -> bool + Sync),
        keep: &(dyn Fn(usize, &Sums) -> Result<()> + Sync),
    ) -> Result<()> {
        let min_tasks = self.plan.cost.threads.div_ceil(self.plan.shards_at_a_time.min(shards.len()));
        let mut tasks = vec![];
        // For each shard, its sums so far and the number of its tasks that are left.
        let mut open = vec![];
        for (nth, &shard) in shards.iter().enumerate() {
            let own = if shard.is_some() { self.unstored_tasks(stored, shard, min_tasks) } else { vec![] };
            if own.is_empty() {
                keep(nth, &self.no_sums())?;
            }
            open.push(Mutex::new((self.no_sums(), own.len())));
            tasks.extend(own.into_iter().map(|task| (nth, task)));
        }
        let first_tasks = tasks.iter().filter(|(_, task)| task.steps == stored.next_steps);
        let share =
            self.share_left() / first_tasks.map(|(_, task)| task.share).sum::<f64>().max(f64::MIN_POSITIVE);
        self.run(tasks.len(), &|worker, task| {
            let (nth, task) = tasks[task];
            if is_finished(nth) {
                return Ok(());
            }
            let mut more = self.no_sums();
            self.finish_task(stored, task, share, &mut worker.room, &mut more)?;
            let (sums, tasks_left) = &mut *open[nth].lock().expect("nothing panics under the lock");
            sums.add(&more);
            *tasks_left -= 1;
            if *tasks_left == 0 { keep(nth, sums) } else { Ok(()) }
        })?;
        Ok(())
    }

    fn share_left(&self) -> f64 {
        1.0 - self.done.load(Relaxed) as f64 / ALL_DONE
    }

    fn all_steps(&self) -> usize {
        self.length - self.plan.settings.head_length
    }

    fn no_sums(&self) -> Sums {
        Sums::zero(self.length, self.value.product_width())
    }

    /// The orbits that a tail of this many steps may begin on.
    fn first_orbits(&self, steps: usize) -> impl Iterator<Item = usize> {
        let representatives = &self.board.representatives;
        let position = self.length - 1 - steps;
        // A head has met the constraint on its own last dot, which the shorter patterns have elsewhere.
        let is_free = position < self.plan.settings.head_length;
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
        let tasks = self.tasks(shorter, steps, None, self.plan.slots, 1);
        let made = AtomicUsize::new(0);
        let workers = self.run(tasks.len(), &|worker, task| {
            let task = tasks[task];
            if made.load(Relaxed) > room {
                return Ok(());
            }
            let table = LargeArray::reuse(&mut worker.room, task.slots)?;
            let share = task.share * self.plan.shares[steps];
            self.make(task.part, shorter, steps, table, share, &mut |piece, share| {
                if made.fetch_add(piece.terms.len(), Relaxed) + piece.terms.len() <= room {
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

    /// The slots of each table, where there is one for each length that is not stored.
    fn slots_per_table(&self, stored: &StoredTerms<S>) -> usize {
        let tables = self.all_steps().saturating_sub(stored.next_steps);
        (self.plan.slots / tables.max(1)).max(min_slots(self.board.dots))
    }

    /// The tasks that lead from the stored terms to all longer ones of a shard, or to all that are shared.
    fn unstored_tasks(
        &self,
        stored: &StoredTerms<S>,
        shard: Option<TermPartition>,
        min_tasks: usize,
    ) -> Vec<TailTask> {
        let shorter = &as_slices(&stored.pieces);
        // A move with stops leads from the stored terms straight to a later length.
        let lengths = (stored.next_steps..self.all_steps()).take(self.board.longest_move);
        lengths
            .flat_map(|steps| self.tasks(shorter, steps, shard, self.slots_per_table(stored), min_tasks))
            .collect()
    }

    /// Takes one task to the end. The tasks of the first length that is not stored stand for `share` of the work.
    fn finish_task(
        &self,
        stored: &StoredTerms<S>,
        task: TailTask,
        share: f64,
        room: &mut Option<LargeArray<TailTerm<S>>>,
        sums: &mut Sums,
    ) -> Result<()> {
        let tables = self.all_steps() - task.steps;
        let slots = if tables == 1 { task.slots } else { tables * self.slots_per_table(stored) };
        let share = if task.steps == stored.next_steps { task.share * share } else { 0.0 };
        self.finish(
            TailTask { share, ..task },
            &as_slices(&stored.pieces),
            LargeArray::reuse(room, slots)?,
            sums,
        )
    }

    fn run(
        &self,
        tasks: usize,
        run_task: &(dyn Fn(&mut Worker<S>, usize) -> Result<()> + Sync),
    ) -> Result<Vec<Worker<S>>> {
        let new_worker = || Worker { room: None, pieces: vec![], sums: self.no_sums() };
        share_tasks(self.plan.cost.threads, tasks, &(), &new_worker, run_task)
    }

    /// The parts into which a shard, or the shared work, takes the terms of `steps` steps that come from those of
    /// `from_steps`. It is at the divided length that each shard keeps only its own.
    fn parts(&self, shard: Option<TermPartition>, from_steps: usize, steps: usize) -> Vec<TermPartition> {
        let is_divided = from_steps < self.divided_steps && self.divided_steps <= steps;
        let part = |orbit: usize| match is_divided {
            true => shard.filter(|shard| shard.orbit == orbit),
            false => Some(TermPartition { orbit, nth: 0, parts: 1 }),
        };
        self.first_orbits(steps).filter_map(part).collect()
    }

    /// Takes one part to the end. `room` has a table for each length that is still to be made.
    fn finish(
        &self,
        task: TailTask,
        shorter: &[PieceRef<S>],
        room: &mut [TailTerm<S>],
        sums: &mut Sums,
    ) -> Result<()> {
        let TailTask { steps, part, shard, share, .. } = task;
        let (table, rest) = room.split_at_mut(room.len() / (self.all_steps() - steps));
        // To empty a table takes a look at every slot, so a few terms must not get a large one.
        let enough = SLOTS_PER_STEP * terms_in(shorter) * self.board.orbits[part.orbit].size();
        let slots = enough.clamp(min_slots(self.board.dots), table.len());
        self.make(part, shorter, steps, &mut table[..slots], share, &mut |piece, share| {
            // A shard makes the shared terms again if they are not stored, but leaves their sums out.
            if shard.is_none() || steps >= self.divided_steps {
                self.join(piece, if rest.is_empty() { share } else { 0.0 }, sums)?;
            }
            for longer in (steps + 1..self.all_steps()).take(self.board.longest_move) {
                let parts = self.parts(shard, steps, longer);
                let share = if longer == steps + 1 { share / parts.len() as f64 } else { 0.0 };
                for part in parts {
                    self.finish(TailTask { steps: longer, part, share, ..task }, &[piece], rest, sums)?;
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

    /// Divides the terms of `steps` steps that a shard, or the shared work, makes from the stored ones. Each task has a
    /// table of at most `max_slots`, each part has at least `min_tasks`, and the largest come first.
    fn tasks(
        &self,
        shorter: &[PieceRef<S>],
        steps: usize,
        shard: Option<TermPartition>,
        max_slots: usize,
        min_tasks: usize,
    ) -> Vec<TailTask> {
        let all_slots = self.expected_terms(shorter, steps) / PLANNED_LOAD;
        let for_each_thread = (all_slots / self.plan.cost.threads as f64) as usize;
        let max_slots = max_slots.min(for_each_thread).max(min_slots(self.board.dots)) as f64;
        let mut tasks = vec![];
        for whole in self.parts(shard, 0, steps) {
            let share_of_part =
                self.board.orbits[whole.orbit].size() as f64 / (self.board.dots * whole.parts) as f64;
            let count =
                ((all_slots * share_of_part / max_slots).ceil() as usize).max(1).next_multiple_of(min_tasks);
            let share = share_of_part / count as f64;
            let slots = ((all_slots * share) as usize).max(min_slots(self.board.dots));
            tasks.extend(whole.divided(count).map(|part| TailTask { steps, part, shard, slots, share }));
        }
        tasks.sort_by(|a, b| b.share.total_cmp(&a.share));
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
                        merger.drain(|terms| take(terms, mem::take(&mut share_in_table)))?;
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

    /// Adds the patterns to `sums` that end in one of these tails.
    fn join(&self, piece: PieceRef<S>, share: f64, sums: &mut Sums) -> Result<()> {
        let Self { board, openings, heads, value, level, length, .. } = *self;
        let Piece { steps, orbit, .. } = piece;
        for terms in piece.terms.chunks(TERMS_PER_REPORT) {
            Join { board, openings, heads, value, level, length, steps, orbit, terms }.add_to(sums);
            self.advance(share * terms.len() as f64 / piece.terms.len() as f64)?;
        }
        Ok(())
    }

    fn advance(&self, share: f64) -> Result<()> {
        let more = (share * ALL_DONE) as u64;
        report(self.progress, (self.done.fetch_add(more, Relaxed) + more) as f64 / ALL_DONE)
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
