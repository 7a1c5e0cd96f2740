//! The answer to one question, by length or by dot, in every format.

use std::f64::consts::LOG10_2;

use super::svg::{Mark, Plot, Series};
use super::{Column, Digits, Format, Style, Table, bfile, csv, drawing, json, parts, render};
use crate::answer::{Answer, Figure};
use crate::problem::Problem;
use crate::units::scientific;

/// A count with more digits than this gets a short form beside it.
const LONG_DIGITS: usize = 9;

/// The columns that [`figure_cells`] fills.
pub(super) fn figure_columns() -> [Column; 4] {
    [Column::numbers("patterns"), Column::numbers("bits"), Column::words("95% interval"), Column::words("")]
}

/// A figure's cells. Text repeats a long total in a few digits. On LaTeX's narrow page, an
/// interval has only its half-width.
pub(super) fn figure_cells(figure: &Figure, is_total: bool, style: Style) -> [String; 4] {
    let (shown, bits) =
        (style.figure(figure), figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default());
    match figure {
        Figure::Estimate(interval) => {
            let [_, low, high] = interval.texts();
            let doubt = if interval.reliable() { "" } else { ", not reliable" };
            let ends = if style.format == Format::Latex { String::new() } else { format!("{low} to {high}") };
            [shown, bits, ends, format!("estimate ±{:.2}%{doubt}", 100.0 * interval.half_width())]
        }
        _ => {
            let is_repeated = is_total
                && style.format == Format::Text
                && style.digits == Digits::All
                && shown.len() > LONG_DIGITS;
            let short = figure
                .bits()
                .filter(|_| is_repeated)
                .map(|bits| format!("({})", scientific(bits, 3, f64::round)));
            [shown, bits, String::new(), short.unwrap_or_default()]
        }
    }
}

/// The counts above zero, as powers of ten.
pub(super) fn series_by_length(name: String, answer: &Answer) -> Series {
    let mark = |(length, figure): &(usize, Figure)| {
        Some(Mark {
            x: *length as f64,
            y: figure.bits()? * LOG10_2,
            estimated: figure.exact().is_none(),
            name: None,
        })
    };
    Series { name, marks: answer.by_length.iter().filter_map(mark).collect() }
}

pub(super) fn plot_by_length(captions: Vec<String>, series: Vec<Series>) -> String {
    Plot {
        captions,
        x_label: "length (dots)",
        y_label: "patterns (log scale)",
        y_is_exponent: true,
        has_bars: false,
        series,
    }
    .render()
}

pub(super) fn length_bfile(answer: &Answer, style: Style) -> String {
    let comment = format!("{}; a(n) is the number of patterns of length n", answer.heading.title());
    bfile::render(
        &comment,
        answer.heading.min_length,
        style,
        answer.by_length.iter().map(|(_, figure)| Some(figure)),
    )
}

pub(super) fn notes(answer: &Answer) -> Vec<String> {
    let mut notes = Vec::new();
    if answer.by_length.is_empty() {
        let (dots, minimum) = (answer.heading.dots, answer.heading.min_length);
        notes.push(format!(
            "There are no patterns: the minimum length is {minimum}, and the grid has fewer dots ({dots})."
        ));
    }
    if let Some(sampling) = answer.sampling {
        let verdict = if answer.total.is_reliable() { "reliable" } else { "not reliable; take more samples" };
        notes.push(format!(
            "Estimated from {} samples with seed {}. The total's 95% interval is {verdict}.",
            sampling.samples, sampling.seed
        ));
        if answer.by_length.iter().any(|(_, figure)| matches!(figure, Figure::Unknown)) {
            notes.push("No sample reached the unknown lengths, and the total leaves them out.".to_owned());
        }
    }
    notes
}

/// In text, the numbered dots of a layout whose numbering is not obvious.
pub fn numbered_dots(problem: &Problem, format: Format) -> String {
    let layout = problem.layout();
    if format != Format::Text || layout.sides().is_some() && layout.free_points() == 0 {
        return String::new();
    }
    let numbers: Vec<String> = (0..layout.dots()).map(|dot| problem.number(dot).to_string()).collect();
    drawing::draw(layout, &numbers) + "\n"
}

/// By dot or by feature if the answer has such a table, and otherwise by length.
pub fn answer(problem: &Problem, answer: &Answer, style: Style) -> String {
    if let Some(parts) = &answer.parts {
        return parts::render_one(problem, answer, parts, style);
    }
    let title = style.title(answer.heading.title());
    match style.format {
        Format::Json => json::answer(answer).render(),
        Format::Csv => csv::by_length(answer),
        Format::Bfile => length_bfile(answer, style),
        Format::Svg => plot_by_length(
            title.into_iter().chain(notes(answer)).collect(),
            vec![series_by_length(String::new(), answer)],
        ),
        Format::Text | Format::Markdown | Format::Latex => {
            let row = |name: String, figure: &Figure, is_total| {
                [name].into_iter().chain(figure_cells(figure, is_total, style)).collect()
            };
            let table = Table {
                title,
                columns: [Column::numbers("length")].into_iter().chain(figure_columns()).collect(),
                rows: answer
                    .by_length
                    .iter()
                    .map(|(length, figure)| row(length.to_string(), figure, false))
                    .collect(),
                total: vec![row("total".to_owned(), &answer.total, true)],
                notes: notes(answer)
                    .into_iter()
                    .chain(style.rounding_note([&answer.total].into_iter()))
                    .collect(),
            };
            let picture = if style.has_title { numbered_dots(problem, style.format) } else { String::new() };
            picture + &render(&table.without_empty_columns(), style.format)
        }
    }
}
