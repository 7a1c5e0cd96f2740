//! Estimates how many patterns and sets of each size there are, for the planner.
//!
//! Under a dense rule patterns reach nearly all sets, but under `king` a tiny share.
//!
//! The crude estimate multiplies typical numbers of rays. The sampled one follows random patterns: the product of the
//! numbers of choices along one estimates the patterns of its length (Knuth, 1975). It takes a fraction of a second,
//! and memory for the samples alone.

mod sampler;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::mem;

use itertools::Itertools;

use crate::problem::{By, FeatureCalculator, FeatureTracker, Search, count_members};
use sampler::{Sampler, SetsFound};

/// The rays of more dots than this take too long to follow for each position.
const MAX_SOURCES: usize = 64;
/// The search for the starts near a position gives up when it has passed this many dots.
const MAX_NEAR_DOTS: usize = 256;
/// Sets are estimated this many standard errors high, since too few would end a count halfway.
const STANDARD_ERRORS_OF_MARGIN: f64 = 2.0;

/// For each size from 0 to the longest length: the sets that patterns reach, and the patterns.
#[derive(Clone, Debug)]
pub struct SizeEstimate {
    pub sets: Vec<f64>,
    pub patterns: Vec<f64>,
    /// The rays of a typical dot.
    pub rays: f64,
}

impl SizeEstimate {
    /// A rough estimate that takes no time, and is far too high under a sparse rule.
    pub fn crude(search: &Search) -> Self {
        let dots = search.dots();
        // Dots at even strides may all lie on one edge, and have few rays. Of three neighbours, one lies inside.
        let samplers = [0, dots / 3].into_iter().chain((dots / 2).saturating_sub(1)..dots / 2 + 2);
        let rays =
            samplers.filter(|&dot| dot < dots).map(|dot| search.rays(dot).count()).max().unwrap_or(0) as f64;
        let starts = count_members(&search.starts) as f64;
        let mut sets = vec![1.0];
        let mut patterns = vec![1.0];
        let mut subsets = 1.0;
        for size in 1..=search.max_length {
            let left = (dots - size + 1) as f64;
            subsets *= left / size as f64;
            let choices = if size == 1 { starts } else { rays * left / (dots - 1) as f64 };
            patterns.push((patterns[size - 1] * choices.max(1.0)).min(f64::MAX));
            sets.push(f64::min(subsets, patterns[size]));
        }
        Self { sets, patterns, rays }
    }

    /// A closer estimate from random walks, for the sets of up to `largest` dots and the patterns of every
    /// length. It leaves out the patterns that have passed the upper bound of a condition. It takes the share
    /// `effort_share` of the usual effort.
    pub fn sampled(search: &Search, largest: usize, effort_share: f64) -> Self {
        if !search.problem().has_upper_bound() {
            return Self::without_conditions(search, largest, effort_share);
        }
        let tracker = FeatureTracker::new(&search.problem().by(By::Length), FeatureCalculator::by_definition);
        let mut size_estimate = Self::past_rare_positions(search, Some(&tracker), largest, effort_share);
        for (sets, patterns) in size_estimate.sets.iter_mut().zip(&size_estimate.patterns) {
            *sets = sets.min(patterns.max(1.0));
        }
        size_estimate
    }

    /// The patterns that a walk reaches, if it also turns back where the least value of a condition is out of reach.
    pub fn with_minimums(search: &Search, effort_share: f64) -> Option<Self> {
        let question = search.problem().by(By::Length);
        let tracker =
            FeatureTracker::new(&question, FeatureCalculator::by_definition).with_minimums(&question);
        tracker.has_minimum().then(|| Self::past_rare_positions(search, Some(&tracker), 0, effort_share))
    }

    pub fn without_conditions(search: &Search, largest: usize, effort_share: f64) -> Self {
        Self::past_rare_positions(search, None, largest, effort_share)
    }

    /// A size estimate that does not take a position which the sampler has missed for one that no pattern meets.
    fn past_rare_positions(
        search: &Search,
        tracker: Option<&FeatureTracker>,
        largest: usize,
        effort_share: f64,
    ) -> Self {
        let (mut size_estimate, descents) =
            Self::sampled_near_positions(search, tracker, largest, effort_share);
        let without_positions = LazyCell::new(|| {
            let mut free = search.clone();
            free.at.clear();
            Self::from_samples(&free, tracker, largest, effort_share).0
        });
        let reached = size_estimate.patterns[1..].iter().take_while(|&&patterns| patterns > 0.0).count();
        let is_missed =
            reached < search.max_length && search.at.contains_key(&reached) && may_reach(search, reached);
        for (size, (sets, patterns)) in
            size_estimate.sets.iter_mut().zip(&mut size_estimate.patterns).enumerate()
        {
            // The few patterns that meet the position go on like any other, so they are taken as one descent's share.
            if is_missed && size > reached {
                *patterns = without_positions.patterns[size] / descents as f64;
            }
            if *sets == 0.0 && *patterns > 0.0 && !search.at.is_empty() {
                *sets = without_positions.sets[size].min(*patterns);
            }
            *sets = sets.max(1.0);
        }
        size_estimate
    }

