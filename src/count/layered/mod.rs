//! The layered engine: g(S, b) for the reachable sets of one size at a time.
//!
//! A set and its symmetric images go on in the same ways, so their values are added up under one image.
//! Each layer gives the next by g(S + b, b) = Σ g(S, a), over the dots a that may step to b.
//!
//! The last three lengths need no layer: see [`finish`]. For n dots and a longest length L, the largest layer has about
//! binomial(n, L−3) / symmetries sets. Each takes L−3 values of memory, and time in proportion to n · L.

mod arrivals;
mod cost;
mod feature;
mod finish;
mod finish_by_dot;
mod grow;
mod layer;
mod packing;
mod segments;
mod sender;
mod spread;
mod tally;

use itertools::Itertools;
use num_bigint::BigUint;

pub use cost::Layered;

use super::method::{Method, QUICK_SECONDS, Request, lacks_features};
use super::rows::Rows;
use super::size_estimate::SizeEstimate;
use super::{Cost, Counts};
use crate::error::Result;
use crate::geometry::RayTable;
use crate::machine::share_tasks;
use crate::problem::{By, Search, SegmentTracker};
use crate::progress::{Progress, progress_ranges};
use finish::{Finisher, LastSteps};
use finish_by_dot::{Behind, DotFinisher};
use grow::Grower;
use layer::{Layer, LayerEntry, NextLayer, Value, Width, finishes_by_dot, last_layer};
use segments::SegmentLayers;
use sender::Sender;

/// The least that a sampled size estimate takes.
const SAMPLING_SECONDS: f64 = 0.04;

/// One count in progress. The rows of a table by start share it.
struct LayeredCount<'a> {
    layered: &'a Layered,
    search: &'a Search,
    ray_tables: &'a [RayTable],
    max_bytes: f64,
}

/// The way in which the last lengths are counted, with the table that it reads.
enum Shortcut {
    InOneSum(LastSteps),
    ByDot(Behind),
}

impl Method for Layered {
    fn plan(request: &Request) -> Result<Self, String> {
        let Request { search, resources, rival_seconds, size_estimate, .. } = *request;
        if search.features.contains(&By::Crossings) {
            return Err(lacks_features(search));
        } else if packing::Packing::new(search).is_none() {
            return Err("has no room for the strokes of so large a layout".into());
        }
        let crude = SizeEstimate::crude(search);
        let plan = Self::new(search, &crude, resources);
        if search.requires_segments() {
            let cost = segments::serves(search).then(|| segments::cost(search, resources));
            return Ok(Self {
                cost: cost.ok_or("does not count this table of patterns that draw segments")?,
                ..plan
            });
        }
        let seconds = if plan.cost.bytes <= resources.bytes {
            plan.cost.seconds.min(rival_seconds)
        } else {
            rival_seconds
        };
        let is_narrowed =
            search.problem().has_upper_bound() || search.starts.contains(&false) || !search.at.is_empty();
        // Under a sparse rule the crude cost is far too high. Under a dense one, patterns reach nearly every set
        // unless a constraint narrows them.
        let is_worth_sampling = match 2.0 * crude.rays < search.dots() as f64 {
            true => seconds > SAMPLING_SECONDS,
            false => seconds > QUICK_SECONDS && (search.features.is_empty() || is_narrowed),
        };
        Ok(if is_worth_sampling {
            Self::new(
                search,
                size_estimate.get_or_init(|| Self::size_estimate(search, resources.effort_share)),
                resources,
            )
        } else {
            plan
        })
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn word(&self) -> &'static str {
        self.width.name()
    }

    fn count(&self, search: &Search, max_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        if search.max_length == 0 {
            let of_prefix =
                search.problem().features(search.prefix()).ok().filter(|_| search.prefix_is_asked_for());
            let stroke = of_prefix.map_or(0.0, |features| features.stroke);
            return Ok(Counts::from_rows(search, Rows::default())?.with_stroke(stroke));
        }
        if let Some(tracker) = SegmentTracker::of(search.problem()) {
            let threads = self.cost.threads;
            let ray_tables = &search.ray_tables(threads, &())?;
            let layers = SegmentLayers { search, ray_tables, tracker, threads, max_bytes };
            return Counts::from_rows(search, layers.count(progress)?);
        }
        let progress_ranges =
            progress_ranges(progress, [self.ray_table_seconds, self.cost.seconds - self.ray_table_seconds]);
        let ray_tables = search.ray_tables(self.cost.threads, &progress_ranges[0])?;
        let run = LayeredCount {
            layered: self,
            search,
            ray_tables: &ray_tables,
            max_bytes: max_bytes - self.fixed_bytes,
        };
        if !search.features.is_empty() {
            return run.by_features(&progress_ranges[1]);
        }
        let rows = match Width::of(search, ray_tables.iter().map(RayTable::rays).max().unwrap_or(0)).0 {
            Width::U32 => run.rows::<u32>(&progress_ranges[1]),
            Width::U64 => run.rows::<u64>(&progress_ranges[1]),
            Width::U128 => run.rows::<u128>(&progress_ranges[1]),
            Width::Big => run.rows::<BigUint>(&progress_ranges[1]),
        };
        Counts::from_rows(search, rows?)
    }
}

