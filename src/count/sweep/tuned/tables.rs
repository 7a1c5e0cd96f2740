//! The tables and masks that all tiles of a pass share.

use std::array;

use super::rows::RowBuffer;
use crate::count::sweep::bits::{set_of, size, span};
use crate::count::sweep::split::CORNERS;
use crate::count::sweep::wiring::{FIRST_CORNER, Wiring};

pub const MAX_TILE_DOTS: usize = 4;
pub const MAX_SETS: usize = 1 << MAX_TILE_DOTS;
/// A row is summed in parts that fit the registers. A row of two limbs has this many with the narrowest.
pub const MAX_PARTS: usize = 8;
/// If a smaller share of the steps is legal, a target has fewer legal sources than blocked ones.
const SPARSE_SHARE: f64 = 0.45;
/// A bit for each number of corners that a lane can have.
const CORNER_COUNTS: u64 = span(0, CORNERS + 1);

/// For each set of a tile: all ones if a step is legal in it, and else zero.
pub type StepMask = [u32; MAX_SETS];

/// What the tile dots block. It is the same in every tile.
pub struct Tables<const ROW: usize> {
    /// For each part of a row and each target, the sources that a tile dot hides in all its sets,
    /// and those that one hides in some.
    pub hidden: [[(u64, u64); 64]; MAX_PARTS],
    /// Whether so few steps are legal that to add those is quicker than to subtract the others.
    pub is_sparse: bool,
    /// For each target and source, the tile dots between them.
    pub blockers: [[u8; 64]; 64],
    /// The mask of a step, indexed by its blockers among the tile dots. The last mask is shut in every set.
    pub step_masks: [StepMask; MAX_SETS + 1],
    /// A mask for each set of blockers among the tile dots: all ones in the sets that lack one of those
    /// blockers. The mask for no blockers is all zero, and also serves as the empty sum.
    pub lacking: RowBuffer<ROW>,
    /// For each set, bit 4a + b says that no tile dot stands between the corners a and b.
    pub links: [u64; MAX_SETS],
    /// The row of the origin. Its only pattern is the empty one, in the first lane of the first set.
    pub origin: RowBuffer<ROW>,
    /// For each dot, bit n says that it may not follow n dots.
    barred_after: [u64; 64],
    /// The union of those.
    pub any_barred_after: u64,
    /// Each row begins with a mask for one set. Bit c of the row's index clears the lanes that have c corners.
    lane_masks: RowBuffer<ROW>,
}

/// Those of the `steady` dots that all sets lack in the part of a row that begins with `first_set`.
#[inline(always)]
pub fn lacked(steady: u64, first_set: usize) -> u64 {
    steady & !(first_set as u64)
}

impl<const ROW: usize> Tables<ROW> {
    /// The tables for `dots` tile dots, of which some are [`steady`](super::tile::Tile::STEADY), and for rows of so many `parts`
    /// and words of so many bytes. These are plain arguments, so that this is not compiled again for every kernel.
    pub fn new(wiring: &Wiring, dots: usize, steady: u64, parts: usize, word_bytes: usize) -> Box<Self> {
        assert!(dots <= wiring.inner_bits, "a block holds whole tiles");
        let sets = 1 << dots;
        let set_bytes = ROW >> dots;
        let between = |target: usize, source: usize| {
            set_of((0..dots).filter(|&dot| wiring.hides[dot][target] >> source & 1 == 1)) as usize
        };
        let are_linked = |set: usize, link: usize| {
            between(FIRST_CORNER + link / CORNERS, FIRST_CORNER + link % CORNERS) & !set == 0
        };
        let hidden_in = |part: usize| {
            let first_set = part * sets / parts;
            let in_all = wiring.hide([0; 64], lacked(steady, first_set));
            let in_some = wiring.hide([0; 64], span(0, dots) & !steady);
            array::from_fn(|target| (in_all[target], in_some[target] & !in_all[target]))
        };
        let barred_after = array::from_fn(|dot| {
            set_of((0..64).filter(|&position| wiring.allowed[position] >> dot & 1 == 0))
        });
        let mut tables = Box::new(Self {
            hidden: array::from_fn(hidden_in),
            is_sparse: wiring.legal_share() < SPARSE_SHARE,
            blockers: array::from_fn(|target| array::from_fn(|source| between(target, source) as u8)),
            step_masks: array::from_fn(|blockers| {
                array::from_fn(|set| if blockers & !set == 0 { u32::MAX } else { 0 })
            }),
            lacking: RowBuffer::new(sets),
            links: array::from_fn(|set| set_of((0..CORNERS * CORNERS).filter(|&link| are_linked(set, link)))),
            origin: RowBuffer::new(1),
            barred_after,
            any_barred_after: barred_after.iter().fold(0, |any, barred| any | barred),
            lane_masks: RowBuffer::new(CORNER_COUNTS as usize + 1),
        });
        for (barred, row) in tables.lane_masks.get_mut().iter_mut().enumerate() {
            for (lane, word) in (0..1 << CORNERS).cycle().zip(row.chunks_mut(word_bytes)) {
                word.fill(if barred >> size(lane) & 1 == 1 { 0 } else { u8::MAX });
            }
        }
        for (blockers, row) in tables.lacking.get_mut().iter_mut().enumerate() {
            for (_, set) in row.chunks_mut(set_bytes).enumerate().filter(|(set, _)| blockers & !set != 0) {
                set.fill(u8::MAX);
            }
        }
        tables.origin.get_mut()[0][if cfg!(target_endian = "big") { word_bytes - 1 } else { 0 }] = 1;
        tables
    }

    /// The mask of the lanes in which `target` may follow a set with so many `dots` besides its corners.
    #[inline(always)]
    pub fn lane_mask(&self, target: usize, dots: usize) -> &[u8; ROW] {
        &self.lane_masks.get()[(self.barred_after[target % 64] >> dots & CORNER_COUNTS) as usize]
    }
}
