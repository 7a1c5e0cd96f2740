//! The blocks of one shard, and the buffers that pass between them.
//!
//! A block is one set A of outer dots with all sets of inner dots. Only the least image of each A
//! is computed. It writes a buffer of g(A+t+I, t) for each outer target t, which is sent to the
//! least image of A+t and read there alone. Targets that a symmetry of A exchanges share a buffer.
//!
//! With a cut of c dots, a shard has a *pivot* H of ⌊c/2⌋ of them. It keeps the blocks whose part
//! in the cut is a subset or a superset of H, and the symmetries that fix H.

use itertools::Itertools;

use super::bits::{members, set_of, size, sparse_numbers, subsets};
use super::memory::{Peak, upper_sets};
use super::wiring::Wiring;

/// One pivot for each class of symmetric pivots, ascending, with the size of its class.
pub fn pivots(wiring: &Wiring) -> impl Iterator<Item = (u64, usize)> {
    let dots = size(wiring.cut);
    let first_bit = wiring.cut.trailing_zeros() % 64;
    let halves = sparse_numbers(dots, dots / 2).filter(move |&half| size(half) == dots / 2);
    halves.filter_map(move |half| {
        let pivot = half << first_bit;
        let images = || wiring.symmetries.iter().map(|symmetry| symmetry.of_outer(pivot));
        let class_size = || wiring.symmetries.len() / images().filter(|&image| image == pivot).count();
        images().all(|image| image >= pivot).then(|| (pivot, class_size()))
    })
}

/// Where a buffer goes.
#[derive(Clone, Copy)]
pub struct Address {
    pub block: u64,
    /// The outer dots of that block whose values the buffer holds.
    pub sources: u64,
    /// The target that it was written for.
    pub target: u8,
    /// A symmetry that maps the writer's sets to the reader's.
    pub symmetry: u16,
}

/// What a dry run of a shard finds.
#[derive(Clone, Copy, Default)]
pub struct DryRun {
    pub peak: Peak,
    /// The sum of [`Blocks::work`].
    pub work: u64,
}

pub struct Blocks<'a> {
    pub wiring: &'a Wiring,
    pivot: u64,
    /// The indices of the symmetries that fix the pivot. The identity comes first.
    group: Vec<usize>,
    /// At index k, the number of inner sets with at most k dots.
    inner_sets_up_to: Vec<u64>,
}

impl<'a> Blocks<'a> {
    pub fn new(wiring: &'a Wiring, pivot: u64) -> Self {
        let fixes_pivot = |&nth: &usize| wiring.symmetries[nth].of_outer(pivot) == pivot;
        let inner = wiring.inner_bits as u64;
        let up_to = |most: u64| (0..=most).map(|dots| num_integer::binomial(inner, dots)).sum();
        Self {
            wiring,
            pivot,
            group: (0..wiring.symmetries.len()).filter(fixes_pivot).collect(),
            inner_sets_up_to: (0..=inner).map(up_to).collect(),
        }
    }

    /// The inner sets of a block that are not too long: a measure of its work.
    pub fn work(&self, block: u64) -> u64 {
        self.inner_sets_up_to[(self.wiring.max_length - size(block)).min(self.wiring.inner_bits)]
    }

    /// How many dots of the pivot a block has. Its patterns are tallied apart by this.
    pub fn depth(&self, block: u64) -> usize {
        size(block & self.pivot)
    }

    pub fn depths(&self) -> usize {
        size(self.pivot) + 1
    }

    /// The outer dots on which a pattern of this block may end.
    pub fn sources(&self, block: u64) -> u64 {
        let past_pivot = block & self.wiring.cut & !self.pivot != 0;
        if past_pivot { block & !self.pivot } else { block }
    }

    /// The outer dots to which a pattern of this block may step.
    fn targets(&self, block: u64) -> u64 {
        if size(block) >= self.wiring.max_length {
            return 0;
        }
        let before_pivot = self.pivot & !block != 0;
        let closed = if before_pivot { self.wiring.cut & !self.pivot } else { 0 };
        self.wiring.outer & !block & !closed
    }

