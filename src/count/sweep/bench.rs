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
    pub word: &'static str,
    /// The passes that a whole count takes.
    pub passes: usize,
    /// The best of the timed runs.
    pub seconds: f64,
    /// The bytes of one value of every set that the pass visits.
    pub bytes_per_value: f64,
    /// The dots that are in every set.
    pub corners: Vec<usize>,
    /// The values of a set that are written to buffers or read from them.
    pub moved_values: usize,
}

/// Times a pass of each word, the best of `runs`, on a full grid with four corners.
pub fn time_passes(problem: &Problem, level: Level, threads: usize, runs: usize) -> Result<Vec<Timing>> {
    let search = Search::new(&problem.by(By::Length));
    let (rays, bound) = rays_and_bound(&search);
    let split = Splitter::new(&search, &rays, false).split(MAX_INNER, 0).expect("the grid suits a sweep");
    let sets = ((search.dots() - split.corners.len()) as f64).exp2() / split.group(&search).len() as f64;
    let mut timings = vec![];
    for word in Word::ALL {
        let Some(moduli) = Moduli::of(word).choose(&bound, false, &[]) else { continue };
        let passes = moduli.len();
        let settings = SweepSettings { word, moduli, split: split.clone(), whole_orbit: false };
        let sweep = Sweep::new(search.clone(), settings)?;
        let mut runner = Runner::new(&sweep, threads, level, f64::INFINITY);
        let mut seconds = f64::INFINITY;
        for _ in 0..runs {
            let started = Instant::now();
            runner.run(passes - 1, &())?;
            seconds = seconds.min(started.elapsed().as_secs_f64());
        }
        timings.push(Timing {
            word: word.name(),
            passes,
            seconds,
            bytes_per_value: sets * (LANES * word.bytes()) as f64,
            corners: split.corners.clone(),
            moved_values: split.outer_bits(),
        });
    }
    Ok(timings)
}
