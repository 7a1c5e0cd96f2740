//! What a kernel is given: a block, the buffers that it reads, and those that it fills.
//!
//! A buffer has, for each inner set in counting order, a value in each of the 16 lanes.

use super::wiring::Reordering;

/// The subsets of the four corners.
pub const LANES: usize = 16;

pub struct Buffer<'a> {
    pub values: &'a mut [u8],
    /// In an exact pass, the upper limbs of the few sets that need them. See `tuned/large.rs`.
    pub upper: Vec<u8>,
}

/// The values g(S, `source`) of a block, as another block wrote them.
pub struct Input<'a> {
    pub source: usize,
    pub values: &'a [u8],
    pub upper: &'a [u8],
    /// `None` if they were written in the order in which they are read.
    pub reordering: Option<&'a Reordering>,
}

/// Where the values g(S + `target`, `target`) of a block go.
pub struct Output<'a> {
    pub target: usize,
    pub values: &'a mut [u8],
    pub upper: &'a mut Vec<u8>,
}

/// One thread's state, to compute blocks.
pub trait Kernel {
    /// Fills the outputs, and adds the block's patterns to `ended`: for each of the wiring's `ends`,
    /// by length, numbers that are congruent to their counts.
    fn run(&mut self, block: u64, inputs: &[Input], outputs: &mut [Output], ended: &mut [Vec<u128>]);
}
