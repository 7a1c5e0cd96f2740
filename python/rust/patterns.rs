//! Lists and samples, in batches, since the next pattern can be seconds away or nanoseconds.

use std::iter::Peekable;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use lockcount::{Problem, Result};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::worker;

/// A batch ends early after this time, so that patterns that are slow to find arrive one by one.
const BATCH_TIME: Duration = Duration::from_millis(20);

type Source = Box<dyn Iterator<Item = Result<Vec<usize>>> + Send>;

/// The patterns that are still to come.
#[pyclass(frozen, module = "lockcount._native")]
pub struct Patterns {
    first_number: usize,
    source: Arc<Mutex<Peekable<Source>>>,
}

impl Patterns {
    pub fn new(problem: &Problem, source: Source) -> Self {
        Self { first_number: problem.number(0), source: Arc::new(Mutex::new(source.peekable())) }
    }
}

#[pymethods]
impl Patterns {
    /// Up to `most` patterns, and none only at the end. An error waits until those before it are delivered.
    fn take<'py>(&self, py: Python<'py>, most: usize) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let source = Arc::clone(&self.source);
        let batch = worker::run(py, None, move |_| {
            let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
            let started = Instant::now();
            let mut batch = Vec::from_iter(source.next().transpose()?);
            while batch.len() < most
                && started.elapsed() < BATCH_TIME
                && let Some(pattern) = source.next_if(Result::is_ok)
            {
                batch.push(pattern?);
            }
            Ok(batch)
        })?;
        batch.iter().map(|dots| PyTuple::new(py, dots.iter().map(|dot| dot + self.first_number))).collect()
    }
}
