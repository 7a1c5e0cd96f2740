//! Estimates how many terms an entry has, when features are measured. The figures are fitted to grids.

use std::collections::BTreeSet;

use crate::count::size_estimate::SizeEstimate;
use crate::geometry::line;
use crate::problem::{By, Search, ValueSet};

pub struct Spread<'a> {
    search: &'a Search,
    size_estimate: &'a SizeEstimate,
    /// How many different lengths the strides of steps have.
    strides: usize,
}

impl<'a> Spread<'a> {
    pub fn new(search: &'a Search, size_estimate: &'a SizeEstimate) -> Self {
        let points = search.problem().layout().points();
        let mut squares = BTreeSet::new();
        for from in 0..if search.features.contains(&By::Stroke) { search.dots() } else { 0 } {
            let point = |dot: usize| &points[search.layout_dot(dot)][..];
            let rays = search.rays(from);
            squares.extend(rays.iter().map(|ray| line::strides([point(from), point(ray[0].into())]).1));
        }
        Self { search, size_estimate, strides: squares.len() }
    }

    /// The values that one feature takes on the patterns of one set with one last dot.
    fn of_feature(&self, feature: By, size: usize) -> f64 {
        let question = &self.search.question;
        let steps = size.saturating_sub(1) as f64;
        // Where there are few rays, the dots are in long lines, and one step can pass over many.
        let is_linear = self.size_estimate.rays <= 4.0 || self.search.problem().layout().spanned_axes() == 1;
        let overlaps = 1.0 + steps * if is_linear { steps / 4.0 + 0.6 } else { 0.6 };
        let values = match feature {
            By::Turns => 1.0 + steps * if is_linear { 0.6 } else { 0.35 },
            By::Overlaps => overlaps,
            // A stroke is settled by how many strides of each length it has.
            By::Stroke => {
                return overlaps
                    * (1..self.strides).map(|nth| 1.0 + 0.76 * steps / nth as f64).product::<f64>();
            }
            _ => 1.0 + 0.6 * steps,
        };
        let told_apart = question
            .problem
            .condition_on(feature)
            .and_then(ValueSet::upper_bound)
            .or(question.open_from(feature));
        values.min(told_apart.map_or(f64::INFINITY, |most| most as f64 + 1.0))
    }

    /// The patterns of one set with one last dot. Each has one term.
    fn patterns(&self, size: usize) -> f64 {
        let SizeEstimate { sets, patterns, .. } = self.size_estimate;
        let size = size.min(self.search.max_length);
        (patterns[size] / sets[size] / size.max(1) as f64).max(1.0)
    }

    /// The terms of an entry, if their headings are left aside.
    pub fn values(&self, size: usize) -> f64 {
        // The features limit each other, so most combinations of their values do not occur.
        let together = |all: f64, values: f64| (all * values * 0.6).max(all).max(values);
        let possible =
            self.search.features.iter().map(|&feature| self.of_feature(feature, size)).fold(1.0, together);
        (1.0 / (1.0 / possible + 1.0 / self.patterns(size))).max(1.0)
    }

    pub fn terms(&self, size: usize) -> f64 {
        if !self.search.features.contains(&By::Turns) {
            return self.values(size);
        }
        // A heading needs a visited dot behind the last, and an unvisited one ahead.
        let visited = size as f64 / self.search.dots().max(1) as f64;
        let headings = 1.0 + (2.0 * visited).min(1.0) * (1.0 - visited) * 0.25 * self.size_estimate.rays;
        (self.values(size) * headings).min(self.patterns(size))
    }
}
