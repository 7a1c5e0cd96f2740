//! The numbers by which users know dots, and patterns as they type them.

use super::Problem;
use crate::display::excerpt;
use crate::error::{Result, invalid};
use crate::geometry::Layout;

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
    pub fn parse_pattern(&self, text: &str) -> Result<Vec<usize>> {
        Numbering::of(self).pattern(text)
    }
}

impl<'a> Numbering<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self { layout: problem.layout(), first: problem.number(0) }
    }

    pub fn index(self, number: usize) -> Result<usize> {
        let first = self.first;
        let last = self.first + self.layout.dots().saturating_sub(1);
        if (first..=last).contains(&number) {
            return Ok(number - first);
        }
        let off = format!("dot {number} is not on {}, whose dots are {first} to {last}", self.layout);
        if number == 0 || first == 0 && number == last + 1 {
            let likely = number.min(1);
            invalid!("{off}; your numbers may start at {likely}");
        }
        invalid!("{off}")
    }

    /// The indices of a pattern: numbers with one of the usual separators, perhaps in brackets or
    /// quotes, or `1369` on up to 9 dots.
    pub fn pattern(self, text: &str) -> Result<Vec<usize>> {
        let numbers = split_pattern(text)?;
        let index = |digits: &str| self.index(digits.parse().unwrap_or(usize::MAX));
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

/// The numbers of a pattern as they are written, before any layout gives them a meaning. See [`Problem::parse_pattern`].
pub fn split_pattern(text: &str) -> Result<Vec<&str>> {
    let Some(numbers) = runs_of_digits(text) else {
        invalid!("'{}' is not a pattern; write one as 1-3-6-9 or 1,3,6,9", excerpt(text));
    };
    Ok(numbers)
}

/// The runs of digits in `text`, if one and the same separator stands between them all. Two
/// separators mean that some number is no dot, as in `7: 1-2-3-6`.
fn runs_of_digits(text: &str) -> Option<Vec<&str>> {
    const SEPARATORS: [&str; 20] = [
        "", "-", ",", ";", ".", "|", "/", ":", "_", "+", "*", "&", "~", ">", "->", "=>", "-->", "→", "–", "—",
    ];
    let is_padding = |character: char| character.is_whitespace() || ",;|\"'".contains(character);
    // An empty cell at the start may be a dot that was lost.
    let text = text.trim_end_matches(is_padding).trim_start_matches([' ', '\t', '"', '\'']);
    let in_brackets = [('[', ']'), ('(', ')'), ('{', '}'), ('<', '>')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let mut rest =
        in_brackets.unwrap_or(text).trim_end_matches(is_padding).trim_start_matches([' ', '"', '\'']);
    let mut numbers = vec![];
    let mut first_gap = None;
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        // A column with an empty cell in it is often saved as floats.
        let is_float =
            text.contains([',', ';']) && !after.get(2..).unwrap_or_default().starts_with(char::is_numeric);
        let after = if is_float { after.strip_prefix(".0").unwrap_or(after) } else { after };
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
