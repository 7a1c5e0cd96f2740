//! What the layered engine costs. The constants are fitted to runs of 1 to 30 s on 5×5 to 32×32,
//! on the hardware in `docs/performance.md`.

use super::Census;
use super::layer::Width;
use crate::problem::Search;

const SECONDS_PER_PAIR_OF_DOTS: f64 = 80e-9;
const SECONDS_PER_RAY: f64 = 4e-9;
const SECONDS_PER_ADDITION: f64 = 80e-9;

/// A plan for the layered engine.
#[derive(Clone, Debug)]
pub struct Layered {
    pub(super) width: Width,
    /// The sets that each layer is expected to store, by size.
    pub(super) sets: Vec<f64>,
    /// The time for each layer that is stored, from size 1.
    pub(super) layer_seconds: Vec<f64>,
    pub bytes: f64,
    pub seconds: f64,
}

impl Layered {
    /// The size of the sets in the last layer.
    pub fn largest_set(search: &Search) -> usize {
        search.max_length.saturating_sub(2).max(1)
    }

    pub fn plan(search: &Search, census: &Census, threads: usize) -> Self {
        let (dots, largest) = (search.dots() as f64, Self::largest_set(search));
        let width = Width::of(search, census.rays as usize);
        let stored = |size: usize| {
            census.sets.get(size).map_or(1.0, |sets| sets / search.symmetries.len() as f64 + 1.0)
        };
        let sets: Vec<f64> = (0..=largest).map(stored).collect();
        let slowdown = match width {
            Width::U32 | Width::U64 => 1.0,
            Width::U128 => 1.5,
            Width::Big { .. } => 5.0,
        };
        let seconds_for = |size: usize| {
            let rays = size as f64 * census.rays;
            let targets = if size < largest { (rays * 0.4).min(dots - size as f64) } else { 0.0 };
            let images = if size < largest { (search.symmetries.len() * size) as f64 * 6e-9 } else { 0.0 };
            let seconds =
                sets[size] * (rays * SECONDS_PER_RAY + targets * SECONDS_PER_ADDITION + images) * slowdown;
            seconds.min(1e300) / threads as f64 + 1e-4
        };
        let layer_seconds: Vec<f64> = (1..=largest).map(seconds_for).collect();
        let two_layers = |size: usize| {
            sets[size - 1] * width.set_bytes(size - 1) + sets[size] * width.open_set_bytes(size)
        };
        let tables = dots * (dots + 5.5 * census.rays);
        let pairs =
            dots * dots * SECONDS_PER_PAIR_OF_DOTS * (0.2 + census.rays / dots.max(1.0)) / threads as f64;
        Self {
            width,
            bytes: (1..=largest).map(two_layers).fold(0.0, f64::max) + tables,
            seconds: layer_seconds.iter().sum::<f64>() + pairs,
            sets,
            layer_seconds,
        }
    }
}
