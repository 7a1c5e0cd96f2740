//! CSV. A cell never begins with a user's text, so no spreadsheet takes one for a formula.

use super::captions::Output;
use crate::problem::{Axis, Clause, Problem, sets::DotSet};
use crate::sheet::{Figure, Series, Sheet};

/// The columns that state a problem, and that [`problem_cells`] fills.
pub const PROBLEM_COLUMNS: &str = "grid,rule,constraints,min_length,max_length";

pub fn problem_cells(problem: &Problem) -> [String; 5] {
    let (grid, rule, (min, max)) = (problem.layout(), problem.rule(), problem.lengths().into_inner());
    [grid.to_string(), rule.to_string(), problem.clauses().to_string(), min.to_string(), max.to_string()]
}

pub fn line<'a>(cells: impl IntoIterator<Item = &'a String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any line");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any line")).into_owned()
}

pub fn render(sheet: &Sheet) -> Output {
    // The grids of a table have no columns for their samples.
    let sampling = if sheet.grids.is_none() { sheet.series[0].sampling } else { None };
    let by = sheet.axis().and_then(Axis::by);
    let mut text = format!(
        "{PROBLEM_COLUMNS},status,count,bits,estimate,low,high{}{}\n",
        if sampling.is_some() { ",seed,samples,reliable" } else { "" },
        if by.is_some() { ",by,value" } else { "" }
    );
    let mut add_row = |problem: [String; 5], figure: &Figure, value: String| {
        let mut cells = Vec::from(problem);
        cells.push(figure.status().to_owned());
        cells.push(figure.exact().map(ToString::to_string).unwrap_or_default());
        cells.push(figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default());
        cells.extend(figure.interval().map(|interval| interval.texts()).unwrap_or_default());
        if let Some((seed, samples)) = sampling {
            cells.extend([seed.to_string(), samples.to_string(), figure.is_reliable().to_string()]);
        }
        cells.extend(by.into_iter().flat_map(|by| [by.to_string(), value.clone()]));
        text += &line(&cells);
    };
    for series in &sheet.series {
        let whole = problem_cells(series.problem());
        let cells = if sheet.axis().is_some() { series.cells().len() } else { 0 };
        for (&value, figure) in series.cells().iter().take(cells) {
            add_row(narrowed(whole.clone(), series, value), figure, series.label(value));
        }
        // With no cell, the total still states the question. No sum of rows would give an estimated total's interval.
        if cells == 0 || cells > 1 && sampling.is_some() && by.is_none() {
            add_row(whole, &series.total, String::new());
        }
    }
    Output { text, notes: Vec::new(), warnings: Vec::from_iter(sheet.source()) }
}

/// The problem of one cell. A length and a dot are part of it, and a feature's value is not.
fn narrowed([grid, rule, constraints, min, max]: [String; 5], series: &Series, value: u64) -> [String; 5] {
    let with_dot = |clause: fn(DotSet) -> Clause| {
        let mut clauses = series.clauses();
        clauses.0.insert(0, clause(DotSet::of([value as usize])));
        clauses.to_string()
    };
    match series.question.axis {
        Axis::Length => [grid, rule, constraints, value.to_string(), value.to_string()],
        Axis::Start => [grid, rule, with_dot(Clause::Start), min, max],
        Axis::End => [grid, rule, with_dot(Clause::End), min, max],
        Axis::Feature(_) => [grid, rule, constraints, min, max],
    }
}
