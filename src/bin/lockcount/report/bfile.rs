//! B-files for the OEIS: ASCII, one `index value` a line, with consecutive indices.

use std::collections::HashMap;

use itertools::Itertools;

use super::Style;
use super::captions::Rendered;
use super::words::plural;
use crate::table::{CONTINUED, Figure, Indexing, Order, ResultTable, Sequence, Series};

/// A b-file has a term for every value, so it ends before a longer run of zeros than this.
const MAX_ZEROS: u64 = 10_000;
/// The most characters that the OEIS takes in a term, or in a line.
const OEIS_CHARACTERS: usize = 1000;

/// The digits of a term, or why the file must end before it.
type BfileTerm = Result<String, String>;

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    let (first_n, sequence, terms) = sequence(result_table);
    let offset = style.offset.unwrap_or(first_n);
    let meaning = Indexing { sequence, shift: offset as isize - first_n as isize };
    let exact = terms.iter().map_while(|term| term.as_ref().ok()).collect_vec();
    let mut comment = format!("{}; {meaning}", result_table.title());
    let mut warnings = vec![];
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
    let comments = result_table.sources().into_iter().chain(result_table.policy_notes()).chain([comment]);
    let mut text = String::new();
    for comment in comments {
        let comment: String = comment.chars().map(ascii).collect();
        let pieces =
            comment.as_bytes().chunks(OEIS_CHARACTERS - CONTINUED.len()).map(String::from_utf8_lossy);
        text += &format!("# {}\n", pieces.format(CONTINUED));
    }
    text.extend((offset..).zip(exact).map(|(index, count)| format!("{index} {count}\n")));
    Rendered { text, notes: vec![], warnings }
}

/// The first n, what n stands for, and the terms.
fn sequence(result_table: &ResultTable) -> (usize, Sequence, Vec<BfileTerm>) {
    let values = |series: &Series| {
        Some(*series.cells().keys().next()? as usize..=*series.cells().keys().next_back()? as usize)
    };
    match (
        result_table.axis(),
        &result_table.series[..],
        result_table.grids.as_ref().map(|grids| &grids.order),
    ) {
        (Some(axis), [series], _) => {
            let least = values(series).map_or(series.problem().min_length(), |values| *values.start());
            (least, Sequence::Values(axis), terms_of(series))
        }
        (Some(axis), all, _) => {
            let rows = all.iter().filter_map(|series| Some((result_table.name_of(series), values(series)?)));
            (1, Sequence::Triangle(axis, rows.collect()), all.iter().flat_map(terms_of).collect())
        }
        (None, _, Some(Order::Sequence(grids, least))) => {
            (*least, Sequence::Sides(grids.clone()), totals(result_table, (*least..).map(|n| grids.sides(n))))
        }
        (None, _, Some(Order::Array)) => {
            let sides = (2..).flat_map(|sum| (1..sum).map(move |rows| vec![rows, sum - rows]));
            (1, Sequence::Antidiagonals, totals(result_table, sides))
        }
        (None, all, _) => {
            let names = all.iter().map(|series| result_table.name_of(series)).collect();
            (1, Sequence::Listed(names), all.iter().map(|series| term(series, &series.total)).collect())
        }
    }
}

fn term(series: &Series, figure: &Figure) -> BfileTerm {
    figure
        .exact()
        .map(ToString::to_string)
        .ok_or_else(|| format!("the next count of {} is not known exactly", series.layout()))
}

/// A term for each value from the series' least to its greatest.
fn terms_of(series: &Series) -> Vec<BfileTerm> {
    let Some(mut next) = series.cells().keys().next().copied() else {
        return Vec::from_iter(term(series, &series.total).err().map(Err));
    };
    let mut terms = vec![];
    for (&value, figure) in series.cells() {
        if value - next > MAX_ZEROS {
            terms.push(Err(format!(
                "{} zeros would follow before the value {value}, which CSV and JSON leave out",
                value - next
            )));
            break;
        }
        terms.extend((next..value).map(|_| term(series, &series.cell(series.question.axis(), next))));
        terms.push(term(series, figure));
        next = value + 1;
    }
    terms
}

/// The totals of the grids with these sides, for as many as the result table has grids.
fn totals(result_table: &ResultTable, sides: impl Iterator<Item = Vec<usize>>) -> Vec<BfileTerm> {
    let by_sides: HashMap<_, _> =
        result_table.series.iter().map(|series| (series.layout().sides(), series)).collect();
    let total = |sides: Vec<usize>| match by_sides.get(&Some(&sides[..])) {
        Some(series) => term(series, &series.total),
        None => Err(format!("the next grid is {}, which was not asked for", sides.iter().join("x"))),
    };
    sides.take(result_table.series.len()).map(total).collect()
}
