//! The sentences and the columns that go with our counts and claim none. `verify` knows them by this list.

use strum::{Display, VariantArray};

/// Columns and JSON keys that never hold a large whole number.
pub const FRACTION_COLUMNS: [&str; 12] = [
    "bits",
    "share",
    "shares",
    "running share",
    "running shares",
    "share left",
    "bits lost",
    "95% interval",
    "reliable",
    "mean",
    "recorded",
    "whole recorded",
];
/// Those that may.
pub const SAMPLING_COLUMNS: [&str; 6] = ["estimate", "low", "high", "seed", "samples", "symmetries"];

/// Each `#` stands for a number, or for several with slashes between them.
#[derive(Clone, Copy, PartialEq, Eq, Display, VariantArray)]
pub enum Note {
    #[strum(to_string = "Patterns by the dot that they start on:")]
    ByStart,
    #[strum(to_string = "Patterns by the dot that they end on:")]
    ByEnd,
    #[strum(to_string = "Their shares:")]
    TheirShares,
    #[strum(to_string = "The counts are from lockcount's records, and were not recomputed.")]
    AllRecorded,
    #[strum(to_string = "Some counts are from lockcount's records, and were not recomputed.")]
    SomeRecorded,
    #[strum(to_string = "The counts are from a folder of records, and were not recomputed.")]
    AllFromFolder,
    #[strum(to_string = "Some counts are from a folder of records, and were not recomputed.")]
    SomeFromFolder,
    #[strum(to_string = "The mean is #.")]
    Mean,
    #[strum(to_string = "The mean is #, of the real length.")]
    MeanStroke,
    #[strum(to_string = "The mean is about #.")]
    EstimatedMean,
    #[strum(to_string = "The mean is about #, of the real length.")]
    EstimatedMeanStroke,
    #[strum(to_string = "The classes are under 1 symmetry.")]
    OneSymmetry,
    #[strum(to_string = "The classes are under # symmetries.")]
    Symmetries,
    #[strum(to_string = "The classes are under # symmetries, grid by grid.")]
    SymmetriesByGrid,
    #[strum(to_string = "What is left is a share of the patterns without constraints, at the same lengths.")]
    PatternsLeft,
    #[strum(to_string = "What is left is a share of the classes without constraints, at the same lengths.")]
    ClassesLeft,
    #[strum(to_string = "A grid with fewer dots than the minimum length has 0 patterns.")]
    TooFewDots,
    #[strum(to_string = "An unknown count is beyond the time limit.")]
    BeyondTime,
    #[strum(to_string = "An unknown count is beyond the memory.")]
    BeyondMemory,
    #[strum(to_string = "An estimate marked † is not reliable, and the count may be far higher.")]
    Marked,
    #[strum(to_string = "Longer counts are exact, and are rounded here to 1 digit.")]
    RoundedToOne,
    #[strum(to_string = "Longer counts are exact, and are rounded here to # digits.")]
    Rounded,
    #[strum(to_string = "Estimated from # samples with seed #. The total's 95% interval is reliable.")]
    Reliable,
    #[strum(
        to_string = "Estimated from # samples with seed #. The total's 95% interval is not reliable; take more samples."
    )]
    Unreliable,
    #[strum(
        to_string = "Counts marked ≈ are estimates, with seed #. The 95% intervals of the totals are at most ±#%."
    )]
    AllReliable,
    #[strum(
        to_string = "Counts marked ≈ are estimates, with seed #. Their 95% intervals are not all reliable."
    )]
    NotAllReliable,
    #[strum(to_string = "No sample reached the unknown lengths, and the total leaves them out.")]
    UnreachedLengths,
    #[strum(to_string = "No sample reached any other value, and it may still have patterns.")]
    UnreachedValues,
}

impl Note {
    /// The sentence, with a number for each `#` that it has.
    pub fn with(self, numbers: impl IntoIterator<Item = impl ToString>) -> String {
        numbers.into_iter().fold(self.to_string(), |text, number| text.replacen('#', &number.to_string(), 1))
    }
}
