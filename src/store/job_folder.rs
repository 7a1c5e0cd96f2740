//! A job's folder: `job.json`, and `shards/N.json` for each finished shard.

use std::fs;
use std::path::{Path, PathBuf};

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::JobFile;
use super::files::{
    Decimal, Stored, Versioned, digest, other_version, prepare_folder, read_json, remove_abandoned_files,
    write_json,
};
use super::lock::FolderLock;
use crate::count::ShardResult;
use crate::error::{Error, Result, invalid};

/// The script that submits a job to Slurm.
pub const SCRIPT: &str = "submit.sh";
/// Every release has begun its script with these lines.
const SCRIPT_OPENING: &str = "#!/bin/sh\n# Usage: submit.sh [sbatch options]\n#\n# Submits the ";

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

/// Fails if something is at `path`, unless `is_ours` knows it by its text.
fn require_own(path: &Path, is_ours: fn(&str) -> bool) -> Result<()> {
    if path.symlink_metadata().is_ok() && !fs::read_to_string(path).is_ok_and(|text| is_ours(&text)) {
        invalid!(
            "lockcount did not write {}, and a job needs that name; move it, or use another folder",
            path.display()
        );
    }
    Ok(())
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
            Stored::OtherVersion(found) => return Err(other_version(&path, found)),
            Stored::Whole(_) => "its id does not match its contents".to_owned(),
            Stored::Damaged(cause) => cause,
        };
        Err(Error::Invalid(format!(
            "{} is damaged ({damage}); restore it, or remove it and make the job again as it was made",
            path.display()
        )))
    }

    /// Fails if the folder has a script that someone else wrote.
    pub fn require_own_script(&self) -> Result<()> {
        require_own(&self.path.join(SCRIPT), |text| {
            text.starts_with(SCRIPT_OPENING) && text.contains("of the lockcount job in this folder")
        })
    }

    /// Fails if a new job would one day write over a file that is someone else's.
    fn require_free_names(&self) -> Result<()> {
        self.require_own_script()?;
        let Ok(shards) = fs::read_dir(self.path.join("shards")) else {
            // No job has ever been here, so no file is ours.
            let names = ["result.txt", "logs/submitted.txt"];
            return names.iter().try_for_each(|name| require_own(&self.path.join(name), |_| false));
        };
        for path in shards.flatten().map(|entry| entry.path()) {
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if number.is_some_and(|number| self.shard_path(number) == path) {
                require_own(&path, |text| text.contains("\"residues\""))?;
            }
        }
        Ok(())
    }

    /// Writes a job, unless the folder has one or another process is first.
    pub fn create_unless_present(&self, job: impl FnOnce() -> JobFile) -> Result<()> {
        if self.read_job()?.is_some() {
            return Ok(());
        }
        self.require_free_names()?;
        self.prepare()?;
        // Many clusters have no locks. If two jobs are then made at once, the shards of one are set aside, and not lost.
        let _lock = FolderLock::take(&self.path);
        if self.read_job()?.is_none() {
            write_json(&self.path.join("job.json"), &job())?;
        }
        Ok(())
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
        write_json(&path, &file)
    }
}
