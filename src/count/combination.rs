//! Counts that follow from other counts: by subtracting some patterns, or as the mean in Burnside's lemma.

use std::collections::BTreeMap;
use std::mem;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::Counts;
use crate::error::{Error, Result};
use crate::problem::Question;

/// What one of the counts of a plan is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It is added to the answer with this weight.
    Term(i64),
    /// The same for the count without constraints, which a share needs.
    BaselineTerm(i64),
    /// It must equal the last term.
    DoubleCheck,
    /// It is the plain count, which the last term's table must sum to.
    SumCheck,
}

impl Role {
    pub fn is_check(self) -> bool {
        matches!(self, Self::DoubleCheck | Self::SumCheck)
    }
}

impl Counts {
    /// The sum of `terms`, each times its weight. For classes that is divided by the number of symmetries. Every count
    /// must come out whole, and none negative.
    pub(crate) fn combination(question: &Question, mut terms: Vec<(Self, i64)>) -> Result<Self> {
        let problem = &question.problem;
        let divisor = if problem.is_up_to_symmetry() { problem.symmetry_count() as i64 } else { 1 };
        if terms.len() == 1 && terms[0].1 == divisor {
            let mut counts = terms.remove(0).0;
            // The term may come from a job, which knows nothing of bins.
            if let Some(table) = &mut counts.distribution {
                table.question = question.clone();
            }
            return Ok(counts);
        }
        let provenance = mem::take(&mut terms[0].0.provenance);
        // The row without a key is the one by length alone.
        let mut sums = BTreeMap::new();
        let mut stroke = 0.0;
        for (counts, weight) in &terms {
            let mut rows = vec![(None, &counts.from_zero)];
            if let Some(table) = &counts.distribution {
                rows.extend(table.parts.iter().map(|(&key, row)| (Some(key), row)));
                stroke += table.stroke * *weight as f64 / divisor as f64;
            }
            for (key, row) in rows {
                for (sum, count) in
                    sums.entry(key).or_insert(vec![BigInt::ZERO; row.len()]).iter_mut().zip(row)
                {
                    *sum += BigInt::from(count.clone()) * weight;
                }
            }
        }
        let from_zero = divided(&sums[&None], divisor)?;
        let mut parts = BTreeMap::new();
        for (key, row) in sums {
            if let Some(key) = key {
                parts.insert(key, divided(&row, divisor)?);
            }
        }
        Ok(Self { provenance, ..Self::new(question, from_zero, parts).with_stroke(stroke) })
    }
}

fn divided(sums: &[BigInt], divisor: i64) -> Result<Vec<BigUint>> {
    let count = |sum: &BigInt| (sum / divisor).to_biguint().filter(|_| sum.is_multiple_of(&divisor.into()));
    let counts: Option<_> = sums.iter().map(count).collect();
    counts.ok_or(Error::CheckFailed(
        "a count came out negative, or not whole; this is a bug in lockcount".into(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{By, Problem};

    #[test]
    fn only_whole_counts_from_zero_up_come_out() {
        // Two dots have two symmetries.
        let question =
            Problem::builder("1x2".parse().unwrap()).build().unwrap().by(By::Length).up_to_symmetry();
        let combined = |terms: [(u8, i64); 2]| {
            let terms =
                terms.map(|(count, weight)| (Counts::new(&question, vec![count.into()], [].into()), weight));
            Counts::combination(&question, terms.into()).ok().map(|counts| counts.from_zero[0].to_string())
        };
        assert_eq!(combined([(7, 1), (3, -1)]).as_deref(), Some("2"));
        assert_eq!(combined([(7, 1), (3, 3)]).as_deref(), Some("8"));
        assert_eq!(combined([(3, 1), (7, -1)]), None);
        assert_eq!(combined([(7, 1), (2, 3)]), None);
    }
}
