//! Replaces a file, so that it is whole at every moment.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use lockcount::{Error, Result};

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
        let mut file = tempfile::Builder::new()
            .prefix(".lockcount-writing-")
            .make_in(folder, |path| File::create_new(path))?;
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
