//! Writes a job's `submit.sh` from the template beside this file.

use lockcount::Result;
use lockcount::internal::{Job, MERGE_BYTES, SCRIPT, TIME_MARGIN, TaskSize, write_atomically};

/// What a task may take beside its tables, counted as address space: the program and its libraries,
/// the stack of each thread with the room that starting one needs, and the lists of shards.
const PROCESS_MEBIBYTES: u64 = 48;
const THREAD_MEBIBYTES: u64 = 8;
const BYTES_PER_SHARD: u64 = 128;
/// The page tables take 1/512 of the tables, and the bookkeeping is only an estimate.
const TABLES_PER_OVERHEAD: u64 = 100;
/// A merge reads this many shards a minute even from a slow shared file system.
const SHARDS_PER_MINUTE: usize = 2000;

pub fn write_script_if_absent(job: &Job) -> Result<()> {
    if job.folder.path.join(SCRIPT).symlink_metadata().is_ok() { Ok(()) } else { write_script(job) }
}

pub fn write_script(job: &Job) -> Result<()> {
    job.folder.require_own_script()?;
    let nodes = &job.file.nodes;
    let shards = job.shards();
    let TaskSize { setup_seconds, mean_shard_seconds, longest_shard_seconds, merge_bytes } = job.task_size();
    let program = super::this_program().display().to_string();
    let process = PROCESS_MEBIBYTES + ((BYTES_PER_SHARD * shards as u64) >> 20);
    let tables = (nodes.memory_bytes + nodes.memory_bytes / TABLES_PER_OVERHEAD).div_ceil(1 << 20);
    let script = include_str!("submit.sh")
        .replace("@THREADS@", &nodes.threads.to_string())
        .replace("@MEBIBYTES@", &(tables + process + THREAD_MEBIBYTES * nodes.threads as u64).to_string())
        .replace("@TABLE_MEBIBYTES@", &tables.to_string())
        .replace("@THREAD_MEBIBYTES@", &THREAD_MEBIBYTES.to_string())
        .replace("@SETUP_SECONDS@", &format!("{setup_seconds:.4}"))
        .replace("@MEAN_SECONDS@", &format!("{mean_shard_seconds:.4}"))
        .replace("@LONGEST_SECONDS@", &format!("{longest_shard_seconds:.4}"))
        .replace("@MARGIN@", &TIME_MARGIN.to_string())
        .replace(
            "@LIMIT_SECONDS@",
            &nodes.time_limit_seconds.map(|limit| limit.to_string()).unwrap_or_default(),
        )
        .replace(
            "@MERGE_MEBIBYTES@",
            &(2 * process + (MERGE_BYTES + merge_bytes).div_ceil(1 << 20)).to_string(),
        )
        .replace("@MERGE_MINUTES@", &(5 + shards / SHARDS_PER_MINUTE).to_string())
        .replace("@PROGRAM@", &program.replace('\'', r"'\''"));
    let path = job.folder.path.join(SCRIPT);
    write_atomically(&path, &script)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        use lockcount::Error;
        // Whoever may read it may run it.
        let mode = std::fs::metadata(&path).map_err(Error::io("read", &path))?.permissions().mode();
        let runnable = std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2);
        std::fs::set_permissions(&path, runnable).map_err(Error::io("write", &path))?;
    }
    Ok(())
}
