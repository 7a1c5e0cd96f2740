//! Counts the heads: f(X, a), the patterns that visit exactly the dots X and then a.
//!
//! A layer has a row for each set X of one size, by rank, with a column for each representative a. Only the
//! greatest image of a set is worked out, for every a, and that fills the rows of all its images.

use std::sync::{Mutex, PoisonError};

use bytemuck::Zeroable;
use fearless_simd::Level;

use super::board::{Board, Images};
use super::sets::{Set, binomial, rank};
use crate::count::hardware::{LargeArray, prefetch, with_bit_instructions};
use crate::error::Result;
use crate::geometry::Rays;
use crate::machine::share_tasks;
use crate::problem::Search;
use crate::progress::{Progress, progress_ranges};

/// A layer is written in about this many stripes, with a lock each, so that threads seldom meet.
pub const STRIPES: usize = 64;
/// A thread takes a stripe's lock for this many rows at a time.
pub const ROWS_PER_LOCK: usize = 64;
/// The reads for this many sets are begun together, so that their cache misses overlap.
const SETS_PER_BATCH: usize = 16;
/// A task is all the sets that share this many of their highest dots.
const DOTS_PER_TASK: usize = 3;

pub struct Heads {
    /// The last layer. A value is at most |X|!, which the head's length keeps within a `u16`.
    pub layer: LargeArray<u16>,
    /// By length from 0 and by orbit of the last dot, the patterns that are shorter than a head and
    /// have all required dots.
    pub shorter: Vec<Vec<u128>>,
}

/// The patterns of `head_length` dots that begin on one of `starts`.
pub fn count<S: Set>(
    search: &Search,
    board: &Board<S>,
    starts: S,
    head_length: usize,
    (threads, level): (usize, Level),
    progress: &dyn Progress,
) -> Result<Heads> {
    let columns = board.representatives.len();
    let mut heads = Heads { layer: LargeArray::zeroed(columns)?, shorter: vec![vec![0; columns]] };
    for (value, &representative) in heads.layer.iter_mut().zip(&board.representatives) {
        *value = starts.has(representative).into();
    }
    let exits = Exits::of_every_dot(board);
    let sizes = 1..head_length;
    let progress_ranges =
        progress_ranges(progress, sizes.clone().map(|size| binomial(board.dots, size) as f64));
    for (size, progress_range) in sizes.zip(&progress_ranges) {
        let rows = binomial(board.dots, size);
        let mut next = LargeArray::zeroed(rows * columns)?;
        let stripe_bits = rows.div_ceil(STRIPES).next_power_of_two().ilog2();
        let growth = Growth {
            board,
            exits: &exits,
            required: S::of_all(search.required.iter().copied()),
            forbidden: S::of_all((0..board.dots).filter(|&dot| !search.allows(size, dot))),
            layer: &heads.layer,
            stripes: next.chunks_mut(columns << stripe_bits).map(Mutex::new).collect(),
            stripe_bits,
        };
        heads.shorter.push(growth.fill(size, threads, level, progress_range)?);
        heads.layer = next;
    }
    Ok(heads)
}

/// The steps out of one dot.
struct Exits<S: Set> {
    /// For each dot, all ones if it is the first on a ray, and otherwise zero.
    open: S::ByDot,
    /// The first dots of the rays that go on behind them.
    blockers: S,
    /// For each of those, the rest of its ray.
    behind: Vec<Vec<usize>>,
}

impl<S: Set> Exits<S> {
    fn of_every_dot(board: &Board<S>) -> Vec<Self> {
        let exits = |rays: &Rays| {
            let mut exits =
                Self { open: Zeroable::zeroed(), blockers: S::EMPTY, behind: vec![Vec::new(); board.dots] };
            for (nth, ray) in rays.iter().enumerate() {
                let ray = Vec::from_iter(ray.iter().map(|&dot| usize::from(dot)));
                exits.open.as_mut()[ray[0]] = if rays.allows(nth, 0) { u16::MAX } else { 0 };
                if ray.len() > 1 {
                    exits.blockers = exits.blockers | S::of(ray[0]);
                    exits.behind[ray[0]] = ray[1..].to_vec();
                }
            }
            exits
        };
        board.rays.iter().map(exits).collect()
    }
}

/// What the threads share while they make one layer from the last.
struct Growth<'a, S: Set> {
    board: &'a Board<S>,
    exits: &'a [Exits<S>],
    required: S,
    /// The dots that are not allowed at the new position.
    forbidden: S,
    layer: &'a [u16],
    stripes: Vec<Mutex<&'a mut [u16]>>,
    /// A stripe has two to this power rows.
    stripe_bits: u32,
}

/// Rows that wait for the lock of their stripe.
#[derive(Clone, Default)]
struct Outbox {
    places: Vec<usize>,
    /// A row for each place, and perhaps older rows after those.
    values: Vec<u16>,
}

/// What one thread keeps to itself.
struct HeadGrower<S> {
    images: Images<S>,
    /// For each dot of each set in a batch, the place of the patterns that end on it.
    places: Vec<usize>,
    outboxes: Vec<Outbox>,
    /// By orbit of the last dot, the patterns of the last layer that have all required dots.
    ended: Vec<u128>,
}

