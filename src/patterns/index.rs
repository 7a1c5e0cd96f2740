//! Exactly uniform patterns where a condition leaves few: list them all once, and draw by number.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Patterns;
use crate::count::SizeEstimate;
use crate::problem::Search;

/// Listing this many patterns takes about a minute.
const MAX_PATTERNS: usize = 200_000_000;
/// One place in the list is kept for this many patterns. A draw lists on from the nearest.
const STRIDE: usize = 512;

#[derive(Debug)]
pub struct Index {
    list: Patterns,
    places: Vec<Vec<usize>>,
    pub patterns: usize,
}

impl Index {
    /// `None` if the list would be too long.
    pub fn of(search: &Search) -> Option<Self> {
        let walked =
            SizeEstimate::with_minimums(search, 1.0).unwrap_or_else(|| SizeEstimate::sampled(search, 0, 1.0));
        if walked.patterns.iter().sum::<f64>() > MAX_PATTERNS as f64 {
            return None;
        }
        let mut index = Self { list: search.problem().patterns(), places: vec![], patterns: 0 };
        while let Some(pattern) = index.list.next() {
            // The size estimate was only an estimate.
            pattern.ok().filter(|_| index.patterns < 2 * MAX_PATTERNS)?;
            if index.patterns.is_multiple_of(STRIDE) {
                index.places.push(index.list.place().to_vec());
            }
            index.patterns += 1;
        }
        Some(index)
    }

    /// There must be a pattern.
    pub fn draw(&mut self, random: &mut ChaCha8Rng) -> Vec<usize> {
        let nth = random.random_range(0..self.patterns as u64) as usize;
        let kept = self.list.go_to(&self.places[nth / STRIDE]);
        let later = self.list.by_ref().take(nth % STRIDE).last();
        later.map_or(kept, |pattern| pattern.expect("it was listed before"))
    }
}
