//! Shards: the parts of a count that share nothing, so that they can be run anywhere and kept.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Counts;
use crate::display::Bytes;
use crate::error::{Error, Result};
use crate::problem::{Key, Question};
use crate::progress::Progress;

/// The most shards of a count, and of a job.
pub const MAX_SHARDS: usize = 1_000_000;

/// What a shard gives: rows of whole numbers, whose meaning is the engine's.
pub type ShardResult = Vec<Vec<BigInt>>;

/// How one count is divided, and put together again.
pub trait Shards: Send + Sync {
    fn count(&self) -> usize;

    /// A shard's work, relative to the others.
    fn work(&self, _shard: usize) -> f64 {
        1.0
    }

    /// Whether `result`, which may come from a file, has the shape and the range of this shard's.
    fn could_give(&self, shard: usize, result: &ShardResult) -> bool;

    /// Audits the results of all shards, which come in order and [could be theirs](Shards::could_give), and gives the
    /// counts.
    fn merge(&self, results: &mut dyn Iterator<Item = ShardResult>) -> Result<Counts, Inconsistency>;

    /// About the memory that a merge takes, beyond that of the table.
    fn merge_bytes(&self) -> u64 {
        0
    }
}

/// Results that cannot all be right.
#[derive(Debug)]
pub struct Inconsistency {
    pub finding: String,
    /// The shards that may be at fault, ascending.
    pub suspects: Vec<usize>,
}

impl Inconsistency {
    /// A finding for which any of the `shards` may be at fault.
    pub fn among(shards: &dyn Shards, finding: impl ToString) -> Self {
        Self { finding: finding.to_string(), suspects: (0..shards.count()).collect() }
    }
}

/// For shards that were never stored.
impl From<Inconsistency> for Error {
    fn from(Inconsistency { finding, .. }: Inconsistency) -> Self {
        Self::CheckFailed(format!("{finding}, which points to faulty memory; run the count again"))
    }
}

/// Shards for one process to run, and where their results go.
#[derive(Clone, Copy)]
pub struct Worklist<'a> {
    /// They ascend.
    pub shards: &'a [usize],
    /// An engine fails rather than take more.
    pub max_bytes: f64,
    pub progress: &'a dyn Progress,
    /// Whether another process has finished a shard meanwhile.
    pub is_finished: &'a (dyn Fn(usize) -> bool + Sync),
    pub keep: &'a (dyn Fn(usize, ShardResult) -> Result<()> + Sync),
}

/// The error for a shard that needs more memory than there is.
pub fn too_large(needed_bytes: f64, allowed_bytes: f64) -> Error {
    let [needed, allowed] = [needed_bytes, allowed_bytes].map(Bytes);
    Error::Refused(format!(
        "a shard needs {needed}, but only {allowed} may be used here; raise that limit, run it on a larger machine, or start anew in another folder"
    ))
}

/// A row for each part of a table: its key, and then its counts by length.
pub fn rows_of(parts: BTreeMap<Key, Vec<BigUint>>) -> impl Iterator<Item = Vec<BigInt>> {
    let row = |(key, counts): (Key, Vec<BigUint>)| {
        key.into_iter().map(BigInt::from).chain(counts.into_iter().map(BigInt::from)).collect()
    };
    parts.into_iter().map(row)
}

/// The reverse of [`rows_of`]. `None` unless each row has a key of the question's table, and so many `lengths`.
pub fn parts_of(
    rows: &[Vec<BigInt>],
    question: &Question,
    lengths: usize,
) -> Option<BTreeMap<Key, Vec<BigUint>>> {
    let largest = question.key(|by| *question.problem.possible_values(by).end());
    let part = |row: &Vec<BigInt>| {
        let ([first, second], counts) = row.split_first_chunk()?;
        let key = [first.to_u64()?, second.to_u64()?];
        let is_possible = key[0] <= largest[0] && key[1] <= largest[1] && counts.len() == lengths;
        is_possible.then_some((key, counts.iter().map(BigInt::to_biguint).collect::<Option<_>>()?))
    };
    rows.iter().map(part).collect()
}

/// The one shard of a count that is not divided. Its result has the sum of the strokes as the bits of an `f64`, then the
/// counts by length, and then the parts of the table.
pub struct Undivided(pub Question);

impl Undivided {
    pub fn result_of(counts: Counts) -> ShardResult {
        let (stroke, parts) =
            counts.distribution.map(|table| (table.stroke, table.parts)).unwrap_or_default();
        let by_length = counts.from_zero.into_iter().map(BigInt::from).collect();
        [vec![stroke.to_bits().into()], by_length].into_iter().chain(rows_of(parts)).collect()
    }

    fn counts_of(&self, result: &ShardResult) -> Option<Counts> {
        let ([stroke, by_length], rows) = result.split_first_chunk()?;
        let lengths = self.0.problem.max_length() + 1;
        let from_zero: Vec<BigUint> = by_length.iter().map(BigInt::to_biguint).collect::<Option<_>>()?;
        let parts = parts_of(rows, &self.0, lengths).filter(|_| from_zero.len() == lengths)?;
        Some(Counts::new(&self.0, from_zero, parts).with_stroke(f64::from_bits(stroke.first()?.to_u64()?)))
    }
}

impl Shards for Undivided {
    fn count(&self) -> usize {
        1
    }

    fn could_give(&self, _: usize, result: &ShardResult) -> bool {
        self.counts_of(result).is_some()
    }

    fn merge(&self, results: &mut dyn Iterator<Item = ShardResult>) -> Result<Counts, Inconsistency> {
        let counts = results.next().and_then(|result| self.counts_of(&result));
        counts.ok_or_else(|| Inconsistency::among(self, "the shard holds no counts"))
    }
}
