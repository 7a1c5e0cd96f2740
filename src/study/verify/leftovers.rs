//! Judges all that the reader of a table did not use. It knows nothing of the file's dialect.
//!
//! The first of these that fits decides:
//!
//! 1. A row that is commented out is ignored.
//! 2. What names something that its rows were not checked under is unread. So is a line among or
//!    below the rows, with a number that could be a count.
//! 3. A heading that says nothing but the grid or the rule of all its rows has been used.
//! 4. Anything else is ignored.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Finding, Verdict};
use crate::claims::{About, Claims, Leftover, Mentions, Place};
use crate::geometry::Rule;
use crate::problem::{Clause, Problem};
use crate::units::joined;

/// What some rows were checked under.
#[derive(Default)]
struct Checked {
    grids: BTreeSet<Option<Vec<usize>>>,
    rules: BTreeSet<Rule>,
    lengths: BTreeSet<usize>,
    subjects: BTreeSet<&'static str>,
    /// Whether some of the rows were not checked, and so may be about anything.
    has_gaps: bool,
}

impl Checked {
    fn of(file: &Claims, claims: Range<usize>) -> Self {
        let (mut checked, mut cells) = (Self::default(), BTreeSet::new());
        for claim in &file.claims[claims] {
            match claim.about {
                About::Cell(cell, _) => _ = cells.insert(cell),
                About::Total(nth) => cells.extend(file.totals[nth as usize].of_grid),
                About::Unchecked(_) => checked.has_gaps = true,
            }
        }
        let cells = || cells.iter().map(|&cell| file.cells[cell as usize]);
        checked.lengths.extend(cells().flat_map(|cell| [cell.min_length, cell.max_length]));
        checked.subjects.extend(cells().flat_map(|cell| cell.parts).flatten().map(|part| part.axis.name()));
        BTreeSet::from_iter(cells().map(|cell| cell.question))
            .into_iter()
            .for_each(|nth| checked.add(&file.questions[nth]));
        checked
    }

    fn add(&mut self, problem: &Problem) {
        self.grids.insert(problem.layout().sides().map(Vec::from));
        self.rules.insert(problem.rule());
        self.lengths.insert(problem.layout().dots());
        self.subjects.extend(problem.clauses().0.iter().map(|clause| match clause {
            Clause::Where(condition) => condition.feature.name(),
            _ => clause.parts().0,
        }));
    }

    /// The first thing that is named, and that no row was checked under.
    fn lacks(&self, Mentions { grids, rules, lengths, subjects, .. }: &Mentions) -> Option<String> {
        let is_among = |sides: &Vec<usize>| self.grids.contains(&Some(sides.clone()));
        let grid =
            grids.iter().find(|sides| !is_among(sides) && !is_among(&sides.iter().rev().copied().collect()));
        let rule = rules.iter().find(|rule| !self.rules.contains(rule));
        let length = lengths.iter().find(|length| !self.lengths.contains(length));
        let subject = subjects.iter().find(|subject| !self.subjects.contains(*subject));
        let named = [
            grid.map(|sides| format!("the grid {}", joined(sides, "x"))),
            rule.map(|rule| format!("the rule {rule}")),
            length.map(|length| format!("the length {length}")),
            subject.map(
                |&subject| if subject == "rule" { "an unknown rule".to_owned() } else { subject.to_owned() },
            ),
        ];
        named.into_iter().flatten().next().filter(|_| !self.rules.is_empty())
    }

    /// Whether every row was checked under one of the grids, and one of the rules, that are named.
    fn is_all(&self, Mentions { grids, rules, .. }: &Mentions) -> bool {
        let is_named = |sides: &Option<Vec<usize>>| sides.as_ref().is_some_and(|sides| grids.contains(sides));
        (grids.is_empty() || self.grids.iter().all(is_named))
            && (rules.is_empty() || self.rules.iter().all(|rule| rules.contains(rule)))
    }
}

/// A finding for each leftover that was not used, and whether the question of each claim is in doubt, up
/// to the last that is.
pub fn judge(file: &Claims) -> (Vec<(u32, Finding)>, Vec<bool>) {
    let (all, mut findings) = (0..file.claims.len(), Vec::new());
    let (whole_file, mut doubted) =
        (std::cell::LazyCell::new(|| Checked::of(file, all.clone())), file.doubted.clone());
    for Leftover { line, name, mentions, place, claims } in &file.leftovers {
        let is_heading =
            claims.start < claims.end.min(all.end) && mentions.is_heading() || *place == Place::OwnTitle;
        let claims = if is_heading { claims.start..claims.end.min(all.end) } else { all.clone() };
        let own = (claims != all).then(|| Checked::of(file, claims.clone()));
        let checked = || own.as_ref().unwrap_or_else(|| &whole_file);
        let lacking = mentions.names_something().then(|| checked().lacks(mentions)).flatten();
        let (verdict, detail) = match (place, lacking) {
            (Place::Comment, _) => (Verdict::Ignored, "is a row that is commented out".to_owned()),
            (Place::AmongRows, _) if mentions.has_count => (
                Verdict::Unread,
                "could hold a count; make it a row below the header, or remove it".to_owned(),
            ),
            (Place::OwnTitle, lacking) if lacking.is_none() || checked().has_gaps => continue,
            (_, Some(named)) => {
                doubted.extend((doubted.last() != Some(&claims)).then_some(claims));
                (
                    Verdict::Unread,
                    format!(
                        "names {named}, which its rows were not checked under; say that in a column or with a flag, or remove it"
                    ),
                )
            }
            _ if is_heading && !mentions.says_more && checked().is_all(mentions) => continue,
            _ if is_heading => (Verdict::Ignored, "was not used, but for its grid or rule".to_owned()),
            _ => (Verdict::Ignored, "was not used".to_owned()),
        };
        let (place, detail) = (format!("line {line}"), format!("{name} {detail}").into());
        findings.push((*line, Finding { verdict, place, question: String::new(), detail }));
    }
    let mut is_doubted = vec![false; doubted.iter().map(|claims| claims.end).max().unwrap_or(0)];
    doubted.into_iter().for_each(|claims| is_doubted[claims].fill(true));
    (findings, is_doubted)
}
