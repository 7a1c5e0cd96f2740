//! The line that states a problem, or a table's problems.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use lockcount::Rule;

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

impl Display for Title {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.grid {
            Some(grid) => write!(f, "{grid}, ")?,
            None => f.write_str("Patterns under the ")?,
        }
        write!(
            f,
            "{} {}, ",
            if self.rules.len() > 1 { "rules" } else { "rule" },
            self.rules.iter().join(" and ")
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
