//! The printer of constraints against their parser.

use super::{Clause, Clauses, random};
use crate::geometry::Layout;

#[test]
fn the_printed_clauses_of_a_problem_give_that_problem_again() {
    for problem in (0..500).map(|seed| random::question(seed, 25).problem) {
        let text = problem.clauses().to_string();
        let parts = text.split_terminator("; ").map(|part| part.split_once(' ').unwrap_or((part, "")));
        let clauses = Clauses(parts.map(|(name, value)| Clause::parse(name, value).unwrap()).collect());
        let dots = Layout::from_points("dots", problem.layout.points().to_vec(), Vec::new()).unwrap();
        let read = clauses.on(dots, "").unwrap().rule(problem.rule).build().unwrap();
        assert_eq!((read.layout.dots(), read.constraints), (problem.layout.dots(), problem.constraints));
    }
}
