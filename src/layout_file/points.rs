//! A layout given by the coordinates of its dots, as lines or as andlock's JSON.

use itertools::Itertools;
use serde::Deserialize;

use super::{NumberedLine, delimiter_of, is_filler, words};
use crate::display::excerpt;
use crate::error::{Error, Result, invalid};
use crate::geometry::{Layout, Point};

/// The names of coordinates, besides x1, x2 and so on. A header takes all of its names from one of these lists.
const AXES: [&[&str]; 4] =
    [&["x", "y", "z", "w"], &["row", "col", "column", "layer"], &["r", "c"], &["i", "j", "k"]];

pub fn is_point(line: &str) -> bool {
    words(line).all(is_number)
}

pub fn starts_as_a_point(line: &str) -> bool {
    words(line).next().is_some_and(is_number)
}

/// Whether a word is digits, perhaps with a sign, separators, decimals or an exponent.
fn is_number(word: &str) -> bool {
    let digits = word.trim_start_matches(['+', '-', '−']);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.ends_with(|last: char| last.is_ascii_digit())
        && digits.chars().all(|symbol| symbol.is_ascii_digit() || ".'’_eE+".contains(symbol))
}

/// The cells of a line, without quotes and brackets round them or empty cells after them. `None` for a stray quote.
fn cells(line: &str) -> Option<Vec<&str>> {
    fn unquoted(text: &str) -> Option<&str> {
        text.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
    }
    let line =
        line.trim_end_matches(|character| is_filler(character) && character != '"').trim_start_matches(' ');
    let line = unquoted(line).unwrap_or(line).trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let cells = match delimiter_of(line) {
        Some(delimiter) => line.split(delimiter).map(str::trim).collect_vec(),
        None => line.split_whitespace().collect(),
    };
    let text = |cell| if str::starts_with(cell, '"') { unquoted(cell).map(str::trim) } else { Some(cell) };
    let mut cells: Vec<&str> = cells.into_iter().map(text).collect::<Option<_>>()?;
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    Some(cells)
}

/// One beyond the limit stays beyond it. `1.000` is none, since it may mean a thousand.
fn coordinate(cell: &str) -> Option<i64> {
    let number: f64 = cell.replace('−', "-").parse().ok()?;
    (is_number(cell) && number.fract() == 0.0 && !cell.ends_with(".000")).then_some(number as i64)
}

/// The layout, and the form that it has.
pub fn read(name: &str, titles: &[NumberedLine], lines: &[NumberedLine]) -> Result<(Layout, &'static str)> {
    let margin = cells(lines[0].1).unwrap_or_default().iter().take_while(|cell| cell.is_empty()).count();
    let mut points = vec![];
    for &(number, line) in lines {
        let Some(cells) = cells(line) else { invalid!("line {number} has a stray quote; remove it") };
        let in_margin = cells.iter().take(margin).take_while(|cell| cell.is_empty()).count();
        let read = |cell: &&str| match coordinate(cell) {
            Some(coordinate) => Ok(coordinate),
            None => invalid!(
                "line {number} has '{}', which is not a whole number; write one point a line, as in 2, -1",
                excerpt(cell)
            ),
        };
        points.push(cells[in_margin..].iter().map(read).collect::<Result<Point>>()?);
    }
    let dimensions = points[0].len();
    if let Some((number, line)) = titles.iter().find(|(_, line)| could_be_a_point(line, dimensions)) {
        invalid!("line {number}, '{}', could be a title or a broken point; remove or fix it", excerpt(line));
    }
    let has_header =
        titles.last().map(|title| is_header(title, margin, dimensions)).transpose()? == Some(true);
    let counts_up = |first: i64| points.iter().flatten().zip(first..).all(|(&number, nth)| number == nth);
    let is_even = points.iter().all(|row| row.len() == dimensions);
    if !has_header && is_even && points.len().min(dimensions) > 1 && (counts_up(0) || counts_up(1)) {
        let grid = Layout::grid(&[points.len(), dimensions])?;
        return Ok((
            Layout::from_points(name, grid.points().to_vec(), vec![])?,
            "the numbered dots of a grid",
        ));
    } else if !has_header && is_even {
        require_plain_pairs(&points, lines[0].0, margin)?;
    }
    Ok((
        Layout::from_named_points(name, points, vec![], |nth, _| format!("line {}", lines[nth].0))?,
        "coordinates",
    ))
}

