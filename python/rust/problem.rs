//! A problem, and what it says about single patterns.

use lockcount::{Clause, Error, Layout, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::OrRaise;
use crate::patterns::Patterns;
use crate::worker;

/// Where the dots are.
#[derive(FromPyObject)]
enum Place {
    Grid(String),
    /// The name and the bytes of a file.
    File(String, PyBackedBytes),
    Points(Vec<Vec<i64>>),
}

impl Place {
    fn layout(self) -> Result<Layout> {
        match self {
            Self::Grid(text) => text.parse(),
            Self::File(name, bytes) => Layout::from_text(&name, &encoding_rs::UTF_8.decode(&bytes).0),
            Self::Points(points) => Layout::from_points("layout", points, Vec::new()),
        }
    }
}

/// Numbers come first, since a model asks about millions of patterns and a failed attempt is slow.
#[derive(FromPyObject)]
enum Pattern {
    Numbers(Vec<usize>),
    Text(String),
}

#[derive(IntoPyObject)]
struct Features {
    knight_moves: u64,
    overlaps: u64,
    turns: u64,
    crossings: u64,
    stroke: f64,
    length: usize,
    start: Option<usize>,
    end: Option<usize>,
}

/// A layout, a rule, lengths and constraints.
#[pyclass(frozen, eq, module = "lockcount._native")]
#[derive(PartialEq)]
pub struct Problem(pub lockcount::Problem);

impl Problem {
    fn indices(&self, pattern: Pattern) -> PyResult<Vec<usize>> {
        match pattern {
            Pattern::Numbers(numbers) => numbers.into_iter().map(|number| self.0.index(number)).collect(),
            Pattern::Text(text) => self.0.parse_pattern(&text),
        }
        .or_raise()
    }

    fn numbers(&self, dots: Vec<usize>) -> Vec<usize> {
        dots.into_iter().map(|dot| self.0.number(dot)).collect()
    }
}

#[pymethods]
impl Problem {
    /// With no `min_length`, a pattern takes every dot. A clause is a name and a value.
    #[new]
    fn new(
        py: Python,
        place: Place,
        rule: String,
        min_length: Option<usize>,
        max_length: Option<usize>,
        clauses: Vec<(String, String)>,
    ) -> PyResult<Self> {
        worker::run(py, None, move |_| {
            let parse =
                |(name, value): &(String, String)| Clause::parse(name, value).map_err(|cause| cause.at(name));
            let clauses = clauses.iter().map(parse).collect::<Result<Vec<_>>>()?;
            let builder = lockcount::Problem::builder(place.layout()?).numbered_from(1).clauses(&clauses)?;
            let min_length = min_length.unwrap_or(builder.layout().dots());
            let builder = builder.rule(rule.parse()?).min_length(min_length);
            builder.max_length(max_length.unwrap_or(usize::MAX)).build().map(Self)
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn grid(&self) -> &str {
        self.0.layout().name()
    }

    #[getter]
    fn rule(&self) -> &str {
        self.0.rule().name()
    }

    #[getter]
    fn min_length(&self) -> usize {
        self.0.min_length()
    }

    #[getter]
    fn max_length(&self) -> usize {
        self.0.max_length()
    }

    #[getter]
    fn dots(&self) -> Vec<usize> {
        self.numbers((0..self.0.dots()).collect())
    }

    #[getter]
    fn has_walls(&self) -> bool {
        !self.0.layout().walls().is_empty()
    }

    #[getter]
    fn clauses(&self) -> Vec<(&'static str, String)> {
        self.0.clauses().iter().map(Clause::parts).collect()
    }

    /// The same layout, rule and lengths without constraints.
    fn baseline(&self) -> Self {
        Self(self.0.baseline())
    }

    fn parse_pattern(&self, pattern: Pattern) -> PyResult<Vec<usize>> {
        Ok(self.numbers(self.indices(pattern)?))
    }

    fn check(&self, pattern: Pattern) -> PyResult<Option<String>> {
        Ok(self.0.check(&self.indices(pattern)?).or_raise()?.map(|fault| fault.to_string()))
    }

    fn next_dots(&self, pattern: Pattern) -> PyResult<Vec<usize>> {
        Ok(self.numbers(self.0.next_dots(&self.indices(pattern)?).or_raise()?))
    }

    fn features(&self, pattern: Pattern) -> PyResult<Features> {
        let dots = self.indices(pattern)?;
        // The time for crossings grows with the square of the length.
        if dots.len() > Layout::MAX_DOTS {
            let message =
                format!("a pattern has at most {} dots, and this has {}", Layout::MAX_DOTS, dots.len());
            return Err(Error::Invalid(message)).or_raise();
        }
        let lockcount::Features { knight_moves, overlaps, turns, crossings, stroke, .. } =
            self.0.features(&dots).or_raise()?;
        let [start, end] = [dots.first(), dots.last()].map(|dot| dot.map(|&dot| self.0.number(dot)));
        Ok(Features { knight_moves, overlaps, turns, crossings, stroke, length: dots.len(), start, end })
    }

    /// All patterns in order, or with a seed an endless sample.
    fn patterns(&self, py: Python, seed: Option<u64>) -> PyResult<Patterns> {
        let problem = self.0.clone();
        worker::run(py, None, move |_| {
            Ok(match seed {
                None => Patterns::new(&problem, Box::new(problem.patterns())),
                Some(seed) => Patterns::new(&problem, Box::new(problem.samples(seed))),
            })
        })
    }
}
