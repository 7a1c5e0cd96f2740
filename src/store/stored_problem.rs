//! A problem as `job.json` holds it. Dots are indices from 0.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::geometry::{Layout, Segment};
use crate::problem::{Condition, Constraints, Problem, Segments};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProblem {
    name: String,
    numbered_from: usize,
    dots: StoredDots,
    free_points: usize,
    rule: String,
    min_length: usize,
    max_length: usize,
    constraints: StoredConstraints,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDots {
    Grid(Vec<usize>),
    Layout { points: Vec<Vec<i64>>, walls: Vec<Vec<i64>> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct StoredConstraints {
    start: Option<Vec<usize>>,
    end: Option<Vec<usize>>,
    prefix: Vec<usize>,
    include: Vec<usize>,
    exclude: Vec<usize>,
    max_step: Option<u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    at: BTreeMap<usize, Vec<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    up_to_symmetry: bool,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    draws: BTreeSet<Segment>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    avoids: BTreeSet<Segment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    only_segments: Option<BTreeSet<Segment>>,
}

impl StoredProblem {
    pub fn of(problem: &Problem) -> Self {
        let layout = problem.layout();
        let dots = match layout.sides() {
            Some(sides) => StoredDots::Grid(sides.to_vec()),
            None => StoredDots::Layout { points: layout.points().to_vec(), walls: layout.walls().to_vec() },
        };
        let Constraints {
            start,
            end,
            prefix,
            include,
            exclude,
            max_step,
            at,
            conditions,
            segments,
            up_to_symmetry,
        } = problem.constraints().clone();
        let at = at.into_iter().map(|(position, dots)| (position, dots.dots().collect())).collect();
        let conditions = conditions
            .into_iter()
            .map(|(feature, values)| Condition { feature, values }.to_string())
            .collect();
        Self {
            name: layout.to_string(),
            numbered_from: problem.number(0),
            dots,
            free_points: layout.free_points(),
            rule: problem.rule().to_string(),
            min_length: problem.min_length(),
            max_length: problem.max_length(),
            constraints: StoredConstraints {
                start,
                end,
                prefix,
                include,
                exclude,
                max_step,
                at,
                conditions,
                up_to_symmetry,
                draws: segments.required,
                avoids: segments.avoided,
                only_segments: segments.allowed,
            },
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let layout = match &self.dots {
            StoredDots::Grid(sides) => Layout::grid(sides)?,
            StoredDots::Layout { points, walls } => {
                Layout::from_points(&self.name, points.clone(), walls.clone())?
            }
        };
        let StoredConstraints {
            start,
            end,
            prefix,
            include,
            exclude,
            max_step,
            at,
            conditions,
            up_to_symmetry,
            draws,
            avoids,
            only_segments,
        } = self.constraints.clone();
        let mut constraints = Constraints {
            start,
            end,
            prefix,
            include,
            exclude,
            max_step,
            up_to_symmetry,
            segments: Segments { required: draws, avoided: avoids, allowed: only_segments },
            ..Constraints::default()
        };
        for (position, dots) in at {
            constraints.restrict(position, dots);
        }
        for condition in conditions {
            constraints.require(condition.parse()?);
        }
        Problem::builder(layout.with_free_points(self.free_points)?)
            .rule(self.rule.parse()?)
            .min_length(self.min_length)
            .max_length(self.max_length.max(self.min_length))
            .constraints(constraints)
            .numbered_from(self.numbered_from)
            .build()
    }

    /// The parts in which another problem differs. A file's name and the numbering are no part.
    pub fn differences(&self, problem: &Problem) -> Vec<&'static str> {
        let other = Self::of(problem);
        let same_dots = self.dots == other.dots && self.free_points == other.free_points;
        let parts = [
            ("the grid or layout", same_dots),
            ("the rule", self.rule == other.rule),
            ("the minimum length", self.min_length == other.min_length),
            ("the maximum length", self.max_length == other.max_length || !same_dots),
            ("the constraints", self.constraints == other.constraints),
        ];
        parts.into_iter().filter(|(_, same)| !same).map(|(part, _)| part).collect()
    }
}
