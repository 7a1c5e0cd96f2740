//! Records and job folders: bytes on disk, and no counting. `docs/formats.md` describes the files.

mod files;
mod job_folder;
mod question;
mod record;
mod submit;

pub use job_folder::{JobFile, JobFolder, Nodes, ShardState};
pub use record::{Record, Results, Route, Subject};

/// How files name the program that wrote them.
const PROGRAM: &str = concat!("lockcount ", env!("CARGO_PKG_VERSION"));
