//! What is known about one question: its cells, its total, and where they came from.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::Figure;
use crate::count::Counts;
use crate::estimate::Estimate;
use crate::problem::{Axis, Clause, Clauses, Problem, Question};

/// Figures by their value as it is shown: a length, a dot's number, or the least value of a feature's bin.
pub type Cells = BTreeMap<u64, Figure>;

#[derive(Clone, Debug)]
pub struct Series {
    pub question: Question,
    pub by_length: Cells,
    /// Every dot, or the values of a feature that are known to have patterns or to be impossible.
    pub by_value: Cells,
    pub total: Figure,
    pub mean: Option<f64>,
    /// For an estimate, its seed and its number of samples.
    pub sampling: Option<(u64, u64)>,
    /// Whether its counts come from the records that the program carries.
    pub is_recorded: bool,
}

impl Series {
    /// From the exact counts of the lengths from 0. Those past the end of `known` are unknown.
    pub fn known(question: &Question, known: &[BigUint]) -> Self {
        let problem = &question.problem;
        let figure = |length: usize| known.get(length).cloned().map_or(Figure::Unknown, Figure::Exact);
        let by_length: Cells = problem.lengths().map(|length| (length as u64, figure(length))).collect();
        let total: Option<BigUint> = by_length.values().map(Figure::exact).sum();
        let dots = if question.axis.is_dot() { problem.layout().dots() } else { 0 };
        Self {
            question: Question { problem: problem.clone().slim(), ..*question },
            by_length,
            by_value: (0..dots).map(|dot| (problem.number(dot) as u64, Figure::Unknown)).collect(),
            total: total.map_or(Figure::Unknown, Figure::Exact),
            mean: None,
            sampling: None,
            is_recorded: false,
        }
    }

    pub fn exact(question: &Question, counts: &Counts) -> Self {
        let mut series = Self::known(question, &counts.from_zero);
        if let Some(table) = counts.distribution() {
            let mut sums = BTreeMap::<u64, BigUint>::new();
            table.values().for_each(|(value, count)| *sums.entry(series.shown(value)).or_default() += count);
            series.by_value = sums.into_iter().map(|(value, count)| (value, Figure::Exact(count))).collect();
            series.mean = table.mean();
        }
        series
    }

    /// Fills what is unknown from an estimate.
    pub fn with_estimate(mut self, estimate: &Estimate) -> Self {
        let figures = self.by_length.values_mut().chain([&mut self.total]);
        let intervals = estimate.by_length().map(|(_, interval)| interval).chain([estimate.total()]);
        for (figure, interval) in figures.zip(intervals) {
            if let (Figure::Unknown, Some(interval)) = (&figure, interval) {
                *figure = Figure::Estimate(interval);
            }
        }
        for (value, interval) in estimate.values() {
            self.by_value.insert(self.shown(value), Figure::Estimate(interval));
        }
        Self { mean: estimate.mean(), sampling: Some(estimate.sampling), ..self }
    }

    /// The key among the cells for a dot's index, or for a feature's value.
    fn shown(&self, value: u64) -> u64 {
        if self.question.axis.is_dot() {
            self.problem().number(value as usize) as u64
        } else {
            self.question.bin_of(value)
        }
    }

    pub fn problem(&self) -> &Problem {
        &self.question.problem
    }

    /// The problem's clauses. Where the cells are dots, they always say how those are numbered.
    pub fn clauses(&self) -> Clauses {
        let mut clauses = self.problem().clauses();
        if self.question.axis.is_dot() && self.problem().number(0) == 0 && clauses.0.is_empty() {
            clauses.0.push(Clause::ZeroBased);
        }
        clauses
    }

    /// The cells along the question's axis.
    pub fn cells(&self) -> &Cells {
        if self.question.axis == Axis::Length { &self.by_length } else { &self.by_value }
    }

    /// The figure for any value, also one that only another series has a cell for.
    pub fn cell(&self, value: u64) -> Figure {
        match (self.cells().get(&value), self.question.axis) {
            (Some(figure), _) => figure.clone(),
            (None, Axis::Feature(_)) if self.total.exact().is_some() => Figure::Exact(BigUint::ZERO),
            (None, Axis::Feature(feature)) => {
                let (least, most) = self.problem().possible_values(feature).into_inner();
                if (self.question.bin_of(least)..=most).contains(&value) {
                    Figure::Unknown
                } else {
                    Figure::Impossible
                }
            }
            (None, _) => Figure::Impossible,
        }
    }

    /// A value as text. A bin is a range, such as `10..19`.
    pub fn label(&self, value: u64) -> String {
        match self.question.bin {
            1 => value.to_string(),
            bin => format!("{value}..{}", value + bin - 1),
        }
    }

    /// Each cell's share of the total.
    pub fn shares(&self) -> Vec<Option<f64>> {
        self.cells().values().map(|figure| figure.share_of(&self.total)).collect()
    }

    /// The share of each cell and those before it.
    pub fn running_shares(&self) -> Vec<f64> {
        let add = |sum: &mut f64, share: Option<f64>| {
            *sum += share.unwrap_or(0.0);
            Some(sum.min(1.0))
        };
        self.shares().into_iter().scan(0.0, add).collect()
    }
}
