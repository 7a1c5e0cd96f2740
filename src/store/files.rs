//! What all stored files share: atomic writes, a format version, and numbers as decimal strings.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Makes the folder if need be, and tests that files can be written in it.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
    let probe = AtomicWriteFile::open(folder.join("probe"));
    probe.and_then(AtomicWriteFile::discard).map_err(Error::io("write in the folder", folder))
}

/// Keeps other processes from changing the folder until the result is dropped. Where the file
/// system has no locks, writes are still atomic.
pub fn lock_folder(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// The file appears whole or not at all.
pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map_err(Error::io("write", path))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(
        path,
        &(serde_json::to_string_pretty(value).expect("stored types are plain data") + "\n"),
    )
}

/// What a stored file turned out to hold.
pub enum Stored<T> {
    Whole(T),
    Absent,
    Damaged(String),
    OtherVersion(u64),
}

pub fn read_json<T: DeserializeOwned>(path: &Path, version: u64) -> Result<Stored<T>> {
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Stored::Absent),
        bytes => bytes.map_err(Error::io("read", path))?,
    };
    Ok(parse_json(&encoding_rs::UTF_8.decode(&bytes).0, version))
}

pub fn parse_json<T: DeserializeOwned>(text: &str, version: u64) -> Stored<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u64,
    }
    let parsed = serde_json::from_str(text).and_then(|Versioned { format_version }| match format_version {
        found if found == version => serde_json::from_str(text).map(Stored::Whole),
        found => Ok(Stored::OtherVersion(found)),
    });
    parsed.unwrap_or_else(|cause| Stored::Damaged(cause.to_string()))
}

pub fn other_version(path: &Path, found: u64) -> Error {
    Error::Invalid(format!(
        "{} has format version {found}, which this lockcount does not know; upgrade lockcount",
        path.display()
    ))
}

/// A number that JSON holds as a string, since many readers keep only 53 bits of a bare one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal<T>(pub T);

impl<T: std::fmt::Display> Serialize for Decimal<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: std::str::FromStr> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse()
            .map(Self)
            .map_err(|_| serde::de::Error::custom(format!("'{text}' is not a number in range")))
    }
}
