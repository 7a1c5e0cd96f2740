//! The layered engine for the features that a step adds to by its own offset, or by the step before it.
//!
//! An entry is then a list of terms. A term counts the patterns that have the same [packed](Packing)
//! features. For turns it also has their *heading*: the first unvisited dot straight ahead. Most
//! patterns have none, so far fewer terms are kept apart than by the dot before the last.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::LayeredCount;
use super::arrivals::dots;
use super::layer::{Layer, LayerEntry, Value, largest_narrow_sets};
use super::packing::{Packing, heading_mask};
use super::sender::Sender;
use crate::count::Counts;
use crate::count::rows::Rows;
use crate::error::Result;
use crate::geometry::{Permutation, RayTable};
use crate::machine::map_tasks;
use crate::problem::{By, Search, TABULATED_DOTS};
use crate::progress::{Progress, ProgressRange, progress_ranges};

#[derive(Clone)]
struct FeatureCount<T> {
    packed: u64,
    patterns: T,
}

#[derive(Clone, Default)]
struct FeatureCounts<T>(Vec<FeatureCount<T>>);

impl<T: Value> LayerEntry for FeatureCounts<T> {
    fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }

    fn absorb(&mut self, other: Self) {
        *self = if self.0.is_empty() { other } else { Self([&self.0[..], &other.0].concat()) };
    }

    fn reflect(&mut self, symmetry: &Permutation) {
        let mask = heading_mask(symmetry.len());
        for FeatureCount { packed, .. } in &mut self.0 {
            if let Some(&image) = symmetry.get((*packed & mask) as usize) {
                *packed = *packed & !mask | u64::from(image);
            }
        }
    }

    fn own_bytes(&self) -> usize {
        let digits = if mem::needs_drop::<T>() { 48 } else { 0 };
        self.0.len() * (size_of::<FeatureCount<T>>() + digits)
    }
}

/// Adds up the neighbours in a list that are packed alike.
fn combine<T: Value>(terms: &mut Vec<FeatureCount<T>>) {
    terms.dedup_by(|later, kept| {
        let is_same = later.packed == kept.packed;
        if is_same {
            kept.patterns += &later.patterns;
        }
        is_same
    });
}

/// What each step does to a term.
struct StepEffects<'a> {
    search: &'a Search,
    ray_tables: &'a [RayTable],
    packing: Packing,
    /// What each step adds besides a turn, unless there are too many steps.
    gains: Vec<u64>,
    /// The straight lines from each dot, if turns are measured.
    lines: Vec<RayTable>,
}

impl StepEffects<'_> {
    fn gain(&self, source: usize, target: usize) -> u64 {
        let search = self.search;
        let work_out = || self.packing.gain(search, &[search.layout_dot(source)], search.layout_dot(target));
        self.gains.get(source * search.dots() + target).copied().unwrap_or_else(work_out)
    }

    /// The features of the prefix and then the search's `dots`, without a heading or a limit.
    fn packed(&self, dots: &[usize]) -> u64 {
        let pattern = self.search.pattern(dots);
        (1..pattern.len()).map(|done| self.packing.gain(self.search, &pattern[..done], pattern[done])).sum()
    }
}

/// One thread's part in extending a layer.
struct Extender<'a, T: Value> {
    steps: &'a StepEffects<'a>,
    /// `None` if the next length is the last, and need not be stored.
    sender: Option<Sender<'a, FeatureCounts<T>>>,
    visited: Vec<bool>,
    sources_steps: Vec<u16>,
    /// The terms of the source at hand, without their headings.
    combined: Vec<FeatureCount<T>>,
    arriving: Vec<Vec<FeatureCount<T>>>,
    /// The dots that something is arriving at.
    targets: Vec<usize>,
    /// The patterns that are one dot longer than the layer's, by features. In a table by end, the last dot stands in
    /// place of the heading.
    ended: FxHashMap<u64, T::Total>,
}

