//! The one error type.

use std::io;
use std::path::{Path, PathBuf};

/// Why a question got no answer. Each message names the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question or a file makes no sense as given.
    #[error("{0}")]
    Invalid(String),
    /// The question is sound, but needs more memory or time than is allowed.
    #[error("{0}")]
    Refused(String),
    /// A check on computed or stored counts failed, so no count can be trusted.
    #[error("{0}")]
    CheckFailed(String),
    /// A file or folder could not be read or written.
    #[error("cannot {action} {}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, such as "read".
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// [`Progress::cancelled`](crate::Progress::cancelled) asked for the work to stop.
    #[error("cancelled")]
    Cancelled,
}

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// For `map_err`: makes an [`Error::Io`] of a system error.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    /// The same cause, as a fault of the input at `place`, such as a line.
    pub fn at(self, place: &str) -> Self {
        Self::Invalid(format!("{place}: {self}"))
    }
}

/// Returns [`Error::Invalid`], with the arguments of `format!`.
macro_rules! invalid {
    ($($message:tt)*) => {
        return Err(crate::Error::Invalid(format!($($message)*)))
    };
}
pub(crate) use invalid;
