//! A table of several grids or layouts, in every format.

use std::collections::BTreeMap;

use super::counts::{FIGURE_COLUMNS, figure_cells, length_bfile, plot_by_length, series_by_length};
use super::json::{Json, object};
use super::svg::{Mark, Plot, Series};
use super::{Column, Format, Table, bfile, csv, json, render};
use crate::answer::{Answer, Figure};
use crate::error::{Result, invalid};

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
    pub fn check_bfile(&self, cells: usize, by_length: bool) -> Result<()> {
        match self {
            _ if by_length && cells > 1 => {
                invalid!("a b-file by length holds one grid; name just one, or drop `by` length")
            }
            Self::Array { rows, columns, .. }
                if rows.len() > 1 && columns.len() > 1 && (rows[0], columns[0]) != (1, 1) =>
            {
                invalid!("an array in a b-file begins with T(1,1), so `rows` and `cols` must both start at 1")
            }
            _ => Ok(()),
        }
    }
}

pub struct Grids<'a> {
    /// At least one.
    pub answers: &'a [Answer],
    pub arrangement: &'a Arrangement,
    pub by_length: bool,
    /// As asked for, before each grid clamped it.
    pub max_length: Option<usize>,
}

impl Grids<'_> {
    pub fn render(&self, format: Format) -> String {
        let answers = self.answers.iter();
        match format {
            Format::Json => {
                let first = &self.answers[0].heading;
                object! {
                    "rule": first.rule.to_string(),
                    "constraints": &*first.constraints,
                    "min_length": first.min_length,
                    "max_length": self.max_length,
                    "cells": answers.map(json::answer).collect::<Json>(),
                }
                .render()
            }
            Format::Csv if self.by_length => csv::counts(answers.flat_map(csv::length_rows)),
            Format::Csv => csv::counts(answers.map(|answer| csv::total_row(&answer.heading, &answer.total))),
            Format::Bfile if self.by_length => length_bfile(&self.answers[0]),
            Format::Bfile => self.bfile(),
            Format::Svg if self.by_length => {
                plot_by_length(vec![self.title()], answers.map(series_by_length).collect())
            }
            Format::Svg => self.plot_of_bits(),
            Format::Text | Format::Markdown | Format::Latex => render(&self.table(format), format),
        }
    }

    fn title(&self) -> String {
        if let [only] = self.answers {
            return only.heading.title();
        }
        let first = &self.answers[0].heading;
        let longest = self.max_length.map_or("and up".to_owned(), |max| format!("to {max}"));
        let separator = if first.constraints.is_empty() { "" } else { ", " };
        format!(
            "Patterns under the rule {}, lengths {} {longest}{separator}{}",
            first.rule, first.min_length, first.constraints
        )
    }

    fn table(&self, format: Format) -> Table {
        let mut rows = Vec::new();
        for answer in self.answers {
            let row = |number: String, figure: &Figure| {
                [answer.heading.grid.clone(), number]
                    .into_iter()
                    .chain(figure_cells(figure, !self.by_length, format))
                    .collect()
            };
            match (self.by_length, &answer.by_length[..]) {
                (true, []) => rows.push(row("none".to_owned(), &answer.total)),
                (true, by_length) => {
                    rows.extend(by_length.iter().map(|(length, figure)| row(length.to_string(), figure)))
                }
                (false, _) => rows.push(row(answer.heading.dots.to_string(), &answer.total)),
            }
        }
        let any = |test: fn(&Answer) -> bool| self.answers.iter().any(test);
        let notes = [
            (
                any(|answer| answer.by_length.is_empty()),
                "A grid with fewer dots than the minimum length has 0 patterns.",
            ),
            (
                any(|answer| matches!(answer.total, Figure::Unknown)),
                "An unknown count is beyond the time limit or the memory.",
            ),
        ];
        let mut notes: Vec<String> =
            notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).collect();
        let sampling = self.answers.iter().find_map(|answer| answer.sampling);
        notes.extend(sampling.map(|used| {
            format!("Counts marked ≈ are estimates, with 95% intervals and seed {}.", used.seed)
        }));
        let leading =
            [Column::Words("grid"), Column::Numbers(if self.by_length { "length" } else { "dots" })];
        let columns = leading.into_iter().chain(FIGURE_COLUMNS).collect();
        Table { title: self.title(), columns, rows, total: None, notes }.without_empty_columns()
    }

    fn bfile(&self) -> String {
        let totals = self.answers.iter().map(|answer| &answer.total);
        let comment = |order: &str| format!("{}; {order}", self.title());
        let Arrangement::Array { sides, rows, columns } = self.arrangement else {
            let grids: Vec<&str> = self.answers.iter().map(|answer| answer.heading.grid.as_str()).collect();
            return bfile::render(
                &comment(&format!("in the order {}", grids.join(", "))),
                1,
                totals.map(Some),
            );
        };
        let cells: BTreeMap<_, _> = sides.iter().copied().zip(totals).collect();
        let term = |sides: (usize, usize)| cells.get(&sides).copied();
        match (&rows[..], &columns[..]) {
            (&[row], _) => {
                let terms = (columns[0]..).map(|column| term((row, column)));
                bfile::render(&comment(&format!("a(n) is the total on {row} x n")), columns[0], terms)
            }
            (_, &[column]) => {
                let terms = (rows[0]..).map(|row| term((row, column)));
                bfile::render(&comment(&format!("a(n) is the total on n x {column}")), rows[0], terms)
            }
            _ => {
                let terms = (2..).flat_map(|sum| (1..sum).map(move |row| (row, sum - row))).map(term);
                let order = "T(n,k) is the total on n x k, read by antidiagonals: T(1,1), T(1,2), T(2,1), T(1,3), ...";
                bfile::render(&comment(order), 1, terms)
            }
        }
    }

    fn plot_of_bits(&self) -> String {
        let mut by_rows: BTreeMap<usize, Vec<Mark>> = BTreeMap::new();
        for (cell, Answer { heading, total, .. }) in self.answers.iter().enumerate() {
            let rows =
                if let Arrangement::Array { sides, .. } = self.arrangement { sides[cell].0 } else { 0 };
            let name = (self.answers.len() <= NAMED_MARKS).then(|| heading.grid.clone());
            let mark = total.bits().map(|y| Mark {
                x: heading.dots as f64,
                y,
                estimated: total.exact().is_none(),
                name,
            });
            by_rows.entry(rows).or_default().extend(mark);
        }
        let series = |(rows, mut marks): (usize, Vec<Mark>)| {
            marks.sort_by(|a, b| a.x.total_cmp(&b.x));
            Series { name: format!("{rows}xM"), marks }
        };
        let series = by_rows.into_iter().map(series).collect();
        Plot {
            captions: vec![self.title()],
            x_label: "dots",
            y_label: "bits (log2 of the total)",
            y_is_exponent: false,
            series,
        }
        .render()
    }
}
