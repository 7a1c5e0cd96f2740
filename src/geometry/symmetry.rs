//! The reflections and axis swaps that map a layout onto itself. Every rule is blind to them.

use itertools::Itertools;

use super::layout::{Layout, Occupant};

/// A symmetry, as the image of each dot.
pub type Permutation = Vec<u16>;

/// Only this many axes are moved: 4 give up to 384 symmetries, and 5 would give 3840.
pub const MOVED_AXES: usize = 4;

/// The distinct symmetries of a layout. They form a group, and the identity comes first.
pub fn symmetries(layout: &Layout) -> Vec<Permutation> {
    let extents = (0..layout.dimensions()).map(|axis| layout.extent(axis)).collect_vec();
    let span = |axis: usize| extents[axis].1 - extents[axis].0;
    let axes = (0..extents.len()).filter(|&axis| span(axis) > 0).take(MOVED_AXES).collect_vec();
    let mut found = vec![];
    for sources in axes.iter().copied().permutations(axes.len()) {
        if axes.iter().zip(&sources).any(|(&axis, &source)| span(axis) != span(source)) {
            continue;
        }
        for flips in 0..1_u32 << axes.len() {
            let image = |point: &Vec<i64>| {
                let mut image = point.clone();
                for (nth, (&axis, &source)) in axes.iter().zip(&sources).enumerate() {
                    let along = point[source] - extents[source].0;
                    let (least, greatest) = extents[axis];
                    image[axis] = if flips >> nth & 1 == 1 { greatest - along } else { least + along };
                }
                layout.occupant(&image)
            };
            if layout.walls().iter().any(|wall| image(wall) != Some(Occupant::Wall)) {
                continue;
            }
            let placed = layout.points().iter().map(|point| match image(point) {
                Some(Occupant::Dot(dot)) => Some(dot as u16),
                _ => None,
            });
            let free = (layout.points().len()..layout.dots()).map(|dot| Some(dot as u16));
            found.extend(placed.chain(free).collect::<Option<Permutation>>());
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The orbits of a group on its dots, each ascending, ordered by their least dot.
pub fn orbits(group: &[Permutation]) -> Vec<Vec<usize>> {
    let orbit_if_least = |dot: usize| {
        let mut orbit: Vec<usize> = group.iter().map(|symmetry| symmetry[dot].into()).collect();
        orbit.sort_unstable();
        orbit.dedup();
        (orbit[0] == dot).then_some(orbit)
    };
    (0..group[0].len()).filter_map(orbit_if_least).collect()
}
