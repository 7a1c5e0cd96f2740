//! CSV. No cell begins so that a spreadsheet would take it for a formula.

use itertools::Itertools;
use lockcount::{By, Clause, Problem};

use super::captions::Rendered;
use crate::report::words::interval_texts;
use crate::table::{Figure, ResultTable, Series};

/// The columns that state a problem, and that [`problem_cells`] fills.
pub const PROBLEM_COLUMNS: &str = "grid,rule,constraints,min_length,max_length";

pub fn problem_cells(problem: &Problem) -> [String; 5] {
    let grid = problem.layout();
    let rule = problem.rule();
    let (min, max) = problem.lengths().into_inner();
    [
        grid.to_string(),
        rule.to_string(),
        problem.clauses().iter().join("; "),
        min.to_string(),
        max.to_string(),
    ]
}

/// A user's text as a cell. An apostrophe keeps a spreadsheet from running it.
pub fn as_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

pub fn line<'a>(cells: impl IntoIterator<Item = &'a String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(vec![]);
    writer.write_record(cells).expect("memory takes any line");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any line")).into_owned()
}

pub fn render(result_table: &ResultTable) -> Rendered {
    // The grids of a table have no columns for their samples.
    let sampling = if result_table.grids.is_none() { result_table.series[0].sampling } else { None };
    let first = result_table.question();
    let named_axes = first.axes().filter(|_| first.is_table()).collect_vec();
    let mut text = format!(
        "{PROBLEM_COLUMNS},status,count,bits,estimate,low,high{}{}{}{}{}\n",
        if sampling.is_some() { ",seed,samples,reliable" } else { "" },
        ["", ",by,value", ",by,value,by2,value2"][named_axes.len()],
        if result_table.has_shares() { ",share" } else { "" },
        if result_table.named_policies().is_some() { ",policy" } else { "" },
        if result_table.has_shares() { ",bits_lost" } else { "" },
    );
    for series in &result_table.series {
        let problem = problem_cells(series.problem());
        let axis = series.question.axis();
        let mut add_row = |figure: &Figure, values: &[(By, u64)]| {
            let mut cells = Vec::from(narrowed(problem.clone(), series, values));
            cells.push(figure.status().to_owned());
            cells.push(figure.exact().map(ToString::to_string).unwrap_or_default());
            cells.push(figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default());
            cells.extend(figure.interval().map(interval_texts).unwrap_or_default());
            if let Some((seed, samples)) = sampling {
                cells.extend([seed.to_string(), samples.to_string(), figure.is_reliable().to_string()]);
            }
            for (nth, axis) in named_axes.iter().enumerate() {
                let value = values.get(nth).map(|&(axis, value)| series.label(axis, value));
                cells.extend([axis.to_string(), value.unwrap_or_default()]);
            }
            let (share, bits_lost) =
                series.baseline_of(values).map(|baseline| share(figure, baseline)).unzip();
            cells.extend([share, series.policy.as_deref().map(as_text), bits_lost].into_iter().flatten());
            text += &line(&cells);
        };
        let cells = match (result_table.axis(), series.question.second_axis()) {
            (None, _) => 0,
            (_, Some(second)) => {
                for (place, figure) in &series.pairs {
                    add_row(figure, &[(axis, place[0]), (second, place[1])]);
                }
                series.pairs.len()
            }
            (_, None) => {
                for (&value, figure) in series.cells() {
                    add_row(figure, &[(axis, value)]);
                }
                series.cells().len()
            }
        };
        // With no cell, the total still states the question. No sum of rows would give an estimated total's interval.
        if cells == 0 || cells > 1 && sampling.is_some() && named_axes.is_empty() {
            add_row(&series.total, &[]);
        }
    }
    Rendered { text, notes: vec![], warnings: result_table.sources() }
}

/// A share and the bits lost. They are as exact as their row's status says, unless marked as taken of an estimate.
fn share(figure: &Figure, baseline: &Figure) -> (String, String) {
    let about = if figure.exact().is_some() && baseline.exact().is_none() { "≈" } else { "" };
    let share = figure.share_of(baseline).map(|share| format!("{about}{share:?}"));
    let lost = figure.bits_lost(baseline).map(|lost| format!("{about}{lost:.2}"));
    (share.unwrap_or_default(), lost.unwrap_or_default())
}

/// The problem of one cell. A length and a dot are part of it, and a feature's value is not.
fn narrowed(
    [grid, rule, mut constraints, mut min, mut max]: [String; 5],
    series: &Series,
    values: &[(By, u64)],
) -> [String; 5] {
    let mut dots = vec![];
    for &(axis, value) in values {
        match axis {
            By::Length => (min, max) = (value.to_string(), value.to_string()),
            By::Start | By::End => dots.push(format!("{axis} {value}")),
            _ => {}
        }
    }
    if !dots.is_empty() {
        constraints = dots.into_iter().chain(series.clauses().iter().map(Clause::to_string)).join("; ");
    }
    [grid, rule, constraints, min, max]
}
