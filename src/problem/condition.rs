//! Conditions on features, such as `turns=..4`.

use std::fmt::{self, Display, Formatter};
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

use itertools::Itertools;

use super::By;
use super::sets::ranges_with_open_ends;
use crate::display::excerpt;
use crate::error::{Error, invalid};

/// The values that a feature of a pattern, or its length, may have. See
/// [`ProblemBuilder::condition`](crate::ProblemBuilder::condition).
///
/// It parses from text, and displays as it: `overlaps=0`, `turns=..4`, `knight-moves=1..` or `crossings=0,2..5`.
/// A range in text includes both of its ends.
///
/// ```
/// use lockcount::{By, Condition, Problem};
///
/// let one_turn = Condition::new(By::Turns, ..=1);
/// let problem = Problem::builder("3x3".parse()?).condition(one_turn).condition("length=4..".parse()?).build()?;
/// assert_eq!(lockcount::count(&problem)?.total().to_string(), "168");
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub(crate) feature: By,
    pub(crate) values: ValueSet,
}

/// Ranges that include both ends. They ascend, with gaps between them. An open range ends at `u64::MAX`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ValueSet(Vec<(u64, u64)>);

impl ValueSet {
    fn of(mut ranges: Vec<(u64, u64)>) -> Self {
        ranges.retain(|(first, last)| first <= last);
        ranges.sort_unstable();
        ranges.dedup_by(|later, kept| {
            let touches = later.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(later.1);
            }
            touches
        });
        ranges.shrink_to_fit();
        Self(ranges)
    }

    pub fn of_dots(dots: impl IntoIterator<Item = usize>) -> Self {
        Self::of(dots.into_iter().map(|dot| (dot as u64, dot as u64)).collect())
    }

    /// The members of a set of dots, ascending.
    pub fn dots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(first, last)| first as usize..=last as usize)
    }

    pub fn contains(&self, value: u64) -> bool {
        self.0
            .get(self.0.partition_point(|&(_, last)| last < value))
            .is_some_and(|&(first, _)| first <= value)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let overlaps = |&(first, last): &(u64, u64)| {
            other.0.iter().map(move |other| (first.max(other.0), last.min(other.1)))
        };
        Self::of(self.0.iter().flat_map(overlaps).collect())
    }

    pub fn least(&self) -> Option<u64> {
        self.0.first().map(|&(first, _)| first)
    }

    /// A value above which it has none. No step lowers a feature, so a pattern that passes this is lost.
    pub fn upper_bound(&self) -> Option<u64> {
        Some(self.0.last().map_or(0, |&(_, last)| last)).filter(|&last| last < u64::MAX)
    }

    /// The value from which on it has them all, so that a count need not tell greater ones apart.
    pub fn open_from(&self) -> Option<u64> {
        self.0.last().filter(|&&(_, last)| last == u64::MAX).map(|&(first, _)| first)
    }
}

impl Condition {
    /// The feature lies in a range, such as `1..` or `..=4`.
    pub fn new(feature: By, values: impl RangeBounds<u64>) -> Self {
        let first = match values.start_bound() {
            Bound::Included(&first) => Some(first),
            Bound::Excluded(before) => before.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let last = match values.end_bound() {
            Bound::Included(&last) => Some(last),
            Bound::Excluded(after) => after.checked_sub(1),
            Bound::Unbounded => Some(u64::MAX),
        };
        Self { feature, values: ValueSet::of(Vec::from_iter(first.zip(last))) }
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((name, set)) = text.split_once('=').filter(|_| !text.contains(['<', '>', '!'])) else {
            invalid!(
                "'{}' is not a condition; write one as overlaps=0, turns=..4 or knight-moves=1..",
                excerpt(text)
            );
        };
        let Some(feature) = By::named(name.trim()).filter(|by| !by.is_dot()) else {
            let features = By::ALL.into_iter().filter(|by| !by.is_dot()).join(", ");
            invalid!("'{}' is not a feature; use one of {features}", excerpt(name));
        };
        let ranges = ranges_with_open_ends(set, [Some(0), Some(usize::MAX)])?;
        let as_value = |end: usize| if end == usize::MAX { u64::MAX } else { end as u64 };
        Ok(Self {
            feature,
            values: ValueSet::of(
                ranges.iter().map(|range| (as_value(*range.start()), as_value(*range.end()))).collect(),
            ),
        })
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = |range: &(u64, u64)| match *range {
            (first, u64::MAX) => format!("{first}.."),
            (first, last) if first == last => first.to_string(),
            (0, last) => format!("..{last}"),
            (first, last) => format!("{first}..{last}"),
        };
        match &self.values.0[..] {
            [] => write!(f, "{}=none", self.feature),
            ranges => write!(f, "{}={}", self.feature, ranges.iter().map(text).join(",")),
        }
    }
}
