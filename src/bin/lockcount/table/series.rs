//! What is known about one question: its cells, its total, and where they came from.

use std::collections::BTreeMap;

use itertools::Itertools;
use lockcount::{By, Clause, Counts, Estimate, Layout, Problem, Question};
use num_bigint::BigUint;

use super::Figure;

/// A value on each axis of a table.
type Key = [u64; 2];

/// Figures by their value as it is shown: a length, a dot's number, or the least value of a feature's bin.
pub type Cells = BTreeMap<u64, Figure>;

/// Where recorded counts come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    BuiltIn,
    Folder,
}

/// What keeps a count unknown.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Time,
    Memory,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub question: Question,
    /// The name of its policy, in a table of those.
    pub policy: Option<String>,
    pub by_length: Cells,
    /// For each axis but the length: every dot, or the values of a feature that are known to have
    /// patterns or to be impossible.
    pub margins: [Cells; 2],
    /// In a two-way table, the pairs of values that are known to have patterns.
    pub pairs: BTreeMap<Key, Figure>,
    pub total: Figure,
    /// The mean of a feature, in a one-way table.
    pub mean: Option<f64>,
    /// For an estimate, its seed and its number of samples.
    pub sampling: Option<(u64, u64)>,
    /// Where its counts were recorded, if they were not computed now.
    pub source: Option<Source>,
    /// For shares, the patterns without constraints. A policy that is no part of those has none.
    pub baseline: Option<Box<Self>>,
    /// If the total is unknown, the limit that it is beyond, and a sentence with its cost.
    pub obstacle: Option<(Limit, String)>,
}

impl Series {
    /// From the exact counts of the lengths from 0. Those past the end of `known` are unknown.
    pub fn known(question: &Question, known: &[BigUint]) -> Self {
        let problem = question.problem();
        let figure = |length: usize| match known.get(length) {
            _ if !problem.allows(By::Length, length as u64) => Figure::Exact(BigUint::ZERO),
            count => count.cloned().map_or(Figure::Unknown, Figure::Exact),
        };
        let by_length: Cells = problem.lengths().map(|length| (length as u64, figure(length))).collect();
        let total: Option<BigUint> = by_length.values().map(Figure::exact).sum();
        let margin = |axis: Option<By>| {
            let dots = if axis.is_some_and(By::is_dot) { problem.dots() } else { 0 };
            (0..dots).map(|dot| (problem.number(dot) as u64, Figure::Unknown)).collect()
        };
        Self {
            question: question.about(problem.clone().slim()),
            by_length,
            margins: [Some(question.axis()), question.second_axis()].map(margin),
            pairs: BTreeMap::new(),
            total: total.map_or(Figure::Unknown, Figure::Exact),
            policy: None,
            mean: None,
            sampling: None,
            source: None,
            baseline: None,
            obstacle: None,
        }
    }

    pub fn exact(question: &Question, counts: &Counts) -> Self {
        let mut series = Self::known(question, counts.from_zero());
        let baseline = |counts: Counts| {
            Self::known(&question.problem().baseline().by(By::Length), counts.from_zero()).into()
        };
        series.baseline = counts.baseline().map(baseline);
        let Some(table) = counts.distribution() else { return series };
        series.with_table(table.rows(), table.mean())
    }

    /// Adds the exact [rows](lockcount::Distribution::rows) of its table.
    pub fn with_table(mut self, rows: &BTreeMap<Key, Vec<BigUint>>, mean: Option<f64>) -> Self {
        let zero = || Figure::Exact(BigUint::ZERO);
        for dot in self.margins.iter_mut().flat_map(Cells::values_mut) {
            *dot = zero();
        }
        let is_two_way = self.question.second_axis().is_some();
        for ((&key, row), length) in rows.iter().cartesian_product(self.problem().lengths()) {
            let Some(count) = Some(&row[length]).filter(|count| **count != BigUint::ZERO) else { continue };
            let place = self.shown(self.question.place(key, length));
            let margins = self
                .margins
                .iter_mut()
                .zip(place)
                .map(|(margin, value)| margin.entry(value).or_insert_with(zero));
            for figure in margins.chain(is_two_way.then(|| self.pairs.entry(place).or_insert_with(zero))) {
                if let Figure::Exact(sum) = figure {
                    *sum += count;
                }
            }
        }
        Self { mean: mean.filter(|_| !is_two_way), ..self }
    }

