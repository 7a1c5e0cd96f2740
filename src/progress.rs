//! How long work reports to its caller, and how the caller stops it.

use itertools::Itertools;

use crate::error::{Error, Result};

/// Watches long work. It is called often and from several threads, so it must be cheap.
///
/// `()` watches nothing.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
///
/// use lockcount::{Error, Options, Plan, Problem, Progress};
///
/// /// Gives up once a tenth of the work is done.
/// struct Impatient(AtomicBool);
///
/// impl Progress for Impatient {
///     fn reached(&self, share: f64) {
///         self.0.fetch_or(share > 0.1, Relaxed);
///     }
///
///     fn cancelled(&self) -> bool {
///         self.0.load(Relaxed)
///     }
/// }
///
/// let plan = Plan::new(&Problem::builder("5x5".parse()?).build()?, &Options::default())?;
/// assert!(matches!(plan.run(&Impatient(false.into())), Err(Error::Cancelled)));
/// # Ok::<(), lockcount::Error>(())
/// ```
pub trait Progress: Sync {
    /// The share of the whole work that is done, from 0 to 1.
    fn reached(&self, _share: f64) {}

    /// The work goes on to its next part, such as the next grid of a table, and the share starts anew.
    fn started(&self, _part: &str) {}

    /// Return `true` to end the work with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// One range of a larger piece of work, which reports its own 0 to 1 as part of the whole.
pub struct ProgressRange<'a> {
    whole: &'a dyn Progress,
    from: f64,
    width: f64,
}

impl Progress for ProgressRange<'_> {
    fn reached(&self, share: f64) {
        self.whole.reached(self.from + self.width * share);
    }

    fn cancelled(&self) -> bool {
        self.whole.cancelled()
    }
}

/// Divides `whole` into consecutive ranges, in proportion to `costs`.
pub fn progress_ranges(whole: &dyn Progress, costs: impl IntoIterator<Item = f64>) -> Vec<ProgressRange<'_>> {
    let costs = costs.into_iter().collect_vec();
    let total = costs.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut done = 0.0;
    let next = |cost: f64| {
        let from = done / total;
        done += cost;
        ProgressRange { whole, from, width: cost / total }
    };
    costs.into_iter().map(next).collect()
}

/// Reports `share`, and fails if the caller wants the work to stop.
pub fn report(progress: &dyn Progress, share: f64) -> Result<()> {
    progress.reached(share);
    if progress.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
}