    /// Fills `images` with the block's image under each symmetry. Stops, and returns false, if the
    /// block is not the least.
    fn fill_images(&self, block: u64, images: &mut Vec<u64>) -> bool {
        images.clear();
        self.group.iter().all(|&nth| {
            let image = self.wiring.symmetries[nth].of_outer(block);
            images.push(image);
            image >= block
        })
    }

    /// One of `dots` for each buffer: those that no symmetry of the block maps to a lower dot.
    fn distinct(&self, dots: u64, images: &[u64]) -> u64 {
        let mut distinct = dots;
        for (&nth, _) in self.group.iter().zip(images).skip(1).filter(|(_, image)| **image == images[0]) {
            let image = &self.wiring.symmetries[nth].image;
            for dot in members(dots).filter(|&dot| usize::from(image[dot]) < dot) {
                distinct &= !(1 << dot);
            }
        }
        distinct
    }

    /// An upper bound on the buffers that a block writes.
    pub fn max_outputs(&self, block: u64) -> usize {
        size(self.targets(block))
    }

    /// The addresses of the buffers that a block writes, and the size of its orbit.
    pub fn outputs(&self, block: u64, images: &mut Vec<u64>, addresses: &mut Vec<Address>) -> usize {
        self.fill_images(block, images);
        addresses.clear();
        for target in members(self.distinct(self.targets(block), images)) {
            let mut best = Address { block: u64::MAX, sources: 0, target: target as u8, symmetry: 0 };
            for (&nth, image) in self.group.iter().zip(images.iter()) {
                let source = 1 << self.wiring.symmetries[nth].image[target];
                if image | source < best.block {
                    best = Address { block: image | source, sources: source, symmetry: nth as u16, ..best };
                } else if image | source == best.block {
                    best.sources |= source;
                }
            }
            addresses.push(best);
        }
        self.group.len() / images.iter().filter(|&&image| image == block).count()
    }

    /// A symmetry under which the buffer at `address` holds the values of `source`.
    pub fn symmetry_for(&self, address: &Address, source: usize) -> usize {
        let symmetries = &self.wiring.symmetries;
        let sent = &symmetries[address.symmetry as usize];
        let target = address.target as usize;
        if sent.image[target] as usize == source {
            return address.symmetry.into();
        }
        let written = members(self.wiring.outer).filter(|&dot| address.block >> sent.image[dot] & 1 == 1);
        let written = set_of(written);
        let serves = |&nth: &usize| {
            usize::from(symmetries[nth].image[target]) == source
                && symmetries[nth].of_outer(written) == address.block
        };
        self.group.iter().copied().find(serves).expect("each source of an address came from a symmetry")
    }

    /// Walks the blocks in ascending order without computing them.
    pub fn dry_run(&self) -> DryRun {
        let Wiring { inner_bits, outer, cut, max_length, .. } = *self.wiring;
        let above_pivot = subsets(cut & !self.pivot).skip(1).map(|more| self.pivot | more);
        let mut dry_run = DryRun::default();
        let mut alive = Peak::default();
        let mut images = vec![];
        let upper = (0..=size(outer) + 1).map(|dots| upper_sets(inner_bits, dots) as f64).collect_vec();
        for part in subsets(self.pivot).chain(above_pivot).filter(|&part| size(part) <= max_length) {
            for rest in sparse_numbers(size(outer & !cut), max_length - size(part)) {
                let block = part | rest << inner_bits;
                if self.fill_images(block, &mut images) {
                    let written = size(self.distinct(self.targets(block), &images)) as f64;
                    let read = size(self.distinct(self.sources(block), &images)) as f64;
                    let buffers = alive.buffers + written;
                    let upper_sets = alive.upper_sets + written * upper[size(block) + 1];
                    dry_run.peak = Peak {
                        buffers: dry_run.peak.buffers.max(buffers),
                        upper_sets: dry_run.peak.upper_sets.max(upper_sets),
                    };
                    alive =
                        Peak { buffers: buffers - read, upper_sets: upper_sets - read * upper[size(block)] };
                    dry_run.work += self.work(block);
                }
            }
        }
        dry_run
    }
}
