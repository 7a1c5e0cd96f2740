//! How much memory a sweep takes. The planner and the runner both go by this.

use num_integer::binomial;

use super::buffers::LANES;
use super::split::{CORNERS, Split};
use super::word::Word;
use crate::count::cost::thread_bytes;

/// The schedule's share of each buffer: its parcel, and its mailbox.
const BOOKKEEPING_BYTES: f64 = 96.0;
/// What the table of mailboxes may add to that while it grows. Only the choice of a set of settings allows for
/// it, since stored jobs were sized without it and must not be refused.
pub const MAILBOX_SLACK_BYTES: f64 = 144.0;
/// A kernel's tables and rows, but for its queues and tallies.
const KERNEL_BYTES: f64 = 64.0 * 1024.0;
/// Upper limbs come in many sizes, and the allocator keeps some of what is freed.
const UPPER_SLACK: f64 = 1.5;

/// The most dots whose orders a u64 can count.
pub const ONE_LIMB_DOTS: usize = 20;
/// An exact pass has this many tile dots. With more, a greater share of its tiles would need two limbs.
pub const EXACT_TILE_DOTS: usize = 2;
/// The fewest inner and outer dots of a set whose values may not fit a u64.
pub const UPPER_FROM_DOTS: usize = ONE_LIMB_DOTS + 2 - CORNERS;
const _: () = {
    let mut orders = 1_u128;
    let mut dots = 1;
    while dots <= ONE_LIMB_DOTS {
        (orders, dots) = (orders * dots as u128, dots + 1);
    }
    assert!(orders <= u64::MAX as u128 && orders * dots as u128 > u64::MAX as u128);
};

/// What is alive at the peak of a shard, if its blocks run in ascending order.
#[derive(Clone, Copy, Default)]
pub struct Peak {
    pub buffers: f64,
    /// The sets in them that have upper limbs, if the pass is exact.
    pub upper_sets: f64,
}

/// How many inner sets have upper limbs, in a buffer for a block of `outer_dots` dots.
pub fn upper_sets(inner_bits: usize, outer_dots: usize) -> usize {
    (UPPER_FROM_DOTS.saturating_sub(outer_dots)..=inner_bits).map(|dots| binomial(inner_bits, dots)).sum()
}

/// The bytes from one buffer to the next. The padding keeps them from all sharing cache sets.
pub fn buffer_stride(word: Word, inner_bits: usize) -> usize {
    let bytes = (LANES * word.bytes()) << inner_bits;
    if bytes >= 16384 {
        bytes + 576
    } else if bytes >= 4096 {
        bytes + 128
    } else {
        bytes
    }
}

/// The buffers beyond the dry run's peak that let `threads` threads work at once.
pub fn extra_buffers(peak_buffers: usize, outer_bits: usize, threads: usize) -> usize {
    (4 * outer_bits * (threads - 1)).min(peak_buffers / 4)
}

/// The bytes of a sweep's tables.
pub fn table_bytes(word: Word, split: &Split, peak: Peak, threads: usize) -> f64 {
    let extra = extra_buffers(peak.buffers as usize, split.outer_bits(), threads) as f64;
    let stride = buffer_stride(word, split.inner_bits(word)) as f64;
    let (limbs, upper) = match word {
        Word::Exact => (
            2.0,
            UPPER_SLACK * peak.upper_sets * (LANES * 8) as f64 * (1.0 + 2.0 * extra / peak.buffers.max(1.0)),
        ),
        _ => (1.0, 0.0),
    };
    (peak.buffers + extra) * (stride + BOOKKEEPING_BYTES)
        + upper
        + thread_bytes(threads, limbs * (stride + KERNEL_BYTES))
}
