//! What a configuration may cost, and what it does.

use std::iter;

/// The threads may take this much memory of their own outside the resources. It is part of what the
/// process is allowed beside the engine's tables.
const FREE_THREAD_BYTES: f64 = 3.0 * 1024.0 * 1024.0;
/// The pages of its stack that a thread touches, and its share of the allocator's caches.
const STACK_BYTES: f64 = 96.0 * 1024.0;

/// A quick job still has a few shards, and gains one for each second of one core. With this many, those that are under way
/// when it is killed are less than a tenth of it.
const MIN_SHARDS: f64 = 4.0;
const ENOUGH_SHARDS: f64 = 24.0;
/// A long job is divided further, so that a kill loses only some minutes.
const MAX_SHARD_SECONDS: f64 = 240.0;
/// Shards are not quite equal, and division adds work, so the average one gets only this share of a task's time.
const EVEN_SHARE: f64 = 0.6;

/// What a configuration must fit into.
#[derive(Clone, Debug)]
pub struct Resources {
    pub bytes: f64,
    /// The time limit.
    pub seconds: f64,
    pub threads: usize,
    /// How many of the threads can run at once.
    pub cores: usize,
    /// Whether the count is kept in a folder, and so should be divided into shards.
    pub is_job: bool,
    /// The most seconds for one shard, in a process that runs no other.
    pub shard_seconds: f64,
    /// Below this many seconds, a count takes the extra work that would show a wrong result in a shard.
    pub checked_seconds: f64,
    /// The share of its usual effort that the planner spends on size estimates and dry runs.
    pub effort_share: f64,
}

/// What a configuration is expected to take.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The engine's tables at their peak.
    pub bytes: f64,
    pub seconds: f64,
    pub threads: usize,
    pub shards: f64,
    /// The longest shard, in a process that runs no other.
    pub shard_seconds: f64,
    /// The work that each process does once before its shards. Both other times include it.
    pub setup_seconds: f64,
}

impl Cost {
    /// The cost of a count that is one shard.
    pub fn undivided(bytes: f64, seconds: f64, threads: usize) -> Self {
        Self { bytes, seconds, threads, shards: 1.0, shard_seconds: seconds, setup_seconds: 0.0 }
    }

    /// What is still to be spent while this share of the shards' work is left.
    pub fn remaining(self, share: f64) -> Self {
        if share == 0.0 {
            return Self { bytes: 0.0, seconds: 0.0, ..self };
        }
        Self { seconds: self.setup_seconds + share * (self.seconds - self.setup_seconds), ..self }
    }

    /// The same on a processor that takes `factor` times as long.
    pub fn slowed(self, factor: f64) -> Self {
        Self {
            seconds: factor * self.seconds,
            shard_seconds: factor * self.shard_seconds,
            setup_seconds: factor * self.setup_seconds,
            ..self
        }
    }
}

/// What `threads` threads add to the tables, if each has `scratch` bytes of its own.
pub fn thread_bytes(threads: usize, scratch: f64) -> f64 {
    (threads as f64 * (scratch + STACK_BYTES) - FREE_THREAD_BYTES).max(0.0)
}

impl Resources {
    /// Whether only the time of the whole could stand in the way.
    pub fn has_room_for(&self, cost: Cost) -> bool {
        cost.bytes <= self.bytes && cost.shard_seconds <= self.shard_seconds
    }

    /// Orders costs: first those that fit in memory, and then the others, by their memory. Among equals, those whose
    /// shards are short enough come first, and then the quickest.
    pub fn compare(&self, one: Cost, other: Cost) -> std::cmp::Ordering {
        let is_too_long = |cost: Cost| cost.shard_seconds > self.shard_seconds;
        one.bytes
            .max(self.bytes)
            .total_cmp(&other.bytes.max(self.bytes))
            .then(is_too_long(one).cmp(&is_too_long(other)))
            .then(one.seconds.total_cmp(&other.seconds))
    }

    /// Into how many equal shards to divide the `seconds` that an undivided count spends after its setup.
    pub fn shards_for(&self, seconds: f64, setup_seconds: f64) -> f64 {
        if !self.is_job {
            return 1.0;
        }
        let in_a_task = (self.shard_seconds - setup_seconds).max(0.1 * self.shard_seconds);
        let longest = (EVEN_SHARE * in_a_task).min(MAX_SHARD_SECONDS);
        let core_seconds = seconds * self.threads.min(self.cores) as f64;
        core_seconds.clamp(MIN_SHARDS, ENOUGH_SHARDS).max(seconds / longest).ceil()
    }

    /// The cost on as many threads as the memory has room for, and at least on one.
    pub fn on_most_threads(&self, cost: impl Fn(usize) -> Cost) -> Cost {
        let on_all = cost(self.threads);
        // If even one thread does not fit, the cost is given for all, on which a larger machine would run it.
        if cost(1).bytes > self.bytes {
            return on_all;
        }
        let fewer = iter::successors(Some(self.threads), |&threads| (threads > 1).then(|| threads * 3 / 4));
        fewer.map(&cost).find(|cost| cost.bytes <= self.bytes).unwrap_or(on_all)
    }
}
