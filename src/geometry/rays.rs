//! Rays: the form in which the engines see a rule.
//!
//! A ray is a list of dots leading away from one dot, in which the first unvisited dot is a legal
//! step. The rays of all dots take O(n²) space, where a blocker set per pair would take O(n³).

use std::mem;

use super::blockers::measure;
use super::layout::Layout;
use super::rule::{Passage, Rule, StepLimits};

/// The rays from one dot. No dot is on two of them.
#[derive(Clone, Debug, Default)]
pub struct Rays {
    dots: Vec<u16>,
    ends: Vec<u16>,
    /// On this many rays, which come first, the step to the nearest dot is forbidden. That dot only blocks.
    pub closed: usize,
}

impl Rays {
    /// Adds a ray, unless it is empty.
    pub fn push(&mut self, ray: impl IntoIterator<Item = usize>) {
        let start = self.dots.len();
        self.dots.extend(ray.into_iter().map(|dot| dot as u16));
        if self.dots.len() > start {
            self.ends.push(self.dots.len() as u16);
        }
    }

    /// Adds what a rule makes of the dots along one line, which are given from near to far.
    fn push_line(&mut self, passage: Passage, line: impl Iterator<Item = usize>) {
        match passage {
            Passage::IfVisited => self.push(line),
            Passage::IfEmpty => self.push(line.take(1)),
            Passage::Open => line.for_each(|dot| self.push([dot])),
            Passage::Closed => {}
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.dots.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            let end = end as usize;
            &self.dots[mem::replace(&mut start, end)..end]
        })
    }

    /// The legal steps, one for each ray that still has an unvisited dot.
    pub fn steps<'a>(&'a self, visited: &'a [bool]) -> impl Iterator<Item = usize> + 'a {
        self.iter().enumerate().filter_map(|(nth, ray)| {
            let place = ray.iter().position(|&dot| !visited[dot as usize])?;
            self.allows(nth, place).then_some(ray[place].into())
        })
    }

    /// Whether the dot at a place on the `nth` ray can ever be stepped to.
    pub fn allows(&self, nth: usize, place: usize) -> bool {
        place > 0 || nth >= self.closed
    }

    /// The same rays, without the steps to the nearest dots that are `forbidden`. A ray with no other dot
    /// stays, since the engines rely on each dot seeing those that see it.
    pub fn without(&self, forbidden: impl Fn(usize) -> bool) -> Self {
        let (closed, open): (Vec<&[u16]>, _) = self.iter().partition(|ray| forbidden(ray[0].into()));
        let mut rays = Self::default();
        for ray in closed.into_iter().chain(open.iter().copied()) {
            rays.push(ray.iter().map(|&dot| dot.into()));
        }
        Self { closed: rays.count() - open.len(), ..rays }
    }
}

/// A dot or a wall, as seen from the dot whose rays are wanted.
struct Sighting {
    index: usize,
    /// The first two coordinates of its direction, and then its distance, as the digits of one number.
    order: i128,
    passage: Passage,
}

impl Layout {
    /// The rays from one dot of this layout.
    pub(crate) fn rays(&self, rule: Rule, limits: StepLimits, from: usize) -> Rays {
        let mut rays = Rays::default();
        let placed = self.points().len();
        if let Some(origin) = self.points().get(from) {
            match self.sides() {
                Some(_) => self.push_grid_rays(rule, limits, from, &mut rays),
                None => self.push_sorted_rays(rule, limits, origin, &mut rays),
            }
        }
        let first_unaligned = if from < placed { placed } else { 0 };
        for dot in (first_unaligned..self.dots()).filter(|&dot| dot != from) {
            rays.push([dot]);
        }
        rays
    }

    /// On a full grid, each line begins at a dot that is one lattice step away, and goes on at equal strides.
    /// That gives the same rays as sorting does, in the same order, and is several times as quick.
    fn push_grid_rays(&self, rule: Rule, limits: StepLimits, from: usize, rays: &mut Rays) {
        let points = self.points();
        let origin = &self.points()[from];
        let mut unit = origin.clone();
        let mut offset = origin.clone();
        let mut line = vec![];
        for (first, point) in points.iter().enumerate() {
            if measure(origin, point, &mut unit) != 1 {
                continue;
            }
            line.clear();
            let mut dot = first;
            offset.copy_from_slice(&unit);
            while let Some(point) = points.get(dot) {
                // A stride that leaves the grid at one side comes back in at another, off the line.
                let is_on_line = point.iter().zip(origin).zip(&offset).all(|((to, at), by)| to - at == *by);
                if !is_on_line || dot != first && rule.passage(&offset, limits) == Passage::Closed {
                    break;
                }
                line.push(dot);
                dot = (dot + first).wrapping_sub(from);
                for (along, unit) in offset.iter_mut().zip(&unit) {
                    *along += unit;
                }
            }
            rays.push_line(rule.passage(&unit, limits), line.iter().copied());
        }
    }

    /// Finds the lines of any layout, by sorting its points by their direction.
    fn push_sorted_rays(&self, rule: Rule, limits: StepLimits, origin: &[i64], rays: &mut Rays) {
        let placed = self.points().len();
        let dimensions = origin.len();
        let mut directions = vec![0; (placed + self.walls().len()) * dimensions];
        let mut sightings = vec![];
        let points = self.points().iter().chain(self.walls());
        for (index, (point, offset)) in points.zip(directions.chunks_mut(dimensions)).enumerate() {
            let distance = measure(origin, point, offset);
            let passage = rule.passage(offset, limits);
            // What is closed hides nothing, since everything behind it is closed as well.
            if distance > 0 && passage != Passage::Closed {
                // Most dots are one lattice step away, and a division is slow.
                if distance > 1 {
                    for difference in offset.iter_mut() {
                        *difference /= distance;
                    }
                }
                // Coordinates are within ±2^30, so each digit has room in 40 bits.
                let digits = [offset[0], *offset.get(1).unwrap_or(&0), distance];
                let order = digits.into_iter().fold(0, |order, digit| (order << 40) + i128::from(digit));
                sightings.push(Sighting { index, order, passage });
            }
        }
        let direction = |seen: &Sighting| &directions[seen.index * dimensions..][..dimensions];
        // On a line the points come as two sorted runs, which the stable sort only merges.
        if dimensions <= 2 {
            sightings.sort_by_key(|seen| seen.order);
        } else {
            sightings.sort_by_key(|seen| (direction(seen), seen.order));
        }
        for line in sightings.chunk_by(|a, b| direction(a) == direction(b)) {
            let before_wall = line.iter().map(|seen| seen.index).take_while(|&index| index < placed);
            rays.push_line(line[0].passage, before_wall);
        }
    }
}