/// Fails for numbers without a header that could be something else than points: a mask, a keypad, an index or a size.
fn require_plain_pairs(rows: &[Point], line: usize, margin: usize) -> Result<()> {
    const SHOWN: usize = 12;
    let width = rows[0].len();
    let others = rows.len() as i64 - 1;
    let axes =
        if width <= AXES[0].len() { AXES[0][..width].join(",") } else { format!("x1,x2,…,x{width}") };
    if width != 2 || rows.iter().flatten().all(|number| (0..=1).contains(number)) {
        let draw = |row: &Point| {
            String::from_iter(row.iter().take(SHOWN).map(|&number| if number == 0 { '.' } else { 'o' }))
        };
        invalid!(
            "the numbers from line {line} on could be a drawing or coordinates, and column {} could be an index. Write a \
             picture, with o for a dot and . for a hole, as in\n  {}\nor, if every column is a coordinate, add the header {axes}",
            margin + width,
            rows.iter().take(SHOWN).map(draw).join("\n  ")
        );
    }
    let [first, second] = [rows[0][0], rows[0][1]];
    if first > 0 && (first == others && second == 2 || first.checked_mul(second) == Some(others)) {
        invalid!(
            "line {line} could be the size of the layout, or a point; remove it, or add the header {axes}"
        );
    }
    Ok(())
}

fn could_be_a_point(line: &str, dimensions: usize) -> bool {
    let cells = cells(line).unwrap_or_default();
    starts_as_a_point(line)
        || words(line).filter(|word| is_number(word)).count() >= dimensions
        || cells.len() == dimensions
            && delimiter_of(line).is_some()
            && cells.iter().any(|cell| is_number(cell))
}

/// Whether the line above the points is their header, and not a title. Anything else is an error.
fn is_header(&(number, line): &NumberedLine, margin: usize, dimensions: usize) -> Result<bool> {
    let cells = cells(line).unwrap_or_default();
    let names = &cells[cells.iter().take(margin).take_while(|cell| cell.is_empty()).count()..];
    let has_a_cell_each = names.len() == dimensions && delimiter_of(line).is_some();
    let is_axis = |axes: &[&str], name: &str| {
        let name = name.to_lowercase();
        axes.contains(&&*name) || name.strip_prefix('x').is_some_and(|nth| nth.parse::<u8>().is_ok())
    };
    let known = |axes: &[&str]| names.iter().filter(|name| is_axis(axes, name)).count();
    let axes = AXES.into_iter().rev().max_by_key(|axes| known(axes)).unwrap_or_default();
    match (margin + 1..).zip(names).find(|(_, name)| !is_axis(axes, name)) {
        None if names.len() == dimensions => Ok(true),
        None => invalid!(
            "line {number} names {} columns, and the points have {dimensions}; remove any other column",
            names.len()
        ),
        Some((column, name)) if has_a_cell_each || names.len() == dimensions && known(axes) > 0 => invalid!(
            "line {number} names column {column} '{}', which is no coordinate; remove that column, or make it one with a \
             header such as x,y,z",
            excerpt(name)
        ),
        Some(_) => Ok(false),
    }
}

/// andlock's description of a layout.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonLayout {
    dimensions: usize,
    points: Vec<Point>,
    #[serde(default)]
    free_points: usize,
}

pub fn from_json(name: &str, text: &str) -> Result<Layout> {
    let file: JsonLayout = serde_json::from_str(text).map_err(|cause| Error::Invalid(cause.to_string()))?;
    // The file's only arrays are the list of points and the points in it.
    let brackets = (1..).zip(text.lines()).flat_map(|(number, line)| line.matches('[').map(move |_| number));
    let lines = brackets.skip(1).collect_vec();
    let place = |nth: usize, _: &Point| format!("point {} (line {})", nth + 1, lines[nth]);
    if let Some(first) = file.points.first().filter(|first| first.len() != file.dimensions) {
        invalid!(
            "{} has {} coordinates; every point needs {}",
            place(0, first),
            first.len(),
            file.dimensions
        );
    }
    Layout::from_named_points(name, file.points, vec![], place)?.with_free_points(file.free_points)
}