fn add_up(by_thread: impl Iterator<Item = Vec<BigUint>>) -> Vec<BigUint> {
    by_thread
        .reduce(|sums, more| sums.into_iter().zip(more).map(|(sum, more)| sum + more).collect())
        .unwrap_or_default()
}

impl LayeredCount<'_> {
    fn rows<T: Value>(&self, progress: &dyn Progress) -> Result<Rows> {
        let search = self.search;
        let starts = &search.start_groups();
        let ends = &search.end_groups();
        let shortcut = if finishes_by_dot(search) {
            Shortcut::ByDot(Behind::new(search, self.ray_tables))
        } else {
            Shortcut::InOneSum(LastSteps::new(search, self.ray_tables))
        };
        let mut rows = vec![];
        let progress_ranges = progress_ranges(progress, starts.iter().map(|dots| dots.len() as f64));
        for (starts, progress_range) in starts.iter().zip(progress_ranges) {
            let by_length = self.count::<T>(starts, ends, &shortcut, &progress_range)?;
            let of_end = |end: usize| by_length.iter().skip(end).step_by(ends.len()).cloned().collect();
            rows.extend((0..ends.len()).map(of_end));
        }
        Ok(Rows::by_groups(search, 0, rows))
    }

    /// The patterns from `starts`, by length from 0, and within a length for each group of `ends`.
    fn count<T: Value>(
        &self,
        starts: &[usize],
        ends: &[Vec<usize>],
        shortcut: &Shortcut,
        progress: &dyn Progress,
    ) -> Result<Vec<BigUint>> {
        let Self { layered, search, ray_tables, .. } = *self;
        let progress_ranges = progress_ranges(progress, layered.layer_seconds.iter().copied());
        let (last_range, progress_ranges) = progress_ranges.split_last().expect("there is a layer");
        let mut layer = self.first_layer(starts.iter().map(|&dot| (dot, T::one())))?;
        let mut counts = vec![BigUint::ZERO; ends.len()];
        for (size, progress_range) in (1..).zip(progress_ranges) {
            let next = self.next_layer(size + 1, layer.bytes);
            let growers = self.for_each_set(
                &layer,
                progress_range,
                || Grower::new(search, ray_tables, &next),
                Grower::extend,
            )?;
            let ended: Vec<_> = growers.into_iter().map(Grower::finish).try_collect()?;
            counts.extend(add_up(ended.iter().map(|ended| ended.sums(ends))));
            layer = next.close();
        }
        let beyond = search.max_length - last_layer(search);
        counts.extend(match shortcut {
            Shortcut::InOneSum(openings) => {
                let new = || Finisher::new(search, ray_tables, openings, beyond);
                let finishers = self.for_each_set(&layer, last_range, new, Finisher::finish)?;
                add_up(finishers.into_iter().map(Finisher::counts))
            }
            Shortcut::ByDot(behind) => {
                let new = || DotFinisher::new(search, ray_tables, behind, beyond);
                let finishers = self.for_each_set(&layer, last_range, new, DotFinisher::finish)?;
                add_up(finishers.into_iter().map(|finisher| finisher.counts(ends).concat()))
            }
        });
        Ok(counts)
    }

    /// An empty layer for the sets of `size` dots, while other layers hold `held_bytes`.
    fn next_layer<T: LayerEntry>(&self, size: usize, held_bytes: f64) -> NextLayer<T> {
        NextLayer::new(size, self.layered.sets[size], self.layered.entry_bytes, self.max_bytes - held_bytes)
    }

    /// The layer of the sets of one dot, from each first dot with its entry.
    fn first_layer<T: LayerEntry>(&self, starts: impl Iterator<Item = (usize, T)>) -> Result<Layer<T>> {
        let first = self.next_layer(1, 0.0);
        let mut sender = Sender::new(self.search, &first);
        sender.start_from(&[]);
        for (dot, entry) in starts {
            sender.send(dot, entry)?;
        }
        sender.finish()?;
        Ok(first.close())
    }

    /// Shares the sets of a layer among the threads, each of which has a worker of its own.
    fn for_each_set<T: LayerEntry, Worker: Send>(
        &self,
        layer: &Layer<T>,
        progress: &dyn Progress,
        new_worker: impl Fn() -> Worker + Sync,
        visit: impl Fn(&mut Worker, &[u16], &[T]) -> Result<()> + Sync,
    ) -> Result<Vec<Worker>> {
        let chunks = layer.chunks(self.layered.cost.threads);
        share_tasks(self.layered.cost.threads, chunks.len(), progress, &new_worker, &|worker, chunk| {
            chunks[chunk].clone().try_for_each(|(set, values)| visit(worker, set, values))
        })
    }
}
