//! Puts the counts of a plan's runs together: checks must agree with their terms, and the terms are summed.

use itertools::Itertools;

use crate::count::{Counts, Role};
use crate::error::{Error, Result};
use crate::problem::{By, Question};
use Role::{BaselineTerm, DoubleCheck, SumCheck, Term};

/// The terms so far, each with its role.
pub struct Answer<'a> {
    question: &'a Question,
    terms: Vec<(Role, Counts)>,
}

impl<'a> Answer<'a> {
    pub fn new(question: &'a Question) -> Self {
        Self { question, terms: vec![] }
    }

    /// Takes the counts of the next run.
    pub fn add(&mut self, role: Role, counts: Counts) -> Result<()> {
        match (role, self.terms.last_mut()) {
            (DoubleCheck | SumCheck, Some((_, term))) => confirm(term, role, counts)?,
            _ => self.terms.push((role, counts)),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Counts> {
        let Question { problem, has_share, .. } = self.question;
        let mut of_answer = vec![];
        let mut of_baseline = vec![];
        for (role, counts) in self.terms {
            match role {
                Term(weight) => of_answer.push((counts, weight)),
                BaselineTerm(weight) => of_baseline.push((counts, weight)),
                DoubleCheck | SumCheck => {}
            }
        }
        let mut counts = Counts::combination(self.question, of_answer)?;
        if !of_baseline.is_empty() {
            counts.baseline =
                Some(Counts::combination(&problem.baseline().by(By::Length), of_baseline)?.from_zero);
        } else if *has_share {
            counts.baseline = Some(counts.from_zero.clone());
        }
        problem.clear_other_lengths(&mut counts.from_zero);
        Ok(counts)
    }
}

/// Fails unless a check gave the same counts as its term.
fn confirm(term: &mut Counts, role: Role, check: Counts) -> Result<()> {
    let differing =
        term.from_zero.iter().zip(&check.from_zero).enumerate().filter(|(_, (first, then))| first != then);
    let mut differences = differing
        .map(|(length, (first, then))| format!("\n  length {length}: first {first}, then {then}"))
        .join("");
    let mut finding = "the table does not sum to the plain count";
    if role == DoubleCheck {
        finding = "the double check failed";
        if term.distribution().map(|table| &table.parts) != check.distribution().map(|table| &table.parts) {
            differences += "\n  the two tables differ";
        }
        term.provenance.extend(check.provenance);
    }
    if differences.is_empty() {
        return Ok(());
    }
    Err(Error::CheckFailed(format!("{finding}, so neither count can be trusted:{differences}")))
}
