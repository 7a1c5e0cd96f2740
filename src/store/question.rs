//! A problem as a job stores it. Dots are indices from 0.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::geometry::{Layout, Point};
use crate::problem::{Constraints, Problem};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Dots {
    Grid(Vec<usize>),
    Layout { points: Vec<Point>, walls: Vec<Point> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    name: String,
    numbered_from: usize,
    dots: Dots,
    free_points: usize,
    rule: String,
    min_length: usize,
    max_length: usize,
    constraints: Constraints,
}

impl Question {
    pub fn of(problem: &Problem) -> Self {
        let layout = problem.layout();
        let dots = match layout.sides() {
            Some(sides) => Dots::Grid(sides.to_vec()),
            None => Dots::Layout { points: layout.points().to_vec(), walls: layout.walls().to_vec() },
        };
        Self {
            name: layout.to_string(),
            numbered_from: problem.number(0),
            dots,
            free_points: layout.free_points(),
            rule: problem.rule().to_string(),
            min_length: problem.min_length(),
            max_length: problem.max_length(),
            constraints: problem.constraints().clone(),
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let layout = match &self.dots {
            Dots::Grid(sides) => Layout::grid(sides)?,
            Dots::Layout { points, walls } => Layout::from_points(&self.name, points.clone(), walls.clone())?,
        };
        Problem::builder(layout.with_free_points(self.free_points)?)
            .rule(self.rule.parse()?)
            .min_length(self.min_length)
            .max_length(self.max_length.max(self.min_length))
            .constraints(self.constraints.clone())
            .numbered_from(self.numbered_from)
            .build()
    }

    /// The parts in which two questions differ. A file's name and the numbering are no part.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let same_dots = self.dots == other.dots && self.free_points == other.free_points;
        let parts = [
            ("the grid or layout", same_dots),
            ("--rule", self.rule == other.rule),
            ("--min-length", self.min_length == other.min_length),
            ("--max-length", self.max_length == other.max_length || !same_dots),
            ("the constraints", self.constraints == other.constraints),
        ];
        parts.into_iter().filter(|(_, same)| !same).map(|(part, _)| part).collect()
    }
}
