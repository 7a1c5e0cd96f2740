//! The rays and symmetries of a search, as sets.
//!
//! The tables of this engine hold only one dot of each orbit, its *representative*. What is known about
//! another dot is first turned by a symmetry that takes that dot to its representative.

use itertools::Itertools;

use super::sets::Set;
use super::value::Monomial;
use super::weights::{Move, Weights};
use crate::geometry::{Rays, orbits};
use crate::problem::Search;

/// Images are made for this many symmetries at a time, in vector registers.
const IMAGES_PER_BATCH: usize = 8;

/// A step a → b, as it looks after a symmetry has taken a to its representative.
#[derive(Clone, Copy)]
pub struct TurnedStep<S> {
    pub symmetry: usize,
    pub source: S,
    pub target: S,
    pub blockers: S,
}

impl<S: Set> TurnedStep<S> {
    /// What must be visited before the source, for this step and then a tail that needs the set
    /// with these images.
    #[inline(always)]
    pub fn needs(&self, images: &[S]) -> S {
        (images[self.symmetry] | self.blockers) & !self.source
    }
}

/// The steps into the representative of one orbit.
pub struct Approaches<S> {
    /// For each source, its step under each symmetry that takes the source to its representative.
    pub steps: Vec<Vec<TurnedStep<S>>>,
    /// For each source, the degree of its step.
    pub degrees: Vec<usize>,
    /// The moves with stops, the shortest first.
    moves: Vec<Move<S>>,
    /// For each k, the sources whose step has at most k blockers.
    with_few_blockers: Vec<S>,
    /// For each dot, the sources whose step it blocks.
    blocked_by: Vec<S>,
}

impl<S: Set> Approaches<S> {
    /// A monomial times the weight of the step from `source`.
    #[inline(always)]
    pub fn weigh<const LANES: usize>(&self, source: usize, factor: Monomial<LANES>) -> Monomial<LANES> {
        if LANES == 1 { factor } else { factor.raised(self.degrees[source]) }
    }

    /// The moves with stops that add so many dots.
    pub fn moves_of(&self, dots: usize) -> &[Move<S>] {
        let fewer_than = |dots: usize| self.moves.partition_point(|other| other.dots() < dots);
        &self.moves[fewer_than(dots)..fewer_than(dots + 1)]
    }

    /// The sources whose step has no blocker.
    #[inline(always)]
    pub fn open(&self) -> S {
        self.with_few_blockers[0]
    }

    /// The sources from which a step, followed by a tail that needs `set`, may need no more than
    /// `most` dots. It may name too many, and never too few.
    #[inline(always)]
    pub fn sources(&self, set: S, most: usize) -> S {
        let with_at_most =
            |blockers: usize| self.with_few_blockers[blockers.min(self.with_few_blockers.len() - 1)];
        // A source that is in the set leaves it, which makes room for one more blocker.
        let Some(room_after_leaving) = (most + 1).checked_sub(set.size()) else { return S::EMPTY };
        let mut helped = S::EMPTY;
        for dot in set.dots() {
            helped = helped | self.blocked_by[dot];
        }
        let leaving = set & (with_at_most(room_after_leaving) | helped);
        match room_after_leaving.checked_sub(1) {
            Some(room) => leaving | with_at_most(room) | helped,
            None => leaving,
        }
    }
}

pub struct Board<S> {
    pub dots: usize,
    pub symmetries: usize,
    /// The dots of each orbit.
    pub orbits: Vec<S>,
    pub representatives: Vec<usize>,
    pub orbit_of: Vec<usize>,
    /// For each dot, the symmetries that take it to its representative, and the first of those.
    pub symmetries_to_representative: Vec<Vec<usize>>,
    pub to_representative: Vec<usize>,
    /// For each symmetry and orbit, the dot that the symmetry takes to the orbit's representative.
    pub becomes_representative: Vec<Vec<u8>>,
    /// For each dot, its rays.
    pub rays: Vec<Rays>,
    /// For each orbit, the steps into its representative.
    pub approaches: Vec<Approaches<S>>,
    /// The moves with which a pattern can begin.
    pub first_moves: Vec<Move<S>>,
    /// The most dots that any later move adds.
    pub longest_move: usize,
    /// For each batch of symmetries and each dot, the dot's images.
    dot_images: Vec<Vec<[S; IMAGES_PER_BATCH]>>,
}

/// Room for the images of one set under every symmetry.
pub struct Images<S>(Vec<[S; IMAGES_PER_BATCH]>);

