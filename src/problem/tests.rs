//! The printer of constraints against their parser.

use super::{Clause, Clauses, Title, random};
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

#[test]
fn a_printed_title_gives_that_title_again() {
    for problem in (0..200).map(|seed| random::question(seed, 25).problem) {
        for grid in [None, Some("3x4".to_owned()), Some("layout a, rule b".to_owned())] {
            let title = Title { grid, ..problem.title(&problem.clauses()) };
            assert_eq!(Title::parse(&title.to_string().to_lowercase()), Some(title));
        }
    }
}
