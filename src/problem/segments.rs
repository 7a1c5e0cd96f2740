//! Constraints on the segments that a pattern draws. A step draws every segment that it runs along.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Constraints, Numbering, Problem};
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Permutation, Segment, Step};
use crate::names::named;

named! {
    /// What a list of paths asks of the segments along it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum PathRole {
        Draws = "draws",
        Avoids = "avoids",
        Drawing = "drawing",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Segments {
    pub required: BTreeSet<Segment>,
    pub avoided: BTreeSet<Segment>,
    /// The only ones that may be drawn. They are the required ones, except in the terms of a subtraction.
    pub allowed: Option<BTreeSet<Segment>>,
}

fn image(symmetry: &Permutation, segment: &Segment) -> Segment {
    let [a, b] = segment.map(|dot| symmetry[dot] as usize);
    [a.min(b), a.max(b)]
}

/// Whether a symmetry takes a set of segments to itself.
pub fn keeps(symmetry: &Permutation, segments: &BTreeSet<Segment>) -> bool {
    segments.iter().all(|segment| segments.contains(&image(symmetry, segment)))
}

impl Segments {
    /// Adds the segments along `paths`, whose dots are on the layout.
    pub(super) fn add(&mut self, role: PathRole, paths: &[Vec<usize>], numbering: Numbering) -> Result<()> {
        let mut segments = BTreeSet::new();
        for path in paths {
            require_path(path, numbering)?;
            segments.extend(path.array_windows().flat_map(|&[from, to]| numbering.layout.segments(from, to)));
        }
        if role == PathRole::Avoids { &mut self.avoided } else { &mut self.required }.extend(segments);
        if role == PathRole::Drawing || self.allowed.is_some() {
            self.allowed = Some(self.required.clone());
        }
        Ok(())
    }

    pub fn allows(&self, segment: &Segment) -> bool {
        !self.avoided.contains(segment)
            && self.allowed.as_ref().is_none_or(|allowed| allowed.contains(segment))
    }

    pub fn forbids_any(&self) -> bool {
        !self.avoided.is_empty() || self.allowed.is_some()
    }

    pub fn are_kept_by(&self, symmetry: &Permutation) -> bool {
        [&self.required, &self.avoided].into_iter().chain(&self.allowed).all(|set| keeps(symmetry, set))
    }

    /// Tells whether the step from one dot to another draws only segments that are allowed.
    pub fn steps_from<'a>(&'a self, layout: &'a Layout, from: usize) -> impl Fn(usize) -> bool + 'a {
        // A step draws an avoided segment just if that points away from it, and it reaches the far end.
        let directed = self.avoided.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let in_line = directed.filter(|&[near, far]| near == from || layout.passes_over([from, near, far]));
        // Of a long path, only the segment that a step reaches first matters.
        let ends: BTreeSet<_> = in_line.clone().map(|[_, far]| far).collect();
        let far_ends = in_line.filter(|[near, _]| !ends.contains(near)).map(|[_, far]| far).collect_vec();
        move |to| {
            let is_within = |allowed: &BTreeSet<Segment>| {
                layout.segments(from, to).iter().all(|step| allowed.contains(step))
            };
            !far_ends.iter().any(|&far| far == to || layout.passes_over([from, far, to]))
                && self.allowed.as_ref().is_none_or(is_within)
        }
    }
}

pub(super) fn require_path(path: &[usize], numbering: Numbering) -> Result<()> {
    let number = |dot: usize| dot.saturating_add(numbering.first);
    let text = path.iter().map(|&dot| number(dot)).join("-");
    if path.len() < 2 {
        invalid!(
            "the path '{text}' has fewer than two dots; join its dots with - and part the paths with commas, as in 1-2-5,7-8"
        );
    }
    for (nth, &dot) in path.iter().enumerate() {
        numbering.index(number(dot))?;
        if numbering.layout.coordinates(dot).is_none() {
            invalid!(
                "dot {} of the path {text} is a free point, which lies on no line; leave it out",
                number(dot)
            );
        } else if path[..nth].last() == Some(&dot) {
            invalid!("dot {} follows itself in the path {text}; give it once", number(dot));
        }
    }
    Ok(())
}

impl Problem {
    pub(crate) fn segments(&self) -> &Segments {
        &self.constraints.segments
    }

    /// The segments that a pattern draws, by the definition.
    pub(crate) fn drawn_by(&self, pattern: &[usize]) -> BTreeSet<Segment> {
        pattern.array_windows().flat_map(|&[from, to]| self.layout.segments(from, to)).collect()
    }

    /// Whether some step could draw each required segment.
    pub(super) fn can_draw_all(&self) -> bool {
        let can_draw = |segment @ &[a, b]: &Segment| {
            self.segments().allows(segment)
                && self.layout.step(self.rule, self.constraints.max_step, a, b) != Step::Never
        };
        self.segments().required.iter().all(can_draw)
    }

    /// The dots that every pattern visits, ascending, with those of the prefix. An end of a required segment is
    /// among them, unless a step can run over it while it is unvisited.
    pub fn needed_dots(&self) -> Vec<usize> {
        let layout = &self.layout;
        let mut needed =
            BTreeSet::from_iter(self.constraints.include.iter().chain(&self.constraints.prefix).copied());
        for &[a, b] in &self.segments().required {
            let lets_skip = layout.lets_skip(self.rule, [a, b]);
            for [near, far] in [[a, b], [b, a]] {
                if !lets_skip || !(0..layout.dots()).any(|behind| layout.passes_over([near, far, behind])) {
                    needed.insert(far);
                }
            }
        }
        needed.into_iter().collect()
    }

    /// Problems that require no segment, whose counts give this one's by inclusion and exclusion, each with its weight.
    /// There is one for each set of the required segments that it avoids, or one for all images of such a set under
    /// `symmetries`. The first avoids none.
    pub(crate) fn without_required_segments(&self, symmetries: &[Permutation]) -> Vec<(Self, i64)> {
        let required = Vec::from_iter(&self.segments().required);
        let mut weights = BTreeMap::<BTreeSet<Segment>, i64>::new();
        for chosen in 0..1_u32 << required.len() {
            let members =
                || (0..required.len()).filter(|nth| chosen >> nth & 1 == 1).map(|nth| required[nth]);
            let images =
                symmetries.iter().map(|symmetry| members().map(|segment| image(symmetry, segment)).collect());
            *weights.entry(images.min().unwrap_or_default()).or_default() +=
                (-1_i64).pow(chosen.count_ones());
        }
        // The dots that all these patterns visit make each count smaller.
        let include = self.needed_dots();
        let problem = |avoided: BTreeSet<Segment>| {
            let avoided = &avoided | &self.segments().avoided;
            let segments =
                Segments { required: BTreeSet::new(), avoided, allowed: self.segments().allowed.clone() };
            self.with_constraints(Constraints {
                include: include.clone(),
                segments,
                ..self.constraints.clone()
            })
        };
        weights.into_iter().map(|(avoided, weight)| (problem(avoided), weight)).collect()
    }
}
