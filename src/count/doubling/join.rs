//! Joins tails to heads: the sum of G(X, a) · F(X, a) over some terms.
//!
//! Nearly every read of F misses the cache. So reads wait in queues, one for each size of set, and a
//! whole queue is fetched before any of it is used.

use std::slice;

use fearless_simd::Level;
use itertools::Itertools;

use super::board::{Approaches, Board};
use super::heads::Heads;
use super::sets::{Set, rank};
use super::sums::Sums;
use super::supersets::Supersets;
use super::terms::TailTerm;
use super::value::{Monomial, Value};
use super::weights::Move;
use crate::count::hardware::{prefetch, with_bit_instructions};

/// A queue is read once it is this long.
const READS_PER_QUEUE: usize = 96;
/// The queues' lengths are looked at after this many terms.
const TERMS_PER_BATCH: usize = 4;

/// The open steps of one degree into one representative, whose sources are taken to their own representatives by one
/// symmetry. They all read the same row of F.
struct OpenSteps<S> {
    symmetry: usize,
    degree: usize,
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
            let kind = |source: usize| (step(source).symmetry, approaches.degrees[source]);
            let mut sources = approaches.open().dots().collect_vec();
            sources.sort_by_key(|&source| (kind(source), board.orbit_of[source]));
            let open_steps = |sources: &[usize]| OpenSteps {
                symmetry: step(sources[0]).symmetry,
                degree: approaches.degrees[sources[0]],
                target: step(sources[0]).target,
                columns: sources.iter().map(|&source| board.orbit_of[source]).collect(),
            };
            sources.chunk_by(|&a, &b| kind(a) == kind(b)).map(open_steps).collect()
        };
        Self(board.approaches.iter().map(by_symmetry).collect())
    }
}

/// Which values of a row a read adds up.
trait Columns: Copy {
    fn list(&self) -> &[usize];
}

impl Columns for usize {
    #[inline(always)]
    fn list(&self) -> &[usize] {
        slice::from_ref(self)
    }
}

impl Columns for &Vec<usize> {
    #[inline(always)]
    fn list(&self) -> &[usize] {
        self
    }
}

struct Read<S, C, const LANES: usize> {
    set: S,
    columns: C,
    factor: Monomial<LANES>,
}

/// Reads of one kind that wait, by the size of their set.
struct Queues<'a, S, C, const LANES: usize> {
    supersets: &'a Supersets,
    value: Value<LANES>,
    /// A set that is too large for any head has no queue, since F is zero there.
    by_size: Vec<Vec<Read<S, C, LANES>>>,
    rows: Vec<usize>,
}

impl<'a, S: Set, C: Columns, const LANES: usize> Queues<'a, S, C, LANES> {
    fn new(supersets: &'a Supersets, value: Value<LANES>) -> Self {
        let by_size = (0..supersets.head_length).map(|_| vec![]).collect();
        Self { supersets, value, by_size, rows: vec![] }
    }

    #[inline(always)]
    fn push(&mut self, set: S, columns: C, factor: Monomial<LANES>) {
        if let Some(queue) = self.by_size.get_mut(set.size()) {
            queue.push(Read { set, columns, factor });
        }
    }

    /// The same as [`Queues::push`], and quicker, for many sets of one known `size`.
    #[inline(always)]
    fn extend(&mut self, size: usize, reads: impl Iterator<Item = Read<S, C, LANES>>) {
        if let Some(queue) = self.by_size.get_mut(size) {
            queue.extend(reads);
        }
    }

    /// Does the reads of each queue that has at least `fewest`, and adds them to `sums`.
    #[inline(always)]
    fn read_queues(&mut self, fewest: usize, sums: &mut [i128]) {
        let supersets = self.supersets;
        for size in 0..supersets.head_length {
            if self.by_size[size].len() >= fewest {
                match supersets.head_length - size {
                    1 => self.read_queue(size, &supersets.largest, sums),
                    2 => self.read_queue(size, &supersets.second, sums),
                    _ => self.read_queue(size, &supersets.smaller[size], sums),
                }
            }
        }
    }

