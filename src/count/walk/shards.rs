//! The shards of a walk. Each has the patterns whose first dots have some hashes, and some of the batches.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::batches;
use crate::count::rows::Rows;
use crate::count::shards::{parts_of, rows_of};
use crate::count::{Counts, Inconsistency, MAX_SHARDS, ShardResult, Shards};
use crate::error::{Result, invalid};
use crate::problem::{FeatureCalculator, FeatureTracker, Search};

/// All that decides, besides the search, what each shard of a walk computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WalkSettings {
    /// The dots in a head, if the longer patterns are walked in batches.
    pub head_length: Option<usize>,
    /// This many of a pattern's dots decide its shard, or all of them if it has fewer.
    pub deciding_dots: usize,
    pub shards: usize,
}

impl WalkSettings {
    /// The shard of the patterns that these dots of the layout decide. `docs/formats.md` states this function.
    pub fn shard_of(self, dots: &[usize]) -> usize {
        let mix =
            |hash: u64, &dot: &usize| (hash.rotate_left(32) ^ dot as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((u128::from(dots.iter().fold(1, mix)) * self.shards as u128) >> 64) as usize
    }
}

pub struct WalkShards {
    search: Search,
    count: usize,
}

impl WalkShards {
    /// Fails if the settings do not suit the search.
    pub fn new(search: Search, settings: WalkSettings) -> Result<Self> {
        let WalkSettings { head_length, deciding_dots, shards } = settings;
        if head_length.is_some_and(|head| !batches::head_lengths(&search).contains(&head))
            || deciding_dots < 2
            || !(1..=MAX_SHARDS).contains(&shards)
        {
            invalid!("the head or the shards do not suit the question");
        }
        Ok(Self { search, count: shards })
    }

    /// A row with the `sum` of the leading feature, and then one for each key.
    pub fn result(search: &Search, sum: u128, mut rows: Rows) -> ShardResult {
        for row in rows.0.values_mut() {
            row.resize(search.max_length + 1, BigUint::ZERO);
        }
        [vec![BigInt::from(sum)]].into_iter().chain(rows_of(rows.0)).collect()
    }

    /// The reverse of [`WalkShards::result`].
    fn read(&self, result: &ShardResult) -> Option<(u128, Rows)> {
        let (sum, rows) = result.split_first()?;
        let parts = parts_of(rows, &self.search.question, self.search.max_length + 1)?;
        Some((sum.first()?.to_u128()?, Rows(parts)))
    }
}

impl Shards for WalkShards {
    fn count(&self) -> usize {
        self.count
    }

    fn could_give(&self, _: usize, result: &ShardResult) -> bool {
        self.read(result).is_some()
    }

    fn merge(&self, results: &mut dyn Iterator<Item = ShardResult>) -> Result<Counts, Inconsistency> {
        let search = &self.search;
        let tracker = FeatureTracker::new(&search.question, FeatureCalculator::by_definition);
        let mut sum =
            tracker.leading(&tracker.sums(search.prefix())) * u128::from(search.prefix_is_asked_for());
        let mut rows = Rows::default();
        for (more, Rows(parts)) in results.filter_map(|result| self.read(&result)) {
            sum = sum.saturating_add(more);
            for (key, row) in parts {
                rows.add_row(key, row);
            }
        }
        let counts = Counts::from_rows(search, rows).map_err(|cause| Inconsistency::among(self, cause))?;
        Ok(counts.with_stroke(tracker.real(sum)))
    }
}
