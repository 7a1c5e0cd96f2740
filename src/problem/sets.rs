//! Sets of numbers and of dots, as users write them: `1,3,5..9` or `corners`.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use crate::display::excerpt;
use crate::error::{Error, Result, invalid};
use crate::names::named;

/// The most dots of a set that are written one by one.
const MAX_LISTED: usize = 100;

/// Digits alone. A number that is too large stays beyond every limit.
pub fn number(text: &str) -> Option<usize> {
    let digits = text.trim();
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

/// The parts of a set such as `1,3,5..9`. They are not listed out, since one may be huge.
pub fn parse_ranges(text: &str) -> Result<Vec<RangeInclusive<usize>>> {
    ranges_with_open_ends(text, [None, None])
}

/// The same, where a range that lacks an end takes that of `open_ends`.
pub fn ranges_with_open_ends(
    text: &str,
    open_ends: [Option<usize>; 2],
) -> Result<Vec<RangeInclusive<usize>>> {
    let mut ranges = vec![];
    for part in text.split(',').map(str::trim).filter(|part| !part.eq_ignore_ascii_case("none")) {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        let end = |text: &str, open: Option<usize>| {
            if text.is_empty() && !part.is_empty() { open } else { number(text) }
        };
        match (end(first, open_ends[0]), end(last, open_ends[1])) {
            (Some(first), Some(last)) if first <= last => ranges.push(first..=last),
            (Some(first), Some(last)) => invalid!("the range {part} runs backwards; write {last}..{first}"),
            _ => invalid!(
                "'{}' is not a set of whole numbers; write one as 1,3,5..9, with two dots for a range",
                excerpt(text)
            ),
        }
    }
    Ok(ranges)
}

/// The numbers in `ranges`, ascending and without repeats. Check their size first.
fn members(mut ranges: Vec<RangeInclusive<usize>>) -> Vec<usize> {
    let mut members = vec![];
    ranges.sort_unstable_by_key(|range| *range.start());
    for range in ranges {
        let new_from = members.last().map_or(0, |last| last + 1).max(*range.start());
        members.extend(new_from..=*range.end());
    }
    members
}

/// A set of dots before any layout gives it a meaning, so that one set can serve a table of grids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DotSet(Vec<SetPart>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum SetPart {
    Numbers(RangeInclusive<usize>),
    Region(Region),
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    enum Region {
        /// The dots of a grid that are at an end of every axis.
        Corners = "corners",
        /// The other dots of a grid's border.
        Edges = "edges",
        Inside = "inside",
    }
}

impl DotSet {
    /// From ascending numbers. A long list of them is kept, and printed, as ranges.
    pub fn of(numbers: impl IntoIterator<Item = usize>) -> Self {
        let numbers = Vec::from_iter(numbers);
        let runs = numbers.chunk_by(|&number, &next| numbers.len() > MAX_LISTED && next - number == 1);
        Self(runs.map(|run| SetPart::Numbers(run[0]..=run[run.len() - 1])).collect())
    }

    /// The indices of its dots, ascending.
    pub(super) fn on(&self, numbering: super::Numbering) -> Result<Vec<usize>> {
        let mut indices = vec![];
        for part in &self.0 {
            match part {
                SetPart::Numbers(range) => {
                    indices.push(numbering.index(*range.start())?..=numbering.index(*range.end())?)
                }
                &SetPart::Region(region) => {
                    indices.extend(dots_of(region, numbering.layout)?.into_iter().map(|dot| dot..=dot))
                }
            }
        }
        Ok(members(indices))
    }
}

fn dots_of(region: Region, layout: &crate::geometry::Layout) -> Result<Vec<usize>> {
    let Some(sides) = layout.sides() else {
        invalid!("only a grid has its {region}; on {layout}, give the dots' numbers")
    };
    let region_of = |point: &[i64]| match point
        .iter()
        .zip(sides)
        .filter(|&(&x, &side)| x == 0 || x as usize == side - 1)
        .count()
    {
        0 => Region::Inside,
        ends if ends < sides.len() => Region::Edges,
        _ => Region::Corners,
    };
    Ok((0..layout.points().len()).filter(|&dot| region_of(&layout.points()[dot]) == region).collect())
}

impl FromStr for DotSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = vec![];
        for part in text.to_lowercase().split(',').map(str::trim) {
            match Region::named(part) {
                Some(region) => parts.push(SetPart::Region(region)),
                _ if part.starts_with(char::is_alphabetic) && part != "none" => {
                    invalid!(
                        "'{}' is not a set; write one as 1,3,5..9, or as corners, edges or inside",
                        excerpt(part)
                    )
                }
                _ => parts.extend(parse_ranges(part)?.into_iter().map(SetPart::Numbers)),
            }
        }
        Ok(Self(parts))
    }
}

impl Display for DotSet {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = |part: &SetPart| match part {
            SetPart::Numbers(range) if range.start() == range.end() => range.start().to_string(),
            SetPart::Numbers(range) => format!("{}..{}", range.start(), range.end()),
            SetPart::Region(region) => region.to_string(),
        };
        f.write_str(&if self.0.is_empty() { "none".to_owned() } else { self.0.iter().map(text).join(",") })
    }
}
