//! Joins tails to heads: the sum of G(X, a) · F(X, a) over some terms.
//!
//! Nearly every read of F misses the cache. So reads wait in queues, one for each size of set, and a
//! whole queue is fetched before any of it is used.

use super::board::{Approaches, Board};
use super::sets::{Set, rank};
use super::supersets::Supersets;
use super::terms::TailTerm;
use crate::count::hardware::prefetch;

/// A queue is read once it is this long.
const READS_PER_QUEUE: usize = 96;
/// The queues' lengths are looked at after this many terms.
const TERMS_PER_BATCH: usize = 4;

/// The open steps into one representative whose sources are taken to their own representatives by one symmetry. They
/// all read the same row of F.
struct OpenSteps<S> {
    symmetry: usize,
    target: S,
    /// The orbits of the sources, ascending.
    columns: Vec<usize>,
}

/// For each orbit, the open steps into its representative.
pub struct Openings<S>(Vec<Vec<OpenSteps<S>>>);

impl<S: Set> Openings<S> {
    pub fn new(board: &Board<S>) -> Self {
        let by_symmetry = |approaches: &Approaches<S>| {
            let step = |source: usize| approaches.steps[source][0];
            let mut sources: Vec<usize> = approaches.open().dots().collect();
            sources.sort_by_key(|&source| (step(source).symmetry, board.orbit_of[source]));
            let groups = sources.chunk_by(|&a, &b| step(a).symmetry == step(b).symmetry);
            let open_steps = |sources: &[usize]| OpenSteps {
                symmetry: step(sources[0]).symmetry,
                target: step(sources[0]).target,
                columns: sources.iter().map(|&source| board.orbit_of[source]).collect(),
            };
            groups.map(open_steps).collect()
        };
        Self(board.approaches.iter().map(by_symmetry).collect())
    }
}

/// Which values of a row a read adds up.
trait Columns: Copy {
    fn prefetch<T>(self, values: &[T], row: usize);
    fn sum<T: Copy + Into<u64>>(self, values: &[T], row: usize) -> u64;
}

impl Columns for usize {
    #[inline(always)]
    fn prefetch<T>(self, values: &[T], row: usize) {
        prefetch(values, row + self);
    }

    #[inline(always)]
    fn sum<T: Copy + Into<u64>>(self, values: &[T], row: usize) -> u64 {
        values[row + self].into()
    }
}

impl Columns for &Vec<usize> {
    #[inline(always)]
    fn prefetch<T>(self, values: &[T], row: usize) {
        prefetch(values, row + self[0]);
        prefetch(values, row + self[self.len() - 1]);
    }

    #[inline(always)]
    fn sum<T: Copy + Into<u64>>(self, values: &[T], row: usize) -> u64 {
        self.iter().map(|&column| values[row + column].into()).sum()
    }
}

struct Read<S, C> {
    set: S,
    columns: C,
    coefficient: i64,
}

/// Reads of one kind that wait, by the size of their set.
struct Queues<'a, S, C> {
    supersets: &'a Supersets,
    /// A set that is too large for any head has no queue, since F is zero there.
    by_size: Vec<Vec<Read<S, C>>>,
    rows: Vec<usize>,
    sum: i128,
}

impl<'a, S: Set, C: Columns> Queues<'a, S, C> {
    fn new(supersets: &'a Supersets) -> Self {
        let by_size = (0..supersets.head_length).map(|_| Vec::new()).collect();
        Self { supersets, by_size, rows: Vec::new(), sum: 0 }
    }

    #[inline(always)]
    fn push(&mut self, set: S, columns: C, coefficient: i64) {
        if let Some(queue) = self.by_size.get_mut(set.size()) {
            queue.push(Read { set, columns, coefficient });
        }
    }

    /// The same as [`Queues::push`], and quicker, for many sets of one known `size`.
    #[inline(always)]
    fn extend(&mut self, size: usize, reads: impl Iterator<Item = (S, C)>, coefficient: i64) {
        if let Some(queue) = self.by_size.get_mut(size) {
            queue.extend(reads.map(|(set, columns)| Read { set, columns, coefficient }));
        }
    }

