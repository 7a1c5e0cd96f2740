//! A job's folder: `job.json`, `submit.sh`, and `shards/N.json` for each finished shard.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::files::{Decimal, Stored, lock_folder, other_version, prepare_folder, read_json, write_json};
use super::question::Question;
use super::{PROGRAM, submit};
use crate::count::sweep::{Recipe, Split, Tally, Word};
use crate::error::{Error, Result};
use crate::problem::Problem;

const FORMAT_VERSION: u64 = 1;

/// The SHA-256 of a value's compact JSON, in hexadecimal.
fn digest(value: &impl Serialize) -> String {
    let hash = Sha256::digest(serde_json::to_vec(value).expect("stored types are plain data"));
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Everything that decides what the shards compute.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Identity {
    question: Question,
    word: Word,
    moduli: Vec<Decimal<u128>>,
    split: Split,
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobFile {
    format_version: u64,
    program: String,
    /// The digest of the identity.
    id: String,
    identity: Identity,
    pub nodes: Nodes,
}

impl JobFile {
    pub fn new(problem: &Problem, recipe: &Recipe, nodes: Nodes) -> Self {
        let moduli = recipe.moduli.iter().copied().map(Decimal).collect();
        let identity = Identity {
            question: Question::of(problem),
            word: recipe.word,
            moduli,
            split: recipe.split.clone(),
        };
        Self {
            format_version: FORMAT_VERSION,
            program: PROGRAM.to_owned(),
            id: digest(&identity),
            identity,
            nodes,
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        self.identity.question.problem()
    }

    pub fn recipe(&self) -> Recipe {
        let Identity { word, moduli, split, .. } = &self.identity;
        Recipe { word: *word, moduli: moduli.iter().map(|modulus| modulus.0).collect(), split: split.clone() }
    }

    /// The parts in which `problem` differs from this job's question.
    pub fn differences(&self, problem: &Problem) -> Vec<&'static str> {
        self.identity.question.differences(&Question::of(problem))
    }
}

#[derive(Serialize, Deserialize)]
struct ShardFile {
    format_version: u64,
    job: String,
    shard: usize,
    residues: Vec<Vec<Decimal<u64>>>,
    milliseconds: u64,
    checksum: String,
}

impl ShardFile {
    fn expected_checksum(&self) -> String {
        digest(&(&self.job, self.shard, &self.residues))
    }
}

pub enum ShardState {
    Finished {
        tally: Tally,
        seconds: f64,
    },
    Missing,
    Damaged,
    /// The file is whole, but belongs to another job, shard or format version.
    Foreign,
}

pub struct JobFolder {
    path: PathBuf,
}

impl JobFolder {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn shard_path(&self, shard: usize) -> PathBuf {
        self.path.join("shards").join(format!("{shard}.json"))
    }

    /// Makes the folders if need be, and tests that shards can be written.
    pub fn prepare(&self) -> Result<()> {
        prepare_folder(&self.path.join("shards"))
    }

    pub fn read_job(&self) -> Result<Option<JobFile>> {
        let path = self.path.join("job.json");
        let damage = match read_json::<JobFile>(&path, FORMAT_VERSION)? {
            Stored::Whole(job) if job.id == digest(&job.identity) => return Ok(Some(job)),
            Stored::Absent => return Ok(None),
            Stored::OtherVersion(found) => return Err(other_version(&path, found)),
            Stored::Whole(_) => "its id does not match its contents".to_owned(),
            Stored::Damaged(cause) => cause,
        };
        Err(Error::Invalid(format!(
            "{} is damaged ({damage}); restore it, or remove it and make the job again with the same flags",
            path.display()
        )))
    }

    /// Writes `job`, unless another process was first. Returns the job that the folder then holds.
    pub fn create(&self, job: JobFile) -> Result<JobFile> {
        self.prepare()?;
        let _lock = lock_folder(&self.path);
        if let Some(earlier) = self.read_job()? {
            return Ok(earlier);
        }
        submit::write_script(&self.path, &job.nodes)?;
        write_json(&self.path.join("job.json"), &job)?;
        Ok(job)
    }

    pub fn read_shard(&self, job: &JobFile, shard: usize) -> Result<ShardState> {
        Ok(match read_json::<ShardFile>(&self.shard_path(shard), FORMAT_VERSION)? {
            Stored::Absent => ShardState::Missing,
            Stored::Damaged(_) => ShardState::Damaged,
            Stored::OtherVersion(_) => ShardState::Foreign,
            Stored::Whole(file) if file.checksum != file.expected_checksum() => ShardState::Damaged,
            Stored::Whole(file) if file.job != job.id || file.shard != shard => ShardState::Foreign,
            Stored::Whole(file) => ShardState::Finished {
                tally: file
                    .residues
                    .iter()
                    .map(|row| row.iter().map(|residue| residue.0).collect())
                    .collect(),
                seconds: file.milliseconds as f64 / 1000.0,
            },
        })
    }

    /// Stores a shard. A foreign file in its place is someone's finished work, and is set aside.
    pub fn write_shard(&self, job: &JobFile, shard: usize, tally: &Tally, seconds: f64) -> Result<()> {
        let path = self.shard_path(shard);
        if let ShardState::Foreign = self.read_shard(job, shard)? {
            let aside =
                (1..).map(|nth| path.with_extension(format!("foreign-{nth}"))).find(|aside| !aside.exists());
            fs::copy(&path, aside.unwrap_or_default()).map_err(Error::io("set aside", &path))?;
        }
        let mut file = ShardFile {
            format_version: FORMAT_VERSION,
            job: job.id.clone(),
            shard,
            residues: tally.iter().map(|row| row.iter().copied().map(Decimal).collect()).collect(),
            milliseconds: (seconds * 1000.0) as u64,
            checksum: String::new(),
        };
        file.checksum = file.expected_checksum();
        write_json(&path, &file)
    }
}
