//! F(X, a): the heads that end on a, and visit all of X before it, with or without other dots.
//!
//! For the largest sets, F is the last layer of the heads. Each smaller size follows from the size
//! above it: summing F(X + v, a) over all v meets a head once for each of its dots outside X and a.

use std::ops::{AddAssign, DivAssign};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use fearless_simd::Level;

use super::sets::binomial;
use crate::count::hardware::{LargeArray, with_bit_instructions};
use crate::error::Result;
use crate::machine::map_tasks;
use crate::progress::{Progress, progress_ranges};

/// A row for each set by rank, with a value for each representative. The words are as narrow as
/// [`fits_its_words`](super::bounds::fits_its_words) allows.
pub struct Supersets {
    pub head_length: usize,
    pub row_length: usize,
    /// The sets of `head_length` − 1 dots.
    pub largest: LargeArray<u16>,
    /// The sets of `head_length` − 2 dots.
    pub second: LargeArray<u32>,
    /// The smaller sets, by size from 0.
    pub smaller: Vec<LargeArray<u64>>,
}

impl Supersets {
    pub fn new(
        largest: LargeArray<u16>,
        head_length: usize,
        dots: usize,
        (threads, level): (usize, Level),
        progress: &dyn Progress,
    ) -> Result<Self> {
        let row_length = largest.len() / binomial(dots, head_length - 1);
        let descent = Descent { head_length, dots, row_length, threads, level };
        let progress_ranges =
            progress_ranges(progress, (1..head_length).rev().map(|size| binomial(dots, size) as f64));
        let mut second = LargeArray::zeroed(0)?;
        let mut smaller = Vec::<LargeArray<u64>>::new();
        for (size, progress_range) in (1..head_length).rev().zip(&progress_ranges) {
            match head_length - size {
                1 => second = descent.below(&largest, size, progress_range)?,
                2 => smaller.push(descent.below(&second, size, progress_range)?),
                _ => smaller.insert(0, descent.below(&smaller[0], size, progress_range)?),
            }
        }
        Ok(Self { head_length, row_length, largest, second, smaller })
    }
}

struct Descent {
    head_length: usize,
    dots: usize,
    row_length: usize,
    threads: usize,
    level: Level,
}

impl Descent {
    /// F for the sets of `size` − 1 dots, from `above`, which is F for those of `size`.
    ///
    /// By rank, the sets with one highest dot lie together in a *block*, in the order of their other
    /// dots. So leaving out the highest dot adds one run of rows to another.
    fn below<Narrow, Wide>(
        &self,
        above: &[Narrow],
        size: usize,
        progress: &dyn Progress,
    ) -> Result<LargeArray<Wide>>
    where
        Narrow: Copy + Sync,
        Wide: Pod + Send + From<Narrow> + From<u8> + AddAssign + DivAssign,
    {
        let dots = self.dots;
        let start = |highest, size| binomial(highest, size) * self.row_length;
        let mut below = LargeArray::<Wide>::zeroed(start(dots, size - 1))?;
        if size == 1 {
            self.add_subsets(above, &mut below, size, dots);
        }
        let mut rest = &mut below[..];
        let mut blocks = vec![];
        for highest in (0..dots).rev().filter(|_| size > 1) {
            let (lower, block) = rest.split_at_mut(start(highest, size - 1));
            blocks.push((highest, Mutex::new(block)));
            rest = lower;
        }
        map_tasks(self.threads, blocks.len(), progress, |task| {
            let (highest, block) = &blocks[task];
            let block = &mut **block.lock().unwrap_or_else(PoisonError::into_inner);
            self.add_subsets(
                &above[start(*highest, size)..start(highest + 1, size)],
                block,
                size - 1,
                *highest,
            );
            for (nth, piece) in block.chunks_mut(CACHED_VALUES).enumerate() {
                for higher in highest + 1..dots {
                    let run = &above[start(higher, size) + start(*highest, size - 1) + nth * CACHED_VALUES..];
                    with_bit_instructions(
                        self.level,
                        #[inline(always)]
                        || add(run, piece),
                    );
                }
            }
            Ok(())
        })?;
        let times_met = Wide::from((self.head_length - size) as u8);
        if self.head_length - size > 1 {
            for sum in below.iter_mut() {
                *sum /= times_met;
            }
        }
        Ok(below)
    }

    /// Adds the row of each set of `size` among `dots` dots to the rows of its subsets with one dot less.
    fn add_subsets<Narrow: Copy, Wide: From<Narrow> + AddAssign>(
        &self,
        sets: &[Narrow],
        subsets: &mut [Wide],
        size: usize,
        dots: usize,
    ) {
        let start = |highest, size| binomial(highest, size) * self.row_length;
        with_bit_instructions(
            self.level,
            #[inline(always)]
            || {
                for highest in size - 1..dots {
                    let block = &sets[start(highest, size)..start(highest + 1, size)];
                    add(block, subsets);
                    if size > 1 {
                        let with_highest =
                            &mut subsets[start(highest, size - 1)..start(highest + 1, size - 1)];
                        self.add_subsets(block, with_highest, size - 1, highest);
                    }
                }
            },
        );
    }
}

/// This many sums stay in the first-level cache while many runs are added to them.
const CACHED_VALUES: usize = 2048;

/// Adds as many values as the shorter side has.
#[inline(always)]
fn add<Narrow: Copy, Wide: From<Narrow> + AddAssign>(values: &[Narrow], sums: &mut [Wide]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += Wide::from(value);
    }
}
