//! Records: one file for each grid and rule, with its counts and how they were obtained.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::PROGRAM;
use super::files::{
    Decimal, Stored, Versioned, other_version, parse_json, prepare_folder, read_json, write_json,
};
use super::lock::FolderLock;

use crate::count::{Counts, Provenance, differences};
use crate::display::joined;
use crate::error::{Error, Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::problem::Problem;

/// The modulus in records from configurations that have none: the prime 2^61 − 1.
const FIXED_PRIME: u128 = (1 << 61) - 1;

/// What a record is about. The sides ascend, so N×M and M×N are one subject.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    sides: Vec<usize>,
    rule: Rule,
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
        joined(&self.sides, "x")
    }
}

/// One way in which counts were computed.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredConfig {
    program: String,
    engine: String,
    #[serde(flatten)]
    details: Details,
    seconds: f64,
}

/// The fields of [`Provenance::details`] that a record keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<String>,
    moduli: Vec<Decimal<u128>>,
    /// Whether the moduli exceeded the proven bound without the largest.
    spare_modulus: bool,
    /// The dots that a sweep took as inner dots, from 0: what tells two splits apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    inner_dots: Option<Vec<usize>>,
    /// The dots in the head of the doubling engine: what tells two of its configurations apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    head_length: Option<usize>,
}

impl StoredConfig {
    fn of(provenance: &Provenance) -> Self {
        let mut details =
            Details::deserialize(&provenance.details).expect("the engines name their fields as records do");
        // The modulus of an exact sweep is above every count, and so would check nothing.
        if details.moduli.is_empty() || details.word.as_deref() == Some("exact") {
            details.moduli = vec![Decimal(FIXED_PRIME)];
        }
        let seconds = (provenance.seconds * 1000.0).round() / 1000.0;
        Self { program: PROGRAM.to_owned(), engine: provenance.engine.to_owned(), details, seconds }
    }

