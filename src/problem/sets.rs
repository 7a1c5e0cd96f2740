//! Sets of numbers and of dots, as users write them: `1,3,5..9` or `corners`.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Numbering;
use crate::error::{Failure, Result, invalid};
use crate::geometry::Layout;
use crate::message::excerpt;
use crate::units::joined;

/// Digits alone. A number that is too large stays beyond every limit.
pub(super) fn number(text: &str) -> Option<usize> {
    let digits = text.trim();
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

/// The parts of a set such as `1,3,5..9`. They are not listed out, since one may be huge.
pub fn ranges(text: &str) -> Result<Vec<RangeInclusive<usize>>> {
    let range = |part: &str| {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        match (number(first), number(last)) {
            (Some(first), Some(last)) if first <= last => Ok(first..=last),
            (Some(first), Some(last)) => {
                invalid!("the range {} runs backwards; write {last}..{first}", part.trim())
            }
            _ if part.contains('-') => invalid!(
                "'{}' is not a set, since '-' joins the dots of a pattern; write a set as 1,3,5..9",
                excerpt(text)
            ),
            _ => invalid!("'{}' is not a set; write one as 1,3,5..9", excerpt(text)),
        }
    };
    text.split(',').map(range).collect()
}

/// The numbers in `ranges`, ascending and without repeats. Check their size first.
pub fn members(ranges: Vec<RangeInclusive<usize>>) -> Vec<usize> {
    ranges.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect()
}

/// A set of dots before any layout gives it a meaning, so that one set can serve a table of grids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DotSet(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Numbers(RangeInclusive<usize>),
    /// The dots of a grid that are at an end of every axis.
    Corners,
    /// The other dots of a grid's border.
    Edges,
    Inside,
}

impl DotSet {
    pub fn of(numbers: impl IntoIterator<Item = usize>) -> Self {
        Self(numbers.into_iter().map(|number| Part::Numbers(number..=number)).collect())
    }

    /// The indices of its dots, ascending.
    pub(super) fn on(&self, numbering: Numbering) -> Result<Vec<usize>> {
        let mut indices = Vec::new();
        for part in &self.0 {
            match part {
                Part::Numbers(range) => {
                    indices.push(numbering.index(*range.start())?..=numbering.index(*range.end())?)
                }
                region => indices.extend(dots_of(region, numbering.layout)?.into_iter().map(|dot| dot..=dot)),
            }
        }
        Ok(members(indices))
    }
}

fn dots_of(region: &Part, layout: &Layout) -> Result<Vec<usize>> {
    let Some(sides) = layout.sides() else {
        invalid!("only a grid has its {region}; on {layout}, give the dots' numbers")
    };
    let region_of = |point: &[i64]| match point
        .iter()
        .zip(sides)
        .filter(|&(&x, &side)| x == 0 || x as usize == side - 1)
        .count()
    {
        0 => Part::Inside,
        ends if ends < sides.len() => Part::Edges,
        _ => Part::Corners,
    };
    Ok((0..layout.points().len()).filter(|&dot| region_of(&layout.points()[dot]) == *region).collect())
}

impl FromStr for DotSet {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = Vec::new();
        for part in text.to_lowercase().split(',').map(str::trim) {
            match part {
                "none" => {}
                "corners" => parts.push(Part::Corners),
                "edges" => parts.push(Part::Edges),
                "inside" => parts.push(Part::Inside),
                _ if part.starts_with(char::is_alphabetic) => {
                    invalid!(
                        "'{}' is not a set; write one as 1,3,5..9, or as corners, edges or inside",
                        excerpt(part)
                    )
                }
                _ => parts.extend(ranges(part)?.into_iter().map(Part::Numbers)),
            }
        }
        Ok(Self(parts))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(range) if range.start() == range.end() => write!(f, "{}", range.start()),
            Self::Numbers(range) => write!(f, "{}..{}", range.start(), range.end()),
            Self::Corners => f.write_str("corners"),
            Self::Edges => f.write_str("edges"),
            Self::Inside => f.write_str("inside"),
        }
    }
}

impl fmt::Display for DotSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.0.is_empty() { "none".to_owned() } else { joined(&self.0, ",") })
    }
}
