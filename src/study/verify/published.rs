//! The counts that others published, with their sources.

use serde::Deserialize;

use super::{Finding, Verdict, recount, total};
use crate::count::Options;
use crate::error::Result;
use crate::problem::Problem;
use crate::progress::Progress;

#[derive(Deserialize)]
struct Published {
    grid: String,
    rule: String,
    min_length: usize,
    max_length: usize,
    count: String,
    source: String,
}

pub fn check_published(options: &Options, progress: &dyn Progress) -> Result<Vec<Finding>> {
    let reader = csv::Reader::from_reader(include_str!("published.csv").as_bytes());
    let values: Vec<Published> =
        reader.into_deserialize().map(|row| row.expect("the built-in list is valid")).collect();
    let problem = |value: &Published| {
        let builder = Problem::builder(value.grid.parse()?).rule(value.rule.parse()?);
        builder.min_length(value.min_length).max_length(value.max_length).build()
    };
    let problems: Vec<Problem> = values.iter().map(problem).collect::<Result<_>>()?;
    let outcomes = recount(&problems.iter().collect::<Vec<_>>(), options, progress)?;
    let finding =
        |((Published { count, source, .. }, problem), outcome): ((Published, &Problem), super::Outcome)| {
            let (verdict, detail) = match outcome.map(|counts| total(&counts, problem).to_string()) {
                Ok(computed) if computed == count => (Verdict::Match, format!("{count} ({source})")),
                Ok(computed) => {
                    (Verdict::Mismatch, format!("published {count} ({source}), computed {computed}"))
                }
                Err(why) => (Verdict::Skipped, format!("{count} ({source}); {why}")),
            };
            Finding { verdict, place: String::new(), question: problem.describe(), detail }
        };
    Ok(values.into_iter().zip(&problems).zip(outcomes).map(finding).collect())
}
