//! SVG: plots, heat maps and patterns.

mod bars;
mod dots;
mod heat;
mod page;
mod plot;

use std::collections::BTreeMap;
use std::f64::consts::LOG10_2;

use itertools::Itertools;

pub use dots::pattern;

use lockcount::By;

use super::Style;
use super::captions::{Captions, Rendered};
use super::style::DAGGER;
use crate::table::{Figure, Grids, Note, Order, ResultTable, Series};
use Note::*;
use plot::{Curve, Mark, Plot};

/// Up to this many grids of a plot are named one by one.
const NAMED_MARKS: usize = 12;

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    let mut captions = Captions::of(result_table, style);
    let mut subject = None;
    let (body, size) = match result_table.axis() {
        _ if let Some(axes) = result_table.two_axes() => {
            heat::panels(result_table, |series| heat::two_ways(series, axes))
        }
        None if result_table.named_policies().is_some() => bars::of_policies(result_table),
        None => plot_of_bits(result_table).render(),
        Some(By::Length) => plot_by_length(result_table).render(),
        Some(feature) if feature.is_feature() => plot_of_shares(result_table, feature).render(),
        Some(axis) => {
            subject = style.has_title.then(|| format!("Patterns by the dot that they {axis} on"));
            heat::panels(result_table, dots::heat_map)
        }
    };
    if result_table
        .series
        .iter()
        .flat_map(|series| series.by_length.values())
        .all(|figure| figure.bits().is_none())
    {
        captions.notes.push("No count is known to be above 0.".to_owned());
    }
    if body.contains(DAGGER) && result_table.series.iter().any(|series| series.sampling.is_some()) {
        captions.notes.push(Marked.to_string());
    }
    let (shown, hidden) = captions.shown_and_hidden();
    let titles = captions.title.iter().chain(&subject).map(String::as_str).collect_vec();
    let notes = shown.into_iter().filter_map(shortened).collect_vec();
    let comments: String = hidden.into_iter().map(|note| format!("<!-- {note} -->\n")).collect();
    let text = page::document(&titles, size, &(comments + &body), &notes);
    captions.output(text)
}

/// What a figure keeps of a note. The intervals and the values without a mark are not drawn, so they need no word.
fn shortened(note: &str) -> Option<&str> {
    match Note::parse(note) {
        Some(UnreachedValues) => None,
        Some(Reliable | AllReliable) => note.split_inclusive(". ").next().map(str::trim_end),
        Some(AllRecorded | AllFromFolder) => Some("The counts are recorded, and were not recomputed."),
        Some(SomeRecorded | SomeFromFolder) => Some("Some counts are recorded, and were not recomputed."),
        _ => Some(note),
    }
}

/// A line for each series, with a mark for each cell that `y` gives a height.
fn lines(result_table: &ResultTable, y: fn(&Figure, &Series) -> Option<f64>) -> Vec<Curve> {
    let line = |series: &Series| {
        let middle = (series.question.bin_on(series.question.axis()) - 1) as f64 / 2.0;
        let mark = |(&value, figure): (&u64, &Figure)| {
            Some(Mark {
                x: value as f64 + middle,
                y: y(figure, series)?,
                is_estimate: figure.exact().is_none(),
                is_unreliable: figure.is_unreliable(),
                name: None,
            })
        };
        Curve { name: result_table.name_of(series), marks: series.cells().iter().filter_map(mark).collect() }
    };
    result_table.series.iter().map(line).collect()
}

fn plot_by_length(result_table: &ResultTable) -> Plot {
    let lines = lines(result_table, |figure, _| Some(figure.bits()? * LOG10_2));
    Plot {
        x_label: "length (dots)",
        y_label: format!("{} (log scale)", result_table.unit()),
        y_is_exponent: true,
        bar_width: None,
        lines,
    }
}

/// Bars for one series, and lines for several.
fn plot_of_shares(result_table: &ResultTable, feature: By) -> Plot {
    let x_label = match feature {
        By::KnightMoves => "knight moves",
        By::Stroke => "stroke (whole part)",
        _ => feature.name(),
    };
    let lines = lines(result_table, |figure, series| {
        Some(100.0 * figure.bits().and(figure.share_of(&series.total))?)
    });
    let bar_width = (lines.len() == 1).then_some(result_table.question().bin_on(feature) as f64);
    Plot {
        x_label,
        y_label: format!("share of the {} (%)", result_table.unit()),
        y_is_exponent: false,
        bar_width,
        lines,
    }
}

/// Totals against dots, with a line for each rule, and in an array for each number of rows.
fn plot_of_bits(result_table: &ResultTable) -> Plot {
    let is_array = matches!(result_table.grids, Some(Grids { order: Order::Array, .. }));
    let mut lines = BTreeMap::new();
    for (nth, series) in result_table.series.iter().enumerate() {
        let layout = series.layout();
        let rule = nth % result_table.per_grid();
        let rows = if is_array { layout.sides().map(|sides| sides[0]) } else { None };
        let name = result_table.with_policy(rows.map(|rows| format!("{rows}xM")).unwrap_or_default(), series);
        let line = lines.entry((rows, rule)).or_insert(Curve { name, marks: vec![] });
        let name = (result_table.series.len() <= NAMED_MARKS * result_table.per_grid() && rule == 0)
            .then(|| layout.to_string());
        let is_estimate = series.total.exact().is_none();
        line.marks.extend(series.total.bits().map(|y| Mark {
            x: layout.dots() as f64,
            y,
            is_estimate,
            is_unreliable: series.total.is_unreliable(),
            name,
        }));
    }
    let mut lines = lines.into_values().collect_vec();
    for line in &mut lines {
        line.marks.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    Plot {
        x_label: "dots",
        y_label: "bits (log₂ of the total)".to_owned(),
        y_is_exponent: false,
        bar_width: None,
        lines,
    }
}