    fn same_method(&self, other: &Self) -> bool {
        let [own, others] = [&self.details, &other.details];
        (&self.engine, &own.moduli, &own.inner_dots, own.head_length)
            == (&other.engine, &others.moduli, &others.inner_dots, others.head_length)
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
    count: Decimal<BigUint>,
    /// One for each of the moduli in `obtained`.
    residues: Vec<Decimal<BigUint>>,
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

impl Versioned for Record {
    const VERSION: u64 = 1;
}

impl Record {
    fn new(subject: &Subject, counts: &Counts) -> Self {
        let obtained = StoredConfig::of(&counts.provenance[0]);
        let line = |(length, count): (usize, &BigUint)| StoredCount {
            length,
            count: Decimal(count.clone()),
            residues: obtained.details.moduli.iter().map(|modulus| Decimal(count % modulus.0)).collect(),
        };
        Self {
            format_version: Self::VERSION,
            grid: subject.grid(),
            rule: subject.rule.to_string(),
            max_length: counts.from_zero.len() - 1,
            counts: counts.from_zero.iter().enumerate().map(line).collect(),
            confirmed_by: Vec::new(),
            obtained,
        }
    }

    /// Checks the record in a file that has been read. `None` if the file is not meant as a record.
    pub fn parse(path: &Path, text: &str) -> Option<Result<Option<Self>>> {
        let is_meant = text.trim_start().starts_with('{')
            && text.contains("\"format_version\"")
            && text.contains("\"obtained\"");
        is_meant.then(|| Self::checked(path, parse_json(text)))
    }

    fn checked(path: &Path, stored: Stored<Self>) -> Result<Option<Self>> {
        let damage = match stored {
            Stored::Absent => return Ok(None),
            Stored::OtherVersion(found) => return Err(other_version(path, found)),
            Stored::Damaged(cause) => cause,
            Stored::Whole(record) => match record.damage() {
                Some(damage) => damage,
                None => return Ok(Some(record)),
            },
        };
        Err(damaged(path, &damage))
    }

    fn damage(&self) -> Option<String> {
        let moduli = &self.obtained.details.moduli;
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
        if moduli.is_empty() || moduli.iter().any(|modulus| modulus.0 < 2) {
            return Some("its moduli are missing or below 2".to_owned());
        }
        let residues = |line: &StoredCount| {
            moduli.iter().map(|modulus| Decimal(&line.count.0 % modulus.0)).collect::<Vec<_>>()
        };
        let wrong = self.counts.iter().find(|line| residues(line) != line.residues)?;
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

    /// Notes that `route` gave the same counts up to `max_length`, unless that says nothing new.
    fn confirm(&mut self, how: &str, max_length: usize, route: StoredConfig) {
        let known =
            |earlier: &Confirmation| earlier.route.same_method(&route) && earlier.max_length >= max_length;
        if !self.obtained.same_method(&route) && !self.confirmed_by.iter().any(known) {
            self.confirmed_by.push(Confirmation { how: how.to_owned(), max_length, route });
        }
    }
}

fn damaged(path: &Path, damage: &str) -> Error {
    Error::CheckFailed(format!(
        "the record {} is damaged: {damage}; restore it, or remove it and count again",
        path.display()
    ))
}

/// A folder of records.
pub struct Results {
    folder: PathBuf,
}

impl Results {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Makes the folder if need be, and tests that records can be written.
    pub fn prepare(&self) -> Result<()> {
        prepare_folder(&self.folder)?;
        self.lock().map(drop)
    }

    /// Without a lock, two processes that save the same record could lose one update.
    fn lock(&self) -> Result<FolderLock> {
        match FolderLock::take(&self.folder) {
            Ok(lock) => Ok(lock),
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
                Err(Error::io("lock", &self.folder)(cause))
            }
            Err(cause) => invalid!(
                "cannot lock {} ({cause}); keep the records on a file system that has locks, such as a local disk",
                self.folder.display()
            ),
        }
    }

    fn path(&self, subject: &Subject) -> PathBuf {
        self.folder.join(format!("{}-{}.json", subject.grid(), subject.rule))
    }

    /// The files that should be records: the JSON files whose name begins with a digit.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(&self.folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(Error::io("read the folder", &self.folder))?;
        let is_record =
            |name: &str| name.ends_with(".json") && name.starts_with(|first: char| first.is_ascii_digit());
        let records = entries.into_iter().filter(|entry| is_record(&entry.file_name().to_string_lossy()));
        let mut paths: Vec<PathBuf> = records.map(|entry| entry.path()).collect();
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        Ok(paths)
    }

    /// The counts from length 0 that this folder has for a subject, which may be none.
    pub fn counts(&self, subject: &Subject) -> Result<Vec<BigUint>> {
        Ok(self.read(&self.path(subject))?.map(|record| record.counts()).unwrap_or_default())
    }

    /// The error for a subject's record that cannot be right.
    pub fn damaged(&self, subject: &Subject, damage: &str) -> Error {
        damaged(&self.path(subject), damage)
    }

    /// Reads a file of this folder, which must hold the record that its name promises.
    pub fn read(&self, path: &Path) -> Result<Option<Record>> {
        let Some(record) = Record::checked(path, read_json(path)?)? else { return Ok(None) };
        if Subject::of(&record.problem()?).is_none_or(|subject| self.path(&subject) != path) {
            return Err(damaged(path, &format!("it holds {} under the rule {}", record.grid, record.rule)));
        }
        Ok(Some(record))
    }

    /// Saves `counts`, or compares them with the record and extends it. A record that disagrees
    /// stays as it is.
    pub fn save(&self, subject: &Subject, counts: &Counts) -> Result<()> {
        let _lock = self.lock()?;
        let path = self.path(subject);
        let mut record = Record::new(subject, counts);
        let new_length = record.max_length;
        let mut unchanged_if = None;
        if let Some(mut earlier) = self.read(&path)? {
            let differences = differences([("recorded", &earlier.counts()), ("computed", &counts.from_zero)]);
            if !differences.is_empty() {
                return Err(Error::CheckFailed(format!(
                    "the record {} disagrees, and stays as it is:{differences}",
                    path.display()
                )));
            }
            if earlier.max_length >= record.max_length {
                unchanged_if = Some(earlier.confirmed_by.len());
                std::mem::swap(&mut earlier, &mut record);
            }
            record.confirmed_by.append(&mut earlier.confirmed_by);
            record.confirm("another run", earlier.max_length, earlier.obtained);
        }
        if let Some(route) = counts.provenance.get(1).map(StoredConfig::of) {
            record.confirm("double check", new_length, route);
        }
        if unchanged_if == Some(record.confirmed_by.len()) { Ok(()) } else { write_json(&path, &record) }
    }
}
