//! A question in words, without its layout's bulk.

use super::{By, Constraints, Problem};
use crate::geometry::Rule;
use crate::problem::Axis;

#[derive(Clone, Debug)]
pub struct Heading {
    pub grid: String,
    pub dots: usize,
    pub rule: Rule,
    /// The constraints and free points, such as `start 1,3; max-step 2`, or nothing.
    pub constraints: String,
    pub min_length: usize,
    pub max_length: usize,
    /// The number of the dot with index 0.
    pub first_number: usize,
}

impl Heading {
    pub fn of(problem: &Problem) -> Self {
        Self {
            grid: problem.layout.to_string(),
            dots: problem.layout.dots(),
            rule: problem.rule,
            constraints: describe_constraints(problem),
            min_length: problem.min_length,
            max_length: problem.max_length,
            first_number: problem.first_number,
        }
    }

    pub fn with_lengths(&self, min_length: usize, max_length: usize) -> Self {
        Self { min_length, max_length, ..self.clone() }
    }

    /// The same, for output that shows the numbers of dots.
    pub fn with_numbering(&self) -> Self {
        let is_unsaid = self.constraints.is_empty() && self.first_number == 0;
        Self {
            constraints: if is_unsaid { "zero-based" } else { &self.constraints }.to_owned(),
            ..self.clone()
        }
    }

    /// The question that one row of a table by dot or by feature answers.
    pub fn of_part(&self, by: By, value: u64) -> Self {
        let (whole, first) = if Axis::from(by).is_dot() {
            (self.with_numbering(), self.first_number)
        } else {
            (self.clone(), 0)
        };
        let separator = if whole.constraints.is_empty() { "" } else { "; " };
        Self {
            constraints: format!("{by} {}{separator}{}", value + first as u64, whole.constraints),
            ..whole
        }
    }

    /// The whole question in one line, such as `3x3, rule gcd, lengths 4 to 9`.
    pub fn title(&self) -> String {
        let lengths = match (self.min_length, self.max_length) {
            (min, max) if min > max => format!("lengths {min} and up"),
            (min, max) if min == max => format!("length {min}"),
            (min, max) => format!("lengths {min} to {max}"),
        };
        let separator = if self.constraints.is_empty() { "" } else { ", " };
        format!("{}, rule {}, {lengths}{separator}{}", self.grid, self.rule, self.constraints)
    }
}

fn describe_constraints(problem: &Problem) -> String {
    let Constraints { start, end, prefix, include, exclude, max_step, at } = &problem.constraints;
    let given = |dots: &'_ Vec<usize>| Some(dots.clone()).filter(|dots| !dots.is_empty());
    let set =
        |dots: Vec<usize>| if dots.is_empty() { "none".to_owned() } else { problem.numbers(&dots, ",") };
    let free_points = Some(problem.layout.free_points()).filter(|&count| count > 0);
    let parts = [
        ("free-points", free_points.map(|count| count.to_string())),
        ("start", start.clone().map(set)),
        ("end", end.clone().map(set)),
        ("prefix", given(prefix).map(|dots| problem.numbers(&dots, "-"))),
        ("include", given(include).map(set)),
        ("exclude", given(exclude).map(set)),
        ("max-step", max_step.map(|limit| limit.to_string())),
    ];
    let mut parts: Vec<String> =
        parts.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?))).collect();
    parts.extend(
        at.iter().map(|(position, dots)| format!("at {}={}", position.saturating_add(1), set(dots.clone()))),
    );
    if problem.first_number == 0 && !parts.is_empty() {
        parts.push("zero-based".to_owned());
    }
    parts.join("; ")
}
