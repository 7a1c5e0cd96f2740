//! CSV. A cell never begins with a user's text, so no spreadsheet takes one for a formula.

use crate::answer::{Answer, Figure, Heading, Sampling};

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
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("rows of one width fit into memory"));
    String::from_utf8_lossy(&writer.into_inner().expect("memory needs no flushing")).into_owned()
}

/// One line, for output that is written as it comes.
pub fn row(cells: Vec<String>) -> String {
    write(std::iter::once(cells))
}

/// The row of a question's total.
pub fn total_row(heading: &Heading, figure: &Figure) -> Vec<String> {
    let interval =
        if let Figure::Estimate(interval) = figure { interval.texts() } else { Default::default() };
    let fields = [
        heading.grid.clone(),
        heading.rule.to_string(),
        heading.constraints.clone(),
        heading.min_length.to_string(),
        heading.max_length.to_string(),
        figure.status().to_owned(),
        figure.exact().map(ToString::to_string).unwrap_or_default(),
        figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default(),
    ];
    fields.into_iter().chain(interval).collect()
}

/// A row for each length. With no length at all, the one row of the total still states the question.
pub fn length_rows(answer: &Answer) -> Vec<Vec<String>> {
    if answer.by_length.is_empty() {
        return vec![total_row(&answer.heading, &answer.total)];
    }
    let row = |(length, figure): &(usize, Figure)| {
        total_row(&Heading { min_length: *length, max_length: *length, ..answer.heading.clone() }, figure)
    };
    answer.by_length.iter().map(row).collect()
}

pub fn counts(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    write(std::iter::once(COLUMNS.map(String::from).to_vec()).chain(rows))
}

/// An estimate also has a row for its total, whose interval no sum of rows would give, and the
/// columns that say how to repeat it.
pub fn estimate(answer: &Answer, sampling: Sampling) -> String {
    let mut rows = length_rows(answer);
    rows.extend((rows.len() > 1).then(|| total_row(&answer.heading, &answer.total)));
    let figures = answer.by_length.iter().map(|(_, figure)| figure).chain([&answer.total]);
    for (row, figure) in rows.iter_mut().zip(figures) {
        row.extend([
            sampling.seed.to_string(),
            sampling.samples.to_string(),
            figure.is_reliable().to_string(),
        ]);
    }
    let header = COLUMNS.into_iter().chain(["seed", "samples", "reliable"]).map(String::from).collect();
    write(std::iter::once(header).chain(rows))
}
