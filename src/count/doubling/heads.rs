//! Counts the heads: f(X, a), the patterns that visit exactly the dots X and then a.
//!
//! A layer has a row for each set X of one size, by rank, with a column for each representative a. Only the
//! greatest image of a set is worked out, for every a, and that fills the rows of all its images.

use std::sync::{Mutex, PoisonError};

use bytemuck::Zeroable;
use fearless_simd::Level;
use itertools::Itertools;

use super::board::{Board, Images};
use super::sets::{Set, binomial, rank};
use super::sums::Sums;
use super::supersets::Supersets;
use super::value::Value;
use super::weights::{Move, Weights};
use crate::count::hardware::{LargeArray, prefetch, with_bit_instructions};
use crate::error::Result;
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
    /// F for the heads of each length that is needed, the longest last. Shorter ones serve the moves with stops.
    supersets: Vec<Supersets>,
    /// By orbit of the last dot, the patterns that are shorter than a head and have all required dots.
    shorter: Vec<Sums>,
}

impl Heads {
    /// The patterns of `head_length` dots that begin on one of `starts`.
    pub fn count<S: Set, const LANES: usize>(
        (head_length, threads, level): (usize, usize, Level),
        (search, weights): (&Search, &Weights),
        board: &Board<S>,
        value: Value<LANES>,
        starts: S,
        progress: [&dyn Progress; 2],
    ) -> Result<Self> {
        let row_length = board.representatives.len() * value.width();
        let exits =
            &(0..board.dots).map(|dot| Exits::of(dot, board, weights, value, head_length)).collect_vec();
        let mut shorter = vec![Sums::zero(head_length - 1, value.width()); board.representatives.len()];
        // A value is at most |X|! without stops, and the plan proves that it fits a `u16` with them too.
        let mut layers = Vec::<LargeArray<u16>>::new();
        let by_size =
            progress_ranges(progress[0], (0..head_length).map(|size| binomial(board.dots, size) as f64));
        for (size, progress) in by_size.iter().enumerate() {
            let rows = binomial(board.dots, size);
            let mut next = LargeArray::zeroed(rows * row_length)?;
            if size > 0 {
                let stripe_bits = rows.div_ceil(STRIPES).next_power_of_two().ilog2();
                let growth = Growth {
                    board,
                    value,
                    exits,
                    required: S::of_all(search.required.iter().copied()),
                    forbidden: S::of_all((0..board.dots).filter(|&dot| !search.allows(size, dot))),
                    layers: &layers,
                    stripes: next.chunks_mut(row_length << stripe_bits).map(Mutex::new).collect(),
                    stripe_bits,
                };
                let ended = growth.fill(size, threads, level, progress)?;
                for (sums, ended) in shorter.iter_mut().zip(ended.chunks(value.width())) {
                    sums[size].copy_from_slice(ended);
                }
            }
            for first in board.first_moves.iter().filter(|first| first.stops.size() == size) {
                let orbit = board.orbit_of[first.end];
                // Only a move after a prefix has stops, and its first stop is a start by its making.
                let is_wanted =
                    first.end == board.representatives[orbit] && (size > 0 || starts.has(first.end));
                if is_wanted && first.degree < value.width() {
                    next[rank(first.stops) * row_length + orbit * value.width() + first.degree] += 1;
                }
            }
            layers.push(next);
            layers.drain(..layers.len().saturating_sub(board.longest_move));
        }
        let lengths = head_length + 1 - layers.len()..=head_length;
        let by_length = progress_ranges(progress[1], layers.iter().map(|layer| layer.len() as f64));
        let mut supersets = vec![];
        for ((layer, length), progress) in layers.into_iter().zip(lengths).zip(&by_length) {
            supersets.push(Supersets::new(layer, length, board.dots, (threads, level), progress)?);
        }
        Ok(Self { supersets, shorter })
    }

    /// The patterns that are shorter than a head, and end on one of `ends`.
    pub fn shorter_patterns<S: Set, const LANES: usize>(
        &self,
        board: &Board<S>,
        value: Value<LANES>,
        ends: S,
    ) -> Sums {
        let mut sums = Sums::zero(self.shorter[0].0.len() - 1, value.product_width());
        for (shorter, _) in self.shorter.iter().zip(&board.representatives).filter(|&(_, &dot)| ends.has(dot))
        {
            sums.add(shorter);
        }
        sums
    }

