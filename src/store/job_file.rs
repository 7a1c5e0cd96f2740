//! `job.json`, in types of its own. A job's id is the digest of their JSON, so no change elsewhere
//! can alter it. A field that is added here must be left out where it has its default.
//!
//! Dots are indices from 0.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PROGRAM;
use super::files::{Decimal, Versioned, digest};
use crate::count::sweep::{Split, SweepParameters, Word};
use crate::error::{Result, invalid};
use crate::geometry::Layout;
use crate::problem::{By, Condition, Constraints, Problem, Question};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobFile {
    format_version: u64,
    program: String,
    /// The digest of the identity.
    pub(super) id: String,
    identity: Identity,
    pub nodes: Nodes,
}

impl Versioned for JobFile {
    const VERSION: u64 = 4;
}

/// What a job was sized for. None of it changes a result.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Nodes {
    pub threads: usize,
    /// The planned peak of a shard's tables.
    pub memory_bytes: u64,
    pub time_limit_seconds: Option<u64>,
    /// The planned time of all shards together.
    pub planned_seconds: f64,
}

/// Everything that decides what the shards compute.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Identity {
    question: StoredProblem,
    word: String,
    moduli: Vec<Decimal<u128>>,
    split: StoredSplit,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    whole_orbit: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    reduced: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredSplit {
    corners: Vec<usize>,
    inner: Vec<usize>,
    outer: Vec<usize>,
    cut: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredProblem {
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
}

/// The axes of a table as they are stored, unless it is by length alone.
fn stored_axes(question: &Question) -> Option<String> {
    (!question.by().is_empty()).then(|| question.axis_names())
}

impl StoredProblem {
    fn of(problem: &Problem) -> Self {
        let layout = problem.layout();
        let dots = match layout.sides() {
            Some(sides) => StoredDots::Grid(sides.to_vec()),
            None => StoredDots::Layout { points: layout.points().to_vec(), walls: layout.walls().to_vec() },
        };
        let Constraints { start, end, prefix, include, exclude, max_step, at, conditions, up_to_symmetry } =
            problem.constraints().clone();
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
            },
        }
    }
}

impl JobFile {
    pub fn new(question: &Question, parameters: &SweepParameters, nodes: Nodes) -> Self {
        let SweepParameters {
            word,
            moduli,
            split: Split { corners, inner, outer, cut },
            whole_orbit,
            is_reduced,
        } = parameters.clone();
        let identity = Identity {
            question: StoredProblem::of(&question.problem),
            word: word.to_string(),
            moduli: moduli.into_iter().map(Decimal).collect(),
            split: StoredSplit { corners, inner, outer, cut },
            by: stored_axes(question),
            whole_orbit,
            reduced: is_reduced,
        };
        let id = digest(&identity);
        let program = PROGRAM.to_owned();
        Self { format_version: Self::VERSION, program, id, identity, nodes }
    }

    pub(super) fn has_its_id(&self) -> bool {
        self.id == digest(&self.identity)
    }

    pub fn question(&self) -> Result<Question> {
        let stored = &self.identity.question;
        let layout = match &stored.dots {
            StoredDots::Grid(sides) => Layout::grid(sides)?,
            StoredDots::Layout { points, walls } => {
                Layout::from_points(&stored.name, points.clone(), walls.clone())?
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
        } = stored.constraints.clone();
        let mut constraints = Constraints {
            start,
            end,
            prefix,
            include,
            exclude,
            max_step,
            up_to_symmetry,
            ..Constraints::default()
        };
        for (position, dots) in at {
            constraints.restrict(position, dots);
        }
        for condition in conditions {
            constraints.require(condition.parse()?);
        }
        let problem = Problem::builder(layout.with_free_points(stored.free_points)?)
            .rule(stored.rule.parse()?)
            .min_length(stored.min_length)
            .max_length(stored.max_length.max(stored.min_length))
            .constraints(constraints)
            .numbered_from(stored.numbered_from)
            .build()?;
        let axes = self.identity.by.iter().flat_map(|axes| axes.split(',')).map(str::parse);
        Question::new(&problem, &axes.collect::<Result<Vec<By>, _>>()?)
    }

    pub fn parameters(&self) -> Result<SweepParameters> {
        let Identity {
            word,
            moduli,
            split: StoredSplit { corners, inner, outer, cut },
            whole_orbit,
            reduced,
            ..
        } = self.identity.clone();
        let Some(word) = Word::named(&word) else {
            invalid!("the job's word '{word}' is not known; upgrade lockcount");
        };
        let moduli = moduli.into_iter().map(|modulus| modulus.0).collect();
        Ok(SweepParameters {
            word,
            moduli,
            split: Split { corners, inner, outer, cut },
            whole_orbit,
            is_reduced: reduced,
        })
    }

    /// The parts in which a question differs from this job's. A file's name and the numbering are no part.
    pub fn differences(&self, question: &Question) -> Vec<&'static str> {
        let own = &self.identity.question;
        let other = StoredProblem::of(&question.problem);
        let same_dots = own.dots == other.dots && own.free_points == other.free_points;
        let parts = [
            ("the grid or layout", same_dots),
            ("the rule", own.rule == other.rule),
            ("the minimum length", own.min_length == other.min_length),
            ("the maximum length", own.max_length == other.max_length || !same_dots),
            ("the constraints", own.constraints == other.constraints),
            ("the axes of the table", self.identity.by == stored_axes(question)),
        ];
        parts.into_iter().filter(|(_, same)| !same).map(|(part, _)| part).collect()
    }
}
