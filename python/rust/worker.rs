//! Runs long work on a thread of its own, so that the calling one can answer Ctrl-C and draw a bar.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use lockcount::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// How often the waiting thread looks for a signal, and reports the progress.
const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work is given to free its memory, so that the next count finds that free.
const GRACE: Duration = Duration::from_millis(500);
/// What the main thread of a program has on Linux.
const STACK_BYTES: usize = 8 << 20;

/// A Python function that takes the share of the work that is done.
pub type OnProgress<'py> = Option<Bound<'py, PyAny>>;

#[derive(Default)]
struct Watcher {
    /// The bits of a float.
    share: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress for Watcher {
    fn reached(&self, share: f64) {
        self.share.store(share.to_bits(), Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// Waits for `work` without the GIL. An exception from a signal or from `on_progress` cancels it. Work that cannot be
/// cancelled, such as planning, is then left to end by itself.
pub fn run<T: Send + 'static>(
    py: Python,
    on_progress: OnProgress,
    work: impl FnOnce(&dyn Progress) -> lockcount::Result<T> + Send + 'static,
) -> PyResult<T> {
    let watcher = Arc::new(Watcher::default());
    let (sender, receiver) = mpsc::channel();
    let own_watcher = Arc::clone(&watcher);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || _ = sender.send(work(&*own_watcher)))?;

    // What is used without the GIL must be `Sync`, which a receiver is not.
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| receiver.lock().expect("a wait does not panic").recv_timeout(time));
    let tick = || -> PyResult<()> {
        py.check_signals()?;
        if let Some(on_progress) = &on_progress {
            on_progress.call1((f64::from_bits(watcher.share.load(Relaxed)),))?;
        }
        Ok(())
    };
    loop {
        match wait(TICK) {
            Ok(result) => return result.or_raise(),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err(
                    "lockcount failed by a fault of its own; please report it",
                ));
            }
            Err(RecvTimeoutError::Timeout) => tick().inspect_err(|_| {
                watcher.is_cancelled.store(true, Relaxed);
                _ = wait(GRACE);
            })?,
        }
    }
}
