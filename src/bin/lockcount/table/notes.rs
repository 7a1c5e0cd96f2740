//! The sentences and the columns that go with our counts and claim none. `verify` knows them by this list.

use lockcount::internal::named;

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

named! {
    /// Each `#` stands for a number, or for several with slashes between them.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Note {
        ByStart = "Patterns by the dot that they start on:",
        ByEnd = "Patterns by the dot that they end on:",
        TheirShares = "Their shares:",
        AllRecorded = "The counts are from lockcount's records, and were not recomputed.",
        SomeRecorded = "Some counts are from lockcount's records, and were not recomputed.",
        AllFromFolder = "The counts are from a folder of records, and were not recomputed.",
        SomeFromFolder = "Some counts are from a folder of records, and were not recomputed.",
        Mean = "The mean is #.",
        MeanStroke = "The mean is #, of the real length.",
        EstimatedMean = "The mean is about #.",
        EstimatedMeanStroke = "The mean is about #, of the real length.",
        OneSymmetry = "The classes are under 1 symmetry.",
        Symmetries = "The classes are under # symmetries.",
        SymmetriesByGrid = "The classes are under # symmetries, grid by grid.",
        PatternsLeft = "What is left is a share of the patterns without constraints, at the same lengths.",
        ClassesLeft = "What is left is a share of the classes without constraints, at the same lengths.",
        TooFewDots = "A grid with fewer dots than the minimum length has 0 patterns.",
        BeyondTime = "An unknown count is beyond the time limit.",
        BeyondMemory = "An unknown count is beyond the memory.",
        Marked = "An estimate marked † is not reliable, and the count may be far higher.",
        RoundedToOne = "Longer counts are exact, and are rounded here to 1 digit.",
        Rounded = "Longer counts are exact, and are rounded here to # digits.",
        Reliable = "Estimated from # samples with seed #. The total's 95% interval is reliable.",
        Unreliable = "Estimated from # samples with seed #. The total's 95% interval is not reliable; take more samples.",
        AllReliable = "Counts marked ≈ are estimates, with seed #. The 95% intervals of the totals are at most ±#%.",
        NotAllReliable = "Counts marked ≈ are estimates, with seed #. Their 95% intervals are not all reliable.",
        UnreachedLengths = "No sample reached the unknown lengths, and the total leaves them out.",
        UnreachedValues = "No sample reached any other value, and it may still have patterns.",
    }
}

impl Note {
    /// The sentence, with a number for each `#` that it has.
    pub fn with(self, numbers: impl IntoIterator<Item = impl ToString>) -> String {
        numbers.into_iter().fold(self.to_string(), |text, number| text.replacen('#', &number.to_string(), 1))
    }

    /// The note that a line is, in any letter case.
    pub fn parse(line: &str) -> Option<Self> {
        let after_number = |text: &str| {
            let number =
                text.split(|symbol: char| !symbol.is_ascii_digit() && !"./".contains(symbol)).next()?;
            Some(number.trim_end_matches('.').len()).filter(|&length| length > 0)
        };
        let line = line.to_lowercase();
        Self::ALL.into_iter().find(|note| {
            let pattern = note.name().to_lowercase();
            let mut pieces = pattern.split('#');
            let rest = pieces.next().and_then(|first| line.strip_prefix(first));
            pieces.fold(rest, |rest, piece| rest?[after_number(rest?)?..].strip_prefix(piece)) == Some("")
        })
    }
}
