//! What all stored files share: atomic writes, a format version, and numbers as decimal strings.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use hmac_sha256::Hash as Sha256;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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

/// Gives `file` the owner and the group of another, as far as the system allows. Only root may give a file away, but
/// any member of a group may give it to that group.
#[cfg(unix)]
fn copy_owner(other: &fs::Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, None, Some(other.gid()));
    let _ = fchown(file, Some(other.uid()), None);
}

/// The file appears whole or not at all. If it replaces another, it keeps the permissions and the owner of that.
pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().expect("a stored file is in a folder");
    let write = || -> io::Result<File> {
        let mut file = temporary_file(folder)?;
        if let Ok(earlier) = fs::metadata(path) {
            #[cfg(unix)]
            copy_owner(&earlier, file.as_file());
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path)?)
    };
    write().map_err(Error::io("write", path))?;
    // Windows and some network file systems cannot sync a folder. The file is whole all the same.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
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
    /// The `format_version` that is written.
    const VERSION: u64;

    /// The oldest that is read. So far, later versions have only added what may be absent.
    const OLDEST: u64 = 1;
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value).expect("stored types are plain data");
    write_atomically(path, &(text + "\n"))
}

/// What a stored file turned out to hold.
pub enum Stored<T> {
    Whole(T),
    Absent,
    Damaged(String),
    OtherVersion(u64),
}

pub fn read_json<T: Versioned>(path: &Path) -> Result<Stored<T>> {
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Stored::Absent),
        bytes => bytes.map_err(Error::io("read", path))?,
    };
    Ok(parse_json(&encoding_rs::UTF_8.decode(&bytes).0))
}

pub fn parse_json<T: Versioned>(text: &str) -> Stored<T> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u64,
    }
    let parsed = serde_json::from_str(text).and_then(|Version { format_version: found }| {
        let is_known = (T::OLDEST..=T::VERSION).contains(&found);
        if is_known { serde_json::from_str(text).map(Stored::Whole) } else { Ok(Stored::OtherVersion(found)) }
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
