//! The question in andlock's JSON.

use itertools::Itertools;
use lockcount::{Error, Layout, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::verify::claims::field::{Fact, Field};
use crate::verify::claims::ledger::Ledger;

/// The keys that [`question`] reads.
pub const KEYS: [&str; 4] = ["grid", "requested_range", "completed_range", "visits"];

#[derive(Deserialize)]
struct Report {
    grid: Box<RawValue>,
    requested_range: Lengths,
    completed_range: Option<Lengths>,
    visits: Option<Vec<Vec<usize>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lengths {
    min_length: usize,
    max_length: usize,
}

pub fn question(object: &RawValue, ledger: &mut Ledger) -> Result<Vec<Fact<'static>>> {
    ledger.file.memory.take(64 * object.get().len())?;
    let report: Report = serde_json::from_str(object.get())
        .map_err(|cause| Error::Invalid(format!("it is not as andlock writes it: {cause}")))?;
    let name = format!("andlock's layout {}", ledger.resolver.layouts.len() + 1);
    let layout = Layout::from_text(&name, report.grid.get())?;
    ledger.resolver.layouts.insert(name.clone(), layout);
    // The total of a run that was cut short covers the lengths that it completed.
    let lengths = report.completed_range.unwrap_or(report.requested_range);
    let mut facts = vec![
        (Field::Grid, name.into()),
        (Field::Rule, "gcd".into()),
        (Field::MinLength, lengths.min_length.to_string().into()),
        (Field::MaxLength, lengths.max_length.to_string().into()),
    ];
    for (position, dots) in (1..).zip(report.visits.unwrap_or_default()) {
        let numbers = dots.iter().map(|dot| dot.saturating_add(ledger.resolver.first_number()).to_string());
        facts.push((
            Field::Clause("at"),
            format!("{position}={}", numbers.chain(["none".to_owned()]).join(",")).into(),
        ));
    }
    Ok(facts)
}
