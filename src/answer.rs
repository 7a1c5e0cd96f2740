//! What is known about one question, in the form that reports take.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::count::Counts;
use crate::estimate::{Estimate, Interval};
use crate::problem::Axis;
use crate::problem::{By, Heading, Problem};
use crate::units::log2;

/// What is known about one count.
#[derive(Clone, Debug)]
pub enum Figure {
    Exact(BigUint),
    Estimate(Interval),
    Unknown,
}

impl Figure {
    pub fn status(&self) -> &'static str {
        match self {
            Self::Exact(_) => "exact",
            Self::Estimate(_) => "estimate",
            Self::Unknown => "unknown",
        }
    }

    pub fn exact(&self) -> Option<&BigUint> {
        if let Self::Exact(count) = self { Some(count) } else { None }
    }

    pub fn is_reliable(&self) -> bool {
        match self {
            Self::Exact(_) => true,
            Self::Estimate(interval) => interval.reliable(),
            Self::Unknown => false,
        }
    }

    /// Its share of `whole`, unless one of them is unknown or the whole is zero.
    pub fn share_of(&self, whole: &Self) -> Option<f64> {
        let bits = if let Self::Exact(count) = self { Some(log2(count)) } else { self.bits() };
        Some((bits? - whole.bits()?).exp2())
    }

    /// The base-2 logarithm, unless the count is zero or unknown.
    pub fn bits(&self) -> Option<f64> {
        match self {
            Self::Exact(count) => Some(log2(count)).filter(|bits| bits.is_finite()),
            Self::Estimate(interval) => Some(interval.bits()),
            Self::Unknown => None,
        }
    }
}

impl From<Option<Interval>> for Figure {
    fn from(interval: Option<Interval>) -> Self {
        interval.map_or(Self::Unknown, Self::Estimate)
    }
}

/// How an estimate can be repeated.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub seed: u64,
    pub samples: u64,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub heading: Heading,
    pub by_length: Vec<(usize, Figure)>,
    pub total: Figure,
    pub sampling: Option<Sampling>,
    pub parts: Option<Parts>,
    /// Whether its counts come from the records that the program carries.
    pub is_recorded: bool,
}

/// A table by dot or by feature.
#[derive(Clone, Debug)]
pub struct Parts {
    pub by: By,
    /// Ascending. A dot is given by its index.
    pub values: Vec<(u64, Figure)>,
    pub mean: Option<f64>,
}

impl Parts {
    fn estimated(estimate: &Estimate, by: By, dots: usize) -> Self {
        let mut values: BTreeMap<u64, Figure> =
            (0..dots as u64).filter(|_| Axis::from(by).is_dot()).map(|dot| (dot, Figure::Unknown)).collect();
        values.extend(estimate.values().map(|(value, interval)| (value, Figure::Estimate(interval))));
        Self { by, values: values.into_iter().collect(), mean: estimate.mean() }
    }
}

impl Answer {
    /// From the exact counts of the lengths from 0. Those past the end of `known` are unknown.
    pub fn from_known(problem: &Problem, known: &[BigUint]) -> Self {
        let figure = |length: usize| known.get(length).cloned().map_or(Figure::Unknown, Figure::Exact);
        let by_length: Vec<_> = problem.lengths().map(|length| (length, figure(length))).collect();
        let total: Option<BigUint> = by_length.iter().map(|(_, figure)| figure.exact()).sum();
        Self {
            heading: Heading::of(problem),
            by_length,
            total: total.map_or(Figure::Unknown, Figure::Exact),
            sampling: None,
            parts: None,
            is_recorded: false,
        }
    }

    pub fn exact(problem: &Problem, counts: &Counts) -> Self {
        let parts = counts.distribution().map(|table| Parts {
            by: table.by(),
            mean: table.mean(),
            values: table.values().map(|(value, count)| (value, Figure::Exact(count))).collect(),
        });
        Self { parts, ..Self::from_known(problem, counts.all_lengths()) }
    }

    pub fn estimated(problem: &Problem, estimate: &Estimate, sampling: Sampling) -> Self {
        Self::from_known(problem, &[]).with_estimate(estimate, sampling)
    }

    /// The rows of its table by dot or by feature, if it has one.
    pub fn values(&self) -> &[(u64, Figure)] {
        self.parts.as_ref().map_or(&[], |parts| &parts.values)
    }

    /// Fills what is unknown from an estimate.
    pub fn with_estimate(mut self, estimate: &Estimate, sampling: Sampling) -> Self {
        let figures = self.by_length.iter_mut().map(|(_, figure)| figure).chain([&mut self.total]);
        let intervals = estimate.by_length().map(|(_, interval)| interval).chain([estimate.total()]);
        for (figure, interval) in
            figures.zip(intervals).filter(|(figure, _)| matches!(figure, Figure::Unknown))
        {
            *figure = interval.into();
        }
        let parts = estimate.by().map(|by| Parts::estimated(estimate, by, self.heading.dots));
        Self { sampling: Some(sampling), parts, ..self }
    }
}
