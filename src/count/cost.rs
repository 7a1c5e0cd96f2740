//! What a configuration may cost, and what it does.

/// The threads may take this much memory of their own outside the resources. It is part of what the
/// process is allowed beside the engine's tables.
const FREE_THREAD_BYTES: f64 = 3.0 * 1024.0 * 1024.0;
/// The pages of its stack that a thread touches, and its share of the allocator's caches.
const STACK_BYTES: f64 = 96.0 * 1024.0;

/// What a configuration must fit into.
#[derive(Clone, Debug)]
pub struct Resources {
    pub bytes: f64,
    /// The time limit.
    pub seconds: f64,
    pub threads: usize,
    /// How many of the threads can run at once.
    pub cores: usize,
    /// The most seconds for one shard.
    pub shard_seconds: f64,
    /// Whether even a short sweep carries a check modulus.
    pub check_modulus: bool,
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
}

/// What `threads` threads add to the tables, if each has `scratch` bytes of its own.
pub fn thread_bytes(threads: usize, scratch: f64) -> f64 {
    (threads as f64 * (scratch + STACK_BYTES) - FREE_THREAD_BYTES).max(0.0)
}

impl Resources {
    pub fn allows(&self, cost: Cost) -> bool {
        cost.bytes <= self.bytes && cost.seconds <= self.seconds
    }

    /// Orders costs: first those that fit in memory, by their time, and then the others, by their memory.
    pub fn compare(&self, one: Cost, other: Cost) -> std::cmp::Ordering {
        one.bytes
            .max(self.bytes)
            .total_cmp(&other.bytes.max(self.bytes))
            .then(one.seconds.total_cmp(&other.seconds))
    }

    /// The cost on as many threads as the memory has room for, and at least on one.
    pub fn on_most_threads(&self, cost: impl Fn(usize) -> Cost) -> Cost {
        let on_all = cost(self.threads);
        // If even one thread does not fit, the cost is given for all, on which a larger machine would run it.
        if cost(1).bytes > self.bytes {
            return on_all;
        }
        let fewer =
            std::iter::successors(Some(self.threads), |&threads| (threads > 1).then(|| threads * 3 / 4));
        fewer.map(&cost).find(|cost| cost.bytes <= self.bytes).unwrap_or(on_all)
    }
}
