//! Tables that set grids or rules side by side, with nothing but a figure in each cell.

use std::collections::BTreeMap;

use super::{Arrangement, Each, Grids};
use crate::answer::{Answer, Figure};
use crate::report::{Column, Table};

/// In a cell for which nothing was asked.
const NOTHING: &str = "-";

/// The grid, unless the grids go across, and the number in the row's name.
type RowKey = (usize, u64);
/// The grid or its number of columns, if those go across, and the rule.
type ColumnKey = (usize, usize);

/// The cells, and the names of their rows and columns.
#[derive(Default)]
struct Cells {
    rows: BTreeMap<RowKey, Vec<String>>,
    columns: BTreeMap<ColumnKey, String>,
    cells: BTreeMap<(RowKey, ColumnKey), String>,
}

impl Grids<'_> {
    pub(super) fn across(&self) -> Table {
        let mut cells = Cells::default();
        for (nth, answer) in self.answers.iter().enumerate() {
            self.place(answer, nth / self.rules.len(), nth % self.rules.len(), &mut cells);
        }
        let leading = match (self.each, self.is_wide) {
            (Each::Value(by), _) => vec![Column::numbers(by.name())],
            (Each::Length, true) => vec![Column::numbers("length")],
            (Each::Grid, true) => vec![Column::numbers("rows")],
            (Each::Length, false) => vec![Column::words("grid"), Column::numbers("length")],
            (Each::Grid, false) => vec![Column::words("grid"), Column::numbers("dots")],
        };
        // An exact table by feature lists every value that has a pattern.
        let absent =
            |column: usize| match (self.each, &self.answers[column.min(self.answers.len() - 1)].total) {
                (Each::Value(_), Figure::Exact(_)) => "0",
                (Each::Value(_), _) => "unknown",
                _ => NOTHING,
            };
        let row = |(&row, names): (&RowKey, &Vec<String>)| {
            let cell = |(nth, &column): (usize, &ColumnKey)| {
                cells.cells.get(&(row, column)).map_or(absent(nth), String::as_str).to_owned()
            };
            names.iter().cloned().chain(cells.columns.keys().enumerate().map(cell)).collect()
        };
        let footer = |name: &str, cell: &dyn Fn(&Answer) -> String| {
            [name.to_owned()].into_iter().chain(self.answers.iter().map(cell)).collect()
        };
        let mean = |answer: &Answer| {
            let about = if answer.sampling.is_some() { "≈" } else { "" };
            answer
                .parts
                .as_ref()
                .and_then(|parts| parts.mean)
                .map_or(NOTHING.to_owned(), |mean| format!("{about}{mean:.2}"))
        };
        let total = footer("total", &|answer| self.style.figure(&answer.total));
        Table {
            columns: leading
                .into_iter()
                .chain(cells.columns.values().map(|name| Column::numbers(name)))
                .collect(),
            rows: cells.rows.iter().map(row).collect(),
            total: match (self.each, self.is_wide) {
                (Each::Value(_), _) => vec![total, footer("mean", &mean)],
                (Each::Length, true) => vec![total],
                _ => Vec::new(),
            },
            ..Table::default()
        }
    }

    /// Puts in the figures of the answer for one grid and one rule, both given by their index.
    fn place(&self, answer: &Answer, grid: usize, rule: usize, cells: &mut Cells) {
        let heading = &answer.heading;
        let sides =
            if let Arrangement::Array { sides, .. } = self.arrangement { sides[grid] } else { (0, 0) };
        let has_own_column = self.is_wide || matches!(self.each, Each::Value(_));
        let (column, name) = match self.each {
            Each::Grid if self.is_wide => (sides.1, self.name(answer).replacen(&sides.0.to_string(), "N", 1)),
            _ if has_own_column => (grid, self.name(answer)),
            _ => (0, heading.rule.to_string()),
        };
        cells.columns.insert((column, rule), name);
        let figures: Vec<(u64, &Figure)> = match self.each {
            Each::Grid => vec![(if self.is_wide { sides.0 } else { heading.dots } as u64, &answer.total)],
            Each::Length => {
                answer.by_length.iter().map(|(length, figure)| (*length as u64, figure)).collect()
            }
            Each::Value(_) => answer.values().iter().map(|(value, figure)| (*value, figure)).collect(),
        };
        for (number, figure) in figures {
            let (row, grid_name) = if has_own_column {
                ((0, number), None)
            } else {
                ((grid, number), Some(heading.grid.clone()))
            };
            cells.rows.insert(row, grid_name.into_iter().chain([number.to_string()]).collect());
            cells.cells.insert((row, (column, rule)), self.style.figure(figure));
        }
    }
}
