//! A layer: the sets of one size, each with a value for each of its dots.
//!
//! It is split by hash into parts with a lock each, and filled in batches, so that threads seldom
//! meet and the cache misses of a batch overlap.

use std::hint::black_box;
use std::iter::Zip;
use std::ops::{AddAssign, SubAssign};
use std::slice::ChunksExact;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::{iter, mem};

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::error::{Error, Result};
use crate::geometry::Permutation;
use crate::names::named;
use crate::problem::Search;

/// This many of the longest lengths are counted without a layer of their own.
pub const SHORTCUT: usize = 3;
const SETS_PER_PART: f64 = 2048.0;
pub const MAX_PARTS: usize = 64;
const SETS_PER_CHUNK: usize = 256;
const SLOTS_PER_SET: f64 = 2.0;
/// What a set takes in the index, while its layer is being filled.
pub const SLOT_BYTES: f64 = 4.0 * SLOTS_PER_SET;
const EMPTY: u32 = u32::MAX;

/// What a layer keeps for a set and one of its dots.
pub trait LayerEntry: Clone + Default + Send + Sync {
    fn is_nothing(&self) -> bool;
    fn absorb(&mut self, other: Self);

    /// Renames any dots that it holds.
    fn reflect(&mut self, _symmetry: &Permutation) {}

    /// The bytes that this entry holds on the heap.
    fn own_bytes(&self) -> usize {
        0
    }
}

impl<T: Value> LayerEntry for T {
    fn is_nothing(&self) -> bool {
        self.is_zero()
    }

    fn absorb(&mut self, other: Self) {
        *self += &other;
    }
}

/// A type that holds any value of a layer.
pub trait Value:
    Clone + Default + Send + Sync + Zero + One + for<'a> AddAssign<&'a Self> + for<'a> SubAssign<&'a Self>
{
    /// A type that holds any count.
    type Total: Clone + Default + Send + Zero + Into<BigUint> + for<'a> AddAssign<&'a Self::Total>;

    fn add_times(&self, factor: u64, total: &mut Self::Total);

    /// Adds without a check for overflow. The sum that is sent *nowhere* has no bound, and is thrown away.
    fn add_wrapping(&mut self, other: &Self);
}

macro_rules! value {
    ($($value:ty => $total:ty, $add:expr);*) => {$(
        impl Value for $value {
            type Total = $total;

            fn add_times(&self, factor: u64, total: &mut $total) {
                *total += <$total>::from(self.to_owned()) * <$total>::from(factor);
            }

            fn add_wrapping(&mut self, other: &Self) {
                *self = $add(mem::take(self), other.to_owned());
            }
        }
    )*};
}
// A total of u128 cannot overflow: a factor is below 2^24, and no machine holds 2^40 values of 64 bits.
value!(u32 => u128, u32::wrapping_add; u64 => u128, u64::wrapping_add; u128 => BigUint, u128::wrapping_add; BigUint => BigUint, std::ops::Add::add);

/// The size of the sets in the last layer.
pub fn last_layer(search: &Search) -> usize {
    search.max_length.saturating_sub(SHORTCUT).max(1)
}

/// Whether the last dots must be told apart: for a table by end, or because some position beyond the last
/// layer allows only some dots.
pub fn finishes_by_dot(search: &Search) -> bool {
    search.end_groups().len() != 1 || search.at.range(last_layer(search)..).next().is_some()
}

named! {
    /// The narrowest [`Value`] that is proven to suffice.
    #[derive(Clone, Copy, Debug)]
    pub enum Width {
        U32 = "u32",
        U64 = "u64",
        U128 = "u128",
        Big = "big integer",
    }
}

impl Width {
    /// The width, and the bytes of one value. A value counts the orders of one set with a given last dot,
    /// for each of the set's images, and is also at most the count of its length.
    pub fn of(search: &Search, max_rays: usize) -> (Self, f64) {
        // The largest values are those one step beyond the last layer.
        let size = if search.features.is_empty() { last_layer(search) + 1 } else { search.max_length };
        let orders: BigUint = (1..size).map(BigUint::from).product();
        match (orders * search.symmetries.len()).min(search.bound(max_rays)).bits() {
            ..=32 if search.features.is_empty() => (Self::U32, 4.0),
            ..=64 => (Self::U64, 8.0),
            65..=128 if search.features.is_empty() => (Self::U128, 16.0),
            bits => (Self::Big, 48.0 + bits as f64 / 16.0),
        }
    }
}

