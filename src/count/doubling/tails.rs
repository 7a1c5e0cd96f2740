//! Lengthens the tails a step at a time, and joins those of each length to the heads.
//!
//! The terms of one length are stored whole while they fit, since that merges the most. Those of the
//! first length that does not fit, or of the last, are made a part at a time, and each part is taken
//! to the end before the next is begun. Counts are linear in the terms, so any division is right.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use fearless_simd::Level;

use super::Doubling;
use super::board::Board;
use super::join::{Openings, join, join_over_a_step};
use super::sets::Set;
use super::supersets::Supersets;
use super::terms::{PLANNED_LOAD, TailTerm, TermMerger, TermPartition, min_slots};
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
    part: TermPartition,
    slots: usize,
    /// Its share of all terms of that length.
    share: f64,
}

impl TailTask {
    fn larger_first(&self, other: &Self) -> std::cmp::Ordering {
        other.share.total_cmp(&self.share)
    }
}

/// What is done with finished terms. It is also given the share of the work that they stand for.
type Take<'a, S> = dyn FnMut(&[TailTerm<S>], f64) -> Result<()> + 'a;
/// Terms that begin on the representative of one orbit.
type Piece<S> = (usize, Vec<TailTerm<S>>);

/// What one thread keeps from task to task.
struct Worker<S> {
    /// The room for its tables, which each task leaves empty.
    room: Option<LargeArray<TailTerm<S>>>,
    pieces: Vec<Piece<S>>,
    /// The patterns that it has counted, by steps.
    counts: Vec<i128>,
}

/// The tails of the patterns of one length, and of all shorter ones if no position tells them apart.
pub struct Tails<'a, S> {
    pub plan: &'a Doubling,
    pub search: &'a Search,
    pub board: &'a Board<S>,
    pub openings: &'a Openings<S>,
    pub supersets: &'a Supersets,
    pub level: Level,
    /// The length of the longest patterns.
    pub length: usize,
    pub progress: &'a dyn Progress,
    /// How much of the work is done, from 0 to [`ALL_DONE`].
    pub done: AtomicU64,
}

