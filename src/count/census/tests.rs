//! The census against real counts.

use num_traits::ToPrimitive;

use super::Census;
use crate::count::Engine;
use crate::count::tests::counts;
use crate::problem::{Axis, Problem, Search};

#[test]
fn patterns_are_estimated_even_where_random_ones_soon_come_to_an_end() {
    let on = |grid: &str, rule: &str| Problem::builder(grid.parse().unwrap()).rule(rule.parse().unwrap());
    let that = |condition: &str| condition.parse().unwrap();
    for (engine, builder) in [
        (Engine::Layered, on("4x4", "king")),
        (Engine::Layered, on("1x120", "gcd").start([6])),
        (Engine::Layered, on("1x200", "gcd").condition(that("turns=..2"))),
        (Engine::Walk, on("2x30", "king").condition(that("turns=..4"))),
        (Engine::Walk, on("14x14", "king").condition(that("turns=..2"))),
        (Engine::Walk, on("4x4", "gcd").condition(that("turns=..3")).condition(that("overlaps=0"))),
        (Engine::Walk, on("1x200", "always-skip").prefix([89]).condition(that("stroke=..9"))),
    ] {
        let problem = builder.min_length(0).build().unwrap();
        let real: f64 = counts(&problem, engine, 2).iter().map(|count| count.to_f64().unwrap()).sum();
        let estimate: f64 =
            Census::sampled(&Search::new(&problem.by(Axis::Length)), 0, 1.0).patterns.iter().sum();
        assert!((0.5..2.0).contains(&(estimate / real)), "{problem:?}: {estimate} for {real}");
    }
}

#[test]
fn a_crude_census_sees_the_rays_of_an_inner_dot() {
    for rows in 3..=24 {
        for cols in 3..=24 {
            let grid = format!("{rows}x{cols}");
            let problem =
                Problem::builder(grid.parse().unwrap()).rule("queen".parse().unwrap()).build().unwrap();
            assert_eq!(Census::crude(&Search::new(&problem.by(Axis::Length))).rays, 8.0, "{grid}");
        }
    }
}
