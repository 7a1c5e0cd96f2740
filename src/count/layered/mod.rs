//! The layered engine: g(S, b) for the reachable sets of one size at a time.
//!
//! Symmetric states have the same future, so they are added up under one image, and no weights are
//! needed. The last three lengths need no layer: see [`finish`]. For n dots and a longest length L
//! that leaves about binomial(n, L−3) / symmetries sets, where the sweep would walk 2^n.

mod arrivals;
mod census;
mod cost;
mod finish;
mod grow;
mod layer;

use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;

pub use census::Census;
pub use cost::Layered;

use crate::error::Result;
use crate::geometry::Fan;
use crate::machine::{map_tasks, share_tasks};
use crate::problem::Search;
use crate::progress::{Progress, report, stretches};
use finish::{Finisher, Openings};
use grow::Grower;
use layer::{Layer, NextLayer, Value, Width, last_layer};

/// One count in progress.
struct Run<'a> {
    search: &'a Search,
    fans: &'a [Fan],
    threads: usize,
    most_bytes: f64,
}

impl Layered {
    /// The counts for each length from 0. Fails rather than let its layers pass `most_bytes`.
    pub fn count(
        &self,
        search: &Search,
        threads: usize,
        most_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<Vec<BigUint>> {
        if search.max_length == 0 {
            return Ok(Vec::new());
        }
        let fans = map_tasks(threads, search.dots(), |dot| Ok(search.fan(dot)))?;
        let run = Run { search, fans: &fans, threads, most_bytes };
        match Width::of(search, fans.iter().map(Fan::rays).max().unwrap_or(0)) {
            Width::U32 => run.count::<u32>(self, progress),
            Width::U64 => run.count::<u64>(self, progress),
            Width::U128 => run.count::<u128>(self, progress),
            Width::Big { .. } => run.count::<BigUint>(self, progress),
        }
    }
}

impl Run<'_> {
    fn count<T: Value>(&self, plan: &Layered, progress: &dyn Progress) -> Result<Vec<BigUint>> {
        let search = self.search;
        let stretches = stretches(progress, plan.layer_seconds.iter().copied());
        let next_layer = |size: usize, held: f64| {
            NextLayer::<T>::new(size, plan.sets[size], plan.width, self.most_bytes - held)
        };

        let first = next_layer(1, 0.0);
        Grower::new(search, self.fans, &first).seed()?;
        let mut layer = first.close();
        let mut counts = vec![BigUint::ZERO];
        for (size, stretch) in (1..).zip(&stretches[..stretches.len() - 1]) {
            let next = next_layer(size + 1, layer.bytes());
            let new_grower = || Grower::new(search, self.fans, &next);
            let growers = self.for_each_set(&layer, stretch, new_grower, Grower::extend)?;
            counts.push(growers.into_iter().map(Grower::finish).sum::<Result<BigUint>>()?);
            layer = next.close();
        }

        let openings = Openings::new(search, self.fans);
        let new_finisher =
            || Finisher::<T>::new(search, self.fans, &openings, search.max_length - last_layer(search));
        let finishers = self.for_each_set(
            &layer,
            &stretches[stretches.len() - 1],
            new_finisher,
            |finisher, set, values| {
                finisher.finish(set, values);
                Ok(())
            },
        )?;
        let by_thread: Vec<_> = finishers.into_iter().map(Finisher::counts).collect();
        counts.extend((0..by_thread[0].len()).map(|nth| by_thread.iter().map(|counts| &counts[nth]).sum()));
        Ok(counts)
    }

    fn for_each_set<T: Value, Worker: Send>(
        &self,
        layer: &Layer<T>,
        progress: &dyn Progress,
        new_worker: impl Fn() -> Worker + Sync,
        visit: impl Fn(&mut Worker, &[u16], &[T]) -> Result<()> + Sync,
    ) -> Result<Vec<Worker>> {
        let (chunks, done) = (layer.chunks(self.threads), AtomicUsize::new(0));
        share_tasks(self.threads, chunks.len(), new_worker, |worker, chunk| {
            chunks[chunk].clone().try_for_each(|(set, values)| visit(worker, set, values))?;
            report(progress, (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / chunks.len() as f64)
        })
    }
}
