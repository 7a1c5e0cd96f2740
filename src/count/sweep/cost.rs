//! What a sweep costs, for one word and one split.

use fearless_simd::Level;
use num_integer::binomial;

use super::bits::{members, set_of};
use super::blocks::{Blocks, pivots};
use super::memory::{
    EXACT_TILE_DOTS, MAILBOX_SLACK_BYTES, ONE_LIMB_DOTS, Peak, buffer_stride, table_bytes, upper_sets,
};
use super::split::{CORNERS, Split};
use super::wiring::Wiring;
use super::{SweepSettings, Word};
use crate::count::{Cost, Resources};
use crate::geometry::{Permutation, Rays};
use crate::problem::Search;

/// The system takes this long to hand out fresh memory. `perf` shows 0.5 s for the 2 GiB of 5×6.
const FIRST_TOUCH_SECONDS_PER_BYTE: f64 = 0.3e-9;
/// The time of a tile with two limbs against one with one, from a profile of 4×7.
const LARGE_TILE_SLOWDOWN: f64 = 3.0;
/// Larger queues push the rest out of a second-level cache of 512 KiB. An exact 5×6 takes this much
/// longer with 12 inner dots than with 10.
const ROOMY_QUEUE_BYTES: usize = 300 << 10;
const CROWDED_CACHE_SLOWDOWN: f64 = 1.2;
/// The schedule's time for one buffer, and for each of its images, from a profile of 5×5 in 2 MiB.
const HANDING_OUT_SECONDS: f64 = 100e-9;
const SECONDS_PER_IMAGE: f64 = 5e-9;
/// A block starts with cold buffers and ends with its tallies. The time is from 5×6 with 8 and 10 inner dots.
const BLOCK_SECONDS_PER_DOT: f64 = 300e-9;
/// The first and last blocks wait on each other, so with fewer than this a thread is mostly idle, as on 4×5.
const BLOCKS_PER_THREAD: f64 = 32.0;
/// How much slower a kernel is if some position allows only some dots.
const POSITION_SLOWDOWN: f64 = 1.5;
/// Each orbit of a table by end adds this share to the time, as measured on 5×5.
const SLOWDOWN_PER_END: f64 = 0.04;
/// Each shard takes this long to start its threads and to build their kernels' tables.
const SHARD_SECONDS: f64 = 2e-4;

/// A set of settings, and what it costs.
#[derive(Clone, Debug)]
pub struct SweepPlan {
    pub settings: SweepSettings,
    pub cost: Cost,
}

/// How much slower than with AVX2 the kernel is at this CPU's SIMD level, by `cargo bench`. The
/// figure for AVX-512 is from a Zen 4, and the others from a Zen 3.
fn slowdown() -> f64 {
    let level = Level::new();
    #[cfg(target_arch = "x86_64")]
    match (level.as_avx512(), level.as_avx2()) {
        (Some(_), _) => 0.8,
        (_, Some(_)) => 1.0,
        _ => 4.0,
    }
    // Other CPUs have 16-byte vectors, with shuffles that SSE2 lacks.
    #[cfg(not(target_arch = "x86_64"))]
    {
        let _ = level;
        1.8
    }
}

/// The seconds that one core takes for one set of 16 lanes, with `dots` dots in all. Fitted to
/// `cargo bench` and to whole runs from 20 to 36 dots, on the Zen 3 in `docs/performance.md`.
fn set_seconds(word: Word, dots: usize) -> f64 {
    let at_30_dots = match word {
        Word::Exact | Word::U64 => 250e-9,
        Word::U32 => 1200e-9,
        Word::U16 => 88e-9,
        Word::U8 => 68e-9,
    };
    // The blocked steps grow with the square of the dots, and the rest with the dots.
    at_30_dots * (dots as f64 / 30.0).powf(1.3) * slowdown()
}

