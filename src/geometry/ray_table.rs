//! The rays of one dot, indexed by dot as well, for walks that ask about single steps.

use std::hint;

use super::Rays;

#[derive(Clone, Copy, Debug)]
struct Link {
    ray: u16,
    /// The next dot outwards.
    after: u16,
}

/// With n dots, the index n stands for *nowhere*: it ends every ray, and is never visited. So the
/// `visited` that the methods take has n + 1 entries, and their loops need no test for an end.
#[derive(Clone, Debug)]
pub struct RayTable {
    /// The first dot of each ray, and of one empty ray for the dots that are on none.
    firsts: Vec<u16>,
    links: Vec<Link>,
    /// See [`Rays::closed`].
    closed: usize,
}

impl RayTable {
    pub fn new(rays: &Rays, dots: usize) -> Self {
        let nowhere = dots as u16;
        let mut links = vec![Link { ray: rays.count() as u16, after: nowhere }; dots + 1];
        for (nth, ray) in rays.iter().enumerate() {
            for (place, &dot) in ray.iter().enumerate() {
                links[dot as usize] =
                    Link { ray: nth as u16, after: *ray.get(place + 1).unwrap_or(&nowhere) };
            }
        }
        let mut firsts = Vec::with_capacity(rays.count() + 1);
        firsts.extend(rays.iter().map(|ray| ray[0]).chain([nowhere]));
        Self { firsts, links, closed: rays.closed }
    }

    pub fn rays(&self) -> usize {
        self.firsts.len() - 1
    }

    /// The legal steps while nothing is visited.
    pub fn firsts(&self) -> &[u16] {
        &self.firsts[self.closed..self.rays()]
    }

    /// The dots that are first on a ray, and to which the step is forbidden all the same.
    pub fn forbidden(&self) -> &[u16] {
        &self.firsts[..self.closed]
    }

    pub fn forbids(&self, dot: usize) -> bool {
        self.forbidden().get(usize::from(self.links[dot].ray)) == Some(&(dot as u16))
    }

    pub fn is_on_a_ray(&self, dot: usize) -> bool {
        usize::from(self.links[dot].ray) < self.rays()
    }

    pub fn share_a_ray(&self, dot: usize, other: usize) -> bool {
        self.links[dot].ray == self.links[other].ray
    }

    /// The dot behind `dot` on its ray.
    pub fn after(&self, dot: usize) -> usize {
        self.links[dot].after.into()
    }

    /// The first unvisited dot from `dot` outwards.
    pub fn unvisited_from(&self, mut dot: usize, visited: &[bool]) -> usize {
        while visited[dot] {
            dot = self.after(dot);
        }
        dot
    }

    /// The legal step along a ray. An index past the last ray leads nowhere.
    pub fn step_along(&self, ray: usize, visited: &[bool]) -> usize {
        let first = usize::from(self.firsts[ray.min(self.rays())]);
        if ray < self.closed && !visited[first] {
            self.links.len() - 1
        } else {
            self.unvisited_from(first, visited)
        }
    }

    pub fn allows(&self, target: usize, visited: &[bool]) -> bool {
        self.step_along(self.links[target].ray.into(), visited) == target
    }

    /// The step along each ray, given the visited dots both as a list and as flags.
    pub fn steps<'a>(&self, set: &[u16], visited: &[bool], steps: &'a mut Vec<u16>) -> &'a [u16] {
        let steps = self.nearest(set, visited, steps);
        for (step, _) in steps.iter_mut().zip(self.forbidden()).filter(|(step, first)| *step == *first) {
            *step = self.firsts[self.rays()];
        }
        steps
    }

    /// The first unvisited dot of each ray, even if the step to it is forbidden. If few dots are visited, it
    /// takes the first dots, and corrects only the rays that `set` touches.
    pub fn nearest<'a>(&self, set: &[u16], visited: &[bool], steps: &'a mut Vec<u16>) -> &'a mut [u16] {
        if set.len() > self.rays() {
            steps.clear();
            let firsts = &self.firsts[..self.rays()];
            steps.extend(firsts.iter().map(|&first| self.unvisited_from(first.into(), visited) as u16));
            return steps;
        }
        steps.clone_from(&self.firsts);
        for &dot in set {
            let Link { ray, after } = self.links[dot as usize];
            let first = self.firsts[ray as usize];
            let candidate = hint::select_unpredictable(first == dot, after, first);
            steps[ray as usize] = self.unvisited_from(candidate.into(), visited) as u16;
        }
        &mut steps[..self.rays()]
    }
}
