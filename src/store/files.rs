//! What the files of a job share: atomic writes, a format version, and numbers as decimal strings.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use hmac_sha256::Hash as Sha256;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Temporary files are later removed by their name, so it is one that no user would choose.
const TEMPORARY_PREFIX: &str = ".lockcount-writing-";
/// A temporary file that is older than this has no writer any more, even if the clocks of two nodes differ.
const ABANDONED_AGE: Duration = Duration::from_secs(3600);

/// A new file with the usual permissions, which is removed unless it is persisted.
fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))
}

/// Makes the folder if need be, and tests that files can be written in it.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
    temporary_file(folder).and_then(NamedTempFile::close).map_err(Error::io("write in the folder", folder))
}

/// Removes the temporary files of writers that were killed, as far as it can.
pub fn remove_abandoned_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) && age() > Some(ABANDONED_AGE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The SHA-256 of a value's compact JSON, in hexadecimal.
pub fn digest(value: &impl Serialize) -> String {
    let hash = Sha256::hash(&serde_json::to_vec(value).expect("stored types are plain data"));
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A kind of stored file.
pub trait Versioned: DeserializeOwned {
    /// The `format_version` that is written. All earlier ones are read, since later ones only add what may be absent.
    const VERSION: u64;
}

/// The file appears whole or not at all. With `keeps_earlier`, one that is there already stays.
pub fn write_json(path: &Path, value: &impl Serialize, keeps_earlier: bool) -> Result<()> {
    let folder = path.parent().expect("a stored file is in a folder");
    let write = || -> io::Result<()> {
        let mut file = temporary_file(folder)?;
        file.write_all((serde_json::to_string_pretty(value)? + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        if keeps_earlier {
            // A file system that cannot keep it may let two jobs be made at once. The shards of one are then set aside.
            match file.persist_noclobber(path) {
                Err(failure) if !path.exists() => file = failure.file,
                _ => return Ok(()),
            }
        }
        file.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io("write", path))?;
    // Windows and some network file systems cannot sync a folder. The file is whole all the same.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// What a stored file turned out to hold.
pub enum Stored<T> {
    Whole(T),
    Absent,
    Damaged(String),
    OtherVersion(u64),
}

pub fn read_json<T: Versioned>(path: &Path) -> Result<Stored<T>> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u64,
    }
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Stored::Absent),
        bytes => bytes.map_err(Error::io("read", path))?,
    };
    let text = &encoding_rs::UTF_8.decode(&bytes).0;
    let parsed = serde_json::from_str(text).and_then(|Version { format_version: found }| {
        let is_known = (1..=T::VERSION).contains(&found);
        if is_known { serde_json::from_str(text).map(Stored::Whole) } else { Ok(Stored::OtherVersion(found)) }
    });
    Ok(parsed.unwrap_or_else(|cause| Stored::Damaged(cause.to_string())))
}

/// A number that JSON holds as a string, since many readers keep only 53 bits of a bare one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal<T>(pub T);

impl<T: std::fmt::Display> Serialize for Decimal<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse()
            .map(Self)
            .map_err(|_| serde::de::Error::custom(format!("'{text}' is not a number in range")))
    }
}
