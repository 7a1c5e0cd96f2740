//! A sheet set out in rows and columns of plain text. Text, Markdown and LaTeX each escape and align that.

use std::collections::BTreeMap;

use super::captions::Captions;
use super::style::{Digits, Style, percent};
use crate::problem::Axis;
use crate::sheet::{Figure, Series, Sheet};
use crate::units::{plural, scientific};

/// A total with more digits than this is repeated in a short form, where there is room.
const LONG_DIGITS: usize = 9;
const FIGURE_COLUMNS: [&str; 6] = ["patterns", "bits", "share", "running share", "95% interval", ""];
/// The only columns that hold words, and so are aligned left.
const WORD_COLUMNS: [&str; 3] = ["grid", "95% interval", ""];

/// How much a format has room for beside the counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    /// One column of an article, where an interval has only its half-width.
    Column,
    Page,
    /// As a page, and a long total is repeated in a few digits.
    Terminal,
}

type Row = Vec<String>;

/// Every row has a cell for each name in the header.
pub struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
    /// The rows below a rule: the total, and perhaps the mean.
    pub footer: Vec<Row>,
    pub captions: Captions,
}

fn row(names: impl IntoIterator<Item = impl ToString>, cells: impl IntoIterator<Item = String>) -> Row {
    names.into_iter().map(|name| name.to_string()).chain(cells).collect()
}

impl Table {
    pub fn of(sheet: &Sheet, style: Style, room: Room) -> Self {
        let mut table = Self {
            header: Vec::new(),
            rows: Vec::new(),
            footer: Vec::new(),
            captions: Captions::of(sheet, style),
        };
        match sheet.axis() {
            None if style.is_wide => table.set_array(sheet, style.digits),
            Some(axis) if style.is_wide || axis.feature().is_some() && sheet.grids.is_some() => {
                table.set_series_across(sheet, axis, style.digits)
            }
            _ if sheet.rules() > 1 => table.set_rules_across(sheet, style.digits),
            _ => table.set_down(sheet, style.digits, room),
        }
        if let Digits::Significant(kept) = style.digits
            && sheet.figures().filter_map(Figure::exact).any(|count| style.digits.rounded(count).is_some())
        {
            table
                .captions
                .notes
                .push(format!("Longer counts are exact, and are rounded here to {}.", plural(kept, "digit")));
        }
        table
    }

    pub fn is_numbers(&self, column: usize) -> bool {
        !WORD_COLUMNS.contains(&self.header[column].as_str())
    }

    /// A row for each figure, with all that is known about it.
    fn set_down(&mut self, sheet: &Sheet, digits: Digits, room: Room) {
        let axis = sheet.axis();
        let has_shares = axis.is_some_and(|axis| axis != Axis::Length);
        let full_row =
            |series: &Series, name: String, figure: &Figure, shares: [Option<f64>; 2], is_total: bool| {
                let grid = if sheet.grids.is_some() { sheet.name_of(series) } else { String::new() };
                let bits = figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default();
                let [bits, share, running] = if has_shares {
                    [String::new(), percent(shares[0]), percent(shares[1])]
                } else {
                    [bits, String::new(), String::new()]
                };
                row(
                    [grid, name, digits.write(figure), bits, share, running],
                    remarks(figure, digits, room, is_total && !has_shares),
                )
            };
        self.header = row(["grid", axis.map_or("dots", Axis::name)], FIGURE_COLUMNS.map(String::from));
        for series in &sheet.series {
            let total = |name: String| full_row(series, name, &series.total, [None; 2], true);
            if axis.is_none() {
                self.rows.push(total(series.problem().layout().dots().to_string()));
                continue;
            }
            let shares = series.shares().into_iter().zip(series.running_shares());
            for ((&value, figure), (share, running)) in series.cells().iter().zip(shares) {
                let running = series.question.axis.feature().map(|_| running);
                self.rows.push(full_row(series, series.label(value), figure, [share, running], false));
            }
            if sheet.grids.is_none() {
                self.footer.push(total("total".to_owned()));
            } else if series.cells().is_empty() {
                self.rows.push(total("none".to_owned()));
            }
        }
        if room == Room::Column
            && sheet.figures().any(|figure| figure.interval().is_some_and(|interval| !interval.reliable()))
        {
            self.captions.notes.push("An interval marked † is not reliable.".to_owned());
        }
        self.remove_empty_columns();
    }

