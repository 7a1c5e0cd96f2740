//! What a sweep costs, and the choice of word, split and cut that costs least.

use std::ops::Range;

use num_integer::binomial;

use super::bits::{members, set_of};
use super::blocks::{Blocks, pivots};
use super::memory::table_bytes;
use super::split::{MAX_INNER, MIN_INNER, Split, Splitter};
use super::wiring::Wiring;
use super::{MAX_SWEPT_DOTS, Recipe, Sweep, Word, rays_and_bound, rounds};
use crate::count::{Budget, Cost, Division};
use crate::geometry::{Permutation, Rays};
use crate::problem::Search;

/// A sweep that is planned above this many seconds carries a spare modulus.
const SPARE_ABOVE_SECONDS: f64 = 60.0;
/// What the system takes to hand out fresh memory.
const FIRST_TOUCH_SECONDS_PER_BYTE: f64 = 0.3e-9;
/// Inner dots that block more are worth it only if they leave clearly fewer symmetric blocks, as on 5×5.
const REORDERED_HANDICAP: f64 = 1.03;
/// The most outer sets that one dry run walks while planning, and that all of them do.
const DRY_RUN_SETS: f64 = 3e6;
const ALL_DRY_RUN_SETS: f64 = 6e6;

/// A recipe, and what it costs.
#[derive(Clone, Debug)]
pub struct Quote {
    pub recipe: Recipe,
    pub cost: Cost,
    pub spare_modulus: bool,
    pub passes: usize,
    pub shards: f64,
    pub longest_shard_seconds: f64,
    /// The work, relative to the same sweep with no cut.
    pub cut_growth: f64,
}

/// The seconds that one core takes for one set of non-corner dots, and for starting a block.
/// Fitted to `cargo bench` and whole runs from 20 to 36 dots, on the hardware in `docs/performance.md`.
fn set_and_block_seconds(word: Word, split: &Split, symmetries: f64) -> (f64, f64) {
    let dots = (split.inner_bits() + split.outer_bits() + 4) as f64;
    let at_30_dots = match word {
        Word::U64 => 300e-9,
        Word::U32 => 135e-9,
        Word::U16 => 112e-9,
        Word::U8 => 98e-9,
    };
    let outer = split.outer_bits() as f64;
    (at_30_dots * (dots / 30.0).powf(1.3), outer * (150e-9 + 6e-9 * symmetries))
}

/// What a split costs, whatever the word, from Burnside's lemma and without listing anything.
struct Shape {
    split: Split,
    symmetries: f64,
    pivots: f64,
    /// The blocks of all pivots together, and the inner sets that are computed in them.
    blocks: f64,
    sets: f64,
    /// The outer sets that dry runs of all pivots walk.
    walked: f64,
    /// The share of the pivot that has the fewest symmetries.
    largest_share: f64,
    cut_growth: f64,
    /// An upper estimate of the peak, until a dry run replaces it.
    peak_buffers: f64,
    dry_run_done: bool,
}

/// The share of all subsets of `dots` dots that have at most `most`.
fn share_up_to(dots: usize, most: usize) -> f64 {
    let (mut share, mut of_size) = (0.0, (-(dots as f64)).exp2());
    for size in 0..=most.min(dots) {
        share += of_size;
        of_size *= (dots - size) as f64 / (size + 1) as f64;
    }
    share
}

