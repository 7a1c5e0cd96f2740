//! `job.json`, in types of its own. A job's id is the digest of their JSON, so no change elsewhere can alter it.
//! The fields must keep their order, and one that is added must be left out where it has its default.

use std::ops::Not;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::PROGRAM;
use super::files::{Decimal, Versioned, digest};
use super::stored_problem::StoredProblem;
use crate::count::sweep::{Split, SweepSettings, Word};
use crate::count::{DoublingSettings, Engine, EngineConfig, Role, Settings, WalkSettings};
use crate::error::{Result, invalid};
use crate::problem::{By, Question, Search};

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
    const VERSION: u64 = 5;
}

/// What a job was sized for. None of it changes a result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Nodes {
    pub threads: usize,
    /// What the tables of a shard may take.
    pub memory_bytes: u64,
    pub time_limit_seconds: Option<u64>,
    /// The planned time of each count. Before version 5 a job had one count, with no setup.
    #[serde(default)]
    pub counts: Vec<PlannedTime>,
    /// The planned time of all shards together.
    pub planned_seconds: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlannedTime {
    pub seconds: f64,
    /// The part of that time which each process repeats.
    pub setup_seconds: f64,
}

/// Everything that decides what the shards compute: a question, with either its one count or a list of them. A count in
/// that list has the same form.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Identity {
    question: StoredProblem,
    #[serde(flatten)]
    sweep: Option<StoredSweep>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    whole_orbit: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    reduced: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    without_symmetries: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    doubling: Option<DoublingSettings>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    walk: Option<WalkSettings>,
    /// The engine of a count that is one shard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    undivided: Option<Engine>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    #[serde(default, skip_serializing_if = "Not::not")]
    share: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    counts: Vec<Identity>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredSweep {
    word: String,
    moduli: Vec<Decimal<u128>>,
    split: StoredSplit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredSplit {
    corners: Vec<usize>,
    inner: Vec<usize>,
    outer: Vec<usize>,
    cut: Vec<usize>,
}

/// The axes of a table as they are stored, unless it is by length alone.
fn stored_axes(question: &Question) -> Option<String> {
    question.is_table().then(|| question.axes().join(","))
}

impl Identity {
    fn of_question(question: &Question) -> Self {
        Self {
            question: StoredProblem::of(&question.problem),
            sweep: None,
            by: stored_axes(question),
            whole_orbit: false,
            reduced: false,
            without_symmetries: false,
            doubling: None,
            walk: None,
            undivided: None,
            role: None,
            share: question.has_share,
            counts: vec![],
        }
    }

    fn of_count(role: Option<Role>, config: &EngineConfig) -> Self {
        let count = Self {
            reduced: config.search.is_reduced,
            without_symmetries: config.lacks_symmetries,
            role,
            ..Self::of_question(&config.question)
        };
        match config.settings.clone() {
            Settings::Sweep(SweepSettings { word, moduli, split, whole_orbit }) => {
                let Split { corners, inner, outer, cut } = split;
                let split = StoredSplit { corners, inner, outer, cut };
                let moduli = moduli.into_iter().map(Decimal).collect();
                Self {
                    sweep: Some(StoredSweep { word: word.to_string(), moduli, split }),
                    whole_orbit,
                    ..count
                }
            }
            Settings::Doubling(settings) => Self { doubling: Some(settings), ..count },
            Settings::Walk(settings) => Self { walk: Some(settings), ..count },
            Settings::Undivided => Self { undivided: Some(config.engine), ..count },
        }
    }

    fn question(&self) -> Result<Question> {
        let axes = self.by.iter().flat_map(|axes| axes.split(',')).map(str::parse);
        let question = Question::new(&self.question.problem()?, &axes.collect::<Result<Vec<By>, _>>()?)?;
        Ok(Question { has_share: self.share, ..question })
    }

    fn engine_and_settings(&self) -> Result<(Engine, Settings)> {
        Ok(match (self.sweep.clone(), self.doubling, self.walk, self.undivided) {
            (Some(StoredSweep { word, moduli, split }), ..) => {
                let Some(word) = Word::named(&word) else {
                    invalid!("the job's word '{word}' is not known; upgrade lockcount");
                };
                let StoredSplit { corners, inner, outer, cut } = split;
                let moduli = moduli.into_iter().map(|modulus| modulus.0).collect();
                let split = Split { corners, inner, outer, cut };
                (
                    Engine::Sweep,
                    Settings::Sweep(SweepSettings { word, moduli, split, whole_orbit: self.whole_orbit }),
                )
            }
            (_, Some(settings), ..) => (Engine::Doubling, Settings::Doubling(settings)),
            (_, _, Some(settings), _) => (Engine::Walk, Settings::Walk(settings)),
            (.., Some(engine)) => (engine, Settings::Undivided),
            _ => invalid!("a count of the job names no engine; make the job anew"),
        })
    }

    fn count(&self) -> Result<(Role, EngineConfig)> {
        let (engine, settings) = self.engine_and_settings()?;
        let asked = self.question()?;
        // Before version 5, a job for classes had only the first term of Burnside's lemma.
        let question = asked.about(asked.problem.up_to_symmetry(false));
        let search = match self.reduced || self.without_symmetries {
            true => Search::reduced(&question, !self.without_symmetries),
            false => Search::new(&question),
        };
        let config =
            EngineConfig { question, search, engine, lacks_symmetries: self.without_symmetries, settings };
        Ok((self.role.unwrap_or(Role::Term(1)), config))
    }
}

impl JobFile {
    pub fn new(question: &Question, counts: &[(Role, &EngineConfig)], nodes: Nodes) -> Self {
        let identity = match *counts {
            [(Role::Term(1), config)] if config.question == *question => Identity::of_count(None, config),
            _ => Identity {
                counts: counts.iter().map(|&(role, config)| Identity::of_count(Some(role), config)).collect(),
                ..Identity::of_question(question)
            },
        };
        Self {
            format_version: Self::VERSION,
            program: PROGRAM.to_owned(),
            id: digest(&identity),
            identity,
            nodes,
        }
    }

    pub(super) fn has_its_id(&self) -> bool {
        self.id == digest(&self.identity)
    }

    pub fn question(&self) -> Result<Question> {
        self.identity.question()
    }

    /// The counts that have shards. Each term is followed by its checks.
    pub fn counts(&self) -> Result<Vec<(Role, EngineConfig)>> {
        match &self.identity.counts[..] {
            [] => Ok(vec![self.identity.count()?]),
            counts => counts.iter().map(Identity::count).collect(),
        }
    }

    /// Whether it lists no more than one count, so that classes would still lack the patterns that symmetries fix.
    pub fn is_one_count(&self) -> bool {
        self.identity.counts.is_empty()
    }

    /// The parts in which a question differs from this job's. Whether it asks for a share is no part.
    pub fn differences(&self, question: &Question) -> Vec<&'static str> {
        let mut parts = self.identity.question.differences(&question.problem);
        parts.extend((self.identity.by != stored_axes(question)).then_some("the axes of the table"));
        parts
    }
}
