//! A folder of records.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use lockcount::{Counts, Error, Result};
use num_bigint::BigUint;

use super::consistency::differences;
use super::files::write_atomically;
use super::lock::FolderLock;
use super::record::{Record, Subject, damaged};
use crate::input::text::decoded;

pub struct Results {
    folder: PathBuf,
}

impl Results {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Makes the folder if need be, and tests that records can be written.
    pub fn prepare(&self) -> Result<()> {
        fs::create_dir_all(&self.folder).map_err(Error::io("create the folder", &self.folder))?;
        tempfile::tempfile_in(&self.folder).map_err(Error::io("write in the folder", &self.folder))?;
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
        let mut paths = records.map(|entry| entry.path()).collect_vec();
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
        let text = match File::open(path).map(decoded).and_then(io::read_to_string) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            text => text.map_err(Error::io("read", path))?,
        };
        let record = Record::parse(path, &text)?;
        let problem = record.problem()?;
        if Subject::of(&problem).is_none_or(|subject| self.path(&subject) != path) {
            return Err(damaged(
                path,
                &format!("it holds {} under the rule {}", problem.layout(), problem.rule()),
            ));
        }
        Ok(Some(record))
    }

    /// Saves `counts`, or compares them with the record and extends it. A record that disagrees
    /// stays as it is.
    pub fn save(&self, subject: &Subject, counts: &Counts) -> Result<()> {
        let _lock = self.lock()?;
        let path = self.path(subject);
        let earlier = self.read(&path)?;
        let recorded = earlier.as_ref().map(Record::counts).unwrap_or_default();
        let differences = differences(&recorded, "computed", counts.from_zero()).join("\n  ");
        if !differences.is_empty() {
            let message =
                format!("the record {} disagrees, and stays as it is:\n  {differences}", path.display());
            return Err(Error::CheckFailed(message));
        }
        let Some(record) = Record::updated(earlier, subject, counts) else { return Ok(()) };
        write_atomically(&path, &(serde_json::to_string_pretty(&record).expect("it is plain data") + "\n"))
    }
}
