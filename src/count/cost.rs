//! What a route may cost, and what it does.

/// The threads' own memory counts against a budget only above this, which is part of what the
/// process may take beside the tables.
const FREE_THREAD_BYTES: f64 = 3.0 * 1024.0 * 1024.0;
/// The pages of its stack that a thread touches, and its share of the allocator's caches.
const STACK_BYTES: f64 = 96.0 * 1024.0;

/// What a route must fit into.
#[derive(Clone, Debug)]
pub struct Budget {
    pub bytes: f64,
    /// No effort is spent on the exact memory of a sweep that takes longer than this.
    pub seconds: f64,
    pub threads: usize,
    /// How many of the threads can run at once.
    pub cores: usize,
    /// The most seconds for one shard.
    pub shard_seconds: f64,
    /// Whether even a short sweep carries a spare modulus.
    pub spare_modulus: bool,
}

/// What a route is expected to take.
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

impl Budget {
    /// The cost on as many threads as the memory has room for, and at least on one.
    pub fn on_most_threads(&self, cost: impl Fn(usize) -> Cost) -> Cost {
        let fewer =
            std::iter::successors(Some(self.threads), |&threads| (threads > 1).then(|| threads * 3 / 4));
        let (mut costs, on_all) = (fewer.map(&cost), cost(self.threads));
        // If even one thread does not fit, the cost is quoted for all, on which a larger machine would run it.
        if cost(1).bytes > self.bytes {
            on_all
        } else {
            costs.find(|cost| cost.bytes <= self.bytes).unwrap_or(on_all)
        }
    }
}
