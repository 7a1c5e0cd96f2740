//! The size estimate against real counts.

use std::collections::{BTreeSet, HashSet};

use num_traits::ToPrimitive;

use super::SizeEstimate;
use crate::count::Engine;
use crate::count::tests::counts;
use crate::problem::{By, Problem, Search};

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
            SizeEstimate::sampled(&Search::new(&problem.by(By::Length)), 0, 1.0).patterns.iter().sum();
        assert!((0.5..2.0).contains(&(estimate / real)), "{problem:?}: {estimate} for {real}");
    }
}

/// The sets of `size` dots that patterns reach, found one by one.
fn real_sets(search: &Search, size: usize) -> usize {
    let rays: Vec<_> = (0..search.dots()).map(|dot| search.rays(dot)).collect();
    let starts = (0..search.dots()).filter(|&dot| search.starts[dot]);
    let mut states: HashSet<_> = starts.map(|dot| (BTreeSet::from([dot]), dot)).collect();
    for position in 1..size {
        let mut longer = HashSet::new();
        for (set, last) in &states {
            let next_on = |ray: &[u16]| ray.iter().map(|&dot| dot.into()).find(|dot| !set.contains(dot));
            for dot in rays[*last].iter().filter_map(next_on).filter(|&dot| search.allows(position, dot)) {
                longer.insert((set.iter().copied().chain([dot]).collect(), dot));
            }
        }
        states = longer;
    }
    states.into_iter().map(|(set, _)| set).collect::<HashSet<_>>().len()
}

#[test]
fn sets_are_estimated_even_where_few_patterns_meet_a_position() {
    for (grid, rule, position, dot) in [
        ("2x839", "queen", 1, 445),
        ("2x821", "king", 3, 862),
        ("2x968", "rook", 1, 333),
        ("30x30", "rook", 2, 470),
    ] {
        let builder = Problem::builder(grid.parse().unwrap()).rule(rule.parse().unwrap());
        let search = Search::new(&builder.max_length(12).at(position, [dot]).build().unwrap().by(By::Length));
        let sets = SizeEstimate::sampled(&search, 9, 1.0).sets;
        for size in [position, 9] {
            let real = real_sets(&search, size);
            assert!((0.9..1.5).contains(&(sets[size] / real as f64)), "{grid}: {} for {real}", sets[size]);
        }
    }
}

#[test]
fn a_crude_estimate_sees_the_rays_of_an_inner_dot() {
    for rows in 3..=24 {
        for cols in 3..=24 {
            let grid = format!("{rows}x{cols}");
            let problem =
                Problem::builder(grid.parse().unwrap()).rule("queen".parse().unwrap()).build().unwrap();
            assert_eq!(SizeEstimate::crude(&Search::new(&problem.by(By::Length))).rays, 8.0, "{grid}");
        }
    }
}