/// What a split costs, whatever the word, from Burnside's lemma and without listing anything.
pub struct Workload {
    pub split: Split,
    whole_orbit: bool,
    /// How many rounds the question needs, and how much slower it makes each pass.
    rounds: usize,
    slowdown: f64,
    pub symmetries: f64,
    pub pivots: f64,
    /// The blocks of all pivots together, and the inner sets that are computed in them.
    blocks: f64,
    pub sets: f64,
    /// The outer sets that dry runs of all pivots walk.
    pub walked: f64,
    /// The share of a pass's work that falls to its largest shard, whose pivot has the fewest symmetries.
    largest_share: f64,
    /// An upper estimate of the peak, until a dry run replaces it.
    peak: Peak,
    /// The share of the tiles that take a second limb in an exact pass.
    large_share: f64,
    pub dry_run_done: bool,
    /// The bytes that are planned for each buffer beyond what the runner asks for.
    pub slack_bytes: f64,
}

/// The share of all subsets of `dots` dots that have at most `most`.
fn share_up_to(dots: usize, most: usize) -> f64 {
    let mut share = 0.0;
    let mut of_size = (-(dots as f64)).exp2();
    for size in 0..=most.min(dots) {
        share += of_size;
        of_size *= (dots - size) as f64 / (size + 1) as f64;
    }
    share
}

fn cycle_lengths(symmetry: &Permutation, dots: &[usize]) -> Vec<usize> {
    let mut unseen = set_of(dots.iter().copied());
    let mut lengths = vec![];
    while let Some(mut dot) = members(unseen).next() {
        let before = unseen.count_ones();
        while unseen >> dot & 1 == 1 {
            unseen &= !(1 << dot);
            dot = symmetry[dot].into();
        }
        lengths.push((before - unseen.count_ones()) as usize);
    }
    lengths
}

/// Counts the sets that a symmetry fixes, for Burnside's lemma. A fixed set is a union of its cycles, so this is
/// Σ inside^(cycles in H) · outside^(other cycles), over the unions H of `cycles` with `size` dots.
fn sum_over_unions(cycles: &[usize], size: usize, inside: f64, outside: f64) -> f64 {
    let mut by_size = vec![0.0; size + 1];
    by_size[0] = 1.0;
    for &length in cycles {
        for dots in (0..=size).rev() {
            let with_cycle = dots.checked_sub(length).map_or(0.0, |fewer| by_size[fewer]);
            by_size[dots] = by_size[dots] * outside + with_cycle * inside;
        }
    }
    by_size[size]
}

impl Workload {
    pub fn new(search: &Search, rounds: usize, split: Split) -> Self {
        // Burnside's lemma: the number of classes is the mean number of pivots, or blocks, that a symmetry fixes.
        let group = split.group(search);
        let symmetries = group.len() as f64;
        let cut = split.cut.len();
        let half = split.cut.len() / 2;
        let mut pivots = 0.0;
        let mut blocks = 0.0;
        let mut mean_fixing = 0.0_f64;
        let all_pivots = binomial(cut as u128, half as u128) as f64;
        for symmetry in &group {
            let cycles = cycle_lengths(symmetry, &split.cut);
            let unions = |inside, outside| sum_over_unions(&cycles, half, inside, outside);
            let parts = unions(2.0, 1.0) + unions(1.0, 2.0) - unions(1.0, 1.0);
            pivots += unions(1.0, 1.0) / symmetries;
            blocks += parts * (cycle_lengths(symmetry, &split.outer).len() as f64).exp2() / symmetries;
            mean_fixing += unions(1.0, 1.0) / all_pivots;
        }
        // Some pivot is fixed by no more symmetries than the average one is.
        let min_fixing = if mean_fixing < 2.0 - 1e-9 { 1.0 } else { mean_fixing };
        let parts = (half as f64).exp2() + ((cut - half) as f64).exp2() - 1.0;
        let inner = split.inner.len();
        let outer = split.outer_bits();
        let longest = search.max_length;
        // A set of a shard is a part of the cut and a subset of `dots` other dots. This gives the share of
        // such sets that are no longer than the longest pattern.
        let short = |dots: usize| {
            let below = (0..=half).map(|size| (size, binomial(half as u64, size as u64)));
            let above =
                (1..=cut - half).map(|more| (half + more, binomial((cut - half) as u64, more as u64)));
            let fitting = below.chain(above).filter(|&(size, _)| size <= longest);
            fitting.map(|(size, count)| count as f64 * share_up_to(dots, longest - size)).sum::<f64>() / parts
        };
        let short_blocks = short(split.outer.len());
        // Without symmetry the queues are at most two thirds full, and one block's buffers come on top.
        // Symmetry fills them unevenly: dry runs of 4×4 to 6×6 reach 1.3 times an even share.
        let crowding = if min_fixing == 1.0 { 0.72 } else { 1.3 };
        let all_alive = blocks * short_blocks / pivots * longest as f64;
        let buffers = (crowding * ((outer - half) as f64).exp2() / min_fixing).min(all_alive);
        Self {
            whole_orbit: search.share_of_orbit != (1, 1),
            rounds,
            slowdown: (1.0 + SLOWDOWN_PER_END * (search.end_groups().len() - 1) as f64)
                * if search.at.is_empty() { 1.0 } else { POSITION_SLOWDOWN },
            symmetries,
            pivots: pivots.round(),
            blocks: blocks * short_blocks,
            sets: blocks
                * (inner as f64).exp2()
                * short(inner.saturating_sub(EXACT_TILE_DOTS) + split.outer.len()),
            walked: pivots * parts * (split.outer.len() as f64).exp2() * short_blocks,
            largest_share: (symmetries / min_fixing / all_pivots).min(1.0),
            peak: Peak { buffers, upper_sets: buffers * upper_sets(inner, outer) as f64 },
            large_share: if longest > ONE_LIMB_DOTS {
                1.0 - share_up_to(
                    (inner + outer).saturating_sub(EXACT_TILE_DOTS),
                    ONE_LIMB_DOTS - EXACT_TILE_DOTS - CORNERS,
                )
            } else {
                0.0
            },
            dry_run_done: false,
            slack_bytes: MAILBOX_SLACK_BYTES,
            split,
        }
    }