    pub fn longest(&self) -> &Supersets {
        self.supersets.last().expect("a head has a dot")
    }

    pub fn supersets(&self, head_length: usize) -> &Supersets {
        &self.supersets[head_length - self.supersets[0].head_length]
    }
}

/// The steps and moves out of one dot.
struct Exits<S: Set> {
    /// For each dot, all ones if it is the first on a ray, and otherwise zero.
    open: S::ByDot,
    /// For each of those first dots, where the value goes among the arrivals.
    open_places: Vec<usize>,
    /// The first dots of the rays that go on behind them.
    blockers: S,
    /// For each of those, the rest of its ray: each dot, and where the value goes.
    behind: Vec<Vec<(usize, usize)>>,
    /// The moves with stops that fit into a head.
    moves: Vec<Move<S>>,
}

/// The room for the patterns that arrive at one dot. A step raises a value within it, and may push coefficients past
/// the width, which no head has or the question does not need.
#[inline(always)]
fn arrival_width<const LANES: usize>(value: Value<LANES>) -> usize {
    if Value::<LANES>::IS_PLAIN { 1 } else { 2 * value.width() }
}

impl<S: Set> Exits<S> {
    fn of<const LANES: usize>(
        from: usize,
        board: &Board<S>,
        weights: &Weights,
        value: Value<LANES>,
        head_length: usize,
    ) -> Self {
        let fitting = weights
            .moves_with_stops(from)
            .into_iter()
            .filter(|long| long.dots() + long.blockers.size() < head_length);
        let mut exits = Self {
            open: Zeroable::zeroed(),
            open_places: vec![],
            blockers: S::EMPTY,
            behind: vec![vec![]; board.dots],
            moves: fitting.map(|long| long.in_words()).collect(),
        };
        let place = |to: usize| to * arrival_width(value) + weights.of_step(from, to).min(value.width());
        let rays = &board.rays[from];
        for (nth, ray) in rays.iter().enumerate() {
            let first = ray[0] as usize;
            if rays.allows(nth, 0) {
                exits.open.as_mut()[first] = u16::MAX;
                exits.open_places.push(place(first));
            }
            if ray.len() > 1 {
                exits.blockers = exits.blockers | S::of(first);
                exits.behind[first] = ray[1..].iter().map(|&dot| (dot.into(), place(dot.into()))).collect();
            }
        }
        exits
    }
}

/// What the threads share while they make one layer from the last.
struct Growth<'a, S: Set, const LANES: usize> {
    board: &'a Board<S>,
    value: Value<LANES>,
    exits: &'a [Exits<S>],
    required: S,
    /// The dots that are not allowed at the new position.
    forbidden: S,
    /// The layers from which a move can lead to the new one, the latest last.
    layers: &'a [LargeArray<u16>],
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
    /// The values f(X, b) of one set, by b.
    arrivals: Vec<u16>,
    outboxes: Vec<Outbox>,
    /// By orbit of the last dot, the patterns of the last layer that have all required dots.
    ended: Vec<i128>,
}

