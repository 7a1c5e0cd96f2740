//! Keeps other processes from changing a folder.
//!
//! The lock is on a file, since on NFS a lock on the folder itself holds on one node only.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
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
            let file = open(&path)?;
            match file.lock() {
                // Whoever held it before may have removed that file meanwhile.
                Ok(()) if is_at(&file, &path) => return Ok(Self { path, _file: file }),
                Ok(()) => {}
                Err(cause) if cause.kind() == ErrorKind::StaleNetworkFileHandle => {}
                Err(cause) => return Err(fs::remove_file(&path).err().unwrap_or(cause)),
            }
        }
    }
}

/// NFS locks only a file that is open for writing, so the empty file is made writable for all. Other file systems
/// also lock one that is open for reading, which serves where another user's file does not allow more.
fn open(path: &Path) -> io::Result<File> {
    loop {
        let opened = match File::create_new(path) {
            Ok(file) => {
                #[cfg(unix)]
                let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
                return Ok(file);
            }
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => return Err(cause),
            Err(_) => match File::options().write(true).open(path) {
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => File::open(path),
                opened => opened,
            },
        };
        // Its holder may have removed it meanwhile.
        if !opened.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::NotFound) || path.is_symlink() {
            return opened;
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
