//! What is asked of every grid of a table.

use itertools::Itertools;
use lockcount::{Clause, Error, Layout, Problem, ProblemBuilder, Result, Rule};

use super::{MinLength, Title};

/// A rule, lengths and constraints, before a grid clamps the lengths and numbers the dots.
#[derive(Clone)]
pub struct Policy {
    /// It is empty unless the policy comes from a file.
    pub name: String,
    pub rule: Rule,
    pub min_length: MinLength,
    pub max_length: Option<usize>,
    pub clauses: Vec<Clause>,
}

/// Starts a problem whose dots are numbered from 1, unless a clause says otherwise. An error names a faulty clause, with
/// `dashes` before it.
pub fn builder(layout: Layout, clauses: &[Clause], dashes: &str) -> Result<ProblemBuilder> {
    Problem::builder(layout).numbered_from(1).clauses(clauses).map_err(|cause| {
        let is_named = clauses.iter().any(|clause| cause.to_string().starts_with(clause.parts().0));
        if is_named { Error::Invalid(format!("{dashes}{cause}")) } else { cause }
    })
}

impl Policy {
    pub fn on(&self, layout: Layout) -> Result<Problem> {
        let dashes = if self.name.is_empty() { "--" } else { "" };
        let longest = self.max_length.unwrap_or(usize::MAX);
        let builder = builder(layout, &self.clauses, dashes)?.rule(self.rule);
        let shortest = self.min_length.on(builder.layout().dots());
        let problem = builder.min_length(shortest).max_length(longest).build();
        problem.map_err(|cause| {
            if longest < shortest {
                cause.at(&format!("{dashes}min-length and {dashes}max-length"))
            } else {
                cause
            }
        })
    }

    pub fn title(&self) -> Title {
        let min_length = if let MinLength::Dots(fewest) = self.min_length { Some(fewest) } else { None };
        let rules = vec![self.rule];
        let clauses = self.clauses.iter().join("; ");
        Title { grid: None, rules, min_length, max_length: self.max_length, clauses }
    }
}
