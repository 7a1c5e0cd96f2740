//! The library's errors as Python's exceptions.

use std::io;

use lockcount::Error;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(lockcount._errors, Refused);
import_exception!(lockcount._errors, CheckFailed);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Invalid(_) => PyValueError::new_err(message),
        Error::Refused(_) => Refused::new_err(message),
        Error::CheckFailed(_) => CheckFailed::new_err(message),
        Error::Io { source, .. } => io::Error::new(source.kind(), message).into(),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Gives the library's results a method for Python's `?`.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for lockcount::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}
