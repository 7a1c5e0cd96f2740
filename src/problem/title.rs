//! The line that states a problem, or a table's problems, with the parser that reads it back.

use std::fmt;

use super::{Clauses, Problem};
use crate::display::joined;
use crate::geometry::Rule;

/// Such as `3x3, rule gcd, lengths 4 to 9, start 1` or `Patterns under the rule gcd, lengths 4 and up`.
#[derive(Debug, PartialEq, Eq)]
pub struct Title {
    /// `None` for a table of several grids.
    pub grid: Option<String>,
    pub rules: Vec<Rule>,
    /// `None` for the patterns on all dots.
    pub min_length: Option<usize>,
    /// `None` for no limit.
    pub max_length: Option<usize>,
    pub clauses: String,
}

#[doc(hidden)]
impl Problem {
    /// The whole problem in one line.
    pub fn describe(&self) -> String {
        self.title(&self.clauses()).to_string()
    }

    pub fn title(&self, clauses: &Clauses) -> Title {
        Title {
            grid: Some(self.layout.to_string()),
            rules: vec![self.rule],
            min_length: Some(self.min_length),
            max_length: Some(self.max_length).filter(|&max| max >= self.min_length),
            clauses: clauses.to_string(),
        }
    }
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.grid {
            Some(grid) => write!(f, "{grid}, ")?,
            None => f.write_str("Patterns under the ")?,
        }
        write!(
            f,
            "{} {}, ",
            if self.rules.len() > 1 { "rules" } else { "rule" },
            joined(&self.rules, " and ")
        )?;
        match (self.min_length, self.max_length) {
            (None, _) => f.write_str("on all dots")?,
            (Some(min), None) => write!(f, "lengths {min} and up")?,
            (Some(min), Some(max)) if min == max => write!(f, "length {min}")?,
            (Some(min), Some(max)) => write!(f, "lengths {min} to {max}")?,
        }
        if self.clauses.is_empty() { Ok(()) } else { write!(f, ", {}", self.clauses) }
    }
}

impl Title {
    /// The reverse of how it displays, for text in lower case. `None` if that is no title.
    pub fn parse(text: &str) -> Option<Self> {
        let is_grid = |grid: &str| grid.starts_with("layout ") || crate::Layout::sides_in(grid).is_ok();
        let (grid, rest) = match text.strip_prefix("patterns under the rule") {
            Some(rest) => (None, rest.trim_start_matches('s')),
            None => text
                .rsplit_once(", rule ")
                .filter(|(grid, _)| is_grid(grid))
                .map(|(grid, rest)| (Some(grid.to_owned()), rest))?,
        };
        let (rules, rest) = rest.split_once(", ")?;
        let (lengths, clauses) = rest.split_once(", ").unwrap_or((rest, ""));
        let number = |digits: &str| digits.parse().ok().map(Some);
        let (min_length, max_length) = match lengths.split(' ').collect::<Vec<_>>()[..] {
            ["on", "all", "dots"] => (None, None),
            ["lengths", min, "and", "up"] => (number(min)?, None),
            ["length", only] => (number(only)?, number(only)?),
            ["lengths", min, "to", max] => (number(min)?, number(max)?),
            _ => return None,
        };
        let rules = rules.split(" and ").map(Rule::named).collect::<Option<_>>()?;
        Some(Self { grid, rules, min_length, max_length, clauses: clauses.to_owned() })
    }
}
