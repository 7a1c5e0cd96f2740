//! What the layered engine costs. The constants are fitted to runs of 1 to 30 s on 5×5 to 32×32,
//! on the hardware in `docs/performance.md`.

use super::Census;
use super::layer::{SHORTCUT, Width, last_layer};
use crate::problem::Search;

const SECONDS_PER_PAIR_OF_DOTS: f64 = 150e-9;
const SECONDS_PER_STEP: f64 = 2.5e-9;
const SECONDS_PER_ADDITION: f64 = 130e-9;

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
    /// A closer plan, which takes some 20 ms to make.
    pub fn plan_closely(search: &Search, threads: usize) -> Self {
        Self::plan(search, &Census::sampled(search, last_layer(search)), threads)
    }

    pub fn word(&self) -> &'static str {
        match self.width {
            Width::U32 => "u32",
            Width::U64 => "u64",
            Width::U128 => "u128",
            Width::Big { .. } => "big integer",
        }
    }

    pub fn plan(search: &Search, census: &Census, threads: usize) -> Self {
        let (dots, largest) = (search.dots() as f64, last_layer(search));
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
            let (dots_in_set, steps) = (size as f64, census.rays + size as f64);
            // The dots that the set's rays reach: few more under a sparse rule, and soon all under a dense one.
            let reached = (census.rays + 1.5 * dots_in_set).max(census.rays * (2.0 - census.rays / dots));
            let targets = reached.min(dots_in_set * census.rays).min(dots - dots_in_set).max(0.0);
            let per_set = if size < largest {
                let images = (search.symmetries.len() * size) as f64 * SECONDS_PER_STEP;
                dots_in_set * steps * SECONDS_PER_STEP + images + targets * SECONDS_PER_ADDITION
            } else {
                let third = if search.max_length == largest + SHORTCUT { steps * 0.5 + 4.0 } else { 4.0 };
                // A set that lacks just one required dot is finished by the slow walk.
                let (required, visited) = (search.required.len() as i32, dots_in_set / dots.max(2.0));
                let walking = 1.0 + 20.0 * f64::from(required) * visited.powi(required - 1) * (1.0 - visited);
                (2.0 * dots_in_set * steps + targets * third * walking) * SECONDS_PER_STEP
            };
            let seconds = sets[size] * per_set * slowdown;
            seconds.min(1e300) / threads as f64 + 1e-4
        };
        let layer_seconds: Vec<f64> = (1..=largest).map(seconds_for).collect();
        let two_layers = |size: usize| {
            sets[size - 1] * width.set_bytes(size - 1) + sets[size] * width.open_set_bytes(size)
        };
        let tables = dots * (5.0 * dots + 2.0 * census.rays);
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