    #[inline(always)]
    fn read_queue<T: Copy + Into<u64>>(&mut self, size: usize, values: &[T], sums: &mut [i128]) {
        let queue = &mut self.by_size[size];
        let width = self.value.width();
        self.rows.clear();
        for read in &*queue {
            let row = rank(read.set) * self.supersets.row_length;
            self.rows.push(row);
            match read.columns.list() {
                // Plain values are so short that a row has two cache lines at most.
                &[first, .., last] if Value::<LANES>::IS_PLAIN => {
                    prefetch(values, row + first);
                    prefetch(values, row + last);
                }
                columns => columns.iter().for_each(|column| prefetch(values, row + column * width)),
            }
        }
        for (&row, read) in self.rows.iter().zip(&*queue) {
            let degree = read.factor.degree();
            // Coefficients that would land above the highest degree are left out.
            for first in (0..width.min((self.value.max_degree() + 1).saturating_sub(degree))).step_by(LANES) {
                let mut lanes = [0; LANES];
                for column in read.columns.list() {
                    for (lane, &value) in
                        lanes.iter_mut().zip(&values[row + column * width + first..][..LANES])
                    {
                        *lane += value.into();
                    }
                }
                for (sum, lane) in sums[degree + first..][..LANES].iter_mut().zip(lanes) {
                    *sum += i128::from(read.factor.coefficient()) * i128::from(lane as i64);
                }
            }
        }
        queue.clear();
    }
}

/// Terms of tails of so many steps, which begin on the representative of one orbit, and the heads that they meet.
#[derive(Clone, Copy)]
pub struct Join<'a, S, const LANES: usize> {
    pub board: &'a Board<S>,
    pub openings: &'a Openings<S>,
    pub heads: &'a Heads,
    pub value: Value<LANES>,
    pub level: Level,
    /// The length of the longest patterns.
    pub length: usize,
    pub steps: usize,
    pub orbit: usize,
    pub terms: &'a [TailTerm<S>],
}

impl<'a, S: Set, const LANES: usize> Join<'a, S, LANES> {
    /// Adds the patterns that are a head and one of the tails. Where a longer tail would not be made, or its first move
    /// begins before the head's length, it adds those with one more move between the two. `sums` has room for a
    /// [product](Value::product_width).
    pub fn add_to(self, sums: &mut Sums) {
        let longest = self.heads.longest();
        let direct_length = longest.head_length + self.steps;
        with_bit_instructions(
            self.level,
            #[inline(always)]
            || self.directly(longest, &mut sums[direct_length]),
        );
        if direct_length + 1 == self.length {
            with_bit_instructions(
                self.level,
                #[inline(always)]
                || self.over_a_step(longest, &mut sums[self.length]),
            );
        }
        if !Value::<LANES>::IS_PLAIN {
            self.over_moves(longest.head_length, sums);
        }
    }

    /// A head is the longest run of whole moves within the head's length. So it is shorter if a move spans that length.
    fn over_moves(self, head_length: usize, sums: &mut Sums) {
        let Self { board, steps, orbit, .. } = self;
        for dots in 2..=board.longest_move {
            let moves = board.approaches[orbit].moves_of(dots);
            for shorter_head in (head_length + 1).saturating_sub(dots).max(1)..=head_length {
                let length = shorter_head + dots + steps;
                if length == self.length || length < self.length && shorter_head < head_length {
                    with_bit_instructions(
                        self.level,
                        #[inline(always)]
                        || self.over_a_move(moves, self.heads.supersets(shorter_head), &mut sums[length]),
                    );
                }
            }
        }
        for first in board.first_moves.iter().filter(|first| first.end == board.representatives[orbit]) {
            if (head_length + 1..=self.length - steps).contains(&first.dots()) {
                self.after(first, &mut sums[first.dots() + steps]);
            }
        }
    }

