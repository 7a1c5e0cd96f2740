//! Plans, counts and estimates.

use std::path::PathBuf;
use std::time::Duration;

use ::parse_size::Config;
use lockcount::{BigUint, By, Bytes, Engine, Error, Estimator, Memory, Plan, Result, Seconds};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};

use crate::errors::{OrRaise, Refused};
use crate::problem::Problem;
use crate::worker::{self, OnProgress};

/// More samples than this many seconds allow are refused, as they are by the command.
const MAX_ESTIMATE_SECONDS: f64 = 24.0 * 3600.0;

/// The bytes of a size such as `8G`, if it is one.
#[pyfunction]
pub fn parse_size(text: &str) -> Option<u64> {
    Config::new().with_binary().parse_size(text).ok()
}

/// The seconds of a time such as `2h`, if it is one.
#[pyfunction]
pub fn parse_seconds(text: &str) -> Option<f64> {
    humantime::parse_duration(text).ok().map(|time| time.as_secs_f64())
}

/// Such as `5.0 min in 15.5 GiB`.
#[pyfunction]
pub fn format_cost(seconds: f64, bytes: f64) -> String {
    format!("{} in {}", Seconds(seconds), Bytes(bytes))
}

/// A count on its way to becoming a Python integer.
struct Integer(BigUint);

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.get_type::<PyInt>().call_method1("from_bytes", (PyBytes::new(py, &self.0.to_bytes_be()), "big"))
    }
}

/// The bits of an estimate, of its lower end and of its upper end, and whether it is reliable.
type Interval = (f64, f64, f64, bool);

fn interval(interval: lockcount::Interval) -> Interval {
    let (low, high) = interval.ends_in_bits();
    (interval.bits(), low, high, interval.reliable())
}

#[derive(IntoPyObject)]
struct Cost {
    engine: &'static str,
    seconds: f64,
    memory_bytes: f64,
    threads: usize,
    shards: f64,
    refusal: Option<String>,
}

impl Cost {
    fn of(plan: &Plan) -> Self {
        let summary = plan.summary();
        Self {
            engine: plan.engine().name(),
            seconds: summary.seconds,
            memory_bytes: summary.process_bytes,
            threads: summary.threads,
            shards: summary.shards,
            refusal: plan.refusal().map(ToString::to_string),
        }
    }
}

#[derive(IntoPyObject)]
struct Counts {
    by_length: Vec<(usize, Integer)>,
    cells: Vec<(Vec<u64>, Integer)>,
    mean: Option<f64>,
    whole: Option<Integer>,
    symmetries: Option<usize>,
}

#[derive(IntoPyObject)]
struct Estimate {
    total: Option<Interval>,
    by_length: Vec<(usize, Option<Interval>)>,
    cells: Vec<(Vec<u64>, Interval)>,
    mean: Option<f64>,
    samples: u64,
}

/// The resources and limits of a count.
#[pyclass(frozen, module = "lockcount._native")]
pub struct Options(lockcount::Options);

#[pymethods]
impl Options {
    #[new]
    fn new(
        engine: &str,
        threads: Option<usize>,
        memory: Option<u64>,
        seconds: f64,
        checkpoint: Option<PathBuf>,
        double_check: bool,
    ) -> PyResult<Self> {
        let chosen = Engine::named(engine);
        if chosen.is_none() && !engine.eq_ignore_ascii_case("auto") {
            let names = Engine::ALL.map(Engine::name).join(", ");
            return Err(PyValueError::new_err(format!(
                "'{engine}' is not an engine; use auto, or one of {names}"
            )));
        }
        let options = lockcount::Options::default().engine(chosen).memory(memory).double_check(double_check);
        let threads = threads.unwrap_or(options.get_threads());
        let mut options = options.threads(threads).time_limit(Duration::try_from_secs_f64(seconds).ok());
        if let Some(folder) = checkpoint {
            options = options.checkpoint(folder);
        }
        Ok(Self(options))
    }
}

/// A problem, and the table that is asked of it.
#[pyclass(frozen, module = "lockcount._native")]
pub struct Question(lockcount::Question);

#[pymethods]
impl Question {
    #[new]
    fn new(
        problem: &Problem,
        by: Vec<String>,
        bin: Option<u64>,
        share: bool,
        up_to_symmetry: bool,
    ) -> PyResult<Self> {
        let axes = by.iter().map(|name| name.parse()).collect::<Result<Vec<By>>>().or_raise()?;
        if bin.is_some() && !axes.iter().any(|axis| axis.is_feature()) {
            return Err(PyValueError::new_err(
                "bin gathers the values of a feature; add one to by, or drop bin",
            ));
        }
        let question =
            lockcount::Question::new(&problem.0.up_to_symmetry(up_to_symmetry), &axes).or_raise()?;
        Ok(Self(question.with_bins(bin.unwrap_or(1)).with_share_if(share)))
    }