impl<T: Value> Extender<'_, T> {
    fn extend(&mut self, set: &[u16], entries: &[FeatureCounts<T>]) -> Result<()> {
        let search = self.steps.search;
        let features = !heading_mask(search.dots());
        let is_by_end = search.question.is_by(By::End);
        for &dot in set {
            self.visited[dot as usize] = true;
        }
        for (&source, FeatureCounts(terms)) in
            set.iter().zip(entries).filter(|(_, entry)| !entry.is_nothing())
        {
            self.step_from(set, source.into(), terms);
        }
        if let Some(sender) = &mut self.sender
            && !self.targets.is_empty()
        {
            sender.start_from(set);
        }
        for target in self.targets.drain(..) {
            let terms = &mut self.arriving[target];
            if let Some(sender) = &mut self.sender {
                // The terms of each source come in order, and the stable sort only merges such runs.
                terms.sort_by_key(|term| term.packed);
                combine(terms);
                sender.send(target, FeatureCounts(terms.clone()))?;
            }
            if search.may_end(target, |dot| self.visited[dot]) {
                for term in &*terms {
                    let place = term.packed & features | if is_by_end { target as u64 } else { 0 };
                    term.patterns.add_times(1, self.ended.entry(place).or_default());
                }
            }
            terms.clear();
        }
        for &dot in set {
            self.visited[dot as usize] = false;
        }
        Ok(())
    }

    fn step_from(&mut self, set: &[u16], source: usize, terms: &[FeatureCount<T>]) {
        let StepEffects { search, ray_tables, packing, lines, .. } = self.steps;
        let mask = heading_mask(search.dots());
        let nowhere = search.dots();
        let lines = lines.get(source);
        // The first step of a pattern is no turn.
        let turn = if set.len() > 1 || !search.prefix().is_empty() { packing.turn() } else { 0 };
        self.combined.clear();
        for FeatureCount { packed, patterns } in terms {
            match self.combined.last_mut() {
                Some(last) if last.packed == packed & !mask => last.patterns += patterns,
                _ => self.combined.push(FeatureCount { packed: packed & !mask, patterns: patterns.clone() }),
            }
        }
        let steps = ray_tables[source].steps(set, &self.visited, &mut self.sources_steps);
        for target in dots(steps).filter(|&dot| dot < nowhere && search.allows(set.len(), dot)) {
            let heading =
                lines.map_or(nowhere, |lines| lines.unvisited_from(lines.after(target), &self.visited));
            let gain = self.steps.gain(source, target) + heading as u64;
            let arriving = &mut self.arriving[target];
            let was_empty = arriving.is_empty();
            let mut arrive = |packed: u64, term: &FeatureCount<T>| {
                if let Some(packed) = packing.limited(packed + gain) {
                    arriving.push(FeatureCount { packed, patterns: term.patterns.clone() });
                }
            };
            let goes_straight = |lines: &RayTable, term: &FeatureCount<T>| {
                lines.share_a_ray((term.packed & mask) as usize, target)
            };
            match lines.filter(|lines| terms.iter().any(|term| goes_straight(lines, term))) {
                Some(lines) => {
                    for term in terms {
                        arrive(
                            (term.packed & !mask) + if goes_straight(lines, term) { 0 } else { turn },
                            term,
                        );
                    }
                }
                None => {
                    for term in &self.combined {
                        arrive(term.packed + turn, term)
                    }
                }
            }
            if was_empty && !arriving.is_empty() {
                self.targets.push(target);
            }
        }
    }
}

/// The patterns that have ended so far.
struct Ended<'a> {
    steps: &'a StepEffects<'a>,
    /// A dot of the group that the patterns at hand start in.
    first: usize,
    rows: Rows,
    /// The sum of the real strokes of the patterns that are asked for.
    stroke: f64,
}

impl Ended<'_> {
    /// In `packed`, the last dot stands in place of the heading.
    fn add(&mut self, packed: u64, length: usize, patterns: BigUint) -> Result<()> {
        let StepEffects { search, packing, .. } = self.steps;
        let last = (packed & heading_mask(search.dots())) as usize;
        let problem = search.problem();
        let stroke = packing.stroke(packed)?;
        if search.features.iter().all(|&feature| problem.allows(feature, packing.value(packed, feature))) {
            if problem.asks_for(search.prefix().len() + length) {
                self.stroke += stroke * patterns.to_f64().unwrap_or(f64::INFINITY);
            }
            let key = Rows::key(search, self.first, last, |feature| packing.value(packed, feature));
            self.rows.add(key, length, patterns);
        }
        Ok(())
    }
}

