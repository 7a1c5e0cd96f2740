//! Runs shards: owns the buffers, starts the threads, and picks the kernel for the CPU and the word.

use fearless_simd::{Level, Simd, dispatch};
use memmap2::MmapMut;

use super::arithmetic::{Arithmetic, InU8, InU16, InU32, InU64};
use super::bits::{members, size};
use super::blocks::Blocks;
use super::buffers::{Input, Output};
use super::kernel::Kernel;
use super::memory::{buffer_stride, extra_buffers, table_bytes};
use super::schedule::{Schedule, Task};
use super::wiring::Reordering;
use super::word::Word;
use super::{Pass, Sweep, Tally};
use crate::error::{Error, Result};
use crate::machine::on_threads;
use crate::progress::{Progress, report};
use crate::units::bytes;

/// Runs the shards of one sweep, and keeps its memory from one to the next.
pub struct Runner<'a> {
    sweep: &'a Sweep,
    threads: usize,
    level: Level,
    most_bytes: f64,
    reorderings: Vec<Option<Reordering>>,
    arena: Option<MmapMut>,
}

/// A thread's unreduced tallies, by depth and length.
type Sums = Vec<Vec<u128>>;

/// What the threads of one shard share.
struct Shard<'a> {
    blocks: &'a Blocks<'a>,
    schedule: Schedule<'a>,
    reorderings: &'a [Option<Reordering>],
    modulus: u128,
    starts: u64,
    work: u64,
}

impl<'a> Runner<'a> {
    pub fn new(sweep: &'a Sweep, threads: usize, level: Level, most_bytes: f64) -> Self {
        let reorderings = sweep.wiring.symmetries.iter().map(|symmetry| symmetry.reordering()).collect();
        Self { sweep, threads, level, most_bytes, reorderings, arena: None }
    }

    pub fn run(&mut self, shard: usize, progress: &dyn Progress) -> Result<Tally> {
        let Sweep { recipe, wiring, .. } = self.sweep;
        let (pivot, Pass { modulus, starts }) = self.sweep.shard(shard);
        let blocks = Blocks::new(wiring, pivot);
        let dry_run = blocks.dry_run();
        let needed = |threads| table_bytes(recipe.word, &recipe.split, dry_run.peak_buffers as f64, threads);
        // A job may be run on more threads than it was sized for.
        let Some(threads) = (1..=self.threads).rfind(|&threads| needed(threads) <= self.most_bytes) else {
            return Err(Error::Refused(format!(
                "shard {shard} needs {}, but only {} may be used here; raise `memory` if you gave it, run \
                 it on a larger machine, or start anew in another folder",
                bytes(needed(1)),
                bytes(self.most_bytes)
            )));
        };
        let extra = extra_buffers(dry_run.peak_buffers, recipe.split.outer_bits(), threads);
        let stride = buffer_stride(recipe.word, wiring.inner_bits);
        let arena = reserve(&mut self.arena, (dry_run.peak_buffers + extra).max(1) * stride)?;
        let schedule = Schedule::new(&blocks, arena.chunks_exact_mut(stride), extra);
        let pass = Shard {
            blocks: &blocks,
            schedule,
            reorderings: &self.reorderings,
            modulus,
            starts,
            work: dry_run.work,
        };

        let threads = if extra == 0 { 1 } else { threads };
        let by_thread = on_threads(threads, || pass.work_with(recipe.word, self.level, progress));
        let by_thread = by_thread.into_iter().collect::<Result<Vec<_>>>()?;
        if pass.schedule.work_done() != dry_run.work {
            return Err(Error::CheckFailed(format!(
                "shard {shard} left blocks out; this is a bug in lockcount"
            )));
        }
        let residue = |depth: usize, length: usize| {
            by_thread.iter().map(|sums| sums[depth][length] % modulus).sum::<u128>() % modulus
        };
        let by_length = |depth| (0..=wiring.max_length).map(|length| residue(depth, length)).collect();
        Ok((0..self.sweep.tally_rows()).map(by_length).collect())
    }
}

/// At least `size` bytes, from the last shard's arena if that is large enough.
fn reserve(arena: &mut Option<MmapMut>, size: usize) -> Result<&mut [u8]> {
    if let Some(large_enough) = arena.take().filter(|arena| arena.len() >= size) {
        return Ok(arena.insert(large_enough));
    }
    let fresh = MmapMut::map_anon(size).map_err(|cause| {
        Error::Refused(format!("the system would not give {} ({cause}); lower `memory`", bytes(size as f64)))
    })?;
    // Only advice: without huge pages the sweep is slower, and still right.
    #[cfg(target_os = "linux")]
    let _ = fresh.advise(memmap2::Advice::HugePage);
    Ok(arena.insert(fresh))
}

/// Stops the other threads when one leaves, even by a panic, so that none waits for ever.
struct StopOnExit<'a, 'b>(&'a Schedule<'b>);

impl Drop for StopOnExit<'_, '_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Shard<'_> {
    /// The one point of dispatch.
    #[inline(never)]
    fn work_with(&self, word: Word, level: Level, progress: &dyn Progress) -> Result<Sums> {
        match word {
            Word::U64 => dispatch!(level, simd => self.work_in::<_, InU64<_>>(simd, progress)),
            Word::U32 => dispatch!(level, simd => self.work_in::<_, InU32<_>>(simd, progress)),
            Word::U16 => dispatch!(level, simd => self.work_in::<_, InU16<_>>(simd, progress)),
            Word::U8 => dispatch!(level, simd => self.work_in::<_, InU8<_>>(simd, progress)),
        }
    }

    /// Picks the tile whose row fills about eight registers. Tuned on 5×6, with AVX2 and AVX-512.
    #[inline(always)]
    fn work_in<S: Simd, A: Arithmetic<S>>(&self, simd: S, progress: &dyn Progress) -> Result<Sums> {
        if const { size_of::<A::Value>() <= size_of::<S::u8s>() } {
            self.work::<S, A, 8>(simd, progress)
        } else if const { size_of::<S::u8s>() >= 32 } {
            self.work::<S, A, 4>(simd, progress)
        } else {
            self.work::<S, A, 2>(simd, progress)
        }
    }

    /// One thread's part of the pass.
    #[inline(always)]
    fn work<S: Simd, A: Arithmetic<S>, const TILE: usize>(
        &self,
        simd: S,
        progress: &dyn Progress,
    ) -> Result<Sums> {
        let _stop = StopOnExit(&self.schedule);
        let wiring = self.blocks.wiring;
        let mut kernel = Kernel::<S, A, TILE>::new(simd, wiring, self.modulus, self.starts);
        let mut sums = vec![vec![0; wiring.max_length + 1]; self.blocks.depths() * wiring.ends.len()];
        let mut task = Task::default();
        while let (Some(done), Some(block)) = (self.schedule.next(&mut task), task.block) {
            report(progress, done as f64 / self.work as f64)?;
            let mut inputs = Vec::with_capacity(size(block));
            for parcel in &task.inputs {
                inputs.extend(members(parcel.address.sources).map(|source| Input {
                    source,
                    buffer: parcel.buffer,
                    reordering: self.reorderings[self.blocks.symmetry_for(&parcel.address, source)].as_ref(),
                }));
            }
            let outputs = task.addresses.iter().zip(&mut task.outputs);
            let mut outputs: Vec<_> =
                outputs.map(|(address, buffer)| Output { target: address.target.into(), buffer }).collect();
            kernel.run(
                block,
                &inputs,
                &mut outputs,
                task.weight,
                &mut sums[self.blocks.depth(block) * wiring.ends.len()..],
            );
        }
        Ok(sums)
    }
}
