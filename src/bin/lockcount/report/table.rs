//! A result table set out in rows and columns of plain text. Text, Markdown and LaTeX each escape and align that.

use std::collections::BTreeMap;

use lockcount::By;

use super::captions::Captions;
use super::style::{DAGGER, Digits, Style, bits, bits_lost, marked, percent, share_left};
use crate::report::words::scientific;
use crate::table::{Figure, Note, Policy, ResultTable, Series, supported_digits};

/// A total with more digits than this is repeated in a short form, where there is room.
const LONG_DIGITS: usize = 9;
/// The columns that may follow a count.
const FIGURE_COLUMNS: [&str; 7] =
    ["bits", "share", "running share", "share left", "bits lost", "95% interval", ""];
/// The only columns that hold words, and so are aligned left.
const WORD_COLUMNS: [&str; 4] = ["grid", "policy", "95% interval", ""];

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

/// A cell that has room for one number: the count with these values, or its share if shares were asked for.
fn sole(series: &Series, figure: &Figure, values: &[(By, u64)], digits: Digits) -> String {
    match series.baseline_of(values) {
        Some(baseline) if !matches!(figure, Figure::Impossible) => share_left(figure, baseline),
        _ => digits.write(figure),
    }
}

impl Table {
    pub fn of(result_table: &ResultTable, style: Style, room: Room) -> Self {
        let mut table = Self {
            header: vec![],
            rows: vec![],
            footer: vec![],
            captions: Captions::of(result_table, style),
        };
        match (result_table.axis(), result_table.two_axes()) {
            (_, Some(axes)) => table.set_two_ways(result_table, axes, style.digits),
            (None, _) if style.is_wide => table.set_array(result_table, style.digits),
            (None, _) if let Some(policies) = result_table.named_policies() => {
                table.set_policies_down(result_table, policies, style.digits)
            }
            (Some(axis), _) if style.is_wide || axis.is_feature() && result_table.grids.is_some() => {
                table.set_series_across(result_table, axis, style.digits)
            }
            _ if result_table.per_grid() > 1
                && !result_table.has_shares()
                && result_table.named_policies().is_none() =>
            {
                table.set_rules_across(result_table, style.digits)
            }
            _ => table.set_down(result_table, style.digits, room),
        }
        let numbers = || {
            let rows = table.rows.iter().chain(&table.footer);
            rows.flat_map(|row| row.iter().enumerate())
                .filter(|&(column, _)| table.is_numbers(column))
                .map(|(_, cell)| cell)
        };
        let has_unreliable = numbers().any(|cell| cell.ends_with(DAGGER));
        let has_rounded = numbers().any(|cell| cell.contains('×') && !cell.starts_with('≈'));
        table.captions.notes.extend(has_unreliable.then(|| Note::Marked.to_string()));
        if let Digits::Significant(kept) = style.digits
            && has_rounded
        {
            table
                .captions
                .notes
                .push(if kept == 1 { Note::RoundedToOne } else { Note::Rounded }.with([kept]));
        }
        table
    }

    pub fn is_numbers(&self, column: usize) -> bool {
        !WORD_COLUMNS.contains(&self.header[column].as_str())
    }

    /// A row for each figure, with all that is known about it.
    fn set_down(&mut self, result_table: &ResultTable, digits: Digits, room: Room) {
        let axis = result_table.axis();
        let has_shares = axis.is_some_and(|axis| axis != By::Length);
        // A row without values is a total.
        let full_row = |series: &Series,
                        name: String,
                        figure: &Figure,
                        values: &[(By, u64)],
                        shares: [Option<String>; 2]| {
            let grid =
                if result_table.grids.is_some() { result_table.name_of(series) } else { String::new() };
            let bits = bits(figure).filter(|_| !has_shares);
            let baseline = series.baseline_of(values);
            let left = baseline.map(|baseline| share_left(figure, baseline));
            let lost = baseline.and_then(|baseline| bits_lost(figure, baseline));
            let [share, running] = shares;
            let numbers = [bits, share, running, left, lost].map(Option::unwrap_or_default);
            row(
                [grid, name, digits.write(figure)],
                numbers.into_iter().chain(remarks(figure, digits, room, values.is_empty() && !has_shares)),
            )
        };
        self.header = row(
            ["grid", axis.map_or("dots", By::name), result_table.unit()],
            FIGURE_COLUMNS.map(String::from),
        );
        for series in &result_table.series {
            let total = |name: String| full_row(series, name, &series.total, &[], [None, None]);
            let Some(axis) = axis else {
                self.rows.push(total(series.problem().dots().to_string()));
                continue;
            };
            let shares = series.shares().into_iter().zip(series.running_shares());
            for ((&value, figure), (share, running)) in series.cells().iter().zip(shares) {
                let shares = [
                    share.filter(|_| has_shares).map(|share| percent(share, &[figure, &series.total])),
                    axis.is_feature().then(|| percent(running, &[&series.total])),
                ];
                self.rows.push(full_row(series, series.label(axis, value), figure, &[(axis, value)], shares));
            }
            if result_table.grids.is_none() {
                self.footer.push(total("total".to_owned()));
            } else if series.cells().is_empty() {
                self.rows.push(total("none".to_owned()));
            }
        }
        self.remove_empty_columns();
    }

