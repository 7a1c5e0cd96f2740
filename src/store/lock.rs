//! Keeps other processes from changing a folder.
//!
//! The lock is on a file, since on NFS a lock on the folder itself holds on one node only.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Held until it is dropped, which also removes its file.
pub struct FolderLock {
    path: PathBuf,
    _file: File,
}

impl FolderLock {
    /// Waits for the lock. Fails where the file system has none.
    pub fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(".lockcount-lock");
        loop {
            let file = File::options().create(true).write(true).truncate(false).open(&path)?;
            match file.lock() {
                // Whoever held it before may have removed that file meanwhile.
                Ok(()) if is_at(&file, &path) => return Ok(Self { path, _file: file }),
                Ok(()) => {}
                Err(cause) if cause.kind() == io::ErrorKind::StaleNetworkFileHandle => {}
                Err(cause) => return Err(fs::remove_file(&path).err().unwrap_or(cause)),
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().ok().zip(fs::metadata(path).ok()).is_some_and(|(open, named)| open.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> bool {
    true
}
