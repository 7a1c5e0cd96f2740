//! The answer to one question, by length or by dot, in every format.

use std::f64::consts::LOG10_2;

use super::json::{Json, object};
use super::svg::{self, Mark, Plot, Series};
use super::{Column, Format, Table, bfile, csv, drawing, json, render};
use crate::answer::{Answer, Figure, Parts};
use crate::problem::Problem;
use crate::units::scientific;

/// A count with more digits than this gets a short form beside it.
const LONG_DIGITS: usize = 9;

/// The columns that [`figure_cells`] fills.
pub(super) const FIGURE_COLUMNS: [Column; 4] =
    [Column::Numbers("patterns"), Column::Numbers("bits"), Column::Words("95% interval"), Column::Words("")];

/// A figure's cells. Text repeats a long total in a few digits. On LaTeX's narrow page, an
/// interval has only its half-width.
pub(super) fn figure_cells(figure: &Figure, is_total: bool, format: Format) -> [String; 4] {
    let has_room = format != Format::Latex;
    let bits = figure.bits().map(|bits| format!("{bits:.2}")).unwrap_or_default();
    match figure {
        Figure::Exact(count) => {
            let digits = count.to_string();
            let short =
                figure.bits().filter(|_| is_total && format == Format::Text && digits.len() > LONG_DIGITS);
            let short = short.map(|bits| format!("({})", scientific(bits, 3, f64::round)));
            [digits, bits, String::new(), short.unwrap_or_default()]
        }
        Figure::Estimate(interval) => {
            let [estimate, low, high] = interval.texts();
            let doubt = if interval.reliable() { "" } else { ", not reliable" };
            let remark = format!("estimate ±{:.2}%{doubt}", 100.0 * interval.half_width());
            [
                format!("≈{estimate}"),
                bits,
                if has_room { format!("{low} to {high}") } else { String::new() },
                remark,
            ]
        }
        Figure::Unknown => ["unknown".to_owned(), bits, String::new(), String::new()],
    }
}

/// The counts above zero, as powers of ten.
pub(super) fn series_by_length(answer: &Answer) -> Series {
    let mark = |(length, figure): &(usize, Figure)| {
        Some(Mark {
            x: *length as f64,
            y: figure.bits()? * LOG10_2,
            estimated: figure.exact().is_none(),
            name: None,
        })
    };
    Series { name: answer.heading.grid.clone(), marks: answer.by_length.iter().filter_map(mark).collect() }
}

pub(super) fn plot_by_length(captions: Vec<String>, series: Vec<Series>) -> String {
    Plot { captions, x_label: "length (dots)", y_label: "patterns (log scale)", y_is_exponent: true, series }
        .render()
}

pub(super) fn length_bfile(answer: &Answer) -> String {
    let comment = format!("{}; a(n) is the number of patterns of length n", answer.heading.title());
    bfile::render(
        &comment,
        answer.heading.min_length,
        answer.by_length.iter().map(|(_, figure)| Some(figure)),
    )
}

fn notes(answer: &Answer) -> Vec<String> {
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

fn table_of<'a>(
    first: &'static str,
    answer: &Answer,
    format: Format,
    rows: impl Iterator<Item = (usize, &'a Figure)>,
) -> Table {
    let row = |name: String, figure: &Figure, is_total| {
        [name].into_iter().chain(figure_cells(figure, is_total, format)).collect()
    };
    let table = Table {
        title: answer.heading.title(),
        columns: [Column::Numbers(first)].into_iter().chain(FIGURE_COLUMNS).collect(),
        rows: rows.map(|(name, figure)| row(name.to_string(), figure, false)).collect(),
        total: Some(row("total".to_owned(), &answer.total, true)),
        notes: notes(answer),
    };
    table.without_empty_columns()
}

/// By dot if the answer has such a table, and otherwise by length.
pub fn answer(problem: &Problem, answer: &Answer, format: Format) -> String {
    match &answer.parts {
        Some(parts) => by_dot(problem, answer, parts, format),
        None => by_length(problem, answer, format),
    }
}

fn by_length(problem: &Problem, answer: &Answer, format: Format) -> String {
    match format {
        Format::Json => json::answer(answer).render(),
        Format::Csv => match answer.sampling {
            Some(sampling) => csv::estimate(answer, sampling),
            None => csv::counts(csv::length_rows(answer)),
        },
        Format::Bfile => length_bfile(answer),
        Format::Svg => plot_by_length(
            [vec![answer.heading.title()], notes(answer)].concat(),
            vec![series_by_length(answer)],
        ),
        Format::Text | Format::Markdown | Format::Latex => {
            let rows = answer.by_length.iter().map(|(length, figure)| (*length, figure));
            let mut text = render(&table_of("length", answer, format, rows), format);
            text.insert_str(0, &numbered_dots(problem, format));
            text
        }
    }
}

fn by_dot(problem: &Problem, whole: &Answer, parts: &Parts, format: Format) -> String {
    let endpoint = parts.by;
    let of_dot = |(dot, figure): &(u64, Figure)| {
        (whole.heading.of_part(endpoint, *dot), figure.exact().cloned().unwrap_or_default())
    };
    let dots: Vec<_> = parts.values.iter().map(of_dot).collect();
    let whole = &match format {
        Format::Json | Format::Csv => whole.clone(),
        _ => Answer { heading: whole.heading.with_numbering(), ..whole.clone() },
    };
    let subject = format!("Patterns by the dot that they {} on", endpoint.name());
    let figures: Vec<Figure> = dots.iter().map(|(_, count)| Figure::Exact(count.clone())).collect();
    match format {
        Format::Json => {
            let dot = |(dot, (_, count)): (usize, &(_, num_bigint::BigUint))| object! { "dot": problem.number(dot), "count": count.to_string() };
            let table = object! { "by": endpoint.name(), "zero_based": problem.number(0) == 0, "dots": dots.iter().enumerate().map(dot).collect::<Json>() };
            json::answer(whole).and(table).render()
        }
        Format::Csv => csv::counts(
            dots.iter().zip(&figures).map(|((heading, _), figure)| csv::total_row(heading, figure)),
        ),
        Format::Bfile => {
            let comment = format!(
                "{}; a(n) is the number of patterns that {} on dot n",
                whole.heading.title(),
                endpoint.name()
            );
            bfile::render(&comment, problem.number(0), figures.iter().map(Some))
        }
        Format::Svg => {
            svg::heat_map(problem, &subject, &dots.iter().map(|(_, count)| count).collect::<Vec<_>>())
        }
        Format::Text => {
            let picture = drawing::draw(
                problem.layout(),
                &dots.iter().map(|(_, count)| count.to_string()).collect::<Vec<_>>(),
            );
            let [total, bits, _, short] = figure_cells(&whole.total, true, format);
            let bits = if bits.is_empty() { bits } else { format!("{bits} bits") };
            let lines = [format!("total  {total}  {bits}  {short}").trim_end().to_owned()]
                .into_iter()
                .chain(notes(whole));
            let footer: String = lines.map(|line| line + "\n").collect();
            format!(
                "{}{}\n{subject}:\n{picture}{footer}",
                numbered_dots(problem, format),
                whole.heading.title()
            )
        }
        Format::Markdown | Format::Latex => {
            let rows = figures.iter().enumerate().map(|(dot, figure)| (problem.number(dot), figure));
            render(&table_of(endpoint.name(), whole, format, rows), format)
        }
    }
}
