//! Sends values to the next layer, each under one image of its set, in batches.

use std::hint;

use super::layer::{Batch, LayerEntry, NextLayer, dot_hash, set_hash};
use crate::error::Result;
use crate::problem::Search;

/// A batch has enough additions for their cache misses to overlap. It was tuned on 6×6 to length 10.
pub const BATCH_SIZE: usize = 64;

/// One thread's state, to fill a layer.
pub struct Sender<'a, T: LayerEntry> {
    search: &'a Search,
    next: &'a NextLayer<T>,
    batches: Vec<Batch<T>>,
    /// The current set's image under each symmetry, ascending, and the hash of each.
    images: Vec<u16>,
    hashes: Vec<u64>,
    /// For each dot, the hash of its image under each symmetry.
    image_hashes: Vec<u64>,
}

impl<'a, T: LayerEntry> Sender<'a, T> {
    pub fn new(search: &'a Search, next: &'a NextLayer<T>) -> Self {
        let hashes_of = |dot: usize| search.symmetries.iter().map(move |symmetry| dot_hash(symmetry[dot]));
        Self {
            search,
            next,
            batches: vec![Batch { dots: vec![], additions: vec![] }; next.parts()],
            images: vec![],
            hashes: vec![],
            image_hashes: (0..search.dots()).flat_map(hashes_of).collect(),
        }
    }

    /// Sends the batches that are not yet full.
    pub fn finish(mut self) -> Result<()> {
        self.batches.iter_mut().enumerate().try_for_each(|(part, batch)| self.next.add(part, batch))
    }

    /// Makes `set` the current one.
    pub fn start_from(&mut self, set: &[u16]) {
        self.images.clear();
        self.hashes.clear();
        for symmetry in &self.search.symmetries {
            let start = self.images.len();
            self.images.extend(set.iter().map(|&dot| symmetry[dot as usize]));
            self.images[start..].sort_unstable();
            self.hashes.push(set_hash(&self.images[start..]));
        }
    }

    /// Adds `value` to the current set with `target`, under the image that has the least hash.
    /// Any image would be right, so a tie or a collision only costs memory.
    pub fn send(&mut self, target: usize, mut value: T) -> Result<()> {
        let symmetries = self.hashes.len();
        let with_target = self.hashes.iter().zip(&self.image_hashes[target * symmetries..]);
        let mut least = 0;
        let mut hash = u64::MAX;
        for (nth, (set_hash, target_hash)) in with_target.enumerate() {
            let candidate = set_hash.wrapping_add(*target_hash);
            (least, hash) = hint::select_unpredictable(candidate <= hash, (nth, candidate), (least, hash));
        }
        let size = self.images.len() / symmetries;
        let image = &self.images[least * size..][..size];
        let last = self.search.symmetries[least][target];
        value.reflect(&self.search.symmetries[least]);
        let part = hash as usize & (self.batches.len() - 1);
        let batch = &mut self.batches[part];
        // Inserts `last` in order, without a branch that depends on where.
        let mut carried = last;
        let mut place = 0;
        for &dot in image {
            place += usize::from(dot < last);
            batch.dots.push(dot.min(carried));
            carried = dot.max(carried);
        }
        batch.dots.push(carried);
        batch.additions.push((hash, place, value));
        if batch.additions.len() == BATCH_SIZE {
            self.next.add(part, batch)?;
        }
        Ok(())
    }
}