fn cycle_lengths(symmetry: &Permutation, dots: &[usize]) -> Vec<usize> {
    let mut unseen = set_of(dots.iter().copied());
    let mut lengths = Vec::new();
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

impl Shape {
    fn new(search: &Search, split: Split) -> Self {
        let group = split.group(search);
        let symmetries = group.len() as f64;
        let (cut, half) = (split.cut.len(), split.cut.len() / 2);
        let (mut pivots, mut blocks, mut mean_fixing) = (0.0, 0.0, 0.0_f64);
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
        let fewest_fixing = if mean_fixing < 1.999 { 1.0 } else { mean_fixing };
        let parts = (half as f64).exp2() + ((cut - half) as f64).exp2() - 1.0;
        let (inner, outer, longest) = (split.inner_bits(), split.outer_bits(), search.max_length);
        // The share of a shard's sets, over its part in the cut and `dots` more, that are short enough.
        let short = |dots: usize| {
            let below = (0..=half).map(|size| (size, binomial(half as u64, size as u64)));
            let above =
                (1..=cut - half).map(|more| (half + more, binomial((cut - half) as u64, more as u64)));
            let fitting = below.chain(above).filter(|&(size, _)| size <= longest);
            fitting.map(|(size, count)| count as f64 * share_up_to(dots, longest - size)).sum::<f64>() / parts
        };
        let short_blocks = short(split.outer.len());
        // Without symmetry the queues are at most two thirds full. Symmetry fills them unevenly.
        let crowding = if fewest_fixing == 1.0 { 0.72 } else { 1.3 };
        let all_alive = blocks * short_blocks / pivots * longest as f64;
        Self {
            symmetries,
            pivots: pivots.round(),
            blocks: blocks * short_blocks,
            sets: blocks * (inner as f64).exp2() * short(inner + split.outer.len() - MIN_INNER),
            walked: pivots * parts * (split.outer.len() as f64).exp2() * short_blocks,
            largest_share: (symmetries / fewest_fixing / all_pivots).min(1.0),
            cut_growth: all_pivots * parts / (cut as f64).exp2(),
            peak_buffers: (crowding * ((outer - half) as f64).exp2() / fewest_fixing).min(all_alive),
            dry_run_done: false,
            split,
        }
    }

    fn dry_run(&mut self, search: &Search, rays: &[Rays]) {
        let wiring = Wiring::new(search, &Division::Whole, rays, &self.split);
        let peaks = pivots(&wiring).map(|(pivot, _)| Blocks::new(&wiring, pivot).dry_run().peak_buffers);
        self.peak_buffers = peaks.max().unwrap_or(0) as f64;
        self.dry_run_done = true;
    }

    fn pass_seconds(&self, word: Word, cores: usize) -> f64 {
        let (per_set, per_block) = set_and_block_seconds(word, &self.split, self.symmetries);
        // Few blocks cannot keep many threads busy, and blocks are handed out one at a time.
        let busy = (self.blocks / self.pivots / 32.0).clamp(1.0, cores as f64);
        let computing = (self.sets * per_set + self.blocks * per_block) / busy;
        computing.max(self.blocks * per_block / 2.0) + self.pivots * 1e-4
    }
}

impl Shape {
    fn quote(&self, word: Word, moduli: Vec<u128>, division: &Division, budget: &Budget) -> Quote {
        let passes = moduli.len() * rounds(division);
        let pass_seconds = |threads: usize| self.pass_seconds(word, threads.min(budget.cores));
        let cost = budget.on_most_threads(|threads| {
            let bytes = table_bytes(word, &self.split, self.peak_buffers, threads);
            Cost {
                bytes,
                seconds: pass_seconds(threads) * passes as f64 + bytes * FIRST_TOUCH_SECONDS_PER_BYTE,
                threads,
            }
        });
        Quote {
            cost,
            spare_modulus: false,
            passes,
            shards: self.pivots * passes as f64,
            longest_shard_seconds: pass_seconds(cost.threads) * self.largest_share,
            cut_growth: self.cut_growth,
            recipe: Recipe { word, moduli, split: self.split.clone() },
        }
    }
}

/// What a sweep costs whose recipe is settled.
pub fn quote_for(sweep: &Sweep, budget: &Budget) -> Quote {
    let Sweep { search, division, recipe, .. } = sweep;
    let mut shape = Shape::new(search, recipe.split.clone());
    if shape.walked <= ALL_DRY_RUN_SETS {
        shape.dry_run(search, &rays_and_bound(search).0);
    }
    Quote {
        spare_modulus: sweep.has_spare_modulus(),
        ..shape.quote(recipe.word, recipe.moduli.clone(), division, budget)
    }
}

/// The quickest sweep within the budget. If there is none, the one that needs the least memory,
/// or `None` if the search has too many dots.
pub fn quote(search: &Search, division: &Division, budget: &Budget) -> Option<Quote> {
    if search.dots() > MAX_SWEPT_DOTS {
        return None;
    }
    let (rays, bound) = rays_and_bound(search);
    let splitters = [false, true].map(|reordered| Splitter::new(search, &rays, reordered));
    let avoided = budget.avoid.as_ref().map_or(&[][..], |recipe| &recipe.moduli);
    let moduli = Word::ALL.map(|word| [false, true].map(|spare| word.moduli(&bound, spare, avoided)));
    let price = |shape: &Shape, nth_word: usize| {
        let with = |spare_modulus: bool| {
            let moduli = moduli[nth_word][usize::from(spare_modulus)].clone()?;
            Some(Quote { spare_modulus, ..shape.quote(Word::ALL[nth_word], moduli, division, budget) })
        };
        let without = with(false)?;
        if budget.spare_modulus || without.cost.seconds > SPARE_ABOVE_SECONDS {
            with(true)
        } else {
            Some(without)
        }
    };

    let mut walked = 0.0;
    let mut smallest: Option<Quote> = None;
    // A cut only ever adds work, so it is the last resort.
    let for_cuts = &splitters[usize::from(budget.avoid.is_some())..][..1];
    for (splitters, cut_sizes) in [(&splitters[..], 0..1), (for_cuts, 2..search.dots())] {
        let mut shapes = shapes(search, splitters, cut_sizes, budget.avoid.as_ref());
        let mut offers = Vec::new();
        for (nth, shape) in shapes.iter().enumerate() {
            offers.extend((0..Word::ALL.len()).filter_map(|word| Some((nth, word, price(shape, word)?))));
        }
        offers.sort_by(|a, b| a.2.cost.seconds.total_cmp(&b.2.cost.seconds));
        for (nth, word, estimate) in offers {
            let shape = &mut shapes[nth];
            let quick_enough = estimate.longest_shard_seconds <= budget.shard_seconds;
            let hopeful = quick_enough
                && estimate.cost.seconds <= budget.seconds
                && estimate.cost.bytes * least_share_of_estimate(shape, search) <= budget.bytes;
            if hopeful && !shape.dry_run_done && shape.walked <= DRY_RUN_SETS.min(ALL_DRY_RUN_SETS - walked) {
                walked += shape.walked;
                shape.dry_run(search, &rays);
            }
            let design = price(shape, word)?;
            if quick_enough && design.cost.bytes <= budget.bytes {
                return Some(design);
            }
            smallest = Some(smallest.filter(|other| other.cost.bytes <= design.cost.bytes).unwrap_or(design));
        }
    }
    smallest
}

/// How far below the formula's peak a dry run can turn out.
fn least_share_of_estimate(shape: &Shape, search: &Search) -> f64 {
    match search.max_length < shape.split.outer_bits() {
        true => 0.1,
        false if shape.symmetries == 1.0 || shape.pivots > 8.0 => 0.85,
        false => 0.5,
    }
}

/// The distinct splits with these cut sizes. They differ from the avoided one if any does.
fn shapes(
    search: &Search,
    splitters: &[Splitter],
    cut_sizes: Range<usize>,
    avoid: Option<&Recipe>,
) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (nth, splitter) in splitters.iter().enumerate() {
        for cut_size in cut_sizes.clone() {
            let mut splits: Vec<Split> =
                (0..=MAX_INNER).filter_map(|most_inner| splitter.split(most_inner, cut_size)).collect();
            splits.dedup();
            let handicap = if nth == 0 { 1.0 } else { REORDERED_HANDICAP };
            let shape = |split| {
                let shape = Shape::new(search, split);
                Shape { sets: shape.sets * handicap, ..shape }
            };
            shapes.extend(splits.into_iter().map(shape));
        }
    }
    let is_new = |shape: &Shape| avoid.is_none_or(|recipe| recipe.split.inner != shape.split.inner);
    if shapes.iter().any(is_new) {
        shapes.retain(is_new);
    }
    shapes
}