impl<S: Set> Board<S> {
    pub fn new(search: &Search, weights: &Weights) -> Self {
        let dots = search.dots();
        let group = &search.symmetries;
        let members = orbits(group);
        let representatives = members.iter().map(|orbit| orbit[0]).collect_vec();
        let mut orbit_of = vec![0; dots];
        for (orbit, dots) in members.iter().enumerate() {
            for &dot in dots {
                orbit_of[dot] = orbit;
            }
        }
        let mut to_representative = vec![vec![]; dots];
        let mut becomes_representative = vec![vec![0; representatives.len()]; group.len()];
        let mut dot_images =
            vec![vec![[S::EMPTY; IMAGES_PER_BATCH]; dots]; group.len().div_ceil(IMAGES_PER_BATCH)];
        for (symmetry, images) in group.iter().enumerate() {
            for (dot, image) in images.iter().map(|&image| image as usize).enumerate() {
                dot_images[symmetry / IMAGES_PER_BATCH][dot][symmetry % IMAGES_PER_BATCH] = S::of(image);
                if image == representatives[orbit_of[dot]] {
                    to_representative[dot].push(symmetry);
                    becomes_representative[symmetry][orbit_of[dot]] = dot as u8;
                }
            }
        }
        let rays = (0..dots).map(|dot| search.rays(dot)).collect_vec();
        Self {
            dots,
            symmetries: group.len(),
            orbits: members.into_iter().map(S::of_all).collect(),
            approaches: representatives
                .iter()
                .map(|&dot| approaches(search, weights, dot, &rays[dot], &to_representative))
                .collect(),
            to_representative: to_representative.iter().map(|symmetries| symmetries[0]).collect(),
            symmetries_to_representative: to_representative,
            representatives,
            orbit_of,
            becomes_representative,
            rays,
            first_moves: weights.first_moves.iter().map(Move::in_words).collect(),
            longest_move: weights.longest_move(),
            dot_images,
        }
    }

    pub fn room_for_images(&self) -> Images<S> {
        Images(vec![[S::EMPTY; IMAGES_PER_BATCH]; self.dot_images.len()])
    }

    /// The images of `set`, by symmetry. The first is the set itself.
    #[inline(always)]
    pub fn images<'a>(&self, set: S, Images(room): &'a mut Images<S>) -> &'a [S] {
        for (batch, dot_images) in room.iter_mut().zip(&self.dot_images) {
            let mut images = [S::EMPTY; IMAGES_PER_BATCH];
            for dot in set.dots() {
                for (image, &of_dot) in images.iter_mut().zip(&dot_images[dot]) {
                    *image = *image | of_dot;
                }
            }
            *batch = images;
        }
        &room.as_flattened()[..self.symmetries]
    }

    /// One image of `set`.
    #[inline(always)]
    pub fn turned(&self, set: S, symmetry: usize) -> S {
        let dot_images = &self.dot_images[symmetry / IMAGES_PER_BATCH];
        set.dots().fold(S::EMPTY, |image, dot| image | dot_images[dot][symmetry % IMAGES_PER_BATCH])
    }

    /// Multiplies a term of the representative of `orbit` by a move that leads there: by the move's weight, its
    /// blockers, and 1 − x for each dot that it adds. Gives the `products` that have at most `max_dots` dots.
    #[inline(always)]
    pub fn multiply<const LANES: usize>(
        &self,
        before: &Move<S>,
        orbit: usize,
        (set, factor): (S, Monomial<LANES>),
        max_dots: usize,
        products: &mut Vec<(S, Monomial<LANES>)>,
    ) {
        let needs = set & !(before.stops | S::of(before.end)) | before.blockers;
        if needs.size() > max_dots {
            return;
        }
        products.push((needs, factor.raised(before.degree)));
        for added in (before.stops | S::of(self.representatives[orbit])).dots() {
            for nth in 0..products.len() {
                let (set, factor) = products[nth];
                if set.size() < max_dots {
                    products.push((set | S::of(added), factor.negated()));
                }
            }
        }
    }

    /// Whether some image exceeds `bound`, once `dot` is added to the set that these images are of.
    #[inline(always)]
    pub fn has_greater_image(&self, Images(images): &Images<S>, dot: usize, bound: S) -> bool {
        let mut exceeds = false;
        for (batch, dot_images) in images.iter().zip(&self.dot_images) {
            for (&image, &of_dot) in batch.iter().zip(&dot_images[dot]) {
                exceeds |= image | of_dot > bound;
            }
        }
        exceeds
    }
}

/// The steps into `target`. Steps are symmetric, so they are those along its own rays, turned round.
fn approaches<S: Set>(
    search: &Search,
    weights: &Weights,
    target: usize,
    rays: &Rays,
    to_representative: &[Vec<usize>],
) -> Approaches<S> {
    let longest_ray = rays.iter().map(<[u16]>::len).max().unwrap_or(1);
    let mut approaches = Approaches {
        steps: vec![vec![]; search.dots()],
        degrees: (0..search.dots()).map(|source| weights.of_step(source, target)).collect(),
        moves: weights.moves_with_stops(target).iter().map(Move::in_words).collect(),
        with_few_blockers: vec![S::EMPTY; longest_ray],
        blocked_by: vec![S::EMPTY; search.dots()],
    };
    for (nth_ray, ray) in rays.iter().enumerate() {
        let ray = ray.iter().map(|&dot| dot as usize).collect_vec();
        for (nth, &source) in ray.iter().enumerate().filter(|&(place, _)| rays.allows(nth_ray, place)) {
            let blockers = &ray[..nth];
            approaches.steps[source].reserve_exact(to_representative[source].len());
            for &symmetry in &to_representative[source] {
                let image = |&dot: &usize| search.symmetries[symmetry][dot] as usize;
                approaches.steps[source].push(TurnedStep {
                    symmetry,
                    source: S::of(image(&source)),
                    target: S::of(image(&target)),
                    blockers: S::of_all(blockers.iter().map(image)),
                });
            }
            for sources in &mut approaches.with_few_blockers[nth..] {
                *sources = *sources | S::of(source);
            }
            for &blocker in blockers {
                approaches.blocked_by[blocker] = approaches.blocked_by[blocker] | S::of(source);
            }
        }
    }
    approaches
}
