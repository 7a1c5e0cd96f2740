//! How many samples an estimate takes, if it is given a time or nothing.

use std::time::Instant;

use super::{Estimate, Estimator, MIN_GROUPS};
use crate::error::Result;
use crate::problem::FeatureCalculator;
use crate::progress::Progress;

/// The planned core-seconds of an estimate that is given no number of samples and no time.
const DEFAULT_SECONDS: f64 = 3.0;
const MAX_DEFAULT_SAMPLES: f64 = 1e6;

impl Estimator {
    /// Estimates from as many samples as a short trial shows to fit.
    pub fn run_for(&self, seconds: f64, progress: &dyn Progress) -> Result<Estimate> {
        let started = Instant::now();
        let choices = self.choices()?;
        let mut trial = 2 * self.threads as u64;
        let seconds_each = loop {
            let trial_started = Instant::now();
            self.run_on(&choices, trial, &())?;
            let taken = trial_started.elapsed().as_secs_f64();
            if taken > (seconds / 40.0).min(0.5) {
                break taken / trial as f64;
            }
            trial *= 2;
        };
        // The margin is for a machine that gets busier than it was in the trial.
        let samples = ((0.8 * (seconds - started.elapsed().as_secs_f64()) / seconds_each) as u64).max(2);
        self.run_on(&choices, samples, progress)
    }

    /// The planned core-seconds of one sample.
    pub fn sample_seconds(&self) -> f64 {
        let seconds =
            |by| 20e-9 + FeatureCalculator::seconds(self.search.dots(), by, self.search.max_length / 2);
        let dots = self.question.by().into_iter().filter(|by| !by.is_feature());
        let measuring: f64 = dots.chain(self.question.features()).map(seconds).sum();
        let measuring = measuring + if self.search.requires_segments() { 20e-9 } else { 0.0 };
        (self.search.max_length + 1) as f64 * (40e-9 + 0.5e-9 * self.search.dots() as f64 + measuring)
    }

    /// A number of samples that takes a few seconds, and is the same on every machine.
    pub fn default_samples(&self) -> u64 {
        let samples = (DEFAULT_SECONDS / self.sample_seconds()).clamp(MIN_GROUPS as f64, MAX_DEFAULT_SAMPLES);
        let round = 10_f64.powf(samples.log10().floor());
        ((samples / round).round() * round) as u64
    }
}