impl LayeredCount<'_> {
    pub fn by_features(&self, progress: &dyn Progress) -> Result<Counts> {
        let Self { layered, search, ray_tables, .. } = *self;
        let dots = search.dots();
        let threads = layered.cost.threads;
        let packing = Packing::new(search).expect("the engine was chosen because the features can be packed");
        let dots_with_lines = if packing.turn() > 0 { dots } else { 0 };
        let lines = map_tasks(threads, dots_with_lines, &(), |dot| Ok(search.lines(search.layout_dot(dot))))?;
        let mut steps = StepEffects { search, ray_tables, packing, gains: vec![], lines };
        if dots <= TABULATED_DOTS {
            steps.gains = (0..dots * dots).map(|step| steps.gain(step / dots, step % dots)).collect();
        }
        let mut ended = Ended { steps: &steps, first: 0, rows: Rows::default(), stroke: 0.0 };
        if search.prefix_is_asked_for() {
            ended.stroke = steps.packing.stroke(steps.packed(&[]))?;
        }
        let narrow = largest_narrow_sets(search, ray_tables.iter().map(RayTable::rays).max().unwrap_or(0));
        let groups = search.start_groups();
        for (starts, progress_range) in
            groups.iter().zip(progress_ranges(progress, groups.iter().map(|dots| dots.len() as f64)))
        {
            let progress_ranges = progress_ranges(&progress_range, layered.layer_seconds.iter().copied());
            let layer = self.layer_of_starts(starts, &mut ended)?;
            let layer = self.extend_layers(layer, 1..narrow, &mut ended, &progress_ranges)?;
            if narrow < search.max_length {
                let widen = |term: FeatureCount<u64>| FeatureCount {
                    packed: term.packed,
                    patterns: BigUint::from(term.patterns),
                };
                let layer = layer
                    .widened(|FeatureCounts(terms)| FeatureCounts(terms.into_iter().map(widen).collect()));
                self.extend_layers(layer, narrow..search.max_length, &mut ended, &progress_ranges)?;
            }
        }
        Ok(Counts::from_rows(search, ended.rows)?.with_stroke(ended.stroke))
    }

    /// The layer of the patterns that have one dot after the prefix.
    fn layer_of_starts(&self, starts: &[usize], ended: &mut Ended) -> Result<Layer<FeatureCounts<u64>>> {
        let search = self.search;
        let steps = ended.steps;
        let mut entries = vec![];
        let lines =
            search.prefix().last().filter(|_| steps.packing.turn() > 0).map(|&last| search.lines(last));
        ended.first = starts[0];
        for &dot in starts {
            let Some(packed) = steps.packing.limited(steps.packed(&[dot])) else { continue };
            if search.may_end(dot, |_| false) {
                ended.add(packed + dot as u64, 1, 1_u8.into())?;
            }
            let heading = lines.as_ref().map_or(search.dots(), |lines| lines.after(dot));
            entries.push((
                dot,
                FeatureCounts(vec![FeatureCount { packed: packed + heading as u64, patterns: 1 }]),
            ));
        }
        self.first_layer(entries.into_iter())
    }

    /// Extends the layer of each of `sizes` in turn, and returns the last that it stored.
    fn extend_layers<T: Value>(
        &self,
        mut layer: Layer<FeatureCounts<T>>,
        sizes: Range<usize>,
        ended: &mut Ended,
        progress_ranges: &[ProgressRange],
    ) -> Result<Layer<FeatureCounts<T>>> {
        let search = self.search;
        let steps = ended.steps;
        for size in sizes {
            let next = (size + 1 < search.max_length).then(|| self.next_layer(size + 1, layer.bytes));
            let new_extender = || Extender::<T> {
                steps,
                sender: next.as_ref().map(|next| Sender::new(search, next)),
                visited: vec![false; search.dots() + 1],
                sources_steps: vec![],
                combined: vec![],
                arriving: vec![vec![]; search.dots()],
                targets: vec![],
                ended: FxHashMap::default(),
            };
            // The places are added in order, so that the sum of the strokes is the same on any threads.
            let mut places = BTreeMap::<_, BigUint>::new();
            for extender in
                self.for_each_set(&layer, &progress_ranges[size - 1], new_extender, Extender::extend)?
            {
                extender.sender.map(Sender::finish).transpose()?;
                for (place, patterns) in extender.ended {
                    *places.entry(place).or_default() += Into::<BigUint>::into(patterns);
                }
            }
            for (place, patterns) in places {
                ended.add(place, size + 1, patterns)?;
            }
            if let Some(next) = next {
                layer = next.close();
            }
        }
        Ok(layer)
    }
}
