//! Runs shards: owns the buffers, starts the threads, and picks the kernel for the CPU and the word.

use std::mem;

use fearless_simd::Level;
use itertools::Itertools;

use super::bits::{members, size};
use super::blocks::Blocks;
use super::buffers::{Input, Kernel, Output};
use super::memory::{buffer_stride, extra_buffers, table_bytes};
use super::schedule::{Schedule, Task};
use super::wiring::Reordering;
use super::{Pass, Sweep, Tally, tuned};
use crate::count::hardware::LargeArray;
use crate::count::shards::too_large;
use crate::error::{Error, Result};
use crate::machine::map_tasks;
use crate::progress::{Progress, report};

/// Runs the shards of one sweep, and keeps its memory from one to the next.
pub struct Runner<'a> {
    sweep: &'a Sweep,
    threads: usize,
    level: Level,
    max_bytes: f64,
    reorderings: Vec<Option<Reordering>>,
    arena: Option<LargeArray<u8>>,
}

/// What the threads of one shard share.
struct Shard<'a> {
    blocks: &'a Blocks<'a>,
    schedule: Schedule<'a>,
    reorderings: &'a [Option<Reordering>],
    modulus: u128,
    work: u64,
}

impl<'a> Runner<'a> {
    pub fn new(sweep: &'a Sweep, threads: usize, level: Level, max_bytes: f64) -> Self {
        let reorderings =
            sweep.wiring.symmetries.iter().map(|symmetry| symmetry.reordering(sweep.settings.word)).collect();
        Self { sweep, threads, level, max_bytes, reorderings, arena: None }
    }

    pub fn run(&mut self, shard: usize, progress: &dyn Progress) -> Result<Tally> {
        let Sweep { settings, wiring, .. } = self.sweep;
        let (pivot, pass @ Pass { modulus, .. }) = self.sweep.shard(shard);
        let blocks = Blocks::new(wiring, pivot);
        let dry_run = blocks.dry_run();
        let needed = |threads| table_bytes(settings.word, &settings.split, dry_run.peak, threads);
        // A job may be run on more threads than it was sized for.
        let Some(threads) = (1..=self.threads).rfind(|&threads| needed(threads) <= self.max_bytes) else {
            return Err(too_large(needed(1), self.max_bytes));
        };
        let extra = extra_buffers(dry_run.peak.buffers as usize, settings.split.outer_bits(), threads);
        let stride = buffer_stride(settings.word, wiring.inner_bits);
        let arena =
            LargeArray::reuse(&mut self.arena, (dry_run.peak.buffers as usize + extra).max(1) * stride)?;
        let schedule = Schedule::new(&blocks, arena.chunks_exact_mut(stride), extra);
        let shared =
            Shard { blocks: &blocks, schedule, reorderings: &self.reorderings, modulus, work: dry_run.work };

        let threads = if extra == 0 { 1 } else { threads };
        let work = |_| shared.work(&mut *kernel(self.sweep, self.level, pass), progress);
        let by_thread = map_tasks(threads, threads, &(), work)?;
        if shared.schedule.work_done() != dry_run.work {
            return Err(Error::CheckFailed(format!(
                "shard {shard} left blocks out; this is a bug in lockcount"
            )));
        }
        let residue = |depth: usize, length: usize| {
            by_thread.iter().map(|sums| sums[depth][length]).sum::<u128>() % modulus
        };
        let by_length = |depth| (0..=wiring.max_length).map(|length| residue(depth, length)).collect();
        Ok((0..self.sweep.tally_rows()).map(by_length).collect())
    }
}

/// Stops the other threads when one leaves, even by a panic, so that none waits for ever.
struct StopOnExit<'a, 'b>(&'a Schedule<'b>);

impl Drop for StopOnExit<'_, '_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// The one point of dispatch on the CPU.
fn kernel(sweep: &Sweep, level: Level, pass: Pass) -> Box<dyn Kernel + '_> {
    let wiring = &sweep.wiring;
    let word = sweep.settings.word;
    // Few processors have SSE4.2 without AVX2, and a level of its own would add a third to the kernels' build.
    #[cfg(target_arch = "x86_64")]
    match (level.as_avx512(), level.as_avx2()) {
        (Some(simd), _) => tuned::kernel(simd, wiring, word, pass),
        (_, Some(simd)) => tuned::kernel(simd, wiring, word, pass),
        _ => tuned::kernel(level.as_sse2().expect("every x86-64 has SSE2"), wiring, word, pass),
    }
    #[cfg(not(target_arch = "x86_64"))]
    fearless_simd::dispatch!(level, simd => tuned::kernel(simd, wiring, word, pass))
}

impl Shard<'_> {
    /// One thread's part of the shard.
    fn work(&self, kernel: &mut dyn Kernel, progress: &dyn Progress) -> Result<Tally> {
        let _stop = StopOnExit(&self.schedule);
        let wiring = self.blocks.wiring;
        let mut ended = vec![vec![0; wiring.max_length + 1]; wiring.ends.len()];
        let mut tally = vec![ended.clone(); self.blocks.depths()];
        let mut task = Task::default();
        while let (Some(done), Some(block)) = (self.schedule.next(&mut task), task.block) {
            report(progress, done as f64 / self.work as f64)?;
            let mut inputs = Vec::with_capacity(size(block));
            for parcel in &task.inputs {
                inputs.extend(members(parcel.address.sources).map(|source| Input {
                    source,
                    values: parcel.buffer.values,
                    upper: &parcel.buffer.upper,
                    reordering: self.reorderings[self.blocks.symmetry_for(&parcel.address, source)].as_ref(),
                }));
            }
            let outputs = task.addresses.iter().zip(&mut task.outputs);
            let outputs = outputs.map(|(address, buffer)| Output {
                target: address.target.into(),
                values: buffer.values,
                upper: &mut buffer.upper,
            });
            kernel.run(block, &inputs, &mut outputs.collect_vec(), &mut ended);

            // The block stands for all its symmetric images.
            let sums = tally[self.blocks.depth(block)].iter_mut().flatten();
            for (sum, patterns) in sums.zip(ended.iter_mut().flatten()) {
                *sum += mem::take(patterns) * task.weight as u128;
                if *sum >> 126 != 0 {
                    *sum %= self.modulus;
                }
            }
        }
        for sum in tally.iter_mut().flatten().flatten() {
            *sum %= self.modulus;
        }
        Ok(tally.concat())
    }
}
