//! Job folders: bytes on disk, and no counting. `docs/formats.md` describes the files.

mod files;
mod job_file;
mod job_folder;
mod stored_problem;

pub use job_file::{JobFile, Nodes, PlannedTime};
pub use job_folder::{JobFolder, ShardState};

/// How files name the program that wrote them.
const PROGRAM: &str = concat!("lockcount ", env!("CARGO_PKG_VERSION"));
