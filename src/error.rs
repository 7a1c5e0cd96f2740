//! The one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a question got no answer. Each message names the cause and, where there is one, the fix.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The question or a file makes no sense as given.
    Invalid(String),
    /// The question is sound, but needs more memory or time than is allowed.
    Refused(String),
    /// A check on computed or stored counts failed, so no count can be trusted.
    CheckFailed(String),
    /// A file or folder could not be read or written.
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
    Cancelled,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(cause) | Self::Refused(cause) | Self::CheckFailed(cause) => out.write_str(cause),
            Self::Io { action, path, source } => write!(out, "cannot {action} {}: {source}", path.display()),
            Self::Cancelled => out.write_str("cancelled"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io { source, .. } = self { Some(source) } else { None }
    }
}

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[doc(hidden)]
impl Error {
    /// For `map_err`: attaches the action and the path to a system error.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    /// The same cause, as a fault of the input at `place`, such as a line.
    pub fn at(self, place: &str) -> Self {
        Self::Invalid(format!("{place}: {self}"))
    }
}

/// Returns [`Error::Invalid`], with the arguments of `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => {
        return Err($crate::Error::Invalid(format!($($message)*)))
    };
}
pub use invalid;
