//! The exact answer to a problem, and how it was obtained.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use num_bigint::BigUint;
use serde::Serialize;

use crate::display::log2;
use crate::problem::{By, Key, Question};

/// Exact counts by length. Two are equal if they agree in all that was asked for, however they
/// were obtained. They display as a line for each length, and one for the total.
///
/// ```
/// let counts = lockcount::count(&lockcount::Problem::builder("3x3".parse()?).max_length(5).build()?)?;
/// assert_eq!(counts.of_length(5), Some(&7152_u32.into()));
/// assert_eq!(counts.to_string(), "4 1624\n5 7152\ntotal 8776");
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Counts {
    /// The count of each length from 0, whatever the minimum is.
    pub(crate) from_zero: Vec<BigUint>,
    pub(crate) min_length: usize,
    pub(crate) distribution: Option<Distribution>,
    /// The counts from length 0 without constraints, if a share was asked for.
    pub(crate) baseline: Option<Vec<BigUint>>,
    /// How the first configuration obtained them, and then the double check if there was one.
    pub(crate) provenance: Vec<Provenance>,
}

/// How one count was computed. It serialises as its `seconds`, and the fields of its
/// [`EngineConfig`](crate::EngineConfig).
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    #[serde(flatten)]
    pub(super) details: serde_json::Value,
    pub(super) seconds: f64,
}

/// The patterns of a problem, divided [by](By) a dot or a feature. See [`Plan::by`](crate::Plan::by).
///
/// ```
/// use lockcount::{By, Options, Plan, Problem};
///
/// let phone = Problem::builder("3x3".parse()?).build()?;
/// let counts = Plan::by(&phone, By::Start, &Options::default())?.run(&())?;
/// assert_eq!(counts.distribution().unwrap().values().nth(4), Some((4, 64240_u32.into())));
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Distribution {
    pub(super) question: Question,
    /// For each of the engines' keys that some pattern has, its counts by length from 0.
    pub(crate) parts: BTreeMap<Key, Vec<BigUint>>,
    /// In a table by stroke, the sum of the unrounded strokes of all patterns, which gives their mean.
    pub(crate) stroke: f64,
}

impl Counts {
    /// Each length that was asked for, ascending, with its count.
    pub fn by_length(&self) -> impl Iterator<Item = (usize, &BigUint)> {
        self.from_zero.iter().enumerate().skip(self.min_length)
    }

    /// The count of one length, if that was asked for.
    pub fn of_length(&self, length: usize) -> Option<&BigUint> {
        if length >= self.min_length { self.from_zero.get(length) } else { None }
    }

    /// The count of each length from 0, whatever the minimum is.
    pub fn from_zero(&self) -> &[BigUint] {
        &self.from_zero
    }

    /// How they were computed, and then how the double check was, if there was one.
    pub fn provenance(&self) -> &[Provenance] {
        &self.provenance
    }

    /// The sum over the lengths that were asked for.
    pub fn total(&self) -> BigUint {
        self.by_length().map(|(_, count)| count).sum()
    }

    /// The counts of the same lengths without constraints, if [a share](crate::Question::with_share) was asked for.
    pub fn baseline(&self) -> Option<Self> {
        let from_zero = self.baseline.clone()?;
        Some(Self {
            from_zero,
            min_length: self.min_length,
            distribution: None,
            baseline: None,
            provenance: vec![],
        })
    }

    /// The total as a share of that of the [baseline](Counts::baseline), unless that is 0. Classes under fewer symmetries can
    /// outnumber the baseline's, and are then no share of those.
    pub fn share(&self) -> Option<f64> {
        let bits = log2(&self.total()) - log2(&self.baseline()?.total());
        (bits <= 0.0).then(|| bits.exp2())
    }

    /// The table that a [`Question`] or [`Plan::by`](crate::Plan::by) asked for.
    pub fn distribution(&self) -> Option<&Distribution> {
        self.distribution.as_ref()
    }

