//! The answer to one question, by dot or by feature.

use std::borrow::Cow;

use super::counts::{figure_cells, figure_columns, notes, numbered_dots};
use super::style::percent;
use super::svg::{self, Mark, Plot, Series};
use super::{Column, Format, Style, Table, bfile, csv, drawing, json, render};
use crate::answer::{Answer, Figure, Parts};
use crate::problem::Axis;
use crate::problem::{By, Problem};

/// The widest picture by dot. A wider one gives way to a list.
const TEXT_COLUMNS: usize = 80;
/// A b-file has a term for each value, so it ends at a longer run of zeros than this.
const MOST_ZEROS: u64 = 10_000;

/// The sum of each share and those before it.
pub(super) fn running(shares: &[Option<f64>]) -> Vec<f64> {
    let add = |sum: &mut f64, share: &Option<f64>| {
        *sum += share.unwrap_or(0.0);
        Some(sum.min(1.0))
    };
    shares.iter().scan(0.0, add).collect()
}

pub(super) fn render_one(problem: &Problem, answer: &Answer, parts: &Parts, style: Style) -> String {
    let by = parts.by;
    let title = if Axis::from(by).is_dot() {
        answer.heading.with_numbering().title()
    } else {
        answer.heading.title()
    };
    match style.format {
        Format::Json => json::answer(answer).render(),
        Format::Csv => csv::by_value(std::slice::from_ref(answer), by, answer.sampling),
        Format::Bfile => as_bfile(&title, answer, by, style),
        Format::Svg if Axis::from(by).is_dot() => {
            let captions =
                style.title(title).into_iter().chain(style.title(subject(by))).chain(notes_of(answer, by));
            svg::heat_map(problem, answer, &captions.collect::<Vec<_>>())
        }
        Format::Svg => chart(
            style.title(title).into_iter().chain(notes_of(answer, by)).collect(),
            by,
            vec![series(String::new(), answer)],
        ),
        Format::Text | Format::Markdown | Format::Latex => {
            let (title, numbering) =
                (style.title(title), style.title(numbered_dots(problem, style.format)).unwrap_or_default());
            numbering
                + &picture(problem, answer, &title, style)
                    .unwrap_or_else(|| render(&table(answer, parts, title, style), style.format))
        }
    }
}

fn subject(by: By) -> String {
    format!("Patterns by the dot that they {by} on")
}

fn notes_of(answer: &Answer, by: By) -> Vec<String> {
    let mean = answer.parts.as_ref().and_then(|parts| parts.mean).map(|mean| {
        let about = if answer.sampling.is_some() { "about " } else { "" };
        format!("The mean is {about}{mean:.4}{}.", if by == By::Stroke { ", of the real length" } else { "" })
    });
    let unreached = (answer.sampling.is_some() && !Axis::from(by).is_dot())
        .then(|| "No sample reached any other value, and it may still have patterns.".to_owned());
    mean.into_iter().chain(notes(answer)).chain(unreached).collect()
}

/// Exact counts by dot, each in its dot's place, and then their shares. `None` if they do not suit that.
fn picture(problem: &Problem, answer: &Answer, title: &Option<String>, style: Style) -> Option<String> {
    let by = answer.parts.as_ref()?.by;
    if style.format != Format::Text
        || !Axis::from(by).is_dot()
        || answer.sampling.is_some()
        || problem.layout().dimensions() > 2
    {
        return None;
    }
    let draw = |label: &dyn Fn(&Figure) -> String| {
        drawing::picture(
            problem.layout(),
            &answer.values().iter().map(|(_, count)| label(count)).collect::<Vec<_>>(),
        )
    };
    let (counts, shares) =
        (draw(&|count| style.figure(count))?, draw(&|count| percent(count.share_of(&answer.total)))?);
    if counts.lines().chain(shares.lines()).any(|line| line.chars().count() > TEXT_COLUMNS) {
        return None;
    }
    let [total, bits, _, short] = figure_cells(&answer.total, true, style);
    let shares = if bits.is_empty() { String::new() } else { format!("Their shares:\n{shares}") };
    let total =
        format!("total  {total}  {}  {short}", if bits.is_empty() { bits } else { format!("{bits} bits") });
    let lines =
        title.iter().cloned().chain([format!("{}:\n{counts}{shares}{}", subject(by), total.trim_end())]);
    Some(
        lines
            .chain(notes(answer))
            .chain(style.rounding_note([&answer.total].into_iter()))
            .map(|line| line + "\n")
            .collect(),
    )
}

