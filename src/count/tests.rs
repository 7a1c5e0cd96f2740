//! Each engine against a simpler one. The sweep's own variants are tested beside it.

use num_bigint::BigUint;

use super::{Budget, Counts, Engine, Route};
use crate::error::Error;
use crate::geometry::Rule;
use crate::problem::{Axis, By, Problem, random};
use crate::progress::Progress;

pub fn grid(name: &str, rule: Rule) -> Problem {
    Problem::builder(name.parse().unwrap()).rule(rule).min_length(0).build().unwrap()
}

pub fn budget(threads: usize) -> Budget {
    let unlimited = f64::INFINITY;
    Budget {
        bytes: unlimited,
        seconds: unlimited,
        threads,
        cores: threads,
        shard_seconds: unlimited,
        spare_modulus: false,
    }
}

pub fn route(problem: &Problem, axis: Axis, engine: Engine, threads: usize) -> Route {
    Route::best(&problem.by(axis), Some(engine), &budget(threads), None).unwrap()
}

pub fn counts(problem: &Problem, engine: Engine, threads: usize) -> Vec<BigUint> {
    route(problem, Axis::Length, engine, threads).run(f64::INFINITY, &()).unwrap().from_zero
}

/// Holds every engine that serves the question against `naive`, and returns how many that were.
fn compare_with_naive(problem: &Problem, axis: Axis) -> usize {
    let count = |engine| route(problem, axis, engine, 2).run(f64::INFINITY, &()).unwrap();
    let table = |counts: Counts| {
        counts.distribution.map(|table| (table.mean().map(|mean| (mean * 1e6).round()), table.parts))
    };
    let expected = count(Engine::Naive);
    let reaches =
        |engine: &Engine| engine.serves(axis) && (*engine != Engine::Sweep || problem.layout().dots() < 30);
    let engines = Vec::from_iter([Engine::Layered, Engine::Sweep, Engine::Walk].into_iter().filter(reaches));
    for &engine in &engines {
        let counts = count(engine);
        assert_eq!(counts.from_zero, expected.from_zero, "{engine} by {axis}: {problem:?}");
        assert_eq!(table(counts), table(expected.clone()), "{engine} by {axis}: {problem:?}");
    }
    engines.len()
}

#[test]
fn every_engine_agrees_with_naive_by_length_and_by_dot() {
    let small = ["1x1", "1x2", "1x3", "1x9", "9x1", "2x2", "2x3", "3x2", "2x4", "3x3", "5x2", "2x2x2"]
        .map(|name| (name, 10));
    let large =
        [("5x6", 4), ("3x3x3", 4), ("2x9", 4), ("7x9", 4), ("17x17", 2), ("4x4x4", 3), ("2x2x2x2x2", 4)];
    let grids = small
        .iter()
        .chain(&large)
        .flat_map(|&(name, longest)| Rule::ALL.map(|rule| grid(name, rule).with_lengths(0, longest)));
    let mut compared = 0;
    for (nth, problem) in (0..1500).map(|seed| random::problem(seed, 9)).chain(grids).enumerate() {
        compared += compare_with_naive(&problem, Axis::Length)
            + compare_with_naive(&problem, [Axis::Start, Axis::End][nth % 2]);
    }
    assert!(compared > 6400, "only {compared} counts were compared");
}

#[test]
fn every_engine_agrees_with_naive_on_every_feature() {
    let large = [("5x6", 4), ("3x3x3", 4), ("1x12", 12), ("6x6", 3), ("17x16", 2)];
    let large = large.map(|(name, longest)| grid(name, Rule::Gcd).with_lengths(2, longest));
    let problems = (0..350).map(|seed| random::problem(seed, 8)).chain(large);
    let mut compared = 0;
    for problem in problems.filter(|problem| problem.require_places().is_ok()) {
        for axis in By::ALL.map(Axis::from).into_iter().filter(|axis| !axis.is_dot()) {
            compared += compare_with_naive(&problem, axis);
        }
    }
    assert!(compared > 3000, "only {compared} tables were compared");
}

#[test]
fn an_engine_stops_rather_than_pass_its_memory() {
    for (engine, words) in [(Engine::Layered, "outgrew"), (Engine::Sweep, "shard 0 needs")] {
        let refused = route(&grid("4x5", Rule::Gcd), Axis::Length, engine, 2).run(50e3, &());
        assert!(
            matches!(refused.map_err(Error::from), Err(Error::Refused(why)) if why.contains(words)),
            "{engine}"
        );
    }
}

#[test]
fn a_grid_and_its_transpose_agree() {
    for rule in Rule::ALL {
        let upright = counts(&grid("6x3", rule), Engine::Layered, 3);
        assert_eq!(counts(&grid("3x6", rule), Engine::Sweep, 2), upright, "{rule}");
    }
}

#[test]
fn strips_agree_with_the_other_engines() {
    let agree = |problem: Problem, engine| {
        assert_eq!(counts(&problem, Engine::Strip, 1), counts(&problem, engine, 2), "{problem:?}")
    };
    for (rule, columns) in (1..=11).flat_map(|columns| [(Rule::Gcd, columns), (Rule::LineageOs, columns)]) {
        for name in [format!("1x{columns}"), format!("2x{columns}"), format!("{columns}x2")] {
            agree(grid(&name, rule), Engine::Sweep);
        }
    }
    // These rows pass through each of the layered engine's words.
    for (name, rule) in
        [("1x30", Rule::Gcd), ("1x60", Rule::Queen), ("1x110", Rule::Gcd), ("1x150", Rule::Gcd)]
    {
        agree(grid(name, rule), Engine::Layered);
    }
    agree(grid("2x60", Rule::Gcd).with_lengths(0, 5), Engine::Layered);
}

#[test]
fn every_engine_stops_when_cancelled() {
    struct Cancelled;
    impl Progress for Cancelled {
        fn cancelled(&self) -> bool {
            true
        }
    }
    for engine in [Engine::Naive, Engine::Layered, Engine::Sweep, Engine::Strip, Engine::Doubling] {
        let plan = route(&grid("2x6", Rule::Gcd), Axis::Length, engine, 2);
        assert!(
            matches!(plan.run(f64::INFINITY, &Cancelled).map_err(Error::from), Err(Error::Cancelled)),
            "{engine}"
        );
    }
}