    /// The counts by length from 0, and the parts of the question's table if it has one.
    pub(crate) fn new(
        question: &Question,
        from_zero: Vec<BigUint>,
        mut parts: BTreeMap<Key, Vec<BigUint>>,
    ) -> Self {
        let problem = &question.problem;
        parts.retain(|_, row| row.iter().any(|count| *count != BigUint::ZERO));
        let distribution =
            question.is_table().then(|| Distribution { question: question.clone(), parts, stroke: 0.0 });
        Self { from_zero, min_length: problem.min_length(), distribution, baseline: None, provenance: vec![] }
    }

    /// Adds the sum of the unrounded strokes, which only a table by stroke uses.
    pub(crate) fn with_stroke(mut self, stroke: f64) -> Self {
        if let Some(table) = &mut self.distribution {
            table.stroke = stroke;
        }
        self
    }
}

impl PartialEq for Counts {
    fn eq(&self, other: &Self) -> bool {
        self.by_length().eq(other.by_length()) && self.distribution == other.distribution
    }
}

impl Eq for Counts {}

impl Display for Counts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (length, count) in self.by_length() {
            writeln!(f, "{length} {count}")?;
        }
        write!(f, "total {}", self.total())
    }
}

impl Distribution {
    /// What the patterns are divided by. In a two-way table it is the first axis that is not the length.
    pub fn by(&self) -> By {
        self.question.by()[0]
    }

    /// Each value, ascending, with its patterns of all the lengths that were asked for. A table by
    /// dot has the index of every dot, and any other has the values that some pattern takes.
    pub fn values(&self) -> impl Iterator<Item = (u64, BigUint)> {
        let dots = if self.by().is_feature() { 0 } else { self.question.problem.dots() as u64 };
        let mut totals: BTreeMap<u64, BigUint> = (0..dots).map(|dot| (dot, BigUint::ZERO)).collect();
        for ([value, _], _, count) in self.cells() {
            *totals.entry(self.question.bin_of(self.by(), value)).or_default() += count;
        }
        totals.into_iter()
    }

    /// For a two-way table: each pair of values that has patterns, ascending, in the order of the question's axes.
    /// In a one-way table the second value is 0.
    pub fn pairs(&self) -> impl Iterator<Item = ([u64; 2], BigUint)> {
        let mut totals = BTreeMap::<Key, BigUint>::new();
        for (key, length, count) in self.cells() {
            *totals.entry(self.question.binned(self.question.place(key, length))).or_default() += count;
        }
        totals.into_iter()
    }

    /// The counts by length from 0, for each value that has patterns. A key has a value for each axis but the length, and
    /// then zeros. It takes no notice of bins.
    pub fn rows(&self) -> &BTreeMap<[u64; 2], Vec<BigUint>> {
        &self.parts
    }

    /// The count of each key and each length that was asked for, unless it is zero.
    fn cells(&self) -> impl Iterator<Item = (Key, usize, &BigUint)> {
        let cells = self.parts.iter().flat_map(|(&key, row)| {
            self.question.problem.lengths().map(move |length| (key, length, &row[length]))
        });
        cells.filter(|(_, _, count)| **count != BigUint::ZERO)
    }

    /// The mean of the feature, which for a stroke is that of the real length. `None` for a table
    /// by dot, or one with no patterns.
    pub fn mean(&self) -> Option<f64> {
        let patterns = log2(&self.values().map(|(_, count)| count).sum());
        let sum = match self.by() {
            By::Stroke => self.stroke.log2(),
            _ => log2(&self.cells().map(|([value, _], _, count)| count * value).sum()),
        };
        (self.by().is_feature() && patterns.is_finite()).then(|| (sum - patterns).exp2())
    }
}

impl PartialEq for Distribution {
    fn eq(&self, other: &Self) -> bool {
        self.question.axes().eq(other.question.axes()) && self.pairs().eq(other.pairs())
    }
}

impl Eq for Distribution {}