    /// The series of a question that only asks for fewer lengths than this exact one.
    pub fn narrowed_to(&self, question: &Question) -> Self {
        let mut counts = vec![BigUint::ZERO; self.problem().min_length().min(self.problem().max_length())];
        counts.extend(self.by_length.values().filter_map(Figure::exact).cloned());
        Self { source: self.source, ..Self::known(question, &counts) }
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
            self.margins[0].insert(self.shown([value, 0])[0], Figure::Estimate(interval));
        }
        for (value, interval) in estimate.second_values() {
            self.margins[1].insert(self.shown([0, value])[1], Figure::Estimate(interval));
        }
        let pairs = estimate
            .pairs()
            .map(|(place, interval)| (self.shown(place), Figure::Estimate(interval)))
            .collect();
        let mean = estimate.mean();
        Self {
            pairs,
            mean: mean.filter(|_| self.question.second_axis().is_none()),
            sampling: Some(estimate.sampling()),
            obstacle: None,
            ..self
        }
    }

    /// A place as it is shown: with the numbers of dots, and the bins of a feature.
    fn shown(&self, mut place: Key) -> Key {
        for (value, axis) in place.iter_mut().zip(self.question.axes()) {
            *value = if axis.is_dot() {
                self.problem().number(*value as usize) as u64
            } else {
                self.question.bin_of(axis, *value)
            };
        }
        place
    }

    pub fn layout(&self) -> &Layout {
        self.problem().layout()
    }

    pub fn problem(&self) -> &Problem {
        self.question.problem()
    }

    /// The problem's clauses. Where the cells are dots, they always say how those are numbered.
    pub fn clauses(&self) -> Vec<Clause> {
        let mut clauses = self.problem().clauses();
        if self.question.axes().any(By::is_dot) && self.problem().number(0) == 0 && clauses.is_empty() {
            clauses.push(Clause::ZERO_BASED);
        }
        clauses
    }

    /// How many symmetries the classes are under, if it counts classes.
    pub fn symmetries(&self) -> Option<usize> {
        self.problem().is_up_to_symmetry().then(|| self.problem().symmetry_count())
    }

    /// The cells along the question's first axis.
    pub fn cells(&self) -> &Cells {
        self.margin(self.question.axis())
    }

    /// The cells along one of the question's axes.
    pub fn margin(&self, axis: By) -> &Cells {
        if axis == By::Length {
            &self.by_length
        } else {
            &self.margins[usize::from(axis != self.question.axis())]
        }
    }

    /// The figure for any value on an axis, also one that only another series has a cell for.
    pub fn cell(&self, axis: By, value: u64) -> Figure {
        match (self.margin(axis).get(&value), axis) {
            (Some(figure), _) => figure.clone(),
            (None, _) if axis.is_feature() && self.total.exact().is_some() => Figure::Exact(BigUint::ZERO),
            (None, _) if axis.is_feature() => {
                let (least, most) = self.problem().possible_values(axis).into_inner();
                if (self.question.bin_of(axis, least)..=most).contains(&value) {
                    Figure::Unknown
                } else {
                    Figure::Impossible
                }
            }
            (None, _) => Figure::Impossible,
        }
    }

    /// The figure for any pair of values.
    pub fn pair(&self, place: Key) -> Figure {
        if self
            .question
            .axes()
            .zip(place)
            .any(|(axis, value)| matches!(self.cell(axis, value), Figure::Impossible))
        {
            return Figure::Impossible;
        }
        let is_counted = self.sampling.is_none() && self.total.exact().is_some();
        let absent = if is_counted { Figure::Exact(BigUint::ZERO) } else { Figure::Unknown };
        self.pairs.get(&place).cloned().unwrap_or(absent)
    }

    /// A value as text. A bin is a range, such as `10..19`.
    pub fn label(&self, axis: By, value: u64) -> String {
        match self.question.bin_on(axis) {
            1 => value.to_string(),
            bin => format!("{value}..{}", value + bin - 1),
        }
    }

    pub fn has_share(&self) -> bool {
        self.question.has_share() || self.baseline.is_some()
    }

    /// What a cell with these values is a share of: the patterns without constraints. `None` without shares.
    pub fn baseline_of(&self, values: &[(By, u64)]) -> Option<&Figure> {
        let Some(baseline) = &self.baseline else { return self.has_share().then_some(&Figure::Impossible) };
        match values.iter().find(|(axis, _)| *axis == By::Length) {
            Some((_, length)) => baseline.by_length.get(length),
            None => Some(&baseline.total),
        }
    }

    /// Each cell's share of the total.
    pub fn shares(&self) -> Vec<Option<f64>> {
        self.cells().values().map(|figure| figure.share_of(&self.total)).collect()
    }

    /// The share of each cell and those before it.
    pub fn running_shares(&self) -> Vec<f64> {
        let mut exact_sum = BigUint::ZERO;
        let mut sum = 0.0;
        let mut running = vec![];
        for figure in self.cells().values() {
            sum += figure.share_of(&self.total).unwrap_or(0.0);
            exact_sum += figure.exact().unwrap_or(&BigUint::ZERO);
            // A sum of rounded shares would reach 1 too early, or not at all.
            let exact =
                self.sampling.is_none().then(|| Figure::Exact(exact_sum.clone()).share_of(&self.total));
            running.push(exact.flatten().unwrap_or(sum.min(1.0)));
        }
        running
    }
}
