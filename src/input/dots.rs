//! Sets of numbers, sets of dots, and patterns, as users type them.

use std::ops::RangeInclusive;

use super::text::excerpt;
use crate::error::{Result, invalid};
use crate::geometry::Layout;

fn number(text: &str) -> Option<usize> {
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
    ranges.into_iter().flatten().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// How the dots of one layout are numbered.
#[derive(Clone, Copy)]
pub struct Numbering<'a> {
    pub layout: &'a Layout,
    /// 1, or 0 with `--zero-based`.
    pub first: usize,
}

impl Numbering<'_> {
    pub fn index(self, number: usize) -> Result<usize> {
        let (first, last) = (self.first, self.first + self.layout.dots().saturating_sub(1));
        let hint = match number {
            _ if (first..=last).contains(&number) => return Ok(number - first),
            0 => "; if your numbers start at 0, add --zero-based",
            _ if first == 0 && number == last + 1 => "; if your numbers start at 1, drop --zero-based",
            _ => "",
        };
        invalid!("dot {number} is not on {}, whose dots are {first} to {last}{hint}", self.layout)
    }

    /// The indices of a set of dots, ascending.
    pub fn set(self, text: &str) -> Result<Vec<usize>> {
        let indices =
            |range: RangeInclusive<usize>| Ok(self.index(*range.start())?..=self.index(*range.end())?);
        Ok(members(ranges(text)?.into_iter().map(indices).collect::<Result<_>>()?))
    }

    /// The indices of a pattern: `1-3-6-9`, `1,3,6,9`, or `1369` on up to 9 dots.
    pub fn pattern(self, text: &str) -> Result<Vec<usize>> {
        let text = text.trim().trim_matches('"').trim();
        let parts: Vec<&str> = match text.chars().find(|character| "-,;→".contains(*character)) {
            Some(separator) => text.split(separator).collect(),
            None => text.split_whitespace().collect(),
        };
        let Some(numbers) = parts.iter().map(|part| number(part)).collect::<Option<Vec<usize>>>() else {
            invalid!("'{}' is not a pattern; write one as 1-3-6-9 or 1,3,6,9", excerpt(text));
        };
        if let ([whole], 2..) = (&numbers[..], text.len()) {
            if self.layout.dots() <= 9 {
                return text.bytes().map(|digit| self.index(usize::from(digit - b'0'))).collect();
            }
            if self.index(*whole).is_err() || text.starts_with('0') {
                invalid!(
                    "'{}' is ambiguous, since {} has more than 9 dots and no dot of that number; put separators between the dots, as in 1-2-5",
                    excerpt(text),
                    self.layout
                );
            }
        }
        numbers.into_iter().map(|number| self.index(number)).collect()
    }
}
