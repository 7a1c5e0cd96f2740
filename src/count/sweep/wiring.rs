//! A search and a split, turned into tables over bit positions.
//!
//! From bit 0 up come the inner dots, the outer dots and the cut. The corners have four bits of
//! their own, and the top bit is the *origin*: a dot from which every first step is made.

use std::array;

use super::bits::{members, set_of, size, span, unions};
use super::split::{CORNERS, Split};
use super::weights::Weights;
use super::word::Word;
use crate::geometry::Rays;
use crate::problem::Search;

pub const FIRST_CORNER: usize = ORIGIN - CORNERS;
pub const ORIGIN: usize = 63;
pub const CORNER_SET: u64 = span(FIRST_CORNER, ORIGIN);

/// Any order of the four corners can be made by exchanging some of these pairs, one after the other.
pub const CORNER_PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// A set of sources for each target.
pub type ByTarget = [u64; 64];

pub struct Wiring {
    pub inner_bits: usize,
    /// The outer dots, the cut included.
    pub outer: u64,
    pub cut: u64,
    pub max_length: usize,
    /// The dots that the patterns of each round start on.
    pub starts: Vec<u64>,
    /// The dots that the patterns of each row of a tally end on.
    pub ends: Vec<u64>,
    pub required: u64,
    /// The dots that are allowed at each position, from 0.
    pub allowed: [u64; 64],
    /// `by_weight[target][w]` holds the sources whose step to that target adds w to the feature. Without a
    /// feature, every step adds 0.
    pub by_weight: Vec<Vec<u64>>,
    /// The sources that may never step to each target.
    never: ByTarget,
    /// For each dot, the sources that it hides from each target while it is unvisited.
    pub hides: Vec<ByTarget>,
    /// The identity comes first.
    pub symmetries: Vec<Symmetry>,
}

pub struct Symmetry {
    /// The image of each bit.
    pub image: [u8; 64],
    inner_bits: usize,
    /// The image of each byte of an outer set.
    outer_images: Vec<Vec<u64>>,
}

/// How to read a buffer as the image, under a symmetry, of what was written.
pub struct Reordering {
    /// For each inner set, the one that the symmetry maps to it.
    pub sets: Vec<u16>,
    /// For each lane, and for each byte of the lanes, the one that the symmetry maps to it.
    pub lanes: [u8; 16],
    pub bytes: [u8; 128],
    /// Which of the [`CORNER_PAIRS`] to exchange, in turn, to move the lanes as `lanes` does.
    pub exchanges: [bool; CORNER_PAIRS.len()],
    /// The symmetry keeps aligned runs of this many sets together, which helps the prefetch. It is a power of two.
    pub run: usize,
}

impl Symmetry {
    pub fn of_outer(&self, set: u64) -> u64 {
        let bytes = (set >> self.inner_bits).to_le_bytes();
        self.outer_images.iter().zip(bytes).fold(0, |image, (table, byte)| image | table[byte as usize])
    }

    /// `None` if this symmetry moves no inner dot and no corner.
    pub fn reordering(&self, word: Word) -> Option<Reordering> {
        let source = |bit: usize| self.image.iter().position(|&image| image as usize == bit).unwrap_or(bit);
        if members(span(0, self.inner_bits) | CORNER_SET).all(|bit| source(bit) == bit) {
            return None;
        }
        let sets = unions((0..self.inner_bits).map(|bit| 1 << source(bit)));
        let lanes = unions(members(CORNER_SET).map(|bit| 1 << (source(bit) - FIRST_CORNER)));
        let width = word.bytes();
        let mut corners = [0, 1, 2, 3].map(|corner| FIRST_CORNER + corner);
        let exchange = |(a, b): (usize, usize)| {
            let is_needed = corners[b] == source(FIRST_CORNER + a);
            corners.swap(a, if is_needed { b } else { a });
            is_needed
        };
        let stay_below = |&bits: &usize| (0..bits).all(|bit| source(bit) < bits);
        Some(Reordering {
            sets: sets.into_iter().map(|set| set as u16).collect(),
            lanes: array::from_fn(|lane| lanes[lane] as u8),
            bytes: array::from_fn(|byte| (lanes[byte / width % 16] as usize * width + byte % width) as u8),
            exchanges: CORNER_PAIRS.map(exchange),
            run: 1 << (word.min_inner()..self.inner_bits).find(stay_below).unwrap_or(self.inner_bits),
        })
    }
}