impl<S: Set> Growth<'_, S> {
    /// Fills the rows of the sets of `size` dots, and returns what the growers saw end.
    fn fill(&self, size: usize, threads: usize, level: Level, progress: &dyn Progress) -> Result<Vec<u128>> {
        let board = self.board;
        let shared_dots = DOTS_PER_TASK.min(size / 2);
        let mut tasks = Vec::new();
        greatest_images(board, S::EMPTY, shared_dots, size, level, &mut |sets| tasks.extend(sets));
        let new_grower = || HeadGrower {
            images: board.room_for_images(),
            places: Vec::new(),
            outboxes: vec![Outbox::default(); self.stripes.len()],
            ended: vec![0; board.representatives.len()],
        };
        let growers = share_tasks(threads, tasks.len(), progress, &new_grower, &|grower, task| {
            greatest_images(board, tasks[task], size, size, level, &mut |sets| {
                with_bit_instructions(
                    level,
                    #[inline(always)]
                    || self.extend(sets, grower),
                );
            });
            Ok(())
        })?;
        let mut ended = vec![0; board.representatives.len()];
        for mut grower in growers {
            for (stripe, outbox) in grower.outboxes.iter_mut().enumerate() {
                self.deliver(stripe, outbox);
            }
            for (sum, more) in ended.iter_mut().zip(grower.ended) {
                *sum += more;
            }
        }
        Ok(ended)
    }

    /// Works out the rows of some sets and of their images.
    #[inline(always)]
    fn extend(&self, sets: &[S], grower: &mut HeadGrower<S>) {
        let board = self.board;
        let HeadGrower { images, places, outboxes, ended } = grower;
        let columns = board.representatives.len();
        places.clear();
        for &set in sets {
            let images = board.images(set, images);
            for last in set.dots() {
                let orbit = board.orbit_of[last];
                let before = images[board.to_representative[last]] ^ S::of(board.representatives[orbit]);
                let place = rank(before) * columns + orbit;
                prefetch(self.layer, place);
                places.push(place);
            }
        }
        for (&set, places) in sets.iter().zip(places.chunks_exact(sets[0].size())) {
            let images = board.images(set, images);
            let is_complete = set & self.required == self.required;
            let repeats = images.iter().filter(|&&image| image == set).count();
            let distinct_images = if repeats == 1 { images.len() } else { images.len() / repeats };
            let mut any_patterns = false;
            // The arrivals are f(X, b), by b.
            let mut arrivals = S::ByDot::zeroed();
            for (last, &place) in set.dots().zip(places) {
                let patterns = self.layer[place];
                any_patterns |= patterns > 0;
                self.step(set, last, patterns, arrivals.as_mut());
                if is_complete {
                    ended[board.orbit_of[last]] += (usize::from(patterns) * distinct_images) as u128;
                }
            }
            if !any_patterns {
                continue;
            }
            for dot in (set | self.forbidden).dots() {
                arrivals.as_mut()[dot] = 0;
            }
            let arrivals = arrivals.as_ref();
            for (&image, becomes_representative) in images.iter().zip(&board.becomes_representative) {
                let row = rank(image);
                let stripe = row >> self.stripe_bits;
                let outbox = &mut outboxes[stripe];
                let start = outbox.places.len() * columns;
                outbox.places.push((row - (stripe << self.stripe_bits)) * columns);
                if outbox.values.len() == start {
                    outbox.values.resize(start + columns, 0);
                }
                for (value, &dot) in
                    outbox.values[start..start + columns].iter_mut().zip(becomes_representative)
                {
                    *value = arrivals[usize::from(dot) % arrivals.len()];
                }
                if outbox.places.len() == ROWS_PER_LOCK {
                    self.deliver(stripe, outbox);
                }
            }
        }
    }

    /// Adds the patterns on `set` that end on `last` to the first unvisited dot of each of its rays.
    /// They are added to visited first dots too, which the caller clears.
    #[inline(always)]
    fn step(&self, set: S, last: usize, patterns: u16, arrivals: &mut [u16]) {
        let exits = &self.exits[last];
        for (arrival, open) in arrivals.iter_mut().zip(exits.open.as_ref()) {
            *arrival += patterns & open;
        }
        for blocker in (set & exits.blockers).dots() {
            if let Some(&target) = exits.behind[blocker].iter().find(|&&dot| !set.has(dot)) {
                arrivals[target] += patterns;
            }
        }
    }

    fn deliver(&self, stripe: usize, Outbox { places, values }: &mut Outbox) {
        let columns = self.board.representatives.len();
        let mut stripe = self.stripes[stripe].lock().unwrap_or_else(PoisonError::into_inner);
        for &place in &*places {
            prefetch(&stripe, place);
            prefetch(&stripe, place + columns - 1);
        }
        for (&place, row) in places.iter().zip(values.chunks_exact(columns)) {
            stripe[place..place + columns].copy_from_slice(row);
        }
        places.clear();
    }
}

/// Adds lower dots to `highest` until it has `wanted` dots, in every way that could lead to a set of
/// `size` dots that is the greatest of its images. The sets are handed to `visit` in batches.
fn greatest_images<S: Set>(
    board: &Board<S>,
    highest: S,
    wanted: usize,
    size: usize,
    level: Level,
    visit: &mut dyn FnMut(&[S]),
) {
    let mut images = board.room_for_images();
    let mut unexplored = vec![highest];
    let mut batch = Vec::new();
    with_bit_instructions(
        level,
        #[inline(always)]
        || {
            while let Some(set) = unexplored.pop() {
                if set.size() == wanted {
                    batch.push(set);
                    if batch.len() == SETS_PER_BATCH {
                        visit(&batch);
                        batch.clear();
                    }
                    continue;
                }
                board.images(set, &mut images);
                let still_to_come = size - set.size() - 1;
                for dot in (still_to_come..set.dots().next().unwrap_or(board.dots)).rev() {
                    // More dots only add to an image, so one that is greater than the set could become stays greater.
                    let lower_dots = if still_to_come > 0 { S::below(dot) } else { S::EMPTY };
                    if !board.has_greater_image(&images, dot, set | S::of(dot) | lower_dots) {
                        unexplored.push(set | S::of(dot));
                    }
                }
            }
        },
    );
    if !batch.is_empty() {
        visit(&batch);
    }
}