fn table(answer: &Answer, parts: &Parts, title: Option<String>, style: Style) -> Table {
    let by = parts.by;
    let first = if Axis::from(by).is_dot() { answer.heading.first_number as u64 } else { 0 };
    let row = |name: String, figure: &Figure, shares: [Option<f64>; 2], is_total| {
        let [count, _, interval, remark] = figure_cells(figure, is_total, style);
        [name, count].into_iter().chain(shares.map(percent)).chain([interval, remark]).collect()
    };
    let shares: Vec<_> = parts.values.iter().map(|(_, figure)| figure.share_of(&answer.total)).collect();
    let of_value = |((value, figure), (&share, running)): (&(u64, Figure), (&Option<f64>, f64))| {
        row(
            (value + first).to_string(),
            figure,
            [share, Some(running).filter(|_| !Axis::from(by).is_dot())],
            false,
        )
    };
    let [count, _, interval, remark] = figure_columns();
    let table = Table {
        title,
        columns: vec![
            Column::numbers(by.name()),
            count,
            Column::numbers("share"),
            Column::numbers("running share"),
            interval,
            remark,
        ],
        rows: parts.values.iter().zip(shares.iter().zip(running(&shares))).map(of_value).collect(),
        total: vec![row("total".to_owned(), &answer.total, [None; 2], false)],
        notes: notes_of(answer, by)
            .into_iter()
            .chain(style.rounding_note([&answer.total].into_iter()))
            .collect(),
    };
    table.without_empty_columns()
}

pub(super) fn as_bfile(title: &str, answer: &Answer, by: By, style: Style) -> String {
    let (values, mut terms) = (answer.values(), Vec::new());
    let first = values.first().map_or(0, |(value, _)| *value);
    for (value, figure) in values {
        if value - first > terms.len() as u64 + MOST_ZEROS {
            break;
        }
        terms.resize((value - first) as usize, Cow::Owned(Figure::Exact(0_u8.into())));
        terms.push(Cow::Borrowed(figure));
    }
    let (which, first) = match Axis::from(by).is_dot() {
        true => (format!("that {by} on dot n"), answer.heading.first_number),
        false => (format!("with {by} n"), first as usize),
    };
    bfile::render(
        &format!("{title}; a(n) is the number of patterns {which}"),
        first,
        style,
        terms.iter().map(|term| Some(&**term)),
    )
}

/// The share of each value, in percent.
pub(super) fn series(name: String, answer: &Answer) -> Series {
    let mark = |(value, figure): &(u64, Figure)| {
        Some(Mark {
            x: *value as f64,
            y: 100.0 * figure.share_of(&answer.total)?,
            estimated: figure.exact().is_none(),
            name: None,
        })
    };
    Series { name, marks: answer.values().iter().filter_map(mark).collect() }
}

/// Bars for one question, and lines for several.
pub(super) fn chart(captions: Vec<String>, by: By, series: Vec<Series>) -> String {
    let x_label = match by {
        By::KnightMoves => "knight moves",
        By::Stroke => "stroke (whole part)",
        _ => by.name(),
    };
    Plot {
        captions,
        x_label,
        y_label: "share of the patterns (%)",
        y_is_exponent: false,
        has_bars: series.len() == 1,
        series,
    }
    .render()
}
