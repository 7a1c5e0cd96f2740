//! The counts that others published, with their sources.

use lockcount::{By, Problem, Progress, Result};
use serde::Deserialize;

use super::{Finding, Verdict, Verifier, total};

#[derive(Deserialize)]
struct Published {
    grid: String,
    rule: String,
    min_length: usize,
    max_length: usize,
    count: String,
    source: String,
}

impl Verifier<'_> {
    pub fn published(&self, progress: &dyn Progress) -> Result<Vec<Finding>> {
        let reader = csv::Reader::from_reader(include_str!("published.csv").as_bytes());
        let values: Vec<Published> =
            reader.into_deserialize().map(|row| row.expect("the built-in list is valid")).collect();
        let mut findings = vec![];
        for values in values.chunk_by(|a, b| (&a.grid, &a.rule) == (&b.grid, &b.rule)) {
            let whole = Problem::builder(values[0].grid.parse()?).rule(values[0].rule.parse()?).build()?;
            progress.started(&values[0].grid);
            let lengths = values.iter().map(|value| value.max_length).collect();
            let (counts, too_large) = self.count_longest(&whole.by(By::Length), lengths, progress)?;
            let counts = counts.map(|counts| counts.from_zero().to_vec()).unwrap_or_default();
            for Published { min_length, max_length, count, source, .. } in values {
                let problem = whole.with_lengths(*min_length, *max_length);
                let computed = (counts.len() > *max_length).then(|| total(&counts, &problem).to_string());
                let (verdict, detail) = match computed {
                    Some(computed) if computed == *count => (Verdict::Match, format!("{count} ({source})")),
                    Some(other) => {
                        (Verdict::Mismatch, format!("published {count} ({source}), computed {other}"))
                    }
                    None => (
                        Verdict::Skipped,
                        format!("{count} ({source}); {}", too_large.clone().unwrap_or_default()),
                    ),
                };
                findings.push(Finding {
                    verdict,
                    place: String::new(),
                    question: problem.to_string(),
                    detail,
                });
            }
        }
        Ok(findings)
    }
}