    pub fn dry_run(&mut self, search: &Search, rays: &[Rays]) {
        let wiring = Wiring::new(search, rays, &self.split, Word::Exact);
        let peaks = pivots(&wiring).map(|(pivot, _)| Blocks::new(&wiring, pivot).dry_run().peak);
        self.peak = peaks.fold(Peak::default(), |most, peak| Peak {
            buffers: most.buffers.max(peak.buffers),
            upper_sets: most.upper_sets.max(peak.upper_sets),
        });
        self.dry_run_done = true;
    }

    fn pass_seconds(&self, word: Word, cores: usize) -> f64 {
        let inner = self.split.inner_bits(word);
        let outer = self.split.outer_bits();
        let dots = self.split.inner.len() + outer + CORNERS;
        let padding = ((inner - self.split.inner.len()) as f64).exp2();
        let large =
            if word == Word::Exact { 1.0 + self.large_share * (LARGE_TILE_SLOWDOWN - 1.0) } else { 1.0 };
        let crowded =
            if buffer_stride(word, inner) > ROOMY_QUEUE_BYTES { CROWDED_CACHE_SLOWDOWN } else { 1.0 };
        let handing_out = outer as f64 * (HANDING_OUT_SECONDS + SECONDS_PER_IMAGE * self.symmetries);
        let per_block = handing_out + (outer + inner) as f64 * BLOCK_SECONDS_PER_DOT;
        let busy = (self.blocks / self.pivots / BLOCKS_PER_THREAD).clamp(1.0, cores as f64);
        let computing = self.sets * padding * set_seconds(word, dots) * self.slowdown * large * crowded
            + self.blocks * per_block;
        // Blocks are handed out one at a time, however many threads there are.
        (computing / busy).max(self.blocks * handing_out) + self.pivots * SHARD_SECONDS
    }

    pub fn sweep_plan(&self, word: Word, moduli: Vec<u128>, resources: &Resources) -> SweepPlan {
        let passes = moduli.len() * self.rounds;
        let pass_seconds = |threads: usize| self.pass_seconds(word, threads.min(resources.cores));
        let cost = resources.on_most_threads(|threads| {
            let bytes =
                table_bytes(word, &self.split, self.peak, threads) + self.peak.buffers * self.slack_bytes;
            Cost {
                bytes,
                seconds: pass_seconds(threads) * passes as f64 + bytes * FIRST_TOUCH_SECONDS_PER_BYTE,
                threads,
                shards: self.pivots * passes as f64,
                shard_seconds: pass_seconds(threads) * self.largest_share,
                setup_seconds: 0.0,
            }
        });
        let split = self.split.clone();
        SweepPlan { cost, settings: SweepSettings { word, moduli, split, whole_orbit: self.whole_orbit } }
    }
}
