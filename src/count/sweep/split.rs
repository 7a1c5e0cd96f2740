//! Which dots are corners, inner, outer and cut. Each part is a union of orbits.

use std::cmp::Reverse;

use itertools::Itertools;

use super::bits::{members, set_of, size, sparse_numbers};
use super::word::Word;
use crate::geometry::{Permutation, Rays, orbits};
use crate::problem::Search;

pub const CORNERS: usize = 4;
/// The most dots besides the corners. With those, one dot of padding and the origin, they fit the bits
/// of a u64.
pub const MAX_SET_DOTS: usize = 54;
/// The fewest inner bits that any word takes.
const MIN_INNER: usize = 3;
/// More inner dots than this would push their queues out of the cache.
pub const MAX_INNER: usize = 12;

/// The dots of a search, by their part in the sweep, each from the lowest bit up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// Up to four dots that block nothing. Their subsets are the SIMD lanes.
    pub corners: Vec<usize>,
    /// The dots whose subsets make up one block.
    pub inner: Vec<usize>,
    /// The dots whose subsets name the blocks, but for the cut.
    pub outer: Vec<usize>,
    /// The topmost outer dots, by which a pass is cut into shards.
    pub cut: Vec<usize>,
}

impl Split {
    /// Fewer inner dots than fill a tile are padded with dots that nothing reaches.
    pub fn inner_bits(&self, word: Word) -> usize {
        self.inner.len().max(word.min_inner())
    }

    /// The number of outer dots, the cut included.
    pub fn outer_bits(&self) -> usize {
        self.outer.len() + self.cut.len()
    }

    /// Whether this split, which may come from a file, is one that the sweep can run.
    pub fn suits(&self, search: &Search, rays: &[Rays]) -> bool {
        let parts = [&self.corners, &self.inner, &self.outer, &self.cut];
        let mut dots = parts.into_iter().flatten().copied().collect_vec();
        dots.sort_unstable();
        let hidden = hidden_pairs(rays);
        dots.into_iter().eq(0..search.dots())
            && self.corners.len() <= CORNERS
            && self.corners.iter().all(|&corner| hidden[corner] == 0)
            && self.inner.len() <= MAX_INNER
            && self.fits_a_set()
    }

    fn fits_a_set(&self) -> bool {
        self.inner.len().max(MIN_INNER) + self.outer_bits() <= MAX_SET_DOTS
    }

    /// The search's symmetries that map each part onto itself.
    pub fn group(&self, search: &Search) -> Vec<Permutation> {
        let parts = [&self.corners, &self.inner, &self.cut].map(|part| set_of(part.iter().copied()));
        let keeps_parts = |symmetry: &&Permutation| parts.iter().all(|&part| keeps(symmetry, part));
        search.symmetries.iter().filter(keeps_parts).cloned().collect()
    }
}

fn keeps(symmetry: &Permutation, set: u64) -> bool {
    members(set).all(|dot| set >> symmetry[dot] & 1 == 1)
}

/// For each dot, how many steps it blocks.
fn hidden_pairs(rays: &[Rays]) -> Vec<usize> {
    let mut hidden = vec![0; rays.len()];
    for ray in rays.iter().flat_map(Rays::iter) {
        for (behind, &dot) in ray.iter().rev().enumerate() {
            hidden[dot as usize] += behind;
        }
    }
    hidden
}

/// Makes the splits of one search, from its corners and the orbits of its other dots.
pub struct Splitter {
    corners: Vec<usize>,
    /// Those that block least come first, since inner dots that block make the kernel branch.
    orbits: Vec<Vec<usize>>,
}

impl Splitter {
    /// If `reordered`, the two orbits that block least change places, which gives other splits.
    pub fn new(search: &Search, rays: &[Rays], reordered: bool) -> Self {
        let hidden = hidden_pairs(rays);
        let corners = best_corners(search, &hidden);
        let group = search.symmetries.iter().filter(|g| keeps(g, corners)).cloned().collect_vec();
        let mut orbits = orbits(&group);
        orbits.retain(|orbit| corners >> orbit[0] & 1 == 0);
        orbits.sort_by_key(|orbit| hidden[orbit[0]]);
        if reordered && orbits.len() > 1 {
            orbits.swap(0, 1);
        }
        Self { corners: members(corners).collect(), orbits }
    }

    /// The split with as many inner dots as `max_inner` allows, and exactly `cut_size` dots cut.
    pub fn split(&self, max_inner: usize, cut_size: usize) -> Option<Split> {
        let mut inner = vec![];
        let mut rest = vec![];
        for orbit in &self.orbits {
            if inner.len() + orbit.len() <= max_inner {
                inner.extend(orbit);
            } else {
                rest.push(orbit.as_slice());
            }
        }
        // Small orbits on top keep the fewest buffers alive.
        rest.sort_by_key(|orbit| Reverse(orbit.len()));
        let in_cut = choose_sum(&rest, cut_size)?;
        let part = |cut: bool| {
            let chosen = rest.iter().enumerate().filter(|(nth, _)| (in_cut >> nth & 1 == 1) == cut);
            chosen.flat_map(|(_, orbit)| orbit.iter().copied()).collect()
        };
        let split = Split { corners: self.corners.clone(), inner, outer: part(false), cut: part(true) };
        split.fits_a_set().then_some(split)
    }
}

/// Chooses orbits that together hold exactly `dots` dots, as bits. It prefers those at the end of the list.
fn choose_sum(orbits: &[&[usize]], dots: usize) -> Option<u64> {
    let mut by_sum = vec![None; dots + 1];
    by_sum[0] = Some(0_u64);
    for (nth, orbit) in orbits.iter().enumerate().rev() {
        for sum in (orbit.len()..=dots).rev() {
            by_sum[sum] = by_sum[sum].or(by_sum[sum - orbit.len()].map(|chosen| chosen | 1 << nth));
        }
    }
    by_sum[dots]
}

/// The four dots that block nothing and that the most symmetries preserve, or all if there are fewer.
fn best_corners(search: &Search, hidden: &[usize]) -> u64 {
    const MAX_CANDIDATES: usize = 12;
    let mut harmless = orbits(&search.symmetries);
    harmless.retain(|orbit| hidden[orbit[0]] == 0);
    harmless.sort_by_key(|orbit| (orbit.len() != CORNERS, orbit.len()));
    let candidates = harmless.into_iter().flatten().take(MAX_CANDIDATES).collect_vec();
    let wanted = candidates.len().min(CORNERS);
    sparse_numbers(candidates.len(), wanted)
        .filter(|&choice| size(choice) == wanted)
        .map(|choice| set_of(members(choice).map(|nth| candidates[nth])))
        .min_by_key(|&set| search.symmetries.iter().filter(|g| !keeps(g, set)).count())
        .unwrap_or(0)
}
