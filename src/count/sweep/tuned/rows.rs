//! Rows, and sums over them. A row holds g(S, a) for one dot a and all the sets S of a tile.

use fearless_simd::Simd;

use super::arithmetic::Arithmetic;
use super::lanes::{LINE, Vector};
use crate::count::sweep::bits::members;

/// The row of each dot, by its bit.
pub type Sources<'a, const ROW: usize> = [&'a [u8; ROW]; 64];

/// Rows of zeros that start on a cache line.
pub struct RowBuffer<const ROW: usize> {
    bytes: Vec<u8>,
    start: usize,
}

impl<const ROW: usize> RowBuffer<ROW> {
    pub fn new(rows: usize) -> Self {
        let bytes = vec![0; rows * ROW + LINE - 1];
        Self { start: bytes.as_ptr().align_offset(LINE), bytes }
    }

    #[inline(always)]
    pub fn get(&self) -> &[[u8; ROW]] {
        self.bytes[self.start..].as_chunks().0
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut [[u8; ROW]] {
        self.bytes[self.start..].as_chunks_mut().0
    }
}

/// As much of a row as the registers hold, while it is summed.
pub struct Sum<S: Simd, A: Arithmetic<S>, const ROW: usize> {
    simd: S,
    arithmetic: A,
    /// Where it starts in the row.
    at: usize,
    lines: [A::Line; 8],
}

impl<S: Simd, A: Arithmetic<S>, const ROW: usize> Sum<S, A, ROW> {
    /// Eight registers: enough to hide the wait for each result, and half of what AVX2 has.
    const LINES: usize = if 8 * size_of::<S::u8s>() < ROW { 8 * size_of::<S::u8s>() } else { ROW } / LINE;
    /// The bytes from one part of a row to the next.
    pub const STEP: usize = Self::LINES * LINE;

    #[inline(always)]
    pub fn new(simd: S, arithmetic: A, at: usize, first: &[u8; ROW]) -> Self {
        let mut sum = Self { simd, arithmetic, at, lines: [A::Line::filled(simd, 0); 8] };
        for nth in 0..Self::LINES {
            sum.lines[nth] = sum.line_of(first, nth);
        }
        sum
    }

    #[inline(always)]
    fn line_of(&self, row: &[u8; ROW], nth: usize) -> A::Line {
        A::Line::load(self.simd, &row[self.at..][..Self::STEP][nth * LINE..])
    }

    #[inline(always)]
    pub fn add(&mut self, rows: &Sources<ROW>, dots: u64) {
        for dot in members(dots) {
            for nth in 0..Self::LINES {
                self.lines[nth] = self.arithmetic.add_lines(self.lines[nth], self.line_of(rows[dot], nth));
            }
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, rows: &Sources<ROW>, dots: u64) {
        for dot in members(dots) {
            for nth in 0..Self::LINES {
                self.lines[nth] =
                    self.arithmetic.subtract_lines(self.lines[nth], self.line_of(rows[dot], nth));
            }
        }
    }

    /// Subtracts `row` in the sets where `mask` is all ones.
    #[inline(always)]
    pub fn subtract_where(&mut self, row: &[u8; ROW], mask: &[u8; ROW]) {
        for nth in 0..Self::LINES {
            self.lines[nth] = self
                .arithmetic
                .subtract_lines(self.lines[nth], self.line_of(row, nth).and(self.line_of(mask, nth)));
        }
    }

    #[inline(always)]
    pub fn store(self, row: &mut [u8; ROW]) {
        for nth in 0..Self::LINES {
            self.lines[nth].store(&mut row[self.at..][..Self::STEP][nth * LINE..]);
        }
    }
}