    /// Like [`SizeEstimate::from_samples`]. On a large layout few random patterns would meet a position that allows few
    /// dots, so the patterns beyond it are sampled only from the starts that lie near enough.
    fn sampled_near_positions(
        search: &Search,
        tracker: Option<&FeatureTracker>,
        largest: usize,
        effort_share: f64,
    ) -> (Self, usize) {
        let Some((position, starts)) = starts_near_narrowest_position(search) else {
            return Self::from_samples(search, tracker, largest, effort_share);
        };
        let mut near = search.clone();
        let mut short = search.clone();
        (near.starts, short.max_length) = (starts, position);
        let (mut size_estimate, descents) = Self::from_samples(&near, tracker, largest, effort_share);
        let before = Self::from_samples(&short, tracker, largest.min(position), effort_share).0;
        size_estimate.sets[..=position].copy_from_slice(&before.sets);
        size_estimate.patterns[..=position].copy_from_slice(&before.patterns);
        (size_estimate, descents)
    }

    /// The size estimate that a sampler gives, and the number of descents behind its patterns.
    fn from_samples(
        search: &Search,
        tracker: Option<&FeatureTracker>,
        largest: usize,
        effort_share: f64,
    ) -> (Self, usize) {
        let mut sampler = Sampler::new(search, effort_share);
        let (patterns, descents) = sampler.patterns(tracker);
        let Self { sets: max_sets, rays, .. } = Self::crude(search);
        let found = runs_of_a_row(search, rays).unwrap_or_else(|| sampler.sets(largest));
        let mut sets = max_sets.clone();
        for size in 1..sets.len() {
            // Growth slows as sets get larger, so going on at the last rate errs on the safe side.
            let grown = sets[size - 1] * (sets[size - 1] / sets[size.saturating_sub(4)]).cbrt().max(1.0);
            sets[size] = sets[size].min(found.get(size).map_or(grown, |found| found.mean));
        }
        for ((sets, found), most) in sets.iter_mut().zip(&found).zip(max_sets) {
            *sets = most.min(*sets * (1.0 + STANDARD_ERRORS_OF_MARGIN * found.relative_error));
        }
        (Self { sets, patterns, rays }, descents)
    }
}

/// The sets of each size, if the dots are one row in which no step passes an unvisited dot. Each set is then a run
/// of neighbours around a start. Random walks would rarely find the lopsided runs.
fn runs_of_a_row(search: &Search, rays: f64) -> Option<Vec<SetsFound>> {
    let dots = search.dots();
    let starts = count_members(&search.starts);
    let runs = |size: usize| (starts * size).min(dots + 1 - size).max(1) as f64;
    let exactly = |mean: f64| SetsFound { mean, relative_error: 0.0 };
    let is_a_row = rays <= 2.0 && search.problem().layout().spanned_axes() == 1;
    is_a_row.then(|| (0..=search.max_length).map(runs).map(exactly).collect())
}

/// The position that allows the fewest dots, and the starts that are near enough to reach one of them there.
/// `None` if that rules out too few starts.
///
/// Each dot of a pattern is next to an earlier one on some ray, so a pattern of k steps stays within k such hops.
fn starts_near_narrowest_position(search: &Search) -> Option<(usize, Vec<bool>)> {
    let (&position, allowed) =
        search.at.range(..search.max_length).min_by_key(|(_, dots)| count_members(dots))?;
    let mut near = allowed.clone();
    let mut frontier = (0..search.dots()).filter(|&dot| near[dot]).collect_vec();
    for _ in 0..position {
        if count_members(&near) > MAX_NEAR_DOTS {
            return None;
        }
        for source in mem::take(&mut frontier) {
            for next in search.rays(source).iter().map(|ray| ray[0] as usize) {
                if !mem::replace(&mut near[next], true) {
                    frontier.push(next);
                }
            }
        }
    }
    for (near, start) in near.iter_mut().zip(&search.starts) {
        *near &= start;
    }
    (2 * count_members(&near) <= count_members(&search.starts)).then_some((position, near))
}

/// Whether steps could lead to a dot allowed at `position`, if every ray were open. In doubt they could.
fn may_reach(search: &Search, position: usize) -> bool {
    let mut reached = search.starts.clone();
    for position in 1..=position {
        let sources = (0..search.dots()).filter(|&dot| reached[dot]).collect_vec();
        let is_in_doubt = sources.len() > MAX_SOURCES;
        reached.fill(is_in_doubt);
        for &source in if is_in_doubt { &[][..] } else { &sources } {
            for &dot in search.rays(source).iter().flatten() {
                reached[dot as usize] = true;
            }
        }
        for (dot, reached) in reached.iter_mut().enumerate() {
            *reached &= search.allows(position, dot);
        }
    }
    reached.contains(&true)
}