    /// Does the reads of each queue that has at least `fewest`.
    #[inline(always)]
    fn read_queues(&mut self, fewest: usize) {
        let Supersets { head_length, largest, second, .. } = self.supersets;
        for size in 0..*head_length {
            if self.by_size[size].len() >= fewest {
                match head_length - size {
                    1 => self.read_queue(size, largest),
                    2 => self.read_queue(size, second),
                    _ => self.read_queue(size, &self.supersets.smaller[size]),
                }
            }
        }
    }

    #[inline(always)]
    fn read_queue<T: Copy + Into<u64>>(&mut self, size: usize, values: &[T]) {
        let queue = &mut self.by_size[size];
        self.rows.clear();
        for read in &*queue {
            let row = rank(read.set) * self.supersets.columns;
            self.rows.push(row);
            read.columns.prefetch(values, row);
        }
        let mut sum = 0;
        for (&row, read) in self.rows.iter().zip(&*queue) {
            sum += i128::from(read.coefficient) * i128::from(read.columns.sum(values, row) as i64);
        }
        self.sum += sum;
        queue.clear();
    }
}

/// The patterns that are made of a head and one of these tails, which begin on the representative of `orbit`.
#[inline(always)]
pub fn join<S: Set>(supersets: &Supersets, orbit: usize, terms: &[TailTerm<S>]) -> i128 {
    let mut cells = Queues::new(supersets);
    for batch in terms.chunks(READS_PER_QUEUE) {
        for &[set, coefficient] in batch {
            cells.push(set, orbit, coefficient.to_signed());
        }
        cells.read_queues(1);
    }
    cells.sum
}

/// The patterns that have one more step between a head and one of these tails. The terms that this
/// step makes are the most numerous of all, so they meet F at once and are never stored.
#[inline(always)]
pub fn join_over_a_step<'a, S: Set>(
    board: &Board<S>,
    Openings(openings): &'a Openings<S>,
    supersets: &Supersets,
    orbit: usize,
    terms: &[TailTerm<S>],
) -> i128 {
    let mut cells = Queues::new(supersets);
    let mut rows = Queues::new(supersets);
    let approaches = &board.approaches[orbit];
    let max_dots = supersets.head_length - 1;
    let mut room = board.room_for_images();
    let mut batches = terms.chunks(TERMS_PER_BATCH).peekable();
    while let Some(batch) = batches.next() {
        for &[set, coefficient] in batch {
            let images = board.images(set, &mut room);
            let coefficient = coefficient.to_signed();
            let size = set.size();
            // A step reads F twice: without its target, and with its target and the other sign.
            for (targets, coefficient) in [(0, coefficient), (1, -coefficient)] {
                let mask = if targets == 1 { !S::EMPTY } else { S::EMPTY };
                // F(X, a) is zero for a in X, so the rows leave out the sources that are in the set.
                let row =
                    |open: &'a OpenSteps<S>| (images[open.symmetry] | open.target & mask, &open.columns);
                rows.extend(size + targets, openings[orbit].iter().map(row), coefficient);
                // Those sources leave the set, which makes it one dot smaller.
                let cell = |source: usize| {
                    let step = &approaches.steps[source][0];
                    (step.needs(images) | step.target & mask, board.orbit_of[source])
                };
                cells.extend(
                    (size + targets).saturating_sub(1),
                    (set & approaches.open()).dots().map(cell),
                    coefficient,
                );
            }
            for source in (approaches.sources(set, max_dots) & !approaches.open()).dots() {
                let step = &approaches.steps[source][0];
                let column = board.orbit_of[source];
                cells.push(step.needs(images), column, coefficient);
                cells.push(step.needs(images) | step.target, column, -coefficient);
            }
        }
        let fewest = if batches.peek().is_some() { READS_PER_QUEUE } else { 1 };
        cells.read_queues(fewest);
        rows.read_queues(fewest);
    }
    cells.sum + rows.sum
}
