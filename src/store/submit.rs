//! Writes a job's `submit.sh` from the template beside this file.

use std::path::Path;

use super::files::write_atomically;
use super::job_folder::Nodes;
use crate::error::{Error, Result};

/// What a process may take beyond the engine's tables.
const PROCESS_MEBIBYTES: u64 = 16;

pub fn write_script(folder: &Path, nodes: &Nodes) -> Result<()> {
    let program = std::env::current_exe().map_or("lockcount".to_owned(), |path| path.display().to_string());
    let minutes =
        nodes.time_limit_seconds.map_or(String::new(), |seconds| seconds.div_ceil(60).max(1).to_string());
    let script = include_str!("submit.sh")
        .replace("@THREADS@", &nodes.threads.to_string())
        .replace("@MEBIBYTES@", &(nodes.memory_bytes.div_ceil(1 << 20) + PROCESS_MEBIBYTES).to_string())
        .replace("@MINUTES@", &minutes)
        .replace("@PROGRAM@", &program.replace('\'', r"'\''"));
    let path = folder.join("submit.sh");
    write_atomically(&path, &script)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        // Whoever may read it may run it.
        let mode = std::fs::metadata(&path).map_err(Error::io("read", &path))?.permissions().mode();
        let runnable = std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2);
        std::fs::set_permissions(&path, runnable).map_err(Error::io("write", &path))?;
    }
    Ok(())
}
