//! A table of several grids or layouts, in every format.

use std::collections::BTreeMap;

use super::counts::{figure_cells, figure_columns, length_bfile, plot_by_length, series_by_length};
use super::json::{Json, object};
use super::svg::{Mark, Plot, Series};
use super::{Column, Format, Style, Table, bfile, csv, json, parts, render};
use crate::answer::{Answer, Figure};
use crate::error::{Result, invalid};
use crate::geometry::Rule;
use crate::message::{Hint, message};
use crate::problem::By;

mod across;

/// Up to this many marks of a plot are named one by one.
const NAMED_MARKS: usize = 12;

/// How the cells were asked for, which decides their order in a b-file.
pub enum Arrangement {
    List,
    /// The rows and columns of each cell, and how many of each were asked for.
    Array {
        sides: Vec<(usize, usize)>,
        rows: Vec<usize>,
        columns: Vec<usize>,
    },
}

impl Arrangement {
    /// Refuses a table that no b-file can hold, before anything is counted.
    pub fn check_bfile(&self, cells: usize, each: Each) -> Result<()> {
        match self {
            _ if each != Each::Grid && cells > 1 => {
                invalid!(message![
                    "a b-file by length or by feature holds one grid; name just one, or drop ",
                    Hint::BY
                ])
            }
            Self::Array { rows, columns, .. }
                if rows.len() > 1 && columns.len() > 1 && (rows[0], columns[0]) != (1, 1) =>
            {
                invalid!(
                    "an array in a b-file begins with T(1,1), so its rows and its columns must both start at 1"
                )
            }
            _ => Ok(()),
        }
    }
}

/// What a table has a figure for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Each {
    Grid,
    Length,
    Value(By),
}

pub struct Grids<'a> {
    /// At least one: by grid, and within that by rule.
    pub answers: &'a [Answer],
    pub rules: &'a [Rule],
    pub arrangement: &'a Arrangement,
    pub each: Each,
    /// Whether grids, or their numbers of columns, go across.
    pub is_wide: bool,
    /// As asked for, before each grid clamped the one and numbered the dots of the other.
    pub max_length: Option<usize>,
    pub constraints: String,
    /// What the caller has to add to the notes.
    pub remarks: Vec<String>,
    pub style: Style,
}

