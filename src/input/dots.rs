//! Sets of numbers, sets of dots, and patterns, as users type them.

use std::ops::RangeInclusive;

use super::cells::is_filler;
use super::text::excerpt;
use crate::error::{Error, Result, invalid};
use crate::geometry::Layout;
use crate::message::{Hint, message};
use crate::problem::Problem;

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
    /// The number of the dot with index 0.
    pub first: usize,
}

impl Problem {
    /// Reads a pattern such as `0-1-2-5` or `[0, 1, 2, 5]`, in this problem's numbering. It need not
    /// be legal: [`Problem::check`] tells that.
    pub fn parse_pattern(&self, text: &str) -> Result<Vec<usize>, Error> {
        Ok(Numbering::of(self).pattern(text)?)
    }
}

impl<'a> Numbering<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self { layout: problem.layout(), first: problem.number(0) }
    }

    pub fn index(self, number: usize) -> Result<usize> {
        let (first, last) = (self.first, self.first + self.layout.dots().saturating_sub(1));
        if (first..=last).contains(&number) {
            return Ok(number - first);
        }
        let layout = self.layout;
        let mut message = message!["dot {number} is not on {layout}, whose dots are {first} to {last}"];
        if number == 0 || first == 0 && number == last + 1 {
            let likely_first = number.min(1);
            message +=
                message!["; if your numbers start at {likely_first}, ", Hint::NumberFrom(likely_first)];
        }
        invalid!(message)
    }

    /// The indices of a set of dots, ascending.
    pub fn set(self, text: &str) -> Result<Vec<usize>> {
        let indices =
            |range: RangeInclusive<usize>| Ok(self.index(*range.start())?..=self.index(*range.end())?);
        let is_name = |part: &&str| part.trim().starts_with(char::is_alphabetic);
        let (names, numbers): (Vec<&str>, Vec<&str>) = text.split(',').partition(is_name);
        let mut dots = if numbers.is_empty() {
            Vec::new()
        } else {
            ranges(&numbers.join(","))?.into_iter().map(indices).collect::<Result<_>>()?
        };
        for name in names {
            dots.extend(self.named(name.trim())?.into_iter().map(|dot| dot..=dot));
        }
        Ok(members(dots))
    }

    /// The dots of a grid that are at an end of every axis, of some but not all, or of none.
    fn named(self, name: &str) -> Result<Vec<usize>> {
        let (name, dimensions) = (name.to_lowercase(), self.layout.dimensions());
        let (wanted, sides) = match (name.as_str(), self.layout.sides()) {
            ("none", _) => return Ok(Vec::new()),
            ("corners", Some(sides)) => (dimensions..=dimensions, sides),
            ("edges", Some(sides)) => (1..=dimensions - 1, sides),
            ("inside", Some(sides)) => (0..=0, sides),
            ("corners" | "edges" | "inside", None) => {
                invalid!("only a grid has its {name}; on {}, give the dots' numbers", self.layout)
            }
            _ => invalid!(
                "'{}' is not a set; write one as 1,3,5..9, or as corners, edges or inside",
                excerpt(&name)
            ),
        };
        let ends = |point: &[i64]| {
            point.iter().zip(sides).filter(|&(&x, &side)| x == 0 || x as usize == side - 1).count()
        };
        Ok((0..)
            .zip(self.layout.points())
            .filter(|(_, point)| wanted.contains(&ends(point)))
            .map(|(dot, _)| dot)
            .collect())
    }

    /// The position, from 0, and the set in a text such as `2=5,7`, whose position is from 1.
    pub fn at(self, text: &str) -> Result<(usize, Vec<usize>)> {
        match text.split_once('=').and_then(|(position, dots)| Some((number(position)?, dots.trim()))) {
            Some((0, _)) => invalid!(
                "positions are counted from 1, so '{}' names none; write 1= for the first dot",
                excerpt(text)
            ),
            Some((position, dots)) => Ok((position - 1, self.set(dots)?)),
            None => {
                invalid!("'{}' is not a position and its dots; write them as 2=5 or 4=4,6", excerpt(text))
            }
        }
    }

    /// The indices of a pattern: numbers with one of the usual separators, perhaps in brackets or
    /// quotes, or `1369` on up to 9 dots.
    pub fn pattern(self, text: &str) -> Result<Vec<usize>> {
        let Some(numbers) = numbers_of_pattern(text) else {
            invalid!("'{}' is not a pattern; write one as 1-3-6-9 or 1,3,6,9", excerpt(text));
        };
        let index = |digits: &str| self.index(number(digits).unwrap_or(usize::MAX));
        match numbers[..] {
            [digits] if self.layout.dots() <= 9 => {
                digits.bytes().map(|digit| self.index(usize::from(digit - b'0'))).collect()
            }
            [digits] if digits.len() > 1 && (index(digits).is_err() || digits.starts_with('0')) => invalid!(
                "'{}' is ambiguous, since {} has more than 9 dots and no dot of that number; put \
                 separators between the dots, as in 1-2-5",
                excerpt(text),
                self.layout
            ),
            _ => numbers.into_iter().map(index).collect(),
        }
    }
}

/// The runs of digits in `text`, if one and the same separator stands between them all. Two
/// separators mean that some number is no dot, as in `7: 1-2-3-6`.
fn numbers_of_pattern(text: &str) -> Option<Vec<&str>> {
    const SEPARATORS: [&str; 16] =
        ["", "-", ",", ";", ".", "|", "/", ":", "_", ">", "->", "=>", "-->", "→", "–", "—"];
    let is_padding = |character: char| is_filler(character) || character == '\'';
    // An empty cell at the start may be a dot that was lost.
    let text = text.trim_end_matches(is_padding).trim_start_matches([' ', '\t', '"', '\'']);
    let in_brackets = [('[', ']'), ('(', ')'), ('{', '}'), ('<', '>')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let mut rest =
        in_brackets.unwrap_or(text).trim_end_matches(is_padding).trim_start_matches([' ', '"', '\'']);
    let (mut numbers, mut first_gap) = (Vec::new(), None);
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        // A column with an empty cell in it is often saved as floats.
        let is_float =
            text.contains([',', ';']) && !after.get(2..).unwrap_or_default().starts_with(char::is_numeric);
        let after = after.strip_prefix(".0").filter(|_| is_float).unwrap_or(after);
        let (gap, next) = after.split_at(after.bytes().take_while(|byte| !byte.is_ascii_digit()).count());
        if digits.is_empty() || next.is_empty() != gap.is_empty() {
            return None;
        }
        if !gap.is_empty() {
            let quoted = gap.contains(['"', '\'']);
            let bare = gap.trim_matches([' ', '\u{a0}', '"', '\'']);
            let usual = bare == "\t" || SEPARATORS.contains(&bare) && !(quoted && gap.len() == 1);
            if !usual || *first_gap.get_or_insert((bare, quoted)) != (bare, quoted) {
                return None;
            }
        }
        numbers.push(digits);
        rest = next;
    }
    Some(numbers)
}
