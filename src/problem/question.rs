//! What is asked of a count or an estimate: a problem, and what its patterns are told apart by.

use std::array;
use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{By, Problem};
use crate::error::{Result, invalid};

/// A place in a table: a value for each of its axes, and 0 where it has fewer. A dot is given by its index.
pub type Key = [u64; 2];

/// A problem, and how its patterns are to be counted: in a table along one or two axes, as classes, or with their share.
///
/// ```
/// use lockcount::{By, Options, Plan, Problem, Question};
///
/// let problem = Problem::builder("3x3".parse()?).start([0]).build()?;
/// let question = Question::new(&problem, &[By::Length, By::Turns])?.with_share();
/// let counts = Plan::of(&question, &Options::default())?.run(&())?;
/// assert_eq!(counts.distribution().unwrap().pairs().next(), Some(([4, 1], 16_u8.into())));
/// assert_eq!(counts.baseline().unwrap().total().to_string(), "389112");
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Question {
    pub(crate) problem: Problem,
    pub(crate) axis: By,
    /// What tells the columns of a two-way table apart.
    pub(crate) second: Option<By>,
    /// How many values of the first feature share a row, which is named by the least of them.
    pub(crate) bin: u64,
    pub(crate) has_share: bool,
}

impl Question {
    /// A table along one axis, or two different ones. With none, it is by length.
    pub fn new(problem: &Problem, axes: &[By]) -> Result<Self> {
        match *axes {
            [] => Ok(problem.by(By::Length)),
            [axis] => Ok(problem.by(axis)),
            [axis, second] if axis != second => Ok(Self { second: Some(second), ..problem.by(axis) }),
            _ => invalid!(
                "a table cannot be by {}; give one axis, or two different ones",
                axes.iter().join(",")
            ),
        }
    }

    /// Counts patterns as one if a reflection or an axis swap that keeps every constraint takes one to the other.
    pub fn up_to_symmetry(self) -> Self {
        self.about(self.problem.up_to_symmetry(true))
    }

    /// Also counts the same lengths without constraints, for [`Counts::baseline`](crate::Counts::baseline).
    pub fn with_share(self) -> Self {
        Self { has_share: true, ..self }
    }
}

impl Problem {
    /// The question that asks for this problem's patterns along `axis`.
    pub fn by(&self, axis: By) -> Question {
        Question { problem: self.clone(), axis, second: None, bin: 1, has_share: false }
    }
}

impl Question {
    /// The problem whose patterns it is about.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The first axis of its table.
    pub fn axis(&self) -> By {
        self.axis
    }

    /// What tells the columns of a two-way table apart.
    pub fn second_axis(&self) -> Option<By> {
        self.second
    }

    /// Whether it has an axis other than the length, and so gives a [`Distribution`](crate::Distribution).
    pub fn is_table(&self) -> bool {
        self.axes().any(|axis| axis != By::Length)
    }

    /// Whether it [asks for a share](Question::with_share).
    pub fn has_share(&self) -> bool {
        self.has_share
    }

    /// Asks for a share, or no longer does.
    pub fn with_share_if(self, has_share: bool) -> Self {
        Self { has_share, ..self }
    }

    /// Gathers the values of its first feature in bins of this width, each of which is named by its least value.
    pub fn with_bins(self, width: u64) -> Self {
        Self { bin: width.max(1), ..self }
    }

    /// The same question for other lengths.
    pub fn with_lengths(&self, min_length: usize, max_length: usize) -> Self {
        self.about(self.problem.with_lengths(min_length, max_length))
    }

    /// The same table of another problem.
    pub fn about(&self, problem: Problem) -> Self {
        Self { problem, ..*self }
    }

    /// Its one or two axes.
    pub fn axes(&self) -> impl Iterator<Item = By> + use<> {
        [self.axis].into_iter().chain(self.second)
    }

    /// The axes but for the length, which the engines always keep apart. An engine's keys follow these.
    pub(crate) fn by(&self) -> Vec<By> {
        self.axes().filter(|&axis| axis != By::Length).collect()
    }

    pub(crate) fn is_by(&self, by: By) -> bool {
        self.axes().contains(&by)
    }

    /// The features that must be measured, for an axis or for a condition.
    pub(crate) fn features(&self) -> Vec<By> {
        let is_measured =
            |&by: &By| by.is_feature() && (self.is_by(by) || self.problem.condition_on(by).is_some());
        By::ALL.into_iter().filter(is_measured).collect()
    }

    /// Whether it is a table by feature of all the patterns that a far quicker count gives as well.
    pub(crate) fn sums_to_a_plain_count(&self) -> bool {
        !self.features().is_empty() && !self.problem.has_feature_conditions()
    }

    /// The value from which on the question tells no values of a feature apart, and keeps them all.
    pub(crate) fn open_from(&self, feature: By) -> Option<u64> {
        self.problem.condition_on(feature).filter(|_| !self.is_by(feature))?.open_from()
    }

    /// At most how many keys an engine can give.
    pub(crate) fn max_keys(&self) -> f64 {
        self.by().into_iter().map(|by| *self.problem.possible_values(by).end() as f64 + 1.0).product()
    }

    /// An engine's key, from the value on each axis.
    pub(crate) fn key(&self, value: impl Fn(By) -> u64) -> Key {
        let mut values = self.axes().filter(|&axis| axis != By::Length).map(value);
        array::from_fn(|_| values.next().unwrap_or(0))
    }

    /// The values on all axes of the patterns of one length in a [row](crate::Distribution::rows) with this key.
    pub fn place(&self, key: [u64; 2], length: usize) -> [u64; 2] {
        match (self.axis, self.second) {
            (By::Length, _) => [length as u64, key[0]],
            (_, Some(By::Length)) => [key[0], length as u64],
            _ => key,
        }
    }

    /// How many values share a row or a column on this axis.
    pub fn bin_on(&self, axis: By) -> u64 {
        if self.axes().find(|axis| axis.is_feature()) == Some(axis) { self.bin } else { 1 }
    }

    /// The least value of the bin that a value is in.
    pub fn bin_of(&self, axis: By, value: u64) -> u64 {
        value - value % self.bin_on(axis)
    }

    /// The place that names the bins which a place is in.
    pub(crate) fn binned(&self, mut place: Key) -> Key {
        for (value, axis) in place.iter_mut().zip(self.axes()) {
            *value = self.bin_of(axis, *value);
        }
        place
    }
}

/// The whole question in one line, such as `3x3, rule gcd, lengths 4 to 9, by turns`.
impl Display for Question {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.problem.fmt(f)?;
        if self.is_table() { write!(f, ", by {}", self.axes().join(",")) } else { Ok(()) }
    }
}
