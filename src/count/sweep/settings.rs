//! What a sweep has settled, and how that is told to a reader.

use itertools::Itertools;
use num_integer::binomial;
use serde_json::{Value, json};

use super::word::exceed;
use super::{Split, Word, rays_and_bound, rounds};
use crate::problem::Search;

/// All that decides, besides the search, what each shard of a sweep computes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SweepSettings {
    pub word: Word,
    pub moduli: Vec<u128>,
    pub split: Split,
    /// Whether it counts the search that [`Search::of_whole_orbit`] gives.
    pub whole_orbit: bool,
}

impl SweepSettings {
    /// The search that is swept for a question's `own`. `None` if it has no such orbit.
    pub fn swept(&self, own: &Search) -> Option<Search> {
        if self.whole_orbit { own.of_whole_orbit() } else { Some(own.clone()) }
    }

    /// The passes, and whether the moduli would still exceed the bound without the largest.
    fn passes_and_check(&self, own: &Search) -> (usize, bool) {
        let search = &self.swept(own).unwrap_or_else(|| own.clone());
        let mut others = self.moduli.clone();
        others.sort_unstable();
        others.pop();
        (self.moduli.len() * rounds(search), exceed(&others, &rays_and_bound(search).1))
    }

    /// The work, relative to the same sweep with no cut.
    fn cut_growth(&self) -> f64 {
        let cut = self.split.cut.len();
        let half = cut / 2;
        let parts = (half as f64).exp2() + ((cut - half) as f64).exp2() - 1.0;
        binomial(cut as u128, half as u128) as f64 * parts / (cut as f64).exp2()
    }

    pub fn details(&self, search: &Search) -> Value {
        let (passes, has_check_modulus) = self.passes_and_check(search);
        json!({
            "word": self.word.name(),
            "passes": passes,
            "moduli": self.moduli.iter().map(u128::to_string).collect_vec(),
            "spare_modulus": has_check_modulus,
            "inner_dots": self.split.inner,
            "cut": self.split.cut.len(),
            "cut_work_factor": self.cut_growth(),
        })
    }

    pub fn describe(&self, search: &Search) -> String {
        let passes = self.passes_and_check(search).0;
        let values = match self.word {
            Word::Exact => "whole counts".to_owned(),
            word => format!("{}-bit remainders of the counts", 8 * word.bytes()),
        };
        format!("{passes} {} over all sets of dots, in {values}", if passes == 1 { "pass" } else { "passes" })
    }

    /// What a plan adds to the description.
    pub fn remarks(&self, search: &Search) -> String {
        let check = if self.passes_and_check(search).1 { ", with a modulus to check the others" } else { "" };
        match self.split.cut.len() {
            0 => check.to_owned(),
            dots => format!(
                "{check}; each pass is divided on {dots} dots, at {:.1} times the work",
                self.cut_growth()
            ),
        }
    }
}
