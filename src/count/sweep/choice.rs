//! The choice of word, split and cut that costs least.

use std::ops::Range;

use itertools::Itertools;

use super::cost::{SweepPlan, Workload};
use super::split::{MAX_INNER, Splitter};
use super::{MAX_SWEPT_DOTS, SweepSettings, Word, moduli_for, rays_and_bound, rounds};
use crate::count::Resources;
use crate::problem::Search;

/// A sweep that is planned above this many seconds carries a check modulus.
const CHECK_ABOVE_SECONDS: f64 = 60.0;
/// A reordered split has inner dots that block more, so it is taken only if it has clearly fewer blocks, as on 5×5.
const REORDERED_HANDICAP: f64 = 1.03;
/// The most outer sets that one dry run walks while planning, and that all of them do: about 0.1 s.
const DRY_RUN_SETS: f64 = 3e6;
const ALL_DRY_RUN_SETS: f64 = 6e6;

/// What a sweep costs whose settings are settled.
pub fn plan_for(own: &Search, settings: &SweepSettings, resources: &Resources) -> Option<SweepPlan> {
    let search = &settings.swept(own)?;
    let mut workload = Workload::new(search, rounds(search), settings.split.clone());
    workload.slack_bytes = 0.0;
    if workload.walked <= ALL_DRY_RUN_SETS {
        workload.dry_run(search, &rays_and_bound(search).0);
    }
    Some(workload.sweep_plan(settings.word, settings.moduli.clone(), resources))
}

/// The quickest sweep within the resources. If there is none, the one that needs the least memory,
/// or `None` if the search has too many dots.
pub fn sweep_plan(
    search: &Search,
    resources: &Resources,
    avoid: Option<&SweepSettings>,
) -> Option<SweepPlan> {
    if search.dots() > MAX_SWEPT_DOTS {
        return None;
    }
    let whole_orbit = search.of_whole_orbit();
    let search = whole_orbit.as_ref().unwrap_or(search);
    let (rays, bound) = rays_and_bound(search);
    let splitters = [false, true].map(|reordered| Splitter::new(search, &rays, reordered));
    let avoided = avoid.map_or(&[][..], |first| &first.moduli);
    let moduli = Word::ALL.map(|word| {
        [false, true].map(|with_check| moduli_for(search, word)?.choose(&bound, with_check, avoided))
    });

    let price = |workload: &Workload, nth_word: usize| {
        let with = |check_modulus: bool| {
            let moduli = moduli[nth_word][check_modulus as usize].clone()?;
            Some(workload.sweep_plan(Word::ALL[nth_word], moduli, resources))
        };
        let without = with(false)?;
        let is_checked = !(resources.checked_seconds..=CHECK_ABOVE_SECONDS).contains(&without.cost.seconds);
        if is_checked { with(true) } else { Some(without) }
    };

    let mut walked = 0.0;
    let mut smallest: Option<SweepPlan> = None;
    // A cut only ever adds work, so it is the last resort.
    let for_cuts = &splitters[usize::from(avoid.is_some())..][..1];
    for (splitters, cut_sizes) in [(&splitters[..], 0..1), (for_cuts, 2..search.dots())] {
        let mut workloads = workloads(search, splitters, cut_sizes, avoid);
        let mut plans = vec![];
        for (nth, workload) in workloads.iter().enumerate() {
            plans.extend((0..Word::ALL.len()).filter_map(|word| Some((nth, word, price(workload, word)?))));
        }
        plans.sort_by(|a, b| a.2.cost.seconds.total_cmp(&b.2.cost.seconds));
        // A rough plan only asks whether something fits, and no cut makes a sweep quicker.
        let is_too_slow =
            plans.first().is_some_and(|(.., quickest)| quickest.cost.seconds > resources.seconds);
        if is_too_slow && resources.effort_share < 1.0 {
            return Some(plans.swap_remove(0).2);
        }
        // From the quickest up, a dry run replaces the estimated memory of each sweep that might fit.
        for (nth, word, estimate) in plans {
            let workload = &mut workloads[nth];
            let quick_enough = estimate.cost.shard_seconds <= resources.shard_seconds;
            let hopeful = quick_enough
                && estimate.cost.seconds <= resources.seconds
                && estimate.cost.bytes * least_share_of_estimate(workload, search) <= resources.bytes;
            if hopeful
                && !workload.dry_run_done
                && workload.walked <= DRY_RUN_SETS.min(resources.effort_share * ALL_DRY_RUN_SETS - walked)
            {
                walked += workload.walked;
                workload.dry_run(search, &rays);
            }
            let sweep_plan = price(workload, word)?;
            if quick_enough && sweep_plan.cost.bytes <= resources.bytes {
                return Some(sweep_plan);
            }
            smallest = Some(
                smallest.filter(|other| other.cost.bytes <= sweep_plan.cost.bytes).unwrap_or(sweep_plan),
            );
        }
    }
    smallest
}

/// How far below the formula's peak a dry run can turn out, by dry runs of 4×4 to 6×6. Too low a
/// share only wastes a dry run, and too high a one passes over a split that would have fitted.
fn least_share_of_estimate(workload: &Workload, search: &Search) -> f64 {
    match search.max_length < workload.split.outer_bits() {
        true => 0.1,
        false if workload.symmetries == 1.0 || workload.pivots > 8.0 => 0.85,
        false => 0.5,
    }
}

/// The distinct splits with these cut sizes. They differ from the avoided one if any does.
fn workloads(
    search: &Search,
    splitters: &[Splitter],
    cut_sizes: Range<usize>,
    avoid: Option<&SweepSettings>,
) -> Vec<Workload> {
    let mut workloads = vec![];
    let rounds = rounds(search);
    for (splitter, handicap) in splitters.iter().zip([1.0, REORDERED_HANDICAP]) {
        for cut_size in cut_sizes.clone() {
            let mut splits =
                (0..=MAX_INNER).filter_map(|max_inner| splitter.split(max_inner, cut_size)).collect_vec();
            splits.dedup();
            for mut workload in splits.into_iter().map(|split| Workload::new(search, rounds, split)) {
                workload.sets *= handicap;
                workloads.push(workload);
            }
        }
    }
    let is_new = |workload: &Workload| avoid.is_none_or(|first| first.split.inner != workload.split.inner);
    if workloads.iter().any(is_new) {
        workloads.retain(is_new);
    }
    workloads
}