impl Wiring {
    pub fn new(search: &Search, rays: &[Rays], split: &Split, word: Word) -> Self {
        let inner_bits = split.inner_bits(word);
        let first_cut = inner_bits + split.outer.len();
        let top = inner_bits + split.outer_bits();
        let mut bit_of = vec![0; search.dots()];
        let parts = [
            (&split.inner, 0),
            (&split.outer, inner_bits),
            (&split.cut, first_cut),
            (&split.corners, FIRST_CORNER),
        ];
        for (dots, first) in parts {
            for (nth, &dot) in dots.iter().enumerate() {
                bit_of[dot] = first + nth;
            }
        }

        let mut never = [u64::MAX; 64];
        let mut hides = vec![[0; 64]; top];
        for (dot, &source) in bit_of.iter().enumerate() {
            for (nth_ray, ray) in rays[dot].iter().enumerate() {
                for (nth, &target) in
                    ray.iter().enumerate().filter(|&(place, _)| rays[dot].allows(nth_ray, place))
                {
                    let target = bit_of[target as usize];
                    never[target] &= !(1 << source);
                    for &blocker in &ray[..nth] {
                        hides[bit_of[blocker as usize]][target] |= 1 << source;
                    }
                }
            }
        }

        let on_bits = |permutation: Vec<u16>| {
            let mut image = array::from_fn(|bit| bit as u8);
            for (dot, &bit) in bit_of.iter().enumerate() {
                image[bit] = bit_of[permutation[dot] as usize] as u8;
            }
            let table = |byte: &[u8]| unions(byte.iter().map(|&bit| 1 << bit));
            Symmetry {
                image,
                inner_bits,
                outer_images: image[inner_bits..top].chunks(8).map(table).collect(),
            }
        };
        let bits = |dots: Vec<usize>| set_of(dots.into_iter().map(|dot| bit_of[dot]));
        Self {
            inner_bits,
            outer: span(inner_bits, top),
            cut: span(first_cut, top),
            max_length: search.max_length,
            starts: search.start_groups().into_iter().map(bits).collect(),
            // The tally of length 0 is never used, but stored shards have a 1 there.
            ends: search.end_groups().into_iter().map(|ends| bits(ends) | 1 << ORIGIN).collect(),
            required: bits(search.required.clone()),
            allowed: array::from_fn(|position| {
                search.at.get(&position).map_or(u64::MAX, |allowed| {
                    bits((0..search.dots()).filter(|&dot| allowed[dot]).collect())
                })
            }),
            by_weight: by_weight(search, &bit_of),
            never,
            hides,
            symmetries: split.group(search).into_iter().map(on_bits).collect(),
        }
    }

    /// About the share of the steps that are legal in a set with half of the dots.
    pub fn legal_share(&self) -> f64 {
        let dots = span(0, self.inner_bits) | self.outer | CORNER_SET;
        let hidden = self.hide(self.never, dots & !CORNER_SET);
        let legal = |target: usize| size(dots & !self.never[target]) + size(dots & !hidden[target]);
        members(dots).map(legal).sum::<usize>() as f64 / (2 * size(dots).pow(2)) as f64
    }

    /// The sources that may never step to each target, when the origin may step to `starts`.
    #[inline(always)]
    pub fn never_from(&self, starts: u64) -> ByTarget {
        array::from_fn(|target| self.never[target] & !((starts >> target & 1) << ORIGIN))
    }

    /// Adds patterns on the dots `visited` to their length, if they have all that are required.
    #[inline(always)]
    pub fn tally(&self, by_length: &mut [u128], visited: u64, patterns: u128) {
        if self.required & !visited == 0
            && let Some(count) = by_length.get_mut(size(visited))
        {
            *count += patterns;
        }
    }

    /// Adds to `blocked` the sources that the `unvisited` dots hide from each target.
    #[inline(always)]
    pub fn hide(&self, mut blocked: ByTarget, unvisited: u64) -> ByTarget {
        for dot in members(unvisited) {
            for (blocked, hidden) in blocked.iter_mut().zip(&self.hides[dot]) {
                *blocked |= hidden;
            }
        }
        blocked
    }
}

fn by_weight(search: &Search, bit_of: &[usize]) -> Vec<Vec<u64>> {
    let mut by_weight = vec![vec![u64::MAX]; 64];
    let Some(Weights { of_first, of_steps, .. }) = Weights::of(search) else { return by_weight };
    for (dot, steps) in of_steps.into_iter().enumerate() {
        let sources = &mut by_weight[bit_of[dot]];
        for (source, weight) in steps
            .into_iter()
            .map(|(source, weight)| (bit_of[source], weight))
            .chain([(ORIGIN, of_first[dot])])
        {
            sources.resize(sources.len().max(weight + 1), 0);
            sources[0] &= !(1 << source);
            sources[weight] |= 1 << source;
        }
    }
    by_weight
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A grid has only 8 of the 24, and other layouts may have any.
    #[test]
    fn the_exchanges_move_the_lanes_for_every_order_of_the_corners() {
        let orders = (0..=u8::MAX).map(|digits| [0, 2, 4, 6].map(|shift| usize::from(digits >> shift & 3)));
        for order in orders.filter(|&order| size(set_of(order)) == CORNERS) {
            let mut image = std::array::from_fn(|bit| bit as u8);
            image[FIRST_CORNER..ORIGIN].copy_from_slice(&order.map(|corner| (FIRST_CORNER + corner) as u8));
            image.swap(0, 1);
            let symmetry = Symmetry { image, inner_bits: 4, outer_images: vec![] };
            let Reordering { lanes, exchanges, .. } = symmetry.reordering(Word::Exact).unwrap();
            let mut moved: [u8; 16] = std::array::from_fn(|lane| lane as u8);
            for ((a, b), _) in CORNER_PAIRS.into_iter().zip(exchanges).filter(|&(_, is_needed)| is_needed) {
                for lane in (0..16).filter(|lane| lane >> a & 1 == 1 && lane >> b & 1 == 0) {
                    moved.swap(lane, lane ^ 1 << a ^ 1 << b);
                }
            }
            assert_eq!(moved, lanes, "{order:?}");
        }
    }
}
