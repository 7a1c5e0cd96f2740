//! The parts of the reader, each by itself. `tests/cli/` has whole files.

use super::header::{Column, Header};
use super::terms::Term;
use crate::claims::row::Field;
use crate::claims::{Assumptions, Mentions};
use crate::geometry::Rule;

#[test]
fn a_term_has_a_label_and_a_count() {
    let parts = |line| Term::parse(line).map(|Term { field, label, count }| (field, label, count));
    for line in ["4 dots: 1,624", "- **Length 4:** 1,624 patterns", "4 dots 1,624"] {
        assert_eq!(parts(line), Some((Field::Length, "4".to_owned(), "1,624")), "{line}");
    }
    for line in ["4 1624", "4, 1624", "a(4) = 1624", "| 4 | 1624 |"] {
        assert_eq!(parts(line), Some((Field::Index, "4".to_owned(), "1624")), "{line}");
    }
    assert!(["4 260 504", "4,260,504", "Aviv 2015", "4 dots"].into_iter().all(|line| parts(line).is_none()));
}

#[test]
fn text_names_what_it_names() {
    let heading = Mentions::of("## Patterns on the 4 by 4 grid, rule never skip");
    assert_eq!((&heading.grids[..], &heading.rules[..]), (&[vec![4, 4]][..], &[Rule::NeverSkip][..]));
    assert!(heading.is_heading() && !heading.says_more && !Mentions::of("Not 3x3").is_heading());
    let limits = Mentions::of("Lengths 4 to 6, starting in a corner, with few turns");
    assert_eq!((limits.lengths, limits.subjects), (vec![4, 6], vec!["start", "turns"]));
    for (text, has_count) in
        [("Length five gives 7153", true), ("Table 12, King 2015", false), ("It took 120 s", false)]
    {
        assert_eq!(Mentions::of(text).has_count, has_count, "{text}");
    }
}

#[test]
fn a_header_needs_counts_and_a_question() {
    let columns = |line| Header::parse(line, "").unwrap().map(|header| header.columns);
    let expected =
        vec![Column::Holds(Field::Length), Column::CountsFor(vec![(Field::Grid, "4x4".to_owned())])];
    assert_eq!(columns("k;4 by 4"), Some(expected));
    assert!(["name,count", "grid,rule", "3x3,king,1"].into_iter().all(|line| columns(line).is_none()));
}

#[test]
fn every_line_is_a_claim_or_a_leftover() {
    let assumptions = Assumptions { rule: Some(Rule::Gcd), ..Assumptions::default() };
    let file = super::read("Mine\n## 2x2\nlength,count,note\n4,24,new\n#5,1\nBye\n", &assumptions).unwrap();
    assert_eq!(
        Vec::from_iter(file.claims.iter().map(|claim| (claim.line, file.written(claim)))),
        [(4, "24")]
    );
    assert_eq!(Vec::from_iter(file.leftovers.iter().map(|leftover| leftover.line)), [1, 2, 3, 5, 6]);
}
