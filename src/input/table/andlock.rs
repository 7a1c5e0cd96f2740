//! The question in the output of andlock, as JSON.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::claims::ledger::Ledger;
use crate::claims::row::{Field, Row};
use crate::error::{Failure, Result};
use crate::geometry::{Layout, Point};
use crate::input::layout::JsonLayout;

/// The keys and values of an object, in order and with any repeats.
pub type Entries<'a> = Vec<(String, &'a RawValue)>;

#[derive(Deserialize)]
struct Lengths {
    min_length: usize,
    max_length: usize,
}

fn take<T: DeserializeOwned>(entries: &mut Entries, key: &str) -> Result<Option<T>> {
    let Some(nth) = entries.iter().position(|(name, _)| name == key) else { return Ok(None) };
    let value = serde_json::from_str(entries.remove(nth).1.get());
    value.map_err(|cause| Failure::invalid(format!("its '{key}' is not as andlock writes it: {cause}")))
}

/// If the object is andlock's, moves its question from `entries` to `row`.
pub fn take_question(entries: &mut Entries, row: &mut Row, ledger: &mut Ledger) -> Result<()> {
    if !entries.iter().any(|(key, value)| key == "grid" && value.get().starts_with('{')) {
        return Ok(());
    }
    let Some(JsonLayout { points, free_points, .. }) = take(entries, "grid")? else { return Ok(()) };
    let layout = Layout::from_points("andlock's layout", points, Vec::new())?;
    row[Field::Grid] = match as_grid(&layout) {
        Some(grid) => grid.to_string().into(),
        None => ledger.questions.own_layout.insert(layout).to_string().into(),
    };
    (row[Field::Rule], row[Field::FreePoints]) = ("gcd".into(), free_points.to_string().into());
    // The total of a run that was cut short covers the lengths that it completed.
    let requested = take(entries, "requested_range")?;
    if let Some(Lengths { min_length, max_length }) = take(entries, "completed_range")?.or(requested) {
        (row[Field::MinLength], row[Field::MaxLength]) =
            (min_length.to_string().into(), max_length.to_string().into());
    }
    let visit = |(position, dots): (usize, Vec<usize>)| {
        let numbers: Vec<String> = dots.iter().map(|dot| dot.saturating_add(1).to_string()).collect();
        format!("{position}={} ", if dots.is_empty() { "none".to_owned() } else { numbers.join(",") })
    };
    let visits: Vec<Vec<usize>> = take(entries, "visits")?.unwrap_or_default();
    row[Field::At] = (1..).zip(visits).map(visit).collect::<String>().into();
    Ok(())
}

/// The full grid that has the same dots in the same order, if there is one.
fn as_grid(layout: &Layout) -> Option<Layout> {
    let extents: Vec<_> = (0..layout.dimensions()).map(|axis| layout.extent(axis)).collect();
    let mut sides: Vec<usize> = layout.spans().iter().map(|&span| span as usize + 1).collect();
    sides.resize(sides.len().max(2), 1);
    let grid = Layout::grid(&sides).ok().filter(|grid| grid.dots() == layout.dots())?;
    let is_moved = |(ours, theirs): (&Point, &Point)| {
        (0..extents.len()).all(|axis| ours[axis] + extents[axis].0 == theirs[axis])
    };
    grid.points().iter().zip(layout.points()).all(is_moved).then_some(grid)
}