/// The largest sets whose values are proven to fit a `u64`, by the same two bounds as a [`Width`].
pub fn largest_narrow_sets(search: &Search, max_rays: usize) -> usize {
    let mut orders = search.symmetries.len() as u128;
    let mut sequences = search.dots() as u128;
    let next_fits = |&size: &usize| {
        (orders, sequences) =
            (orders.saturating_mul(size as u128), sequences.saturating_mul(max_rays as u128));
        orders.min(sequences) <= u64::MAX.into()
    };
    1 + (1..search.max_length).take_while(next_fits).count()
}

/// The bytes of one set of `size` dots in a closed layer.
pub fn set_bytes(size: usize, entry_bytes: f64) -> f64 {
    size as f64 * (2.0 + entry_bytes)
}

/// A dot's share of a set's hash, which is the sum of them: SplitMix64's finalizer.
pub fn dot_hash(dot: u16) -> u64 {
    let mut hash = (u64::from(dot) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}

pub fn set_hash(set: &[u16]) -> u64 {
    set.iter().fold(0, |hash, &dot| hash.wrapping_add(dot_hash(dot)))
}

struct LayerPart<T> {
    /// The dots of each set, ascending.
    dots: Vec<u16>,
    values: Vec<T>,
    /// An open-addressing index of the sets.
    slots: Vec<u32>,
    /// How many sets it has been counted for in the layer's memory.
    charged_sets: usize,
}

impl<T: LayerEntry> LayerPart<T> {
    fn home(&self, hash: u64) -> usize {
        // The top bits are skewed, since the image with the least hash is the one that is kept.
        (((hash >> 8) as u32 as u64 * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot that holds `set`, or the empty one where it belongs.
    fn slot_for(&self, set: &[u16], hash: u64) -> usize {
        // Calling `memcmp` on so few bytes would take longer than the search.
        let differs = |nth: u32| self.dots[nth as usize * set.len()..].iter().zip(set).any(|(a, b)| a != b);
        let mut slot = self.home(hash);
        while self.slots[slot] != EMPTY && differs(self.slots[slot]) {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    /// Grows by a quarter and not by half, so that an address-space limit is not met far too soon.
    fn make_room(&mut self, size: usize, more_sets: usize) {
        let sets = self.dots.len() / size;
        if (sets + more_sets) * size > self.dots.capacity() {
            self.dots.reserve_exact((sets / 4 + more_sets) * size);
            self.values.reserve_exact((sets / 4 + more_sets) * size);
        }
        if (sets + more_sets) * 4 > self.slots.len() * 3 {
            self.slots = vec![EMPTY; ((sets + more_sets) as f64 * SLOTS_PER_SET) as usize + 1];
            for (nth, set) in self.dots.chunks_exact(size).enumerate() {
                let slot = self.slot_for(set, set_hash(set));
                self.slots[slot] = nth as u32;
            }
        }
    }
}

/// Additions that wait to go into one part.
#[derive(Clone)]
pub struct Batch<T> {
    /// The set of each addition.
    pub dots: Vec<u16>,
    /// For each addition: its set's hash, the place of the last dot in that set, and the value to add there.
    pub additions: Vec<(u64, usize, T)>,
}

/// A layer that is being filled.
pub struct NextLayer<T> {
    size: usize,
    parts: Vec<Mutex<LayerPart<T>>>,
    set_bytes: usize,
    /// The bytes of the sets so far, with their slots.
    bytes: AtomicUsize,
    max_bytes: usize,
}

impl<T: LayerEntry> NextLayer<T> {
    pub fn new(size: usize, expected_sets: f64, entry_bytes: f64, max_bytes: f64) -> Self {
        let set_bytes = set_bytes(size, entry_bytes) + SLOT_BYTES;
        let max_sets = (max_bytes / set_bytes).min(f64::from(EMPTY) * MAX_PARTS as f64 / 4.0);
        let expected_sets = expected_sets.min(max_sets);
        let parts = ((expected_sets / SETS_PER_PART) as usize).next_power_of_two().min(MAX_PARTS);
        let each = expected_sets / parts as f64;
        // Room that is never touched costs no memory, and growing would.
        let room = (each * 1.25).min(max_sets / parts as f64) as usize * size;
        let slots = (each * SLOTS_PER_SET) as usize;
        let part = || LayerPart {
            dots: Vec::with_capacity(room),
            values: Vec::with_capacity(room),
            slots: vec![EMPTY; slots],
            charged_sets: 0,
        };
        let parts = iter::repeat_with(part).map(Mutex::new).take(parts).collect();
        let max_bytes = (max_sets * set_bytes) as usize;
        let set_bytes = set_bytes as usize;
        Self { size, parts, set_bytes, bytes: AtomicUsize::new(0), max_bytes }
    }

    /// The number of parts. It is a power of two, so that the low bits of a set's hash pick its part.
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// Empties `batch` into a part.
    pub fn add(&self, part: usize, batch: &mut Batch<T>) -> Result<()> {
        let size = self.size;
        let part = &mut *self.parts[part].lock().unwrap_or_else(PoisonError::into_inner);
        let needed = part.dots.len() / size + batch.additions.len();
        if needed * size > part.dots.capacity() {
            // Room that is added may lie on pages that were used before, so all of it counts, and beforehand.
            // So does most of the room that is left behind, which the allocator may keep.
            self.charge(part, 2 * needed, 0)?;
        }
        part.make_room(size, batch.additions.len());
        // Every slot and value is touched first. These loads do not depend on each other, so their cache misses
        // overlap.
        let homes =
            || batch.additions.iter().map(|&(hash, place, _)| (part.slots[part.home(hash)] as usize, place));
        black_box(homes().fold(0, |sum, (nth, _)| sum ^ nth));
        let touch = |(nth, place): (usize, usize)| {
            let at = (nth * size + place).min(part.dots.len().wrapping_sub(1));
            part.dots.get(at).is_some_and(|&dot| (dot == 0) ^ part.values[at].is_nothing())
        };
        black_box(homes().fold(false, |sum, home| sum ^ touch(home)));

        let mut own_bytes = 0;
        for ((hash, place, value), set) in batch.additions.drain(..).zip(batch.dots.chunks_exact(size)) {
            let slot = part.slot_for(set, hash);
            if part.slots[slot] == EMPTY {
                part.slots[slot] = (part.dots.len() / size) as u32;
                part.dots.extend_from_slice(set);
                part.values.resize(part.dots.len(), T::default());
            }
            own_bytes += value.own_bytes();
            part.values[part.slots[slot] as usize * size + place].absorb(value);
        }
        batch.dots.clear();
        self.charge(part, part.dots.len() / size, own_bytes)
    }

    /// Counts the memory of a part that has room for `sets`, and fails if the layer would pass its limit.
    fn charge(&self, part: &mut LayerPart<T>, sets: usize, own_bytes: usize) -> Result<()> {
        let size = self.size;
        let more_sets = sets.saturating_sub(part.charged_sets);
        part.charged_sets += more_sets;
        let added = more_sets * self.set_bytes + own_bytes;
        if self.bytes.fetch_add(added, Relaxed) + added > self.max_bytes {
            return Err(outgrown(size));
        }
        Ok(())
    }

    pub fn close(self) -> Layer<T> {
        let parts =
            self.parts.into_iter().map(|part| part.into_inner().unwrap_or_else(PoisonError::into_inner));
        let parts = parts.map(|part| (part.dots, part.values)).collect_vec();
        let sets = parts.iter().map(|(dots, _)| dots.len()).sum::<usize>() / self.size;
        Layer { size: self.size, bytes: self.bytes.into_inner() as f64 - sets as f64 * SLOT_BYTES, parts }
    }
}

/// A layer that is complete.
pub struct Layer<T> {
    size: usize,
    pub bytes: f64,
    parts: Vec<(Vec<u16>, Vec<T>)>,
}

impl<T> Layer<T> {
    /// The same layer with big integers, which take up to five times the room of a `u64` and its features.
    pub fn widened<U>(self, widen: impl Fn(T) -> U) -> Layer<U> {
        let parts =
            self.parts.into_iter().map(|(dots, values)| (dots, values.into_iter().map(&widen).collect()));
        Layer { size: self.size, bytes: 5.0 * self.bytes, parts: parts.collect() }
    }

    /// The sets with their values, in portions for threads.
    pub fn chunks(&self, threads: usize) -> Vec<Zip<ChunksExact<'_, u16>, ChunksExact<'_, T>>> {
        let sets = self.parts.iter().map(|(dots, _)| dots.len()).sum::<usize>() / self.size;
        let length = self.size * (sets / (64 * threads)).clamp(1, SETS_PER_CHUNK);
        let chunks =
            self.parts.iter().flat_map(|(dots, values)| dots.chunks(length).zip(values.chunks(length)));
        chunks
            .map(|(dots, values)| dots.chunks_exact(self.size).zip(values.chunks_exact(self.size)))
            .collect()
    }
}

/// The error for a layer of sets of `size` dots that passes its memory.
pub fn outgrown(size: usize) -> Error {
    Error::Refused(format!(
        "the sets of {size} dots outgrew the memory limit; raise that, or lower the maximum length"
    ))
}
