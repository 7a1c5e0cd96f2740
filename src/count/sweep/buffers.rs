//! Reads and writes the buffers of a block, a tile at a time, and fetches ahead of both.

use fearless_simd::Simd;

use super::arithmetic::Arithmetic;
use super::lanes::Lanes;
use super::wiring::Reordering;

/// How many tiles ahead a buffer is fetched from memory. It goes to the second-level cache,
/// since the rows fill the first. Tuned on 5×5 and 4×7.
const PREFETCH_TILES: usize = 3;

/// The values g(S, `source`) of a block, as another block wrote them.
pub struct Input<'a> {
    pub source: usize,
    pub buffer: &'a [u8],
    pub reordering: Option<&'a Reordering>,
}

/// Where the values g(S + `target`, `target`) of a block go.
pub struct Output<'a> {
    pub target: usize,
    pub buffer: &'a mut [u8],
}

impl Input<'_> {
    /// The row of the tile that starts at the inner set `first`.
    #[inline(always)]
    pub fn read<S: Simd, A: Arithmetic<S>, const TILE: usize>(
        &self,
        simd: S,
        first: usize,
    ) -> [A::Value; TILE] {
        let cells: &[A::Cell] = bytemuck::cast_slice(self.buffer);
        let mut row = [A::Value::filled(simd, 0); TILE];
        if let Some(Reordering { sets, lanes }) = self.reordering {
            for (value, &set) in row.iter_mut().zip(&sets[first..first + TILE]) {
                let set = usize::from(set);
                *value = A::load(simd, &cells[set / A::SETS_PER_CELL], set % A::SETS_PER_CELL);
            }
            Lanes::permute(&mut row, lanes);
        } else {
            let cells = &cells[first / A::SETS_PER_CELL..][..TILE / A::SETS_PER_CELL];
            for (set, value) in row.iter_mut().enumerate() {
                *value = A::load(simd, &cells[set / A::SETS_PER_CELL], set % A::SETS_PER_CELL);
            }
        }
        row
    }

    /// Fetches what will be read soon after the tile at `first`.
    #[inline(always)]
    pub fn prefetch<S: Simd, A: Arithmetic<S>, const TILE: usize>(&self, simd: S, first: usize) {
        let cells: &[A::Cell] = bytemuck::cast_slice(self.buffer);
        let ahead = first + PREFETCH_TILES * TILE;
        if let Some(Reordering { sets, .. }) = self.reordering {
            for &set in sets.get(ahead..ahead + TILE).unwrap_or_default() {
                prefetch(simd, cells, usize::from(set) / A::SETS_PER_CELL, 1);
            }
        } else {
            prefetch(simd, cells, ahead / A::SETS_PER_CELL, TILE / A::SETS_PER_CELL);
        }
    }
}

impl Output<'_> {
    /// Stores the reduced row of the tile that starts at the inner set `first`.
    #[inline(always)]
    pub fn write<S: Simd, A: Arithmetic<S>, const TILE: usize>(
        &mut self,
        simd: S,
        first: usize,
        row: &[A::Value; TILE],
    ) {
        let cells: &mut [A::Cell] = bytemuck::cast_slice_mut(self.buffer);
        prefetch(simd, cells, (first + PREFETCH_TILES * TILE) / A::SETS_PER_CELL, TILE / A::SETS_PER_CELL);
        let cells = &mut cells[first / A::SETS_PER_CELL..][..TILE / A::SETS_PER_CELL];
        for (values, cell) in row.chunks_exact(A::SETS_PER_CELL).zip(cells) {
            A::store(values, cell);
        }
    }
}

/// Asks for `count` cells from `first` on to be brought into the cache, if the buffer has them.
#[inline(always)]
fn prefetch<S: Simd, Cell>(simd: S, cells: &[Cell], first: usize, count: usize) {
    #[cfg(target_arch = "x86_64")]
    if let (Some(sse2), Some(cell)) = (simd.level().as_sse2(), cells.get(first)) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch_line(sse2: Sse2, line: *const i8) {
                _mm_prefetch::<_MM_HINT_T1>(line);
            }
        );
        for line in 0..(count * size_of::<Cell>()).div_ceil(64) {
            fetch_line(sse2, std::ptr::from_ref(cell).cast::<i8>().wrapping_add(64 * line));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, cells, first, count);
}
