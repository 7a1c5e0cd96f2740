//! Writes a job's `submit.sh` from the template beside this file.

use std::fs;
use std::path::Path;

use lockcount::{Job, Result};

use crate::records::write_atomically;

/// What a task may take beside its tables, counted as address space: the program and its libraries,
/// the stack of each thread with the room that starting one needs, and the lists of shards.
const PROCESS_MEBIBYTES: u64 = 48;
const THREAD_MEBIBYTES: u64 = 8;
const BYTES_PER_SHARD: u64 = 128;
/// The page tables take 1/512 of the tables, and the bookkeeping is only an estimate.
const TABLES_PER_OVERHEAD: u64 = 100;
/// A merge reads this many shards a minute even from a slow shared file system.
const SHARDS_PER_MINUTE: usize = 2000;

/// The script that submits a job to Slurm.
const SCRIPT: &str = "submit.sh";
/// Every release has begun its script with these lines.
const SCRIPT_OPENING: &str = "#!/bin/sh\n# Usage: submit.sh [sbatch options]\n#\n# Submits the ";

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

fn require_own_script(folder: &Path) -> Result<()> {
    require_own(&folder.join(SCRIPT), |text| {
        text.starts_with(SCRIPT_OPENING) && text.contains("of the lockcount job in this folder")
    })
}

/// Fails if a new job's script would one day write over a file that is someone else's.
pub fn require_free_names(folder: &Path) -> Result<()> {
    if folder.join("job.json").exists() {
        return Ok(());
    }
    // Unless a job has been here before, no result is ours.
    for name in ["result.txt", "logs/submitted.txt"].iter().filter(|_| !folder.join("shards").is_dir()) {
        require_own(&folder.join(name), |_| false)?;
    }
    require_own_script(folder)
}

pub fn write_script_if_absent(job: &Job) -> Result<()> {
    if job.folder().join(SCRIPT).symlink_metadata().is_ok() { Ok(()) } else { write_script(job) }
}

pub fn write_script(job: &Job) -> Result<()> {
    require_own_script(job.folder())?;
    let shards = job.shards();
    let size = job.task_size();
    let program = super::this_program().display().to_string();
    let process = PROCESS_MEBIBYTES + ((BYTES_PER_SHARD * shards as u64) >> 20);
    let tables = (size.table_bytes + size.table_bytes / TABLES_PER_OVERHEAD).div_ceil(1 << 20);
    let script = include_str!("submit.sh")
        .replace("@THREADS@", &size.threads.to_string())
        .replace("@MEBIBYTES@", &(tables + process + THREAD_MEBIBYTES * size.threads as u64).to_string())
        .replace("@TABLE_MEBIBYTES@", &tables.to_string())
        .replace("@THREAD_MEBIBYTES@", &THREAD_MEBIBYTES.to_string())
        .replace("@SETUP_SECONDS@", &format!("{:.4}", size.setup_seconds))
        .replace("@MEAN_SECONDS@", &format!("{:.4}", size.mean_shard_seconds))
        .replace("@LONGEST_SECONDS@", &format!("{:.4}", size.longest_shard_seconds))
        .replace("@MARGIN@", &size.time_margin.to_string())
        .replace("@LIMIT_SECONDS@", &size.limit_seconds.map(|limit| limit.to_string()).unwrap_or_default())
        .replace("@MERGE_MEBIBYTES@", &(2 * process + size.merge_bytes.div_ceil(1 << 20)).to_string())
        .replace("@MERGE_MINUTES@", &(5 + shards / SHARDS_PER_MINUTE).to_string())
        .replace("@PROGRAM@", &program.replace('\'', r"'\''"));
    let path = job.folder().join(SCRIPT);
    write_atomically(&path, &script)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        use lockcount::Error;
        // Whoever may read it may run it.
        let mode = fs::metadata(&path).map_err(Error::io("read", &path))?.permissions().mode();
        let runnable = fs::Permissions::from_mode(mode | (mode & 0o444) >> 2);
        fs::set_permissions(&path, runnable).map_err(Error::io("write", &path))?;
    }
    Ok(())
}
