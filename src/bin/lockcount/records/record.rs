//! Records: one file for each grid and rule, with its counts and how they were obtained.

use std::mem;
use std::path::Path;

use itertools::Itertools;
use lockcount::{Counts, Error, Layout, Problem, Provenance, Result, Rule};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u64 = 1;
/// The modulus in records from configurations that have none: the prime 2^61 − 1.
const FIXED_PRIME: u128 = (1 << 61) - 1;

/// What a record is about. The sides ascend, so N×M and M×N are one subject.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    sides: Vec<usize>,
    pub rule: Rule,
}

impl Subject {
    /// `None` for a question with a layout file, free points or a constraint.
    pub fn of(problem: &Problem) -> Option<Self> {
        let mut sides = problem.plain_grid()?.to_vec();
        sides.sort_unstable();
        Some(Self { sides, rule: problem.rule() })
    }

    /// The same, or an error that says why the question has no record.
    pub fn required(problem: &Problem) -> Result<Self> {
        let why = "records are kept only for whole grids, without a layout file, free points or constraints";
        let Some(subject) = Self::of(problem) else {
            invalid!("{why}; count this one without a folder of records")
        };
        Ok(subject)
    }

    pub fn grid(&self) -> String {
        self.sides.iter().join("x")
    }
}

/// A number that JSON holds as a string, since many readers keep only 53 bits of a bare one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Decimal(BigUint);

impl TryFrom<String> for Decimal {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).or(Err(format!("'{text}' is not a number in range")))
    }
}

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.0.to_string()
    }
}

/// One way in which counts were computed. The fields have the names that a [`Provenance`] gives them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredConfig {
    program: String,
    engine: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<String>,
    moduli: Vec<Decimal>,
    /// Whether the moduli exceeded the proven bound without the largest.
    spare_modulus: bool,
    /// The dots that a sweep took as inner dots, from 0: what tells two splits apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    inner_dots: Option<Vec<usize>>,
    /// The dots in the head of the doubling engine: what tells two of its configurations apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    head_length: Option<usize>,
    seconds: f64,
}

impl StoredConfig {
    fn of(provenance: &Provenance) -> Self {
        let mut config =
            Self::deserialize(serde_json::json!(provenance)).expect("the fields have these types");
        // The modulus of an exact sweep is above every count, and so would check nothing.
        if config.moduli.is_empty() || config.word.as_deref() == Some("exact") {
            config.moduli = vec![Decimal(FIXED_PRIME.into())];
        }
        let program = concat!("lockcount ", env!("CARGO_PKG_VERSION")).to_owned();
        Self { program, seconds: (config.seconds * 1000.0).round() / 1000.0, ..config }
    }

    fn same_method(&self, other: &Self) -> bool {
        (&self.engine, &self.moduli, &self.inner_dots, self.head_length)
            == (&other.engine, &other.moduli, &other.inner_dots, other.head_length)
    }

    fn residues(&self, count: &BigUint) -> Vec<Decimal> {
        self.moduli.iter().map(|modulus| Decimal(count % &modulus.0)).collect()
    }
}

/// Another configuration that gave the same counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Confirmation {
    how: String,
    max_length: usize,
    route: StoredConfig,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredCount {
    length: usize,
    count: Decimal,
    /// One for each of the moduli in `obtained`.
    residues: Vec<Decimal>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    format_version: u64,
    grid: String,
    rule: String,
    max_length: usize,
    obtained: StoredConfig,
    confirmed_by: Vec<Confirmation>,
    counts: Vec<StoredCount>,
}

impl Record {
    fn new(subject: &Subject, counts: &Counts) -> Self {
        let obtained = StoredConfig::of(&counts.provenance()[0]);
        let line = |(length, count): (usize, &BigUint)| StoredCount {
            length,
            count: Decimal(count.clone()),
            residues: obtained.residues(count),
        };
        Self {
            format_version: FORMAT_VERSION,
            grid: subject.grid(),
            rule: subject.rule.to_string(),
            max_length: counts.from_zero().len() - 1,
            counts: counts.from_zero().iter().enumerate().map(line).collect(),
            confirmed_by: vec![],
            obtained,
        }
    }

