//! Each engine against a simpler one. The sweep's own variants are tested beside it.

use num_bigint::BigUint;

use super::{Budget, Engine, Route};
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

#[test]
fn tables_by_dot_agree_with_naive_on_random_problems() {
    let large = ["5x6", "3x3x3", "1x12", "2x9"]
        .into_iter()
        .flat_map(|name| Rule::all().iter().map(|&rule| grid(name, rule).with_lengths(0, 4)));
    let mut tables = 0;
    for problem in (0..700).map(|seed| random::problem(seed, 9)).chain(large) {
        for by in [By::Start, By::End] {
            let count = |engine| route(&problem, by.into(), engine, 2).run(f64::INFINITY, &()).unwrap();
            let expected = count(Engine::Naive);
            for engine in [Engine::Layered, Engine::Sweep] {
                let counts = count(engine);
                assert_eq!(counts, expected, "{engine} by {by}: {problem:?}");
                assert_eq!(counts.distribution.unwrap().parts, expected.distribution().unwrap().parts);
                tables += 1;
            }
        }
    }
    assert_eq!(tables, 4 * (700 + 4 * Rule::all().len()));
}

#[test]
fn every_method_agrees_with_naive_on_every_feature() {
    let large = [("5x6", 4), ("3x3x3", 4), ("1x12", 12), ("6x6", 3), ("17x16", 2)];
    let large = large.map(|(name, longest)| grid(name, Rule::Gcd).with_lengths(2, longest));
    let mut tables = 0;
    for problem in (0..350)
        .map(|seed| random::problem(seed, 8))
        .chain(large)
        .filter(|problem| problem.require_places().is_ok())
    {
        for by in By::ALL.into_iter().filter(|&by| !Axis::from(by).is_dot()) {
            let count = |engine| {
                route(&problem, by.into(), engine, 2).run(f64::INFINITY, &()).unwrap().distribution.unwrap()
            };
            let expected = count(Engine::Naive);
            let reaches = |&engine: &Engine| {
                engine.serves(by.into()) && (engine != Engine::Sweep || problem.layout().dots() < 30)
            };
            for engine in [Engine::Layered, Engine::Sweep, Engine::Walk].into_iter().filter(reaches) {
                let table = count(engine);
                assert_eq!(table.parts, expected.parts, "{engine} by {by}: {problem:?}");
                assert!(
                    (table.mean().unwrap_or(-1.0) - expected.mean().unwrap_or(-1.0)).abs() < 1e-9,
                    "{engine} by {by}"
                );
                tables += 1;
            }
        }
    }
    assert!(tables > 3000, "only {tables} tables were compared");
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
fn layered_and_sweep_agree_with_naive_on_small_grids() {
    for name in ["1x1", "1x2", "1x3", "1x9", "9x1", "2x2", "2x3", "3x2", "2x4", "3x3", "5x2", "2x2x2"] {
        for rule in Rule::ALL {
            let problem = grid(name, rule);
            let expected = counts(&problem, Engine::Naive, 1);
            for (engine, threads) in [(Engine::Layered, 1), (Engine::Layered, 3), (Engine::Sweep, 2)] {
                assert_eq!(counts(&problem, engine, threads), expected, "{name} {rule} {engine}");
            }
        }
    }
}

#[test]
fn layered_and_sweep_agree_with_naive_on_random_problems() {
    for seed in 0..1500 {
        let problem = random::problem(seed, 9);
        let expected = counts(&problem, Engine::Naive, 1);
        for engine in [Engine::Layered, Engine::Sweep] {
            assert_eq!(counts(&problem, engine, 2), expected, "{engine}, seed {seed}: {problem:?}");
        }
    }
}

#[test]
fn layered_agrees_with_naive_on_short_patterns_of_large_grids() {
    for (name, length) in [("7x9", 4), ("17x17", 2), ("4x4x4", 3), ("2x2x2x2x2", 4)] {
        for rule in Rule::ALL {
            let problem = grid(name, rule).with_lengths(0, length);
            assert_eq!(
                counts(&problem, Engine::Layered, 2),
                counts(&problem, Engine::Naive, 1),
                "{name} {rule}"
            );
        }
    }
}

#[test]
fn a_grid_and_its_transpose_agree() {
    for rule in Rule::ALL {
        assert_eq!(
            counts(&grid("3x6", rule), Engine::Sweep, 2),
            counts(&grid("6x3", rule), Engine::Layered, 2),
            "{rule}"
        );
    }
}

#[test]
fn strips_agree_with_the_other_engines() {
    for rule in [Rule::Gcd, Rule::LineageOs] {
        for columns in 1..=11 {
            for name in [format!("1x{columns}"), format!("2x{columns}"), format!("{columns}x2")] {
                let problem = grid(&name, rule);
                assert_eq!(
                    counts(&problem, Engine::Strip, 1),
                    counts(&problem, Engine::Sweep, 2),
                    "{name} {rule}"
                );
            }
        }
    }
    // The rows pass through each of the layered engine's words.
    for problem in [
        grid("1x30", Rule::Gcd),
        grid("1x60", Rule::Queen),
        grid("1x110", Rule::Gcd),
        grid("1x150", Rule::Gcd),
        grid("2x60", Rule::Gcd).with_lengths(0, 5),
    ] {
        assert_eq!(
            counts(&problem, Engine::Strip, 1),
            counts(&problem, Engine::Layered, 2),
            "{}",
            problem.describe()
        );
    }
}

#[test]
fn every_engine_stops_when_cancelled() {
    struct Cancelled;
    impl Progress for Cancelled {
        fn cancelled(&self) -> bool {
            true
        }
    }
    for engine in [Engine::Naive, Engine::Layered, Engine::Sweep, Engine::Strip] {
        let plan = route(&grid("2x6", Rule::Gcd), Axis::Length, engine, 2);
        assert!(
            matches!(plan.run(f64::INFINITY, &Cancelled).map_err(Error::from), Err(Error::Cancelled)),
            "{engine}"
        );
    }
}
