//! What the kernel's benchmark needs of the sweep's insides. It is no part of the API.

use std::time::Instant;

use fearless_simd::Level;

use super::buffers::LANES;
use super::split::{MAX_INNER, Splitter};
use super::word::Moduli;
use super::{Runner, Sweep, SweepSettings, Word, rays_and_bound};
use crate::error::Result;
use crate::problem::{By, Problem, Search};

/// The SIMD levels that this CPU has, the best first.
pub fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let wider = [
        best.as_avx512().map(|level| ("AVX-512", Level::Avx512(level))),
        best.as_avx2().map(|level| ("AVX2", Level::Avx2(level))),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let wider = [Some(("best", best))];
    wider.into_iter().flatten().chain([("baseline", Level::baseline())]).collect()
}

/// One timed pass.
pub struct Timing {
    /// The word's name.
    pub word: String,
    /// The passes that a whole count takes.
    pub passes: usize,
    /// The best of the timed runs.
    pub seconds: f64,
    /// The bytes of the values that the method adds or subtracts.
    pub added_bytes: f64,
    /// The bytes that are written to buffers or read from them.
    pub moved_bytes: f64,
}

/// Times a pass of each word, the best of `runs`, on a full grid with four corners.
pub fn time_passes(problem: &Problem, level: Level, threads: usize, runs: usize) -> Result<Vec<Timing>> {
    let search = Search::new(&problem.by(By::Length));
    let (rays, bound) = rays_and_bound(&search);
    let split = Splitter::new(&search, &rays, false).split(MAX_INNER, 0).expect("the grid suits a sweep");
    let sets = ((search.dots() - split.corners.len()) as f64).exp2() / split.group(&search).len() as f64;

    // Each source is added to the total, and subtracted for each target from which it is hidden.
    // A corner is a source and a target in every set, and any other dot is each in half of them.
    let share = |dot: usize| if split.corners.contains(&dot) { 1.0 } else { 0.5 };
    let mut additions = 0.0;
    for (source, rays) in rays.iter().enumerate() {
        let hidden = |(blockers, &target): (i32, &u16)| share(target.into()) * (1.0 - 0.5_f64.powi(blockers));
        additions +=
            share(source) * (1.0 + rays.iter().flat_map(|ray| (0..).zip(ray)).map(hidden).sum::<f64>());
    }

    let time = |word: Word| {
        let moduli = Moduli::of(word).choose(&bound, false, &[]).expect("the word was chosen for that");
        let passes = moduli.len();
        let sweep = Sweep::new(
            search.clone(),
            SweepSettings { word, moduli, split: split.clone(), whole_orbit: false },
        )?;
        let mut runner = Runner::new(&sweep, threads, level, f64::INFINITY);
        let mut seconds = f64::INFINITY;
        for _ in 0..runs {
            let started = Instant::now();
            runner.run(passes - 1, &())?;
            seconds = seconds.min(started.elapsed().as_secs_f64());
        }
        let added_bytes = sets * additions * (LANES * word.bytes()) as f64;
        let moved_bytes = sets * (split.outer_bits() * LANES * word.bytes()) as f64;
        Ok(Timing { word: word.to_string(), passes, seconds, added_bytes, moved_bytes })
    };
    Word::ALL
        .into_iter()
        .filter(|word| Moduli::of(*word).choose(&bound, false, &[]).is_some())
        .map(time)
        .collect()
}
