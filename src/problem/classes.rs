//! Classes of patterns under the symmetries of a problem.
//!
//! By Burnside's lemma, the number of classes is the mean, over the symmetries, of the patterns that
//! each fixes. A symmetry fixes a pattern only if it fixes every dot of it. So each term is the same
//! problem with the other dots excluded.

use std::collections::BTreeMap;

use super::{Constraints, Problem};
use crate::geometry::{Permutation, symmetries};

impl Problem {
    /// The distinct reflections and axis swaps that keep the layout and each constraint. The identity comes first.
    pub(crate) fn symmetries(&self) -> Vec<Permutation> {
        let Constraints { start, end, prefix, include, exclude, at, segments, .. } = &self.constraints;
        let sets = || start.iter().chain(end).chain([include, exclude]);
        let mut group = symmetries(&self.layout);
        group.retain(|symmetry| {
            let image = |dot: usize| symmetry[dot] as usize;
            prefix.iter().all(|&dot| image(dot) == dot)
                && sets().all(|set| set.iter().all(|&dot| set.binary_search(&image(dot)).is_ok()))
                && segments.are_kept_by(symmetry)
                && at.values().all(|set| set.dots().all(|dot| set.contains(image(dot) as u64)))
        });
        group
    }

    /// The number of distinct reflections and axis swaps that keep the layout and each constraint.
    pub fn symmetry_count(&self) -> usize {
        self.symmetries().len()
    }

    /// Whether a count is of classes: patterns are one if such a symmetry takes one to the other.
    pub fn is_up_to_symmetry(&self) -> bool {
        self.constraints.up_to_symmetry
    }

    /// The problem that counts these patterns one by one, or their classes.
    pub fn up_to_symmetry(&self, up_to_symmetry: bool) -> Self {
        self.with_constraints(Constraints { up_to_symmetry, ..self.constraints.clone() })
    }

    /// The terms of Burnside's lemma but for the identity's, each with the number of symmetries that give it. There are
    /// none unless the problem asks for classes.
    pub(crate) fn fixed_patterns(&self) -> Vec<(Self, i64)> {
        if !self.constraints.up_to_symmetry {
            return vec![];
        }
        let mut terms = BTreeMap::<Vec<usize>, i64>::new();
        for symmetry in &self.symmetries()[1..] {
            let is_left_out = |dot: &usize| {
                usize::from(symmetry[*dot]) != *dot || self.constraints.exclude.binary_search(dot).is_ok()
            };
            *terms.entry((0..self.dots()).filter(is_left_out).collect()).or_default() += 1;
        }
        let problem = |exclude| {
            self.with_constraints(Constraints { exclude, up_to_symmetry: false, ..self.constraints.clone() })
        };
        terms.into_iter().map(|(exclude, symmetries)| (problem(exclude), symmetries)).collect()
    }
}
