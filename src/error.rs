//! The error that the library gives its callers, and the one that it works with inside.

use std::io;
use std::path::{Path, PathBuf};

use crate::message::{Message, message};

/// Why a question got no answer. Each message names the cause and, where there is one, the mend.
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

/// An [`Error`] whose message still has its hints as values. It becomes that error at the public API.
#[derive(Debug)]
pub struct Failure {
    /// It is boxed to keep a `Result` small, since the engines' inner loops return one.
    pub error: Box<Error>,
    pub message: Message,
}

/// The result of everything inside this crate that can fail.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    fn new(kind: fn(String) -> Error, message: Message) -> Self {
        Self { error: Box::new(kind(message.for_library())), message }
    }

    pub fn invalid(message: impl Into<Message>) -> Self {
        Self::new(Error::Invalid, message.into())
    }

    pub fn refused(message: impl Into<Message>) -> Self {
        Self::new(Error::Refused, message.into())
    }

    pub fn check_failed(message: impl Into<Message>) -> Self {
        Self::new(Error::CheckFailed, message.into())
    }

    /// For `map_err`: attaches the action and the path to a system error.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Error::Io { action, path: path.to_owned(), source }.into()
    }

    /// The same cause, as a fault of the input at `place`, such as a flag or a line.
    pub fn at(self, place: &str) -> Self {
        Self::invalid(message!("{place}: {}", self.message))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { message: (&error).into(), error: Box::new(error) }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        *failure.error
    }
}

/// Returns [`Error::Invalid`], with the arguments of [`message!`].
macro_rules! invalid {
    ($($message:tt)*) => {
        return Err($crate::error::Failure::invalid($crate::message::message!($($message)*)).into())
    };
}
pub(crate) use invalid;
