//! Crossings, for thousands of patterns at a time.
//!
//! All *heads* that have one set of dots and one last dot go on by the same *tails*. So the tails are
//! walked once for the whole batch. A step of a tail then adds its crossings with each head, which
//! are worked out beforehand, and its crossings with the tail itself, which are the same for all.
//!
//! Most of the time goes into the histogram. Two heads therefore share a *lane*, as the two digits
//! of one number, and one addition to a histogram of such numbers counts two patterns.

use std::iter;
use std::ops::Range;

use itertools::Itertools;

use crate::count::rows::Rows;
use crate::error::Result;
use crate::geometry::RayTable;
use crate::machine::share_tasks;
use crate::problem::{By, FeatureCalculator, Search, TABULATED_CROSSING_DOTS};
use crate::progress::Progress;

/// Longer heads make batches that outgrow the cache.
const MAX_HEAD: usize = 8;
const LANE_VALUES: usize = 1 << u16::BITS;

/// The base of a lane's digits, which is more than any pattern's crossings.
fn radix(search: &Search) -> usize {
    *search.problem().possible_values(By::Crossings).end() as usize + 1
}

/// The values of a lane. A lane without a second head has a high digit from the radix up.
fn lane_values(search: &Search) -> usize {
    radix(search).saturating_pow(2).saturating_mul(2)
}

/// The lengths of head that can serve the search, which may be none.
pub fn head_lengths(search: &Search) -> Range<usize> {
    let serves = search.features == [By::Crossings]
        && !search.question.axes().any(By::is_dot)
        && !search.problem().has_upper_bound()
        && !search.requires_segments()
        && search.problem().dots() <= TABULATED_CROSSING_DOTS
        && lane_values(search) <= LANE_VALUES;
    2..if serves { search.max_length.min(MAX_HEAD + 1) } else { 0 }
}

/// At most what a thread holds: the heads of a set, the lanes of a batch, and the histograms.
pub fn scratch_bytes(search: &Search, head_length: usize) -> f64 {
    let orders: usize = (1..head_length).product();
    let heads = 2 * orders * head_length * (search.prefix().len() + head_length) * size_of::<usize>();
    (heads + orders * search.dots().pow(2) + search.max_length * (LANE_VALUES + lane_values(search)) * 8)
        as f64
}

/// The patterns of one of so many `shards` that are longer than their heads. The shards take the sets in turn.
pub fn count(
    search: &Search,
    ray_tables: &[RayTable],
    head_length: usize,
    (shard, shards): (usize, usize),
    threads: usize,
    progress: &dyn Progress,
) -> Result<Rows> {
    let calculator = &FeatureCalculator::new(search.problem().layout(), By::Crossings);
    let radix = radix(search);
    let sets = representative_sets(search, head_length).skip(shard).step_by(shards).collect_vec();
    let new_batcher = || Batcher {
        search,
        ray_tables,
        calculator,
        radix,
        head_length,
        weight: 0,
        visited: vec![false; search.dots() + 1],
        line: vec![],
        crossed: vec![vec![]; search.dots().pow(2)],
        histograms: (head_length..search.max_length)
            .map(|_| vec![0; LANE_VALUES + lane_values(search)])
            .collect(),
    };
    let batchers = share_tasks(threads, sets.len(), progress, &new_batcher, &|batcher, nth| {
        batcher.count_set(sets[nth]);
        Ok(())
    })?;
    let mut rows = Rows::default();
    for (length, histogram) in
        batchers.iter().flat_map(|batcher| (head_length + 1..).zip(&batcher.histograms))
    {
        for (lane, &patterns) in
            histogram[..lane_values(search)].iter().enumerate().filter(|(_, patterns)| **patterns > 0)
        {
            let digits = [lane % radix, lane / radix].into_iter().filter(|&digit| digit < radix);
            for value in digits
                .map(|digit| digit as u64)
                .filter(|&value| search.problem().allows(By::Crossings, value))
            {
                rows.add(search.question.key(|_| value), length, patterns);
            }
        }
    }
    Ok(rows)
}

/// The sets of `size` dots that are the least of their images, as bits, each with its number of images.
fn representative_sets(search: &Search, size: usize) -> impl Iterator<Item = (u32, u32)> {
    // Gosper's hack gives the next greater number with as many bits.
    let next = |&set: &u32| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros()).filter(|set| set >> search.dots() == 0)
    };
    let if_least = |set: u32| {
        let mut fixing = 0;
        for symmetry in &search.symmetries {
            let image: u32 = symmetry.iter().enumerate().map(|(dot, image)| (set >> dot & 1) << image).sum();
            if image < set {
                return None;
            }
            fixing += u32::from(image == set);
        }
        Some((set, search.symmetries.len() as u32 / fixing))
    };
    iter::successors(Some((1 << size) - 1), next).filter_map(if_least)
}