    /// The patterns that are made of a head and one of the tails.
    #[inline(always)]
    fn directly(self, supersets: &Supersets, sums: &mut [i128]) {
        let mut cells = Queues::new(supersets, self.value);
        for batch in self.terms.chunks(READS_PER_QUEUE) {
            for &[set, factor] in batch {
                cells.push(set, self.orbit, Monomial(factor.to_signed()));
            }
            cells.read_queues(1, sums);
        }
    }

    /// The patterns that have one more step between a head and one of the tails. The terms that this
    /// step makes are the most numerous of all, so they meet F at once and are never stored.
    #[inline(always)]
    fn over_a_step(self, supersets: &Supersets, sums: &mut [i128]) {
        let Self { board, openings: Openings(openings), value, orbit, terms, .. } = self;
        let mut cells = Queues::new(supersets, value);
        let mut rows = Queues::new(supersets, value);
        let approaches = &board.approaches[orbit];
        let max_dots = supersets.head_length - 1;
        let mut room = board.room_for_images();
        let mut batches = terms.chunks(TERMS_PER_BATCH).peekable();
        while let Some(batch) = batches.next() {
            for &[set, factor] in batch {
                let images = board.images(set, &mut room);
                let factor = Monomial::<LANES>(factor.to_signed());
                let size = set.size();
                // A step reads F twice: without its target, and with its target and the other sign.
                for (targets, factor) in [(0, factor), (1, factor.negated())] {
                    let mask = if targets == 1 { !S::EMPTY } else { S::EMPTY };
                    // F(X, a) is zero for a in X, so the rows leave out the sources that are in the set.
                    let row = |open: &'a OpenSteps<S>| Read {
                        set: images[open.symmetry] | open.target & mask,
                        columns: &open.columns,
                        factor: factor.raised(open.degree),
                    };
                    rows.extend(size + targets, openings[orbit].iter().map(row));
                    // Those sources leave the set, which makes it one dot smaller.
                    let cell = |source: usize| {
                        let step = &approaches.steps[source][0];
                        let set = step.needs(images) | step.target & mask;
                        Read {
                            set,
                            columns: board.orbit_of[source],
                            factor: approaches.weigh(source, factor),
                        }
                    };
                    cells.extend(
                        (size + targets).saturating_sub(1),
                        (set & approaches.open()).dots().map(cell),
                    );
                }
                for source in (approaches.sources(set, max_dots) & !approaches.open()).dots() {
                    let step = &approaches.steps[source][0];
                    let column = board.orbit_of[source];
                    let factor = approaches.weigh(source, factor);
                    cells.push(step.needs(images), column, factor);
                    cells.push(step.needs(images) | step.target, column, factor.negated());
                }
            }
            let fewest = if batches.peek().is_some() { READS_PER_QUEUE } else { 1 };
            cells.read_queues(fewest, sums);
            rows.read_queues(fewest, sums);
        }
    }

    /// The patterns that have one of these `moves` between a head and one of the tails.
    #[inline(always)]
    fn over_a_move(self, moves: &[Move<S>], supersets: &Supersets, sums: &mut [i128]) {
        let Self { board, value, orbit, terms, .. } = self;
        let mut cells = Queues::new(supersets, value);
        let mut products = vec![];
        for &[set, factor] in terms {
            for before in moves {
                board.multiply(
                    before,
                    orbit,
                    (set, Monomial(factor.to_signed())),
                    supersets.head_length - 1,
                    &mut products,
                );
                for (set, factor) in products.drain(..) {
                    cells.push(
                        board.turned(set, board.to_representative[before.end]),
                        board.orbit_of[before.end],
                        factor,
                    );
                }
            }
            cells.read_queues(READS_PER_QUEUE, sums);
        }
        cells.read_queues(1, sums);
    }

    /// The patterns that are made of one first move and one of the tails.
    fn after(self, first: &Move<S>, sums: &mut [i128]) {
        for &[_, factor] in self.terms.iter().filter(|[set, _]| *set & !first.stops == S::EMPTY) {
            let product = Monomial::<LANES>(factor.to_signed()).raised(first.degree);
            if product.degree() <= self.value.max_degree() {
                sums[product.degree()] += i128::from(product.coefficient());
            }
        }
    }
}
