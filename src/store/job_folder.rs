//! A job's folder: `job.json`, and `shards/N.json` for each finished shard.

use std::fs;
use std::path::{Path, PathBuf};

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::JobFile;
use super::files::{
    Decimal, Stored, Versioned, digest, prepare_folder, read_json, remove_abandoned_files, write_json,
};
use crate::count::ShardResult;
use crate::error::{Error, Result, invalid};

#[derive(Serialize, Deserialize)]
struct ShardFile {
    format_version: u64,
    job: String,
    shard: usize,
    residues: Vec<Vec<Decimal<BigInt>>>,
    milliseconds: u64,
    checksum: String,
}

impl Versioned for ShardFile {
    const VERSION: u64 = 1;
}

impl ShardFile {
    fn expected_checksum(&self) -> String {
        digest(&(&self.job, self.shard, &self.residues))
    }
}

pub enum ShardState {
    Finished {
        result: ShardResult,
        seconds: f64,
    },
    Missing,
    Damaged,
    /// The file is whole, but belongs to another job, shard or format version.
    Foreign,
}

pub struct JobFolder {
    pub path: PathBuf,
}

impl JobFolder {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    pub fn shard_path(&self, shard: usize) -> PathBuf {
        self.path.join("shards").join(format!("{shard}.json"))
    }

    /// Makes the folders if need be, and tests that shards can be written.
    pub fn prepare(&self) -> Result<()> {
        prepare_folder(&self.path.join("shards"))
    }

    /// Removes what a process left behind that was killed while it wrote a file.
    pub fn remove_abandoned_files(&self) {
        remove_abandoned_files(&self.path);
        remove_abandoned_files(&self.path.join("shards"));
    }

    pub fn read_job(&self) -> Result<Option<JobFile>> {
        let path = self.path.join("job.json");
        let damage = match read_json::<JobFile>(&path)? {
            Stored::Whole(job) if job.has_its_id() => return Ok(Some(job)),
            Stored::Absent => return Ok(None),
            Stored::OtherVersion(found) => invalid!(
                "{} has format version {found}, which this lockcount does not know; upgrade lockcount",
                path.display()
            ),
            Stored::Whole(_) => "its id does not match its contents".to_owned(),
            Stored::Damaged(cause) => cause,
        };
        Err(Error::Invalid(format!(
            "{} is damaged ({damage}); restore it, or remove it and make the job again as it was made",
            path.display()
        )))
    }

    /// Writes a job, unless the folder has one or another process is first. Fails if a shard would one day be written
    /// over a file that is someone else's.
    pub fn create_unless_present(&self, job: impl FnOnce() -> JobFile) -> Result<()> {
        if self.read_job()?.is_some() {
            return Ok(());
        }
        for path in
            fs::read_dir(self.path.join("shards")).into_iter().flatten().flatten().map(|entry| entry.path())
        {
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            let is_a_shard = fs::read_to_string(&path).is_ok_and(|text| text.contains("\"residues\""));
            if number.is_some_and(|number| self.shard_path(number) == path) && !is_a_shard {
                invalid!(
                    "lockcount did not write {}, and a job needs that name; move it, or use another folder",
                    path.display()
                );
            }
        }
        self.prepare()?;
        write_json(&self.path.join("job.json"), &job(), true)
    }

    pub fn read_shard(&self, job: &JobFile, shard: usize) -> Result<ShardState> {
        Ok(match read_json::<ShardFile>(&self.shard_path(shard))? {
            Stored::Absent => ShardState::Missing,
            Stored::Damaged(_) => ShardState::Damaged,
            Stored::OtherVersion(_) => ShardState::Foreign,
            Stored::Whole(file) if file.checksum != file.expected_checksum() => ShardState::Damaged,
            Stored::Whole(file) if file.job != job.id || file.shard != shard => ShardState::Foreign,
            Stored::Whole(file) => {
                let row = |row: Vec<Decimal<BigInt>>| row.into_iter().map(|number| number.0).collect();
                let seconds = file.milliseconds as f64 / 1000.0;
                ShardState::Finished { result: file.residues.into_iter().map(row).collect(), seconds }
            }
        })
    }

    /// Stores a shard. A foreign file in its place is someone's finished work, and is set aside.
    pub fn write_shard(&self, job: &JobFile, shard: usize, result: ShardResult, seconds: f64) -> Result<()> {
        let path = self.shard_path(shard);
        if let ShardState::Foreign = self.read_shard(job, shard)? {
            let aside =
                (1..).map(|nth| path.with_extension(format!("foreign-{nth}"))).find(|aside| !aside.exists());
            fs::copy(&path, aside.unwrap_or_default()).map_err(Error::io("set aside", &path))?;
        }
        let mut file = ShardFile {
            format_version: ShardFile::VERSION,
            job: job.id.clone(),
            shard,
            residues: result.into_iter().map(|row| row.into_iter().map(Decimal).collect()).collect(),
            milliseconds: (seconds * 1000.0) as u64,
            checksum: String::new(),
        };
        file.checksum = file.expected_checksum();
        write_json(&path, &file, false)
    }
}
