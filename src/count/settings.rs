//! What an engine has settled about a count, as far as it decides what each shard computes.

use super::doubling::DoublingSettings;
use super::sweep::SweepSettings;
use super::walk::WalkSettings;

/// The same settings give the same shards on any machine, with any threads and memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Settings {
    Sweep(SweepSettings),
    Doubling(DoublingSettings),
    Walk(WalkSettings),
    /// The engine has nothing to settle, and the whole count is its one shard.
    Undivided,
}

impl Settings {
    /// Whether one engine does the same sums under both, so that one count would not check the other.
    pub fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sweep(one), Self::Sweep(other)) => {
                one.moduli.iter().any(|modulus| other.moduli.contains(modulus))
            }
            (Self::Doubling(one), Self::Doubling(other)) => one.head_length == other.head_length,
            _ => true,
        }
    }
}
