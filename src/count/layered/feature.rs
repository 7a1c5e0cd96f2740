//! The layered engine for a feature that a step adds to by its own offset, or by the step before it.
//!
//! An entry is then a list of terms. A term counts the patterns that have one value of the feature, and
//! for turns also one dot before their last.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Run;
use super::arrivals::dots;
use super::layer::{Entry, Value};
use super::sender::Sender;
use crate::count::rows::Rows;
use crate::error::Result;
use crate::geometry::{Fan, Permutation};
use crate::problem::{By, Meter, Search};
use crate::progress::{Progress, stretches};

/// Stands for the dot before the last if that is in the prefix, or does not matter to the feature.
const OUTSIDE: u16 = u16::MAX;

#[derive(Clone)]
struct Term<T> {
    before: u16,
    value: u32,
    patterns: T,
}

#[derive(Clone, Default)]
struct Terms<T>(Vec<Term<T>>);

impl<T: Value> Entry for Terms<T> {
    fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }

    fn absorb(&mut self, mut other: Self) {
        if self.0.is_empty() { *self = other } else { self.0.append(&mut other.0) }
    }

    fn reflect(&mut self, symmetry: &Permutation) {
        for term in self.0.iter_mut().filter(|term| term.before != OUTSIDE) {
            term.before = symmetry[usize::from(term.before)];
        }
    }

    fn own_bytes(&self) -> usize {
        let digits = if std::mem::needs_drop::<T>() { 48 } else { 0 };
        self.0.len() * (size_of::<Term<T>>() + digits)
    }
}

/// Adds up the terms that have the same value, whatever their dot before the last.
fn combine<T: Value>(terms: &mut Vec<Term<T>>) {
    terms.sort_unstable_by_key(|term| term.value);
    terms.dedup_by(|later, kept| {
        let is_same = later.value == kept.value;
        if is_same {
            kept.patterns += &later.patterns;
        }
        is_same
    });
}

/// One thread's part in extending a layer.
struct Extender<'a, T: Value> {
    search: &'a Search,
    fans: &'a [Fan],
    meter: &'a Meter,
    /// `None` if the next length is the last, and need not be stored.
    sender: Option<Sender<'a, Terms<T>>>,
    visited: Vec<bool>,
    steps: Vec<u16>,
    /// The terms of the source at hand, combined.
    combined: Vec<Term<T>>,
    arriving: Vec<Vec<Term<T>>>,
    targets: Vec<usize>,
    /// By value, the patterns that are one dot longer than the layer's.
    ended: FxHashMap<u32, T::Total>,
}

impl<T: Value> Extender<'_, T> {
    fn extend(&mut self, set: &[u16], entries: &[Terms<T>]) -> Result<()> {
        set.iter().for_each(|&dot| self.visited[usize::from(dot)] = true);
        for (&source, Terms(terms)) in set.iter().zip(entries).filter(|(_, entry)| !entry.is_nothing()) {
            self.step_from(set, source, terms);
        }
        self.sender.iter_mut().for_each(|sender| sender.enter(set));
        for target in self.targets.drain(..) {
            let terms = &mut self.arriving[target];
            let has_required = self.search.required.iter().all(|&dot| self.visited[dot] || dot == target);
            for term in if self.search.ends[target] && has_required { &terms[..] } else { &[] } {
                term.patterns.add_times(1, self.ended.entry(term.value).or_default());
            }
            if let Some(sender) = &mut self.sender {
                if self.meter.by != By::Turns {
                    combine(terms);
                }
                sender.send(target, Terms(terms.clone()))?;
            }
            terms.clear();
        }
        set.iter().for_each(|&dot| self.visited[usize::from(dot)] = false);
        Ok(())
    }

    fn step_from(&mut self, set: &[u16], source: u16, terms: &[Term<T>]) {
        let Self { search, meter, combined, .. } = self;
        let (last, outside) = (search.layout_dot(source.into()), search.prefix().last().copied());
        let has_turns = meter.by == By::Turns && (set.len() > 1 || outside.is_some());
        combined.clear();
        combined.extend_from_slice(terms);
        combine(combined);
        let steps = self.fans[usize::from(source)].steps(set, &self.visited, &mut self.steps);
        for target in dots(steps).filter(|&dot| dot < search.dots() && search.allows(set.len(), dot)) {
            let (next, arriving) = (search.layout_dot(target), &mut self.arriving[target]);
            if arriving.is_empty() {
                self.targets.push(target);
            }
            let (first, before) = (arriving.len(), if meter.by == By::Turns { source } else { OUTSIDE });
            let gain = if has_turns { 1 } else { meter.gain(&[last], next) as u32 };
            arriving.extend(combined.iter().map(|term| Term {
                before,
                value: term.value + gain,
                patterns: term.patterns.clone(),
            }));
            if !has_turns {
                continue;
            }
            // Every pattern was just given a turn. The few that go straight on are moved back.
            for came_by in terms.chunk_by(|a, b| a.before == b.before) {
                let earlier = if came_by[0].before == OUTSIDE {
                    outside
                } else {
                    Some(search.layout_dot(came_by[0].before.into()))
                };
                let is_straight = earlier.is_some_and(|earlier| meter.gain(&[earlier, last], next) == 0);
                for term in if is_straight { came_by } else { &[] } {
                    let turned = first + combined.partition_point(|other| other.value < term.value);
                    arriving[turned].patterns -= &term.patterns;
                    arriving.push(Term { before, ..term.clone() });
                }
            }
        }
    }
}

impl Run<'_> {
    pub(super) fn distribution<T: Value>(&self, by: By, progress: &dyn Progress) -> Result<Rows> {
        let Self { layered, search, fans, .. } = *self;
        let meter = &Meter::new(search.problem().layout(), by);
        let mut rows = Rows::new();
        let mut add = |value: u32, length: usize, patterns: BigUint| {
            rows.entry(value.into()).or_insert_with(|| vec![BigUint::ZERO; search.max_length + 1])[length] +=
                patterns;
        };

        let first_value = |dot: usize| meter.sum(&search.pattern(&[dot])) as u32;
        let starts = || (0..search.dots()).filter(|&dot| search.starts[dot]);
        for dot in
            starts().filter(|&dot| search.ends[dot] && search.required.iter().all(|&other| other == dot))
        {
            add(first_value(dot), 1, 1_u8.into());
        }
        let first_terms =
            |dot| Terms(vec![Term { before: OUTSIDE, value: first_value(dot), patterns: T::one() }]);
        let mut layer = self.first_layer(starts().map(|dot| (dot, first_terms(dot))))?;
        let stretches = stretches(progress, layered.layer_seconds.iter().copied());
        for (size, stretch) in (1..search.max_length).zip(stretches) {
            let next = (size + 1 < search.max_length).then(|| self.next_layer(size + 1, layer.bytes));
            let new_extender = || Extender::<T> {
                search,
                fans,
                meter,
                sender: next.as_ref().map(|next| Sender::new(search, next)),
                visited: vec![false; search.dots() + 1],
                steps: Vec::new(),
                combined: Vec::new(),
                arriving: vec![Vec::new(); search.dots()],
                targets: Vec::new(),
                ended: FxHashMap::default(),
            };
            for extender in self.for_each_set(&layer, &stretch, new_extender, Extender::extend)? {
                extender.sender.map(Sender::finish).transpose()?;
                for (value, patterns) in extender.ended {
                    add(value, size + 1, patterns.into());
                }
            }
            if let Some(next) = next {
                layer = next.close();
            }
        }
        Ok(rows)
    }
}
