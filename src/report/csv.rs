//! CSV. A cell never begins with a user's text, so no spreadsheet takes one for a formula.

use std::cell::Cell;
use std::io;

use crate::answer::{Answer, Figure, Sampling};
use crate::problem::Axis;
use crate::problem::{By, Heading};

const COLUMNS: [&str; 11] = [
    "grid",
    "rule",
    "constraints",
    "min_length",
    "max_length",
    "status",
    "count",
    "bits",
    "estimate",
    "low",
    "high",
];

fn write(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut lines = Lines::new();
    rows.map(|row| lines.line(row)).collect()
}

/// Lines that are written as they come.
pub struct Lines(csv::Writer<Pending>);

#[derive(Default)]
struct Pending(Cell<Vec<u8>>);

impl io::Write for Pending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Lines {
    pub fn new() -> Self {
        Self(csv::Writer::from_writer(Pending::default()))
    }

    pub fn line(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
        self.0
            .write_record(cells)
            .and_then(|()| Ok(self.0.flush()?))
            .expect("rows of one width fit into memory");
        String::from_utf8_lossy(&self.0.get_ref().0.take()).into_owned()
    }
}

/// The first five columns, which state a question.
pub fn question(heading: &Heading) -> [String; 5] {
    let Heading { grid, rule, constraints, min_length, max_length, .. } = heading;
    [grid.clone(), rule.to_string(), constraints.clone(), min_length.to_string(), max_length.to_string()]
}

/// The row of a question's total.
pub fn total_row(heading: &Heading, figure: &Figure) -> Vec<String> {
    let interval =
        if let Figure::Estimate(interval) = figure { interval.texts() } else { Default::default() };
    let fields = [
        figure.status().to_owned(),
        figure.exact().map(ToString::to_string).unwrap_or_default(),
        figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default(),
    ];
    question(heading).into_iter().chain(fields).chain(interval).collect()
}

/// A row for each length. With no length at all, the one row of the total still states the question.
pub fn length_rows(answer: &Answer) -> Vec<Vec<String>> {
    if answer.by_length.is_empty() {
        return vec![total_row(&answer.heading, &answer.total)];
    }
    let row = |(length, figure): &(usize, Figure)| {
        total_row(&answer.heading.with_lengths(*length, *length), figure)
    };
    answer.by_length.iter().map(row).collect()
}

pub fn counts(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    write(std::iter::once(COLUMNS.map(String::from).to_vec()).chain(rows))
}

/// The columns that say how to repeat an estimate.
const SAMPLING_COLUMNS: [&str; 3] = ["seed", "samples", "reliable"];

fn sampling_cells(Sampling { seed, samples }: Sampling, figure: &Figure) -> [String; 3] {
    [seed.to_string(), samples.to_string(), figure.is_reliable().to_string()]
}

/// An estimate also has a row for its total, whose interval no sum of rows would give.
pub fn by_length(answer: &Answer) -> String {
    let mut rows = length_rows(answer);
    let Some(sampling) = answer.sampling else { return counts(rows) };
    rows.extend((rows.len() > 1).then(|| total_row(&answer.heading, &answer.total)));
    let figures = answer.by_length.iter().map(|(_, figure)| figure).chain([&answer.total]);
    rows.iter_mut().zip(figures).for_each(|(row, figure)| row.extend(sampling_cells(sampling, figure)));
    write(
        std::iter::once(COLUMNS.into_iter().chain(SAMPLING_COLUMNS).map(String::from).collect()).chain(rows),
    )
}

/// A row for each value of each answer, or one with no value for an answer that has none.
pub fn by_value(answers: &[Answer], by: By, sampling: Option<Sampling>) -> String {
    let rows_of = |answer: &Answer| {
        let row = |heading: &Heading, figure: &Figure, value: String| {
            let sampling = sampling.into_iter().flat_map(|sampling| sampling_cells(sampling, figure));
            total_row(heading, figure).into_iter().chain(sampling).chain([by.to_string(), value]).collect()
        };
        let of_value = |(value, figure): &(u64, Figure)| match Axis::from(by).is_dot() {
            true => row(
                &answer.heading.of_part(by, *value),
                figure,
                (value + answer.heading.first_number as u64).to_string(),
            ),
            false => row(&answer.heading, figure, value.to_string()),
        };
        match answer.values() {
            [] => vec![row(&answer.heading, &answer.total, String::new())],
            values => values.iter().map(of_value).collect(),
        }
    };
    let header =
        COLUMNS.into_iter().chain(sampling.into_iter().flat_map(|_| SAMPLING_COLUMNS)).chain(["by", "value"]);
    write(std::iter::once(header.map(String::from).collect()).chain(answers.iter().flat_map(rows_of)))
}