impl<S: Set, const LANES: usize> Growth<'_, S, LANES> {
    #[inline(always)]
    fn row_length(&self) -> usize {
        self.board.representatives.len() * self.value.width()
    }

    /// Fills the rows of the sets of `size` dots, and returns what the growers saw end.
    fn fill(&self, size: usize, threads: usize, level: Level, progress: &dyn Progress) -> Result<Vec<i128>> {
        let board = self.board;
        let shared_dots = DOTS_PER_TASK.min(size / 2);
        let mut tasks = vec![];
        greatest_images(board, S::EMPTY, shared_dots, size, level, &mut |sets| tasks.extend(sets));
        let new_grower = || HeadGrower {
            images: board.room_for_images(),
            places: vec![],
            arrivals: vec![0; S::MAX_DOTS * arrival_width(self.value)],
            outboxes: vec![Outbox::default(); self.stripes.len()],
            ended: vec![0; self.row_length()],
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
        let mut ended = vec![0; self.row_length()];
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
        let HeadGrower { images, places, arrivals, outboxes, ended } = grower;
        let width = self.value.width();
        let arrival_width = arrival_width(self.value);
        let arrivals = &mut arrivals[..S::MAX_DOTS * arrival_width];
        let row_length = self.row_length();
        let layer = &self.layers[self.layers.len() - 1][..];
        places.clear();
        for &set in sets {
            let images = board.images(set, images);
            for last in set.dots() {
                let orbit = board.orbit_of[last];
                let before = images[board.to_representative[last]] ^ S::of(board.representatives[orbit]);
                let place = rank(before) * row_length + orbit * width;
                prefetch(layer, place);
                places.push(place);
            }
        }
        for (&set, places) in sets.iter().zip(places.chunks_exact(sets[0].size())) {
            let images = board.images(set, images);
            let is_complete = set & self.required == self.required;
            let repeats = images.iter().filter(|&&image| image == set).count();
            let distinct_images = if repeats == 1 { images.len() } else { images.len() / repeats };
            let mut any_patterns = false;
            arrivals.fill(0);
            for (last, &place) in set.dots().zip(places) {
                let patterns = &layer[place..][..width];
                any_patterns |= patterns.iter().any(|&coefficient| coefficient > 0);
                self.step(set, last, patterns, arrivals);
                if is_complete {
                    for (sum, &coefficient) in
                        ended[board.orbit_of[last] * width..][..width].iter_mut().zip(patterns)
                    {
                        *sum += (coefficient as usize * distinct_images) as i128;
                    }
                }
            }
            if !any_patterns {
                continue;
            }
            if !Value::<LANES>::IS_PLAIN {
                self.add_moves(set, arrivals);
            }
            for dot in (set | self.forbidden).dots() {
                arrivals[dot * arrival_width..][..width].fill(0);
            }
            for (&image, becomes_representative) in images.iter().zip(&board.becomes_representative) {
                let row = rank(image);
                let stripe = row >> self.stripe_bits;
                let outbox = &mut outboxes[stripe];
                let start = outbox.places.len() * row_length;
                outbox.places.push((row - (stripe << self.stripe_bits)) * row_length);
                if outbox.values.len() == start {
                    outbox.values.resize(start + row_length, 0);
                }
                let values = outbox.values[start..start + row_length].chunks_exact_mut(width);
                for (value, &dot) in values.zip(becomes_representative) {
                    self.value.copy(value, &arrivals[dot as usize % S::MAX_DOTS * arrival_width..]);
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
    fn step(&self, set: S, last: usize, patterns: &[u16], arrivals: &mut [u16]) {
        let exits = &self.exits[last];
        if Value::<LANES>::IS_PLAIN {
            // A vector holds the plain values of many dots.
            let patterns = patterns[0];
            for (arrival, open) in arrivals.iter_mut().zip(exits.open.as_ref()) {
                *arrival += patterns & open;
            }
        } else {
            for &place in &exits.open_places {
                self.value.add(&mut arrivals[place..], patterns);
            }
        }
        for blocker in (set & exits.blockers).dots() {
            if let Some(&(_, place)) = exits.behind[blocker].iter().find(|&&(dot, _)| !set.has(dot)) {
                self.value.add(&mut arrivals[place..], patterns);
            }
        }
    }

    /// Adds the patterns whose last move begins within `set`, stops within it, and leaves it.
    #[inline(always)]
    fn add_moves(&self, set: S, arrivals: &mut [u16]) {
        let board = self.board;
        for from in set.dots() {
            for long in &self.exits[from].moves {
                if (long.stops | long.blockers) & !set == S::EMPTY && !set.has(long.end) {
                    let before = board.turned(set ^ long.stops ^ S::of(from), board.to_representative[from]);
                    let place = rank(before) * self.row_length() + board.orbit_of[from] * self.value.width();
                    let patterns = &self.layers[self.layers.len() - long.dots()][place..];
                    self.value
                        .add(&mut arrivals[long.end * arrival_width(self.value) + long.degree..], patterns);
                }
            }
        }
    }

    fn deliver(&self, stripe: usize, Outbox { places, values }: &mut Outbox) {
        let row_length = self.row_length();
        let mut stripe = self.stripes[stripe].lock().unwrap_or_else(PoisonError::into_inner);
        for &place in &*places {
            prefetch(&stripe, place);
            prefetch(&stripe, place + row_length - 1);
        }
        for (&place, row) in places.iter().zip(values.chunks_exact(row_length)) {
            stripe[place..place + row_length].copy_from_slice(row);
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
    let mut batch = vec![];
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