impl<S: Set> Tails<'_, S> {
    /// The patterns that end on one of `ends`, by the number of steps that follow their head.
    pub fn count(&self, ends: S) -> Result<Vec<i128>> {
        let mut pieces = self.without_steps(ends);
        let mut counts = vec![0; self.all_steps() + 1];
        for (orbit, terms) in &pieces {
            self.join(*orbit, terms, 0, 0.0, &mut counts)?;
        }
        for steps in 1..self.all_steps() {
            let is_last = steps + 1 == self.all_steps();
            if !is_last && let Some(longer) = self.store(&pieces, steps, &mut counts)? {
                pieces = longer;
            } else {
                self.finish_by_parts(&pieces, steps, &mut counts)?;
                break;
            }
        }
        Ok(counts)
    }

    fn all_steps(&self) -> usize {
        self.length - self.supersets.head_length
    }

    /// The orbits that a tail of this many steps may begin on.
    fn first_orbits(&self, steps: usize) -> impl Iterator<Item = usize> {
        let representatives = &self.board.representatives;
        let position = self.length - 1 - steps;
        // A head has met the constraint on its own last dot, which the shorter patterns have elsewhere.
        let is_free = position < self.supersets.head_length;
        (0..representatives.len())
            .filter(move |&orbit| is_free || self.search.allows(position, representatives[orbit]))
    }

    /// A pattern may stop on an end, if the required dots are visited.
    fn without_steps(&self, ends: S) -> Vec<Piece<S>> {
        let Board { representatives, orbits, .. } = self.board;
        let required = S::of_all(self.search.required.iter().copied());
        let term = |orbit: usize| {
            [required & !S::of(representatives[orbit]), S::from_signed(orbits[orbit].size() as i64)]
        };
        self.first_orbits(0)
            .filter(|&orbit| ends.has(representatives[orbit]))
            .map(|orbit| (orbit, vec![term(orbit)]))
            .collect()
    }

    /// All terms of `steps` steps, or `None` if they outgrow their memory. Their patterns go into `counts`.
    fn store(
        &self,
        shorter: &[Piece<S>],
        steps: usize,
        counts: &mut [i128],
    ) -> Result<Option<Vec<Piece<S>>>> {
        let room = self.plan.stored_terms.saturating_sub(terms_in(shorter));
        if self.expected_terms(shorter, steps) > room as f64 {
            return Ok(None);
        }
        let tasks = self.tasks(shorter, steps, self.plan.slots);
        let made = AtomicUsize::new(0);
        let workers = self.run(&tasks, |worker, TailTask { part, slots, share }| {
            if made.load(Ordering::Relaxed) > room {
                return Ok(());
            }
            let table = LargeArray::reuse(&mut worker.room, slots)?;
            let share = share * self.plan.shares[steps];
            self.make(part, &as_slices(shorter), steps, table, share, &mut |terms, share| {
                if made.fetch_add(terms.len(), Ordering::Relaxed) + terms.len() <= room {
                    worker.pieces.push((part.orbit, terms.to_vec()));
                }
                self.join(part.orbit, terms, steps, share, &mut worker.counts)
            })
        })?;
        if made.into_inner() > room {
            return Ok(None);
        }
        counts[steps] = workers.iter().map(|worker| worker.counts[steps]).sum();
        Ok(Some(workers.into_iter().flat_map(|worker| worker.pieces).collect()))
    }

    /// Adds the patterns of `steps` steps and more to `counts`.
    fn finish_by_parts(&self, shorter: &[Piece<S>], steps: usize, counts: &mut [i128]) -> Result<()> {
        let tables = self.all_steps() - steps;
        let max_slots = (self.plan.slots / tables).max(min_slots(self.board.dots));
        let tasks = self.tasks(shorter, steps, max_slots);
        let share_left = 1.0 - self.done.load(Ordering::Relaxed) as f64 / ALL_DONE;
        let workers = self.run(&tasks, |worker, TailTask { part, slots, share }| {
            let room =
                LargeArray::reuse(&mut worker.room, if tables == 1 { slots } else { tables * max_slots })?;
            self.finish(part, &as_slices(shorter), steps, room, share * share_left, &mut worker.counts)
        })?;
        for worker in workers {
            for (count, more) in counts.iter_mut().zip(worker.counts) {
                *count += more;
            }
        }
        Ok(())
    }

    fn run(
        &self,
        tasks: &[TailTask],
        run_task: impl Fn(&mut Worker<S>, TailTask) -> Result<()> + Sync,
    ) -> Result<Vec<Worker<S>>> {
        let new_worker = || Worker { room: None, pieces: Vec::new(), counts: vec![0; self.all_steps() + 1] };
        share_tasks(self.plan.cost.threads, tasks.len(), &(), &new_worker, &|worker, task| {
            run_task(worker, tasks[task])
        })
    }

    /// Takes one part to the end. `room` has a table for each length that is still to be made.
    fn finish(
        &self,
        part: TermPartition,
        shorter: &[(usize, &[TailTerm<S>])],
        steps: usize,
        room: &mut [TailTerm<S>],
        share: f64,
        counts: &mut [i128],
    ) -> Result<()> {
        let (table, rest) = room.split_at_mut(room.len() / (self.all_steps() - steps));
        self.make(part, shorter, steps, table, share, &mut |terms, share| {
            if rest.is_empty() {
                return self.join(part.orbit, terms, steps, share, counts);
            }
            self.join(part.orbit, terms, steps, 0.0, counts)?;
            let orbits: Vec<usize> = self.first_orbits(steps + 1).collect();
            for &orbit in &orbits {
                let whole = TermPartition { orbit, nth: 0, parts: 1 };
                let share = share / orbits.len() as f64;
                self.finish(whole, &[(part.orbit, terms)], steps + 1, rest, share, counts)?;
            }
            Ok(())
        })
    }

    fn expected_terms(&self, shorter: &[Piece<S>], steps: usize) -> f64 {
        terms_in(shorter) as f64 * self.plan.growth[steps]
    }

    /// Divides the terms of `steps` steps among tables of at most `max_slots`, with the largest first.
    fn tasks(&self, shorter: &[Piece<S>], steps: usize, max_slots: usize) -> Vec<TailTask> {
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
        shorter: &[(usize, &[TailTerm<S>])],
        steps: usize,
        table: &mut [TailTerm<S>],
        share: f64,
        take: &mut Take<S>,
    ) -> Result<()> {
        // Only the dots before the tail can be in a term's set.
        let mut merger = TermMerger::new(self.board, part, self.length - steps - 1, table);
        let share_per_term =
            share / shorter.iter().map(|(_, terms)| terms.len()).sum::<usize>().max(1) as f64;
        let mut share_in_table = 0.0;
        for &(orbit, terms) in shorter {
            for mut terms in terms.chunks(TERMS_PER_REPORT) {
                let share = share_per_term * terms.len() as f64;
                while !terms.is_empty() {
                    terms = with_bit_instructions(
                        self.level,
                        #[inline(always)]
                        || merger.prepend(orbit, terms),
                    );
                    if merger.is_full() {
                        merger.drain(|terms| take(terms, std::mem::take(&mut share_in_table)))?;
                    }
                }
                share_in_table += share * (1.0 - SHARE_OF_MERGING);
                self.advance(share * SHARE_OF_MERGING)?;
            }
        }
        merger.drain(|terms| take(terms, share_in_table))
    }

    /// Adds the patterns of these terms to `counts`. If they lack just the last step, it adds the longest too.
    fn join(
        &self,
        orbit: usize,
        terms: &[TailTerm<S>],
        steps: usize,
        share: f64,
        counts: &mut [i128],
    ) -> Result<()> {
        let Self { board, openings, supersets, level, .. } = *self;
        for some in terms.chunks(TERMS_PER_REPORT) {
            counts[steps] += with_bit_instructions(
                level,
                #[inline(always)]
                || join(supersets, orbit, some),
            );
            if steps + 1 == self.all_steps() {
                counts[steps + 1] += with_bit_instructions(
                    level,
                    #[inline(always)]
                    || join_over_a_step(board, openings, supersets, orbit, some),
                );
            }
            self.advance(share * some.len() as f64 / terms.len() as f64)?;
        }
        Ok(())
    }

    fn advance(&self, share: f64) -> Result<()> {
        let more = (share * ALL_DONE) as u64;
        report(self.progress, (self.done.fetch_add(more, Ordering::Relaxed) + more) as f64 / ALL_DONE)
    }
}

fn terms_in<S>(pieces: &[Piece<S>]) -> usize {
    pieces.iter().map(|(_, terms)| terms.len()).sum()
}

fn as_slices<S>(pieces: &[Piece<S>]) -> Vec<(usize, &[TailTerm<S>])> {
    pieces.iter().map(|(orbit, terms)| (*orbit, &terms[..])).collect()
}