    fn remove_empty_columns(&mut self) {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().chain(&self.footer).all(|row| row[column].is_empty()) {
                self.header.remove(column);
                for row in self.rows.iter_mut().chain(&mut self.footer) {
                    row.remove(column);
                }
            }
        }
    }

    /// A column for each series, and a row for each value.
    fn set_series_across(&mut self, result_table: &ResultTable, axis: By, digits: Digits) {
        let across =
            |name: &str, cell: &dyn Fn(&Series) -> String| row([name], result_table.series.iter().map(cell));
        self.header = across(axis.name(), &|series| result_table.name_of(series));
        for value in result_table.values(axis) {
            let cell = |series: &Series| sole(series, &series.cell(axis, value), &[(axis, value)], digits);
            self.rows.push(across(&result_table.series[0].label(axis, value), &cell));
        }
        self.footer.push(across("total", &|series| sole(series, &series.total, &[], digits)));
        if axis.is_feature() {
            let mean =
                |series: &Series| series.mean.map(|mean| marked(format!("{mean:.2}"), &[&series.total]));
            self.footer.push(across("mean", &|series| mean(series).unwrap_or("-".to_owned())));
        }
    }

    /// A row for each value on the first axis and a column for each on the second, with their totals.
    fn set_two_ways(&mut self, result_table: &ResultTable, [down, across]: [By; 2], digits: Digits) {
        let columns = result_table.values(across);
        let skipped = usize::from(result_table.grids.is_none());
        let labels = columns.iter().map(|&value| result_table.series[0].label(across, value));
        self.header = row(
            &["grid".to_owned(), format!("{down}/{across}")][skipped..],
            labels.chain(["total".to_owned()]),
        );
        for series in &result_table.series {
            let line = |name: String, cell: &dyn Fn(u64) -> String, last: String| {
                row(
                    &[result_table.name_of(series), name][skipped..],
                    columns.iter().map(|&value| cell(value)).chain([last]),
                )
            };
            for (&first, total) in series.cells() {
                let cell = |second| {
                    sole(series, &series.pair([first, second]), &[(down, first), (across, second)], digits)
                };
                self.rows.push(line(
                    series.label(down, first),
                    &cell,
                    sole(series, total, &[(down, first)], digits),
                ));
            }
            let cell = |second| sole(series, &series.cell(across, second), &[(across, second)], digits);
            let totals = line("total".to_owned(), &cell, sole(series, &series.total, &[], digits));
            if result_table.grids.is_none() { self.footer.push(totals) } else { self.rows.push(totals) }
        }
    }

    /// A column for each rule, and a row for each grid, or for each grid and value.
    fn set_rules_across(&mut self, result_table: &ResultTable, digits: Digits) {
        let rules = result_table.series[..result_table.per_grid()]
            .iter()
            .map(|series| result_table.with_policy("", series));
        self.header = row(["grid", result_table.axis().map_or("dots", By::name)], rules);
        for of_grid in result_table.series.chunks(result_table.per_grid()) {
            let layout = of_grid[0].layout();
            let mut add = |number: u64, figure: &dyn Fn(&Series) -> Figure| {
                let cells = of_grid.iter().map(|series| digits.write(&figure(series)));
                self.rows.push(row([layout.to_string(), number.to_string()], cells));
            };
            match result_table.axis() {
                Some(axis) => of_grid[0]
                    .cells()
                    .keys()
                    .for_each(|&value| add(value, &|series| series.cell(axis, value))),
                None => add(layout.dots() as u64, &|series| series.total.clone()),
            }
        }
    }

    /// A row for each policy, and a column for each grid. The bits lost stand beside a share.
    fn set_policies_down(&mut self, result_table: &ResultTable, policies: &[Policy], digits: Digits) {
        let of_policy = |nth: usize| result_table.series.iter().skip(nth).step_by(policies.len());
        self.header = vec!["policy".to_owned()];
        for series in of_policy(0) {
            self.header.push(series.layout().to_string());
            self.header.extend(series.has_share().then(|| "bits lost".to_owned()));
        }
        for (nth, policy) in policies.iter().enumerate() {
            let mut row = vec![policy.name.clone()];
            for series in of_policy(nth) {
                let lost = |baseline| bits_lost(&series.total, baseline).unwrap_or("-".to_owned());
                row.push(sole(series, &series.total, &[], digits));
                row.extend(series.baseline_of(&[]).map(lost));
            }
            self.rows.push(row);
        }
    }

    /// The totals of an array of grids: a row for each number of rows, and a column for each number of columns.
    fn set_array(&mut self, result_table: &ResultTable, digits: Digits) {
        let mut columns = BTreeMap::new();
        let mut rows = BTreeMap::<usize, BTreeMap<_, String>>::new();
        for (nth, series) in result_table.series.iter().enumerate() {
            let Some(&[height, width]) = series.layout().sides() else { continue };
            let column = (width, nth % result_table.per_grid());
            columns.insert(column, result_table.with_policy(format!("Nx{width}"), series));
            rows.entry(height).or_default().insert(column, sole(series, &series.total, &[], digits));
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
        let (low, high) = interval.ends_in_bits();
        let end = |bits, round| scientific(bits, supported_digits(interval), round);
        let width = format!("±{:.2}%", 100.0 * interval.half_width());
        return match (room, interval.reliable()) {
            (Room::Column, true) => [String::new(), width],
            (Room::Column, false) => Default::default(),
            (_, true) => {
                [format!("{} to {}", end(low, f64::floor), end(high, f64::ceil)), format!("estimate {width}")]
            }
            (_, false) => [format!("{} or more", end(low, f64::floor)), "estimate, not reliable".to_owned()],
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