    fn remove_empty_columns(&mut self) {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().chain(&self.footer).all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().chain(&mut self.footer).for_each(|row| drop(row.remove(column)));
            }
        }
    }

    /// A column for each series, and a row for each value.
    fn set_series_across(&mut self, sheet: &Sheet, axis: Axis, digits: Digits) {
        let across =
            |name: &str, cell: &dyn Fn(&Series) -> String| row([name], sheet.series.iter().map(cell));
        self.header = across(axis.name(), &|series| sheet.name_of(series));
        for value in sheet.values() {
            self.rows
                .push(across(&sheet.series[0].label(value), &|series| digits.write(&series.cell(value))));
        }
        self.footer.push(across("total", &|series| digits.write(&series.total)));
        if axis.feature().is_some() {
            self.footer.push(across("mean", &|series| match (series.mean, series.sampling) {
                (Some(mean), Some(_)) => format!("≈{mean:.2}"),
                (Some(mean), None) => format!("{mean:.2}"),
                (None, _) => "-".to_owned(),
            }));
        }
    }

    /// A column for each rule, and a row for each grid, or for each grid and value.
    fn set_rules_across(&mut self, sheet: &Sheet, digits: Digits) {
        let rules = sheet.series[..sheet.rules()].iter().map(|series| series.problem().rule().to_string());
        self.header = row(["grid", sheet.axis().map_or("dots", Axis::name)], rules);
        for of_grid in sheet.series.chunks(sheet.rules()) {
            let layout = of_grid[0].problem().layout();
            let mut add = |number: u64, figure: &dyn Fn(&Series) -> Figure| {
                let cells = of_grid.iter().map(|series| digits.write(&figure(series)));
                self.rows.push(row([layout.to_string(), number.to_string()], cells));
            };
            match sheet.axis() {
                Some(_) => {
                    of_grid[0].cells().keys().for_each(|&value| add(value, &|series| series.cell(value)))
                }
                None => add(layout.dots() as u64, &|series| series.total.clone()),
            }
        }
    }

    /// The totals of an array of grids: a row for each number of rows, and a column for each number of columns.
    fn set_array(&mut self, sheet: &Sheet, digits: Digits) {
        let (mut columns, mut rows) = (BTreeMap::new(), BTreeMap::<usize, BTreeMap<_, String>>::new());
        for (nth, series) in sheet.series.iter().enumerate() {
            let Some(&[height, width]) = series.problem().layout().sides() else { continue };
            let column = (width, nth % sheet.rules());
            columns.insert(column, sheet.with_rule(format!("Nx{width}"), series));
            rows.entry(height).or_default().insert(column, digits.write(&series.total));
        }
        for (height, mut cells) in rows {
            self.rows.push(row(
                [height],
                columns.keys().map(|column| cells.remove(column).unwrap_or("-".to_owned())),
            ));
        }
        self.header = row(["rows"], columns.into_values());
    }
}

/// What follows a figure: the ends of its interval, and its half-width or the short form of a long total.
pub fn remarks(figure: &Figure, digits: Digits, room: Room, is_total: bool) -> [String; 2] {
    if let Figure::Estimate(interval) = figure {
        let ([_, low, high], width) = (interval.texts(), format!("±{:.2}%", 100.0 * interval.half_width()));
        let (mark, doubt) = if interval.reliable() { ("", "") } else { ("†", ", not reliable") };
        return match room {
            Room::Column => [String::new(), width + mark],
            Room::Page | Room::Terminal => [format!("{low} to {high}"), format!("estimate {width}{doubt}")],
        };
    }
    let is_repeated = is_total
        && room == Room::Terminal
        && digits == Digits::All
        && digits.write(figure).len() > LONG_DIGITS;
    match figure.bits() {
        Some(bits) if is_repeated => [String::new(), format!("({})", scientific(bits, 3, f64::round))],
        _ => Default::default(),
    }
}
