//! What is asked of every grid of a table.

use lockcount::internal::{Clauses, MinLength, Title};
use lockcount::{Layout, Problem, Result, Rule};

/// A rule, lengths and constraints, before a grid clamps the lengths and numbers the dots.
#[derive(Clone)]
pub struct Policy {
    /// It is empty unless the policy comes from a file.
    pub name: String,
    pub rule: Rule,
    pub min_length: MinLength,
    pub max_length: Option<usize>,
    pub clauses: Clauses,
}

impl Policy {
    pub fn on(&self, layout: Layout) -> Result<Problem> {
        let dashes = if self.name.is_empty() { "--" } else { "" };
        let longest = self.max_length.unwrap_or(usize::MAX);
        let builder = self.clauses.on(layout, dashes)?.rule(self.rule);
        let shortest = self.min_length.on(builder.draft.layout().dots());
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
        let clauses = self.clauses.to_string();
        Title { grid: None, rules, min_length, max_length: self.max_length, clauses }
    }
}
