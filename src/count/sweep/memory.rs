//! How much memory a sweep takes. The planner and the runner both go by this.

use super::lanes::LANES;
use super::split::Split;
use super::word::Word;

/// The schedule's share of each buffer: its parcel, and its mailbox.
const BOOKKEEPING_BYTES: f64 = 96.0;

/// The bytes from one buffer to the next. The padding keeps them from all sharing cache sets.
pub fn buffer_stride(word: Word, inner_bits: usize) -> usize {
    let bytes = (LANES * word.bytes()) << inner_bits;
    if bytes >= 4096 { bytes + 128 } else { bytes }
}

/// The buffers beyond the dry run's peak that let `threads` threads work at once.
pub fn extra_buffers(peak_buffers: usize, outer_bits: usize, threads: usize) -> usize {
    (4 * outer_bits * (threads - 1)).min(peak_buffers / 4)
}

/// The bytes of a sweep's tables, given the peak of its dry run.
pub fn table_bytes(word: Word, split: &Split, peak_buffers: f64, threads: usize) -> f64 {
    let extra = extra_buffers(peak_buffers as usize, split.outer_bits(), threads);
    let rings = (LANES * word.summed_bytes()) << split.inner_bits();
    // Thread-local rows and stacks. The first few fit into what the process takes anyway.
    let more_threads = threads.saturating_sub(8) << 17;
    let per_buffer = buffer_stride(word, split.inner_bits()) as f64 + BOOKKEEPING_BYTES;
    (peak_buffers + extra as f64) * per_buffer + (threads * rings + more_threads) as f64
}
