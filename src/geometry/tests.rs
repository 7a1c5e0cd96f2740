//! A grid against the same dots given as points.

use super::{Layout, Rule, StepLimits};

#[test]
fn a_grid_has_the_rays_that_sorting_its_points_gives() {
    for name in ["1x1", "1x9", "9x1", "2x7", "7x2", "6x7", "3x11", "3x1x4", "4x3x3", "2x3x2x3"] {
        let grid: Layout = name.parse().unwrap();
        let points = Layout::from_points(name, grid.points().to_vec(), vec![]).unwrap();
        for rule in Rule::ALL {
            for max_step in [None, Some(0), Some(1), Some(2), Some(4)] {
                for from in 0..grid.dots() {
                    let [by_strides, by_sorting] = [&grid, &points].map(|layout| {
                        layout.rays(rule, StepLimits { max_step, no_overlaps: from % 2 == 1 }, from)
                    });
                    assert!(
                        by_strides.iter().eq(by_sorting.iter()),
                        "{name}, {rule}, {max_step:?}, from {from}"
                    );
                }
            }
        }
    }
}
