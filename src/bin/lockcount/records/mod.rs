//! Counts that were recorded: those in a folder, and the built-in ones. `docs/formats.md` describes the files.

pub mod consistency;
mod files;
mod folder;
mod lock;
mod record;
pub mod recorded;

pub use files::write_atomically;
pub use folder::Results;
pub use record::{Record, Subject};
