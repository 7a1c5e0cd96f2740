//! B-files for the OEIS: ASCII, one `index value` a line, with consecutive indices.

use std::collections::HashMap;

use super::Style;
use super::captions::Output;
use crate::problem::Axis;
use crate::sheet::{Figure, Order, Series, Sheet};
use crate::units::{joined, plural};

/// A b-file has a term for every value, so it ends before a longer run of zeros than this.
const MOST_ZEROS: u64 = 10_000;
/// The most characters that the OEIS takes in a term.
const OEIS_CHARACTERS: usize = 1000;

const ANTIDIAGONALS: &str =
    "T(n,k) is the total on n x k, read by antidiagonals: T(1,1), T(1,2), T(2,1), T(1,3), ...";

/// The digits of a term, or why the file must end before it.
type Term = Result<String, String>;

pub fn render(sheet: &Sheet, style: Style) -> Output {
    let (offset, meaning, terms) = sequence(sheet, style.offset);
    let exact: Vec<&String> = terms.iter().map_while(|term| term.as_ref().ok()).collect();
    let (mut comment, mut warnings) = (format!("{}; {meaning}", sheet.title()), Vec::new());
    if let Some(Err(why)) = terms.get(exact.len()) {
        let end = format!("ends after {}, since {why}", plural(exact.len(), "term"));
        comment += &format!("; it {end}");
        warnings.push(format!("The b-file {end}."));
    }
    let is_too_long = |term: &&&String| term.len() > OEIS_CHARACTERS;
    if let too_long @ 1.. = exact.iter().filter(is_too_long).count() {
        warnings.push(format!(
            "warning: the OEIS's limit of {OEIS_CHARACTERS} characters is passed by {}",
            plural(too_long, "term")
        ));
    }
    let ascii = |character: char| match character {
        ' '..='~' => character.to_string(),
        _ => character.escape_unicode().to_string(),
    };
    let comments = sheet.source().into_iter().chain([comment]);
    let mut text: String =
        comments.map(|comment| format!("# {}\n", comment.chars().map(ascii).collect::<String>())).collect();
    text.extend((offset..).zip(exact).map(|(index, count)| format!("{index} {count}\n")));
    Output { text, notes: Vec::new(), warnings }
}

/// The first index, what the terms are in words, and the terms. The index is always n.
fn sequence(sheet: &Sheet, offset: Option<usize>) -> (usize, String, Vec<Term>) {
    // Where n is a length, a value or a side, another offset shifts it.
    let indexed_by = |natural: usize| match offset.unwrap_or(natural) {
        first if first > natural => (first, format!("(n - {})", first - natural)),
        first if first < natural => (first, format!("(n + {})", natural - first)),
        first => (first, "n".to_owned()),
    };
    let counted_off = |meaning: String, terms| match offset {
        None | Some(1) => (1, meaning, terms),
        Some(first) => (first, format!("{meaning}; the first index is {first}"), terms),
    };
    let names = || sheet.series.iter().map(|series| sheet.name_of(series));
    match (sheet.axis(), &sheet.series[..], sheet.grids.as_ref().map(|grids| &grids.order)) {
        (Some(axis), [series], _) => {
            let least =
                series.cells().keys().next().map_or(series.problem().min_length(), |&value| value as usize);
            let (first, n) = indexed_by(least);
            let which = match axis {
                Axis::Length => format!("of length {n}"),
                Axis::Start | Axis::End => format!("that {axis} on dot {n}"),
                Axis::Feature(_) => format!("with {axis} {n}"),
            };
            (first, format!("a(n) is the number of patterns {which}"), terms_of(series))
        }
        (Some(axis), all, _) => {
            let values = |(name, series): (String, &Series)| {
                let (least, greatest) = (series.cells().keys().next()?, series.cells().keys().next_back()?);
                Some(format!("{name} for k = {least}..{greatest}"))
            };
            let rows = joined(names().zip(all).filter_map(values), ", ");
            counted_off(
                format!("the triangle of patterns by {axis} k, read by rows: {rows}"),
                all.iter().flat_map(terms_of).collect(),
            )
        }
        (None, _, Some(Order::Sequence(grids, least))) => {
            let (first, n) = indexed_by(*least);
            let meaning = format!("a(n) is the total on {}", grids.written(&n).join(" x "));
            (first, meaning, totals(sheet, (*least..).map(|n| grids.sides(n))))
        }
        (None, _, Some(Order::Array)) => {
            let sides = (2..).flat_map(|sum| (1..sum).map(move |rows| vec![rows, sum - rows]));
            counted_off(ANTIDIAGONALS.to_owned(), totals(sheet, sides))
        }
        (None, all, _) => counted_off(
            format!("in the order {}", joined(names(), ", ")),
            all.iter().map(|series| term(series, &series.total)).collect(),
        ),
    }
}

fn term(series: &Series, figure: &Figure) -> Term {
    figure
        .exact()
        .map(ToString::to_string)
        .ok_or_else(|| format!("the next count of {} is not known exactly", series.problem().layout()))
}

/// A term for each value from the series' least to its greatest.
fn terms_of(series: &Series) -> Vec<Term> {
    let Some(mut next) = series.cells().keys().next().copied() else {
        return Vec::from_iter(term(series, &series.total).err().map(Err));
    };
    let mut terms = Vec::new();
    for (&value, figure) in series.cells() {
        if value - next > MOST_ZEROS {
            terms.push(Err(format!(
                "{} zeros would follow before the value {value}, which CSV and JSON leave out",
                value - next
            )));
            break;
        }
        terms.extend((next..value).map(|_| term(series, &series.cell(series.question.axis, next))));
        terms.push(term(series, figure));
        next = value + 1;
    }
    terms
}

/// The totals of the grids with these sides, for as many as the sheet has grids.
fn totals(sheet: &Sheet, sides: impl Iterator<Item = Vec<usize>>) -> Vec<Term> {
    let by_sides: HashMap<_, _> =
        sheet.series.iter().map(|series| (series.problem().layout().sides(), series)).collect();
    let total = |sides: Vec<usize>| match by_sides.get(&Some(&sides[..])) {
        Some(series) => term(series, &series.total),
        None => Err(format!("the next grid is {}, which was not asked for", joined(&sides, "x"))),
    };
    sides.take(sheet.series.len()).map(total).collect()
}
