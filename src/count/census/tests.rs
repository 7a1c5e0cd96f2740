//! The census against real counts.

use num_traits::ToPrimitive;

use super::Census;
use crate::count::Engine;
use crate::count::tests::counts;
use crate::problem::{Axis, Clause, Clauses, Search};

#[test]
fn patterns_are_estimated_even_where_random_ones_soon_come_to_an_end() {
    for (engine, grid, rule, constraints) in [
        (Engine::Layered, "4x4", "king", &[][..]),
        (Engine::Layered, "1x120", "gcd", &[("start", "7")]),
        (Engine::Layered, "1x200", "gcd", &[("where", "turns=..2")]),
        (Engine::Walk, "2x30", "king", &[("where", "turns=..4")]),
        (Engine::Walk, "14x14", "king", &[("where", "turns=..2")]),
        (Engine::Walk, "4x4", "gcd", &[("where", "turns=..3"), ("where", "overlaps=0")]),
        (Engine::Walk, "1x200", "always-skip", &[("prefix", "90"), ("where", "stroke=..9")]),
    ] {
        let clauses = constraints.iter().map(|(name, value)| Clause::parse(name, value).unwrap());
        let builder = Clauses(clauses.collect()).on(grid.parse().unwrap(), "").unwrap();
        let problem = builder.rule(rule.parse().unwrap()).min_length(0).build().unwrap();
        let real: f64 = counts(&problem, engine, 2).iter().map(|count| count.to_f64().unwrap()).sum();
        let estimate: f64 = Census::sampled(&Search::new(&problem.by(Axis::Length)), 0).patterns.iter().sum();
        assert!((0.5..2.0).contains(&(estimate / real)), "{grid} {rule}: {estimate} for {real}");
    }
}