    #[getter]
    fn by(&self) -> Vec<&'static str> {
        self.0.axes().map(By::name).collect()
    }

    /// As for the command, more memory or threads than this machine has describe another machine.
    fn plan(&self, py: Python, options: &Options) -> PyResult<Cost> {
        let question = self.0.clone();
        let mut options = options.0.clone();
        worker::run(py, None, move |_| {
            let threads = options.get_threads();
            let (cores, memory) = options.get_machine();
            if options.get_memory().is_some_and(|bytes| bytes as f64 > memory.free || threads > cores) {
                options = options.machine(threads, Memory::BOUNDLESS);
            }
            Ok(Cost::of(&Plan::of(&question, &options)?))
        })
    }

    fn count(&self, py: Python, options: &Options, on_progress: OnProgress) -> PyResult<Counts> {
        let question = self.0.clone();
        let options = options.0.clone();
        let plan = worker::run(py, None, move |_| Plan::of(&question, &options))?;
        if let Some(refusal) = plan.refusal() {
            let Cost { seconds, memory_bytes, .. } = Cost::of(&plan);
            let mut message = format!("{} is refused: {refusal}", self.0);
            let longest = worker::run(py, None, move |_| Ok(plan.longest_that_fits()))?;
            if let Some(longest) = longest.filter(|&longest| longest >= self.0.problem().min_length()) {
                message += &format!("; max_length={longest} would fit");
            }
            return Err(Refused::new_err((message, seconds, memory_bytes)));
        }
        worker::run(py, on_progress, move |progress| Ok(counts(plan.question(), &plan.run(progress)?)))
    }

    /// It takes so many `samples`, or as many as fit the `seconds`, or else the usual number.
    fn estimate(
        &self,
        py: Python,
        seed: u64,
        samples: Option<u64>,
        seconds: Option<f64>,
        options: &Options,
        on_progress: OnProgress,
    ) -> PyResult<Estimate> {
        let question = self.0.clone();
        let threads = options.0.get_threads();
        worker::run(py, on_progress, move |progress| {
            let estimator = Estimator::of(&question).seed(seed).threads(threads);
            if let Some(seconds) = seconds {
                return Ok(estimate(&question, &estimator.run_for(seconds, progress)?));
            }
            let samples = samples.unwrap_or_else(|| estimator.default_samples());
            let needed = samples as f64 * estimator.sample_seconds() / threads as f64;
            if needed > MAX_ESTIMATE_SECONDS {
                let needed = Seconds(needed);
                return Err(Error::Refused(format!("{samples} samples need about {needed}; take fewer")));
            }
            Ok(estimate(&question, &estimator.run(samples, progress)?))
        })
    }
}

/// The values of a cell on each axis, with dots as users number them.
fn place(question: &lockcount::Question, values: [u64; 2]) -> Vec<u64> {
    let number = |dot| question.problem().number(dot as usize) as u64;
    question
        .axes()
        .zip(values)
        .map(|(axis, value)| if axis.is_dot() { number(value) } else { value })
        .collect()
}

fn counts(question: &lockcount::Question, counts: &lockcount::Counts) -> Counts {
    let problem = question.problem();
    let cells = match counts.distribution() {
        Some(table) if question.second_axis().is_some() => table.pairs().collect(),
        Some(table) => table.values().map(|(value, count)| ([value, 0], count)).collect(),
        None => Vec::new(),
    };
    Counts {
        by_length: counts.by_length().map(|(length, count)| (length, Integer(count.clone()))).collect(),
        cells: cells.into_iter().map(|(values, count)| (place(question, values), Integer(count))).collect(),
        mean: counts
            .distribution()
            .filter(|_| question.second_axis().is_none())
            .and_then(|table| table.mean()),
        whole: counts.baseline().map(|baseline| Integer(baseline.total())),
        symmetries: problem.is_up_to_symmetry().then(|| problem.symmetry_count()),
    }
}

fn estimate(question: &lockcount::Question, estimate: &lockcount::Estimate) -> Estimate {
    let cells: Vec<_> = match question.second_axis() {
        Some(_) => estimate.pairs().collect(),
        None => estimate.values().map(|(value, found)| ([value, 0], found)).collect(),
    };
    Estimate {
        total: estimate.total().map(interval),
        by_length: estimate.by_length().map(|(length, found)| (length, found.map(interval))).collect(),
        cells: cells.into_iter().map(|(values, found)| (place(question, values), interval(found))).collect(),
        mean: estimate.mean().filter(|_| question.second_axis().is_none()),
        samples: estimate.sampling().1,
    }
}