impl Grids<'_> {
    pub fn render(&self) -> String {
        let (answers, style) = (self.answers.iter(), self.style);
        let captions = || style.title(self.title()).into_iter().chain(self.recorded_note()).collect();
        match (style.format, self.each) {
            (Format::Json, _) => {
                let whole = object! {
                    "rule": self.rules.iter().map(|rule| rule.name()).collect::<Vec<_>>().join(","),
                    "constraints": self.constraints(),
                    "min_length": self.answers[0].heading.min_length,
                    "max_length": self.max_length,
                    "cells": answers.map(json::answer).collect::<Json>(),
                };
                whole.render()
            }
            (Format::Csv, Each::Grid) => {
                csv::counts(answers.map(|answer| csv::total_row(&answer.heading, &answer.total)))
            }
            (Format::Csv, Each::Length) => csv::counts(answers.flat_map(csv::length_rows)),
            (Format::Csv, Each::Value(by)) => csv::by_value(self.answers, by, None),
            (Format::Bfile, each) => {
                let terms = match each {
                    Each::Grid => self.bfile(),
                    Each::Length => length_bfile(&self.answers[0], style),
                    Each::Value(by) => parts::as_bfile(&self.title(), &self.answers[0], by, style),
                };
                self.recorded_note().map(|note| format!("# {note}\n")).unwrap_or_default() + &terms
            }
            (Format::Svg, Each::Grid) => self.plot_of_bits(captions()),
            (Format::Svg, Each::Length) => plot_by_length(
                captions(),
                answers.map(|answer| series_by_length(self.name(answer), answer)).collect(),
            ),
            (Format::Svg, Each::Value(by)) => parts::chart(
                captions(),
                by,
                answers.map(|answer| parts::series(self.name(answer), answer)).collect(),
            ),
            (format, each) => {
                let is_across = self.is_wide || self.rules.len() > 1 || matches!(each, Each::Value(_));
                let table = if is_across { self.across() } else { self.down() };
                render(
                    &Table { title: style.title(self.title()), notes: self.notes(is_across), ..table },
                    format,
                )
            }
        }
    }

    /// What tells an answer from the others.
    fn name(&self, answer: &Answer) -> String {
        let Answer { heading, .. } = answer;
        if self.rules.len() > 1 { format!("{} {}", heading.grid, heading.rule) } else { heading.grid.clone() }
    }

    /// A named set, such as the corners, has other numbers on each grid.
    fn constraints(&self) -> &str {
        let first = &self.answers[0].heading.constraints;
        if self.answers.iter().all(|answer| answer.heading.constraints == *first) {
            first
        } else {
            &self.constraints
        }
    }

    fn title(&self) -> String {
        if let [only] = self.answers {
            return only.heading.title();
        }
        let rules = self.rules.iter().map(|rule| rule.name()).collect::<Vec<_>>().join(" and ");
        let longest = self.max_length.map_or("and up".to_owned(), |max| format!("to {max}"));
        let (plural, separator) = (
            if self.rules.len() > 1 { "s" } else { "" },
            if self.constraints().is_empty() { "" } else { ", " },
        );
        format!(
            "Patterns under the rule{plural} {rules}, lengths {} {longest}{separator}{}",
            self.answers[0].heading.min_length,
            self.constraints()
        )
    }

    /// A row for each figure.
    fn down(&self) -> Table {
        let (mut rows, by_length) = (Vec::new(), self.each == Each::Length);
        for answer in self.answers {
            let row = |number: String, figure: &Figure| {
                [answer.heading.grid.clone(), number]
                    .into_iter()
                    .chain(figure_cells(figure, !by_length, self.style))
                    .collect()
            };
            match (by_length, &answer.by_length[..]) {
                (true, []) => rows.push(row("none".to_owned(), &answer.total)),
                (true, by_length) => {
                    rows.extend(by_length.iter().map(|(length, figure)| row(length.to_string(), figure)))
                }
                (false, _) => rows.push(row(answer.heading.dots.to_string(), &answer.total)),
            }
        }
        let leading = [Column::words("grid"), Column::numbers(if by_length { "length" } else { "dots" })];
        Table { columns: leading.into_iter().chain(figure_columns()).collect(), rows, ..Table::default() }
            .without_empty_columns()
    }

    pub fn recorded_note(&self) -> Option<String> {
        let recorded = self.answers.iter().filter(|answer| answer.is_recorded).count();
        let which = if recorded == self.answers.len() { "The" } else { "Some" };
        (recorded > 0)
            .then(|| format!("{which} counts are from lockcount's records, and were not recomputed."))
    }

    fn notes(&self, lacks_intervals: bool) -> Vec<String> {
        let any = |test: fn(&Answer) -> bool| self.answers.iter().any(test);
        let estimates = self.answers.iter().find_map(|answer| answer.sampling).map(|used| {
            let widths = self.answers.iter().filter_map(|answer| match answer.total {
                Figure::Estimate(interval) => Some((interval.half_width(), interval.reliable())),
                _ => None,
            });
            let (widest, reliable) =
                widths.fold((0.0_f64, true), |all, one| (all.0.max(one.0), all.1 && one.1));
            let doubt = if reliable { "" } else { ", and not all reliable" };
            let intervals =
                format!(" The intervals of the totals are at most ±{:.2}%{doubt}.", 100.0 * widest);
            format!(
                "Counts marked ≈ are estimates, with 95% intervals and seed {}.{}",
                used.seed,
                if lacks_intervals { &intervals } else { "" }
            )
        });
        let notes =
            [
                any(|answer| answer.by_length.is_empty())
                    .then(|| "A grid with fewer dots than the minimum length has 0 patterns.".to_owned()),
                any(|answer| matches!(answer.total, Figure::Unknown))
                    .then(|| "An unknown count is beyond the time limit or the memory.".to_owned()),
                estimates,
                self.recorded_note(),
                self.style.rounding_note(self.answers.iter().flat_map(|answer| {
                    answer.by_length.iter().map(|(_, figure)| figure).chain([&answer.total])
                })),
            ];
        notes.into_iter().flatten().chain(self.remarks.clone()).collect()
    }

    fn bfile(&self) -> String {
        let totals = self.answers.iter().map(|answer| &answer.total);
        let comment = |order: &str| format!("{}; {order}", self.title());
        let Arrangement::Array { sides, rows, columns } = self.arrangement else {
            let grids: Vec<&str> = self.answers.iter().map(|answer| answer.heading.grid.as_str()).collect();
            return bfile::render(
                &comment(&format!("in the order {}", grids.join(", "))),
                1,
                self.style,
                totals.map(Some),
            );
        };
        let cells: BTreeMap<_, _> = sides.iter().copied().zip(totals).collect();
        let term = |sides: (usize, usize)| cells.get(&sides).copied();
        match (&rows[..], &columns[..]) {
            (&[row], _) => {
                let terms = (columns[0]..).map(|column| term((row, column)));
                bfile::render(
                    &comment(&format!("a(n) is the total on {row} x n")),
                    columns[0],
                    self.style,
                    terms,
                )
            }
            (_, &[column]) => {
                let terms = (rows[0]..).map(|row| term((row, column)));
                bfile::render(
                    &comment(&format!("a(n) is the total on n x {column}")),
                    rows[0],
                    self.style,
                    terms,
                )
            }
            _ => {
                let terms = (2..).flat_map(|sum| (1..sum).map(move |row| (row, sum - row))).map(term);
                let order = "T(n,k) is the total on n x k, read by antidiagonals: T(1,1), T(1,2), T(2,1), T(1,3), ...";
                bfile::render(&comment(order), 1, self.style, terms)
            }
        }
    }

    /// A series for each rule, and in an array for each number of rows.
    fn plot_of_bits(&self, captions: Vec<String>) -> String {
        let mut by_series: BTreeMap<_, Vec<Mark>> = BTreeMap::new();
        for (nth, Answer { heading, total, .. }) in self.answers.iter().enumerate() {
            let (cell, rule) = (nth / self.rules.len(), nth % self.rules.len());
            let rows = if let Arrangement::Array { sides, .. } = self.arrangement {
                Some(sides[cell].0)
            } else {
                None
            };
            let name = (self.answers.len() <= NAMED_MARKS * self.rules.len() && rule == 0)
                .then(|| heading.grid.clone());
            let mark = total.bits().map(|y| Mark {
                x: heading.dots as f64,
                y,
                estimated: total.exact().is_none(),
                name,
            });
            by_series.entry((rows, rule)).or_default().extend(mark);
        }
        let series = |((rows, rule), mut marks): ((Option<usize>, usize), Vec<Mark>)| {
            marks.sort_by(|a, b| a.x.total_cmp(&b.x));
            let names = [
                rows.map(|rows| format!("{rows}xM")),
                (self.rules.len() > 1).then(|| self.rules[rule].to_string()),
            ];
            Series { name: names.into_iter().flatten().collect::<Vec<_>>().join(" "), marks }
        };
        let series = by_series.into_iter().map(series).collect();
        Plot {
            captions,
            x_label: "dots",
            y_label: "bits (log₂ of the total)",
            y_is_exponent: false,
            has_bars: false,
            series,
        }
        .render()
    }
}