    /// Whether a file's text is meant as a record.
    pub fn is_meant(text: &str) -> bool {
        text.trim_start().starts_with('{')
            && text.contains("\"format_version\"")
            && text.contains("\"obtained\"")
    }

    /// Reads and checks the text of a file.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let version = serde_json::from_str::<serde_json::Value>(text)
            .ok()
            .and_then(|file| file["format_version"].as_u64());
        if let Some(found) = version.filter(|&found| found != FORMAT_VERSION) {
            invalid!(
                "{} has format version {found}, which this lockcount does not know; upgrade lockcount",
                path.display()
            );
        }
        let record: Self = serde_json::from_str(text).map_err(|cause| damaged(path, &cause.to_string()))?;
        record.damage().map_or(Ok(record), |damage| Err(damaged(path, &damage)))
    }

    fn damage(&self) -> Option<String> {
        let moduli = &self.obtained.moduli;
        match self.problem() {
            Err(cause) => return Some(cause.to_string()),
            Ok(problem) if problem.max_length() != self.max_length => {
                return Some("it is longer than its grid allows".to_owned());
            }
            Ok(_) => {}
        }
        if !self.counts.iter().map(|line| line.length).eq(0..=self.max_length) {
            return Some(format!("its lengths are not 0 to {}", self.max_length));
        }
        if moduli.is_empty() || moduli.iter().any(|modulus| modulus.0.bits() < 2) {
            return Some("its moduli are missing or below 2".to_owned());
        }
        let wrong = self.counts.iter().find(|line| self.obtained.residues(&line.count.0) != line.residues)?;
        Some(format!(
            "the count {} of length {} does not have the stored residues",
            wrong.count.0, wrong.length
        ))
    }

    /// The question that the record answers, from length 0.
    pub fn problem(&self) -> Result<Problem> {
        Problem::builder(self.grid.parse::<Layout>()?)
            .rule(self.rule.parse()?)
            .min_length(0)
            .max_length(self.max_length)
            .build()
    }

    pub fn engine(&self) -> &str {
        &self.obtained.engine
    }

    /// The counts from length 0.
    pub fn counts(&self) -> Vec<BigUint> {
        self.counts.iter().map(|line| line.count.0.clone()).collect()
    }

    /// The record of new `counts`, with what an `earlier` record that agrees has. `None` if they add nothing to that.
    pub fn updated(earlier: Option<Self>, subject: &Subject, counts: &Counts) -> Option<Self> {
        let mut record = Self::new(subject, counts);
        let new_length = record.max_length;
        let mut unchanged_if = None;
        if let Some(mut earlier) = earlier {
            if earlier.max_length >= record.max_length {
                unchanged_if = Some(earlier.confirmed_by.len());
                mem::swap(&mut earlier, &mut record);
            }
            record.confirmed_by.append(&mut earlier.confirmed_by);
            record.confirm("another run", earlier.max_length, earlier.obtained);
        }
        if let Some(route) = counts.provenance().get(1).map(StoredConfig::of) {
            record.confirm("double check", new_length, route);
        }
        (unchanged_if != Some(record.confirmed_by.len())).then_some(record)
    }

    /// Notes that `route` gave the same counts up to `max_length`, unless that says nothing new.
    fn confirm(&mut self, how: &str, max_length: usize, route: StoredConfig) {
        let known =
            |earlier: &Confirmation| earlier.route.same_method(&route) && earlier.max_length >= max_length;
        if !self.obtained.same_method(&route) && !self.confirmed_by.iter().any(known) {
            self.confirmed_by.push(Confirmation { how: how.to_owned(), max_length, route });
        }
    }
}

pub fn damaged(path: &Path, damage: &str) -> Error {
    Error::CheckFailed(format!(
        "the record {} is damaged: {damage}; restore it, or remove it and count again",
        path.display()
    ))
}
