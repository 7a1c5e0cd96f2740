//! Times one pass of the sweep for each word, SIMD level and thread count, and sets it against
//! what this machine can do at most. Usage: `cargo bench [-- GRID]`, 4x7 by default.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use lockcount::bench::{levels, time_passes};
use lockcount::{Problem, Step};

/// The first run also pays for fresh memory.
const RUNS: usize = 3;

/// The bytes per second of `threads` threads that each do `work` on memory of their own.
fn rate(threads: usize, words: usize, repeats: usize, work: impl Fn(&mut [u32]) + Sync) -> f64 {
    let mut memory = vec![1_u32; threads * words + 16];
    let aligned = memory.as_ptr().align_offset(64);
    let mut run = || {
        let started = Instant::now();
        std::thread::scope(|scope| {
            for own in memory[aligned..].chunks_exact_mut(words) {
                scope.spawn(|| (0..repeats).for_each(|_| work(black_box(own))));
            }
        });
        (threads * words * 4 * repeats) as f64 / started.elapsed().as_secs_f64()
    };
    (0..RUNS).map(|_| run()).fold(0.0, f64::max)
}

#[inline(always)]
fn add_all<S: Simd>(simd: S, words: &[u32]) {
    let mut sums = [S::u32s::splat(simd, 0); 8];
    for row in words.chunks_exact(8 * S::u32s::LEN) {
        for (nth, sum) in sums.iter_mut().enumerate() {
            *sum += S::u32s::from_slice(simd, &row[nth * S::u32s::LEN..][..S::u32s::LEN]);
        }
    }
    black_box(sums);
}

/// Vector additions from the first-level cache.
fn addition_limit(level: Level, threads: usize) -> f64 {
    rate(threads, 4096, 1 << 20, |words| dispatch!(level, simd => add_all(simd, words)))
}

/// Reads and writes in equal parts, far beyond the caches.
fn memory_limit(threads: usize) -> f64 {
    rate(threads, 64 << 20, 4, |words| {
        let (from, to) = words.split_at_mut(words.len() / 2);
        to.copy_from_slice(from);
    })
}

/// The additions of the method for one set, on average. Each source is added to the total, and subtracted for each
/// target from which it is hidden. A corner is a source and a target in every set, and any other dot is each in half of them.
fn additions_per_set(problem: &Problem, corners: &[usize]) -> lockcount::Result<f64> {
    let share = |dot: usize| if corners.contains(&dot) { 1.0 } else { 0.5 };
    let mut additions = 0.0;
    for source in 0..problem.dots() {
        additions += share(source);
        for target in (0..problem.dots()).filter(|&target| target != source) {
            if let Step::Blockers(blockers) = problem.step(source, target)? {
                additions += share(source) * share(target) * (1.0 - 0.5_f64.powi(blockers.len() as i32));
            }
        }
    }
    Ok(additions)
}

fn main() -> lockcount::Result<()> {
    let grid =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or("4x7".to_owned());
    let problem = Problem::builder(grid.parse()?).build()?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let settings = levels().into_iter().map(|(name, level)| (name, level, cores));
    let (best_name, best) = levels()[0];
    println!("{grid}: seconds for one pass, and the share that it reaches of each limit");
    for (name, level, threads) in [(best_name, best, 1)].into_iter().chain(settings) {
        let additions = addition_limit(level, threads);
        let memory = memory_limit(threads);
        println!(
            "{name}, {threads} threads: limits of {:.0} GB/s added and {:.0} GB/s moved",
            additions / 1e9,
            memory / 1e9
        );
        for timing in time_passes(&problem, level, threads, RUNS)? {
            let share =
                |values: f64, limit: f64| 100.0 * values * timing.bytes_per_value / timing.seconds / limit;
            println!(
                "  {:3} {:7.3} s  × {:2} passes  additions {:3.0}%  memory {:3.0}%",
                timing.word,
                timing.seconds,
                timing.passes,
                share(additions_per_set(&problem, &timing.corners)?, additions),
                share(timing.moved_values as f64, memory)
            );
        }
    }
    Ok(())
}