/// One thread's state, to count batches.
struct Batcher<'a> {
    search: &'a Search,
    ray_tables: &'a [RayTable],
    calculator: &'a FeatureCalculator,
    radix: usize,
    head_length: usize,
    /// How many sets the current one stands for.
    weight: u64,
    visited: Vec<bool>,
    /// The layout's dots of the head or the tail that is being walked.
    line: Vec<usize>,
    /// For each step that a tail can take, its crossings with the heads, lane by lane.
    crossed: Vec<Vec<u16>>,
    /// For each length past the head, the patterns by the value of their lane.
    histograms: Vec<Vec<u64>>,
}

impl Batcher<'_> {
    fn count_set(&mut self, (set, images): (u32, u32)) {
        let search = self.search;
        let dots = self.search.dots();
        let (inside, outside): (Vec<usize>, Vec<usize>) = (0..dots).partition(|&dot| set >> dot & 1 == 1);
        let mut heads = vec![vec![]; dots];
        self.line = search.prefix().to_vec();
        for &dot in inside.iter().filter(|&&dot| search.starts[dot]) {
            self.find_heads(dot, 1, &inside, &mut heads);
        }

        self.weight = images.into();
        for &dot in &inside {
            self.visited[dot] = true;
        }
        for &last in inside.iter().filter(|&&last| !heads[last].is_empty()) {
            let heads = heads[last].chunks(search.prefix().len() + self.head_length).collect_vec();
            let calculator = self.calculator;
            let radix = self.radix as u32;
            for &from in outside.iter().chain([&last]) {
                for &to in outside.iter().filter(|&&to| to != from && self.ray_tables[from].is_on_a_ray(to)) {
                    let crossings =
                        calculator.tabulated_crossings(search.layout_dot(from), search.layout_dot(to));
                    self.crossed[from * dots + to] = lanes(&heads, crossings, radix, 0);
                }
            }
            let of_heads = lanes(&heads, |head| calculator.sum(head) as u32, radix, radix);
            let mut by_depth = vec![of_heads; self.histograms.len() + 1];
            self.line = vec![search.layout_dot(last)];
            self.walk_tails(last, 0, &mut by_depth);
        }
        for &dot in &inside {
            self.visited[dot] = false;
        }
    }

    /// Adds `dot` to the line, and files every head on the dots `inside` that begins so under its last dot.
    fn find_heads(&mut self, dot: usize, length: usize, inside: &[usize], heads: &mut [Vec<usize>]) {
        self.line.push(self.search.layout_dot(dot));
        self.visited[dot] = true;
        if length == self.head_length {
            heads[dot].extend_from_slice(&self.line);
        }
        for &next in inside {
            if !self.visited[next]
                && self.search.allows(length, next)
                && self.ray_tables[dot].allows(next, &self.visited)
            {
                self.find_heads(next, length + 1, inside, heads);
            }
        }
        self.visited[dot] = false;
        self.line.pop();
    }

    /// Counts all that goes on from a tail which ends on `last`, and crosses itself `own` times. The first
    /// of `by_depth` holds the other crossings of each pattern so far, and the rest are room for longer tails.
    fn walk_tails(&mut self, last: usize, own: usize, by_depth: &mut [Vec<u16>]) {
        let [lanes, deeper @ ..] = by_depth else { return };
        let search = self.search;
        let steps = self.line.len() - 1;
        for ray in 0..if deeper.is_empty() { 0 } else { self.ray_tables[last].rays() } {
            let dot = self.ray_tables[last].step_along(ray, &self.visited);
            if dot == search.dots() || !search.allows(self.head_length + steps, dot) {
                continue;
            }
            for ((sum, lane), crossed) in
                deeper[0].iter_mut().zip(&*lanes).zip(&self.crossed[last * search.dots() + dot])
            {
                *sum = lane.wrapping_add(*crossed);
            }
            let own = own
                + self.calculator.crossings(&self.line, self.line[steps], search.layout_dot(dot)) as usize;
            self.line.push(search.layout_dot(dot));
            self.visited[dot] = true;
            if search.may_end(dot, |dot| self.visited[dot]) {
                // An array that any `u16` can index needs no check of its bounds.
                let shifted = &mut self.histograms[steps][own * (self.radix + 1)..];
                let histogram: &mut [u64; LANE_VALUES] =
                    shifted.first_chunk_mut().expect("it has room for any shift");
                add_to_histogram(histogram, &deeper[0], self.weight);
            }
            self.walk_tails(dot, own, deeper);
            self.visited[dot] = false;
            self.line.pop();
        }
    }
}

/// The `crossings` of the heads, two to a lane. A lane without a second head has the digit `of_no_head` for it.
fn lanes(heads: &[&[usize]], crossings: impl Fn(&[usize]) -> u32, radix: u32, of_no_head: u32) -> Vec<u16> {
    let lane = |pair: &[&[usize]]| {
        crossings(pair[0]) + radix * pair.get(1).map_or(of_no_head, |head| crossings(head))
    };
    heads.chunks(2).map(|pair| lane(pair) as u16).collect()
}

fn add_to_histogram(histogram: &mut [u64; LANE_VALUES], lanes: &[u16], weight: u64) {
    for &lane in lanes {
        histogram[lane as usize] += weight;
    }
}
